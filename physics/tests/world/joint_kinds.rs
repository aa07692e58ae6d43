//! What each kind of joint allows, and what it forbids.

use std::f32::consts::TAU;

use crate::kit::*;

fn rod_in_cone(swing: f32, twist: f32) -> (World, BodyId) {
    let mut world = weightless();
    let rod = world.add(dynamic(cuboid([0.05, 1.0, 0.05]), 1.0).position([0.0, 0.5, 0.0]));
    world.join(JointDef::cone_twist(None, rod, Vec3::ZERO, Vec3::Y, swing.to_radians(), twist.to_radians()));
    (world, rod)
}

#[test]
fn the_swing_cone_is_round() {
    for azimuth in (0..16u8).map(|i| f32::from(i) * TAU / 16.0) {
        let (mut world, rod) = rod_in_cone(30.0, 20.0);
        world.edit(rod).set_constant_torque([5.0 * azimuth.cos(), 0.0, 5.0 * azimuth.sin()]).unwrap();
        world.run(3.0);
        assert_near((world.get(rod).rotation() * Vec3::Y).angle_between(Vec3::Y).to_degrees(), 30.0, 1.0);
    }
}

#[test]
fn the_twist_stops_at_its_limit() {
    for (swing, torque) in [(30.0, 5.0f32), (30.0, -5.0), (0.0, 5.0)] {
        let (mut world, rod) = rod_in_cone(swing, 20.0);
        world.edit(rod).set_constant_torque([0.0, torque, 0.0]).unwrap();
        world.run(3.0);
        let turned = world.get(rod).rotation();
        assert_near(2.0 * (turned.y / turned.w).atan().to_degrees(), 20f32.copysign(torque), 1.0);
    }
}

#[test]
fn a_distance_joint_is_a_rod_a_rope_or_a_spring() {
    let length_after = |setup: fn(&mut JointMut), gravity: f32| {
        let mut world = World::new();
        world.set_gravity([0.0, gravity, 0.0]).unwrap();
        let body = world.add(dynamic(cube(0.2), 5.0).position([0.0, -2.1, 0.0]));
        let joint = world.join(JointDef::distance(None, body, Vec3::ZERO, [0.0, -2.0, 0.0]));
        setup(&mut world.tune(joint));
        world.run(if gravity > 0.0 { 0.5 } else { 5.0 });
        world.position(joint)
    };
    assert_near(length_after(|_| (), -G), 2.0, 1e-3);
    assert_near(length_after(|_| (), G), 2.0, 1e-3);
    assert_near(length_after(|rope| rope.set_limits(0.0, 3.0).unwrap(), -G), 3.0, 1e-3);
    assert_near(length_after(|rope| rope.set_limits(0.0, 2.0).unwrap(), G), 2.0 - G / 8.0, 0.02);
    assert_near(length_after(|rod| rod.set_limits(0.0, 0.0).unwrap(), -G), 0.0, 1e-3);
    assert_near(
        length_after(|spring| spring.set_servo(1.0, Servo::new(1.0, 1.0, 1e4)).unwrap(), -G),
        1.0 + G / (TAU * TAU),
        3e-3,
    );
    assert_near(length_after(|winch| winch.set_motor(Motor::new(-0.2, 100.0)).unwrap(), -G), 1.0, 3e-3);
}

#[test]
fn a_6dof_axis_that_is_freed_spins_whole_turns_and_no_other_way() {
    use JointAxis::*;
    let tilt = Quat::from_scaled_axis(Vec3::new(0.4, 1.0, -0.3));
    for (axis, direction) in [RotationX, RotationY, RotationZ].into_iter().zip(Vec3::AXES) {
        let mut world = World::new();
        let a = world.add(fixed(cube(1.0)).rotation(tilt));
        let b = world.add(dynamic(cuboid([0.3, 0.5, 0.7]), 4.0).position([0.3, 0.2, 0.1]));
        let joint = world.join(JointDef::six_dof(a, b, Vec3::ZERO));
        world.tune(joint).set_axis_limits(axis, f32::NEG_INFINITY, f32::INFINITY).unwrap();
        world.tune(joint).set_axis_motor(axis, Motor::new(4.0, 1e4)).unwrap();
        world.run(5.0);
        assert_near(world.read(joint).axis_position(axis).unwrap(), 20.0, 0.02);
        assert!(world.get(b).rotation().angle_between(Quat::from_axis_angle(tilt * direction, 20.0)) < 0.02);
    }
}

/// A body that is held at its centre by a 6DOF joint with these angular limits, in degrees.
fn body_in_limits(limits: [(f32, f32); 3]) -> (World, BodyId, JointId) {
    let mut world = weightless();
    let body = world.add(dynamic(cube(1.0), 6.0).damping(0.0, 2.0));
    let joint = world.join(JointDef::six_dof(None, body, Vec3::ZERO));
    for (axis, (low, high)) in ROTATIONS.into_iter().zip(limits) {
        world.tune(joint).set_axis_limits(axis, low.to_radians(), high.to_radians()).unwrap();
    }
    (world, body, joint)
}

const ROTATIONS: [JointAxis; 3] = [JointAxis::RotationX, JointAxis::RotationY, JointAxis::RotationZ];
const FREE: (f32, f32) = (f32::NEG_INFINITY, f32::INFINITY);

#[test]
fn wide_6dof_limits_have_no_gimbal_lock() {
    for limits in [
        [(-100.0, 100.0); 3],
        [(-170.0, 95.0), (-120.0, 150.0), (-400.0, 500.0)],
        [(-70.0, 70.0), (0.0, 120.0), (-130.0, 130.0)],
        [FREE, (-110.0, 140.0), FREE],
    ] {
        for (index, (low, high)) in limits.into_iter().enumerate().filter(|(_, limit)| *limit != FREE) {
            for (sign, limit) in [(-1.0, low), (1.0, high)] {
                let (mut world, body, joint) = body_in_limits(limits);
                let direction = Vec3::AXES[index];
                world.edit(body).set_constant_torque(10.0 * sign * direction).unwrap();
                world.run(3.0);
                let expected = Quat::from_axis_angle(direction, limit.to_radians());
                assert!(
                    world.get(body).rotation().angle_between(expected) < 0.01,
                    "{limits:?}, {index}, {limit}"
                );
                assert_near(
                    world.read(joint).axis_position(ROTATIONS[index]).unwrap().to_degrees(),
                    limit,
                    0.5,
                );
            }
        }
    }
}

#[test]
fn servos_reach_any_pose_within_wide_6dof_limits() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut world, body, joint) = body_in_limits([(-170.0, 170.0), (-110.0, 110.0), (-110.0, 110.0)]);
        let targets = Vec3::from([2.9, 1.9, 1.9].map(|reach: f32| reach * (2.0 * random.f32() - 1.0)));
        for (axis, target) in ROTATIONS.into_iter().zip(targets.to_array()) {
            world.tune(joint).set_axis_servo(axis, target, Servo::new(2.0, 1.0, 1e4)).unwrap();
        }
        world.run(4.0);
        let expected = Quat::from_scaled_axis(targets.with_x(0.0)) * Quat::from_rotation_x(targets.x);
        assert!(world.get(body).rotation().angle_between(expected) < 0.01, "seed {seed}");
        let angles = Vec3::from(ROTATIONS.map(|axis| world.read(joint).axis_position(axis).unwrap()));
        assert!(angles.distance(targets) < 0.01, "seed {seed}");
    }
}

#[test]
fn either_body_may_be_the_one_that_cannot_be_pushed() {
    for hinge in [false, true] {
        let mut world = weightless();
        let (a, b) =
            (world.add(dynamic(cube(1.0), 1.0)), world.add(fixed(cube(1.0)).position([0.0, 0.0, 2.0])));
        let joint = world.join(if hinge {
            JointDef::hinge(a, b, Vec3::ZERO, Vec3::X)
        } else {
            JointDef::slider(a, b, Vec3::X)
        });
        world.tune(joint).set_servo(1.0, Servo::new(3.0, 1.0, 1e3)).unwrap();
        world.run(2.0);
        assert_near(world.position(joint), 1.0, 1e-3);
        let moved = if hinge { world.get(a).rotation().to_scaled_axis() } else { world.at(a).as_vec3() };
        assert!(moved.abs_diff_eq(Vec3::NEG_X, 1e-3), "{moved}");
    }
}

#[test]
fn a_kinematic_body_carries_what_is_joined_to_it_along_the_true_arc() {
    let mut world = World::new();
    let hub = world.add(BodyDef::kinematic(cube(0.5)));
    let rider = world.add(dynamic(cube(0.5), 5.0).position([2.0, 0.0, 0.0]));
    world.join(JointDef::weld(hub, rider));
    world.run(1.0);
    assert!(world.get(rider).is_sleeping());
    world.edit(hub).set_velocity([0.0, 1.0, 0.0]).unwrap();
    world.edit(hub).set_angular_velocity([0.0, 5.0, 0.0]).unwrap();
    world.watch(3.0, |world| {
        let wanted = world.at(hub) + (world.get(hub).rotation() * Vec3::X * 2.0).as_dvec3();
        assert!(world.at(rider).distance(wanted) < 0.01, "{}", world.at(rider) - wanted);
    });
}

#[test]
fn joints_work_in_a_flat_game_whose_bodies_are_locked_to_a_plane() {
    let locks =
        Locks { translation: BVec3::new(false, false, true), rotation: BVec3::new(true, true, false) };
    let mut world = World::new();
    let [a, b, c] = [1.0, 2.0, 3.0]
        .map(|x| world.add(dynamic(cuboid([1.0, 0.1, 0.1]), 1.0).position([x, 0.0, 0.0]).locks(locks)));
    let joints = [
        JointDef::hinge(None, a, [0.5, 0.0, 0.0], Vec3::Z),
        JointDef::weld(a, b),
        JointDef::pin(b, c, [2.5, 0.0, 0.0]),
    ];
    let (joints, mut lowest) = (joints.map(|def| world.join(def)), 0f64);
    world.watch(3.0, |world| {
        assert!(joints.iter().all(|&joint| world.gap(joint) < 0.01) && energy(world) < 0.5);
        lowest = lowest.min(world.at(c).y);
    });
    assert!(lowest < -2.3 && world.at(c).z == 0.0);
}

#[test]
fn free_jointed_bodies_keep_their_momentum_and_work_alike_far_from_the_origin() {
    let ends = [0.0, 1e5].map(|far| {
        let (mut world, origin) = (weightless(), DVec3::new(far, 0.0, -far));
        let [a, b, c] = [0.0, 1.0, 2.0].map(|x| {
            world.add(dynamic(cube(0.5), 1.0 + x as f32).position(origin + DVec3::X * x).layers(0, 0))
        });
        world.join(JointDef::cone_twist(a, b, origin + DVec3::X * 0.5, Vec3::X, 0.5, 0.3));
        let slider = world.join(JointDef::slider(b, c, Vec3::X));
        world.tune(slider).set_limits(-0.2, 0.2).unwrap();
        world.edit(a).apply_impulse([0.0, 3.0, 1.0]).unwrap();
        world.run(3.0);
        let (mut linear, mut angular) = (Vec3::ZERO, Vec3::ZERO);
        for body in world.bodies() {
            linear += body.velocity() * body.mass();
            angular += (body.position() - origin).as_vec3().cross(body.velocity() * body.mass())
                + body.inertia() * body.angular_velocity();
        }
        assert!(
            linear.abs_diff_eq(Vec3::new(0.0, 3.0, 1.0), 1e-3) && angular.length() < 0.01,
            "{linear} {angular}"
        );
        world.at(a) - origin
    });
    assert!(ends[0].distance(ends[1]) < 1e-3);
}

#[test]
fn a_hub_holds_more_joints_than_there_are_colours() {
    let mut world = World::new();
    let hub = world.add(dynamic(cube(1.0), 50.0));
    let hook = world.join(JointDef::pin(None, hub, [0.0, 0.5, 0.0]));
    for i in 0..100u8 {
        let at = Quat::from_rotation_y(f32::from(i) * TAU / 100.0) * Vec3::X;
        let bead = world.add(dynamic(sphere(0.02), 0.5).position(at - 0.2 * Vec3::Y));
        world.join(if i % 2 == 0 { JointDef::pin(hub, bead, at) } else { JointDef::weld(hub, bead) });
    }
    world.run(2.0);
    assert_near(world.read(hook).force().y, 100.0 * G, 2.0 * G);
    assert!(world.joints().all(|joint| world.gap(joint.id()) < 1e-3));
}

#[test]
fn a_light_hub_with_many_joints_stays_calm() {
    for (count, kind) in [7, 10, 40].into_iter().flat_map(|count| (0..3).map(move |kind| (count, kind))) {
        let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(1));
        let hub = world.add(dynamic(cube(0.5), 1.0).layers(0, 0));
        world.join(JointDef::pin(None, hub, [0.0, 0.25, 0.0]));
        for _ in 0..count {
            let at = Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize();
            let body = world.add(dynamic(cube(0.5), 3.0).position(at).layers(0, 0));
            let defs = [
                JointDef::pin(hub, body, 0.5 * at),
                JointDef::hinge(hub, body, 0.5 * at, Vec3::Z),
                JointDef::weld(hub, body),
            ];
            world.join(defs[kind].clone());
        }
        let start = energy(&world);
        world.watch(1.5, |world| {
            assert!(energy(world) - start < 0.05 * 3.0 * G * count as f32, "{count} of kind {kind}");
            assert!(world.joints().all(|joint| world.gap(joint.id()) < 0.1), "{count} of kind {kind}");
        });
    }
}

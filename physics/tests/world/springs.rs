//! Springs in N/m, soft limits, frames, uneven cones, and the event of a break.

use std::f32::consts::TAU;

use crate::kit::*;

/// The mean period of a `signal` about 0 over `seconds`, and its peak in the last period.
fn oscillation(world: &mut World, seconds: f32, signal: impl Fn(&World) -> f32) -> (f32, f32) {
    let mut samples = vec![signal(world)];
    world.watch(seconds, |world| samples.push(signal(world)));
    let rising = samples.windows(2).zip(0u16..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<_> = rising.map(|(pair, step)| f32::from(step) + pair[0] / (pair[0] - pair[1])).collect();
    let steps = (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32;
    (steps * DT, samples.iter().rev().take(steps as usize + 1).fold(0.0, |peak, sample| sample.max(peak)))
}

#[test]
fn a_spring_between_unlike_masses_has_the_period_of_their_reduced_mass() {
    for ((size, mass), ratio) in SCALES.into_iter().zip([1.0, 1000.0, 30.0, 1e-3]) {
        for kind in 0..3 {
            let mut world = weightless();
            let [a, b] = [(0.0, mass), (3.0, mass * ratio)]
                .map(|(x, mass)| world.add(dynamic(cube(size), mass).position(Vec3::X * x * size)));
            let (stiffness, stretch) = (mass * ratio / (1.0 + ratio) * 36.0, 0.5 * size);
            let spring = Spring::new(stiffness, 0.0);
            let id = world.join(match kind {
                0 => JointDef::distance(a, b, Vec3::ZERO, Vec3::X * 3.0 * size),
                1 => JointDef::slider(a, b, Vec3::X),
                _ => JointDef::six_dof(a, b, Vec3::X * size),
            });
            let mut joint = world.tune(id);
            match kind {
                0 => joint.set_spring(3.0 * size - stretch, spring),
                1 => joint.set_spring(-stretch, spring),
                _ => joint.set_axis_limits(JointAxis::X, -99.0, 99.0).and(joint.set_axis_spring(
                    JointAxis::X,
                    -stretch,
                    spring,
                )),
            }
            .unwrap();
            let extension = |world: &World| (world.at(b).x - world.at(a).x) as f32 - 2.5 * size;
            let (period, peak) = oscillation(&mut world, 10.0, extension);
            assert_relative(period, TAU / 6.0, 0.01);
            assert_relative(peak, stretch, 0.03);
        }
    }
}

#[test]
fn a_damped_spring_sags_by_weight_over_stiffness_however_stiff() {
    for (size, mass) in SCALES {
        for sag in [1e-3, 0.1, 2.0] {
            let (mut world, stiffness) = (World::new(), mass * G / sag);
            let load = world.add(dynamic(cube(size), mass).can_sleep(false));
            let joint = world.join(JointDef::distance(None, load, Vec3::Y * size, Vec3::ZERO));
            world
                .tune(joint)
                .set_spring(size, Spring::new(stiffness, 2.0 * (stiffness * mass).sqrt()))
                .unwrap();
            world.run(6.0);
            assert_relative(-world.at(load).y, sag, 0.01);
            assert_relative(world.read(joint).force().y, mass * G, 0.01);
        }
    }
}

#[test]
fn a_damper_alone_gives_a_terminal_speed_and_a_torsion_spring_its_period() {
    for (size, mass) in SCALES {
        let mut world = World::new();
        let [piston, rotor] =
            [0.0, 20.0].map(|x| world.add(dynamic(cube(size), mass).position([x, 0.0, 0.0])));
        let slider = world.join(JointDef::slider(None, piston, Vec3::Y));
        world.tune(slider).set_spring(0.0, Spring::new(0.0, 5.0 * mass)).unwrap();
        let hinge = world.join(JointDef::hinge(None, rotor, [20.0, 0.0, 0.0], Vec3::Y));
        world.tune(hinge).set_spring(4.0, Spring::new(9.0 * mass * size * size / 6.0, 0.0)).unwrap();
        let (period, peak) = oscillation(&mut world, 10.0, |world| world.position(hinge) - 4.0);
        assert_relative(period, TAU / 3.0, 0.01);
        assert_relative(peak, 4.0, 0.03);
        assert_relative(world.speed(slider), -G / 5.0, 0.01);
    }
}

#[test]
fn a_large_net_of_springs_sags_by_hookes_law() {
    // Rods join each weight to its neighbours, so that it is one linkage with many loops.
    let (mut world, side) = (World::new(), 24);
    let place = |nth: usize| Vec3::new((nth % side) as f32, 0.0, (nth / side) as f32);
    let weights: Vec<_> =
        (0..side * side).map(|nth| world.add(dynamic(sphere(0.1), 2.0).position(place(nth)))).collect();
    for (nth, &weight) in weights.iter().enumerate() {
        let hanger = world.join(JointDef::distance(None, weight, place(nth) + Vec3::Y, place(nth)));
        let spring = Spring::new(200.0, 30.0);
        if nth % 2 == 0 {
            world.tune(hanger).set_spring(1.0, spring).unwrap();
        } else {
            world.tune(hanger).set_limits(0.0, 1.0).unwrap();
            world.tune(hanger).set_limit_spring(spring).unwrap();
        }
        for other in [(nth % side > 0).then(|| nth - 1), nth.checked_sub(side)].into_iter().flatten() {
            world.join(JointDef::distance(weights[other], weight, place(other), place(nth)));
        }
    }
    world.run(2.0);
    weights.iter().for_each(|&weight| assert_relative(-world.at(weight).y, 2.0 * G / 200.0, 0.02));
}

#[test]
fn a_soft_limit_is_free_within_its_range_and_a_spring_beyond_it() {
    for (size, mass) in SCALES {
        let mut world = weightless();
        let body = world.add(dynamic(cube(size), mass).velocity(Vec3::X * 2.0 * size));
        let slider = world.join(JointDef::slider(None, body, Vec3::X));
        world.tune(slider).set_limits(-size, size).unwrap();
        world.tune(slider).set_limit_spring(Spring::new(25.0 * mass, 0.0)).unwrap();
        let (period, peak) = oscillation(&mut world, 14.0, |world| world.position(slider));
        assert_relative(period, 2.0 + TAU / 5.0, 0.02);
        assert_relative(peak - size, 2.0 * size / 5.0, 0.05);

        world.tune(slider).set_limit_spring(Spring::OFF).unwrap();
        world.run(0.5);
        world.watch(3.0, |world| assert!(world.position(slider).abs() < 1.01 * size));
    }
}

/// The angle at which a torque about `axis` comes to rest against a cone-twist joint along X.
fn angle_at_limit((size, mass): (f32, f32), axis: Vec3, limit: impl Fn(&mut JointMut, f32)) -> f32 {
    let mut world = weightless();
    let limb = world.add(dynamic(sphere(size), mass).damping(0.0, 5.0).can_sleep(false));
    let joint = world.join(JointDef::cone_twist(None, limb, Vec3::ZERO, Vec3::X, 0.5, 0.5));
    let torque = 4.0 * mass * size * size;
    limit(&mut world.tune(joint), torque);
    world.edit(limb).set_constant_torque(axis * torque).unwrap();
    world.run(4.0);
    world.get(limb).rotation().to_scaled_axis().dot(axis)
}

#[test]
fn a_cone_may_be_oval_twist_unevenly_and_give() {
    for scale in SCALES {
        let uneven = |joint: &mut JointMut, _| {
            joint.set_twist_limits(-0.2, 1.1).unwrap();
            joint
                .set_oval_cone(OvalCone { direction: Vec3::Z, swing_along: 1.2, swing_across: 0.3 })
                .unwrap();
        };
        let limits = [
            (Vec3::X, 1.1),
            (Vec3::NEG_X, 0.2),
            (Vec3::Z, 0.3),
            (Vec3::NEG_Z, 0.3),
            (Vec3::Y, 1.2),
            (Vec3::NEG_Y, 1.2),
        ];
        for (axis, limit) in limits {
            assert_near(angle_at_limit(scale, axis, uneven), limit, 0.01);
            let soft = |joint: &mut JointMut, torque: f32| {
                joint.set_limit_spring(Spring::new(4.0 * torque, 0.0)).unwrap()
            };
            assert_near(angle_at_limit(scale, axis, soft), 0.75, 0.01);
        }
    }
}

#[test]
fn a_swing_in_any_direction_stays_within_the_ellipse() {
    for step in 0..12 {
        let mut world = weightless();
        let spin = Quat::from_rotation_x(0.5 * step as f32) * Vec3::Y * 6.0;
        let limb = world.add(dynamic(sphere(0.3), 2.0).angular_velocity(spin));
        let joint = world.join(JointDef::cone_twist(None, limb, Vec3::ZERO, Vec3::X, 0.5, 0.1));
        world
            .tune(joint)
            .set_oval_cone(OvalCone { direction: Vec3::Y, swing_along: 1.0, swing_across: 0.25 })
            .unwrap();
        let (mut reach, before) = (0.0f32, energy(&world));
        world.watch(2.0, |world| {
            let swing =
                Quat::from_rotation_arc(Vec3::X, world.get(limb).rotation() * Vec3::X).to_scaled_axis();
            reach = reach.max((swing.y / 0.25).hypot(swing.z));
            assert!(energy(world) < 1.01 * before);
        });
        assert_near(reach, 1.0, 0.04);
    }
}

#[test]
fn a_hinge_from_frames_reads_the_pose_that_it_was_loaded_in() {
    let mut world = weightless();
    let base = Quat::from_scaled_axis(Vec3::new(0.4, -1.0, 2.0));
    let bent = base * Quat::from_rotation_x(0.7);
    let thigh = world.add(fixed(cube(0.5)).rotation(base));
    let shin = dynamic(cube(0.5), 3.0).local_center_of_mass([0.1, 0.1, 0.0]).rotation(bent);
    let shin = world.add(shin.position(base * Vec3::Y + bent * Vec3::Y));
    let frames = [Vec3::Y, Vec3::NEG_Y].map(|anchor| JointFrame::new(anchor, Quat::IDENTITY));
    let knee = world.join(JointDef::hinge(thigh, shin, Vec3::ZERO, Vec3::Z).frames(frames[0], frames[1]));
    assert_near(world.position(knee), 0.7, 1e-5);
    assert!(
        world.gap(knee) < 1e-6
            && world.read(knee).frames().unwrap()[1].position.abs_diff_eq(DVec3::NEG_Y, 1e-6)
    );
    world.tune(knee).set_servo(0.0, Servo::new(3.0, 1.0, f32::INFINITY)).unwrap();
    world.run(2.0);
    assert!(world.at(shin).as_vec3().abs_diff_eq(base * Vec3::Y * 2.0, 0.01));
}

#[test]
fn a_grip_snaps_to_new_frames_and_comes_to_rest() {
    for (size, mass) in SCALES {
        let mut world = World::new();
        let hand = world.add(fixed(cube(size)).position([0.0, 9.0, 0.0]));
        let turned = Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 0.5));
        let tool =
            world.add(dynamic(cube(size), mass).position(Vec3::new(2.0 * size, 9.0, size)).rotation(turned));
        let grip = world.join(JointDef::weld(hand, tool));
        world.run(1.5);
        let palm = JointFrame::new(Vec3::Z * size, Quat::IDENTITY);
        world.tune(grip).set_frames(palm, JointFrame::new(Vec3::ZERO, Quat::IDENTITY)).unwrap();
        world.run(1.0);
        assert!(
            world.at(tool).distance([0.0, 9.0, size.into()].into()) < 2e-3 * f64::from(size),
            "{}",
            world.at(tool)
        );
        assert!(world.get(tool).rotation().angle_between(Quat::IDENTITY) < 0.01);
        assert!(world.get(tool).velocity().length() < 1e-2 * size);
    }
}

#[test]
fn a_joint_that_breaks_gives_one_event_with_its_load() {
    let mut world = World::new();
    let [strong, weak] = [(0.0, 200.0), (3.0, 50.0)].map(|(x, limit)| {
        let load = world.add(dynamic(cube(1.0), 10.0).position([x, 0.0, 0.0]));
        let joint = world.join(JointDef::pin(None, load, [x, 0.5, 0.0]).user_data(9));
        world.tune(joint).set_break_limits(limit, f32::INFINITY).unwrap();
        joint
    });
    world.run(1.0);
    let breaks: Vec<_> = world.take_joint_breaks().collect();
    assert!(matches!(breaks[..], [JointBreak { joint, user_data: 9, .. }] if joint == weak), "{breaks:?}");
    assert!(breaks[0].point.distance(DVec3::new(3.0, 0.5, 0.0)) < 0.01 && breaks[0].force.y >= 49.9);
    assert!(!world.read(strong).is_broken() && world.take_joint_breaks().next().is_none());
}

//! Forces, torques, free spin and locked axes.

use glam::Mat3;

use crate::kit::*;

#[test]
fn a_force_accelerates_as_the_textbook_says_whether_constant_or_applied_each_step() {
    let mut world = weightless();
    let [steady, pushed] = [0.0, 5.0].map(|y| world.add(dynamic(cube(1.0), 10.0).position([0.0, y, 0.0])));
    world.edit(steady).set_constant_force([20.0, 0.0, 0.0]).unwrap();
    for _ in 0..120 {
        (0..2).for_each(|_| world.edit(pushed).apply_force([10.0, 0.0, 0.0]).unwrap());
        world.step(DT).unwrap();
    }
    for body in [steady, pushed] {
        assert_near(world.get(body).velocity().x, 4.0, 1e-3);
        assert_near(world.at(body).x, 4.0 + 2.0 * H, 1e-3);
    }
    world.run(1.0);
    assert_near(world.get(pushed).velocity().x, 4.0, 1e-3);
}

#[test]
fn a_torque_turns_as_the_textbook_says() {
    let mut world = weightless();
    let block = world.add(dynamic(cube(1.0), 6.0));
    world.edit(block).set_constant_torque([0.0, 2.0, 0.0]).unwrap();
    world.run(1.0);
    assert_near(world.get(block).angular_velocity().y, 2.0, 1e-3);
    assert_near(world.get(block).rotation().to_scaled_axis().y, 1.0 + H, 2e-3);
}

fn angular_momentum(body: BodyRef) -> Vec3 {
    let axes = Mat3::from_quat(body.rotation());
    axes * body.inertia() * axes.transpose() * body.angular_velocity()
}

#[test]
fn a_free_spin_keeps_its_angular_momentum_and_energy() {
    let brick = cuboid([0.1, 0.4, 0.8]);
    let askew =
        Shape::compound([(brick.clone(), Vec3::X, Quat::from_scaled_axis(Vec3::new(0.3, 0.8, -0.5)))])
            .unwrap();
    for shape in [brick, askew] {
        let mut world = weightless();
        let body = world.add(dynamic(shape, 1.0).angular_velocity([3.0; 3]));
        let energy = |body: BodyRef| angular_momentum(body).dot(body.angular_velocity());
        let (before, energy_before) = (angular_momentum(world.get(body)), energy(world.get(body)));
        world.run(5.0);
        let after = angular_momentum(world.get(body));
        assert_near(after.length() / before.length(), 1.0, 0.02);
        assert_near(after.angle_between(before).to_degrees(), 0.0, 3.0);
        assert_near(energy(world.get(body)) / energy_before, 1.0, 0.01);
    }
}

#[test]
fn a_wild_spin_gains_no_energy() {
    let mut world = weightless();
    let body = world.add(dynamic(cuboid([0.02, 0.1, 2.0]), 1.0).angular_velocity([60.0, 90.0, 400.0]));
    let energy = |world: &World| angular_momentum(world.get(body)).dot(world.get(body).angular_velocity());
    let before = energy(&world);
    world.watch(5.0, |world| assert!(energy(world) < 1.02 * before, "{} after {before}", energy(world)));
}

#[test]
fn locked_axes_hold_under_every_mask() {
    for mask in 1..64 {
        let bits = |first: u32| BVec3::from([0, 1, 2].map(|axis| mask >> (first + axis) & 1 == 1));
        let locks = Locks { translation: bits(0), rotation: bits(3) };
        let mut world = World::new();
        let tilt = Quat::from_scaled_axis(Vec3::new(0.3, 0.5, 0.7));
        let body = world.add(dynamic(cuboid([0.3, 0.6, 1.0]), 2.0).rotation(tilt).locks(locks));
        let mut turned = Vec3::ZERO;
        world.watch(1.0, |world| {
            turned += world.get(body).angular_velocity() * DT;
            let point = world.at(body) + DVec3::new(0.2, -0.1, 0.3);
            world.edit(body).apply_impulse_at(Vec3::new(1.0, 2.0, 3.0) * DT, point).unwrap();
            world.edit(body).apply_torque([0.1, 0.2, 0.1]).unwrap();
        });
        for (locked, change) in [(locks.translation, world.at(body).as_vec3()), (locks.rotation, turned)] {
            assert_eq!(change.abs().cmplt(Vec3::splat(1e-5)), locked, "mask {mask}: {change}");
        }
    }
}

#[test]
fn bodies_locked_to_a_plane_collide_roll_and_stack_within_it() {
    let plane =
        Locks { translation: BVec3::new(false, false, true), rotation: BVec3::new(true, true, false) };
    let mut world = World::new();
    world.add(floor().rotation(Quat::from_rotation_x(0.02)));
    for i in 0..12u8 {
        let (shape, i) = (if i % 3 == 0 { sphere(0.5) } else { cube(1.0) }, f64::from(i));
        world.add(dynamic(shape, 1.0).damping(0.5, 2.0).locks(plane).position([
            0.13 * i,
            1.0 + 1.2 * i,
            0.01 * i,
        ]));
    }
    world.run(15.0);
    assert_eq!(world.stats().awake_bodies, 0);
    for (i, body) in (0..).zip(world.bodies().filter(BodyRef::is_dynamic)) {
        assert_eq!(body.position().z, 0.01 * f64::from(i));
        assert!(body.position().y > 0.48 && body.rotation().x == 0.0 && body.rotation().y == 0.0, "{body:?}");
    }
}

#[test]
fn a_low_centre_of_mass_rights_a_ball() {
    let mut world = with_floor();
    let def = dynamic(sphere(0.5), 1.0)
        .local_center_of_mass([0.0, -0.3, 0.0])
        .damping(0.5, 2.0)
        .rotation(Quat::from_rotation_z(1.2));
    let ball = world.add(def.position([0.0, 0.5, 0.0]));
    world.watch(15.0, |world| assert_near(world.at(ball).y, 0.5, 0.005));
    assert_near(world.get(ball).center_of_mass().y, 0.2, 0.005);
}

#[test]
fn the_largest_loads_take_a_speck_to_the_speed_limits() {
    let mut world = World::new();
    let speck = world.add(dynamic(cuboid([0.001, 0.002, 0.003]), MIN_MASS));
    world.edit(speck).apply_force([1e18, 0.0, 0.0]).unwrap();
    world.edit(speck).apply_torque([0.0, 1e18, 0.0]).unwrap();
    world.run(DT);
    assert_near(world.get(speck).velocity().x, MAX_SPEED, 0.1);
    assert_near(world.get(speck).angular_velocity().y, MAX_ANGULAR_SPEED, 0.1);
}

//! Motors, servos and limits.

use std::f32::consts::{PI, TAU};

use crate::kit::*;

const NO_CAP: f32 = f32::INFINITY;

/// A wheel of 1 kg·m² on a hinge about Z.
fn wheel(world: &mut World, a: Option<BodyId>) -> (BodyId, JointId) {
    let wheel = world.add(dynamic(cube(1.0), 6.0));
    (wheel, world.join(JointDef::hinge(a, wheel, Vec3::ZERO, Vec3::Z)))
}

fn carriage(world: &mut World, mass: f32, speed: f32, axis: Vec3) -> JointId {
    let body = world.add(dynamic(cube(1.0), mass).velocity(axis * speed));
    world.join(JointDef::slider(None, body, axis))
}

#[test]
fn a_slider_motor_accelerates_at_its_cap_up_to_its_speed() {
    let mut world = World::new();
    let slider = carriage(&mut world, 10.0, 0.0, Vec3::X);
    world.tune(slider).set_motor(Motor::new(3.0, 20.0)).unwrap();
    world.run(1.0);
    assert_near(world.speed(slider), 2.0, 1e-3);
    assert!(world.read(slider).force().abs_diff_eq(Vec3::new(20.0, 98.1, 0.0), 0.1));
    world.run(1.0);
    assert_near(world.speed(slider), 3.0, 1e-3);
    assert_near(world.position(slider), 3.75, 0.03);
}

#[test]
fn a_hinge_motor_keeps_to_its_cap_at_any_step_rate() {
    for rate in [30u16, 60, 90, 500] {
        let mut world = weightless();
        let (_, hinge) = wheel(&mut world, None);
        world.tune(hinge).set_motor(Motor::new(5.0, 2.0)).unwrap();
        for (steps, speed) in [(rate, 2.0), (rate * 3 / 2, 5.0), (rate, 5.0)] {
            (0..steps).for_each(|_| world.step(1.0 / f32::from(rate)).unwrap());
            assert_near(world.speed(hinge), speed, 1e-3);
        }
    }
}

#[test]
fn a_hinge_motor_turns_a_free_partner_the_other_way() {
    let mut world = weightless();
    let partner = world.add(dynamic(cube(1.0), 6.0));
    let (wheel, hinge) = wheel(&mut world, Some(partner));
    world.tune(hinge).set_motor(Motor::new(5.0, 2.0)).unwrap();
    world.run(1.0);
    assert_near(world.get(wheel).angular_velocity().z, 2.0, 1e-3);
    assert_near(world.get(partner).angular_velocity().z, -2.0, 1e-3);
}

#[test]
fn a_motor_at_no_speed_is_friction_and_one_with_no_force_is_off() {
    let mut world = World::new();
    let slider = carriage(&mut world, 10.0, 10.0, Vec3::X);
    world.tune(slider).set_motor(Motor::new(0.0, 20.0)).unwrap();
    world.run(2.0);
    assert_near(world.speed(slider), 6.0, 1e-3);
    assert_near(world.position(slider), 16.0, 0.04);
    world.tune(slider).set_motor(Motor::new(0.0, 0.0)).unwrap();
    world.run(1.0);
    assert_near(world.speed(slider), 6.0, 1e-3);
}

#[test]
fn a_slider_stops_dead_at_its_limit() {
    for speed in [5.0, -5.0, 200.0f32] {
        let mut world = World::new();
        let slider = carriage(&mut world, 10.0, speed, Vec3::new(0.6, 0.0, 0.8));
        world.tune(slider).set_limits(-1.0, 1.0).unwrap();
        world.watch(1.0, |world| assert!(world.position(slider).abs() < 1.005));
        assert_near(world.position(slider), speed.signum(), 0.005);
        assert!(world.speed(slider).abs() < 0.01);
    }
}

#[test]
fn a_servo_is_a_true_spring_whatever_the_mass() {
    for mass in [1.0, 100.0] {
        let mut world = World::new();
        let slider = carriage(&mut world, mass, 0.0, Vec3::NEG_Y);
        world.tune(slider).set_servo(0.0, Servo::new(2.0, 0.1, NO_CAP)).unwrap();
        let (sag, mut highest) = (G / (2.0 * TAU).powi(2), f32::MAX);
        world.run(0.3);
        world.watch(0.4, |world| highest = highest.min(world.position(slider)));
        assert_near((sag - highest) / sag, 0.532, 0.005);
        world.run(10.0);
        assert_near(world.position(slider), sag, 0.01 * sag);
    }
}

#[test]
fn a_servo_feels_the_inertia_about_its_hinge() {
    let mut world = weightless();
    let bob = world.add(dynamic(sphere(0.05), 3.0).position([2.0, 0.0, 0.0]));
    let hinge = world.join(JointDef::hinge(None, bob, Vec3::ZERO, Vec3::Y));
    world.tune(hinge).set_servo(0.2, Servo::new(1.0, 0.0, NO_CAP)).unwrap();
    world.run(0.5);
    assert_near(world.position(hinge), 0.4, 0.004);
    world.run(0.5);
    assert_near(world.position(hinge), 0.0, 0.004);
}

#[test]
fn a_hinge_limit_may_lie_beyond_half_a_turn() {
    for degrees in [270.0f32, -270.0, 1000.0] {
        let mut world = weightless();
        let ((wheel, hinge), limit) = (wheel(&mut world, None), degrees.to_radians());
        world.tune(hinge).set_limits(limit.min(0.0), limit.max(0.0)).unwrap();
        world.tune(hinge).set_motor(Motor::new(2f32.copysign(limit), 100.0)).unwrap();
        world.run(10.0);
        assert_near(world.position(hinge).to_degrees(), degrees, 1.0);
        assert!(world.get(wheel).is_sleeping());
    }
}

#[test]
fn a_servo_reaches_any_angle_however_stiff_it_is() {
    for (degrees, hertz) in [(90.0f32, 2.0), (135.0, 2.0), (179.0, 2.0), (-500.0, 2.0), (20.0, 5000.0)] {
        let mut world = weightless();
        let (_, hinge) = wheel(&mut world, None);
        let cap = if hertz > 100.0 { NO_CAP } else { 100.0 };
        world.tune(hinge).set_servo(degrees.to_radians(), Servo::new(hertz, 1.0, cap)).unwrap();
        world.run(3.0);
        assert_near(world.position(hinge).to_degrees(), degrees, 0.5);
    }
}

#[test]
fn a_motor_turns_evenly_and_its_turns_are_counted() {
    for speed in [10.0f32, -900.0, 0.01] {
        let mut world = weightless();
        let (_, hinge) = wheel(&mut world, None);
        world.tune(hinge).set_motor(Motor::new(speed, 10.0 * speed.abs())).unwrap();
        world.run(0.2);
        let start = world.position(hinge);
        world.watch(60.0, |world| assert_near(world.speed(hinge), speed, 0.01 * speed.abs()));
        assert_near(world.position(hinge) - start, 60.0 * speed, 0.006 * speed.abs());
    }
}

#[test]
fn a_limit_holds_against_a_strong_drive_on_every_axis() {
    use JointAxis::*;
    for (axis, by_servo) in
        [X, Y, Z, RotationX, RotationY, RotationZ].into_iter().flat_map(|axis| [(axis, false), (axis, true)])
    {
        let mut world = World::new();
        let arm = world.add(dynamic(cuboid([1.0, 0.1, 0.1]), 1.0).position([0.5, 0.0, 0.0]));
        let (joint, limit) = (world.join(JointDef::six_dof(None, arm, Vec3::ZERO)), 10f32.to_radians());
        for axis in [RotationX, RotationY, RotationZ, axis] {
            world.tune(joint).set_axis_limits(axis, -limit, limit).unwrap();
        }
        match by_servo {
            true => world.tune(joint).set_axis_servo(axis, 1.0, Servo::new(60.0, 1.0, 1000.0)).unwrap(),
            false => world.tune(joint).set_axis_motor(axis, Motor::new(5.0, 1000.0)).unwrap(),
        }
        let position = |world: &World| world.read(joint).axis_position(axis).unwrap().to_degrees();
        world.watch(5.0, |world| assert!(position(world) < 11.0, "{axis:?} {by_servo}: {}", position(world)));
        assert_near(position(&world), 10.0, 1.0);
    }
}

#[test]
fn a_flipper_falls_to_its_limit_alike_at_any_mass() {
    let paths = [1.0, 0.01, 1e-4].map(|mass| {
        let mut world = World::new();
        let flipper = world.add(dynamic(cuboid([0.07, 0.01, 0.01]), mass).position([0.035, 0.0, 0.0]));
        let hinge = world.join(JointDef::hinge(None, flipper, Vec3::ZERO, Vec3::NEG_Z));
        world.tune(hinge).set_limits(-PI / 6.0, PI / 6.0).unwrap();
        let mut path = Vec::new();
        world.watch(5.0, |world| path.push(world.position(hinge).to_degrees()));
        assert_near(path[299], 30.0, 1.0);
        path
    });
    for (step, &angle) in paths[0].iter().enumerate() {
        paths.iter().for_each(|path| assert_near(path[step], angle, 0.5));
    }
}

#[test]
fn an_orientation_drive_turns_about_the_first_bodys_axes_within_its_budget() {
    let (tilt, target) = (Quat::from_rotation_x(0.7), Quat::from_scaled_axis(Vec3::new(0.3, -0.5, 0.4)));
    for cone in [false, true] {
        let mut world = weightless();
        let a = world.add(fixed(cube(0.1)).rotation(tilt));
        let b = world.add(dynamic(cuboid([1.0, 0.1, 0.2]), 2.0).position([0.5, 0.0, 0.0]));
        let def = if cone {
            JointDef::cone_twist(a, b, Vec3::ZERO, Vec3::X, 1.5, 1.5)
        } else {
            JointDef::pin(a, b, Vec3::ZERO)
        };
        let joint = world.join(def);
        world.tune(joint).set_target_orientation(target, Servo::new(3.0, 1.0, 20.0)).unwrap();
        world.watch(3.0, |world| assert!(world.read(joint).torque().length() < 20.01));
        let wanted = tilt * target * tilt.conjugate();
        assert!(world.get(b).rotation().angle_between(wanted) < 0.005, "{}", world.get(b).rotation());
    }
}

#[test]
fn a_car_on_6dof_wheels_drives_round_the_circle_that_it_steers() {
    let mut world = with_floor();
    let chassis = world.add(dynamic(cuboid([1.6, 0.4, 3.0]), 1000.0).position([0.0, 0.6, 0.0]));
    for (x, z) in [(-1.0, -1.25), (1.0, -1.25), (-1.0, 1.25), (1.0, 1.25)] {
        let wheel = world.add(dynamic(sphere(0.35), 20.0).position([x, 0.35, z]).friction(2.0));
        let axle = world.join(JointDef::six_dof(chassis, wheel, [x, 0.35, z]));
        let mut axle = world.tune(axle);
        axle.set_axis_limits(JointAxis::RotationX, f32::NEG_INFINITY, f32::INFINITY).unwrap();
        axle.set_axis_limits(JointAxis::Y, -0.2, 0.2).unwrap();
        axle.set_axis_servo(JointAxis::Y, 0.0, Servo::new(8.0, 2.0, NO_CAP)).unwrap();
        if z > 0.0 {
            axle.set_axis_limits(JointAxis::RotationY, -0.6, 0.6).unwrap();
            axle.set_axis_servo(
                JointAxis::RotationY,
                (2.5 / (10.0 - x as f32)).atan(),
                Servo::new(50.0, 1.0, NO_CAP),
            )
            .unwrap();
        } else {
            axle.set_axis_motor(JointAxis::RotationX, Motor::new((10.0 - x as f32) / 0.7, 400.0)).unwrap();
        }
    }
    world.run(5.0);
    let body = world.get(chassis);
    assert_near(body.angular_velocity().y, 0.5, 0.03);
    assert_near(body.velocity().length(), 5.0, 0.2);
}

#[test]
fn drives_work_on_a_cone_with_no_swing_and_past_half_a_turn_on_a_free_6dof_joint() {
    let mut world = weightless();
    let [a, b] = [0.0, 5.0].map(|x| world.add(dynamic(cube(1.0), 1.0).position([x, 0.0, 0.0])));
    let cone = world.join(JointDef::cone_twist(None, a, Vec3::ZERO, Vec3::X, 0.0, 1.0));
    world.tune(cone).set_target_orientation(Quat::from_rotation_x(0.5), Servo::new(3.0, 1.0, 100.0)).unwrap();
    let free = world.join(JointDef::six_dof(None, b, [5.0, 0.0, 0.0]));
    for axis in [JointAxis::RotationX, JointAxis::RotationY, JointAxis::RotationZ] {
        world.tune(free).set_axis_limits(axis, f32::NEG_INFINITY, f32::INFINITY).unwrap();
    }
    world.tune(free).set_axis_servo(JointAxis::RotationX, 3.5, Servo::new(3.0, 1.0, 100.0)).unwrap();
    world.run(2.0);
    for (body, angle) in [(a, 0.5), (b, 3.5)] {
        assert!(world.get(body).rotation().angle_between(Quat::from_rotation_x(angle)) < 0.01);
    }
}

//! Gears, racks and pulleys.

use crate::kit::*;

/// A disc on a hinge about Y. Its moment of inertia is half its mass times its radius squared.
fn wheel(world: &mut World, carrier: Option<BodyId>, at: Vec3, radius: f32, mass: f32) -> (BodyId, JointId) {
    let body =
        world.add(dynamic(Shape::cylinder(radius, 0.1 * radius).unwrap(), mass).position(at).layers(1, 0));
    (body, world.join(JointDef::hinge(carrier, body, at, Vec3::Y)))
}

/// A load that hangs `length` below a fixed point.
fn hanging(world: &mut World, x: f32, length: f32, mass: f32) -> (BodyId, JointId) {
    let body = world.add(dynamic(cube(0.02 * length), mass).position(Vec3::new(x, 0.0, 0.0)));
    (body, world.join(JointDef::distance(None, body, Vec3::new(x, length, 0.0), Vec3::new(x, 0.0, 0.0))))
}

#[test]
fn a_gear_train_accelerates_as_its_reflected_inertia_gives() {
    for (size, mass) in SCALES {
        for stages in
            [vec![(-2.0, 1.0)], vec![(-0.1, 1000.0), (0.2, 1e-3), (-30.0, 5.0)], vec![(-1.0, 1.0); 40]]
        {
            let mut world = weightless();
            let (driver, first) = wheel(&mut world, None, Vec3::ZERO, size, mass);
            let (mut hinges, mut inertia) = (vec![(first, 1.0f32)], 1.0);
            for (ratio, weight) in stages {
                let at = Vec3::X * 2.0 * size * hinges.len() as f32;
                let ((last, speed), hinge) =
                    (hinges[hinges.len() - 1], wheel(&mut world, None, at, size, mass * weight).1);
                world.add_gear(last, hinge, ratio).unwrap();
                hinges.push((hinge, speed * ratio));
                inertia += weight * (speed * ratio).powi(2);
            }
            world
                .edit(driver)
                .set_constant_torque(Vec3::Y * 3.0 * inertia * 0.5 * mass * size * size)
                .unwrap();
            world.run(4.0);
            for &(hinge, ratio) in &hinges {
                assert_relative(world.speed(hinge), 12.0 * ratio, 0.005);
                assert_near(world.position(hinge), ratio * world.position(first), 0.002);
            }
        }
    }
}

#[test]
fn a_rack_and_a_winch_fall_against_the_inertia_of_their_wheel() {
    for ((size, mass), weight) in SCALES.into_iter().zip([1.0, 1000.0, 0.01, 4.0]) {
        for is_rack in [true, false] {
            let mut world = World::new();
            let (_, pinion) = wheel(&mut world, None, Vec3::X * 30.0, size, mass);
            let load = world.add(dynamic(cube(size), mass * weight));
            let joint = world.join(match is_rack {
                true => JointDef::slider(None, load, Vec3::NEG_Y),
                false => JointDef::distance(None, load, Vec3::Y * size, Vec3::ZERO),
            });
            world.add_gear(pinion, joint, size).unwrap();
            world.run(1.0);
            let speed = G * weight / (weight + 0.5);
            assert_relative(-world.get(load).velocity().y, speed, 0.005);
            assert_relative(world.speed(pinion), speed / size, 0.005);

            // A motor with twice the holding torque stops it in a second, and then lifts it.
            world.tune(pinion).set_motor(Motor::new(-0.1, 2.0 * mass * weight * G * size)).unwrap();
            world.run(4.0);
            assert_relative(world.get(load).velocity().y, 0.1 * size, 0.01);
        }
    }
}

#[test]
fn gears_keep_their_ratio_over_thousands_of_turns() {
    let mut world = weightless();
    let [fast, slow] = [0.0, 1.0].map(|x| wheel(&mut world, None, Vec3::X * x, 0.5, 2.0).1);
    world.add_gear(fast, slow, -0.125).unwrap();
    world.tune(fast).set_motor(Motor::new(300.0, 500.0)).unwrap();
    world.run(60.0);
    assert_relative(world.position(fast), 18_000.0, 0.005);
    assert_near(world.position(slow), -0.125 * world.position(fast), 0.002);
}

#[test]
fn a_planet_wheel_on_a_carrier_turns_as_the_sun_wheel_makes_it() {
    let mut world = weightless();
    let (arm, axle) = wheel(&mut world, None, Vec3::ZERO, 1.0, 5.0);
    let sun = world.add(fixed(cube(0.1)).layers(1, 0));
    let sun_hinge = world.join(JointDef::hinge(arm, sun, Vec3::ZERO, Vec3::Y));
    let (planet, planet_hinge) = wheel(&mut world, Some(arm), Vec3::X * 0.8, 0.2, 1.0);
    world.add_gear(sun_hinge, planet_hinge, -3.0).unwrap();
    world.tune(axle).set_motor(Motor::new(2.0, 100.0)).unwrap();
    world.run(5.0);
    assert_relative(world.get(planet).angular_velocity().y, 2.0 * (1.0 + 3.0), 0.005);
}

#[test]
fn a_kinematic_wheel_wakes_and_drives_a_train() {
    let mut world = weightless();
    let [(crank, first), (follower, second)] =
        [0.0, 1.0].map(|x| wheel(&mut world, None, Vec3::X * x, 0.5, 2.0));
    world.edit(crank).set_mode(BodyMode::Kinematic);
    world.add_gear(first, second, -2.0).unwrap();
    world.run(2.0);
    assert!(world.get(follower).is_sleeping());
    world.edit(crank).set_angular_velocity(Vec3::Y * 5.0).unwrap();
    world.run(3.0);
    assert_relative(world.speed(second), -10.0, 0.005);
    assert_near(world.position(second), -30.0, 0.02);
}

#[test]
fn a_gear_to_a_kinematic_wheel_reads_its_load() {
    let mut world = weightless();
    let [(follower, first), (crank, second)] =
        [0.0, 1.0].map(|x| wheel(&mut world, None, Vec3::X * x, 0.5, 2.0));
    world.edit(crank).set_mode(BodyMode::Kinematic);
    let gear = world.add_gear(first, second, 2.0).unwrap();
    world.edit(follower).set_constant_torque(Vec3::Y * 8.0).unwrap();
    world.run(0.5);
    assert!(world.read(gear).torque().abs_diff_eq(Vec3::Y * 4.0, 0.02), "{}", world.read(gear).torque());
}

#[test]
fn a_spring_or_a_servo_on_one_gear_moves_the_inertia_of_both() {
    let mut world = weightless();
    let [light, heavy] =
        [(0.0, 1.0), (2.0, 250.0)].map(|(x, mass)| wheel(&mut world, None, Vec3::X * x, 1.0, mass).1);
    world.add_gear(light, heavy, 2.0).unwrap();
    // Half a period at 1 Hz, either way.
    world.tune(light).set_servo(0.5, Servo::new(1.0, 0.0, f32::INFINITY)).unwrap();
    world.run(0.5);
    assert_relative(world.position(heavy), 2.0, 0.03);
    world.tune(light).set_spring(0.0, Spring::new(500.5 * std::f32::consts::TAU.powi(2), 0.0)).unwrap();
    world.run(0.5);
    assert_relative(world.position(heavy), -2.0, 0.05);
}

#[test]
fn a_gear_breaks_changes_its_ratio_and_goes_with_its_joint() {
    let mut world = weightless();
    let [(body, first), (_, second)] = [0.0, 1.0].map(|x| wheel(&mut world, None, Vec3::X * x, 1.0, 2.0));
    let gear = world.add_gear(first, second, 1.0).unwrap();
    world.tune(first).set_motor(Motor::new(2.0, 1000.0)).unwrap();
    world.run(1.0);
    world.tune(gear).set_ratio(-3.0).unwrap();
    world.run(0.2);
    assert_relative(world.speed(second), -6.0, 0.005);

    world.tune(gear).set_break_limits(f32::INFINITY, 20.0).unwrap();
    world.tune(second).set_motor(Motor::new(0.0, 15.0)).unwrap();
    world.run(0.5);
    assert_relative(world.read(gear).torque().length(), 15.0, 0.02);
    world.tune(second).set_motor(Motor::new(0.0, 25.0)).unwrap();
    world.run(0.5);
    assert_eq!(world.take_joint_breaks().map(|it| it.joint).collect::<Vec<_>>(), [gear]);
    assert_near(world.speed(second), 0.0, 1e-3);

    let pin = world.join(JointDef::pin(None, body, Vec3::ZERO));
    assert_eq!(world.add_gear(first, first, 1.0), Err(Error::SameJoint));
    assert!(world.add_gear(first, second, f32::NAN).is_err() && world.add_gear(first, pin, 1.0).is_err());
    assert!(world.add_pulley(first, second, 1.0).is_err());
    world.remove_body(body).unwrap();
    assert!(world.joint(gear).is_err() && world.read(second).couplings().next().is_none());
    world.run(0.1);
}

#[test]
fn a_pulley_is_an_atwood_machine() {
    for ((size, mass), weight) in SCALES.into_iter().zip([1.5, 1000.0, 0.002, 3.0]) {
        for ratio in [1.0, 2.0, 0.25] {
            let mut world = World::new();
            let length = 10.0 + 10.0 * size;
            let [(first, a), (second, b)] =
                [(0.0, mass), (9.0, mass * weight)].map(|(x, mass)| hanging(&mut world, x, length, mass));
            let pulley = world.add_pulley(a, b, ratio).unwrap();
            world.run(0.5);
            let acceleration = G * (weight - ratio) / (weight + ratio * ratio);
            assert_relative(-world.get(second).velocity().y, 0.5 * acceleration, 0.01);
            assert_relative(world.get(first).velocity().y, 0.5 * ratio * acceleration, 0.01);
            assert_near(
                world.position(a) + ratio * world.position(b),
                world.read(pulley).rope_length().unwrap(),
                0.002,
            );
        }
    }
}

#[test]
fn a_pulleys_rope_goes_slack_and_hauls_in() {
    let mut world = World::new();
    world.add(floor().position([0.0, -1.05, 0.0]));
    let [(light, a), (heavy, b)] =
        [(0.0, 1.0), (2.0, 50.0)].map(|(x, mass)| hanging(&mut world, x, 5.0, mass));
    let pulley = world.add_pulley(a, b, 1.0).unwrap();
    world.edit(light).set_velocity(Vec3::Y * 4.0).unwrap();
    world.run(0.4);
    assert_near(world.at(light).y, 4.0 * 0.4 - 0.08 * G, 0.02);
    world.run(2.0);
    for step in 1..=120u8 {
        world.tune(pulley).set_rope_length(10.0 - f32::from(step) / 60.0).unwrap();
        world.run(DT);
    }
    world.run(2.0);
    assert_near(world.at(light).y, 2.0, 0.005);
    assert_near(world.at(heavy).y, 0.0, 0.005);
}

#[test]
fn swinging_loads_on_a_pulley_gain_no_energy() {
    let mut world = World::new();
    let [(first, a), (_, b)] = [(0.0, 1.0), (20.0, 1.1)].map(|(x, mass)| hanging(&mut world, x, 8.0, mass));
    world.add_pulley(a, b, 1.0).unwrap();
    world.edit(first).set_velocity(Vec3::Z * 4.0).unwrap();
    world.watch(10.0, |world| assert_near(energy(world), 7.8, 0.3));
}

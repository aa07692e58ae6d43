//! Sleep stops nothing that would have gone on, and heaps of round things fall asleep.

use fastrand::Rng;

use crate::kit::*;

#[test]
fn a_ball_that_rolls_up_a_slight_slope_rolls_back() {
    for (radius, degrees) in [(0.11, 0.15f32), (0.11, 0.35), (0.11, 0.75), (0.01, 0.35), (1.0, 0.35)] {
        let mut world = with_floor();
        let (sin, cos) = degrees.to_radians().sin_cos();
        world.set_gravity([-G * sin, -G * cos, 0.0]).unwrap();
        // It turns back after 3 s.
        let speed = 3.0 * 5.0 / 7.0 * G * sin;
        let def = dynamic(sphere(radius), 1.0).position(Vec3::Y * radius).velocity([speed, 0.0, 0.0]);
        let ball = world.add(def.angular_velocity([0.0, 0.0, -speed / radius]));
        world.run(6.0);
        assert_near(world.get(ball).velocity().x / speed, -1.0, 0.03);
    }
}

#[test]
fn a_slow_drift_or_turn_goes_on_and_a_still_body_sleeps() {
    for size in [0.02, 2.0] {
        let mut world = weightless();
        let def = |y: f64| dynamic(sphere(0.5 * size), 1.0).position([0.0, y, 0.0]);
        let drifting = [(0.0, 0.04), (10.0, 0.001)]
            .map(|(y, speed)| (world.add(def(y).velocity(Vec3::X * speed)), speed));
        let turning = world.add(def(20.0).angular_velocity([0.0, 0.01, 0.0]));
        let still = world.add(def(30.0));
        world.run(10.0);
        drifting.into_iter().for_each(|(body, speed)| assert_near(world.at(body).x, 10.0 * speed, 1e-4));
        assert_near(world.get(turning).rotation().to_scaled_axis().y, 0.1, 1e-3);
        assert!(world.get(still).is_sleeping());
    }
}

/// Pours bodies of about `size` into a bin, in layers of 25.
fn poured(shape: &Shape, size: f32, count: u16, rng: &mut Rng) -> World {
    let mut world = with_floor();
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        world.add(fixed(cuboid((40.0 - 38.0 * side.abs()) * size)).position(5.0 * size * side));
    }
    for i in 0..count {
        let mut vector = || Vec3::from([(); 3].map(|()| rng.f32() - 0.5));
        let cell = Vec3::new(f32::from(i % 5) - 2.0, f32::from(i / 25) + 1.0, f32::from(i / 5 % 5) - 2.0);
        let def = BodyDef::dynamic(shape.clone(), 1.0).position((1.5 * cell + 0.2 * vector()) * size);
        world.add(def.rotation(Quat::from_scaled_axis(6.0 * vector())));
    }
    world
}

#[test]
fn barrels_in_a_bin_fall_asleep() {
    let rng = &mut Rng::with_seed(1);
    for size in [0.5, 0.5, 0.5, 0.05, 2.0] {
        let mut world = poured(&Shape::cylinder(0.5 * size, 0.7 * size).unwrap(), size, 150, rng);
        world.run(120.0);
        assert_eq!(world.stats().awake_bodies, 0, "{size} m");
    }
}

#[test]
fn a_heap_of_marbles_has_about_as_many_contacts_as_one_of_boulders() {
    let [boulders, marbles] = [0.5, 0.016].map(|size| {
        let mut world = poured(&sphere(0.5 * size), size, 300, &mut Rng::with_seed(1));
        world.run(4.0);
        world.stats().contacts
    });
    assert!(2 * marbles < 3 * boulders, "{marbles} against {boulders}");
}

#[test]
fn thin_bodies_that_are_made_overlapping_part_before_they_sleep() {
    for size in [0.05, 1.0] {
        let mut world = with_floor();
        let plate = cuboid(Vec3::new(1.0, 0.04, 1.0) * size);
        let plates = [0.01, 0.03, 0.05, 0.07]
            .map(|y| world.add(dynamic(plate.clone(), 1.0).position(Vec3::Y * y * size)));
        world.run(3.0);
        assert_near(world.at(plates[3]).y as f32 / size, 0.14, 0.002);
        assert_eq!(world.stats().awake_bodies, 0);
    }
}

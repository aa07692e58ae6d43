//! What mechanics says that a car must do, at any size, mass and step rate.

use super::*;

fn each_case(test: impl Fn(Drive, f32, f32)) {
    for size in SIZES {
        [30.0, 144.0].into_iter().for_each(|rate| test(Drive::sized(size, rate), size.0, size.1));
    }
}

#[test]
fn it_rests_at_its_ride_height_wherever_its_centre_of_mass_is() {
    each_case(|mut drive, size, mass| {
        drive
            .world
            .edit(drive.chassis)
            .set_local_center_of_mass(Some(Vec3::new(0.1, 0.0, 0.52) * size))
            .unwrap();
        drive.world.edit(drive.chassis).set_position(Vec3::Y * size).unwrap();
        drive.drive(0.0, 1.0, 0.0, 0.0);
        drive.run(2.0 + 4.0 * size.sqrt());
        assert!(drive.body().is_sleeping());
        assert_near(drive.position().y, HEIGHT * size, 1e-3 * size);
        assert_near(drive.up().distance(Vec3::Y), 0.0, 1e-3);
        assert_relative(drive.loads()[..2].iter().sum::<f32>(), 0.7 * mass * G, 0.01);
    });
}

#[test]
fn a_load_lowers_it_by_its_springs() {
    let mut drive = Drive::on(road());
    drive.set(|settings| settings.suspension_frequency = Some(1.5));
    drive.world.add(dynamic(cube(1.0), 600.0).position([0.0, 1.35, 0.0]));
    drive.run(5.0);
    assert_near(HEIGHT - drive.position().y, 0.5 * G / (std::f32::consts::TAU * 1.5).powi(2), 1e-3);
}

#[test]
fn the_braking_distance_follows_from_the_grip() {
    for (grip, anti_lock) in [(0.09f32, true), (1.0, true), (1.0, false), (2.25, true)] {
        each_case(|mut drive, size, _| {
            drive.set(|settings| {
                (settings.grip, settings.anti_lock, settings.drag_area) = (grip, anti_lock, Some(0.0))
            });
            let speed = 25.0 * size.sqrt();
            drive.launch(speed);
            drive.drive(0.0, 1.0, 0.0, 0.0);
            drive.run(1.0 + 1.5 * speed / (G * grip.sqrt()));
            assert_relative(drive.position().z, speed * speed / (2.0 * grip.sqrt() * G), 0.03);
            assert_near(drive.position().x, 0.0, 0.1 * size);
        });
    }
}

#[test]
fn the_turning_circle_is_ackermanns() {
    for (steering, lock) in [(1.0f32, 35f32), (-0.5, 20.0)] {
        each_case(|mut drive, size, _| {
            drive.set(|settings| settings.max_steering = lock.to_radians());
            drive.cruise(1.5 * size.sqrt(), steering, 6.0 * size.sqrt(), |_| ());
            let axle = drive.body().position()
                + (drive.body().rotation() * Vec3::NEG_Z * 0.5 * WHEELBASE * size).as_dvec3();
            let radius = drive.body().velocity_at(axle).length() / drive.body().angular_velocity().y;
            assert_relative(radius, WHEELBASE * size / (steering * lock).to_radians().tan(), 0.02);
        });
    }
}

#[test]
fn the_top_speed_balances_power_and_drag() {
    for speed in [22.0, 60.0] {
        each_case(|mut drive, size, mass| {
            let (speed, area) = (speed * size.sqrt(), 1e-3 * mass / size);
            let power = (0.5 * 1.225 * area * speed * speed + 0.015 * mass * G) * speed;
            drive.set(|settings| (settings.power, settings.drag_area) = (Some(power), Some(area)));
            drive.launch(0.9 * speed);
            drive.drive(1.0, 0.0, 0.0, 0.0);
            drive.run(55.0 * size.sqrt());
            // The tyres' slip takes a little of the power.
            assert_relative(drive.get().speed(), 0.99 * speed, 0.015);
        });
    }
}

#[test]
fn a_corner_moves_load_to_the_outer_wheels() {
    each_case(|mut drive, size, mass| {
        // Stiff springs keep the centre of mass over the middle of the track.
        drive.set(|settings| settings.suspension_frequency = Some(3.0 / size.sqrt()));
        drive.cruise(12.0 * size.sqrt(), 0.18, 15.0 * size.sqrt(), |_| ());
        let (loads, body) = (drive.loads(), drive.body());
        let acceleration = body.velocity().length() * body.angular_velocity().y;
        assert!(acceleration > 4.0);
        assert_relative(
            0.5 * (loads[0] + loads[2] - loads[1] - loads[3]),
            mass * acceleration * HEIGHT / TRACK,
            0.03,
        );
    });
}

#[test]
fn it_parks_on_a_hill_without_creeping_and_sleeps() {
    for (nth, size) in SIZES.into_iter().enumerate() {
        for heading in [0.0f32, 1.0, 1.57, 3.1] {
            for rate in [30.0, 144.0] {
                let (mut world, slope) = (World::new(), Quat::from_rotation_x(25f32.to_radians()));
                let field =
                    Shape::height_field(HeightField::new(16, 16).unwrap(), Vec3::splat(size.0)).unwrap();
                world.add(
                    fixed(field.with_offset(Vec3::new(-8.0, 0.0, -8.0) * size.0).unwrap()).rotation(slope),
                );
                let mut drive = Drive {
                    rate,
                    ..Drive::at(world, size, (Vec3::ZERO, slope * Quat::from_rotation_y(heading)))
                };
                drive.drive(0.0, (nth % 2) as f32, 0.0, (1 - nth % 2) as f32);
                drive.world.edit(drive.chassis).set_can_sleep(false);
                drive.run(1.0 + 4.0 * size.0.sqrt());
                let parked = drive.position();
                assert_near(parked.distance(slope * Vec3::Y * HEIGHT * size.0), 0.0, 0.06 * size.0);
                drive.run(10.0);
                assert_near(drive.position().distance(parked), 0.0, 2e-4 * size.0);
                drive.world.edit(drive.chassis).set_can_sleep(true);
                drive.run(1.0);
                assert!(drive.body().is_sleeping());
                drive.drive(0.0, 0.0, 0.0, 0.0);
                drive.run(size.0.sqrt());
                assert_eq!(drive.position().distance(parked) > 0.5 * size.0, heading != 1.57);
            }
        }
    }
}

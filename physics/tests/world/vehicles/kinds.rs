//! Lorries, tracked vehicles and motorcycles.

use super::*;

/// Each wheel is at an X and a Z, and may steer.
fn build((size, mass): (f32, f32), rate: f32, extents: [f32; 3], wheels: &[(f32, f32, bool)]) -> Drive {
    let mut world = road();
    let chassis =
        world.add(BodyDef::dynamic(cuboid(Vec3::from(extents) * size), mass).position(Vec3::Y * 0.7 * size));
    let car = world.add_vehicle(chassis).unwrap();
    for &(x, z, steers) in wheels {
        let def = WheelDef::new(Vec3::new(x, RADIUS - 0.7, z) * size, RADIUS * size);
        world.vehicle_mut(car).unwrap().add_wheel(def.steered(steers).driven(!steers)).unwrap();
    }
    Drive { world, car, chassis, rate }
}

fn axles(positions: &[f32], steers: impl Fn(f32) -> bool) -> Vec<(f32, f32, bool)> {
    positions.iter().flat_map(|&z| [-1.0, 1.0].map(|x| (x, z, steers(z)))).collect()
}

#[test]
fn any_number_of_wheels_rests_level_and_turns_towards_its_steering() {
    let layouts = [
        vec![(0.0, 1.5, true), (-0.8, -1.0, false), (0.8, -1.0, false)],
        axles(&[2.5, -1.2, -2.2], |z| z > 0.0),
        axles(&[2.5, 1.5, -1.5, -2.5], |z| z > 0.0),
        axles(&[1.0, -1.0], |z| z < 0.0),
    ];
    for wheels in layouts {
        let mut drive = build((1.0, 5000.0), 60.0, [1.6, 0.5, 4.0], &wheels);
        drive.run(2.0);
        assert!(drive.body().is_sleeping() && drive.position().distance(Vec3::Y * 0.7) < 1e-3);
        drive.cruise(4.0, 0.6, 5.0, |drive| assert!(drive.up().y > 0.98));
        assert!(drive.body().angular_velocity().y > 0.25, "{wheels:?}");
    }
}

#[test]
fn tracks_turn_it_on_the_spot_and_on_the_move() {
    for size in SIZES {
        for rate in [30.0, 144.0] {
            let (mut drive, time) = (
                build(size, rate, [2.0, 0.5, 4.0], &axles(&[1.6, 0.8, 0.0, -0.8, -1.6], |_| false)),
                size.0.sqrt(),
            );
            drive.set(|settings| settings.kind = Some(VehicleKind::Tracked));
            drive.drive(0.0, 0.0, 1.0, 0.0);
            drive.run(4.0 * time);
            let turn = drive.body().angular_velocity().y * time;
            assert!(
                turn > 0.4 && drive.position().with_y(0.0).length() < 0.2 * size.0,
                "{turn} {:?}",
                drive.body()
            );
            let spins = Vec::from_iter(drive.get().wheels().map(|wheel| wheel.spin));
            spins.chunks(2).for_each(|axle| assert_relative(axle[0] - axle[1], 2.0 * spins[0], 0.02));

            drive.drive(1.0, 0.0, 0.0, 0.0);
            drive.run(12.0 * time);
            assert!(
                drive.get().speed() > 12.0 * time && drive.body().angular_velocity().y.abs() * time < 0.01,
                "{:?}",
                drive.get()
            );
            drive.drive(1.0, 0.0, -1.0, 0.0);
            drive.watch(4.0 * time, |drive| assert!(drive.slide().abs() < 0.5 && drive.up().y > 0.98));
            assert!(drive.body().angular_velocity().y * time < -0.15);
            drive.drive(0.0, 1.0, 0.0, 0.0);
            drive.run(1.0 + 6.0 * time);
            assert!(drive.body().is_sleeping());
        }
    }
}

#[test]
fn a_motorcycle_stands_and_leans_as_its_turn_requires() {
    for size in SIZES {
        for rate in [30.0, 144.0] {
            let (mut drive, time) = (
                build(size, rate, [0.3, 0.5, 1.4], &[(0.0, 0.75, true), (0.0, -0.75, false)]),
                size.0.sqrt(),
            );
            assert_eq!(drive.get().effective_settings().kind, Some(VehicleKind::Motorcycle));
            drive.world.edit(drive.chassis).set_rotation(Quat::from_rotation_z(0.4)).unwrap();
            drive.drive(0.0, 1.0, 0.0, 0.0);
            drive.run(1.0 + 3.0 * time);
            assert!(drive.up().y > 0.9999 && drive.body().is_sleeping(), "{:?}", drive.body());
            for (speed, steering) in [(4.0, 1.0), (15.0, -0.5), (30.0, 1.0), (30.0, -1.0)] {
                drive.cruise(speed * time, steering, 9.0 * time, |drive| {
                    assert!(drive.up().y > 0.65, "{speed} {:?}", drive.body())
                });
                let slope = drive.body().velocity().length() * drive.body().angular_velocity().y / G;
                assert!(slope * steering > 0.15, "{speed}: {slope}");
                assert_near(-(drive.body().rotation() * Vec3::X).y, slope.atan().sin(), 0.04);
            }
            drive.drive(0.0, 1.0, 0.0, 0.0);
            drive.watch(8.0 * time, |drive| assert!(drive.up().y > 0.65));
            assert!(drive.up().y > 0.999);
        }
    }
}

#[test]
fn a_motorcycle_reverses_at_a_crawl_without_spinning() {
    for size in SIZES {
        for rate in [30.0, 144.0] {
            let (mut drive, time) = (
                build(size, rate, [0.3, 0.5, 1.4], &[(0.0, 0.75, true), (0.0, -0.75, false)]),
                size.0.sqrt(),
            );
            drive.drive(-1.0, 0.0, 1.0, 0.0);
            drive.run(3.0 * time);
            drive.watch(5.0 * time, |drive| {
                let speed = drive.get().speed() / time;
                assert!(
                    (-3.0..-0.3).contains(&speed) && drive.up().y > 0.8,
                    "{size:?}, {rate}: {speed}, {:?}",
                    drive.body()
                );
            });
        }
    }
}

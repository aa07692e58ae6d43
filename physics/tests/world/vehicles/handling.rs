//! A car with nothing set drives well.

use super::*;

#[test]
fn it_goes_up_through_the_gears_in_a_straight_line_and_reverses() {
    let mut drive = Drive::on(road());
    drive.drive(1.0, 0.0, 0.0, 0.0);
    let (mut gears, top) = (vec![1], drive.get().settings().max_engine_speed);
    drive.watch(8.0, |drive| {
        gears.push(drive.get().gear());
        assert!((0.0..=top).contains(&drive.get().engine_speed()));
    });
    assert!(drive.get().speed() > 27.0, "{:?}", drive.get());
    drive.watch(40.0, |drive| gears.push(drive.get().gear()));
    gears.dedup();
    assert_eq!(gears, [1, 2, 3, 4, 5]);
    assert!(drive.position().x.abs() < 1.0 && drive.get().speed() > 47.0);
    drive.drive(-1.0, 0.0, 0.0, 0.0);
    drive.run(25.0);
    assert!(drive.get().gear() == -1 && drive.get().speed() < -10.0 && drive.position().x.abs() < 2.0);
}

#[test]
fn no_use_of_the_wheel_and_pedals_spins_it_or_rolls_it_over() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for case in 0..36 {
        let mut drive = Drive::sized(SIZES[0], [30.0, 60.0, 144.0][case % 3]);
        let center = Vec3::new(0.0, [-0.2, 0.0, 0.4][case / 3 % 3], 0.4 * rng.f32() - 0.2);
        drive.world.edit(drive.chassis).set_local_center_of_mass(Some(center)).unwrap();
        drive.set(|settings| settings.grip = [0.3, 0.5, 1.0, 1.5][case / 9]);
        for wheel in 0..4 {
            let def = drive.get().wheel_def(wheel).unwrap();
            drive
                .edit()
                .set_wheel(wheel, def.driven([true, wheel < 2, wheel > 1, wheel > 1][case % 4]))
                .unwrap();
        }
        drive.launch(10.0 + 30.0 * rng.f32());
        for _ in 0..14 {
            let (throttle, brake) = [(1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0)][rng.usize(0..4)];
            drive.drive(throttle, brake, f32::from(rng.i8(-1..=1)), 0.0);
            drive.watch(0.3 + 1.2 * rng.f32(), |drive| {
                assert!(drive.up().y > 0.95, "case {case} tips");
                assert!(
                    drive.body().velocity().length() < 9.0 || drive.slide().abs() < 0.4,
                    "case {case} spins: {:?}",
                    drive.get()
                );
            });
        }
    }
}

#[test]
fn it_behaves_alike_at_30_and_144_steps_a_second() {
    let [slow, fast] = [30.0, 144.0].map(|rate| {
        let mut drive = Drive::sized(SIZES[0], rate);
        for (throttle, brake, steering, seconds) in
            [(1.0, 0.0, 0.0, 3.0), (0.4, 0.0, 0.12, 3.0), (0.5, 0.0, -1.0, 2.0), (0.0, 1.0, 0.3, 4.0)]
        {
            drive.drive(throttle, brake, steering, 0.0);
            drive.run(seconds);
        }
        (drive.position(), drive.body().rotation())
    });
    assert_near(slow.0.distance(fast.0), 0.0, 0.02 * fast.0.length());
    assert_near(slow.1.angle_between(fast.1), 0.0, 0.05);
}

#[test]
fn the_handbrake_locks_the_rear_and_swings_it_round() {
    let mut drive = Drive::on(road());
    drive.launch(20.0);
    drive.drive(0.0, 0.0, 1.0, 1.0);
    drive.run(1.0);
    assert!(drive.slide() < -0.5, "{}", drive.slide());
    let [front, rear] = [0, 2].map(|wheel| drive.get().wheel(wheel).unwrap());
    assert!(front.spin > 10.0 && rear.spin == 0.0 && rear.contact.unwrap().slip < -5.0);
}

#[test]
fn a_locked_differential_drives_the_wheel_that_has_grip() {
    let [open, locked] = [0.0, 1.0].map(|lock| {
        let mut world = World::new();
        for (x, friction) in [(-50.0, 1e-4), (50.0, 1.0)] {
            world.add(fixed(cuboid([100.0, 2.0, 100.0])).position([x, -1.0, 0.0]).friction(friction));
        }
        let mut drive = Drive::on(world);
        drive.set(|settings| (settings.differential_lock, settings.traction_control) = (lock, false));
        drive.drive(0.3, 0.0, 0.0, 0.0);
        drive.run(1.0);
        let [left, right] = [2, 3].map(|wheel| drive.get().wheel(wheel).unwrap().spin);
        (drive.get().speed(), left / right)
    });
    assert!(open.1 > 10.0 && locked.0 > 1.8 * open.0, "{open:?} {locked:?}");
    assert_near(locked.1, 1.0, 0.01);
}

#[test]
fn anti_roll_bars_lessen_the_roll_by_their_stiffness() {
    let [soft, stiff] = [0.0, 1.0].map(|anti_roll| {
        let mut drive = Drive::on(road());
        drive.set(|settings| settings.anti_roll = anti_roll);
        drive.cruise(10.0, 0.15, 10.0, |_| ());
        (drive.body().rotation() * Vec3::X).y
    });
    // The weight of a chassis that leans adds to the roll, and most on soft springs.
    assert_relative(soft / stiff, 3.2, 0.08);
}

#[test]
fn a_hard_landing_is_level_and_gains_no_energy() {
    for rate in [30.0, 144.0] {
        let mut drive = Drive::sized(SIZES[0], rate);
        drive.world.edit(drive.chassis).set_position([0.0, 6.0, 0.0]).unwrap();
        drive.launch(20.0);
        drive.run(1.1);
        drive.watch(3.0, |drive| {
            assert!((0.35..1.0).contains(&drive.position().y) && drive.up().y > 0.998, "{:?}", drive.body())
        });
        assert!(drive.get().speed() > 15.0 && drive.slide().abs() < 0.01);
    }
}

#[test]
fn at_full_lock_its_yaw_settles_without_swinging() {
    for (grip, speed) in [(1.44, 22.0), (0.25, 22.0), (1.0, 40.0)] {
        let mut drive = Drive::sized(SIZES[0], 60.0);
        drive.set(|settings| settings.grip = grip);
        drive.launch(speed);
        drive.drive(0.0, 0.0, 1.0, 0.0);
        drive.run(0.5);
        let mut rates = Vec::new();
        drive.watch(1.5, |drive| rates.push(drive.body().angular_velocity().y * drive.get().speed()));
        rates.iter().for_each(|&rate| assert_relative(rate, rates[rates.len() - 1], 0.15));
    }
}

#[test]
fn it_does_not_spin_in_reverse() {
    for size in SIZES {
        for (speed, throttle) in [(5.0, 0.0), (10.0, 0.0), (15.0, -1.0), (0.0, -1.0)] {
            let mut drive = Drive::sized(size, 60.0);
            drive.launch(-speed * size.0.sqrt());
            for steering in [1.0, -1.0, 0.0] {
                drive.drive(throttle, 0.0, steering, 0.0);
                drive.watch(2.0 * size.0.sqrt(), |drive| {
                    // At a crawl, full lock alone puts 19° between its heading and its path.
                    let angle = drive
                        .body()
                        .velocity()
                        .angle_between(drive.body().rotation() * Vec3::NEG_Z)
                        .to_degrees();
                    let is_slow = drive.body().velocity().length() < size.0.sqrt();
                    assert!(is_slow || angle < 35.0, "{size:?}, {speed}: {angle}°");
                });
            }
        }
    }
}

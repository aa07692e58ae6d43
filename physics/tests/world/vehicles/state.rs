//! Ids, edits, sleep, snapshots and determinism.

use super::*;

/// Cars, crates and floating balls in a bowl with a pond.
fn rally() -> World {
    let mut world = World::new();
    let bowl =
        HeightField::from_fn(64, 64, |x, z| 0.01 * ((x as f32 - 32.0).powi(2) + (z as f32 - 32.0).powi(2)))
            .unwrap();
    world.add(fixed(Shape::height_field(bowl, [2.0, 1.0, 2.0]).unwrap()).position([-64.0, 0.0, -64.0]));
    let pond = world.add(fixed(cuboid([60.0, 2.0, 60.0])).sensor(true));
    world.edit(pond).set_fluid(Some(Fluid::WATER)).unwrap();
    for i in 0..64u8 {
        let place = Vec3::new(f32::from(i % 8) * 5.0 - 18.0, 2.5, f32::from(i / 8) * 5.0 - 18.0);
        let (car, _) = add_car(&mut world, SIZES[0], (place, Quat::from_rotation_y(i.into())));
        let controls =
            Controls { throttle: 1.0, steering: f32::from(i % 5) * 0.4 - 0.8, ..Controls::default() };
        world.vehicle_mut(car).unwrap().drive(controls).unwrap();
        let litter =
            dynamic(if i % 2 == 0 { sphere(0.2) } else { cuboid([1.0, 0.1, 0.5]) }, 1.0 + 2.0 * f32::from(i));
        world.add(litter.position(place + 2.5).angular_velocity(Vec3::X * f32::from(i % 4) * 50.0));
    }
    world
}

#[test]
fn the_bits_do_not_depend_on_threads_lanes_or_a_restore() {
    let mut world = rally();
    world.set_threads(1).unwrap();
    world.run(1.5);
    let snapshot = world.save();
    world.run(2.0);
    let expected = world.checksum();
    assert!(world.bodies().all(|body| body.velocity().length() < 60.0));
    for (threads, lanes) in [(2, 4), (5, 8)] {
        world.set_threads(threads).unwrap();
        world.set_simd_lanes(lanes);
        world.restore(&snapshot);
        world.run(2.0);
        assert_eq!(world.checksum(), expected);
    }
}

#[test]
fn it_wakes_when_its_ground_changes_and_not_for_the_same_inputs() {
    let mut field = HeightField::new(16, 16).unwrap();
    let mut world = World::new();
    let ground =
        world.add(fixed(Shape::height_field(field.clone(), Vec3::ONE).unwrap()).position([-8.0, 0.0, -8.0]));
    let mut drive = Drive::on(world);
    drive.watch(2.0, |drive| drive.drive(0.0, 1.0, 0.5, 0.0));
    assert!(drive.body().is_sleeping());
    for level in [-0.5, 1.0] {
        (0..17 * 17).for_each(|i| field.set_height(i % 17, i / 17, level).unwrap());
        drive.world.edit(ground).set_height_field(field.clone()).unwrap();
        drive.watch(4.0, |drive| assert!(drive.body().velocity().y < 1.5));
        assert!(drive.body().is_sleeping());
        assert_near(drive.position().y, level + HEIGHT, 2e-3);
    }
    drive.world.remove_body(ground).unwrap();
    assert!(drive.get().wheels().all(|wheel| wheel.contact.is_none()));
    drive.run(1.0);
    assert!(drive.position().y < -3.0);
}

#[test]
fn a_held_gear_limits_the_speed_and_neutral_only_revs() {
    let mut drive = Drive::on(road());
    drive.set(|settings| (settings.gears, settings.max_engine_speed) = (Some(vec![12.0, 6.0]), 600.0));
    drive.drive(1.0, 0.0, 0.0, 0.0);
    for (gear, speed) in [(0, 0.0), (1, 600.0 / 12.0 * RADIUS)] {
        drive.edit().hold_gear(Some(gear)).unwrap();
        drive.run(8.0);
        assert_near(drive.get().speed(), speed, 0.2);
        assert_relative(drive.get().engine_speed(), 600.0, 0.01);
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut drive = Drive::on(road());
    let (car, chassis, ground) = (drive.car, drive.chassis, drive.world.bodies().next().unwrap().id());
    assert_eq!(drive.world.add_vehicle(chassis), Err(Error::AlreadyAVehicle));
    assert_eq!(drive.world.add_vehicle(ground).unwrap_err().to_string(), "a static body cannot be a vehicle");
    assert!(drive.edit().drive(Controls { throttle: f32::NAN, ..Controls::default() }).is_err());
    assert!(
        drive.edit().add_wheel(WheelDef::new(Vec3::ZERO, 0.0)).is_err()
            && drive.edit().hold_gear(Some(6)).is_err()
    );
    assert_eq!(
        drive.get().wheel(4).unwrap_err().to_string(),
        "there is no wheel 4: the vehicle has 4, counted from 0"
    );
    for gears in [vec![], vec![3.0, 4.0], vec![0.0]] {
        let mut settings = VehicleSettings::default();
        settings.gears = Some(gears);
        assert!(drive.edit().set_settings(settings).is_err());
    }
    assert_eq!(
        (drive.get().settings(), drive.get().controls()),
        (&VehicleSettings::default(), Controls::default())
    );

    drive.world.remove_vehicle(car).unwrap();
    drive.run(2.0);
    assert_near(drive.position().y, 0.25, 2e-3);
    let again = drive.world.add_vehicle(chassis).unwrap();
    assert_eq!(drive.world.vehicle(car).err(), Some(Error::UnknownVehicle));
    drive.world.remove_body(chassis).unwrap();
    assert!(drive.world.vehicle(again).is_err() && drive.world.vehicles().next().is_none());
}

#[test]
fn extreme_vehicles_and_fluids_stay_finite() {
    let rng = &mut fastrand::Rng::with_seed(3);
    for case in 0..300 {
        let mut pick = |values: &[f32]| values[rng.usize(0..values.len())];
        let mut drive = Drive::sized(
            (pick(&[1e-3, 1.0, 300.0]), pick(&[MIN_MASS, 1.0, MAX_MASS])),
            pick(&[1.0, 60.0, 1e5]),
        );
        drive.world.set_gravity(Vec3::Y * pick(&[-9.81, -9.81, 0.0, -9000.0, 5.0])).unwrap();
        drive.set(|settings| {
            (settings.grip, settings.power) = (pick(&[0.0, 1.0, 1e4]), Some(pick(&[0.0, 1e5, MAX_LOAD])));
            (settings.suspension_frequency, settings.suspension_damping) =
                (Some(pick(&[1e-3, 2.0, 1e3])), pick(&[0.0, 100.0]));
            (settings.drag_area, settings.differential_lock) =
                (Some(pick(&[0.0, 1e10])), pick(&[0.0, 0.999, 1.0]));
            settings.kind = [None, Some(VehicleKind::Tracked), Some(VehicleKind::Motorcycle)][case % 3];
        });
        drive
            .edit()
            .add_wheel(WheelDef::new([pick(&[0.0, 1e4]); 3], pick(&[MIN_SIZE, 1.0, 1e3])).steered(true))
            .unwrap();
        let locks = Locks { translation: BVec3::splat(case % 7 == 0), rotation: BVec3::splat(case % 5 == 0) };
        drive.world.edit(drive.chassis).set_locks(locks);
        let sea = drive.world.add(fixed(cube(pick(&[1.0, 1e3]))).sensor(true));
        drive
            .world
            .edit(sea)
            .set_fluid(Some(Fluid::new(pick(&[0.0, 1e3, MAX_DENSITY]), pick(&[0.0, 1e4]))))
            .unwrap();
        drive.drive(pick(&[-1.0, 0.0, 1.0]), pick(&[0.0, 1.0]), pick(&[0.0, 1.0]), 0.0);
        drive.run(4.0 / drive.rate);
        let is_finite = |wheel: WheelState| {
            wheel.position.is_finite() && wheel.rotation.is_finite() && wheel.spin.is_finite()
        };
        assert!(
            drive.get().wheels().all(is_finite)
                && (drive.get().engine_speed() + drive.loads().iter().sum::<f32>()).is_finite(),
            "case {case}"
        );
        assert_eq!(drive.world.take_isolated().next(), None, "case {case}");
    }
}

#[test]
fn asleep_it_notices_a_mesh_that_sinks_a_lift_that_rises_and_a_road_that_goes() {
    let corners = [[-9.0, 0.0, -9.0], [0.0, 0.0, 20.0], [9.0, 0.0, -9.0]].map(Vec3::from);
    let mut world = World::new();
    let mesh = world.add(fixed(Shape::mesh(&corners, &[[0, 1, 2]]).unwrap()));
    let mut drive = Drive::on(world);
    drive.run(2.0);
    assert!(drive.body().is_sleeping());
    assert!(drive.world.edit(mesh).move_triangles(&[(0, corners.map(|corner| corner - Vec3::Y))]).unwrap());
    drive.run(4.0);
    assert_near(drive.position().y, HEIGHT - 1.0, 2e-3);

    let mut drive = Drive::on(road());
    let lift = drive.world.add(BodyDef::kinematic(cuboid([4.0, 1.0, 6.0])).position([0.0, -0.6, 0.0]));
    drive.run(2.0);
    assert!(drive.body().is_sleeping());
    drive.world.edit(lift).set_velocity([0.0, 0.1, 0.0]).unwrap();
    drive.run(3.0);
    assert_near(drive.position().y, HEIGHT + 0.2, 0.01);

    let mut drive = Drive::on(World::new());
    drive.world.edit(drive.chassis).sleep().unwrap();
    let bridge = drive.world.add(fixed(cuboid([9.0, 1.0, 9.0])).position([0.0, -0.5, 0.0]));
    drive.run(0.5);
    assert!(drive.body().is_sleeping());
    drive.world.remove_body(bridge).unwrap();
    drive.run(1.0);
    assert!(drive.position().y < -3.0);
}

#[test]
fn rising_ground_lifts_it_with_the_plank_that_it_is_on_but_not_while_it_is_disabled() {
    let mut field = HeightField::new(16, 16).unwrap();
    let mut world = World::new();
    let ground =
        world.add(fixed(Shape::height_field(field.clone(), Vec3::ONE).unwrap()).position([-8.0, -0.1, -8.0]));
    world.add(dynamic(cuboid([3.0, 0.1, 5.0]), 200.0).position([0.0, -0.05, 0.0]));
    let mut drive = Drive::on(world);
    let mut raise = |drive: &mut Drive, level: f32| {
        (0..17 * 17).for_each(|i| field.set_height(i % 17, i / 17, level).unwrap());
        drive.world.edit(ground).set_height_field(field.clone()).unwrap();
    };
    drive.run(2.0);
    raise(&mut drive, 2.0);
    drive.watch(1.0, |drive| assert_near(drive.position().y, 2.0 + HEIGHT, 0.02));
    drive.world.edit(drive.chassis).set_enabled(false);
    assert!(drive.get().wheels().all(|wheel| wheel.contact.is_none()));
    raise(&mut drive, 4.0);
    assert_near(drive.position().y, 2.0 + HEIGHT, 0.02);
}

/// Vehicles are solved in bundles, and one that is unlike its neighbours must not take on their values.
#[test]
fn each_of_a_fleet_drives_as_it_does_alone() {
    let drive = |only: Option<u8>| {
        let mut world = road();
        let fleet = (0..40u8).filter(|&nth| only.is_none_or(|only| only == nth)).map(|nth| {
            let size = [SIZES[0], SIZES[3], (0.3, 20.0)][usize::from(nth % 3)];
            let place = Vec3::new(300.0 * f32::from(nth), f32::from(nth % 4), 0.0);
            let (car, chassis) = add_car(&mut world, size, (place, Quat::IDENTITY));
            let mut car = world.vehicle_mut(car).unwrap();
            if nth % 7 == 0 {
                car.add_wheel(WheelDef::new(Vec3::Y * (RADIUS - HEIGHT) * size.0, RADIUS * size.0)).unwrap();
            }
            let (throttle, steering) = (f32::from(nth % 5) * 0.5 - 1.0, f32::from(nth % 9) * 0.25 - 1.0);
            car.drive(Controls { throttle, steering, ..Controls::default() }).unwrap();
            chassis
        });
        let fleet: Vec<_> = fleet.collect();
        world.run(3.0);
        Vec::from_iter(fleet.into_iter().map(|chassis| world.at(chassis)))
    };
    for (nth, together) in (0..).zip(drive(None)) {
        assert_eq!(drive(Some(nth)), [together], "car {nth}");
    }
}

//! Vehicles through the handle functions. The solver's own tests have the closed forms.

use b3d_api::*;

use crate::support::*;

struct Car {
    vehicle: Vehicle,
    entity: Entity,
    wheels: [Entity; 4],
}

/// A stretched cube on cylinders, of which the front two are its children.
fn car() -> Car {
    let entity = at(b3d_create_cube(), 0.0, 0.65, 0.0);
    b3d_set_scale(entity, 0.9, 0.3, 2.0);
    let vehicle = b3d_create_vehicle(b3d_create_physics_body(entity, BODY_BOX, 1200.0, 2.0, 2.0, 2.0));
    let wheels = [(-0.8, 1.3), (0.8, 1.3), (-0.8, -1.3), (0.8, -1.3)].map(|(x, z)| {
        let wheel = at(b3d_create_cylinder(12), x, 0.35, z);
        b3d_set_rotation(wheel, 0.0, 0.0, 90.0);
        b3d_set_parent(wheel, if z > 0.0 { entity } else { Entity::WORLD });
        let number =
            b3d_add_vehicle_wheel(vehicle, wheel, 0.35, if z > 0.0 { WHEEL_STEERED } else { WHEEL_DRIVEN });
        assert_eq!(number + 1, b3d_count_vehicle_wheels(vehicle));
        wheel
    });
    Car { vehicle, entity, wheels }
}

fn road() -> Entity {
    b3d_init_physics();
    let road = at(b3d_create_pivot(), 0.0, -0.5, 0.0);
    b3d_set_physics_body_material(b3d_create_physics_body(road, BODY_BOX, 0.0, 2000.0, 1.0, 2000.0), 7);
    road
}

#[test]
fn a_car_drives_forwards_turns_right_and_poses_its_wheels() {
    let (road, Car { vehicle, entity, wheels }) = (road(), car());
    steps(60);
    assert!((b3d_entity_y(entity) - 0.65).abs() < 1e-3);
    let wheel = b3d_get_vehicle_wheel(vehicle, 0);
    assert_eq!(
        (wheel.entity, wheel.ground, wheel.material, wheel.flags),
        (wheels[0], road, 7, WHEEL_STEERED)
    );
    assert!(
        (wheel.load - 300.0 * 9.81).abs() < 5.0 && wheel.point.distance(Vec3::new(-0.8, 0.0, 1.3)) < 1e-3
    );

    b3d_drive_vehicle(vehicle, 0.3, 0.0, 1.0, 0.0);
    assert_eq!(b3d_get_vehicle_controls(vehicle), (0.3, 0.0, 1.0, 0.0));
    steps(120);
    let position = b3d_get_world_position(entity);
    assert!(
        position.x > 1.0
            && position.z > 1.0
            && b3d_get_vehicle_speed(vehicle) > 2.0
            && b3d_get_vehicle_rpm(vehicle) > 1000.0
    );
    let to_chassis = b3d_get_world_orientation(entity).conjugate();
    for (number, entity) in (0..).zip(wheels) {
        let (wheel, center) = (b3d_get_vehicle_wheel(vehicle, number), b3d_get_world_position(entity));
        assert!(
            (center.y - 0.35).abs() < 0.01
                && (center.distance(position) - 1.56).abs() < 0.02
                && wheel.spin > 300.0
        );
        // The cylinder's own axis stays on the axle, and the stretch of its parent does not distort it.
        let axle = to_chassis * b3d_get_world_orientation(entity) * Vec3::NEG_Y;
        assert!(axle.distance(Quat::from_rotation_y(wheel.steering.to_radians()) * Vec3::X) < 1e-4);
        assert!(Vec3::AXES.iter().all(|axis| {
            (b3d_transform_vector(axis.x, axis.y, axis.z, entity, Entity::WORLD).length() - 1.0).abs() < 1e-4
        }));
    }
    let [left, right] = [0, 1].map(|wheel| b3d_get_vehicle_wheel(vehicle, wheel).steering);
    assert!(25.0 < left && left < 35.0 && 35.0 < right);
    assert_no_error();
}

#[test]
fn wheels_follow_a_teleport_and_cannot_be_moved() {
    road();
    let Car { entity, wheels, .. } = car();
    b3d_set_position(entity, 10.0, 0.65, 0.0);
    for _ in 0..2 {
        b3d_set_position(wheels[3], 0.0, 9.0, 0.0);
        assert!(b3d_get_world_position(wheels[3]).distance(Vec3::new(10.8, 0.35, -1.3)) < 1e-4);
    }
    assert!(b3d_get_world_position(wheels[0]).distance(Vec3::new(9.2, 0.35, 1.3)) < 1e-4);
    assert_no_error();
}

#[test]
fn a_snapshot_brings_back_a_freed_car_with_its_wheels() {
    road();
    let Car { vehicle, entity, wheels } = car();
    b3d_drive_vehicle(vehicle, 1.0, 0.0, 0.4, 0.0);
    steps(30);
    let snapshot = b3d_save_physics();
    let play = || {
        steps(60);
        (b3d_physics_checksum(), wheels.map(b3d_get_world_orientation))
    };
    let first = play();
    b3d_free_entity(wheels[2]);
    assert_eq!(b3d_get_vehicle_wheel(vehicle, 2).entity, Entity::NULL);
    b3d_free_entity(entity);
    let later = car();
    assert!(b3d_get_vehicle_chassis(vehicle).is_null() && b3d_last_error().is_some());
    assert!(b3d_restore_physics(snapshot));
    assert_eq!(play(), first);
    assert!(!b3d_entity_exists(later.wheels[3]));
    assert_no_error();
}

#[test]
fn a_freed_vehicle_leaves_its_body_and_its_entities() {
    road();
    let Car { vehicle, entity, wheels } = car();
    let chassis = b3d_get_vehicle_chassis(vehicle);
    assert_eq!((chassis, b3d_get_physics_body_vehicle(chassis)), (b3d_get_entity_body(entity), vehicle));
    assert!(
        b3d_create_vehicle(chassis).is_null() && b3d_last_error().unwrap().to_string().contains("already")
    );
    assert_eq!(b3d_add_vehicle_wheel(vehicle, entity, 0.3, 0), -1);
    assert!(b3d_last_error().unwrap().to_string().contains("has a body"));
    b3d_free_vehicle(vehicle);
    b3d_set_position(wheels[3], 0.0, 9.0, 0.0);
    steps(90);
    assert!((b3d_entity_y(entity) - 0.3).abs() < 0.005 && b3d_entity_y(wheels[3]) == 9.0);
    assert!(b3d_get_physics_body_vehicle(chassis).is_null());
    assert_no_error();
}

#[test]
fn settings_follow_the_mass_until_they_are_set_and_read_back() {
    road();
    let vehicle = car().vehicle;
    let defaults = || {
        [b3d_get_vehicle_engine(vehicle).0, b3d_get_vehicle_brakes(vehicle), b3d_get_vehicle_drag(vehicle).0]
    };
    let light = defaults();
    b3d_set_physics_body_mass(b3d_get_vehicle_chassis(vehicle), 2400.0);
    assert_eq!(defaults(), light.map(|value| 2.0 * value));
    assert_eq!((b3d_get_vehicle_kind(vehicle), b3d_get_vehicle_gear_ratios(vehicle).len()), (VEHICLE_CAR, 5));
    assert_eq!(b3d_get_vehicle_assists(vehicle), ASSIST_ANTI_LOCK | ASSIST_TRACTION | ASSIST_STABILITY);

    for kind in [VEHICLE_TRACKED, VEHICLE_MOTORCYCLE, VEHICLE_CAR] {
        b3d_set_vehicle_kind(vehicle, kind);
        assert_eq!(b3d_get_vehicle_kind(vehicle), kind);
    }
    b3d_set_vehicle_grip(vehicle, 1.5);
    b3d_set_vehicle_max_steering(vehicle, 85.0);
    b3d_set_vehicle_suspension(vehicle, 2.0, 0.7, 0.1);
    b3d_set_vehicle_anti_roll(vehicle, 0.2);
    b3d_set_vehicle_engine(vehicle, 9e4, 3000.0);
    b3d_set_vehicle_gear_ratios(vehicle, &[20.0, 5.0]);
    b3d_set_vehicle_differential(vehicle, 1.0);
    b3d_set_vehicle_brakes(vehicle, 5000.0);
    b3d_set_vehicle_drag(vehicle, 0.0, 0.02);
    b3d_set_vehicle_assists(vehicle, ASSIST_TRACTION);
    b3d_set_vehicle_wheel(vehicle, 1, 0.35, 0.3, WHEEL_STEERED | WHEEL_DRIVEN);
    assert_eq!((b3d_get_vehicle_grip(vehicle), b3d_get_vehicle_max_steering(vehicle)), (1.5, 85.0));
    assert_eq!(
        (b3d_get_vehicle_suspension(vehicle), b3d_get_vehicle_anti_roll(vehicle)),
        ((2.0, 0.7, 0.1), 0.2)
    );
    assert_eq!(
        (b3d_get_vehicle_differential(vehicle), b3d_get_vehicle_assists(vehicle), defaults()),
        (1.0, ASSIST_TRACTION, [9e4, 5000.0, 0.0])
    );
    assert_eq!((b3d_get_vehicle_wheel(vehicle, 1).width, b3d_get_vehicle_wheel(vehicle, 1).flags), (0.3, 3));

    let crawl = 3000.0 / 60.0 / 20.0 * std::f32::consts::TAU * 0.35;
    b3d_drive_vehicle(vehicle, 1.0, 0.0, 0.0, 0.0);
    for (gear, speed) in [(GEAR_NEUTRAL, 0.0), (1, crawl), (GEAR_REVERSE, -crawl)] {
        b3d_set_vehicle_gear(vehicle, gear);
        steps(300);
        assert!(
            b3d_get_vehicle_gear(vehicle) == gear && (b3d_get_vehicle_speed(vehicle) - speed).abs() < 0.1
        );
    }
    b3d_set_vehicle_gear(vehicle, GEAR_AUTOMATIC);
    steps(300);
    assert_eq!(b3d_get_vehicle_gear(vehicle), 2);
    assert_no_error();
}

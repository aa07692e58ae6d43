//! Changing a character's shape.

use b3d_api::*;

use crate::support::*;

#[test]
fn a_change_in_mid_air_leaves_the_flight_as_it_was() {
    let flight = |shape: Option<i32>| {
        let (_, (_, character)) = (ground(), walker([0.0; 3]));
        steps(2);
        b3d_move_character(character, 2.0, 0.0, 0.0);
        b3d_set_character_wind(character, 0.0, 0.0, 120.0);
        b3d_set_character_wind_resistance(character, 0.3);
        b3d_set_character_custom_force(character, -40.0, 100.0, 0.0);
        b3d_character_jump(character, 7.0);
        steps(15);
        b3d_apply_character_impulse(character, 70.0, 35.0, 0.0);
        shape.into_iter().for_each(|shape| b3d_set_character_controller_shape(character, shape, 0.45, 1.2));
        let step = |_| {
            b3d_step_physics();
            (feet(character), b3d_get_character_velocity(character))
        };
        let path: Vec<_> = (0..60).map(step).collect();
        b3d_clear_world();
        path
    };
    let unchanged = flight(None);
    assert!(unchanged[59].0.cmpgt(Vec3::splat(0.5)).all(), "{unchanged:?}");
    CHARACTER_SHAPES.into_iter().for_each(|shape| assert_eq!(flight(Some(shape)), unchanged));
}

#[test]
fn a_change_on_the_ground_keeps_the_feet_and_the_footing() {
    let (floor, (entity, character)) = (ground(), walker([0.0; 3]));
    steps(5);
    let start = feet(character);
    for (from, to) in CHARACTER_SHAPES.into_iter().flat_map(|from| CHARACTER_SHAPES.map(|to| (from, to))) {
        for (shape, radius, height) in [(from, 0.3, 1.8), (to, 0.5, 1.2)] {
            b3d_set_character_controller_shape(character, shape, radius, height);
            for _ in 0..3 {
                assert!(feet(character).distance(start) < 1e-3 && position(entity).distance(start) < 1e-3);
                assert!(
                    b3d_is_character_grounded(character)
                        && b3d_get_character_ground_entity(character) == floor
                );
                b3d_step_physics();
            }
        }
    }
}

#[test]
fn a_change_logs_one_line_and_an_unknown_handle_none() {
    let Some(log) = isolated(&[], || {
        let (_, character) = walker([0.0; 3]);
        b3d_set_character_controller_shape(character, CHARACTER_CYLINDER, 0.3, 1.5);
        b3d_set_character_controller_shape(character, CHARACTER_SPHERE, 0.5, 0.0);
        b3d_set_character_controller_shape(character, CHARACTER_BOX, 0.25, 2.0);
        b3d_set_character_controller_shape(character, 7, 0.4, 1.75);
        assert_eq!(b3d_get_character_controller_shape(character), (CHARACTER_CAPSULE, 0.4, 1.75));
        b3d_set_character_height(character, 1.0);
        b3d_free_character_controller(character);
        for unknown in [character, Character(99), Character::NULL] {
            b3d_set_character_controller_shape(unknown, 7, -1.0, 1.0);
        }
        assert_no_error();
    }) else {
        return;
    };
    let expected = [
        "[PHYSICS] Character 1 shape changed to cylinder (radius=0.3, height=1.5)",
        "[PHYSICS] Character 1 shape changed to sphere (radius=0.5)",
        "[PHYSICS] Character 1 shape changed to box (radius=0.25, height=2)",
        "[PHYSICS] Invalid shape type: 7 (using capsule)",
        "[PHYSICS] Character 1 shape changed to capsule (radius=0.4, height=1.75)",
    ];
    assert_eq!(log.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_size_that_is_used_must_be_positive_and_finite() {
    let (_, character) = walker([0.0; 3]);
    for (radius, height, argument) in [
        (0.0, 1.0, "radius"),
        (f32::NAN, 1.0, "radius"),
        (0.3, -1.0, "height"),
        (0.3, f32::INFINITY, "height"),
    ] {
        b3d_set_character_controller_shape(character, CHARACTER_BOX, radius, height);
        assert_blames(argument);
        assert!(!b3d_character_shape_fits(character, CHARACTER_BOX, radius, height));
        assert_blames(argument);
    }
    assert_eq!(b3d_get_character_controller_shape(character), (CHARACTER_CAPSULE, 0.3, 1.8));
    b3d_set_character_controller_shape(character, CHARACTER_SPHERE, 0.5, f32::NAN);
    b3d_set_character_height(character, 3.0);
    assert_eq!(b3d_get_character_controller_shape(character), (CHARACTER_SPHERE, 0.5, 1.0));
    assert_no_error();
}

#[test]
fn rays_see_each_shape_at_once_and_a_box_turns_with_its_entity() {
    let (entity, character) = walker([0.0; 3]);
    // How high it is on its axis, near its side, and near the corner of its square.
    let expected = [[1.8, 1.6, 0.0], [1.8, 1.8, 0.0], [1.0, 0.8, 0.0], [1.8; 3]];
    for (shape, expected) in CHARACTER_SHAPES.into_iter().zip(expected) {
        b3d_set_character_controller_shape(character, shape, 0.5, 1.8);
        assert_near(
            [(0.0, 0.0), (0.4, 0.0), (0.45, 0.45)].map(|(x, z)| top_at(x, z).unwrap_or(0.0)).into(),
            expected,
        );
    }
    b3d_set_rotation(entity, 30.0, 45.0, 0.0);
    assert_eq!(top_at(0.45, 0.45), None);
    assert_within(top_at(0.65, 0.0).unwrap(), 1.8, 1e-3);

    b3d_set_character_controller_shape(character, CHARACTER_CAPSULE, 0.5, 0.2);
    assert_within(top_at(0.0, 0.0).unwrap(), 1.0, 1e-3);
}

#[test]
fn a_crouching_character_can_ask_whether_there_is_room_to_stand() {
    let (_, (_, character)) = (ground(), walker([0.0; 3]));
    block(0.0, [2.0, 0.2, 4.0], [3.0, 1.3, 0.0]);
    b3d_set_character_height(character, 1.0);
    assert!(b3d_character_shape_fits(character, CHARACTER_CAPSULE, 0.3, 1.8));
    b3d_move_character(character, 3.0, 0.0, 0.0);
    steps(60);
    assert_near(feet(character), [3.0, 0.0, 0.0]);
    assert!(!b3d_character_shape_fits(character, CHARACTER_CAPSULE, 0.3, 1.8));
    assert!(b3d_character_shape_fits(character, CHARACTER_SPHERE, 0.5, 0.0));

    b3d_move_character(character, 0.0, 0.0, 0.0);
    b3d_set_character_controller_shape(character, CHARACTER_BOX, 0.3, 1.8);
    steps(60);
    assert_within(feet(character).y, 0.0, 0.03);
}

//! Characters that stand in other directions, that are switched off, and what they touch.

use b3d_api::*;

use crate::support::*;

#[test]
fn a_model_stands_on_a_wall_with_its_feet_on_it() {
    block(0.0, [1.0, 50.0, 50.0], [-0.5, 0.0, 0.0]);
    let hero = at(b3d_create_cube(), 4.0, 0.0, 0.0);
    let character = b3d_create_character_controller(hero, 0.4, 2.0);
    b3d_set_character_up(character, 2.0, 0.0, 0.0);
    steps(90);
    assert!(b3d_is_character_grounded(character) && b3d_get_character_up(character) == Vec3::X);
    assert_near(position(hero) - feet(character), Vec3::X);
    assert_within(feet(character).x, 0.0, 0.005);
    b3d_set_position(hero, 1.0, 7.0, 0.0);
    assert_near(feet(character), [0.0, 7.0, 0.0]);
    b3d_set_character_up(character, 0.0, 0.0, 0.0);
    assert_error("not zero");
}

#[test]
fn one_that_is_put_under_a_planet_stands_there_whichever_call_comes_first() {
    for order in 0..3 {
        b3d_clear_world();
        b3d_init_physics();
        b3d_create_physics_body(b3d_create_pivot(), BODY_SPHERE, 0.0, 10.0, 0.0, 0.0);
        // Its origin is 0.5 m above its feet.
        let hero = at(b3d_create_mesh(), 0.0, -5.5, 0.0);
        let [a, b, c] =
            [(0.0, -0.5), (0.2, 1.3), (-0.2, 1.3)].map(|(x, y)| b3d_add_vertex(hero, x, y, 0.0, 0.0, 0.0));
        b3d_add_triangle(hero, a, b, c);
        b3d_align_to_vector(hero, Vec3::Y, Vec3::NEG_Y, f32::from(order == 0));
        let character = b3d_create_character_controller(hero, 0.3, 1.8);
        if order == 2 {
            b3d_set_character_position(character, 0.0, -5.0, 0.0);
        }
        b3d_set_character_up(character, 0.0, -1.0, 0.0);
        assert_near(feet(character), [0.0, -5.0, 0.0]);
        steps(30);
        assert_near(position(hero), [0.0, -5.5, 0.0]);
    }
}

#[test]
fn one_that_is_switched_off_rides_in_a_car_and_gets_out_where_that_stops() {
    ground();
    let ((car, body), (hero, character)) = (block(900.0, [2.0, 1.0, 4.0], [3.0, 0.5, 0.0]), walker([0.0; 3]));
    steps(5);
    let on_foot = b3d_save_physics();
    b3d_set_character_enabled(character, false);
    b3d_set_parent(hero, car);
    b3d_set_position(hero, 0.0, -0.4, 0.0);
    b3d_set_physics_body_velocity(body, 0.0, 0.0, 10.0);
    steps(180);
    let stop = b3d_entity_z(car);
    assert!(stop > 9.0 && !b3d_get_character_enabled(character));
    assert_near(feet(character), [3.0, 0.1, stop]);
    assert!(!b3d_character_shape_fits(character, CHARACTER_CAPSULE, 0.3, 1.8));

    b3d_set_position(hero, -2.0, 0.0, 0.0);
    b3d_set_character_enabled(character, true);
    b3d_set_physics_body_velocity(body, 0.0, 0.0, 10.0);
    steps(60);
    assert!(
        b3d_get_world_position(hero).distance(Vec3::new(1.0, 0.0, stop)) < 0.01
            && b3d_is_character_grounded(character)
    );

    b3d_set_character_enabled(character, false);
    b3d_restore_physics(on_foot);
    b3d_move_character(character, 0.0, 0.0, -1.0);
    steps(60);
    assert_within(b3d_entity_z(hero), -1.0, 0.01);
    assert_no_error();
}

#[test]
fn it_knows_the_part_that_it_stands_on_and_the_wall_that_it_touches() {
    let (hero, character) = walker([0.0; 3]);
    let room = b3d_create_pivot();
    let body = b3d_create_physics_body(room, BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
    b3d_add_physics_body_shape(body, BODY_BOX, [1.0, 9.0, 9.0], [2.5, 0.0, 0.0], Vec3::ZERO);
    b3d_add_physics_body_shape(body, BODY_BOX, [9.0, 1.0, 9.0], [0.0, -0.5, 0.0], Vec3::ZERO);
    b3d_move_character(character, 3.0, 0.0, 0.0);
    steps(60);
    assert_eq!(b3d_get_character_ground_part(character), 1);
    let mut points = b3d_get_contact_points(hero);
    points.sort_by_key(|point| point.other_part);
    assert!(
        matches!(points[..], [wall, floor] if wall.other == room && wall.normal.x < -0.99 && floor.normal.y > 0.99)
    );
}

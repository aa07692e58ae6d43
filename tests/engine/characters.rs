//! Characters and their entities: making, moving, settings and freeing.

use b3d_api::*;

use crate::support::*;

#[test]
fn a_character_falls_lands_and_walks_with_its_entity() {
    let (floor, (entity, character)) = (ground(), walker([0.0, 1.0, 0.0]));
    let hat = at(child_of(entity), 0.0, 2.0, 0.0);
    steps(5);
    assert!(!b3d_is_character_grounded(character) && b3d_get_character_ground_entity(character).is_null());
    steps(55);
    assert!(b3d_is_character_grounded(character));
    assert_eq!(b3d_get_character_ground_entity(character), floor);
    assert_near(b3d_get_character_ground_normal(character), Vec3::Y);

    b3d_move_character(character, 3.0, 0.0, 0.0);
    steps(60);
    assert_near(b3d_get_character_wanted_velocity(character), [3.0, 0.0, 0.0]);
    assert_near(b3d_get_character_velocity(character), [3.0, 0.0, 0.0]);
    assert_near(feet(character), [3.0, 0.0, 0.0]);
    assert_near(b3d_get_world_position(hat), [3.0, 2.0, 0.0]);
    let PhysicsStats { bodies, awake_bodies, characters, .. } = b3d_physics_stats();
    assert_eq!((bodies, awake_bodies, characters), (1, 0, 1));
    assert_eq!((b3d_get_entity_character(entity), b3d_get_character_entity(character)), (character, entity));
    assert_no_error();
}

#[test]
fn the_feet_are_at_the_bottom_of_the_scaled_mesh() {
    ground();
    let model = at(b3d_create_cube(), 0.0, 3.0, 0.0);
    b3d_set_scale(model, 0.3, 0.9, 0.3);
    let character = b3d_create_character_controller(model, 0.3, 1.8);
    assert_near(position(model), [0.0, 3.0, 0.0]);
    assert_near(feet(character), [0.0, 2.1, 0.0]);
    steps(90);
    assert_near(position(model), [0.0, 0.9, 0.0]);

    b3d_set_character_position(character, 4.0, 1.0, 0.0);
    assert_near(position(model), [4.0, 1.9, 0.0]);
    b3d_set_scale(model, 0.3, 0.5, 0.3);
    steps(60);
    assert_near(position(model), [4.0, 0.5, 0.0]);
}

#[test]
fn moving_the_entity_teleports_and_turning_it_does_not() {
    let (_, (entity, character)) = (ground(), walker([0.0; 3]));
    block(0.0, [0.1, 4.0, 4.0], [2.0, 2.0, 0.0]);
    b3d_set_position(entity, 5.0, 0.0, 0.0);
    assert_near(feet(character), [5.0, 0.0, 0.0]);
    b3d_move_character(character, 0.0, 0.0, 6.0);
    steps(2);
    for step in 1..=30 {
        b3d_set_rotation(entity, 10.0, 3.0 * step as f32, 0.0);
        assert!(b3d_is_character_grounded(character));
        b3d_step_physics();
    }
    assert_near(position(entity), [5.0, 0.0, 3.2]);
    assert_near(angles(entity), [10.0, 90.0, 0.0]);
}

#[test]
fn a_character_ignores_its_parent_and_is_drawn_between_steps() {
    let (_, (entity, character), parent) = (ground(), walker([0.0; 3]), b3d_create_pivot());
    b3d_set_parent(entity, parent);
    b3d_set_position(parent, 9.0, 9.0, 9.0);
    b3d_set_frame_time(1.0 / 144.0);
    b3d_move_character(character, 1.44, 0.0, 0.0);
    frames(10);
    for _ in 0..20 {
        let before = b3d_get_drawn_position(entity);
        b3d_set_rotation(entity, 0.0, 100.0 * before.x, 0.0);
        frame();
        assert_near(b3d_get_drawn_position(entity) - before, [0.01, 0.0, 0.0]);
    }
    assert!(feet(character).x < 0.31);
}

#[test]
fn a_jump_is_as_high_at_30_frames_a_second_as_at_144() {
    let heights = [30, 144].map(|rate| {
        let (_, (_, character)) = (ground(), walker([0.0; 3]));
        b3d_set_frame_time(1.0 / rate as f32);
        frames(rate / 2);
        b3d_character_jump(character, 5.0);
        let height = |_| {
            frame();
            // In the air, this does nothing.
            if feet(character).y > 0.5 {
                b3d_character_jump(character, 5.0);
            }
            feet(character).y
        };
        let top = (0..2 * rate).map(height).fold(0.0, f32::max);
        assert!(b3d_is_character_grounded(character));
        b3d_clear_world();
        top
    });
    assert_within(heights[0], heights[1], 0.003);
    assert_within(heights[0], 25.0 / (2.0 * 9.81), 0.05);
}

#[test]
fn impulses_wind_and_force_add_up_in_the_air() {
    let (_, character) = walker([0.0; 3]);
    b3d_set_character_mass(character, 50.0);
    b3d_set_character_gravity_scale(character, 0.5);
    b3d_apply_character_impulse(character, 100.0, 0.0, 0.0);
    b3d_set_character_wind(character, 0.0, 0.0, 200.0);
    b3d_set_character_wind_resistance(character, 0.75);
    b3d_set_character_custom_force(character, 50.0, 0.0, 0.0);
    assert_eq!(b3d_get_character_wind(character), Vec3::Z * 200.0);
    assert_eq!(b3d_get_character_custom_force(character), Vec3::X * 50.0);
    steps(60);
    assert_near(b3d_get_character_velocity(character), [3.0, -4.905, 1.0]);
}

#[test]
fn an_impulse_waits_for_the_step_and_dies_away_on_the_ground_under_the_walk() {
    let (_, (_, character)) = (ground(), walker([0.0; 3]));
    b3d_move_character(character, 0.0, 0.0, 2.0);
    steps(2);
    b3d_apply_character_impulse(character, 350.0, 0.0, 0.0);
    assert_near(b3d_get_character_velocity(character), [0.0, 0.0, 2.0]);
    steps(1);
    assert!(b3d_get_character_velocity(character).x > 4.0);
    b3d_move_character(character, 0.0, 0.0, -2.0);
    steps(90);
    assert_near(b3d_get_character_velocity(character), [0.0, 0.0, -2.0]);
    assert_within(feet(character).x, 0.5, 0.05);
}

#[test]
fn in_the_air_a_teleport_of_the_feet_or_of_the_entity_keeps_the_velocity() {
    let (entity, character) = walker([0.0; 3]);
    b3d_set_character_velocity(character, 1.0, 2.0, 3.0);
    b3d_set_character_position(character, 9.0, 0.0, 0.0);
    b3d_translate_entity(entity, 9.0, 0.0, 0.0);
    assert_eq!((feet(character).x, b3d_get_character_velocity(character)), (18.0, Vec3::new(1.0, 2.0, 3.0)));
}

#[test]
fn a_weightless_character_climbs_at_the_speed_that_it_wants() {
    let (_, (_, character)) = (ground(), walker([0.0; 3]));
    steps(2);
    b3d_set_character_gravity_scale(character, 0.0);
    b3d_move_character(character, 0.0, 2.0, 0.0);
    steps(60);
    b3d_move_character(character, 0.0, 0.0, 0.0);
    steps(30);
    assert_near(feet(character), [0.0, 2.0, 0.0]);
}

#[test]
fn setting_an_upward_velocity_leaves_the_ground() {
    let (_, (_, character)) = (ground(), walker([0.0; 3]));
    steps(2);
    b3d_set_character_velocity(character, 0.0, 3.0, 0.0);
    assert_near(b3d_get_character_velocity(character), [0.0, 3.0, 0.0]);
    steps(10);
    assert!(!b3d_is_character_grounded(character) && feet(character).y > 0.3);
}

#[test]
fn each_setting_has_its_default_reads_back_and_refuses_nonsense() {
    type Setting = (fn(Character, f32), fn(Character) -> f32, &'static str, f32, f32);
    let settings: [Setting; 11] = [
        (b3d_set_character_height, b3d_get_character_height, "height", 1.8, 1.1),
        (b3d_set_character_wind_resistance, b3d_get_character_wind_resistance, "resistance", 0.0, 0.4),
        (b3d_set_character_gravity_scale, b3d_get_character_gravity_scale, "scale", 1.0, -2.0),
        (b3d_set_character_mass, b3d_get_character_mass, "mass", 70.0, 90.0),
        (b3d_set_character_max_strength, b3d_get_character_max_strength, "force", 500.0, f32::INFINITY),
        (b3d_set_character_max_slope, b3d_get_character_max_slope, "degrees", 50.0, 35.0),
        (b3d_set_character_step_height, b3d_get_character_step_height, "height", 0.4, 0.0),
        (b3d_set_character_floor_snap, b3d_get_character_floor_snap, "distance", 0.5, 0.2),
        (b3d_set_character_padding, b3d_get_character_padding, "padding", 0.02, 0.05),
        (b3d_set_character_recovery_speed, b3d_get_character_recovery_speed, "fraction", 1.0, 0.5),
        (b3d_set_character_predictive_distance, b3d_get_character_predictive_distance, "distance", 0.1, 0.2),
    ];
    let (_, character) = walker([0.0; 3]);
    for (set, get, argument, default, other) in settings {
        assert_eq!(get(character), default, "{argument}");
        set(character, other);
        assert_no_error();
        for nonsense in [f32::NAN, -1e30] {
            set(character, nonsense);
            assert_blames(argument);
        }
        assert_eq!(get(character), other, "{argument}");
        set(Character::NULL, other);
        assert_blames("character");
    }
    assert_eq!(
        (b3d_get_character_back_faces(character), b3d_get_character_layers(character)),
        (true, (1, u32::MAX))
    );
    b3d_set_character_back_faces(character, false);
    b3d_set_character_layers(character, 4, 6);
    assert_eq!(
        (b3d_get_character_back_faces(character), b3d_get_character_layers(character)),
        (false, (4, 6))
    );
}

#[test]
fn a_vector_that_is_not_finite_changes_nothing() {
    let (_, (_, character)) = (ground(), walker([0.0; 3]));
    for set in [
        b3d_move_character,
        b3d_set_character_position,
        b3d_set_character_velocity,
        b3d_apply_character_impulse,
        b3d_set_character_wind,
        b3d_set_character_custom_force,
    ] {
        set(character, 1.0, 1.0, f32::NAN);
        assert_blames("z");
        set(character, 1e30, 0.0, 0.0);
        assert_blames("x");
    }
    b3d_character_jump(character, f32::INFINITY);
    assert_blames("speed");
    steps(10);
    assert_near(feet(character), Vec3::ZERO);
}

#[test]
fn an_entity_has_a_body_or_a_character_and_the_newer_stays() {
    let (entity, body) = block(1.0, [1.0; 3], [0.0; 3]);
    let joint = b3d_create_weld_joint(Body::WORLD, body);
    assert!(b3d_create_character_controller(entity, 0.0, 1.0).is_null());
    assert_blames("radius");
    assert_eq!(b3d_get_entity_body(entity), body);

    let [first, second] = [1.0, 2.0].map(|height| b3d_create_character_controller(entity, 0.3, height));
    assert!(
        b3d_get_entity_body(entity).is_null() && !b3d_joint_exists(joint) && !b3d_character_exists(first)
    );
    assert_eq!((b3d_get_entity_character(entity), b3d_physics_stats().characters), (second, 1));
    assert_eq!(b3d_ray_cast_all([0.0, 5.0, 0.0], [0.0, -9.0, 0.0], u32::MAX).len(), 1);

    b3d_create_physics_body(entity, BODY_BOX, 0.0, 1.0, 1.0, 1.0);
    assert!(b3d_get_entity_character(entity).is_null() && !b3d_character_exists(second));
    steps(5);
    assert_eq!((top_at(0.0, 0.0), position(entity)), (Some(0.5), Vec3::ZERO));
    assert_no_error();
}

#[test]
fn a_character_is_not_copied_and_leaves_nothing_when_it_goes() {
    let ways: [fn(Entity, Character); 4] = [
        |_, character| b3d_free_character_controller(character),
        |entity, _| b3d_free_entity(entity),
        |entity, _| b3d_free_entity(b3d_get_parent(entity)),
        |_, _| b3d_clear_world(),
    ];
    for way in ways {
        let (entity, character) = walker([0.0; 3]);
        b3d_set_parent(entity, b3d_create_pivot());
        steps(10);
        for copy in [b3d_copy_entity(entity), b3d_clone_entity(entity)] {
            assert!(b3d_get_entity_character(copy).is_null());
            assert_near(position(copy), feet(character));
        }
        way(entity, character);
        steps(2);
        let PhysicsStats { bodies, characters, .. } = b3d_physics_stats();
        assert_eq!(
            (b3d_character_exists(character), top_at(0.0, 0.0), bodies, characters),
            (false, None, 0, 0)
        );
        assert_no_error();
    }
}

#[test]
fn a_character_needs_physics() {
    assert!(b3d_create_character_controller(b3d_create_pivot(), 0.3, 1.8).checked().is_err());
    assert_error("b3d_init_physics");
}

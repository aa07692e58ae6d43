//! Each `_vec` function does what its form with three numbers does.

use b3d_api::*;

use crate::support::*;

type Forms<H> = (fn(H, f32, f32, f32), fn(H, Vec3));

/// `make` gives an entity, and the handle to pass.
fn assert_alike<H: Copy>(make: fn() -> (Entity, H), forms: &[Forms<H>]) {
    let after = |call: &dyn Fn(H)| {
        b3d_clear_world();
        let (entity, handle) = make();
        b3d_set_rotation(entity, 10.0, 20.0, 30.0);
        call(handle);
        steps(2);
        (position(entity), angles(entity), b3d_get_scale(entity))
    };
    for (numbers, vector) in forms {
        let expected = after(&|handle| numbers(handle, 2.0, 3.0, 4.0));
        assert_ne!(expected, after(&|_| ()));
        assert_eq!(after(&|handle| vector(handle, Vec3::new(2.0, 3.0, 4.0))), expected);
        after(&|handle| vector(handle, Vec3::NAN));
        assert_error("_vec: argument");
    }
}

#[test]
fn on_an_entity() {
    b3d_init_physics();
    let forms: [Forms<Entity>; _] = [
        (b3d_set_position, b3d_set_position_vec),
        (b3d_set_rotation, b3d_set_rotation_vec),
        (b3d_set_scale, b3d_set_scale_vec),
        (b3d_translate_entity, b3d_translate_entity_vec),
        (b3d_move_entity, b3d_move_entity_vec),
        (b3d_set_world_position, b3d_set_world_position_vec),
        (b3d_point_entity_at, b3d_point_entity_at_vec),
    ];
    assert_alike(|| [b3d_create_pivot(); 2].into(), &forms);
}

#[test]
fn on_a_body() {
    let forms: [Forms<Body>; _] = [
        (b3d_set_physics_body_position, b3d_set_physics_body_position_vec),
        (b3d_set_physics_body_velocity, b3d_set_physics_body_velocity_vec),
        (b3d_set_physics_body_angular_velocity, b3d_set_physics_body_angular_velocity_vec),
        (b3d_apply_physics_force, b3d_apply_physics_force_vec),
        (b3d_apply_physics_torque, b3d_apply_physics_torque_vec),
        (b3d_apply_physics_impulse, b3d_apply_physics_impulse_vec),
    ];
    assert_alike(|| block(1.0, [1.0; 3], [0.0; 3]), &forms);
}

#[test]
fn on_a_character() {
    let forms: [Forms<Character>; _] = [
        (b3d_move_character, b3d_move_character_vec),
        (b3d_set_character_position, b3d_set_character_position_vec),
        (b3d_set_character_velocity, b3d_set_character_velocity_vec),
    ];
    assert_alike(|| walker([0.0; 3]), &forms);
}

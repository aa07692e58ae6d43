//! Changes of mode and of mass, and locked axes.

use b3d_api::*;

use crate::bodies::{floor, rest_height};
use crate::body_state::adrift;
use crate::support::*;

fn mode_and_mass(body: Body) -> (i32, f32) {
    (b3d_get_physics_body_mode(body), b3d_get_physics_body_mass(body))
}

#[test]
fn a_mass_makes_a_static_body_dynamic_and_no_mass_makes_it_static() {
    floor();
    let (entity, body) = block(0.0, [1.0; 3], [0.0, 5.0, 0.0]);
    b3d_set_physics_body_mass(body, -1.0);
    assert_error("`mass`");
    assert_eq!(mode_and_mass(body), (MODE_STATIC, 0.0));
    b3d_set_physics_body_mass(body, 3.0);
    assert_eq!(mode_and_mass(body), (MODE_DYNAMIC, 3.0));
    frames(30);
    b3d_set_physics_body_mass(body, 0.0);
    assert_eq!(mode_and_mass(body), (MODE_STATIC, 0.0));
    assert_within(rest_height(entity), 4.5 - 1.23, 0.05);

    b3d_set_physics_body_mode(body, MODE_DYNAMIC);
    assert_eq!(mode_and_mass(body), (MODE_DYNAMIC, 3.0));
    assert_within(rest_height(entity), 0.5, 0.01);
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    b3d_set_physics_body_mass(body, 4.0);
    b3d_set_physics_body_mode(body, 3);
    assert_error("`mode`");
    assert_eq!(mode_and_mass(body), (MODE_KINEMATIC, 4.0));
}

#[test]
fn after_any_change_of_mode_only_a_dynamic_body_ignores_its_parent() {
    let modes = [MODE_STATIC, MODE_KINEMATIC, MODE_DYNAMIC];
    for (first, second) in modes.into_iter().flat_map(|first| modes.map(|second| (first, second))) {
        b3d_clear_world();
        let ((entity, body), parent) = (adrift(), at(b3d_create_pivot(), 0.0, 7.0, 0.0));
        b3d_set_parent(entity, parent);
        b3d_set_physics_body_mode(body, first);
        frame();
        b3d_set_world_position(entity, 0.0, 0.0, 2.0);
        b3d_set_physics_body_mode(body, second);
        b3d_translate_entity(parent, 1.0, 0.0, 0.0);
        frames(2);
        let expected = [if second == MODE_DYNAMIC { 0.0 } else { 1.0 }, 0.0, 2.0];
        for position in [b3d_get_world_position, b3d_get_drawn_position] {
            assert_near(position(entity), expected);
        }
        assert_near(b3d_get_physics_body_position(body), expected);
    }
    assert_no_error();
}

#[test]
fn a_carried_body_that_is_let_go_flies_on() {
    let (entity, body) = adrift();
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    b3d_translate_entity(entity, 0.1, 0.0, 0.0);
    frame();
    b3d_set_physics_body_mode(body, MODE_DYNAMIC);
    frames(60);
    assert_near(position(entity), [6.1, 0.0, 0.0]);
}

#[test]
fn each_lock_holds_its_own_axis() {
    let locks = [LOCK_X, LOCK_Y, LOCK_Z, LOCK_ROTATION_X, LOCK_ROTATION_Y, LOCK_ROTATION_Z];
    for (locked, lock) in locks.into_iter().enumerate() {
        b3d_clear_world();
        let (entity, body) = adrift();
        b3d_set_physics_body_locks(body, lock);
        b3d_apply_physics_force(body, 60.0, 60.0, 60.0);
        b3d_apply_physics_torque(body, 9.0, 9.0, 9.0);
        frames(10);
        let motion =
            [position(entity), b3d_get_physics_body_angular_velocity(body)].map(|part| part.to_array());
        for (axis, value) in motion.as_flattened().iter().enumerate() {
            assert_eq!(value.abs() < 1e-5, axis == locked, "lock {lock} gave {motion:?}");
        }
    }
}

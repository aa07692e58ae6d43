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

#[test]
fn any_run_of_edits_leaves_each_body_with_its_entity_and_its_events_in_pairs() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        b3d_clear_world();
        floor();
        let mut entities = [(); 6].map(|()| block(1.0, [1.0; 3], [4.0 * random.f32(), 2.0, 0.0]).0);
        for _ in 0..300 {
            let index = random.usize(..entities.len());
            let (entity, amount) = (entities[index], 0.5 + random.f32());
            let body = b3d_get_entity_body(entity);
            let mode = b3d_get_physics_body_mode(body);
            match random.u8(..13) {
                0 | 1 => b3d_set_physics_body_mode(body, random.i32(0..3)),
                2 => b3d_set_world_position(entity, 3.0 * amount, 2.0, 0.0),
                3 => b3d_set_physics_body_rotation(body, 0.0, 90.0 * amount, 0.0),
                4 => b3d_set_scale(entity, amount, amount, amount),
                5 => b3d_set_physics_body_enabled(body, amount > 0.8),
                6 if mode != MODE_STATIC => b3d_set_physics_body_velocity(body, amount.floor(), 0.0, 0.0),
                7 if mode == MODE_DYNAMIC => b3d_apply_physics_force(body, 0.0, amount, 0.0),
                8 if index % 2 == 1 => b3d_set_parent(entity, entities[index - 1]),
                9 => {
                    b3d_get_children(entity)
                        .into_iter()
                        .for_each(|child| b3d_set_parent(child, Entity::WORLD));
                    b3d_free_entity(entity);
                    entities[index] = block(amount.floor(), [1.0; 3], [amount, 2.0, 0.0]).0;
                }
                10 => {
                    let Vec3 { x, y, z } = b3d_get_world_position(entity);
                    let is_seen = b3d_overlap_sphere(x, y, z, 0.01, u32::MAX).contains(&entity);
                    assert_eq!(is_seen, b3d_get_physics_body_enabled(body), "seed {seed}");
                }
                _ => {
                    b3d_set_frame_time(0.002 + 0.03 * random.f32());
                    frame();
                }
            }
            assert_no_error();
        }
        entities.into_iter().rev().for_each(b3d_free_entity);
        let mut touching = std::collections::HashSet::new();
        for ContactEvent { a, b, began, .. } in b3d_contact_events() {
            assert!(if began { touching.insert((a, b)) } else { touching.remove(&(a, b)) }, "seed {seed}");
        }
        assert_eq!((touching.len(), b3d_physics_stats().bodies), (0, 1));
    }
}

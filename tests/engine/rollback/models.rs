//! What a restore does to animated models.

use b3d_api::*;
use common::figure;

use super::assert_replays;
use crate::support::*;

fn walking() -> Entity {
    b3d_init_physics();
    let model = figure::load([255.0; 3]);
    assert!(b3d_animate(model, "Walk", ANIMATE_LOOP, 1.0, 0.0));
    model
}

#[test]
fn a_model_that_got_its_bodies_after_the_save_comes_back_whole_and_where_it_was() {
    let arm: fn(Entity) = |model| {
        b3d_set_parent(block(0.0, [0.1; 3], [0.0; 3]).0, b3d_find_child(model, "RightHand"));
    };
    for burden in [|model| assert!(b3d_create_ragdoll(model, 70.0)), arm] {
        let (stage, model) = (b3d_create_pivot(), walking());
        b3d_set_parent(model, stage);
        let hips = b3d_find_child(model, "Hips");
        let state = || (b3d_get_parent(model), b3d_get_parent(hips), b3d_get_world_position(model));
        let (before, snapshot) = (state(), b3d_save_physics());
        for is_freed in [false, true] {
            burden(model);
            [stage, model].into_iter().for_each(|entity| b3d_move_entity(entity, 3.0, 0.0, 0.0));
            if is_freed {
                b3d_free_entity(stage);
            }
            b3d_restore_physics(snapshot);
            assert_eq!(state(), before);
        }
    }
    assert_no_error();
}

#[test]
fn a_model_goes_on_going_back_after_a_restore_has_taken_its_bodies() {
    let model = walking();
    let saves = [(); 2].map(|()| {
        frames(10);
        (b3d_save_physics(), b3d_get_animation_time(model))
    });
    assert!(saves[0].1 < saves[1].1 && b3d_create_ragdoll(model, 70.0));
    for (snapshot, time) in saves {
        b3d_restore_physics(snapshot);
        assert_eq!(b3d_get_animation_time(model), time);
    }
}

#[test]
fn an_edit_to_a_bone_before_an_advance_replays_with_no_flip_between() {
    let model = walking();
    let [arm, hand] = ["LeftArm", "LeftHand"].map(|name| b3d_find_child(model, name));
    b3d_set_physics_body_mode(b3d_create_physics_body(hand, BODY_SPHERE, 0.0, 0.1, 0.0, 0.0), MODE_KINEMATIC);
    frames(2);
    assert_replays(|| {
        b3d_turn_entity(arm, 40.0, 0.0, 40.0);
        b3d_advance_world();
        (b3d_physics_checksum(), b3d_get_world_position(hand))
    });
}

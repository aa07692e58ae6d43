//! Clips that move their model or its character.

use b3d_api::*;
use serde_json::json;

use crate::gltf_fixture::Fixture;
use crate::support::*;

/// Hips within an armature that is turned and in centimetres, as exports often are. In a second, "Walk" takes them 2 m along the engine's +Z
/// and 0.5 m up, "Run" 6 m, and "Corner" 2 m with a quarter turn to the right.
fn walker_model(name: &str, flags: i32) -> (Entity, Entity) {
    let (mut file, half) = (Fixture::square(), std::f32::consts::FRAC_1_SQRT_2);
    file.json["nodes"] = json!([
        {"rotation": [half, 0, 0, half], "scale": [0.01, 0.01, 0.01], "children": [1]},
        {"name": "Hips", "mesh": 0},
    ]);
    for (clip, metres, rise) in [("Walk", 2.0, 50.0), ("Run", 6.0, 0.0), ("Corner", 2.0, 0.0)] {
        file.clip(
            clip,
            (1, "translation"),
            "LINEAR",
            &[0.0, 1.0],
            &[0.0, 0.0, -100.0, 0.0, -100.0 * metres, -100.0 - rise],
        );
    }
    file.clip("Corner", (1, "rotation"), "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half]);
    file.join_clips();
    let model = file.load_animated(name);
    let hips = b3d_find_child(model, "Hips");
    b3d_set_root_motion(model, hips, flags);
    assert_eq!(b3d_get_root_motion(model), (hips, flags));
    (model, hips)
}

#[test]
fn the_model_travels_as_its_bone_would_at_any_frame_rate_and_scale() {
    for (count, scale, speed) in [(1, 1.0, 1.0), (7, 0.05, 1.0), (360, 20.0, 1.0), (50, 1.0, -1.0)] {
        let (model, hips) = walker_model("root-travel.glb", ROOT_MOTION_MOVE);
        b3d_set_scale(model, scale, scale, scale);
        b3d_set_rotation(model, 0.0, -90.0, 0.0);
        b3d_set_frame_time(0.25 / count as f32);
        b3d_animate(model, "Walk", ANIMATE_LOOP, 10.0 * speed, 0.0);
        frames(count);
        assert_near(position(model) / scale, [5.0 * speed, 0.0, 0.0]);
        assert_near(b3d_get_world_position(hips) / scale, [5.0 * speed, 1.25, 0.0]);
    }
}

#[test]
fn four_corners_make_a_square() {
    for count in [1, 3, 40] {
        let (model, hips) = walker_model("root-corner.glb", ROOT_MOTION_MOVE | ROOT_MOTION_TURN);
        let facing = angles(hips);
        b3d_set_frame_time(0.25 / count as f32);
        b3d_animate(model, "Corner", ANIMATE_LOOP, 4.0, 0.0);
        for corner in [[0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0], [0.0; 3]] {
            frames(count);
            assert_near(position(model), corner);
        }
        frame();
        assert!(angles(hips).abs_diff_eq(facing, 0.01));
    }
}

#[test]
fn a_blend_and_a_fade_travel_at_the_mean_of_their_clips() {
    let (model, _) = walker_model("root-blend.glb", ROOT_MOTION_MOVE);
    b3d_set_frame_time(0.01);
    b3d_create_animation_blend(model, "Go", &[("Walk", 2.0), ("Run", 6.0)]);
    b3d_set_animation_parameter(model, "Go", 3.0);
    b3d_animate(model, "Go", ANIMATE_LOOP, 1.0, 0.0);
    frames(150);
    assert_within(b3d_entity_z(model), 4.5, 1e-3);
    b3d_animate(model, "Run", ANIMATE_LOOP, 1.0, 1.0);
    frames(100);
    assert_within(b3d_entity_z(model), 9.0, 0.02);
}

#[test]
fn root_motion_walks_a_character_into_a_wall_and_replays_after_a_restore() {
    ground();
    block(0.0, [10.0, 4.0, 1.0], [0.0, 2.0, 5.5]);
    let ((carrier, character), (model, _)) =
        (walker([0.0; 3]), walker_model("root-character.glb", ROOT_MOTION_MOVE));
    b3d_set_parent(model, carrier);
    b3d_animate(model, "Walk", ANIMATE_LOOP, 1.0, 0.0);
    let rate = b3d_get_physics_rate() as usize;
    steps(rate / 2);
    let saved = b3d_save_physics();
    steps(rate);
    let (place, checksum) = (feet(character), b3d_physics_checksum());
    assert_within(place.z, 3.0, 0.05);
    b3d_animate(model, "Run", ANIMATE_LOOP, 1.0, 0.0);
    steps(rate);
    assert_within(feet(character).z, 4.7, 0.05);
    assert_eq!(position(model), Vec3::ZERO);

    b3d_restore_physics(saved);
    steps(rate);
    assert_eq!((feet(character), b3d_physics_checksum()), (place, checksum));
    b3d_set_root_motion(model, Entity::NULL, 0);
    assert_eq!(b3d_get_character_wanted_velocity(character), Vec3::ZERO);
}

#[test]
fn nothing_jumps_or_walks_on_when_root_motion_ends() {
    let (model, hips) = walker_model("root-end.glb", ROOT_MOTION_MOVE);
    b3d_set_frame_time(0.25);
    b3d_animate(model, "Run", ANIMATE_ONCE, 1.0, 0.0);
    frames(4);
    b3d_set_root_motion(model, hips, 0);
    b3d_animate(model, "Walk", ANIMATE_LOOP, 0.0, 0.5);
    for _ in 0..3 {
        assert_near(b3d_get_world_position(hips), [0.0, 1.0, 6.0]);
        frame();
    }

    ground();
    let ((carrier, character), (model, _)) =
        (walker([0.0; 3]), walker_model("root-end.glb", ROOT_MOTION_MOVE));
    b3d_set_parent(model, carrier);
    b3d_animate(model, "Run", ANIMATE_LOOP, 1.0, 0.0);
    frame();
    assert_near(b3d_get_character_wanted_velocity(character), [0.0, 0.0, 6.0]);
    b3d_free_entity(model);
    frame();
    assert_eq!(b3d_get_character_wanted_velocity(character), Vec3::ZERO);
}

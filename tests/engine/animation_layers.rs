//! Layers, masks, additive clips, blends by a parameter, and events.

use b3d_api::*;
use serde_json::json;

use crate::gltf_fixture::Fixture;
use crate::support::*;

/// "Hips", and below that "Chest" and then "Head". Each clip moves all three along X. Frames take a quarter of a second.
fn figure(name: &str) -> (Entity, [Entity; 3]) {
    let mut file = Fixture::square();
    file.json["nodes"] = json!([{"name": "Hips", "children": [1]}, {"name": "Chest", "children": [2]}, {"name": "Head", "mesh": 0}]);
    for (clip, times, [from, to]) in [
        ("Walk", [0.0, 2.0], [0.0, 2.0]),
        ("Run", [1.0 / 24.0, 1.0 + 1.0 / 24.0], [10.0, 18.0]),
        ("Aim", [0.0, 1.0], [100.0, 100.0]),
    ] {
        for node in 0..3 {
            file.clip(clip, (node, "translation"), "LINEAR", &times, &[from, 0.0, 0.0, to, 0.0, 0.0]);
            if node > 0 {
                file.join_clips();
            }
        }
    }
    let half = std::f32::consts::FRAC_1_SQRT_2;
    file.clip("Turn", (2, "rotation"), "STEP", &[0.0], &[0.0, half, 0.0, half]);
    b3d_set_frame_time(0.25);
    let model = file.load_animated(name);
    (model, ["Hips", "Chest", "Head"].map(|name| b3d_find_child(model, name)))
}

fn places(bones: [Entity; 3]) -> Vec3 {
    bones.map(b3d_entity_x).into()
}

#[test]
fn a_clip_starts_at_its_first_key_and_so_loops_evenly() {
    let (model, [hips, ..]) = figure("first-key.glb");
    assert_within(b3d_get_animation_length(model, "Run"), 1.0, 1e-6);
    b3d_animate(model, "Run", ANIMATE_LOOP, 1.2, 0.0);
    for expected in [12.4, 14.8, 17.2, 11.6, 14.0] {
        frame();
        assert_within(b3d_entity_x(hips), expected, 1e-3);
    }
}

#[test]
fn a_layer_replaces_the_pose_within_its_mask_by_its_weight() {
    let (model, bones @ [hips, chest, head]) = figure("layer-mask.glb");
    b3d_animate(model, "Walk", ANIMATE_LOOP, 1.0, 0.0);
    assert!(b3d_animate_layer(model, 1, "Aim", ANIMATE_LOOP, 1.0, 0.0));
    frames(4);
    assert_near(places(bones), [100.0; 3]);
    b3d_set_animation_layer_mask(model, 1, chest, 1.0);
    assert_near(places(bones), [1.0, 100.0, 100.0]);
    b3d_set_animation_layer_mask(model, 1, head, 0.5);
    b3d_set_animation_layer_weight(model, 1, 0.5);
    assert_near(places(bones), [1.0, 50.5, 25.75]);
    assert_eq!(
        (
            b3d_get_animation_layer_weight(model, 1),
            b3d_get_animation_layer_mask(model, 1, hips),
            b3d_get_animation_layer_mask(model, 1, head)
        ),
        (0.5, 0.0, 0.5)
    );
    b3d_clear_animation_layer_mask(model, 1);
    // A higher layer leaves alone what it has no keys for.
    b3d_animate_layer(model, 2, "Turn", ANIMATE_LOOP, 1.0, 0.0);
    assert_near(places(bones), [50.5; 3]);
    assert_within(b3d_entity_yaw(head).abs(), 90.0, 1e-2);
    b3d_set_animation_layer_mask(model, 1, figure("layer-mask.glb").1[0], 1.0);
    assert_blames("bone");
}

#[test]
fn a_layer_fades_in_and_fades_out_after_its_end() {
    let (model, [hips, ..]) = figure("layer-fade.glb");
    b3d_animate_layer(model, 3, "Aim", ANIMATE_ONCE, 1.0, 0.5);
    for (x, is_playing) in [
        (50.0, true),
        (100.0, true),
        (100.0, true),
        (100.0, false),
        (50.0, false),
        (0.0, false),
        (0.0, false),
    ] {
        frame();
        assert_eq!((b3d_entity_x(hips), b3d_is_layer_animating(model, 3)), (x, is_playing));
    }
    b3d_animate_layer(model, 3, "Aim", ANIMATE_LOOP, 1.0, 0.0);
    b3d_animate_layer(model, 3, "", ANIMATE_STOP, 1.0, 1.0);
    frame();
    assert_eq!(b3d_entity_x(hips), 75.0);
}

#[test]
fn an_additive_layer_adds_its_change_from_its_first_pose() {
    let (model, bones @ [.., head]) = figure("layer-add.glb");
    b3d_animate(model, "Walk", ANIMATE_LOOP, 1.0, 0.0);
    for (layer, clip) in [(1, "Run"), (2, "Turn"), (3, "Turn")] {
        b3d_set_animation_layer_additive(model, layer, true);
        b3d_set_animation_layer_weight(model, layer, 1.0 / (1 + layer) as f32);
        b3d_animate_layer(model, layer, clip, ANIMATE_LOOP, 1.0, 0.0);
    }
    assert!(b3d_is_animation_layer_additive(model, 1));
    frames(2);
    assert_near(places(bones), [0.5 + 2.0; 3]);
    assert_within(b3d_entity_yaw(head).abs(), 30.0 + 22.5, 1e-2);
    // A fade from a held pose does not count the layers twice.
    b3d_animate(model, "", ANIMATE_STOP, 1.0, 0.0);
    b3d_animate(model, "Aim", ANIMATE_LOOP, 1.0, 1.0);
    assert_near(places(bones), [2.5; 3]);
}

#[test]
fn a_blend_mixes_its_clips_in_phase() {
    let (model, [hips, ..]) = figure("blend.glb");
    b3d_create_animation_blend(model, "Go", &[("Run", 5.0), ("Walk", 1.0)]);
    assert_eq!((b3d_get_animation_parameter(model, "Go"), b3d_get_animation_length(model, "Go")), (1.0, 2.0));
    b3d_animate(model, "Go", ANIMATE_LOOP, 1.0, 0.0);
    frames(2);
    // It is a quarter through both clips.
    for (parameter, expected) in [(-9.0, 0.5), (9.0, 12.0), (2.0, 0.75 * 0.5 + 0.25 * 12.0), (3.0, 6.25)] {
        b3d_set_animation_parameter(model, "Go", parameter);
        assert_within(b3d_entity_x(hips), expected, 1e-3);
    }
    // A lap now takes 1.5 s.
    frames(3);
    assert_within(b3d_entity_x(hips), 0.5 * 1.5 + 0.5 * 16.0, 1e-3);
    assert_eq!(b3d_get_animation_name(b3d_clone_entity(model)), "Go");
    for (name, clips) in [
        ("Walk", &[("Run", 0.0)][..]),
        ("Bad", &[]),
        ("Bad", &[("Go", 0.0)]),
        ("Bad", &[("Run", 1.0), ("Walk", 1.0)]),
    ] {
        b3d_create_animation_blend(model, name, clips);
        assert_blames(if name == "Walk" { "name" } else { "clips" });
    }
}

/// The events of so many frames, run together.
fn events_of(model: Entity, count: usize) -> String {
    (0..count)
        .flat_map(|_| {
            frame();
            b3d_animation_events(model)
        })
        .collect()
}

#[test]
fn each_event_is_reported_once_a_pass_at_any_speed() {
    let (source, _) = figure("events.glb");
    for (seconds, name) in [(1.0, "b"), (0.0, "a"), (1.3, "c"), (2.0, "d")] {
        b3d_add_animation_event(source, "Walk", seconds, name);
    }
    for (mode, direction, expected) in [
        (ANIMATE_LOOP, 1.0, "abcdabcdabcdabcd"),
        (ANIMATE_ONCE, 1.0, "abcd"),
        (ANIMATE_ONCE, -1.0, "dcba"),
        (ANIMATE_PING_PONG, 1.0, "abcdcbabcdcb"),
        (ANIMATE_LOOP, -1.0, "adcbadcbadcbadcb"),
    ] {
        // Eight seconds of the clip, in steps that fall on the events, between them, and over several laps.
        for count in [1, 2, 8, 32, 128] {
            let model = b3d_clone_entity(source);
            b3d_animate(model, "Walk", mode, direction * 32.0 / count as f32, 0.0);
            assert_eq!(events_of(model, count), expected, "mode {mode} at {direction} in {count} frames");
            b3d_free_entity(model);
        }
    }
    b3d_add_animation_event(source, "Walk", 2.1, "late");
    assert_blames("seconds");
}

#[test]
fn events_come_from_layers_and_from_the_stronger_clip_of_a_blend() {
    let (model, _) = figure("blend-events.glb");
    for (clip, seconds, name) in [("Walk", 1.0, "w"), ("Run", 0.5, "r"), ("Aim", 0.1, "a")] {
        b3d_add_animation_event(model, clip, seconds, name);
    }
    b3d_create_animation_blend(model, "Go", &[("Walk", 0.0), ("Run", 1.0)]);
    b3d_animate(model, "Go", ANIMATE_LOOP, 1.0, 0.0);
    b3d_set_animation_parameter(model, "Go", 0.25);
    assert_eq!(events_of(model, 14), "ww");
    b3d_set_animation_parameter(model, "Go", 0.75);
    b3d_animate_layer(model, 1, "Aim", ANIMATE_ONCE, 1.0, 0.0);
    assert_eq!(events_of(model, 10), "arr");
    b3d_clear_animation_events(model, "Run");
    assert_eq!(events_of(model, 10), "");
}

#[test]
fn a_pose_in_a_blend_does_not_hurry_the_other_clip() {
    let (model, [hips, ..]) = figure("blend-pose.glb");
    b3d_create_animation_blend(model, "Go", &[("Turn", 0.0), ("Walk", 1.0)]);
    b3d_set_animation_parameter(model, "Go", 0.1);
    b3d_animate(model, "Go", ANIMATE_LOOP, 1.0, 0.0);
    frames(5);
    assert_within(b3d_entity_x(hips), 0.125, 1e-4);
}

#[test]
fn a_stopped_model_keeps_its_edits_outside_its_layers() {
    let (model, bones @ [_, chest, _]) = figure("layer-edits.glb");
    b3d_set_animation_layer_mask(model, 1, chest, 1.0);
    b3d_animate_layer(model, 1, "Aim", ANIMATE_LOOP, 1.0, 0.0);
    bones.into_iter().for_each(|bone| b3d_set_position(bone, 7.0, 0.0, 0.0));
    frames(3);
    assert_near(places(bones), [7.0, 100.0, 100.0]);
}

//! Clips: their keys, as the glTF specification defines them, and how they are played.

use std::f32::consts::FRAC_1_SQRT_2;

use b3d_api::glam::Vec4;
use b3d_api::*;
use serde_json::json;

use crate::gltf_fixture::Fixture;
use crate::support::*;

/// A model whose one node moves along X: by 1 m/s for 2 s in "Out", and stays at 10 in "Far" and at -10 in "Back".
fn slider(file_name: &str) -> (Entity, Entity) {
    let mut file = Fixture::square();
    file.clip("Out", (0, "translation"), "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    file.clip("Far", (0, "translation"), "STEP", &[0.0], &[10.0, 0.0, 0.0]);
    file.clip("Back", (0, "translation"), "STEP", &[0.0], &[-10.0, 0.0, 0.0]);
    file.clip("Grow", (0, "scale"), "STEP", &[0.0], &[3.0; 3]);
    b3d_set_frame_time(0.25);
    let model = file.load_animated(file_name);
    (model, b3d_get_children(model)[0])
}

/// A node's X after each of so many frames.
fn path(node: Entity, frames: usize) -> Vec<f32> {
    let next = |_| {
        frame();
        b3d_entity_x(node)
    };
    (0..frames).map(next).collect()
}

/// Makes a node with one channel, and returns a function that seeks it to a time.
fn scrubber(
    path: &str,
    interpolation: &str,
    times: &[f32],
    values: &[f32],
) -> impl Fn(f32) -> Entity + use<> {
    let mut file = Fixture::square();
    file.clip("Clip", (0, path), interpolation, times, values);
    // A clip starts at its first key, so another channel has one at 0.
    file.clip("Clip", (0, if path == "scale" { "translation" } else { "scale" }), "STEP", &[0.0], &[1.0; 3]);
    file.join_clips();
    let model = file.load_animated(&format!("keys-{path}-{interpolation}.glb"));
    b3d_animate(model, "Clip", ANIMATE_STOP, 1.0, 0.0);
    move |time| {
        b3d_set_animation_time(model, time);
        b3d_get_children(model)[0]
    }
}

/// `expected` is as in the file, which is right-handed.
#[track_caller]
fn assert_rotation(node: Entity, expected: impl Into<Vec4>) {
    let (found, expected) =
        (Vec4::from(b3d_get_world_orientation(node)), expected.into() * Vec4::new(-1.0, -1.0, 1.0, 1.0));
    assert!(
        found.abs_diff_eq(expected, 1e-5) || found.abs_diff_eq(-expected, 1e-5),
        "{found} is not {expected}"
    );
}

#[test]
fn step_keys_hold_until_the_next_and_the_first_holds_before_its_time() {
    let at =
        scrubber("translation", "STEP", &[1.0, 2.0, 4.0], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    for (time, x) in [(0.0, 1.0), (1.0, 1.0), (1.999, 1.0), (2.0, 4.0), (3.9, 4.0), (4.0, 7.0), (9.0, 7.0)] {
        assert_eq!(position(at(time)), Vec3::new(x, x + 1.0, -(x + 2.0)), "at {time} s");
    }
}

#[test]
fn linear_keys_give_straight_lines_and_even_turns_the_short_way_round() {
    let at = scrubber("scale", "LINEAR", &[0.0, 1.0, 5.0], &[1.0, 1.0, 1.0, 3.0, 1.0, 2.0, 1.0, 9.0, 2.0]);
    assert_near(b3d_get_scale(at(0.25)), [1.5, 1.0, 1.25]);
    assert_near(b3d_get_scale(at(4.0)), [1.5, 7.0, 2.0]);

    // About Y: 0°, then 120°, then 160° with its signs reversed.
    let about_y = |degrees: f32| Vec4::from(Quat::from_rotation_y(degrees.to_radians()));
    let keys = [about_y(0.0), about_y(120.0), -about_y(160.0)].map(|key| key.to_array());
    let at = scrubber("rotation", "LINEAR", &[0.0, 1.0, 2.0], keys.as_flattened());
    for (time, degrees) in [(0.25, 30.0), (0.9, 108.0), (1.25, 130.0), (2.0, 160.0)] {
        assert_rotation(at(time), about_y(degrees));
    }
}

#[test]
fn cubic_keys_follow_hermite_curves_whose_slopes_are_scaled_by_the_span() {
    // Each key is its in-tangent, its value and its out-tangent. The outer tangents must not be used.
    let keys = [[99.0; 3], [1.0, 0.0, 2.0], [3.0, 0.0, 0.0], [-1.0, 4.0, 0.0], [5.0, 0.0, 2.0], [99.0; 3]];
    let at = scrubber("translation", "CUBICSPLINE", &[1.0, 3.0], keys.as_flattened());
    // At t = 1/4 the four weights are 27/32, 9/64, 5/32 and -3/64, and the span is 2 s.
    let x = 27.0 / 32.0 * 1.0 + 9.0 / 64.0 * 2.0 * 3.0 + 5.0 / 32.0 * 5.0 + 3.0 / 64.0 * 2.0;
    assert_near(position(at(1.5)), [x, -3.0 / 64.0 * 2.0 * 4.0, -2.0]);
    assert_near(position(at(0.0)), [1.0, 0.0, -2.0]);
    assert_near(position(at(3.0)), [5.0, 0.0, -2.0]);

    let quarter = [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let keys = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 2.0, 0.0], [0.0; 4], quarter, [0.0; 4]];
    let at = scrubber("rotation", "CUBICSPLINE", &[0.0, 1.0], keys.as_flattened());
    // Half-way the weights are 1/2, 1/8, 1/2 and -1/8, and the sum is normalised.
    assert_rotation(at(0.5), Vec4::new(0.5 * quarter[0], 0.0, 0.25, 0.5 + 0.5 * quarter[3]).normalize());
}

#[test]
fn a_clip_loops_goes_back_and_forth_or_plays_once_at_any_speed() {
    let (source, _) = slider("modes.glb");
    for (mode, speed, expected) in [
        (ANIMATE_LOOP, 3.0, [0.75, 1.5, 0.25, 1.0, 1.75, 0.5]),
        (ANIMATE_LOOP, -3.0, [1.25, 0.5, 1.75, 1.0, 0.25, 1.5]),
        (ANIMATE_PING_PONG, 3.0, [0.75, 1.5, 1.75, 1.0, 0.25, 0.5]),
        (ANIMATE_ONCE, 3.0, [0.75, 1.5, 2.0, 2.0, 2.0, 2.0]),
        (ANIMATE_ONCE, -3.0, [1.25, 0.5, 0.0, 0.0, 0.0, 0.0]),
        (ANIMATE_STOP, 3.0, [0.0; 6]),
    ] {
        let model = b3d_clone_entity(source);
        assert!(b3d_animate(model, "Out", mode, speed, 0.0));
        assert_eq!(path(b3d_get_children(model)[0], 6), expected, "in mode {mode} at {speed}");
        assert_eq!(b3d_get_animation_time(model), expected[5]);
        assert_eq!(b3d_is_animating(model), mode == ANIMATE_LOOP || mode == ANIMATE_PING_PONG);
    }
}

#[test]
fn asking_again_goes_on_with_a_loop_and_restarts_a_single_play() {
    let (model, node) = slider("again.glb");
    let play = |name, mode, speed| {
        assert!(b3d_animate(model, name, mode, speed, 0.0));
        path(node, 2)
    };
    assert_eq!(play("Out", ANIMATE_LOOP, 1.0), [0.25, 0.5]);
    assert_eq!(play("Out", ANIMATE_LOOP, 2.0), [1.0, 1.5]);
    assert_eq!(play("", ANIMATE_STOP, 1.0), [1.5, 1.5]);
    assert_eq!(play("Out", ANIMATE_LOOP, -1.0), [1.25, 1.0]);
    assert_eq!(play("Out", ANIMATE_ONCE, 1.0), [0.25, 0.5]);
    b3d_set_animation_speed(model, 2.0);
    assert_eq!((path(node, 1)[0], b3d_get_animation_speed(model)), (1.0, 2.0));
    assert_eq!((b3d_get_animation_name(model), b3d_get_animation_length(model, "Out")), ("Out".into(), 2.0));
}

#[test]
fn a_cross_fade_mixes_in_a_clip_while_the_last_plays_on_and_never_jumps() {
    let (model, node) = slider("fades.glb");
    b3d_animate(model, "Out", ANIMATE_ONCE, 1.0, 0.0);
    b3d_animate(model, "Far", ANIMATE_LOOP, 1.0, 1.0);
    assert_eq!(path(node, 2), [0.75 * 0.25 + 2.5, 0.5 * 0.5 + 5.0]);

    // More cross-fades at once than the player has tracks for.
    for name in ["Back", "Far"].repeat(10) {
        let before = b3d_entity_x(node);
        b3d_animate(model, name, ANIMATE_LOOP, 1.0, 100.0);
        assert_within(b3d_entity_x(node), before, 1e-5);
        frame();
    }

    // A property that the new clip has no keys for goes back to its rest value.
    b3d_animate(model, "Far", ANIMATE_STOP, 1.0, 0.0);
    b3d_set_position(node, 4.0, 0.0, 0.0);
    b3d_animate(model, "Grow", ANIMATE_LOOP, 1.0, 0.5);
    assert_eq!((path(node, 1)[0], b3d_get_scale(node).x), (2.0, 2.0));
    assert_eq!((path(node, 1)[0], b3d_get_scale(node).x), (0.0, 3.0));
}

#[test]
fn clips_and_nodes_with_no_name_or_the_same_name_can_be_told_apart() {
    let mut file = Fixture::square();
    for name in ["", "Hop", "Hop", "animation 0", ""] {
        file.clip(name, (0, "scale"), "STEP", &[0.0], &[1.0; 3]);
    }
    file.json["animations"][4].as_object_mut().unwrap().remove("name");
    file.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"name": "Tip"}]);
    let model = file.load_animated("names.glb");
    assert_eq!(b3d_animation_names(model), ["animation 0 0", "Hop", "Hop 2", "animation 0", "animation 4"]);
    assert_eq!(b3d_get_parent(b3d_find_child(model, "Tip")), b3d_find_child(model, "node 0"));
    assert_no_error();
}

#[test]
fn clones_play_on_their_own_and_outlive_their_source_while_a_copy_is_a_bare_pivot() {
    let (model, node) = slider("clones.glb");
    b3d_animate(model, "Out", ANIMATE_LOOP, 1.0, 0.0);
    frames(2);
    let holder = b3d_create_pivot();
    b3d_set_parent(model, holder);
    let (clone, copy) = (b3d_get_children(b3d_clone_entity(holder))[0], b3d_copy_entity(model));
    let (cloned_node, still) = (b3d_get_children(clone)[0], b3d_copy_entity(node));
    b3d_animate(model, "Far", ANIMATE_LOOP, 1.0, 0.0);
    assert_eq!((path(cloned_node, 1)[0], b3d_entity_x(node), b3d_entity_x(still)), (0.75, 10.0, 0.5));
    b3d_free_entity(model);
    assert_eq!(path(cloned_node, 1), [1.0]);

    assert!(b3d_get_children(copy).is_empty() && b3d_animation_names(copy).is_empty());
    assert!(!b3d_animate(copy, "Out", ANIMATE_LOOP, 1.0, 0.0));
    assert_error("b3d_clone_entity");
}

#[test]
fn a_bad_request_names_its_argument_and_leaves_the_clip_playing() {
    let (model, node) = slider("refusals.glb");
    b3d_set_animation_time(model, 1.0);
    assert_error("call b3d_animate first");
    b3d_animate(model, "Out", ANIMATE_LOOP, 1.0, 0.0);
    for (entity, name, mode, speed, fade, words) in [
        (model, "Hop", ANIMATE_LOOP, 1.0, 0.0, r#"it has "Out", "Far", "Back", "Grow""#),
        (model, "Hop", ANIMATE_STOP, 1.0, 0.0, "`name`"),
        (model, "Far", 4, 1.0, 0.0, "`mode`"),
        (model, "Far", ANIMATE_LOOP, f32::NAN, 0.0, "`speed`"),
        (model, "Far", ANIMATE_LOOP, 1.0, -1.0, "`fade_seconds`"),
        (node, "Far", ANIMATE_LOOP, 1.0, 0.0, "it is a part of entity"),
    ] {
        assert!(!b3d_animate(entity, name, mode, speed, fade));
        assert_error(words);
    }
    b3d_set_animation_time(model, f32::INFINITY);
    assert_blames("seconds");
    assert_eq!(path(node, 2), [0.25, 0.5]);
}

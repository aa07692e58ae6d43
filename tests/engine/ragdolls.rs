//! Ragdolls that are built in one call, and what a snapshot does to them and to clips.

use b3d_api::*;
use common::figure;

use crate::carried::Carrier;
use crate::support::*;

fn playing(clip: &str) -> Entity {
    b3d_init_physics();
    let model = figure::load([255.0; 3]);
    assert!(b3d_animate(model, clip, ANIMATE_LOOP, 1.0, 0.0));
    model
}

fn ragdoll(clip: &str, strength: f32) -> Entity {
    let model = playing(clip);
    assert!(b3d_create_ragdoll(model, 70.0));
    b3d_set_ragdoll_strength(model, strength);
    model
}

/// Over a number of frames, the largest rotation (degrees) and distance (m) of any bone from its pose in the clip.
fn worst_error(model: Entity, frames: usize, mut each_frame: impl FnMut()) -> (f32, f32) {
    let bones: Vec<Entity> =
        b3d_get_ragdoll_bodies(model).into_iter().map(b3d_get_physics_body_entity).collect();
    let (mut angle, mut distance) = (0.0_f32, 0.0_f32);
    for _ in 0..frames {
        each_frame();
        frame();
        for &bone in &bones {
            angle =
                angle.max(b3d_get_world_orientation(bone).angle_between(b3d_get_animated_orientation(bone)));
            distance = distance.max(b3d_get_world_position(bone).distance(b3d_get_animated_position(bone)));
        }
    }
    (angle.to_degrees(), distance)
}

fn shove(model: Entity, impulse: f32) {
    b3d_apply_physics_impulse(b3d_get_entity_body(b3d_find_child(model, "Chest")), impulse, 0.0, 0.0);
}

#[test]
fn a_ragdoll_has_a_capsule_for_each_larger_bone_with_modest_masses_and_leaves_the_pose_alone() {
    let model = playing("Run");
    frames(18);
    let hand = b3d_find_child(model, "LeftHand");
    let before = b3d_get_world_position(hand);
    assert!(b3d_create_ragdoll(model, 10.0) && b3d_create_ragdoll(model, 70.0));
    assert_near(b3d_get_world_position(hand), before);

    let bodies = b3d_get_ragdoll_bodies(model);
    let names: Vec<_> =
        bodies.iter().map(|&body| b3d_get_entity_name(b3d_get_physics_body_entity(body))).collect();
    assert_eq!(names[..4], ["Hips", "Spine", "Chest", "Head"]);
    assert_eq!((names.len(), b3d_physics_stats().bodies), (16, 16));
    let masses: Vec<f32> = bodies.iter().map(|&body| b3d_get_physics_body_mass(body)).collect();
    assert_within(masses.iter().sum(), 70.0, 1e-3);
    assert!(masses.iter().all(|a| masses.iter().all(|b| a / b < 4.001)));
    assert_eq!(bodies.iter().map(|&body| b3d_get_physics_body_joints(body).len()).sum::<usize>(), 2 * 15);
    // The hand was swinging, and the top of the head is about where its mesh is.
    assert!(b3d_get_physics_body_velocity(b3d_get_entity_body(hand)).length() > 1.0);
    let head = b3d_get_world_position(b3d_find_child(model, "Head"));
    assert_within(top_at(head.x, head.z).unwrap(), head.y + 0.25, 0.05);
    assert_no_error();
}

#[test]
fn a_driven_ragdoll_tracks_its_clip_within_five_degrees_yields_to_a_shove_and_returns() {
    for (clip, rate, scale) in [("Walk", 60.0, 1.0), ("Run", 30.0, -0.5)] {
        ground();
        b3d_set_frame_time(1.0 / rate);
        let model = playing(clip);
        b3d_set_scale(model, scale, scale.abs(), scale.abs());
        b3d_create_ragdoll(model, 70.0);
        b3d_set_ragdoll_strength(model, 0.6);
        let walk = || {
            b3d_move_entity(model, 0.0, 0.0, -1.3 / rate);
            b3d_turn_entity(model, 0.0, 30.0 / rate, 0.0);
        };
        let second = rate as usize;
        worst_error(model, second / 3, walk);
        let (angle, distance) = worst_error(model, second, walk);
        assert!(angle < 5.0 && distance < 0.02, "{clip} is {angle}° and {distance} m off");

        shove(model, 400.0);
        let (angle, distance) = worst_error(model, second, walk);
        assert!(angle > 15.0 && distance > 0.1, "{clip} gave only {angle}° and {distance} m");
        let (angle, distance) = worst_error(model, second, walk);
        assert!(angle < 5.0 && distance < 0.02, "{clip} stays {angle}° and {distance} m off");
        b3d_clear_world();
    }
    assert_no_error();
}

#[test]
fn more_strength_gives_less_to_the_same_shove() {
    let given = [0.3, 0.6, 1.0].map(|strength| {
        b3d_clear_world();
        let model = ragdoll("Idle", strength);
        frames(5);
        shove(model, 200.0);
        worst_error(model, 20, || {}).1
    });
    assert!(given[0] > 2.0 * given[1] && given[1] > 2.0 * given[2] && given[2] < 0.03, "{given:?}");
}

#[test]
fn a_limp_ragdoll_falls_in_one_piece_sleeps_and_is_raised_again() {
    ground();
    let model = ragdoll("Walk", 0.6);
    let [head, shin, foot] = ["Head", "LeftShin", "LeftFoot"].map(|name| b3d_find_child(model, name));
    frames(10);
    b3d_set_ragdoll_strength(model, 0.0);
    assert!((0..900).any(|_| {
        frame();
        b3d_physics_stats().awake_bodies == 0
    }));
    assert!((0.0..0.6).contains(&b3d_get_world_position(head).y));
    assert_within(b3d_entity_distance(shin, foot), 0.4, 0.005);

    b3d_set_ragdoll_strength(model, 0.6);
    frames(90);
    assert!(worst_error(model, 10, || {}).0 < 5.0);
    assert_no_error();
}

#[test]
fn a_freed_ragdoll_leaves_no_body_and_its_pose_can_be_faded_from() {
    ground();
    let model = ragdoll("Idle", 0.0);
    let (hips, twin) = (b3d_find_child(model, "Hips"), playing("Idle"));
    frames(60);
    let lying = b3d_get_world_position(hips);
    b3d_animate(model, "", ANIMATE_STOP, 1.0, 0.0);
    b3d_free_ragdoll(model);
    frames(2);
    assert_near(b3d_get_world_position(hips), lying);
    assert_eq!((b3d_physics_stats().bodies, b3d_get_ragdoll_bodies(model).len()), (1, 0));

    b3d_animate(model, "Idle", ANIMATE_LOOP, 1.0, 0.5);
    b3d_set_animation_time(model, b3d_get_animation_time(twin));
    let standing = |name| b3d_get_world_position(b3d_find_child(twin, name));
    frames(15);
    assert_near(b3d_get_world_position(hips), lying.midpoint(standing("Hips")));
    frames(16);
    assert_near(b3d_get_world_position(b3d_find_child(model, "LeftToes")), standing("LeftToes"));
    assert_no_error();
}

#[test]
fn a_ragdoll_on_a_character_takes_its_speed_and_goes_along_without_hindering_it() {
    ground();
    let ((entity, character), model) = (walker([0.0; 3]), playing("Idle"));
    b3d_set_parent(model, entity);
    b3d_move_character(character, 2.0, 0.0, 0.0);
    b3d_set_frame_time(1.0 / 144.0);
    frames(72);
    b3d_create_ragdoll(model, 70.0);
    assert_within(b3d_get_physics_body_velocity(b3d_get_ragdoll_bodies(model)[0]).x, 2.0, 0.05);
    b3d_set_ragdoll_strength(model, 0.6);
    frames(36);
    let (angle, distance) = worst_error(model, 36, || {});
    assert!(angle < 5.0 && distance < 0.01, "it is {angle}° and {distance} m off");
    assert_within(feet(character).x, 2.0, 0.04);
}

#[test]
fn a_ragdoll_keeps_up_with_a_fast_body_that_carries_it() {
    for speed in [0.6, 60.0] {
        let car = Carrier::Dynamic.launch(0.1, Vec3::X * speed);
        let rider = playing("Idle");
        b3d_set_parent(rider, car);
        b3d_create_ragdoll(rider, 70.0);
        b3d_set_ragdoll_strength(rider, 0.8);
        frames(30);
        let (_, distance) = worst_error(rider, 30, || {});
        assert!(distance < 0.01, "it is {distance} m off at {speed} m/s");
    }
}

#[test]
fn bad_requests_are_refused_and_a_ragdoll_outlives_the_loss_of_its_parts() {
    let model = figure::load([255.0; 3]);
    assert!(!b3d_create_ragdoll(model, 70.0));
    assert_error("b3d_init_physics");
    b3d_init_physics();
    b3d_set_ragdoll_strength(model, 0.5);
    assert_error("b3d_create_ragdoll first");
    assert!(b3d_create_ragdoll(model, 70.0));
    let bodies = b3d_get_ragdoll_bodies(model);
    for mass in [0.0, f32::NAN, 1e-30, 1e30] {
        assert!(!b3d_create_ragdoll(model, mass));
        assert_error("mass");
    }
    // A joint cannot reach this far.
    let head = b3d_find_child(model, "Head");
    let Vec3 { x, y, z } = b3d_get_world_position(head);
    b3d_set_world_position(head, 9e6, y, z);
    assert!(!b3d_create_ragdoll(model, 70.0));
    assert_error("anchor");
    b3d_set_world_position(head, x, y, z);
    b3d_set_ragdoll_strength(model, 1.5);
    assert_blames("strength");
    assert_eq!((b3d_get_ragdoll_bodies(model), b3d_get_ragdoll_strength(model)), (bodies.clone(), 0.0));

    b3d_set_ragdoll_strength(model, 0.7);
    b3d_free_entity(b3d_find_child(model, "LeftForearm"));
    b3d_free_joint(b3d_get_physics_body_joints(bodies[3])[0]);
    b3d_set_physics_body_mode(bodies[0], MODE_KINEMATIC);
    assert!(worst_error(model, 10, || {}).0 < 5.0);
    b3d_set_ragdoll_strength(model, 0.0);
    b3d_set_scale(model, 0.0, 0.0, 0.0);
    assert_no_error();
    assert!(!b3d_create_ragdoll(model, 70.0));
    assert_error("no size");
    b3d_free_entity(model);
    frame();
    assert_eq!(b3d_physics_stats().bodies, 0);
    assert_no_error();
}

#[test]
fn bones_that_are_freed_get_no_bodies_though_a_snapshot_keeps_them() {
    let model = ragdoll("Idle", 0.5);
    let snapshot = b3d_save_physics();
    b3d_free_entity(b3d_find_child(model, "LeftThigh"));
    assert!(b3d_create_ragdoll(model, 70.0));
    assert_eq!(b3d_physics_stats().bodies, 13);
    b3d_restore_physics(snapshot);
    assert!(b3d_get_ragdoll_bodies(model).len() == 16 && worst_error(model, 10, || {}).0 < 5.0);
    assert_no_error();
}

/// Plays a scene of 22 turns, and returns the checksum after each.
fn play(driven: Entity, bystander: Entity, turn: fn()) -> Vec<u64> {
    let act = |number| {
        b3d_move_entity(driven, 0.0, 0.0, -0.02);
        match number {
            3 => assert!(b3d_animate(driven, "Run", ANIMATE_PING_PONG, 1.3, 0.2)),
            6 => shove(driven, 150.0),
            9 => assert!(b3d_create_ragdoll(bystander, 50.0)),
            12 => b3d_set_ragdoll_strength(driven, 0.2),
            15 => b3d_free_ragdoll(driven),
            18 => assert!(b3d_create_ragdoll(b3d_clone_entity(driven), 60.0)),
            21 => b3d_free_entity(driven),
            _ => {}
        }
        turn();
        b3d_physics_checksum()
    };
    (0..22).map(act).collect()
}

#[test]
fn a_replay_after_a_restore_gives_the_same_bits_by_frames_or_by_steps() {
    for turn in [frame, b3d_step_physics] {
        ground();
        b3d_set_frame_time(1.0 / 50.0);
        let (driven, bystander) = (ragdoll("Walk", 0.6), at(playing("Run"), 3.0, 0.0, 0.0));
        b3d_animate(driven, "Idle", ANIMATE_LOOP, 1.0, 0.5);
        (0..7).for_each(|_| turn());
        let (snapshot, roots) = (b3d_save_physics(), b3d_get_children(Entity::WORLD));
        let first = play(driven, bystander, turn);
        for _ in 0..2 {
            assert!(b3d_restore_physics(snapshot));
            assert_eq!(
                (b3d_get_animation_name(driven), b3d_get_ragdoll_strength(driven)),
                ("Idle".into(), 0.6)
            );
            assert_eq!(b3d_get_children(Entity::WORLD), roots);
            assert_eq!(play(driven, bystander, turn), first);
        }
        b3d_free_snapshot(snapshot);
        b3d_clear_world();
    }
    assert_no_error();
}

#[test]
fn with_manual_steps_a_model_with_bodies_keeps_their_time_and_any_other_plays_on_through_a_restore() {
    let (armed, scenery) = (playing("Idle"), playing("Idle"));
    b3d_set_physics_auto_step(false);
    let (sword, body) = block(0.0, [0.1, 1.0, 0.1], [0.0; 3]);
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    b3d_set_parent(sword, b3d_find_child(armed, "RightHand"));
    let snapshot = b3d_save_physics();
    let times = || Vec3::new(b3d_get_animation_time(armed), b3d_get_animation_time(scenery), 0.0);
    frames(30);
    steps(6);
    assert_near(times(), [0.1, 0.5, 0.0]);
    let checksum = b3d_physics_checksum();

    b3d_restore_physics(snapshot);
    assert_near(times(), [0.0, 0.5, 0.0]);
    steps(6);
    assert_eq!(b3d_physics_checksum(), checksum);
}

//! Bones as entities: what they carry, edits to them, and bodies on them.

use b3d_api::*;
use common::figure;

use crate::gltf_fixture::Fixture;
use crate::support::*;

/// A skinned model whose joint "Base" moves along X at 1 m/s from (0, -2, 0), and carries "Top" 2 m above it.
fn conveyor(file_name: &str) -> [Entity; 3] {
    let mut file = Fixture::skinned_square();
    file.clip("Go", (1, "translation"), "LINEAR", &[0.0, 10.0], &[0.0, -2.0, 0.0, 10.0, -2.0, 0.0]);
    let model = file.load_animated(file_name);
    b3d_animate(model, "Go", ANIMATE_ONCE, 1.0, 0.0);
    [model, b3d_find_child(model, "Base"), b3d_find_child(model, "Top")]
}

#[test]
fn what_is_parented_to_a_bone_follows_it_and_a_bone_that_is_taken_out_stops() {
    let [model, base, top] = conveyor("carry.glb");
    let hat = at(child_of(top), 0.0, 1.0, 0.0);
    b3d_set_scale(at(model, 0.0, 0.0, 5.0), 2.0, 2.0, 2.0);
    frames(30);
    assert_near(b3d_get_world_position(hat), [1.0, 2.0, 5.0]);

    b3d_set_parent(base, Entity::WORLD);
    frames(30);
    assert_near(b3d_get_world_position(hat), [1.0, 2.0, 5.0]);
    b3d_set_parent(base, model);
    frames(30);
    assert_near(b3d_get_world_position(hat), [3.0, 2.0, 5.0]);

    b3d_set_parent(top, Entity::WORLD);
    b3d_free_entity(model);
    frames(30);
    assert_near(b3d_get_world_position(hat), [3.0, 2.0, 5.0]);
    assert_no_error();
}

/// The skinned mesh of a model, made pickable by its triangles.
fn pickable_skin(model: Entity) -> Entity {
    let mut children = b3d_get_children(model).into_iter();
    let skin = children.find(|&child| b3d_get_entity_name(child) != "Base").unwrap();
    b3d_set_entity_collision_mode(skin, COLLIDE_POLYGON);
    skin
}

/// Where a line along +Z from z = -10 first hits an entity.
fn pick_at(x: f32, y: f32) -> Option<(Entity, f32)> {
    let camera = at(b3d_create_camera(), x, y, -10.0);
    b3d_set_camera_viewport(camera, 0, 0, 2, 2);
    let hit = b3d_camera_pick(camera, 1.0, 1.0);
    b3d_free_entity(camera);
    hit.map(|hit| (hit.entity, (100.0 * hit.point.z).round() / 100.0))
}

#[test]
fn a_pick_hits_a_skin_in_its_pose() {
    let [model, _, top] = conveyor("picked.glb");
    let skin = pickable_skin(model);
    b3d_set_scale(at(model, 0.0, 0.0, 5.0), 2.0, 2.0, 2.0);
    assert_eq!([pick_at(0.0, 0.0), pick_at(10.0, 0.0)], [Some((skin, 5.0)), None]);
    frames(300);
    assert_eq!([pick_at(0.0, 0.0), pick_at(10.0, 0.0)], [None, Some((skin, 5.0))]);

    // A clone has a pose of its own, and a bone with another parent stretches the skin.
    let clone = b3d_clone_entity(model);
    b3d_set_animation_time(clone, 9.0);
    assert_eq!(pick_at(18.0, 0.0), Some((pickable_skin(clone), 5.0)));
    b3d_set_parent(top, Entity::WORLD);
    assert_eq!(pick_at(10.0, 6.0), None);
    b3d_set_position(top, 10.0, 8.0, 5.0);
    assert_eq!(pick_at(10.0, 6.0), Some((skin, 5.0)));
    b3d_free_entity(model);
    assert_eq!(pick_at(10.0, 6.0), None);
    assert_no_error();
}

#[test]
fn a_mover_hits_a_skin_in_its_pose() {
    let [model, ..] = conveyor("struck.glb");
    b3d_set_entity_type(pickable_skin(model), 2);
    b3d_collisions(1, 2, COLLIDE_POLYGON, RESPONSE_STOP);
    let passes = |x: f32| {
        let bullet = at(b3d_create_pivot(), x, 0.0, -3.0);
        b3d_set_entity_radius(bullet, 0.1);
        b3d_set_entity_type(bullet, 1);
        b3d_set_position(bullet, x, 0.0, 3.0);
        b3d_update_world();
        b3d_get_world_position(bullet).z > 0.0
    };
    assert_eq!([0.0, 5.0].map(passes), [false, true]);
    frames(300);
    assert_eq!([0.0, 5.0].map(passes), [true, false]);
}

#[test]
fn a_bone_that_has_another_parent_leaves_the_pose_alone() {
    let [model, _, top] = conveyor("adopted.glb");
    b3d_set_position(model, 100.0, 0.0, 0.0);
    b3d_set_parent(top, Entity::WORLD);
    assert_near(b3d_get_animated_position(top), [100.0, 0.0, 0.0]);
    b3d_move_entity(top, 0.0, 7.0, 0.0);
    frames(60);
    assert_near(b3d_get_animated_position(top), [101.0, 0.0, 0.0]);
    assert_near(b3d_get_world_position(top), [100.0, 7.0, 0.0]);
}

#[test]
fn ik_and_pointing_override_the_clip_for_one_frame() {
    let [model, twin] = [(); 2].map(|()| figure::load([255.0; 3]));
    [model, twin].into_iter().for_each(|it| assert!(b3d_animate(it, "Run", ANIMATE_LOOP, 1.0, 0.0)));
    let [arm, forearm, hand, head] =
        ["LeftArm", "LeftForearm", "LeftHand", "Head"].map(|name| b3d_find_child(model, name));
    let (cup, bird) = (Vec3::new(0.3, 1.3, -0.4), at(b3d_create_pivot(), 5.0, 4.0, 0.0));
    for _ in 0..5 {
        b3d_advance_world();
        assert!(b3d_solve_two_bone_ik(arm, forearm, hand, cup, [1.0, 0.0, 0.0]));
        b3d_point_entity(head, bird);
        b3d_draw_world();
        b3d_flip();
        // The edit can still be read at the start of the next frame.
        assert_near(b3d_get_world_position(hand), cup);
        assert_near(
            b3d_get_world_orientation(head) * Vec3::Z,
            (position(bird) - b3d_get_world_position(head)).normalize(),
        );
    }
    frame();
    for (bone, name) in [(hand, "LeftHand"), (head, "Head")] {
        let untouched = b3d_find_child(twin, name);
        assert_eq!(b3d_get_world_position(bone), b3d_get_world_position(untouched));
        assert_eq!(b3d_get_world_orientation(bone), b3d_get_world_orientation(untouched));
    }
}

#[test]
fn a_turn_in_every_frame_adds_to_the_clip_and_not_to_itself_whenever_it_is_made() {
    let [_, _, top] = conveyor("turns.glb");
    for is_before_advancing in [true, false] {
        for _ in 0..4 {
            if !is_before_advancing {
                b3d_advance_world();
            }
            b3d_turn_entity(top, 0.0, 10.0, 0.0);
            b3d_turn_entity(top, 0.0, 5.0, 0.0);
            frame();
            assert_within(b3d_entity_yaw(top), 15.0, 1e-3);
        }
    }
    // A rejected edit does not discard the edits of the frame before.
    b3d_move_entity(top, 0.0, 1e7, 0.0);
    assert_error("beyond the limit");
    assert_within(b3d_entity_yaw(top), 15.0, 1e-3);
    frame();
    assert_eq!(b3d_entity_yaw(top), 0.0);
}

#[test]
fn edits_last_if_no_clip_sets_them_or_the_model_is_stopped() {
    let [model, base, top] = conveyor("lasting.glb");
    b3d_set_scale(base, 1.0, 3.0, 1.0);
    b3d_set_position(top, 0.0, 1.0, 0.0);
    frames(60);
    assert_near(b3d_get_world_position(top), [1.0, 1.0, 0.0]);

    b3d_animate(model, "", ANIMATE_STOP, 1.0, 0.0);
    b3d_set_position(base, 7.0, 0.0, 0.0);
    frames(3);
    assert_near(b3d_get_world_position(top), [7.0, 3.0, 0.0]);
    b3d_set_animation_time(model, 4.0);
    assert_near(b3d_get_world_position(top), [4.0, 1.0, 0.0]);

    // An edit takes full effect during a fade.
    b3d_animate(model, "Go", ANIMATE_LOOP, 1.0, 100.0);
    b3d_set_scale(base, 1.0, 5.0, 1.0);
    frame();
    assert_eq!(b3d_get_scale(base).y, 5.0);
}

#[test]
fn a_kinematic_body_on_a_bone_follows_the_clip_and_pushes_however_the_steps_are_run() {
    for (rate, is_automatic) in [(60, true), (144, true), (30, true), (144, false)] {
        let (ball, ball_body) = block(1.0, [0.5; 3], [1.0, 0.0, 0.0]);
        b3d_set_physics_body_gravity_scale(ball_body, 0.0);
        b3d_set_frame_time(1.0 / rate as f32);
        b3d_set_physics_auto_step(is_automatic);
        let [_, _, top] = conveyor("kinematic.glb");
        let body = b3d_create_physics_body(top, BODY_BOX, 0.0, 0.5, 0.5, 0.5);
        b3d_set_physics_body_mode(body, MODE_KINEMATIC);
        for _ in 0..2 * rate {
            steps(b3d_physics_steps_due() as usize);
            frame();
            assert_eq!(b3d_get_drawn_position(top), b3d_get_world_position(top));
        }
        assert_near(b3d_get_world_position(top), [2.0, 0.0, 0.0]);
        assert_near(b3d_get_physics_body_position(body), [2.0, 0.0, 0.0]);
        assert!(b3d_entity_x(ball) > 2.49, "at {rate} Hz the ball is at {}", position(ball));
        b3d_clear_world();
    }
    assert_no_error();
}

#[test]
fn a_dynamic_body_drives_its_bone_while_the_clip_can_still_be_read_and_then_gives_it_back() {
    b3d_init_physics();
    let [_, base, top] = conveyor("dynamic.glb");
    let body = b3d_create_physics_body(base, BODY_SPHERE, 1.0, 1.0, 0.0, 0.0);
    frames(60);
    let fallen = b3d_get_physics_body_position(body);
    assert!(fallen.y < -6.0 && fallen.x == 0.0);
    assert_near(b3d_get_world_position(top), fallen + 2.0 * Vec3::Y);
    assert_near(b3d_get_animated_position(top), [1.0, 0.0, 0.0]);

    b3d_free_physics_body(body);
    assert_near(b3d_get_world_position(base), fallen);
    frames(60);
    assert_near(b3d_get_world_position(top), [2.0, 0.0, 0.0]);
    assert_no_error();
}

#[test]
fn a_joint_made_by_hand_can_chase_the_clip() {
    b3d_init_physics();
    let model = figure::load([255.0; 3]);
    b3d_animate(model, "Walk", ANIMATE_LOOP, 0.25, 0.0);
    let [thigh, shin] = ["LeftThigh", "LeftShin"].map(|name| b3d_find_child(model, name));
    let [upper, lower] =
        [thigh, shin].map(|bone| b3d_create_physics_body(bone, BODY_SPHERE, 3.0, 0.3, 0.0, 0.0));
    b3d_set_physics_body_mode(upper, MODE_KINEMATIC);
    let knee = b3d_create_pin_joint(upper, lower, b3d_get_world_position(shin));
    let bend = || b3d_get_animated_orientation(thigh).inverse() * b3d_get_animated_orientation(shin);
    let (at_first, mut furthest) = (bend(), 0.0_f32);
    for _ in 0..180 {
        b3d_set_joint_target_orientation(knee, bend() * at_first.inverse(), 30.0, 1.0, 500.0);
        frame();
        assert!(
            b3d_get_world_orientation(shin).angle_between(b3d_get_animated_orientation(shin))
                < 5f32.to_radians()
        );
        furthest = furthest.max(bend().angle_between(at_first));
    }
    assert!(furthest > 30f32.to_radians());
}

#[test]
fn a_static_body_on_a_bone_follows_the_clip() {
    b3d_init_physics();
    let [_, _, top] = conveyor("static.glb");
    let body = b3d_create_physics_body(top, BODY_BOX, 0.0, 0.5, 0.5, 0.5);
    frames(120);
    assert_near(b3d_get_physics_body_position(body), [2.0, 0.0, 0.0]);
    assert_eq!((top_at(2.0, 0.0), top_at(0.0, 0.0)), (Some(0.25), None));
}

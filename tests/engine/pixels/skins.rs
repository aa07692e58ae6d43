//! Animated models on the screen.

use b3d_api::*;
use common::figure;
use serde_json::json;

use crate::gltf_fixture::*;
use crate::support::*;

const WHITE: [u8; 3] = [255; 3];

/// The skinned square, with a clip that slides its top joint 2 m along X in a second.
fn shearing(file_name: &str) -> Entity {
    let mut file = Fixture::skinned_square();
    file.clip("Shear", (2, "translation"), "LINEAR", &[0.0, 1.0], &[0.0, 2.0, 0.0, 2.0, 2.0, 0.0]);
    b3d_set_frame_time(1.0);
    file.load_animated(file_name)
}

/// Checks that the square's top edge, or what is just under it, runs 2 m to either side of `x`.
#[track_caller]
fn assert_top_at(x: f32) {
    for (offset, color) in [(-2.5, BACKGROUND), (-1.5, WHITE), (1.5, WHITE), (2.5, BACKGROUND)] {
        assert_color_at(x + offset, 1.8, color);
    }
}

#[test]
fn a_skin_follows_its_clip_its_edits_its_bodies_and_its_freed_bones() {
    off_screen(|_| {
        let model = shearing("shear.glb");
        let [sheet, top] = ["Sheet", "Top"].map(|name| b3d_find_child(model, name));
        frame();
        assert_top_at(0.0);
        b3d_animate(model, "Shear", ANIMATE_ONCE, 1.0, 0.0);
        frame();
        assert_top_at(2.0);
        assert_color_at(-1.5, -1.8, WHITE);

        b3d_advance_world();
        b3d_set_position(top, -2.0, 2.0, 0.0);
        frame();
        assert_top_at(-2.0);
        b3d_hide_entity(model);
        frame();
        b3d_show_entity(at(model, -1.0, 0.0, 0.0));
        frame();
        assert_top_at(1.0);

        b3d_init_physics();
        b3d_set_gravity(0.0, 0.0, 0.0);
        b3d_set_frame_time(0.1);
        let body = b3d_create_physics_body(top, BODY_SPHERE, 1.0, 1.0, 0.0, 0.0);
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        b3d_set_physics_body_velocity(body, -10.0, 0.0, 0.0);
        at(model, 0.0, 0.0, 0.0);
        frames(3);
        assert_within(b3d_get_drawn_position(top).x, -2.0, 0.2);
        assert_top_at(b3d_get_drawn_position(top).x);

        // The skin goes on as if the bone were there.
        b3d_free_entity(top);
        frame();
        assert_top_at(2.0);
        b3d_set_parent(sheet, Entity::WORLD);
        at(model, -1.0, 0.0, 0.0);
        frame();
        assert_top_at(1.0);
        b3d_free_entity(model);
        frame();
        assert_top_at(0.0);
    });
}

#[test]
fn a_skin_that_its_joints_mirror_is_lit_as_its_flattened_mesh_is() {
    off_screen(|_| {
        b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 20.0, 30.0, 0.0);
        let mut file = Fixture::skinned_square();
        let normals = bytes_of(&[0.6, 0.0, 0.8].repeat(4));
        file.primitive()["attributes"]["NORMAL"] = file.accessor(&normals, FLOAT, "VEC3", 4).into();
        file.json["materials"][0] = json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
        file.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
        let flattened = b3d_load_mesh(file.save_glb("mirrored-skin.glb"), 0);
        frame();
        let expected = color_at(0.0, 0.0);
        assert!(expected[0] > 100);
        b3d_free_entity(flattened);
        file.load_animated("mirrored-skin.glb");
        frame();
        assert_color_at(0.0, 0.0, expected);
    });
}

#[test]
fn clones_in_different_poses_share_one_mesh_and_their_draws_and_are_culled_where_their_bones_are() {
    off_screen(|_| {
        let source = figure::load([255.0; 3]);
        frame();
        let alone = b3d_render_stats();
        for number in 0..20 {
            let clone = at(b3d_clone_entity(source), number as f32 / 3.0 - 3.0, -1.0, 0.0);
            b3d_animate(clone, ["Walk", "Run"][number % 2], ANIMATE_LOOP, 1.0, 0.0);
            b3d_set_animation_time(clone, 0.1 * number as f32);
        }
        frame();
        let crowd = b3d_render_stats();
        assert_eq!((crowd.instances, crowd.draw_calls, crowd.mesh_bytes), (21, 2, alone.mesh_bytes));

        b3d_set_position(b3d_find_child(source, "Hips"), 0.0, 0.0, -100.0);
        frame();
        assert_eq!(b3d_render_stats().instances, 20);
        at(source, 0.0, 0.0, 100.0);
        frame();
        assert_eq!(b3d_render_stats().instances, 21);
    });
}

//! Morph targets.

use b3d_api::*;
use serde_json::json;

use crate::gltf_fixture::*;
use crate::support::*;

const WHITE: [u8; 3] = [255; 3];

/// "Wide" moves the right edge 2 m to the right, and the fourteenth target, "Up", moves all of it up by 20 m.
fn with_targets(mut file: Fixture) -> Fixture {
    file.morph_target("Wide", [[0.0; 3], [2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0; 3]]);
    (1..13).for_each(|_| file.morph_target("", [[0.0, 0.0, 1.0]; 4]));
    file.morph_target("Up", [[0.0, 20.0, 0.0]; 4]);
    file
}

#[test]
fn each_clone_has_its_own_weights_and_is_culled_and_picked_as_it_is_drawn() {
    off_screen(|camera| {
        for file in [Fixture::square(), Fixture::skinned_square()] {
            let model = at(with_targets(file).load_animated("morphs.glb"), -2.0, 2.5, 0.0);
            let names = b3d_morph_names(model);
            assert_eq!([&*names[0], &*names[1], &*names[13]], ["Wide", "target 1", "Up"]);
            frame();
            let draws = b3d_render_stats().draw_calls;
            let clone = at(b3d_clone_entity(model), -2.0, -22.5, 0.0);
            let mesh = b3d_get_children(clone)[0];
            b3d_set_morph_weight(model, "Wide", 0.5);
            b3d_set_morph_weight(mesh, "Wide", 2.0);
            b3d_set_morph_weight(clone, "Up", 1.0);
            frame();
            assert_eq!(
                [(0.8, 2.5), (1.2, 2.5), (3.8, -2.5), (4.2, -2.5)].map(|(x, y)| color_at(x, y)),
                [WHITE, BACKGROUND, WHITE, BACKGROUND]
            );
            assert_eq!(b3d_render_stats().draw_calls, draws);
            assert_near(b3d_get_mesh_bounds(clone).1, [6.0, 22.0, 0.0]);
            b3d_set_entity_collision_mode(mesh, COLLIDE_POLYGON);
            assert_eq!(b3d_camera_pick(camera, 55.0, 48.0).map(|hit| hit.entity), Some(mesh));
            b3d_set_morph_weight(clone, "Wide", 0.0);
            assert!(b3d_camera_pick(camera, 55.0, 48.0).is_none());
            let rigid = at(b3d_create_cube(), 50.0, 0.0, 0.0);
            b3d_add_mesh_level(mesh, rigid, 10.0);
            assert_blames("level");
            b3d_set_morph_weight(clone, "Smile", 0.0);
            assert_error("no morph target named \"Smile\"");
            [model, clone].into_iter().for_each(b3d_free_entity);
        }
    });
}

#[test]
fn a_clip_plays_weights_from_a_files_defaults() {
    off_screen(|_| {
        let mut file = Fixture::square();
        file.morph_target("Wide", [[0.0; 3], [2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0; 3]]);
        file.morph_target("Tall", [[0.0; 3], [0.0; 3], [0.0, 2.0, 0.0], [0.0, 2.0, 0.0]]);
        file.json["meshes"][0]["weights"] = json!([1, 0]);
        file.clip("Change", (0, "weights"), "LINEAR", &[0.0, 1.0], &[1.0, 0.0, 0.0, 1.0]);
        file.clip("Still", (0, "translation"), "STEP", &[0.0], &[0.0; 3]);
        let model = file.load_animated("morph-clip.glb");
        let assert_edges = |right: f32, top: f32| {
            frame();
            assert_eq!(
                [(right - 0.2, 0.0), (right + 0.2, 0.0), (0.0, top - 0.2), (0.0, top + 0.2)]
                    .map(|(x, y)| color_at(x, y)),
                [WHITE, BACKGROUND, WHITE, BACKGROUND]
            );
        };
        b3d_set_frame_time(0.25);
        assert_edges(4.0, 2.0);
        b3d_animate(model, "Change", ANIMATE_ONCE, 1.0, 0.0);
        assert_edges(3.5, 2.5);
        assert_edges(3.0, 3.0);
        assert_eq!(b3d_get_morph_weight(model, "Tall"), 0.5);
        b3d_animate(model, "Still", ANIMATE_LOOP, 1.0, 0.0);
        b3d_set_morph_weight(model, "Tall", 1.0);
        (0..3).for_each(|_| assert_edges(4.0, 4.0));
    });
}

#[test]
fn made_levels_keep_the_skin_and_the_targets() {
    off_screen(|camera| {
        // A triangle as a fan of 30, which is flat and so can be simplified.
        let mut file = Fixture::skinned_square();
        let corners =
            Vec::from_iter((0..31).map(|n| [n as f32 / 7.5 - 2.0, -2.0, 0.0]).chain([[2.0, 2.0, 0.0]]));
        let indices = Vec::from_iter((0..30).flat_map(|n| [n, n + 1, 31]));
        let attributes = json!({
            "POSITION": file.accessor(&bytes_of(corners.as_flattened()), FLOAT, "VEC3", 32),
            "JOINTS_0": file.accessor(&[1, 0, 0, 0].repeat(32), UNSIGNED_BYTE, "VEC4", 32),
            "WEIGHTS_0": file.accessor(&bytes_of(&[1.0, 0.0, 0.0, 0.0].repeat(32)), FLOAT, "VEC4", 32),
        });
        let target =
            json!({"POSITION": file.accessor(&bytes_of(&[2.0, 0.0, 0.0].repeat(32)), FLOAT, "VEC3", 32)});
        *file.primitive() = json!({"attributes": attributes, "indices": file.accessor(&indices, UNSIGNED_BYTE, "SCALAR", 90), "material": 0, "targets": [target]});
        let model = file.load_animated("posed-levels.glb");
        assert!(b3d_make_mesh_levels(model) > 0);
        b3d_set_camera_orthographic(camera, 10.0);
        b3d_set_morph_weight(model, "target 0", 1.0);
        b3d_translate_entity(b3d_find_child(model, "Top"), 0.0, 2.0, 0.0);
        frames(3);
        assert!(b3d_render_stats().triangles < 10);
        assert_eq!(
            [(3.5, 3.0), (1.0, 0.4), (1.5, -1.0)].map(|(x, y)| color_at(x, y)),
            [WHITE, WHITE, BACKGROUND]
        );
    });
}

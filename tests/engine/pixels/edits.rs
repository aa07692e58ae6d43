//! Meshes that are edited and merged while they are drawn.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube, picture};
use crate::gltf_fixture::Fixture;
use crate::support::*;

#[test]
fn a_mesh_that_is_edited_in_every_frame_looks_like_a_new_one() {
    off_screen(|_| {
        b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 30.0, 40.0, 0.0);
        for (segments, has_normal_map) in [(2, false), (40, false), (40, true)] {
            // It starts out of view, and one vertex at a time reaches in.
            let flag = b3d_create_plane(segments);
            b3d_rotate_mesh(flag, -90.0, 0.0, 0.0);
            b3d_position_mesh(flag, 0.0, 12.0, 0.0);
            if has_normal_map {
                b3d_set_entity_map(flag, MAP_NORMAL, b3d_create_texture(1, 1, &[128, 128, 255, 255]));
            }
            b3d_set_entity_fx(flag, FX_TWO_SIDED);
            let copy = at(b3d_copy_entity(flag), 2.0, 0.0, 0.5);
            for step in 0..6 {
                frame();
                let index = b3d_count_vertices(flag) - 1 - step % 3;
                b3d_set_vertex_position(
                    flag,
                    index,
                    3.0 - 3.0 * (step % 3) as f32,
                    -(step as f32),
                    0.3 * step as f32,
                );
                b3d_set_vertex_color(flag, index, 255.0, 40.0 * step as f32, 0.0, 1.0);
                b3d_update_normals(flag);
            }
            frame();
            let edited = picture();
            assert!(edited.iter().filter(|&&color| color != BACKGROUND).count() > 100);
            // Flipping sends it whole.
            (0..2).for_each(|_| b3d_flip_mesh(flag));
            frame();
            assert!(edited == picture(), "{segments} segments");
            [flag, copy].into_iter().for_each(b3d_free_entity);
        }
    });
}

#[test]
fn a_merged_mesh_looks_like_its_sources_in_a_draw_for_each_material() {
    off_screen(|_| {
        let (group, texture) = (b3d_create_pivot(), b3d_create_texture(16, 16, &quarters()));
        for column in 0..4 {
            let textured = glowing_cube(2.5 * column as f32 - 3.75, 3.0, [255; 3]);
            b3d_set_entity_texture(textured, texture);
            b3d_set_entity_uv(textured, 0.5, 1.0, 0.5 * column as f32, 0.0);
            let plain = glowing_cube(2.5 * column as f32 - 3.75, -3.5, [ORANGE, BLUE][column % 2]);
            [textured, plain].into_iter().for_each(|cube| b3d_set_parent(cube, group));
        }
        frame();
        let (apart, draws) = (picture(), b3d_render_stats().draw_calls);
        let merged = b3d_create_mesh();
        b3d_merge_mesh(merged, group);
        b3d_free_entity(group);
        frame();
        assert!(
            apart.concat().iter().zip(picture().concat()).all(|(apart, merged)| apart.abs_diff(merged) <= 2)
        );
        assert_eq!(b3d_render_stats().draw_calls, draws);

        (24..48).for_each(|index| b3d_set_vertex_color(merged, index, 0.0, 255.0, 0.0, 1.0));
        b3d_merge_mesh(merged, at(Fixture::textured_square().load("merged.glb"), 0.0, 0.0, 0.0));
        frame();
        (48 + 24..48 + 48).for_each(|index| b3d_set_vertex_color(merged, index, 255.0, 0.0, 0.0, 1.0));
        frame();
        assert_color_at(-3.75, -3.5, [0, 255, 0]);
        assert_color_at(-1.25, -3.5, [255, 0, 0]);
    });
}

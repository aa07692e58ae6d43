//! Terrains: their seams, edits, holes, layers and light.

use b3d_api::*;

use super::{BLUE, ORANGE, picture, pixels_where};
use crate::support::*;
use crate::terrains::terrain_of;

const WHITE: [u8; 3] = [255; 3];

/// Makes [`color_at`] take the world's X and Z.
pub(super) fn look_down(camera: Entity) {
    b3d_set_rotation(at(camera, 0.0, 30.0, 0.0), 90.0, 0.0, 0.0);
    b3d_set_camera_orthographic(camera, 10.0);
}

/// 40 × 40 cells that fill that view, with a `height` for each X and Z of the world.
fn filling(height: impl Fn(f32, f32) -> f32) -> Entity {
    let metres = |cells: i32| 0.25 * cells as f32 - 5.0;
    let terrain = at(terrain_of(40, 40, |column, row| height(metres(column), metres(row))), -5.0, 0.0, -5.0);
    b3d_set_scale(terrain, 0.25, 1.0, 0.25);
    terrain
}

fn plain([r, g, b]: [u8; 3]) -> Texture {
    b3d_create_texture(1, 1, &[r, g, b, 255])
}

#[test]
fn no_sky_shows_between_patches_of_any_levels_and_a_frame_draws_only_what_it_needs() {
    off_screen(|camera| {
        // Rough ground meets smooth where two roots of the quadtree do, so their levels differ by up to five.
        let mut random = fastrand::Rng::with_seed(3);
        let terrain = b3d_create_terrain(1100, 75);
        let heights = (0..141 * 76).map(|index| {
            let roughness = if index % 141 < 64 { 5.0 } else { 0.0 };
            0.4 * (0.3 * (index / 141) as f32).sin() + roughness * (random.f32() - 0.5)
        });
        b3d_set_terrain_heights(terrain, 960, 0, 141, &Vec::from_iter(heights));
        b3d_set_terrain_hole(terrain, 0, 0, true);
        b3d_set_entity_fx(terrain, FX_FULL_BRIGHT);
        b3d_set_camera_fov(camera, 50.0);
        let mut triangles = Vec::new();
        for tolerance in [0.0, 3.0, 12.0, 25.0, 60.0, 1000.0] {
            b3d_set_terrain_tolerance(terrain, tolerance);
            for (x, z, yaw) in
                [(1031.0, 37.0, 80.0), (1000.0, 26.0, 30.0), (990.0, 42.0, 200.0), (1018.0, 30.0, -70.0)]
            {
                b3d_set_rotation(at(camera, x, 8.0, z), 58.0, yaw, 0.0);
                frame();
                assert_eq!(pixels_where(|color| color != WHITE), [], "at {tolerance} pixels, from {x}");
            }
            triangles.push(b3d_render_stats().triangles);
        }
        // A patch has 2,304 triangles, and the whole terrain 165,000.
        assert!(triangles[0] <= 8 * 2304 && triangles[5] == 2 * 2304, "{triangles:?}");

        // A spike is drawn once it is taller than the tolerance.
        b3d_set_terrain_height(terrain, 501, 3, 6.0);
        b3d_set_rotation(at(camera, 501.0, 1.0, -10.0), 0.0, 0.0, 0.0);
        for (tolerance, is_drawn) in [(1000.0, false), (2.0, true)] {
            b3d_set_terrain_tolerance(terrain, tolerance);
            frame();
            assert_eq!(color_at(0.0, 1.0) == WHITE, is_drawn);
        }

        // Each camera has its own levels.
        let second = b3d_copy_entity(camera);
        b3d_set_camera_viewport(camera, 0, 0, SIDE / 2, SIDE);
        b3d_set_camera_viewport(second, SIDE / 2, 0, SIDE / 2, SIDE);
        b3d_set_camera_level_tolerance(second, 100.0);
        frame();
        assert_eq!([color_at(-2.5, 1.0), color_at(2.5, 1.0)], [WHITE, BACKGROUND]);
    });
}

#[test]
fn layers_show_by_height_slope_and_splat_map_and_edits_show_in_the_next_frame() {
    off_screen(|camera| {
        look_down(camera);
        // A ramp of 63° rises from X = 0 to a plateau at X = 2.
        let terrain = filling(|x, _| 2.0 * x.clamp(0.0, 2.0));
        b3d_set_entity_fx(terrain, FX_FULL_BRIGHT);
        let (grey, green) = ([90; 3], [0, 200, 0]);
        for (layer, color) in [(0, grey), (1, green), (2, WHITE), (4, ORANGE), (5, BLUE)] {
            b3d_set_terrain_layer(terrain, layer, plain(color), 1.0);
        }
        b3d_set_terrain_layer_splat(terrain, 1, SPLAT_GREEN);
        b3d_set_terrain_layer_splat(terrain, 2, SPLAT_ALPHA);
        b3d_set_terrain_layer_heights(terrain, 4, 3.5, 9.0, 0.1);
        b3d_set_terrain_layer_slopes(terrain, 5, 55.0, 70.0, 5.0);
        // From the far edge: all green, nothing, and half each of green and alpha.
        let rows = [[0, 255, 0, 0], [0; 4], [0, 128, 0, 127]].map(|texel| texel.repeat(4)).concat();
        let splat = b3d_create_texture(1, 12, &rows);
        b3d_set_terrain_splat_map(terrain, splat);
        b3d_set_terrain_hole(terrain, 8, 20, true);
        b3d_set_terrain_hole(terrain, 8, 20, false);
        frame();
        for (x, z, color) in [
            (-3.0, 4.0, green),
            (-3.0, 0.0, grey),
            (-3.0, -4.0, [187, 230, 187]),
            (1.0, 4.0, BLUE),
            (4.0, 4.0, ORANGE),
        ] {
            assert_color_at(x, z, color);
        }

        b3d_init_physics();
        let before = (b3d_save_physics(), picture());
        b3d_set_terrain_heights(terrain, 4, 16, 9, &[3.75; 81]);
        frame();
        assert_color_at(-3.0, 0.0, ORANGE);
        b3d_restore_physics(before.0);
        frame();
        assert!(picture() == before.1);

        b3d_set_texture_pixels(splat, 0, 0, 1, 12, &[0, 0, 0, 255].repeat(12));
        b3d_set_terrain_layer_slopes(terrain, 5, 70.0, 90.0, 5.0);
        frame();
        assert_color_at(-3.0, 4.0, WHITE);
        assert_color_at(1.0, 4.0, WHITE);

        // A layer's texture lies as a map does, and repeats at its size in metres.
        b3d_clear_terrain_splat_map(terrain);
        [2, 4, 5].into_iter().for_each(|layer| b3d_clear_terrain_layer(terrain, layer));
        b3d_set_terrain_layer(terrain, 0, b3d_create_texture(16, 16, &quarters()), 5.0);
        // These cells are in two patches.
        (0..64).for_each(|cell| b3d_set_terrain_hole(terrain, 28 + cell % 8, 32 + cell / 8, true));
        frame();
        assert_color_at(1.25, -1.25, [255, 0, 0]);
        assert_color_at(-1.25, 1.25, WHITE);
        assert_color_at(1.25, 1.25, [0, 0, 255]);
        assert_color_at(2.5, 4.0, BACKGROUND);
        assert_color_at(3.5, 4.0, BACKGROUND);
        b3d_set_terrain_layer_splat(terrain, 1, SPLAT_NONE);
        frame();
        assert_color_at(-3.0, 0.0, green);
    });
}

#[test]
fn a_terrain_takes_a_texture_a_shader_alpha_and_fog_and_is_copied_hidden_and_freed() {
    off_screen(|camera| {
        look_down(camera);
        frame();
        let unused = b3d_render_stats().mesh_bytes;
        let terrain = filling(|_, _| 0.0);
        b3d_set_entity_fx(terrain, FX_FULL_BRIGHT);
        b3d_set_entity_texture(terrain, b3d_create_texture(16, 16, &quarters()));
        frame();
        assert_quarters();

        // A mirrored copy of the right half, and the terrain itself on the left.
        let copy = at(b3d_copy_entity(terrain), 10.0, 0.0, -5.0);
        b3d_set_scale(copy, -0.25, 1.0, 0.25);
        at(terrain, -10.0, 0.0, -5.0);
        frame();
        assert_color_at(-2.0, 2.0, [0, 255, 0]);
        assert_color_at(2.0, 2.0, [0, 255, 0]);

        b3d_hide_entity(copy);
        let shader = "fn surface(s: Surface) -> Surface { var t = s; t.color = t.color.gbr; return t; }";
        b3d_set_entity_shader(terrain, b3d_create_shader(shader));
        b3d_set_entity_alpha(terrain, 0.5);
        b3d_set_camera_clear_color(camera, 0.0, 0.0, 0.0);
        b3d_set_camera_fog(camera, 0.0, 60.0, 0.0, 0.0, 255.0);
        frame();
        assert_color_at(-2.0, 2.0, [137, 0, 137]);
        assert_color_at(2.0, 2.0, [0; 3]);

        [terrain, copy].into_iter().for_each(b3d_free_entity);
        frame();
        assert_eq!(b3d_render_stats().mesh_bytes, unused);
    });
}

#[test]
fn a_terrain_casts_and_receives_shadows_and_its_shading_is_the_same_at_every_level() {
    off_screen(|camera| {
        look_down(camera);
        b3d_set_camera_ambient_occlusion(camera, 0.0, 0.0);
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        b3d_set_shadow_distance(40.0);
        let sun = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_rotation(sun, 45.0, -90.0, 0.0);
        // A wall 3 m high casts its shadow along +X. It has a gap of holes around Z = 0.
        let terrain = filling(|x, _| if (-3.0..=-2.0).contains(&x) { 3.0 } else { 0.0 });
        (0..48).for_each(|cell| b3d_set_terrain_hole(terrain, 7 + cell % 6, 16 + cell / 6, true));
        let layer_map = |[x, y, z]: [u8; 3]| b3d_set_terrain_layer_normal_map(terrain, 0, plain([x, y, z]));
        b3d_set_terrain_layer(terrain, 0, plain(WHITE), 1.0);
        layer_map([128, 128, 255]);
        frame();
        let lit = color_at(3.0, 3.0);
        assert!(lit[0] > 200);
        assert_color_at(-0.5, 3.0, [0; 3]);
        assert_color_at(-0.5, 0.0, lit);

        // Tilted 45° away from the sun.
        layer_map([218, 128, 218]);
        frame();
        assert!(color_at(3.0, 3.0)[0] < 20);
        b3d_clear_terrain_layer_normal_map(terrain, 0);
        b3d_free_entity(terrain);

        let hills = filling(|x, z| 0.5 * (2.0 * x).sin() * z.cos());
        b3d_set_light_shadows(sun, false);
        // A cell is then two pixels wide, so no rasteriser rounds a vertex.
        b3d_set_camera_orthographic(camera, 8.0);
        let [(fine, many), (coarse, few)] = [0.0, 1000.0].map(|tolerance| {
            b3d_set_terrain_tolerance(hills, tolerance);
            frame();
            (picture().concat(), b3d_render_stats().triangles)
        });
        assert!(many > few && fine.iter().max().unwrap() - fine.iter().min().unwrap() > 100);
        assert!(fine.iter().zip(coarse).all(|(fine, coarse)| fine.abs_diff(coarse) <= 1));
    });
}

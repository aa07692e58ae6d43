//! Parts of images, sprites, and textures whose pixels change.

use b3d_api::*;

use super::{ORANGE, glowing_cube, pixels_where};
use crate::support::*;

#[test]
fn a_part_is_stretched_and_tinted_with_none_of_its_neighbours() {
    off_screen(|_| {
        let atlas = b3d_create_texture(16, 16, &quarters());
        b3d_draw_image_part(atlas, [8.0, 0.0, 8.0, 8.0], 0.0, 0.0, 64.0, 32.0);
        b3d_set_color(230.0, 120.0, 40.0, 1.0);
        b3d_draw_image_part(atlas, [8.0; 4], 0.0, 32.0, 64.0, 32.0);
        b3d_flip();
        assert_eq!(
            [[0, 255, 0], ORANGE].map(|expected| pixels_where(|color| color == expected).len()),
            [2048; 2]
        );
        for (width, height) in [(7.0, 7.0), (3.0, 3.0), (1.0, 1.0), (2.0, 40.0)] {
            b3d_draw_image_part(atlas, [8.0; 4], 5.0, 5.0, width, height);
            b3d_flip();
            assert_eq!(pixels_where(|color| color == ORANGE).len() as f32, width * height);
        }
        b3d_draw_image_part(atlas, [8.0, 8.0, 9.0, 8.0], 0.0, 0.0, 1.0, 1.0);
        assert_blames("part");
    });
}

#[test]
fn a_sprite_turns_clockwise_about_its_centre() {
    off_screen(|_| {
        let atlas = b3d_create_texture(16, 16, &quarters());
        b3d_draw_sprite(atlas, [0.0, 0.0, 16.0, 16.0], 32.0, 32.0, 60.0, 20.0, 90.0);
        b3d_flip();
        assert_color_at(1.0, 4.0, [255, 0, 0]);
        assert_color_at(1.0, -4.0, [0, 255, 0]);
        assert_color_at(-1.0, 4.0, [0, 0, 255]);
        assert_eq!(pixels_where(|color| color != [0; 3]).len(), 1200);
    });
}

#[test]
fn ten_thousand_sprites_from_one_atlas_take_one_draw_with_text_and_shapes_among_them() {
    off_screen(|_| {
        let atlas = b3d_create_texture(16, 16, &quarters());
        for index in 0..10_000 {
            let (x, y) = ((index % 100) as f32 * 0.64, (index / 100) as f32 * 0.64);
            let [left, top] = [x, y].map(|at| if at < 32.0 { 0.0 } else { 8.0 });
            if index % 1000 == 0 {
                b3d_text(0.0, 0.0, ".");
                b3d_oval(0.0, 0.0, 3.0, 3.0);
            }
            b3d_draw_sprite(atlas, [left, top, 8.0, 8.0], x, y, 3.0, 3.0, index as f32);
        }
        b3d_flip();
        assert_quarters();
        assert_eq!(b3d_render_stats().draw_calls, 1);
    });
}

#[test]
fn changed_pixels_show_on_an_entity_and_in_the_overlay_and_may_make_it_transparent() {
    off_screen(|_| {
        let (texture, cube) = (b3d_create_texture(16, 16, &[255; 1024]), glowing_cube(0.0, 0.0, [255; 3]));
        b3d_set_entity_texture(cube, texture);
        frame();

        for (texel, seen) in
            [([230, 120, 40, 255], ORANGE), ([0; 4], BACKGROUND), ([9, 9, 200, 255], [9, 9, 200])]
        {
            b3d_set_texture_pixels(texture, 0, 0, 16, 16, &texel.repeat(256));
            b3d_draw_image(texture, 0.0, 0.0);
            frame();
            assert_color_at(0.0, 0.0, seen);
            assert_color_at(-4.0, 4.0, seen);
            assert_eq!(b3d_get_texture_pixels(texture, 15, 15, 1, 1), texel);
        }
        let [early, late] = [(); 2].map(|()| {
            for _ in 0..20 {
                b3d_set_texture_pixels(texture, 3, 3, 1, 1, &[255; 4]);
                frame();
            }
            b3d_render_stats().gpu_bytes
        });
        assert_eq!(early, late);
        b3d_set_texture_pixels(texture, 15, 0, 2, 1, &[0; 8]);
        assert_blames("width");
        b3d_set_texture_pixels(texture, 0, 0, 2, 1, &[0; 4]);
        assert_blames("rgba");
    });
}

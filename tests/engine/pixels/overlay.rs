//! Text, rectangles and images.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube, pixels_where};
use crate::support::*;

#[test]
fn rectangles_lie_over_the_world_in_order_blend_by_alpha_and_last_one_frame() {
    off_screen(|_| {
        glowing_cube(0.0, 0.0, BLUE);
        b3d_set_color(230.0, 120.0, 40.0, 1.0);
        b3d_rect(30.0, 31.0, 3.0, 2.0);
        b3d_render_world();
        b3d_set_color(0.0, 0.0, 0.0, 0.75);
        b3d_rect(32.0, 0.0, 32.0, 64.0);
        b3d_flip();
        assert_eq!(pixels_where(|color| color == ORANGE), [(30, 31), (31, 31), (30, 32), (31, 32)]);
        // A quarter of each sRGB value is left, as in a paint program.
        assert_color_at(0.0, 0.0, [58, 30, 10]);
        frame();
        assert_color_at(0.0, 0.0, BLUE);
    });
}

#[test]
fn text_is_smooth_and_fills_the_box_that_it_measures() {
    off_screen(|_| {
        b3d_set_text_size(24.0);
        let (width, height) = b3d_measure_text("ΩЖ\nép");
        b3d_text(10.0, 8.0, "ΩЖ\nép");
        b3d_flip();
        let inked =
            pixels_where(|[red, ..]| red > 0).into_iter().map(|(x, y)| Vec3::new(x as f32, y as f32, 0.0));
        let (least, most) =
            inked.fold((Vec3::MAX, Vec3::MIN), |(least, most), at| (least.min(at), most.max(at)));
        assert_eq!(height, 48.0);
        // Capitals start a sixth of the way down a line.
        assert!(least.abs_diff_eq(Vec3::new(11.0, 12.0, 0.0), 1.0), "{least}");
        assert!(most.abs_diff_eq(Vec3::new(8.5 + width, 6.5 + height, 0.0), 1.5), "{most}, {width}");
        assert!(pixels_where(|[red, ..]| (60..200).contains(&red)).len() > 20);
    });
}

#[test]
fn an_image_keeps_its_size_and_colours_even_if_it_is_freed_before_the_flip() {
    off_screen(|_| {
        let texture = b3d_create_texture(16, 16, &quarters());
        b3d_set_color(230.0, 120.0, 40.0, 1.0);
        b3d_draw_image(texture, 24.0, 24.0);
        b3d_draw_image_tinted(texture, 44.0, 44.0, 20.0, 20.0);
        b3d_free_texture(texture);
        frame();
        assert_quarters();
        assert_eq!(pixels_where(|color| color == [255; 3]).len(), 64);
        assert_color_at(4.5, -4.5, ORANGE);
        b3d_draw_image(texture, 0.0, 0.0);
        assert_error("`texture`");
    });
}

#[test]
fn without_graphics_the_overlay_draws_nothing_and_still_checks_its_arguments() {
    b3d_text(0.0, 0.0, "unseen");
    b3d_rect(0.0, 0.0, 5.0, 5.0);
    b3d_draw_image(b3d_create_texture(1, 1, &[0; 4]), 0.0, 0.0);
    assert_no_error();
    b3d_text(f32::NAN, 0.0, "");
    assert_error("`x`");
    b3d_rect(0.0, 0.0, 1.0, f32::INFINITY);
    assert_error("`height`");
    b3d_set_color(0.0, 0.0, 0.0, f32::NAN);
    assert_error("`alpha`");
    b3d_set_text_size(0.0);
    assert_error("`pixels`");
    assert_eq!(b3d_measure_text("a").1, 18.0);
}

#[test]
fn each_line_is_aligned_on_the_position_in_the_font_that_it_had_when_it_was_written() {
    off_screen(|_| {
        for (align, share) in [(ALIGN_LEFT, 0.0), (ALIGN_CENTER, 0.5), (ALIGN_RIGHT, 1.0)] {
            b3d_set_font(crate::fonts::monospace("aligned"));
            b3d_set_text_align(align);
            let letter = b3d_measure_text("█").0;
            b3d_text(32.0, 0.0, "███\n█");
            b3d_free_font(b3d_get_font());
            b3d_flip();
            for (row, width) in [(9, 3.0 * letter), (27, letter)] {
                let inked = Vec::from_iter((0..SIDE).filter(|&x| b3d_read_pixel(x, row)[0] > 127));
                assert_within(inked[0] as f32, 32.0 - share * width, 1.0);
                assert_within(inked.len() as f32, width, 1.5);
            }
            assert_eq!(b3d_get_text_align(), align);
        }
    });
}

#[test]
fn half_black_over_white_is_mid_grey_for_a_shape_and_for_an_image() {
    off_screen(|_| {
        b3d_rect(0.0, 0.0, 64.0, 64.0);
        b3d_draw_image(b3d_create_texture(1, 1, &[0, 0, 0, 128]), 32.0, 32.0);
        b3d_set_color(0.0, 0.0, 0.0, 0.5);
        b3d_rect(0.0, 0.0, 20.0, 64.0);
        b3d_flip();
        [0.0, -4.0].into_iter().for_each(|x| assert_color_at(x, 0.0, [128; 3]));
    });
}

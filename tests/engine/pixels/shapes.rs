//! Ovals, rounded rectangles, lines, outlines and clipping.

use std::f32::consts::PI;

use b3d_api::*;

use super::pixels_where;
use crate::support::*;

/// Flips, and adds up how much of each pixel is white.
fn area() -> f32 {
    b3d_flip();
    (0..SIDE * SIDE).map(|pixel| f32::from(b3d_read_pixel(pixel % SIDE, pixel / SIDE)[0]) / 255.0).sum()
}

#[test]
fn each_shape_covers_its_area_filled_or_hollow() {
    off_screen(|_| {
        let shapes: [(f32, &dyn Fn(), f32); 9] = [
            (0.0, &|| b3d_oval(2.0, 2.3, 60.0, 20.0), PI * 300.0),
            (0.0, &|| b3d_oval(-2000.0, 32.0, 4064.0, 4064.0), 64.0 * 32.0 - 5.4),
            (3.0, &|| b3d_oval(2.0, 2.0, 60.0, 60.0), PI * (900.0 - 729.0)),
            (2.0, &|| b3d_rect(4.0, 4.0, 40.0, 20.0), 800.0 - 36.0 * 16.0),
            (50.0, &|| b3d_rect(44.0, 4.0, -40.0, 20.0), 800.0),
            (0.0, &|| b3d_rounded_rect(2.0, 2.0, 50.0, 40.0, 15.0), 2000.0 - (4.0 - PI) * 225.0),
            (0.0, &|| b3d_rounded_rect(2.0, 2.0, 50.0, 20.0, 999.0), 600.0 + PI * 100.0),
            (0.0, &|| b3d_line(10.0, 10.0, 40.0, 50.0, 6.0), 300.0 + PI * 9.0),
            (0.0, &|| b3d_line(-1000.0, 9.5, 1000.0, 9.5, 1.0), 64.0),
        ];
        for (outline, draw, expected) in shapes {
            b3d_set_outline(outline);
            draw();
            assert_within(area(), expected, 0.01 * expected);
            assert_eq!(b3d_get_outline(), outline);
        }
    });
}

#[test]
fn a_clip_cuts_what_follows_it_until_it_is_cleared_or_the_frame_ends() {
    off_screen(|_| {
        b3d_rect(0.0, 0.0, 1.0, 1.0);
        b3d_set_clip(10.0, 20.0, 2.0, 1.0);
        b3d_oval(-50.0, -50.0, 200.0, 200.0);
        b3d_text(30.0, 30.0, "cut");
        b3d_clear_clip();
        b3d_rect(63.0, 63.0, 1.0, 1.0);
        b3d_set_clip(-9.0, -9.0, 5.0, 5.0);
        b3d_rect(0.0, 0.0, 64.0, 64.0);
        assert_eq!(b3d_get_clip(), Some([-9.0, -9.0, 5.0, 5.0]));
        b3d_flip();
        assert_eq!(pixels_where(|[red, ..]| red > 0), [(0, 0), (10, 20), (11, 20), (63, 63)]);
        b3d_rect(0.0, 0.0, 64.0, 64.0);
        assert_eq!((b3d_get_clip(), area()), (None, 4096.0));
    });
}

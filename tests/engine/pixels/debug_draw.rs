//! Lines in the world: those that show the physics, and the program's own.

use b3d_api::*;

use super::pixels_where;
use crate::support::*;

/// The pixels that are far stronger in the channels marked 1 than in the others.
fn hued(channels: [u8; 3]) -> Vec<(i32, i32)> {
    pixels_where(|color| {
        let marked =
            |mark| color.into_iter().zip(channels).filter(move |it| it.1 == mark).map(|it| i32::from(it.0));
        marked(1).min().unwrap() > marked(0).max().unwrap() + 70
    })
}

#[test]
fn every_kind_of_shape_is_outlined_where_its_body_is_until_the_lines_are_turned_off() {
    off_screen(|camera| {
        // From far off, so that perspective is slight.
        b3d_set_position(camera, 0.0, 0.0, -500.0);
        b3d_set_camera_fov(camera, 2.0 * 0.01_f32.atan().to_degrees());
        b3d_init_physics();
        b3d_set_gravity(0.0, 0.0, 0.0);
        b3d_set_physics_debug_draw(true);
        let entity = at(b3d_create_cube(), 2.0, 1.0, 0.0);
        b3d_set_scale(entity, 2.0, 2.0, 2.0);
        b3d_hide_entity(entity);
        for shape in BODY_BOX..=BODY_COMPOUND {
            let body = b3d_create_physics_body(entity, shape, 1.0, 2.0, 2.0, 2.0);
            if shape == BODY_COMPOUND {
                b3d_add_physics_body_shape(body, BODY_BOX, [2.0; 3], Vec3::ZERO, Vec3::ZERO);
            }
            frame();
            let (xs, ys): (Vec<_>, Vec<_>) = hued([0, 1, 0]).into_iter().unzip();
            let bounds = [xs.iter().min(), xs.iter().max(), ys.iter().min(), ys.iter().max()];
            for (found, metres) in bounds.into_iter().zip([0.0, 4.0, -3.0, 1.0]) {
                assert_within(*found.unwrap() as f32 + 0.5, 32.0 + 6.4 * metres, 1.0);
            }
        }
        b3d_set_physics_debug_draw(false);
        frame();
        assert_eq!(pixels_where(|color| color != BACKGROUND), []);
    });
}

#[test]
fn contacts_joints_and_sleep_each_have_their_colour() {
    off_screen(|camera| {
        b3d_set_camera_fov(camera, 20.0);
        block(0.0, [9.0, 1.0, 1.0], [0.0, -1.0, 0.0]);
        let (_, body) = block(1.0, [0.5; 3], [0.0, -0.25, 0.0]);
        b3d_create_pin_joint(Body::WORLD, body, [0.0, 0.5, 0.0]);
        b3d_set_physics_debug_draw(true);
        (0..3).for_each(|_| b3d_step_physics());
        frame();
        let (green, blue, red, magenta) = ([0, 1, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]);
        assert!(!hued(green).is_empty() && hued(blue).is_empty());
        // The floor's top is at row 50, and the anchor at row 14.
        assert!(!hued(red).is_empty() && hued(red).iter().all(|&(_, y)| (45..56).contains(&y)));
        assert!(hued(magenta).iter().any(|&(x, y)| x > 33 && (13..=14).contains(&y)));

        (0..120).for_each(|_| b3d_step_physics());
        frame();
        assert!(b3d_is_physics_body_sleeping(body) && hued(green).is_empty() && !hued(blue).is_empty());
    });
}

#[test]
fn a_line_shows_in_the_next_draw_of_the_world_and_in_no_other() {
    off_screen(|_| {
        // Along the middle of row 32, from column 16 to 48.
        let line = || b3d_line_3d([-2.5, -5.0 / 64.0, 0.0], [2.5, -5.0 / 64.0, 0.0]);
        let is_shown = || {
            frame();
            let red = hued([1, 0, 0]);
            assert!(red.iter().all(|&(x, y)| (15..=48).contains(&x) && y == 32), "{red:?}");
            red.len() >= 30
        };
        b3d_set_color(255.0, 0.0, 0.0, 1.0);
        line();
        b3d_set_color(0.0, 255.0, 0.0, 1.0);
        assert_eq!([is_shown(), is_shown()], [true, false]);

        b3d_set_color(255.0, 0.0, 0.0, 1.0);
        b3d_render_world();
        line();
        b3d_flip();
        assert!(is_shown());

        line();
        b3d_flip();
        assert!(!is_shown());
    });
}

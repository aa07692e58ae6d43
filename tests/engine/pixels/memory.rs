//! GPU memory: freeing it, and running out.

use b3d_api::*;

use super::{ORANGE, glowing_cube};
use crate::support::*;

fn plain_texture(side: i32, [r, g, b]: [u8; 3]) -> Texture {
    b3d_create_texture(side, side, &[r, g, b, 255].repeat((side * side) as usize))
}

#[test]
fn meshes_and_textures_that_come_and_go_leave_memory_flat() {
    off_screen(|_| {
        let most_in_frames = |count| {
            let bytes = (0..count).map(|_| {
                let (cube, textures) =
                    (glowing_cube(0.0, 0.0, [255; 3]), [(); 2].map(|()| plain_texture(64, ORANGE)));
                b3d_set_vertex_position(cube, 0, 0.0, 0.0, 0.0);
                b3d_set_entity_texture(cube, textures[0]);
                b3d_draw_image(textures[1], 60.0, 60.0);
                textures.into_iter().for_each(b3d_free_texture);
                frame();
                b3d_free_entity(cube);
                b3d_render_stats().gpu_bytes
            });
            bytes.max()
        };
        let early = most_in_frames(20);
        assert!(most_in_frames(80) <= early);
    });
}

#[test]
fn what_does_not_fit_is_an_error_and_is_drawn_once_there_is_room() {
    off_screen(|_| {
        b3d_set_gpu_memory_limit(1);
        assert!(b3d_graphics_3d(2000, 2000, GRAPHICS_OFFSCREEN).is_err());
        assert_error("out of graphics memory");
        assert_eq!(b3d_graphics_width(), SIDE);

        // Each takes 5.3 MiB, and 4 more of staging memory during its upload.
        b3d_set_gpu_memory_limit(13);
        b3d_graphics_3d(SIDE, SIDE, GRAPHICS_OFFSCREEN).unwrap();
        let [first, _] = [-3.0, 3.0].map(|x| {
            let (cube, texture) = (glowing_cube(x, 0.0, [255; 3]), plain_texture(1024, ORANGE));
            b3d_set_entity_texture(cube, texture);
            b3d_free_texture(texture);
            frames(12);
            cube
        });
        assert_error("out of graphics memory");
        assert_color_at(-3.0, 0.0, ORANGE);
        assert_color_at(3.0, 0.0, BACKGROUND);

        b3d_free_entity(first);
        frames(12);
        b3d_last_error();
        frame();
        assert_color_at(3.0, 0.0, ORANGE);
        assert!(b3d_running());
    });
}

#[test]
fn a_render_texture_that_does_not_fit_leaves_the_screen_drawn_and_an_idle_one_keeps_only_its_picture() {
    off_screen(|camera| {
        b3d_set_gpu_memory_limit(24);
        b3d_graphics_3d(SIDE, SIDE, GRAPHICS_OFFSCREEN).unwrap();
        glowing_cube(0.0, 0.0, ORANGE);
        frames(4);
        let (before, remote) = (b3d_render_stats().gpu_bytes, b3d_copy_entity(camera));
        // Its attachments take 32 bytes a pixel.
        b3d_set_camera_target(remote, b3d_create_render_texture(1024, 1024));
        frame();
        assert_error("out of graphics memory");
        assert_color_at(0.0, 0.0, ORANGE);

        b3d_hide_entity(remote);
        frames(8);
        let (portrait, picture) = (b3d_copy_entity(camera), b3d_create_render_texture(512, 512));
        b3d_set_camera_target(portrait, picture);
        frame();
        b3d_hide_entity(portrait);
        let drawing = b3d_render_stats().gpu_bytes;
        frames(40);
        assert!(before < drawing && b3d_render_stats().gpu_bytes < drawing - 30 * 512 * 512);
        assert_eq!(b3d_get_texture_pixels(picture, 256, 256, 1, 1)[..3], ORANGE);
    });
}

//! Cameras that draw on textures, project in parallel, see some layers or clear nothing, and the order of entities.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube, pixels_where};
use crate::support::*;

#[test]
fn a_camera_draws_on_a_texture_that_a_mesh_the_overlay_and_the_program_read_in_the_same_frame() {
    off_screen(|camera| {
        let (picture, remote) =
            (b3d_create_render_texture(16, 8), at(b3d_copy_entity(camera), 500.0, 0.0, -2.0));
        b3d_set_camera_target(remote, picture);
        assert_eq!([remote, camera].map(b3d_get_camera_target), [picture, Texture::NULL]);
        b3d_set_camera_clear_color(remote, 0.0, 60.0, 200.0);
        // It fills the top of the left half.
        glowing_cube(498.0, 1.0, ORANGE);
        let monitor = at(glowing_cube(0.0, 0.0, [255; 3]), 0.0, 0.0, 4.0);
        b3d_set_scale(monitor, 4.0, 4.0, 4.0);
        b3d_set_entity_texture(monitor, picture);
        b3d_render_world();
        b3d_draw_image(picture, 48.0, 56.0);
        b3d_flip();
        assert_color_at(-2.0, 2.0, ORANGE);
        assert_color_at(-2.0, -2.0, BLUE);
        assert_color_at(2.0, 2.0, BLUE);
        assert_eq!(b3d_read_pixel(51, 57), [230, 120, 40, 255]);
        assert_eq!(b3d_get_texture_pixels(picture, 3, 1, 1, 1), [230, 120, 40, 255]);
        assert_eq!(b3d_camera_project(remote, 500.0, 0.0, 0.0), Some((8.0, 4.0)));

        b3d_hide_entity(remote);
        b3d_set_camera_clear_color(remote, 0.0, 0.0, 0.0);
        frame();
        assert_color_at(2.0, 2.0, BLUE);
        b3d_show_entity(remote);
        b3d_clear_camera_target(remote);
        frame();
        assert_color_at(2.0, 2.0, [0; 3]);

        b3d_set_camera_target(remote, b3d_create_texture(1, 1, &[0; 4]));
        assert_error("not from b3d_create_render_texture");
        b3d_set_texture_pixels(picture, 0, 0, 1, 1, &[0; 4]);
        assert_error("cannot be edited");
    });
}

#[test]
fn an_orthographic_camera_draws_projects_and_picks_alike_at_any_distance() {
    off_screen(|camera| {
        b3d_set_camera_orthographic(camera, 10.0);
        assert_eq!(b3d_get_camera_orthographic(camera), 10.0);
        let cube = glowing_cube(0.0, 0.0, ORANGE);
        for distance in [1.0, 800.0] {
            b3d_set_position(cube, 2.5, 2.5, distance);
            frame();
            // Its 2 m are 12.8 pixels, of which 12 are wholly covered.
            assert_eq!(pixels_where(|color| color == ORANGE).len(), 144);
            assert_eq!(b3d_camera_project(camera, 2.5, 2.5, distance), Some((48.0, 16.0)));
        }
        let (origin, direction) = b3d_camera_ray(camera, 48.0, 16.0).unwrap();
        assert_near(origin.with_z(0.0), [2.5, 2.5, 0.0]);
        assert_near(direction.normalize(), Vec3::Z);
        b3d_set_camera_orthographic(camera, 0.0);
        frame();
        assert_color_at(2.5, 2.5, BACKGROUND);
    });
}

#[test]
fn a_camera_sees_its_own_layers_and_may_draw_over_an_older_one() {
    off_screen(|camera| {
        glowing_cube(-0.5, 0.0, ORANGE);
        let (group, far) = (b3d_create_pivot(), at(glowing_cube(0.0, 0.0, BLUE), 1.0, 0.0, 3.0));
        b3d_set_parent(far, group);
        b3d_set_entity_view_layers(group, 4);
        b3d_set_camera_view_layers(camera, 3);
        assert_eq!(
            (b3d_get_entity_view_layers(b3d_copy_entity(far)), b3d_get_camera_view_layers(camera)),
            (4, 3)
        );
        frame();
        assert_color_at(1.0, 0.0, BACKGROUND);

        let second = b3d_copy_entity(camera);
        b3d_set_camera_view_layers(second, 4);
        for (mode, left, middle) in [
            ((true, true), BACKGROUND, BLUE),
            ((false, true), ORANGE, BLUE),
            ((false, false), ORANGE, ORANGE),
        ] {
            b3d_set_camera_clear_mode(second, mode.0, mode.1);
            assert_eq!(b3d_get_camera_clear_mode(second), mode);
            frame();
            assert_color_at(-1.0, 0.0, left);
            assert_color_at(0.25, 0.0, middle);
            assert_color_at(1.0, 0.0, BLUE);
        }
    });
}

#[test]
fn a_lower_order_is_in_front_at_any_distance() {
    off_screen(|_| {
        let (wall, gun) = (glowing_cube(0.0, 0.0, ORANGE), at(glowing_cube(0.0, 0.0, BLUE), 0.0, 0.0, 9.0));
        for (orders, expected) in [([0, 0], ORANGE), ([0, -1], BLUE), ([1, 0], BLUE), ([-7, -7], ORANGE)] {
            b3d_set_entity_order(wall, orders[0]);
            b3d_set_entity_order(gun, orders[1]);
            assert_eq!([wall, gun].map(b3d_get_entity_order), orders);
            frame();
            assert_color_at(0.0, 0.0, expected);
        }
        b3d_set_entity_order(b3d_create_pivot(), 1);
        assert_blames("entity");
    });
}

#[test]
fn a_wireframe_has_edges_and_no_faces() {
    off_screen(|camera| {
        b3d_set_scale(glowing_cube(0.0, 0.0, ORANGE), 3.0, 3.0, 1.0);
        b3d_set_camera_wireframe(camera, true);
        assert!(b3d_get_camera_wireframe(camera));
        frame();
        assert_color_at(0.0, 1.5, BACKGROUND);
        assert_ne!(color_at(0.0, 3.0), BACKGROUND);
    });
}

#[test]
fn exposure_and_the_tone_map_apply_to_light_and_not_to_given_colours() {
    off_screen(|camera| {
        at(b3d_create_cube(), 0.0, 0.0, 1.0);
        glowing_cube(3.0, 0.0, ORANGE);
        // A quarter, and a half, are 137 and 188 in sRGB.
        b3d_set_ambient_light(137.0, 137.0, 137.0);
        b3d_set_camera_exposure(camera, 2.0);
        assert_eq!(
            (b3d_get_camera_exposure(camera), b3d_get_camera_tone_map(camera)),
            (2.0, TONE_MAP_NEUTRAL)
        );
        frame();
        assert_color_at(0.0, 0.0, [188; 3]);

        b3d_set_camera_tone_map(camera, TONE_MAP_FILMIC);
        // Mid grey, which is 0.18.
        b3d_set_camera_exposure(camera, 0.72);
        frame();
        assert_color_at(0.0, 0.0, [118; 3]);
        assert_color_at(3.0, 0.0, ORANGE);
        assert_color_at(-3.0, 0.0, BACKGROUND);
    });
}

#[test]
fn a_pillar_stands_out_from_its_wall_by_default() {
    off_screen(|camera| {
        b3d_set_ambient_light(180.0, 180.0, 180.0);
        b3d_set_scale(at(b3d_create_cube(), 0.0, 0.0, 1.0), 9.0, 9.0, 1.0);
        b3d_set_scale(b3d_create_cube(), 1.5, 9.0, 1.0);
        assert_eq!(b3d_get_camera_ambient_occlusion(camera), (1.0, 0.0));
        frame();
        assert_color_at(0.0, 0.0, [180; 3]);
        // At least 5% less light.
        assert!(color_at(2.0, 0.0)[0] < 176, "{:?}", color_at(2.0, 0.0));
        b3d_set_camera_ambient_occlusion(camera, 0.0, 0.0);
        frame();
        assert_color_at(2.0, 0.0, [180; 3]);
    });
}

#[test]
fn a_render_scale_leaves_everything_in_its_place() {
    off_screen(|camera| {
        glowing_cube(3.0, 2.0, ORANGE);
        b3d_set_camera_viewport(b3d_copy_entity(camera), 0, 32, 32, 32);
        for scale in [0.5, 1.5] {
            b3d_set_render_scale(scale);
            assert_eq!(b3d_get_render_scale(), scale);
            frame();
            assert_color_at(3.0, 2.0, ORANGE);
            assert_color_at(-1.0, -1.5, ORANGE);
            assert_color_at(3.0, -2.0, BACKGROUND);
        }
        b3d_set_render_scale(0.2);
        assert_blames("scale");
    });
}

#[test]
fn lines_and_picks_keep_to_a_cameras_layers() {
    off_screen(|camera| {
        let [near, far] = [0.0, 5.0].map(|z| at(glowing_cube(0.0, 0.0, ORANGE), 0.0, 0.0, z));
        [near, far].into_iter().for_each(|cube| b3d_set_entity_collision_mode(cube, COLLIDE_BOX));
        b3d_init_physics();
        b3d_create_physics_body(near, BODY_BOX, 0.0, 2.0, 2.0, 2.0);
        b3d_set_entity_view_layers(far, 2);
        for (layers, picked) in [(3, near), (2, far)] {
            b3d_set_camera_view_layers(camera, layers);
            b3d_line_3d([-5.0, 3.05, 0.0], [5.0, 3.05, 0.0]);
            frame();
            assert_eq!(b3d_camera_pick(camera, 32.0, 32.0).map(|hit| hit.entity), Some(picked));
            assert_eq!(color_at(0.0, 3.05) == BACKGROUND, layers == 2);
        }
    });
}

#[test]
fn orders_that_are_no_longer_used_take_no_room() {
    let [first, second] = [(); 2].map(|()| b3d_create_cube());
    b3d_set_entity_order(first, 7);
    (0..140_000).for_each(|order| b3d_set_entity_order(second, -order));
    assert_eq!([first, second].map(b3d_get_entity_order), [7, -139_999]);
    assert_no_error();
}

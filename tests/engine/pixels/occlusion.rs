//! Occlusion culling.

use b3d_api::*;
use fastrand::Rng;

use super::{BLUE, ORANGE, glowing_cube, picture};
use crate::support::*;

/// How many instances are drawn without it and with it. The two pictures must be the same.
#[track_caller]
fn compare(camera: Entity) -> [u64; 2] {
    let [(plain, all), (culled, fewer)] = [false, true].map(|on| {
        b3d_set_camera_occlusion_culling(camera, on);
        assert_eq!(b3d_is_camera_occlusion_culling(camera), on);
        frames(3);
        (picture(), b3d_render_stats().instances)
    });
    assert!(plain == culled);
    [all, fewer]
}

#[test]
fn only_what_a_solid_wall_hides_is_skipped() {
    off_screen(|camera| {
        let walls = [-3.1, 3.1].map(|x| glowing_cube(x, 0.0, BLUE));
        walls.into_iter().for_each(|wall| b3d_set_scale(wall, 3.0, 9.0, 0.01));
        let cubes = [-12.0, 0.0, 12.0].map(|x| at(glowing_cube(0.0, 0.0, ORANGE), x, 0.0, 20.0));
        assert_eq!(compare(camera), [5, 3]);
        b3d_set_entity_order(cubes[0], -1);
        assert_eq!(compare(camera), [5, 4]);
        b3d_set_entity_alpha(walls[1], 0.5);
        assert_eq!(compare(camera), [5, 5]);
        b3d_set_entity_alpha(walls[1], 1.0);
        b3d_set_entity_texture(
            walls[1],
            b3d_create_texture_with_flags(2, 1, &[0, 0, 0, 0, 255, 255, 255, 255], TEXTURE_NEAREST),
        );
        assert_eq!(compare(camera), [5, 5]);
    });
}

#[test]
fn a_random_town_looks_the_same_at_any_scale_and_in_any_view() {
    off_screen(|camera| {
        // A gap that only one sample of a pixel sees through is the one thing that may be lost.
        b3d_set_multisampling(false);
        let mut random = Rng::with_seed(6);
        for (size, is_orthographic) in [(0.01, false), (1.0, true), (1.0, false), (100.0, false)] {
            let town = b3d_create_pivot();
            let (ball, texture) = (b3d_create_sphere(8), b3d_create_texture(1, 1, &[255; 4]));
            b3d_make_mesh_levels(ball);
            for number in 0..240 {
                let [x, y, z, a, b, c] = [(); 6].map(|()| 2.0 * random.f32() - 1.0);
                let thing = match number % 3 {
                    0 => b3d_create_cube(),
                    1 => b3d_copy_entity(ball),
                    _ => b3d_create_billboard(texture, BILLBOARD_FACING),
                };
                b3d_set_entity_color(thing, 128.0 + 127.0 * a, 128.0 + 127.0 * b, 128.0 + 127.0 * c);
                b3d_set_rotation(at(thing, 12.0 * x, 12.0 * y, 20.0 + 20.0 * z), 90.0 * a, 90.0 * b, 0.0);
                b3d_set_scale_vec(thing, Vec3::new(a, b, c) * if number < 40 { 7.0 } else { 1.0 });
                b3d_set_parent(thing, town);
            }
            b3d_free_entity(ball);
            b3d_set_scale(town, size, size, size);
            b3d_set_position(camera, 0.0, 0.0, -5.0 * size);
            b3d_set_camera_range(camera, 0.1 * size, 100.0 * size);
            b3d_set_camera_orthographic(camera, if is_orthographic { 20.0 } else { 0.0 });
            for (x, y, side) in [(0, 0, SIDE), (-20, 13, 70)] {
                b3d_set_camera_viewport(camera, x, y, side, side);
                let [all, fewer] = compare(camera);
                assert!(fewer < all * 9 / 10, "{fewer} of {all}");
            }
            b3d_free_entity(town);
        }
    });
}

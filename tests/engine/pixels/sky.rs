//! Skies as backgrounds and as light, and reflection probes.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube};
use crate::support::*;

/// The colour at the middle of the picture, when the camera looks along a direction.
fn seen_along(camera: Entity, direction: Vec3) -> [u8; 3] {
    b3d_point_entity_at_vec(camera, position(camera) + direction);
    frame();
    color_at(0.0, 0.0)
}

#[test]
fn a_gradient_is_drawn_as_given_and_lights_the_scene_until_it_is_cleared() {
    off_screen(|camera| {
        b3d_set_sky_gradient(BLUE.map(f32::from), [9.0; 3], ORANGE.map(f32::from));
        assert_eq!([Vec3::Y, Vec3::NEG_Y].map(|direction| seen_along(camera, direction)), [BLUE, ORANGE]);

        b3d_set_rotation(camera, 0.0, 0.0, 0.0);
        b3d_create_sphere(16);
        b3d_set_sky_gradient([188.0; 3], [188.0; 3], [188.0; 3]);
        b3d_set_sky_intensity(0.5);
        assert_eq!(b3d_get_sky_gradient().map(|colors| colors.1), Some(Vec3::splat(188.0)));
        assert_eq!(b3d_get_sky_intensity(), 0.5);
        frame();
        assert_color_at(0.0, 0.0, [137; 3]);
        assert_color_at(4.0, 0.0, [188; 3]);
        b3d_clear_sky();
        frame();
        assert_color_at(4.0, 0.0, BACKGROUND);
        b3d_set_sky_gradient([0.0; 3], [f32::NAN; 3], [0.0; 3]);
        assert_blames("horizon");
    });
}

#[test]
fn the_atmosphere_is_blue_by_day_red_at_sunset_and_dark_by_night() {
    off_screen(|camera| {
        let sun = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_sky_atmosphere();
        assert!(b3d_get_sky_atmosphere() && b3d_get_sky_gradient().is_none());
        let [day, sunset, night] = [60.0, 1.0, -30.0].map(|pitch| {
            b3d_set_rotation(sun, pitch, 0.0, 0.0);
            seen_along(camera, Vec3::new(0.2, if pitch > 1.0 { 0.4 } else { 0.04 }, -1.0))
        });
        assert!(
            day[2] > day[0] + 30 && sunset[0] > sunset[2] + 30 && night.iter().all(|&it| it < 40),
            "{day:?} {sunset:?} {night:?}"
        );
    });
}

#[test]
fn each_face_of_a_cube_map_is_on_its_side_and_turns_with_the_sky() {
    off_screen(|camera| {
        let colors = [0, 1, 2, 3, 4, 5].map(|face| [40 * face, 100, 200 - 40 * face]);
        let mut faces = colors.map(|[r, g, b]| b3d_create_texture(2, 2, &[r, g, b, 255].repeat(4)));
        b3d_set_sky_cube_map(faces);
        let directions = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        assert_eq!(directions.map(|direction| seen_along(camera, direction)), colors);
        b3d_set_sky_rotation(90.0);
        assert_eq!((b3d_get_sky_rotation(), seen_along(camera, Vec3::X)), (90.0, colors[4]));
        faces[3] = b3d_create_texture(1, 1, &[0; 4]);
        b3d_set_sky_cube_map(faces);
        assert_error("squares of one size");
    });
}

#[test]
fn an_hdr_panorama_keeps_its_brightness() {
    off_screen(|camera| {
        // RGBE: 128 × 2^(134 - 136) is 32.
        let file =
            [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n".as_slice(), &[128, 64, 0, 134].repeat(8)]
                .concat();
        b3d_set_sky_panorama(b3d_load_texture(write("bright.hdr", file), 0));
        assert_eq!(b3d_get_texture_size(b3d_get_sky_panorama()), (4, 2));
        b3d_set_camera_exposure(camera, 1.0 / 64.0);
        b3d_create_sphere(16);
        frame();
        assert_color_at(4.0, 0.0, [188, 137, 0]);
        assert_color_at(0.0, 0.0, [188, 137, 0]);
    });
}

#[test]
fn a_mirror_shows_its_room_as_it_was_when_the_probe_was_last_updated() {
    off_screen(|camera| {
        b3d_set_camera_ambient_occlusion(camera, 0.0, 0.0);
        b3d_set_sky_gradient([0.0, 255.0, 0.0], [0.0, 255.0, 0.0], [0.0, 255.0, 0.0]);
        let (room, probe) =
            (at(glowing_cube(0.0, 0.0, [180, 90, 30]), 0.0, 0.0, 0.0), b3d_create_reflection_probe());
        b3d_set_entity_fx(room, FX_FULL_BRIGHT | FX_TWO_SIDED);
        [room, probe].into_iter().for_each(|entity| b3d_set_scale(entity, 9.0, 9.0, 9.0));
        b3d_set_entity_surface(at(b3d_create_sphere(24), 0.0, 0.0, 3.0), 1.0, 0.0);
        frame();
        assert_color_at(0.0, 0.0, [180, 90, 30]);
        b3d_set_entity_color(room, 0.0, 60.0, 200.0);
        at(b3d_create_reflection_probe(), 50.0, 0.0, 0.0);
        frame();
        assert_color_at(0.0, 0.0, [180, 90, 30]);
        b3d_update_reflection_probe(probe);
        frame();
        assert_color_at(0.0, 0.0, BLUE);
        b3d_update_reflection_probe(room);
        assert_blames("probe");
    });
}

#[test]
fn a_probe_in_the_open_has_the_skys_intensity() {
    off_screen(|_| {
        b3d_set_sky_gradient([188.0; 3], [188.0; 3], [188.0; 3]);
        b3d_set_sky_intensity(0.5);
        b3d_set_scale(b3d_create_reflection_probe(), 9.0, 9.0, 9.0);
        b3d_create_cube();
        frame();
        assert_color_at(0.0, 0.0, [137; 3]);
    });
}

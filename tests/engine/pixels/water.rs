//! Water surfaces.

use b3d_api::*;

use super::terrains::look_down;
use super::{ORANGE, glowing_cube, picture};
use crate::support::*;
use crate::terrains::terrain_of;

#[test]
fn water_hides_its_bed_with_depth_has_foam_and_waves_and_mirrors_what_is_above_it() {
    off_screen(|camera| {
        look_down(camera);
        b3d_set_ambient_light(255.0, 255.0, 255.0);
        b3d_set_frame_time(0.25);
        // The shore is at X = -3, and the water is a metre deeper for each metre beyond.
        let bed = at(terrain_of(10, 10, |column, _| 2.0 - column as f32), -5.0, 0.0, -5.0);
        b3d_set_entity_fx(bed, FX_FULL_BRIGHT);
        b3d_set_entity_color(bed, 255.0, 0.0, 0.0);
        let water = b3d_create_water(400.0, 400.0);
        b3d_set_entity_color(water, 0.0, 0.0, 200.0);
        b3d_set_water_waves(water, 0.0, 4.0);
        b3d_set_water_clarity(water, 5.0);
        b3d_set_water_foam(water, 0.0);
        for multisampling in [false, true] {
            b3d_set_multisampling(multisampling);
            frame();
            assert_color_at(-4.0, 0.0, [255, 0, 0]);
            let [shallow, middle, deep] = [-2.8, -2.0, 4.0].map(|x| color_at(x, 0.0));
            assert!(
                shallow[0] > 210 && shallow[0] > middle[0] + 50 && middle[0] > deep[0] + 50,
                "{shallow:?} {middle:?} {deep:?}"
            );
            // Its red is only that of the white light which it mirrors.
            assert!(deep[2] > 180 && deep[0] == deep[1], "{deep:?}");
        }
        let clear = color_at(0.0, 0.0);
        b3d_set_water_foam(water, 2.0);
        frame();
        assert!(color_at(-2.8, 0.0)[1] > 150 && color_at(0.0, 0.0) == clear);

        // Still foam moves only with the flow: here 16 pixels a frame along Z. The change itself moves nothing.
        let foam = |rows: std::ops::Range<usize>| {
            picture()[rows.start * SIDE as usize..rows.end * SIDE as usize].concat()
        };
        let is_alike =
            |one: &[u8], other: &[u8]| one.iter().zip(other).all(|(one, other)| one.abs_diff(*other) <= 1);
        let still = foam(16..48);
        b3d_set_water_flow(water, 0.0, 10.0);
        frame();
        assert!(is_alike(&foam(16..48), &still));
        frame();
        assert!(is_alike(&foam(0..32), &still) && !is_alike(&foam(16..48), &still));

        b3d_set_water_flow(water, 0.0, 0.0);
        b3d_set_water_waves(water, 0.5, 4.0);
        frame();
        let rippled = foam(0..64);
        frame();
        assert!(!is_alike(&foam(0..64), &rippled));

        // From the side, a cube over calm water has a mirror image.
        b3d_free_entity(bed);
        b3d_set_water_waves(water, 0.0, 4.0);
        b3d_set_water_foam(water, 0.0);
        b3d_set_camera_orthographic(camera, 0.0);
        b3d_set_camera_fov(camera, 30.0);
        b3d_set_rotation(at(camera, 0.0, 0.5, -15.0), 0.0, 0.0, 0.0);
        glowing_cube(0.0, 1.5, ORANGE);
        frame();
        assert!(
            color_at(0.0, -2.3)[0] > 130 && color_at(3.0, -2.3)[0] < 60,
            "{:?}",
            [color_at(0.0, -2.3), color_at(3.0, -2.3)]
        );

        // From below, the cube shows overhead, and the surface is opaque at a grazing angle.
        b3d_set_rotation(at(camera, 0.0, -2.0, 1.0), -90.0, 0.0, 0.0);
        frame();
        assert!(color_at(0.0, 0.0)[0] > 180);
        b3d_point_entity_at(at(camera, 0.0, -2.0, -9.0), 0.0, 1.5, 0.0);
        frame();
        assert!(matches!(color_at(0.0, 0.0), [0..40, _, 150..=255]), "{:?}", color_at(0.0, 0.0));
    });
}

#[test]
fn the_settings_of_water_are_read_back_and_shared_by_shallow_copies() {
    let water = b3d_create_water(6.0, 2.0);
    let (copy, own) = (b3d_copy_entity(water), b3d_copy_mesh(water));
    b3d_set_water_waves(water, 0.5, 9.0);
    b3d_set_water_flow(water, 1.0, -2.0);
    b3d_set_water_clarity(water, 3.0);
    b3d_set_water_foam(water, 0.0);
    assert_no_error();
    b3d_set_water_waves(water, 1.0, 0.0);
    assert_blames("length");
    b3d_set_water_flow(water, 0.0, f32::NAN);
    assert_blames("z");
    b3d_set_water_clarity(b3d_create_cube(), 1.0);
    assert_error("is a mesh, not a water surface");

    let settings = |it| {
        (b3d_get_water_waves(it), b3d_get_water_flow(it), b3d_get_water_clarity(it), b3d_get_water_foam(it))
    };
    assert_eq!(settings(copy), ((0.5, 9.0), (1.0, -2.0), 3.0, 0.0));
    assert_eq!(settings(own), ((0.2, 4.0), (0.0, 0.0), 6.0, 0.25));
    assert_eq!(b3d_get_mesh_bounds(water), (Vec3::new(-3.0, 0.0, -1.0), Vec3::new(3.0, 0.0, 1.0)));
}

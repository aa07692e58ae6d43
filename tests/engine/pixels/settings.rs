//! Multisampling, the quality of shadows, and the choice of adapter.

use b3d_api::*;

use super::{ORANGE, glowing_cube, picture, pixels_where};
use crate::support::*;

#[test]
fn multisampling_changes_between_frames_and_outlasts_the_graphics() {
    off_screen(|_| {
        b3d_set_rotation(glowing_cube(0.0, 0.0, ORANGE), 0.0, 0.0, 20.0);
        let is_smooth = || !pixels_where(|[red, ..]| (40..200).contains(&red)).is_empty();
        b3d_render_world();
        b3d_set_multisampling(false);
        frame();
        assert!(is_smooth());
        frame();
        assert!(!is_smooth());
        b3d_graphics_3d(SIDE, SIDE, GRAPHICS_OFFSCREEN).unwrap();
        frame();
        assert!(!is_smooth() && !b3d_get_multisampling());
        b3d_set_multisampling(true);
        frame();
        assert!(is_smooth());
        assert_color_at(0.0, 0.0, ORANGE);
    });
}

#[test]
fn shadows_sharpen_with_resolution_end_at_their_distance_and_fall_from_no_sky() {
    off_screen(|_| {
        b3d_set_scale(at(b3d_create_cube(), 0.0, 0.0, 1.0), 9.0, 9.0, 1.0);
        // It is behind the camera, and its shadow falls on the middle of the wall.
        let caster = at(b3d_create_cube(), 0.0, 0.0, -8.0);
        b3d_set_scale(caster, 2.0, 2.0, 1.0);
        b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        let [coarse, fine] = [64, 1024].map(|texels| {
            b3d_set_shadow_resolution(texels);
            frame();
            assert_color_at(0.0, 0.0, [0; 3]);
            pixels_where(|[red, ..]| (20..200).contains(&red)).len()
        });
        assert!(coarse > 3 * fine, "{coarse} and {fine} pixels are half lit");

        b3d_set_shadow_distance(3.0);
        frame();
        let unshadowed = picture();
        assert!(color_at(0.0, 0.0)[0] > 200);
        b3d_set_shadow_distance(50.0);
        for flags in [FX_NO_SHADOW, FX_FULL_BRIGHT | FX_TWO_SIDED, FX_FULL_BRIGHT | FX_NO_FOG] {
            b3d_set_entity_fx(caster, flags);
            frame();
            assert!(picture() == unshadowed && b3d_get_entity_fx(caster) == flags);
        }
    });
}

#[test]
fn a_bad_setting_is_refused_and_changes_nothing() {
    b3d_set_shadow_distance(0.0);
    assert_error("`distance`");
    b3d_set_shadow_resolution(63);
    assert_error("`texels`");
    b3d_set_gpu_memory_limit(-1);
    assert_error("`mebibytes`");
    assert_eq!((b3d_get_shadow_distance(), b3d_get_shadow_resolution()), (200.0, 0));
}

#[test]
fn the_environment_chooses_an_adapter_by_a_part_of_its_name() {
    isolated(&[("B3D_ADAPTER", "LLVMpipe")], || {
        assert_eq!(b3d_adapter_name(), None);
        b3d_graphics_3d(8, 8, GRAPHICS_OFFSCREEN).unwrap();
        assert!(b3d_adapter_name().unwrap().contains("llvmpipe"));
    });
}

#[test]
fn an_adapter_that_is_not_there_is_an_error_that_lists_those_that_are() {
    isolated(&[("B3D_ADAPTER", "abacus")], || {
        let error = b3d_graphics_3d(8, 8, GRAPHICS_OFFSCREEN).unwrap_err();
        assert!(["abacus", "llvmpipe"].iter().all(|name| error.reason().contains(name)), "{error}");
    });
}

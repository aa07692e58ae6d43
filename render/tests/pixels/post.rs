//! Exposure, tone mapping, bloom and the render scale.

use b3d_render::*;
use glam::Vec2;

use crate::harness::*;

fn glowing(harness: &mut Harness, x: u32, side: u32, level: f32) -> InstanceId {
    let quad = harness.quad(with(matte_white(), |it| {
        (it.base_color, it.emissive) = (Color::BLACK, Color::linear(level, level, level))
    }));
    harness.add(Instance::new(quad, covering(x, x, side)))
}

#[test]
fn exposure_scales_light_before_either_curve() {
    let mut harness = Harness::new();
    glowing(&mut harness, 0, SIZE, 50.0);
    let filmic = |light: f32| 1.0 / (1.0 + (0.82 / 0.18) * (0.18 / light).powf(1.35));
    for light in [0.02, 0.18, 0.7, 1.0, 3.0] {
        let neutral = if light < 0.8 { light } else { 1.0 - 0.04 / (light - 0.6) };
        for (tone_map, expected) in [(ToneMap::Neutral, neutral), (ToneMap::Filmic, filmic(light))] {
            let camera = with(camera(), |it| (it.exposure, it.tone_map) = (light / 50.0, tone_map));
            assert_middle(&harness.render_with(&[camera], &darkness()), grey(expected));
        }
    }
}

#[test]
fn clear_fog_and_unlit_colours_reach_the_screen_as_given_whatever_is_on() {
    let mut harness = Harness::new();
    harness.set_bloom(1.0).unwrap();
    let quad = harness.quad(matte_white());
    harness.add(with(bright(quad, covering(0, 0, 16), WHITE), |it| it.no_fog = true));
    glowing(&mut harness, 32, 16, 100.0);
    let mut camera = backdrop([250, 10, 128], None);
    (camera.exposure, camera.tone_map, camera.fog) =
        (7.0, ToneMap::Filmic, Some(Fog::new(1.0, 2.0, color([3, 255, 99]))));
    let frame = harness.render_with(&[camera], &ambient(1.0));
    for (x, expected) in [(8, WHITE), (17, [250, 10, 128]), (31, [250, 10, 128]), (40, [3, 255, 99])] {
        assert_pixel(&frame, x, x, expected);
    }
}

#[test]
fn bloom_spreads_its_share_of_the_excess_light_evenly_around_the_source() {
    for multisampling in [false, true] {
        let mut harness =
            Harness::with_options(with(Options::default(), |it| it.multisampling = multisampling));
        glowing(&mut harness, 30, 4, 21.0);
        assert_pixel(&harness.render_with(&[camera()], &darkness()), 35, 32, BLACK);
        harness.set_bloom(0.2).unwrap();
        let frame = harness.render_with(&[camera()], &darkness());
        let glow = pixels()
            .filter(|(x, y)| !((30..34).contains(x) && (30..34).contains(y)))
            .map(|(x, y)| brightness(&frame, x, y));
        // Some of it falls on the source.
        let share = glow.sum::<f32>() / (16.0 * 20.0);
        assert!((0.13..0.2).contains(&share), "{share}");
        assert!(brightness(&frame, 35, 32) > brightness(&frame, 39, 32) && brightness(&frame, 39, 32) > 0.0);
        [(26, 31), (31, 26), (31, 37)]
            .into_iter()
            .for_each(|(x, y)| assert_near(brightness(&frame, x, y), brightness(&frame, 37, 31), 0.01));
    }
}

#[test]
fn a_render_scale_changes_the_pixels_of_the_world_and_not_those_of_viewports_or_the_overlay() {
    let mut harness = Harness::with_options(with(Options::default(), |it| it.multisampling = false));
    let quad = harness.quad(Material::default());
    harness.add(bright(
        quad,
        glam::Affine3A::from_translation(0.45 * glam::Vec3::X) * covering(0, 0, 16),
        WHITE,
    ));
    let corner = backdrop(BLUE, Some(Viewport { x: 32, y: 32, width: 32, height: 32 }));
    // The quad covers 0.45 of this pixel, which is half of its samples at twice the size.
    for (scale, edge) in [(1.0, 0.0), (2.0, 0.5), (0.25, 0.375), (1.0, 0.0)] {
        harness.set_render_scale(scale).unwrap();
        harness.draw_rect(Vec2::new(41.0, 3.0), Vec2::ONE, color(RED)).unwrap();
        let frame = harness.render_with(&[camera(), corner], &darkness());
        assert_eq!((frame.width(), frame.height()), (SIZE, SIZE));
        assert_near(brightness(&frame, 16, 8), edge, 0.01);
        for (x, y, expected) in
            [(41, 3, RED), (42, 3, BLACK), (60, 60, BLUE), (60, 28, BLACK), (36, 36, WHITE)]
        {
            assert_pixel(&frame, x, y, expected);
        }
    }
    assert!(
        harness.set_render_scale(f32::NAN).is_err()
            && harness.set_render_scale(2.1).is_err()
            && harness.set_bloom(-0.1).is_err()
    );
}

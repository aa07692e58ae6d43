//! Orthographic cameras, targets, layers, clear modes, orders, wireframes, and warming up.

use b3d_render::*;
use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::harness::*;

#[test]
fn an_orthographic_camera_shows_a_thing_at_one_size_within_its_range_with_lights_and_shadows() {
    let mut harness = Harness::new();
    let quad = harness.quad(matte_white());
    for (x, z) in [(-12.0, 0.2), (-4.0, 990.0), (4.0, 0.05), (12.0, 1010.0)] {
        harness.add(bright(quad, placed(vec3(x, 12.0, z), Vec3::splat(2.0)), WHITE));
    }
    let frame = harness.render_with(&[orthographic(32.0)], &darkness());
    (0..SIZE)
        .for_each(|x| assert_pixel(&frame, x, 8, if matches!(x, 4..12 | 20..28) { WHITE } else { BLACK }));

    let [wall, _] = [(0.0, 120.0, 8.0), (-14.0, 100.0, 2.0)]
        .map(|(x, z, size)| harness.add(Instance::new(quad, placed(vec3(x, -6.0, z), Vec3::splat(size)))));
    let lighting = with(sun(vec3(0.75, 0.0, 1.0)), |it| it.shadows.resolution = Some(1024));
    let frame = harness.render_with(&[orthographic(32.0)], &lighting);
    [(28, grey(0.4)), (31, BLACK), (36, BLACK), (39, grey(0.4))]
        .into_iter()
        .for_each(|(x, rgb)| assert_pixel(&frame, x, 44, rgb));
    harness.set_instance_transform(wall, placed(vec3(0.0, -6.0, 50.0), Vec3::splat(16.0))).unwrap();
    let lamp = with(darkness(), |it| it.local.push(LocalLight::point(vec3(10.25, -6.25, 48.0), 4.0)));
    assert_pixel(&harness.render_with(&[orthographic(32.0)], &lamp), 52, 44, grey(0.75 * 0.75));
}

#[test]
fn a_camera_draws_on_a_texture_before_the_screen_shows_it_and_the_texture_keeps_its_picture() {
    let mut harness = Harness::new();
    let (picture, quad) = (
        harness.smooth_texture(TextureKind::Color, 32, &[[0, 0, 0, 255]; 32 * 16]),
        harness.quad(Material::default()),
    );
    harness.add(with(bright(quad, full_frame(), WHITE), |it| it.texture = Some(picture)));
    let subject = harness.add(bright(quad, placed(vec3(-8.0, 4.0, 101.0), vec3(8.0, 4.0, 1.0)), RED));
    let spy = with(orthographic(16.0), |it| {
        (it.position, it.target, it.clear_color) = (100.0 * Vec3::Z, Some(picture), color(BLUE))
    });
    let frame = harness.render_with(&[camera(), spy], &darkness());
    [(8, 8, RED), (56, 8, BLUE), (8, 56, BLUE)]
        .into_iter()
        .for_each(|(x, y, rgb)| assert_pixel(&frame, x, y, rgb));
    let texels = harness.read_texture(picture).unwrap();
    assert_eq!(
        (texels.width(), texels.pixel(15, 7), texels.pixel(16, 7)),
        (32, Some([255, 0, 0, 255]), Some([0, 0, 255, 255]))
    );

    harness.remove_instance(subject).unwrap();
    let right_half = with(spy, |it| {
        (it.viewport, it.clear_color) = (Some(Viewport { x: 16, y: 0, width: 16, height: 16 }), color(GREEN))
    });
    // The picture outlasts a change of attachments.
    harness.set_bloom(0.5).unwrap();
    harness.draw(&[right_half], &darkness()).unwrap();
    harness.draw_image(picture, Vec2::ZERO, Vec2::splat(64.0), Color::WHITE).unwrap();
    let frame = harness.flip();
    assert_pixel(&frame, 8, 8, RED);
    assert_pixel(&frame, 56, 8, GREEN);

    harness.remove_texture(picture).unwrap();
    assert!(harness.draw(&[spy], &darkness()).is_err());
}

#[test]
fn a_camera_that_sees_its_own_texture_sees_the_last_picture() {
    let mut harness = Harness::new();
    let (picture, quad) =
        (harness.smooth_texture(TextureKind::Color, 8, &[[255; 4]; 64]), harness.quad(Material::default()));
    harness.add(with(bright(quad, full_frame(), grey(0.5)), |it| it.texture = Some(picture)));
    for level in [0.25, 0.125, 0.0625] {
        assert_middle(
            &harness.render_with(&[camera(), with(camera(), |it| it.target = Some(picture))], &darkness()),
            grey(level),
        );
    }
}

#[test]
fn a_camera_sees_only_its_layers_and_the_shadows_of_all() {
    let mut harness = Harness::new();
    let quad = harness.quad(matte_white());
    for (x, layers, alpha) in [(0, 1, 1.0), (16, 2, 1.0), (32, 6, 0.999), (48, 0, 1.0)] {
        harness
            .add(with(bright(quad, covering(x, 0, 16), RED), |it| (it.layers, it.color.a) = (layers, alpha)));
    }
    for (layers, seen) in [
        (u32::MAX, [true, true, true, false]),
        (1, [true, false, false, false]),
        (4, [false, false, true, false]),
    ] {
        let frame = harness.render_with(&[with(camera(), |it| it.layers = layers)], &darkness());
        (0..).zip(seen).for_each(|(index, seen)| {
            assert_pixel(&frame, 16 * index + 8, 8, if seen { RED } else { BLACK })
        });
        assert_eq!(harness.stats().instances, seen.iter().filter(|&&seen| seen).count() as u64);
    }
    harness.add(Instance::new(quad, placed(40.0 * Vec3::Z, Vec3::splat(40.0))));
    assert_pixel(&harness.render_with(&[orthographic(64.0)], &sun(Vec3::Z)), 56, 8, BLACK);
}

#[test]
fn a_camera_may_keep_the_colour_or_the_depth_of_those_before() {
    let mut harness = Harness::new();
    let quad = harness.quad(Material::default());
    harness.add(bright(quad, covering(0, 0, 32), RED));
    harness.add(with(
        bright(quad, Affine3A::from_scale(Vec3::splat(2.0)) * covering(16, 16, 32), GREEN),
        |it| it.layers = 2,
    ));
    let first = with(backdrop(BLUE, None), |it| it.layers = 1);
    for (clears, expected) in [
        ((true, true), [YELLOW, GREEN, YELLOW]),
        ((false, true), [RED, GREEN, BLUE]),
        ((false, false), [RED, RED, BLUE]),
        ((true, false), [YELLOW; 3]),
    ] {
        let second =
            with(backdrop(YELLOW, None), |it| (it.layers, (it.clears_color, it.clears_depth)) = (2, clears));
        let frame = harness.render_with(&[first, second], &darkness());
        [8, 24, 56].into_iter().zip(expected).for_each(|(x, rgb)| assert_pixel(&frame, x, x, rgb));
        assert_pixel(&frame, 40, 40, GREEN);
        // Nothing is left from the last frame.
        assert_pixel(
            &harness.render_with(&[second], &darkness()),
            8,
            8,
            if clears.0 { YELLOW } else { BLACK },
        );
    }
}

#[test]
fn a_lower_order_is_in_front_whatever_the_depth_and_within_one_the_depth_counts() {
    let mut harness = Harness::new();
    let quad = harness.quad(Material::default());
    let mut add = |x, side, depth: f32, order, rgb, alpha| {
        harness.add(with(
            bright(quad, Affine3A::from_scale(Vec3::splat(depth)) * covering(x, x, side), rgb),
            |it| (it.order, it.color.a) = (order, alpha),
        ))
    };
    add(0, 56, 0.1, 5, BLUE, 1.0);
    add(8, 40, 1.0, 0, RED, 0.9999);
    add(16, 8, 2.0, -1, GREEN, 1.0);
    add(16, 24, 3.0, -1, YELLOW, 1.0);
    add(32, 4, 9.0, i32::MIN, WHITE, 0.9999);
    let gray = color(grey(0.3));
    let frame = harness.render_with(
        &[camera()],
        &with(darkness(), |it| {
            it.sky = Some(Sky::new(SkySource::Gradient { zenith: gray, horizon: gray, ground: gray }))
        }),
    );
    for (x, rgb) in [(4, BLUE), (12, RED), (20, GREEN), (28, YELLOW), (34, WHITE), (60, grey(0.3))] {
        assert_pixel(&frame, x, x, rgb);
    }
}

#[test]
fn a_wireframe_has_only_the_edges() {
    let mut harness = Harness::with_options(with(Options::default(), |it| it.multisampling = false));
    let quad = harness.quad(Material::default());
    harness.add(bright(quad, Affine3A::from_translation(vec3(0.5, -0.5, 0.0)) * covering(8, 8, 40), WHITE));
    let frame = harness.render_with(&[with(camera(), |it| it.wireframe = true)], &darkness());
    (0..SIZE).for_each(|x| assert_pixel(&frame, x, 20, if [8, 20, 48].contains(&x) { WHITE } else { BLACK }));
}

#[test]
fn warming_up_changes_no_pixel_and_the_cache_file_survives_damage() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("pipelines-{}/cache.bin", std::process::id()));
    let picture = |warms_up: bool| {
        let mut harness =
            Harness::with_options(with(Options::default(), |it| it.pipeline_cache = Some(file.clone())));
        let quad = harness.quad(matte_white());
        harness.add(Instance::new(quad, full_frame()));
        harness.draw(&[camera()], &sun(Vec3::Z)).unwrap();
        if warms_up {
            let upcoming =
                with(Instance::new(quad, full_frame()), |it| it.glass = Some(Glass::new(1.5, 1.0)));
            harness.warm_up(&[upcoming], &[camera()], &sun(Vec3::Z)).unwrap();
            assert!(file.is_file());
        }
        (harness.flip(), harness.stats().draw_calls)
    };
    assert!(picture(true) == picture(false));
    let whole = std::fs::read(&file).unwrap();
    for damaged in [&whole[..whole.len() / 2], &[7; 3], &whole.repeat(2)] {
        std::fs::write(&file, damaged).unwrap();
        assert_middle(&picture(false).0, grey(0.5));
        assert_eq!(std::fs::read(&file).unwrap()[8..40], whole[8..40]);
    }
    std::fs::remove_dir_all(file.parent().unwrap()).unwrap();
}

#[test]
fn a_camera_that_sees_nothing_lit_draws_no_shadow_maps() {
    let mut harness = Harness::new();
    let quad = harness.quad(matte_white());
    harness.add(Instance::new(quad, full_frame()));
    harness.add(with(bright(quad, covering(0, 0, 8), RED), |it| it.layers = 2));
    harness.render_with(&[with(camera(), |it| it.layers = 2)], &sun(Vec3::Z));
    assert_eq!(harness.stats().draw_calls, 1);
}

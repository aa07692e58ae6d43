use b3d_render::*;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::harness::*;

/// The pixels that are not black.
fn lit_pixels(frame: &Screenshot) -> Vec<(Vec2, u8)> {
    let pixels = (0..frame.width()).flat_map(|x| (0..frame.height()).map(move |y| (x, y)));
    let red = pixels.map(|(x, y)| (vec2(x as f32, y as f32), frame.pixel(x, y).unwrap()[0]));
    red.filter(|&(_, red)| red > 0).collect()
}

fn written(harness: &mut Harness, text: &str) -> Screenshot {
    harness.draw_text(text, vec2(4.0, 6.0), 20.0, Color::WHITE).unwrap();
    harness.flip()
}

#[test]
fn rectangles_lie_over_every_camera_in_order_for_one_frame() {
    let mut harness = Harness::new();
    harness.draw_rect(vec2(10.0, 20.0), vec2(5.0, 1e30), color([200, 100, 0])).unwrap();
    harness.draw_rect(vec2(12.0, 50.0), vec2(-1e30, -10.0), Color { a: 0.5, ..Color::BLACK }).unwrap();
    let frame = harness.render_with(&[backdrop(BLUE, None)], &darkness());
    for (x, y, expected) in
        [(10, 20, [200, 100, 0]), (14, 63, [200, 100, 0]), (9, 20, BLUE), (15, 20, BLUE), (10, 19, BLUE)]
    {
        assert_pixel(&frame, x, y, expected);
    }
    assert_pixel(&frame, 11, 45, [100, 50, 0]);
    assert_pixel(&frame, 0, 45, [0, 0, 128]);
    assert_eq!(harness.stats().draw_calls, 1);
    assert_pixel(&harness.flip(), 10, 20, BLACK);
}

#[test]
fn an_image_is_exact_at_its_own_size_and_may_be_stretched_flipped_tinted_and_cut() {
    let mut harness = Harness::new();
    let texels = [[200, 30, 90, 255], [10, 128, 60, 255], [64, 64, 250, 255], [255, 255, 255, 0]];
    let image = harness.add_texture(Texture::new(2, 2, texels.as_flattened(), Sampler::default())).unwrap();
    harness.draw_rect(Vec2::ZERO, Vec2::splat(64.0), color(BLUE)).unwrap();
    harness.draw_image(image, vec2(3.0, 4.0), Vec2::splat(2.0), Color::WHITE).unwrap();
    harness.draw_image(image, vec2(70.0, 20.0), vec2(-40.0, 40.0), color(YELLOW)).unwrap();
    let frame = harness.flip();
    for (x, y, expected) in
        [(3, 4, [200, 30, 90]), (4, 4, [10, 128, 60]), (3, 5, [64, 64, 250]), (4, 5, BLUE)]
    {
        assert_pixel(&frame, x, y, expected);
    }
    assert_pixel(&frame, 30, 20, [10, 128, 0]);
    assert_pixel(&frame, 62, 20, [200, 30, 0]);
}

#[test]
fn text_is_anti_aliased_and_fills_the_size_that_is_measured() {
    let mut harness = Harness::new();
    let text = "Héllo\nЖΩ→g";
    let ink = lit_pixels(&written(&mut harness, text));
    let (min, max) =
        ink.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &(at, _)| (min.min(at), max.max(at)));
    let (corner, end) = (vec2(4.0, 6.0), vec2(4.0, 6.0) + measure_text(text, 20.0));
    assert!(min.cmpge(corner).all() && min.distance(corner) < 4.0, "the ink starts at {min}");
    assert!(max.cmple(end).all() && max.distance(end) < 4.0, "the ink ends at {max}, not {end}");
    assert!(
        ink.iter().any(|&(_, red)| red == 255)
            && ink.iter().filter(|(_, red)| (40..220).contains(red)).count() > 100
    );
    assert_eq!(harness.stats().draw_calls, 1);
}

#[test]
fn letters_beyond_ascii_have_their_own_glyphs_and_unknown_ones_a_box() {
    let mut harness = Harness::new();
    let frames = ["e", "é", "Ж", "♥", "\u{10FFFF}"].map(|text| written(&mut harness, text));
    for (index, frame) in frames.iter().enumerate() {
        assert!(!lit_pixels(frame).is_empty() && !frames[..index].contains(frame));
    }
    assert_eq!(lit_pixels(&written(&mut harness, " \t\r\n\0")), []);
    assert_eq!(measure_text("a\tb", 20.0), measure_text("ii\tb", 20.0));
}

#[test]
fn text_is_unchanged_by_an_atlas_that_overflows_and_grows() {
    let mut harness = Harness::new();
    let before = written(&mut harness, "Score");
    for height in 150..170 {
        harness.draw_text("W", Vec2::ZERO, height as f32, Color::BLACK).unwrap();
    }
    assert_eq!(written(&mut harness, "Score"), before);
    harness.draw_text("█", Vec2::splat(-99.0), 512.0, color(GREEN)).unwrap();
    assert_middle(&harness.flip(), GREEN);
}

#[test]
fn a_line_shows_on_a_surface_is_faint_behind_one_and_lasts_for_one_draw() {
    let mut harness = Harness::with_options(with(Options::default(), |it| it.multisampling = false));
    let quad = harness.quad(matte_white());
    harness.add(bright(quad, covering(32, 0, 64), BLACK));
    let across = |y: f32, scale: f32| {
        let [start, end] = [-20.0, 20.0].map(|x| scale * vec3(x, y, DISTANCE));
        Line::new(start, end, color(GREEN))
    };
    harness.draw_lines(&[across(9.5, 1.0), across(-9.5, 2.0)]).unwrap();
    harness.draw_lines(&[Line::new(Vec3::NEG_Z, Vec3::NEG_Z, Color::WHITE)]).unwrap();
    let frame = harness.render();
    for (x, y, expected) in
        [(13, 22, GREEN), (50, 22, GREEN), (10, 22, BLACK), (20, 21, BLACK), (20, 41, GREEN)]
    {
        assert_pixel(&frame, x, y, expected);
    }
    assert_pixel(&frame, 40, 41, [0, grey(0.15)[0], 0]);
    assert_pixel(&harness.render(), 13, 22, BLACK);
}

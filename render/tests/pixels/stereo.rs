//! Both eyes in one pass. Debian 12's lavapipe cannot draw that, so `scripts/test-swiftshader` and `scripts/test-xr` run these.

use b3d_render::*;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use crate::harness::*;

/// Each sees 90°, and `shift` pixels more towards its own side. `cant` turns them outwards (rad).
fn eyes(distance: f32, shift: i32, cant: f32) -> [Eye; 2] {
    [-1.0, 1.0].map(|side| {
        let middle = Vec2::X * side * shift as f32 / MIDDLE as f32;
        with(Eye::new(Vec3::X * side * distance / 2.0, middle - 1.0, middle + 1.0), |eye| {
            eye.orientation = Quat::from_rotation_y(side * cant)
        })
    })
}

/// The pictures of both eyes.
fn render_stereo(test: &mut Harness, camera: Camera, lighting: &Lighting) -> Screenshot {
    test.set_stereo(Some((SIZE, SIZE))).unwrap();
    test.resize(2 * SIZE, SIZE).unwrap();
    test.set_mirror(Mirror::Both);
    test.render_with(&[camera], lighting)
}

#[test]
#[ignore = "needs a driver with working multiview"]
fn the_disparity_is_the_distance_of_the_eyes_over_the_depth() {
    for (scale, depth, disparity) in [(1.0, 1.0, 16), (1.0, 4.0, 4), (0.01, 2.0, 8), (100.0, 8.0, 2)] {
        let mut test = Harness::new();
        let quad = test.quad(Material::default());
        test.add(bright(quad, placed(Vec3::Z * depth * scale, Vec3::splat(depth * scale / 8.0)), RED));
        let camera = with(camera(), |it| (it.eyes, it.near) = (Some(eyes(0.5 * scale, 0, 0.0)), 0.1 * scale));
        let frame = render_stereo(&mut test, camera, &Lighting::default());
        let red = Vec::from_iter((0..2 * SIZE).filter(|&x| frame.pixel(x, MIDDLE).unwrap()[0] > 128));
        let [left, right] =
            [MIDDLE + disparity / 2, SIZE + MIDDLE - disparity / 2].map(|middle| middle - 4..middle + 4);
        assert_eq!(red, Vec::from_iter(left.chain(right)));
    }
}

/// Every effect that depends on the eye, and things at the very edges of each one's view.
fn furnish(test: &mut Harness) -> Lighting {
    let (cube, ball) = (test.cube(matte_white()), test.ball(finished(1.0, 0.2)));
    let glass = test.ball(with(finished(0.0, 0.1), |it| it.glass = Some(Glass::new(1.5, 0.5))));
    let water = test.quad(with(finished(0.0, 0.1), |it| it.water = Some(Water::default())));
    test.add(Instance::new(cube, placed(vec3(0.0, -2.0, 0.0), vec3(20.0, 1.0, 20.0))));
    test.add(Instance::new(ball, placed(vec3(-0.8, -0.5, 2.0), Vec3::splat(0.5))));
    test.add(Instance::new(glass, placed(vec3(0.3, 0.2, 1.2), Vec3::splat(0.3))));
    test.add(Instance::new(
        water,
        placed(vec3(1.5, -0.7, 2.5), Vec3::splat(1.2))
            * Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2),
    ));
    let mut random = seeded(3);
    for _ in 0..150 {
        let center = Quat::from_rotation_y(3.0 * random() - 1.5)
            * vec3(0.0, 2.0 * random() - 1.0, 1.5 + 3.0 * random());
        test.add(with(Instance::new(cube, placed(center, Vec3::splat(0.06))), |it| {
            it.color = Color::linear(random(), random(), random())
        }));
    }
    let mut lighting = with(sun(vec3(0.4, -1.0, 0.3)), |it| it.sky = Some(Sky::new(SkySource::Atmosphere)));
    lighting.shadows.resolution = Some(1024);
    lighting.local = Vec::from_iter(
        (-3..=3).map(|x| with(LocalLight::point(vec3(x as f32, -0.8, 2.0), 0.8), |it| it.intensity = 6.0)),
    );
    lighting
}

#[test]
#[ignore = "needs a driver with working multiview"]
fn each_eye_sees_what_a_camera_of_its_own_would_in_as_many_draws() {
    for (shift, cant, multisampling) in [(0, 0.0, true), (8, 0.0, false), (4, 0.25, true)] {
        let mut test = Harness::new();
        let (lighting, eyes) = (furnish(&mut test), eyes(0.4, shift, cant));
        test.set_multisampling(multisampling).unwrap();
        test.set_bloom(0.3).unwrap();
        let line = [Line::new(vec3(-1.0, 0.5, 1.0), vec3(1.0, 0.6, 3.0), Color::WHITE)];
        let head = with(looking(vec3(0.1, 0.1, 0.0), vec3(0.0, -0.2, 2.0)), |it| {
            (it.fog, it.occlusion.radius) = (Some(Fog::new(1.0, 12.0, Color::WHITE)), Some(0.5))
        });
        let alone = [0, 1].map(|side| {
            let mut camera = head;
            (camera.position, camera.orientation) = (
                head.position + head.orientation * eyes[side].position,
                head.orientation * eyes[side].orientation,
            );
            // A viewport that reaches past one side of the frame has its middle off centre.
            camera.viewport = Some(Viewport {
                x: [0, -2 * shift][side],
                y: 0,
                width: SIZE + 2 * shift as u32,
                height: SIZE,
            });
            test.draw_lines(&line).unwrap();
            test.render_with(&[camera], &lighting)
        });
        let draw_calls = test.stats().draw_calls;
        test.draw_lines(&line).unwrap();
        let both = render_stereo(&mut test, with(head, |it| it.eyes = Some(eyes)), &lighting);
        assert_eq!(test.stats().draw_calls, draw_calls);

        let difference = |eye: u32, other: &Screenshot, (x, y): (u32, u32)| {
            let [one, other] = [both.pixel(eye * SIZE + x, y), other.pixel(x, y)].map(Option::unwrap);
            (0..4).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap()
        };
        for eye in 0..2 {
            let [own, other] = [eye, 1 - eye]
                .map(|side| pixels().filter(|&at| difference(eye, &alone[side as usize], at) > 8).count());
            // One in a hundred, since the texels of the shadow maps are not the same.
            assert!(
                own < 41 && other > 1000,
                "{shift} {cant}: eye {eye} differs in {own} pixels, and from the other in {other}"
            );
        }
    }
}

#[test]
#[ignore = "needs a driver with working multiview"]
fn the_mirror_crops_an_eye_under_the_overlay_and_a_texture_stays_plain() {
    let mut test = Harness::new();
    let (quad, screen) = (test.quad(Material::default()), test.texture(1, &[[0; 4]]));
    for (x, rgb) in [(-10.0, RED), (10.0, GREEN)] {
        test.add(bright(quad, placed(vec3(x, 0.0, 1.0), Vec3::splat(0.5)), rgb));
    }
    test.set_stereo(Some((32, 96))).unwrap();
    let tall = [-10.0, 10.0].map(|x| Eye::new(Vec3::X * x, -Vec2::new(1.0, 3.0), Vec2::new(1.0, 3.0)));
    let cameras = [
        with(backdrop(BLUE, None), |it| it.eyes = Some(tall)),
        with(backdrop(YELLOW, None), |it| it.target = Some(screen)),
    ];
    for (mirror, rgb) in [(Mirror::Left, RED), (Mirror::Right, GREEN)] {
        test.set_mirror(mirror);
        test.draw_image(screen, Vec2::ZERO, Vec2::splat(8.0), Color::WHITE).unwrap();
        let frame = test.render_with(&cameras, &Lighting::default());
        for (x, y, expected) in
            [(MIDDLE, 18, rgb), (18, MIDDLE, rgb), (MIDDLE, 13, BLUE), (13, MIDDLE, BLUE), (4, 4, YELLOW)]
        {
            assert_pixel(&frame, x, y, expected);
        }
    }
    test.warm_up(&[], &cameras, &Lighting::default()).unwrap();
    // A minimised window does not stop the eyes.
    test.resize(0, 0).unwrap();
    test.render_with(&cameras, &Lighting::default());
    assert_eq!(test.stats().instances, 2);
}

#[test]
#[ignore = "needs a driver with working multiview"]
fn eyes_that_do_not_suit_the_frame_are_refused() {
    let mut test = Harness::new();
    let stereo = with(camera(), |it| it.eyes = Some(eyes(0.06, 0, 0.0)));
    let is_refused = |test: &mut Harness, camera| {
        matches!(test.draw(&[camera], &Lighting::default()), Err(Error::Invalid(_)))
    };
    assert!(
        is_refused(&mut test, stereo)
            && test.set_stereo(Some((0, 8))).is_err()
            && !is_refused(&mut test, camera())
    );
    test.set_stereo(Some((8, 8))).unwrap();
    let empty = with(stereo, |it| it.eyes = Some([Eye::new(Vec3::ZERO, Vec2::ONE, Vec2::ONE); 2]));
    let lost = with(stereo, |it| it.eyes = Some(eyes(f32::NAN, 0, 0.0)));
    for camera in [camera(), empty, lost, with(stereo, |it| it.orthographic_height = Some(1.0))] {
        assert!(is_refused(&mut test, camera));
    }
    assert!(!is_refused(&mut test, stereo));
    test.set_stereo(None).unwrap();
    assert_middle(&test.render_with(&[backdrop(RED, None)], &Lighting::default()), RED);
}

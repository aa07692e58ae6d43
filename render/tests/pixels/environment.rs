//! Skies, their light, and reflection probes.

use b3d_render::*;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::harness::*;

const FACE_COLORS: [Rgb; 6] = [RED, GREEN, BLUE, YELLOW, [255, 0, 255], [0, 255, 255]];
const FACE_DIRECTIONS: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

fn under(source: SkySource) -> Lighting {
    with(darkness(), |it| it.sky = Some(Sky::new(source)))
}

fn gradient(zenith: f32, horizon: f32, ground: f32) -> Lighting {
    let [zenith, horizon, ground] = [zenith, horizon, ground].map(|level| Color::linear(level, level, level));
    under(SkySource::Gradient { zenith, horizon, ground })
}

/// A panorama whose light is a function of the direction.
fn panorama(harness: &mut Harness, light: impl Fn(Vec3) -> Color) -> TextureId {
    let texel = |index: u32| {
        let (yaw, polar) = (
            ((index % 256) as f32 - 127.5).to_radians() * 360.0 / 256.0,
            ((index / 256) as f32 + 0.5).to_radians() * 180.0 / 128.0,
        );
        light(vec3(yaw.sin() * polar.sin(), polar.cos(), yaw.cos() * polar.sin())).to_hdr_texel()
    };
    harness.smooth_texture(TextureKind::Hdr, 256, &Vec::from_iter((0..256 * 128).map(texel)))
}

fn without_occlusion(camera: Camera) -> Camera {
    with(camera, |it| it.occlusion.strength = 0.0)
}

#[test]
fn a_white_ball_vanishes_in_a_furnace_at_every_roughness_and_any_mix_of_metal() {
    let mut harness = Harness::new();
    let ball = Instance::new(harness.ball(Material::default()), placed(3.0 * Vec3::Z, Vec3::splat(2.0)));
    let (id, camera) = (harness.add(ball), backdrop(grey(0.5), None));
    for lighting in [gradient(0.5, 0.5, 0.5), ambient(0.5)] {
        for (roughness, metallic) in
            (0..=10).flat_map(|tenths| [0.0, 0.5, 1.0].map(|metallic| (tenths as f32 / 10.0, metallic)))
        {
            harness
                .set_instance(id, &with(ball, |it| it.finish = Some(Finish::new(metallic, roughness))))
                .unwrap();
            let frame = harness.render_with(&[camera], &lighting);
            assert_eq!(harness.stats().instances, 1);
            pixels().for_each(|(x, y)| assert_pixel(&frame, x, y, grey(0.5)));
        }
    }
}

#[test]
fn a_gradient_is_drawn_as_given_behind_everything_and_its_intensity_scales_only_its_light() {
    let mut harness = Harness::new();
    let mut lighting = gradient(0.9, 0.5, 0.1);
    for (height, level) in
        [(1.0, 0.9), (0.5, 0.9 - 0.4 / 8.0), (0.0, 0.5), (-0.5, 0.1 + 0.4 / 8.0), (-1.0, 0.1)]
    {
        let camera = with(camera(), |it| {
            (it.orientation, it.vertical_fov, it.exposure) =
                (Quat::from_rotation_x(-f32::asin(height)), 0.01, 9.0)
        });
        assert_middle(&harness.render_with(&[camera], &lighting), grey(level));
    }
    let quad = harness.quad(matte_white());
    harness.add(Instance::new(quad, covering(0, 0, 32)));
    lighting = gradient(0.6, 0.6, 0.6);
    lighting.sky.as_mut().unwrap().intensity = 0.25;
    let frame = harness.render_with(&[camera()], &lighting);
    assert_pixel(&frame, 16, 16, grey(0.15));
    assert_pixel(&frame, 48, 48, grey(0.6));
}

#[test]
fn a_matte_surface_gathers_the_cosine_weighted_light_of_a_panorama() {
    let mut harness = Harness::new();
    let (ball, toward) = (harness.ball(matte_white()), vec3(0.48, 0.6, -0.64));
    harness.add(Instance::new(ball, placed(5.0 * Vec3::Z, Vec3::ONE)));
    // A cap of half angle θ gives a surface that sees all of it L sin²θ cos φ.
    let cap = |half_angle: f32| {
        move |direction: Vec3| {
            if direction.angle_between(toward) < half_angle { 0.7 / half_angle.sin().powi(2) } else { 0.0 }
        }
    };
    for half_angle in [0.12, 0.5] {
        let texture = panorama(&mut harness, |direction| [cap(half_angle)(direction); 4].into());
        let frame = harness
            .render_with(&[without_occlusion(orthographic(2.0))], &under(SkySource::Panorama(texture)));
        for (x, y) in [(32, 32), (47, 13), (50, 30), (28, 12)] {
            let (right, up) = ((x as f32 - 31.5) / 32.0, (31.5 - y as f32) / 32.0);
            let normal = vec3(right, up, -(1.0 - right * right - up * up).sqrt());
            assert_near(brightness(&frame, x, y), 0.7 * normal.dot(toward), 0.04);
        }
    }
}

#[test]
fn a_cube_map_shows_each_face_upright_and_a_mirror_shows_the_opposite_one() {
    let mut harness = Harness::new();
    // Each face has a white square at its top left.
    let texel = |index: usize| {
        let (x, y) = (index % 48, index / 48);
        let [r, g, b] = if x % 16 < 4 && y % 16 < 4 { WHITE } else { FACE_COLORS[x / 16 + y / 16 * 3] };
        [r, g, b, 255]
    };
    let lighting = under(SkySource::CubeMap(harness.smooth_texture(
        TextureKind::Color,
        48,
        &Vec::from_iter((0..48 * 32).map(texel)),
    )));
    for (direction, color) in FACE_DIRECTIONS.into_iter().zip(FACE_COLORS) {
        let frame = harness.render_with(&[looking(Vec3::ZERO, direction)], &lighting);
        assert_pixel(&frame, 6, 6, WHITE);
        [(57, 6), (6, 57), (57, 57)].into_iter().for_each(|(x, y)| assert_pixel(&frame, x, y, color));
    }
    let ball = harness.ball(finished(1.0, 0.0));
    harness.add(Instance::new(ball, Affine3A::IDENTITY));
    for (direction, color) in FACE_DIRECTIONS.into_iter().zip(FACE_COLORS) {
        let camera = with(looking(3.0 * direction, Vec3::ZERO), |it| it.exposure = 0.5);
        assert_middle(
            &harness.render_with(&[camera], &lighting),
            color.map(|on| if on > 0 { grey(0.5)[0] } else { 0 }),
        );
    }
}

#[test]
fn a_panorama_turns_with_its_rotation_and_follows_its_texels() {
    let mut harness = Harness::new();
    let light = |direction: Vec3| {
        Color::linear(0.3 + 0.25 * direction.x, 0.3 + 0.25 * direction.y, 0.3 + 0.25 * direction.z)
    };
    let texture = panorama(&mut harness, light);
    let mut lighting = under(SkySource::Panorama(texture));
    lighting.sky.as_mut().unwrap().rotation = 1.0;
    for direction in [Vec3::Z, vec3(0.6, 0.64, -0.48), Quat::from_rotation_y(1.0) * Vec3::NEG_Z] {
        let frame = harness
            .render_with(&[with(looking(Vec3::ZERO, direction), |it| it.vertical_fov = 0.01)], &lighting);
        let [r, g, b, _] = light(Quat::from_rotation_y(-1.0) * direction).to_srgb();
        assert_middle(&frame, [r, g, b]);
    }
    let quad = harness.quad(matte_white());
    harness.add(Instance::new(quad, full_frame()));
    harness.update_texture(texture, &Color::linear(0.1, 0.1, 0.1).to_hdr_texel().repeat(256 * 128)).unwrap();
    assert_middle(&harness.render_with(&[camera()], &lighting), grey(0.1));
}

#[test]
fn an_atmosphere_is_blue_at_noon_red_towards_a_setting_sun_and_dark_at_night() {
    let mut harness = Harness::new();
    let card = harness.quad(matte_white());
    harness
        .add(Instance::new(card, placed(vec3(-9.0, 0.0, 10.0), Vec3::ONE) * Affine3A::from_rotation_y(-1.2)));
    let mut at_elevation = |degrees: f32| {
        let rays = Quat::from_rotation_z(degrees.to_radians()) * Vec3::NEG_X;
        let lighting =
            with(under(SkySource::Atmosphere), |it| it.directional.push(DirectionalLight::new(rays)));
        [vec3(-0.5, 1.0, 0.0), vec3(1.0, 0.03, 0.3), vec3(-9.0, 0.0, 10.0)].map(|at| {
            harness
                .render_with(&[looking(Vec3::ZERO, at)], &lighting)
                .pixel(MIDDLE, MIDDLE)
                .unwrap()
                .map(i32::from)
        })
    };
    let ([noon, ..], [_, glow, sunlit], night) = (at_elevation(60.0), at_elevation(2.0), at_elevation(-20.0));
    assert!(noon[2] > noon[1] + 20 && noon[1] > noon[0] + 20, "{noon:?}");
    assert!(glow[0] > glow[2] + 50 && sunlit[0] > sunlit[2] + 50, "{glow:?} {sunlit:?}");
    assert!(night.iter().all(|color| color[..3].iter().all(|&channel| channel < 10)), "{night:?}");
}

#[test]
fn a_horizon_gives_a_mirror_its_shape_in_uniform_light_and_leaves_a_matte_surface_alone() {
    let mut harness = Harness::new();
    let ball = Instance::new(harness.ball(finished(1.0, 0.0)), placed(3.0 * Vec3::Z, Vec3::splat(2.0)));
    let (id, lighting) = (harness.add(ball), with(ambient(0.4), |it| it.ambient.horizon_contrast = 0.6));
    let frame = harness.render_with(&[camera()], &lighting);
    let [above, below] = [24, 39].map(|y| brightness(&frame, MIDDLE, y));
    assert!(above > 0.5 && (above + below - 0.8).abs() < 0.02, "{above} {below}");
    harness.set_instance(id, &with(ball, |it| it.finish = Some(Finish::new(0.0, 1.0)))).unwrap();
    assert_pixel(&harness.render_with(&[camera()], &lighting), MIDDLE, 24, grey(0.4));
}

#[test]
fn in_a_probe_a_mirror_shows_the_walls_where_they_are_and_outside_it_the_sky() {
    for (scale, origin) in [(1.0, Vec3::ZERO), (0.01, Vec3::ZERO), (100.0, Vec3::splat(5000.0))] {
        let mut harness = Harness::new();
        let room =
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(0.7), origin);
        let (block, mirror) = (harness.cube(Material::default()), harness.quad(finished(1.0, 0.0)));
        let wall = |direction: Vec3, rgb: Rgb| {
            bright(block, room * placed(4.1 * direction, 4.0 - 3.9 * direction.abs()), rgb.map(|on| on / 2))
        };
        let walls = Vec::from_iter(
            FACE_DIRECTIONS
                .into_iter()
                .zip(FACE_COLORS)
                .map(|(direction, rgb)| harness.add(wall(direction, rgb))),
        );
        for center in [vec3(3.0, 0.0, 1.0), vec3(3.0, 0.0, 20.0)] {
            harness.add(Instance::new(mirror, room * placed(center, Vec3::splat(0.3))));
        }
        let mut lighting = gradient(0.5, 0.5, 0.5);
        lighting.probes.push(Probe::new(room * Affine3A::from_scale(Vec3::splat(4.0))));
        let see = |harness: &mut Harness, lighting: &Lighting, from: Vec3, at: Vec3| {
            let camera = with(looking(room.transform_point3(from), room.transform_point3(at)), |it| {
                (it.near, it.far) = (0.1 * scale, 100.0 * scale)
            });
            harness.render_with(&[camera], lighting)
        };
        // This ray runs mostly along -Z, and meets the wall at +X first.
        let (eye, at) = (vec3(2.5, 0.0, 0.0), vec3(3.0, 0.0, 1.0));
        assert_middle(&see(&mut harness, &lighting, eye, at), [127, 0, 0]);
        assert_middle(&see(&mut harness, &lighting, vec3(3.0, 0.0, 0.0), at), [0, 127, 127]);
        assert_middle(&see(&mut harness, &lighting, vec3(3.0, 0.0, 19.0), vec3(3.0, 0.0, 20.0)), grey(0.5));

        harness.set_instance(walls[0], &wall(Vec3::X, BLUE)).unwrap();
        assert_middle(&see(&mut harness, &lighting, eye, at), [127, 0, 0]);
        lighting.probes[0].revision += 1;
        assert_middle(&see(&mut harness, &lighting, eye, at), [0, 0, 127]);
    }
}

#[test]
fn a_sky_that_is_removed_frees_its_memory() {
    let mut harness = Harness::new();
    let mut bytes_under = |lighting: &Lighting| {
        (0..8).for_each(|_| _ = harness.render_with(&[camera()], lighting));
        harness.stats().gpu_bytes
    };
    let [before, with_sky, after] =
        [darkness(), gradient(1.0, 1.0, 0.0), darkness()].map(|lighting| bytes_under(&lighting));
    assert!(with_sky > before + (4 << 20) && after < before + (1 << 20), "{before} {with_sky} {after}");
}

#[test]
fn a_light_map_follows_the_second_coordinates_replaces_ambient_light_and_adds_to_lamps() {
    let mut harness = Harness::new();
    let texels = [0.1, 0.1, 3.0, 3.0].map(|level| Color::linear(level, level, level).to_hdr_texel());
    let map = harness.smooth_texture(TextureKind::Hdr, 4, &texels);
    let quad = harness.quad_of(
        &quad_vertices().map(|vertex| with(vertex, |it| it.second_uv.x = 1.0 - it.uv.x)),
        matte_white(),
    );
    let instance = with(Instance::new(quad, full_frame()), |it| {
        (it.light_map, it.light_map_intensity, it.color) = (Some(map), 0.2, color(grey(0.5)))
    });
    harness.add(instance);
    let frame = harness.render_with(&[camera()], &ambient(1.0));
    assert_pixel(&frame, 8, MIDDLE, grey(0.5 * 0.2 * 3.0));
    assert_pixel(&frame, 56, MIDDLE, grey(0.5 * 0.2 * 0.1));
    assert_pixel(&harness.render_with(&[camera()], &sun(Vec3::Z)), 8, MIDDLE, grey(0.3 + 0.25));
}

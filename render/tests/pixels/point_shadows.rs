//! The shadows of point lights, and light that must not leak into or out of a shut room.

use b3d_render::*;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::harness::*;

fn lamp(position: Vec3, range: f32) -> Lighting {
    with(darkness(), |it| {
        it.local.push(with(LocalLight::point(position, range), |it| {
            (it.casts_shadow, it.intensity) = (true, 0.5)
        }))
    })
}

/// Six walls around a cube of this half size.
fn add_room(harness: &mut Harness, place: Affine3A, half_size: f32, thickness: f32) {
    let block = harness.cube(matte_white());
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let half = (half_size + thickness) * (1.0 - side.abs()) + 0.5 * thickness * side.abs();
        harness.add(Instance::new(block, place * placed(side * (half_size + 0.5 * thickness), half)));
    }
}

#[test]
fn a_shadow_falls_where_it_should_in_every_direction_and_across_the_edges_of_the_cube() {
    let mut random = seeded(3);
    let mut harness = Harness::new();
    let quad = harness.quad(matte_white());
    let [wall, blocker] = [(); 2].map(|()| harness.add(Instance::new(quad, Affine3A::IDENTITY)));
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain([Vec3::ONE, vec3(1.0, 0.0, -1.0)]);
    for (direction, scale) in axes
        .chain((0..8).map(|_| vec3(random(), random(), random()) - 0.5))
        .zip([1.0, 0.01, 100.0].into_iter().cycle())
    {
        let origin = scale * vec3(3.0, -2.0, 7.0);
        let camera = with(looking(origin, origin + scale * direction), |it| {
            (it.near, it.far) = (3.0 * scale, 9.0 * scale)
        });
        let frame = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), camera.orientation, origin);
        harness.set_instance_transform(wall, frame * placed(4.0 * Vec3::Z, Vec3::splat(5.0))).unwrap();
        // It is nearer than the camera sees, and its shadow is twice its size.
        harness
            .set_instance_transform(blocker, frame * placed(vec3(0.5, 0.0, 2.0), Vec3::splat(0.5)))
            .unwrap();
        let lighting = with(lamp(origin, 40.0 * scale), |it| it.shadows.resolution = Some(512));
        let shadowed = harness.render_with(&[camera], &lighting);
        let open = harness.render_with(&[camera], &with(lighting, |it| it.local[0].casts_shadow = false));
        for (x, y) in pixels() {
            let outside = (x as f32 - 39.5).abs().max((y as f32 - 31.5).abs()) - 8.0;
            if outside.abs() > 1.0 {
                assert!(brightness(&open, x, y) > 0.2);
                assert_near(
                    brightness(&shadowed, x, y),
                    if outside > 0.0 { brightness(&open, x, y) } else { 0.0 },
                    0.01,
                );
            }
        }
    }
}

#[test]
fn a_box_shuts_in_a_point_light_whether_it_is_six_walls_or_one_mesh_but_a_bulb_does_not() {
    let floor_light = |add: &dyn Fn(&mut Harness)| {
        let mut harness = Harness::new();
        let block = harness.cube(matte_white());
        harness.add(Instance::new(block, placed(-3.0 * Vec3::Y, vec3(9.0, 1.0, 9.0))));
        add(&mut harness);
        let frame = harness
            .render_with(&[looking(vec3(0.0, -1.2, -3.0), vec3(0.0, -9.0, 0.0))], &lamp(Vec3::ZERO, 20.0));
        pixels().map(|(x, y)| brightness(&frame, x, y)).fold(0.0, f32::max)
    };
    let shell = |harness: &mut Harness, edit: fn(&mut Instance)| {
        let block = harness.cube(matte_white());
        harness.add(with(Instance::new(block, Affine3A::from_scale(Vec3::splat(0.5))), edit));
    };
    assert_eq!(floor_light(&|harness| add_room(harness, Affine3A::IDENTITY, 0.5, 0.02)), 0.0);
    assert_eq!(floor_light(&|harness| shell(harness, |_| {})), 0.0);
    assert!(floor_light(&|harness| shell(harness, |it| it.unlit = true)) > 0.4);
    assert!(floor_light(&|harness| shell(harness, |it| it.emissive = Some(Color::WHITE))) > 0.4);
}

#[test]
fn two_cameras_share_the_maps_and_a_face_that_neither_sees_is_not_drawn() {
    let mut harness = Harness::new();
    let ball = harness.ball(with(matte_white(), |it| it.two_sided = true));
    harness.add(Instance::new(ball, Affine3A::from_scale(Vec3::splat(5.0))));
    let narrow = with(looking(Vec3::Z, 2.0 * Vec3::Z), |it| it.vertical_fov = 0.3);
    let casters =
        [&[narrow][..], &[narrow, narrow], &[narrow, looking(Vec3::NEG_Z, Vec3::ZERO)]].map(|cameras| {
            harness.render_with(cameras, &lamp(Vec3::ZERO, 20.0));
            harness.stats().shadow_casters
        });
    assert!(casters[0] == casters[1] && casters[0] < 6 && casters[2] == 6, "{casters:?}");
}

#[test]
fn no_sunlight_leaks_into_a_shut_room_with_thin_walls() {
    let mut random = seeded(5);
    let mut leaks = Vec::new();
    for (half_size, thickness, height) in
        [(2.5, 0.1, 240), (6.0, 0.1, 360), (9.0, 0.1, 720), (2.5, 0.02, 720), (20.0, 0.2, 720)]
    {
        let mut harness = Harness::new();
        harness.resize(height * 4 / 3, height).unwrap();
        let place = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.4), vec3(5.0, 0.0, -3.0));
        add_room(&mut harness, place, half_size, thickness);
        for _ in 0..8 {
            let rays = vec3(random() - 0.5, -0.6 * random(), random() - 0.5);

            let corner = half_size * vec3(random() - 0.5, random() - 0.5, random() - 0.5).signum();
            let mut camera = looking(place.transform_point3(-0.6 * corner), place.transform_point3(corner));
            (camera.vertical_fov, camera.occlusion.strength) = (Camera::default().vertical_fov, 0.0);
            let frame = harness.render_with(&[camera], &sun(rays));
            let brightest = frame.rgba().chunks(4).map(|pixel| pixel[0]).max().unwrap();
            leaks.extend((brightest > 2).then_some((half_size, thickness, brightest)));
        }
    }
    assert!(leaks.is_empty(), "{} {leaks:?}", leaks.len());
}

#[test]
fn open_ground_is_evenly_lit_through_all_cascades_and_where_they_overlap() {
    let mut harness = Harness::new();
    harness.resize(320, 320).unwrap();
    let block = harness.cube(matte_white());
    harness.add(Instance::new(block, placed(-Vec3::Y, vec3(500.0, 1.0, 500.0))));
    let camera = looking(6.0 * Vec3::Y, vec3(3.0, 2.0, 12.0));
    for rays in [vec3(0.3, -1.0, 0.2), vec3(-1.0, -0.15, 0.4)] {
        let open =
            harness.render_with(&[camera], &with(sun(rays), |it| it.directional[0].casts_shadow = false));
        let frame = harness.render_with(&[camera], &sun(rays));
        assert!(frame.rgba().iter().zip(open.rgba()).all(|(one, other)| one.abs_diff(*other) <= 2));
    }
    // Under a roof, all is dark up to where shadows fade.
    harness.add(Instance::new(block, placed(30.0 * Vec3::Y, vec3(500.0, 1.0, 500.0))));
    let frame = harness.render_with(&[camera], &sun(vec3(0.3, -1.0, 0.2)));
    (125..320)
        .flat_map(|y| (0..320).map(move |x| (x, y)))
        .for_each(|(x, y)| assert_pixel(&frame, x, y, BLACK));
}

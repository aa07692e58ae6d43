//! The order of blended parts of very different sizes.

use b3d_render::*;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::harness::*;

/// Nearly opaque, so that the pixel tells which was drawn last.
fn film(mesh: MeshId, transform: Affine3A, rgb: Rgb) -> Instance {
    with(bright(mesh, transform, rgb), |it| (it.color.a, it.two_sided) = (0.9999, true))
}

fn puff(quad: MeshId, center: Vec3, size: f32, rgb: Rgb) -> Instance {
    with(film(quad, placed(center, Vec3::splat(size)), rgb), |it| it.billboard = Billboard::Facing)
}

#[test]
fn smoke_is_over_a_lake_and_bubbles_are_under_it_from_anywhere_above_or_below() {
    let mut random = seeded(1);
    for (scale, is_slab) in [(1.0, false), (0.01, true), (100.0, true)] {
        let mut harness = Harness::new();
        let (quad, block) = (harness.quad(Material::default()), harness.cube(Material::default()));
        let flat = placed(Vec3::ZERO, scale * vec3(100.0, 0.05, 100.0));
        harness.add(if is_slab {
            film(block, flat, BLUE)
        } else {
            film(quad, flat * Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2), BLUE)
        });
        let spots = Vec::from_iter((0..12).map(|index| {
            scale
                * vec3(
                    50.0 * (index % 4) as f32 - 75.0,
                    if index % 2 == 0 { 2.0 } else { -2.0 },
                    60.0 * (index / 4) as f32 - 60.0,
                )
        }));
        spots.iter().for_each(|&spot| _ = harness.add(puff(quad, spot, scale, RED)));
        for &spot in spots.iter().cycle().take(48) {
            let eye = spot
                + scale
                    * vec3(
                        30.0 * random() - 15.0,
                        (6.0 + 9.0 * random()) * (random() - 0.5).signum(),
                        30.0 * random() - 15.0,
                    );
            let camera = with(looking(eye, spot), |it| (it.near, it.far) = (0.1 * scale, 1000.0 * scale));
            for camera in [camera, with(camera, |it| it.orthographic_height = Some(30.0 * scale))] {
                assert_middle(
                    &harness.render_with(&[camera], &darkness()),
                    if eye.y * spot.y > 0.0 { RED } else { BLUE },
                );
            }
        }
    }
}

#[test]
fn panes_of_any_size_and_particles_between_them_keep_their_order_as_the_camera_turns() {
    let mut harness = Harness::new();
    let quad = harness.quad(Material::default());
    let half = |instance: Instance| with(instance, |it| it.color.a = 0.5);
    harness.add(half(film(quad, placed(vec3(6.0, 0.0, 3.0), Vec3::splat(8.0)), RED)));
    harness.add(half(puff(quad, 3.1 * Vec3::Z, 0.5, GREEN)));
    harness.add(half(film(quad, placed(vec3(-0.5, 0.0, 3.2), Vec3::splat(1.5)), BLUE)));
    for degrees in (-30..=30).step_by(5) {
        let yaw = (degrees as f32).to_radians();
        let frame = harness
            .render_with(&[with(camera(), |it| it.orientation = Quat::from_rotation_y(yaw))], &darkness());
        assert_pixel(
            &frame,
            (32.0 - 32.0 * yaw.tan()) as u32,
            MIDDLE,
            [0.5, 0.25, 0.125].map(|level| grey(level)[0]),
        );
    }
}

#[test]
fn the_nearest_of_many_panes_that_do_not_cross_is_drawn_last() {
    let (mut random, mut harness) =
        (seeded(2), Harness::with_options(with(Options::default(), |it| it.multisampling = false)));
    let quad = harness.quad(Material::default());
    // Panes in the planes of a grid, as the windows of a building are.
    let panes = Vec::from_iter((0..60).map(|index| {
        let (along_x, floor, column, row) = (index % 2 == 0, index / 20, index / 2 % 5, index / 10 % 2);
        let center = 4.0 * vec3(column as f32, floor as f32, row as f32)
            + if along_x { 2.0 * Vec3::X } else { 2.0 * Vec3::Z };
        let turn = Affine3A::from_rotation_y(if along_x { 0.0 } else { std::f32::consts::FRAC_PI_2 });
        film(
            quad,
            placed(center, Vec3::splat(0.7 + 1.2 * random())) * turn,
            [40 + 50 * column, 60 + 60 * floor, 40 + 100 * row + 50 * (index % 2)],
        )
    }));
    let ids = Vec::from_iter(panes.iter().map(|&pane| harness.add(pane)));
    for _ in 0..20 {
        let camera = looking(
            vec3(30.0 * random() - 5.0, 12.0 * random() - 2.0, 20.0 * random() - 8.0),
            vec3(9.0, 4.0, 3.0),
        );
        let [blended, solid] = [0.9999, 1.0].map(|alpha| {
            ids.iter().zip(&panes).for_each(|(&id, &pane)| {
                harness.set_instance(id, &with(pane, |it| it.color.a = alpha)).unwrap()
            });
            harness.render_with(&[camera], &darkness())
        });
        let wrong = blended
            .rgba()
            .chunks(4)
            .zip(solid.rgba().chunks(4))
            .filter(|(one, other)| one.iter().zip(*other).any(|(a, b)| a.abs_diff(*b) > 2));
        assert_eq!(wrong.count(), 0, "from {}", camera.position);
    }
}

#[test]
fn a_dome_is_behind_what_is_in_it_from_inside_and_in_front_from_outside() {
    let mut harness = Harness::new();
    let (quad, ball) = (harness.quad(Material::default()), harness.ball(Material::default()));
    harness.add(film(ball, Affine3A::from_scale(Vec3::splat(10.0)), BLUE));
    harness.add(puff(quad, 7.0 * Vec3::Z, 1.0, RED));
    assert_middle(&harness.render_with(&[looking(Vec3::Z, 7.0 * Vec3::Z)], &darkness()), RED);
    assert_middle(&harness.render_with(&[looking(14.0 * Vec3::Z, Vec3::ZERO)], &darkness()), BLUE);
}

//! Screen-space ambient occlusion.

use b3d_render::*;
use glam::{Affine3A, Vec3, vec3};

use crate::harness::*;

/// A pillar that stands against a wall, all at some scale.
fn pillar_and_wall(scale: f32) -> (Harness, Camera) {
    let mut harness = Harness::new();
    harness.resize(256, 256).unwrap();
    let block = harness.cube(matte_white());
    for (center, half_size) in
        [(vec3(0.0, 0.0, 5.0), vec3(20.0, 20.0, 1.0)), (vec3(0.0, 0.0, 3.7), vec3(0.4, 20.0, 0.3))]
    {
        harness.add(Instance::new(block, placed(scale * center, scale * half_size)));
    }
    (harness, with(camera(), |it| (it.near, it.far) = (0.1 * scale, 100.0 * scale)))
}

#[test]
fn a_pillar_shows_against_its_wall_by_default_at_any_scale_and_flat_surfaces_stay_as_they_were() {
    for scale in [0.01, 1.0, 100.0] {
        let (mut harness, perspective) = pillar_and_wall(scale);
        for camera in [perspective, with(perspective, |it| it.orthographic_height = Some(8.0 * scale))] {
            let frame = harness.render_with(&[camera], &ambient(0.5));
            [4, 128, 251].into_iter().for_each(|x| assert_pixel(&frame, x, 128, grey(0.5)));
            let beside = [110, 145].map(|x| brightness(&frame, x, 128));
            assert!(beside.iter().all(|level| (0.2..0.4).contains(level)), "{beside:?} at {scale}");
        }
    }
}

#[test]
fn the_foot_of_a_wall_loses_up_to_half_of_its_light_and_none_beyond_the_radius() {
    let mut harness = Harness::new();
    harness.resize(256, 256).unwrap();
    let block = harness.cube(matte_white());
    // A groove of 90°, seen from straight above, hides half of the light at its bottom.
    for side in [-1.0, 1.0] {
        let turned = Affine3A::from_translation(10.0 * Vec3::Z)
            * Affine3A::from_rotation_y(side * std::f32::consts::FRAC_PI_4);
        harness.add(Instance::new(block, turned * placed(Vec3::Z, vec3(20.0, 20.0, 1.0))));
    }
    let camera =
        with(orthographic(8.0), |it| (it.occlusion.strength, it.occlusion.radius) = (1.0, Some(2.0)));
    let frame = harness.render_with(&[camera], &ambient(0.5));
    let share = |x| brightness(&frame, x, 128) / 0.5;
    assert!(
        (0.5..0.7).contains(&share(131)) && share(131) < share(150) && share(150) < 0.99,
        "{} {}",
        share(131),
        share(150)
    );
    assert_near(share(200), 1.0, 0.01);
}

#[test]
fn it_leaves_direct_light_alone_follows_a_viewport_and_can_be_turned_off() {
    let (mut harness, camera) = pillar_and_wall(1.0);
    let off = with(camera, |it| it.occlusion.strength = 0.0);
    assert!(harness.render_with(&[camera], &sun(Vec3::Z)) == harness.render_with(&[off], &sun(Vec3::Z)));
    assert_pixel(&harness.render_with(&[off], &ambient(0.5)), 110, 128, grey(0.5));
    assert_eq!(harness.stats().draw_calls, 1);

    let whole = harness.render_with(&[camera], &ambient(0.5));
    harness.resize(400, 300).unwrap();
    let moved = harness.render_with(
        &[with(camera, |it| it.viewport = Some(Viewport { x: 101, y: 33, width: 256, height: 256 }))],
        &ambient(0.5),
    );
    (0..256).for_each(|x| assert_near(brightness(&moved, x + 101, 161), brightness(&whole, x, 128), 0.01));
}

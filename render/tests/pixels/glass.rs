//! Glass, which refracts what is behind it.

use b3d_render::*;
use glam::{Affine3A, Vec3, vec3};

use crate::harness::*;

fn pane(quad: MeshId, transform: Affine3A, glass: Glass) -> Instance {
    with(Instance::new(quad, transform), |it| it.glass = Some(glass))
}

/// A white wall that ends at the middle of the frame, and a polished quad for glass.
fn half_lit() -> (Harness, MeshId) {
    let mut harness = Harness::new();
    let quad = harness.quad(finished(0.0, 0.0));
    harness.add(bright(quad, placed(vec3(-40.0, 0.0, 200.0), Vec3::splat(40.0)), WHITE));
    (harness, quad)
}

#[test]
fn a_slanted_slab_shifts_what_is_behind_it_by_snells_law() {
    for (index, thickness, degrees) in
        [(1.5, 30.0, 45.0_f32), (1.33, 40.0, -30.0), (2.4, 20.0, 50.0), (1.0, 30.0, 45.0)]
    {
        let (mut harness, quad) = half_lit();
        let angle = degrees.to_radians();
        harness.add(pane(
            quad,
            placed(90.0 * Vec3::Z, Vec3::splat(60.0)) * Affine3A::from_rotation_y(angle),
            Glass::new(index, thickness),
        ));
        let frame = harness.render_with(&[orthographic(64.0)], &darkness());
        let white =
            (0..SIZE).map(|x| brightness(&frame, x, MIDDLE)).sum::<f32>() / brightness(&frame, 8, MIDDLE);
        assert_near(32.0 - white, thickness * (angle - (angle.sin() / index).asin()).sin(), 0.3);
    }
}

#[test]
fn it_passes_what_it_does_not_reflect_in_its_own_colour_and_roughness_blurs_that() {
    let (mut harness, quad) = half_lit();
    let clear = pane(
        quad,
        placed(90.0 * Vec3::Z, Vec3::splat(60.0)),
        with(Glass::new(1.5, 0.0), |it| it.transmission = 0.8),
    );
    let id = harness.add(with(clear, |it| it.color = Color::linear(1.0, 0.5, 0.0)));
    let frame = harness.render_with(&[orthographic(64.0)], &darkness());
    assert_pixel(&frame, 29, MIDDLE, [1.0, 0.5, 0.0].map(|tint| grey(0.8 * 0.96 * tint)[0]));
    assert_pixel(&frame, 35, MIDDLE, BLACK);
    harness.set_instance(id, &with(clear, |it| it.finish = Some(Finish::new(0.0, 0.8)))).unwrap();
    let frame = harness.render_with(&[orthographic(64.0)], &darkness());
    assert!(brightness(&frame, 35, MIDDLE) > 0.1 && brightness(&frame, 29, MIDDLE) < 0.7);
}

#[test]
fn any_number_of_panes_show_each_other_and_the_smoke_between_them() {
    for count in [2, 4, 9] {
        let (mut harness, quad) = half_lit();
        for index in 0..count {
            let tinted = pane(
                quad,
                placed((50.0 + 10.0 * index as f32) * Vec3::Z, Vec3::splat(60.0)),
                Glass::new(1.5, 0.0),
            );
            harness.add(with(tinted, |it| it.color = color(grey(0.9))));
        }
        harness.add(with(bright(quad, placed(vec3(16.0, 0.0, 55.0), Vec3::splat(4.0)), WHITE), |it| {
            it.color.a = 0.5
        }));
        let (frame, passed) = (harness.render_with(&[orthographic(64.0)], &darkness()), 0.9 * 0.963_f32);
        assert_near(brightness(&frame, 16, MIDDLE), passed.powi(count), 0.02);
        assert_near(brightness(&frame, 48, MIDDLE), 0.5 * passed, 0.02);
    }
}

#[test]
fn fog_hides_tinted_glass_as_it_does_all_else() {
    let (mut harness, quad) = half_lit();
    harness.add(with(pane(quad, placed(90.0 * Vec3::Z, Vec3::splat(60.0)), Glass::new(1.5, 0.0)), |it| {
        it.color = color(RED)
    }));
    let camera = with(orthographic(64.0), |it| {
        (it.fog, it.clear_color) = (Some(Fog::new(10.0, 80.0, color(GREEN))), color(GREEN))
    });
    let frame = harness.render_with(&[camera], &ambient(0.5));
    [16, 48].into_iter().for_each(|x| assert_pixel(&frame, x, MIDDLE, GREEN));
}

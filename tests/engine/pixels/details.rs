//! Levels of detail.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube, picture};
use crate::support::*;

fn painted_cube([r, g, b]: [u8; 3]) -> Entity {
    let cube = glowing_cube(0.0, 0.0, [255; 3]);
    (0..24).for_each(|index| b3d_set_vertex_color(cube, index, r.into(), g.into(), b.into(), 1.0));
    cube
}

#[test]
fn each_copy_is_drawn_at_the_level_of_its_distance_in_one_draw_for_each() {
    off_screen(|camera| {
        b3d_set_camera_orthographic(camera, 10.0);
        for (blend, side) in [(0, 2), (0, 8), (BLEND_ALPHA, 8)] {
            let (mesh, levels) =
                (painted_cube(ORANGE), [painted_cube(BLUE), painted_cube([255; 3]), b3d_create_mesh()]);
            b3d_set_entity_blend(mesh, blend);
            b3d_set_scale(mesh, 0.5, 0.5, 0.5);
            for (level, distance) in levels.into_iter().zip([100.0, 200.0, 300.0]) {
                b3d_add_mesh_level(mesh, level, distance);
                b3d_free_entity(level);
            }
            assert_eq!(b3d_count_mesh_levels(mesh), 3);
            let place = |n: i32| (1.25 * (n % side) as f32 - 4.375, 1.25 * (n / side) as f32 - 4.375);
            let copies = Vec::from_iter((0..side * side).map(|_| b3d_copy_entity(mesh)));
            b3d_free_entity(mesh);
            for turn in 0..3 {
                let level = |n: i32| (n * 7 / 3 + turn) % 4;
                for (n, &copy) in (0..).zip(&copies) {
                    at(copy, place(n).0, place(n).1, 100.0 * level(n) as f32 + [1.0, 90.0][n as usize % 2]);
                }
                frame();
                (0..side * side).for_each(|n| {
                    assert_color_at(
                        place(n).0,
                        place(n).1,
                        [ORANGE, BLUE, [255; 3], BACKGROUND][level(n) as usize],
                    )
                });
                // One more composes the picture.
                assert!(b3d_render_stats().draw_calls <= 4);
            }
            copies.into_iter().for_each(b3d_free_entity);
        }
    });
}

#[test]
fn made_levels_save_triangles_and_keep_the_picture_at_any_size() {
    off_screen(|camera| {
        b3d_set_camera_range(camera, 0.001, 1e5);
        b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 30.0, 40.0, 0.0);
        for (mesh_scale, entity_scale) in [(1.0, 1.0), (0.001, 1000.0), (1000.0, 0.001)] {
            let (ball, group) = (b3d_create_sphere(32), b3d_create_pivot());
            b3d_set_parent(ball, group);
            b3d_set_scale_vec(ball, Vec3::splat(entity_scale));
            for n in 0..12 {
                b3d_set_parent(
                    at(b3d_copy_entity(ball), (n % 4 * 5 - 8) as f32, (n / 4 * 5 - 5) as f32, 5.0 + n as f32),
                    group,
                );
            }
            assert!(b3d_make_mesh_levels(group) >= 4);
            b3d_scale_mesh(ball, mesh_scale, mesh_scale, mesh_scale);
            let draw = |pixels| {
                b3d_set_camera_level_tolerance(camera, pixels);
                assert_eq!(b3d_get_camera_level_tolerance(camera), pixels);
                frames(3);
                (picture().concat(), b3d_render_stats().triangles)
            };
            let ((full, all), (simple, few)) = (draw(0.0), draw(1.0));
            assert!(all > 50_000 && few < all / 10, "{few} of {all}");
            let difference =
                full.iter().zip(simple).map(|(full, simple)| f32::from(full.abs_diff(simple))).sum::<f32>()
                    / full.len() as f32;
            assert!(difference < 2.0, "{difference}");
            b3d_clear_mesh_levels(group);
            assert_eq!(draw(1.0).1, all);
            b3d_free_entity(group);
        }
    });
}

#[test]
fn distant_foliage_covers_as_much_with_fewer_leaves() {
    off_screen(|camera| {
        b3d_set_camera_clear_color(camera, 0.0, 0.0, 0.0);
        b3d_set_camera_orthographic(camera, 10.0);
        let (bush, leaf, mut random) = (b3d_create_mesh(), b3d_create_plane(1), fastrand::Rng::with_seed(5));
        b3d_set_scale(leaf, 0.03, 0.03, 0.03);
        for _ in 0..4000 {
            let [x, y, z, pitch, yaw] = [(); 5].map(|()| 2.0 * random.f32() - 1.0);
            b3d_set_rotation(at(leaf, 3.0 * x, 3.0 * y, 0.3 * z), 180.0 * pitch, 180.0 * yaw, 0.0);
            b3d_merge_mesh(bush, leaf);
        }
        b3d_free_entity(leaf);
        b3d_set_entity_fx(bush, FX_FULL_BRIGHT | FX_TWO_SIDED);
        let draw = || {
            frames(3);
            (
                picture().into_iter().map(|[red, ..]| (f32::from(red) / 255.0).powf(2.2)).sum::<f32>(),
                b3d_render_stats().triangles,
            )
        };
        let (full, all) = draw();
        b3d_make_mesh_levels(bush);

        let (thinned, few) = draw();
        assert!(
            few < all / 3 && (thinned / full - 1.0).abs() < 0.15,
            "{few} of {all} cover {thinned} of {full}"
        );

        b3d_set_vertex_position(bush, 0, 0.0, 0.0, 0.0);
        assert_eq!((b3d_count_mesh_levels(bush), draw().1), (0, all));
    });
}

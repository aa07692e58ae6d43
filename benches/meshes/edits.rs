//! Moving vertices of a grid that is uploaded, picked and solid. It is behind the camera, so that drawing it is not counted.

use b3d_api::*;

use crate::{finished_frame, median_ms};

pub fn run() {
    b3d_graphics_3d(16, 16, GRAPHICS_OFFSCREEN).unwrap();
    b3d_init_physics();
    b3d_set_position(b3d_create_camera(), 0.0, 0.0, 500.0);
    let eye = b3d_create_camera();
    b3d_set_position(eye, 0.1, 10.0, 0.2);
    b3d_set_rotation(eye, 90.0, 0.0, 0.0);
    b3d_hide_entity(eye);
    for segments in [81, 256, 810] {
        let grid = b3d_create_plane(segments);
        b3d_set_scale(grid, 100.0, 1.0, 100.0);
        b3d_set_entity_collision_mode(grid, COLLIDE_POLYGON);
        let solid = b3d_copy_entity(grid);
        b3d_set_entity_collision_mode(solid, 0);
        b3d_set_position(solid, 0.0, -10.0, 0.0);
        let body = b3d_create_physics_body(solid, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
        let (triangles, vertices) = (b3d_count_triangles(grid), b3d_count_vertices(grid));
        let time = |moved: i32, follow_up: &dyn Fn()| {
            median_ms(if moved < vertices { 301 } else { 5 }, |run| {
                for index in (0..moved).map(|offset| (run as i32 * 7919 + offset) % vertices) {
                    let Vec3 { x, y, z } = b3d_get_vertex_position(grid, index);
                    b3d_set_vertex_position(grid, index, x, y + 0.01, z);
                }
                assert!(b3d_camera_pick(eye, 8.0, 8.0).is_some());
                follow_up();
                finished_frame();
            })
        };
        let all = || {
            b3d_update_normals(grid);
            b3d_update_physics_body_mesh(body);
        };
        let [none, one, one_with_all, every] =
            [time(0, &|| ()), time(1, &|| ()), time(1, &all), time(vertices, &all)];
        println!(
            "edits, {triangles} triangles: a frame and a pick take {none:.3} ms, with one vertex moved {one:.3} ms, with its normals and its body too {one_with_all:.3} ms, and with every vertex {every:.1} ms"
        );
        [grid, solid].into_iter().for_each(b3d_free_entity);
    }
}

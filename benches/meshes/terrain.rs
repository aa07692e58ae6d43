//! Loading, editing and drawing terrains of two sizes, with cells of 1 m.

use std::path::Path;

use b3d_api::*;
use image::{ImageBuffer, Luma};

use crate::{finished_frame, median_ms, picture};

/// From 0 to 1: ten octaves of ridges, from 2 km long down to 4 m.
fn height(x: f32, z: f32) -> f32 {
    let octave = |number: i32| {
        let ((sine, cosine), frequency) = ((2.4 * number as f32).sin_cos(), 0.003 * 2.0_f32.powi(number));
        let (u, v) = (frequency * (cosine * x + sine * z), frequency * (cosine * z - sine * x));
        (u + v.sin()).sin() * (0.7 * v).cos() * 0.45_f32.powi(number)
    };
    0.5 + 0.27 * (0..10).map(octave).sum::<f32>()
}

pub fn run() {
    for side in [1024, 4096] {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("heights.png");
        ImageBuffer::from_fn(side + 1, side + 1, |x, y| {
            Luma([(65_535.0 * height(x as f32, y as f32)) as u16])
        })
        .save(&path)
        .unwrap();
        b3d_graphics_3d(16, 16, GRAPHICS_OFFSCREEN).unwrap();
        b3d_init_physics();
        // It looks away, so that drawing is not counted in the uploads.
        let camera = b3d_create_camera();
        b3d_set_position(camera, 0.0, 0.0, 5000.0);
        finished_frame();
        let mut terrain = Entity::NULL;
        let load = median_ms(1, |_| terrain = b3d_load_terrain(&path));
        b3d_set_scale(terrain, 1.0, 400.0, 1.0);
        let upload = median_ms(1, |_| finished_frame());

        b3d_create_physics_body(terrain, BODY_TERRAIN, 0.0, 0.0, 0.0, 0.0);
        let raise = |run: usize| {
            let (column, row) = ((run * 7919 % side as usize) as i32, (run * 251 % side as usize) as i32);
            b3d_set_terrain_height(terrain, column, row, b3d_get_terrain_height(terrain, column, row) + 1e-4);
        };
        let still = median_ms(301, |_| finished_frame());
        let edited = median_ms(301, |run| {
            raise(run);
            finished_frame();
        });
        let edit = 1e3 * median_ms(301, raise);
        println!(
            "terrain of {side}²: loads in {load:.0} ms, and uploads in {upload:.0} ms. A height and its body change in {edit:.1} µs. A frame takes {still:.3} ms, and {edited:.3} ms with that"
        );
        draw(terrain, camera, side);
        b3d_clear_world();
    }
}

/// From 30 m above the ground, across the whole terrain.
fn draw(terrain: Entity, camera: Entity, side: u32) {
    b3d_graphics_3d(1280, 720, GRAPHICS_OFFSCREEN).unwrap();
    b3d_set_position(camera, 100.0, b3d_terrain_y(terrain, 100.0, 100.0) + 30.0, 100.0);
    b3d_set_rotation(camera, 10.0, -45.0, 0.0);
    b3d_set_camera_range(camera, 0.5, 8000.0);
    b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 30.0, 60.0, 0.0);
    b3d_set_entity_color(terrain, 120.0, 140.0, 90.0);
    for tolerance in [0.0, 2.0, 8.0] {
        b3d_set_terrain_tolerance(terrain, tolerance);
        finished_frame();
        let time = median_ms(3, |_| finished_frame());
        let RenderStats { triangles, cpu_ms, draw_calls, .. } = b3d_render_stats();
        println!(
            "  at {tolerance} pixels: {triangles} triangles in {draw_calls} draws, {cpu_ms:.2} ms of CPU, {time:.0} ms in all"
        );
        picture(&format!("terrain_{side}_{tolerance}"));
    }
}

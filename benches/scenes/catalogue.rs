//! The scenes themselves.

use glam::Vec3;

use super::{Form, Kind, Scene};

/// A scene's name, and the function that builds it.
pub type Entry = (&'static str, fn() -> Scene);

pub const SCENES: &[Entry] = &[("pyramid", pyramid), ("pyramids", pyramids)];

/// 5,050 boxes in one stack: a single island.
fn pyramid() -> Scene {
    let mut scene = Scene::new(200);
    ground(&mut scene);
    let cube = scene.form(Form::Cuboid(Vec3::splat(0.5)));
    triangle(&mut scene, cube, 100, 0.0, 0.0);
    scene
}

/// 196 stacks of 55 boxes: many small islands.
fn pyramids() -> Scene {
    let mut scene = Scene::new(100);
    ground(&mut scene);
    let cube = scene.form(Form::Cuboid(Vec3::splat(0.5)));
    for i in 0..196 {
        triangle(&mut scene, cube, 10, 11.0 * (i % 14 - 7) as f32, 11.0 * (i / 14 - 7) as f32);
    }
    scene
}

fn ground(scene: &mut Scene) {
    let slab = scene.form(Form::Cuboid(Vec3::new(400.0, 1.0, 400.0)));
    scene.body(Kind::Static, slab, [0.0, -1.0, 0.0]);
}

fn triangle(scene: &mut Scene, cube: usize, base: u32, x: f32, z: f32) {
    for row in 0..base {
        for i in 0..base - row {
            let position = [x + i as f32 + 0.5 * row as f32 - 0.5 * base as f32, row as f32 + 0.5, z];
            scene.body(Kind::Dynamic, cube, position).mass = 100.0;
        }
    }
}

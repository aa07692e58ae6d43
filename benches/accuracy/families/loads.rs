//! Heavy bodies at rest on light ones.

use glam::Vec3;

use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::largest;
use crate::accuracy::trial::Trial;
use crate::scenes::SceneDef;
use crate::scenes::catalogue::cell;

pub fn load(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let lower = trial.choose("crate", Solid::FLAT);
    let upper = trial.choose("load", Solid::FLAT);
    let width = size * trial.uniform("load's width over size", 0.5..=2.0);
    let mut scene = trial.scene(2.0 + 2.0 * time_scale(size));
    Floor::new(size, 3.0 * size).draw(trial, &mut scene);
    scene.solid(lower.shape_def(size, size), 0.5 * size * Vec3::Y, mass_of(size));
    // The load's centre is well inside the crate's top.
    let at = trial.offset(0.15 * size).with_y(size + 0.5 * width);
    scene.solid(upper.shape_def(width, width), at, ratio * mass_of(size));
    judge(trial, &scene, size, 1);
}

/// A block of crates that touch, with a load on the middle of its top.
pub fn heap(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let wanted = trial.skewed_count("crates, about", 9..=2000);
    let layers = trial.choose("layers", &[1, 1, 2, 3, 5]).min(wanted / 9);
    let side = ((wanted / layers) as f32).sqrt().round() as i32;
    // Each crate of a staggered layer rests on four, so the load has many paths to the floor.
    let staggered = trial.choose("staggered", &[false, true]) && side >= layers as i32;
    let mut scene = trial.scene(0.75 + time_scale(size));
    Floor::new(size, (0.5 * side as f32 + 1.0) * size).draw(trial, &mut scene);
    let cube = scene.shape_def(Solid::Box.shape_def(size, size));
    let mut top = Vec3::ZERO;
    for layer in 0..layers as i32 {
        let side = if staggered { side - layer } else { side };
        let place = |x, z| size * (cell(x, layer, z) + 0.5 - 0.5 * cell(side, 0, side));
        for i in 0..side * side {
            scene.dynamic(cube, place(i % side, i / side), mass_of(size));
        }
        top = place(side / 2, side / 2);
    }
    // It is narrower than a crate, so that the neighbours cannot carry it.
    scene.solid(Solid::Box.shape_def(0.8 * size, size), top + size * Vec3::Y, ratio * mass_of(size));
    judge(trial, &scene, size, layers);
}

/// The load is the last body, and has `layers` crates under it. Each may give by 2%, which the eye does not see.
fn judge(trial: &mut Trial, scene: &SceneDef, size: f32, layers: usize) {
    let record = trial.run(scene);
    let load = scene.bodies.len() - 1;
    let sink = record.settled(|frame| record.displacement(frame, load).y.abs());
    trial.at_most("sink of each crate over size", sink / (size * layers as f32), 0.02);
    let drift = record.settled(|frame| record.displacement(frame, load).with_y(0.0).length());
    trial.at_most("drift over size", drift / size, 0.05);
}

/// Slabs fall in a pile twice, the second time after a heavy ball was added far away and removed.
pub fn bystander(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let count = trial.count("slabs", 3..=12);
    let thickness = size * trial.log_uniform("thickness over size", 0.05..=0.5);
    let speed = size / time_scale(size) * trial.uniform("speed over √(g size)", 0.0..=3.0);
    let mut scene = trial.scene(0.5 + 5.0 * time_scale(size));
    Floor::new(3.0 * size, 8.0 * size).draw(trial, &mut scene);
    let slab = scene.shape_def(Solid::Box.shape_def(size, thickness));
    for level in 0..count {
        let at = trial.offset(0.2 * size).with_y((level as f32 + 0.7) * 0.6 * size);
        let body = scene.dynamic(slab, at, mass_of(size));
        scene.bodies[body].velocity = speed * Vec3::NEG_Y;
    }
    let without = trial.run(&scene).last().clone();

    scene.solid(Solid::Sphere.shape_def(size, size), 5000.0 * Vec3::X, ratio * mass_of(size));
    scene.removed = scene.bodies.pop();
    let record = trial.run(&scene);
    let difference = largest(without.iter().zip(record.last()).map(|(a, b)| a.position.distance(b.position)));
    trial.at_most("difference over size", difference / size, 0.0);
}

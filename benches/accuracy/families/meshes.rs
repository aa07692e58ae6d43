//! Dynamic concave bodies that fall on each other.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::accuracy::parts::{Floor, Support, mass_of, time_scale};
use crate::accuracy::record::{Frame, largest};
use crate::accuracy::scenery::grid_triangles;
use crate::accuracy::trial::Trial;
use crate::scenes::ShapeDef;

/// A ring about Y. Its section is a regular polygon with a flat top and bottom, so rings stack to a known height.
struct Tyre {
    size: f32,
    segments: usize,
    /// Of its section; an even number.
    sides: usize,
}

impl Tyre {
    const HEIGHT_OVER_SIZE: f32 = 0.25;

    fn section(&self, segment: usize) -> impl Iterator<Item = Vec3> {
        let turn = Quat::from_rotation_y(TAU * (segment % self.segments) as f32 / self.segments as f32);
        let half_side = PI / self.sides as f32;
        let radius = 0.5 * Self::HEIGHT_OVER_SIZE / half_side.cos();
        (0..self.sides).map(move |corner| {
            let Vec2 { x: up, y: out } = radius * Vec2::from_angle((2 * corner + 1) as f32 * half_side);
            turn * (self.size * Vec3::new(0.375 + out, up, 0.0))
        })
    }

    /// A mesh, or a hull for each segment.
    fn shape_def(&self, kind: Support) -> ShapeDef {
        if kind != Support::Mesh {
            let hull = |segment| self.section(segment).chain(self.section(segment + 1)).collect();
            return ShapeDef::Hulls((0..self.segments).map(hull).collect());
        }
        // The last row and column of the grid are its first again.
        let rows = self.sides + 1;
        let wrap =
            |i: u32| (i as usize / rows % self.segments * self.sides + i as usize % rows % self.sides) as u32;
        let triangles = grid_triangles(self.segments + 1, rows).into_iter().map(|corners| corners.map(wrap));
        ShapeDef::Mesh(
            (0..self.segments).flat_map(|segment| self.section(segment)).collect(),
            triangles.collect(),
        )
    }
}

/// Each tyre but the lowest starts a little tilted and off the axis.
pub fn meshes(trial: &mut Trial) {
    let size = trial.size();
    let height = Tyre::HEIGHT_OVER_SIZE * size;
    let count = trial.count("tyres", 2..=3);
    let segments = trial.skewed_count("segments", 8..=32);
    let tyre = Tyre { size, segments, sides: trial.choose("sides", &[4, 6, 8]) };
    let ratio = trial.log_uniform("top's mass over bottom's", 0.03..=100.0);
    let fall = size * trial.log_uniform("fall over size", 0.1..=3.0);
    let mut scene = trial.scene(0.3 + 4.0 * time_scale(size + fall));
    Floor::new(size, 2.0 * size).draw(trial, &mut scene);
    let first = scene.bodies.len();
    for level in 0..count {
        let kind = trial.choose("kind", &[Support::Mesh, Support::Mesh, Support::Compound]);
        let at = trial.offset(0.015 * size).with_y(0.5 * height + level as f32 * (height + fall));
        let mass = mass_of(size) * ratio.powf(level as f32 / (count - 1) as f32);
        let index = scene.solid(tyre.shape_def(kind), at, mass);
        let tilt = if level == 0 { 0.0 } else { trial.either_way(0.05) };
        scene.bodies[index].rotation = Quat::from_rotation_y(trial.either_way(PI))
            * Quat::from_rotation_x(tilt)
            * Quat::from_rotation_y(trial.either_way(PI));
        scene.bodies[index].bullet = true;
    }

    let record = trial.run(&scene);
    // Under each tyre, over its height.
    let gaps = |frame: &Frame| -> Vec<f32> {
        let top_below =
            |body: usize| if body == first { 0.0 } else { frame[body - 1].position.y + 0.5 * height };
        (first..first + count).map(|body| (frame[body].position.y - top_below(body)) / height - 0.5).collect()
    };
    let widest = record.settled(|frame| largest(gaps(frame).into_iter().map(f32::abs)));
    trial.at_most("gap or overlap at rest, over height", widest, 0.02);
    let deepest = record.worst(|frame| largest(gaps(frame).into_iter().map(|gap| -gap)));
    trial.at_most("deepest overlap over height", deepest, 0.2);
}

//! Rays to cast into a scene.

use glam::Vec3;

use super::random::Random;
use super::{BodyKind, SceneDef};

impl SceneDef {
    /// Those that are cast between its steps.
    pub fn rays_of_run(&self) -> Vec<(Vec3, Vec3)> {
        self.rays(self.rays_per_step * self.steps as usize)
    }

    /// Origins and paths, 50 m long, over the area where the dynamic bodies start. Half point down, like
    /// ground checks, and half are nearly horizontal, like shots.
    pub fn rays(&self, count: usize) -> Vec<(Vec3, Vec3)> {
        let starts =
            self.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).map(|body| body.position);
        let (low, high) = starts.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let mut random = Random::new();
        let ray = |i: usize| {
            let at = low.midpoint(high) + random.jitter(0.5) * (high - low);
            let (height, fall) = if i.is_multiple_of(2) { (20.0, 2.0) } else { (3.0, 0.1) };
            (at.with_y(height), 50.0 * random.direction(1.0).with_y(-fall).normalize())
        };
        (0..count).map(ray).collect()
    }
}

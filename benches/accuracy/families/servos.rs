//! A servo of frequency f sags by g/(2πf)² under whatever it carries.

use std::f32::consts::TAU;

use glam::Vec3;

use super::joints::{Chain, rim};
use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::largest;
use crate::accuracy::trial::Trial;
use crate::scenes::{JointType, SceneDef};

/// A vertical servo, by the sag that it should have (m).
#[derive(Clone, Copy)]
pub struct Spring(pub f32);

impl Spring {
    /// Its sag suits a body of `size`.
    pub fn draw(trial: &mut Trial, size: f32) -> Self {
        let spring = Self(size * trial.uniform("sag over size", 0.1..=0.4));
        trial.note("hertz", spring.hertz());
        spring
    }

    pub fn hertz(self) -> f32 {
        1.0 / (TAU * time_scale(self.0))
    }

    /// Critical damping leaves under 0.1% of the motion for the last quarter of this time (s).
    pub fn settling_time(self) -> f32 {
        0.75 + 12.0 * time_scale(self.0)
    }

    /// Runs a scene, and checks the travel of each of its sliders and wheels.
    pub fn judge(self, trial: &mut Trial, scene: &SceneDef) {
        let record = trial.run(scene);
        let error = record.settled(|frame| {
            largest(scene.joints.iter().map(|joint| match joint.joint_type {
                JointType::Slider { .. } => (-record.separation(frame, joint).y - self.0).abs(),
                // The second body is the wheel, which rises towards the first.
                JointType::Wheel { .. } => (record.separation(frame, joint).y - self.0).abs(),
                _ => 0.0,
            }))
        });
        trial.at_most("error over sag", error / self.0, 0.05);
    }
}

/// Loads hang on servos from a light hub, which is welded in place.
pub fn springs(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.skewed_count("servos", 2..=100);
    let ratio = trial.mass_ratio();
    let spring = Spring::draw(trial, size);
    let mut scene = trial.scene(spring.settling_time());
    let mount = scene.mount(size * Vec3::Y, size);
    let cube = scene.shape_def(Solid::Box.shape_def(size, size));
    let hub = scene.dynamic(cube, Vec3::ZERO, mass_of(size));
    scene.join([mount, hub], 0.5 * size * Vec3::Y, JointType::Weld);
    for place in rim(count, size) {
        let at = place - size * Vec3::Y;
        let load = scene.dynamic(cube, at, ratio * mass_of(size));
        scene.join([hub, load], at, JointType::Slider { hertz: spring.hertz() });
    }
    scene.for_all(|body| body.ghost = true);
    spring.judge(trial, &scene);
}

/// A load stands on a servo, whose other body stands on the floor.
pub fn strut(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let solid = trial.choose("foot", Solid::FLAT);
    let spring = Spring::draw(trial, size);
    let mut scene = trial.scene(spring.settling_time());
    Floor::new(size, 3.0 * size).draw(trial, &mut scene);
    let foot = scene.solid(solid.shape_def(size, size), 0.5 * size * Vec3::Y, mass_of(size));
    let at = 2.0 * size * Vec3::Y;
    let load = scene.solid(Solid::Box.shape_def(size, size), at, ratio * mass_of(size));
    scene.join([foot, load], at, JointType::Slider { hertz: spring.hertz() });
    spring.judge(trial, &scene);
}

/// A light hook hangs on a servo, and the load is welded to it or hangs from it by a chain.
pub fn hoist(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let welded = trial.choose("welded", &[false, true]);
    let spring = Spring::draw(trial, size);
    let mut scene = trial.scene(spring.settling_time());
    let mount = scene.mount(size * Vec3::Y, size);
    let cube = scene.shape_def(Solid::Box.shape_def(size, size));
    let hook = scene.dynamic(cube, Vec3::ZERO, mass_of(size));
    scene.join([mount, hook], Vec3::ZERO, JointType::Slider { hertz: spring.hertz() });
    let underside = -0.5 * size * Vec3::Y;
    if welded {
        let load = scene.dynamic(cube, 2.0 * underside, ratio * mass_of(size));
        scene.join([hook, load], underside, JointType::Weld);
    } else {
        Chain { links: trial.count("links", 0..=6), size, ratio, angle: 0.0 }
            .add(&mut scene, hook, underside);
    }
    spring.judge(trial, &scene);
}

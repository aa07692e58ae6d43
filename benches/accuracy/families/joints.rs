//! Joints with no drives, which should stay closed and neither add energy nor take it.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::accuracy::parts::{Solid, mass_of, time_scale};
use crate::accuracy::record::largest;
use crate::accuracy::trial::Trial;
use crate::scenes::{GRAVITY, JointType, SceneDef, ShapeDef};

/// Cubes welded in a row to a wall. The last is the heavy one.
pub fn beam(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.count("cubes", 2..=12);
    let ratio = trial.mass_ratio();
    let length = count as f32 * size;
    let mut scene = trial.scene(1.5 + time_scale(length));
    let mut last = scene.mount(Vec3::ZERO, size);
    let cube = scene.shape_def(Solid::Box.shape_def(size, size));
    for i in 1..=count {
        let at = i as f32 * size * Vec3::X;
        let next = scene.dynamic(cube, at, mass_of(size) * if i == count { ratio } else { 1.0 });
        scene.join([last, next], at - 0.5 * size * Vec3::X, JointType::Weld);
        last = next;
    }
    let record = trial.run(&scene);
    trial.at_most(
        "dip over length",
        record.worst(|frame| record.displacement(frame, last).length()) / length,
        0.01,
    );
}

/// Links of `size` that are pinned end to end, and then a ball `ratio` times as heavy as one. Nothing collides.
pub struct Chain {
    pub links: usize,
    pub size: f32,
    pub ratio: f32,
    /// From hanging straight down (rad).
    pub angle: f32,
}

impl Chain {
    pub fn length(&self) -> f32 {
        (self.links + 1) as f32 * self.size
    }

    pub fn link_mass(&self) -> f32 {
        mass_of(self.size) / 4.0
    }

    /// Hangs it from the point `top` of the body `from`.
    pub fn add(&self, scene: &mut SceneDef, from: usize, top: Vec3) {
        let rotation = Quat::from_rotation_z(self.angle);
        let along = rotation * Vec3::NEG_Y * self.size;
        let link = scene.shape_def(Solid::Capsule.shape_def(0.3 * self.size, self.size));
        let ball = scene.shape_def(Solid::Sphere.shape_def(self.size, self.size));
        let mut last = from;
        for i in 0..=self.links {
            let (shape_def, ratio) = if i < self.links { (link, 1.0) } else { (ball, self.ratio) };
            let next = scene.dynamic(shape_def, top + (i as f32 + 0.5) * along, ratio * self.link_mass());
            scene.bodies[next].rotation = rotation;
            scene.bodies[next].ghost = true;
            scene.join([last, next], top + i as f32 * along, JointType::Pin);
            last = next;
        }
    }

    /// Runs it from a fixed point, checks its stretch, and returns the most energy that it gained (J).
    fn run(&self, trial: &mut Trial, seconds: f32) -> f32 {
        let mut scene = trial.scene(seconds);
        let mount = scene.mount(Vec3::ZERO, self.size);
        self.add(&mut scene, mount, Vec3::ZERO);
        let record = trial.run(&scene);
        trial.at_most(
            "stretch over length",
            record.worst(|frame| record.gaps(frame).sum()) / self.length(),
            0.01,
        );
        record.energy_gain()
    }
}

pub fn chain(trial: &mut Trial) {
    let size = trial.size();
    let chain =
        Chain { size, links: trial.skewed_count("links", 5..=600), ratio: trial.mass_ratio(), angle: 0.0 };
    chain.run(trial, 2.0);
}

pub fn swing(trial: &mut Trial) {
    let size = trial.size();
    let links = trial.count("links", 3..=24);
    let chain =
        Chain { size, links, ratio: trial.mass_ratio(), angle: trial.uniform("angle (rad)", 0.3..=1.57) };
    // Even the longest passes its lowest point, where the tension is greatest.
    let gain = chain.run(trial, 1.5 + 2.0 * time_scale(chain.length()));
    let moment =
        chain.link_mass() * size * (0.5 * (links * links) as f32 + chain.ratio * (links as f32 + 0.5));
    trial.at_most(
        "energy gain over that of the fall",
        gain / (moment * GRAVITY * (1.0 - chain.angle.cos())),
        0.01,
    );
}

/// A weightless body circles a fixed point about Y.
pub fn rotor(trial: &mut Trial) {
    let size = trial.size();
    let is_blade = trial.choose("blade", &[true, false]);
    let (shape_def, radius, joint_type) = if is_blade {
        let blade = ShapeDef::Cuboid(size * Vec3::new(0.5, 0.02, 0.08));
        (blade, 0.5 * size, JointType::Axle { axis: Vec3::Y, servo: None })
    } else {
        (ShapeDef::Sphere(0.5 * size), size * trial.uniform("arm over size", 1.0..=5.0), JointType::Pin)
    };
    // Up to 1,000 rpm, and well within the greatest speed of a body.
    let spin = trial.log_uniform("spin (rad/s)", 5.0..=(300.0 / radius).min(105.0));
    let mut scene = trial.scene(5.0);
    let mount = scene.mount(Vec3::ZERO, size);
    let index = scene.solid(shape_def, radius * Vec3::X, mass_of(size));
    let body = &mut scene.bodies[index];
    body.spin = spin * Vec3::Y;
    body.velocity = body.spin.cross(body.position);
    body.gravity_scale = 0.0;
    body.fast_spin = true;
    scene.join([mount, index], Vec3::ZERO, joint_type);

    let record = trial.run(&scene);
    // The speed is taken from the energy, which does not depend on how the body shares it between orbit and spin.
    let start = record.energy(&record.frames[0]);
    trial.at_most(
        "speed error",
        record.settled(|frame| ((record.energy(frame) / start).sqrt() - 1.0).abs()),
        0.02,
    );
    trial.at_most("gap over radius", record.widest_gap() / radius, 0.01);
}

/// Evenly spaced points on the rim of a hub of `size` at the origin, so that equal loads on them balance.
pub fn rim(count: usize, size: f32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |i| Quat::from_rotation_y(TAU * i as f32 / count as f32) * Vec3::X * 0.5 * size)
}

/// A light hub hangs from a pin, and loads are pinned or welded round it.
pub fn hub(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.skewed_count("joints", 2..=100);
    let ratio = trial.mass_ratio();
    let welded = trial.choose("welded", &[false, true]);
    let mut scene = trial.scene(1.5 + time_scale(size));
    let mount = scene.mount(size * Vec3::Y, size);
    let hub = scene.solid(Solid::Box.shape_def(size, size), Vec3::ZERO, mass_of(size));
    scene.join([mount, hub], 0.5 * size * Vec3::Y, JointType::Pin);
    let ball = scene.shape_def(Solid::Sphere.shape_def(size, size));
    for anchor in rim(count, size) {
        let load = scene.dynamic(ball, anchor - size * Vec3::Y, ratio * mass_of(size));
        scene.join([hub, load], anchor, if welded { JointType::Weld } else { JointType::Pin });
    }
    scene.for_all(|body| body.ghost = true);

    let record = trial.run(&scene);
    let moved = record.worst(|frame| {
        largest(record.dynamic(frame).map(|(body, now)| now.position.distance(body.position)))
    });
    // Two joints carry each load, and each may open by 1%.
    trial.at_most("movement over size", moved / size, 0.02);
}

//! The states of a run, and the measurements that several families take from them.

use glam::{Quat, Vec3};

use crate::scenes::engine::State;
use crate::scenes::{Body, BodyKind, GRAVITY, Joint, JointType, SceneDef, ShapeDef};

/// The state of every body at one moment.
pub type Frame = Vec<State>;

pub struct Record<'a> {
    scene: &'a SceneDef,
    /// The start, and then the end of each step.
    pub frames: Vec<Frame>,
}

/// The largest of some values, and at least 0. Unlike `f32::max` it keeps a NaN, which then fails its check.
pub fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, |most, value| if value > most || value.is_nan() { value } else { most })
}

/// The angle between two rotations (degrees). `Quat::angle_between` is too coarse near 0.
pub fn degrees_between(a: Quat, b: Quat) -> f32 {
    let turn = a.inverse() * b;
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

impl<'a> Record<'a> {
    pub fn new(scene: &'a SceneDef) -> Self {
        let start = |&Body { position, rotation, velocity, spin, .. }: &Body| State {
            position,
            rotation,
            velocity,
            spin,
            asleep: false,
        };
        Self { scene, frames: vec![scene.bodies.iter().map(start).collect()] }
    }

    pub fn last(&self) -> &Frame {
        self.frames.last().expect("the start, at least")
    }

    /// The largest value of a measurement over the whole run.
    pub fn worst(&self, measure: impl Fn(&Frame) -> f32) -> f32 {
        largest(self.frames.iter().map(measure))
    }

    /// The same over the last quarter of the run, so that an oscillation cannot pass by its phase.
    pub fn settled(&self, measure: impl Fn(&Frame) -> f32) -> f32 {
        largest(self.frames[self.frames.len() * 3 / 4..].iter().map(measure))
    }

    /// How far a body is from where it started (m).
    pub fn displacement(&self, frame: &Frame, body: usize) -> Vec3 {
        frame[body].position - self.scene.bodies[body].position
    }

    /// The most that a body rose after falling (m). Rising out of an overlap, up to the height `rest`, does not count.
    pub fn hop(&self, body: usize, rest: f32) -> f32 {
        let mut lowest = f32::INFINITY;
        largest(self.frames.iter().map(|frame| {
            lowest = lowest.min(frame[body].position.y);
            frame[body].position.y - lowest.max(rest)
        }))
    }

    /// The dynamic bodies' definitions and states.
    pub fn dynamic<'b>(&'b self, frame: &'b Frame) -> impl Iterator<Item = (&'b Body, &'b State)> {
        self.scene.bodies.iter().zip(frame).filter(|(body, _)| body.kind == BodyKind::Dynamic)
    }

    pub fn fastest(&self, frame: &Frame) -> f32 {
        largest(self.dynamic(frame).map(|(_, state)| state.velocity.length()))
    }

    pub fn awake(&self, frame: &Frame) -> usize {
        self.dynamic(frame).filter(|(_, state)| !state.asleep).count()
    }

    /// Kinetic energy, and potential energy above y = 0 (J).
    pub fn energy(&self, frame: &Frame) -> f32 {
        let of_body = |(body, state): (&Body, &State)| {
            let spin = state.rotation.inverse() * state.spin;
            let rotational = spin.dot(unit_inertia(&self.scene.shape_defs[body.shape_def]) * spin);
            let potential = GRAVITY * body.gravity_scale * state.position.y;
            body.mass * (0.5 * (state.velocity.length_squared() + rotational) + potential)
        };
        self.dynamic(frame).map(of_body).sum()
    }

    /// The most that the energy ever exceeded its first value (J).
    ///
    /// An engine's velocities lag its positions by half a sub-step, which shows as energy in a rising body, and goes
    /// again when it falls. That much, for sub-steps of 1/240 s, is not counted.
    pub fn energy_gain(&self) -> f32 {
        let lag = |frame: &Frame| {
            let powers =
                self.dynamic(frame).map(|(body, now)| body.mass * body.gravity_scale * now.velocity.y);
            GRAVITY * powers.sum::<f32>() * 0.5 / 240.0
        };
        let start = self.energy(&self.frames[0]) - lag(&self.frames[0]).min(0.0);
        self.worst(|frame| self.energy(frame) - lag(frame).max(0.0) - start)
    }

    /// For each joint, the distance between its two anchors, apart from the travel that it allows (m).
    pub fn gaps(&self, frame: &Frame) -> impl Iterator<Item = f32> {
        self.scene.joints.iter().map(|joint| {
            let separation = self.separation(frame, joint);
            match joint.joint_type {
                JointType::Slider { .. } | JointType::Wheel { .. } => separation.with_y(0.0).length(),
                _ => separation.length(),
            }
        })
    }

    /// The widest of those gaps in the whole run (m).
    pub fn widest_gap(&self) -> f32 {
        self.worst(|frame| largest(self.gaps(frame)))
    }

    /// From a joint's anchor on its first body to that on its second, in axes that turn with the first (m).
    pub fn separation(&self, frame: &Frame, joint: &Joint) -> Vec3 {
        let [a, b] = joint.bodies.map(|body| frame[body]);
        let [arm_a, arm_b] = self.scene.arms(joint);
        let in_world = b.position - a.position + b.rotation * arm_b - a.rotation * arm_a;
        self.scene.bodies[joint.bodies[0]].rotation * a.rotation.inverse() * in_world
    }

    /// A line of a trace, about the latest frame.
    pub fn describe_last(&self, body: usize) -> String {
        let frame = self.last();
        let State { position, velocity, spin, .. } = frame[body];
        format!(
            "{:7.3} s  energy {:.5e}  fastest {:.4}  gap {:.6}  awake {}  body {body} at {position:.6} velocity {velocity:.4} spin {spin:.3}",
            (self.frames.len() - 1) as f32 * self.scene.dt,
            self.energy(frame),
            self.fastest(frame),
            largest(self.gaps(frame)),
            self.awake(frame),
        )
    }
}

/// The principal moments of inertia for each kilogram (m²).
pub fn unit_inertia(shape_def: &ShapeDef) -> Vec3 {
    let cuboid = |half: Vec3| (half.length_squared() - half * half) / 3.0;
    let cylinder = |half: f32, radius: f32| {
        Vec3::splat(radius * radius / 4.0 + half * half / 3.0).with_y(radius * radius / 2.0)
    };
    match *shape_def {
        ShapeDef::Cuboid(half) => cuboid(half),
        ShapeDef::Sphere(radius) => Vec3::splat(0.4 * radius * radius),
        ShapeDef::Cylinder { half_height, radius } => cylinder(half_height, radius),
        ShapeDef::Capsule { half_segment, radius } => {
            let share_of_ends = radius / (radius + 1.5 * half_segment);
            let ends = 0.4 * radius * radius
                + Vec3::new(1.0, 0.0, 1.0) * half_segment * (half_segment + 0.75 * radius);
            cylinder(half_segment, radius).lerp(ends, share_of_ends)
        }
        // The families' only dynamic hulls are boxes.
        ShapeDef::Hull(ref points) => cuboid(points[0].abs()),
        // No family judges the energy of these. A trace prints it without their spin.
        ShapeDef::Mesh(..) | ShapeDef::HeightField(_) | ShapeDef::Cuboids(_) | ShapeDef::Hulls(_) => {
            Vec3::ZERO
        }
    }
}

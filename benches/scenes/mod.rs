//! The benchmark scenes, as plain data that any engine can be built from.
//!
//! Gravity is 9.81 m/s² along -Y.

pub mod catalogue;
pub mod engine;
pub mod games;
mod joint;
pub mod mixed;
pub mod open_air;
pub mod random;
mod rays;
pub mod world;

use glam::{Quat, Vec3};
pub use joint::{Joint, JointType, Servo};
pub use open_air::{Car, Heights};

/// A scene's name, and the function that builds it.
pub type Entry = (&'static str, fn() -> SceneDef);

/// The standard scenes, and then the others that have no seed.
pub fn all() -> impl Iterator<Item = &'static Entry> {
    catalogue::STANDARD.iter().chain(catalogue::SPECIAL).chain(mixed::MIXED).chain(open_air::OPEN_AIR)
}

/// Only a game scene depends on the seed.
pub fn named(name: &str, seed: u32) -> Option<SceneDef> {
    let game = games::GAMES.iter().find(|game| game.0 == name).map(|game| games::draw(game, seed));
    game.or_else(|| all().find(|entry| entry.0 == name).map(|entry| entry.1()))
}

/// The length of a step, unless a scene sets another (s).
pub const DT: f32 = 1.0 / 60.0;
/// The magnitude of gravity (m/s²).
pub const GRAVITY: f32 = 9.81;

/// A shape, by half-sizes.
pub enum ShapeDef {
    Cuboid(Vec3),
    Sphere(f32),
    /// Along Y.
    Capsule {
        half_segment: f32,
        radius: f32,
    },
    /// Along Y.
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    Hull(Vec<Vec3>),
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
    HeightField(Heights),
    /// A compound of boxes, each with its centre.
    Cuboids(Vec<(Vec3, Vec3)>),
    /// A compound of hulls.
    Hulls(Vec<Vec<Vec3>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum BodyKind {
    Static,
    Kinematic,
    Dynamic,
    /// A capsule that a character controller walks at its velocity.
    Character,
}

pub struct Body {
    pub kind: BodyKind,
    /// Into [`SceneDef::shape_defs`].
    pub shape_def: usize,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    pub gravity_scale: f32,
    /// For the engines that need fast bodies to be flagged for CCD.
    pub bullet: bool,
    /// For the engines that limit a body's spin unless it is flagged.
    pub fast_spin: bool,
    /// Whether it collides with nothing.
    pub ghost: bool,
    /// Whether it only reports what overlaps it.
    pub sensor: bool,
    /// The step before which it is added. The bodies are in ascending order of this.
    pub spawn_step: u32,
}

/// A fixed pose that a dynamic body is driven to.
pub struct Target {
    /// Into [`SceneDef::bodies`].
    pub body: usize,
    pub position: Vec3,
    pub rotation: Quat,
    /// N.
    pub max_force: f32,
    /// N·m.
    pub max_torque: f32,
}

/// New velocities for a kinematic or dynamic body, which it is given before a step.
pub struct Stroke {
    /// Counted from 0.
    pub step: u32,
    /// Into [`SceneDef::bodies`].
    pub body: usize,
    pub velocity: Vec3,
    pub spin: Vec3,
}

pub struct SceneDef {
    /// How many steps make one run.
    pub steps: u32,
    /// The length of a step (s).
    pub dt: f32,
    /// Slower impacts do not bounce (m/s). With `None`, each engine keeps its default.
    pub bounce_threshold: Option<f32>,
    /// Whether bodies may sleep.
    pub sleep: bool,
    /// The rate at which every body's velocity and spin decay (1/s).
    pub damping: f32,
    /// Whether a body centred at a point has left its container or passed through its floor.
    pub is_lost: fn(Vec3) -> bool,
    pub shape_defs: Vec<ShapeDef>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub targets: Vec<Target>,
    pub strokes: Vec<Stroke>,
    pub cars: Vec<Car>,
    /// Whether any of its bodies is a sensor.
    pub has_sensors: bool,
    /// How many rays are cast after each step.
    pub rays_per_step: usize,
    /// A body that is added after the others, and removed before the first step.
    pub removed: Option<Body>,
}

impl SceneDef {
    pub fn new(steps: u32) -> Self {
        Self {
            steps,
            dt: DT,
            bounce_threshold: None,
            sleep: false,
            damping: 0.0,
            is_lost: |at| at.y < 0.0,
            shape_defs: Vec::new(),
            bodies: Vec::new(),
            joints: Vec::new(),
            targets: Vec::new(),
            strokes: Vec::new(),
            cars: Vec::new(),
            has_sensors: false,
            rays_per_step: 0,
            removed: None,
        }
    }

    pub fn shape_def(&mut self, shape_def: ShapeDef) -> usize {
        self.shape_defs.push(shape_def);
        self.shape_defs.len() - 1
    }

    /// Adds a body with the usual settings, and returns it for any others.
    pub fn body(&mut self, kind: BodyKind, shape_def: usize, position: impl Into<Vec3>) -> &mut Body {
        let (position, velocity, spin) = (position.into(), Vec3::ZERO, Vec3::ZERO);
        self.bodies.push_mut(Body {
            kind,
            shape_def,
            position,
            rotation: Quat::IDENTITY,
            velocity,
            spin,
            mass: 10.0,
            friction: 0.6,
            restitution: 0.0,
            gravity_scale: 1.0,
            bullet: false,
            fast_spin: false,
            ghost: false,
            sensor: false,
            spawn_step: 0,
        })
    }

    /// The bodies that it starts with.
    pub fn first_bodies(&self) -> &[Body] {
        &self.bodies[..self.bodies.partition_point(|body| body.spawn_step == 0)]
    }

    pub fn join(&mut self, bodies: [usize; 2], anchor: Vec3, joint_type: JointType) {
        self.joints.push(Joint { bodies, anchor, joint_type });
    }

    /// From each of a joint's bodies to its anchor, in that body's space.
    pub fn arms(&self, joint: &Joint) -> [Vec3; 2] {
        joint
            .bodies
            .map(|body| &self.bodies[body])
            .map(|body| body.rotation.inverse() * (joint.anchor - body.position))
    }
}

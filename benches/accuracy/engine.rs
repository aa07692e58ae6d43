//! What the families need of an engine, and b3d's implementation of it.

use b3d_physics::World;
use glam::{Quat, Vec3};

use crate::scenes::SceneDef;

/// A body at one moment, in world space.
#[derive(Clone, Copy)]
pub struct State {
    /// The centre of its shape.
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub asleep: bool,
}

pub trait Engine {
    /// Takes one step of `dt` seconds.
    fn advance(&mut self, dt: f32);
    /// Of a kinematic or dynamic body, by its place in the scene.
    fn set_velocities(&mut self, body: usize, velocity: Vec3, spin: Vec3);
    /// Of every body, in the scene's order.
    fn states(&self) -> Vec<State>;
    /// The normal at a ray's nearest hit.
    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3>;
}

/// Sets up a scene on an engine, with a number of threads.
pub type Build = fn(&SceneDef, usize) -> Box<dyn Engine>;

pub fn build_b3d(scene: &SceneDef, threads: usize) -> Box<dyn Engine> {
    Box::new(scene.to_world(threads).expect("a valid scene"))
}

impl Engine for World {
    fn advance(&mut self, dt: f32) {
        self.step(dt).expect("a valid step");
    }

    fn set_velocities(&mut self, body: usize, velocity: Vec3, spin: Vec3) {
        let id = self.bodies().nth(body).expect("a body of the scene").id();
        let mut body = self.body_mut(id).expect("a live body");
        body.set_velocity(velocity).expect("a valid velocity");
        body.set_angular_velocity(spin).expect("a valid spin");
    }

    fn states(&self) -> Vec<State> {
        let states = self.bodies().map(|body| State {
            position: body.position().as_vec3() + body.shape().offset(),
            rotation: body.rotation(),
            velocity: body.velocity(),
            spin: body.angular_velocity(),
            asleep: body.is_sleeping(),
        });
        states.collect()
    }

    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3> {
        self.ray_cast(origin, delta, |_| true).expect("a valid ray").map(|hit| hit.normal)
    }
}

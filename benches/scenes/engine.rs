//! What a scene needs of an engine, and b3d's implementation of it.

use b3d_physics::Controls;
use glam::{Quat, Vec3};

use super::world::Built;
use super::{Body, SceneDef};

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
    /// Adds the next of the scene's bodies, which is dynamic.
    fn spawn(&mut self, scene: &SceneDef, body: &Body);
    /// Of every body, in the scene's order.
    fn states(&self) -> Vec<State>;
    /// The normal at a ray's nearest hit.
    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3>;
}

/// Sets up a scene on an engine, with a number of threads.
pub type Build = fn(&SceneDef, usize) -> Box<dyn Engine>;

pub fn build_b3d(scene: &SceneDef, threads: usize) -> Box<dyn Engine> {
    Box::new(scene.build(threads).expect("a valid scene"))
}

impl SceneDef {
    /// Gives an engine the bodies and the strokes that come before a step.
    pub fn prepare_step(&self, engine: &mut dyn Engine, step: u32) {
        let [from, to] =
            [step, step + 1].map(|end| self.bodies.partition_point(|it| it.spawn_step < end.max(1)));
        self.bodies[from..to].iter().for_each(|body| engine.spawn(self, body));
        for stroke in self.strokes.iter().filter(|stroke| stroke.step == step) {
            engine.set_velocities(stroke.body, stroke.velocity, stroke.spin);
        }
    }

    /// Takes a whole step, and casts its share of the `rays`, which are those of [`Self::rays_of_run`].
    pub fn play_step(&self, engine: &mut dyn Engine, step: u32, rays: &[(Vec3, Vec3)]) {
        self.prepare_step(engine, step);
        engine.advance(self.dt);
        for &(origin, delta) in &rays[step as usize * self.rays_per_step..][..self.rays_per_step] {
            std::hint::black_box(engine.cast(origin, delta));
        }
    }
}

impl Engine for Built {
    fn advance(&mut self, dt: f32) {
        for &(id, car) in &self.cars {
            let mut vehicle = self.world.vehicle_mut(id).expect("a live vehicle");
            let throttle = car.throttle(vehicle.get().chassis().velocity().length());
            vehicle
                .drive(Controls { throttle, steering: car.steering, ..Controls::default() })
                .expect("valid controls");
        }
        self.world.step(dt).expect("a valid step");
        // A game reads them, and the peers keep theirs for only a step.
        self.world.take_events().for_each(drop);
    }

    fn set_velocities(&mut self, body: usize, velocity: Vec3, spin: Vec3) {
        let mut body = self.world.body_mut(self.ids[body]).expect("a live body");
        body.set_velocity(velocity).expect("a valid velocity");
        body.set_angular_velocity(spin).expect("a valid spin");
    }

    fn spawn(&mut self, scene: &SceneDef, body: &Body) {
        self.ids.push(scene.add_body(&mut self.world, body, &self.shapes).expect("a valid body"));
    }

    fn states(&self) -> Vec<State> {
        let states = self.world.bodies().map(|body| State {
            position: body.position().as_vec3()
                + if body.is_character() { body.shape().offset() } else { Vec3::ZERO },
            rotation: body.rotation(),
            velocity: body.velocity(),
            spin: body.angular_velocity(),
            asleep: body.is_sleeping(),
        });
        states.collect()
    }

    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3> {
        self.world.ray_cast(origin, delta, |_| true).expect("a valid ray").map(|hit| hit.normal)
    }
}

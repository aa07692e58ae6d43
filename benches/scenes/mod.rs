//! The benchmark scenes, as plain data that any engine can be built from.
//!
//! Bodies start unrotated, gravity is 9.81 m/s² along -Y, and there is no damping.

mod catalogue;
mod world;

use glam::Vec3;

pub use catalogue::SCENES;

/// The length of a step (s).
pub const DT: f32 = 1.0 / 60.0;

/// A shape, by half-sizes.
pub enum Form {
    Cuboid(Vec3),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Static,
    Dynamic,
}

pub struct Body {
    pub kind: Kind,
    /// Into [`Scene::forms`].
    pub form: usize,
    pub position: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
}

pub struct Scene {
    /// How many steps make one run.
    pub steps: u32,
    /// Whether bodies may sleep.
    pub sleep: bool,
    pub forms: Vec<Form>,
    pub bodies: Vec<Body>,
}

impl Scene {
    fn new(steps: u32) -> Self {
        Self { steps, sleep: false, forms: Vec::new(), bodies: Vec::new() }
    }

    fn form(&mut self, form: Form) -> usize {
        self.forms.push(form);
        self.forms.len() - 1
    }

    /// Adds a body with the usual settings, and returns it for any others.
    fn body(&mut self, kind: Kind, form: usize, position: impl Into<Vec3>) -> &mut Body {
        let (position, velocity, spin) = (position.into(), Vec3::ZERO, Vec3::ZERO);
        self.bodies.push_mut(Body {
            kind,
            form,
            position,
            velocity,
            spin,
            mass: 10.0,
            friction: 0.6,
            restitution: 0.0,
        })
    }
}

//! A scene on Box3D: four sub-steps, continuous collision on, and its own scheduler.

// Box3D is a C library.
#![allow(unsafe_code)]

use boxddd_sys::ffi::*;
use glam::Vec3;

use crate::run::Engine;
use crate::scenes::{Body, DT, Form, Kind, Scene};

/// It lives until the process ends, which is after one run.
pub struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
}

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

impl Box3d {
    pub fn new(scene: &Scene, threads: usize) -> Self {
        // SAFETY: the definition starts from Box3D's defaults, and outlives the call.
        let world = unsafe {
            let mut def = b3DefaultWorldDef();
            def.gravity = vector(Vec3::new(0.0, -9.81, 0.0));
            (def.enableSleep, def.enableContinuous, def.workerCount) = (scene.sleep, true, threads as u32);
            b3CreateWorld(&def)
        };
        Self {
            world,
            bodies: scene.bodies.iter().map(|body| add_body(world, body, &scene.forms[body.form])).collect(),
        }
    }
}

fn add_body(world: b3WorldId, body: &Body, form: &Form) -> b3BodyId {
    // SAFETY: the ids are live, and each pointer is to a value that outlives the call that copies it.
    unsafe {
        let mut def = b3DefaultBodyDef();
        def.type_ = match body.kind {
            Kind::Static => b3BodyType_b3_staticBody,
            Kind::Dynamic => b3BodyType_b3_dynamicBody,
        };
        def.position = vector(body.position);
        (def.linearVelocity, def.angularVelocity) = (vector(body.velocity), vector(body.spin));
        let id = b3CreateBody(world, &def);

        let mut shape = b3DefaultShapeDef();
        (shape.baseMaterial.friction, shape.baseMaterial.restitution) = (body.friction, body.restitution);
        let shape = match form {
            Form::Cuboid(half) => b3CreateHullShape(id, &shape, &b3MakeBoxHull(half.x, half.y, half.z).base),
        };
        if body.kind == Kind::Dynamic {
            b3Shape_SetDensity(shape, b3Shape_GetDensity(shape) * body.mass / b3Body_GetMass(id), true);
        }
        id
    }
}

impl Engine for Box3d {
    fn advance(&mut self) {
        // SAFETY: the world is live.
        unsafe { b3World_Step(self.world, DT, 4) }
    }

    fn positions(&self) -> Vec<Vec3> {
        // SAFETY: the bodies are live.
        let positions = self.bodies.iter().map(|&body| unsafe { b3Body_GetPosition(body) });
        positions.map(|b3Vec3 { x, y, z }| Vec3::new(x, y, z)).collect()
    }
}

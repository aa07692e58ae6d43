//! A scene on Rapier, at its default settings.

use glam::Vec3;
use rapier3d::prelude::*;

use crate::run::Engine;
use crate::scenes::{DT, Form, Kind, Scene};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(scene: &Scene, threads: usize) -> Self {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) = (Vec3::new(0.0, -9.81, 0.0), DT);
        world.configure_thread_pool(threads).expect("threads for Rapier");
        let shapes: Vec<_> = scene.forms.iter().map(to_shape).collect();
        let bodies = scene.bodies.iter().map(|body| {
            let builder = match body.kind {
                Kind::Static => RigidBodyBuilder::fixed(),
                Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
                Kind::Dynamic => RigidBodyBuilder::dynamic(),
            };
            let builder = builder.translation(body.position).linvel(body.velocity).angvel(body.spin);
            let collider = ColliderBuilder::new(shapes[body.form].clone()).mass(body.mass);
            world
                .insert(
                    builder.can_sleep(scene.sleep).ccd_enabled(body.bullet),
                    collider.friction(body.friction).restitution(body.restitution),
                )
                .0
        });
        Self { bodies: bodies.collect(), world }
    }
}

fn to_shape(form: &Form) -> SharedShape {
    match form {
        Form::Cuboid(half) => SharedShape::cuboid(half.x, half.y, half.z),
        Form::Sphere(radius) => SharedShape::ball(*radius),
        Form::Capsule { half_segment, radius } => SharedShape::capsule_y(*half_segment, *radius),
        Form::Hull(points) => SharedShape::convex_hull(points).expect("a solid hull"),
        Form::Mesh(vertices, triangles) => SharedShape::trimesh_with_flags(
            vertices.clone(),
            triangles.clone(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )
        .expect("a sound mesh"),
        Form::Cuboids(boxes) => {
            let part = |&(half, center): &(Vec3, Vec3)| {
                (Pose::from_translation(center), to_shape(&Form::Cuboid(half)))
            };
            SharedShape::compound(boxes.iter().map(part).collect())
        }
    }
}

impl Engine for Rapier {
    fn advance(&mut self) {
        self.world.step();
    }

    fn positions(&self) -> Vec<Vec3> {
        self.bodies.iter().map(|&body| self.world.bodies[body].translation()).collect()
    }
}

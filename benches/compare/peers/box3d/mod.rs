//! A scene on Box3D: four sub-steps, continuous collision on, and its own scheduler.

// Box3D is a C library.
#![allow(unsafe_code)]

mod mover;

use std::f32::consts::FRAC_PI_2;

use boxddd_sys::ffi::*;
use glam::{Quat, Vec3};
use mover::Mover;

use crate::scenes::engine::{Engine, State};
use crate::scenes::{Body, BodyKind, GRAVITY, Joint, JointType, SceneDef, Servo, ShapeDef};

/// Its cylinders are prisms.
const CYLINDER_SIDES: i32 = 32;

struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    movers: Vec<Mover>,
    /// The world borrows these.
    meshes: Vec<Borrowed>,
}

enum Borrowed {
    Mesh(*mut b3MeshData),
    HeightField(*mut b3HeightFieldData),
}

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn from_vector(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn quaternion(rotation: Quat) -> b3Quat {
    b3Quat { v: vector(rotation.xyz()), s: rotation.w }
}

pub fn build(scene: &SceneDef, threads: usize) -> Box<dyn Engine> {
    // SAFETY: the definition starts from Box3D's defaults, and outlives the call.
    let world = unsafe {
        let mut def = b3DefaultWorldDef();
        def.gravity = vector(GRAVITY * Vec3::NEG_Y);
        def.restitutionThreshold = scene.bounce_threshold.unwrap_or(def.restitutionThreshold);
        (def.enableSleep, def.enableContinuous, def.workerCount) = (scene.sleep, true, threads as u32);
        b3CreateWorld(&def)
    };
    let mut meshes = Vec::new();
    let mut add = |body: &Body| add_body(world, scene, body, &mut meshes);
    let bodies: Vec<_> = scene.first_bodies().iter().map(&mut add).collect();
    for joint in &scene.joints {
        add_joint(world, scene, joint, &bodies);
    }
    if let Some(body) = scene.removed.as_ref().map(add) {
        // SAFETY: the body is live, and its id is not kept.
        unsafe { b3DestroyBody(body) }
    }
    let movers =
        scene.bodies.iter().zip(&bodies).filter_map(|(body, &id)| Mover::new(scene, body, id)).collect();
    Box::new(Box3d { world, bodies, movers, meshes })
}

fn add_joint(world: b3WorldId, scene: &SceneDef, joint: &Joint, ids: &[b3BodyId]) {
    let fasten = |base: &mut b3JointDef, frame: Quat| {
        [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| ids[body]);
        [base.localFrameA, base.localFrameB] = [0, 1].map(|side| b3Transform {
            p: vector(scene.arms(joint)[side]),
            q: quaternion(scene.bodies[joint.bodies[side]].rotation.inverse() * frame),
        });
    };
    // Its joints turn about their frames' Z axes, and slide along X.
    let about = |axis| Quat::from_rotation_arc(Vec3::Z, axis);
    let upright = Quat::from_rotation_z(FRAC_PI_2);
    // SAFETY: the ids are live, and each definition starts from Box3D's defaults and outlives the call.
    unsafe {
        match joint.joint_type {
            JointType::Pin | JointType::Cone { .. } => {
                let mut def = b3DefaultSphericalJointDef();
                fasten(&mut def.base, about(Vec3::Y));
                if let JointType::Cone { swing, twist } = joint.joint_type {
                    (def.enableConeLimit, def.coneAngle) = (true, swing);
                    (def.enableTwistLimit, def.lowerTwistAngle, def.upperTwistAngle) = (true, -twist, twist);
                }
                b3CreateSphericalJoint(world, &def)
            }
            JointType::Hinge { low, high } => {
                let mut def = b3DefaultRevoluteJointDef();
                fasten(&mut def.base, about(Vec3::Z));
                (def.enableLimit, def.lowerAngle, def.upperAngle) = (true, low, high);
                b3CreateRevoluteJoint(world, &def)
            }
            JointType::Weld => {
                let mut def = b3DefaultWeldJointDef();
                fasten(&mut def.base, Quat::IDENTITY);
                b3CreateWeldJoint(world, &def)
            }
            JointType::Axle { axis, servo } => {
                let mut def = b3DefaultRevoluteJointDef();
                fasten(&mut def.base, about(axis));
                // Its springs have no limit on their force.
                if let Some(Servo { target, hertz, .. }) = servo {
                    (def.enableSpring, def.targetAngle, def.hertz, def.dampingRatio) =
                        (true, target, hertz, 1.0);
                }
                b3CreateRevoluteJoint(world, &def)
            }
            JointType::Motor { speed, max_torque } => {
                let mut def = b3DefaultRevoluteJointDef();
                fasten(&mut def.base, about(Vec3::Z));
                (def.enableMotor, def.motorSpeed, def.maxMotorTorque) = (true, speed, max_torque);
                b3CreateRevoluteJoint(world, &def)
            }
            JointType::Slider { hertz } => {
                let mut def = b3DefaultPrismaticJointDef();
                fasten(&mut def.base, upright);
                (def.enableSpring, def.hertz, def.dampingRatio) = (true, hertz, 1.0);
                b3CreatePrismaticJoint(world, &def)
            }
            JointType::Wheel { hertz, travel, speed, max_torque } => {
                let mut def = b3DefaultWheelJointDef();
                fasten(&mut def.base, upright);
                (def.enableSuspensionSpring, def.suspensionHertz, def.suspensionDampingRatio) =
                    (true, hertz, 1.0);
                (def.enableSuspensionLimit, def.lowerSuspensionLimit, def.upperSuspensionLimit) =
                    (true, -travel, travel);
                (def.enableSpinMotor, def.spinSpeed, def.maxSpinTorque) = (true, speed, max_torque);
                b3CreateWheelJoint(world, &def)
            }
        };
    }
}

fn add_body(world: b3WorldId, scene: &SceneDef, body: &Body, meshes: &mut Vec<Borrowed>) -> b3BodyId {
    // SAFETY: the ids are live, and each pointer is to a value that outlives the call that copies it.
    // A `Vec3` is laid out as a `b3Vec3`, all zeros are a valid `b3MeshDef`, and the mesh outlives the world.
    unsafe {
        let mut def = b3DefaultBodyDef();
        def.type_ = match body.kind {
            BodyKind::Static => b3BodyType_b3_staticBody,
            BodyKind::Kinematic | BodyKind::Character => b3BodyType_b3_kinematicBody,
            BodyKind::Dynamic => b3BodyType_b3_dynamicBody,
        };
        (def.position, def.isBullet) = (vector(body.position), body.bullet);
        (def.rotation, def.gravityScale) = (quaternion(body.rotation), body.gravity_scale);
        (def.linearDamping, def.angularDamping) = (scene.damping, scene.damping);
        def.allowFastRotation = body.fast_spin;
        (def.linearVelocity, def.angularVelocity) = (vector(body.velocity), vector(body.spin));
        let id = b3CreateBody(world, &def);

        let mut shape = b3DefaultShapeDef();
        (shape.baseMaterial.friction, shape.baseMaterial.restitution) = (body.friction, body.restitution);
        // A sensor looks only for the shapes that ask for it.
        (shape.isSensor, shape.enableSensorEvents) =
            (body.sensor, body.sensor || body.kind != BodyKind::Static && scene.has_sensors);
        shape.filter.categoryBits =
            if body.kind == BodyKind::Character || body.sensor { mover::IGNORED } else { 1 };
        if body.ghost {
            shape.filter.maskBits = 0;
        }
        let cuboid = |half: Vec3, center: Vec3| {
            let made = b3MakeOffsetBoxHull(half.x, half.y, half.z, vector(center));
            // The hull's arrays follow its header, so the pointer must cover the whole value.
            b3CreateHullShape(id, &shape, (&raw const made).cast())
        };
        let hull = |hull: *mut b3HullData| {
            assert!(!hull.is_null(), "Box3D refused a hull");
            let made = b3CreateHullShape(id, &shape, hull);
            b3DestroyHull(hull);
            vec![made]
        };
        let hull_of = |points: &[Vec3]| {
            hull(b3CreateHull(points.as_ptr().cast(), points.len() as i32, points.len() as i32))
        };
        let shapes = match &scene.shape_defs[body.shape_def] {
            ShapeDef::Cuboid(half) => vec![cuboid(*half, Vec3::ZERO)],
            ShapeDef::Cuboids(boxes) => boxes.iter().map(|&(half, center)| cuboid(half, center)).collect(),
            ShapeDef::Sphere(radius) => {
                vec![b3CreateSphereShape(
                    id,
                    &shape,
                    &b3Sphere { center: vector(Vec3::ZERO), radius: *radius },
                )]
            }
            ShapeDef::Capsule { half_segment, radius } => {
                let [center1, center2] = [-half_segment, *half_segment].map(|y| vector(Vec3::Y * y));
                vec![b3CreateCapsuleShape(id, &shape, &b3Capsule { center1, center2, radius: *radius })]
            }
            ShapeDef::Cylinder { half_height, radius } => {
                hull(b3CreateCylinder(2.0 * half_height, *radius, -half_height, CYLINDER_SIDES))
            }
            ShapeDef::Hull(points) => hull_of(points),
            ShapeDef::Hulls(hulls) => hulls.iter().flat_map(|points| hull_of(points)).collect(),
            ShapeDef::HeightField(grid) => {
                let (mut heights, side) = (grid.heights.clone(), grid.cells as i32 + 1);
                let mut def: b3HeightFieldDef = std::mem::zeroed();
                (def.countX, def.countZ, def.scale) =
                    (side, side, vector(Vec3::new(grid.cell_size, 1.0, grid.cell_size)));
                def.globalMinimumHeight = heights.iter().copied().fold(f32::MAX, f32::min);
                def.globalMaximumHeight = heights.iter().copied().fold(f32::MIN, f32::max);
                def.heights = heights.as_mut_ptr();
                let field = b3CreateHeightField(&def);
                meshes.push(Borrowed::HeightField(field));
                // Its field starts at the origin of its body, so it gets one of its own.
                let mut corner = b3DefaultBodyDef();
                corner.position = vector(body.position + grid.origin());
                vec![b3CreateHeightFieldShape(b3CreateBody(world, &corner), &shape, field)]
            }
            ShapeDef::Mesh(vertices, triangles) => {
                let (mut vertices, mut triangles) = (vertices.clone(), triangles.clone());
                let mut def: b3MeshDef = std::mem::zeroed();
                (def.vertices, def.vertexCount) = (vertices.as_mut_ptr().cast(), vertices.len() as i32);
                (def.indices, def.triangleCount) = (triangles.as_mut_ptr().cast(), triangles.len() as i32);
                def.identifyEdges = true;
                let mesh = b3CreateMesh(&def, std::ptr::null_mut(), 0);
                meshes.push(Borrowed::Mesh(mesh));
                assert!(!mesh.is_null(), "Box3D refused a mesh");
                vec![b3CreateMeshShape(id, &shape, mesh, vector(Vec3::ONE))]
            }
        };
        if body.kind == BodyKind::Dynamic {
            let scale = body.mass / b3Body_GetMass(id);
            shapes
                .into_iter()
                .for_each(|shape| b3Shape_SetDensity(shape, b3Shape_GetDensity(shape) * scale, true));
        }
        id
    }
}

impl Engine for Box3d {
    fn advance(&mut self, dt: f32) {
        self.movers.iter_mut().for_each(|mover| mover.walk(self.world, dt));
        // SAFETY: the world is live.
        unsafe { b3World_Step(self.world, dt, 4) }
    }

    fn set_velocities(&mut self, body: usize, velocity: Vec3, spin: Vec3) {
        // SAFETY: the body is live.
        unsafe {
            b3Body_SetLinearVelocity(self.bodies[body], vector(velocity));
            b3Body_SetAngularVelocity(self.bodies[body], vector(spin));
        }
    }

    fn spawn(&mut self, scene: &SceneDef, body: &Body) {
        self.bodies.push(add_body(self.world, scene, body, &mut self.meshes));
    }

    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3> {
        // SAFETY: the world is live.
        let ray = unsafe {
            b3World_CastRayClosest(self.world, vector(origin), vector(delta), b3DefaultQueryFilter())
        };
        ray.hit.then_some(from_vector(ray.normal))
    }

    fn states(&self) -> Vec<State> {
        // SAFETY: the bodies are live.
        let states = self.bodies.iter().map(|&body| unsafe {
            let b3Quat { v, s } = b3Body_GetRotation(body);
            State {
                position: from_vector(b3Body_GetPosition(body)),
                rotation: Quat::from_xyzw(v.x, v.y, v.z, s),
                velocity: from_vector(b3Body_GetLinearVelocity(body)),
                spin: from_vector(b3Body_GetAngularVelocity(body)),
                asleep: !b3Body_IsAwake(body),
            }
        });
        states.collect()
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: each is live and is destroyed once, the world before the meshes that it borrows.
        unsafe {
            b3DestroyWorld(self.world);
            for mesh in &self.meshes {
                match *mesh {
                    Borrowed::Mesh(mesh) => b3DestroyMesh(mesh),
                    Borrowed::HeightField(field) => b3DestroyHeightField(field),
                }
            }
        }
    }
}

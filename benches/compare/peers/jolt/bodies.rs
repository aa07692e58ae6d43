//! Jolt's shapes and bodies.

use glam::{Quat, Vec3};
use oxijolt_sys::*;

use super::{GHOST, MOVING, STATIC, from_vector, output, quaternion, vector};
use crate::scenes::engine::State;
use crate::scenes::{Body, BodyKind, SceneDef, ShapeDef};

/// Jolt rounds the corners of a shape by its default radius. That would make a ball of a die, so a small shape gets less.
fn convex_radius(least_half_size: f32) -> f32 {
    (0.1 * least_half_size).min(0.05)
}

/// One counted reference to a shape. A body that uses the shape takes its own.
pub struct Shape(pub *mut JPH_Shape);

impl Shape {
    pub fn new(shape_def: &ShapeDef) -> Self {
        // SAFETY: each pointer is to data that outlives the call that copies it, and a `Vec3` is laid out as a `JPH_Vec3`.
        // Each kind of shape or settings derives from its base alone, so the casts keep the address.
        unsafe {
            let finish = |shape: *mut JPH_Shape, settings: *mut JPH_ShapeSettings| {
                JPH_ShapeSettings_Destroy(settings);
                shape
            };
            let compound = |parts: Vec<(ShapeDef, Vec3)>| {
                let settings = JPH_StaticCompoundShapeSettings_Create();
                for (shape_def, center) in parts {
                    let part = Self::new(&shape_def);
                    JPH_CompoundShapeSettings_AddShape2(
                        settings.cast(),
                        &vector(center),
                        &quaternion(Quat::IDENTITY),
                        part.0,
                        0,
                    );
                }
                finish(JPH_StaticCompoundShape_Create(settings).cast(), settings.cast())
            };
            let shape: *mut JPH_Shape = match *shape_def {
                ShapeDef::Cuboid(half) => {
                    JPH_BoxShape_Create(&vector(half), convex_radius(half.min_element())).cast()
                }
                ShapeDef::Sphere(radius) => JPH_SphereShape_Create(radius).cast(),
                ShapeDef::Capsule { half_segment, radius } => {
                    JPH_CapsuleShape_Create(half_segment, radius).cast()
                }
                ShapeDef::Cylinder { half_height, radius } => {
                    let settings = JPH_CylinderShapeSettings_Create(
                        half_height,
                        radius,
                        convex_radius(half_height.min(radius)),
                    );
                    finish(JPH_CylinderShapeSettings_CreateShape(settings).cast(), settings.cast())
                }
                ShapeDef::Hull(ref points) => {
                    let corner = |pick: fn(Vec3, Vec3) -> Vec3| points.iter().copied().fold(points[0], pick);
                    let radius = convex_radius(0.5 * (corner(Vec3::max) - corner(Vec3::min)).min_element());
                    let settings = JPH_ConvexHullShapeSettings_Create(
                        points.as_ptr().cast(),
                        points.len() as u32,
                        radius,
                    );
                    finish(JPH_ConvexHullShapeSettings_CreateShape(settings).cast(), settings.cast())
                }
                ShapeDef::Mesh(ref vertices, ref triangles) => {
                    let triangle = |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle {
                        i1,
                        i2,
                        i3,
                        materialIndex: 0,
                        userData: 0,
                    };
                    let triangles: Vec<_> = triangles.iter().map(triangle).collect();
                    let settings = JPH_MeshShapeSettings_Create2(
                        vertices.as_ptr().cast(),
                        vertices.len() as u32,
                        triangles.as_ptr(),
                        triangles.len() as u32,
                    );
                    finish(JPH_MeshShapeSettings_CreateShape(settings).cast(), settings.cast())
                }
                ShapeDef::HeightField(ref grid) => {
                    let scale = vector(Vec3::new(grid.cell_size, 1.0, grid.cell_size));
                    let settings = JPH_HeightFieldShapeSettings_Create(
                        grid.heights.as_ptr(),
                        &vector(grid.origin()),
                        &scale,
                        grid.cells + 1,
                        std::ptr::null(),
                    );
                    finish(JPH_HeightFieldShapeSettings_CreateShape(settings).cast(), settings.cast())
                }
                ShapeDef::Cuboids(ref boxes) => {
                    compound(boxes.iter().map(|&(half, center)| (ShapeDef::Cuboid(half), center)).collect())
                }
                ShapeDef::Hulls(ref hulls) => compound(
                    hulls.iter().map(|points| (ShapeDef::Hull(points.clone()), Vec3::ZERO)).collect(),
                ),
            };
            assert!(!shape.is_null(), "Jolt refused a shape");
            Self(shape)
        }
    }
}

impl Drop for Shape {
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that making the shape returned.
        unsafe { JPH_Shape_Destroy(self.0) }
    }
}

/// What holds for every body of a scene.
#[derive(Clone, Copy)]
pub struct Rules {
    sleep: bool,
    damping: f32,
    /// The other engines sweep every body by default. Jolt sweeps none, and ordinary falling bodies then pass through a mesh.
    sweep_all: bool,
}

impl Rules {
    pub fn new(scene: &SceneDef) -> Self {
        let has_mesh = scene
            .shape_defs
            .iter()
            .any(|shape_def| matches!(shape_def, ShapeDef::Mesh(..) | ShapeDef::HeightField(_)));
        Self { sleep: scene.sleep, damping: scene.damping, sweep_all: has_mesh && scene.cars.is_empty() }
    }
}

/// The body lives as long as the system.
pub fn add(
    system: *mut JPH_PhysicsSystem,
    body: &Body,
    shape: &Shape,
    group: Option<JPH_CollisionGroup>,
    rules: Rules,
) -> *mut JPH_Body {
    let (motion, layer) = match body.kind {
        BodyKind::Static => (JPH_MotionType_Static, STATIC),
        BodyKind::Kinematic | BodyKind::Character => (JPH_MotionType_Kinematic, MOVING),
        BodyKind::Dynamic => (JPH_MotionType_Dynamic, MOVING),
    };
    let layer = if body.ghost { GHOST } else { layer };
    // SAFETY: the system and the shape are live, and each other pointer is to a value that outlives the call that copies it.
    unsafe {
        let settings = JPH_BodyCreationSettings_Create3(
            shape.0,
            &vector(body.position),
            &quaternion(body.rotation),
            motion,
            layer,
        );
        JPH_BodyCreationSettings_SetLinearVelocity(settings, &vector(body.velocity));
        JPH_BodyCreationSettings_SetAngularVelocity(settings, &vector(body.spin));
        JPH_BodyCreationSettings_SetFriction(settings, body.friction);
        JPH_BodyCreationSettings_SetRestitution(settings, body.restitution);
        JPH_BodyCreationSettings_SetGravityFactor(settings, body.gravity_scale);
        JPH_BodyCreationSettings_SetLinearDamping(settings, rules.damping);
        JPH_BodyCreationSettings_SetAngularDamping(settings, rules.damping);
        JPH_BodyCreationSettings_SetAllowSleeping(settings, rules.sleep);
        JPH_BodyCreationSettings_SetOverrideMassProperties(
            settings,
            JPH_OverrideMassProperties_CalculateInertia,
        );
        JPH_BodyCreationSettings_SetMassPropertiesOverride(
            settings,
            &JPH_MassProperties { mass: body.mass, ..std::mem::zeroed() },
        );
        if body.bullet || rules.sweep_all {
            JPH_BodyCreationSettings_SetMotionQuality(settings, JPH_MotionQuality_LinearCast);
        }
        JPH_BodyCreationSettings_SetIsSensor(settings, body.sensor);
        if body.fast_spin {
            JPH_BodyCreationSettings_SetMaxAngularVelocity(settings, b3d_physics::MAX_ANGULAR_SPEED);
        }
        if let Some(group) = group {
            JPH_BodyCreationSettings_SetCollisionGroup(settings, &group);
        }
        let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(system);
        let made = JPH_BodyInterface_CreateBody(interface, settings);
        JPH_BodyCreationSettings_Destroy(settings);
        assert!(!made.is_null(), "Jolt ran out of room for bodies");
        JPH_BodyInterface_AddBody(interface, JPH_Body_GetID(made), JPH_Activation_Activate);
        made
    }
}

pub fn state(body: *mut JPH_Body) -> State {
    // SAFETY: the body is live, no step is running, and the outputs are plain structures.
    unsafe {
        let JPH_Quat { x, y, z, w } = output(|rotation| JPH_Body_GetRotation(body, rotation));
        State {
            position: from_vector(output(|position| JPH_Body_GetPosition(body, position))),
            rotation: Quat::from_xyzw(x, y, z, w),
            velocity: from_vector(output(|velocity| JPH_Body_GetLinearVelocity(body, velocity))),
            spin: from_vector(output(|spin| JPH_Body_GetAngularVelocity(body, spin))),
            asleep: !JPH_Body_IsActive(body),
        }
    }
}

//! A character from Box3D's mover queries. It collides and slides, but climbs no steps and does not snap to the ground.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use boxddd_sys::ffi::*;
use glam::{Quat, Vec3};

use super::{from_vector, quaternion, vector};
use crate::scenes::{Body, BodyKind, GRAVITY, SceneDef, ShapeDef};

/// The category of the shapes that a mover passes through: sensors, and the bodies of characters.
pub const IGNORED: u64 = 2;
const MAX_SLIDES: usize = 5;
/// A slide that is shorter than this is the last (m).
const MIN_SLIDE: f32 = 0.01;

pub struct Mover {
    /// A kinematic body, which follows it and pushes what is in its way.
    body: b3BodyId,
    capsule: b3Capsule,
    position: Vec3,
    velocity: Vec3,
    planes: Vec<b3CollisionPlane>,
}

impl Mover {
    /// `None` unless the body is a character.
    pub fn new(scene: &SceneDef, body: &Body, id: b3BodyId) -> Option<Self> {
        let (BodyKind::Character, &ShapeDef::Capsule { half_segment, radius }) =
            (body.kind, &scene.shape_defs[body.shape_def])
        else {
            return None;
        };
        let [center1, center2] = [-half_segment, half_segment].map(|y| vector(Vec3::Y * y));
        let capsule = b3Capsule { center1, center2, radius };
        Some(Self { body: id, capsule, position: body.position, velocity: body.velocity, planes: Vec::new() })
    }

    pub fn walk(&mut self, world: b3WorldId, dt: f32) {
        self.velocity.y -= GRAVITY * dt;
        let target = self.position + self.velocity * dt;
        // SAFETY: the world and the body are live, no step is running, and `collect` gets the list that it expects.
        unsafe {
            let filter = b3QueryFilter { maskBits: !IGNORED, ..b3DefaultQueryFilter() };
            for _ in 0..MAX_SLIDES {
                let (origin, planes) = (vector(self.position), &mut self.planes);
                planes.clear();
                b3World_CollideMover(
                    world,
                    origin,
                    &self.capsule,
                    filter,
                    Some(collect),
                    (&raw mut *planes).cast(),
                );
                let delta =
                    b3SolvePlanes(vector(target - self.position), planes.as_mut_ptr(), planes.len() as c_int)
                        .delta;
                let slide = from_vector(delta)
                    * b3World_CastMover(world, origin, &self.capsule, delta, filter, None, null_mut());
                self.position += slide;
                if slide.length() < MIN_SLIDE {
                    break;
                }
            }
            let pose = b3WorldTransform { p: vector(self.position), q: quaternion(Quat::IDENTITY) };
            b3Body_SetTargetTransform(self.body, pose, dt, true);
        }
        if self.planes.iter().any(|it| it.plane.normal.y > 0.6) {
            self.velocity.y = 0.0;
        }
    }
}

/// # Safety
/// `found` points to `count` results, and `list` to a `Vec<b3CollisionPlane>` that nothing else is using.
unsafe extern "C" fn collect(
    _: b3ShapeId,
    found: *const b3PlaneResult,
    count: c_int,
    list: *mut c_void,
) -> bool {
    // SAFETY: guaranteed by the caller.
    let (found, list) = unsafe {
        (std::slice::from_raw_parts(found, count as usize), &mut *list.cast::<Vec<b3CollisionPlane>>())
    };
    list.extend(found.iter().map(|it| b3CollisionPlane {
        plane: it.plane,
        pushLimit: f32::MAX,
        push: 0.0,
        clipVelocity: true,
    }));
    true
}

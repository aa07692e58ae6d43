//! A scene on Jolt: one collision step, its default iterations, and its own thread pool.

// Jolt is reached through a C library.
#![allow(unsafe_code)]

mod bodies;
mod characters;
mod joints;
mod vehicles;

use std::mem::MaybeUninit;
use std::ptr::null;

use characters::Character;
use glam::{Quat, Vec3};
use oxijolt_sys::*;

use crate::scenes::engine::{Engine, State};
use crate::scenes::{Body, BodyKind, GRAVITY, SceneDef, ShapeDef};

/// Object layers. The first two are also the layers of the broad phase, where a ghost is with the moving bodies.
const STATIC: JPH_ObjectLayer = 0;
const MOVING: JPH_ObjectLayer = 1;
const GHOST: JPH_ObjectLayer = 2;

/// Its capacities are fixed, so they are set for each moving body from the densest heaps. A step checks that they sufficed.
const PAIRS_PER_BODY: u32 = 24;
const CONTACTS_PER_BODY: u32 = 16;
/// Scratch memory for each possible contact (bytes).
const SCRATCH_PER_CONTACT: u32 = 1024;

struct Jolt {
    system: *mut JPH_PhysicsSystem,
    scratch: *mut JPH_TempAllocator,
    jobs: *mut JPH_JobSystem,
    /// In the scene's order.
    members: Vec<Member>,
    /// Apart from the bodies, so that a step does not have to look through those.
    characters: Vec<Character>,
    vehicles: Vec<vehicles::Vehicle>,
    shapes: Vec<bodies::Shape>,
    rules: bodies::Rules,
}

enum Member {
    Body(*mut JPH_Body),
    /// Into [`Jolt::characters`].
    Character(usize),
}

fn vector(Vec3 { x, y, z }: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x, y, z }
}

fn from_vector(JPH_Vec3 { x, y, z }: JPH_Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn quaternion(rotation: Quat) -> JPH_Quat {
    let [x, y, z, w] = rotation.to_array();
    JPH_Quat { x, y, z, w }
}

/// What a C function writes through its pointer.
///
/// # Safety
/// All zeros must be a valid `T`, as they are of the bindings' plain structures.
unsafe fn output<T>(write: impl FnOnce(*mut T)) -> T {
    let mut value = MaybeUninit::zeroed();
    write(value.as_mut_ptr());
    // SAFETY: the caller's promise covers whatever was not written.
    unsafe { value.assume_init() }
}

/// The bindings keep global state with no lock, so only one thread may use Jolt.
pub fn build(scene: &SceneDef, threads: usize) -> Box<dyn Engine> {
    let mut jolt = Jolt::empty(scene, threads);
    let (shapes, rules) = (&jolt.shapes, jolt.rules);
    let filter = joints::Filter::new(scene);
    for (index, body) in scene.first_bodies().iter().enumerate() {
        let shape = &shapes[body.shape_def];
        jolt.members.push(if body.kind == BodyKind::Character {
            jolt.characters.push(Character::new(jolt.system, body, shape));
            Member::Character(jolt.characters.len() - 1)
        } else {
            Member::Body(bodies::add(jolt.system, body, shape, filter.group(index), rules))
        });
    }
    for joint in &scene.joints {
        let ends = joint.bodies.map(|body| match jolt.members[body] {
            Member::Body(body) => body,
            Member::Character(_) => panic!("a joint on a character"),
        });
        joints::add(jolt.system, joint, ends);
    }
    for &car in &scene.cars {
        let Member::Body(body) = jolt.members[car.body] else { panic!("wheels on a character") };
        jolt.vehicles.push(vehicles::Vehicle::new(jolt.system, body, car));
    }
    // SAFETY: the system is live, and the removed body's pointer is not kept.
    unsafe {
        if let Some(body) = &scene.removed {
            let made = bodies::add(jolt.system, body, &shapes[body.shape_def], None, rules);
            let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(jolt.system);
            JPH_BodyInterface_RemoveAndDestroyBody(interface, JPH_Body_GetID(made));
        }
        JPH_PhysicsSystem_OptimizeBroadPhase(jolt.system);
    }
    Box::new(jolt)
}

/// How many bodies a shape counts as in the capacities. Jolt keeps contacts up to 2 cm away, which in a heap of small
/// things is several layers of neighbours.
fn crowding(shape_def: &ShapeDef) -> u32 {
    match *shape_def {
        ShapeDef::Cuboid(half) if half.max_element() < 0.015 => 32,
        ShapeDef::Sphere(..0.02) => 4,
        _ => 1,
    }
}

impl Jolt {
    fn empty(scene: &SceneDef, threads: usize) -> Self {
        let dynamic = scene.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic);
        // The extra ones allow for a few bodies on many tiles.
        let moving = 256 + dynamic.map(|body| crowding(&scene.shape_defs[body.shape_def])).sum::<u32>();
        // SAFETY: Jolt is initialised first, the system takes ownership of the three tables, and each
        // other pointer is to a value that outlives the call that copies it.
        unsafe {
            assert!(JPH_Init(), "Jolt did not start");
            let pairs = JPH_ObjectLayerPairFilterTable_Create(GHOST + 1);
            JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, MOVING, STATIC);
            JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, MOVING, MOVING);
            let trees = JPH_BroadPhaseLayerInterfaceTable_Create(GHOST + 1, MOVING + 1);
            for layer in [STATIC, MOVING, GHOST] {
                JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(
                    trees,
                    layer,
                    layer.min(MOVING) as u8,
                );
            }
            let system = JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
                maxBodies: scene.bodies.len() as u32 + 1,
                numBodyMutexes: 0,
                maxBodyPairs: PAIRS_PER_BODY * moving,
                maxContactConstraints: CONTACTS_PER_BODY * moving,
                _padding: 0,
                broadPhaseLayerInterface: trees,
                objectLayerPairFilter: pairs,
                objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(
                    trees,
                    MOVING + 1,
                    pairs,
                    GHOST + 1,
                ),
            });
            JPH_PhysicsSystem_SetGravity(system, &vector(GRAVITY * Vec3::NEG_Y));
            if let Some(speed) = scene.bounce_threshold {
                let mut settings = output(|settings| JPH_PhysicsSystem_GetPhysicsSettings(system, settings));
                settings.minVelocityForRestitution = speed;
                JPH_PhysicsSystem_SetPhysicsSettings(system, &mut settings);
            }
            // The calling thread works too, and a pool of 0 would mean one for each core.
            let jobs = match threads as i32 - 1 {
                0 => JPH_JobSystemSingleThreaded_Create(0),
                workers => JPH_JobSystemThreadPool_Create(&JobSystemThreadPoolConfig {
                    maxJobs: 0,
                    maxBarriers: 0,
                    numThreads: workers,
                }),
            };
            let scratch =
                JPH_TempAllocator_Create(SCRATCH_PER_CONTACT * CONTACTS_PER_BODY * moving + (8 << 20));
            let (shapes, rules) =
                (scene.shape_defs.iter().map(bodies::Shape::new).collect(), bodies::Rules::new(scene));
            Self {
                system,
                scratch,
                jobs,
                members: Vec::new(),
                characters: Vec::new(),
                vehicles: Vec::new(),
                shapes,
                rules,
            }
        }
    }
}

impl Engine for Jolt {
    fn advance(&mut self, dt: f32) {
        self.characters.iter().for_each(|character| character.walk(self.system, dt));
        self.vehicles.iter().for_each(vehicles::Vehicle::drive);
        // SAFETY: all three are live.
        let error = unsafe { JPH_PhysicsSystem_Update2(self.system, dt, 1, self.scratch, self.jobs) };
        assert_eq!(error, JPH_PhysicsUpdateError_None, "Jolt ran out of room for contacts");
    }

    fn set_velocities(&mut self, body: usize, velocity: Vec3, spin: Vec3) {
        let Member::Body(body) = self.members[body] else { panic!("a stroke on a character") };
        // SAFETY: the system and the body are live, and no step is running.
        unsafe {
            JPH_BodyInterface_SetLinearAndAngularVelocity(
                JPH_PhysicsSystem_GetBodyInterfaceNoLock(self.system),
                JPH_Body_GetID(body),
                &mut vector(velocity),
                &mut vector(spin),
            );
        }
    }

    fn spawn(&mut self, _: &SceneDef, body: &Body) {
        self.members.push(Member::Body(bodies::add(
            self.system,
            body,
            &self.shapes[body.shape_def],
            None,
            self.rules,
        )));
    }

    fn states(&self) -> Vec<State> {
        let states = self.members.iter().map(|member| match *member {
            Member::Body(body) => bodies::state(body),
            Member::Character(index) => self.characters[index].state(),
        });
        states.collect()
    }

    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3> {
        let mut hit = JPH_RayCastResult { bodyID: 0, fraction: 1.0, subShapeID2: 0 };
        // SAFETY: the system is live and no step is running, a null filter accepts everything, and a hit names a live body.
        unsafe {
            let query = JPH_PhysicsSystem_GetNarrowPhaseQueryNoLock(self.system);
            if !JPH_NarrowPhaseQuery_CastRay(
                query,
                &vector(origin),
                &vector(delta),
                &mut hit,
                null(),
                null(),
                null(),
            ) {
                return None;
            }
            let body = JPH_PhysicsSystem_GetBodyPtr(self.system, hit.bodyID);
            let point = vector(origin + hit.fraction * delta);
            Some(from_vector(output(|normal| {
                JPH_Body_GetWorldSpaceSurfaceNormal(body, hit.subShapeID2, &point, normal)
            })))
        }
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // They refer to the system.
        self.characters.clear();
        // SAFETY: each is live and is destroyed once. The system frees its bodies and constraints.
        unsafe {
            JPH_PhysicsSystem_Destroy(self.system);
            JPH_JobSystem_Destroy(self.jobs);
            JPH_TempAllocator_Destroy(self.scratch);
        }
    }
}

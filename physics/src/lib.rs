#![doc = include_str!("../README.md")]
//!
//! # The types
//!
//! | Family | Make | Name | Read, change | With |
//! |---|---|---|---|---|
//! | Bodies | [`World::add_body`], [`BodyDef`] | [`BodyId`] | [`BodyRef`], [`BodyMut`] | [`Shape`], [`HeightField`], [`BodyMode`], [`Locks`], [`Target`], [`PartSettings`], [`ContactHook`], [`Fluid`] |
//! | Joints | [`World::add_joint`], [`JointDef`] | [`JointId`] | [`JointRef`], [`JointMut`] | [`JointKind`], [`JointAxis`], [`JointFrame`], [`Motor`], [`Servo`], [`Spring`] |
//! | Characters | [`World::add_character`] | [`BodyId`] | [`CharacterRef`], [`CharacterMut`] | [`CharacterShape`], [`CharacterSettings`], [`Ground`] |
//! | Vehicles | [`World::add_vehicle`] | [`VehicleId`] | [`VehicleRef`], [`VehicleMut`] | [`WheelDef`], [`Controls`], [`VehicleSettings`], [`WheelState`] |
//!
//! | To | Call | It gives |
//! |---|---|---|
//! | advance time | [`World::step`] | |
//! | learn what a step did | [`World::moved_bodies`], [`World::take_events`], [`World::take_joint_breaks`], [`World::take_isolated`] | [`BodyRef`], [`ContactEvent`], [`JointBreak`], [`BodyId`] |
//! | ask what is where | [`World::ray_cast`], [`World::ray_cast_all`], [`World::shape_cast`], [`World::overlap`], and more through [`World::queries`] | [`Hit`], [`BodyId`], [`Separation`] |
//! | set off a blast | [`World::explode`] | |
//! | draw it | [`World::debug_lines`], [`Shape::kind`] | [`DebugLine`], [`ShapeKind`] |
//! | roll back | [`World::save`], [`World::restore`], [`World::checksum`] | [`Snapshot`] |
//! | save a game, or send the world to a peer | [`World::to_bytes`], [`World::from_bytes`], with a [`Resolver`] if it has hooks | bytes |
//! | tune and measure | [`World::set_gravity`], [`World::set_threads`], [`World::set_simd_lanes`], [`World::stats`] | [`Stats`] |
//!
//! # Conventions
//!
//! ## Units and axes
//!
//! Units are metres, kilograms, seconds and radians. Gravity starts along -Y, and characters start upright along +Y.
//! Nothing depends on handedness: a positive turn about Z takes X towards Y, however the axes are drawn.
//!
//! Vectors are [`glam`]'s. A position in the world is a [`DVec3`], so that a scene behaves the same far from the
//! origin, and all else is `f32`. An argument that is `impl Into<Vec3>` or `impl Into<DVec3>` also takes an array,
//! or a vector of nalgebra 0.35. A rotation is a [`Quat`], and is normalised.
//!
//! ## Errors
//!
//! A call that can be refused returns a [`Result`], whose [`Error`] names the cause, and a refused call changes
//! nothing. NaN is always refused, and so is infinity but for joint limits and budgets of force. The `MIN_*` and
//! `MAX_*` [constants](#constants) give the ranges; a new version may widen them. A body that leaves them by its
//! own motion is [isolated](World::take_isolated).
//!
//! ## Ids
//!
//! An id is a small value that stays valid until its body or joint is removed. It is then refused, and is
//! never reused. It also holds in a clone of its world, and in a world restored from a snapshot or loaded from bytes that had it. It implements serde's traits, so that a game can save it.
//!
//! An id does not record which world it came from. In an unrelated world, or after a restore to before it was
//! given out, it is either refused or names whatever was made in its place.
//!
//! ## Determinism
//!
//! The same calls give the same bits, whatever the platform, the thread count or the SIMD width. That holds within one version of
//! this crate. It is tested on x86-64 Linux, on Windows under Wine, on Arm under qemu, and as WebAssembly. [`World::checksum`] tells whether two runs agree.
//!
//! ## Threads
//!
//! Every type is `Send` and `Sync`. Queries need only `&World`, so several threads can make them at once. A world
//! starts threads of its own when it first has enough work for them, and they end when it and its clones are dropped.
//!
//! # Environment
//!
//! | Variable | Effect |
//! |---|---|
//! | `B3D_SIMD` | Caps the solver's [lanes](World::simd_lanes): `sse2` or `neon` at 4, `avx2` at 8, and `avx512` at 16. It is read when a world is made or its lanes are set. Any other value is ignored, with a warning through the `log` crate. |

#![warn(missing_debug_implementations, clippy::missing_errors_doc)]
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests compare with std and glam"))]

// The modules in layers: each imports only from its own layer and those above it.

mod base;

// Shapes, and pure functions of shapes and poses.
mod geometry;

mod bodies;
mod constraint_graph;

mod joints;

// One layer, since the narrow phase sweeps its fast pairs, and the re-sweep reads their manifolds.
mod ccd;
mod contacts;
mod fluids;
mod stores;
mod vehicles;

mod solver;

mod characters;
mod queries;

// The public interface, and the order of a step.
mod world;

pub use base::error::{Error, Result};
pub use base::kinds::{BodyMode, JointKind};
pub use base::limits::{
    MAX_ANGULAR_SPEED, MAX_BODIES, MAX_COORDINATE, MAX_DENSITY, MAX_EVENTS, MAX_FIELD_CELLS,
    MAX_FIELD_MATERIALS, MAX_GEARS, MAX_HULLS, MAX_JOINT_POSITION, MAX_JOINTS, MAX_LOAD, MAX_MASS,
    MAX_PART_FILTERS, MAX_PARTS, MAX_RATIO, MAX_SIZE, MAX_SPEED, MAX_STEP, MAX_THREADS, MAX_TRIANGLES,
    MAX_VERTICES, MAX_WHEELS, MIN_MASS, MIN_SIZE, MIN_STEP,
};
pub use bodies::{BodyDef, BodyId, Combine, ContactHook, Fluid, HookBody, HookContact, Locks, PartSettings};
pub use characters::{CharacterSettings, CharacterShape, Ground};
pub use contacts::{ContactEvent, ContactPoint};
pub use geometry::shape::{HeightField, Shape, ShapeKind};
pub use glam::{self, BVec3, DVec3, Mat3, Quat, Vec3};
pub use joints::{
    JointAxis, JointBreak, JointDef, JointFrame, JointId, Motor, OvalCone, Servo, Spring, Target,
};
pub use parry3d;
pub use queries::{Hit, QueryProxies, Separation};
pub use vehicles::{Controls, VehicleId, VehicleKind, VehicleSettings, WheelContact, WheelDef, WheelState};
pub use world::{
    BodyMut, BodyRef, CharacterMut, CharacterRef, DebugLine, Explosion, JointMut, JointRef, Queries,
    Resolver, Snapshot, Stats, VehicleMut, VehicleRef, World,
};

/// Has the tests run the example.
#[cfg(doctest)]
#[doc = concat!("```\n", include_str!("../examples/physics_tour.rs"), "```")]
struct Tour;

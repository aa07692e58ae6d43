//! The rigid-body solver of the b3d game engine.
//!
//! A [`World`] owns its bodies, [joints](JointDef) and [characters](World::add_character), and is stepped by hand. Units are metres, kilograms, seconds and
//! radians. The same calls give the same bits, whatever the thread count or SIMD width.
//!
//! ```
//! use b3d_physics::{BodyDef, Shape, World};
//!
//! let mut world = World::new();
//! world.add_body(BodyDef::fixed(Shape::cuboid([100.0, 1.0, 100.0])?))?;
//! let ball = world.add_body(BodyDef::dynamic(Shape::sphere(0.5)?, 2.0).position([0.0, 5.0, 0.0]))?;
//!
//! for _ in 0..180 {
//!     world.step(1.0 / 60.0)?;
//! }
//!
//! let ball = world.body(ball)?;
//! assert!((ball.position().y - 1.0).abs() < 0.01);
//! assert!(ball.is_sleeping());
//! # Ok::<(), b3d_physics::Error>(())
//! ```

// The modules in layers: each imports only from its own group and those above it.

mod arena;
mod bounds;
mod error;
mod joint_kind;
mod limits;
mod math;
mod mode;
mod parallel;
mod simd;
mod tree;
mod tuning;

mod body;
mod conditions;
mod joint;
mod shape;

mod collide;

mod broad_phase;
mod ccd;
mod colouring;
mod contacts;
mod effort;
mod islands;
mod joints;
mod kinematics;
mod query;
mod seams;
mod sleep;
mod solver;
mod whereabouts;

mod character;

mod world;

pub use body::{BodyDef, BodyId, Locks};
pub use character::{CharacterSettings, CharacterShape, Ground};
pub use contacts::ContactEvent;
pub use error::{Error, Result};
pub use glam::{self, BVec3, DVec3, Quat, Vec3};
pub use joint::{JointAxis, JointDef, JointId, JointKind, Motor, Servo, Target};
pub use limits::*;
pub use mode::BodyMode;
pub use query::Hit;
pub use shape::Shape;
pub use simd::SimdLevel;
pub use world::{BodyMut, BodyRef, CharacterMut, CharacterRef, JointMut, JointRef, Snapshot, Stats, World};

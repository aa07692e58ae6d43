//! Joints between bodies, with limits, motors, servos and springs.
//!
//! | Kind | Allows | Takes |
//! |---|---|---|
//! | [pin](b3d_create_pin_joint) | turning about a point | a [target orientation](b3d_set_joint_target_orientation) |
//! | [hinge](b3d_create_hinge_joint) | turning about an axis | [limits](b3d_set_joint_limits), rigid or [soft](b3d_set_joint_limit_spring); a [motor](b3d_set_joint_motor), a [servo](b3d_set_joint_servo) or a [spring](b3d_set_joint_spring); in degrees |
//! | [slider](b3d_create_slider_joint) | moving along an axis | the same, in metres |
//! | [distance](b3d_create_distance_joint) | any motion that keeps its length | the same, in metres |
//! | [cone-twist](b3d_create_cone_twist_joint) | swinging and twisting | a [cone](b3d_set_joint_cone), which may be [oval](b3d_set_joint_oval_cone) or soft; [twist limits](b3d_set_joint_twist_limits); a target orientation |
//! | [weld](b3d_create_weld_joint) | nothing | |
//! | [6DOF](b3d_create_6dof_joint) | the axes that are [unlocked](b3d_set_joint_axis_limits) | limits, and a motor, a servo or a spring, for each of `AXIS_*` |
//! | [gear](b3d_create_gear_joint) | two other joints to move in a ratio | a new [ratio](b3d_set_joint_ratio) |
//! | [pulley](b3d_create_pulley_joint) | two other joints to share a rope | a new ratio, a [length](b3d_set_joint_rope_length) |
//!
//! - Anchors and axes are in world space, at the poses that the bodies' entities have at the call. [Frames](b3d_set_joint_frames) are in each body's own.
//! - The first body may be [`Body::WORLD`](crate::Body::WORLD).
//! - The two bodies no longer [collide](b3d_set_joint_collide_connected) with each other.
//! - A joint acts while both are enabled and one is dynamic, and is freed with either.
//! - Scaling an entity keeps its joints, and leaves their anchors where they are.
//!
//! It is an error to join a body to itself, to give an axis of no length, and to ask a joint for what its kind lacks,
//! such as the position of a pin. Limits, maximum forces and break limits may be infinite.

mod access;
mod axes;
mod couplings;
mod creation;
mod drives;
mod frames;
mod springs;
mod state;

pub use self::axes::*;
pub use self::couplings::*;
pub use self::creation::*;
pub use self::drives::*;
pub use self::frames::*;
pub use self::springs::*;
pub use self::state::*;

//! Pivots, copies, parents and poses: what all entities share.
//!
//! An entity is a pivot, a [mesh](super::meshes), a [terrain](super::terrains), a [billboard](super::billboards), a
//! [camera](super::cameras) or a [light](super::lights). A new one is shown, has no parent, and stands at the origin facing +Z with a scale of 1.
//!
//! | To | In the parent's space | In the world |
//! |---|---|---|
//! | place | [`b3d_set_position`], [`b3d_translate_entity`], [`b3d_move_entity`] | [`b3d_set_world_position`] |
//! | turn | [`b3d_set_rotation`], [`b3d_turn_entity`] | [`b3d_set_world_orientation`], [`b3d_point_entity`], [`b3d_point_entity_at`] |
//! | read | [`b3d_get_position`], [`b3d_get_rotation`], [`b3d_entity_x`], [`b3d_entity_yaw`] | [`b3d_get_world_position`], [`b3d_get_drawn_position`] |
//!
//! Setting the pose of an entity teleports its character, or its static or dynamic body. A kinematic body moves there
//! over the frame.
//!
//! A coordinate or a scale beyond ±10⁷ is an error, and so is making more than 2²⁴ entities.
//!
//! ```
//! use b3d_api::*;
//!
//! let (planet, moon) = (b3d_create_sphere(16), b3d_create_sphere(8));
//! b3d_set_parent(moon, planet);
//! b3d_set_position(moon, 0.0, 0.0, 4.0);
//! b3d_turn_entity(planet, 0.0, 90.0, 0.0);
//! assert!(b3d_get_world_position(moon).abs_diff_eq(Vec3::new(-4.0, 0.0, 0.0), 1e-5));
//! ```

mod creation;
mod hierarchy;
mod properties;
mod spaces;
mod transforms;

pub(super) use self::creation::create;
pub use self::creation::*;
pub use self::hierarchy::*;
pub use self::properties::*;
pub use self::spaces::*;
pub use self::transforms::*;

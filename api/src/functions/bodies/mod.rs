//! Rigid bodies: their shapes, motion, surfaces, forces and filters.
//!
//! A body belongs to one entity, and is freed with it. Every vector here is in world space, unless its function says
//! otherwise. Whatever moves a body, or changes what it collides with, wakes it and what rests on it.
//!
//! | To | Call |
//! |---|---|
//! | make one | [`b3d_create_physics_body`] |
//! | build a compound | [`b3d_add_physics_body_shape`], [`b3d_add_physics_body_hulls`], [`b3d_remove_physics_part`] |
//! | give a part or a triangle its own settings | [`b3d_set_physics_part_friction`], [`b3d_set_physics_part_sensor`], [`b3d_copy_physics_part_settings`] |
//! | choose what moves it | [`b3d_set_physics_body_mode`], [`b3d_set_physics_body_mass`], [`b3d_set_physics_body_locks`] |
//! | throw or push it | [`b3d_set_physics_body_velocity`], [`b3d_apply_physics_impulse`], [`b3d_apply_physics_force`], [`b3d_explode`] |
//! | drive it to a target pose | [`b3d_set_physics_body_target`] |
//! | change how it slides, bounces and slows | [`b3d_set_physics_body_friction`], [`b3d_set_physics_body_restitution`], [`b3d_set_physics_body_damping`] |
//! | make it a conveyor or a one-way platform, or stop it rolling | [`b3d_set_physics_body_surface_velocity`], [`b3d_set_physics_body_one_way`], [`b3d_set_physics_body_rolling_resistance`] |
//! | choose what it collides with | [`b3d_set_physics_body_layers`], [`b3d_set_physics_body_sensor`], [`b3d_ignore_collision`] |
//!
//! It is an error to give a velocity to a static body; to give a force, a torque, an impulse or a target to one that is
//! not dynamic; and to pass a force, a torque or an impulse beyond ±10¹⁸ on an axis.
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_init_physics();
//! b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 0.0, 100.0, 1.0, 100.0);
//!
//! let ball = b3d_create_sphere(16);
//! b3d_set_position(ball, 0.0, 1.5, 0.0);
//! let body = b3d_create_physics_body(ball, BODY_SPHERE, 2.0, 0.0, 0.0, 0.0);
//! b3d_set_physics_body_damping(body, 0.5, 0.5);
//! b3d_apply_physics_impulse(body, 0.0, 0.0, 6.0);
//! while !b3d_is_physics_body_sleeping(body) {
//!     b3d_render_world();
//!     b3d_flip();
//! }
//! assert!(b3d_entity_z(ball) > 3.0);
//! ```

mod access;
mod compounds;
mod creation;
mod filters;
mod fluids;
mod forces;
mod modes;
mod parts;
mod settings;
mod state;
mod surfaces;
mod targets;

pub use self::compounds::*;
pub(super) use self::creation::sized_solid;
pub use self::creation::*;
pub use self::filters::*;
pub use self::fluids::*;
pub use self::forces::*;
pub use self::modes::*;
pub use self::parts::*;
pub use self::settings::*;
pub use self::state::*;
pub use self::surfaces::*;
pub use self::targets::*;

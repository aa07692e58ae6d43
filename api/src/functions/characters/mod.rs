//! Character controllers: upright shapes that walk, jump, ride and push.
//!
//! A character is given a [desired velocity](b3d_move_character), and the engine adds gravity and the motion
//! of its ground. It belongs to one entity, whose position it drives and whose rotation it leaves to the
//! program. Every vector here is in world space.
//!
//! | To | Call |
//! |---|---|
//! | make one | [`b3d_create_character_controller`] |
//! | steer it | [`b3d_move_character`], [`b3d_character_jump`], [`b3d_set_character_position`] |
//! | ask what it stands on | [`b3d_is_character_grounded`], [`b3d_get_character_ground_entity`] |
//! | list all that it touches | [`b3d_get_contact_points`](crate::b3d_get_contact_points) |
//! | walk on a planet, or get into a car | [`b3d_set_character_up`], [`b3d_set_character_enabled`] |
//! | crouch or roll | [`b3d_set_character_height`], [`b3d_set_character_controller_shape`], [`b3d_character_shape_fits`] |
//! | apply an impulse or wind | [`b3d_apply_character_impulse`], [`b3d_set_character_wind`] |
//! | choose what it can climb | [`b3d_set_character_max_slope`], [`b3d_set_character_step_height`] |
//!
//! It is an error to pass a speed above 500 m/s, a force or an impulse beyond ±10¹⁸ on an axis, or a distance that is
//! negative or above 10 km.

mod access;
mod creation;
mod forces;
mod motion;
mod settings;
mod shapes;

pub use self::creation::*;
pub use self::forces::*;
pub use self::motion::*;
pub use self::settings::*;
pub use self::shapes::*;

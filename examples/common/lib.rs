//! What the demos share. It is written with the public functions of `b3d-api` alone, so copy whatever is of use.

pub mod art;
pub mod figure;
mod hud;
mod input;
pub mod props;
pub mod sounds;

pub use self::hud::Hud;
pub use self::input::{is_off_screen, key_axis, pointed_at, pointer_direction, stick};

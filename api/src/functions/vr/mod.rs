//! A headset and its controllers, through OpenXR. They need the cargo feature `vr`.
//!
//! [`b3d_graphics_vr`] takes the place of [`b3d_graphics_3d`](crate::b3d_graphics_3d). A game that has a camera of its own is then seen from
//! there, as from a seat. One that has none moves the [rig](b3d_vr_rig), which is the floor of the player's room.
//!
//! Without a headset all but that call work with no error: the player stands still, and touches nothing.
//!
//! ```no_run
//! use b3d_api::*;
//!
//! b3d_graphics_vr(1280, 720, GRAPHICS_WINDOWED)?;
//! let wand = b3d_create_cube();
//! b3d_set_scale(wand, 0.01, 0.01, 0.2);
//! b3d_attach_entity(wand, b3d_vr_hand(VR_RIGHT));
//! while b3d_running() {
//!     if b3d_vr_hit(VR_RIGHT, VR_TRIGGER) {
//!         b3d_vr_vibrate(VR_RIGHT, 0.5, 0.05);
//!     }
//!     b3d_render_world();
//!     b3d_flip();
//! }
//! # Ok::<(), Error>(())
//! ```

mod controllers;
mod entities;
mod headset;

pub use self::controllers::*;
pub use self::entities::*;
pub use self::headset::*;

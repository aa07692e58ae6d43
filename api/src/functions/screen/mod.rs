//! The window or the off-screen picture, its quality, and reading it back.
//!
//! [`b3d_graphics_3d`] is the one call that needs a Vulkan driver. Until it has succeeded, whatever draws does nothing,
//! and the rest of the engine works. The settings may be made at any time, and outlast both it and
//! [`b3d_clear_world`](crate::b3d_clear_world).
//!
//! ```no_run
//! use b3d_api::*;
//!
//! b3d_graphics_3d(320, 200, GRAPHICS_OFFSCREEN)?;
//! b3d_set_camera_clear_color(b3d_create_camera(), 20.0, 60.0, 120.0);
//! b3d_render_world();
//! b3d_flip();
//! b3d_save_screenshot("sky.png");
//! # Ok::<(), Error>(())
//! ```

mod modes;
mod readback;
mod settings;
mod window;

pub use self::modes::*;
pub use self::readback::*;
pub use self::settings::*;
pub use self::window::*;

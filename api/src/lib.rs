//! A 3D game engine behind flat handle functions, in the manner of Blitz3D.
//!
//! ```no_run
//! use b3d_api::*;
//!
//! fn main() -> Result<(), Error> {
//!     b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
//!     b3d_init_physics();
//!     b3d_set_position(b3d_create_camera(), 0.0, 6.0, -15.0);
//!     b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 50.0, 30.0, 0.0);
//!
//!     let floor = b3d_create_cube();
//!     b3d_set_scale(floor, 50.0, 0.5, 50.0);
//!     b3d_create_physics_body(floor, BODY_BOX, 0.0, 0.0, 0.0, 0.0);
//!
//!     let model = b3d_load_mesh("crate.glb", 0).checked()?;
//!     for i in 0..100 {
//!         let copy = b3d_copy_entity(model);
//!         b3d_set_position(copy, 0.0, 2.0 + 2.5 * i as f32, 0.0);
//!         b3d_create_physics_body(copy, BODY_BOX, 50.0, 0.0, 0.0, 0.0);
//!     }
//!     while b3d_running() {
//!         b3d_render_world();
//!         b3d_flip();
//!     }
//!     Ok(())
//! }
//! ```
//!
//! # Conventions
//!
//! - **State.** Each thread has one engine, made on first use. Everything but drawing works with no
//!   window and no Vulkan driver.
//! - **Errors.** No input makes a function panic. A call that cannot be done changes nothing, returns
//!   a null handle, `false`, `None` or zeros, and logs one line. See [`b3d_last_error`] and
//!   [`Entity::checked`].
//! - **Space** is left-handed: +X is right, +Y up and +Z forward.
//! - **Units** are metres, kilograms, seconds and degrees. Colours are sRGB, 0 to 255.
//! - **Rotation** is Ry(-yaw)·Rx(pitch)·Rz(roll): +pitch looks down, +yaw turns left, and +roll lifts
//!   the right side.
//! - **Classic names**, such as `PositionEntity`, can be typed into the search box.
//!
//! # Environment
//!
//! | Variable | Effect |
//! |---|---|
//! | `B3D_FRAMES=N` | [`b3d_running`] is false after N frames |
//! | `B3D_SCREENSHOT=file.png` | draws off screen, and saves the last frame |
//! | `B3D_VALIDATE=1` | turns on Vulkan validation, whose messages become errors |
//! | `B3D_ADAPTER=NAME` | draws with the GPU that has NAME in its name, or whose rank is that digit |
//! | `B3D_SIMD=sse2\|avx2\|avx512` | caps the solver's lanes |

// A module uses only its own group and those above it.

// Base.
mod arena;
mod check;
mod environment;
mod error;
mod handle;
mod limits;
mod logging;
mod units;

// Data.
mod assets;
mod scene;
mod window;

// What works on the scene: the classic collisions, IK, and the bridges to the solver and the renderer.
mod collide;
mod extract;
mod graphics;
mod limb;
mod simulate;

// State.
mod engine;

// The public surface.
mod functions;

pub use glam::{Quat, Vec3};
pub use {glam, nalgebra};

pub use self::error::Error;
pub use self::functions::*;
pub use self::handle::{Body, Character, Entity, Joint, Snapshot, Texture};
pub use self::window::keys::*;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct TheReadmeCompiles;

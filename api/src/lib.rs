//! A 3D game engine behind flat handle functions, in the manner of Blitz3D.
//!
//! This is a whole game. A click throws a ball at a wall of blocks:
//!
//! ```no_run
//! use b3d_api::*;
//!
//! fn main() -> Result<(), Error> {
//!     b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
//!     b3d_init_physics();
//!     b3d_set_camera_clear_color(b3d_create_camera(), 130.0, 180.0, 235.0);
//!     b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 50.0, 30.0, 0.0);
//!     let table = b3d_create_cube();
//!     b3d_set_position(table, 0.0, -9.0, 30.0);
//!     b3d_set_scale(table, 14.0, 1.0, 6.0);
//!     b3d_create_physics_body(table, BODY_BOX, 0.0, 2.0, 2.0, 2.0);
//!     for i in 0..70 {
//!         let block = b3d_create_cube();
//!         b3d_set_entity_color(block, 235.0, 60.0 + 2.0 * i as f32, 40.0);
//!         b3d_set_position(block, (i % 10) as f32 * 2.2 - 9.9, (i / 10) as f32 * 2.0 - 7.0, 30.0);
//!         b3d_create_physics_body(block, BODY_BOX, 20.0, 2.0, 2.0, 2.0);
//!     }
//!     while b3d_running() {
//!         if b3d_mouse_hit(MOUSE_LEFT) {
//!             let ball = b3d_create_physics_body(b3d_create_sphere(16), BODY_SPHERE, 300.0, 2.0, 0.0, 0.0);
//!             b3d_set_physics_body_velocity(ball, b3d_mouse_x() / 16.0 - 40.0, 26.0 - b3d_mouse_y() / 16.0, 39.0);
//!         }
//!         b3d_render_world();
//!         b3d_flip();
//!     }
//!     Ok(())
//! }
//! ```
//!
//! Build with `--release`, or keep a debug build playable with this in `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! debug-assertions = false
//! ```
//!
//! # Families
//!
//! `use b3d_api::*;` imports everything. The search box also takes the classic names, such as `PositionEntity` and
//! `b3dCreatePhysicsBody`.
//!
//! | Family | Offers | Start with |
//! |---|---|---|
//! | [Screen](functions::screen) | a window or an off-screen picture; quality; screenshots | [`b3d_graphics_3d`] |
//! | [Frame](functions::frame) | the main loop, its clock, the latest error | [`b3d_render_world`], [`b3d_flip`] |
//! | [Input](functions::input) | keys, typed text and the mouse; injected input | [`b3d_key_down`] |
//! | [Gamepads](functions::gamepads) | buttons, sticks, triggers and rumble | [`b3d_pad_axis`] |
//! | VR | a headset and its controllers, with the cargo feature `vr` | `b3d_graphics_vr` |
//! | [Sounds](functions::sounds) | effects, music, and sounds on entities | [`b3d_play_sound`], [`b3d_emit_sound`] |
//! | [Overlay](functions::overlay) | text in any font, shapes and sprites over the picture; lines in the world | [`b3d_text`] |
//! | [Entities](functions::entities) | pivots, copies, parents and poses | [`b3d_set_position`], [`b3d_copy_entity`] |
//! | [Meshes](functions::meshes) | primitives, glTF and OBJ files, triangles from code, levels of detail | [`b3d_create_cube`], [`b3d_load_mesh`] |
//! | [Terrains](functions::terrains) | ground from heights or a picture, with holes and blended textures | [`b3d_load_terrain`], [`b3d_terrain_y`] |
//! | [Water](functions::water) | a surface with waves, reflections and refraction | [`b3d_create_water`] |
//! | [Files](functions::files) | files in memory, and loading in the background | [`b3d_mount_file`], [`b3d_preload_mesh`] |
//! | [Billboards](functions::billboards) | images that face the camera | [`b3d_create_billboard`] |
//! | [Materials](functions::materials) | colour, alpha, finish, maps, glass, effects and blends | [`b3d_set_entity_color`] |
//! | [Textures](functions::textures) | images from files or from code | [`b3d_load_texture`] |
//! | [Cameras](functions::cameras) | projection, viewport, fog, exposure, layers, drawing to a texture | [`b3d_create_camera`] |
//! | [Lights](functions::lights) | directional, point and spot lights; shadows | [`b3d_create_light`] |
//! | [Sky](functions::sky) | a sky that lights the scene; reflection probes | [`b3d_set_sky_atmosphere`] |
//! | [Shaders](functions::shaders) | surfaces, vertices and full-screen effects in WGSL | [`b3d_load_shader`] |
//! | [Physics](functions::physics) | gravity, steps, threads, debug lines | [`b3d_init_physics`] |
//! | [Bodies](functions::bodies) | shapes, motion, forces, filters, targets, fluids | [`b3d_create_physics_body`] |
//! | [Joints](functions::joints) | nine kinds, with limits, motors and springs | [`b3d_create_hinge_joint`] |
//! | [Hands](functions::hands) | grabbing, throwing and climbing, by bodies that have targets | [`b3d_grab`] |
//! | [Characters](functions::characters) | shapes that walk, jump, ride and push | [`b3d_create_character_controller`] |
//! | [Vehicles](functions::vehicles) | cars, tracked vehicles and motorcycles | [`b3d_create_vehicle`] |
//! | [Contacts](functions::contacts) | contacts that begin and end, and sensor overlaps | [`b3d_contact_events`] |
//! | [Queries](functions::queries) | rays, sphere casts, overlaps and picks | [`b3d_ray_cast`], [`b3d_camera_pick`] |
//! | [Collisions](functions::collisions) | the classic swept spheres, with no bodies | [`b3d_collisions`] |
//! | [Skeletons](functions::skeletons) | animated models, IK and ragdolls | [`b3d_load_anim_mesh`] |
//! | [Snapshots](functions::snapshots) | rollback and checksums | [`b3d_save_physics`] |
//!
//! # Conventions
//!
//! - **State.** Each thread has one engine, made on first use. Everything but drawing works with no
//!   window and no Vulkan driver.
//! - **Space** is left-handed: +X is right, +Y up and +Z forward.
//! - **Units** are metres, kilograms, seconds, newtons and degrees. Colours are sRGB, 0 to 255, and alpha is 0 to 1.
//! - **Rotation** is Ry(-yaw)·Rx(pitch)·Rz(roll): +pitch looks down, +yaw turns left, and +roll lifts
//!   the right side.
//! - **Vectors.** A lone vector is three floats. Where there are several, each takes an array, a [`Vec3`] or a
//!   [`nalgebra`] vector. So does the `_vec` form of a common setter, such as [`b3d_set_position_vec`].
//!
//! # Errors
//!
//! No input makes a function panic. A call that cannot be done changes nothing, returns a null handle, `false`, `None` or
//! zeros, and logs one line that names the function, the argument, the reason and the caller's line.
//! [`b3d_last_error`] takes that [`Error`], and [`Entity::checked`] turns a handle into a `Result`.
//!
//! Any function fails for a handle that is null, freed or another thread's, for a number that is not finite, and for one
//! outside its range. The page of each function, and that of its family, give its other causes and the exceptions.
//!
//! # Cargo features
//!
//! The first two are on by default, and a server can leave them out with `default-features = false`.
//!
//! | Feature | Without it |
//! |---|---|
//! | `sound` | there are no sound functions |
//! | `gamepads` | only injected gamepads are found |
//! | `vr` | there are no functions for headsets |
//!
//! # Environment
//!
//! | Variable | Effect |
//! |---|---|
//! | `B3D_FRAMES=N` | [`b3d_running`] is false after N frames |
//! | `B3D_SCREENSHOT=file.png` | draws off screen, and saves the last frame |
//! | `B3D_VALIDATE=1` | turns on Vulkan validation, whose messages become errors |
//! | `B3D_ADAPTER=NAME` | draws with the GPU that has NAME in its name, or whose rank is that digit |
//! | `B3D_SIMD=sse2\|avx2\|avx512` | caps the solver's lanes at 4, 8 or 16; `neon` is 4 |

// A module uses only its own group and those above it.

// Base.
mod check;
mod clock;
mod collections;
mod environment;
mod error;
mod handle;
mod limits;
mod logging;
mod motion;
mod units;

// Data.
mod assets;
mod input;
mod scene;
#[cfg(feature = "sound")]
mod sound;
mod window;

// Systems that use the scene: the classic collisions, IK, and the bridges to the solver and the renderer.
mod collide;
mod extract;
mod graphics;
mod ik;
mod simulate;
#[cfg(feature = "vr")]
mod vr;

// State.
mod engine;

// The public surface.
pub mod functions;

pub use glam::{Quat, Vec3};
pub use {glam, nalgebra};

pub use self::error::Error;
#[cfg(feature = "sound")]
#[doc(no_inline)]
pub use self::functions::sounds::*;
#[cfg(feature = "vr")]
#[doc(no_inline)]
pub use self::functions::vr::*;
#[doc(no_inline)]
pub use self::functions::{
    billboards::*, bodies::*, cameras::*, characters::*, collisions::*, contacts::*, entities::*, files::*,
    frame::*, gamepads::*, hands::*, input::*, joints::*, lights::*, materials::*, meshes::*, overlay::*,
    physics::*, queries::*, screen::*, shaders::*, skeletons::*, sky::*, snapshots::*, terrains::*,
    textures::*, vehicles::*, water::*,
};
pub use self::handle::{Body, Character, Entity, Font, Joint, Shader, Snapshot, Texture, Vehicle};
#[cfg(feature = "sound")]
pub use self::handle::{Channel, Sound};

#[cfg(doctest)]
mod manual;

//! The functions and their constants, by family. `use b3d_api::*;` imports all of them.

// Each function looks up its handles, checks and converts its arguments, and makes one call.

pub mod billboards;
pub mod bodies;
pub mod cameras;
pub mod characters;
pub mod collisions;
pub mod contacts;
pub mod entities;
pub mod files;
pub mod frame;
pub mod gamepads;
pub mod hands;
pub mod input;
pub mod joints;
pub mod lights;
pub mod materials;
pub mod meshes;
pub mod overlay;
pub mod physics;
pub mod queries;
pub mod screen;
pub mod shaders;
pub mod skeletons;
pub mod sky;
pub mod snapshots;
#[cfg(feature = "sound")]
pub mod sounds;
pub mod terrains;
pub mod textures;
pub mod vehicles;
#[cfg(feature = "vr")]
pub mod vr;
pub mod water;

/// The argument name for an error in a vector as a whole.
const VECTOR: &str = "x, y, z";

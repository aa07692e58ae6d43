//! The pages of the manual that have code, so that it runs as doctests.

#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod readme {}
#[doc = include_str!("../docs/assets.md")]
mod assets {}
#[doc = include_str!("../docs/bodies.md")]
mod bodies {}
#[doc = include_str!("../docs/characters.md")]
mod characters {}
#[doc = include_str!("../docs/collisions.md")]
mod collisions {}
#[doc = include_str!("../docs/conventions.md")]
mod conventions {}
#[doc = include_str!("../docs/entities.md")]
mod entities {}
#[doc = include_str!("../docs/first-game.md")]
mod first_game {}
#[doc = include_str!("../docs/hands.md")]
mod hands {}
#[doc = include_str!("../docs/input.md")]
mod input {}
#[doc = include_str!("../docs/joints.md")]
mod joints {}
#[doc = include_str!("../docs/meshes.md")]
mod meshes {}
#[doc = include_str!("../docs/rendering.md")]
mod rendering {}
#[doc = include_str!("../docs/rollback.md")]
mod rollback {}
#[doc = include_str!("../docs/saved-worlds.md")]
mod saved_worlds {}
#[doc = include_str!("../docs/shaders.md")]
mod shaders {}
#[doc = include_str!("../docs/shapes.md")]
mod shapes {}
#[doc = include_str!("../docs/skeletons.md")]
mod skeletons {}
#[cfg(feature = "sound")]
#[doc = include_str!("../docs/sound.md")]
mod sound {}
#[doc = include_str!("../docs/surfaces.md")]
mod surfaces {}
#[doc = include_str!("../docs/terrain.md")]
mod terrain {}

#[doc = include_str!("../docs/vehicles.md")]
mod vehicles {}

#[cfg(feature = "vr")]
#[doc = include_str!("../docs/vr.md")]
mod vr {}

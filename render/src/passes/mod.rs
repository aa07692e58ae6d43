//! The passes of a draw. Each reads the stores and records commands; none calls another.

mod opaque;

pub use self::opaque::OpaquePass;
use crate::instances::Instances;
use crate::meshes::Meshes;
use crate::textures::Textures;

/// Everything that there is to draw.
pub struct Stores {
    pub meshes: Meshes,
    pub textures: Textures,
    pub instances: Instances,
}

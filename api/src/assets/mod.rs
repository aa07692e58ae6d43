//! Geometry, rigs and images: built in code or read from files, and shared by reference count.

mod builder;
mod file;
mod folder;
mod geometry;
mod gltf;
mod image;
mod model;
mod obj;
mod primitives;
mod residence;
mod rig;
mod surface;
mod text;

pub(crate) use self::geometry::{Geometry, Part};
pub(crate) use self::image::{Content, Image, Pixels};
pub(crate) use self::model::{Loaded, load_model, load_rig};
pub(crate) use self::primitives::{Primitive, Primitives};
pub(crate) use self::residence::{Residence, Retired};
pub(crate) use self::rig::{Bone, Clip, Local, Property, Rig, Skin, blend};
pub(crate) use self::surface::{Mapping, Surface};

/// The error is the cause, in words. The caller adds the path.
type Result<T> = std::result::Result<T, String>;

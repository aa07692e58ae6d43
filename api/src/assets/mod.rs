//! Geometry and images: built in code or read from files, and shared by reference count.

mod file;
mod geometry;
pub(crate) mod gltf;
mod image;
mod primitives;
mod residence;

pub(crate) use self::geometry::{Geometry, Part};
pub(crate) use self::image::{Image, Pixels};
pub(crate) use self::primitives::{Primitive, Primitives};
pub(crate) use self::residence::{Residence, Retired};

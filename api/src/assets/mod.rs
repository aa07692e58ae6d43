//! Geometry, rigs, images and shaders: built in code or read from files, and shared by reference count.

mod builder;
mod decode;
pub(crate) mod file;
mod folder;
mod fonts;
mod gltf;
mod gpu_handle;
mod image;
mod image_batch;
mod material;
mod mesh_data;
mod model;
mod obj;
mod primitives;
mod rig;
mod shader;
mod text;

pub(crate) use self::fonts::FontLibrary;
pub(crate) use self::gpu_handle::{AssetDeletionQueue, GpuHandle};
pub(crate) use self::image::{ColorSpace, Image, Pixels};
pub(crate) use self::material::{ModelMaterial, TextureMap};
pub(crate) use self::mesh_data::{MeshData, Submesh};
pub(crate) use self::model::{Loaded, load_model, load_rig};
pub(crate) use self::primitives::{Primitive, Primitives};
pub(crate) use self::rig::{Bone, BoneTransform, Clip, Property, Rig, Skin, blend};
pub(crate) use self::shader::ShaderAsset;

/// The error is the cause, in words. The caller adds the path.
type Result<T> = std::result::Result<T, String>;

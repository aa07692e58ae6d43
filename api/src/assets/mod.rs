//! Geometry, rigs, images and shaders: built in code or read from files, and shared by reference count.

mod builder;
mod cache;
mod decode;
mod file;
mod folder;
mod fonts;
mod gltf;
mod gpu_handle;
mod image;
mod image_batch;
mod light;
mod load;
mod material;
mod memory;
mod mesh_data;
mod obj;
mod preload;
mod primitives;
mod progress;
mod rig;
mod shader;
mod simplify;
mod terrain;
mod text;
mod warnings;
mod water;

pub(crate) use self::cache::AssetCache;
pub(crate) use self::decode::{AlphaSource, mask_black};
pub(crate) use self::file::{FileRef, FileSystem};
pub(crate) use self::fonts::FontLibrary;
pub(crate) use self::gpu_handle::{AssetDeletionQueue, GpuHandle};
pub(crate) use self::image::{ColorSpace, Image, Pixels};
pub(crate) use self::light::{Light, LightKind};
pub(crate) use self::load::{Asset, AssetKind};
pub(crate) use self::material::{ModelMaterial, TextureMap};
pub(crate) use self::mesh_data::{MeshData, MeshLevel, MeshRevision, Submesh, Surface};
pub(crate) use self::primitives::{Primitive, Primitives};
pub(crate) use self::rig::{
    Attachment, Bone, BoneTransform, Clip, MorphWeight, Properties, Property, Rig, Skin, blend,
};
pub(crate) use self::shader::ShaderAsset;
pub(crate) use self::simplify::make_levels;
pub(crate) use self::terrain::{LayerSettings, TerrainData, cell_triangles, load_heights};
pub(crate) use self::water::water_mesh;

/// The error is the cause, in words. The caller adds the path.
type Result<T> = std::result::Result<T, String>;

//! The instanced Vulkan renderer of the b3d game engine.
#![allow(dead_code, unused_variables)]

mod camera;
mod color;
mod error;
mod geometry;
mod id;
mod instance;
mod light;
mod material;
mod options;
mod renderer;
mod report;

pub use camera::{Camera, Viewport};
pub use color::Color;
pub use error::Error;
pub use geometry::{Mesh, Part, Vertex};
pub use id::{InstanceId, MeshId, TextureId};
pub use instance::Instance;
pub use light::{Ambient, DirectionalLight, Lighting, MAX_DIRECTIONAL_LIGHTS};
pub use material::{Filter, Material, Sampler, Wrap};
pub use options::Options;
pub use renderer::Renderer;
pub use report::{Screenshot, Stats, ValidationLog};

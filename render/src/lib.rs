//! The instanced Vulkan renderer of the b3d game engine.
//!
//! A [`Renderer`] keeps meshes, textures and instances on the GPU from frame to frame, and is told only
//! what changes. The GPU culls the instances for each camera and shadow map, and draws those of a mesh
//! together. Space is left-handed: +X is right, +Y is up and +Z is forward.
//!
//! ```
//! use b3d_render::*;
//! use glam::{Affine3A, Vec2, Vec3};
//!
//! let mut renderer = Renderer::offscreen(64, 64, &Options::default())?;
//!
//! let corners = [Vec3::new(-1.0, -1.0, 0.0), Vec3::Y, Vec3::new(1.0, -1.0, 0.0)];
//! let mesh = renderer.add_mesh(Mesh {
//!     vertices: &corners.map(|corner| Vertex::new(corner, Vec3::NEG_Z, Vec2::ZERO)),
//!     indices: &[0, 1, 2],
//!     parts: &[Part { indices: 0..3, material: Material::default() }],
//! })?;
//! let mut triangle = Instance::new(mesh, Affine3A::from_translation(3.0 * Vec3::Z));
//! triangle.color = Color::from_srgb(255.0, 0.0, 0.0);
//! triangle.full_bright = true;
//! renderer.add_instance(&triangle)?;
//!
//! renderer.draw(&[Camera::default()], &Lighting::default())?;
//! renderer.present()?;
//! assert_eq!(renderer.screenshot()?.pixel(32, 32), Some([255, 0, 0, 255]));
//! # Ok::<(), Error>(())
//! ```

// A module uses only its own group and those above it.

// Data, with no Vulkan calls.
mod batch;
mod bounds;
mod camera;
mod color;
mod error;
mod features;
mod font;
mod geometry;
mod id;
mod instance;
mod light;
mod line;
mod material;
mod mipmaps;
mod options;
mod overlay;
mod record;
mod report;
mod sampler;
mod skin;

// Vulkan.
#[allow(unsafe_code)]
mod gpu;
#[allow(unsafe_code)]
mod target;

// Stores.
mod census;
mod glyphs;
mod instances;
mod meshes;
mod palettes;
#[allow(unsafe_code)]
mod textures;

// What to draw, worked out on the CPU.
mod plan;

// Passes.
#[allow(unsafe_code)]
mod passes;

// The top.
mod frame;
mod renderer;

pub use camera::{Camera, Fog, Viewport};
pub use color::Color;
pub use error::Error;
pub use font::text_size;
pub use geometry::{Mesh, Part, Vertex};
pub use id::{InstanceId, MeshId, TextureId};
pub use instance::{Billboard, Instance};
pub use light::{
    Ambient, DirectionalLight, Lighting, LocalLight, MAX_DIRECTIONAL_LIGHTS, SHADOW_RESOLUTIONS, Shadows,
    Spot,
};
pub use line::Line;
pub use material::{AlphaMode, Blend, Finish, Map, Material};
pub use options::Options;
pub use overlay::MAX_TEXT_SIZE;
pub use renderer::Renderer;
pub use report::{Screenshot, Stats, ValidationLog};
pub use sampler::{Filter, Sampler, Wrap};
pub use skin::Influence;

//! The instanced Vulkan renderer of the b3d game engine. It needs no other part of the engine, and draws to a
//! window of any library, or off screen with no display.
//!
//! A [`Renderer`] keeps meshes, textures and instances on the GPU from frame to frame, and uploads only what
//! changes. The GPU culls the instances for each camera and shadow map, and draws those of a mesh together, so
//! a scene that stands still costs the CPU nothing for each opaque instance.
//!
//! Running it takes a Vulkan 1.3 driver, which may be a software one. Building it takes no Vulkan SDK.
//!
//! # Example
//!
//! ```
//! use b3d_render::glam::{Affine3A, Vec2, Vec3};
//! use b3d_render::*;
//!
//! let mut renderer = Renderer::offscreen(64, 64, &Options::default())?;
//!
//! // A mesh is added once, and may have any number of instances.
//! let corners = [Vec3::new(-1.0, -1.0, 0.0), Vec3::Y, Vec3::new(1.0, -1.0, 0.0)];
//! let vertices = corners.map(|corner| Vertex::new(corner, Vec3::NEG_Z, Vec2::ZERO));
//! let parts = [Part::new(0..3, Material::default())];
//! let mesh = renderer.add_mesh(Mesh::new(&vertices, &[0, 1, 2], &parts))?;
//!
//! let mut triangle = Instance::new(mesh, Affine3A::from_translation(3.0 * Vec3::Z));
//! triangle.color = Color::from_srgb(255.0, 0.0, 0.0);
//! renderer.add_instance(&triangle)?;
//!
//! // Cameras and lights are given to each draw.
//! let mut lighting = Lighting::default();
//! lighting.directional.push(DirectionalLight::new(Vec3::new(0.0, -1.0, 1.0)));
//! renderer.draw(&[Camera::default()], &lighting)?;
//! renderer.present()?;
//!
//! let [red, green, ..] = renderer.screenshot()?.pixel(32, 32).unwrap();
//! assert!(red > 200 && green < 100);
//! # Ok::<(), Error>(())
//! ```
//!
//! `examples/cubes.rs` in this crate draws thousands of instances with shadows, and saves the picture. For a
//! window, start with [`Renderer::for_window`], and call [`Renderer::resize`] when its size changes.
//!
//! # The types
//!
//! | Family | Types |
//! |---|---|
//! | Starting | [`Renderer`], [`Options`], [`Error`] |
//! | Meshes | [`Mesh`], [`Vertex`], [`Part`], [`Influence`], [`MeshId`] |
//! | Textures | [`Texture`], [`TextureKind`], [`Sampler`], [`Wrap`], [`Filter`], [`TextureId`] |
//! | Materials | [`Material`], [`Color`], [`Finish`], [`Map`], [`AlphaMode`], [`Blend`], [`Glass`], [`Water`] |
//! | Terrains | [`TerrainLayer`], [`Band`] |
//! | Shaders | [`Shader`], [`ShaderId`] |
//! | Instances | [`Instance`], [`Billboard`], [`InstanceId`] |
//! | Cameras | [`Camera`], [`Viewport`], [`Fog`], [`ToneMap`], [`AmbientOcclusion`] |
//! | Stereo | [`Eye`], [`Mirror`]; with the cargo feature `vr`, `Headset` and `Tracking` |
//! | Light | [`Lighting`], [`Ambient`], [`DirectionalLight`], [`LocalLight`], [`Spot`], [`Shadows`], [`Sky`], [`SkySource`], [`Probe`] |
//! | Lines and figures | [`Line`], [`Figure`], [`Outline`] |
//! | Text | [`Fonts`], [`FontId`], [`TextStyle`], [`Align`], [`TextLayout`], [`measure_text`] |
//! | Results | [`Screenshot`], [`Stats`], [`ValidationLog`] |
//!
//! # Conventions
//!
//! - Space is left-handed: +X is right, +Y is up and +Z is forward. Lengths are in metres, and angles in radians.
//! - A triangle's front is the side from which its corners run clockwise.
//! - Pixels and texture coordinates start at the top left.
//! - A [`Color`] is in linear light. The bytes of colour textures and screenshots are sRGB.
//! - Most structs may gain fields. Make one with its `new` or `default`, and then set the fields that you need.
//! - Bad input is rejected with [`Error::Invalid`], which names the cause, and changes nothing.
//! - Vectors are those of [`glam`], and windows those of [`raw_window_handle`]. Both are re-exported, so that
//!   their versions match.

#![warn(missing_debug_implementations, clippy::missing_errors_doc)]

/// The code in the README is tested too.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

// A module uses only its own group and those above it.

// Data, with no Vulkan calls.
mod batch;
mod bounds;
mod camera;
mod color;
mod error;
mod features;
mod free_ranges;
mod gpu_instance;
mod id;
mod instance;
mod level;
mod light;
mod line;
mod material;
mod mesh;
mod mipmaps;
mod morph;
mod options;
mod overlay;
mod packed;
mod quadtree;
mod report;
mod shader;
mod skin;
mod sky;
mod stereo;
mod tangents;
mod terrain;
mod text;
mod texture;
mod water;

// Vulkan.
#[allow(unsafe_code)]
mod gpu;
#[cfg(feature = "vr")]
#[allow(unsafe_code)]
mod headset;
#[allow(unsafe_code)]
mod target;

// Resource stores.
mod glyph_atlas;
mod instance_store;
mod mesh_store;
mod palette_store;
mod shader_store;
mod statistics;
#[allow(unsafe_code)]
mod texture_store;

// What to draw, worked out on the CPU.
mod overlay_quads;
mod plan;

// Passes.
#[allow(unsafe_code)]
mod passes;

// The frame and the public calls.
mod frame;
mod renderer;

pub use camera::{AmbientOcclusion, Camera, Fog, ToneMap, Viewport};
pub use color::Color;
pub use error::Error;
#[cfg(feature = "vr")]
pub use headset::{Controller, Headset, HeadsetState, Panel, TrackedPose, Tracking};
pub use id::{InstanceId, MeshId, ShaderId, TextureId};
pub use instance::{Billboard, Instance};
pub use level::{Level, MAX_LEVELS};
pub use light::{
    Ambient, DirectionalLight, Lighting, LocalLight, MAX_DIRECTIONAL_LIGHTS, SHADOW_RESOLUTIONS, Shadows,
    Spot,
};
pub use line::Line;
pub use material::{AlphaMode, Blend, Finish, Glass, Map, Material};
pub use mesh::{Influence, Mesh, MorphDelta, Part, Vertex};
pub use options::Options;
pub use overlay::{Figure, Outline};
pub use renderer::{RENDER_SCALES, Renderer};
pub use report::{Screenshot, Stats, ValidationLog};
pub use shader::Shader;
pub use sky::{MAX_PROBES, Probe, Sky, SkySource};
pub use stereo::{Eye, Mirror};
pub use terrain::{Band, MAX_TERRAIN_CELLS, MAX_TERRAIN_LAYERS, TerrainLayer};
pub use text::{Align, FontId, Fonts, MAX_LINE_HEIGHT, TextLayout, TextStyle, measure_text};
pub use texture::{Filter, Sampler, Texture, TextureKind, Wrap};
pub use water::Water;
pub use {glam, raw_window_handle};

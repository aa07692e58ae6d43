//! Tests on the pixels of off-screen frames. Each fails on any validation message, and if the driver or the
//! validation layer is missing.

mod billboards;
mod blending;
mod cameras;
mod culling;
mod environment;
mod frames;
mod glass;
mod harness;
mod instancing;
mod invalid_input;
mod local_lights;
mod materials;
#[cfg(target_os = "linux")]
mod missing;
mod occlusion;
mod overlay;
mod point_shadows;
mod post;
mod shaders;
mod shading;
mod shadows;
mod shapes;
mod skinning;
mod sorting;
mod stereo;
mod tangents;
mod terrains;
mod texturing;
mod views;

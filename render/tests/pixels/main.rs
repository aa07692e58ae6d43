//! Tests on the pixels of off-screen frames. Each fails on any validation message, and if the driver or the
//! validation layer is missing.

mod cameras;
mod frames;
mod instancing;
#[cfg(target_os = "linux")]
mod missing;
mod refusals;
mod shading;
mod shapes;
mod stage;
mod texturing;

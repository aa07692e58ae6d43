//! What a draw will do, worked out on the CPU from the stores, a camera and the lights.

mod blended;
mod cascades;
mod clusters;
mod draws;
mod lights;
mod local_shadows;
mod painter;
mod patches;
mod stereo;
mod view;

pub use blended::{Backdrop, BlendedQueue};
pub use draws::{BatchDraws, DrawList, PartDraw, UniformBlock, ViewKind};
pub use lights::{LOCAL_LIGHT_BYTES, LightPlan, SceneLight};
pub use local_shadows::{LAYERS_OF_A_CAMERA, LocalShadowPlan};
pub use patches::{GpuPatch, Patch, PatchSelector};
pub use view::{CameraView, EyeView, LightViews, View};

//! What a draw will do, worked out on the CPU from the stores, a camera and the lights.

mod cascades;
mod clusters;
mod draws;
mod lights;
mod sorted;
mod view;

pub use draws::{BatchDraws, Draw, DrawList, MaterialUniform, Role};
pub use lights::{LOCAL_LIGHT_BYTES, LightPlan};
pub use sorted::Sorted;
pub use view::{Shot, View, Viewer};

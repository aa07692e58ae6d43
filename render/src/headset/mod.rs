//! A headset, through OpenXR. Its right-handed poses are converted here, and go no further.

mod bindings;
mod controllers;
mod runtime;
mod session;
mod swapchain;
mod tracking;

pub use self::runtime::Headset;
pub use self::session::HeadsetSession;
pub use self::tracking::{Controller, HeadsetState, Panel, TrackedPose, Tracking};
use crate::Error;

impl From<openxr::sys::Result> for Error {
    fn from(result: openxr::sys::Result) -> Self {
        Self::Headset(format!(
            "the OpenXR runtime failed ({result}): restart it, and check the headset's connection"
        ))
    }
}

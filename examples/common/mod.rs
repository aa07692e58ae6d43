//! What the demos share.

mod hud;

use std::env;

pub use self::hud::Hud;

/// A run that only saves its last frame need not draw the others, which takes minutes without a GPU.
pub fn frames_before_screenshot() -> u64 {
    let is_screenshot = env::var_os("B3D_SCREENSHOT").is_some_and(|path| !path.is_empty());
    let frames = env::var("B3D_FRAMES").ok().and_then(|frames| frames.parse::<u64>().ok());
    frames.filter(|_| is_screenshot).map_or(0, |frames| frames.saturating_sub(1))
}

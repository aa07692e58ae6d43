//! What the demos share.

#![allow(dead_code, reason = "no demo uses all of it")]

pub mod art;
mod hud;

use std::env;

use b3d_api::b3d_key_down;

pub use self::hud::Hud;

/// -1 while the key `less` is held, 1 while `more` is, and 0 for both or neither.
pub fn key_axis(less: i32, more: i32) -> f32 {
    f32::from(b3d_key_down(more)) - f32::from(b3d_key_down(less))
}

/// A run that only saves its last frame need not draw the others, which takes minutes without a GPU.
pub fn frames_before_screenshot() -> u64 {
    let is_screenshot = env::var_os("B3D_SCREENSHOT").is_some_and(|path| !path.is_empty());
    let frames = env::var("B3D_FRAMES").ok().and_then(|frames| frames.parse::<u64>().ok());
    frames.filter(|_| is_screenshot).map_or(0, |frames| frames.saturating_sub(1))
}

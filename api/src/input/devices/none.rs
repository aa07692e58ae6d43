//! In place of the gamepad drivers, for a build without them.

use std::time::Duration;

use super::Pads;

#[derive(Default)]
pub(super) struct Devices {}

impl Devices {
    pub fn poll(&mut self, _: &mut Pads) {}

    pub fn rumble(&mut self, _: usize, _: [f32; 2], _: Duration) -> bool {
        false
    }
}

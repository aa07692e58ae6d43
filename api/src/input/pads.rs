//! The state of the gamepads, in the standard layout.

use std::rc::Rc;

use glam::Vec2;

use super::Buttons;
use super::pad_layout::{BUTTON_NAMES, PAD_AXIS_LEFT_TRIGGER, PAD_LEFT_TRIGGER};

pub(crate) const MAX_PADS: usize = 8;

/// A trigger's button goes down beyond the first, and comes up again below the second, so that it does not chatter.
const TRIGGER_THRESHOLDS: (f32, f32) = (0.55, 0.45);
/// A trigger's dead zone over a stick's.
const TRIGGER_DEAD_ZONE: f32 = 0.25;

#[derive(Clone, Default)]
pub(crate) struct Pad {
    /// `None` while nothing is connected.
    pub name: Option<Rc<str>>,
    /// If not, it is injected.
    pub has_device: bool,
    pub was_plugged: bool,
    pub was_unplugged: bool,
    pub buttons: Buttons<{ BUTTON_NAMES.len() }>,
    /// With no dead zone.
    axes: [f32; 6],
}

impl Pad {
    pub fn plug(&mut self, name: &str) {
        if self.name.is_none() {
            (self.name, self.was_plugged) = (Some(name.into()), true);
        }
    }

    pub fn unplug(&mut self) {
        self.was_unplugged |= self.name.take().is_some();
        self.buttons.release_all();
        self.axes = [0.0; 6];
    }

    pub(super) fn start_frame(&mut self) {
        (self.was_plugged, self.was_unplugged) = (false, false);
        self.buttons.start_frame();
    }

    pub fn set_button(&mut self, button: i32, down: bool) {
        self.buttons.0[button as usize].set(down);
    }

    pub fn set_axis(&mut self, axis: i32, value: f32) {
        self.axes[axis as usize] = value;
        if axis >= PAD_AXIS_LEFT_TRIGGER {
            let button = PAD_LEFT_TRIGGER + axis - PAD_AXIS_LEFT_TRIGGER;
            let is_down = self.buttons.0[button as usize].is_down;
            self.set_button(
                button,
                value > if is_down { TRIGGER_THRESHOLDS.1 } else { TRIGGER_THRESHOLDS.0 },
            );
        }
    }

    /// A stick's dead zone is a circle, so that it keeps its direction. What lies beyond is stretched to start at 0.
    pub fn axis(&self, axis: i32, dead_zone: f32) -> f32 {
        let beyond = |length: f32, zone: f32| ((length - zone) / (1.0 - zone)).clamp(0.0, 1.0);
        let index = axis as usize;
        if axis >= PAD_AXIS_LEFT_TRIGGER {
            return beyond(self.axes[index], TRIGGER_DEAD_ZONE * dead_zone);
        }
        let stick = Vec2::from_slice(&self.axes[index & !1..]);
        stick.normalize_or_zero()[index & 1] * beyond(stick.length(), dead_zone)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Pads(pub [Pad; MAX_PADS]);

impl Pads {
    pub(super) fn start_frame(&mut self) {
        self.0.iter_mut().for_each(Pad::start_frame);
    }

    /// Shows the real pads of the `next` frame as connected already.
    pub(super) fn adopt_devices(&mut self, next: &Self) {
        for (pad, next) in self.0.iter_mut().zip(&next.0).filter(|(_, next)| next.has_device) {
            pad.name.clone_from(&next.name);
        }
    }
}

#[cfg(feature = "gamepads")]
impl Pads {
    /// Gives a device the lowest number that is free.
    pub(super) fn plug_device(&mut self, name: &str) -> Option<usize> {
        let number = self.0.iter().position(|pad| pad.name.is_none() && !pad.has_device)?;
        self.0[number].plug(name);
        self.0[number].has_device = true;
        Some(number)
    }

    pub(super) fn unplug_device(&mut self, number: usize) {
        self.0[number].unplug();
        self.0[number].has_device = false;
    }
}

//! The keyboard, the mouse and the gamepads. Events, real or injected, gather during a frame, and the next frame reads them.

mod buttons;
#[cfg_attr(all(feature = "gamepads", target_os = "linux"), path = "devices/evdev.rs")]
#[cfg_attr(all(feature = "gamepads", not(target_os = "linux")), path = "devices/gilrs.rs")]
#[cfg_attr(not(feature = "gamepads"), path = "devices/none.rs")]
mod devices;
pub(crate) mod pad_layout;
mod pads;

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec2;

pub(crate) use self::buttons::{Button, Buttons};
use self::devices::Devices;
pub(crate) use self::pads::{MAX_PADS, Pad, Pads};

/// What stands for Backspace in typed text.
pub(crate) const BACKSPACE: char = '\u{8}';

/// The input as of one frame.
#[derive(Clone, Default)]
pub(crate) struct InputState {
    pub keys: Buttons<256>,
    pub buttons: Buttons<6>,
    /// In pixels from the top left of the window.
    pub pointer: Vec2,
    /// How far the mouse moved.
    pub travel: Vec2,
    /// Notches that the wheel turned away from the user.
    pub wheel: f32,
    /// Printable characters and [`BACKSPACE`], in order.
    pub typed: String,
    pub close_requested: bool,
    pub pads: Pads,
    /// A headset's left and right controllers, each as the left half of a pad, with its grip as the right trigger.
    pub controllers: [Pad; 2],
}

impl InputState {
    pub fn type_text(&mut self, text: &str) {
        self.typed
            .extend(text.chars().filter(|&character| !character.is_control() || character == BACKSPACE));
    }

    /// For when the releases will go to another window.
    pub fn release_all(&mut self) {
        self.keys.release_all();
        self.buttons.release_all();
    }
}

#[derive(Default)]
pub(crate) struct Input {
    pub frame: InputState,
    pub next: InputState,
    /// Whether the pointer is hidden and held, so that only the device can tell how it moves.
    pub captured: bool,
    /// Whether an input method may compose text.
    pub takes_text: bool,
    /// What the keys that have been pressed type in the user's layout, by scan code.
    pub key_names: BTreeMap<u8, String>,
    /// `None` until the program first asks about a gamepad.
    devices: Option<Devices>,
}

impl Input {
    /// Makes what has gathered the new frame's.
    pub fn flip(&mut self) {
        let next = &mut self.next;
        self.devices.iter_mut().for_each(|devices| devices.poll(&mut next.pads));
        self.frame.clone_from(next);
        next.keys.start_frame();
        next.buttons.start_frame();
        next.pads.start_frame();
        next.controllers.iter_mut().for_each(Pad::start_frame);
        next.typed.clear();
        (next.travel, next.wheel, next.close_requested) = Default::default();
    }

    /// This frame's. The first call looks for them.
    pub fn pads(&mut self) -> &Pads {
        if self.devices.is_none() {
            self.devices.insert(Devices::default()).poll(&mut self.next.pads);
            self.frame.pads.adopt_devices(&self.next.pads);
        }
        &self.frame.pads
    }

    /// Each motor is from 0 to 1. Returns whether the pad has them.
    pub fn rumble(&mut self, pad: usize, motors: [f32; 2], duration: Duration) -> bool {
        self.devices.as_mut().is_some_and(|devices| devices.rumble(pad, motors, duration))
    }
}

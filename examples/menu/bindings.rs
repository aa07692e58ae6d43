//! What the player can do, and the key and the button that do it.

use b3d_api::*;

/// In the order of [`Bindings`].
pub const ACTIONS: [&str; 5] = ["Forward", "Back", "Left", "Right", "Jump"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    Keyboard,
    Pad,
}

impl Device {
    pub fn name_of(self, code: i32) -> String {
        match self {
            Self::Keyboard => b3d_key_name(code),
            Self::Pad => b3d_pad_button_name(code),
        }
    }

    /// What was pressed in the last frame, unless that is what opens the menu.
    pub fn pressed(self) -> Option<i32> {
        match self {
            Self::Keyboard => b3d_keys_hit().into_iter().find(|&key| key != KEY_ESCAPE),
            Self::Pad => b3d_pad_buttons_hit(PAD_ANY).into_iter().find(|&button| button != PAD_START),
        }
    }
}

/// For each device, the code of each action.
#[derive(Debug, PartialEq)]
pub struct Bindings([[i32; ACTIONS.len()]; 2]);

impl Default for Bindings {
    fn default() -> Self {
        Self([[KEY_W, KEY_S, KEY_A, KEY_D, KEY_SPACE], [PAD_UP, PAD_DOWN, PAD_LEFT, PAD_RIGHT, PAD_A]])
    }
}

impl Bindings {
    pub fn code(&self, device: Device, action: usize) -> i32 {
        self.0[device as usize][action]
    }

    /// An action that had this code gets the old one, so that none is left without.
    pub fn bind(&mut self, device: Device, action: usize, code: i32) {
        let codes = &mut self.0[device as usize];
        match codes.iter().position(|&other| other == code) {
            Some(other) => codes.swap(action, other),
            None => codes[action] = code,
        }
    }

    /// The direction to roll in, to which the left stick adds, and whether to jump.
    pub fn read(&self) -> (glam::Vec2, bool) {
        let [keys, buttons] = self.0;
        let held =
            |action: usize| f32::from(b3d_key_down(keys[action]) || b3d_pad_down(PAD_ANY, buttons[action]));
        let roll = glam::vec2(held(3) - held(2), held(0) - held(1)) + common::stick(PAD_AXIS_LEFT_X);
        (roll.clamp_length_max(1.0), b3d_key_hit(keys[4]) || b3d_pad_hit(PAD_ANY, buttons[4]))
    }
}

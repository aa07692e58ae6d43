//! What the player wants of the menu in this frame, whichever device says so.

use b3d_api::glam::{Vec2, vec2};
use b3d_api::*;

use super::canvas;

/// How long a direction is held before it repeats, and then between repeats (s).
const REPEAT: (f32, f32) = (0.35, 0.09);
/// Each key and button, and its direction on the screen.
const DIRECTIONS: [(i32, i32, Vec2); 4] = [
    (KEY_UP, PAD_UP, Vec2::NEG_Y),
    (KEY_DOWN, PAD_DOWN, Vec2::Y),
    (KEY_LEFT, PAD_LEFT, Vec2::NEG_X),
    (KEY_RIGHT, PAD_RIGHT, Vec2::X),
];

#[derive(Clone, Copy, Default)]
pub struct Intent {
    /// Along one axis, or zero.
    pub step: Vec2,
    pub accept: bool,
    pub back: bool,
    /// Where the pointer is, if it has moved or been clicked.
    pub pointer: Option<Vec2>,
    pub click: bool,
}

#[derive(Default)]
pub struct IntentReader {
    /// The direction that a pad holds, and the time until it repeats.
    held: Vec2,
    wait: f32,
    /// Whether a pad was used last.
    pub uses_pad: bool,
}

impl IntentReader {
    pub fn read(&mut self) -> Intent {
        // Pads are read even while another window is in front.
        if !b3d_window_focused() {
            return Intent::default();
        }
        let (click, pad_step) = (b3d_mouse_hit(MOUSE_LEFT), self.pad_step());
        let is_pointing = click || b3d_mouse_x_speed() != 0.0 || b3d_mouse_y_speed() != 0.0;
        self.uses_pad |= pad_step != Vec2::ZERO || !b3d_pad_buttons_hit(PAD_ANY).is_empty();
        self.uses_pad &= !is_pointing && b3d_keys_hit().is_empty();
        Intent {
            step: DIRECTIONS.iter().find(|it| b3d_key_repeated(it.0)).map_or(pad_step, |it| it.2),
            accept: b3d_key_hit(KEY_ENTER) || b3d_key_hit(KEY_NUMPAD_ENTER) || b3d_pad_hit(PAD_ANY, PAD_A),
            back: b3d_key_hit(KEY_ESCAPE) || b3d_pad_hit(PAD_ANY, PAD_B) || b3d_mouse_hit(MOUSE_RIGHT),
            pointer: is_pointing.then(|| vec2(b3d_mouse_x(), b3d_mouse_y()) / canvas::scale()),
            click,
        }
    }

    fn pad_step(&mut self) -> Vec2 {
        let stick = common::stick(PAD_AXIS_LEFT_X) * vec2(1.0, -1.0);
        let is_pushed = |&&(_, button, way): &&(i32, i32, Vec2)| {
            b3d_pad_down(PAD_ANY, button)
                || b3d_pad_hit(PAD_ANY, button)
                || stick.dot(way) > if way == self.held { 0.4 } else { 0.6 }
        };
        let held = DIRECTIONS.iter().find(is_pushed).map_or(Vec2::ZERO, |it| it.2);
        self.wait -= b3d_unscaled_delta_time();
        if held == self.held && self.wait > 0.0 {
            return Vec2::ZERO;
        }
        (self.wait, self.held) = (if held == self.held { REPEAT.1 } else { REPEAT.0 }, held);
        held
    }
}

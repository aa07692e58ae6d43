//! Buttons, triggers, sticks and vibration, in one layout for all makes of controller.

use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::input::Button;
use crate::input::pad_layout::*;

/// The left hand.
pub const VR_LEFT: i32 = 0;
/// The right hand.
pub const VR_RIGHT: i32 = 1;

/// A button: the first finger's trigger, pulled half way.
pub const VR_TRIGGER: i32 = 0;
/// A button: the other fingers' grip, squeezed half way.
pub const VR_GRIP: i32 = 1;
/// A button: A, or X on the left.
pub const VR_A: i32 = 2;
/// A button: B, or Y on the left.
pub const VR_B: i32 = 3;
/// A button: the stick or the trackpad, pressed in.
pub const VR_STICK: i32 = 4;
/// A button: the menu.
pub const VR_MENU: i32 = 5;

/// An axis: the stick or the trackpad, from -1 on the left to 1.
pub const VR_AXIS_X: i32 = 0;
/// An axis: the same, from -1 at the back to 1.
pub const VR_AXIS_Y: i32 = 1;
/// An axis: the trigger, from 0 to 1.
pub const VR_AXIS_TRIGGER: i32 = 2;
/// An axis: the grip, from 0 to 1.
pub const VR_AXIS_GRIP: i32 = 3;

/// The parts of a pad that hold them.
const BUTTONS: [(i32, i32); 6] = [
    (VR_TRIGGER, PAD_LEFT_TRIGGER),
    (VR_GRIP, PAD_RIGHT_TRIGGER),
    (VR_A, PAD_A),
    (VR_B, PAD_B),
    (VR_STICK, PAD_LEFT_STICK),
    (VR_MENU, PAD_START),
];
const AXES: [(i32, i32); 4] = [
    (VR_AXIS_X, PAD_AXIS_LEFT_X),
    (VR_AXIS_Y, PAD_AXIS_LEFT_Y),
    (VR_AXIS_TRIGGER, PAD_AXIS_LEFT_TRIGGER),
    (VR_AXIS_GRIP, PAD_AXIS_RIGHT_TRIGGER),
];

/// In seconds.
const MAX_VIBRATION: f32 = 30.0;

pub(super) fn side(hand: i32) -> Outcome<usize> {
    check::choice("hand", hand, &[(VR_LEFT, 0), (VR_RIGHT, 1)], "VR_LEFT or VR_RIGHT")
}

#[track_caller]
fn read_button(function: &'static str, hand: i32, button: i32) -> Button {
    call(function, |engine| {
        let buttons = &engine.input.frame.controllers[side(hand)?].buttons;
        Ok(buttons.0[check::choice("button", button, &BUTTONS, "one of VR_TRIGGER to VR_MENU")? as usize])
    })
}

/// Whether a button is held. One that the controller lacks never is, and all are released when the game loses the focus.
#[doc(alias = "b3dVrDown")]
#[track_caller]
pub fn b3d_vr_down(hand: i32, button: i32) -> bool {
    read_button("b3d_vr_down", hand, button).is_down
}

/// Whether a button was pressed since the last frame.
#[doc(alias = "b3dVrHit")]
#[track_caller]
pub fn b3d_vr_hit(hand: i32, button: i32) -> bool {
    read_button("b3d_vr_hit", hand, button).was_hit
}

/// Whether a button was released since the last frame.
#[doc(alias = "b3dVrReleased")]
#[track_caller]
pub fn b3d_vr_released(hand: i32, button: i32) -> bool {
    read_button("b3d_vr_released", hand, button).was_released
}

/// Where one of `VR_AXIS_*` is, beyond the gamepads' [dead zone](crate::b3d_set_pad_dead_zone).
#[doc(alias = "b3dVrAxis")]
#[track_caller]
pub fn b3d_vr_axis(hand: i32, axis: i32) -> f32 {
    call("b3d_vr_axis", |engine| {
        let controller = &engine.input.frame.controllers[side(hand)?];
        Ok(controller
            .axis(check::choice("axis", axis, &AXES, "one of VR_AXIS_*")?, engine.settings.pad_dead_zone))
    })
}

/// Vibrates a controller with a strength from 0 to 1, for up to 30 seconds. It replaces any earlier vibration, so a 0 stops that.
///
/// It returns whether a controller took it. That none did is no error.
#[doc(alias = "b3dVrVibrate")]
#[track_caller]
pub fn b3d_vr_vibrate(hand: i32, strength: f32, seconds: f32) -> bool {
    call("b3d_vr_vibrate", |engine| {
        let (side, strength) = (side(hand)?, check::within("strength", strength, 0.0..=1.0)?);
        let seconds = check::within("seconds", seconds, 0.0..=MAX_VIBRATION)?;
        let graphics = engine.graphics.as_mut().filter(|graphics| graphics.has_headset());
        Ok(graphics.map_or(Ok(false), |graphics| graphics.renderer.vibrate(side, strength, seconds))?)
    })
}

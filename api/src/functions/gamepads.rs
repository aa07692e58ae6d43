//! Gamepads, in one standard layout.
//!
//! Pads are numbered from 0 to 7. Each takes the lowest free number when it is plugged in, and keeps that. One that is not connected
//! reads as untouched, with no error, and [`PAD_ANY`] reads them all. Like the keyboard they are read at each
//! [`b3d_flip`](crate::b3d_flip), with or without a window.
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_inject_pad_axis(0, PAD_AXIS_LEFT_Y, 1.0);
//! b3d_flip();
//! let run = Vec3::new(b3d_pad_axis(PAD_ANY, PAD_AXIS_LEFT_X), 0.0, b3d_pad_axis(PAD_ANY, PAD_AXIS_LEFT_Y));
//! assert_eq!(run, Vec3::Z);
//! if b3d_pad_hit(PAD_ANY, PAD_A) {
//!     b3d_rumble_pad(PAD_ANY, 0.6, 0.2, 0.1);
//! }
//! ```

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use crate::check;
use crate::engine::call;
use crate::error::Outcome;
pub use crate::input::pad_layout::*;
use crate::input::{Button, MAX_PADS, Pad};

/// In place of a pad's number: all of them together, for a game with one player.
pub const PAD_ANY: i32 = -1;

const LAST_PAD: i32 = MAX_PADS as i32 - 1;
/// In seconds.
const MAX_RUMBLE: f32 = 30.0;

fn numbers(pad: i32) -> Outcome<Range<usize>> {
    Ok(match check::within("pad", pad, PAD_ANY..=LAST_PAD)? {
        PAD_ANY => 0..MAX_PADS,
        _ => pad as usize..pad as usize + 1,
    })
}

fn button_code(button: i32) -> Outcome<i32> {
    check::within("button", button, PAD_A..=PAD_RIGHT)
}

fn axis_code(axis: i32) -> Outcome<i32> {
    check::within("axis", axis, PAD_AXIS_LEFT_X..=PAD_AXIS_RIGHT_TRIGGER)
}

#[track_caller]
fn read<T: Default>(function: &'static str, pad: i32, part: impl FnOnce(&[Pad]) -> Outcome<T>) -> T {
    call(function, |engine| part(&engine.input.pads().0[numbers(pad)?]))
}

#[track_caller]
fn read_button(function: &'static str, pad: i32, button: i32, test: fn(Button) -> bool) -> bool {
    read(function, pad, |pads| {
        button_code(button).map(|code| pads.iter().any(|pad| test(pad.buttons.0[code as usize])))
    })
}

/// It connects the pad, unless `change` fails.
#[track_caller]
fn inject(function: &'static str, pad: i32, change: impl FnOnce(&mut Pad) -> Outcome) {
    call(function, |engine| {
        let pad = &mut engine.input.next.pads.0[check::within("pad", pad, 0..=LAST_PAD)? as usize];
        change(pad).map(|()| pad.plug("Injected gamepad"))
    })
}

/// The numbers of the pads that are connected, in order.
#[doc(alias = "b3dPads")]
#[track_caller]
pub fn b3d_pads() -> Vec<i32> {
    read("b3d_pads", PAD_ANY, |pads| {
        Ok((0..).zip(pads).filter(|(_, pad)| pad.name.is_some()).map(|(number, _)| number).collect())
    })
}

/// What a pad calls itself, if it is connected.
#[doc(alias("b3dPadName", "JoyType"))]
#[track_caller]
pub fn b3d_pad_name(pad: i32) -> Option<String> {
    read("b3d_pad_name", pad, |pads| Ok(pads.iter().find_map(|pad| pad.name.as_deref()).map(String::from)))
}

/// Whether a pad was plugged in during the last frame. Those that were there at the start count too, in the frame after the first call
/// of this family.
#[doc(alias = "b3dPadPlugged")]
#[track_caller]
pub fn b3d_pad_plugged(pad: i32) -> bool {
    read("b3d_pad_plugged", pad, |pads| Ok(pads.iter().any(|pad| pad.was_plugged)))
}

/// Whether a pad was unplugged during the last frame, which releases its buttons. A game may pause on that.
#[doc(alias = "b3dPadUnplugged")]
#[track_caller]
pub fn b3d_pad_unplugged(pad: i32) -> bool {
    read("b3d_pad_unplugged", pad, |pads| Ok(pads.iter().any(|pad| pad.was_unplugged)))
}

/// Whether a button, one of `PAD_*`, is held.
#[doc(alias("b3dPadDown", "JoyDown"))]
#[track_caller]
pub fn b3d_pad_down(pad: i32, button: i32) -> bool {
    read_button("b3d_pad_down", pad, button, |button| button.is_down)
}

/// Whether a button was pressed during the last frame, however briefly.
#[doc(alias("b3dPadHit", "JoyHit"))]
#[track_caller]
pub fn b3d_pad_hit(pad: i32, button: i32) -> bool {
    read_button("b3d_pad_hit", pad, button, |button| button.was_hit)
}

/// Whether a button was released during the last frame.
#[doc(alias = "b3dPadReleased")]
#[track_caller]
pub fn b3d_pad_released(pad: i32, button: i32) -> bool {
    read_button("b3d_pad_released", pad, button, |button| button.was_released)
}

/// The buttons that were pressed during the last frame, lowest first, as for rebinding.
#[doc(alias("b3dPadButtonsHit", "GetJoy"))]
#[track_caller]
pub fn b3d_pad_buttons_hit(pad: i32) -> Vec<i32> {
    read("b3d_pad_buttons_hit", pad, |pads| {
        Ok(Vec::from_iter(BTreeSet::from_iter(pads.iter().flat_map(|pad| pad.buttons.hit()))))
    })
}

/// The English name of a button, such as "Left Shoulder".
#[doc(alias = "b3dPadButtonName")]
#[track_caller]
pub fn b3d_pad_button_name(button: i32) -> String {
    call("b3d_pad_button_name", |_| Ok(BUTTON_NAMES[button_code(button)? as usize].into()))
}

/// Where one of `PAD_AXIS_*` is, beyond its [dead zone](b3d_set_pad_dead_zone). A stick's two axes together are at most 1 long.
///
/// For [`PAD_ANY`] it is the furthest that any pad has it.
#[doc(alias("b3dPadAxis", "JoyX", "JoyY"))]
#[track_caller]
pub fn b3d_pad_axis(pad: i32, axis: i32) -> f32 {
    call("b3d_pad_axis", |engine| {
        let (numbers, axis, dead_zone) = (numbers(pad)?, axis_code(axis)?, engine.settings.pad_dead_zone);
        let values = engine.input.pads().0[numbers].iter().map(|pad| pad.axis(axis, dead_zone));
        Ok(values
            .fold(0.0, |furthest: f32, value| if value.abs() > furthest.abs() { value } else { furthest }))
    })
}

/// Sets how far a stick may be from its centre and still read 0, from 0 to 0.9. It starts at 0.2, and a trigger's is a quarter of it.
///
/// Beyond that it rises from 0, with no jump.
#[doc(alias = "b3dSetPadDeadZone")]
#[track_caller]
pub fn b3d_set_pad_dead_zone(fraction: f32) {
    call("b3d_set_pad_dead_zone", |engine| {
        engine.settings.pad_dead_zone = check::within("fraction", fraction, 0.0..=0.9)?;
        Ok(())
    })
}

/// How far a stick may be from its centre and still read 0.
#[doc(alias = "b3dGetPadDeadZone")]
#[track_caller]
pub fn b3d_get_pad_dead_zone() -> f32 {
    call("b3d_get_pad_dead_zone", |engine| Ok(engine.settings.pad_dead_zone))
}

/// Runs a pad's `strong`, low motor and its `weak`, high one, each from 0 to 1, for up to 30 seconds. It replaces any earlier rumble,
/// so zeros stop that.
///
/// It returns whether a pad took it. One that is not connected, or has no motors, is no error.
#[doc(alias = "b3dRumblePad")]
#[track_caller]
pub fn b3d_rumble_pad(pad: i32, strong: f32, weak: f32, seconds: f32) -> bool {
    call("b3d_rumble_pad", |engine| {
        let numbers = numbers(pad)?;
        let motors = [check::within("strong", strong, 0.0..=1.0)?, check::within("weak", weak, 0.0..=1.0)?];
        let duration = Duration::from_secs_f32(check::within("seconds", seconds, 0.0..=MAX_RUMBLE)?);
        engine.input.pads();
        Ok(numbers.filter(|&number| engine.input.rumble(number, motors, duration)).count() > 0)
    })
}

/// Presses or releases a pad's button from the next flip, as for a test. A pad that was not connected is plugged in.
#[doc(alias = "b3dInjectPadButton")]
#[track_caller]
pub fn b3d_inject_pad_button(pad: i32, button: i32, down: bool) {
    inject("b3d_inject_pad_button", pad, |pad| button_code(button).map(|button| pad.set_button(button, down)))
}

/// Like [`b3d_inject_pad_button`], for an axis. The dead zone applies to it.
#[doc(alias = "b3dInjectPadAxis")]
#[track_caller]
pub fn b3d_inject_pad_axis(pad: i32, axis: i32, value: f32) {
    inject("b3d_inject_pad_axis", pad, |pad| {
        let least = if axis_code(axis)? < PAD_AXIS_LEFT_TRIGGER { -1.0 } else { 0.0 };
        check::within("value", value, least..=1.0).map(|value| pad.set_axis(axis, value))
    })
}

/// Unplugs an injected pad from the next flip, as for a test.
#[doc(alias = "b3dInjectPadUnplug")]
#[track_caller]
pub fn b3d_inject_pad_unplug(pad: i32) {
    call("b3d_inject_pad_unplug", |engine| {
        engine.input.next.pads.0[numbers(pad)?]
            .iter_mut()
            .filter(|pad| !pad.has_device)
            .for_each(Pad::unplug);
        Ok(())
    })
}

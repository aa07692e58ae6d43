//! Gamepads on Windows and macOS, through gilrs.

use std::time::Duration;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder};

use super::pad_layout::*;
use super::{Pad, Pads};

pub(super) struct Devices {
    /// `None` if the system has no support for gamepads.
    gilrs: Option<Gilrs>,
    gamepads: Vec<Gamepad>,
}

struct Gamepad {
    id: GamepadId,
    number: usize,
    /// It stops when it is dropped.
    rumble: Option<Effect>,
}

impl Default for Devices {
    fn default() -> Self {
        // Its own filters would apply a second dead zone.
        Self { gilrs: GilrsBuilder::new().with_default_filters(false).build().ok(), gamepads: Vec::new() }
    }
}

impl Devices {
    pub fn poll(&mut self, pads: &mut Pads) {
        let Self { gilrs: Some(gilrs), gamepads } = self else { return };
        while let Some(event) = gilrs.next_event() {
            if let Some(gamepad) = gamepads.iter().find(|gamepad| gamepad.id == event.id) {
                apply(event.event, &mut pads.0[gamepad.number]);
            }
        }
        for gone in gamepads.extract_if(.., |gamepad| gilrs.connected_gamepad(gamepad.id).is_none()) {
            pads.unplug_device(gone.number);
        }
        for (id, device) in gilrs.gamepads() {
            if gamepads.iter().all(|gamepad| gamepad.id != id) {
                gamepads.extend(pads.plug_device(device.name()).map(|number| Gamepad {
                    id,
                    number,
                    rumble: None,
                }));
            }
        }
    }

    pub fn rumble(&mut self, number: usize, motors: [f32; 2], duration: Duration) -> bool {
        let Self { gilrs: Some(gilrs), gamepads } = self else { return false };
        let Some(gamepad) = gamepads.iter_mut().find(|gamepad| gamepad.number == number) else {
            return false;
        };
        let [strong, weak] = motors.map(|motor| (motor * f32::from(u16::MAX)) as u16);
        let length = Ticks::from_ms(duration.as_millis().max(1) as u32);
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude: strong }, BaseEffectType::Weak { magnitude: weak }] {
            builder.add_effect(BaseEffect {
                kind,
                scheduling: Replay { play_for: length, ..Replay::default() },
                ..BaseEffect::default()
            });
        }
        gamepad.rumble = builder.repeat(Repeat::For(length)).gamepads(&[gamepad.id]).finish(gilrs).ok();
        gamepad.rumble.as_ref().is_some_and(|effect| effect.play().is_ok())
    }
}

fn apply(event: EventType, pad: &mut Pad) {
    let mut set_hat = |value: f32, less, more| {
        pad.set_button(less, value < -0.5);
        pad.set_button(more, value > 0.5);
    };
    match event {
        EventType::AxisChanged(Axis::DPadX, value, _) => set_hat(value, PAD_LEFT, PAD_RIGHT),
        EventType::AxisChanged(Axis::DPadY, value, _) => set_hat(value, PAD_DOWN, PAD_UP),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => pad.set_axis(PAD_AXIS_LEFT_X, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => pad.set_axis(PAD_AXIS_LEFT_Y, value),
        EventType::AxisChanged(Axis::RightStickX, value, _) => pad.set_axis(PAD_AXIS_RIGHT_X, value),
        EventType::AxisChanged(Axis::RightStickY, value, _) => pad.set_axis(PAD_AXIS_RIGHT_Y, value),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => {
            pad.set_axis(PAD_AXIS_LEFT_TRIGGER, value)
        }
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => {
            pad.set_axis(PAD_AXIS_RIGHT_TRIGGER, value)
        }
        EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
            if let Some(code) = code_of(button) {
                pad.set_button(code, matches!(event, EventType::ButtonPressed(..)));
            }
        }
        _ => {}
    }
}

fn code_of(button: Button) -> Option<i32> {
    Some(match button {
        Button::South => PAD_A,
        Button::East => PAD_B,
        Button::West => PAD_X,
        Button::North => PAD_Y,
        Button::LeftTrigger => PAD_LEFT_SHOULDER,
        Button::RightTrigger => PAD_RIGHT_SHOULDER,
        Button::Select => PAD_BACK,
        Button::Start => PAD_START,
        Button::Mode => PAD_GUIDE,
        Button::LeftThumb => PAD_LEFT_STICK,
        Button::RightThumb => PAD_RIGHT_STICK,
        Button::DPadUp => PAD_UP,
        Button::DPadDown => PAD_DOWN,
        Button::DPadLeft => PAD_LEFT,
        Button::DPadRight => PAD_RIGHT,
        _ => return None,
    })
}

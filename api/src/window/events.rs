//! Turns a window's events into input.

use glam::Vec2;
use winit::event::{Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyLocation, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::keys;
use crate::input::{BACKSPACE, Input};

/// How far a touch pad scrolls, in pixels, to count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub(super) struct EventReader {
    /// False until the pointer has a position in the window to measure its motion from.
    pub is_tracking: bool,
    modifiers: ModifiersState,
}

impl EventReader {
    pub fn read(&mut self, event: &WindowEvent, input: &mut Input) {
        let state = &mut input.next;
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.read_key(event, *is_synthetic, input)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Commit(text)) => state.type_text(text),
            WindowEvent::MouseInput { state: press, button, .. } => {
                if let Some(code) = keys::button_code(*button) {
                    state.buttons.0[code].set(press.is_pressed());
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32);
                if self.is_tracking && !input.captured {
                    state.travel += pointer - state.pointer;
                }
                (state.pointer, self.is_tracking) = (pointer, true);
            }
            WindowEvent::CursorLeft { .. } => self.is_tracking = false,
            WindowEvent::MouseWheel { delta, .. } => {
                state.wheel += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => *notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
                };
            }
            WindowEvent::CloseRequested => state.close_requested = true,
            WindowEvent::Focused(false) => state.release_all(),
            _ => {}
        }
    }

    fn read_key(&self, event: &KeyEvent, is_synthetic: bool, input: &mut Input) {
        let is_pressed = event.state.is_pressed();
        // Windows reports AltGr as Control with Alt.
        let is_shortcut =
            self.modifiers.control_key() && !self.modifiers.alt_key() || self.modifiers.super_key();
        if is_pressed && !is_synthetic {
            if event.logical_key == Key::Named(NamedKey::Backspace) {
                input.next.typed.push(BACKSPACE);
            } else if let Some(text) = event.text.as_ref().filter(|_| !is_shortcut) {
                input.next.type_text(text);
            }
        }
        let PhysicalKey::Code(key) = event.physical_key else { return };
        let Some(code) = keys::scan_code(key) else { return };
        if is_pressed
            && event.location == KeyLocation::Standard
            && let Key::Character(label) = event.key_without_modifiers()
        {
            let capital = label.to_uppercase();
            // The capital of ß is two letters.
            input.key_names.insert(code, if capital.chars().count() == 1 { capital } else { label.into() });
        }
        let button = &mut input.next.keys.0[usize::from(code)];
        if is_synthetic && is_pressed {
            // The key was pressed in another window, and is still held.
            button.is_down = true;
        } else {
            button.set(is_pressed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losing_the_focus_lets_go_of_everything() {
        let mut input = Input::default();
        input.next.keys.0[17].set(true);
        input.next.buttons.0[1].set(true);
        EventReader::default().read(&WindowEvent::Focused(false), &mut input);
        for button in [input.next.keys.0[17], input.next.buttons.0[1]] {
            assert!(!button.is_down && button.was_released);
        }
        assert!(!input.next.keys.0[18].was_released);
    }
}

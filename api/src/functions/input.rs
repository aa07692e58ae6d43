//! The keyboard, typed text and the mouse.
//!
//! Both are read at each [`b3d_flip`](crate::b3d_flip), and stay the same until the next: reading them does not clear
//! them. Without a window only what is [injected](b3d_inject_key) is ever pressed. Keys are physical, so [`KEY_W`] is the key above [`KEY_S`] in
//! every layout, and their numbers are the classic scan codes.
//!
//! A key outside 1 to 255, or a button that is not one of `MOUSE_*`, is an error.
//!
//! ```
//! use b3d_api::*;
//!
//! let ship = b3d_create_pivot();
//! let turn = f32::from(b3d_key_down(KEY_LEFT)) - f32::from(b3d_key_down(KEY_RIGHT));
//! b3d_turn_entity(ship, 0.0, 90.0 * turn * b3d_delta_time(), 0.0);
//! ```

use glam::Vec2;

use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::graphics::Graphics;
use crate::input::BACKSPACE;
pub use crate::window::keys::*;

fn key_code(key: i32) -> Outcome<usize> {
    Ok(check::within("key", key, 1..=255)? as usize)
}

fn button_code(button: i32) -> Outcome<usize> {
    Ok(check::within("button", button, MOUSE_LEFT..=MOUSE_FORWARD)? as usize)
}

/// Whether a key, one of the `KEY_*` scan codes, is held.
#[doc(alias("b3dKeyDown", "KeyDown"))]
#[track_caller]
pub fn b3d_key_down(key: i32) -> bool {
    call("b3d_key_down", |engine| Ok(engine.input.frame.keys.0[key_code(key)?].is_down))
}

/// Whether a key was pressed during the last frame, however briefly. It stays so until the next flip.
#[doc(alias("b3dKeyHit", "KeyHit"))]
#[track_caller]
pub fn b3d_key_hit(key: i32) -> bool {
    call("b3d_key_hit", |engine| Ok(engine.input.frame.keys.0[key_code(key)?].was_hit))
}

/// Whether a key was released during the last frame. A window that loses the focus releases every key.
#[doc(alias("b3dKeyReleased", "KeyUp"))]
#[track_caller]
pub fn b3d_key_released(key: i32) -> bool {
    call("b3d_key_released", |engine| Ok(engine.input.frame.keys.0[key_code(key)?].was_released))
}

/// Like [`b3d_key_hit`], and true again each time that the system repeats a held key, as for moving through a menu.
#[doc(alias = "b3dKeyRepeated")]
#[track_caller]
pub fn b3d_key_repeated(key: i32) -> bool {
    call("b3d_key_repeated", |engine| Ok(engine.input.frame.keys.0[key_code(key)?].was_repeated))
}

/// The keys that were pressed during the last frame, lowest first, as for rebinding.
#[doc(alias("b3dKeysHit", "GetKey"))]
#[track_caller]
pub fn b3d_keys_hit() -> Vec<i32> {
    call("b3d_keys_hit", |engine| Ok(engine.input.frame.keys.hit().collect()))
}

/// A key's name, such as "W" or "Left Shift".
///
/// Once the user has pressed a key that types a character, it is that character in their layout. Until then it is the one of a US keyboard.
#[doc(alias = "b3dKeyName")]
#[track_caller]
pub fn b3d_key_name(key: i32) -> String {
    call("b3d_key_name", |engine| {
        let code = key_code(key)? as u8;
        Ok(engine.input.key_names.get(&code).cloned().unwrap_or_else(|| key_name(code)))
    })
}

/// The printable characters that were typed during the last frame, in the user's layout, with accents and repeats.
#[doc(alias = "b3dTypedText")]
#[track_caller]
pub fn b3d_typed_text() -> String {
    call("b3d_typed_text", |engine| Ok(engine.input.frame.typed.replace(BACKSPACE, "")))
}

/// `text` after the typing and the backspaces of the last frame. Typing stops at `max_characters`.
///
/// ```
/// use b3d_api::*;
///
/// let mut name = String::from("Zo");
/// b3d_inject_text("e\u{8}ë");
/// b3d_flip();
/// name = b3d_edit_text(&name, 12);
/// assert_eq!(name, "Zoë");
/// ```
#[doc(alias("b3dEditText", "Input"))]
#[track_caller]
pub fn b3d_edit_text(text: &str, max_characters: i32) -> String {
    call("b3d_edit_text", |engine| {
        let limit = check::within("max_characters", max_characters, 0..=i32::MAX)? as usize;
        let mut characters: Vec<char> = text.chars().collect();
        for typed in engine.input.frame.typed.chars() {
            match typed {
                BACKSPACE => _ = characters.pop(),
                _ if characters.len() < limit => characters.push(typed),
                _ => {}
            }
        }
        Ok(String::from_iter(characters))
    })
}

/// Sets whether an input method may compose text, as for Chinese or Japanese. It starts off, since one takes keys away from the game.
///
/// Turn it on while a text field has the focus. Other typing needs no call.
#[doc(alias = "b3dSetTextInput")]
#[track_caller]
pub fn b3d_set_text_input(on: bool) {
    call("b3d_set_text_input", |engine| {
        engine.input.takes_text = on;
        engine.window().inspect(|window| window.allow_input_method(on));
        Ok(())
    })
}

/// Whether an input method may compose text.
#[doc(alias = "b3dGetTextInput")]
#[track_caller]
pub fn b3d_get_text_input() -> bool {
    call("b3d_get_text_input", |engine| Ok(engine.input.takes_text))
}

/// Whether a mouse button, one of `MOUSE_*`, is held.
#[doc(alias("b3dMouseDown", "MouseDown"))]
#[track_caller]
pub fn b3d_mouse_down(button: i32) -> bool {
    call("b3d_mouse_down", |engine| Ok(engine.input.frame.buttons.0[button_code(button)?].is_down))
}

/// Whether a mouse button was pressed during the last frame, however briefly.
#[doc(alias("b3dMouseHit", "MouseHit"))]
#[track_caller]
pub fn b3d_mouse_hit(button: i32) -> bool {
    call("b3d_mouse_hit", |engine| Ok(engine.input.frame.buttons.0[button_code(button)?].was_hit))
}

/// Whether a mouse button was released during the last frame, as at the end of a drag.
#[doc(alias("b3dMouseReleased", "MouseUp"))]
#[track_caller]
pub fn b3d_mouse_released(button: i32) -> bool {
    call("b3d_mouse_released", |engine| Ok(engine.input.frame.buttons.0[button_code(button)?].was_released))
}

/// The pointer's distance from the left of the window, in pixels.
#[doc(alias("b3dMouseX", "MouseX"))]
#[track_caller]
pub fn b3d_mouse_x() -> f32 {
    call("b3d_mouse_x", |engine| Ok(engine.input.frame.pointer.x))
}

/// The pointer's distance from the top of the window, in pixels.
#[doc(alias("b3dMouseY", "MouseY"))]
#[track_caller]
pub fn b3d_mouse_y() -> f32 {
    call("b3d_mouse_y", |engine| Ok(engine.input.frame.pointer.y))
}

/// How far the mouse moved to the right during the last frame, in pixels.
#[doc(alias("b3dMouseXSpeed", "MouseXSpeed"))]
#[track_caller]
pub fn b3d_mouse_x_speed() -> f32 {
    call("b3d_mouse_x_speed", |engine| Ok(engine.input.frame.travel.x))
}

/// How far the mouse moved down during the last frame, in pixels.
#[doc(alias("b3dMouseYSpeed", "MouseYSpeed"))]
#[track_caller]
pub fn b3d_mouse_y_speed() -> f32 {
    call("b3d_mouse_y_speed", |engine| Ok(engine.input.frame.travel.y))
}

/// How many notches the wheel turned away from the user during the last frame.
#[doc(alias("b3dMouseZSpeed", "MouseZSpeed"))]
#[track_caller]
pub fn b3d_mouse_z_speed() -> f32 {
    call("b3d_mouse_z_speed", |engine| Ok(engine.input.frame.wheel))
}

/// Hides the pointer and holds it in the window, for mouse look, or releases it.
///
/// While it is held, the speeds come from the device, and do not stop at the window's edge.
#[doc(alias("b3dCaptureMouse", "HidePointer", "ShowPointer"))]
#[track_caller]
pub fn b3d_capture_mouse(captured: bool) {
    call("b3d_capture_mouse", |engine| {
        engine.capture_mouse(captured);
        Ok(())
    })
}

/// Puts the pointer on a pixel of the window, with or without one. That adds nothing to the speeds.
#[doc(alias("b3dMoveMouse", "MoveMouse"))]
#[track_caller]
pub fn b3d_move_mouse(x: f32, y: f32) {
    call("b3d_move_mouse", |engine| {
        let pointer = Vec2::new(check::coordinate("x", x)?, check::coordinate("y", y)?);
        (engine.input.frame.pointer, engine.input.next.pointer) = (pointer, pointer);
        if !engine.input.captured
            && let Some(Graphics { window: Some(window), .. }) = &mut engine.graphics
        {
            window.move_pointer(pointer);
        }
        Ok(())
    })
}

/// Presses or releases a key. It acts as a real one from the next flip, with or without a window, but types nothing.
///
/// ```
/// use b3d_api::*;
///
/// b3d_inject_key(KEY_SPACE, true);
/// b3d_flip();
/// assert!(b3d_key_hit(KEY_SPACE) && b3d_key_down(KEY_SPACE));
/// ```
#[doc(alias = "b3dInjectKey")]
#[track_caller]
pub fn b3d_inject_key(key: i32, down: bool) {
    call("b3d_inject_key", |engine| key_code(key).map(|code| engine.input.next.keys.0[code].set(down)))
}

/// Like [`b3d_inject_key`], for typed text. `\u{8}` is a backspace, and other control characters are left out.
#[doc(alias = "b3dInjectText")]
#[track_caller]
pub fn b3d_inject_text(text: &str) {
    call("b3d_inject_text", |engine| {
        engine.input.next.type_text(text);
        Ok(())
    })
}

/// Like [`b3d_inject_key`], for one of `MOUSE_*`.
#[doc(alias = "b3dInjectMouseButton")]
#[track_caller]
pub fn b3d_inject_mouse_button(button: i32, down: bool) {
    call("b3d_inject_mouse_button", |engine| {
        button_code(button).map(|code| engine.input.next.buttons.0[code].set(down))
    })
}

/// Like [`b3d_inject_key`], for a motion of the mouse in pixels, and `z` notches of its wheel. The pointer moves too, unless it is captured.
#[doc(alias = "b3dInjectMouseMotion")]
#[track_caller]
pub fn b3d_inject_mouse_motion(x: f32, y: f32, z: f32) {
    call("b3d_inject_mouse_motion", |engine| {
        let (motion, next) = (check::coordinates(x, y, z)?, &mut engine.input.next);
        next.travel += motion.truncate();
        next.wheel += motion.z;
        if !engine.input.captured {
            next.pointer += motion.truncate();
        }
        Ok(())
    })
}

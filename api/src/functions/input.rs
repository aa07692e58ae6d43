//! The keyboard and the mouse, as of the last flip. Without a window nothing is ever pressed.

use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::window::keys::{MOUSE_FORWARD, MOUSE_LEFT};

fn key_code(key: i32) -> Outcome<u8> {
    Ok(check::within("key", key, 1..=255)? as u8)
}

fn button_code(button: i32) -> Outcome<u8> {
    Ok(check::within("button", button, MOUSE_LEFT..=MOUSE_FORWARD)? as u8)
}

/// Whether a key, one of the `KEY_*` scan codes, is held.
#[doc(alias("b3dKeyDown", "KeyDown"))]
#[track_caller]
pub fn b3d_key_down(key: i32) -> bool {
    call("b3d_key_down", |engine| Ok(engine.input.keys.is_down(key_code(key)?)))
}

/// Whether a key was pressed during the last frame, however briefly. It stays so until the next flip.
#[doc(alias("b3dKeyHit", "KeyHit"))]
#[track_caller]
pub fn b3d_key_hit(key: i32) -> bool {
    call("b3d_key_hit", |engine| Ok(engine.input.keys.was_hit(key_code(key)?)))
}

/// Whether a mouse button, one of `MOUSE_*`, is held.
#[doc(alias("b3dMouseDown", "MouseDown"))]
#[track_caller]
pub fn b3d_mouse_down(button: i32) -> bool {
    call("b3d_mouse_down", |engine| Ok(engine.input.buttons.is_down(button_code(button)?)))
}

/// Whether a mouse button was pressed during the last frame, however briefly.
#[doc(alias("b3dMouseHit", "MouseHit"))]
#[track_caller]
pub fn b3d_mouse_hit(button: i32) -> bool {
    call("b3d_mouse_hit", |engine| Ok(engine.input.buttons.was_hit(button_code(button)?)))
}

/// The pointer's distance from the left of the window, in pixels.
#[doc(alias("b3dMouseX", "MouseX"))]
#[track_caller]
pub fn b3d_mouse_x() -> f32 {
    call("b3d_mouse_x", |engine| Ok(engine.input.pointer.x))
}

/// The pointer's distance from the top of the window, in pixels.
#[doc(alias("b3dMouseY", "MouseY"))]
#[track_caller]
pub fn b3d_mouse_y() -> f32 {
    call("b3d_mouse_y", |engine| Ok(engine.input.pointer.y))
}

/// How far the mouse moved to the right during the last frame.
#[doc(alias("b3dMouseXSpeed", "MouseXSpeed"))]
#[track_caller]
pub fn b3d_mouse_x_speed() -> f32 {
    call("b3d_mouse_x_speed", |engine| Ok(engine.input.travel.x))
}

/// How far the mouse moved down during the last frame.
#[doc(alias("b3dMouseYSpeed", "MouseYSpeed"))]
#[track_caller]
pub fn b3d_mouse_y_speed() -> f32 {
    call("b3d_mouse_y_speed", |engine| Ok(engine.input.travel.y))
}

/// How many notches the wheel turned away from the user during the last frame.
#[doc(alias("b3dMouseZSpeed", "MouseZSpeed"))]
#[track_caller]
pub fn b3d_mouse_z_speed() -> f32 {
    call("b3d_mouse_z_speed", |engine| Ok(engine.input.wheel))
}

/// Hides the pointer and holds it in the window, for mouse look, or lets it go.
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

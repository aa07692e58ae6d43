//! The window, or an off-screen picture.

use super::modes::chosen_display;
use crate::check;
use crate::engine::{Engine, call, try_call};
use crate::error::{Error, Fault, Outcome};
use crate::graphics::{Graphics, Output, plain_renderer};

/// A mode of [`b3d_graphics_3d`]: a window that can be resized.
pub const GRAPHICS_WINDOWED: i32 = 0;
/// A mode of [`b3d_graphics_3d`]: a borderless window that fills the screen, at the desktop's resolution.
pub const GRAPHICS_FULLSCREEN: i32 = 1;
/// A mode of [`b3d_graphics_3d`]: no window and no display, so frames are only read back.
pub const GRAPHICS_OFFSCREEN: i32 = 2;

/// Starts drawing, at a size of 1 to 16,384 pixels a side and in one of the `GRAPHICS_*` modes. They are real pixels, at any
/// [scale](crate::b3d_window_scale).
///
/// Entities and textures may be made before or after. A second call keeps them, and changes the window that is open.
/// While `B3D_SCREENSHOT` is set, every mode draws off screen.
///
/// # Errors
///
/// With no Vulkan driver, or no display for a window, the error says what to install or set. All
/// that does not draw goes on working. A process opens all its windows on one thread.
#[doc(alias("b3dGraphics3D", "Graphics3D"))]
#[track_caller]
pub fn b3d_graphics_3d(width: i32, height: i32, mode: i32) -> Result<(), Error> {
    try_call("b3d_graphics_3d", |engine| {
        let size = check::sides(width, height)?;
        let output = output(engine, mode)?;
        let Engine { graphics, settings, input, .. } = engine;
        if let Output::Window { fullscreen } = output
            && let Some(graphics) = graphics
            && let Some(window) = graphics.reusable_window(settings)
        {
            if fullscreen {
                window.enter_fullscreen(chosen_display(window, settings), input);
                window.set_size(size, input);
            } else {
                window.leave_fullscreen(Some(size), input);
            }
            return Ok(graphics.fit_window()?);
        }
        let graphics = Graphics::open(
            &engine.title,
            size,
            output,
            &engine.environment,
            &engine.settings,
            plain_renderer,
        )?;
        engine.set_graphics(graphics);
        Ok(())
    })
}

pub(in crate::functions) fn output(engine: &Engine, mode: i32) -> Outcome<Output> {
    let screenshot = engine.environment.screenshot.clone();
    Ok(match check::within("mode", mode, GRAPHICS_WINDOWED..=GRAPHICS_OFFSCREEN)? {
        GRAPHICS_WINDOWED if screenshot.is_none() => Output::Window { fullscreen: false },
        GRAPHICS_FULLSCREEN if screenshot.is_none() => Output::Window { fullscreen: true },
        _ => Output::Offscreen(screenshot),
    })
}

/// The width of the picture in pixels, which follows the window's. It is 0 without graphics.
#[doc(alias("b3dGraphicsWidth", "GraphicsWidth"))]
#[track_caller]
pub fn b3d_graphics_width() -> i32 {
    call("b3d_graphics_width", |engine| {
        Ok(engine.graphics.as_ref().map_or(0, |graphics| graphics.renderer.size().0 as i32))
    })
}

/// The height of the picture in pixels, which follows the window's. It is 0 without graphics.
#[doc(alias("b3dGraphicsHeight", "GraphicsHeight"))]
#[track_caller]
pub fn b3d_graphics_height() -> i32 {
    call("b3d_graphics_height", |engine| {
        Ok(engine.graphics.as_ref().map_or(0, |graphics| graphics.renderer.size().1 as i32))
    })
}

/// The name of the GPU or software driver that draws, if there are graphics. `B3D_ADAPTER` chooses another.
#[doc(alias("b3dAdapterName", "GfxDriverName"))]
#[track_caller]
pub fn b3d_adapter_name() -> Option<String> {
    call("b3d_adapter_name", |engine| {
        Ok(engine.graphics.as_ref().map(|graphics| graphics.renderer.adapter_name().to_owned()))
    })
}

/// Sets the window's title, now or for when it opens. It starts as the program's name, and may hold no NUL.
#[doc(alias("b3dSetWindowTitle", "AppTitle"))]
#[track_caller]
pub fn b3d_set_window_title(title: &str) {
    call("b3d_set_window_title", |engine| {
        if title.contains('\0') {
            return Err(Fault::argument("title", "must not contain a NUL character"));
        }
        // A title is one line. Desktops limit its bytes, and Wayland disconnects on a long message.
        title[..title.floor_char_boundary(1024)].clone_into(&mut engine.title);
        if let Some(Graphics { window: Some(window), .. }) = &engine.graphics {
            window.set_title(&engine.title);
        }
        Ok(())
    })
}

/// Whether the window has the keyboard. Without a window it is true, so that a game which pauses on this can be tested.
#[doc(alias = "b3dWindowFocused")]
#[track_caller]
pub fn b3d_window_focused() -> bool {
    call("b3d_window_focused", |engine| Ok(engine.window().is_none_or(|window| window.focused)))
}

/// Whether the window is minimised or, on Wayland, wholly out of sight. The game then goes on at about 60 frames a second, and nothing is drawn.
#[doc(alias = "b3dWindowMinimized")]
#[track_caller]
pub fn b3d_window_minimized() -> bool {
    call("b3d_window_minimized", |engine| Ok(engine.window().is_some_and(|window| window.hidden)))
}

/// Whether the user asked to close the window during the last frame.
#[doc(alias = "b3dCloseRequested")]
#[track_caller]
pub fn b3d_close_requested() -> bool {
    call("b3d_close_requested", |engine| Ok(engine.input.frame.close_requested))
}

/// Sets whether a request to close the window makes [`b3d_running`](crate::b3d_running) false, as it does by default. Turn it off
/// to ask the player first.
///
/// ```no_run
/// use b3d_api::*;
///
/// b3d_set_auto_close(false);
/// let mut is_asking = false;
/// while b3d_running() && !(is_asking && b3d_key_hit(KEY_Y)) {
///     is_asking = b3d_close_requested() || is_asking && !b3d_key_hit(KEY_N);
///     if is_asking {
///         b3d_text(20.0, 20.0, "Quit without saving? Y or N");
///     }
///     b3d_flip();
/// }
/// ```
#[doc(alias = "b3dSetAutoClose")]
#[track_caller]
pub fn b3d_set_auto_close(on: bool) {
    call("b3d_set_auto_close", |engine| {
        engine.settings.auto_close = on;
        Ok(())
    })
}

/// Whether a request to close the window ends the loop.
#[doc(alias = "b3dGetAutoClose")]
#[track_caller]
pub fn b3d_get_auto_close() -> bool {
    call("b3d_get_auto_close", |engine| Ok(engine.settings.auto_close))
}

//! The window's size, full screen, the displays and vertical sync.

use winit::monitor::MonitorHandle;

use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::graphics::Settings;
use crate::input::Input;
use crate::window::{Window, displays};

/// A screen of the desktop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DisplayInfo {
    /// What the system calls it.
    pub name: String,
    /// In pixels.
    pub width: i32,
    /// In pixels.
    pub height: i32,
    /// Its refresh rate, or 0 if that is not known.
    pub hertz: f32,
    /// As [`b3d_window_scale`].
    pub scale: f32,
}

pub(super) fn chosen_display(window: &Window, settings: &Settings) -> Option<MonitorHandle> {
    displays(Some(window)).into_iter().nth(settings.display?)
}

/// There are none while `B3D_SCREENSHOT` keeps the program off the desktop.
fn all_displays(engine: &Engine) -> Vec<MonitorHandle> {
    if engine.environment.screenshot.is_some() { Vec::new() } else { displays(engine.window()) }
}

/// Changes the window, if there is one, and gives the picture its new size.
fn change_window(engine: &mut Engine, change: impl FnOnce(&mut Window, &Settings, &mut Input)) -> Outcome {
    let Engine { graphics: Some(graphics), settings, input, .. } = engine else { return Ok(()) };
    if let Some(window) = graphics.window.as_mut().filter(|window| !window.closed) {
        change(window, settings, input);
    }
    Ok(graphics.fit_window()?)
}

/// Gives the window, or the off-screen picture, a size of 1 to 16,384 pixels a side. In full screen it is the size to go back to.
///
/// The call waits up to half a second for the desktop, which may choose another size. It fails without graphics.
#[doc(alias = "b3dSetWindowSize")]
#[track_caller]
pub fn b3d_set_window_size(width: i32, height: i32) {
    call("b3d_set_window_size", |engine| {
        let size @ [width, height] = check::sides(width, height)?;
        let graphics = engine.require_graphics()?;
        if graphics.window.is_none() {
            return Ok(graphics.renderer.resize(width, height)?);
        }
        change_window(engine, |window, _, input| window.set_size(size, input))
    })
}

/// Makes the window fill a [display](b3d_set_display) at the desktop's resolution, or go back to its size. Nothing is loaded again.
///
/// The call waits up to a second for the desktop. Without a window it does nothing.
#[doc(alias = "b3dSetFullscreen")]
#[track_caller]
pub fn b3d_set_fullscreen(on: bool) {
    call("b3d_set_fullscreen", |engine| {
        change_window(engine, |window, settings, input| match on {
            true => window.enter_fullscreen(chosen_display(window, settings), input),
            false => window.leave_fullscreen(None, input),
        })
    })
}

/// Whether there is a window, and it fills a display.
#[doc(alias = "b3dGetFullscreen")]
#[track_caller]
pub fn b3d_get_fullscreen() -> bool {
    call("b3d_get_fullscreen", |engine| Ok(engine.window().is_some_and(Window::is_fullscreen)))
}

/// The screens of the desktop, with or without a window. With no desktop there are none, and that is no error.
#[doc(alias("b3dDisplays", "CountGfxModes"))]
#[track_caller]
pub fn b3d_displays() -> Vec<DisplayInfo> {
    call("b3d_displays", |engine| {
        let describe = |display: MonitorHandle| DisplayInfo {
            name: display.name().unwrap_or_default(),
            width: display.size().width as i32,
            height: display.size().height as i32,
            hertz: display.refresh_rate_millihertz().unwrap_or(0) as f32 / 1000.0,
            scale: display.scale_factor() as f32,
        };
        Ok(all_displays(engine).into_iter().map(describe).collect())
    })
}

/// Chooses the display that full screen fills, by its index among [`b3d_displays`]. It starts as the one that the window is on. 0 is always allowed.
#[doc(alias = "b3dSetDisplay")]
#[track_caller]
pub fn b3d_set_display(index: i32) {
    call("b3d_set_display", |engine| {
        let count = all_displays(engine).len();
        let unknown = || {
            Fault::argument(
                "index",
                format!("there is no display {index}: there are {count}, counted from 0"),
            )
        };
        engine.settings.display =
            Some(usize::try_from(index).ok().filter(|&index| index < count.max(1)).ok_or_else(unknown)?);
        change_window(engine, |window, settings, input| {
            if window.is_fullscreen() {
                window.enter_fullscreen(chosen_display(window, settings), input);
            }
        })
    })
}

/// The index of the display that full screen fills.
#[doc(alias = "b3dGetDisplay")]
#[track_caller]
pub fn b3d_get_display() -> i32 {
    call("b3d_get_display", |engine| {
        Ok(engine.settings.display.or_else(|| engine.window()?.display_index()).unwrap_or(0) as i32)
    })
}

/// How much larger the user wants things drawn on the window's display: 2 on many laptops. It is 1 without a window.
///
/// All sizes and positions are in real pixels, so multiply those of the overlay by this. On Wayland it is known only after the first frames.
#[doc(alias = "b3dWindowScale")]
#[track_caller]
pub fn b3d_window_scale() -> f32 {
    call("b3d_window_scale", |engine| Ok(engine.window().map_or(1.0, Window::scale) as f32))
}

/// Sets whether a flip waits for the display's refresh, as it does by default. Without that, frames come as fast as they are drawn.
#[doc(alias = "b3dSetVsync")]
#[track_caller]
pub fn b3d_set_vsync(on: bool) {
    call("b3d_set_vsync", |engine| {
        engine.settings.vsync = on;
        Ok(())
    })
}

/// Whether a flip waits for the display's refresh.
#[doc(alias = "b3dGetVsync")]
#[track_caller]
pub fn b3d_get_vsync() -> bool {
    call("b3d_get_vsync", |engine| Ok(engine.settings.vsync))
}

//! The window, or the picture that stands in for it.

mod overlay;
mod settings;

use std::path::Path;

pub use self::overlay::*;
pub use self::settings::*;
use crate::check;
use crate::engine::{call, try_call};
use crate::error::{Error, Fault};
use crate::graphics::{Graphics, Output};

/// A window that can be resized.
pub const GRAPHICS_WINDOWED: i32 = 0;
/// A borderless window that fills the screen, at the desktop's resolution.
pub const GRAPHICS_FULLSCREEN: i32 = 1;
/// No window and no display: frames are only read back.
pub const GRAPHICS_OFFSCREEN: i32 = 2;

const MAX_SIDE: i32 = 16_384;

/// What the latest frame cost. Counts are summed over its cameras.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Draw commands. Copies of a mesh share theirs.
    pub draw_calls: u64,
    /// Entities drawn.
    pub instances: u64,
    /// Triangles drawn.
    pub triangles: u64,
    /// Bytes of vertices and indices on the GPU.
    pub mesh_bytes: u64,
    /// Bytes of all buffers and images on the GPU.
    pub gpu_bytes: u64,
    /// Bytes of entity data sent to the GPU: 0 while nothing changes.
    pub instance_upload_bytes: u64,
    /// Milliseconds that the renderer spent preparing the frame, without its waits.
    pub cpu_ms: f32,
    /// Milliseconds that the GPU spent on the latest frame that it has finished.
    pub gpu_ms: f32,
}

/// Starts drawing, at a size in pixels and in one of the `GRAPHICS_*` modes.
///
/// Entities and textures may be made before or after. A second call replaces the window and keeps them.
///
/// # Errors
///
/// With no Vulkan driver, or no display for a window, the error says what to install or set. All
/// that does not draw goes on working.
#[doc(alias("b3dGraphics3D", "Graphics3D"))]
#[track_caller]
pub fn b3d_graphics_3d(width: i32, height: i32, mode: i32) -> Result<(), Error> {
    try_call("b3d_graphics_3d", |engine| {
        let size =
            [check::within("width", width, 1..=MAX_SIDE)?, check::within("height", height, 1..=MAX_SIDE)?];
        let screenshot = engine.environment.screenshot.clone();
        let output = match check::within("mode", mode, GRAPHICS_WINDOWED..=GRAPHICS_OFFSCREEN)? {
            GRAPHICS_WINDOWED if screenshot.is_none() => Output::Window { fullscreen: false },
            GRAPHICS_FULLSCREEN if screenshot.is_none() => Output::Window { fullscreen: true },
            _ => Output::Offscreen(screenshot),
        };
        let size = size.map(i32::unsigned_abs);
        let graphics = Graphics::open(&engine.title, size, output, &engine.environment, &engine.settings)?;
        engine.set_graphics(graphics);
        Ok(())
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

/// Sets the window's title, now or for when it opens. It starts as the program's name.
#[doc(alias("b3dSetWindowTitle", "AppTitle"))]
#[track_caller]
pub fn b3d_set_window_title(title: &str) {
    call("b3d_set_window_title", |engine| {
        if title.contains('\0') {
            return Err(Fault::argument("title", "must not contain a NUL character"));
        }
        // A title is one line. Desktops limit its bytes, and Wayland hangs up on a long message.
        title[..title.floor_char_boundary(1024)].clone_into(&mut engine.title);
        if let Some(Graphics { window: Some(window), .. }) = &engine.graphics {
            window.set_title(&engine.title);
        }
        Ok(())
    })
}

/// Saves the last flipped frame as a PNG, or as a JPEG, BMP or TGA if the path ends that way.
#[doc(alias("b3dSaveScreenshot", "SaveBuffer"))]
#[track_caller]
pub fn b3d_save_screenshot(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    try_call("b3d_save_screenshot", |engine| engine.require_graphics()?.save_screenshot(path)).is_ok()
}

/// The red, green, blue and alpha of a pixel of the last flipped frame. (0, 0) is the top left.
///
/// The first read after a flip waits for the GPU, and further ones are quick.
#[doc(alias("b3dReadPixel", "ReadPixel"))]
#[track_caller]
pub fn b3d_read_pixel(x: i32, y: i32) -> [u8; 4] {
    call("b3d_read_pixel", |engine| {
        let frame = engine.require_graphics()?.renderer.screenshot()?;
        let x = check::within("x", x, 0..=frame.width() as i32 - 1)?;
        let y = check::within("y", y, 0..=frame.height() as i32 - 1)?;
        Ok(frame.pixel(x.unsigned_abs(), y.unsigned_abs()).unwrap_or_default())
    })
}

/// What the latest frame cost: zeros without graphics.
#[doc(alias("b3dRenderStats", "TrisRendered"))]
#[track_caller]
pub fn b3d_render_stats() -> RenderStats {
    call("b3d_render_stats", |engine| {
        let stats = engine.graphics.as_ref().map(|graphics| graphics.renderer.stats()).unwrap_or_default();
        let b3d_render::Stats {
            draw_calls,
            instances,
            triangles,
            mesh_bytes,
            gpu_bytes,
            instance_upload_bytes,
            cpu_ms,
            gpu_ms,
            ..
        } = stats;
        Ok(RenderStats {
            draw_calls,
            instances,
            triangles,
            mesh_bytes,
            gpu_bytes,
            instance_upload_bytes,
            cpu_ms,
            gpu_ms,
        })
    })
}

//! Starting a headset, its state, and the mirror.

use b3d_render::{Headset, Mirror, Options, Renderer};

use crate::check;
use crate::engine::{Engine, call, try_call};
use crate::error::{Error, Fault};
use crate::functions::screen::output;
use crate::graphics::Graphics;
use crate::window::Window;

/// A mode of [`b3d_set_vr_mirror`]: the left eye.
pub const VR_MIRROR_LEFT: i32 = 0;
/// A mode of [`b3d_set_vr_mirror`]: the right eye.
pub const VR_MIRROR_RIGHT: i32 = 1;
/// A mode of [`b3d_set_vr_mirror`]: both eyes, side by side.
pub const VR_MIRROR_BOTH: i32 = 2;

const MIRRORS: [(i32, Mirror); 3] =
    [(VR_MIRROR_LEFT, Mirror::Left), (VR_MIRROR_RIGHT, Mirror::Right), (VR_MIRROR_BOTH, Mirror::Both)];

fn has_headset(engine: &Engine) -> bool {
    engine.graphics.as_ref().is_some_and(Graphics::has_headset)
}

/// Starts drawing to a headset. The arguments are those of [`b3d_graphics_3d`](crate::b3d_graphics_3d), and describe the mirror and the overlay.
///
/// From then on the headset sets the frame rate, and the step rate too unless the program [has set that](crate::b3d_set_physics_rate). If it
/// or its runtime is lost, that is logged, the game goes on in the window, and this may be called again. To quit from the runtime's menu is a
/// [request to close](crate::b3d_close_requested).
///
/// # Errors
///
/// With no OpenXR loader, runtime or headset, the error says what to install or plug in, and no window opens. It also fails while VR is
/// [active](b3d_vr_active), and as `b3d_graphics_3d` does.
#[doc(alias = "b3dGraphicsVr")]
#[track_caller]
pub fn b3d_graphics_vr(width: i32, height: i32, mode: i32) -> Result<(), Error> {
    try_call("b3d_graphics_vr", |engine| {
        let (size, output) = (check::sides(width, height)?, output(engine, mode)?);
        if has_headset(engine) {
            return Err(Fault::new("VR is active already"));
        }
        let mut found = Some(Headset::find(&engine.title)?);
        let start = |window: Option<&Window>, [width, height]: [u32; 2], options: &Options| {
            let headset = found.take().map_or_else(|| Headset::find(&engine.title), Ok)?;
            match window {
                Some(window) => {
                    Renderer::for_headset_and_window(headset, window.native(), width, height, options)
                }
                None => Renderer::for_headset(headset, width, height, options),
            }
        };
        let graphics =
            Graphics::open(&engine.title, size, output, &engine.environment, &engine.settings, start)?;
        engine.set_graphics(graphics);
        engine.begin_vr_frame();
        Ok(())
    })
}

/// Whether there is a runtime with a headset, for a game that also runs without one. It never fails, and may start the runtime.
#[doc(alias = "b3dVrAvailable")]
#[track_caller]
pub fn b3d_vr_available() -> bool {
    call("b3d_vr_available", |engine| Ok(has_headset(engine) || Headset::find(&engine.title).is_ok()))
}

/// Whether [`b3d_graphics_vr`] has succeeded, and the headset has not been lost since.
#[doc(alias = "b3dVrActive")]
#[track_caller]
pub fn b3d_vr_active() -> bool {
    call("b3d_vr_active", |engine| Ok(has_headset(engine)))
}

/// Whether the game has the controllers. It does not while the runtime's menu is open or nobody wears the headset, and may then pause.
#[doc(alias = "b3dVrFocused")]
#[track_caller]
pub fn b3d_vr_focused() -> bool {
    call("b3d_vr_focused", |engine| Ok(has_headset(engine) && engine.vr.is_focused))
}

/// What the runtime calls the headset, while VR is active.
#[doc(alias = "b3dVrName")]
#[track_caller]
pub fn b3d_vr_name() -> Option<String> {
    call("b3d_vr_name", |engine| {
        Ok(engine.graphics.as_ref().and_then(|graphics| graphics.renderer.headset_name()).map(String::from))
    })
}

/// Sets what the window and screenshots show, as one of `VR_MIRROR_*`. It starts as the left eye, and is cropped to fill its place.
#[doc(alias = "b3dSetVrMirror")]
#[track_caller]
pub fn b3d_set_vr_mirror(mode: i32) {
    call("b3d_set_vr_mirror", |engine| {
        engine.vr.mirror = check::choice("mode", mode, &MIRRORS, "one of VR_MIRROR_*")?;
        Ok(())
    })
}

/// What the window and screenshots show, as one of `VR_MIRROR_*`.
#[doc(alias = "b3dGetVrMirror")]
#[track_caller]
pub fn b3d_get_vr_mirror() -> i32 {
    call("b3d_get_vr_mirror", |engine| Ok(check::number_of(engine.vr.mirror, &MIRRORS)))
}

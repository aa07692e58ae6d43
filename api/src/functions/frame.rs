//! The main loop, its clock, shutdown, and the latest error.
//!
//! A frame advances the world, draws it, and flips. Without graphics it draws nothing and lasts 1/60 s, so the same
//! loop serves a game, a server and a test.
//!
//! ```no_run
//! use b3d_api::*;
//!
//! while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
//!     // Read the input and steer here, by `b3d_delta_time()`.
//!     b3d_advance_world();
//!     // Place what follows the bodies here, such as a chase camera.
//!     b3d_draw_world();
//!     b3d_flip();
//! }
//! b3d_end();
//! ```
//!
//! [`b3d_render_world`] is those two middle calls in one.

use crate::engine::{self, Engine, call};
use crate::error::{self, Error, Site};
use crate::logging::LevelFilter;
use crate::{check, logging};

/// A level of [`b3d_set_log_level`]: no lines at all.
pub const LOG_NOTHING: i32 = 0;
/// A level of [`b3d_set_log_level`]: calls that failed.
pub const LOG_ERRORS: i32 = 1;
/// A level of [`b3d_set_log_level`]: those, and what the engine worked around.
pub const LOG_WARNINGS: i32 = 2;
/// A level of [`b3d_set_log_level`]: those, and notices such as the `[PHYSICS]` lines.
pub const LOG_ALL: i32 = 3;

const LOG_LEVELS: [(i32, LevelFilter); 4] = [
    (LOG_NOTHING, LevelFilter::Off),
    (LOG_ERRORS, LevelFilter::Error),
    (LOG_WARNINGS, LevelFilter::Warn),
    (LOG_ALL, LevelFilter::Info),
];

/// The longest fixed frame, in seconds.
const MAX_FRAME_TIME: f32 = 3600.0;
/// The highest time scale. A frame may then run over twelve seconds of steps.
const MAX_TIME_SCALE: f32 = 100.0;

/// Whether the main loop should go on: false once the window is closed or the GPU is lost, or after `B3D_FRAMES` frames.
#[doc(alias = "b3dRunning")]
#[track_caller]
pub fn b3d_running() -> bool {
    call("b3d_running", |engine| Ok(engine.is_running()))
}

/// Advances the world, unless that has been done in this frame, and draws it.
#[doc(alias("b3dRenderWorld", "RenderWorld"))]
#[track_caller]
pub fn b3d_render_world() {
    call("b3d_render_world", |engine| {
        let advanced = if engine.advanced { Ok(()) } else { engine.advance() };
        engine.draw();
        advanced
    })
}

/// Advances every clip by the frame's length, and runs the physics steps that fall within it.
///
/// Code that must see the frame's poses before they are drawn, such as IK or a chase camera, goes
/// between this and [`b3d_draw_world`].
#[doc(alias = "b3dAdvanceWorld")]
#[track_caller]
pub fn b3d_advance_world() {
    call("b3d_advance_world", Engine::advance)
}

/// Draws the world through every camera that is shown, oldest first.
#[doc(alias = "b3dDrawWorld")]
#[track_caller]
pub fn b3d_draw_world() {
    call("b3d_draw_world", |engine| {
        engine.draw();
        Ok(())
    })
}

/// Shows what has been drawn, with the overlay on top, reads the input, updates the sounds, and starts the next frame.
///
/// With a window it waits for [vertical sync](crate::b3d_set_vsync), so the display sets the frame rate.
#[doc(alias("b3dFlip", "Flip"))]
#[track_caller]
pub fn b3d_flip() {
    call("b3d_flip", |engine| {
        engine.flip();
        Ok(())
    })
}

/// The length of this frame in seconds: the time between the last two flips, up to a quarter of a
/// second. Without a window it is 1/60. It is multiplied by the [time scale](b3d_set_time_scale). See also
/// [`b3d_set_frame_time`].
#[doc(alias = "b3dDeltaTime")]
#[track_caller]
pub fn b3d_delta_time() -> f32 {
    call("b3d_delta_time", |engine| Ok(engine.delta()))
}

/// Like [`b3d_delta_time`], whatever the time scale, for a menu or a camera that goes on in a pause.
#[doc(alias = "b3dUnscaledDeltaTime")]
#[track_caller]
pub fn b3d_unscaled_delta_time() -> f32 {
    call("b3d_unscaled_delta_time", |engine| Ok(engine.clock.delta()))
}

/// Multiplies the time of every frame, from this one on, for physics, animation and [`b3d_delta_time`].
///
/// It starts at 1, 0 is a pause, and above 100 is an error. Steps keep their length, and there are fewer or more of them.
/// A restore brings it back, unless the program runs the steps itself.
#[doc(alias("b3dSetTimeScale", "pause"))]
#[track_caller]
pub fn b3d_set_time_scale(scale: f32) {
    call("b3d_set_time_scale", |engine| {
        engine.simulation.clock.time_scale = check::within("scale", scale, 0.0..=MAX_TIME_SCALE)?;
        Ok(())
    })
}

/// The factor on the time of every frame.
#[doc(alias = "b3dGetTimeScale")]
#[track_caller]
pub fn b3d_get_time_scale() -> f32 {
    call("b3d_get_time_scale", |engine| Ok(engine.simulation.clock.time_scale))
}

/// Fixes the length of every frame from this one on, in seconds, for replays and recordings.
///
/// At 0, where it starts, frames follow [the real clock](b3d_delta_time). Above an hour is an error.
/// Physics runs at most an eighth of a second of any frame, but animation clips advance by all of it.
#[doc(alias = "b3dSetFrameTime")]
#[track_caller]
pub fn b3d_set_frame_time(seconds: f32) {
    call("b3d_set_frame_time", |engine| {
        engine.clock.fixed =
            (check::within("seconds", seconds, 0.0..=MAX_FRAME_TIME)? > 0.0).then_some(seconds);
        Ok(())
    })
}

/// Frees every entity, body, joint and character, for the next level. The window, the settings, the textures, the fonts and the sounds stay.
/// Sounds that were emitted in the world stop.
///
/// Cameras and lights are entities, so make them again. The rules of [`b3d_collisions`](crate::b3d_collisions)
/// stay, and so do snapshots.
#[doc(alias("b3dClearWorld", "ClearWorld"))]
#[track_caller]
pub fn b3d_clear_world() {
    call("b3d_clear_world", Engine::clear_world)
}

/// Closes the window and frees everything. The next call starts a new engine.
///
/// It does not end the program, and [`b3d_running`] is true again after it, so leave the loop first.
#[doc(alias("b3dEnd", "End", "EndGraphics"))]
#[track_caller]
pub fn b3d_end() {
    engine::end(Site::here("b3d_end"));
    logging::flush();
}

/// Takes the latest error of this thread, so that the next call gives `None` unless more has failed.
#[doc(alias = "b3dLastError")]
#[track_caller]
pub fn b3d_last_error() -> Option<Error> {
    error::take_latest()
}

/// Sets which lines this thread logs, as one of `LOG_*`. It starts at [`LOG_ALL`], and outlasts [`b3d_end`].
///
/// [`LOG_WARNINGS`] silences the `[PHYSICS]` lines. [`b3d_last_error`] works at any level.
#[doc(alias = "b3dSetLogLevel")]
#[track_caller]
pub fn b3d_set_log_level(level: i32) {
    call("b3d_set_log_level", |_| {
        check::choice("level", level, &LOG_LEVELS, "one of LOG_*").map(|level| logging::LEVEL.set(level))
    })
}

/// Which lines this thread logs, as one of `LOG_*`.
#[doc(alias = "b3dGetLogLevel")]
#[track_caller]
pub fn b3d_get_log_level() -> i32 {
    call("b3d_get_log_level", |_| Ok(check::number_of(logging::LEVEL.get(), &LOG_LEVELS)))
}

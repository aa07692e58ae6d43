//! The process's one winit event loop.
//!
//! winit allows a single attempt to make an event loop, so the loop outlives any window and any engine, and
//! every precondition that can be is checked before that attempt.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopBuilder};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::WindowId;

use crate::error::{Fault, Outcome};

const NO_WINDOW_NEEDED: &str =
    "to draw without a window, use GRAPHICS_OFFSCREEN or set B3D_SCREENSHOT=file.png";

const MAX_PUMPS: u64 = 200;

thread_local! {
    static EVENT_LOOP: RefCell<Option<EventLoop<()>>> = const { RefCell::new(None) };
}

/// Hands the waiting events to `handler`, and waits up to `timeout` if there are none. Returns false once the desktop is gone.
pub(super) fn pump(handler: &mut impl ApplicationHandler, timeout: Duration) -> Outcome<bool> {
    let pump = |slot: &RefCell<Option<EventLoop<()>>>| {
        let mut slot = slot.borrow_mut();
        let event_loop = match &mut *slot {
            Some(event_loop) => event_loop,
            empty => empty.insert(connect()?),
        };
        Ok(matches!(event_loop.pump_app_events(Some(timeout), handler), PumpStatus::Continue))
    };
    EVENT_LOOP.try_with(pump).unwrap_or(Ok(false))
}

/// Runs what winit allows only from inside its loop. The events that come before are dropped.
pub(super) fn run_inside<T>(task: impl FnOnce(&ActiveEventLoop) -> T) -> Outcome<T> {
    let mut runner = Runner { task: Some(task), result: None };
    // On macOS the first pumps may end while the application is still launching.
    for attempt in 0..MAX_PUMPS {
        let is_connected = pump(&mut runner, Duration::from_millis(attempt.min(10)))?;
        if runner.result.is_some() || !is_connected {
            break;
        }
    }
    runner.result.ok_or_else(|| Fault::new("cannot open a window: the display has gone"))
}

struct Runner<F, T> {
    task: Option<F>,
    result: Option<T>,
}

impl<T, F: FnOnce(&ActiveEventLoop) -> T> ApplicationHandler for Runner<F, T> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}

    // This comes last in a pump, so none of a new window's events are lost here.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(task) = self.task.take() {
            self.result = Some(task(event_loop));
        }
    }
}

fn connect() -> Outcome<EventLoop<()>> {
    static FIRST_FAILURE: OnceLock<String> = OnceLock::new();

    let to_fault = |reason: &str| Fault::new(format!("cannot open a window: {reason}; {NO_WINDOW_NEEDED}"));
    let mut builder = EventLoop::builder();
    platform::prepare(&mut builder).map_err(to_fault)?;
    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => to_fault(
            FIRST_FAILURE.get().map_or("only the first thread that opened one can have windows", |s| s),
        ),
        error => to_fault(FIRST_FAILURE.get_or_init(|| platform::explain(&error))),
    })
}

#[cfg(all(unix, not(target_vendor = "apple")))]
mod platform {
    use winit::platform::x11::EventLoopBuilderExtX11;

    use super::*;
    use crate::environment::variable;

    fn uses_wayland() -> bool {
        variable("WAYLAND_DISPLAY").or_else(|| variable("WAYLAND_SOCKET")).is_some()
    }

    pub fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<(), &'static str> {
        if !uses_wayland() && variable("DISPLAY").is_none() {
            return Err("there is no display. Set DISPLAY or WAYLAND_DISPLAY, or run under xvfb-run");
        }
        // winit panics when either library is missing.
        if xkbcommon_dl::xkbcommon_option().is_none()
            || !uses_wayland() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
        {
            return Err("a keyboard library is missing. Install libxkbcommon0 and libxkbcommon-x11-0");
        }
        // The setting holds for Wayland too.
        builder.with_any_thread(true);
        Ok(())
    }

    pub fn explain(error: &EventLoopError) -> String {
        let (name, packages) = match uses_wayland() {
            true => ("WAYLAND_DISPLAY", "libwayland-client0"),
            false => ("DISPLAY", "libx11-6 libx11-xcb1 libxcb1 libxcursor1 libxi6"),
        };
        // winit prefixes the cause with a file and line of its own source.
        let error = error.to_string();
        let cause = error.split_once(": ").map_or(error.as_str(), |(_, cause)| cause);
        let value = variable(name).unwrap_or_default();
        format!("{cause}. Set {name} (now {value:?}) to a running display, and install {packages}")
    }
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
mod platform {
    use super::*;

    #[cfg(windows)]
    pub fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<(), &'static str> {
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(builder, true);
        Ok(())
    }

    #[cfg(not(windows))]
    pub fn prepare(_: &mut EventLoopBuilder<()>) -> Result<(), &'static str> {
        let on_main_thread = std::thread::current().name() == Some("main");
        on_main_thread.then_some(()).ok_or("this system gives windows to the main thread only")
    }

    pub fn explain(error: &EventLoopError) -> String {
        error.to_string()
    }
}

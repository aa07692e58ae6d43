//! A desktop window, polled once a frame from the program's own loop.

#[cfg_attr(all(unix, not(target_vendor = "apple")), path = "blitter/x11.rs")]
#[cfg_attr(not(all(unix, not(target_vendor = "apple"))), path = "blitter/none.rs")]
mod blitter;
mod event_loop;
mod events;
mod frame_callback;
pub(crate) mod keys;
mod modes;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{CursorGrabMode, Fullscreen, WindowAttributes, WindowId};

pub(crate) use self::blitter::Blitter;
use self::events::EventReader;
use self::frame_callback::FrameCallback;
pub(crate) use self::modes::displays;
use crate::error::{Fault, Outcome};
use crate::input::Input;

pub(crate) struct Window {
    /// Shared with the renderer, whose surface must not outlive it.
    native: Arc<winit::window::Window>,
    /// Of the client area, in pixels. It is never zero.
    size: [u32; 2],
    /// What it goes back to from full screen.
    windowed_size: [u32; 2],
    pub closed: bool,
    pub focused: bool,
    /// Whether it was minimised or, on Wayland, out of sight in any way, at the last poll.
    pub hidden: bool,
    /// Whether the pointer is locked only so that it moves when the next frame is shown.
    is_warping: bool,
    /// Only on Wayland.
    frame_callback: Option<FrameCallback>,
    duplicate_motion: DuplicateMotion,
    reader: EventReader,
}

/// While X11 confines the pointer it reports each motion twice: to the grab, and to the screen.
#[derive(Clone, Copy, PartialEq)]
enum DuplicateMotion {
    None,
    Expected((f64, f64)),
    Idle,
}

impl DuplicateMotion {
    /// Whether `motion` is new.
    fn is_new(&mut self, motion: (f64, f64)) -> bool {
        let is_new = *self != Self::Expected(motion);
        if *self != Self::None {
            *self = if is_new { Self::Expected(motion) } else { Self::Idle };
        }
        is_new
    }
}

impl Window {
    /// `fullscreen` has the index of its display, if that has been chosen.
    pub fn open(title: &str, size: [u32; 2], fullscreen: Option<Option<usize>>) -> Outcome<Self> {
        let opened = event_loop::run_inside(|event_loop| {
            let display = |index: Option<usize>| event_loop.available_monitors().nth(index?);
            let attributes = WindowAttributes::default()
                .with_title(title)
                .with_inner_size(PhysicalSize::<u32>::from(size))
                .with_fullscreen(fullscreen.map(|index| Fullscreen::Borderless(display(index))));
            event_loop.create_window(attributes)
        })?;
        let native = opened.map_err(|error| Fault::new(format!("cannot open a window: {error}")))?;
        let is_wayland = native
            .display_handle()
            .is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)));
        Ok(Self {
            size: <[u32; 2]>::from(native.inner_size()).map(|side| side.max(1)),
            windowed_size: size,
            closed: false,
            focused: native.has_focus(),
            hidden: false,
            is_warping: false,
            frame_callback: is_wayland.then(FrameCallback::new),
            duplicate_motion: DuplicateMotion::None,
            reader: EventReader::default(),
            native: Arc::new(native),
        })
    }

    pub fn native(&self) -> Arc<winit::window::Window> {
        Arc::clone(&self.native)
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// A way to show frames with no swapchain, if the desktop is one that drivers serve badly.
    pub fn blitter(&self) -> Option<Blitter> {
        Blitter::new(&self.native)
    }

    /// Whether the next frame should be drawn.
    pub fn takes_frame(&self) -> bool {
        !self.hidden || self.frame_callback.as_ref().is_some_and(FrameCallback::is_retry_due)
    }

    /// Whether it waits for the display itself, so that the renderer must not.
    pub fn paces_frames(&self) -> bool {
        self.frame_callback.is_some()
    }

    pub fn set_title(&self, title: &str) {
        self.native.set_title(title);
    }

    pub fn allow_input_method(&self, allowed: bool) {
        self.native.set_ime_allowed(allowed);
    }

    /// For a frame that is about to be shown.
    pub fn before_present(&mut self, vsync: bool, input: &mut Input) {
        while vsync
            && !self.closed
            && let Some(timeout) = self.frame_callback.as_ref().and_then(FrameCallback::time_left)
        {
            self.pump(input, timeout);
        }
        self.frame_callback.iter_mut().for_each(|callback| callback.request(&self.native));
    }

    /// Adds what has happened since the last call to `input`.
    pub fn poll(&mut self, input: &mut Input) {
        // A lost connection would print an error for each pump.
        if self.closed {
            return;
        }
        self.frame_callback.iter_mut().for_each(FrameCallback::start_waiting);
        self.pump(input, Duration::ZERO);
        if std::mem::take(&mut self.is_warping) && !input.captured {
            _ = self.native.set_cursor_grab(CursorGrabMode::None);
            self.reader.is_tracking = false;
        }
        self.hidden = !self.closed && self.native.is_minimized() == Some(true)
            || self.frame_callback.as_ref().is_some_and(FrameCallback::is_overdue);
    }

    fn pump(&mut self, input: &mut Input, timeout: Duration) {
        let connected = event_loop::pump(&mut EventHandler { window: self, input }, timeout);
        self.closed |= connected != Ok(true);
    }

    pub fn move_pointer(&mut self, to: Vec2) {
        let set = || self.native.set_cursor_position(PhysicalPosition::new(to.x, to.y)).is_ok();
        // Wayland moves only a pointer that is locked, and only with the next frame.
        if !set() && self.native.set_cursor_grab(CursorGrabMode::Locked).is_ok() {
            set();
            (self.is_warping, self.reader.is_tracking) = (true, false);
        }
    }

    /// Hides the pointer and holds it in the window, or lets it go.
    pub fn hold_pointer(&mut self, held: bool) {
        // macOS locks it where it is, so that a click might go to another window.
        if held && cfg!(target_os = "macos") {
            self.move_pointer(Vec2::from(self.size.map(|side| side as f32)) / 2.0);
        }
        // Each desktop has at least one of the two modes. A refusal means that the window is not
        // in front, and the grab is made again when it gets the focus.
        let grab = |mode| self.native.set_cursor_grab(mode).is_ok();
        let confined = held && !grab(CursorGrabMode::Locked) && grab(CursorGrabMode::Confined);
        if !held {
            grab(CursorGrabMode::None);
        }
        // Of the Unix desktops, only X11 cannot lock the pointer.
        self.duplicate_motion =
            if confined && cfg!(unix) { DuplicateMotion::Idle } else { DuplicateMotion::None };
        self.native.set_cursor_visible(!held);
    }

    /// Takes the window off the screen, which some desktops only do when events are next pumped. That would lose the events of any
    /// window that follows it, so drop it then.
    pub fn close(self) {
        drop(self);
        _ = event_loop::run_inside(|_| ());
    }
}

struct EventHandler<'a> {
    window: &'a mut Window,
    input: &'a mut Input,
}

impl ApplicationHandler for EventHandler<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, mut event: WindowEvent) {
        if id != self.window.native.id() {
            return;
        }
        match event {
            WindowEvent::Destroyed => self.window.closed = true,
            // Windows gives a minimised window a size of zero.
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => self.window.size = size.into(),
            // Sizes are in pixels on every system.
            WindowEvent::ScaleFactorChanged { ref mut inner_size_writer, .. }
                if !self.window.is_fullscreen() && !self.window.native.is_maximized() =>
            {
                _ = inner_size_writer.request_inner_size(self.window.size.into());
            }
            WindowEvent::RedrawRequested => {
                self.window.frame_callback.iter_mut().for_each(FrameCallback::receive)
            }
            WindowEvent::Focused(focused) => {
                self.window.focused = focused;
                if self.input.captured {
                    self.window.hold_pointer(focused);
                }
            }
            _ => {}
        }
        self.window.reader.read(&event, self.input);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && self.window.focused
            && self.window.duplicate_motion.is_new(delta)
            && (self.input.captured || self.window.is_warping && !self.window.reader.is_tracking)
        {
            self.input.next.travel += Vec2::new(delta.0 as f32, delta.1 as f32);
        }
    }
}

//! A window's size, full screen, and the displays.

use std::time::{Duration, Instant};

use winit::dpi::PhysicalSize;
use winit::monitor::MonitorHandle;
use winit::window::Fullscreen;

use super::{Window, event_loop};
use crate::input::Input;

/// How long a desktop may take to change a window's size. A tiling one never does.
const RESIZE_TIMEOUT: Duration = Duration::from_millis(500);
const RESIZE_POLL: Duration = Duration::from_millis(20);

/// There are none without a desktop.
pub(crate) fn displays(window: Option<&Window>) -> Vec<MonitorHandle> {
    let all: Vec<_> = match window {
        Some(window) => window.native.available_monitors().collect(),
        None => {
            event_loop::run_inside(|event_loop| event_loop.available_monitors().collect()).unwrap_or_default()
        }
    };
    // On Wayland, winit lists a display twice.
    all.iter()
        .enumerate()
        .filter(|&(index, display)| !all[..index].contains(display))
        .map(|(_, display)| display.clone())
        .collect()
}

impl Window {
    pub fn is_fullscreen(&self) -> bool {
        self.native.fullscreen().is_some()
    }

    /// Of the display that it is on, among [`displays`].
    pub fn display_index(&self) -> Option<usize> {
        let current = self.native.current_monitor()?;
        displays(Some(self)).into_iter().position(|monitor| monitor == current)
    }

    pub fn scale(&self) -> f64 {
        self.native.scale_factor()
    }

    /// Sets the size that it has while it does not fill a screen, and waits for the desktop to follow.
    pub fn set_size(&mut self, size: [u32; 2], input: &mut Input) {
        self.windowed_size = size;
        if self.is_fullscreen() {
            return;
        }
        if self.size != size && self.native.is_maximized() {
            self.native.set_maximized(false);
        }
        // A desktop that is restoring a window overrides the first requests.
        self.wait_for(input, |window| {
            if window.size != size
                && let Some(granted) = window.native.request_inner_size(PhysicalSize::<u32>::from(size))
            {
                window.size = granted.into();
            }
            window.size == size
        });
    }

    /// Fills a display, or the one that it is on, and waits for the desktop to follow.
    pub fn enter_fullscreen(&mut self, display: Option<MonitorHandle>, input: &mut Input) {
        let (before, display) = (self.size, display.or_else(|| self.native.current_monitor()));
        if !self.is_fullscreen() {
            self.windowed_size = before;
        }
        let full: Option<[u32; 2]> = display.as_ref().map(|display| display.size().into());
        self.native.set_fullscreen(Some(Fullscreen::Borderless(display)));
        self.wait_for(input, |window| full.map_or(window.size != before, |full| window.size == full));
    }

    /// Goes back to a `size`, or else to the one that it had.
    pub fn leave_fullscreen(&mut self, size: Option<[u32; 2]>, input: &mut Input) {
        if self.is_fullscreen() {
            let full = self.size;
            self.native.set_fullscreen(None);
            self.wait_for(input, |window| window.size != full && !window.is_fullscreen());
            self.set_size(size.unwrap_or(self.windowed_size), input);
        } else if let Some(size) = size {
            self.set_size(size, input);
        }
    }

    fn wait_for(&mut self, input: &mut Input, is_done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + RESIZE_TIMEOUT;
        while !is_done(self) && !self.closed && Instant::now() < deadline {
            std::thread::sleep(RESIZE_POLL);
            self.pump(input, Duration::ZERO);
        }
    }
}

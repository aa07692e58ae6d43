//! Pacing frames on Wayland, whose compositor calls back when it wants the next one.
//!
//! It does not call a hidden window, and says nothing else about that. A driver's own vertical sync would wait for ever. So
//! frames are presented without it, and the window does the waiting, for a limited time.

use std::time::{Duration, Instant};

/// A window that has not been called back for this long is hidden.
const TIMEOUT: Duration = Duration::from_millis(250);
/// A hidden window is still given a frame this often, since a request only reaches the compositor with one.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct FrameCallback {
    /// Whether a callback has yet to come.
    is_pending: bool,
    /// Since when, not counting the time that its frame took to present.
    requested: Option<Instant>,
    presented: Instant,
}

impl FrameCallback {
    pub fn new() -> Self {
        Self { is_pending: false, requested: None, presented: Instant::now() }
    }

    /// How much longer to wait for it, if at all.
    pub fn time_left(&self) -> Option<Duration> {
        TIMEOUT.checked_sub(self.requested?.elapsed())
    }

    pub fn is_overdue(&self) -> bool {
        self.requested.is_some() && self.time_left().is_none()
    }

    pub fn is_retry_due(&self) -> bool {
        self.presented.elapsed() > RETRY_INTERVAL
    }

    /// Call it before a frame is presented.
    pub fn request(&mut self, window: &winit::window::Window) {
        self.presented = Instant::now();
        self.is_pending = true;
        window.pre_present_notify();
        window.request_redraw();
    }

    /// Call it after a frame has been presented.
    pub fn start_waiting(&mut self) {
        self.requested = self.requested.or(self.is_pending.then(Instant::now));
    }

    pub fn receive(&mut self) {
        (self.is_pending, self.requested) = (false, None);
    }
}

//! Wall-clock time, for statistics and spin waits. No result depends on it.

use std::time::{Duration, Instant};

/// Measures the time since it was started. It always reads zero on bare WebAssembly, where `Instant::now` panics.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    #[allow(clippy::disallowed_methods, reason = "it is called only where there is a clock")]
    pub fn start() -> Self {
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        Self(has_clock.then(Instant::now))
    }

    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

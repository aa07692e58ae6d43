//! The thread that mixes in real time, for the device or, while there is none, for nothing.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::SAMPLE_RATE;
use super::device::Device;
use super::mixer::{BLOCK_FRAMES, Mixer};
use super::voices::Voices;

const BLOCK_TIME: Duration = Duration::from_nanos(1_000_000_000 * BLOCK_FRAMES as u64 / SAMPLE_RATE as u64);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How far the mix may catch up at once, which is enough to fill a device's buffer.
const MAX_BACKLOG: Duration = Duration::from_millis(200);
/// A device sets the pace. One that never blocks, such as a file, is given this much more than real time.
const MAX_SPEED: f64 = 1.01;

#[derive(Default)]
struct Status {
    should_stop: AtomicBool,
    has_device: AtomicBool,
    /// Why there was no device, the first time.
    failure: OnceLock<String>,
}

/// The thread ends when this is dropped.
pub(super) struct Output {
    status: Arc<Status>,
    thread: Option<JoinHandle<()>>,
}

impl Output {
    pub fn start(voices: Arc<Mutex<Voices>>, wants_device: bool) -> io::Result<Self> {
        let status = Arc::<Status>::default();
        let shared = status.clone();
        let thread = thread::Builder::new()
            .name("b3d-sound".into())
            .spawn(move || run(&voices, &shared, wants_device))?;
        Ok(Self { status, thread: Some(thread) })
    }

    pub fn has_device(&self) -> bool {
        self.status.has_device.load(Ordering::Relaxed)
    }

    pub fn failure(&self) -> Option<&str> {
        self.status.failure.get().map(String::as_str)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.status.should_stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn run(voices: &Mutex<Voices>, status: &Status, wants_device: bool) {
    let (mut mixer, mut samples) = (Mixer::new(true), [0.0; 2 * BLOCK_FRAMES]);
    let (mut device, mut next_try, mut due) = (None, Instant::now(), Instant::now());
    let note = |failure: String| _ = status.failure.set(failure);
    while !status.should_stop.load(Ordering::Relaxed) {
        if wants_device && device.is_none() && Instant::now() >= next_try {
            device = Device::open().map_err(note).ok();
            next_try = Instant::now() + RETRY_INTERVAL;
            if device.is_some() {
                due = due.checked_sub(MAX_BACKLOG).unwrap_or(due);
            }
        }
        mixer.mix(voices, &mut samples);
        device.take_if(|device| device.write(&samples).map_err(note).is_err());
        status.has_device.store(device.is_some(), Ordering::Relaxed);

        let now = Instant::now();
        due = due.max(now.checked_sub(MAX_BACKLOG).unwrap_or(now))
            + BLOCK_TIME.div_f64(if device.is_some() { MAX_SPEED } else { 1.0 });
        thread::sleep(due.saturating_duration_since(now));
    }
}

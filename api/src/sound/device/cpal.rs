//! The default sound device on Windows and macOS, through cpal.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, Stream};
use kira::{Frame, interpolate_frame};

use super::SAMPLE_RATE;
use super::mixer::lock;

/// How many frames wait for the device: 40 ms.
const QUEUE_FRAMES: usize = SAMPLE_RATE as usize / 25;
/// A device that takes nothing for this long has gone.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Queue {
    frames: VecDeque<Frame>,
    /// How far the device is between the second frame and the third.
    phase: f64,
    failure: Option<String>,
}

impl Queue {
    /// Resamples to the device's rate, at which each frame is `step` of the mix's.
    fn fill(&mut self, samples: &mut [f32], channels: usize, step: f64) {
        samples.fill(0.0);
        for output in samples.chunks_mut(channels) {
            let &[a, b, c, d, ..] = &*self.frames.make_contiguous() else { return };
            let frame = interpolate_frame(a, b, c, d, self.phase as f32);
            match output {
                [left, right, ..] => (*left, *right) = (frame.left, frame.right),
                _ => output.fill(frame.as_mono().left),
            }
            self.phase += step;
            self.frames.drain(..(self.phase as usize).min(self.frames.len()));
            self.phase = self.phase.fract();
        }
    }
}

pub(super) struct Device {
    /// With the signal that it has room, or has failed.
    shared: Arc<(Mutex<Queue>, Condvar)>,
    _stream: Stream,
}

impl Device {
    pub fn open() -> Result<Self, String> {
        let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
        let config = device.default_output_config().map_err(|error| error.to_string())?.config();
        let (channels, step) =
            (usize::from(config.channels), f64::from(SAMPLE_RATE) / f64::from(config.sample_rate));
        let shared = Arc::<(Mutex<Queue>, Condvar)>::default();
        let (for_data, for_errors) = (shared.clone(), shared.clone());
        let fill = move |samples: &mut [f32], _: &_| {
            lock(&for_data.0).fill(samples, channels, step);
            for_data.1.notify_one();
        };
        let fail = move |error: cpal::Error| {
            if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
                lock(&for_errors.0).failure = Some(error.to_string());
                for_errors.1.notify_one();
            }
        };
        let stream =
            device.build_output_stream(config, fill, fail, None).map_err(|error| error.to_string())?;
        stream.play().map_err(|error| error.to_string())?;
        Ok(Self { shared, _stream: stream })
    }

    /// Waits until it has taken the samples, which are left and right in turn. It fails once the device has gone.
    pub fn write(&mut self, samples: &[f32]) -> Result<(), String> {
        let (queue, signal) = &*self.shared;
        let is_full = |queue: &mut Queue| queue.frames.len() >= QUEUE_FRAMES && queue.failure.is_none();
        let (mut queue, waited) = signal
            .wait_timeout_while(lock(queue), STALL_TIMEOUT, is_full)
            .unwrap_or_else(PoisonError::into_inner);
        queue.frames.extend(samples.chunks_exact(2).map(|pair| Frame::new(pair[0], pair[1])));
        queue
            .failure
            .take()
            .or_else(|| waited.timed_out().then(|| "the device has stalled".into()))
            .map_or(Ok(()), Err)
    }
}

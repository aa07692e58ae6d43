//! The order of work in a frame, and what it cost.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::{Access, Purpose, Queue};
use crate::passes::{OpaquePass, Stores};
use crate::target::Target;
use crate::views::Views;
use crate::{Camera, Lighting, Stats};

pub struct Frame {
    views: Views,
    opaque: OpaquePass,
    /// The counts of the frame being drawn, or of the last one until the next begins.
    pub stats: Stats,
    is_open: bool,
}

impl Frame {
    pub fn new(queue: &Queue, stores: &Stores) -> Result<Self> {
        let views = Views::new(queue.device())?;
        let opaque = OpaquePass::new(queue.device(), &views, stores)?;
        Ok(Self { views, opaque, stats: Stats::default(), is_open: false })
    }

    pub fn draw(
        &mut self,
        queue: &mut Queue,
        target: &mut Target,
        stores: &mut Stores,
        cameras: &[Camera],
        lighting: &Lighting,
    ) -> Result<()> {
        let clock = self.open(queue);
        let Some(canvas) = target.canvas(queue) else { return Ok(()) };

        // Earlier frames may still be reading the instances that are about to be overwritten.
        queue.record()?.barrier(Access::GEOMETRY.or(Access::COPY_TO), Access::COPY_TO);
        self.stats.instance_upload_bytes += stores.instances.flush(queue)? as u64;
        // This also covers the meshes uploaded since the last draw.
        queue.record()?.barrier(Access::COPY_TO, Access::GEOMETRY);

        for camera in cameras {
            let view =
                self.views.prepare(queue, camera, lighting, canvas.extent(), stores.instances.records())?;
            let Some(view) = view else { continue };
            let commands = queue.record()?;
            canvas.paint(commands, view.area, view.background, || {
                self.opaque.record(commands, stores, &view, &mut self.stats);
            });
        }

        queue.submit(Purpose::Draw)?;
        self.stats.cpu_ms += clock.busy_ms(queue);
        Ok(())
    }

    pub fn present(&mut self, queue: &mut Queue, target: &mut Target) -> Result<()> {
        let clock = self.open(queue);
        self.is_open = false;
        target.present(queue)?;
        self.stats.cpu_ms += clock.busy_ms(queue);
        Ok(())
    }

    /// Begins a frame, unless one has begun, and starts timing a call in it.
    fn open(&mut self, queue: &Queue) -> Clock {
        if !std::mem::replace(&mut self.is_open, true) {
            self.stats = Stats::default();
        }
        Clock { start: Instant::now(), waited: queue.waited }
    }
}

/// Measures time, less the queue's waits.
struct Clock {
    start: Instant,
    waited: Duration,
}

impl Clock {
    fn busy_ms(&self, queue: &Queue) -> f32 {
        self.start.elapsed().saturating_sub(queue.waited - self.waited).as_secs_f32() * 1e3
    }
}

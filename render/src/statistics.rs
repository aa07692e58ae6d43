//! Statistics of what was drawn. Culling runs on the GPU, so most are read back from the indirect commands.

use std::collections::VecDeque;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::gpu::{Buffer, GpuQueue};

/// `VkDrawIndexedIndirectCommand`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct IndirectCommand {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    vertex_offset: i32,
    first_instance: u32,
}

impl IndirectCommand {
    /// A command with no instances.
    pub fn empty(indices: &Range<u32>) -> Self {
        Self { index_count: indices.len() as u32, first_index: indices.start, ..Self::zeroed() }
    }
}

#[derive(Clone, Copy, Default)]
pub struct DrawCounts {
    pub instances: u64,
    pub triangles: u64,
    pub shadow_casters: u64,
}

/// A pending readback of the indirect commands of a camera, if there is one, followed by those of shadow maps.
pub struct CountReadback {
    pub submission: u64,
    pub buffer: Buffer,
    pub has_camera: bool,
    pub commands_per_view: usize,
    /// The first command of each batch, so that an instance with several parts counts once.
    pub first_parts: Vec<usize>,
}

impl CountReadback {
    /// The submission must have finished.
    fn add_to(&self, counts: &mut DrawCounts) {
        let commands: &[IndirectCommand] = bytemuck::cast_slice(self.buffer.downloaded());
        let instances = |view: &[IndirectCommand]| {
            self.first_parts.iter().map(|&first| u64::from(view[first].instance_count)).sum::<u64>()
        };
        let (camera, shadows) = commands.split_at(if self.has_camera { self.commands_per_view } else { 0 });
        counts.instances += camera.chunks(self.commands_per_view).map(instances).sum::<u64>();
        counts.shadow_casters += shadows.chunks(self.commands_per_view).map(instances).sum::<u64>();
        counts.triangles +=
            camera.iter().map(|it| u64::from(it.index_count / 3) * u64::from(it.instance_count)).sum::<u64>();
    }
}

#[derive(Default)]
pub struct FrameCounts {
    pub known: DrawCounts,
    pub pending: Vec<CountReadback>,
}

#[derive(Default)]
pub struct DrawStatistics {
    /// The frame that began last.
    pub latest: FrameCounts,
    /// Earlier frames that the GPU has not finished, oldest first.
    earlier: VecDeque<FrameCounts>,
    /// The counts of the newest earlier frame that the GPU has finished.
    pub last_finished: DrawCounts,
}

impl DrawStatistics {
    pub fn begin_frame(&mut self) {
        self.earlier.push_back(std::mem::take(&mut self.latest));
    }

    /// Adds up and frees the readbacks that have completed.
    pub fn collect(&mut self, queue: &GpuQueue) {
        for frame in self.earlier.iter_mut().chain([&mut self.latest]) {
            for readback in frame.pending.extract_if(.., |readback| queue.has_finished(readback.submission)) {
                readback.add_to(&mut frame.known);
            }
        }
        while let Some(frame) = self.earlier.pop_front_if(|frame| frame.pending.is_empty()) {
            self.last_finished = frame.known;
        }
    }

    /// The counts of the latest frame, once the GPU has drawn it.
    pub fn wait(&self, queue: &GpuQueue) -> DrawCounts {
        let mut counts = self.latest.known;
        for readback in self.latest.pending.iter().filter(|readback| queue.wait_for(readback.submission)) {
            readback.add_to(&mut counts);
        }
        counts
    }
}

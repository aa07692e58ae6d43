//! Timestamp queries around one submission.

use std::sync::Arc;

use ash::vk;

use super::{Access, Buffer, CommandBuffer, Device, Owned, VkResultExt};
use crate::error::Result;

pub struct GpuTimer {
    pool: Owned<vk::QueryPool>,
    /// The GPU copies the query results here, because reading them directly from lavapipe waits for every frame
    /// in flight.
    timestamps: Buffer,
}

impl GpuTimer {
    /// `None` if the queue has no timestamps.
    pub fn new(device: &Arc<Device>) -> Result<Option<Self>> {
        if device.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        // One is spare. After a stereo pass has ended, lavapipe in Mesa 25.0 still writes a timestamp for each eye.
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(3);
        // SAFETY: the pool is new.
        let pool = unsafe { Owned::new(device, device.create_query_pool(&info, None).checked()?) };
        Ok(Some(Self { pool, timestamps: Buffer::for_download(device, size_of::<[u64; 2]>())? }))
    }

    pub fn start(&self, commands: &CommandBuffer) {
        // SAFETY: the commands have just begun, and the submission that last used the pool has finished.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, *self.pool, 0, 2) };
        self.write_timestamp(commands, 0);
    }

    pub fn stop(&self, commands: &CommandBuffer) {
        self.write_timestamp(commands, 1);
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        let to = self.timestamps.raw();
        let stride = size_of::<u64>() as u64;
        // SAFETY: these commands have written both queries, and the buffer holds two results.
        unsafe {
            commands.device.cmd_copy_query_pool_results(commands.raw, *self.pool, 0, 2, to, 0, stride, flags)
        };
        commands.barrier(Access::COPY_TO, Access::HOST_READ);
    }

    /// The time from start to stop, once the submission has finished.
    pub fn milliseconds(&self) -> f32 {
        let [start, stop]: [u64; 2] = bytemuck::pod_read_unaligned(self.timestamps.downloaded());
        let device = self.pool.device();
        let ticks = stop.wrapping_sub(start) & (u64::MAX >> (64 - device.adapter.timestamp_bits));
        ticks as f32 * device.adapter.limits.timestamp_period * 1e-6
    }

    /// A timestamp waits for all earlier commands, so that the times of two submissions never overlap.
    fn write_timestamp(&self, commands: &CommandBuffer, query: u32) {
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: `start` reset the query, and each is written once.
        unsafe { commands.device.cmd_write_timestamp2(commands.raw, stage, *self.pool, query) };
    }
}

//! The GPU's own clock, read around one submission.

use std::sync::Arc;

use ash::vk;

use super::{Commands, Device, Owned};
use crate::error::Result;

pub struct Timer {
    pool: Owned<vk::QueryPool>,
}

impl Timer {
    /// `None` if the queue has no clock.
    pub fn new(device: &Arc<Device>) -> Result<Option<Self>> {
        if device.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        // SAFETY: the pool is new.
        Ok(Some(Self { pool: unsafe { Owned::new(device, device.create_query_pool(&info, None)?) } }))
    }

    pub fn start(&self, commands: &Commands) {
        // SAFETY: the commands have just begun, and the submission that last used the pool has finished.
        unsafe { commands.device.cmd_reset_query_pool(commands.raw, *self.pool, 0, 2) };
        self.stamp(commands, 0);
    }

    pub fn stop(&self, commands: &Commands) {
        self.stamp(commands, 1);
    }

    /// The time from start to stop, once the submission has finished.
    pub fn milliseconds(&self) -> Result<f32> {
        let device = self.pool.device();
        let mut stamps = [0u64; 2];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: both queries were written by a submission that has finished.
        unsafe { device.get_query_pool_results(*self.pool, 0, &mut stamps, flags) }?;
        let ticks = stamps[1].wrapping_sub(stamps[0]) & (u64::MAX >> (64 - device.adapter.timestamp_bits));
        Ok(ticks as f32 * device.adapter.limits.timestamp_period * 1e-6)
    }

    /// A stamp waits for all earlier commands, so that the times of two submissions never overlap.
    fn stamp(&self, commands: &Commands, query: u32) {
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: `start` reset the query, and each is written once.
        unsafe { commands.device.cmd_write_timestamp2(commands.raw, stage, *self.pool, query) };
    }
}

//! Times a frame and counts the lighting pass's fragment invocations.

use std::fmt;

use ash::prelude::VkResult;
use ash::vk;

use crate::lighting::raw_device;

#[derive(Clone, Copy)]
pub struct Measurement {
    pub frame_ms: f64,
    pub lighting_ms: f64,
    pub invocations: u64,
}

impl fmt::Display for Measurement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame_ms, lighting_ms, invocations } = self;
        write!(
            formatter,
            "{frame_ms:.2} ms a frame, {lighting_ms:.2} ms of it lighting, {invocations} invocations"
        )
    }
}

pub struct Queries {
    device: ash::Device,
    /// The frame's start, and the lighting pass's start and end.
    times: vk::QueryPool,
    invocations: vk::QueryPool,
    ms_per_tick: f64,
}

const AFTER_ALL: vk::PipelineStageFlags = vk::PipelineStageFlags::BOTTOM_OF_PIPE;

impl Queries {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> VkResult<Self> {
        let device = raw_device(device);
        let pool =
            |kind, count| vk::QueryPoolCreateInfo::default().query_type(kind).query_count(count);
        let statistics = pool(vk::QueryType::PIPELINE_STATISTICS, 1)
            .pipeline_statistics(vk::QueryPipelineStatisticFlags::FRAGMENT_SHADER_INVOCATIONS);
        // SAFETY: the device was opened with both kinds of query.
        let (times, invocations) = unsafe {
            let times = device.create_query_pool(&pool(vk::QueryType::TIMESTAMP, 3), None)?;
            (times, device.create_query_pool(&statistics, None)?)
        };
        let ms_per_tick = f64::from(queue.get_timestamp_period()) * 1e-6;
        Ok(Self { device, times, invocations, ms_per_tick })
    }

    /// # Safety
    /// `commands` is recording, and the last frame has ended.
    pub unsafe fn start(&self, commands: vk::CommandBuffer) {
        // SAFETY: as the caller says.
        unsafe {
            self.device.cmd_reset_query_pool(commands, self.times, 0, 3);
            self.device.cmd_reset_query_pool(commands, self.invocations, 0, 1);
            self.device.cmd_write_timestamp(commands, AFTER_ALL, self.times, 0);
        }
    }

    /// # Safety
    /// `commands` is recording, and runs after those of [`Self::start`].
    pub unsafe fn measure(&self, commands: vk::CommandBuffer, pass: impl FnOnce()) {
        // SAFETY: as the caller says.
        unsafe {
            self.device.cmd_write_timestamp(commands, AFTER_ALL, self.times, 1);
            self.device.cmd_begin_query(commands, self.invocations, 0, Default::default());
            pass();
            self.device.cmd_end_query(commands, self.invocations, 0);
            self.device.cmd_write_timestamp(commands, AFTER_ALL, self.times, 2);
        }
    }

    /// The results of a frame that has ended.
    pub fn read(&self) -> VkResult<Measurement> {
        let (mut ticks, mut invocations) = ([0u64; 3], [0u64]);
        let flags = vk::QueryResultFlags::TYPE_64;
        // SAFETY: the pools hold that many queries, of one number each.
        unsafe {
            self.device.get_query_pool_results(self.times, 0, &mut ticks, flags)?;
            self.device.get_query_pool_results(self.invocations, 0, &mut invocations, flags)?;
        }
        let ms_since = |start: u64| ticks[2].wrapping_sub(start) as f64 * self.ms_per_tick;
        let (frame_ms, lighting_ms) = (ms_since(ticks[0]), ms_since(ticks[1]));
        Ok(Measurement { frame_ms, lighting_ms, invocations: invocations[0] })
    }
}

impl Drop for Queries {
    fn drop(&mut self) {
        for pool in [self.times, self.invocations] {
            // SAFETY: every frame is waited for.
            unsafe { self.device.destroy_query_pool(pool, None) };
        }
    }
}

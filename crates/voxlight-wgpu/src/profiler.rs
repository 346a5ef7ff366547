//! GPU timestamps around passes.

use std::collections::VecDeque;

use voxlight_plan::Readback;

use crate::transfer::Downloads;

/// Passes beyond this many in one frame run untimed.
const MAX_PASSES: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

/// When one pass ran, in milliseconds from the start of its frame's first pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTime {
    /// The pass's label.
    pub label: &'static str,
    /// When it began.
    pub start_ms: f64,
    /// When it ended.
    pub end_ms: f64,
}

impl PassTime {
    /// How long it took.
    pub fn ms(&self) -> f64 {
        self.end_ms - self.start_ms
    }
}

/// Times a back end's passes, and any of the host's own, without stalling.
pub struct Profiler {
    /// Keeps passes that [would overlap](voxlight_plan::Plan::overlapping) apart, to time each under
    /// its own label. The frame then takes longer.
    pub times_each_pass: bool,
    device: wgpu::Device,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    downloads: Downloads,
    ms_per_tick: f64,
    labels: Vec<&'static str>,
    in_flight: VecDeque<(Vec<&'static str>, Readback)>,
}

impl Profiler {
    /// `None` unless the device has `Features::TIMESTAMP_QUERY`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        let label = Some("timestamps");
        let count = 2 * MAX_PASSES as u32;
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            times_each_pass: false,
            device: device.clone(),
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count,
            }),
            resolved: device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: u64::from(count * wgpu::QUERY_SIZE),
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
            downloads: Downloads::default(),
            ms_per_tick: f64::from(queue.get_timestamp_period()) * 1e-6,
            labels: Vec::new(),
            in_flight: VecDeque::new(),
        })
    }

    fn first_query(&mut self, label: &'static str) -> Option<u32> {
        let pass = self.labels.len();
        (pass < MAX_PASSES).then(|| {
            self.labels.push(label);
            2 * pass as u32
        })
    }

    /// The timestamps to give a compute pass.
    pub fn compute_pass(
        &mut self,
        label: &'static str,
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let first = self.first_query(label)?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// The timestamps to give a render pass.
    pub fn render_pass(
        &mut self,
        label: &'static str,
    ) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.compute_pass(label).map(|writes| wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        })
    }

    /// Ends a frame. Its times reach [`Self::take_frame`] after `encoder` has run.
    pub fn end_frame(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let count = 2 * self.labels.len() as u32;
        let readback = Readback::default();
        if count > 0 {
            encoder.resolve_query_set(&self.queries, 0..count, &self.resolved, 0);
        }
        let bytes = 0..u64::from(count * wgpu::QUERY_SIZE);
        // A frame whose times cannot be read has no passes. The next plan reports the failure.
        let read =
            self.downloads.read(&self.device, encoder, &self.resolved, bytes, readback.clone());
        if read.is_err() {
            readback.deliver([]);
        }
        self.in_flight.push_back((std::mem::take(&mut self.labels), readback));
    }

    /// The passes of the oldest frame not yet taken, if it has finished. It has none if the driver's
    /// timestamps cannot be trusted.
    pub fn take_frame(&mut self) -> Option<Vec<PassTime>> {
        let (labels, readback) = self.in_flight.pop_front_if(|(_, r)| r.bytes().is_some())?;
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(readback.bytes()?);
        Some(pass_times(&labels, &ticks, self.ms_per_tick))
    }
}

/// On Metal, timestamps may be left at zero or at an earlier frame's value (wgpu issue 9414).
fn pass_times(labels: &[&'static str], ticks: &[[u64; 2]], ms_per_tick: f64) -> Vec<PassTime> {
    let is_written = |&[start, end]: &[u64; 2]| 0 < start && start <= end && end < u64::MAX;
    // Passes may overlap, but none ends before the first has begun.
    if !ticks.iter().all(|pass| is_written(pass) && pass[1] >= ticks[0][0]) {
        return Vec::new();
    }
    let ms = |tick: u64| tick.saturating_sub(ticks[0][0]) as f64 * ms_per_tick;
    let time = |(&label, &[start, end]): (_, &[u64; 2])| PassTime {
        label,
        start_ms: ms(start),
        end_ms: ms(end),
    };
    labels.iter().zip(ticks).map(time).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_with_a_missing_or_stale_timestamp_has_no_passes() {
        let times = |second| pass_times(&["first", "second"], &[[100, 104], second], 0.5);
        assert_eq!(times([102, 110])[1], PassTime { label: "second", start_ms: 1.0, end_ms: 5.0 });
        for second in [[0, 0], [0, 110], [104, 0], [104, 60], [50, 60], [104, u64::MAX]] {
            assert_eq!(times(second), [], "{second:?}");
        }
    }
}

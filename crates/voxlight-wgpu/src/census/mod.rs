//! Counts what kernels do. Unlike a time, that is the same on every device.

mod instrument;

use voxlight_plan::{Binding, Buffer, Plan, Resource};

pub(crate) use self::instrument::instrument;
use self::instrument::{COUNTERS, Counter};
use crate::Error;
use crate::pipeline::Pipeline;
use crate::resources::Resources;

/// The WGSL functions whose calls are counted.
pub(crate) type Functions = &'static [&'static str];

/// What one dispatch did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work {
    /// The label of its pass.
    pub pass: &'static str,
    /// The threads that it started.
    pub threads: u64,
    /// The calls of each function that was asked for.
    pub calls: Vec<u64>,
    /// Bytes that it loaded from storage buffers and textures, as its source is written. Compilers
    /// leave out fields that go unused, and caches serve much of the rest.
    pub bytes_read: u64,
    /// Bytes that it stored. An atomic counts as both.
    pub bytes_written: u64,
}

/// One dispatch's counters.
struct Tally {
    pass: &'static str,
    counters: Buffer,
    /// The bytes that one count stands for, in each slot.
    units: Vec<u32>,
}

pub(crate) struct Census {
    functions: Functions,
    tallies: Vec<Tally>,
}

impl Census {
    pub fn new(functions: Functions) -> Self {
        Self { functions, tallies: Vec::new() }
    }

    /// A dispatch's `bindings`, and new counters for it.
    pub fn enrol(
        &mut self,
        device: &wgpu::Device,
        resources: &mut Resources,
        (pass, pipeline): (&'static str, &Pipeline),
        bindings: &[Binding],
    ) -> Result<Vec<Binding>, Error> {
        let words = Counter::Read(pipeline.slots.len()).index(self.functions);
        let counters = Buffer::external(4 * u64::from(words));
        resources.create_buffer(device, counters, COUNTERS, u64::MAX)?;
        let units = pipeline.slots.iter().map(|slot| {
            match bindings.iter().rfind(|(name, _)| *name == slot.name) {
                Some(&(_, Resource::Texture(texture) | Resource::Mip(texture, _))) => {
                    // Packed depth has no size that can be copied.
                    let format = resources.view(texture)?.texture().format();
                    Ok(format.block_copy_size(None).unwrap_or(4))
                }
                _ => Ok(4),
            }
        });
        self.tallies.push(Tally { pass, counters, units: units.collect::<Result<_, Error>>()? });
        Ok([bindings, &[(COUNTERS, counters.into())]].concat())
    }

    /// Reads and frees all counters, by a plan that `run` has to wait for.
    pub fn collect(
        self,
        run: impl FnOnce(&mut Plan) -> Result<(), Error>,
    ) -> Result<Vec<Work>, Error> {
        let mut plan = Plan::new();
        let readbacks = Vec::from_iter(self.tallies.iter().map(|&Tally { counters, .. }| {
            let readback = plan.read_buffer(counters, 0..counters.size());
            plan.free(counters);
            readback
        }));
        run(&mut plan)?;
        let works = self.tallies.iter().zip(readbacks).filter_map(|(tally, readback)| {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(readback.bytes()?);
            let count = |counter: Counter| u64::from(words[counter.index(self.functions) as usize]);
            let bytes = |counter: fn(usize) -> Counter| {
                let units = tally.units.iter().enumerate();
                units.map(|(slot, &unit)| count(counter(slot)) * u64::from(unit)).sum()
            };
            Some(Work {
                pass: tally.pass,
                threads: count(Counter::Threads),
                calls: (0..self.functions.len()).map(Counter::Call).map(count).collect(),
                bytes_read: bytes(Counter::Read),
                bytes_written: bytes(Counter::Written),
            })
        });
        Ok(works.collect())
    }
}

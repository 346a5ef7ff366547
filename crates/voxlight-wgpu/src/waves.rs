//! Sorts dispatches into waves, within which none uses what another writes.
//!
//! Most kernels are too short to fill a large GPU, or end on a few long threads. wgpu puts the
//! barriers for each resource's first use ahead of the whole pass, so a wave that is given a pass of
//! its own runs side by side.

use rustc_hash::FxHashMap;
use voxlight_plan::Resource;

/// How a dispatch uses a resource.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub resource: Resource,
    pub writes: bool,
}

/// The first waves that may read a resource, and write it.
#[derive(Clone, Copy, Default)]
struct Free {
    to_read: u32,
    to_write: u32,
}

/// Waves come in rounds of this many. The last of each takes the kernels with long tails.
const ROUND_WAVES: u32 = 1 << 10;

#[derive(Default)]
pub(crate) struct Waves {
    free: FxHashMap<Resource, Free>,
}

impl Waves {
    /// The wave of the next dispatch in the plan's order: the first that its accesses allow. One with
    /// a long tail waits for the others that can join it, so that each fills the GPU as another drains.
    pub fn place(
        &mut self,
        accesses: impl Iterator<Item = Access> + Clone,
        has_long_tail: bool,
    ) -> u32 {
        let first_allowed = |Access { resource, writes }| {
            let free = self.free.get(&whole(resource)).copied().unwrap_or_default();
            if writes { free.to_write } else { free.to_read }
        };
        let mut wave = accesses.clone().map(first_allowed).max().unwrap_or(0);
        if has_long_tail {
            wave |= ROUND_WAVES - 1;
        }
        for Access { resource, writes } in accesses {
            let free = self.free.entry(whole(resource)).or_default();
            free.to_write = free.to_write.max(wave + 1);
            if writes {
                free.to_read = wave + 1;
            }
        }
        wave
    }

    pub fn clear(&mut self) {
        self.free.clear();
    }
}

fn whole(resource: Resource) -> Resource {
    match resource {
        Resource::Mip(texture, _) => texture.into(),
        whole => whole,
    }
}

#[cfg(test)]
mod tests {
    use voxlight_plan::Buffer;

    use super::*;

    #[test]
    fn a_dispatch_waits_for_what_it_reads_and_overwrites_and_long_ones_meet() {
        let [a, b, c, d] = [16; 4].map(|bytes| Resource::from(Buffer::external(bytes)));
        let mut waves = Waves::default();
        let mut place = |reads: &[Resource], written, has_long_tail| {
            let reads = reads.iter().map(|&resource| Access { resource, writes: false });
            waves.place(reads.chain([Access { resource: written, writes: true }]), has_long_tail)
        };
        assert_eq!(place(&[], a, false), 0);
        let first_long = place(&[a], b, true);
        assert_eq!(place(&[], c, false), 0);
        assert_eq!(place(&[], c, false), 1);
        assert_eq!(place(&[c], d, true), first_long);
        assert_eq!(place(&[], a, false), first_long + 1);
        assert!(place(&[c], b, true) > first_long + 1);
    }
}

//! What a host reads of a world: its figures, and the resources for its own shaders.

use voxlight::gi::Overflow;
use voxlight::plan::Resource;

use crate::boundary::{VxStatus, give, guard, handle, output, require};
use crate::gi::VxGi;
use crate::kernels::Described;
use crate::math::{VxBounds, VxDVec3};

/// The limits that a world has met.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxOverflow {
    /// The pool of surfels ran out, so some surfaces reflect no light until it has grown.
    pub surfels: bool,
    /// Some geometry lies beyond the coarsest level.
    pub reach: bool,
    /// A camera has no clipmap near it.
    pub clipmaps: bool,
    /// A level is out of date for want of `brick_budget`.
    pub bricks: bool,
    /// A texture has been kept coarse, as the atlas was full.
    pub textures: bool,
}

/// The state of a world after its last update.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxStats {
    /// The world position that `irradiance_at` and `trace_cone` measure from.
    pub reference: VxDVec3,
    /// The cube that the pyramid spans.
    pub pyramid_bounds: VxBounds,
    /// The side of the finest voxels, in metres.
    pub voxel_size: f64,
    /// GPU memory in bytes, without that of views.
    pub bytes: u64,
    /// Clipmap levels.
    pub levels: u32,
    /// Bricks that were voxelized.
    pub voxelized_bricks: u32,
    /// The radiance pyramid's texture, or 0. Its six faces lie side by side along x.
    pub pyramid: u32,
    /// Whether more frames of an unchanged scene would only remove the last noise.
    pub settled: bool,
    /// What did not fit.
    pub overflow: VxOverflow,
    /// Clipmaps: one for each group of cameras that is far from the others.
    pub clipmaps: u32,
    /// The share of their rays that stages trace: 1, or down to an eighth under a time budget.
    pub effort: f32,
}

/// The state after the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_stats(gi: *mut VxGi, stats: *mut VxStats) -> VxStatus {
    give(stats, || {
        let VxGi { shared, gi, .. } = handle(gi)?;
        let (stats, (pyramid, bounds)) = (gi.stats(), gi.pyramid().unzip());
        let Overflow { surfels, reach, clipmaps, bricks, textures, .. } = stats.overflow;
        Ok(VxStats {
            reference: gi.reference().into(),
            pyramid_bounds: bounds.map(Into::into).unwrap_or_default(),
            voxel_size: stats.voxel_size,
            bytes: stats.bytes,
            levels: stats.levels,
            voxelized_bricks: stats.voxelized_bricks,
            pyramid: shared.queue().number(pyramid)?,
            settled: gi.is_settled(),
            overflow: VxOverflow { surfels, reach, clipmaps, bricks, textures },
            clipmaps: stats.clipmaps,
            effort: stats.effort,
        })
    })
}

/// Writes the resource for each of the `count` slots of `vx_lighting_describe`, as of the last
/// update. It is 0 for a sampler, and for what the settings leave out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_bindings(
    gi: *mut VxGi,
    resources: *mut u32,
    count: usize,
) -> VxStatus {
    guard(|| {
        let (VxGi { shared, gi, .. }, slots) = (handle(gi)?, Described::lighting()?.slots());
        require(count == slots.len(), "there must be room for one resource a slot")?;
        output(resources)?;
        // A reset leaves the list naming what it freed.
        let offered = if gi.stats().levels == 0 { &[] } else { gi.bindings() };
        for (index, (name, _)) in slots.enumerate() {
            let found = offered.iter().rfind(|(offered, _)| *offered == name);
            let resource = found.map(|&(_, resource)| resource);
            let resource = resource.filter(|resource| !matches!(resource, Resource::Sampler(_)));
            resources.add(index).write(shared.queue().number(resource)?);
        }
        Ok(())
    })
}

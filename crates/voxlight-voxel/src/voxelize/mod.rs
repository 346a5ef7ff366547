//! From a mesh to a grid: occupancy, attributes and signed distance.

pub(crate) mod attributes;
pub(crate) mod bricks;
pub(crate) mod distance;
pub(crate) mod inside;
mod scatter;
pub(crate) mod surface;

use std::ops::Range;

use glam::UVec3;
use voxlight_plan::{Buffer, Capabilities, Module, Plan, wgsl};
use voxlight_scene::GridLayout;

use crate::fit::check_layout;
use crate::scratch::Scratch;
use crate::search::Searcher;
use crate::{GpuMesh, VoxelError};
pub use attributes::Attributes;
pub use bricks::MAX_BAND;
use scatter::{Scatterer, Target};
pub use surface::Thickness;

/// No slab is larger, whatever the device allows: it leaves room on a card with little memory.
const LARGEST_SLAB_BYTES: u64 = 1 << 30;

/// Memory that is read or written in order in the time of one of [`Plan::foresee`]'s steps.
const STEP_BYTES: f32 = 256.0;

static SIGN: Module = wgsl!("sign.wgsl");

/// Which voxels are set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Those on the surface.
    Surface(Thickness),
    /// Those on the surface and those inside, so that parts thinner than a voxel survive.
    Solid(Thickness),
    /// Only those whose centre is inside.
    Inside,
}

impl Fill {
    /// Whether the mesh has to be prepared with [`Needs::inside`](crate::Needs::inside).
    pub fn needs_inside(self) -> bool {
        !matches!(self, Self::Surface(_))
    }
}

/// Whole z slices of a result, at the start of a buffer that the next slab will overwrite.
#[derive(Clone, Debug)]
pub struct Slab {
    /// Which slices.
    pub slices: Range<u32>,
    /// Where they are.
    pub buffer: Buffer,
    /// How much of the buffer they take.
    pub bytes: u64,
}

/// Plans the voxelizing of any number of meshes, and keeps the working memory between them.
///
/// A grid is made in slabs that each fit one buffer; most are a single slab. After planning each,
/// a method calls back, to have the slab read, copied or used and, if it likes, the plan run.
#[derive(Debug)]
pub struct Voxelizer {
    max_buffer_bytes: u64,
    scatterer: Scatterer,
    searcher: Searcher,
    bits: Scratch,
    votes: Scratch,
    /// What one job needs besides: nearest points for distance, or sums for attributes.
    spare: [Scratch; 4],
}

impl Voxelizer {
    /// A voxelizer that has allocated nothing yet.
    pub fn new(capabilities: Capabilities) -> Self {
        Self {
            max_buffer_bytes: capabilities.max_buffer_bytes,
            scatterer: Scatterer::default(),
            searcher: Searcher::default(),
            bits: Scratch::default(),
            votes: Scratch::default(),
            spare: Default::default(),
        }
    }

    /// Plans one bit a voxel, laid out as [`BitGrid::words`](voxlight_scene::BitGrid::words).
    pub fn occupancy<E: From<VoxelError>>(
        &mut self,
        plan: &mut Plan,
        mesh: &GpuMesh,
        layout: GridLayout,
        fill: Fill,
        mut take: impl FnMut(&mut Plan, Slab) -> Result<(), E>,
    ) -> Result<(), E> {
        check_target(mesh, layout)?;
        if fill.needs_inside() && !mesh.needs.inside {
            return Err(VoxelError::NotPrepared("inside").into());
        }
        let slice_words = u64::from(layout.dims.x.div_ceil(32)) * u64::from(layout.dims.y);
        let slice_bytes = match fill.needs_inside() {
            true => inside::vote_bytes(mesh, layout.dims.x) * u64::from(layout.dims.y),
            false => 4 * slice_words,
        };
        for slices in slabs(0..layout.dims.z, self.slab_depth(slice_bytes, 1)?) {
            plan.pass("voxelize");
            let bytes = 4 * slice_words * slices.len() as u64;
            let buffer = self.bits.get(plan, "voxel bits", bytes);
            let target = Target { mesh, layout, slices };
            if fill.needs_inside() {
                self.write_inside(plan, &target, buffer);
            } else {
                plan.foresee(bytes as f32 / STEP_BYTES);
                plan.fill_buffer(buffer, bytes, 0);
            }
            if let Fill::Surface(thickness) | Fill::Solid(thickness) = fill {
                self.add_surface(plan, &target, thickness, buffer);
            }
            take(plan, Slab { slices: target.slices, buffer, bytes })?;
        }
        Ok(())
    }

    /// Releases the working memory. The voxelizer can be used again.
    pub fn free(&mut self, plan: &mut Plan) {
        self.scatterer.free(plan);
        self.searcher.free(plan);
        let scratch = [&mut self.bits, &mut self.votes].into_iter().chain(&mut self.spare);
        scratch.for_each(|scratch| scratch.free(plan));
    }

    fn slab_bytes(&self) -> u64 {
        self.max_buffer_bytes.min(LARGEST_SLAB_BYTES)
    }

    /// How many slices of `slice_bytes` fit a slab, which has to be at least `least`.
    fn slab_depth(&self, slice_bytes: u64, least: u64) -> Result<u32, VoxelError> {
        let what = "the GPU buffer for the thinnest slab of this grid";
        VoxelError::check_memory(what, least * slice_bytes, self.slab_bytes())?;
        Ok((self.slab_bytes() / slice_bytes) as u32)
    }
}

fn check_target(mesh: &GpuMesh, layout: GridLayout) -> Result<(), VoxelError> {
    check_layout(layout).and_then(|()| mesh.check_precision(layout))
}

/// The voxels of a grid from `low` to before `end`.
fn part_of(layout: GridLayout, low: UVec3, end: UVec3) -> GridLayout {
    let origin = layout.origin + low.as_dvec3() * layout.voxel_size;
    GridLayout { dims: end - low, origin, ..layout }
}

fn slabs(slices: Range<u32>, depth: u32) -> impl Iterator<Item = Range<u32>> {
    let end = slices.end;
    slices.step_by(depth as usize).map(move |start| start..end.min(start + depth))
}

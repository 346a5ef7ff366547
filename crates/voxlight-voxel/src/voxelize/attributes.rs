//! The colour and normal of each set voxel, weighted by the area of surface within it.

use glam::Vec3;
use voxlight_plan::{FOLD, Groups, Kernel, Module, Plan, Readback, shared_struct, wgsl};
use voxlight_scene::BitGrid;

use super::scatter::{Faces, Pass, SCATTER, Scatter, ScatterKernels, Target};
use super::{Fill, Voxelizer};
use crate::fit::check_layout;
use crate::mesh::VertexLook;
use crate::mesh::stretch::Runs;
use crate::pool::ATLAS;
use crate::{GpuMesh, SRGB, VoxelError};

/// Colour times coverage, the area of holes, normal and area.
const SUM_CHANNELS: u32 = 8;
const SUM_BYTES: u64 = 8 * SUM_CHANNELS as u64;
const MEAN_THREADS: u32 = 256;
/// Keeps each upload and readback modest.
const LARGEST_WINDOW_BYTES: u64 = 128 << 20;

shared_struct! {
    struct AttributeParams {
        scatter: Scatter,
        /// Where the window starts, counted from the first slice's first word.
        first_word: u32,
        words: u32,
        margin: f32,
        voxels: u32,
    }
}

shared_struct! {
    struct VoxelMean {
        normal: Vec3,
        /// 0 if no surface is in the voxel.
        color: u32,
    }
}

static SECTION: Module = wgsl!("section.wgsl");
static SUMS: Module = wgsl!("attributes.wgsl");
static MEANS: Module = wgsl!("attribute_means.wgsl");
pub(crate) static SUM: ScatterKernels = ScatterKernels {
    first: Kernel::new("sum_attributes", &SUMS),
    listed: Kernel::new("sum_listed_attributes", &SUMS),
};
pub(crate) static AVERAGE: Kernel = Kernel::new("average_attributes", &MEANS);

/// The colours and normals of the next so many set voxels, on their way back from the GPU.
#[derive(Debug)]
pub struct Attributes(Readback);

impl Attributes {
    /// Appends them to the two fields of a [`VoxelGrid`](voxlight_scene::VoxelGrid), or returns
    /// false if they have not arrived.
    ///
    /// A voxel with no surface in it gets no normal, and the colour of the voxel before it: within
    /// a solid, that of the surface on its -x side.
    pub fn append_to(&self, colors: &mut Vec<[u8; 4]>, normals: &mut Vec<Vec3>) -> bool {
        let Some(bytes) = self.0.bytes() else { return false };
        for mean in bytes.chunks_exact(size_of::<VoxelMean>()) {
            let mean: VoxelMean = bytemuck::pod_read_unaligned(mean);
            let before = colors.last().copied().unwrap_or([255; 4]);
            colors.push(if mean.color == 0 { before } else { mean.color.to_le_bytes() });
            normals.push(mean.normal);
        }
        true
    }
}

impl Voxelizer {
    /// Plans the attributes of the set voxels of `grid`, which `fill` made from `mesh`. They come
    /// in parts, in the order of [`BitGrid::voxels`].
    pub fn attributes<E: From<VoxelError>>(
        &mut self,
        plan: &mut Plan,
        mesh: &GpuMesh,
        grid: &BitGrid,
        fill: Fill,
        mut take: impl FnMut(&mut Plan, Attributes) -> Result<(), E>,
    ) -> Result<(), E> {
        check_layout(grid.layout)?;
        let atlas = mesh.atlas.ok_or(VoxelError::NotPrepared("attributes"))?;
        let slice_words = grid.row_words() * grid.layout.dims.y as usize;
        let mut start = 0;
        while let Some(skipped) = grid.words[start..].iter().position(|&word| word != 0) {
            start += skipped;
            let (words, ranks, voxels) = self.window(&grid.words[start..]);
            let slices =
                (start / slice_words) as u32..(start + words.len()).div_ceil(slice_words) as u32;
            let bits = self.bits.holding(plan, "voxel bits", words);
            let ranks = self.spare[0].holding(plan, "voxel ranks", &ranks);
            plan.pass("attributes");
            let sums = self.spare[1].filled(plan, "sums", u64::from(voxels) * SUM_BYTES, 0);
            let buffers = [("bits", bits), ("ranks", ranks), ("sums", sums), ("atlas", atlas)];
            let bindings = &buffers.map(|(name, buffer)| (name, buffer.into()));
            // Each voxel counts as several runs, because it takes so long.
            let runs = Runs([4.0, 8.0, 2.0]);
            let pass = Pass { kernels: &SUM, bindings, faces: Faces::Surface, runs };
            let target = Target { mesh, layout: grid.layout, slices };
            self.scatterer.run(plan, &target, pass, |scatter| AttributeParams {
                scatter,
                first_word: (start % slice_words) as u32,
                words: words.len() as u32,
                // The outermost centres that are inside may be a whole voxel from the surface.
                margin: if fill == Fill::Inside { 0.5 } else { 0.0 },
                voxels,
            });
            let bytes = u64::from(voxels) * size_of::<VoxelMean>() as u64;
            let means = self.spare[2].get(plan, "means", bytes);
            let dispatch = plan.dispatch(&AVERAGE).params(&voxels).bind("sums", sums);
            dispatch.bind("means", means).run(Groups::folded(voxels.div_ceil(MEAN_THREADS)));
            let means = plan.read_buffer(means, 0..bytes);
            take(plan, Attributes(means))?;
            start += words.len();
        }
        Ok(())
    }

    /// As many of `words` as one pass takes, the set bits before each four, and those in all.
    fn window<'a>(&self, words: &'a [u32]) -> (&'a [u32], Vec<u32>, u32) {
        let bytes = self.max_buffer_bytes.min(LARGEST_WINDOW_BYTES);
        let (mut ranks, mut voxels) = (Vec::new(), 0);
        for quad in words.chunks(4).take((bytes / 16) as usize) {
            let more: u32 = quad.iter().map(|word| word.count_ones()).sum();
            if u64::from(voxels + more) * SUM_BYTES > bytes && voxels > 0 {
                break;
            }
            ranks.push(voxels);
            voxels += more;
        }
        (&words[..words.len().min(4 * ranks.len())], ranks, voxels)
    }
}

//! Software rates: a list of the pixels to shade, and the reconstruction of the others.
//!
//! A coarse cell is shaded at its top left pixel and filled by interpolating its four corners. Cells
//! that hold an edge are split until none does, so no colour ever crosses one and reconstruction
//! needs neither depth nor materials.

mod coverage;

use glam::UVec2;
use voxlight_plan::{
    Buffer, FOLD, Format, Groups, Kernel, Module, Plan, Readback, Texture, TextureDesc,
    shared_struct, wgsl,
};

pub use self::coverage::{Coverage, EVERY_PIXEL, LISTED_PIXELS, SampledKernel};
use crate::error::require;
use crate::grid::GridParams;
use crate::target::{FULL_TARGET, HALF_TARGET};
use crate::{Error, RateImage, Target, TileGrid};

/// Pixels along each side of a block, which is the coarsest cell.
const BLOCK: u32 = 4;
/// Blocks along each side of a workgroup.
const EDGE_GROUP: u32 = 8;
const LIST_GROUP: u32 = 16;
/// Quads of 2 × 2 pixels along each side of a workgroup that reconstructs.
const QUAD_GROUP: u32 = 8;
/// Threads along each side of a workgroup of a kernel that runs on samples.
const SAMPLE_TILE: u32 = 8;
/// The list starts with three words of indirect arguments and its length.
const HEADER_BYTES: u64 = 16;

shared_struct! {
    struct SampleParams {
        grid: GridParams,
        has_rates: u32,
        has_depth: u32,
        has_materials: u32,
        far_depth: f32,
        depth_tolerance: f32,
        padding: u32,
        more_padding: UVec2,
    }
}

static BLOCKS: Module = wgsl!("blocks.wgsl");
static LIST_FORMAT: Module = Module::new("")
    .imports(&[&FOLD])
    .constants(&[("SAMPLE_TILE", SAMPLE_TILE), ("SAMPLE_GROUP", SAMPLE_TILE * SAMPLE_TILE)]);
static EDGES: Module = wgsl!("edges.wgsl");
static LISTING: Module = wgsl!("list.wgsl");
static FILLING: Module = wgsl!("reconstruct.wgsl");
static FILLING_HALF: Module = Module::new("").imports(&[&FILLING, &HALF_TARGET]);
static FILLING_FULL: Module = Module::new("").imports(&[&FILLING, &FULL_TARGET]);

pub(crate) static FIND_EDGES: Kernel = Kernel::new("find_edges", &LISTING);
pub(crate) static LIST_SAMPLES: Kernel = Kernel::new("list_samples", &LISTING);
pub(crate) static RECONSTRUCT: [Kernel; 2] =
    [Kernel::new("reconstruct", &FILLING_HALF), Kernel::new("reconstruct", &FILLING_FULL)];

/// The edges to keep sharp. Its textures have the picture's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edges {
    /// The depth buffer, or its values in any float texture.
    pub depth: Option<Texture>,
    /// The depth of what is furthest: 0 if depth is reversed, and else 1.
    pub far_depth: f32,
    /// How far a pixel may lie off its neighbours' plane, as a share of its distance.
    pub depth_tolerance: f32,
    /// An unsigned integer texture whose first channel differs between materials or objects.
    pub materials: Option<Texture>,
}

impl Default for Edges {
    /// No edges, and reversed depth.
    fn default() -> Self {
        Self { depth: None, far_depth: 0.0, depth_tolerance: 0.001, materials: None }
    }
}

/// The pixels that one frame shades. Any number of passes can share it, through [`Coverage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampleList {
    /// Says of any pixel whether it is a sample, in this frame and in the one before.
    blocks: Texture,
    earlier_blocks: Texture,
    list: Buffer,
    grid: TileGrid,
    follows_gaze: bool,
}

impl SampleList {
    /// The picture's pixels across and down.
    pub fn size(&self) -> UVec2 {
        self.grid.size()
    }

    /// Whether gaze alone chose its rates. A coarse cell is then far from the gaze, where noise is
    /// hard to see too; one that content chose may be in plain view.
    pub fn follows_gaze(&self) -> bool {
        self.follows_gaze
    }

    /// Asks for the number of samples, as one `u32`.
    pub fn read_count(&self, plan: &mut Plan) -> Readback {
        plan.read_buffer(self.list, HEADER_BYTES - 4..HEADER_BYTES)
    }

    /// Plans to write every pixel of `target` from `sparse`, a float texture of the picture's size
    /// that has been written at each sample's `texel`. Samples keep their values exactly.
    pub fn reconstruct(&self, plan: &mut Plan, sparse: Texture, target: Target) {
        let (written, kernel) = target.choose(&RECONSTRUCT);
        plan.pass("rates.reconstruct");
        plan.dispatch(kernel)
            .params(&self.grid.params())
            .bind("blocks", self.blocks)
            .bind("sparse", sparse)
            .bind("written", written)
            .run(Groups::image(2 * block_count(self.size()), QUAD_GROUP));
    }
}

/// Turns rate images into [`SampleList`]s, for a picture of one size.
#[derive(Debug)]
pub struct Samples {
    newest: SampleList,
    /// Each block's cells, before its neighbours have asked for their corners.
    cells: Texture,
    /// Bound in place of what is absent.
    no_rates: Buffer,
    no_depth: Texture,
    no_materials: Texture,
}

impl Samples {
    /// For a picture of `size`. The list takes one buffer of four bytes a pixel.
    pub fn new(plan: &mut Plan, size: UVec2) -> Result<Self, Error> {
        let grid = TileGrid::new(size, BLOCK * EDGE_GROUP)?;
        let list =
            plan.create_buffer("rates.list", HEADER_BYTES + 4 * u64::from(size.element_product()));
        let no_rates = plan.create_buffer("rates.absent", 4);
        let mut create =
            |label, size, format| plan.create_texture(label, TextureDesc::image(size, format));
        let [blocks, earlier_blocks, cells] =
            [(); 3].map(|()| create("rates.blocks", block_count(size), Format::R32Uint));
        Ok(Self {
            newest: SampleList { blocks, earlier_blocks, list, grid, follows_gaze: false },
            cells,
            no_rates,
            no_depth: create("rates.absent", UVec2::ONE, Format::R32Float),
            no_materials: create("rates.absent", UVec2::ONE, Format::R32Uint),
        })
    }

    /// Plans a frame's list, in the pass `rates.list`. With no rate image it has every pixel.
    pub fn update(
        &mut self,
        plan: &mut Plan,
        rates: Option<&RateImage>,
        edges: &Edges,
    ) -> Result<SampleList, Error> {
        let grid = rates.map_or(self.newest.grid, RateImage::grid);
        require(grid.size() == self.newest.size(), "the rate image is for another size")?;
        require(edges.depth_tolerance >= 0.0, "the depth tolerance must not be negative")?;
        std::mem::swap(&mut self.newest.blocks, &mut self.newest.earlier_blocks);
        self.newest.follows_gaze = rates.is_some_and(|rates| rates.follows_gaze);
        let params = SampleParams {
            grid: grid.params(),
            has_rates: rates.is_some().into(),
            has_depth: edges.depth.is_some().into(),
            has_materials: edges.materials.is_some().into(),
            far_depth: edges.far_depth,
            depth_tolerance: edges.depth_tolerance,
            ..bytemuck::Zeroable::zeroed()
        };
        let blocks = block_count(grid.size());
        plan.pass("rates.list");
        plan.dispatch(&FIND_EDGES)
            .params(&params)
            .bind("rates", rates.map_or(self.no_rates, RateImage::buffer))
            .bind("depth", edges.depth.unwrap_or(self.no_depth))
            .bind("materials", edges.materials.unwrap_or(self.no_materials))
            .bind("blocks_out", self.cells)
            .bind("list", self.newest.list)
            .run(Groups::image(blocks, EDGE_GROUP));
        plan.dispatch(&LIST_SAMPLES)
            .params(&params)
            .bind("cells", self.cells)
            .bind("blocks_out", self.newest.blocks)
            .bind("list", self.newest.list)
            .run(Groups::image(blocks, LIST_GROUP));
        Ok(self.newest)
    }

    /// Releases its buffers and textures.
    pub fn free(self, plan: &mut Plan) {
        let Self { newest, cells, no_rates, no_depth, no_materials } = self;
        [newest.list, no_rates].into_iter().for_each(|buffer| plan.free(buffer));
        for texture in [newest.blocks, newest.earlier_blocks, cells, no_depth, no_materials] {
            plan.free(texture);
        }
    }
}

fn block_count(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(BLOCK))
}

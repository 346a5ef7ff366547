//! Exact distance in a narrow band, made a tile at a time.
//!
//! 1. The triangles that may reach each cell of 4³ voxels are counted.
//! 2. A cell that has some, or that is only partly inside, gets a brick and room for their list.
//! 3. The lists are filled, and cut into segments that each take one thread.
//! 4. The least distances get their signs, which are those of [`Fill::Inside`](crate::Fill::Inside).

use glam::{UVec2, UVec3, Vec3};
use voxlight_plan::{
    Binding, Buffer, FOLD, Groups, Kernel, Module, Plan, SUBMISSION_STEPS, shared_struct, wgsl,
};
use voxlight_scene::{BandGrid, BitGrid, Brick, GridLayout};

use super::inside::vote_bytes;
use super::scatter::{BATCH, Faces, Pass, SCATTER, Scatter, ScatterKernels, Target};
use super::{SIGN, STEP_BYTES, Voxelizer, check_target, part_of, slabs};
use crate::mesh::Batch;
use crate::mesh::stretch::Runs;
use crate::{GpuMesh, NEAREST, VoxelError};

/// In voxels: the most for a band's half-width and half the thickness together. The work for each
/// triangle grows with its cube.
pub const MAX_BAND: f64 = 64.0;

const BRICK_THREADS: u32 = 64;
/// The most triangles that one thread measures.
const SEGMENT: u32 = 32;
/// What they take, in the steps of [`Plan::foresee`].
const SEGMENT_STEPS: f32 = 8.0 * SEGMENT as f32;
const BRICK_BYTES: u64 = 4 * Brick::SIDE.pow(3) as u64;
/// Bricks are read back this many at a time, so that they are never in memory twice.
const READ_BRICKS: u32 = 1 << 15;

shared_struct! {
    struct ListParams {
        scatter: Scatter,
        /// In cells.
        reach: f32,
        row_cells: u32,
        padding: UVec2,
    }
}

shared_struct! {
    struct BrickParams {
        dims: UVec3,
        /// Cells along x, with those that pad a row to whole words of voxels.
        row_cells: u32,
        /// The tile's, relative to the mesh's anchor.
        origin: Vec3,
        scale: f32,
        slice_rows: u32,
        first_thread: u32,
        threads: u32,
        /// In voxels: nothing farther is measured.
        reach: f32,
        voxel_size: f32,
        half_thickness: f32,
        band: f32,
        is_signed: u32,
        padding: UVec3,
        is_closed: u32,
    }
}

shared_struct! {
    struct BrickRecord {
        cell: u32,
        first_segment: u32,
        segments: u32,
        padding: u32,
        /// A bit for each voxel.
        inside: UVec2,
    }
}

static LISTS: Module = wgsl!("brick_lists.wgsl");
static COUNTED_LISTS: Module = Module::new("const FILLS = false;").imports(&[&LISTS]);
static FILLED_LISTS: Module = Module::new("const FILLS = true;").imports(&[&LISTS]);
static BRICKS: Module = wgsl!("bricks.wgsl");
pub(crate) static COUNT: ScatterKernels = ScatterKernels::new(&COUNTED_LISTS);
pub(crate) static FILL: ScatterKernels = ScatterKernels::new(&FILLED_LISTS);
pub(crate) static PLACE: Kernel = Kernel::new("place_bricks", &BRICKS);
pub(crate) static OPEN: Kernel = Kernel::new("open_lists", &BRICKS);
pub(crate) static MEASURE: Kernel = Kernel::new("measure_bricks", &BRICKS);
pub(crate) static FINISH: Kernel = Kernel::new("finish_bricks", &BRICKS);

/// Whole rows of a grid along x, and the buffers that its steps share.
struct Tile<'a> {
    mesh: &'a GpuMesh,
    layout: GridLayout,
    /// Its least cell in the grid.
    first_cell: UVec3,
    params: BrickParams,
    bindings: Vec<Binding>,
}

impl<'a> Tile<'a> {
    fn new(
        mesh: &'a GpuMesh,
        grid: &BandGrid,
        [low, end]: [UVec3; 2],
        half_thickness: f64,
    ) -> Self {
        /// In voxels: what is not measured is surely past the band.
        const SLACK: f64 = 1.0 / 128.0;
        let layout = part_of(grid.layout, low, end);
        let params = BrickParams {
            dims: layout.dims,
            row_cells: 8 * layout.dims.x.div_ceil(32),
            origin: (layout.origin - mesh.anchor).as_vec3(),
            scale: layout.voxel_size.recip() as f32,
            slice_rows: layout.dims.y.div_ceil(Brick::SIDE),
            first_thread: 0,
            threads: 0,
            reach: ((f64::from(grid.band) + half_thickness) / layout.voxel_size + SLACK) as f32,
            voxel_size: layout.voxel_size as f32,
            half_thickness: half_thickness as f32,
            band: grid.band,
            is_signed: mesh.needs.inside.into(),
            padding: UVec3::ZERO,
            is_closed: mesh.winding.closed.into(),
        };
        Self { mesh, layout, first_cell: low / Brick::SIDE, params, bindings: Vec::new() }
    }

    fn cell_count(&self) -> u32 {
        self.params.row_cells * self.params.slice_rows * self.layout.dims.z.div_ceil(Brick::SIDE)
    }

    /// The grid's cell that has this index in the tile.
    fn cell(&self, index: u32) -> UVec3 {
        let (row, BrickParams { row_cells, slice_rows, .. }) =
            (index / self.params.row_cells, self.params);
        self.first_cell + UVec3::new(index % row_cells, row % slice_rows, row / slice_rows)
    }

    fn bind(&mut self, names: &[&'static str], buffer: Buffer) -> Buffer {
        self.bindings.extend(names.iter().map(|&name| (name, buffer.into())));
        buffer
    }

    fn run(&self, plan: &mut Plan, kernel: &'static Kernel, threads: std::ops::Range<u32>) {
        let params = BrickParams {
            first_thread: threads.start,
            threads: threads.len() as u32,
            ..self.params
        };
        let dispatch = plan.dispatch(kernel).params(&params).bind_all(&self.bindings);
        dispatch.run(Groups::folded(params.threads.div_ceil(BRICK_THREADS)));
    }
}

impl Voxelizer {
    /// Makes the distances within `band` voxels of the surface.
    ///
    /// What a tile needs is known only part of the way through it. So `run` has to run the plan and
    /// wait for its readbacks. It is told the share of the grid that is done.
    pub fn band<E: From<VoxelError>>(
        &mut self,
        plan: &mut Plan,
        mesh: &GpuMesh,
        layout: GridLayout,
        band: f64,
        mut run: impl FnMut(&mut Plan, f64) -> Result<(), E>,
    ) -> Result<BandGrid, E> {
        check_target(mesh, layout)?;
        let half_thickness = mesh.field()?.thickness / 2.0;
        check_band(band, half_thickness / layout.voxel_size)?;
        let mut grid = BandGrid {
            layout,
            band: (band * layout.voxel_size) as f32,
            is_signed: mesh.needs.inside || half_thickness > 0.0,
            bricks: Vec::new(),
            inside: BitGrid::empty(BandGrid::cells(layout)),
        };
        let rows = self.slab_depth(vote_bytes(mesh, layout.dims.x), 16)?;
        let (mut tiles, mut done) = (vec![[UVec3::ZERO, layout.dims]], 0.0);
        while let Some(corners @ [low, end]) = tiles.pop() {
            let size = end - low;
            if size.y * size.z > rows {
                tiles.extend(split(corners, 2)?);
                continue;
            }
            let mut tile = Tile::new(mesh, &grid, corners, half_thickness);
            let mut read = |plan: &mut Plan, ranges: &[(Buffer, u64, u64)]| {
                let readbacks: Vec<_> = ranges
                    .iter()
                    .map(|&(it, start, end)| plan.read_buffer(it, start..end))
                    .collect();
                run(plan, done).map(|()| readbacks)
            };
            let [totals, inside_cells, records] = self.place_bricks(plan, &mut tile);
            let placed =
                read(plan, &[(totals, 0, 8), (inside_cells, 0, (tile.cell_count() / 2).into())])?;
            let [bricks, segments]: [u32; 2] = bytemuck::pod_read_unaligned(arrived(&placed[0])?);
            let bytes =
                (BRICK_BYTES * u64::from(bricks)).max(4 * u64::from(SEGMENT) * u64::from(segments));
            if bytes > self.slab_bytes() {
                tiles.extend(split(corners, (bytes / self.slab_bytes()) as u32 + 1)?);
                continue;
            }
            set_inside(&mut grid.inside, &tile, arrived(&placed[1])?);
            let distances = self.measure_bricks(plan, &mut tile, bricks, segments);
            grid.bricks.try_reserve(bricks as usize).map_err(|_| VoxelError::Allocation {
                what: "the band, in main memory,",
                needed: BRICK_BYTES * (grid.bricks.len() as u64 + u64::from(bricks)),
            })?;
            for part in slabs(0..bricks, READ_BRICKS) {
                let range = |buffer, bytes| {
                    (buffer, bytes * u64::from(part.start), bytes * u64::from(part.end))
                };
                let record_bytes = size_of::<BrickRecord>() as u64;
                let part =
                    read(plan, &[range(records, record_bytes), range(distances, BRICK_BYTES)])?;
                add_bricks(&mut grid, &tile, arrived(&part[0])?, arrived(&part[1])?);
            }
            done += f64::from(size.y * size.z) / f64::from(layout.dims.y * layout.dims.z);
        }
        grid.bricks.sort_by_cached_key(|brick| brick.cell.to_array());
        Ok(grid)
    }

    /// The buffers of the totals, of the cells that are inside, and of the bricks' records.
    fn place_bricks(&mut self, plan: &mut Plan, tile: &mut Tile<'_>) -> [Buffer; 3] {
        plan.pass("band");
        let (mesh, layout, cells) = (tile.mesh, tile.layout, u64::from(tile.cell_count()));
        tile.bind(
            &["inside"],
            self.signs(plan, &Target { mesh, layout, slices: 0..layout.dims.z }),
        );
        let cursors = self.spare[0].filled(plan, "list cursors", 4 * cells, 0);
        tile.bind(&["cursors", "new_cursors", "cursor_quads"], cursors);
        let totals = tile.bind(&["totals", "listed"], self.spare[1].filled(plan, "totals", 8, 0));
        let inside_cells = self.spare[2].get(plan, "inside cells", cells / 2);
        let records =
            self.spare[3].get(plan, "brick records", size_of::<BrickRecord>() as u64 * cells);
        tile.bind(&["inside_cells"], inside_cells);
        tile.bind(&["records", "new_records"], records);
        mesh.boundary.iter().for_each(|batch| self.list(plan, tile, &COUNT, batch));
        plan.foresee(12.0 * cells as f32 / STEP_BYTES);
        tile.run(plan, &PLACE, 0..tile.cell_count() / 8);
        [totals, inside_cells, records]
    }

    /// The buffer of the bricks' distances.
    fn measure_bricks(
        &mut self,
        plan: &mut Plan,
        tile: &mut Tile<'_>,
        bricks: u32,
        segments: u32,
    ) -> Buffer {
        plan.pass("band");
        let (bytes, none) = (BRICK_BYTES * u64::from(bricks), tile.params.reach.powi(2).to_bits());
        plan.foresee(3.0 * bytes as f32 / STEP_BYTES);
        // The votes have been counted, and their buffer is about as large.
        let distances = self.votes.filled(plan, "brick distances", bytes, none);
        tile.bind(&["squares", "rows"], distances);
        let owners = self.spare[1].get(plan, "segment owners", 4 * u64::from(segments));
        tile.bind(&["owners", "new_owners"], owners);
        let listed = self.spare[2].get(plan, "brick lists", 4 * u64::from(SEGMENT * segments));
        tile.bind(&["listed"], listed);
        for batch in tile.mesh.boundary.iter().filter(|_| segments > 0) {
            tile.bindings.extend(batch.bindings());
            tile.run(plan, &OPEN, 0..bricks);
            self.list(plan, tile, &FILL, batch);
            for part in slabs(0..segments, (SUBMISSION_STEPS / SEGMENT_STEPS) as u32) {
                plan.foresee(SEGMENT_STEPS * part.len() as f32);
                tile.run(plan, &MEASURE, part);
            }
        }
        tile.run(plan, &FINISH, 0..Brick::SIDE * bricks);
        distances
    }

    fn list(
        &mut self,
        plan: &mut Plan,
        tile: &Tile<'_>,
        kernels: &'static ScatterKernels,
        batch: &Batch,
    ) {
        let (layout, reach) =
            (BandGrid::cells(tile.layout), tile.params.reach / Brick::SIDE as f32);
        let across = 2.0 * reach + 0.75;
        let runs = Runs([across.powi(3), 1.5 * across.powi(2), across / 2.0]);
        let faces = Faces::Boundary { reach: reach + 1.0 };
        let pass = Pass { kernels, bindings: &tile.bindings, faces, runs };
        let target = Target { mesh: tile.mesh, layout, slices: 0..layout.dims.z };
        let row_cells = tile.params.row_cells;
        let params = |scatter| ListParams { scatter, reach, row_cells, padding: UVec2::ZERO };
        self.scatterer.run_batch(plan, &target, &pass, batch, params);
    }
}

/// Both lengths are in voxels.
fn check_band(band: f64, half_thickness: f64) -> Result<(), VoxelError> {
    if band > 0.0 && band + half_thickness <= MAX_BAND {
        return Ok(());
    }
    Err(VoxelError::Invalid(
        "a band must be above 0 and, with half the thickness, at most 64 voxels",
    ))
}

/// Cuts a tile into about `count`, across the longer of y and z. Lines for the signs go through the
/// whole mesh however thin a tile is, so a square one needs the fewest.
fn split([low, end]: [UVec3; 2], count: u32) -> Result<Vec<[UVec3; 2]>, VoxelError> {
    let axis = (end - low).with_x(0).max_position();
    let cells = (end[axis] - low[axis]).div_ceil(Brick::SIDE);
    if cells == 1 {
        let advice = "too many triangles are near one row of the band's voxels; use a finer grid";
        return Err(VoxelError::Invalid(advice));
    }
    let part = |range: std::ops::Range<u32>| {
        let mut corners = [low, end];
        (corners[0][axis], corners[1][axis]) = (range.start, range.end);
        corners
    };
    Ok(slabs(low[axis]..end[axis], Brick::SIDE * cells.div_ceil(count)).map(part).collect())
}

fn arrived(readback: &voxlight_plan::Readback) -> Result<&[u8], VoxelError> {
    readback.bytes().ok_or(VoxelError::Invalid("the plan has to be run and waited for"))
}

fn set_inside(inside: &mut BitGrid, tile: &Tile<'_>, words: &[u8]) {
    let (row_words, rows) = (inside.row_words(), inside.layout.dims.y as usize);
    for (&word, index) in words.as_chunks().0.iter().zip(0..).filter(|(word, _)| **word != [0; 4]) {
        let [x, y, z] = tile.cell(8 * index).as_usizevec3().into();
        inside.words[(z * rows + y) * row_words + x / 32] |= u32::from_ne_bytes(word) << (x % 32);
    }
}

/// Leaves out those that the triangles in their lists did not reach after all.
fn add_bricks(grid: &mut BandGrid, tile: &Tile<'_>, records: &[u8], distances: &[u8]) {
    let records = records.chunks_exact(size_of::<BrickRecord>());
    for (record, distances) in records.zip(distances.chunks_exact(BRICK_BYTES as usize)) {
        let cell = tile.cell(bytemuck::pod_read_unaligned::<BrickRecord>(record).cell);
        let brick = Brick { cell, distances: bytemuck::pod_read_unaligned(distances) };
        let is_needed = brick.distances != [[[grid.background(cell); 4]; 4]; 4];
        grid.bricks.extend(is_needed.then_some(brick));
    }
}

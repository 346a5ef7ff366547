//! Signed distance to a mesh.
//!
//! Voxels in a band around the surface measure the triangles themselves. The nearest points that
//! they find are flooded through a grid of half the resolution, and every other voxel measures to
//! the best of those around it. The sign is that of [`Fill::Inside`](crate::Fill::Inside).
//!
//! Each tile is flooded by itself. The way to a nearest point outside it leads through a face, at
//! which that point is nearest too. So exact searches from its faces bring in all the rest.

use std::ops::Range;

use glam::{IVec3, UVec2, UVec3, Vec3};
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_scene::GridLayout;

use super::inside::vote_bytes;
use super::scatter::{Faces, Pass, SCATTER, ScatterKernels, Target};
use super::{SIGN, STEP_BYTES, Slab, Voxelizer, check_target, part_of, slabs};
use crate::mesh::stretch::Runs;
use crate::search::{Forest, MOST_QUERIES, PACKET, QUERY};
use crate::{GpuMesh, NEAREST, VoxelError};

const FLOOD_X: u32 = 16;
const FLOOD_Y: u32 = 4;
const FLOOD_Z: u32 = 2;
const FLOOD_THREADS: UVec3 = UVec3::new(FLOOD_X, FLOOD_Y, FLOOD_Z);
/// A node's point is at its finest within half of this from a tile's middle.
const LONGEST_TILE: u32 = 8192;
const NODE_BYTES: u64 = 8;
/// A pass over nodes reads 27 of them for eight voxels, mostly from the cache.
const VOXEL_STEPS: f32 = 1.0 / 8.0;

shared_struct! {
    struct FloodParams {
        /// The tile's.
        dims: IVec3,
        /// The first slice that the band holds.
        band_slice: i32,
        /// The voxels to work on, from an even one.
        low: IVec3,
        jump: i32,
        end: IVec3,
        voxel_size: f32,
        half_thickness: f32,
        is_signed: u32,
        is_closed: u32,
        apron: i32,
    }
}

shared_struct! {
    struct FaceParams {
        /// The tile's, as is the origin.
        dims: IVec3,
        axis: u32,
        /// This and the two lengths are in the forest's space.
        origin: Vec3,
        voxel_size: f32,
        reach: f32,
        /// The face's nodes are this far along the axis from the apron's first.
        layer: i32,
        row_packets: u32,
        first_packet: u32,
        padding: UVec2,
        apron: i32,
        queries: u32,
    }
}

static BAND_KEY: Module = wgsl!("band_key.wgsl");
static BAND_MODULE: Module = wgsl!("band.wgsl");
static NODE: Module = wgsl!("node.wgsl");
static FACES: Module = wgsl!("tile_faces.wgsl");
static FLOOD_MODULE: Module = wgsl!("flood.wgsl");
pub(crate) static BAND: ScatterKernels = ScatterKernels::new(&BAND_MODULE);
pub(crate) static SEED: Kernel = Kernel::new("seed_nodes", &FLOOD_MODULE);
pub(crate) static FLOOD: Kernel = Kernel::new("flood_nodes", &FLOOD_MODULE);
pub(crate) static WRITE: Kernel = Kernel::new("write_distances", &FLOOD_MODULE);
pub(crate) static ASK_FOR_FACE: Kernel = Kernel::new("ask_for_face", &FACES);
pub(crate) static SEED_FACE: Kernel = Kernel::new("seed_face", &FACES);

/// Whole slices of a grid, whose nodes fit one buffer.
struct Tile<'a> {
    mesh: &'a GpuMesh,
    layout: GridLayout,
    half_thickness: f64,
    /// The buffer of nearest points, and which slices it holds now.
    band: Option<(Buffer, Range<u32>)>,
}

impl Tile<'_> {
    /// The side and the axis of each face beyond which the mesh goes on.
    fn open_faces(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        /// In voxels: less than a node's coordinates can tell apart.
        const SLACK: f64 = 1.0 / 256.0;
        let slack = self.half_thickness + SLACK * self.layout.voxel_size;
        let (tile, mesh) = (self.layout.bounds(), self.mesh.bounds);
        let beyond = [tile.min - mesh.min, mesh.max - tile.max];
        let faces = (0..2).flat_map(|side| (0..3).map(move |axis| (side, axis)));
        faces.filter(move |&(side, axis)| beyond[side][axis] > slack)
    }

    /// Layers of nodes round the tile, which hold what lies beyond its open faces. A tile with none
    /// has all its points at their finest.
    fn apron(&self) -> u32 {
        let is_long = self.layout.dims.max_element() > LONGEST_TILE / 2;
        (is_long || self.open_faces().next().is_some()).into()
    }

    fn node_dims(&self) -> UVec3 {
        node_dims(self.layout.dims, self.apron())
    }

    /// As [`Self::nodes_between`], for whole slices and the apron round them.
    fn nodes_around(&self, plan: &mut Plan, slices: &Range<u32>) -> (FloodParams, Groups) {
        let (dims, mut low) = (self.layout.dims, IVec3::splat(-2 * self.apron() as i32));
        let mut end = low + 2 * self.node_dims().as_ivec3();
        if slices.start > 0 {
            low.z = slices.start as i32;
        }
        if slices.end < dims.z {
            end.z = slices.end as i32;
        }
        self.nodes_between(plan, low, end)
    }

    /// Parameters and workgroups for the next dispatch, over the nodes of the voxels from `low` to
    /// before `end`.
    fn nodes_between(&self, plan: &mut Plan, low: IVec3, end: IVec3) -> (FloodParams, Groups) {
        plan.foresee(VOXEL_STEPS * (end - low).as_vec3().element_product());
        let params = FloodParams {
            dims: self.layout.dims.as_ivec3(),
            band_slice: self.band.as_ref().map_or(0, |(_, slices)| slices.start as i32),
            low,
            jump: 0,
            end,
            voxel_size: self.layout.voxel_size as f32,
            half_thickness: self.half_thickness as f32,
            is_signed: self.mesh.needs.inside.into(),
            is_closed: self.mesh.winding.closed.into(),
            apron: self.apron() as i32,
        };
        (
            params,
            Groups::Direct(((end - low).as_uvec3() + 2 * FLOOD_THREADS - 1) / (2 * FLOOD_THREADS)),
        )
    }
}

/// As `node.wgsl` has them.
fn node_dims(dims: UVec3, apron: u32) -> UVec3 {
    (dims + 1) / 2 + 2 * apron
}

impl Voxelizer {
    /// Plans one `f32` a voxel, laid out as
    /// [`DistanceGrid::distances`](voxlight_scene::DistanceGrid::distances).
    pub fn distance<E: From<VoxelError>>(
        &mut self,
        plan: &mut Plan,
        mesh: &GpuMesh,
        layout: GridLayout,
        take: impl FnMut(&mut Plan, Slab) -> Result<(), E>,
    ) -> Result<(), E> {
        self.distance_within(plan, mesh, layout, f64::INFINITY, take)
    }

    /// As [`Self::distance`], where a distance past `reach` voxels need only be past it.
    pub(crate) fn distance_within<E: From<VoxelError>>(
        &mut self,
        plan: &mut Plan,
        mesh: &GpuMesh,
        layout: GridLayout,
        reach: f64,
        mut take: impl FnMut(&mut Plan, Slab) -> Result<(), E>,
    ) -> Result<(), E> {
        check_target(mesh, layout)?;
        let half_thickness = mesh.field()?.thickness / 2.0;
        let forest = mesh.forest.as_ref();
        let forest = forest.ok_or(VoxelError::Invalid("the mesh was uploaded only for a band"))?;
        let dims = layout.dims;
        if dims.x.max(dims.y) > LONGEST_TILE {
            return Err(
                VoxelError::Invalid("dense distances may span 8192 voxels on x and y").into()
            );
        }
        // The band has a slice beyond each end.
        let row_bytes = (4 * u64::from(dims.x)).max(vote_bytes(mesh, dims.x));
        let depth = (self.slab_depth(row_bytes * u64::from(dims.y), 4)? - 2) & !1;
        let layer_bytes = NODE_BYTES * u64::from(node_dims(dims, 1).truncate().element_product());
        let tile_depth = (2 * (self.slab_depth(layer_bytes, 3)? - 2)).min(LONGEST_TILE);
        for tile_slices in slabs(0..dims.z, tile_depth) {
            let part = part_of(layout, UVec3::Z * tile_slices.start, dims.with_z(tile_slices.end));
            let mut tile = Tile { mesh, layout: part, half_thickness, band: None };
            let reach = reach * layout.voxel_size + half_thickness;
            let nodes = self.flood(plan, &mut tile, forest, reach, depth);
            for slices in slabs(tile_slices.clone(), depth) {
                plan.pass("distance");
                let [low, end] = [slices.start, slices.end].map(|z| z - tile_slices.start);
                let band = self.band_of(plan, &mut tile, low..end);
                let target = Target { mesh, layout, slices };
                let inside = self.signs(plan, &target);
                let bytes = 4 * target.rows() * u64::from(dims.x);
                let buffer = self.spare[3].get(plan, "distances", bytes);
                let (params, groups) =
                    tile.nodes_between(plan, IVec3::Z * low as i32, dims.with_z(end).as_ivec3());
                let dispatch = plan.dispatch(&WRITE).params(&params).bind("distances", buffer);
                dispatch.bind("band", band).bind("nodes", nodes).bind("inside", inside).run(groups);
                take(plan, Slab { slices: target.slices, buffer, bytes })?;
            }
        }
        Ok(())
    }

    /// The buffer of nodes, each with its nearest point if that is within `reach`, in mesh units.
    fn flood(
        &mut self,
        plan: &mut Plan,
        tile: &mut Tile<'_>,
        forest: &Forest,
        reach: f64,
        depth: u32,
    ) -> Buffer {
        let dims = tile.layout.dims;
        let bytes = NODE_BYTES * tile.node_dims().as_u64vec3().element_product();
        plan.pass("distance");
        let [mut nodes, mut next] = [1, 2].map(|i| self.spare[i].get(plan, "nodes", bytes));
        for slices in slabs(0..dims.z, depth) {
            let band = self.band_of(plan, tile, slices.clone());
            let (params, groups) = tile.nodes_around(plan, &slices);
            let dispatch = plan.dispatch(&SEED).params(&params);
            dispatch.bind("band", band).bind("next_nodes", nodes).run(groups);
        }
        self.seed_faces(plan, tile, forest, reach, nodes);
        let halving = (0..dims.max_element().div_ceil(2).next_power_of_two().ilog2()).rev();
        // One flood can miss the far end of a thin Voronoi cell by most of a voxel. A second mends it.
        for jump_bits in halving.clone().chain(halving) {
            for slices in slabs(0..dims.z, depth) {
                let (params, groups) = tile.nodes_around(plan, &slices);
                let dispatch =
                    plan.dispatch(&FLOOD).params(&FloodParams { jump: 1 << jump_bits, ..params });
                dispatch.bind("nodes", nodes).bind("next_nodes", next).run(groups);
            }
            (nodes, next) = (next, nodes);
        }
        nodes
    }

    /// Seeds the apron on the open faces.
    fn seed_faces(
        &mut self,
        plan: &mut Plan,
        tile: &Tile<'_>,
        forest: &Forest,
        reach: f64,
        nodes: Buffer,
    ) {
        let (&Tile { mesh, layout, .. }, node_dims) = (tile, tile.node_dims());
        let scale = f64::from(forest.scale);
        for (side, axis) in tile.open_faces() {
            let row_packets = node_dims[(axis + 1) % 3].div_ceil(4);
            let packets = row_packets * node_dims[(axis + 2) % 3].div_ceil(2);
            for part in slabs(0..packets, MOST_QUERIES / PACKET) {
                let params = FaceParams {
                    dims: layout.dims.as_ivec3(),
                    axis: axis as u32,
                    origin: ((layout.origin - mesh.anchor) * scale).as_vec3(),
                    voxel_size: (layout.voxel_size * scale) as f32,
                    // A voxel may be nearer than its node.
                    reach: ((reach + 4.0 * layout.voxel_size) * scale).min(1e17) as f32,
                    layer: side as i32 * (node_dims[axis] as i32 - 1),
                    row_packets,
                    first_packet: part.start,
                    padding: UVec2::ZERO,
                    apron: 1,
                    queries: PACKET * part.len() as u32,
                };
                let queries = self.searcher.queries(plan, params.queries);
                let run = |plan: &mut Plan, kernel| {
                    let dispatch = plan.dispatch(kernel).params(&params).bind("next_nodes", nodes);
                    dispatch.bind("queries", queries.buffer).run(queries.groups());
                };
                run(plan, &ASK_FOR_FACE);
                self.searcher.find_closest(plan, forest, queries);
                run(plan, &SEED_FACE);
            }
        }
    }

    /// Makes the band hold `slices` of the tile and one beyond each end, unless it does already.
    fn band_of(&mut self, plan: &mut Plan, tile: &mut Tile<'_>, slices: Range<u32>) -> Buffer {
        let slices = slices.start.saturating_sub(1)..tile.layout.dims.z.min(slices.end + 1);
        if let Some((band, held)) = &tile.band
            && held.start <= slices.start
            && slices.end <= held.end
        {
            return *band;
        }
        let target = Target { mesh: tile.mesh, layout: tile.layout, slices };
        let bytes = 4 * u64::from(tile.layout.dims.x) * target.rows();
        plan.foresee(bytes as f32 / STEP_BYTES);
        let band = self.spare[0].filled(plan, "distance band", bytes, u32::MAX);
        let (runs, bindings) = (Runs([90.0, 45.0, 3.0]), &[("band", band.into())]);
        let pass = Pass { kernels: &BAND, bindings, faces: Faces::Boundary { reach: 4.0 }, runs };
        self.scatterer.run(plan, &target, pass, |scatter| scatter);
        tile.band = Some((band, target.slices));
        band
    }
}

//! Signed distance to a mesh.
//!
//! Voxels in a band around the surface measure the triangles themselves. The nearest points that
//! they find are flooded through a grid of half the resolution, and every other voxel measures to
//! the best of those around it. The sign is that of [`Fill::Inside`](crate::Fill::Inside).

use std::ops::Range;

use glam::{DVec3, IVec3, UVec3};
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, Shared, shared_struct};
use voxlight_scene::GridLayout;

use super::scatter::{Pass, SCATTER, ScatterKernels, Target};
use super::{STEP_BYTES, Slab, Voxelizer, slabs};
use crate::fit::{check_dims, check_layout};
use crate::mesh::stretch::Runs;
use crate::{GpuMesh, VoxelError};

const FLOOD_THREADS: UVec3 = UVec3::new(16, 4, 2);
/// Half the range of a node's coordinates, which leaves room for the point that means none.
const LONGEST_DOMAIN: u32 = 8192;
const NODE_BYTES: u64 = 8;
/// A pass over nodes reads 27 of them for eight voxels, mostly from the cache.
const VOXEL_STEPS: f32 = 1.0 / 8.0;

shared_struct! {
    struct FloodParams {
        /// The domain's.
        dims: IVec3,
        /// The first slice that the band holds.
        band_slice: i32,
        /// The voxels to work on, from an even one.
        low: IVec3,
        jump: i32,
        end: IVec3,
        voxel_size: f32,
    }
}

static BAND_KEY: Module = Module::new(include_str!("band_key.wgsl"));
static BAND_MODULE: Module = Module::new(include_str!("band.wgsl")).imports(&[&SCATTER, &BAND_KEY]);
static FLOOD_MODULE: Module = Module::new(include_str!("flood.wgsl"))
    .imports(&[&BAND_KEY])
    .structs(&[FloodParams::LAYOUT])
    .constants(&[
        ("FLOOD_X", FLOOD_THREADS.x),
        ("FLOOD_Y", FLOOD_THREADS.y),
        ("FLOOD_Z", FLOOD_THREADS.z),
    ]);
pub(crate) static BAND: ScatterKernels = ScatterKernels::new(&BAND_MODULE);
pub(crate) static SEED: Kernel = Kernel::new("seed_nodes", &FLOOD_MODULE);
pub(crate) static FLOOD: Kernel = Kernel::new("flood_nodes", &FLOOD_MODULE);
pub(crate) static WRITE: Kernel = Kernel::new("write_distances", &FLOOD_MODULE);

/// The grid, grown to hold the parts of the mesh that it cuts off and that may still be nearest.
struct Domain<'a> {
    mesh: &'a GpuMesh,
    layout: GridLayout,
    /// Where the grid starts in it. Even on each axis.
    offset: UVec3,
    /// The buffer of nearest points, and which slices it holds now.
    band: Option<(Buffer, Range<u32>)>,
}

impl<'a> Domain<'a> {
    /// Leaves out what is farther than `reach` voxels from the grid.
    fn new(mesh: &'a GpuMesh, grid: GridLayout, reach: f64) -> Result<Self, VoxelError> {
        /// In voxels: less than a node's coordinates can tell apart.
        const SLACK: f64 = 1.0 / 256.0;
        let size = grid.dims.as_dvec3();
        let in_voxels = |point: DVec3| (point - grid.origin) / grid.voxel_size;
        // No voxel is farther from the mesh than from any one point of it.
        let to_farthest_corner = |point: DVec3| point.max(size - point).length();
        let points = mesh.some_points.iter().map(|&point| in_voxels(point));
        let reach = points.map(to_farthest_corner).fold(reach, f64::min);
        let beyond = |length: DVec3| (length - SLACK).clamp(DVec3::ZERO, DVec3::splat(reach));
        let offset = (beyond(-in_voxels(mesh.bounds.min)) / 2.0).ceil() * 2.0;
        let dims = offset + size + beyond(in_voxels(mesh.bounds.max) - size).ceil();
        check_dims(dims)?;
        let origin = grid.origin - offset * grid.voxel_size;
        let layout = GridLayout { dims: dims.as_uvec3(), origin, ..grid };
        Ok(Self { mesh, layout, offset: offset.as_uvec3(), band: None })
    }

    fn slice_bytes(&self) -> u64 {
        4 * u64::from(self.layout.dims.x) * u64::from(self.layout.dims.y)
    }

    /// Parameters and workgroups for the next dispatch, over the nodes of the voxels from `low` to
    /// before `end`.
    fn nodes_between(&self, plan: &mut Plan, low: UVec3, end: UVec3) -> (FloodParams, Groups) {
        plan.foresee(VOXEL_STEPS * (end - low).as_vec3().element_product());
        let params = FloodParams {
            dims: self.layout.dims.as_ivec3(),
            band_slice: self.band.as_ref().map_or(0, |(_, slices)| slices.start as i32),
            low: low.as_ivec3(),
            jump: 0,
            end: end.as_ivec3(),
            voxel_size: self.layout.voxel_size as f32,
        };
        (params, Groups::Direct((end - low + 2 * FLOOD_THREADS - 1) / (2 * FLOOD_THREADS)))
    }
}

impl Voxelizer {
    /// Plans one `f32` a voxel, laid out as
    /// [`DistanceGrid::distances`](voxlight_scene::DistanceGrid::distances).
    ///
    /// One buffer has to hold a byte for each voxel of the grid, grown to take in the mesh near it.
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
        check_layout(layout)?;
        if !mesh.needs.inside {
            return Err(VoxelError::NotPrepared("inside").into());
        }
        if mesh.bounds.is_empty() {
            return Err(VoxelError::NoTriangles.into());
        }
        let mut domain = Domain::new(mesh, layout, reach)?;
        // Seeding reads a slice beyond each end. Rows of votes are padded to 32 voxels.
        let slice_bytes = domain.slice_bytes().max(32 * u64::from(layout.dims.y));
        let depth = (self.slab_depth(slice_bytes, 4)? - 2) & !1;
        let nodes = self.flood(plan, &mut domain, depth)?;
        for slices in slabs(0..layout.dims.z, depth) {
            plan.pass("distance");
            let low = domain.offset + UVec3::Z * slices.start;
            let end = domain.offset + layout.dims.with_z(slices.end);
            let band = self.band(plan, &mut domain, low.z..end.z);
            let target = Target { mesh, layout, slices };
            let inside_bytes = 4 * target.rows() * u64::from(target.row_words());
            let inside = self.bits.get(plan, "voxel bits", inside_bytes);
            self.write_inside(plan, &target, inside);
            let bytes = 4 * target.rows() * u64::from(layout.dims.x);
            let buffer = self.spare[3].get(plan, "distances", bytes);
            let (params, groups) = domain.nodes_between(plan, low, end);
            let dispatch = plan.dispatch(&WRITE).params(&params).bind("distances", buffer);
            dispatch.bind("band", band).bind("nodes", nodes).bind("inside", inside).run(groups);
            take(plan, Slab { slices: target.slices, buffer, bytes })?;
        }
        Ok(())
    }

    /// The buffer of nodes, each with its nearest point.
    fn flood(
        &mut self,
        plan: &mut Plan,
        domain: &mut Domain<'_>,
        depth: u32,
    ) -> Result<Buffer, VoxelError> {
        let dims = domain.layout.dims;
        let node_dims = (dims + 1) / 2;
        let bytes = NODE_BYTES * node_dims.as_u64vec3().element_product();
        let what = "the GPU buffer of nearest points, for the grid and the mesh around it,";
        VoxelError::check_memory(what, bytes, self.max_buffer_bytes)?;
        if dims.max_element() > LONGEST_DOMAIN {
            return Err(VoxelError::Invalid("a distance grid and its mesh may span 8192 voxels"));
        }
        plan.pass("distance");
        let [mut nodes, mut next] = [1, 2].map(|i| self.spare[i].get(plan, "nodes", bytes));
        for slices in slabs(0..dims.z, depth) {
            let around = slices.start.saturating_sub(1)..dims.z.min(slices.end + 1);
            let band = self.band(plan, domain, around);
            let (params, groups) =
                domain.nodes_between(plan, UVec3::Z * slices.start, dims.with_z(slices.end));
            let dispatch = plan.dispatch(&SEED).params(&params);
            dispatch.bind("band", band).bind("next_nodes", nodes).run(groups);
        }
        let halving = (0..node_dims.max_element().next_power_of_two().ilog2()).rev();
        // One flood can miss the far end of a thin Voronoi cell by most of a voxel. A second mends it.
        for jump_bits in halving.clone().chain(halving) {
            for slices in slabs(0..dims.z, depth) {
                let (params, groups) =
                    domain.nodes_between(plan, UVec3::Z * slices.start, dims.with_z(slices.end));
                let dispatch =
                    plan.dispatch(&FLOOD).params(&FloodParams { jump: 1 << jump_bits, ..params });
                dispatch.bind("nodes", nodes).bind("next_nodes", next).run(groups);
            }
            (nodes, next) = (next, nodes);
        }
        Ok(nodes)
    }

    /// Makes the band hold `slices` of the domain, unless it does already.
    fn band(&mut self, plan: &mut Plan, domain: &mut Domain<'_>, slices: Range<u32>) -> Buffer {
        if let Some((band, held)) = &domain.band
            && held.start <= slices.start
            && slices.end <= held.end
        {
            return *band;
        }
        let bytes = domain.slice_bytes() * slices.len() as u64;
        plan.foresee(bytes as f32 / STEP_BYTES);
        let band = self.spare[0].filled(plan, "distance band", bytes, u32::MAX);
        let target = Target { mesh: domain.mesh, layout: domain.layout, slices };
        let runs = Runs([90.0, 45.0, 3.0]);
        let pass =
            Pass { kernels: &BAND, bindings: &[("band", band.into())], with_caps: false, runs };
        self.scatterer.run(plan, &target, pass, |scatter| scatter);
        domain.band = Some((band, target.slices));
        band
    }
}

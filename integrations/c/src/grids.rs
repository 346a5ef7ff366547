//! Voxel and distance grids, made by the host's device.

use std::collections::VecDeque;

use bytemuck::{CheckedBitPattern, Pod};
use voxlight::plan::{Plan, Readback};
use voxlight::scene::{BitGrid, DistanceGrid, GridLayout, VoxelGrid};
use voxlight::voxel::{
    Attributes, Fill, GpuMesh, GridFit, GridSize, Needs, Slab, Thickness, Triangles, VoxelError,
    Voxelizer,
};

use crate::boundary::{Result, VxStatus, create, handle, input};
use crate::context::VxContext;
use crate::job::{Output, VxJob, Work};
use crate::math::{VxBounds, VxDVec3, VxUVec3};
use crate::queue::Shared;
use crate::scene::VxScene;

/// All of a grid is on its way back at once, so a host's device makes none larger than this.
const MAX_GRID_BYTES: u64 = 1 << 30;

/// Where a grid sits. Voxel (i, j, k) has its least corner at `origin + voxel_size * (i, j, k)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, CheckedBitPattern)]
pub struct VxGridLayout {
    /// The least corner.
    pub origin: VxDVec3,
    /// The side of a voxel.
    pub voxel_size: f64,
    /// Voxels along each axis.
    pub dims: VxUVec3,
}

/// Which voxels are set.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxFill {
    /// Those on the surface.
    Surface,
    /// Those on the surface and those inside.
    Solid,
    /// Only those whose centre is inside.
    Inside,
}

/// How to fit a grid to a scene, and what to put in it. Zeros and a resolution make a good start.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxGridOptions {
    /// The box to cover, if `has_bounds`.
    pub bounds: VxBounds,
    /// The side of a voxel, if the resolution is 0.
    pub voxel_size: f64,
    /// Voxels along the longest side.
    pub resolution: u32,
    /// Voxels added on every side afterwards.
    pub padding: u32,
    /// Which voxels are set. Distance ignores it.
    pub fill: VxFill,
    /// Whether `bounds` replaces the box around the scene.
    pub has_bounds: bool,
    /// Whether the box is centred in a cubic grid.
    pub cubic: bool,
    /// Whether the surface is only thick enough to part inside from outside.
    pub thin: bool,
    /// Whether to work out colours and normals. Distance ignores it.
    pub attributes: bool,
}

impl From<VxGridLayout> for GridLayout {
    fn from(VxGridLayout { origin, voxel_size, dims }: VxGridLayout) -> Self {
        Self { origin: origin.into(), voxel_size, dims: dims.into() }
    }
}

impl From<GridLayout> for VxGridLayout {
    fn from(GridLayout { origin, voxel_size, dims }: GridLayout) -> Self {
        Self { origin: origin.into(), voxel_size, dims: dims.into() }
    }
}

impl From<VoxelGrid> for Output {
    fn from(VoxelGrid { bits, colors, normals }: VoxelGrid) -> Self {
        Self { layout: bits.layout.into(), bits: bits.words, colors, normals, ..Self::default() }
    }
}

impl From<DistanceGrid> for Output {
    fn from(DistanceGrid { layout, distances }: DistanceGrid) -> Self {
        Self { layout: layout.into(), distances, ..Self::default() }
    }
}

impl VxGridOptions {
    pub(crate) fn fill(&self) -> Fill {
        let thickness = if self.thin { Thickness::Thin } else { Thickness::Conservative };
        match self.fill {
            VxFill::Surface => Fill::Surface(thickness),
            VxFill::Solid => Fill::Solid(thickness),
            VxFill::Inside => Fill::Inside,
        }
    }

    pub(crate) fn for_voxels(&self, scene: &VxScene) -> Result<(Triangles, GridLayout)> {
        self.fit(scene, Needs { inside: self.fill().needs_inside(), attributes: self.attributes })
    }

    pub(crate) fn for_distance(&self, scene: &VxScene) -> Result<(Triangles, GridLayout)> {
        self.fit(scene, Needs { inside: true, attributes: false })
    }

    fn fit(&self, scene: &VxScene, needs: Needs) -> Result<(Triangles, GridLayout)> {
        let size = match self.resolution {
            0 => GridSize::VoxelSize(self.voxel_size),
            voxels => GridSize::Resolution(voxels),
        };
        let bounds = self.has_bounds.then(|| self.bounds.into());
        let triangles = Triangles::near(&scene.0, needs, bounds)?;
        let fit = GridFit { size, bounds, cubic: self.cubic, padding: self.padding };
        let layout = fit.layout(triangles.bounds())?;
        Ok((triangles, layout))
    }
}

/// A grid on its way back, and then its attributes.
struct Gridding {
    voxelizer: Voxelizer,
    mesh: GpuMesh,
    layout: GridLayout,
    /// `None` for distance.
    fill: Option<Fill>,
    wants_attributes: bool,
    slabs: Vec<Readback>,
    attributes: Option<(VoxelGrid, VecDeque<Attributes>)>,
}

impl Gridding {
    fn start(
        shared: &Shared,
        (triangles, layout): (Triangles, GridLayout),
        fill: Option<Fill>,
    ) -> Result<VxJob> {
        let row_words = if fill.is_some() { layout.dims.x.div_ceil(32) } else { layout.dims.x };
        let bytes = 4 * layout.dims.with_x(row_words).as_u64vec3().element_product();
        VoxelError::check_memory("a grid from the host's device", bytes, MAX_GRID_BYTES)?;
        let upload = if fill.is_some() { GpuMesh::for_voxels } else { GpuMesh::new };
        let mesh = upload(&mut shared.plan(), shared.capabilities, &triangles)?;
        let (mut voxelizer, mut slabs) = (Voxelizer::new(shared.capabilities), Vec::new());
        let read = |plan: &mut Plan, slab: Slab| -> Result {
            slabs.push(plan.read_buffer(slab.buffer, 0..slab.bytes));
            Ok(())
        };
        let planned = match fill {
            Some(fill) => voxelizer.occupancy(&mut shared.plan(), &mesh, layout, fill, read),
            None => voxelizer.distance(&mut shared.plan(), &mesh, layout, read),
        };
        let wants_attributes = triangles.needs().attributes;
        let work =
            Self { voxelizer, mesh, layout, fill, wants_attributes, slabs, attributes: None };
        // The job frees the mesh, after a failure too.
        let job = VxJob::new(shared, work);
        planned.map(|()| job)
    }

    fn arrived<T: Pod>(&mut self) -> Option<Vec<T>> {
        let slabs: Vec<_> = self.slabs.iter().map(Readback::bytes).collect::<Option<_>>()?;
        let items = slabs.into_iter().flat_map(|bytes| bytes.chunks_exact(size_of::<T>()));
        let items = items.map(bytemuck::pod_read_unaligned).collect();
        self.slabs.clear();
        Some(items)
    }
}

impl Work for Gridding {
    fn step(&mut self, shared: &Shared) -> Result<Option<Output>> {
        let layout = self.layout;
        let Some(fill) = self.fill else {
            return Ok(self.arrived().map(|distances| DistanceGrid { layout, distances }.into()));
        };
        if self.attributes.is_none() {
            let Some(words) = self.arrived() else { return Ok(None) };
            let (bits, mut parts) = (BitGrid { layout, words }, Vec::new());
            if self.wants_attributes {
                let what = "colours and normals from the host's device";
                VoxelError::check_memory(what, 16 * bits.count(), MAX_GRID_BYTES)?;
                self.voxelizer.attributes(
                    &mut shared.plan(),
                    &self.mesh,
                    &bits,
                    fill,
                    |_, part| {
                        parts.push(part);
                        Ok::<_, VoxelError>(())
                    },
                )?;
            }
            let grid = VoxelGrid { bits, colors: Vec::new(), normals: Vec::new() };
            self.attributes = Some((grid, parts.into()));
        }
        let done = self.attributes.take_if(|(VoxelGrid { colors, normals, .. }, parts)| {
            while parts.pop_front_if(|part| part.append_to(colors, normals)).is_some() {}
            parts.is_empty()
        });
        Ok(done.map(|(grid, _)| grid.into()))
    }

    fn free(mut self: Box<Self>, shared: &Shared) {
        self.voxelizer.free(&mut shared.plan());
        self.mesh.free(&mut shared.plan());
    }
}

/// Voxelizes a scene, into at most 1 GiB. The job gives a layout and bits, and with attributes,
/// colours and normals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_voxelize(
    context: *mut VxContext,
    scene: *const VxScene,
    options: *const VxGridOptions,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let (VxContext(shared), options) = (handle(context)?, input(options)?);
        Gridding::start(shared, options.for_voxels(handle(scene)?)?, Some(options.fill()))
    })
}

/// Measures the signed distance to a scene, into at most 1 GiB. The job gives a layout and distances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_distance(
    context: *mut VxContext,
    scene: *const VxScene,
    options: *const VxGridOptions,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        Gridding::start(&handle(context)?.0, input(options)?.for_distance(handle(scene)?)?, None)
    })
}

//! The short path from triangles to a grid in CPU memory.

use bytemuck::Pod;
use glam::DVec3;
use voxlight_plan::{Capabilities, Command, Plan};
use voxlight_scene::{BandGrid, BitGrid, DistanceGrid, GridLayout, PointDistances, VoxelGrid};
use voxlight_voxel::{
    Fill, GpuMesh, MAX_BAND, PointSearch, Slab, Triangles, VoxelError, Voxelizer,
};
use voxlight_wgpu::{Gpu, Profiler};

/// A slab is read back in pieces of this size, so that it is never in memory twice. Allocators
/// reuse a block this small, where they would ask the system for a larger one each time.
const PIECE_BYTES: u64 = 8 << 20;
/// Less memory than this is not worth asking the system about.
const UNCHECKED_BYTES: u64 = 32 << 20;

/// A failure to make a grid.
#[derive(Debug, thiserror::Error)]
pub enum GridError {
    /// The mesh or the grid is at fault.
    #[error(transparent)]
    Voxel(#[from] VoxelError),
    /// The device is. Open a new one to go on.
    #[error(transparent)]
    Device(#[from] voxlight_wgpu::Error),
}

/// Is told the name of a stage of the work, and the share of it that is done.
pub type Progress = Box<dyn FnMut(&'static str, f64) + Send>;

/// Makes grids on a device of its own and waits for them. Keep one for any number of meshes.
///
/// ```
/// use voxlight::voxel::{Fill, GridFit, Needs, Triangles};
/// use voxlight::{GridMaker, backend::Gpu, glam::Vec3, scene};
///
/// let mut scene = scene::Scene::default();
/// scene.add(scene::Mesh::cuboid(Vec3::ZERO, Vec3::ONE), scene::Material::default());
///
/// let triangles = Triangles::new(&scene, Needs { inside: true, attributes: false })?;
/// let layout = GridFit::resolution(10).layout(triangles.bounds())?;
/// let grid = GridMaker::new(Gpu::open()?).voxelize(&triangles, layout, Fill::Inside)?;
/// assert_eq!(grid.bits.count(), 1000);
/// # Ok::<(), voxlight::GridError>(())
/// ```
pub struct GridMaker {
    voxelizer: Voxelizer,
    plan: Plan,
    runner: Runner,
}

/// Runs what the voxelizer plans.
struct Runner {
    gpu: Gpu,
    progress: Progress,
    /// One entry for each run of a job. It is NaN if some of the run's passes have no time.
    gpu_ms: Vec<f64>,
    /// For each submission since the last wait, the run that it belongs to, and whether it has passes.
    in_flight: Vec<(usize, bool)>,
}

impl GridMaker {
    /// A maker that uses all that the device allows.
    pub fn new(gpu: Gpu) -> Self {
        let capabilities = gpu.backend.capabilities();
        Self::with_capabilities(gpu, capabilities)
    }

    /// A maker that keeps within `capabilities`, to leave GPU memory for others.
    pub fn with_capabilities(gpu: Gpu, capabilities: Capabilities) -> Self {
        let progress = Box::new(|_, _| {});
        let runner = Runner { gpu, progress, gpu_ms: vec![0.0], in_flight: Vec::new() };
        Self { voxelizer: Voxelizer::new(capabilities), plan: Plan::new(), runner }
    }

    /// Its device.
    pub fn gpu(&self) -> &Gpu {
        &self.runner.gpu
    }

    /// Its device, for other work between jobs. While it is timed, use [`Gpu::run_untimed`].
    pub fn gpu_mut(&mut self) -> &mut Gpu {
        &mut self.runner.gpu
    }

    /// Has `progress` called as each job advances.
    pub fn on_progress(&mut self, progress: Progress) {
        self.runner.progress = progress;
    }

    /// From now on, does each job `runs` times and measures them.
    pub fn time(&mut self, runs: usize) {
        let gpu = &mut self.runner.gpu;
        gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
        self.runner.gpu_ms = vec![0.0; runs.max(1)];
    }

    /// For each run of the last job, the milliseconds from triangles in GPU memory to the finished
    /// grid. Empty before [`Self::time`], and on a device with no timestamps or unsound ones.
    pub fn gpu_ms(&self) -> &[f64] {
        let times = &self.runner.gpu_ms;
        let is_timed = self.gpu().backend.profiler.is_some() && !times.iter().any(|ms| ms.is_nan());
        if is_timed { times } else { &[] }
    }

    /// The voxels of `triangles`, with colours and normals if they were prepared for attributes.
    pub fn voxelize(
        &mut self,
        triangles: &Triangles,
        layout: GridLayout,
        fill: Fill,
    ) -> Result<VoxelGrid, GridError> {
        let [x, y, z] = layout.dims.to_array().map(u64::from);
        let words = room_for("the grid, in main memory,", x.div_ceil(32).saturating_mul(y * z))?;
        let bits = BitGrid { layout, words };
        let mut grid = VoxelGrid { bits, colors: Vec::new(), normals: Vec::new() };
        self.with_mesh(GpuMesh::for_voxels, triangles, |maker, mesh| {
            maker.occupancy(mesh, layout, fill, |piece| append(&mut grid.bits.words, piece))?;
            if triangles.needs().attributes {
                maker.add_attributes(mesh, &mut grid, fill)?;
            }
            Ok(())
        })?;
        Ok(grid)
    }

    /// How many voxels [`Self::voxelize`] would set. The grid is never whole in memory.
    pub fn count(
        &mut self,
        triangles: &Triangles,
        layout: GridLayout,
        fill: Fill,
    ) -> Result<u64, GridError> {
        let mut count = 0;
        let ones = |word: &[u8; 4]| u64::from(u32::from_ne_bytes(*word).count_ones());
        let add = |piece: &[u8]| count += piece.as_chunks().0.iter().map(ones).sum::<u64>();
        self.with_mesh(GpuMesh::for_voxels, triangles, |maker, mesh| {
            maker.occupancy(mesh, layout, fill, add)
        })?;
        Ok(count)
    }

    /// The distance at every voxel to `triangles`, which were prepared for the inside or a field.
    pub fn distance(
        &mut self,
        triangles: &Triangles,
        layout: GridLayout,
    ) -> Result<DistanceGrid, GridError> {
        let mut distances = room_for_distances(layout)?;
        self.with_mesh(GpuMesh::new, triangles, |Self { voxelizer, plan, runner }, mesh| {
            (0..runner.gpu_ms.len()).try_for_each(|run| {
                voxelizer.distance(plan, mesh, layout, |plan, slab| {
                    runner
                        .take_slab(plan, run, &slab, layout, |piece| append(&mut distances, piece))
                })
            })
        })?;
        Ok(DistanceGrid { layout, distances })
    }

    /// The distances within `band` voxels of the surface, which take memory only there.
    pub fn band(
        &mut self,
        triangles: &Triangles,
        layout: GridLayout,
        band: f64,
    ) -> Result<BandGrid, GridError> {
        /// Bricks reach about this many voxels past a band on each side.
        const OVERHANG: f64 = 2.0;
        let voxels = layout.dims.as_dvec3().element_product();
        let stored = triangles.area_in(layout)? * 2.0 * (band.min(MAX_BAND) + OVERHANG);
        let bytes = 4.0 * stored.min(voxels) + voxels / 512.0;
        check_available("the band, in main memory,", bytes as u64)?;
        self.with_mesh(GpuMesh::for_band, triangles, |Self { voxelizer, plan, runner }, mesh| {
            let runs = runner.gpu_ms.len();
            let mut make = |run| {
                voxelizer.band(plan, mesh, layout, band, |plan, done| {
                    (runner.progress)("band", done);
                    runner.submit(plan, run).and_then(|()| runner.wait())
                })
            };
            (1..runs).try_for_each(|run| make(run).map(drop))?;
            make(0)
        })
    }

    /// The distance at every voxel, cut off at `band` voxels.
    pub fn truncated_distance(
        &mut self,
        triangles: &Triangles,
        layout: GridLayout,
        band: f64,
    ) -> Result<DistanceGrid, GridError> {
        let mut distances = room_for_distances(layout)?;
        self.band(triangles, layout, band)?.append_dense(&mut distances);
        Ok(DistanceGrid { layout, distances })
    }

    /// The exact distance, nearest point and face at each of `points`.
    pub fn closest(
        &mut self,
        triangles: &Triangles,
        points: &[DVec3],
    ) -> Result<PointDistances, GridError> {
        let mut search = self.search(triangles)?;
        let found = self.closest_in(&mut search, points);
        self.free_search(search);
        found
    }

    /// Uploads a mesh for many calls of [`Self::closest_in`]. Give it back to [`Self::free_search`].
    pub fn search(&mut self, triangles: &Triangles) -> Result<PointSearch, GridError> {
        Ok(PointSearch::new(&mut self.plan, triangles)?)
    }

    /// Releases a [`Self::search`] with the next job.
    pub fn free_search(&mut self, search: PointSearch) {
        search.free(&mut self.plan);
    }

    /// As [`Self::closest`], in one of this maker's own searches.
    pub fn closest_in(
        &mut self,
        search: &mut PointSearch,
        points: &[DVec3],
    ) -> Result<PointDistances, GridError> {
        let (Self { plan, runner, .. }, count) = (self, points.len());
        check_available("the points' answers, in main memory,", 64 * count as u64)?;
        let mut found = PointDistances {
            distances: vec![0.0; count],
            nearest: vec![DVec3::ZERO; count],
            faces: vec![0; count],
        };
        runner.gpu_ms.fill(0.0);
        for run in 0..runner.gpu_ms.len() {
            let mut done = 0;
            search.closest(plan, points, |plan, part| {
                runner.submit(plan, run).and_then(|()| runner.wait())?;
                done += part.count();
                (runner.progress)("points", done as f64 / count as f64);
                part.write_to(&mut found).then_some(()).ok_or_else(lost_readback)
            })?;
        }
        Ok(found)
    }

    fn with_mesh<T>(
        &mut self,
        upload: fn(&mut Plan, Capabilities, &Triangles) -> Result<GpuMesh, VoxelError>,
        triangles: &Triangles,
        job: impl FnOnce(&mut Self, &GpuMesh) -> Result<T, GridError>,
    ) -> Result<T, GridError> {
        self.runner.gpu_ms.fill(0.0);
        let capabilities = self.gpu().backend.capabilities();
        let mesh = upload(&mut self.plan, capabilities, triangles)?;
        let done = job(self, &mesh);
        // The next job's first submission carries this out.
        mesh.free(&mut self.plan);
        done
    }

    fn occupancy(
        &mut self,
        mesh: &GpuMesh,
        layout: GridLayout,
        fill: Fill,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), GridError> {
        let Self { voxelizer, plan, runner } = self;
        (0..runner.gpu_ms.len()).try_for_each(|run| {
            voxelizer.occupancy(plan, mesh, layout, fill, |plan, slab| {
                runner.take_slab(plan, run, &slab, layout, &mut take)
            })
        })
    }

    fn add_attributes(
        &mut self,
        mesh: &GpuMesh,
        grid: &mut VoxelGrid,
        fill: Fill,
    ) -> Result<(), GridError> {
        let Self { voxelizer, plan, runner } = self;
        let VoxelGrid { bits, colors, normals } = grid;
        let voxels = bits.count();
        check_available("the voxels' colours and normals, in main memory,", 16 * voxels)?;
        *colors = room_for("the voxels' colours, in main memory,", voxels)?;
        *normals = room_for("the voxels' normals, in main memory,", voxels)?;
        (0..runner.gpu_ms.len()).try_for_each(|run| {
            colors.clear();
            normals.clear();
            voxelizer.attributes(plan, mesh, bits, fill, |plan, part| {
                runner.submit(plan, run)?;
                runner.wait()?;
                part.append_to(colors, normals).then_some(()).ok_or_else(lost_readback)?;
                (runner.progress)("colours", colors.len() as f64 / voxels as f64);
                Ok(())
            })
        })
    }
}

impl Runner {
    /// Runs a slab's plan. Only the last run of a job is waited for and read.
    fn take_slab(
        &mut self,
        plan: &mut Plan,
        run: usize,
        slab: &Slab,
        layout: GridLayout,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), GridError> {
        /// Keeps the queue busy without letting it grow.
        const MOST_IN_FLIGHT: usize = 64;
        if run + 1 < self.gpu_ms.len() {
            self.submit(plan, run)?;
            return if self.in_flight.len() < MOST_IN_FLIGHT { Ok(()) } else { self.wait() };
        }
        for start in (0..slab.bytes).step_by(PIECE_BYTES as usize) {
            let end = slab.bytes.min(start + PIECE_BYTES);
            let piece = plan.read_buffer(slab.buffer, start..end);
            self.submit(plan, run)?;
            self.wait()?;
            take(piece.bytes().ok_or_else(lost_readback)?);
            let slices = slab.slices.len() as f64 * end as f64 / slab.bytes as f64;
            let done = (f64::from(slab.slices.start) + slices) / f64::from(layout.dims.z);
            (self.progress)("voxels", done);
        }
        Ok(())
    }

    fn submit(&mut self, plan: &mut Plan, run: usize) -> Result<(), GridError> {
        let has_passes = plan.commands().iter().any(|it| matches!(it, Command::Dispatch(_)));
        self.gpu.submit(plan)?;
        self.in_flight.push((run, has_passes));
        Ok(())
    }

    fn wait(&mut self) -> Result<(), GridError> {
        self.gpu.wait()?;
        for (run, has_passes) in self.in_flight.drain(..) {
            let passes = self.gpu.backend.profiler.as_mut().and_then(Profiler::take_frame);
            let end = passes.iter().flatten().last().map(|pass| pass.end_ms);
            self.gpu_ms[run] += end.unwrap_or(if has_passes { f64::NAN } else { 0.0 });
        }
        Ok(())
    }
}

fn lost_readback() -> GridError {
    voxlight_wgpu::Error::Device("a finished grid could not be read back".into()).into()
}

fn append<T: Pod>(items: &mut Vec<T>, bytes: &[u8]) {
    items.extend(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>));
}

fn room_for_distances(layout: GridLayout) -> Result<Vec<f32>, VoxelError> {
    let voxels = layout.dims.as_dvec3().element_product() as u64;
    room_for("a distance for every voxel, where a narrow band takes far less,", voxels)
}

/// An empty vector that can take `count` items.
fn room_for<T>(what: &'static str, count: u64) -> Result<Vec<T>, VoxelError> {
    let needed = count.saturating_mul(size_of::<T>() as u64);
    check_available(what, needed)?;
    let mut items = Vec::new();
    let reserved = items.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX));
    reserved.map_err(|_| VoxelError::Allocation { what, needed })?;
    Ok(items)
}

/// A system that overcommits would grant the memory, and kill the process when it is used.
fn check_available(what: &'static str, needed: u64) -> Result<(), VoxelError> {
    if needed <= UNCHECKED_BYTES || !sysinfo::IS_SUPPORTED_SYSTEM {
        return Ok(());
    }
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    VoxelError::check_memory(what, needed, system.available_memory().min(in_container))
}

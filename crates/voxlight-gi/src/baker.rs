//! Voxelizes a whole scene, one window of one level at a time, and keeps the surfels.

use std::collections::BTreeSet;

use glam::{I64Vec3, IVec3, UVec3};
use voxlight_plan::{Capabilities, Plan, Readback};
use voxlight_scene::{Bounds, Scene};

use crate::baked::{BakeError, Baked, BakedBrick, HAS_LINES, Header, Record, fingerprint};
use crate::content::Content;
use crate::world::clipmap::{BRICK_CELLS, Clipmap, Lattice};
use crate::world::voxels::{SUM_STEPS, Surface, Surfel, Voxels};
use crate::{Error, Settings};

/// Coarser levels than the scene needs, for smaller clipmaps and for things that wander off.
const SPARE_LEVELS: u32 = 3;
/// As many as fit in the largest buffer that every device has.
const MAX_RECORDS: usize = (128 << 20) / size_of::<Record>();
const MAX_WINDOWS: usize = 1 << 14;
const FIRST_SURFELS: u32 = 1 << 17;

/// Bakes a scene's still voxels. Run [`Self::plan`] and wait for it between calls of [`Self::step`].
///
/// ```
/// # use voxlight_gi::{Baker, Settings};
/// # let (mut scene, mut gpu) = (voxlight_scene::Scene::default(), voxlight_wgpu::Gpu::open()?);
/// # scene.add(voxlight_scene::Mesh::cuboid(glam::Vec3::ZERO, glam::Vec3::ONE), Default::default());
/// # let settings = Settings { cells: 16, ..Settings::default() };
/// let mut baker = Baker::new(&scene, |_| true, &settings, gpu.backend.capabilities())?;
/// let baked = loop {
///     let done = baker.step()?;
///     gpu.run(baker.plan())?;
///     if let Some(baked) = done {
///         break baked;
///     }
/// };
/// assert_eq!(baked.instances(), [0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Baker {
    plan: Plan,
    lattice: Lattice,
    capabilities: Capabilities,
    /// Levels and least bricks, the next one last.
    windows: Vec<(u32, I64Vec3)>,
    window_count: usize,
    work: Option<Work>,
}

struct Work {
    content: Content,
    voxels: Voxels,
    baked: Baked,
    /// The pool's demand, its surfels and their surfaces.
    readbacks: Option<[Readback; 3]>,
}

impl Baker {
    /// Prepares to bake the instances for which `is_still` holds, except emitters, which are sampled
    /// as triangles, and those that transmit light.
    pub fn new(
        scene: &Scene,
        is_still: impl Fn(usize) -> bool,
        settings: &Settings,
        capabilities: Capabilities,
    ) -> Result<Self, Error> {
        settings.validate()?;
        let is_plain = |index: usize| {
            scene
                .materials
                .get(scene.instances[index].material)
                .is_none_or(|m| m.emission.max_element() <= 0.0 && !m.transmits())
        };
        let instances: Vec<u32> = (0..scene.instances.len())
            .filter(|&i| is_still(i) && is_plain(i))
            .map(|i| i as u32)
            .collect();
        let mut plan = Plan::new();
        let mut content = Content::new(&mut plan, capabilities, settings.voxel_size.metres());
        content.add_scene(&mut plan, scene, |index| {
            instances.binary_search(&(index as u32)).is_ok()
        })?;
        let bounds = content.extent().all;
        if bounds.is_empty() {
            return Err(Error::Invalid("the scene has nothing still to bake"));
        }
        let lattice =
            Lattice::choose(settings, settings.max_levels, settings.bounds.unwrap_or(bounds));
        if content.area_within(f64::INFINITY) / (4.0 * lattice.voxel_size(0)).powi(2)
            > MAX_RECORDS as f64 / 2.0
        {
            return Err(BakeError::TooLarge.into());
        }
        let header = Header {
            anchor: lattice.anchor,
            finest_voxel: lattice.voxel_size(0),
            min: bounds.min,
            max: bounds.max,
            area: content.area_within(f64::INFINITY),
            levels: lattice.levels + SPARE_LEVELS,
            fingerprint: fingerprint(scene, &instances).unwrap_or_default(),
        };
        let windows = windows(&lattice, header.levels, &content.changes.regions)?;
        let voxels =
            Voxels::new(&mut plan, &Clipmap::new(lattice.one_level(0)), FIRST_SURFELS, true);
        let baked = Baked { header, instances, bricks: Vec::new(), records: Vec::new() };
        let work = Some(Work { content, voxels, baked, readbacks: None });
        Ok(Self { plan, lattice, capabilities, window_count: windows.len(), windows, work })
    }

    /// The work that the last step left, for a back end to drain.
    pub fn plan(&mut self) -> &mut Plan {
        &mut self.plan
    }

    /// The share of the work that is done.
    pub fn progress(&self) -> f64 {
        1.0 - self.windows.len() as f64 / self.window_count as f64
    }

    /// Takes in the last window, if it has arrived, and plans the next. The last step returns the
    /// result and plans to free the baker's GPU memory.
    pub fn step(&mut self) -> Result<Option<Baked>, Error> {
        let work = self.work.as_mut().ok_or(Error::Invalid("the bake has finished"))?;
        let mut surfel_capacity = work.voxels.surfel_capacity;
        if let (Some(readbacks), Some(&window)) = (&work.readbacks, self.windows.last()) {
            let [Some(demand), Some(surfels), Some(surfaces)] =
                readbacks.each_ref().map(Readback::bytes)
            else {
                return Ok(None);
            };
            let demand: u32 = bytemuck::pod_read_unaligned(demand);
            if demand < surfel_capacity {
                work.baked.add_window(window, self.lattice.bricks, surfels, surfaces);
                self.windows.pop();
            } else {
                surfel_capacity = demand.saturating_add(demand / 2);
            }
            if work.baked.records.len() > MAX_RECORDS
                || surfel_capacity > Voxels::max_surfels(self.capabilities)
            {
                return Err(BakeError::TooLarge.into());
            }
        }
        let Some(&(level, origin)) = self.windows.last() else {
            return Ok(self.end());
        };
        let (plan, mut clipmap) = (&mut self.plan, Clipmap::new(self.lattice.one_level(level)));
        if surfel_capacity > work.voxels.surfel_capacity {
            std::mem::replace(&mut work.voxels, Voxels::new(plan, &clipmap, surfel_capacity, true))
                .free(plan);
        }
        clipmap.schedule_window(origin);
        work.voxels.upload(plan, &clipmap, work.baked.bounds(), &work.content);
        work.voxels.voxelize(plan, &clipmap, &work.content, None);
        work.readbacks = Some(work.voxels.read_surfels(plan));
        Ok(None)
    }

    /// Gives up, and plans to free the baker's GPU memory.
    pub fn cancel(&mut self) {
        self.end();
    }

    fn end(&mut self) -> Option<Baked> {
        let work = self.work.take()?;
        work.voxels.free(&mut self.plan);
        work.content.free(&mut self.plan);
        Some(work.baked)
    }
}

/// The windows, on multiples of their side, that the boxes touch.
fn windows(
    lattice: &Lattice,
    levels: u32,
    boxes: &[Bounds],
) -> Result<Vec<(u32, I64Vec3)>, BakeError> {
    let mut found = BTreeSet::new();
    for (level, &bounds) in
        (0..levels).flat_map(|level| boxes.iter().map(move |bounds| (level, bounds)))
    {
        let bricks = lattice.bricks_near(level, bounds, 1.0);
        let [first, last] = [bricks.start, bricks.end - 1]
            .map(|brick| brick.div_euclid(I64Vec3::splat(lattice.bricks)));
        if (last - first + 1).as_dvec3().element_product() > MAX_WINDOWS as f64
            || found.len() > MAX_WINDOWS
        {
            return Err(BakeError::TooLarge);
        }
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                found.extend((first.x..=last.x).map(|x| (level, [x, y, z])));
            }
        }
    }
    Ok(found
        .into_iter()
        .rev()
        .map(|(level, window)| (level, I64Vec3::from(window) * lattice.bricks))
        .collect())
}

impl Baked {
    /// Sorts the records, so that a scene bakes to the same bytes in any order of threads.
    fn add_window(
        &mut self,
        (level, origin): (u32, I64Vec3),
        side: i64,
        surfels: &[u8],
        surfaces: &[u8],
    ) {
        let surfels =
            surfels.chunks_exact(size_of::<Surfel>()).map(bytemuck::pod_read_unaligned::<Surfel>);
        let surfaces =
            surfaces.chunks_exact(size_of::<Surface>()).map(bytemuck::pod_read_unaligned);
        let live = surfels.zip(surfaces).filter(|(surfel, _)| surfel.links.max_element() != 0);
        let mut records: Vec<_> = live
            .map(|(surfel, surface)| (surfel.cell / BRICK_CELLS, records_of(&surfel, &surface)))
            .collect();
        records.sort_unstable();
        for brick in records.chunk_by(|a, b| a.0 == b.0) {
            let index = i64::from(brick[0].0);
            let place = origin + I64Vec3::new(index, index / side, index / (side * side)) % side;
            let first = self.records.len();
            self.records.extend(brick.iter().flat_map(|(_, records)| records).flatten());
            let records = (self.records.len() - first) as u32;
            self.bricks.push(BakedBrick { level, place: place.as_ivec3(), records });
        }
    }
}

/// A surfel's record, and that of its lines if a wall ends in it.
fn records_of(surfel: &Surfel, surface: &Surface) -> [Option<Record>; 2] {
    let ten_bit_fields =
        |fields: UVec3| fields.min(UVec3::splat(SUM_STEPS)).dot(UVec3::new(1, 1 << 10, 1 << 20));
    let (weight, faces) =
        (surface.weight.max(1), surfel.links.x.count_ones() + surfel.links.y.count_ones());
    let normal = IVec3::from(surface.normal).as_vec3().normalize_or_zero();
    let [twins, links] = surface.lines;
    let has_lines = surface.has_edge();
    let plane =
        surface.plane.checked_div((surface.crossings >> 16) as i32).map_or(0, |mean| mean | 1);
    let record = Record {
        links: surfel.links.into(),
        place: (surfel.cell % BRICK_CELLS)
            | (surfel.next_and_face & 7) << 6
            | weight.div_ceil(faces).min(1023) << 9
            | (u32::from(has_lines) * HAS_LINES)
            | (plane as u32) << 20,
        albedo: ten_bit_fields((UVec3::from(surface.albedo) + weight / 2) / weight),
        normal: ten_bit_fields((normal * 511.0 + 511.5).as_uvec3()),
    };
    let lines = Record { links: [0; 2], place: 0, albedo: twins, normal: links };
    [Some(record), has_lines.then_some(lines)]
}

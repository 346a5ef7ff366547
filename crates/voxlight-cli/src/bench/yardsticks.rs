//! What figures are held against: a plain copy, and the usual ways to voxelize and to bake.

use anyhow::Result;
use voxlight::backend::Gpu;
use voxlight::glam::{UVec2, UVec3, Vec3};
use voxlight::plan::{Buffer, Format, Groups, Kernel, Module, Plan, TextureDesc, wgsl};
use voxlight::scene::{GridLayout, Scene};

use super::cases::Scale;
use super::time;
use crate::render::is_software;

const THREADS: u32 = 256;
const TILE: u32 = 8;
/// Baselines are slow, and steady enough.
const RUNS: usize = 3;

static MODULE: Module = wgsl!("yardsticks.wgsl");
static COPY: Kernel = Kernel::new("copy", &MODULE);
static VOXELIZE: Kernel = Kernel::new("voxelize_plainly", &MODULE);
static SAMPLE_DFG: Kernel = Kernel::new("sample_dfg", &MODULE);

/// Bytes read and written in a millisecond, between buffers too large for any cache.
pub fn bandwidth(gpu: &mut Gpu, scale: Scale) -> Result<f64> {
    let bytes = scale
        .choose(64 << 20, 512 << 20)
        .min(1 << gpu.backend.capabilities().max_buffer_bytes.ilog2());
    let mut plan = Plan::new();
    let [source, target] = [(); 2].map(|()| plan.create_buffer("copy", bytes));
    gpu.run_untimed(&mut plan)?;
    let ms = time(gpu, scale.repeats(), |plan| {
        let groups = Groups::folded((bytes / 16) as u32 / THREADS);
        plan.dispatch(&COPY).bind("source", source).bind("copied", target).run(groups);
        Ok(())
    })?;
    [source, target].into_iter().for_each(|buffer| plan.free(buffer));
    gpu.run_untimed(&mut plan)?;
    Ok(2.0 * bytes as f64 / ms)
}

/// Brings the GPU to its full clock. NVIDIA's driver holds that for three seconds after a device is
/// opened. Then it follows the load, down to a fifth, and short jobs do not raise it.
pub fn wake(gpu: &Gpu) -> Result<()> {
    if !is_software(gpu) {
        Gpu::open_on(gpu.adapter.clone())?;
    }
    Ok(())
}

/// The time of some arithmetic, which tells how fast the GPU's clock now is.
pub fn time_arithmetic(gpu: &mut Gpu) -> Result<f64> {
    time_sampled_dfg(gpu, 256)
}

pub fn time_sampled_dfg(gpu: &mut Gpu, side: u32) -> Result<f64> {
    time(gpu, RUNS, |plan| {
        let size = UVec2::splat(side);
        let table = plan.create_texture("table", TextureDesc::image(size, Format::Rgba16Float));
        plan.dispatch(&SAMPLE_DFG).bind("table", table).run(Groups::image(size, TILE));
        plan.free(table);
        Ok(())
    })
}

/// One thread for each triangle tests every voxel in that triangle's box.
pub struct PlainVoxelizer {
    positions: Buffer,
    indices: Buffer,
    bits: Buffer,
    dims: UVec3,
    triangles: u32,
}

impl PlainVoxelizer {
    /// `None` if its buffers do not fit, or it would run so long that the system resets the device.
    pub fn new(
        gpu: &mut Gpu,
        scene: &Scene,
        layout: GridLayout,
        scale: Scale,
    ) -> Result<Option<Self>> {
        // A software driver cuts longer loops short.
        let (most_in_a_thread, most_in_all) =
            scale.choose((1 << 14, 1 << 27), (1 << 21, 1u64 << 34));
        let (mut positions, mut triangles) = (Vec::<Vec3>::new(), Vec::new());
        for (index, instance) in scene.instances.iter().enumerate() {
            let (mesh, first) = (scene.posed_mesh(index), positions.len() as u32);
            let in_voxels = |position: &Vec3| {
                let placed = instance.transform.transform_point3(position.as_dvec3());
                ((placed - layout.origin) / layout.voxel_size).as_vec3()
            };
            positions.extend(mesh.positions.iter().map(in_voxels));
            triangles
                .extend(mesh.triangles.iter().map(|corners| corners.map(|index| first + index)));
        }
        let tests = triangles.iter().map(|corners| {
            let [a, b, c] =
                corners.map(|index| positions[index as usize].as_uvec3().min(layout.dims));
            (a.max(b).max(c) - a.min(b).min(c) + 1).as_u64vec3().element_product()
        });
        let (most, all) = tests.fold((0, 0), |(most, all), tests| (tests.max(most), all + tests));
        let grid_bytes = layout.dims.as_u64vec3().element_product().div_ceil(8);
        let largest = grid_bytes.max(size_of_val(&*positions).max(size_of_val(&*triangles)) as u64);
        if most > most_in_a_thread
            || all > most_in_all
            || largest >= gpu.backend.capabilities().max_buffer_bytes
        {
            return Ok(None);
        }
        let mut plan = Plan::new();
        let plain = Self {
            positions: plan.create_buffer_from("positions", &positions),
            indices: plan.create_buffer_from("indices", &triangles),
            bits: plan.create_buffer(
                "bits",
                4 * u64::from(layout.dims.x.div_ceil(32) * layout.dims.y)
                    * u64::from(layout.dims.z),
            ),
            dims: layout.dims,
            triangles: triangles.len() as u32,
        };
        gpu.run_untimed(&mut plan)?;
        Ok(Some(plain))
    }

    fn voxelize(&self, plan: &mut Plan) {
        plan.fill_buffer(self.bits, self.bits.size(), 0);
        plan.dispatch(&VOXELIZE)
            .params(&self.dims.extend(self.triangles))
            .bind("positions", self.positions)
            .bind("indices", self.indices)
            .bind("bits", self.bits)
            .run(Groups::folded(self.triangles.div_ceil(THREADS)));
    }

    /// Frees it too.
    pub fn time(self, gpu: &mut Gpu) -> Result<f64> {
        wake(gpu)?;
        let ms = time(gpu, RUNS, |plan| {
            self.voxelize(plan);
            Ok(())
        })?;
        let mut plan = Plan::new();
        [self.positions, self.indices, self.bits].into_iter().for_each(|buffer| plan.free(buffer));
        gpu.run_untimed(&mut plan)?;
        Ok(ms)
    }
}

#[cfg(test)]
mod tests {
    use voxlight::GridMaker;
    use voxlight::voxel::{Fill, GridFit, Needs, Thickness, Triangles};

    use super::*;
    use crate::bench::inputs::Generated;

    #[test]
    fn the_plain_voxelizer_does_the_same_job_as_the_real_one() {
        let (scene, _) = Generated::Statue.build(Scale::Small);
        let triangles = Triangles::new(&scene, Needs::default()).unwrap();
        let layout = GridFit::resolution(70).layout(triangles.bounds()).unwrap();
        let mut maker = GridMaker::new(Gpu::open_portable().unwrap());
        let real = maker.count(&triangles, layout, Fill::Surface(Thickness::Conservative)).unwrap();

        let (gpu, mut plan) = (maker.gpu_mut(), Plan::new());
        let plain = PlainVoxelizer::new(gpu, &scene, layout, Scale::Small).unwrap().unwrap();
        plain.voxelize(&mut plan);
        let bits = plan.read_buffer(plain.bits, 0..plain.bits.size());
        gpu.run(&mut plan).unwrap();
        let count: u32 = bits.bytes().unwrap().iter().map(|byte| byte.count_ones()).sum();
        assert!(real.abs_diff(count.into()) < real / 500, "{count} is not {real}");
    }
}

//! Ground truth: one path for each pixel and frame, on the scene and BRDF that shading uses.

mod sources;

use glam::UVec2;
use voxlight_plan::{Binding, Buffer, Groups, Kernel, Module, Plan, shared_struct, wgsl};
use voxlight_scene::Scene;

pub(crate) use self::sources::SkyChances;
use self::sources::emitter_table;
use crate::Show;
use crate::scene::{ANY_SCENE, GpuScene, PLAIN_SCENE};
use crate::shade::Shading;

const TILE: u32 = 8;

shared_struct! {
    struct PathParams {
        /// The cells of the sky's chances, or none if it is not sampled.
        sky_cells: UVec2,
        /// Where those start in `sources`.
        sky_chances: u32,
        /// The instances that `sources` lists, or 0 if none emits.
        slots: u32,
        /// 1 for each part of the light that is shown, else 0.
        direct: f32,
        diffuse: f32,
        specular: f32,
        padding: f32,
    }
}

static SOURCES: Module = wgsl!("sources.wgsl");
static DRAWS: Module = wgsl!("draws.wgsl");
static PATHS: Module = wgsl!("paths.wgsl");
static THREADS: Module = wgsl!("threads.wgsl");
static PLAIN: Module = Module::new("").imports(&[&THREADS, &PLAIN_SCENE]);
static GENERAL: Module = Module::new("").imports(&[&THREADS, &ANY_SCENE]);
pub(crate) static TRACE_PLAIN_PATHS: Kernel = Kernel::new("trace_paths", &PLAIN);
pub(crate) static TRACE_PATHS: Kernel = Kernel::new("trace_paths", &GENERAL);

pub(crate) struct PathTracer {
    kernel: &'static Kernel,
    emitters: Vec<u32>,
    slots: u32,
    /// The count of pixels taken, the emitters' table, and the sky's.
    sources: Option<Buffer>,
}

impl PathTracer {
    pub fn new(scene: &Scene, on_gpu: &GpuScene) -> Self {
        let emitters = emitter_table(scene, on_gpu);
        let slots = if emitters.is_empty() { 0 } else { scene.instances.len() as u32 };
        // Both sample area lights.
        let kernel = if on_gpu.transmits { &TRACE_PATHS } else { &TRACE_PLAIN_PATHS };
        Self { kernel, emitters, slots, sources: None }
    }

    /// Frees its GPU memory, which the next frame makes anew from that frame's sky.
    pub fn release(&mut self, plan: &mut Plan) {
        self.sources.take().into_iter().for_each(|buffer| plan.free(buffer));
    }

    pub fn trace(
        &mut self,
        plan: &mut Plan,
        bindings: &[Binding],
        sky: &SkyChances,
        shading: &Shading,
    ) {
        let sources = *self.sources.get_or_insert_with(|| {
            // A binding needs one word of the tables, though both may be empty.
            let tables = [&[0], &self.emitters[..], &sky.cumulative, &[0]].concat();
            plan.create_buffer_from("render.sources", &tables)
        });
        let show = shading.show;
        let shown = |part| f32::from(show == Show::Final || show == part);
        plan.write_buffer(sources, 0, &[0u32]);
        plan.pass("reference");
        plan.dispatch(self.kernel)
            .params(&PathParams {
                sky_cells: sky.cells,
                sky_chances: self.emitters.len() as u32,
                slots: self.slots,
                direct: shown(Show::Direct),
                diffuse: shown(Show::Indirect),
                specular: shown(Show::Specular),
                padding: 0.0,
            })
            .bind_all(bindings)
            .bind_all(&shading.tables.bindings())
            .bind("sources", sources)
            .bind("radiance", shading.radiance)
            .run(Groups::image(shading.size, TILE));
    }
}

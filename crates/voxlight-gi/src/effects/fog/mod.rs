//! Fog, integrated along each pixel's own line of sight, so that no light gets in from behind a wall.

mod grid;

use glam::{DVec3, UVec2, UVec3, Vec3};
use voxlight_plan::{
    Format, Groups, Kernel, Module, Plan, Sampler, Texture, TextureDesc, shared_struct, wgsl,
};
use voxlight_vrs::{Coverage, EVERY_PIXEL, LISTED_PIXELS, SampledKernel};

use super::Effect;
use crate::error::{Error, require_or};
use crate::frame::{Fog, FogGrid, FogShape, Frame, Lighting};
use crate::screen::{Allocator, ChangeDetector, History, Screen, TILE, Targets, ViewParams};
use crate::settings::Settings;
use crate::world::irradiance::IRRADIANCE;

const WIDE_TILE: u32 = 16;
/// Of the fog volume. It has a row for every two of the probes.
const SLICES: u32 = 32;

shared_struct! {
    /// Positions are relative to the camera.
    struct Medium {
        albedo: Vec3,
        density: f32,
        grid_least: Vec3,
        anisotropy: f32,
        grid_size: Vec3,
        reach: f32,
        base: f32,
        /// The logarithm of the density falls by this for each metre of height.
        thinning: f32,
        has_grid: u32,
        padding: u32,
    }
}

shared_struct! {
    struct FogParams {
        view: ViewParams,
        medium: Medium,
        padding: UVec3,
        rays: u32,
    }
}

static MEDIUM: Module = wgsl!("medium.wgsl");
static MODULE: Module = wgsl!("resolve.wgsl");
static FULL: Module = Module::new("").imports(&[&MODULE, &EVERY_PIXEL]);
static SPARSE: Module = Module::new("").imports(&[&MODULE, &LISTED_PIXELS]);
static TRACING: Module = wgsl!("trace.wgsl");
static VOLUME: Module = wgsl!("volume.wgsl");
/// WGSL that reads [`Lighting::fog_volume`] in any shader:
/// `fog_at(volume, linear_clamp_sampler, uv, distance, reach) -> vec4f`.
pub static FOG_VOLUME: Module = wgsl!("look_up.wgsl");
static WITH_INDIRECT: Module = Module::new(
    "fn ambient_light(at: vec3f, to_viewer: vec3f) -> vec3f { return irradiance_seen(at, vec3f(), to_viewer); }",
)
.imports(&[&VOLUME, &IRRADIANCE]);
static WITHOUT_INDIRECT: Module =
    Module::new("fn ambient_light(at: vec3f, to_viewer: vec3f) -> vec3f { return vec3f(); }")
        .imports(&[&VOLUME]);
/// Without indirect light, and with it.
static TRACE: [Kernel; 2] =
    [Kernel::new("trace_fog", &WITHOUT_INDIRECT), Kernel::new("trace_fog", &WITH_INDIRECT)];
static LIGHT_FROXELS: [Kernel; 2] =
    [Kernel::new("light_froxels", &WITHOUT_INDIRECT), Kernel::new("light_froxels", &WITH_INDIRECT)];
static SUM_FROXELS: Kernel = Kernel::new("sum_froxels", &WITHOUT_INDIRECT);
static FILTER: Kernel = Kernel::new("filter_fog", &FULL);
static RESOLVE: SampledKernel = SampledKernel {
    every_pixel: Kernel::new("resolve_fog_widely", &FULL),
    listed: Kernel::new("resolve_fog", &SPARSE),
};
static KERNELS: &[&Kernel] = &[
    &TRACE[1],
    &TRACE[0],
    &LIGHT_FROXELS[1],
    &LIGHT_FROXELS[0],
    &SUM_FROXELS,
    &FILTER,
    &RESOLVE.every_pixel,
    &RESOLVE.listed,
    &grid::EXPAND,
];

impl Medium {
    fn new(fog: &Fog, camera: DVec3) -> Self {
        let &Fog { density, albedo, anisotropy, reach, .. } = fog;
        let uniform = Self { albedo, density, anisotropy, reach, ..bytemuck::Zeroable::zeroed() };
        match fog.shape {
            FogShape::Uniform => uniform,
            FogShape::Height { base, falloff } => {
                Self { base: (base - camera.y) as f32, thinning: falloff.recip(), ..uniform }
            }
            FogShape::Grid(FogGrid { bounds, .. }) => Self {
                grid_least: (bounds.min - camera).as_vec3(),
                grid_size: bounds.size().as_vec3(),
                has_grid: 1,
                ..uniform
            },
        }
    }
}

#[derive(Debug)]
struct Textures {
    traced: Texture,
    changes: ChangeDetector,
    glow: History<Texture>,
    fog: Texture,
    no_grid: Texture,
    volume: Option<Volume>,
}

#[derive(Debug)]
struct Volume {
    size: UVec3,
    froxels: History<Texture>,
    sums: Texture,
}

impl Volume {
    fn new(new: &mut Allocator, probes: UVec2) -> Self {
        let size = probes.map(|side| side.div_ceil(2)).extend(SLICES);
        let desc = TextureDesc::volume(size, 1, Format::Rgba16Float);
        Self {
            size,
            froxels: new.texture_history("froxels", desc),
            sums: new.texture("fog_volume", desc),
        }
    }
}

impl Textures {
    fn new(new: &mut Allocator, screen: &Screen, probes: UVec2, fog: &Fog) -> Self {
        Self {
            volume: fog.at_any_depth.then(|| Volume::new(new, probes)),
            traced: new.image("traced_fog", probes, Format::Rgba32Float),
            changes: ChangeDetector::new(new, screen, probes),
            glow: new.history(
                "fog_glow",
                Some(probes),
                Format::Rgba32Float,
                screen.keeps_history(),
            ),
            fog: new.image("fog", screen.frame.size, Format::Rgba16Float),
            no_grid: new
                .texture("no_fog_grid", TextureDesc::volume(UVec3::ONE, 1, Format::Rgba8Unorm)),
        }
    }
}

/// Its textures are by the sizes of the view and of its probes, and whether it has history and a volume.
#[derive(Debug, Default)]
pub(super) struct Scattering(Targets<([UVec2; 2], [bool; 2]), Textures>);

impl Effect for Scattering {
    fn kernels(&self) -> &'static [&'static Kernel] {
        KERNELS
    }

    fn check(&self, frame: &Frame, settings: &Settings) -> Result<(), Error> {
        require_or(
            settings.irradiance || !frame.effects.fog.is_some_and(|fog| fog.indirect),
            Error::NeedsIrradiance,
        )
    }

    fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting) {
        let (frame, effects) = (&screen.frame, &screen.frame.effects);
        let Some(fog) = &effects.fog else { return self.free(plan) };
        let spacing = screen.probe_spacing(effects.rows - effects.rows / 3, 1, 0);
        // Its history is that of its probes, so they stay put whatever the time budget.
        let (mut view, probes) = (screen.view.with_probes(spacing, spacing), screen.tiles(spacing));
        view.probe_offset = UVec2::splat(spacing / 2);
        let shape = ([frame.size, probes], [screen.keeps_history(), fog.at_any_depth]);
        let textures = self.0.fit(plan, shape, |new| Textures::new(new, screen, probes, fog));
        let medium = Medium::new(fog, frame.world_from_view.translation);
        let params = FogParams { view, medium, padding: UVec3::ZERO, rays: effects.rays };
        let grid =
            if let FogShape::Grid(grid) = fog.shape { grid.texture } else { textures.no_grid };
        let density = [("fog_grid", grid.into()), ("fog_sampler", Sampler::LinearClamp.into())];
        let glow = textures.glow.current(view.sequence);
        plan.pass("fx.fog.trace");
        (screen.dispatch(plan, &TRACE[usize::from(fog.indirect)]).params(&params))
            .bind_all(&density)
            .bind("traced_out", textures.traced)
            .bind_all(&textures.changes.input())
            .run(Groups::image(view.probes, TILE));
        plan.pass("fx.fog.changes");
        textures.changes.detect(plan, screen, view);
        plan.pass("fx.fog.filter");
        (screen.dispatch(plan, &FILTER).params(&params))
            .bind("traced", textures.traced)
            .bind_all(&textures.changes.output())
            .bind("previous_glow", textures.glow.previous(view.sequence))
            .bind("glow_out", glow)
            .run(Groups::image(view.probes, TILE));
        let pixels = match frame.coverage() {
            Coverage::EveryPixel(size) => Groups::image(size, WIDE_TILE),
            Coverage::Listed(_) => screen.pixels(),
        };
        plan.pass("fx.fog.resolve");
        (screen.dispatch_sampled(plan, &RESOLVE).params(&params))
            .bind_all(&density)
            .bind("glow", glow)
            .bind("fog_out", textures.fog)
            .run(pixels);
        lighting.fog = Some(textures.fog);
        let Some(Volume { size, froxels, sums }) = textures.volume else { return };
        plan.pass("fx.fog.volume");
        let columns = size.truncate().map(|side| side.div_ceil(TILE));
        let (previous, current) = (froxels.previous(view.sequence), froxels.current(view.sequence));
        for (kernel, input, output, layers) in [
            (&LIGHT_FROXELS[usize::from(fog.indirect)], previous, current, SLICES),
            (&SUM_FROXELS, current, sums, 1),
        ] {
            (screen.dispatch(plan, kernel).params(&params).bind_all(&density))
                .bind_all(&textures.changes.output())
                .bind("froxels", input)
                .bind("volume_out", output)
                .run(Groups::Direct(columns.extend(layers)));
        }
        lighting.fog_volume = Some(sums);
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    fn free(&mut self, plan: &mut Plan) {
        self.0.free(plan);
    }
}

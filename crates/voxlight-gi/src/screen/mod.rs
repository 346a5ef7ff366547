//! What every stage of a view shares: its pixels, a sparse grid of probes over them, reprojection,
//! and finding out where history still holds.

mod camera;
mod changes;
mod enlargement;
mod targets;

use glam::{UVec2, UVec4};
use voxlight_plan::{
    Binding, DispatchBuilder, Format, Groups, Kernel, Module, Plan, Sampler, Texture,
    shared_struct, wgsl,
};
use voxlight_vrs::{SampledKernel, sampled_kernel};

pub(crate) use camera::ViewParams;
pub(crate) use changes::{BLEND_SHARES, ChangeDetector, SIGNALS};
pub(crate) use enlargement::Enlargement;
pub(crate) use targets::{Allocator, History, Targets};

use crate::frame::Frame;
use crate::settings::{Revoxelize, Settings};
use crate::world::{Effort, World};

/// The side of a workgroup of probes.
pub(crate) const TILE: u32 = 8;
/// What every device can bind.
const MAX_BUFFER_BYTES: u64 = 128 << 20;

shared_struct! {
    /// For a kernel with no parameters of its own.
    pub(crate) struct ScreenParams {
        pub view: ViewParams,
    }
}

shared_struct! {
    /// `Filtered` in `filtered.wgsl`, mostly as half floats.
    pub(crate) struct PackedProbe {
        surface: UVec4,
        values: UVec4,
        secondary: UVec4,
    }
}

pub(crate) static PIXELS: Module = wgsl!("pixels.wgsl");
static GEOMETRY: Module = wgsl!("geometry.wgsl");
pub(crate) static PROBES: Module = wgsl!("probes.wgsl");
pub(crate) static FILTERED: Module = wgsl!("filtered.wgsl");
pub(crate) static UPSAMPLING: Module = wgsl!("upsampling.wgsl");
pub(crate) static REPROJECTION: Module = wgsl!("reprojection.wgsl");
pub(crate) static PICTURE: Module = wgsl!("picture.wgsl");
pub(crate) static CONTACT: Module = wgsl!("contact.wgsl");
static NORMALS: Module = wgsl!("normals.wgsl");

static NORMALS_FROM_DEPTH: SampledKernel = sampled_kernel!("normals_from_depth", NORMALS);
pub(crate) const KERNELS: &[&Kernel] = &[
    &NORMALS_FROM_DEPTH.every_pixel,
    &NORMALS_FROM_DEPTH.listed,
    &changes::DETECT.every_pixel,
    &changes::DETECT.listed,
    &enlargement::ENLARGE,
];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shape {
    size: UVec2,
    stride: u32,
    keeps_history: bool,
    has_normals: bool,
}

#[derive(Debug)]
struct ScreenTargets {
    derived_normals: Texture,
    geometry: History<Texture>,
}

/// What a view remembers of its last frame.
#[derive(Debug, Default)]
pub(crate) struct ScreenHistory {
    targets: Targets<Shape, ScreenTargets>,
    /// The last frame, its exposure and its effort.
    previous: Option<(Frame, f32, Effort)>,
    frames: u32,
    /// The world's count, as of that frame.
    restarts: u32,
}

/// One frame of one view.
pub(crate) struct Screen<'a> {
    /// With the sizes of the pixels that are lit, which may be fewer than the host's.
    pub frame: Frame,
    pub settings: &'a Settings,
    pub view: ViewParams,
    /// The frame before, if its results can be used.
    pub previous: Option<Frame>,
    /// Takes each pixel's depth and normal, for the next frame's reprojection.
    pub geometry_out: Texture,
    /// Whether there are emitters or bright spots in the sky.
    pub has_sampled_lights: bool,
    /// Whether any surfel may transmit light.
    pub has_sheets: bool,
    /// The host's own frame.
    whole: &'a Frame,
    /// This frame's, and the last one's.
    efforts: [Effort; 2],
    /// Whether results get a strength or an ambient floor.
    pub is_graded: bool,
    world: &'a [Binding],
    inputs: [Binding; 7],
    derived_normals: Texture,
}

/// The rows of a picture of 16:9 with the same area, so that wide and tall views get as much work.
fn rows_of(size: UVec2) -> f32 {
    (size.as_vec2().element_product() * 9.0 / 16.0).sqrt()
}

impl ScreenHistory {
    pub fn begin<'a>(&mut self, plan: &mut Plan, world: &'a World, frame: &'a Frame) -> Screen<'a> {
        let keeps_history = world.settings.keeps_history();
        let max_rows = world.settings.max_rows.filter(|_| keeps_history && frame.samples.is_none());
        let stride = max_rows.map_or(1, |most| (rows_of(frame.size) as u32).div_ceil(most).max(1));
        let lit = frame.reduced(stride);
        let shape =
            Shape { size: lit.size, stride, keeps_history, has_normals: frame.normals.is_some() };
        let is_afresh = world.settings.revoxelize == Revoxelize::EveryFrame;
        if std::mem::replace(&mut self.restarts, world.restarts) != world.restarts || is_afresh {
            self.reset();
        }
        let follows = |(previous, ..): &(Frame, f32, Effort)| {
            keeps_history
                && self.targets.has_shape(&shape)
                && frame.coverage().follows(&previous.coverage())
        };
        let now = (*frame, world.exposure, world.effort());
        let previous = self.previous.replace(now).filter(follows);
        let (previous_frame, previous_exposure, previous_effort) = previous.unwrap_or(now);
        let sequence = if keeps_history { self.frames } else { 0 };
        self.frames = self.frames.wrapping_add(1);
        let mut view = frame.view_params(&previous_frame, stride, world.reference());
        view.sequence = sequence;
        view.cache_frame = world.cache_frame();
        view.exposure = world.exposure;
        view.exposure_change = world.exposure / previous_exposure;
        view.voxel_size = world.voxel_size() as f32;
        view.reflections = (world.settings.reflections && shape.has_normals).into();
        view.has_history = previous.is_some().into();
        view.keeps_history = keeps_history.into();
        // With no history, the last picture may be of another place or other light.
        let picture = frame.effects.reflections;
        // The picture has the artist's strength in it already, which must not compound.
        let exposure = world.exposure / world.controls.strength.max(1.0);
        view.picture_scale =
            previous.and(picture).map_or(0.0, |picture| exposure / picture.exposure);
        let metal = picture.and_then(|picture| picture.metal);
        view.has_metal = metal.is_some().into();

        let targets = self.targets.fit(plan, shape, |new| ScreenTargets {
            derived_normals: new.image(
                "derived_normals",
                (!shape.has_normals).then_some(shape.size),
                Format::Rgba16Float,
            ),
            geometry: new.history(
                "geometry",
                keeps_history.then_some(shape.size),
                Format::R32Uint,
                keeps_history,
            ),
        });
        Screen {
            frame: lit,
            whole: frame,
            efforts: [world.effort(), previous_effort],
            settings: &world.settings,
            view,
            previous: previous.map(|(frame, ..)| frame),
            geometry_out: targets.geometry.current(sequence),
            has_sampled_lights: world.site().lights.has_sampled_lights(),
            has_sheets: world.has_sheets(),
            is_graded: world.controls.is_graded(),
            world: &world.site().bindings,
            inputs: [
                ("depth", frame.depth.into()),
                ("normals", frame.normals.unwrap_or(targets.derived_normals).into()),
                ("motion", frame.motion.map_or(frame.depth, |motion| motion.texture).into()),
                ("previous_geometry", targets.geometry.previous(sequence).into()),
                ("previous_picture", picture.map_or(frame.depth, |picture| picture.color).into()),
                ("metal", metal.unwrap_or(frame.depth).into()),
                ("linear_sampler", Sampler::LinearClamp.into()),
            ],
            derived_normals: targets.derived_normals,
        }
    }

    pub fn reset(&mut self) {
        self.previous = None;
    }

    pub fn bytes(&self) -> u64 {
        self.targets.bytes()
    }

    pub fn free(&mut self, plan: &mut Plan) {
        self.targets.free(plan);
        *self = Self::default();
    }
}

impl Screen<'_> {
    /// Starts a dispatch that may read the world and the frame's textures.
    pub fn dispatch<'p>(&self, plan: &'p mut Plan, kernel: &'static Kernel) -> DispatchBuilder<'p> {
        plan.dispatch(kernel).bind_all(self.world).bind_all(&self.inputs)
    }

    /// The same, for a kernel that has to know which pixels are shaded.
    pub fn dispatch_sampled<'p>(
        &self,
        plan: &'p mut Plan,
        kernel: &'static SampledKernel,
    ) -> DispatchBuilder<'p> {
        self.frame.coverage().dispatch(plan, kernel).bind_all(self.world).bind_all(&self.inputs)
    }

    /// A thread for each shaded pixel.
    pub fn pixels(&self) -> Groups {
        self.frame.coverage().groups()
    }

    pub fn keeps_history(&self) -> bool {
        self.view.keeps_history != 0
    }

    /// Whether the host's last frame can be used.
    pub fn has_picture(&self) -> bool {
        self.view.picture_scale > 0.0
    }

    pub fn has_reflections(&self) -> bool {
        self.view.reflections != 0
    }

    /// The pixels between about `rows` rows of probes. They are never so close that `bytes` for each
    /// would overfill a buffer.
    pub fn probe_spacing(&self, rows: u32, least: u32, bytes: usize) -> u32 {
        let mut spacing = ((rows_of(self.frame.size) / rows as f32).round() as u32).max(least);
        let bytes = bytes.max(ChangeDetector::PROBE_BYTES) as u64;
        while self.tiles(spacing).as_u64vec2().element_product() * bytes > MAX_BUFFER_BYTES {
            spacing += 1;
        }
        spacing
    }

    /// The size of a texture with a texel every `spacing` pixels.
    pub fn tiles(&self, spacing: u32) -> UVec2 {
        self.frame.size.map(|side| side.div_ceil(spacing))
    }

    /// The parameters for probes at that spacing, or wider as the time budget needs, and the size of
    /// their textures, which does not change with it.
    pub fn probe_grid(&self, rows: u32, least_spacing: u32, bytes: usize) -> (ViewParams, UVec2) {
        let spacing = self.probe_spacing(rows, least_spacing, bytes);
        let [now, previous] = self.efforts.map(|effort| effort.spread(spacing));
        (self.view.with_probes(now, previous), self.tiles(spacing))
    }

    /// Reads depth and writes normals, if the host has none.
    pub fn derive_normals(&self, plan: &mut Plan) {
        if self.frame.normals.is_none() {
            plan.pass("gi.normals");
            (self
                .dispatch_sampled(plan, &NORMALS_FROM_DEPTH)
                .params(&ScreenParams { view: self.view }))
            .bind("normals_out", self.derived_normals)
            .run(self.pixels());
        }
    }
}

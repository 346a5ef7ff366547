//! The kernels between Bevy's textures and voxlight's.

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use voxlight::backend::Backend;
use voxlight::gi::{Lighting, MotionVectors, ScreenLight};
use voxlight::plan::{
    Format, Groups, Kernel, Module, Plan, Shared as _, Texture, TextureDesc, shared_struct, wgsl,
};
use voxlight::vrs::{Coverage, SampledKernel, sampled_kernel};

use super::shared::Shared;

const TILE: u32 = 16;

shared_struct! {
    struct ScreenParams {
        /// Where the view starts in Bevy's textures.
        origin: UVec2,
        size: UVec2,
        /// From the lighting's exposure to the camera's.
        scale: f32,
        has_occlusion: u32,
        has_specular: u32,
        has_metal: u32,
        has_motion: u32,
        has_overlay: u32,
        /// Factors on the overlay's colour and transmittance.
        overlay_scale: Vec2,
    }
}

static SCREEN: Module = Module::new("var<uniform> params: ScreenParams;")
    .structs(&[ScreenParams::LAYOUT])
    .constants(&[("TILE", TILE)]);
static PREPASS: Module = wgsl!("prepass.wgsl");
static ONE_SAMPLE: Module = Module::new(
    "var prepass_depth: texture_2d<f32>;\n\
     var prepass_normals: texture_2d<f32>;\n\
     var prepass_motion: texture_2d<f32>;",
)
.imports(&[&PREPASS]);
static MANY_SAMPLES: Module = Module::new(
    "var prepass_depth: texture_multisampled_2d<f32>;\n\
     var prepass_normals: texture_multisampled_2d<f32>;\n\
     var prepass_motion: texture_multisampled_2d<f32>;",
)
.imports(&[&PREPASS]);
static RESULTS: Module = wgsl!("results.wgsl");

static READ_FORWARD: Kernel = Kernel::new("read_forward", &ONE_SAMPLE);
static READ_MULTISAMPLED: Kernel = Kernel::new("read_forward", &MANY_SAMPLES);
static READ_DEFERRED: Kernel = Kernel::new("read_deferred", &ONE_SAMPLE);
static PUBLISH: SampledKernel = sampled_kernel!("publish", RESULTS);
static COPY_PICTURE: SampledKernel = sampled_kernel!("copy_picture", RESULTS);

pub(super) fn kernels() -> impl Iterator<Item = &'static Kernel> {
    let sampled =
        [&PUBLISH, &COPY_PICTURE].into_iter().flat_map(|it| [&it.every_pixel, &it.listed]);
    [&READ_FORWARD, &READ_MULTISAMPLED, &READ_DEFERRED].into_iter().chain(sampled)
}

/// What is blended over a view's picture.
#[derive(Clone, Copy)]
pub(super) enum Overlay {
    Fog(Texture),
    /// Debug views: of light, and of colours that are shown as they are.
    Light(Texture),
    Colors(Texture),
}

/// A view's textures, which start at its corner and have one sample.
pub(crate) struct Targets {
    pub(super) size: UVec2,
    pub(super) depth: Texture,
    pub(super) normals: Texture,
    motion: Texture,
    /// For sharp reflections: full size only under a G-buffer.
    metal: (Texture, UVec2),
    /// For sharp reflections: the last frame, and its exposure.
    picture: Option<(Texture, f32)>,
    /// What Bevy's shaders read, laid out as `published.wgsl` says.
    pub published: Option<Shared>,
    /// For a debug view.
    voxels: Option<Texture>,
    /// Stand-ins for Bevy's textures.
    pub(super) main: Texture,
    imports: Imports,
}

struct Imports {
    depth: Texture,
    normals: Texture,
    motion: Texture,
    g_buffer: Texture,
    published: Texture,
    froxels: Texture,
}

/// What a frame's prepass has beside depth and normals.
pub(super) struct Extras {
    pub motion: Option<MotionVectors>,
    pub has_metal: bool,
}

pub(super) fn image(plan: &mut Plan, label: &'static str, size: UVec2, format: Format) -> Texture {
    plan.create_texture(label, TextureDesc::image(size, format))
}

impl Targets {
    pub(super) fn new(plan: &mut Plan, size: UVec2) -> Self {
        let [main, depth, normals, motion, g_buffer, published, froxels] =
            [(); 7].map(|()| Texture::external());
        Self {
            size,
            depth: image(plan, "bevy.depth", size, Format::R32Float),
            normals: image(plan, "bevy.normals", size, Format::Rgba16Float),
            motion: image(plan, "bevy.motion", size, Format::Rgba16Float),
            metal: (image(plan, "bevy.metal", UVec2::ONE, Format::Rgba8Unorm), UVec2::ONE),
            picture: None,
            published: None,
            voxels: None,
            main,
            imports: Imports { depth, normals, motion, g_buffer, published, froxels },
        }
    }

    pub(super) fn free(self, plan: &mut Plan) {
        let Imports { depth, normals, motion, g_buffer, published, froxels } = self.imports;
        let own = [self.depth, self.normals, self.motion, self.metal.0, self.main];
        let all = own
            .into_iter()
            .chain([depth, normals, motion, g_buffer, published, froxels])
            .chain(self.voxels);
        all.chain(self.picture.map(|picture| picture.0)).for_each(|texture| plan.free(texture));
    }

    /// False if the device has no texture so large.
    pub(super) fn fit_published(
        &mut self,
        device: &RenderDevice,
        backend: &mut Backend,
        with_overlay: bool,
        with_froxels: bool,
    ) -> bool {
        let size = UVec2::new(self.size.x + 1, self.size.y * (2 + u32::from(with_overlay)));
        if self.published.as_ref().is_some_and(|it| it.is(size, with_froxels)) {
            return true;
        }
        if size.max_element() > device.limits().max_texture_dimension_2d {
            return false;
        }
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let published =
            self.published.insert(Shared::new(device, "bevy.published", size, with_froxels, usage));
        backend.import_texture(self.imports.published, &published.mip(0));
        if with_froxels {
            backend.import_texture(self.imports.froxels, &published.mip(1));
        }
        true
    }

    pub(super) fn froxels(&self) -> Texture {
        self.imports.froxels
    }

    /// A texture to draw voxels in, or with `false` lets go of it.
    pub(super) fn voxels(&mut self, plan: &mut Plan, is_wanted: bool) -> Option<Texture> {
        self.voxels.take_if(|_| !is_wanted).into_iter().for_each(|old| plan.free(old));
        let make = || image(plan, "bevy.voxels", self.size, Format::Rgba16Float);
        is_wanted.then(|| *self.voxels.get_or_insert_with(make))
    }

    fn params(&self, origin: UVec2) -> ScreenParams {
        ScreenParams { origin, size: self.size, ..bytemuck::Zeroable::zeroed() }
    }

    /// Plans `depth`, `normals` and what else the prepass has. `None` with no prepass.
    pub(super) fn read_prepass(
        &mut self,
        plan: &mut Plan,
        backend: &mut Backend,
        prepass: &ViewPrepassTextures,
        origin: UVec2,
        wants_metal: bool,
    ) -> Option<Extras> {
        let (depth, g_buffer) = (prepass.depth_view()?, prepass.deferred_view());
        backend.import_texture(self.imports.depth, depth);
        backend.import_texture(self.imports.normals, prepass.normal_view()?);
        // An app may have taken the motion vector prepass off again. The kernel still needs a texture.
        let motion = prepass.motion_vectors_view();
        backend.import_texture(self.imports.motion, motion.or(prepass.normal_view())?);
        let kernel = match g_buffer {
            _ if depth.texture().sample_count() > 1 => &READ_MULTISAMPLED,
            Some(g_buffer) => {
                backend.import_texture(self.imports.g_buffer, g_buffer);
                &READ_DEFERRED
            }
            None => &READ_FORWARD,
        };
        let has_metal = wants_metal && std::ptr::eq(kernel, &READ_DEFERRED);
        let metal_size = if has_metal { self.size } else { UVec2::ONE };
        if self.metal.1 != metal_size {
            plan.free(self.metal.0);
            self.metal = (image(plan, "bevy.metal", metal_size, Format::Rgba8Unorm), metal_size);
        }
        plan.pass("bevy.prepass");
        plan.overlapping("bevy.prepass", |plan| {
            plan.dispatch(kernel)
                .params(&ScreenParams {
                    has_metal: has_metal.into(),
                    has_motion: motion.is_some().into(),
                    ..self.params(origin)
                })
                .bind("prepass_depth", self.imports.depth)
                .bind("prepass_normals", self.imports.normals)
                .bind("prepass_motion", self.imports.motion)
                .bind("g_buffer", self.imports.g_buffer)
                .bind("depth_out", self.depth)
                .bind("normals_out", self.normals)
                .bind("motion_out", self.motion)
                .bind("metal_out", self.metal.0)
                .run(Groups::image(self.size, TILE));
        });
        // Bevy's vectors are this frame's texture coordinates less the last one's.
        let motion =
            motion.map(|_| MotionVectors { texture: self.motion, scale: -self.size.as_vec2() });
        Some(Extras { motion, has_metal })
    }

    pub(super) fn screen_light(&self, has_metal: bool) -> Option<ScreenLight> {
        let (color, exposure) = self.picture?;
        Some(ScreenLight { color, exposure, metal: has_metal.then_some(self.metal.0) })
    }

    /// Plans every pixel of `published`, from light that was resolved at `coverage`.
    pub(super) fn publish(
        &self,
        plan: &mut Plan,
        (light, overlay): (&Lighting, Option<Overlay>),
        coverage: Coverage,
        scale: f32,
    ) {
        let (overlaid, overlay_scale) = match overlay {
            Some(Overlay::Fog(fog)) => (fog, Vec2::new(scale, 1.0)),
            Some(Overlay::Light(light)) => (light, Vec2::new(scale, 0.0)),
            Some(Overlay::Colors(colors)) => (colors, Vec2::X),
            None => (light.diffuse, Vec2::ZERO),
        };
        let params = ScreenParams {
            scale,
            has_occlusion: light.occlusion.is_some().into(),
            has_specular: light.specular.is_some().into(),
            has_overlay: overlay.is_some().into(),
            overlay_scale,
            ..self.params(UVec2::ZERO)
        };
        plan.pass("bevy.publish");
        plan.overlapping("bevy.publish", |plan| {
            (coverage.dispatch(plan, &PUBLISH).params(&params))
                .bind("depth", self.depth)
                .bind("diffuse", light.diffuse)
                .bind("specular", light.specular.unwrap_or(light.diffuse))
                .bind("occlusion", light.occlusion.unwrap_or(light.diffuse))
                .bind("overlay", overlaid)
                .bind("written", self.imports.published)
                .run(Groups::image(self.size, TILE));
        });
    }

    /// Keeps `main` as it was lit and exposed, or with `None` lets go of what was kept.
    pub(super) fn keep_for_reflections(
        &mut self,
        plan: &mut Plan,
        origin: UVec2,
        seen: Option<(Coverage, f32)>,
    ) {
        let old = self.picture.take().map(|(picture, _)| picture);
        let Some((coverage, exposure)) = seen else {
            return old.into_iter().for_each(|picture| plan.free(picture));
        };
        let picture =
            old.unwrap_or_else(|| image(plan, "bevy.picture", self.size, Format::Rgba16Float));
        self.copy_picture(plan, origin, coverage, picture);
        self.picture = Some((picture, exposure));
    }

    pub(super) fn copy_picture(
        &self,
        plan: &mut Plan,
        origin: UVec2,
        pixels: Coverage,
        to: Texture,
    ) {
        plan.pass("bevy.picture");
        (pixels.dispatch(plan, &COPY_PICTURE).params(&self.params(origin)))
            .bind("picture", self.main)
            .bind("written", to)
            .run(pixels.groups());
    }
}

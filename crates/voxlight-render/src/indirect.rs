//! Where indirect light plugs in: between rasterising and shading.

use glam::UVec4;
use voxlight_gi::MotionVectors;
use voxlight_plan::{Binding, Module, Plan, Texture, wgsl};
use voxlight_vrs::{Coverage, SampledKernel, sampled_kernel};

use crate::View;

static MODULE: Module = wgsl!("indirect.wgsl");
pub(crate) static WRITE_G_BUFFER: SampledKernel = sampled_kernel!("write_g_buffer", MODULE);
pub(crate) static WRITE_G_BUFFER_AND_METAL: SampledKernel =
    sampled_kernel!("write_g_buffer_and_metal", MODULE);

/// What the renderer knows of a frame before it shades it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GBuffer {
    /// `Depth32Float`, as [`View::clip_from_view`] gives it. Bind it as `texture_2d<f32>`.
    pub depth: Texture,
    /// `Rgba16Float`: the world-space unit shading normal, facing the viewer, and perceptual
    /// roughness, which is −1 where there is no specular lobe. The sky has (0, 0, 0, −1).
    pub normal_roughness: Texture,
    /// `Rgba8Unorm`, where anything is glossy: see [`voxlight_gi::ScreenLight::metal`].
    pub metal: Option<Texture>,
    /// `None` if nothing but the camera has moved.
    pub motion: Option<MotionVectors>,
    /// The frame's camera.
    pub view: View,
    /// The pixels of `normal_roughness` that are written, and that are to be lit.
    pub coverage: Coverage,
}

/// Light that has bounced, or comes from emitters and the sky: full-size, pre-exposed textures.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Indirect {
    /// The cosine-weighted mean of incoming radiance. Shading multiplies it by the diffuse albedo.
    pub diffuse: Option<Texture>,
    /// Incoming radiance averaged over the specular lobe. Shading multiplies it by the split-sum term.
    pub specular: Option<Texture>,
    /// The effects, as in [`voxlight_gi::Lighting`].
    pub occlusion: Option<Texture>,
    pub shadows: Option<Texture>,
    pub fog: Option<Texture>,
    /// With the fog's reach.
    pub fog_volume: Option<(Texture, f32)>,
    /// The index of the light in each channel of `shadows`, or `u32::MAX`.
    pub soft_lights: UVec4,
    /// Whether it draws on the last frame's radiance.
    pub reflects_picture: bool,
}

impl GBuffer {
    pub(crate) fn write(&self, plan: &mut Plan, bindings: &[Binding]) {
        plan.pass("g_buffer");
        let metal = self.metal.map(|texture| ("metal", texture.into()));
        self.coverage
            .dispatch(
                plan,
                if metal.is_some() { &WRITE_G_BUFFER_AND_METAL } else { &WRITE_G_BUFFER },
            )
            .bind_all(metal.as_slice())
            .bind_all(bindings)
            .bind("normal_roughness", self.normal_roughness)
            .run(self.coverage.groups());
    }
}

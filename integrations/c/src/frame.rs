//! What a host tells lighting about one view of one frame, and what it gets back.

use bytemuck::CheckedBitPattern;
use voxlight::gi::{
    Effects, Fog, FogGrid, FogShape, Frame, MotionVectors, Quality, ScreenLight, SizedLight,
};
use voxlight::glam::UVec2;

use crate::boundary::{Result, VxStatus, choice, give, require};
use crate::math::{VxBounds, VxDVec3, VxMat4, VxTransform, VxVec2, VxVec3};
use crate::queue::Queue;
use crate::settings::VxQuality;

/// The shape of a light that casts soft shadows.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, CheckedBitPattern)]
pub enum VxSizedLightKind {
    /// There is no light.
    #[default]
    None,
    /// A disc infinitely far away, like the sun.
    Distant,
    /// A ball.
    Sphere,
}

/// A light that casts soft shadows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, CheckedBitPattern)]
pub struct VxSizedLight {
    /// Its shape.
    pub kind: VxSizedLightKind,
    /// The direction in which a distant one's light travels.
    pub direction: VxVec3,
    /// Where a ball is.
    pub centre: VxDVec3,
    /// A distant one's radius in radians, which for the sun is 0.0047, or a ball's in metres.
    pub radius: f32,
}

/// How the density of fog varies.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxFogShape {
    /// There is no fog.
    None,
    /// It is the same everywhere.
    Uniform,
    /// It falls by a factor of e for each `falloff` above `base`.
    Height,
    /// The first channel of the frame's `fog_grid` scales it, within `bounds`.
    Grid,
}

/// Air that scatters light once.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxFog {
    /// How its density varies.
    pub shape: VxFogShape,
    /// Extinction per metre.
    pub density: f32,
    /// The share of the light it stops that it scatters.
    pub albedo: VxVec3,
    /// The mean cosine of scattering, from -0.95 (back) to 0.95 (onward).
    pub anisotropy: f32,
    /// Where it ends, in metres from the camera.
    pub reach: f32,
    /// In metres.
    pub falloff: f32,
    /// A world y.
    pub base: f64,
    /// The box that a grid fills.
    pub bounds: VxBounds,
    /// Whether the sky, emitters and bounces light it. This needs the `irradiance` setting.
    pub indirect: bool,
    /// Asks for the lighting's `fog_volume` too, for transparent surfaces.
    pub at_any_depth: bool,
}

/// Optional results of one frame. Start from `vx_effects_for`.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxEffects {
    /// The light for the first channel of the shadows.
    pub shadow0: VxSizedLight,
    /// That for the second.
    pub shadow1: VxSizedLight,
    /// That for the third.
    pub shadow2: VxSizedLight,
    /// That for the fourth.
    pub shadow3: VxSizedLight,
    /// The fog.
    pub fog: VxFog,
    /// Asks for occlusion by surfaces within this many metres; 0 for none.
    pub occlusion_radius: f32,
    /// The factor by which the frame's `earlier_color` differs from radiance.
    pub earlier_exposure: f32,
    /// About this many rows of pixels trace rays.
    pub rows: u32,
    /// Rays that each of those pixels traces for each effect.
    pub rays: u32,
    /// Leaves reflections on smooth surfaces as blurred as the rest, which is quicker.
    pub blurred_reflections: bool,
}

/// A camera and what it sees. The first row of its textures is where clip-space y is +1.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxFrame {
    /// The camera's pose, with no scale. It may mirror.
    pub world_from_view: VxTransform,
    /// The projection that drew the depth, jitter included, with depth from 0 to 1 either way round.
    pub clip_from_view: VxMat4,
    /// What to work out beside indirect light.
    pub effects: VxEffects,
    /// The width of the textures, and of the results.
    pub width: u32,
    /// Their height.
    pub height: u32,
    /// The width that this frame fills, from the first column; 0 for all.
    pub viewport_width: u32,
    /// The height that it fills, from the first row; 0 for all.
    pub viewport_height: u32,
    /// The depth buffer, or its values in any float texture.
    pub depth: u32,
    /// World-space normals and, in w, perceptual roughness or -1. With 0 there is no specular light.
    pub normals: u32,
    /// A filterable 3D texture, for fog from a grid.
    pub fog_grid: u32,
    /// The view's last frame in linear colour, for contact shadows and what mirrors show, or 0.
    pub earlier_color: u32,
    /// This frame's base colour and metalness, for reflections of mirrors, or 0.
    pub metal: u32,
    /// Motion vectors of the camera and objects together, without jitter, in the first two channels
    /// of a float texture. With 0 only the camera is taken to move.
    pub motion: u32,
    /// Turns a motion vector into columns and rows, from this frame to the last.
    pub motion_scale: VxVec2,
}

/// A view's results: half-float textures that last until its next frame, or 0 if not asked for.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxLighting {
    /// The mean radiance arriving, times the exposure. Multiply by the diffuse albedo.
    pub diffuse: u32,
    /// Its mean over the specular lobe. Multiply by the split-sum term.
    pub specular: u32,
    /// The bent normal and, in w, the share of directions that are open.
    pub occlusion: u32,
    /// The share of each shadow's light that is in sight.
    pub shadows: u32,
    /// The light that fog adds and, in w, its transmittance.
    pub fog: u32,
    /// The same at every distance: a 3D texture for `fog_at`, of `vx_fog_describe`.
    pub fog_volume: u32,
}

/// What a voxel's colour tells in a picture of the voxels.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxVoxelColors {
    /// What it reflects, or the hue of what it emits.
    Albedo,
    /// Its clipmap level: red for the finest.
    Level,
    /// How far a ray goes to meet it.
    Distance,
}

impl VxFrame {
    pub(crate) fn size(&self) -> Result<UVec2> {
        /// The most that any device draws.
        const MAX_SIDE: u32 = 16384;
        require(
            self.width.max(self.height) <= MAX_SIDE,
            "a frame has at most 16384 pixels a side",
        )?;
        Ok(UVec2::new(self.width, self.height))
    }

    pub(crate) fn resolve(&self, queue: &mut Queue) -> Result<Frame> {
        let (size, effects) = (self.size()?, &self.effects);
        let viewport = UVec2::new(self.viewport_width, self.viewport_height);
        let (exposure, metal) = (effects.earlier_exposure, queue.optional_texture(self.metal)?);
        let earlier_color = queue.optional_texture(self.earlier_color)?;
        let shadows = [effects.shadow0, effects.shadow1, effects.shadow2, effects.shadow3];
        let depth = queue.texture(self.depth)?;
        Ok(Frame {
            viewport: UVec2::select(viewport.cmpeq(UVec2::ZERO), size, viewport),
            normals: queue.optional_texture(self.normals)?,
            motion: (queue.optional_texture(self.motion)?)
                .map(|texture| MotionVectors { texture, scale: self.motion_scale.into() }),
            effects: Effects {
                occlusion: Some(effects.occlusion_radius).filter(|&radius| radius != 0.0),
                shadows: shadows.map(sized_light),
                fog: self.fog(queue)?,
                reflections: earlier_color.map(|color| ScreenLight { color, exposure, metal }),
                sharpen: !effects.blurred_reflections,
                rows: effects.rows,
                rays: effects.rays,
            },
            ..Frame::new(size, depth, self.world_from_view.into(), self.clip_from_view.into())
        })
    }

    fn fog(&self, queue: &mut Queue) -> Result<Option<Fog>> {
        let VxFog { density, anisotropy, reach, indirect, base, falloff, .. } = self.effects.fog;
        let shape = match self.effects.fog.shape {
            VxFogShape::None => return Ok(None),
            VxFogShape::Uniform => FogShape::Uniform,
            VxFogShape::Height => FogShape::Height { base, falloff },
            VxFogShape::Grid => FogShape::Grid(FogGrid {
                texture: queue.texture(self.fog_grid)?,
                bounds: self.effects.fog.bounds.into(),
            }),
        };
        let (albedo, at_any_depth) =
            (self.effects.fog.albedo.into(), self.effects.fog.at_any_depth);
        Ok(Some(Fog { density, shape, albedo, anisotropy, reach, indirect, at_any_depth }))
    }
}

fn sized_light(
    VxSizedLight { kind, direction, centre, radius }: VxSizedLight,
) -> Option<SizedLight> {
    match kind {
        VxSizedLightKind::None => None,
        VxSizedLightKind::Distant => {
            Some(SizedLight::Distant { direction: direction.into(), angular_radius: radius })
        }
        VxSizedLightKind::Sphere => Some(SizedLight::Sphere { centre: centre.into(), radius }),
    }
}

/// The effects of a `VxQuality`, all turned off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_effects_for(quality: u32, effects: *mut VxEffects) -> VxStatus {
    give(effects, || {
        let Effects { rows, rays, .. } = Quality::from(choice::<VxQuality>(quality)?).into();
        let Fog { density, albedo, anisotropy, reach, indirect, at_any_depth, .. } = Fog::new(0.0);
        let [shadow0, shadow1, shadow2, shadow3] = Default::default();
        let fog = VxFog {
            shape: VxFogShape::None,
            density,
            albedo: albedo.into(),
            anisotropy,
            reach,
            falloff: 1.0,
            base: 0.0,
            bounds: VxBounds::default(),
            indirect,
            at_any_depth,
        };
        Ok(VxEffects {
            shadow0,
            shadow1,
            shadow2,
            shadow3,
            fog,
            occlusion_radius: 0.0,
            earlier_exposure: 1.0,
            rows,
            rays,
            blurred_reflections: false,
        })
    })
}

//! What is fixed for the life of a world's lighting.

use bytemuck::CheckedBitPattern;
use voxlight::gi::{Cones, Gather, Quality, Revoxelize, Settings, VoxelSize};

use crate::boundary::{VxStatus, choice, give};
use crate::math::VxBounds;

/// A trade between time and accuracy.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxQuality {
    /// Coarse voxels, few rays and no screen history, so nothing trails: for headsets.
    Fast,
    /// The default.
    Balanced,
    /// Finer voxels and more rays.
    High,
    /// Coarse voxels, few rays and a reduced picture: for handhelds and integrated GPUs.
    Low,
}

/// When changed meshes are voxelized again.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxRevoxelize {
    /// Where something changed, within the budget.
    Changes,
    /// Everything, every frame, with no light kept.
    EveryFrame,
    /// Where something changed, after `vx_gi_request_revoxelize`.
    OnRequest,
}

/// How pixels get their light from the voxels.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxGather {
    /// Rays from probes on a sparse screen grid. They cannot cross a closed wall.
    Rays,
    /// Cones at every pixel. Light leaks through thin walls.
    Cones,
}

/// The settings of a world's lighting. Start from `vx_settings_for`.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxSettings {
    /// The side of the finest voxels, in metres.
    pub voxel_size: f64,
    /// How far from the camera geometry counts, in metres. It may be infinite.
    pub reach: f64,
    /// The volume to light, if `has_bounds`.
    pub bounds: VxBounds,
    /// Cells of four voxels along each side of a level: 16, 32, 64 or 128.
    pub cells: u32,
    /// The most levels to use, up to 12. With 1 the volume stays put.
    pub max_levels: u32,
    /// When changed meshes are voxelized again.
    pub revoxelize: VxRevoxelize,
    /// Bricks of 64 cells to voxelize in one frame.
    pub brick_budget: u32,
    /// Surfels to relight in one frame.
    pub relight_budget: u32,
    /// How pixels get their light.
    pub gather: VxGather,
    /// About this many rows of probes trace rays.
    pub probe_rows: u32,
    /// Diffuse rays for each probe.
    pub rays: u32,
    /// Diffuse cones at each pixel.
    pub cone_count: u32,
    /// A diffuse cone's half-angle, in radians.
    pub cone_aperture: f32,
    /// A step's length, in cone diameters.
    pub cone_step: f32,
    /// How far cones go, in metres. It may be infinite.
    pub cone_reach: f32,
    /// Whether the voxel size is kept as it is, and not fitted to the scene.
    pub exact_voxel_size: bool,
    /// Whether `bounds` replaces the box around the scene.
    pub has_bounds: bool,
    /// Whether light bounces more than once.
    pub bounces: bool,
    /// Whether pixels that are lit by rays reuse earlier frames.
    pub history: bool,
    /// Whether to gather specular light.
    pub reflections: bool,
    /// Builds the radiance pyramid for `trace_cone`, however pixels gather.
    pub pyramid: bool,
    /// Keeps the probe grid for `irradiance_at` and for fog, however pixels gather.
    pub irradiance: bool,
    /// With history, light is worked out for about this many rows at most, and upsampled; 0 for all.
    pub max_rows: u32,
    /// Milliseconds of GPU time for a frame, to hold by tracing fewer rays; 0 for no limit. It needs
    /// `vx_gi_report_time`.
    pub time_budget: f32,
}

impl From<VxQuality> for Quality {
    fn from(quality: VxQuality) -> Self {
        match quality {
            VxQuality::Low => Self::Low,
            VxQuality::Fast => Self::Fast,
            VxQuality::Balanced => Self::Balanced,
            VxQuality::High => Self::High,
        }
    }
}

impl From<VxSettings> for Settings {
    fn from(given: VxSettings) -> Self {
        let VxSettings { probe_rows, rays, history, .. } = given;
        let sized = if given.exact_voxel_size { VoxelSize::Exact } else { VoxelSize::About };
        Self {
            cells: given.cells,
            voxel_size: sized(given.voxel_size),
            max_levels: given.max_levels,
            reach: given.reach,
            bounds: given.has_bounds.then(|| given.bounds.into()),
            revoxelize: match given.revoxelize {
                VxRevoxelize::Changes => Revoxelize::Changes,
                VxRevoxelize::EveryFrame => Revoxelize::EveryFrame,
                VxRevoxelize::OnRequest => Revoxelize::OnRequest,
            },
            brick_budget: given.brick_budget,
            relight_budget: given.relight_budget,
            bounces: given.bounces,
            gather: match given.gather {
                VxGather::Rays => Gather::Rays { probe_rows, rays, history },
                VxGather::Cones => Gather::Cones,
            },
            reflections: given.reflections,
            pyramid: given.pyramid,
            irradiance: given.irradiance,
            max_rows: Some(given.max_rows).filter(|&rows| rows != 0),
            time_budget: Some(given.time_budget).filter(|&budget| budget != 0.0),
            cones: Cones {
                count: given.cone_count,
                aperture: given.cone_aperture,
                step: given.cone_step,
                reach: given.cone_reach,
            },
        }
    }
}

impl From<Settings> for VxSettings {
    fn from(settings: Settings) -> Self {
        let (VoxelSize::About(voxel_size) | VoxelSize::Exact(voxel_size)) = settings.voxel_size;
        let (gather, probe_rows, rays, history) = match settings.gather {
            Gather::Rays { probe_rows, rays, history } => {
                (VxGather::Rays, probe_rows, rays, history)
            }
            Gather::Cones => (VxGather::Cones, 0, 0, false),
        };
        Self {
            voxel_size,
            reach: settings.reach,
            bounds: settings.bounds.map(Into::into).unwrap_or_default(),
            cells: settings.cells,
            max_levels: settings.max_levels,
            revoxelize: match settings.revoxelize {
                Revoxelize::Changes => VxRevoxelize::Changes,
                Revoxelize::EveryFrame => VxRevoxelize::EveryFrame,
                Revoxelize::OnRequest => VxRevoxelize::OnRequest,
            },
            brick_budget: settings.brick_budget,
            relight_budget: settings.relight_budget,
            gather,
            probe_rows,
            rays,
            cone_count: settings.cones.count,
            cone_aperture: settings.cones.aperture,
            cone_step: settings.cones.step,
            cone_reach: settings.cones.reach,
            exact_voxel_size: matches!(settings.voxel_size, VoxelSize::Exact(_)),
            has_bounds: settings.bounds.is_some(),
            bounces: settings.bounces,
            history,
            reflections: settings.reflections,
            pyramid: settings.pyramid,
            irradiance: settings.irradiance,
            max_rows: settings.max_rows.unwrap_or(0),
            time_budget: settings.time_budget.unwrap_or(0.0),
        }
    }
}

/// The settings of a `VxQuality`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_settings_for(quality: u32, settings: *mut VxSettings) -> VxStatus {
    give(settings, || Ok(Settings::from(Quality::from(choice::<VxQuality>(quality)?)).into()))
}

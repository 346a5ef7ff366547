//! What a user can choose. The defaults suit any scene that is modelled in metres.

use voxlight_scene::Bounds;

use crate::error::{Error, require};

/// The most levels that a clipmap has.
pub(crate) const MAX_LEVELS: u32 = 12;

/// A trade between time and accuracy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quality {
    /// Coarse voxels, few rays and a reduced picture: for handhelds, integrated GPUs and browsers.
    Low,
    /// Coarse voxels, few rays and no screen history, so nothing trails: for headsets.
    Fast,
    /// The default.
    #[default]
    Balanced,
    /// Finer voxels and more rays.
    High,
}

/// The size of the finest voxels, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VoxelSize {
    /// Within a factor of √2 of this, whichever lets the coarsest level just hold the scene. A scene
    /// that fits one level gets finer voxels. They are coarser only to hold `bounds`, to make do with
    /// fewer than 12 levels, or in a vast scene that has nothing small in it.
    About(f64),
    /// Exactly this.
    Exact(f64),
}

impl VoxelSize {
    pub(crate) fn metres(self) -> f64 {
        let (Self::About(size) | Self::Exact(size)) = self;
        size
    }
}

/// When changed meshes are voxelized again. Scrolling happens in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Revoxelize {
    /// Where something changed, within the budget.
    #[default]
    Changes,
    /// Everything, every frame, with no light kept from the frame before.
    EveryFrame,
    /// Where something changed, after [`Gi::request_revoxelize`](crate::Gi::request_revoxelize).
    OnRequest,
}

/// How pixels get their light from the voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    /// Rays from probes on a sparse screen grid. They cannot cross a closed wall.
    Rays {
        /// About this many rows of probes, whatever the resolution.
        probe_rows: u32,
        /// Diffuse rays for each probe, rounded up to a multiple of 4. With `history`, a probe takes 4
        /// more while its light is steady, and just after it comes into sight.
        rays: u32,
        /// Whether pixels reuse previous frames.
        history: bool,
    },
    /// Cones through the radiance pyramid, at every pixel. Light leaks through thin walls.
    Cones,
}

/// The shape of cones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cones {
    /// Diffuse cones at each pixel: one on the normal and the rest in a ring.
    pub count: u32,
    /// A diffuse cone's half-angle, in radians.
    pub aperture: f32,
    /// A step's length, in the texels that it reads, which are up to the cone's radius.
    pub step: f32,
    /// How far cones go, in metres.
    pub reach: f32,
}

impl Default for Cones {
    fn default() -> Self {
        Self { count: 6, aperture: 30f32.to_radians(), step: 1.0, reach: f32::INFINITY }
    }
}

/// How a [`Gi`](crate::Gi) works. [`set_settings`](crate::Gi::set_settings) changes them while it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Cells along each side of a clipmap level: 16, 32, 64 or 128. A cell holds light, and is 4³
    /// voxels of shape. 128 needs a buffer of 64 MiB for each of `max_levels`, or else 64 is used.
    pub cells: u32,
    /// The size of the finest voxels.
    pub voxel_size: VoxelSize,
    /// The most levels to use, up to 12. With 1 the volume stays put.
    pub max_levels: u32,
    /// How far from the camera geometry counts, in metres. Infinite takes in the whole scene.
    pub reach: f64,
    /// The volume to light, in place of the box around the scene.
    pub bounds: Option<Bounds>,
    /// When changed meshes are voxelized again.
    pub revoxelize: Revoxelize,
    /// Bricks of 4³ cells to voxelize in one frame. Levels that do not fit wait their turn.
    pub brick_budget: u32,
    /// Surfels to relight in one frame: new ones first, then those that are seen and changing. More
    /// follow a change to a large scene sooner. A new or reset world lights all of its at once.
    pub relight_budget: u32,
    /// Whether light bounces more than once.
    pub bounces: bool,
    /// How pixels get their light.
    pub gather: Gather,
    /// With screen history, light is worked out for no more than about this many rows of pixels, and
    /// upsampled along the frame's edges. Fewer rows then have fewer probes. A frame that has
    /// [`samples`](crate::Frame::samples) is lit at those instead.
    pub max_rows: Option<u32>,
    /// Milliseconds of GPU time for a frame, to hold by tracing fewer rays than these settings ask
    /// for. It needs [`Gi::report_time`](crate::Gi::report_time).
    pub time_budget: Option<f32>,
    /// Whether to gather specular light.
    pub reflections: bool,
    /// Builds the radiance pyramid for your own [`CONE`](crate::CONE) kernels even when gathering by rays.
    pub pyramid: bool,
    /// Keeps the probe grid for your own [`IRRADIANCE`](crate::IRRADIANCE) shaders, and for fog.
    pub irradiance: bool,
    /// The shape of cones.
    pub cones: Cones,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cells: 64,
            voxel_size: VoxelSize::About(0.03),
            max_levels: MAX_LEVELS,
            reach: f64::INFINITY,
            bounds: None,
            revoxelize: Revoxelize::Changes,
            brick_budget: 4096,
            relight_budget: 36_000,
            bounces: true,
            gather: Gather::Rays { probe_rows: 135, rays: 8, history: true },
            max_rows: None,
            time_budget: None,
            reflections: true,
            pyramid: false,
            irradiance: false,
            cones: Cones::default(),
        }
    }
}

impl From<Quality> for Settings {
    fn from(quality: Quality) -> Self {
        match quality {
            Quality::Low => Self {
                cells: 32,
                voxel_size: VoxelSize::About(0.06),
                brick_budget: 512,
                relight_budget: 16_000,
                gather: Gather::Rays { probe_rows: 68, rays: 16, history: true },
                max_rows: Some(270),
                ..Self::default()
            },
            Quality::Fast => Self {
                cells: 32,
                voxel_size: VoxelSize::About(0.06),
                brick_budget: 1024,
                relight_budget: 32_000,
                gather: Gather::Rays { probe_rows: 90, rays: 16, history: false },
                ..Self::default()
            },
            Quality::Balanced => Self::default(),
            Quality::High => Self {
                cells: 128,
                voxel_size: VoxelSize::About(0.015),
                brick_budget: 32_768,
                relight_budget: 128_000,
                gather: Gather::Rays { probe_rows: 270, rays: 12, history: true },
                ..Self::default()
            },
        }
    }
}

impl Settings {
    /// Voxel cone tracing at its plainest: one 128³ volume that is voxelized and lit
    /// afresh each frame, one bounce, and seven cones at every pixel.
    pub fn textbook() -> Self {
        Self {
            cells: 128,
            max_levels: 1,
            revoxelize: Revoxelize::EveryFrame,
            bounces: false,
            gather: Gather::Cones,
            ..Self::default()
        }
    }

    /// Whether these allow [`Effects::sharpen`](crate::Effects::sharpen).
    pub fn can_sharpen_reflections(&self) -> bool {
        self.reflections && self.keeps_history()
    }

    /// Whether views reuse earlier frames, and so can take [`Effects::reflections`](crate::Effects::reflections).
    pub fn keeps_history(&self) -> bool {
        matches!(self.gather, Gather::Rays { history: true, .. })
    }

    /// Whether the world keeps a radiance pyramid, as asked or for the way it gathers.
    pub fn wants_pyramid(&self) -> bool {
        self.pyramid || self.gather == Gather::Cones
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let size = self.voxel_size.metres();
        let Cones { count, aperture, step, reach } = self.cones;
        require([16, 32, 64, 128].contains(&self.cells), "cells must be 16, 32, 64 or 128")?;
        require((1e-9..1e9).contains(&size), "the voxel size must be positive and finite")?;
        require((1..=MAX_LEVELS).contains(&self.max_levels), "max_levels must be from 1 to 12")?;
        require(self.reach > 0.0 && reach > 0.0, "a reach must be positive")?;
        require(self.relight_budget > 0, "the relighting budget must be at least one surfel")?;
        require(self.max_rows != Some(0), "max_rows must be at least 1")?;
        let is_time = |ms: f32| ms.is_normal() && ms > 0.0;
        require(
            self.time_budget.is_none_or(is_time),
            "the time budget must be positive and finite",
        )?;
        let sound = |bounds: Bounds| !bounds.is_empty() && bounds.size().is_finite();
        require(self.bounds.is_none_or(sound), "the bounds must be finite and not empty")?;
        require((1..=64).contains(&count), "the cone count must be from 1 to 64")?;
        require((0.0..=1.5).contains(&aperture), "the cone aperture must be from 0 to 1.5")?;
        require((0.1..=2.0).contains(&step), "the cone step must be from 0.1 to 2")?;
        match self.gather {
            Gather::Rays { probe_rows, rays, .. } => require(
                probe_rows > 0 && (1..=256).contains(&rays),
                "there must be a row of probes, with 1 to 256 rays each",
            ),
            Gather::Cones => Ok(()),
        }
    }
}

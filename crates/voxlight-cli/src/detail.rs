//! The options that choose how finely a scene is lit.

use clap::ValueEnum;
use voxlight::gi;

use crate::arguments::length;

#[derive(Clone, PartialEq, clap::Args)]
pub struct Detail {
    /// The trade between time and accuracy
    #[arg(long, value_enum, default_value_t = Quality::Balanced)]
    pub quality: Quality,
    /// The finest voxels' side, in the scene's units [default: chosen from the scene]
    #[arg(long, value_name = "S", value_parser = length)]
    voxel_size: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Quality {
    /// Coarse voxels, few rays and a reduced picture: for handhelds and integrated GPUs
    Low,
    /// Coarse voxels and no screen history
    Fast,
    /// The default
    Balanced,
    /// Finer voxels and more rays
    High,
}

impl Detail {
    pub fn settings(&self) -> gi::Settings {
        self.applied_to(self.quality().into())
    }

    pub fn quality(&self) -> gi::Quality {
        match self.quality {
            Quality::Low => gi::Quality::Low,
            Quality::Fast => gi::Quality::Fast,
            Quality::Balanced => gi::Quality::Balanced,
            Quality::High => gi::Quality::High,
        }
    }

    /// `settings` with the voxel size, if one was given.
    pub fn applied_to(&self, settings: gi::Settings) -> gi::Settings {
        let voxel_size = self.voxel_size.map_or(settings.voxel_size, gi::VoxelSize::Exact);
        gi::Settings { voxel_size, ..settings }
    }
}

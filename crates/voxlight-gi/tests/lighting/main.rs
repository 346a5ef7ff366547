//! Lighting against closed forms, and the cases that break other voxel lighting.

mod baking;
mod budgets;
mod changes;
mod cones;
mod controls;
mod effects;
mod endurance;
mod energy;
mod eyes;
mod faults;
mod focus;
mod fog;
mod history;
mod hosts;
mod leaks;
mod openings;
mod pools;
mod revoxelizing;
mod rig;
mod scenes;
mod shaders;
mod textures;
mod transmission;
mod travel;
mod voxel_textures;

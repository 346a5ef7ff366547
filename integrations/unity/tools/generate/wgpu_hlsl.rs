//! Writes every kernel as wgpu gives it to FXC on Direct3D 12. `scripts/check-fxc` runs it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use naga::back::hlsl::{Options, ShaderModel, Writer};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use voxlight::backend::{Reflection, reflect, use_constant_indices};
use voxlight::{brdf, gi, plan, voxel, vrs};

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: wgpu-hlsl OUTPUT-FOLDER")?;
    let options = Options {
        shader_model: ShaderModel::V5_1,
        zero_initialize_workgroup_memory: false,
        force_loop_bounding: false,
        ..Options::default()
    };
    let crates = [plan::KERNELS, brdf::KERNELS, voxel::KERNELS, vrs::KERNELS, &gi::KERNELS];
    // With FXC, wgpu offers no subgroups.
    let kernels = crates.into_iter().flatten().filter(|kernel| !kernel.needs_subgroups);
    for (index, kernel) in kernels.enumerate() {
        let Reflection { mut module, info, .. } = reflect(kernel)?;
        use_constant_indices(&mut module, &info);
        module.entry_points[0].name = "main".into();
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        let mut text = String::new();
        Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
        std::fs::write(PathBuf::from(&folder).join(format!("{index}_{}.wgpu", kernel.name)), text)?;
    }
    Ok(())
}

//! Writes the Unity package's kernels and includes. `scripts/generate-unity` runs it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use voxlight::brdf::{Kind, Language, Layout, Model, Recipe};
use voxlight::scene::Precision;
use voxlight_host::{PREFIX, catalogue, fog_include, lighting_include, quadrature_include};

const NOTICE: &str = "// Generated from voxlight's WGSL by scripts/generate-unity.\n";
/// Every build compiles all that is in `Resources`, and other APIs lack what the kernels need.
const GRAPHICS_APIS: &str = "#pragma only_renderers d3d11 vulkan metal\n";

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: unity-shaders OUTPUT-FOLDER")?;
    let folder = PathBuf::from(folder);
    let kernels = folder.join("Resources/VoxlightKernels");
    fs::create_dir_all(&kernels)?;
    for entry in catalogue() {
        let path = kernels.join(&entry.name).with_extension("compute");
        fs::write(path, format!("{NOTICE}{GRAPHICS_APIS}{}", entry.shader()?.hlsl))?;
    }
    let lighting = lighting_include()?.hlsl + include_str!("world_space.hlsl");
    for (name, text) in [
        ("Lighting", lighting),
        ("Fog", fog_include()?.hlsl),
        ("Quadrature", quadrature_include()?.hlsl),
        ("Tables", tables()?),
    ] {
        fs::write(folder.join(name).with_extension("hlsl"), guarded(&name.to_uppercase(), &text))?;
    }
    Ok(())
}

/// The recipes are those that `Tables.SetShaderGlobals` bakes.
fn tables() -> Result<String> {
    let mut text = String::new();
    for (kind, side) in [(Kind::Terms(Model::Exact), 256), (Kind::Dfg(Layout::Unity), 64)] {
        let source = Recipe::new(kind, side, Precision::Half)?.lookup(Language::Hlsl);
        let prefixed =
            |source: String, name: String| source.replace(&name, &format!("{PREFIX}{name}"));
        let name = format!("{}_", kind.name());
        text += &[name.to_uppercase(), name].into_iter().fold(source, prefixed);
    }
    Ok(text)
}

fn guarded(name: &str, text: &str) -> String {
    format!(
        "{NOTICE}#ifndef VOXLIGHT_GENERATED_{name}\n#define VOXLIGHT_GENERATED_{name}\n{text}#endif\n"
    )
}

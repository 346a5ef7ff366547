//! Writes the C interface as C and C# declare it. `scripts/generate-unity` runs it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use heck::ToUpperCamelCase;

/// Types that no signature names: enums that come as plain numbers, and the items of jobs.
const UNNAMED: [&str; 7] =
    ["VxAcuityPreset", "VxArray", "VxHit", "VxLanguage", "VxProbe", "VxQuality", "VxVoxelColors"];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [c_crate, c, c_sharp] = arguments.as_slice() else {
        bail!("usage: voxlight-bindings FOLDER-OF-THE-C-CRATE OUT.h OUT.cs");
    };
    std::fs::write(c, header(c_crate)?)?;
    write_c_sharp(c_crate, c_sharp)
}

fn header(c_crate: &Path) -> Result<String> {
    let mut config =
        cbindgen::Config::from_file(c_crate.join("cbindgen.toml")).map_err(|e| anyhow!(e))?;
    config.export.include = UNNAMED.map(Into::into).into();
    let builder = cbindgen::Builder::new().with_config(config).with_src(c_crate.join("src/lib.rs"));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn write_c_sharp(c_crate: &Path, path: &Path) -> Result<()> {
    let mut builder = csbindgen::Builder::default()
        .csharp_dll_name("voxlight_c")
        .csharp_namespace("Voxlight")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false)
        .always_included_types(UNNAMED);
    for file in walkdir::WalkDir::new(c_crate.join("src")).sort_by_file_name() {
        let file = file?;
        if file.file_type().is_file() {
            builder = builder.input_extern_file(file.path());
        }
    }
    builder.generate_csharp_file(path).map_err(|error| anyhow!("{error}"))?;
    let text = std::fs::read_to_string(path)?;
    let text = text.replace("public static unsafe partial class", "internal static unsafe class");
    let text = only_where_there_is_a_library(&text).context("csbindgen has changed its layout")?;
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    Ok(std::fs::write(path, lines.map(|line| in_pascal_case(line) + "\n").collect::<String>())?)
}

/// A player for the web or a console resolves its imports as it is linked. There each function
/// throws what a missing library does, so that the package breaks no build.
fn only_where_there_is_a_library(text: &str) -> Option<String> {
    let start = text.find("    internal static unsafe class")?;
    let end = start + text[start..].find("\n    }\n")?;
    let (before, imports, after) = (&text[..start], &text[start..end], &text[end..]);
    let stubs: String = (imports.lines().filter(|line| line.contains(" extern ")))
        .map(|line| {
            let signature = line.replace(" extern ", " ").replace(';', "");
            format!("{signature} => throw new DllNotFoundException();\n")
        })
        .collect();
    Some(format!(
        "{before}#if UNITY_EDITOR || UNITY_STANDALONE || UNITY_ANDROID\n{imports}\n#else\n    \
         internal static unsafe class Native\n    {{\n{stubs}#endif{after}"
    ))
}

/// Gives a struct's field the spelling that C# expects.
fn in_pascal_case(line: &str) -> String {
    match line.rsplit_once(' ') {
        Some((ty, name))
            if ty.contains("public ") && !line.ends_with(");") && line.ends_with(';') =>
        {
            let (name, rest) = name.split_at(name.find(['[', ';']).unwrap_or_default());
            format!("{ty} {}{rest}", name.to_upper_camel_case())
        }
        _ => line.into(),
    }
}

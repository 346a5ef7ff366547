//! The generated functions compile in their own language.

use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use voxlight_brdf::Language;

use crate::*;

#[test]
fn the_wgsl_is_valid() {
    for kind in kinds() {
        let source = recipe(kind, 64, Precision::Unorm16).lookup(Language::Wgsl);
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    }
}

#[test]
fn the_hlsl_and_glsl_compile() {
    let folder = tempfile::tempdir().unwrap();
    for kind in kinds() {
        let lookup = |language| recipe(kind, 64, Precision::Half).lookup(language);
        let (glsl, hlsl) = (lookup(Language::Glsl), lookup(Language::Hlsl));
        for (source, arguments) in [
            (format!("#version 300 es\nprecision highp float;\n{glsl}void main() {{}}"), ""),
            (format!("#version 330\n{glsl}void main() {{}}"), ""),
            (format!("{hlsl}void main() {{}}"), "-D -V -e main"),
        ] {
            std::fs::write(folder.path().join("lookup.frag"), &source).unwrap();
            let mut compiler = Command::new("glslangValidator");
            compiler.current_dir(&folder).args(arguments.split_whitespace()).arg("lookup.frag");
            let Ok(output) = compiler.output() else {
                return println!("skipped: glslangValidator is not installed");
            };
            let complaint = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success(), "{complaint}\n{source}");
        }
    }
}

//! Lists the resources that each kernel uses. A bind group must hold exactly those, WebGPU does not
//! tell which they are, and a WGSL parser would double the module's size.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "module")]
    {
        let rows: String = voxlight_gi::kernels().map(row).collect();
        let folder = std::env::var("OUT_DIR").expect("cargo sets it");
        std::fs::write(format!("{folder}/slots.rs"), format!("&[{rows}]")).expect("it is writable");
    }
}

/// A row of `SLOTS` in `src/kernels.rs`.
#[cfg(feature = "module")]
fn row(kernel: &voxlight_plan::Kernel) -> String {
    let source = kernel.module.link();
    let mut module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    module.entry_points.retain(|entry| entry.name == kernel.name);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let slots: Vec<_> = (module.global_variables.iter())
        .filter_map(|(_, variable)| Some((variable.name.as_ref()?, variable.binding?.binding)))
        .collect();
    format!("(({:?}, {}), &{slots:?}),\n", kernel.name, crc32fast::hash(source.as_bytes()))
}

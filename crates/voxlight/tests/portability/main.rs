//! Every kernel runs within wgpu's default limits and Direct3D's shader model 5.0.

mod rules;
mod uniformity;

use std::path::Path;

use voxlight::plan::{Kernel, Module};

fn kernels() -> Vec<&'static Kernel> {
    [
        voxlight::plan::KERNELS,
        voxlight::brdf::KERNELS,
        voxlight::voxel::KERNELS,
        &voxlight::gi::KERNELS,
        voxlight::vrs::KERNELS,
        voxlight::render::KERNELS,
        voxlight_host::KERNELS,
    ]
    .concat()
}

#[test]
fn every_kernel_obeys_the_rules_and_translates_to_hlsl_and_metal() {
    let faults: Vec<_> = (kernels().into_iter())
        .filter_map(|kernel| Some(format!("{}: {}", kernel.name, rules::check(kernel).err()?)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The text of every file under `folder`, without comments and unit tests.
fn sources(folder: &Path) -> String {
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        if path.is_dir() {
            return sources(&path);
        }
        let is_source = path.extension().is_some_and(|ending| ending == "rs" || ending == "wgsl");
        let text = if is_source { std::fs::read_to_string(path).unwrap() } else { String::new() };
        let lines = text.lines().take_while(|&line| line != "#[cfg(test)]");
        lines.flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
    };
    std::fs::read_dir(folder).unwrap().map(read).collect()
}

/// Entry points that no kernel in `listed` names, and kernels declared more often than listed.
fn unlisted<'a>(source: &'a str, listed: &[&Kernel]) -> Vec<&'a str> {
    let count = |name: &str| listed.iter().filter(|kernel| kernel.name == name).count();
    let entry_points = (source.split("@compute").skip(1))
        .filter_map(|rest| Some(rest.split_once("fn ")?.1.split_once('(')?.0));
    let declared: Vec<_> = (source.split("Kernel::new(").skip(1))
        .filter_map(|rest| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0))
        .collect();
    let surplus =
        |name: &&str| declared.iter().filter(|&other| other == name).count() > count(name);
    entry_points
        .filter(|name| count(name) == 0)
        .chain(declared.iter().copied().filter(surplus))
        .collect()
}

#[test]
fn no_kernel_in_the_source_tree_is_missing_from_the_lists() {
    let crates = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    // The command's only kernels are the benchmark's baselines, which no host runs.
    let libraries =
        crates.map(|entry| entry.unwrap().path()).filter(|it| !it.ends_with("voxlight-cli"));
    let source: String = libraries.map(|path| sources(&path.join("src"))).collect();
    let missing = unlisted(&source, &kernels());
    assert!(missing.is_empty(), "add {missing:?} to their crate's KERNELS, and that to `kernels`");
    let without_fill = &kernels()[1..];
    assert_eq!(unlisted(&source, without_fill), ["fill_buffer"; 2]);
}

/// A kernel of 64 threads with `declarations` before it and `body` in it.
fn kernel(declarations: &str, body: &str) -> Kernel {
    whole_kernel(format!(
        "{declarations}\n@compute @workgroup_size(64)
        fn test(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {{
            {body}
        }}"
    ))
}

fn whole_kernel(source: String) -> Kernel {
    Kernel::new("test", Box::leak(Box::new(Module::new(source.leak()))))
}

#[track_caller]
fn assert_breaks(kernel: &Kernel, rule: &str) {
    let fault = rules::check(kernel).expect_err(&kernel.module.link());
    assert!(fault.contains(rule), "{fault}");
}

/// A kernel that uses `count` resources of each declaration, in which `#` stands for the name.
fn with_resources(kinds: &[(&str, usize)]) -> Kernel {
    let resources = kinds.iter().flat_map(|&(declaration, count)| vec![declaration; count]);
    let (declarations, uses): (String, String) = (resources.enumerate())
        .map(|(i, declaration)| {
            let address = if declaration.starts_with("var<") { "&" } else { "" };
            (declaration.replace('#', &format!("r{i}")) + ";\n", format!("_ = {address}r{i};"))
        })
        .unzip();
    kernel(&declarations, &uses)
}

#[test]
fn one_resource_past_each_limit_breaks_a_rule() {
    let writable_buffer = "var<storage, read_write> #: u32";
    let storage_texture = "var #: texture_storage_2d<r32uint, write>";
    for (declaration, limit, rule) in [
        ("var<storage> #: u32", 8, "storage buffers"),
        ("var<uniform> #: u32", 12, "uniform buffers"),
        ("var #: texture_2d<f32>", 16, "sampled textures"),
        ("var #: sampler", 16, "samplers"),
        (storage_texture, 4, "storage textures"),
        ("var<workgroup> #: array<u32, 1024>", 4, "bytes of workgroup memory"),
    ] {
        rules::check(&with_resources(&[(declaration, limit)])).unwrap();
        assert_breaks(&with_resources(&[(declaration, limit + 1)]), rule);
    }
    rules::check(&with_resources(&[(writable_buffer, 5), (storage_texture, 3)])).unwrap();
    assert_breaks(
        &with_resources(&[(writable_buffer, 5), (storage_texture, 4)]),
        "writable resources",
    );
    assert_breaks(
        &with_resources(&[("var<uniform> #: array<vec4f, 4097>", 1)]),
        "bytes in a uniform",
    );
    assert_breaks(
        &with_resources(&[("var #: texture_storage_2d<rgba16float, read_write>", 1)]),
        "reads a storage texture",
    );
    for (size, rule) in [("16, 17", "threads in a workgroup"), ("1, 1, 65", "threads along z")] {
        assert_breaks(
            &whole_kernel(format!("@compute @workgroup_size({size}) fn test() {{}}")),
            rule,
        );
    }
}

#[test]
fn what_direct3d_lacks_breaks_a_rule() {
    for argument in ["@builtin(num_workgroups) count: vec3u", "ids: Ids"] {
        let source = format!(
            "struct Ids {{ @builtin(num_workgroups) count: vec3u }}
            @compute @workgroup_size(1) fn test({argument}) {{}}"
        );
        assert_breaks(&whole_kernel(source), "num_workgroups");
    }

    let summing = || kernel("var<storage, read_write> sum: u32;", "sum = subgroupAdd(lane);");
    assert_breaks(&summing(), "SUBGROUP");
    rules::check(&summing().with_subgroups()).unwrap();
}

const FLOW_DECLARATIONS: &str = "
var<uniform> params: u32;
var<storage> read_only: array<u32>;
var<storage, read_write> writable: array<atomic<u32>>;
var<workgroup> tile: u32;
var<private> own: u32;
fn synchronise() { workgroupBarrier(); }
fn synchronise_if(n: u32) { if n > 0u { workgroupBarrier(); } }
fn sign_of(n: u32) -> u32 { if n > 0u { return 1u; } return 0u; }
fn assign(target_: ptr<function, u32>, n: u32) { *target_ = n; }
fn remember(n: u32) { own = n; }";

#[test]
fn a_barrier_that_only_some_threads_reach_breaks_a_rule() {
    for body in [
        "if lane == 0u { workgroupBarrier(); }",
        "if lane == 0u { return; } storageBarrier();",
        "switch lane { case 0u: {} default: { synchronise(); } }",
        "for (var i = lane; i < 99u; i += 64u) { workgroupBarrier(); }",
        "for (var i = 0u; i < 9u; i++) { workgroupBarrier(); if i == lane { break; } }",
        "for (var i = 0u; i < 9u; i++) { if i == lane { continue; } workgroupBarrier(); }",
        "for (var i = 0u; i < 9u; i++) { if i == lane { return; } } workgroupBarrier();",
        "loop { workgroupBarrier(); continuing { break if lane == 0u; } }",
        "var n = 0u; if lane == 0u { n = 1u; } synchronise_if(n);",
        "var n = 0u; for (var i = 0u; i < 9u; i++) { synchronise_if(n); n = lane; }",
        "var n = array(0u, 0u); n[lane % 2u] = 1u; synchronise_if(n[0]);",
        "var n = 0u; assign(&n, lane); synchronise_if(n);",
        "remember(lane); synchronise_if(own);",
        "synchronise_if(sign_of(lane));",
        "synchronise_if(tile);",
        "synchronise_if(read_only[lane]);",
        "synchronise_if(atomicLoad(&writable[0]));",
        "synchronise_if(atomicAdd(&writable[0], 1u));",
        "if sign_of(lane) == 0u { return; } _ = workgroupUniformLoad(&tile);",
    ] {
        assert_breaks(&kernel(FLOW_DECLARATIONS, body), "barrier");
    }
}

#[test]
fn a_barrier_that_all_threads_reach_breaks_none() {
    for body in [
        "if lane == 0u { tile = 1u; } workgroupBarrier();",
        "if group.x >= params { return; } synchronise();",
        "for (var i = 0u; i < read_only[group.x]; i++) { if lane < i { tile = i; } synchronise(); }",
        "for (var i = lane; i < 99u; i++) { if i == 7u { break; } } workgroupBarrier();",
        "switch lane { case 0u: { break; } default: {} } workgroupBarrier();",
        "tile = sign_of(lane); synchronise_if(sign_of(params));",
        "synchronise_if(workgroupUniformLoad(&tile));",
        "synchronise_if(arrayLength(&writable));",
    ] {
        assert_eq!(rules::check(&kernel(FLOW_DECLARATIONS, body)), Ok(()), "{body}");
    }
}

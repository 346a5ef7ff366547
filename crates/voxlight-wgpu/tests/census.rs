//! Counted work is what a kernel's source says.

use voxlight_plan::{Format, Groups, Kernel, Module, Plan, TextureDesc};
use voxlight_wgpu::{Error, Gpu, Work};

static MODULE: Module = Module::new(
    "
var<storage, read_write> pairs: array<vec2u>;
var<storage, read_write> total: atomic<u32>;
var wide: texture_2d<f32>;
var narrow: texture_storage_2d<r32float, write>;
var<workgroup> staged: array<u32, 4>;
fn texel(image: texture_2d<f32>) -> vec4f { return textureLoad(image, vec2u(), 0); }
@compute @workgroup_size(4)
fn mixed(@builtin(local_invocation_index) lane: u32) {
    staged[lane] = pairs[lane].x;
    for (var turn = 0u; turn < lane; turn++) {
        pairs[lane] += u32(texel(wide).x) + 1u;
    }
    if lane == 0u {
        atomicAdd(&total, staged[lane]);
        textureStore(narrow, vec2u(), vec4f());
    }
}",
);
static MIXED: Kernel = Kernel::new("mixed", &MODULE);

#[test]
fn loads_stores_and_calls_are_counted_and_results_stay_the_same() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let (pairs, total) = (plan.create_buffer("pairs", 32), plan.create_buffer("total", 4));
    let [wide, narrow] = [Format::Rgba32Float, Format::R32Float]
        .map(|format| plan.create_texture("image", TextureDesc::image([1, 1].into(), format)));
    let mut run = |gpu: &mut Gpu| {
        plan.pass("test");
        let dispatch = plan.dispatch(&MIXED).bind("pairs", pairs).bind("total", total);
        dispatch.bind("wide", wide).bind("narrow", narrow).run(Groups::folded(1));
        let last = plan.read_buffer(pairs, 28..32);
        gpu.run(&mut plan).unwrap();
        bytemuck::pod_read_unaligned::<u32>(last.bytes().unwrap())
    };
    assert_eq!(run(&mut gpu), 3);
    let allocations = gpu.backend.allocations().count();
    let works = gpu.count_work(&["unused", "texel"], |gpu| {
        assert_eq!(run(gpu), 6);
        Ok::<_, Error>(())
    });
    // The four threads make six turns.
    let (bytes_read, bytes_written) = (4 * 4 + 6 * (8 + 16) + 4, 6 * 8 + 4 + 4);
    let expected = Work { pass: "test", threads: 4, calls: vec![0, 6], bytes_read, bytes_written };
    assert_eq!(works.unwrap(), [expected]);
    assert_eq!((run(&mut gpu), gpu.backend.allocations().count()), (9, allocations));
}

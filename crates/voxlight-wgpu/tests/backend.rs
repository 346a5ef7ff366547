//! Plans run in order, fail clearly and are timed.

use voxlight_plan::{
    Buffer, Format, Groups, Kernel, Module, Plan, Readback, Resource, SUBMISSION_STEPS, Shared,
    TextureDesc, shared_struct,
};
use voxlight_wgpu::{Backend, DeviceFault, Error, Gpu, Profiler, reflect};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

shared_struct! {
    struct AddParams {
        amount: u32,
    }
}

static ADD_MODULE: Module = Module::new(
    "
var<uniform> params: AddParams;
var<storage, read_write> numbers: array<u32>;
@compute @workgroup_size(4)
fn add(@builtin(local_invocation_index) i: u32) { numbers[i] += params.amount; }",
)
.structs(&[AddParams::LAYOUT]);
static ADD: Kernel = Kernel::new("add", &ADD_MODULE);

fn words(readback: &Readback) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(readback.bytes().unwrap())
}

#[test]
fn uploads_dispatches_and_readbacks_keep_their_order_across_plans_in_one_encoder() {
    let mut gpu = Gpu::open_portable().unwrap();
    let mut plan = Plan::new();
    let mut numbers = plan.create_buffer_from("numbers", &[1u32, 2, 3, 4]);
    let add = |plan: &mut Plan, numbers, amount| {
        let dispatch = plan.dispatch(&ADD).params(&AddParams { amount });
        dispatch.bind("numbers", numbers).run(Groups::folded(1));
    };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    add(&mut plan, numbers, 10);
    let first = plan.read_buffer(numbers, 0..16);
    gpu.backend.record(&mut plan, &mut encoder).unwrap();
    plan.write_buffer(numbers, 4, &[0u32]);
    plan.grow_buffer("numbers", &mut numbers, 32);
    add(&mut plan, numbers, 100);
    let second = plan.read_buffer(numbers, 0..20);
    plan.fill_buffer(numbers, 16, 7);
    let third = plan.read_buffer(numbers, 0..20);
    gpu.backend.record(&mut plan, &mut encoder).unwrap();
    assert!(first.bytes().is_none());
    gpu.queue.submit([encoder.finish()]);
    gpu.wait().unwrap();
    assert_eq!(words(&first), [11, 12, 13, 14]);
    assert_eq!(words(&second), [111, 100, 113, 114, 0]);
    assert_eq!(words(&third), [7, 7, 7, 7, 0]);
}

#[test]
fn small_readbacks_use_the_same_memory_again_and_leave_held_ones_alone() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let numbers = plan.create_buffer_from("numbers", &[7u32; 4]);
    let held = plan.read_buffer(numbers, 0..16);
    gpu.run(&mut plan).unwrap();
    let staging_buffers = |gpu: &Gpu| {
        let all = gpu.device.generate_allocator_report()?.allocations;
        Some(all.iter().filter(|allocation| allocation.name == "readback").count())
    };
    let mut first_address = None;
    for frame in 0..20u32 {
        plan.write_buffer(numbers, 0, &[frame; 4]);
        let count = 4 - frame % 3;
        let mut answer = None;
        let counted = allocation_counter::measure(|| {
            answer = Some(plan.read_buffer(numbers, 0..(4 * count).into()));
        });
        let answer = answer.unwrap();
        assert!(answer.bytes().is_none() && (frame == 0 || counted.count_total == 0));
        gpu.run(&mut plan).unwrap();
        assert_eq!(words(&answer), vec![frame; count as usize]);
        let address = answer.bytes().unwrap().as_ptr();
        assert_eq!(*first_address.get_or_insert(address), address);
        assert!(staging_buffers(&gpu).is_none_or(|count| count == 1));
    }
    assert_eq!(words(&held), [7; 4]);
}

#[test]
fn an_imported_buffer_is_the_hosts_own_and_can_be_replaced() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let [first, second] = [[1u32, 2, 3, 4], [10, 20, 30, 40]].map(|numbers| {
        gpu.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&numbers),
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        })
    });
    let numbers = Buffer::external(16);
    let mut add_one_in = |hosts| {
        gpu.backend.import_buffer(numbers, hosts);
        let dispatch = plan.dispatch(&ADD).params(&AddParams { amount: 1 });
        dispatch.bind("numbers", numbers).run(Groups::folded(1));
        let result = plan.read_buffer(numbers, 0..16);
        gpu.run(&mut plan).unwrap();
        words(&result)
    };
    assert_eq!(add_one_in(&first), [2, 3, 4, 5]);
    assert_eq!(add_one_in(&second), [11, 21, 31, 41]);
    assert_eq!(add_one_in(&first), [3, 4, 5, 6]);
}

#[test]
fn every_pass_is_timed_under_its_label() {
    let mut gpu = Gpu::open_portable().unwrap();
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    let mut plan = Plan::new();
    let buffer = plan.create_buffer("buffer", 1 << 20);
    for label in ["first", "second"] {
        plan.pass(label);
        plan.fill_buffer(buffer, buffer.size(), 1);
    }
    gpu.run(&mut plan).unwrap();
    let passes = gpu.backend.profiler.as_mut().unwrap().take_frame().unwrap();
    assert_eq!(passes.iter().map(|pass| pass.label).collect::<Vec<_>>(), ["first", "second"]);
    assert!(passes.iter().all(|pass| pass.ms() > 0.0));
}

#[test]
fn faulty_plans_are_errors_that_name_the_cause() {
    let mut gpu = Gpu::open_portable().unwrap();
    let mut plan = Plan::new();
    for _ in 0..2 {
        plan.dispatch(&ADD).params(&AddParams { amount: 1 }).run(Groups::folded(1));
        let error = gpu.run(&mut plan).unwrap_err();
        assert_eq!(error.to_string(), "kernel add: nothing is bound to numbers");
    }

    let freed = plan.create_buffer("freed", 16);
    plan.free(freed);
    plan.fill_buffer(freed, 16, 0);
    assert!(matches!(gpu.run(&mut plan), Err(Error::UnknownResource(_))));

    plan.create_buffer("huge", 1 << 40);
    assert!(matches!(gpu.run(&mut plan), Err(Error::TooLarge { label: "huge", .. })));
}

#[test]
fn a_struct_that_wgsl_would_pad_is_refused() {
    shared_struct! {
        struct Misaligned {
            scalar: f32,
            vector: glam::Vec3,
        }
    }
    static MODULE: Module =
        Module::new("@compute @workgroup_size(1) fn idle() {}").structs(&[Misaligned::LAYOUT]);
    let error = reflect(&Kernel::new("idle", &MODULE)).err().unwrap();
    assert_eq!(error.to_string(), "kernel idle: Rust and WGSL lay out Misaligned differently");
}

#[test]
fn a_dispatch_that_samples_and_writes_one_texture_is_refused_whatever_the_mips() {
    static MODULE: Module = Module::new(
        "
var fine: texture_3d<f32>;
var coarse: texture_storage_3d<r32float, write>;
@compute @workgroup_size(1)
fn shrink() { textureStore(coarse, vec3u(), textureLoad(fine, vec3u(), 0)); }",
    );
    static SHRINK: Kernel = Kernel::new("shrink", &MODULE);
    let mut gpu = Gpu::open_portable().unwrap();
    let mut plan = Plan::new();
    let desc = TextureDesc::volume(glam::UVec3::splat(2), 2, Format::R32Float);
    let [first, second] = ["first", "second"].map(|label| plan.create_texture(label, desc));
    let mut shrink = |fine: Resource| {
        let dispatch = plan.dispatch(&SHRINK).bind("fine", fine);
        dispatch.bind("coarse", Resource::Mip(second, 1)).run(Groups::folded(1));
        gpu.run(&mut plan).map_err(|error| error.to_string())
    };
    assert_eq!(shrink(first.into()), Ok(()));
    let refusal = "kernel shrink: one texture is both sampled as fine and written as coarse";
    assert_eq!(shrink(Resource::Mip(second, 0)), Err(refusal.into()));
    assert_eq!(shrink(second.into()), Err(refusal.into()));
}

fn add_twice(plan: &mut Plan) -> Readback {
    let numbers = plan.create_buffer_from("numbers", &[1u32, 2, 3, 4]);
    for _ in 0..2 {
        plan.foresee(SUBMISSION_STEPS);
        let dispatch = plan.dispatch(&ADD).params(&AddParams { amount: 1 });
        dispatch.bind("numbers", numbers).run(Groups::folded(1));
        plan.write_buffer(numbers, 0, &[0u32]);
    }
    plan.read_buffer(numbers, 0..16)
}

#[test]
fn a_long_plan_is_recorded_in_parts() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let result = add_twice(&mut plan);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let [part] = gpu.backend.record_in_parts(&mut plan, &mut encoder).unwrap().try_into().unwrap();
    gpu.queue.submit([part]);
    gpu.submit_encoder(encoder).unwrap();
    gpu.wait().unwrap();
    assert_eq!(words(&result), [0, 4, 5, 6]);
}

#[test]
fn running_out_of_memory_is_an_error_and_the_device_goes_on() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let desc = TextureDesc::volume(glam::UVec3::splat(2048), 12, Format::Rgba32Float);
    plan.create_texture("vast", desc);
    let Err(Error::Device(fault)) = gpu.run(&mut plan) else { panic!("it had room") };
    assert_eq!(fault, DeviceFault::OutOfMemory { label: "vast".into(), bytes: desc.bytes() });
    let result = add_twice(&mut plan);
    gpu.run(&mut plan).unwrap();
    assert_eq!(words(&result), [0, 4, 5, 6]);
}

#[test]
fn a_lost_device_is_an_error_whenever_it_goes() {
    let is_lost = |error| matches!(error, Error::Device(DeviceFault::Lost));
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    add_twice(&mut plan);
    gpu.run(&mut plan).unwrap();
    // One plan is in flight, and the next is recorded.
    add_twice(&mut plan);
    gpu.submit(&mut plan).unwrap();
    let unfinished = add_twice(&mut plan);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    gpu.backend.record(&mut plan, &mut encoder).unwrap();
    gpu.device.destroy();
    assert!(is_lost(gpu.submit_encoder(encoder).unwrap_err()));
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(is_lost(gpu.wait().unwrap_err()) && unfinished.bytes().is_none());
    add_twice(&mut plan);
    assert!(is_lost(gpu.run(&mut plan).unwrap_err()));
}

#[test]
fn a_host_that_polls_a_lost_device_gets_an_error_from_its_next_frame() {
    // It is lost with a heartbeat under way, and with none.
    for is_idle in [false, true] {
        let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for _ in 0..3 {
            add_twice(&mut plan);
            gpu.run(&mut plan).unwrap();
        }
        if !is_idle {
            gpu.backend.record(&mut plan, &mut encoder).unwrap();
        }
        gpu.device.destroy();
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        for backend in [&mut gpu.backend, &mut Backend::new(&gpu.device)] {
            add_twice(&mut plan);
            let recorded = backend.record(&mut plan, &mut encoder);
            assert!(matches!(recorded, Err(Error::Device(DeviceFault::Lost))));
        }
    }
}

#[test]
fn kernels_warm_up_in_the_background_and_a_bad_one_fails_only_when_used() {
    static GARBLED: Module = Module::new("fn (");
    static BAD: Kernel = Kernel::new("bad", &GARBLED);
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    gpu.backend.warm_up([&BAD, &ADD]);
    while !gpu.backend.is_warm() {
        std::thread::yield_now();
    }
    let result = add_twice(&mut plan);
    gpu.run(&mut plan).unwrap();
    assert_eq!(words(&result), [0, 4, 5, 6]);
    plan.dispatch(&BAD).run(Groups::folded(1));
    assert!(matches!(gpu.run(&mut plan), Err(Error::Kernel { kernel: "bad", .. })));
}

#[test]
fn kernels_compile_and_run_with_the_hosts_pipeline_cache() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let required_features = wgpu::Features::PIPELINE_CACHE;
    let desc = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let Ok(opened) = pollster::block_on(gpu.adapter.request_device(&desc)) else {
        return eprintln!("skipped: this adapter has no pipeline cache");
    };
    let new_cache = |device: &wgpu::Device| {
        let desc = wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: false };
        // SAFETY: it is given no data to trust.
        unsafe { device.create_pipeline_cache(&desc) }
    };
    (gpu.device, gpu.queue) = opened;
    gpu.backend = Backend::new(&gpu.device);
    gpu.backend.set_pipeline_cache(new_cache(&gpu.device));
    gpu.backend.warm_up([&ADD]);
    let result = add_twice(&mut plan);
    gpu.run(&mut plan).unwrap();
    assert_eq!(words(&result), [0, 4, 5, 6]);
}

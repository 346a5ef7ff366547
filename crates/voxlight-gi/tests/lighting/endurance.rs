//! A world that never stops changing takes no more memory as time goes on.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::{DAffine3, DVec3, Mat4, UVec2, Vec3};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
use voxlight_gi::{Effects, Fog, Frame, Gi, Settings, View};
use voxlight_plan::{Command, Format, Plan, Resource, TextureDesc};
use voxlight_scene::{Image, Light, Material, Mesh, Texture};
use voxlight_wgpu::Gpu;

use crate::scenes::*;

thread_local! {
    /// The bytes that this thread has allocated, less those that it has freed.
    static HEAP: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<u32> = const { Cell::new(0) };
}

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get().wrapping_add(1));
        HEAP.set(HEAP.get() + layout.size() as isize);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        HEAP.set(HEAP.get() - layout.size() as isize);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// In each frame one object comes, one goes, the rest move, and at times the view is resized.
/// `run` drains the plan and returns the bytes of each of `meters`: a name, and by how much the most
/// in the later half of the run may pass the most in the earlier.
fn assert_no_growth<const N: usize>(
    frames: u32,
    meters: [(&str, isize); N],
    mut run: impl FnMut(&mut Plan) -> [isize; N],
) {
    let settings = Settings { cells: 16, irradiance: true, ..Settings::default() };
    let mut gi = Gi::new(settings, Default::default()).unwrap();
    gi.add_scene(&scene([(floor(0.0, 3.0), grey(0.5))])).unwrap();
    let (mut view, mut objects) = (View::new(), VecDeque::new());
    let (mut random, mut size) = (fastrand::Rng::with_seed(1), UVec2::ONE);
    // Each meter's most in each tenth of the run.
    let mut most = [[isize::MIN; 10]; N];
    for frame in 0..frames {
        let image = Arc::new(Image { size: UVec2::splat(4), texels: vec![[200; 4]; 16] });
        let base_color_texture = Some(Texture::new(image));
        let material = Material { base_color_texture, ..glowing(0.5, (frame % 2) as f32) };
        let mesh = gi.add_mesh(&Mesh::sphere(Vec3::ZERO, 0.2, random.u32(2..7))).unwrap();
        let material = gi.add_material(&material).unwrap();
        let instance = gi.add_instance(mesh, material, DAffine3::IDENTITY).unwrap();
        objects.push_back((instance, mesh, material));
        if objects.len() > 6 {
            let leaving = objects.swap_remove_front(random.usize(..6)).unwrap();
            gi.remove_instance(leaving.0).unwrap();
            gi.remove_mesh(leaving.1).unwrap();
            gi.remove_material(leaving.2).unwrap();
        }
        let mut place = || DVec3::from_array([(); 3].map(|()| 2.0 * random.f64()));
        for &(instance, ..) in &objects {
            gi.set_transform(instance, DAffine3::from_translation(place())).unwrap();
        }
        gi.update_mesh(objects[0].1, &cube(0.3)).unwrap();
        gi.set_lights(&vec![Light::point(place(), Vec3::ONE); frame as usize % 4]).unwrap();
        if frame % 3 == 0 {
            size = UVec2::new(8 + frame % 15, 4 + frame % 5);
        }
        let camera = DAffine3::from_translation(place());
        let depth = gi.plan().create_texture("depth", TextureDesc::image(size, Format::R32Float));
        let lens = Mat4::perspective_rh(1.0, 1.5, 0.5, 9.0);
        let fog = (frame % 5 < 3).then(|| Fog::new(0.1));
        let effects = Effects { fog, occlusion: Some(1.0), ..Effects::default() };
        gi.update(camera.translation).unwrap();
        gi.gather(&mut view, &Frame { effects, ..Frame::new(size, depth, camera, lens) }).unwrap();
        gi.plan().free(depth);
        let tenth = 10 * frame as usize / frames as usize;
        for (most, bytes) in most.iter_mut().zip(run(gi.plan())) {
            most[tenth] = most[tenth].max(bytes);
        }
    }
    let mut grown = Vec::new();
    for ((name, slack), most) in meters.into_iter().zip(most) {
        let [early, late] = [&most[..5], &most[5..]].map(|half| *half.iter().max().unwrap());
        println!("{name} over {frames} frames: {:+} bytes; by tenths {most:?}", late - early);
        grown.extend((late - early > slack).then_some(name));
    }
    assert!(grown.is_empty(), "{grown:?}");
}

#[test]
fn ten_thousand_planned_frames_show_no_growth() {
    let mut live = HashMap::<Resource, u64>::with_capacity(1024);
    // Less than a byte for each frame of the later half.
    assert_no_growth(10_000, [("heap", 4096), ("GPU", 4096)], |plan| {
        for command in plan.commands() {
            match *command {
                Command::CreateBuffer { buffer, .. } => {
                    live.insert(buffer.into(), buffer.size());
                }
                Command::CreateTexture { texture, desc, .. } => {
                    live.insert(texture.into(), desc.bytes());
                }
                Command::Free(resource) => assert!(live.remove(&resource).is_some()),
                _ => {}
            }
        }
        plan.clear();
        [HEAP.get(), live.values().sum::<u64>() as isize]
    });
}

#[test]
fn planning_a_frame_allocates_nothing_but_its_readbacks() {
    let mut gi =
        Gi::new(Settings { irradiance: true, ..Default::default() }, Default::default()).unwrap();
    let ids = gi
        .add_scene(&scene(
            (0..40).map(|_| (cube(0.3), grey(0.5))).chain([(floor(0.0, 30.0), grey(0.5))]),
        ))
        .unwrap();
    let (mut view, depth) = (View::new(), voxlight_plan::Texture::external());
    let lens = Mat4::perspective_rh(1.0, 1.5, 0.5, 9.0);
    let effects = Effects { fog: Some(Fog::new(0.1)), occlusion: Some(1.0), ..Effects::default() };
    for frame in 0..100 {
        let before = ALLOCATIONS.get();
        let place = DAffine3::from_translation(DVec3::X * 0.1 * f64::from(frame % 50));
        ids.instances[..40].iter().step_by(2).for_each(|&id| gi.set_transform(id, place).unwrap());
        gi.set_lights(&[Light::point(place.translation, Vec3::ONE)]).unwrap();
        gi.update(place.translation).unwrap();
        let seen = Frame { effects, ..Frame::new(UVec2::new(64, 36), depth, place, lens) };
        gi.gather(&mut view, &seen).unwrap();
        let mut reads = 0;
        for command in gi.plan().commands() {
            reads += u32::from(matches!(command, Command::ReadBuffer { .. }));
        }
        gi.plan().clear();
        assert!(frame < 51 || ALLOCATIONS.get() - before == reads, "frame {frame}");
    }
}

/// Counts wgpu's own allocations too, staging buffers among them. `VOXLIGHT_FRAMES` makes the run
/// longer. Run the test alone then, since the whole process, with its driver, is held to account too.
#[test]
fn a_run_on_a_device_shows_no_growth() {
    let asked = std::env::var("VOXLIGHT_FRAMES").ok().map(|frames| frames.parse().unwrap());
    let (mut gpu, mut system) = (Gpu::open().unwrap(), sysinfo::System::new());
    let process = sysinfo::get_current_pid().unwrap();
    let resident = ("resident", asked.map_or(isize::MAX, |_| 1 << 20));
    let meters = [("heap", 16384), ("GPU", 16384), ("GPU blocks", 0), resident];
    assert_no_growth(asked.unwrap_or(120), meters, |plan| {
        gpu.run(plan).unwrap();
        let planned = gpu.backend.allocations().map(|(_, bytes)| bytes).sum();
        let (used, reserved) = (gpu.device.generate_allocator_report())
            .map_or((planned, 0), |all| (all.total_allocated_bytes, all.total_reserved_bytes));
        let (own, memory) =
            (&[process], ProcessRefreshKind::nothing().with_memory().without_tasks());
        system.refresh_processes_specifics(ProcessesToUpdate::Some(own), false, memory);
        let resident = system.process(process).map_or(0, sysinfo::Process::memory);
        [HEAP.get(), used as isize, reserved as isize, resident as isize]
    });
}

//! Times the same work through the library and through its C functions, in turn.

#![expect(unsafe_op_in_unsafe_fn, reason = "every C function is unsafe, and gets live pointers")]

use std::mem::MaybeUninit;
use std::ptr::null;
use std::time::Instant;

use bytemuck::cast;
use voxlight::GridMaker;
use voxlight::backend::Gpu;
use voxlight::gi::{Frame, Gi, Settings, View};
use voxlight::glam::{DAffine3, DVec3, Mat4, UVec2, Vec3};
use voxlight::plan::Texture;
use voxlight::scene::{Material, Mesh, Scene};
use voxlight::voxel::{Fill, GridFit, Needs, Thickness, Triangles};
use voxlight_c::boundary::VxStatus;
use voxlight_c::{
    context::*, device::*, edits::*, frame::*, gi::*, grids::*, job::*, scene::*, settings::*,
    views::*,
};

const SIZE: UVec2 = UVec2::new(1920, 1080);

fn main() {
    println!("Median milliseconds in Rust and in C");
    // SAFETY: the functions pass only pointers to live values and handles.
    unsafe {
        [100, 10_000].into_iter().for_each(|instances| time_frames(instances));
        time_grids(64, 128);
        time_grids(500, 1024);
    }
}

fn compare(name: &str, rounds: u32, mut in_rust: impl FnMut(u32), mut in_c: impl FnMut(u32)) {
    let time = |work: &mut dyn FnMut(u32), round| {
        let start = Instant::now();
        work(round);
        start.elapsed().as_secs_f64() * 1e3
    };
    let (rust, c) = (0..rounds).map(|i| (time(&mut in_rust, i), time(&mut in_c, i))).unzip();
    let [rust, c] = [rust, c].map(|mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!("{name}: {rust:.3}, {c:.3}");
}

/// What a C function writes to its last argument.
unsafe fn result<T>(call: impl FnOnce(*mut T) -> VxStatus) -> T {
    let mut value = MaybeUninit::uninit();
    assert_eq!(call(value.as_mut_ptr()), VxStatus::Ok);
    value.assume_init()
}

fn c_mesh(mesh: &Mesh) -> VxMesh {
    VxMesh {
        positions: mesh.positions.as_ptr().cast(),
        normals: null(),
        uvs: null(),
        second_uvs: null(),
        colors: null(),
        vertex_count: mesh.positions.len(),
        indices: mesh.triangles.as_ptr().cast(),
        index_count: 3 * mesh.triangles.len(),
        rig: null(),
    }
}

/// Planning, as a hundredth of the instances move. C also turns the plan into its list.
unsafe fn time_frames(count: usize) {
    let (ball, lens) =
        (Mesh::sphere(Vec3::ZERO, 0.1, 2), Mat4::perspective_infinite_reverse_rh(1.0, 1.8, 0.1));
    let place = |index: usize, frame: u32| {
        let lift = (f64::from(frame) / 20.0).sin();
        DAffine3::from_translation(
            DVec3::new((index % 100) as f64, lift, (index / 100) as f64) / 3.0,
        )
    };
    let c_place = |index, frame| cast(place(index, frame).to_cols_array());
    let moving = (0..count).step_by(101);

    let mut gi = Gi::new(Settings::default(), Default::default()).unwrap();
    let (mesh, paint) =
        (gi.add_mesh(&ball).unwrap(), gi.add_material(&Material::default()).unwrap());
    let ids =
        Vec::from_iter((0..count).map(|i| gi.add_instance(mesh, paint, place(i, 0)).unwrap()));
    let (mut view, depth) = (View::new(), Texture::external());
    let in_rust = |frame| {
        moving.clone().for_each(|i| gi.set_transform(ids[i], place(i, frame)).unwrap());
        gi.update(place(0, frame).translation).unwrap();
        gi.gather(&mut view, &Frame::new(SIZE, depth, place(0, frame), lens)).unwrap();
        gi.plan().clear();
    };

    let context = result(|out| vx_context_create(0, out));
    let gi = result(|out| vx_gi_create(context, &Settings::default().into(), out));
    let (view, white) =
        (result(|out| vx_view_create(context, out)), result(|out| vx_material_default(out)));
    let mesh = result(|out| vx_gi_add_mesh(gi, &c_mesh(&ball), out));
    let paint = result(|out| vx_gi_add_material(gi, &white, null(), null(), out));
    let add = |i| result(|out| vx_gi_add_instance(gi, mesh, paint, &c_place(i, 0), out));
    let ids = Vec::from_iter((0..count).map(add));
    let mut seen = VxFrame {
        clip_from_view: lens.into(),
        effects: result(|out| vx_effects_for(VxQuality::Balanced as u32, out)),
        width: SIZE.x,
        height: SIZE.y,
        depth: result(|out| vx_context_import(context, out)),
        ..std::mem::zeroed()
    };
    let in_c = |frame| {
        moving
            .clone()
            .for_each(|i| result(|_: *mut ()| vx_gi_set_transform(gi, ids[i], &c_place(i, frame))));
        seen.world_from_view = c_place(0, frame);
        result(|_: *mut ()| vx_gi_update(gi, &seen.world_from_view.translation));
        result(|out| vx_gi_gather(gi, view, &seen, out));
        result(|out| vx_context_take(context, out));
    };
    compare(&format!("A frame of {count} instances"), 200, in_rust, in_c);
}

/// From a mesh in memory to its surface's bits in memory.
unsafe fn time_grids(rings: u32, resolution: u32) {
    let mut scene = Scene::default();
    scene.add(
        Mesh { normals: Vec::new(), uvs: Vec::new(), ..Mesh::sphere(Vec3::ZERO, 1.0, rings) },
        Material::default(),
    );
    let mut maker = GridMaker::new(Gpu::open().unwrap());
    let in_rust = |_| {
        let triangles = Triangles::new(&scene, Needs::default()).unwrap();
        let layout = GridFit::resolution(resolution).layout(triangles.bounds()).unwrap();
        maker.voxelize(&triangles, layout, Fill::Surface(Thickness::Conservative)).unwrap();
    };

    let (device, copy) = (result(|out| vx_device_open(out)), result(|out| vx_scene_create(out)));
    let (white, identity) =
        (result(|out| vx_material_default(out)), cast(DAffine3::IDENTITY.to_cols_array()));
    let mesh = result(|out| vx_scene_add_mesh(copy, &c_mesh(&scene.meshes[0]), out));
    let paint = result(|out| vx_scene_add_material(copy, &white, null(), null(), out));
    result(|out| vx_scene_add_instance(copy, mesh, paint, &identity, out));
    let options = VxGridOptions { resolution, ..std::mem::zeroed() };
    let in_c = |_| vx_job_destroy(result(|out| vx_device_voxelize(device, copy, &options, out)));
    compare(&format!("{} triangles at {resolution}", scene.triangle_count()), 11, in_rust, in_c);
    vx_device_destroy(device);
}

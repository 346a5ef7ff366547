//! Times the CPU's share of a frame among 10,000 instances: while 100 scattered ones move, and while
//! 50 skinned characters of 10,000 triangles and 60 joints run.

use std::error::Error;
use std::time::Instant;

use voxlight::backend::Gpu;
use voxlight::gi::{Frame, Gi, Settings, View};
use voxlight::glam::{DAffine3, DVec3, Mat4, UVec2, Vec3};
use voxlight::plan::{Format, TextureDesc};
use voxlight::render::{mannequin, pose_mannequin};
use voxlight::scene::{Light, Material, Mesh, Pose};

const FRAMES: u32 = 200;
/// The CPU's work does not depend on it.
const SIZE: UVec2 = UVec2::new(64, 36);

fn main() -> Result<(), Box<dyn Error>> {
    let mut gpu = Gpu::open()?;
    for (name, movers, characters) in
        [("at rest", 0, 0), ("100 moving", 100, 0), ("50 running", 0, 50)]
    {
        let [editing, planning, recording, finishing] = time(&mut gpu, movers, characters)?;
        println!(
            "{name}: editing {editing:.3} ms, planning {planning:.3}, recording {recording:.3}, wgpu's finish {finishing:.3}"
        );
    }
    Ok(())
}

/// The median of each part, in milliseconds.
fn time(gpu: &mut Gpu, movers: usize, characters: u32) -> Result<[f64; 4], Box<dyn Error>> {
    let mut gi = Gi::new(Settings::default(), gpu.backend.capabilities())?;
    let mesh = gi.add_mesh(&Mesh::sphere(Vec3::ZERO, 0.1, 2))?;
    let material = gi.add_material(&Material::default())?;
    let place = |index: u32, lift: f64| {
        DAffine3::from_translation(
            DVec3::new((index % 100).into(), lift, (index / 100).into()) / 3.0,
        )
    };
    let instances = (0..10_000).map(|index| gi.add_instance(mesh, material, place(index, 0.0)));
    let instances = instances.collect::<Result<Vec<_>, _>>()?;
    let figure = gi.add_mesh(&mannequin(10_000))?;
    let runner = |index| {
        Ok((gi.add_instance(figure, material, place(0, 0.0))?, 199 * index, Pose::default()))
    };
    let mut runners = (0..characters).map(runner).collect::<Result<Vec<_>, Box<dyn Error>>>()?;
    let lamp = gi.add_light(&Light::point(DVec3::ZERO, Vec3::ONE))?;
    let mut image =
        |label, format| gi.plan().create_texture(label, TextureDesc::image(SIZE, format));
    let (depth, normals) =
        (image("depth", Format::R32Float), image("normals", Format::Rgba16Float));
    let (mut view, lens) = (View::new(), Mat4::perspective_infinite_reverse_rh(1.0, 1.8, 0.1));

    let mut times = Vec::new();
    for frame in 0..FRAMES {
        let lift = (f64::from(frame) / 20.0).sin();
        let camera = place(5050, 4.0 + lift);
        for (_, index, pose) in &mut runners {
            pose_mannequin(f64::from(frame + *index) / 60.0, pose);
        }
        let start = Instant::now();
        for index in (0..10_000).step_by(101).take(movers) {
            gi.set_transform(instances[index as usize], place(index, lift))?;
        }
        for (id, index, pose) in &runners {
            gi.set_transform(*id, place(*index, lift))?;
            gi.set_pose(*id, pose)?;
        }
        gi.update_light(lamp, &Light::point(camera.translation, Vec3::ONE))?;
        let edited = Instant::now();
        gi.update(camera.translation)?;
        let seen = Frame { normals: Some(normals), ..Frame::new(SIZE, depth, camera, lens) };
        gi.gather(&mut view, &seen)?;
        let planned = Instant::now();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        gpu.backend.record(gi.plan(), &mut encoder)?;
        let recorded = Instant::now();
        let commands = encoder.finish();
        times.push([edited - start, planned - edited, recorded - planned, recorded.elapsed()]);
        gpu.queue.submit([commands]);
        gpu.wait()?;
    }
    view.free(gi.plan());
    gpu.run_untimed(&mut gi.free())?;
    Ok([0, 1, 2, 3].map(|part| {
        times.sort_by_key(|frame| frame[part]);
        times[times.len() / 2][part].as_secs_f64() * 1e3
    }))
}

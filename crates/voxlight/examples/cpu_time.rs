//! Times the CPU's share of a frame: 10,000 instances, of which 100 scattered ones move.

use std::time::Instant;

use voxlight::backend::Gpu;
use voxlight::gi::{Frame, Gi, Settings, View};
use voxlight::glam::{DAffine3, DVec3, Mat4, UVec2, Vec3};
use voxlight::plan::{Format, TextureDesc};
use voxlight::scene::{Light, Material, Mesh};

const FRAMES: u32 = 200;
/// The CPU's work does not depend on it.
const SIZE: UVec2 = UVec2::new(64, 36);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gpu = Gpu::open()?;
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
    let mut image =
        |label, format| gi.plan().create_texture(label, TextureDesc::image(SIZE, format));
    let (depth, normals) =
        (image("depth", Format::R32Float), image("normals", Format::Rgba16Float));
    let (mut view, lens) = (View::new(), Mat4::perspective_infinite_reverse_rh(1.0, 1.8, 0.1));

    let mut times = Vec::new();
    for frame in 0..FRAMES {
        let lift = (f64::from(frame) / 20.0).sin();
        let camera = place(5050, 4.0 + lift);
        let start = Instant::now();
        for index in (0..10_000).step_by(101) {
            gi.set_transform(instances[index as usize], place(index, lift))?;
        }
        gi.set_lights(&[Light::point(camera.translation, Vec3::ONE)])?;
        gi.update(camera.translation)?;
        let seen = Frame { normals: Some(normals), ..Frame::new(SIZE, depth, camera, lens) };
        gi.gather(&mut view, &seen)?;
        let planned = Instant::now();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        gpu.backend.record(gi.plan(), &mut encoder)?;
        let recorded = Instant::now();
        let commands = encoder.finish();
        times.push([planned - start, recorded - planned, recorded.elapsed()]);
        gpu.queue.submit([commands]);
        gpu.wait()?;
    }
    for (part, name) in ["planning", "recording", "wgpu's finish"].into_iter().enumerate() {
        times.sort_by_key(|frame| frame[part]);
        println!("{name}: {:.3} ms", times[times.len() / 2][part].as_secs_f64() * 1e3);
    }
    Ok(())
}

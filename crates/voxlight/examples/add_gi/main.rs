//! Adds global illumination to a wgpu program that has its own device and G-buffer (`host.rs`).
//! `cargo run --release --example add_gi` writes `add_gi.png`.

mod host;

use voxlight::backend::Backend;
use voxlight::gi::{Frame, Gi, SETTLING_FRAMES, Settings, View};
use voxlight::plan::Texture;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = host::Host::new()?;

    // Once: a back end on the host's device, and the scene.
    let mut backend = Backend::new(&host.device);
    let mut gi = Gi::new(Settings::default(), backend.capabilities())?;
    gi.add_scene(&host.scene)?;

    // Once for each camera: its history, and handles for the host's textures.
    let mut view = View::new();
    let (depth, normals) = (Texture::external(), Texture::external());
    backend.import_texture(depth, &host.depth);
    backend.import_texture(normals, &host.normals);

    for _ in 0..SETTLING_FRAMES {
        let mut encoder = host.device.create_command_encoder(&Default::default());
        host.draw_g_buffer(&mut encoder);

        // Each frame: plan the light, and record it into the host's encoder.
        let frame = Frame::new(host::SIZE, depth, host.world_from_view, host.clip_from_view);
        gi.update_for(&[frame.viewpoint()])?;
        let lighting = gi.gather(&mut view, &Frame { normals: Some(normals), ..frame })?;
        backend.record(gi.plan(), &mut encoder)?;

        host.shade(&mut encoder, backend.view(lighting.diffuse)?);
        host.queue.submit([encoder.finish()]);
    }
    host.save("add_gi.png")
}

//! Adds global illumination to a wgpu program that has its own device and G-buffer (`host.rs`).
//! `cargo run --release --features io --example add_gi` writes `add_gi.png`.

mod host;

use std::error::Error;

use voxlight::{ViewInput, Voxlight};

fn main() -> Result<(), Box<dyn Error>> {
    draw(64, "add_gi.png")
}

/// Lights this many frames, and saves the last.
pub fn draw(mut frames: u32, path: &str) -> Result<(), Box<dyn Error>> {
    let host = host::Host::new()?;
    let mut gi = Voxlight::new(&host.device, &host.queue, Default::default())?;
    gi.add_scene(&host.scene)?;

    while frames > 0 {
        let mut encoder = host.device.create_command_encoder(&Default::default());
        host.draw_g_buffer(&mut encoder);

        let mut view = ViewInput::new(&host.depth, host.world_from_view, host.clip_from_view);
        view.normals = Some(&host.normals);
        if let Some(light) = gi.light(&mut encoder, &view)? {
            host.shade(&mut encoder, &light.diffuse);
            frames -= 1;
        }
        host.present(encoder)?;
    }
    host.save(path)
}

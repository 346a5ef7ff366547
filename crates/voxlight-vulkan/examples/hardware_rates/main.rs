//! Lights a scene with many lamps in a fragment shader, at full rate and then under a
//! foveated rate image, and compares the frames' GPU times and fragment invocations.
//!
//! `cargo run --release --example hardware_rates -- [SCENE] -o foveated.png`
//!
//! wgpu makes the rate image and draws a G-buffer; the lighting pass is recorded with ash.

mod g_buffer;
mod lighting;
mod queries;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use glam::{UVec2, Vec2};
use voxlight_plan::Plan;
use voxlight_scene::Scene;
use voxlight_vrs::{Acuity, Eye, Foveation, RateImage, RateMap, Setup, Sources, Support, TileGrid};
use voxlight_vulkan::RateAttachment;
use voxlight_wgpu::Backend;

use crate::g_buffer::GBuffer;
use crate::lighting::Lighting;
use crate::queries::{Measurement, Queries};

/// Degrees across, as in a headset.
const FIELD_OF_VIEW: f32 = 100.0;

#[derive(Parser)]
struct Args {
    /// A scene file [default: the built-in scene]
    scene: Option<PathBuf>,
    /// A PNG for the last frame
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// Pixels across; the picture is 16:9
    #[arg(long, default_value_t = 3840, value_parser = clap::value_parser!(u32).range(16..=8192))]
    width: u32,
    /// Lamps, each of which every fragment evaluates
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=4096))]
    lamps: u32,
    /// Frames to time at each setting
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
}

struct Demo {
    size: UVec2,
    // These two hold Vulkan objects, so they go before the device.
    lighting: Lighting,
    queries: Queries,
    g_buffer: GBuffer,
    backend: Backend,
    plan: Plan,
    support: Support,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

struct Rates {
    image: RateImage,
    attachment: RateAttachment,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut demo = match &args.scene {
        Some(path) => Demo::new(&voxlight_io::Asset::load(path)?.into_scene(), &args)?,
        None => Demo::new(&voxlight_render::built_in_scene(), &args)?,
    };
    let full = demo.median_frame(args.frames, None)?;
    println!("full rate: {full}");

    let grid = TileGrid::new(demo.size, demo.support.tile().unwrap_or(16))?;
    let obstacles = demo.support.diagnose(&Setup::new(grid));
    obstacles.iter().for_each(|obstacle| println!("hardware rates are not in effect: {obstacle}"));
    if obstacles.is_empty() {
        let mut rates = Rates {
            image: RateImage::new(&mut demo.plan, grid, demo.support.rates(1)),
            attachment: RateAttachment::new(&demo.device, grid)?,
        };
        let foveated = demo.median_frame(args.frames, Some(&mut rates))?;
        let map = demo.read_rates(&rates.image)?;
        let predicted = map.shaded_fraction() * f64::from(demo.size.element_product());
        println!("foveated:  {foveated}");
        println!(
            "{:.2} times as fast; the rate image predicts {predicted:.0} invocations ({:+.1}%)",
            full.frame_ms / foveated.frame_ms,
            100.0 * (foveated.invocations as f64 / predicted - 1.0),
        );
    }
    if let Some(path) = &args.output {
        voxlight_io::write_png(path, demo.size, &demo.read_picture()?)?;
    }
    Ok(())
}

impl Demo {
    fn new(scene: &Scene, args: &Args) -> Result<Self> {
        ensure!(scene.triangle_count() > 0, "the scene has no triangles");
        let on_vulkan = |adapter| Some((voxlight_vulkan::support(&adapter)?, adapter));
        let found = voxlight_wgpu::adapters().into_iter().find_map(on_vulkan);
        let (support, adapter) = found.context("no adapter runs on Vulkan")?;
        println!("{}", adapter.get_info().name);
        let desc = wgpu::DeviceDescriptor {
            required_features: wgpu::Features::TIMESTAMP_QUERY
                | wgpu::Features::PIPELINE_STATISTICS_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = voxlight_vulkan::open_device(&adapter, &desc)?;
        let size = UVec2::new(args.width, args.width * 9 / 16);
        let g_buffer = GBuffer::new(&device, &queue, scene, size, args.lamps);
        Ok(Self {
            size,
            lighting: Lighting::new(&device, &g_buffer, support.tile().is_some())?,
            queries: Queries::new(&device, &queue)?,
            g_buffer,
            backend: Backend::new(&device),
            plan: Plan::new(),
            support,
            device,
            queue,
        })
    }

    fn frame(&mut self, mut rates: Option<&mut Rates>) -> Result<Measurement> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        if let Some(Rates { image, attachment }) = &mut rates {
            let eyes = &[Eye::symmetric(self.size, FIELD_OF_VIEW.to_radians(), Vec2::splat(0.5))];
            let foveation = Some(Foveation { eyes, acuity: Acuity::BALANCED });
            image.update(&mut self.plan, &Sources { foveation, ..Sources::default() })?;
            self.backend.record(&mut self.plan, &mut encoder)?;
            attachment.upload(&mut encoder, self.backend.buffer(image.buffer())?);
        }
        self.g_buffer.draw(&mut encoder);
        let attachment = rates.map(|rates| &rates.attachment);
        // SAFETY: the three are submitted together in this order, and waited for.
        let (start, light) = unsafe {
            let light = |commands| {
                self.queries.measure(commands, || self.lighting.draw(commands, attachment));
            };
            (self.record_raw(|commands| self.queries.start(commands)), self.record_raw(light))
        };
        self.queue.submit([start, encoder.finish(), light]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(self.queries.read()?)
    }

    /// One encoder cannot take both wgpu's commands and raw ones.
    ///
    /// # Safety
    /// `record` records valid commands, and leaves the buffer open.
    unsafe fn record_raw(
        &self,
        record: impl FnOnce(ash::vk::CommandBuffer),
    ) -> wgpu::CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        // SAFETY: the caller vouches for the commands.
        unsafe {
            encoder.as_hal_mut::<wgpu::hal::api::Vulkan, _, _>(|raw| {
                record(raw.expect("the device runs on Vulkan").raw_handle());
            });
        }
        encoder.finish()
    }

    fn median_frame(&mut self, count: u32, mut rates: Option<&mut Rates>) -> Result<Measurement> {
        let frames = (0..count).map(|_| self.frame(rates.as_deref_mut()));
        let mut frames = frames.collect::<Result<Vec<_>>>()?;
        frames.sort_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms));
        Ok(frames[frames.len() / 2])
    }

    /// Submits `encoder` with the plan after it, and waits.
    fn finish(&mut self, mut encoder: wgpu::CommandEncoder) -> Result<()> {
        self.backend.record(&mut self.plan, &mut encoder)?;
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn read_rates(&mut self, image: &RateImage) -> Result<RateMap> {
        let readback = image.read(&mut self.plan);
        self.finish(self.device.create_command_encoder(&Default::default()))?;
        readback
            .bytes()
            .and_then(|bytes| RateMap::new(image.grid(), bytes))
            .context("no rates came")
    }

    fn read_picture(&mut self) -> Result<Vec<[u8; 4]>> {
        let row_bytes = (4 * self.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows = self.plan.create_buffer("rows", (row_bytes * self.size.y).into());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.backend.record(&mut self.plan, &mut encoder)?;
        let picture = self.g_buffer.picture.texture();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer: self.backend.buffer(rows)?, layout };
        encoder.copy_texture_to_buffer(picture.as_image_copy(), target, picture.size());
        let readback = self.plan.read_buffer(rows, 0..rows.size());
        self.finish(encoder)?;
        let rows = readback.bytes().context("no picture came")?.chunks(row_bytes as usize);
        Ok(rows.flat_map(|row| &row.as_chunks().0[..self.size.x as usize]).copied().collect())
    }
}

#[test]
fn lights_every_pixel_and_takes_an_attachment_exactly_where_the_diagnosis_is_clean() {
    let args = Args::parse_from(["hardware_rates", "--width", "128", "--lamps", "8"]);
    let mut demo = Demo::new(&voxlight_render::built_in_scene(), &args).unwrap();
    assert!(demo.frame(None).unwrap().invocations >= 128 * 72);
    let picture = demo.read_picture().unwrap();
    let colors: std::collections::HashSet<_> = picture.iter().collect();
    assert!(colors.len() > 200 && colors.iter().all(|color| color[3] == 255));
    let grid = TileGrid::new(demo.size, 16).unwrap();
    let clean = demo.support.diagnose(&Setup::new(grid)).is_empty();
    assert_eq!(RateAttachment::new(&demo.device, grid).is_ok(), clean);
}

//! `voxlight rates`: a shading rate image, to a file.

mod options;
mod trial;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use voxlight::backend::{Gpu, Profiler};
use voxlight::glam::UVec2;
use voxlight::io::{self, ByteMap};
use voxlight::plan::{Plan, Texture};
use voxlight::scene::Image;
use voxlight::vrs::{
    Content, Eye, Foveation, LayerRate, Layers, MAX_LAYERS, RateImage, RateMap, RateSet, Sources,
    TileGrid,
};
use voxlight::wgpu::{self, TextureFormat, util::DeviceExt};

pub use self::options::{Args, Sight};
pub use self::trial::Trial;
use crate::arguments::has_extension;
use crate::report::{Report, median};

/// Degrees across, as in a headset.
const DEFAULT_FOV: f32 = 100.0;

pub fn run(args: &Args) -> Result<Report> {
    args.output.iter().chain(&args.density).try_for_each(io::check_byte_map_path)?;
    if let Some(path) = &args.colors {
        ensure!(has_extension(path, "png"), "{}: the name must end in .png", path.display());
        io::check_output(path)?;
    }
    let frame = args.image.as_ref().map(io::read_image).transpose()?;
    let mask = args.layers.as_ref().map(io::read_image).transpose()?;
    let size = args.size.or(frame.as_ref().map(|frame| frame.size)).context("there is no size")?;
    if let Some(UVec2 { x, y }) = frame.as_ref().map(|frame| frame.size).filter(|&it| it != size) {
        anyhow::bail!("--image is {x}x{y}, but --size is {}x{}", size.x, size.y);
    }
    let grid = TileGrid::new(size, args.tile)?;

    let (mut gpu, mut plan) = (Gpu::open()?, Plan::new());
    let mut upload = |image: Option<Image>, format| image.map(|it| import(&mut gpu, &it, format));
    let picture = upload(frame, TextureFormat::Rgba8UnormSrgb).transpose()?;
    let mask = upload(mask, TextureFormat::Rgba8Uint).transpose()?;
    let mut rules = [LayerRate::ANY; MAX_LAYERS];
    args.layer.iter().for_each(|&(number, rule)| rules[number] = rule);
    let sight = &args.sight;
    let eyes =
        &[Eye::symmetric(size, sight.fov.unwrap_or(DEFAULT_FOV).to_radians(), sight.point())];
    let foveated = sight.gaze.is_some() || sight.fov.is_some() || picture.or(mask).is_none();
    let sources = Sources {
        foveation: foveated.then(|| Foveation { eyes, acuity: sight.acuity() }),
        content: picture.map(Content::new),
        layers: mask.map(|mask| Layers { mask, rates: &rules }),
        coarseness: sight.coarseness,
    };
    let listed = args.supported.iter().copied();
    let supported = if args.supported.is_empty() { RateSet::ALL } else { listed.collect() };
    let mut image = RateImage::new(&mut plan, grid, supported);
    image.update(&mut plan, &sources)?;
    let rates = image.read(&mut plan);
    let densities = args.density.as_ref().map(|path| {
        let buffer = image.density_map(&mut plan);
        (path, plan.read_buffer(buffer, 0..buffer.size()))
    });
    gpu.run(&mut plan)?;
    let map = rates.bytes().and_then(|bytes| RateMap::new(grid, bytes)).context("no rates came")?;
    let (cpu_ms, gpu_ms) = time(&mut gpu, &mut image, &sources, args.repeat)?;

    let tiles = grid.tiles();
    if let Some(path) = &args.output {
        let codes: Vec<_> = map.rates().iter().map(|rate| rate.code()).collect();
        io::write_byte_map(path, tiles, ByteMap::Rates(&codes))?;
    }
    if let Some((path, readback)) = densities {
        write_densities(path, grid, readback.bytes().context("no densities came")?)?;
    }
    if let Some(path) = &args.colors {
        let colors = map.rates().iter().map(|rate| rate.color()).map(|[r, g, b]| [r, g, b, 255]);
        io::write_png(path, tiles, &colors.collect::<Vec<_>>())?;
    }
    let used = map.shares().into_iter().filter(|&(_, share)| share > 0.0);
    let used: Vec<_> = used.map(|(rate, share)| format!("{:.1}% {rate}", 100.0 * share)).collect();
    let written = args.output.iter().map(|path| format!("{}: ", path.display()));
    Ok(Report {
        text: format!(
            "{}{}x{} tiles, {}",
            written.collect::<String>(),
            tiles.x,
            tiles.y,
            used.join(", ")
        ),
        json: json!({
            "adapter": gpu.adapter.get_info().name,
            "size": size.to_array(),
            "tile": args.tile,
            "tiles": tiles.to_array(),
            "shares": shares(&map),
            "shaded_fraction": map.shaded_fraction(),
            "cpu_ms": cpu_ms,
            "gpu_ms": gpu_ms,
        }),
    })
}

/// The share of pixels at each rate, by its name.
pub fn shares(map: &RateMap) -> Value {
    map.shares().into_iter().map(|(rate, share)| (rate.to_string(), share)).collect()
}

fn import(gpu: &mut Gpu, image: &Image, format: TextureFormat) -> Result<Texture> {
    let (UVec2 { x: width, y: height }, limit) =
        (image.size, gpu.device.limits().max_texture_dimension_2d);
    ensure!(
        width.max(height) <= limit,
        "the adapter takes pictures of up to {limit} pixels a side"
    );
    let desc = wgpu::TextureDescriptor {
        label: None,
        format,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        dimension: wgpu::TextureDimension::D2,
        view_formats: &[],
        mip_level_count: 1,
        sample_count: 1,
    };
    let (texture, bytes) = (Texture::external(), image.texels.as_flattened());
    let created = gpu.device.create_texture_with_data(&gpu.queue, &desc, Default::default(), bytes);
    gpu.backend.import_texture(texture, &created.create_view(&Default::default()));
    Ok(texture)
}

fn write_densities(path: &Path, grid: TileGrid, bytes: &[u8]) -> Result<()> {
    let rows = bytes.as_chunks().0.chunks(grid.row_bytes() as usize);
    let pairs: Vec<_> = rows.flat_map(|row| &row[..grid.tiles().x as usize]).copied().collect();
    Ok(io::write_byte_map(path, grid.tiles(), ByteMap::Densities(&pairs))?)
}

/// The median milliseconds of `frames` updates: on the CPU, from planning to a finished command
/// buffer, and on the GPU.
fn time(
    gpu: &mut Gpu,
    image: &mut RateImage,
    sources: &Sources,
    frames: u16,
) -> Result<(Option<f64>, Option<f64>)> {
    let (mut plan, mut cpu_ms, mut gpu_ms) = (Plan::new(), Vec::new(), Vec::new());
    for _ in 0..frames {
        let start = Instant::now();
        image.update(&mut plan, sources)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        gpu.backend.record(&mut plan, &mut encoder)?;
        let commands = encoder.finish();
        cpu_ms.push(start.elapsed().as_secs_f64() * 1e3);
        gpu.queue.submit([commands]);
        gpu.wait()?;
    }
    // Apart, since timestamps cost CPU time of their own.
    gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
    for _ in 0..frames {
        image.update(&mut plan, sources)?;
        gpu.run(&mut plan)?;
        let passes = gpu.backend.profiler.as_mut().and_then(Profiler::take_frame);
        gpu_ms.extend(passes.iter().flatten().map(|pass| pass.ms()));
    }
    Ok((median(cpu_ms), median(gpu_ms)))
}

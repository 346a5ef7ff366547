//! From the picture on the GPU to pixels in memory: linear, or exposed and tone mapped.

use bytemuck::Pod;
use glam::UVec2;
use voxlight_plan::{
    Buffer, Groups, Kernel, Module, Plan, Readback, Shared, Texture, shared_struct,
};
use voxlight_wgpu::Gpu;

use crate::Error;

/// Pixels along each side of a workgroup.
const TILE: u32 = 8;
/// Rows come back in bands of at most this many bytes, which every device can bind.
const BAND_BYTES: u32 = 32 << 20;

/// How radiance is scaled before tone mapping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    /// So that the picture's typical radiance is middle grey, and then brighter by these stops.
    Automatic(f32),
    /// By two to the power of these stops.
    Fixed(f32),
}

shared_struct! {
    struct OutputParams {
        size: UVec2,
        first_row: u32,
        rows: u32,
    }
}

static MODULE: Module = Module::new(include_str!("output.wgsl"))
    .constants(&[("TILE", TILE)])
    .structs(&[OutputParams::LAYOUT]);
pub(crate) static METER: Kernel = Kernel::new("meter", &MODULE);
pub(crate) static TONE_MAP: Kernel = Kernel::new("tone_map", &MODULE);
pub(crate) static COPY_ROWS: Kernel = Kernel::new("copy_rows", &MODULE);

pub(crate) fn read_linear(
    gpu: &mut Gpu,
    picture: Texture,
    size: UVec2,
) -> Result<Vec<[f32; 4]>, Error> {
    read_rows(gpu, &mut Plan::new(), &COPY_ROWS, picture, size, None)
}

/// The pixels, and the stops by which they were exposed.
pub(crate) fn read_display(
    gpu: &mut Gpu,
    picture: Texture,
    size: UVec2,
    exposure: Exposure,
) -> Result<(Vec<[u8; 4]>, f32), Error> {
    let mut plan = Plan::new();
    let (Exposure::Automatic(given) | Exposure::Fixed(given)) = exposure;
    let stops = plan.create_buffer_from("render.exposure", &[given]);
    if matches!(exposure, Exposure::Automatic(_)) {
        meter(&mut plan, picture, size, stops);
    }
    let used = plan.read_buffer(stops, 0..4);
    let pixels = read_rows(gpu, &mut plan, &TONE_MAP, picture, size, Some(stops))?;
    Ok((pixels, bytemuck::pod_read_unaligned(arrived(&used)?)))
}

/// Adds to the `f32` in `stops` those that make the picture's typical radiance middle grey.
pub(crate) fn meter(plan: &mut Plan, picture: Texture, size: UVec2, stops: Buffer) {
    plan.dispatch(&METER)
        .params(&OutputParams { size, first_row: 0, rows: size.y })
        .bind("picture", picture)
        .bind("stops", stops)
        .run(Groups::folded(1));
}

/// Runs `plan` with `kernel` over each band of rows, and then frees `stops`.
fn read_rows<T: Pod>(
    gpu: &mut Gpu,
    plan: &mut Plan,
    kernel: &'static Kernel,
    picture: Texture,
    size: UVec2,
    stops: Option<Buffer>,
) -> Result<Vec<T>, Error> {
    let row_bytes = size.x * size_of::<T>() as u32;
    let band_rows = (BAND_BYTES / row_bytes).min(size.y);
    let band = plan.create_buffer("render.rows", (band_rows * row_bytes).into());
    let mut readbacks = Vec::new();
    for first_row in (0..size.y).step_by(band_rows as usize) {
        let rows = band_rows.min(size.y - first_row);
        plan.dispatch(kernel)
            .params(&OutputParams { size, first_row, rows })
            .bind("picture", picture)
            .bind("byte_band", band)
            .bind("float_band", band)
            .bind_all(stops.map(|stops| ("stops", stops.into())).as_slice())
            .run(Groups::image(UVec2::new(size.x, rows), TILE));
        readbacks.push(plan.read_buffer(band, 0..(rows * row_bytes).into()));
    }
    stops.into_iter().chain([band]).for_each(|buffer| plan.free(buffer));
    gpu.run_untimed(plan)?;
    let mut pixels = bytemuck::zeroed_vec(size.as_usizevec2().element_product());
    for (rows, readback) in pixels.chunks_mut((band_rows * size.x) as usize).zip(&readbacks) {
        bytemuck::cast_slice_mut(rows).copy_from_slice(arrived(readback)?);
    }
    Ok(pixels)
}

pub(crate) fn arrived(readback: &Readback) -> Result<&[u8], voxlight_wgpu::Error> {
    readback.bytes().ok_or_else(|| voxlight_wgpu::Error::Device("it returned no picture".into()))
}

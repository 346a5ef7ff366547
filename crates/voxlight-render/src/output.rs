//! From the picture on the GPU to pixels in memory: linear, or exposed and tone mapped.

use bytemuck::Pod;
use glam::UVec2;
use voxlight_plan::{
    Buffer, Format, Groups, Kernel, Module, Plan, Readback, Texture, TextureDesc, shared_struct,
    wgsl,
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
        /// Stops to add to those that the meter finds.
        brightening: f32,
        /// The share of the way from the earlier stops to the metered ones.
        adaptation: f32,
        padding: UVec2,
    }
}

impl OutputParams {
    fn whole(size: UVec2) -> Self {
        let padding = UVec2::ZERO;
        Self { size, first_row: 0, rows: size.y, brightening: 0.0, adaptation: 1.0, padding }
    }
}

static MODULE: Module = wgsl!("output.wgsl");
pub(crate) static METER: Kernel = Kernel::new("meter", &MODULE);
pub(crate) static TONE_MAP: Kernel = Kernel::new("tone_map", &MODULE);
pub(crate) static DISPLAY: Kernel = Kernel::new("display", &MODULE);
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
    let stops = plan.create_buffer("render.exposure", 4);
    expose(&mut plan, picture, OutputParams::whole(size), exposure, stops);
    let used = plan.read_buffer(stops, 0..4);
    let pixels = read_rows(gpu, &mut plan, &TONE_MAP, picture, size, Some(stops))?;
    Ok((pixels, bytemuck::pod_read_unaligned(arrived(&used)?)))
}

/// Sets the `f32` in `stops` to those that make the picture's typical radiance middle grey.
pub(crate) fn meter(plan: &mut Plan, picture: Texture, size: UVec2, stops: Buffer) {
    expose(plan, picture, OutputParams::whole(size), Exposure::Automatic(0.0), stops);
}

fn expose(
    plan: &mut Plan,
    picture: Texture,
    params: OutputParams,
    exposure: Exposure,
    stops: Buffer,
) {
    match exposure {
        Exposure::Fixed(given) => plan.write_buffer(stops, 0, &[given]),
        Exposure::Automatic(brightening) => plan
            .dispatch(&METER)
            .params(&OutputParams { brightening, ..params })
            .bind("picture", picture)
            .bind("stops", stops)
            .run(Groups::folded(1)),
    }
}

/// The tone-mapped picture for a window, which never leaves the GPU.
pub(crate) struct Display {
    pub texture: Texture,
    stops: Buffer,
    size: UVec2,
    /// Whether `stops` holds an earlier reading to adapt from.
    metered: bool,
}

impl Display {
    pub fn new(plan: &mut Plan, size: UVec2) -> Self {
        let desc = TextureDesc::image(size, Format::Rgba8Unorm);
        let texture = plan.create_texture("render.display", desc);
        Self { texture, stops: plan.create_buffer("render.exposure", 4), size, metered: false }
    }

    pub fn update(
        &mut self,
        plan: &mut Plan,
        picture: Texture,
        exposure: Exposure,
        adaptation: f32,
    ) {
        let adaptation = if self.metered { adaptation } else { 1.0 };
        self.metered = matches!(exposure, Exposure::Automatic(_));
        let params = OutputParams { adaptation, ..OutputParams::whole(self.size) };
        expose(plan, picture, params, exposure, self.stops);
        plan.dispatch(&DISPLAY)
            .params(&params)
            .bind("picture", picture)
            .bind("stops", self.stops)
            .bind("displayed", self.texture)
            .run(Groups::image(self.size, TILE));
    }

    pub fn free(self, plan: &mut Plan) {
        plan.free(self.texture);
        plan.free(self.stops);
    }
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
            .params(&OutputParams { first_row, rows, ..OutputParams::whole(size) })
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

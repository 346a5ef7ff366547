//! Rate images from gaze, content and layers.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use smallvec::SmallVec;
use voxlight::glam::{Mat4, UVec2};
use voxlight::plan::Texture;
use voxlight::vrs::{
    Acuity, Content, Eye, Foveation, LayerRate, Layers, Motion, RateImage, RateMap, Sources,
    Target, TileGrid,
};

use crate::boundary::{
    Result, VxStatus, choice, create, destroy, give, guard, handle, input, invalid, items, require,
};
use crate::context::VxContext;
use crate::job::{Output, VxJob};
use crate::math::{VxMat4, VxVec2};
use crate::queue::{Owned, Queue};
use crate::rate_control::{VxGaze, VxLayerRate, rate_set};

/// A rate for each tile of one render target. It starts at full rate.
pub struct VxRates(Owned<RateImage>);

/// Where a rate image is.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxRateGrid {
    /// A buffer with one `VxRate` byte for each tile. Copy it to an `R8_UINT` texture.
    pub buffer: u32,
    /// Tiles across.
    pub columns: u32,
    /// Tiles down.
    pub rows: u32,
    /// Bytes from one row to the next: a multiple of 256.
    pub row_bytes: u32,
}

/// One eye's part of the picture, and where it looks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxEye {
    /// A perspective projection, whose +y is the picture's first row.
    pub clip_from_view: VxMat4,
    /// In the space that the projection takes.
    pub gaze: VxGaze,
    /// The first column of its viewport.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// A model of how sharpness of sight falls away from the gaze.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxAcuityPreset {
    /// 2x2 from 18 degrees, and 4x4 from 36.
    Quality,
    /// 2x2 from 10 degrees, and 4x4 from 19.
    Balanced,
    /// 2x2 from 7.5 degrees, and 4x4 from 15.
    Performance,
}

/// How sharpness of sight falls away from the gaze. Start from `vx_acuity_for`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxAcuity {
    /// Degrees of the finest visible period for each degree from the gaze.
    pub slope: f32,
    /// That period at the gaze, in degrees.
    pub foveal_period: f32,
    /// Taken off every angle, for the tracker's error and latency.
    pub margin_degrees: f32,
    /// The display's pixels in a degree.
    pub pixels_per_degree: f32,
}

/// Where this frame's pixels were in the last.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxMotion {
    /// Where they are now.
    Still,
    /// As the host's motion vectors say.
    Vectors,
    /// Where the camera's motion alone puts them.
    Camera,
}

/// Coarser rates where the last frame had little detail. Start from `vx_content_default`.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxContent {
    /// For the camera's motion: from this frame's clip space to the last one's.
    pub earlier_clip_from_clip: VxMat4,
    /// Turns a motion vector into columns and rows, from now to then.
    pub motion_scale: VxVec2,
    /// How the picture has moved.
    pub motion: VxMotion,
    /// The error that a coarse rate may add, as a share of the luminance.
    pub threshold: f32,
    /// Added to that luminance, so that shadows tolerate more.
    pub black_level: f32,
    /// The most by which motion multiplies the threshold.
    pub motion_tolerance: f32,
    /// Each tile asks for full rate once in about this many frames; with 0, never.
    pub recheck_frames: u32,
    /// Whether coarse pixels are interpolated. Hardware repeats them.
    pub interpolated: bool,
}

/// What decides a frame's rates: the coarser of gaze and content, and then the layers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxRateSources {
    /// Up to two eyes.
    pub eyes: *const VxEye,
    /// How many; 0 for no foveation.
    pub eye_count: usize,
    /// How to judge the picture, or null to ignore it.
    pub content: *const VxContent,
    /// Up to 32 rules, by layer.
    pub layer_rates: *const VxLayerRate,
    /// How many. Layers past the end have no limit.
    pub layer_count: usize,
    /// What the eyes can see.
    pub acuity: VxAcuity,
    /// For content: the last frame in linear colour.
    pub picture: u32,
    /// For content that moves: the motion vectors, or this frame's depth.
    pub motion: u32,
    /// An unsigned integer texture of layer numbers, or 0 for no layers.
    pub layer_mask: u32,
    /// Scales the detail that gaze and content let go. 1 is the default.
    pub coarseness: f32,
}

impl From<&VxEye> for Eye {
    fn from(eye: &VxEye) -> Self {
        Self {
            origin: UVec2::new(eye.x, eye.y),
            size: UVec2::new(eye.width, eye.height),
            clip_from_view: eye.clip_from_view.into(),
            gaze: eye.gaze.into(),
        }
    }
}

unsafe fn read_content(sources: &VxRateSources, queue: &mut Queue) -> Result<Content> {
    let content = input(sources.content)?;
    let motion = match content.motion {
        VxMotion::Still => Motion::Still,
        VxMotion::Vectors => Motion::Vectors {
            texture: queue.texture(sources.motion)?,
            scale: content.motion_scale.into(),
        },
        VxMotion::Camera => Motion::Camera {
            depth: queue.texture(sources.motion)?,
            earlier_clip_from_clip: content.earlier_clip_from_clip.into(),
        },
    };
    Ok(Content {
        motion,
        threshold: content.threshold,
        black_level: content.black_level,
        motion_tolerance: content.motion_tolerance,
        interpolated: content.interpolated,
        recheck_frames: content.recheck_frames,
        ..Content::new(queue.texture(sources.picture)?)
    })
}

/// The model of a `VxAcuityPreset`, for a headset's 20 pixels in a degree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_acuity_for(preset: u32, acuity: *mut VxAcuity) -> VxStatus {
    give(acuity, || {
        let Acuity { slope, foveal_period, margin_degrees, pixels_per_degree } =
            match choice(preset)? {
                VxAcuityPreset::Quality => Acuity::QUALITY,
                VxAcuityPreset::Balanced => Acuity::BALANCED,
                VxAcuityPreset::Performance => Acuity::PERFORMANCE,
            };
        Ok(VxAcuity { slope, foveal_period, margin_degrees, pixels_per_degree })
    })
}

/// The defaults, for hardware rates and a still picture whose white is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_content_default(content: *mut VxContent) -> VxStatus {
    give(content, || {
        let default = Content::new(Texture::external());
        Ok(VxContent {
            earlier_clip_from_clip: Mat4::IDENTITY.into(),
            motion_scale: VxVec2::default(),
            motion: VxMotion::Still,
            threshold: default.threshold,
            black_level: default.black_level,
            motion_tolerance: default.motion_tolerance,
            recheck_frames: default.recheck_frames,
            interpolated: default.interpolated,
        })
    })
}

/// A rate image with tiles of `tile` pixels a side, a power of two from 8 to 256. `supported` has
/// bit `1 << rate` for each `VxRate` that it may hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_create(
    context: *mut VxContext,
    width: u32,
    height: u32,
    tile: u32,
    supported: u32,
    rates: *mut *mut VxRates,
) -> VxStatus {
    create(rates, || {
        let VxContext(shared) = handle(context)?;
        let grid = TileGrid::new(UVec2::new(width, height), tile)?;
        let image = RateImage::new(&mut shared.plan(), grid, rate_set(supported));
        Ok(VxRates(Owned::new(shared, image, RateImage::free)))
    })
}

/// Destroys a rate image. The next list frees its resources.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_destroy(rates: *mut VxRates) {
    destroy(rates);
}

/// Where the rates are. It does not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_grid(rates: *mut VxRates, grid: *mut VxRateGrid) -> VxStatus {
    give(grid, || {
        let VxRates(rates) = handle(rates)?;
        let (grid, buffer) = (rates.get().grid(), rates.get().buffer());
        let buffer = rates.shared.queue().number(Some(buffer))?;
        let [columns, rows] = grid.tiles().into();
        Ok(VxRateGrid { buffer, columns, rows, row_bytes: grid.row_bytes() })
    })
}

/// Plans a frame's rates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_update(
    rates: *mut VxRates,
    sources: *const VxRateSources,
) -> VxStatus {
    guard(|| {
        let (VxRates(rates), given) = (handle(rates)?, handle(sources)?);
        let eyes: SmallVec<[_; 2]> =
            items(given.eyes, given.eye_count)?.iter().map(Eye::from).collect();
        let rules = items(given.layer_rates, given.layer_count)?;
        let rules: SmallVec<[_; 32]> = rules.iter().map(LayerRate::from).collect();
        let VxAcuity { slope, foveal_period, margin_degrees, pixels_per_degree } = given.acuity;
        let acuity = Acuity { slope, foveal_period, margin_degrees, pixels_per_degree };
        let mask = rates.shared.queue().optional_texture(given.layer_mask)?;
        let content = (!given.content.is_null())
            .then(|| read_content(given, &mut rates.shared.queue()))
            .transpose()?;
        let sources = Sources {
            foveation: (!eyes.is_empty()).then_some(Foveation { eyes: &eyes, acuity }),
            content,
            layers: mask.map(|mask| Layers { mask, rates: &rules }),
            coarseness: given.coarseness,
        };
        Ok(rates.with(|rates, plan| rates.update(plan, &sources))?)
    })
}

/// Forgets earlier frames' content, for a camera cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_reset(rates: *mut VxRates) -> VxStatus {
    guard(|| handle(rates).map(|rates| rates.0.with(|rates, _| rates.reset())))
}

/// Plans a copy of `picture` in which each tile is tinted by its rate. `target` is another texture
/// of the same size that kernels can write: RGBA of full floats, or else of half floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_overlay(
    rates: *mut VxRates,
    picture: u32,
    target: u32,
    full_floats: bool,
) -> VxStatus {
    guard(|| {
        let VxRates(rates) = handle(rates)?;
        require(picture != target, "the overlay cannot be written over its picture")?;
        let picture = rates.shared.queue().texture(picture)?;
        let target = rates.shared.queue().texture(target)?;
        let format = if full_floats { Target::Rgba32Float } else { Target::Rgba16Float };
        rates.with(|rates, plan| rates.overlay(plan, picture, format(target)));
        Ok(())
    })
}

/// Plans the same rates as a fragment density map: a buffer with an `R8G8_UNORM` texel for each
/// tile, in rows of twice the grid's `row_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_density_map(rates: *mut VxRates, buffer: *mut u32) -> VxStatus {
    give(buffer, || {
        let VxRates(rates) = handle(rates)?;
        let densities = rates.with(RateImage::density_map);
        rates.shared.queue().number(Some(densities))
    })
}

/// Asks for the rates as they are now. The job gives a byte for each tile, with no padding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_read(rates: *mut VxRates, job: *mut *mut VxJob) -> VxStatus {
    create(job, || {
        let VxRates(rates) = handle(rates)?;
        let (grid, readback) = rates.with(|rates, plan| (rates.grid(), rates.read(plan)));
        Ok(VxJob::new(&rates.shared, move || {
            let Some(bytes) = readback.bytes() else { return Ok(None) };
            let map = RateMap::new(grid, bytes).ok_or_else(|| invalid("those are not rates"))?;
            let bytes = map.rates().iter().map(|rate| rate.code()).collect();
            Ok(Some(Output { bytes, ..Output::default() }))
        }))
    })
}

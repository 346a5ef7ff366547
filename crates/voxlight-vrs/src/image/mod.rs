//! The pass that makes a rate image, and those that present it in other forms.

mod content;
mod foveation;
mod layers;

use glam::{UVec2, UVec4, Vec3, Vec4};
use voxlight_plan::{
    Buffer, Format, Groups, Kernel, Module, Plan, Readback, Texture, TextureDesc, shared_struct,
    wgsl,
};

use self::content::ContentParams;
pub use self::content::{Content, Motion};
pub use self::foveation::{Acuity, Eye, Foveation};
use self::foveation::{EyeParams, MAX_EYES};
pub use self::layers::{LayerRate, Layers, MAX_LAYERS};
use crate::error::{is_positive, require};
use crate::grid::GridParams;
use crate::target::{FULL_TARGET, HALF_TARGET, PICTURE_GROUP};
use crate::{Error, Rate, RateSet, Target, TileGrid};

/// Tiles in a row that one workgroup decides, with four threads each.
const GROUP_TILES: u32 = 16;

shared_struct! {
    struct RateParams {
        grid: GridParams,
        eyes: [EyeParams; MAX_EYES],
        content: ContentParams,
        layers: [UVec4; MAX_LAYERS / 4],
        /// The supported code that stands in for each code.
        fitted_codes: UVec2,
        eye_count: u32,
        has_layers: u32,
    }
}

shared_struct! {
    struct PresentParams {
        grid: GridParams,
        /// The linear colour of each code.
        colors: [Vec4; 11],
    }
}

static CHOOSE: Module = wgsl!("choose.wgsl");
static PRESENT: Module = wgsl!("present.wgsl");
static PRESENT_HALF: Module = Module::new("").imports(&[&PRESENT, &HALF_TARGET]);
static PRESENT_FULL: Module = Module::new("").imports(&[&PRESENT, &FULL_TARGET]);

pub(crate) static CHOOSE_RATES: Kernel = Kernel::new("choose_rates", &CHOOSE);
pub(crate) static WRITE_DENSITIES: Kernel = Kernel::new("write_densities", &PRESENT_HALF);
pub(crate) static OVERLAY: [Kernel; 2] =
    [Kernel::new("overlay_rates", &PRESENT_HALF), Kernel::new("overlay_rates", &PRESENT_FULL)];

/// What decides a frame's rates.
///
/// Gaze and content each say what detail cannot be seen, so a tile takes the coarser of the two on
/// each axis, or full rate with neither. Layers have the last word.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    /// Where the eyes look.
    pub foveation: Option<Foveation<'a>>,
    /// What the last frame showed.
    pub content: Option<Content>,
    /// What is drawn where.
    pub layers: Option<Layers<'a>>,
    /// Scales the detail that gaze and content let go. 1 by default; a [`Governor`](crate::Governor)
    /// varies it.
    pub coarseness: f32,
}

impl Default for Sources<'_> {
    fn default() -> Self {
        Self { foveation: None, content: None, layers: None, coarseness: 1.0 }
    }
}

/// A rate for each tile of one render target. It starts at full rate.
#[derive(Debug)]
pub struct RateImage {
    grid: TileGrid,
    fitted_codes: UVec2,
    rates: Buffer,
    /// What content has asked of each tile so far.
    memory: Buffer,
    /// Updates in a row that had content.
    content_frames: u32,
    /// Whether the last update had gaze and no other source.
    pub(crate) follows_gaze: bool,
    densities: Option<Buffer>,
    /// Bound in place of what is absent.
    no_stops: Buffer,
    no_picture: Texture,
    no_mask: Texture,
}

impl RateImage {
    /// An image that holds only `supported` rates.
    pub fn new(plan: &mut Plan, grid: TileGrid, supported: RateSet) -> Self {
        let mut absent =
            |format| plan.create_texture("rates.absent", TextureDesc::image(UVec2::ONE, format));
        Self {
            grid,
            fitted_codes: supported.fitted_codes(),
            no_picture: absent(Format::R32Float),
            no_mask: absent(Format::R32Uint),
            no_stops: plan.create_buffer("rates.absent", 4),
            rates: plan.create_buffer("rates.image", grid.buffer_bytes()),
            memory: plan
                .create_buffer("rates.memory", 8 * u64::from(grid.tiles().element_product())),
            content_frames: 0,
            follows_gaze: false,
            densities: None,
        }
    }

    /// Its tiles.
    pub fn grid(&self) -> TileGrid {
        self.grid
    }

    /// One [`Rate::code`] for each tile, in rows of [`TileGrid::row_bytes`], top row first. Copy it
    /// to an `R8_UINT` texture for hardware rates.
    pub fn buffer(&self) -> Buffer {
        self.rates
    }

    /// Forgets earlier frames' content, for a camera cut.
    pub fn reset(&mut self) {
        self.content_frames = 0;
    }

    /// Plans a frame's rates: one dispatch, in the pass `rates.image`.
    pub fn update(&mut self, plan: &mut Plan, sources: &Sources) -> Result<(), Error> {
        let &Sources { foveation, content, layers, coarseness } = sources;
        require(is_positive(coarseness), "coarseness must be above zero")?;
        let content_params = content.map(|content| content.params(self.content_frames, coarseness));
        let params = RateParams {
            grid: self.grid.params(),
            eyes: or_zeroed(foveation.map(|foveation| foveation.params(coarseness)))?,
            content: or_zeroed(content_params)?,
            layers: or_zeroed(layers.map(|layers| layers.params()))?,
            fitted_codes: self.fitted_codes,
            eye_count: foveation.map_or(0, |foveation| foveation.eyes.len() as u32),
            has_layers: layers.is_some().into(),
        };
        self.content_frames = content.map_or(0, |_| self.content_frames.wrapping_add(1));
        self.follows_gaze = foveation.is_some() && content.is_none() && layers.is_none();
        let motion = content.and_then(|content| content.motion.texture());
        let stops = content.and_then(|content| content.exposure_stops);
        let tiles = self.grid.tiles();
        plan.pass("rates.image");
        plan.dispatch(&CHOOSE_RATES)
            .params(&params)
            .bind("last_picture", content.map_or(self.no_picture, |content| content.picture))
            .bind("exposure_stops", stops.unwrap_or(self.no_stops))
            .bind("motion_source", motion.unwrap_or(self.no_picture))
            .bind("layer_mask", layers.map_or(self.no_mask, |layers| layers.mask))
            .bind("tile_memory", self.memory)
            .bind("chosen_rates", self.rates)
            .run(Groups::Direct(tiles.with_x(tiles.x.div_ceil(GROUP_TILES)).extend(1)));
        Ok(())
    }

    /// Asks for the image as it is now, for a [`RateMap`](crate::RateMap).
    pub fn read(&self, plan: &mut Plan) -> Readback {
        plan.read_buffer(self.rates, 0..self.grid.buffer_bytes())
    }

    /// Plans the same rates as a fragment density map: an `R8G8_UNORM` texel for each tile, in rows
    /// of twice [`TileGrid::row_bytes`]. The buffer is the same each time.
    pub fn density_map(&mut self, plan: &mut Plan) -> Buffer {
        let bytes = 2 * self.grid.buffer_bytes();
        let densities =
            *self.densities.get_or_insert_with(|| plan.create_buffer("rates.densities", bytes));
        let tiles = self.grid.tiles();
        plan.pass("rates.densities");
        plan.dispatch(&WRITE_DENSITIES)
            .params(&self.present_params())
            .bind("rates", self.rates)
            .bind("densities", densities)
            .run(Groups::image(tiles.with_x(tiles.x.div_ceil(2)), PICTURE_GROUP));
        densities
    }

    /// Plans a copy of the linear `picture` in which each tile is tinted with its [`Rate::color`].
    pub fn overlay(&self, plan: &mut Plan, picture: Texture, target: Target) {
        let (written, kernel) = target.choose(&OVERLAY);
        plan.pass("rates.overlay");
        plan.dispatch(kernel)
            .params(&self.present_params())
            .bind("rates", self.rates)
            .bind("picture", picture)
            .bind("written", written)
            .run(Groups::image(self.grid.size(), PICTURE_GROUP));
    }

    /// Releases its buffers and textures.
    pub fn free(self, plan: &mut Plan) {
        [self.rates, self.memory, self.no_stops]
            .into_iter()
            .chain(self.densities)
            .for_each(|it| plan.free(it));
        [self.no_picture, self.no_mask].into_iter().for_each(|texture| plan.free(texture));
    }

    fn present_params(&self) -> PresentParams {
        let mut colors = [Vec4::ZERO; 11];
        for rate in Rate::ALL {
            let encoded = Vec3::from_array(rate.color().map(f32::from)) / 255.0;
            // A tint needs no exact transfer curve.
            colors[usize::from(rate.code())] = (encoded * encoded).extend(1.0);
        }
        PresentParams { grid: self.grid.params(), colors }
    }
}

fn or_zeroed<T: bytemuck::Zeroable>(params: Option<Result<T, Error>>) -> Result<T, Error> {
    params.unwrap_or_else(|| Ok(T::zeroed()))
}

//! Bakes tables on the GPU, and measures how well they stand in for the formulas.

mod chart;

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec4, UVec2, Vec4};
use voxlight_plan::{
    Buffer, Format, Groups, Kernel, Module, Plan, Readback, Texture, TextureDesc, shared_struct,
    wgsl,
};
use voxlight_scene::{Precision, Table};

pub use chart::{ErrorChart, TermError};

use crate::{Kind, Layout, Model, Recipe};

const BAKE_TILE: u32 = 8;
/// Points of the quadrature. With these, A and B are within 0.0002 of their limits.
const TILTS: usize = 32;
const AZIMUTHS: usize = 16;
const THIRD_SHEEN: u32 = 1;
const THIRD_DIFFUSE: u32 = 2;

shared_struct! {
    struct BakeParams {
        /// A tilt from 0 to 1 and its weight, then an azimuth's cosine and its weight.
        nodes: [Vec4; TILTS],
        side: u32,
        /// Steps from 0 to 1 of an integer format, or 0 and the mantissa bits that a float drops.
        steps: f32,
        dropped_bits: u32,
        unity: u32,
        log_scale: f32,
        log_bias: f32,
        epsilon: f32,
        third: u32,
        spanning: u32,
        transposed: u32,
        holds_total: u32,
        padding: u32,
    }
}

static INTEGRALS: Module = wgsl!("integrals.wgsl");
static SAMPLE_COUNTS: Module =
    Module::new("").constants(&[("TILTS", TILTS as u32), ("AZIMUTHS", AZIMUTHS as u32)]);
static BAKE: Module = wgsl!("bake.wgsl");
static MEASURE: Module = wgsl!("measure.wgsl");
static CHART_SIZE: Module = Module::new("").constants(&[("CHART_SIDE", chart::SIDE)]);
pub(crate) static BAKE_TERMS: Kernel = Kernel::new("bake_terms", &BAKE);
pub(crate) static BAKE_DFG: Kernel = Kernel::new("bake_dfg", &BAKE);
pub(crate) static MEASURE_TERMS: Kernel = Kernel::new("measure_terms", &MEASURE);
pub(crate) static MEASURE_DFG: Kernel = Kernel::new("measure_dfg", &MEASURE);

/// A table on the GPU.
#[derive(Debug)]
#[must_use = "take its texture, or free it"]
pub struct Baked {
    recipe: Recipe,
    texture: Texture,
    texels: Buffer,
}

/// A result on its way back from the GPU.
#[derive(Debug)]
pub struct Pending<T> {
    recipe: Recipe,
    readback: Readback,
    make: fn(&Recipe, Vec<[f32; 4]>) -> T,
}

impl<T> Pending<T> {
    /// The result, once the plan that asked for it has run.
    pub fn get(&self) -> Option<T> {
        Some((self.make)(&self.recipe, bytemuck::pod_collect_to_vec(self.readback.bytes()?)))
    }
}

impl Recipe {
    /// Plans the table. `label` names its resources to debuggers.
    pub fn bake(&self, plan: &mut Plan, label: &'static str) -> Baked {
        let size = UVec2::splat(self.side);
        let texture = plan.create_texture(label, TextureDesc::image(size, Format::Rgba16Float));
        let texels = plan.create_buffer(label, 16 * u64::from(size.element_product()));
        plan.pass("brdf.bake");
        plan.dispatch(if matches!(self.kind, Kind::Terms(_)) { &BAKE_TERMS } else { &BAKE_DFG })
            .params(&self.params())
            .bind("texels", texels)
            .bind("table_out", texture)
            .run(Groups::image(size, BAKE_TILE));
        Baked { recipe: *self, texture, texels }
    }

    fn params(&self) -> BakeParams {
        let (model, layout) = match self.kind {
            Kind::Terms(model) => (model, Layout::default()),
            Kind::Dfg(layout) => (Model::default(), layout),
        };
        let (log_scale, log_bias) = self.log_range();
        BakeParams {
            nodes: std::array::from_fn(quadrature_node),
            side: self.side,
            steps: self.precision.steps().unwrap_or(0.0),
            dropped_bits: if self.precision == Precision::Half { 0x1fff } else { 0 },
            unity: (model == Model::Unity).into(),
            log_scale,
            log_bias,
            epsilon: model.epsilon(),
            third: match layout {
                Layout::Full | Layout::Filament => THIRD_SHEEN,
                Layout::Unity => THIRD_DIFFUSE,
                Layout::Bevy | Layout::Three => 0,
            },
            spanning: layout.is_spanning().into(),
            transposed: layout.is_transposed().into(),
            holds_total: layout.holds_total().into(),
            padding: 0,
        }
    }

    fn table(&self, texels: Vec<[f32; 4]>) -> Table {
        Table {
            side: self.side,
            precision: self.precision,
            axes: self.axes().into(),
            channels: self.channels(),
            bottom_up: self.kind.is_bottom_up(),
            texels,
        }
    }
}

impl Baked {
    /// Asks for the texels, to write to a file.
    pub fn read(&self, plan: &mut Plan) -> Pending<Table> {
        let readback = plan.read_buffer(self.texels, 0..self.texels.size());
        Pending { recipe: self.recipe, readback, make: Recipe::table }
    }

    /// Asks how far the look-up functions are from the formulas, with filtering and rounding.
    pub fn measure(&self, plan: &mut Plan) -> Pending<ErrorChart> {
        let errors = plan.create_buffer("brdf.errors", 16 * u64::from(chart::SIDE.pow(2)));
        let is_terms = matches!(self.recipe.kind, Kind::Terms(_));
        plan.pass("brdf.measure");
        plan.dispatch(if is_terms { &MEASURE_TERMS } else { &MEASURE_DFG })
            .params(&self.recipe.params())
            .bind("texels", self.texels)
            .bind("errors", errors)
            .run(Groups::image(UVec2::splat(chart::SIDE), BAKE_TILE));
        let readback = plan.read_buffer(errors, 0..errors.size());
        plan.free(errors);
        Pending { recipe: self.recipe, readback, make: ErrorChart::new }
    }

    /// Keeps only the `Rgba16Float` texture, which the caller then owns.
    pub fn into_texture(self, plan: &mut Plan) -> Texture {
        plan.free(self.texels);
        self.texture
    }

    /// Releases the table.
    pub fn free(self, plan: &mut Plan) {
        let texture = self.into_texture(plan);
        plan.free(texture);
    }
}

/// Azimuths are two rules that meet at a right angle, where a grazing view's integrand has a kink.
fn quadrature_node(index: usize) -> Vec4 {
    let (tilt, tilt_weight) = fejer(index, TILTS);
    let (turn, turn_weight) = fejer(index / 2 % (AZIMUTHS / 2), AZIMUTHS / 2);
    let azimuth = (turn + (index % 2) as f64) * FRAC_PI_2;
    DVec4::new(tilt, tilt_weight, azimuth.cos(), turn_weight / 2.0).as_vec4()
}

/// A point on 0..1 and its weight, by Fejér's first rule.
fn fejer(index: usize, count: usize) -> (f64, f64) {
    let angle = PI * (index as f64 + 0.5) / count as f64;
    let wave = |k: usize| (2.0 * k as f64 * angle).cos() / (4 * k * k - 1) as f64;
    let waves: f64 = (1..=count / 2).map(wave).sum();
    ((1.0 - angle.cos()) / 2.0, (1.0 - 2.0 * waves) / count as f64)
}

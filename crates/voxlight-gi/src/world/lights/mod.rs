//! Everything that gives light, as one table on the GPU.

mod punctual;
mod sky;
mod stirred;

use glam::{DVec3, UVec2, Vec3, Vec4};
use voxlight_plan::{Binding, Buffer, Module, Plan, shared_struct, wgsl};

pub use punctual::{AREA, PUNCTUAL, PunctualLight};
pub use sky::Sky;
pub(crate) use stirred::{MAX_STIRRED, Stirred};

use crate::content::Content;
use crate::math::relative_change;
use crate::tuning::{ABRUPT_CHANGE, CHANGING_LIGHT_FRAMES};

const QUAD_BYTES: u64 = size_of::<Vec4>() as u64;
const PUNCTUAL_QUADS: u32 = (size_of::<PunctualLight>() / size_of::<Vec4>()) as u32;

shared_struct! {
    /// Where the table's sections start, in quads, and how many records they have.
    struct LightsUniform {
        sky_size: UVec2,
        first_spot: u32,
        spots: u32,
        first_emitter: u32,
        emitters: u32,
        first_punctual: u32,
        punctual: u32,
        /// What the sky's mean radiance has gained since the last update.
        sky_change: Vec3,
        /// The punctual lights that have not changed lately, which come first.
        steady_punctual: u32,
        sky_detail_size: UVec2,
        padding: UVec2,
    }
}

/// WGSL that maps a direction to a [`Sky::equirectangular`] image: `equirectangular_uv(direction)`.
pub static EQUIRECTANGULAR: Module = wgsl!("equirectangular.wgsl");
pub(crate) static SKY: Module = wgsl!("sky.wgsl");
pub(crate) static LIGHTS: Module = wgsl!("lights.wgsl");

pub(crate) struct Lights {
    /// Where light changed abruptly in the last update.
    pub stirred: Stirred,
    sky: Sky,
    /// The sky's mean as of the last update.
    previous_sky: Vec3,
    uniform: Buffer,
    /// The sky's texels, detail and spots, then emitters, then punctual lights.
    table: Buffer,
    /// The first section to upload again.
    stale: Option<Section>,
    reference: DVec3,
    records: Vec<PunctualLight>,
    steady_punctual: usize,
    has_emitters: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Sky,
    Emitters,
    Punctual,
}

impl Lights {
    pub fn new(plan: &mut Plan) -> Self {
        Self {
            stirred: Stirred::default(),
            sky: Sky::default(),
            previous_sky: Vec3::ZERO,
            uniform: plan.create_buffer("lights", size_of::<LightsUniform>() as u64),
            table: plan.create_buffer("light_table", 0),
            stale: Some(Section::Sky),
            reference: DVec3::ZERO,
            records: Vec::new(),
            steady_punctual: 0,
            has_emitters: false,
        }
    }

    fn outdate(&mut self, section: Section) {
        self.stale = Some(self.stale.map_or(section, |stale| stale.min(section)));
    }

    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    pub fn set_sky(&mut self, sky: Sky) {
        if self.sky != sky {
            self.sky = sky;
            self.outdate(Section::Sky);
        }
    }

    /// Takes in the changes to the lights and emitters. True if there were any, or to the sky.
    pub fn follow(&mut self, content: &Content, voxel_size: f64) -> bool {
        self.stirred.clear();
        if relative_change(self.previous_sky, self.sky.mean) > ABRUPT_CHANGE {
            self.stirred.add_everywhere();
        }
        if content.changes.emitters {
            self.stirred.add_everywhere();
            self.outdate(Section::Emitters);
        }
        self.has_emitters = !content.emitters().is_empty();
        for change in &content.changes.lights {
            self.stirred.add_if_abrupt(change, voxel_size);
            self.outdate(Section::Punctual);
        }
        self.stale.is_some()
    }

    /// Uploads what changed, with positions relative to `reference`.
    pub fn upload(&mut self, plan: &mut Plan, content: &Content, reference: DVec3) {
        let lights = content.lights.with_ages();
        let is_steady = |age| age >= CHANGING_LIGHT_FRAMES;
        let steady_punctual = lights.clone().filter(|&(_, age)| is_steady(age)).count();
        if (self.reference, self.steady_punctual) != (reference, steady_punctual) {
            (self.reference, self.steady_punctual) = (reference, steady_punctual);
            self.outdate(Section::Punctual);
        }
        let first_detail = self.sky.texels.len() as u32;
        let first_spot = first_detail + self.sky.detail.len().div_ceil(4) as u32;
        let first_emitter = first_spot + 2 * self.sky.spots.len() as u32;
        let first_punctual = first_emitter + content.emitters().len() as u32;
        let uniform = LightsUniform {
            sky_size: self.sky.size,
            first_spot,
            spots: self.sky.spots.len() as u32,
            first_emitter,
            emitters: content.emitters().len() as u32,
            first_punctual,
            punctual: lights.clone().count() as u32,
            sky_change: self.sky.mean - std::mem::replace(&mut self.previous_sky, self.sky.mean),
            steady_punctual: steady_punctual as u32,
            sky_detail_size: self.sky.detail_size,
            padding: UVec2::ZERO,
        };
        plan.write_buffer(self.uniform, 0, &[uniform]);

        let Some(stale) = self.stale.take() else { return };
        let offset = |quad: u32| QUAD_BYTES * u64::from(quad);
        let bytes = offset(first_punctual + PUNCTUAL_QUADS * uniform.punctual);
        if self.table.size() < bytes {
            let room = offset(first_spot) + (bytes - offset(first_spot)).next_power_of_two();
            plan.grow_buffer("light_table", &mut self.table, room.next_multiple_of(QUAD_BYTES));
        }
        if stale <= Section::Sky {
            plan.write_buffer(self.table, 0, &self.sky.texels);
            plan.write_buffer(self.table, offset(first_detail), &self.sky.detail);
            plan.write_buffer(self.table, offset(first_spot), &self.sky.spots);
        }
        if stale <= Section::Emitters {
            plan.write_buffer(self.table, offset(first_emitter), content.emitters());
        }
        self.records.clear();
        for steady in [true, false] {
            let group = lights.clone().filter(|&(_, age)| is_steady(age) == steady);
            self.records.extend(group.map(|(light, _)| PunctualLight::new(light, reference)));
        }
        plan.write_buffer(self.table, offset(first_punctual), &self.records);
    }

    /// Whether there are emitters or bright spots in the sky.
    pub fn has_sampled_lights(&self) -> bool {
        !self.sky.spots.is_empty() || self.has_emitters
    }

    pub fn bindings(&self) -> [Binding; 2] {
        [("lights", self.uniform.into()), ("light_table", self.table.into())]
    }

    pub fn bytes(&self) -> u64 {
        self.uniform.size() + self.table.size()
    }

    pub fn free(self, plan: &mut Plan) {
        plan.free(self.uniform);
        plan.free(self.table);
    }
}

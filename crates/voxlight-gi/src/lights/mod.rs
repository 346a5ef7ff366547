//! Everything that gives light, as one table on the GPU, and the pass that lights the voxels.

mod punctual;
mod sky;

use glam::{DVec3, UVec2, Vec3};
use voxlight_plan::{Binding, Buffer, FOLD, Groups, Kernel, Module, Plan, Shared, shared_struct};
use voxlight_scene::{Light, LightKind};
use voxlight_voxel::pool::ATLAS;

pub use punctual::{PUNCTUAL, PunctualLight};
pub use sky::Sky;

use crate::content::Content;
use crate::math::{SAMPLING, luminance};
use crate::settling::{CAUGHT_UP, IN_MOTION, Settling};
use crate::trace::RAY;
use crate::voxels::{RECORDS, Voxels};

const SURFEL_THREADS: u32 = 128;
const CHOOSE_THREADS: u32 = 256;
/// Set in a chosen surfel's entry if its brick has changed.
const JUST_VOXELIZED: u32 = 1 << 31;

shared_struct! {
    /// The table's sections, in quads, and which copy of the surfels' radiance is the newest.
    struct LightsUniform {
        sky_size: UVec2,
        first_spot: u32,
        spots: u32,
        first_emitter: u32,
        emitters: u32,
        first_punctual: u32,
        punctual: u32,
        newest_radiance: u32,
        older_radiance: u32,
        padding: UVec2,
    }
}

shared_struct! {
    struct InjectParams {
        surfel_capacity: u32,
        frame: u32,
        calm_frames: u32,
        bounces: u32,
        /// Frames between two updates of a surfel.
        period: u32,
        /// 0 and 1 in turn.
        turn: u32,
        /// A bit for each level whose dirty bits are this frame's.
        voxelized_levels: u32,
        /// A surfel that no probe's ray meets takes one turn in this many.
        unseen_turns: u32,
        padding: Vec3,
        most_bounce_frames: f32,
    }
}

/// WGSL that maps a direction to a [`Sky::equirectangular`] image: `equirectangular_uv(direction)`.
pub static EQUIRECTANGULAR: Module = Module::new(include_str!("equirectangular.wgsl"));
pub(crate) static SKY: Module = Module::new(include_str!("sky.wgsl"))
    .imports(&[&SAMPLING, &EQUIRECTANGULAR])
    .structs(&[LightsUniform::LAYOUT]);
pub(crate) static LIGHTS: Module =
    Module::new(include_str!("lights.wgsl")).imports(&[&SKY, &PUNCTUAL, &RAY, &ATLAS]);
static CHOOSE: Module = Module::new(include_str!("choose.wgsl"))
    .imports(&[&SKY, &RECORDS, &FOLD])
    .structs(&[InjectParams::LAYOUT])
    .constants(&[("CHOOSE_THREADS", CHOOSE_THREADS), ("JUST_VOXELIZED", JUST_VOXELIZED)]);
pub(crate) static CHOOSE_SURFELS: Kernel = Kernel::new("choose_surfels", &CHOOSE);
static INJECT: Module = Module::new(include_str!("inject.wgsl"))
    .imports(&[&LIGHTS, &FOLD])
    .structs(&[InjectParams::LAYOUT])
    .constants(&[
        ("SURFEL_THREADS", SURFEL_THREADS),
        ("IN_MOTION", IN_MOTION),
        ("CAUGHT_UP", CAUGHT_UP),
        ("JUST_VOXELIZED", JUST_VOXELIZED),
    ]);
pub(crate) static LIGHT_SURFELS: Kernel = Kernel::new("light_surfels", &INJECT);

/// One frame's lighting of the surfels that are due.
#[derive(Clone, Copy)]
pub(crate) struct Injection(InjectParams);

impl Injection {
    /// `world` binds the voxels, the scene and the lights.
    pub fn run(self, plan: &mut Plan, world: &[Binding]) {
        plan.pass("gi.prepare");
        let groups = Groups::folded(self.0.surfel_capacity.div_ceil(CHOOSE_THREADS));
        plan.dispatch(&CHOOSE_SURFELS).params(&self.0).bind_all(world).run(groups);
        plan.pass("gi.trace");
        let groups = Groups::folded(self.0.surfel_capacity.div_ceil(SURFEL_THREADS));
        plan.dispatch(&LIGHT_SURFELS).params(&self.0).bind_all(world).run(groups);
    }
}

pub(crate) struct Lights {
    punctual: Vec<Light>,
    sky: Sky,
    uniform: Buffer,
    /// The sky's texels and spots, then emitters, then punctual lights.
    table: Buffer,
    /// The first section to upload again.
    stale: Option<Section>,
    reference: DVec3,
    records: Vec<PunctualLight>,
    /// Which copy of the radiance was lit last.
    newest: u32,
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
            punctual: Vec::new(),
            sky: Sky::default(),
            uniform: plan.create_buffer("lights", size_of::<LightsUniform>() as u64),
            table: plan.create_buffer("light_table", 0),
            stale: Some(Section::Sky),
            reference: DVec3::ZERO,
            records: Vec::new(),
            newest: 0,
        }
    }

    fn outdate(&mut self, section: Section) {
        self.stale = Some(self.stale.map_or(section, |stale| stale.min(section)));
    }

    /// Returns the share by which the most changed light differs, if any does. Moving by `far`
    /// metres counts as switching.
    pub fn set_punctual(&mut self, lights: &[Light], far: f64) -> Option<f32> {
        if self.punctual == lights {
            return None;
        }
        let change = |(old, new): (&Light, &Light)| {
            let reshaped = old.kind != new.kind || old.range != new.range;
            let moved = if new.kind == LightKind::Directional {
                0.0
            } else {
                old.position.distance(new.position)
            };
            let turned = if new.kind == LightKind::Point {
                0.0
            } else {
                old.direction.distance(new.direction)
            };
            relative_change(sky::sound(old.intensity), sky::sound(new.intensity))
                + (moved / far) as f32
                + turned
                + 0.1 * f32::from(reshaped)
        };
        let recounted = f32::from(self.punctual.len() != lights.len());
        let share = self.punctual.iter().zip(lights).map(change).fold(recounted, f32::max);
        lights.clone_into(&mut self.punctual);
        self.outdate(Section::Punctual);
        Some(share)
    }

    /// Returns the share by which the sky differs, if it does.
    pub fn set_sky(&mut self, sky: Sky) -> Option<f32> {
        if self.sky == sky {
            return None;
        }
        let texels = self.sky.texels.iter().zip(&sky.texels);
        let changes = texels.map(|(old, new)| relative_change(old.truncate(), new.truncate()));
        let mean_change = changes.sum::<f32>() / sky.texels.len() as f32;
        let share = relative_change(self.sky.mean, sky.mean).max(mean_change);
        self.sky = sky;
        self.outdate(Section::Sky);
        Some(share)
    }

    pub fn refresh_emitters(&mut self, content: &mut Content) {
        if content.refresh_emitters() {
            self.outdate(Section::Emitters);
        }
    }

    /// Uploads what changed. With `relight`, the next [`Injection`] writes the newest radiance.
    pub fn upload(
        &mut self,
        plan: &mut Plan,
        content: &Content,
        voxels: &Voxels,
        reference: DVec3,
        relight: bool,
    ) {
        if std::mem::replace(&mut self.reference, reference) != reference {
            self.outdate(Section::Punctual);
        }
        self.newest ^= u32::from(relight);
        let first_spot = self.sky.texels.len() as u32;
        let first_emitter = first_spot + 2 * self.sky.spots.len() as u32;
        let first_punctual = first_emitter + content.emitters().len() as u32;
        let uniform = LightsUniform {
            sky_size: self.sky.size,
            first_spot,
            spots: self.sky.spots.len() as u32,
            first_emitter,
            emitters: content.emitters().len() as u32,
            first_punctual,
            punctual: self.punctual.len() as u32,
            newest_radiance: self.newest * voxels.surfel_capacity,
            older_radiance: (1 - self.newest) * voxels.surfel_capacity,
            padding: UVec2::ZERO,
        };
        plan.write_buffer(self.uniform, 0, &[uniform]);

        let Some(stale) = self.stale.take() else { return };
        let bytes = 16 * (u64::from(first_punctual) + 3 * self.punctual.len() as u64);
        if self.table.size() < bytes {
            plan.grow_buffer("light_table", &mut self.table, bytes.next_power_of_two());
        }
        if stale <= Section::Sky {
            plan.write_buffer(self.table, 0, &self.sky.texels);
            plan.write_buffer(self.table, 16 * u64::from(first_spot), &self.sky.spots);
        }
        if stale <= Section::Emitters {
            plan.write_buffer(self.table, 16 * u64::from(first_emitter), content.emitters());
        }
        self.records.clear();
        self.records.extend(self.punctual.iter().map(|light| PunctualLight::new(light, reference)));
        plan.write_buffer(self.table, 16 * u64::from(first_punctual), &self.records);
    }

    pub fn has_sampled_lights(&self, content: &Content) -> bool {
        !self.sky.spots.is_empty() || !content.emitters().is_empty()
    }

    pub fn injection(
        &self,
        voxels: &Voxels,
        settling: &Settling,
        bounces: bool,
        has_sightings: bool,
    ) -> Injection {
        Injection(InjectParams {
            surfel_capacity: voxels.surfel_capacity,
            frame: settling.frame(),
            calm_frames: settling.calm_frames(),
            bounces: bounces.into(),
            period: settling.relight_period(),
            turn: self.newest,
            voxelized_levels: voxels.voxelized_levels,
            padding: Vec3::ZERO,
            most_bounce_frames: settling.most_bounce_frames(),
            unseen_turns: if has_sightings { settling.unseen_turns() } else { 1 },
        })
    }

    pub fn bindings(&self) -> [Binding; 2] {
        [("lights", self.uniform.into()), ("light_table", self.table.into())]
    }

    pub fn bytes(&self) -> u64 {
        self.uniform.size() + self.table.size()
    }
}

pub(crate) fn relative_change(old: Vec3, new: Vec3) -> f32 {
    luminance((new - old).abs()) / luminance(old.max(new)).max(f32::MIN_POSITIVE)
}

//! The share of a sun's light that Bevy's atmosphere lets through. Its shaders look this up in a
//! table that only the GPU has, so the same sum is made here for one place.

use bevy::ecs::system::SystemParam;
use bevy::light::atmosphere::ScatteringMedium;
use bevy::light::{Atmosphere, SunDisk};
use bevy::math::DVec3;
use bevy::pbr::AtmosphereSettings;
use bevy::prelude::*;

/// Bevy keeps every point this many metres above the ground,
const LEAST_ALTITUDE: f64 = 1.0;
/// and samples the air this far into each step. A low sun's colour depends on both.
const STEP_OFFSET: f64 = 0.3;

#[derive(SystemParam)]
pub(super) struct Atmospheres<'w, 's> {
    cameras: Query<'w, 's, (&'static AtmosphereSettings, &'static GlobalTransform)>,
    planets: Query<'w, 's, (&'static Atmosphere, &'static GlobalTransform)>,
    media: Option<Res<'w, Assets<ScatteringMedium>>>,
}

/// The air around a camera.
pub(super) struct Air<'a> {
    planet: &'a Atmosphere,
    medium: &'a ScatteringMedium,
    /// From the planet's centre, in its metres.
    place: DVec3,
    steps: u32,
}

impl Atmospheres<'_, '_> {
    pub fn around(&self, camera: Entity) -> Option<Air<'_>> {
        let (settings, eye) = self.cameras.get(camera).ok()?;
        let offset = |centre: &GlobalTransform| {
            eye.translation().as_dvec3() - centre.translation().as_dvec3()
        };
        let distance = |planet: &(_, _)| offset(planet.1).length();
        let (planet, centre) =
            self.planets.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(Air {
            planet,
            medium: self.media.as_ref()?.get(&planet.medium)?,
            place: offset(centre) / centre.scale().as_dvec3(),
            steps: settings.transmittance_lut_samples,
        })
    }
}

impl Air<'_> {
    /// Transmittance toward the sun, times the share of its disk that is over the horizon.
    pub fn sunlight(&self, to_sun: Vec3, disk: &SunDisk) -> Vec3 {
        let (ground, top) =
            (f64::from(self.planet.inner_radius), f64::from(self.planet.outer_radius));
        let radius = self.place.length().max(ground + LEAST_ALTITUDE);
        let cosine = self.place.normalize_or(DVec3::Y).dot(to_sun.into()).clamp(-1.0, 1.0);
        let horizon = -(1.0 - (ground / radius).powi(2)).sqrt();
        let clearance = (horizon.acos() - cosine.acos()) as f32;
        let risen = (0.5 + clearance / disk.angular_size.max(f32::EPSILON)).clamp(0.0, 1.0);

        // What shows of a setting sun is seen along the horizon.
        let (radius, cosine) = (radius.min(top), cosine.max(horizon));
        let length =
            (top * top - radius * radius * (1.0 - cosine * cosine)).sqrt() - radius * cosine;
        let (mut depth, mut passed) = (Vec3::ZERO, 0.0);
        for step in 0..self.steps {
            let along = length * (f64::from(step) + STEP_OFFSET) / f64::from(self.steps);
            let there = (radius * radius + along * (along + 2.0 * radius * cosine)).sqrt();
            let lowness = ((top - there) / (top - ground)).clamp(0.0, 1.0) as f32;
            let terms = self.medium.terms.iter();
            let extinction: Vec3 =
                terms.map(|it| (it.absorption + it.scattering) * it.falloff.sample(lowness)).sum();
            depth += extinction * (along - std::mem::replace(&mut passed, along)) as f32;
        }
        (-depth).exp() * risen
    }
}

//! Animates lights and materials, for `KHR_animation_pointer`.

use std::collections::BTreeMap;

use voxlight_scene::{Light, Scene};

use super::animation::{Owner, Track};
use super::flatten::MaterialSlots;
use super::material::{Colors, base_color, lacks_emission};
use super::schema::{self, Document};

/// An animated material.
#[derive(Clone, Debug)]
struct Tinted {
    /// Its index in the scene.
    slot: usize,
    rest: Colors,
    now: Colors,
    has_base_color: bool,
    has_emission: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Looks {
    /// All of the file's, at rest and now.
    lights: Vec<[schema::Light; 2]>,
    /// By index in the file.
    materials: BTreeMap<usize, Tinted>,
}

impl Looks {
    pub fn new(
        document: &Document,
        tracks: &[Track],
        slots: &MaterialSlots,
        scene: &Scene,
    ) -> Self {
        let tinted = |track: &Track| {
            let (json, slot) = (&document.materials[track.index], *slots.get(&Some(track.index))?);
            let (rest, has_base_color) = (Colors::of(json), json.extensions.glossy.is_none());
            let has_emission = !lacks_emission(json, &scene.materials[slot]);
            Some((track.index, Tinted { slot, rest, now: rest, has_base_color, has_emission }))
        };
        let lights = document.extensions.punctual.lights.iter();
        Self {
            lights: lights.map(|light| [light.clone(), light.clone()]).collect(),
            materials: tracks
                .iter()
                .filter(|it| it.owner == Owner::Material)
                .filter_map(tinted)
                .collect(),
        }
    }

    /// Takes a track of a light or of a material.
    pub fn apply(&mut self, track: &Track, seconds: f64) {
        if track.owner == Owner::Light {
            track.apply_to_light(seconds, &mut self.lights[track.index][1]);
        } else if let Some(material) = self.materials.get_mut(&track.index) {
            track.apply_to_colors(seconds, &mut material.now);
        }
    }

    pub fn rest(&mut self) {
        self.lights.iter_mut().for_each(|[rest, now]| now.clone_from(rest));
        self.materials.values_mut().for_each(|material| material.now = material.rest);
    }

    /// The file's light `source` as it is now, unless that is past what a float holds.
    pub fn light(&self, source: usize) -> Option<Light> {
        super::light::read(&self.lights[source][1]).ok()
    }

    /// The scene's indices of the animated materials.
    pub fn materials(&self) -> impl Iterator<Item = usize> {
        self.materials.values().map(|material| material.slot)
    }

    pub fn tint(&self, scene: &mut Scene) {
        for Tinted { slot, now, has_base_color, has_emission, .. } in self.materials.values() {
            let material = &mut scene.materials[*slot];
            if *has_base_color {
                material.base_color = base_color(now.base_color);
            }
            if *has_emission && now.emission().is_finite() {
                material.emission = now.emission();
            }
        }
    }
}

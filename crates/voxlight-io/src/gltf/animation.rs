//! Keyframes, by appendix C of the glTF specification.

use std::collections::HashSet;

use super::accessor::Accessor;
use super::buffers::Data;
use super::hierarchy::{Node, quaternion};
use super::ignored::Ignored;
use super::material::Colors;
use super::schema::{self, AnimationSampler, Interpolation, Target, lookup};
use crate::Cause;
use crate::error::{Locate, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    Visible,
    LightColor,
    Intensity,
    Range,
    InnerCone,
    OuterCone,
    BaseColor,
    Emissive,
    EmissiveStrength,
}

/// The kinds of object that have a [`Property`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Node,
    Light,
    Material,
}

impl Owner {
    const ALL: [Self; 3] = [Self::Node, Self::Light, Self::Material];

    /// What a pointer has before the object's index.
    fn list(self) -> &'static str {
        match self {
            Self::Node => "/nodes/",
            Self::Light => "/extensions/KHR_lights_punctual/lights/",
            Self::Material => "/materials/",
        }
    }

    /// What a pointer has after it.
    fn property(self, path: &str) -> Option<Property> {
        Some(match (self, path) {
            (Self::Node, "translation") => Property::Translation,
            (Self::Node, "rotation") => Property::Rotation,
            (Self::Node, "scale") => Property::Scale,
            (Self::Node, "weights") => Property::Weights,
            (Self::Node, "extensions/KHR_node_visibility/visible") => Property::Visible,
            (Self::Light, "color") => Property::LightColor,
            (Self::Light, "intensity") => Property::Intensity,
            (Self::Light, "range") => Property::Range,
            (Self::Light, "spot/innerConeAngle") => Property::InnerCone,
            (Self::Light, "spot/outerConeAngle") => Property::OuterCone,
            (Self::Material, "pbrMetallicRoughness/baseColorFactor") => Property::BaseColor,
            (Self::Material, "emissiveFactor") => Property::Emissive,
            (Self::Material, "extensions/KHR_materials_emissive_strength/emissiveStrength") => {
                Property::EmissiveStrength
            }
            _ => return None,
        })
    }
}

/// What a channel drives: a property of the object at an index in the file.
type Driven = (Owner, usize, Property);

/// The keyframes of one property of one object.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub owner: Owner,
    pub index: usize,
    pub property: Property,
    interpolation: Interpolation,
    /// In seconds, in order, and not empty.
    times: Vec<f32>,
    /// `width` for each time. A spline has three times that: tangent in, value, tangent out.
    values: Vec<f32>,
    width: usize,
}

/// The tracks that play. Exporters write one animation for each object, which play together, or
/// one for each action of a character, which do not. So an animation plays unless an earlier one
/// already drives one of its properties.
pub(super) fn read_tracks(data: &Data, ignored: &mut Ignored) -> Result<Vec<Track>, Cause> {
    let (mut tracks, mut taken) = (Vec::new(), HashSet::new());
    for (index, animation) in data.document.animations.iter().enumerate() {
        let mut targets = animation.channels.iter().filter_map(|channel| driven(&channel.target));
        if targets.any(|target| taken.contains(&target)) {
            continue;
        }
        for channel in &animation.channels {
            let Some(target) = driven(&channel.target) else {
                match &channel.target.extensions.pointer.pointer {
                    pointer if pointer.is_empty() => {}
                    pointer if pointer.contains("/weights") => {
                        ignored.shape(format!("the animation of {pointer}"))
                    }
                    pointer => ignored.look(format!("the animation of {pointer}")),
                }
                continue;
            };
            let track = lookup(&animation.samplers, channel.sampler, "sampler")
                .and_then(|sampler| Track::read(data, sampler, target));
            tracks.push(track.within(format_args!("animation {index}"))?);
            taken.insert(target);
        }
    }
    Ok(tracks)
}

/// `None` for a property that does not animate here.
fn driven(target: &Target) -> Option<Driven> {
    if target.path != "pointer" {
        return Some((Owner::Node, target.node?, Owner::Node.property(&target.path)?));
    }
    Owner::ALL.into_iter().find_map(|owner| {
        let within = target.extensions.pointer.pointer.strip_prefix(owner.list())?;
        let (index, path) = within.split_once('/')?;
        Some((owner, index.parse().ok()?, owner.property(path)?))
    })
}

impl Track {
    fn read(
        data: &Data,
        sampler: &AnimationSampler,
        (owner, index, property): Driven,
    ) -> Result<Self, Cause> {
        let document = data.document;
        match owner {
            Owner::Node => _ = lookup(&document.nodes, index, "node")?,
            Owner::Light => _ = lookup(&document.extensions.punctual.lights, index, "light")?,
            Owner::Material => _ = lookup(&document.materials, index, "material")?,
        }
        let (budget, interpolation) = (&data.budget, sampler.interpolation);
        let times = Accessor::open(data, sampler.input)?.read_finite::<1>(budget)?.into_flattened();
        if times.is_empty() || !times.is_sorted() {
            fail!(Invalid, "its keyframe times are missing or out of order");
        }
        let output = Accessor::open(data, sampler.output)?;
        let slots = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let (width, values) = match property {
            Property::Translation | Property::Scale | Property::LightColor | Property::Emissive => {
                (3, output.read_finite::<3>(budget)?.into_flattened())
            }
            Property::Rotation | Property::BaseColor => {
                (4, output.read_finite::<4>(budget)?.into_flattened())
            }
            Property::Weights => {
                (output.count / slots, output.read_finite::<1>(budget)?.into_flattened())
            }
            _ => (1, output.read_finite::<1>(budget)?.into_flattened()),
        };
        if values.len() != slots * width {
            fail!(Invalid, "it has {} values for {} keyframes", output.count, times.len());
        }
        Ok(Self { owner, index, property, interpolation, times, values, width })
    }

    /// The time of the last keyframe.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1].into()
    }

    /// Gives the node's property its value at `seconds`.
    pub fn apply(&self, seconds: f64, node: &mut Node) {
        match self.property {
            Property::Translation => self.sample(seconds, &mut node.translation),
            Property::Rotation => self.sample(seconds, &mut node.rotation),
            Property::Scale => self.sample(seconds, &mut node.scale),
            Property::Weights => {
                node.weights.resize(self.width, 0.0);
                self.sample(seconds, &mut node.weights);
            }
            _ => node.is_visible = self.value(seconds) != [0.0],
        }
    }

    /// As [`Self::apply`].
    pub fn apply_to_light(&self, seconds: f64, light: &mut schema::Light) {
        match self.property {
            Property::LightColor => light.color = self.value(seconds),
            Property::Intensity => [light.intensity] = self.value(seconds),
            Property::Range => [light.range] = self.value(seconds),
            Property::InnerCone => [light.spot.inner_cone_angle] = self.value(seconds),
            _ => [light.spot.outer_cone_angle] = self.value(seconds),
        }
    }

    /// As [`Self::apply`].
    pub fn apply_to_colors(&self, seconds: f64, colors: &mut Colors) {
        match self.property {
            Property::BaseColor => colors.base_color = self.value(seconds),
            Property::Emissive => colors.emissive = self.value(seconds),
            _ => [colors.strength] = self.value(seconds),
        }
    }

    /// The value of a factor, which a spline may carry below zero.
    fn value<const N: usize>(&self, seconds: f64) -> [f32; N] {
        let mut value = [0.0; N];
        self.sample(seconds, &mut value);
        value.map(|component| component.max(0.0) as f32)
    }

    fn sample(&self, seconds: f64, target: &mut [f64]) {
        let passed = self.times.partition_point(|&time| time <= seconds as f32);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = f64::from(self.times[to]) - f64::from(self.times[from]);
        let t = if from == to { 0.0 } else { (seconds - f64::from(self.times[from])) / span };
        let value = |slot: usize, i: usize| f64::from(self.values[slot * self.width + i]);
        let mut mix = |terms: &[(usize, f64)]| {
            for (i, component) in target.iter_mut().enumerate() {
                *component = terms.iter().map(|&(slot, weight)| weight * value(slot, i)).sum();
            }
        };
        match self.interpolation {
            Interpolation::Step => mix(&[(from, 1.0)]),
            Interpolation::Linear if self.property == Property::Rotation => {
                let [a, b] = [from, to].map(|key| quaternion(&[0, 1, 2, 3].map(|i| value(key, i))));
                a.slerp(b, t).write_to_slice(target);
            }
            Interpolation::Linear => mix(&[(from, 1.0 - t), (to, t)]),
            Interpolation::CubicSpline => {
                let ease = t * t * (3.0 - 2.0 * t);
                mix(&[
                    (3 * from + 1, 1.0 - ease),
                    (3 * from + 2, span * t * (1.0 - t) * (1.0 - t)),
                    (3 * to, span * t * t * (t - 1.0)),
                    (3 * to + 1, ease),
                ]);
            }
        }
    }
}

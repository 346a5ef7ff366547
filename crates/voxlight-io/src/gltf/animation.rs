//! Keyframes, by appendix C of the glTF specification.

use std::collections::HashSet;

use super::accessor::Accessor;
use super::buffers::Data;
use super::hierarchy::{Node, quaternion};
use super::schema::{Animation, AnimationSampler, Interpolation, lookup};
use crate::Cause;
use crate::error::{Locate, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub node: usize,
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
pub(super) fn read_tracks(data: &Data) -> Result<Vec<Track>, Cause> {
    let (mut tracks, mut driven) = (Vec::new(), HashSet::new());
    for (index, animation) in data.document.animations.iter().enumerate() {
        if targets(animation).any(|(_, target)| driven.contains(&target)) {
            continue;
        }
        for (sampler, (node, property)) in targets(animation) {
            let track = lookup(&animation.samplers, sampler, "sampler")
                .and_then(|sampler| Track::read(data, sampler, node, property));
            tracks.push(track.within(format_args!("animation {index}"))?);
            driven.insert((node, property));
        }
    }
    Ok(tracks)
}

/// Each channel's sampler and what it drives, without those that extensions define.
fn targets(animation: &Animation) -> impl Iterator<Item = (usize, (usize, Property))> {
    animation.channels.iter().filter_map(|channel| {
        let property = match channel.target.path.as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::Weights,
            _ => return None,
        };
        Some((channel.sampler, (channel.target.node?, property)))
    })
}

impl Track {
    fn read(
        data: &Data,
        sampler: &AnimationSampler,
        node: usize,
        property: Property,
    ) -> Result<Self, Cause> {
        lookup(&data.document.nodes, node, "node")?;
        let (budget, interpolation) = (&data.budget, sampler.interpolation);
        let times = Accessor::open(data, sampler.input)?.read_finite::<1>(budget)?.into_flattened();
        if times.is_empty() || !times.is_sorted() {
            fail!(Invalid, "its keyframe times are missing or out of order");
        }
        let output = Accessor::open(data, sampler.output)?;
        let slots = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let (width, values) = match property {
            Property::Translation | Property::Scale => {
                (3, output.read_finite::<3>(budget)?.into_flattened())
            }
            Property::Rotation => (4, output.read_finite::<4>(budget)?.into_flattened()),
            Property::Weights => {
                (output.count / slots, output.read_finite::<1>(budget)?.into_flattened())
            }
        };
        if values.len() != slots * width {
            fail!(Invalid, "it has {} values for {} keyframes", output.count, times.len());
        }
        Ok(Self { node, property, interpolation, times, values, width })
    }

    /// The time of the last keyframe.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1].into()
    }

    /// Gives the node's property its value at `seconds`.
    pub fn apply(&self, seconds: f64, node: &mut Node) {
        let target: &mut [f64] = match self.property {
            Property::Translation => &mut node.translation,
            Property::Rotation => &mut node.rotation,
            Property::Scale => &mut node.scale,
            Property::Weights => {
                node.weights.resize(self.width, 0.0);
                &mut node.weights
            }
        };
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

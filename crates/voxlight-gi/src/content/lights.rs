//! The punctual lights, and which of them have changed.

use slotmap::{DenseSlotMap, SecondaryMap};
use voxlight_scene::{Light, LightKind};

use super::LightId;
use crate::controls::LightControls;
use crate::error::{Error, Item, require};

/// A light that differs from what it was at the last update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LightChange {
    /// `None` if it has been added.
    pub before: Option<Light>,
    /// `None` if it has been removed.
    pub after: Option<Light>,
}

#[derive(Default)]
pub(crate) struct LightList {
    current: DenseSlotMap<LightId, (Light, LightControls)>,
    /// The layers that the world leaves out.
    hidden_layers: u32,
    /// Those that count, at their strength, as of the last [`Self::commit`], and the commit that last changed each.
    committed: SecondaryMap<LightId, (Light, Option<u64>)>,
    commits: u64,
    /// Committed lights that have been removed since.
    removed: Vec<Light>,
    is_edited: bool,
}

fn check_light(light: &Light) -> Result<(), Error> {
    let is_placed = light.position.is_finite() && light.direction.is_finite();
    require(is_placed && light.range > 0.0, "a light needs a finite place and a positive range")?;
    let has_shape = match light.kind {
        LightKind::Spot { inner_angle, outer_angle } => (inner_angle + outer_angle).is_finite(),
        LightKind::Sphere { radius } => (0.0..f32::INFINITY).contains(&radius),
        LightKind::Rectangle { half_sides } => half_sides.iter().all(|side| side.is_finite()),
        LightKind::Directional | LightKind::Point => true,
    };
    require(has_shape, "a light's angles and size must be finite, and its radius not negative")
}

impl LightList {
    pub fn add(&mut self, light: &Light) -> Result<LightId, Error> {
        check_light(light)?;
        self.is_edited = true;
        Ok(self.current.insert((*light, LightControls::default())))
    }

    pub fn update(&mut self, id: LightId, light: &Light) -> Result<(), Error> {
        check_light(light)?;
        let (current, _) = self.current.get_mut(id).ok_or(Error::Removed(Item::Light))?;
        self.is_edited |= std::mem::replace(current, *light) != *light;
        Ok(())
    }

    pub fn set_controls(&mut self, id: LightId, controls: LightControls) -> Result<(), Error> {
        controls.validate()?;
        let (_, current) = self.current.get_mut(id).ok_or(Error::Removed(Item::Light))?;
        self.is_edited |= std::mem::replace(current, controls) != controls;
        Ok(())
    }

    pub fn clear_controls(&mut self) {
        self.current.values_mut().for_each(|(_, controls)| *controls = LightControls::default());
        self.is_edited = true;
    }

    pub fn set_layers(&mut self, layers: u32) {
        (self.hidden_layers, self.is_edited) = (!layers, true);
    }

    pub fn remove(&mut self, id: LightId) -> Result<(), Error> {
        self.current.remove(id).ok_or(Error::Removed(Item::Light))?;
        self.removed.extend(self.committed.remove(id).map(|(light, _)| light));
        self.is_edited = true;
        Ok(())
    }

    /// Each of `lights` takes over the identifier of the light that had its index.
    pub fn replace_all(&mut self, lights: &[Light]) -> Result<(), Error> {
        lights.iter().try_for_each(check_light)?;
        while let Some(&last) = self.ids().last().filter(|_| self.current.len() > lights.len()) {
            self.remove(last)?;
        }
        lights.iter().enumerate().try_for_each(|(index, light)| match self.ids().get(index) {
            Some(&id) => self.update(id, light),
            None => self.add(light).map(drop),
        })
    }

    /// A removal moves the last light into the gap.
    pub fn ids(&self) -> &[LightId] {
        self.current.keys_as_slice()
    }

    /// The committed lights, in an order that removals keep, and the commits since each changed.
    /// Those of the first commit have always been as they are.
    pub fn with_ages(&self) -> impl Iterator<Item = (&Light, u32)> + Clone {
        let age = |changed: u64| (self.commits - changed).try_into().unwrap_or(u32::MAX);
        self.committed.values().map(move |(light, changed)| (light, changed.map_or(u32::MAX, age)))
    }

    /// Lists each light's net change since the last call.
    pub(super) fn commit(&mut self, changes: &mut Vec<LightChange>) {
        self.commits += 1;
        if !std::mem::take(&mut self.is_edited) {
            return;
        }
        let removed = self.removed.drain(..);
        changes.extend(removed.map(|light| LightChange { before: Some(light), after: None }));
        let changed = Some(self.commits).filter(|&commit| commit > 1);
        for (id, &(light, LightControls { layers, strength })) in &self.current {
            let counts = layers & !self.hidden_layers != 0 && strength > 0.0;
            let after = counts.then(|| Light { intensity: light.intensity * strength, ..light });
            let before = self.committed.get(id).map(|&(light, _)| light);
            if before != after {
                match after {
                    Some(light) => self.committed.insert(id, (light, changed)),
                    None => self.committed.remove(id),
                };
                changes.push(LightChange { before, after });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use super::*;

    fn lamp(x: f64) -> Light {
        Light::point(DVec3::X * x, Vec3::ONE)
    }

    fn changes(lights: &mut LightList) -> Vec<(Option<f64>, Option<f64>)> {
        let mut changes = Vec::new();
        lights.commit(&mut changes);
        let x = |light: Option<Light>| light.map(|light| light.position.x);
        changes.iter().map(|change| (x(change.before), x(change.after))).collect()
    }

    #[test]
    fn only_net_changes_are_listed() {
        let mut lights = LightList::default();
        let [first, second, third] = [1.0, 2.0, 3.0].map(|x| lights.add(&lamp(x)).unwrap());
        assert_eq!(changes(&mut lights).len(), 3);

        lights.remove(first).unwrap();
        let brief = lights.add(&lamp(4.0)).unwrap();
        lights.remove(brief).unwrap();
        for (id, x) in [(second, 5.0), (second, 2.0), (third, 6.0), (third, 7.0)] {
            lights.update(id, &lamp(x)).unwrap();
        }
        assert_eq!(changes(&mut lights), [(Some(1.0), None), (Some(3.0), Some(7.0))]);
        assert_eq!(changes(&mut lights), []);
        assert_eq!(lights.update(first, &lamp(0.0)), Err(Error::Removed(Item::Light)));
    }

    #[test]
    fn a_new_list_is_compared_by_index_and_taken_whole_or_not_at_all() {
        let mut lights = LightList::default();
        lights.replace_all(&[lamp(1.0), lamp(2.0), lamp(3.0)]).unwrap();
        changes(&mut lights);
        assert!(lights.replace_all(&[lamp(9.0), lamp(f64::NAN)]).is_err());
        lights.replace_all(&[lamp(1.0), lamp(4.0)]).unwrap();
        assert_eq!(changes(&mut lights), [(Some(3.0), None), (Some(2.0), Some(4.0))]);
        assert!(lights.with_ages().map(|(light, _)| *light).eq([lamp(1.0), lamp(4.0)]));
    }
}

//! Bevy's lights, in lux and lumens, as voxlight's.

use std::f32::consts::PI;

use bevy::light::SunDisk;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use voxlight::gi::{Error, Gi, LightControls, LightId};
use voxlight::scene::{Light, LightKind};

use super::Illumination;
use super::atmosphere::Atmospheres;
use super::roles::Roles;
use crate::diagnostics::Timings;
use crate::or_warn;

/// Bevy fades a light by the square of glTF's window. Over this share of the range, the plain window
/// encloses the same area.
const RANGE_SHARE: f32 = 8.0 / 9.0;

type AnyLight<'a> = AnyOf<(&'a DirectionalLight, &'a PointLight, &'a SpotLight, &'a RectLight)>;
type Placed<'a> =
    (Entity, &'a GlobalTransform, &'a InheritedVisibility, AnyLight<'a>, Option<&'a SunDisk>);

/// An entity, and which of the components in [`AnyLight`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    entity: Entity,
    component: usize,
}

struct Followed {
    id: LightId,
    is_shown: bool,
}

#[derive(Default)]
pub(super) struct Lights(HashMap<Source, Followed>);

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    placed: Extract<Query<Placed<'static>>>,
    roles: Extract<Roles<'static, 'static>>,
    atmospheres: Extract<Atmospheres<'static, 'static>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let air = atmospheres.around(scene.cameras.lead());
    for (entity, transform, _, (sun, point, spot, rect), disk) in
        placed.iter().filter(|it| it.2.get())
    {
        let Some(part) = roles.of(entity, &scene.cameras.layers) else { continue };
        let position = transform.translation().as_dvec3();
        let direction = transform.affine().transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let times = |color: Color, amount: f32| color.to_linear().to_vec3() * amount;
        let lamp = |kind, intensity, range| Light { kind, intensity, position, direction, range };
        let all = [
            sun.map(|it| {
                let passed = air
                    .as_ref()
                    .map_or(Vec3::ONE, |air| air.sunlight(-direction, disk.unwrap_or_default()));
                Light::directional(direction, times(it.color, it.illuminance) * passed)
            }),
            point.map(|it| {
                lamp(LightKind::Point, times(it.color, it.intensity / (4.0 * PI)), it.range)
            }),
            // A spot is as bright as a point light of its power, whatever its cone.
            spot.map(|it| {
                let cone =
                    LightKind::Spot { inner_angle: it.inner_angle, outer_angle: it.outer_angle };
                lamp(cone, times(it.color, it.intensity / (4.0 * PI)), it.range)
            }),
            rect.map(|it| {
                let half_sides = [Vec3::X * it.width, Vec3::Y * it.height]
                    .map(|side| transform.affine().transform_vector3(side / 2.0));
                lamp(
                    LightKind::Rectangle { half_sides },
                    times(it.color, it.intensity / PI),
                    it.range,
                )
            }),
        ];
        for (component, light) in all.into_iter().enumerate() {
            if let Some(light) = light.filter(|it| it.position.is_finite() && it.range > 0.0) {
                let light = Light { range: light.range * RANGE_SHARE, ..light };
                let shown = scene.lights.show(
                    &mut scene.gi,
                    Source { entity, component },
                    &light,
                    part.strength,
                );
                or_warn!(shown, "A light is left out");
            }
        }
    }
    scene.lights.remove_unshown(&mut scene.gi);
}

impl Lights {
    fn show(
        &mut self,
        gi: &mut Gi,
        source: Source,
        light: &Light,
        strength: f32,
    ) -> Result<(), Error> {
        let id = match self.0.get(&source) {
            Some(known) => gi.update_light(known.id, light).map(|()| known.id)?,
            None => gi.add_light(light)?,
        };
        self.0.insert(source, Followed { id, is_shown: true });
        let mut controls = LightControls::default();
        controls.strength = strength;
        gi.set_light_controls(id, controls)
    }

    /// Takes out those that have not been shown since the last call.
    fn remove_unshown(&mut self, gi: &mut Gi) {
        for (_, gone) in self.0.extract_if(|_, light| !std::mem::take(&mut light.is_shown)) {
            // The identifier is kept nowhere else, so this cannot fail.
            _ = gi.remove_light(gone.id);
        }
    }
}

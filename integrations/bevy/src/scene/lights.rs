//! Bevy's lights, in lux and lumens, as voxlight's.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use bevy::render::Extract;
use voxlight::scene::{Light, LightKind};

use super::Illumination;
use crate::diagnostics::Timings;
use crate::{VoxlightIgnore, or_warn};

/// Bevy fades a light by the square of glTF's window. Over this share of the range, the plain window
/// encloses the same area.
const RANGE_SHARE: f32 = 8.0 / 9.0;

type AnyLight<'a> = AnyOf<(&'a DirectionalLight, &'a PointLight, &'a SpotLight, &'a RectLight)>;
type Placed<'a> = (Entity, &'a GlobalTransform, &'a InheritedVisibility, AnyLight<'a>);

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    placed: Extract<Query<Placed<'static>, Without<VoxlightIgnore>>>,
    mut found: Local<Vec<(Entity, Light)>>,
    mut lights: Local<Vec<Light>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    for (entity, transform, _, (sun, point, spot, rect)) in placed.iter().filter(|it| it.2.get()) {
        let position = transform.translation().as_dvec3();
        let direction = transform.affine().transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let times = |color: Color, amount: f32| color.to_linear().to_vec3() * amount;
        let lamp = |kind, intensity, range| Light { kind, intensity, position, direction, range };
        let all = [
            sun.map(|sun| Light::directional(direction, times(sun.color, sun.illuminance))),
            point.map(|it| {
                lamp(LightKind::Point, times(it.color, it.intensity / (4.0 * PI)), it.range)
            }),
            // A spot is as bright as a point light of its power, whatever its cone.
            spot.map(|it| {
                let cone =
                    LightKind::Spot { inner_angle: it.inner_angle, outer_angle: it.outer_angle };
                lamp(cone, times(it.color, it.intensity / (4.0 * PI)), it.range)
            }),
            // A cone of cos² over the hemisphere, which takes up 2π/3 steradians.
            rect.map(|it| {
                let cone = LightKind::Spot { inner_angle: 0.0, outer_angle: FRAC_PI_2 };
                lamp(cone, times(it.color, it.intensity * 1.5 / PI), it.range)
            }),
        ];
        let sound =
            all.into_iter().flatten().filter(|it| it.position.is_finite() && it.range > 0.0);
        found.extend(sound.map(|it| (entity, Light { range: it.range * RANGE_SHARE, ..it })));
    }
    // A light is compared with the one that had its place in the list.
    found.sort_by_key(|&(entity, _)| entity.index());
    lights.clear();
    lights.extend(found.drain(..).map(|(_, light)| light));
    or_warn!(scene.gi.set_lights(&lights), "The lights are not followed");
}

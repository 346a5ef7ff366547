//! Tells a scene that its emitters light from a model that only has something glowing on it.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, Vec2};
use rayon::prelude::*;
use voxlight_scene::{Image, Instance, Scene, triangle_area};

/// A scene that emits this radiance, as a mean over all its surfaces, shows by its own glow.
const GLOWING: f64 = 0.1;
/// Otherwise it must receive this much from its emitters: a five-hundredth of daylight,
const DIMMEST: f64 = 0.002;
/// and that must be this share of what they give. A lantern over open ground has about a half, and a
/// display on a model next to none.
const LEAST_LANDING: f64 = 0.25;

/// Enough to find a lamp that is a hundred-thousandth of the surfaces that have emission maps.
const TEXTURE_SAMPLES: f64 = 262_144.0;
const RAYS: u32 = 32;

struct Emitter {
    corners: [DVec3; 3],
    is_double_sided: bool,
    /// Radiance times area, added to that of those before it.
    cumulative: f64,
}

pub(crate) fn is_lit_by_emitters(scene: &Scene) -> bool {
    let is_sound = || scene.meshes.iter().all(|mesh| mesh.validate().is_ok());
    let emits =
        |instance: &Instance| scene.materials[instance.material].emission.max_element() > 0.0;
    if scene.dangling_instance().is_some() || !scene.instances.iter().any(emits) || !is_sound() {
        return false;
    }
    let glowing: Vec<_> =
        (0..scene.instances.len()).filter(|&i| emits(&scene.instances[i])).collect();
    let emitters = emitters(scene, &glowing);
    let Some(power) = emitters.last().map(|last| last.cumulative) else { return false };
    let mean =
        power / (0..scene.instances.len()).into_par_iter().map(|i| area(scene, i)).sum::<f64>();
    if !(DIMMEST..GLOWING).contains(&mean) {
        return mean >= GLOWING;
    }
    let lands = |&ray: &u32| {
        let drawn = power * (f64::from(ray) + 0.5) / f64::from(RAYS);
        let emitter = &emitters[emitters.partition_point(|emitter| emitter.cumulative < drawn)];
        let (origin, direction) = emitter.ray(ray);
        (0..scene.instances.len())
            .any(|i| triangles(scene, i).any(|it| meets(origin, direction, it)))
    };
    let landing = (0..RAYS).into_par_iter().filter(lands).count() as f64 / f64::from(RAYS);
    landing >= LEAST_LANDING && mean * landing >= DIMMEST
}

/// In the world, counter-clockwise from the front.
fn triangles(scene: &Scene, index: usize) -> impl Iterator<Item = [DVec3; 3]> {
    let (mesh, transform) = (scene.posed_mesh(index), scene.instances[index].transform);
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    (0..mesh.triangles.len()).map(move |triangle| {
        let [a, b, c] = mesh.triangles[triangle]
            .map(|i| transform.transform_point3(mesh.positions[i as usize].into()));
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    })
}

fn area(scene: &Scene, index: usize) -> f64 {
    triangles(scene, index).map(triangle_area).filter(|area| area.is_finite()).sum()
}

/// The triangles of these instances that give light.
fn emitters(scene: &Scene, instances: &[usize]) -> Vec<Emitter> {
    let material = |index: usize| &scene.materials[scene.instances[index].material];
    let mapped = instances.iter().filter(|&&index| material(index).emission_texture.is_some());
    let density = TEXTURE_SAMPLES / mapped.map(|&index| area(scene, index)).sum::<f64>();
    let (mut emitters, mut cumulative) = (Vec::new(), 0.0);
    for &index in instances {
        let (mesh, material) = (&scene.meshes[scene.instances[index].mesh], material(index));
        let (uvs, is_double_sided) =
            (mesh.uv_set(material.second_uvs.emission), material.double_sided);
        for (corners, indices) in triangles(scene, index).zip(&mesh.triangles) {
            let area = Some(triangle_area(corners)).filter(|area| area.is_finite()).unwrap_or(0.0);
            let [a, b, c] = indices.map(|i| uvs.get(i as usize).copied().unwrap_or(Vec2::ZERO));
            let radiance = |sample: u32| {
                let point = scattered(sample).as_vec2();
                let within = if point.element_sum() > 1.0 { 1.0 - point } else { point };
                let uv = a + (b - a) * within.x + (c - a) * within.y;
                let texel =
                    material.emission_texture.as_ref().map_or([255; 4], |map| map.texel(uv));
                f64::from((material.emission * Image::color(texel).truncate()).max_element())
            };
            let samples =
                material.emission_texture.as_ref().map_or(1, |_| 1 + (area * density) as u32);
            let power = area * (0..samples).map(radiance).sum::<f64>() / f64::from(samples);
            if power.is_normal() {
                cumulative += power;
                emitters.push(Emitter { corners, is_double_sided, cumulative });
            }
        }
    }
    emitters
}

/// Evenly spread points in the unit square: Roberts 2018, the R2 sequence.
fn scattered(index: u32) -> DVec2 {
    const PLASTIC: f64 = 1.324_717_957_244_746;
    (0.5 + f64::from(index + 1) / DVec2::new(PLASTIC, PLASTIC * PLASTIC)).fract()
}

impl Emitter {
    /// From just off its centre, in a cosine-weighted direction.
    fn ray(&self, index: u32) -> (DVec3, DVec3) {
        let [a, b, c] = self.corners;
        let side = if self.is_double_sided && index % 2 == 1 { -1.0 } else { 1.0 };
        let (normal, random) = (side * (b - a).cross(c - a).normalize(), scattered(index));
        let (x, y) = normal.any_orthonormal_pair();
        let across = DVec2::from_angle(TAU * random.x) * random.y.sqrt();
        let direction = DMat3::from_cols(x, y, normal) * across.extend((1.0 - random.y).sqrt());
        ((a + b + c) / 3.0 + normal * 1e-3 * a.distance(b), direction)
    }
}

/// Whether the ray passes on the same side of all three edges, and toward the triangle's plane.
fn meets(origin: DVec3, direction: DVec3, corners: [DVec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner - origin);
    let volume = a.cross(b).dot(c);
    [a.cross(b), b.cross(c), c.cross(a)].iter().all(|side| side.dot(direction) * volume > 0.0)
}

//! Building blocks for test scenes.

use glam::{DAffine3, DVec3, Vec3, vec3};
use voxlight_scene::{Material, Mesh, Scene};

pub fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

pub fn grey(albedo: f32) -> Material {
    Material::diffuse(Vec3::splat(albedo))
}

pub fn glowing(albedo: f32, radiance: f32) -> Material {
    Material { emission: Vec3::splat(radiance), ..grey(albedo) }
}

/// A box of single quads that face inward.
pub fn room(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Mesh {
    let mut mesh = Mesh::cuboid(min.into(), max.into());
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    mesh
}

pub fn block(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Mesh {
    Mesh::cuboid(min.into(), max.into())
}

pub fn cube(side: f32) -> Mesh {
    Mesh::cuboid(Vec3::splat(-side / 2.0), Vec3::splat(side / 2.0))
}

/// A level square that faces up.
pub fn floor(height: f32, half_side: f32) -> Mesh {
    Mesh::quad(vec3(0.0, height, 0.0), Vec3::Z * half_side, Vec3::X * half_side)
}

/// A level square that faces down.
pub fn ceiling(height: f32, half_side: f32) -> Mesh {
    Mesh::quad(vec3(0.0, height, 0.0), Vec3::X * half_side, Vec3::Z * half_side)
}

pub fn scene(parts: impl IntoIterator<Item = (Mesh, Material)>) -> Scene {
    let mut scene = Scene::default();
    for (mesh, material) in parts {
        scene.add(mesh, material);
    }
    scene
}

pub fn transformed(mut scene: Scene, transform: DAffine3) -> Scene {
    for instance in &mut scene.instances {
        instance.transform = transform * instance.transform;
    }
    for light in &mut scene.lights {
        light.position = transform.transform_point3(light.position);
    }
    scene
}

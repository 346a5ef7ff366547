//! The scene that is rendered when no file is given: a cloister, where most of what the camera
//! sees is lit only by what bounces off its sunlit walls and floor.

use std::f32::consts::PI;

use glam::{Affine2, DVec3, UVec2, Vec2, Vec3, vec3};
use voxlight_scene::{Image, Light, Material, Mesh, Scene, Texture};

use crate::defaults::camera_at;

/// The sky that [`built_in_scene`] is made for.
pub const BUILT_IN_SKY: Vec3 = vec3(0.9, 1.3, 2.1);

const PLASTER: Vec3 = vec3(0.8, 0.78, 0.74);
const VERMILION: Vec3 = vec3(0.8, 0.11, 0.04);
const TEAL: Vec3 = vec3(0.03, 0.48, 0.5);
const SAFFRON: Vec3 = vec3(0.85, 0.52, 0.05);

/// The hall runs along z between x = ±`HALF_WIDTH`, with its arches on the +x side.
const HALF_WIDTH: f32 = 2.6;
const HEIGHT: f32 = 4.2;
const WALL: f32 = 0.4;
const BAY: f32 = 2.6;
const BAYS: u32 = 5;
const LENGTH: f32 = BAY * BAYS as f32;

/// A sunlit arcade with strongly coloured surfaces, a lamp and a metal sphere, and its camera.
pub fn built_in_scene() -> Scene {
    let mut scene = Scene::default();
    let mut block = |min, max, color| scene.add(Mesh::cuboid(min, max), Material::diffuse(color));
    let (inner, outer) = (HALF_WIDTH, HALF_WIDTH + WALL);
    block(vec3(-outer, HEIGHT, -LENGTH - WALL), vec3(outer, HEIGHT + WALL, WALL), PLASTER);
    block(vec3(-outer, 0.0, -LENGTH), vec3(-inner, HEIGHT, 0.0), PLASTER);
    block(vec3(-outer, 0.0, 0.0), vec3(outer, HEIGHT, WALL), PLASTER);
    block(vec3(-outer, 0.0, -LENGTH - WALL), vec3(9.0, HEIGHT, -LENGTH), TEAL);
    block(vec3(9.0, 0.0, -LENGTH - WALL), vec3(9.0 + WALL, 2.6, WALL), SAFFRON);
    // A carpet and a bench, where the sun falls.
    block(vec3(-1.9, 0.0, -9.9), vec3(0.1, 0.03, -2.0), VERMILION);
    block(vec3(-inner, 0.0, -11.5), vec3(-2.05, 0.5, -3.0), PLASTER);
    block(vec3(0.1, 0.0, -11.9), vec3(1.1, 1.0, -10.9), PLASTER);
    for bay in 0..BAYS {
        let z = -BAY * bay as f32;
        block(vec3(-inner, HEIGHT - 0.3, z - 0.15), vec3(inner, HEIGHT, z + 0.15), PLASTER);
    }
    for bay in 0..BAYS {
        scene.add(arch(-BAY * (bay as f32 + 0.5)), Material::diffuse(PLASTER));
    }
    let half_floor = Vec2::new(6.2, LENGTH / 2.0 + WALL);
    let floor = Mesh::quad(
        vec3(3.2, 0.0, -LENGTH / 2.0),
        Vec3::X * half_floor.x,
        Vec3::NEG_Z * half_floor.y,
    );
    scene.add(
        floor,
        Material { base_color_texture: Some(tiles(half_floor)), ..Material::diffuse(Vec3::ONE) },
    );

    let brass =
        Material { metallic: 1.0, roughness: 0.25, ..Material::diffuse(vec3(0.95, 0.76, 0.42)) };
    scene.add(Mesh::sphere(vec3(0.95, 0.65, -6.6), 0.65, 64), brass);
    scene.add(Mesh::sphere(vec3(-0.9, 0.48, -7.9), 0.45, 64), Material::diffuse(PLASTER));
    let lamp = Material { emission: vec3(18.0, 11.0, 4.0), ..Material::diffuse(Vec3::ZERO) };
    scene.add(Mesh::sphere(vec3(0.6, 1.35, -11.4), 0.35, 24), lamp);

    scene.lights.push(Light::directional(vec3(-0.78, -0.56, -0.28), vec3(15.0, 13.6, 11.4)));
    scene.cameras.push(camera_at(DVec3::new(-1.2, 1.45, -1.1), DVec3::new(1.05, 1.5, -9.0), 0.74));
    scene
}

/// One bay of the arcade's wall, centred on `z`, with a round-headed opening.
fn arch(z: f32) -> Mesh {
    const RADIUS: f32 = 0.95;
    const SPRING: f32 = 2.4;
    const SEGMENTS: u32 = 96;
    let head = (0..=SEGMENTS)
        .map(|i| Vec2::from_angle(PI * i as f32 / SEGMENTS as f32) * RADIUS + Vec2::Y * SPRING);
    let foot = [Vec2::X * BAY / 2.0, Vec2::X * RADIUS];
    let underside: Vec<_> = foot.into_iter().chain(head).chain([-foot[1], -foot[0]]).collect();
    let mut mesh = Mesh::default();
    let mut face = |corners: [Vec3; 4]| {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(corners);
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    };
    let inner = |point: Vec2| vec3(HALF_WIDTH, point.y, z + point.x);
    let outer = |point| inner(point) + Vec3::X * WALL;
    for &[a, b] in underside.array_windows() {
        face([inner(a), inner(b), outer(b), outer(a)]);
        let outline = [a, a.with_y(HEIGHT), b.with_y(HEIGHT), b];
        if a.x - b.x > 1e-4 {
            face(outline.map(inner));
            face([3, 2, 1, 0].map(|corner| outer(outline[corner])));
        }
    }
    mesh
}

/// Half-metre stone tiles in two shades, for a floor that reaches `half_size` from its centre.
fn tiles(half_size: Vec2) -> Texture {
    const SIDE: u32 = 64;
    let texel = |index: u32| {
        let at = UVec2::new(index % (2 * SIDE), index / (2 * SIDE));
        match ((at % SIDE).min_element(), (at / SIDE).element_sum() % 2) {
            (0, _) => [140, 134, 124, 255],
            (_, 0) => [208, 202, 190, 255],
            _ => [188, 182, 172, 255],
        }
    };
    let image =
        Image { size: UVec2::splat(2 * SIDE), texels: (0..4 * SIDE * SIDE).map(texel).collect() };
    Texture { transform: Affine2::from_scale(2.0 * half_size), ..Texture::new(image) }
}

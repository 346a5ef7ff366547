//! Generated scenes, each hard in its own way. All are seeded, so runs compare.

use std::f32::consts::TAU;

use fastrand::Rng;
use voxlight::glam::{DAffine3, DQuat, DVec3, UVec2, Vec2, Vec3, dvec3, vec3};
use voxlight::render::built_in_scene;
use voxlight::scene::{AlphaMode, Image, Instance, Light, Material, Mesh, Scene, Texture};

use super::cases::Scale;

/// From one street to the next, in metres.
const BLOCK: f64 = 40.0;
/// Metres a second.
const FLIGHT_SPEED: f64 = 30.0;
const WALKING_SPEED: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generated {
    /// The built-in scene.
    Cloister,
    /// A wood of 300,000 alpha-masked leaves.
    Foliage,
    /// One closed mesh of 10 million triangles.
    Scan,
    /// The same shape with a million.
    Statue,
    /// 2 km of streets, with 100,000 instances.
    Town,
    /// 4,000 triangles of 12 m by 2 cm, at all angles.
    Slivers,
    /// A pillared hall with 1,000 moving lamps.
    Lights,
}

/// A camera that starts at `eye`, and goes toward `target` at `speed`.
#[derive(Clone, Copy)]
pub struct Route {
    pub eye: DVec3,
    pub target: DVec3,
    pub speed: f64,
    /// Whether the scene needs ground under it to be lit.
    pub is_afloat: bool,
}

impl Generated {
    pub fn build(self, scale: Scale) -> (Scene, Route) {
        let rng = &mut Rng::with_seed(1);
        let walk = |eye, target| Route { eye, target, speed: WALKING_SPEED, is_afloat: true };
        match self {
            Self::Cloister => {
                let route = walk(dvec3(-1.2, 1.45, -1.1), dvec3(0.3, 1.5, -6.3));
                (built_in_scene(), Route { is_afloat: false, ..route })
            }
            Self::Foliage => {
                (wood(rng, scale.choose(12, 200)), walk(dvec3(0.0, 1.7, 8.0), dvec3(0.0, 2.5, 2.0)))
            }
            Self::Scan | Self::Statue => {
                let full = if self == Self::Scan { 1582 } else { 501 };
                (
                    boulder(full / scale.choose(8, 1)),
                    walk(dvec3(2.0, 2.5, 7.0), dvec3(0.0, 2.0, 0.0)),
                )
            }
            Self::Town => {
                let blocks = scale.choose(6, 50);
                let start = dvec3(0.0, 4.0, BLOCK * f64::from(blocks) * 0.4);
                let route = walk(start, start - dvec3(0.0, 1.0, 20.0));
                (town(rng, blocks), Route { speed: FLIGHT_SPEED, ..route })
            }
            Self::Slivers => (
                slivers(rng, scale.choose(250, 4000)),
                walk(dvec3(0.0, 6.0, 16.0), dvec3(0.0, 5.0, 9.0)),
            ),
            Self::Lights => (
                hall(rng, scale.choose(100, 1000)),
                walk(dvec3(0.0, 1.7, 17.0), dvec3(0.0, 1.7, 11.0)),
            ),
        }
    }
}

/// Uniform in the cube from −1 to 1.
fn scatter(rng: &mut Rng) -> Vec3 {
    2.0 * vec3(rng.f32(), rng.f32(), rng.f32()) - 1.0
}

fn add_mesh(scene: &mut Scene, mesh: Mesh) -> usize {
    scene.meshes.push(mesh);
    scene.meshes.len() - 1
}

fn unit_box() -> Mesh {
    Mesh::cuboid(vec3(-0.5, 0.0, -0.5), vec3(0.5, 1.0, 0.5))
}

fn place(scene: &mut Scene, (mesh, material): (usize, usize), foot: DVec3, size: DVec3, turn: f64) {
    let transform =
        DAffine3::from_scale_rotation_translation(size, DQuat::from_rotation_y(turn), foot);
    scene.instances.push(Instance { mesh, material, transform });
}

fn wood(rng: &mut Rng, trees: u32) -> Scene {
    const LEAVES: u32 = 1500;
    const LEAF_TEXELS: u32 = 32;
    let mut crown = Mesh::default();
    for _ in 0..LEAVES {
        let (along, across) = scatter(rng).normalize_or(Vec3::Y).any_orthonormal_pair();
        let centre = scatter(rng).clamp_length_max(1.0) * 2.0 + Vec3::Y * 4.0;
        let (leaf, first) =
            (Mesh::quad(centre, along * 0.16, across * 0.1), crown.positions.len() as u32);
        crown.positions.extend(leaf.positions);
        crown.uvs.extend(leaf.uvs);
        crown.triangles.extend(leaf.triangles.iter().map(|corners| corners.map(|i| first + i)));
    }
    let texel = |index: u32| {
        let place = (UVec2::new(index % LEAF_TEXELS, index / LEAF_TEXELS).as_vec2() + 0.5)
            / LEAF_TEXELS as f32;
        [90, 160, 50, if place.distance(Vec2::splat(0.5)) < 0.45 { 255 } else { 0 }]
    };
    let image = Image {
        size: UVec2::splat(LEAF_TEXELS),
        texels: (0..LEAF_TEXELS.pow(2)).map(texel).collect(),
    };
    let leaves = Material {
        base_color_texture: Some(Texture::new(image)),
        alpha_mode: AlphaMode::Mask(0.5),
        ..Material::diffuse(Vec3::ONE)
    };
    let materials = vec![leaves, Material::diffuse(vec3(0.25, 0.16, 0.1))];
    let mut scene = Scene { meshes: vec![crown, unit_box()], materials, ..Scene::default() };
    // Crowns 4 m wide overlap at this spacing.
    let half_side = 1.5 * (trees as f32).sqrt();
    for _ in 0..trees {
        let (foot, turn) = ((scatter(rng) * half_side).with_y(0.0).as_dvec3(), rng.f64() * 7.0);
        place(&mut scene, (0, 0), foot, DVec3::splat(0.8 + 0.4 * rng.f64()), turn);
        place(&mut scene, (1, 1), foot, dvec3(0.25, 4.0, 0.25), turn);
    }
    scene
}

/// A lumpy ball 4 m high, of about 4 × `rings`² triangles.
fn boulder(rings: u32) -> Scene {
    let Mesh { mut positions, triangles, .. } = Mesh::sphere(Vec3::ZERO, 1.0, rings);
    for position in &mut positions {
        let waves = |pitch: f32| (*position * pitch).map(f32::sin).element_product() / pitch;
        *position =
            *position * (1.8 + 2.0 * waves(4.0) + 1.5 * waves(13.0) + waves(41.0)) + 2.0 * Vec3::Y;
    }
    let mut scene = Scene::default();
    scene.add(
        Mesh { positions, triangles, ..Mesh::default() },
        Material::diffuse(vec3(0.7, 0.6, 0.5)),
    );
    scene
}

/// Each block has 40 instances: four buildings, and twelve each of trunks, crowns and cars.
fn town(rng: &mut Rng, blocks: u32) -> Scene {
    const PAINTS: usize = 16;
    let mut scene = Scene::default();
    let (cuboid, ball) =
        (add_mesh(&mut scene, unit_box()), add_mesh(&mut scene, Mesh::sphere(Vec3::ZERO, 0.5, 4)));
    scene.materials.extend((0..PAINTS).map(|_| Material::diffuse(0.5 + 0.25 * scatter(rng))));
    scene.materials.push(Material::diffuse(vec3(0.1, 0.3, 0.06)));
    for index in 0..blocks * blocks {
        let cell =
            UVec2::new(index % blocks, index / blocks).as_dvec2() + 0.5 - f64::from(blocks) / 2.0;
        for side in 0..4 {
            let turn = f64::from(side) * f64::from(TAU) / 4.0;
            let at = |x, y, z| {
                BLOCK * dvec3(cell.x, 0.0, cell.y) + DQuat::from_rotation_y(turn) * dvec3(x, y, z)
            };
            let size = dvec3(12.0, 6.0 + 24.0 * rng.f64().powi(2), 12.0);
            place(&mut scene, (cuboid, rng.usize(..PAINTS)), at(6.5, 0.0, 6.5), size, turn);
            for along in [-10.0, 0.0, 10.0] {
                place(&mut scene, (cuboid, 0), at(along, 0.0, 15.0), dvec3(0.3, 3.0, 0.3), turn);
                place(
                    &mut scene,
                    (ball, PAINTS),
                    at(along, 4.0, 15.0),
                    DVec3::splat(3.5),
                    rng.f64(),
                );
                let car = at(along + 4.0 * rng.f64(), 0.2, 17.0);
                place(&mut scene, (cuboid, rng.usize(..PAINTS)), car, dvec3(4.2, 1.3, 1.7), turn);
            }
        }
    }
    scene
}

fn slivers(rng: &mut Rng, count: u32) -> Scene {
    let mut mesh = Mesh::default();
    for index in 0..count {
        let (centre, along) = (
            scatter(rng) * vec3(10.0, 5.0, 10.0) + 8.0 * Vec3::Y,
            scatter(rng).normalize_or(Vec3::Y),
        );
        let (tip, base) = (centre + 6.0 * along, centre - 6.0 * along);
        mesh.positions.extend([tip, base, base + 0.02 * along.any_orthonormal_vector()]);
        mesh.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
    }
    let mut scene = Scene::default();
    scene.add(mesh, Material::diffuse(vec3(0.7, 0.3, 0.2)));
    scene
}

fn hall(rng: &mut Rng, lamps: u32) -> Scene {
    let mut scene = Scene::default();
    let stone = Material::diffuse(Vec3::splat(0.6));
    scene.add(Mesh::cuboid(vec3(-20.0, -1.0, -20.0), vec3(20.0, 5.0, 20.0)), stone);
    let pillar = add_mesh(&mut scene, unit_box());
    for index in 0..64 {
        let foot = 5.0 * dvec3(f64::from(index % 8) - 3.5, 0.0, f64::from(index / 8) - 3.5);
        place(&mut scene, (pillar, 0), foot, dvec3(0.8, 5.0, 0.8), 0.0);
    }
    scene.lights.extend((0..lamps).map(|_| {
        let position = scatter(rng) * vec3(19.0, 1.5, 19.0) + 2.5 * Vec3::Y;
        Light { range: 5.0, ..Light::point(position.as_dvec3(), 1.0 + scatter(rng)) }
    }));
    scene
}

//! Baked voxels stand in for still triangles.

use glam::{DAffine3, DVec3, Vec3, vec3};
use voxlight_gi::{BakeError, Baked, Baker, Error, Gi, Quality, Settings, VoxelSize};
use voxlight_scene::{Light, Material, Scene};
use voxlight_wgpu::Gpu;

use crate::rig::Rig;
use crate::scenes::*;

const MOVING: usize = 3;

/// A corridor longer than a level, with a lamp, an emitter and a box that moves.
fn corridor() -> Scene {
    let mut corridor = scene([
        (room([-1.0, 0.0, -8.0], [1.0, 2.0, 8.0]), grey(0.6)),
        (block([-1.0, 0.0, -2.0], [-0.8, 2.0, 1.0]), Material::diffuse(vec3(0.8, 0.1, 0.1))),
        (ceiling(1.9, 0.2), glowing(0.0, 10.0)),
        (cube(0.6), Material::diffuse(vec3(0.1, 0.8, 0.1))),
    ]);
    corridor.lights.push(Light::point(DVec3::new(0.3, 1.5, -1.0), Vec3::splat(3.0)));
    corridor
}

pub fn bake(scene: &Scene, settings: &Settings) -> Result<Baked, Error> {
    let mut gpu = Gpu::open_portable().unwrap();
    let mut baker =
        Baker::new(scene, |index| index != MOVING, settings, gpu.backend.capabilities())?;
    loop {
        let done = baker.step()?;
        gpu.run(baker.plan()).unwrap();
        if let Some(baked) = done {
            assert_eq!(
                gpu.backend.allocations().filter(|(label, _)| *label != "params").count(),
                0
            );
            return Ok(baked);
        }
    }
}

fn assert_lights_like_triangles(baked: &Baked, settings: Settings, tolerance: f32) {
    let mut live = Rig::with(corridor(), settings);
    let mut loaded = Rig::with(corridor(), settings);
    loaded.gi = Gi::new(settings, loaded.gpu.backend.capabilities()).unwrap();
    loaded.ids = loaded.gi.add_baked_scene(&loaded.scene, baked).unwrap();
    // The camera scrolls baked bricks in, and the box sweeps through some.
    let [live, loaded] = [&mut live, &mut loaded].map(|rig| {
        for z in [7.0, 4.0, 2.0] {
            rig.place(MOVING, DAffine3::from_translation(DVec3::new(0.1 * z, 0.25, z - 3.0)));
            rig.look([0.2, 1.2, z], [-0.3, 0.5, -2.0]).frames(1);
        }
        rig.frames(24)
    });
    assert!(loaded.difference(&live) < tolerance, "{}", loaded.difference(&live));
}

#[test]
fn a_baked_scene_lights_like_its_triangles_with_moving_things_merged_in() {
    let baked = bake(&corridor(), &Settings::default()).unwrap();
    assert_eq!(baked.instances(), [0, 1]);
    assert_eq!(bake(&corridor(), &Settings::default()).unwrap(), baked);
    let baked = Baked::from_bytes(&baked.to_bytes()).unwrap();
    assert_lights_like_triangles(&baked, Settings::default(), 0.02);
    assert_lights_like_triangles(&baked, Quality::Fast.into(), 0.05);
}

/// `corridor` with voxels of 25 cm, in the first format. The file must never change.
const FORMAT_1: &[u8] = include_bytes!("corridor-format-1.baked");

#[test]
fn a_file_in_the_first_format_still_lights_its_scene() {
    let baked = Baked::from_bytes(FORMAT_1).unwrap();
    assert_lights_like_triangles(
        &baked,
        Settings { voxel_size: VoxelSize::Exact(0.25), ..Settings::default() },
        0.02,
    );
}

#[test]
fn damaged_newer_and_foreign_files_are_refused_with_the_reason() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let mut flipped = FORMAT_1.to_vec();
        flipped[random.usize(12..FORMAT_1.len())] ^= 1 << random.u8(..8);
        assert_eq!(Baked::from_bytes(&flipped), Err(BakeError::Damaged));
        assert_eq!(
            Baked::from_bytes(&FORMAT_1[..random.usize(8..FORMAT_1.len())]),
            Err(BakeError::Damaged)
        );
    }
    // The anchor, far from the scene, under a checksum that fits.
    let mut astray = FORMAT_1.to_vec();
    astray[16..24].copy_from_slice(&1e70f64.to_le_bytes());
    let checksum = crc32fast::hash(&astray[16..]);
    astray[12..16].copy_from_slice(&checksum.to_le_bytes());
    assert_eq!(Baked::from_bytes(&astray), Err(BakeError::Damaged));
    let mut newer = FORMAT_1.to_vec();
    newer[8] = 99;
    assert_eq!(Baked::from_bytes(&newer), Err(BakeError::Newer(99)));
    assert_eq!(Baked::from_bytes(b"glTF"), Err(BakeError::NotBaked));

    let load = |change: fn(&mut Scene)| {
        let mut scene = corridor();
        change(&mut scene);
        let mut gi = Gi::new(Settings::default(), Default::default()).unwrap();
        gi.add_baked_scene(&scene, &Baked::from_bytes(FORMAT_1).unwrap()).map(drop)
    };
    let other = Err(Error::Bake(BakeError::OtherScene));
    assert_eq!(load(|scene| scene.meshes[1].positions[0].x += 0.01), other);
    assert_eq!(load(|scene| scene.instances[1].transform.translation.y = 0.01), other);
    assert_eq!(load(|scene| scene.materials[0] = grey(0.5)), other);
    assert_eq!(load(|scene| scene.instances.truncate(1)), other);
    assert_eq!(load(|scene| scene.lights.clear()), Ok(()));
    assert_eq!(load(|scene| scene.meshes[MOVING] = cube(0.1)), Ok(()));
}

#[test]
fn a_scene_too_large_to_bake_is_refused_at_once() {
    let field = scene([(floor(0.0, 1000.0), grey(0.5))]);
    assert_eq!(bake(&field, &Settings::default()), Err(Error::Bake(BakeError::TooLarge)));
}

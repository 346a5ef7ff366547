//! Files that other programs wrote.

use std::path::Path;

use glam::{DVec3, UVec3, Vec2};
use voxlight_io::{Asset, read_voxels};
use voxlight_scene::Scene;

use crate::{assert_near, sample_folder, triangles, volume};

/// The one `.gltf` or `.glb` in a sample's folder.
fn sample(folder: &Path, name: &str) -> Asset {
    let files = std::fs::read_dir(folder.join(name)).unwrap().map(|entry| entry.unwrap().path());
    let mut scenes =
        files.filter(|path| path.extension().is_some_and(|e| e == "gltf" || e == "glb"));
    Asset::load(scenes.next().unwrap()).unwrap()
}

#[test]
fn every_gltf_sample_has_its_triangles() {
    let Some(folder) = sample_folder("gltf") else { return };
    let counts = [
        ("AlphaBlendModeTest", 61),
        ("AnimatedMorphCube", 12),
        ("AnimatedMorphCubeQuantized", 12),
        ("Box", 12),
        ("Box With Spaces", 12),
        ("BoxAnimated", 254),
        ("BoxDraco", 12),
        ("BoxInterleaved", 12),
        ("BoxVertexColors", 12),
        ("EmissiveStrengthTest", 90),
        ("Fox", 576),
        ("FoxMeshopt", 576),
        ("InterpolationTest", 110),
        ("LightsPunctualLamp", 6000),
        ("MeshPrimitiveModes", 16),
        ("MultipleScenes", 2),
        ("NegativeScaleTest", 7724),
        ("OrientationTest", 524),
        ("SimpleInstancing", 1500),
        ("SimpleSkin", 8),
        ("SimpleSparseAccessor", 12),
        ("TextureTransformTest", 24),
        ("TriangleWithoutIndices", 1),
        ("Unicode❤♻Test", 2),
    ];
    for (name, count) in counts {
        let asset = sample(&folder, name);
        assert_eq!(asset.scene().triangle_count(), count, "{name}");
        let left_out = match name {
            "AlphaBlendModeTest" => Some("occlusion textures"),
            "MeshPrimitiveModes" => Some("points and lines"),
            _ => None,
        };
        let warned = asset.warnings().iter().map(|line| line.split_once("left out ").unwrap().1);
        assert_eq!(Vec::from_iter(warned), Vec::from_iter(left_out), "{name}");
        assert!(asset.scene().meshes.iter().all(|mesh| mesh.validate().is_ok()));
    }
    for name in ["Box", "BoxDraco", "BoxInterleaved", "BoxVertexColors"] {
        assert!((volume(sample(&folder, name).scene()) - 1.0).abs() < 0.01, "{name}");
    }
}

#[test]
fn compressed_samples_move_like_their_originals() {
    let Some(folder) = sample_folder("gltf") else { return };
    for names in [
        ["Fox", "FoxMeshopt"],
        ["AnimatedMorphCube", "AnimatedMorphCubeQuantized"],
        ["Box", "BoxDraco"],
    ] {
        let mut assets = names.map(|name| sample(&folder, name));
        for seconds in [0.0, 0.7, 2.9] {
            let [plain, packed] = assets.each_mut().map(|asset| {
                asset.pose(seconds);
                triangles(asset.scene())
                    .iter()
                    .map(|t| t.iter().sum::<DVec3>() / 3.0)
                    .collect::<Vec<_>>()
            });
            let tolerance = 0.002 * assets[0].scene().bounds().size().length();
            assert!(
                plain.iter().all(|a| packed.iter().any(|b| a.distance(*b) < tolerance)),
                "{names:?}"
            );
        }
    }
}

#[test]
fn the_rotated_texture_turns_the_way_that_the_sample_marks() {
    let Some(folder) = sample_folder("gltf") else { return };
    let Scene { materials, .. } = sample(&folder, "TextureTransformTest").into_scene();
    let transforms =
        materials.iter().filter_map(|m| Some(m.base_color_texture.as_ref()?.transform));
    let turned: Vec<_> =
        transforms.map(|t| t.transform_vector2(Vec2::X)).filter(|u| u.y != 0.0).collect();
    assert!(turned.len() == 2 && turned.iter().all(|u| u.y < 0.0));
}

#[test]
fn scanned_meshes_have_their_triangles() {
    let Some(folder) = sample_folder("meshes") else { return };
    for (name, count) in
        [("stanford-bunny.obj", 69_451), ("dragon_vrip.ply.gz", 871_414), ("fandisk.obj", 12_946)]
    {
        let scene = Asset::load(folder.join(name)).unwrap().into_scene();
        assert!(scene.triangle_count() == count && volume(&scene) > 0.0, "{name}");
    }
}

#[test]
fn every_voxel_sample_has_its_voxels() {
    let Some(folder) = sample_folder("voxels") else { return };
    let read = |name| read_voxels(folder.join(name)).unwrap().bits;
    let counts = [
        ("metal-material.vox", 20),
        ("axes.vox", 12_452),
        ("test_multiple_model_scene.vox", 12_926),
        ("chair_model.binvox", 1932),
    ];
    for (name, count) in counts {
        assert_eq!(read(name).count(), count, "{name}");
    }
    assert_near(read("chair_model.binvox").layout.origin, [-0.265511, -0.331878, -0.263364], 0.0);
    let arms = read("three_arms.binvox");
    assert_eq!(
        (arms.count(), arms.voxels().fold(UVec3::ZERO, UVec3::max)),
        (22, UVec3::new(11, 7, 3))
    );
}

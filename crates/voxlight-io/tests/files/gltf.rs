//! glTF's features, one at a time.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use serde_json::json;
use voxlight_io::{Asset, LoadOptions};
use voxlight_scene::{AlphaMode, LightKind, Projection, SecondUvs, Wrap};

use crate::documents::{Document, TRIANGLE, skinned};
use crate::{Folder, QUADRANTS, areas, assert_near, triangles};

#[test]
fn nodes_compose_in_double_precision_and_share_meshes() {
    let mut document = Document::new(&TRIANGLE);
    document.json["nodes"] = json!([
        { "mesh": 0, "translation": [0.125, 0, 0], "scale": [2, 2, 2] },
        { "children": [0], "translation": [1e7 + 0.25, 0, 0], "rotation": [0, 0, 1, 1] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
        { "mesh": 0 },
    ]);
    document.json["scenes"] = json!([{ "nodes": [3] }, { "nodes": [1, 2] }, {}]);
    document.json["scene"] = json!(1);
    let scene = document.load().unwrap().into_scene();
    assert_eq!((scene.meshes.len(), scene.instances.len()), (1, 2));
    assert_near(triangles(&scene)[0][1], [1e7 + 0.25, 2.125, 0.0], 1e-8);
    assert_near(triangles(&scene)[1][1], [1.0, 0.0, 5.0], 0.0);
}

#[test]
fn cameras_keep_their_order_and_lose_their_scale() {
    let mut document = Document::new(&TRIANGLE);
    document.json["cameras"] = json!([
        { "perspective": { "yfov": 0.5, "znear": 0.1 } },
        { "orthographic": { "xmag": 1, "ymag": 2, "znear": 0, "zfar": 9 } },
    ]);
    let spot = json!({ "type": "spot", "color": [1, 0.5, 0], "intensity": 4, "spot": { "innerConeAngle": 0.25 } });
    document.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    document.json["nodes"] = json!([
        { "camera": 1 },
        { "camera": 0, "scale": [3, 3, 3], "rotation": [0, 1, 0, 1], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
    ]);
    document.animate(1, "translation", "LINEAR", &[[0.0; 3], [0.0, 8.0, 0.0]]);
    let mut asset = document.load().unwrap();
    asset.pose(2.0);
    let (cameras, light) = (&asset.scene().cameras, asset.scene().lights[0]);
    assert_eq!(
        (cameras[0].projection, cameras[0].far),
        (Projection::Perspective { vertical_fov: 0.5 }, f32::INFINITY)
    );
    assert_eq!(cameras[1].projection, Projection::Orthographic { half_height: 2.0 });
    assert_near(
        cameras[0].transform.transform_point3(DVec3::new(1.0, 0.0, -2.0)),
        [-2.0, 4.0, -1.0],
        1e-9,
    );
    assert_near(light.position, [0.0, 4.0, 0.0], 1e-9);
    assert_near(light.direction.into(), [-1.0, 0.0, 0.0], 1e-6);
    assert_eq!(light.intensity, vec3(4.0, 2.0, 0.0));
    assert_eq!(
        light.kind,
        LightKind::Spot { inner_angle: 0.25, outer_angle: std::f32::consts::FRAC_PI_4 }
    );
}

#[test]
fn a_useless_camera_does_not_cost_the_geometry() {
    let mut document = Document::new(&TRIANGLE);
    document.json["cameras"] = json!([{ "perspective": { "yfov": 0, "znear": 0 } }]);
    document.json["nodes"][0]["camera"] = json!(0);
    let asset = document.load().unwrap();
    assert_eq!((asset.scene().triangle_count(), asset.scene().cameras.len()), (1, 0));
    assert!(asset.warnings()[0].contains("camera 0"));
}

#[test]
fn materials_share_images_and_choose_a_coordinate_set() {
    let (folder, mut document) = (Folder::new(), Document::new(&TRIANGLE));
    folder.write_quadrants("maps/two by two.png");
    document.primitive()["attributes"]["TEXCOORD_0"] = document.floats(&[[0.0; 2]; 3]).into();
    document.primitive()["attributes"]["TEXCOORD_1"] = document.floats(&[[0.25, 0.5]; 3]).into();
    document.primitive()["material"] = json!(0);
    let transform = json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1], "texCoord": 1 });
    document.json["materials"] = json!([{
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
            "metallicRoughnessTexture": { "index": 0 },
        },
        "normalTexture": { "index": 1, "texCoord": 1, "scale": 0.5 },
        "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 8 },
            "KHR_materials_specular": { "specularFactor": 0 },
        },
    }, { "emissiveTexture": { "index": 2 } }]);
    document.json["textures"] =
        json!([{ "source": 0, "sampler": 0 }, { "source": 1 }, { "source": 2 }]);
    document.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648 }]);
    let uris = ["maps/two%20by%20two.png", "./maps\\two by two.png", "unused and missing.png"];
    document.json["images"] = uris.map(|uri| json!({ "uri": uri })).into();

    let asset = folder.load("scene.GLB", document.glb()).unwrap();
    let material = &asset.scene().materials[0];
    let color = material.base_color_texture.as_ref().unwrap();
    assert_eq!(
        (&color.image.texels[..], color.wrap),
        (&QUADRANTS[..], [Wrap::Clamp, Wrap::Mirror])
    );
    assert!(color.transform.transform_point2(Vec2::X).abs_diff_eq(vec2(0.0, -1.0), 1e-6));
    assert!(Arc::ptr_eq(&color.image, &material.normal_texture.as_ref().unwrap().image));
    assert_eq!(
        (material.emission, material.specular, material.normal_scale),
        (8.0 * Vec3::X, 0.0, 0.5)
    );
    assert_eq!((material.alpha_mode, material.double_sided), (AlphaMode::Mask(0.5), true));
    assert!(!material.culls_back);
    assert_eq!(asset.scene().meshes[0].uvs[0], vec2(0.25, 0.5));
    assert_eq!(asset.scene().meshes[0].second_uvs, [Vec2::ZERO; 3]);
    assert_eq!(material.second_uvs, SecondUvs { metallic_roughness: true, ..SecondUvs::default() });
    assert!(material.metallic_roughness_texture.is_some() && asset.warnings().is_empty());

    std::fs::remove_dir_all(folder.path("maps")).unwrap();
    let plain = Asset::load_with(folder.path("scene.GLB"), LoadOptions { images: false }).unwrap();
    assert!(plain.scene().materials[0].base_color_texture.is_none());
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    for (mode, order, count) in
        [(5, [0u16, 1, 2, 3], 2), (6, [0, 1, 3, 2], 2), (1, [0, 1, 2, 3], 0)]
    {
        let mut document = Document::new(&corners);
        document.primitive()["indices"] =
            document.accessor(5123, &order.map(|index| [index])).into();
        document.primitive()["mode"] = json!(mode);
        assert_eq!(areas(document.load().unwrap().scene()), vec![DVec3::Z / 2.0; count]);
    }
}

#[test]
fn a_primitive_keeps_only_the_shared_vertices_that_it_uses() {
    let mut document = Document::new(&(0..100).map(|i| [i as f32, 0.0, 0.0]).collect::<Vec<_>>());
    document.primitive()["indices"] = document.accessor(5121, &[[70u8], [5], [31]]).into();
    let scene = document.load().unwrap().into_scene();
    assert_eq!(scene.meshes[0].positions.len(), 3);
    assert_eq!(triangles(&scene)[0].map(|corner| corner.x), [70.0, 5.0, 31.0]);
}

#[test]
fn quantized_and_sparse_values_decode() {
    let mut document = Document::new(&TRIANGLE);
    let normals = document.accessor(5120, &[[-128i8, 0, 0]; 3]);
    let colors = document.accessor(5123, &[[65535u16, 0, 13107]; 3]);
    for accessor in [normals, colors] {
        document.json["accessors"][accessor]["normalized"] = json!(true);
    }
    document.primitive()["attributes"] =
        json!({ "POSITION": 0, "NORMAL": normals, "COLOR_0": colors });
    let (rows, values) =
        (document.view(&[2]), document.view(bytemuck::bytes_of(&Vec3::splat(7.0))));
    document.json["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": { "bufferView": rows, "componentType": 5121 }, "values": { "bufferView": values },
    });
    let mesh = document.load().unwrap().into_scene().meshes.remove(0);
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X, Vec3::splat(7.0)]);
    assert_eq!((mesh.normals[2], mesh.colors[2]), (Vec3::NEG_X, vec4(1.0, 0.0, 0.2, 1.0)));
    assert_eq!(mesh.tangents, Vec::<Vec4>::new());
}

#[test]
fn gpu_instances_lie_in_their_nodes_space() {
    let mut document = Document::new(&TRIANGLE);
    let attributes = json!({ "TRANSLATION": document.floats(&[[1.0, 0.0, 0.0], [0.0, 0.0, 3.0]]) });
    document.json["nodes"][0] = json!({
        "mesh": 0, "scale": [2, 2, 2], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } },
    });
    let firsts: Vec<_> = triangles(document.load().unwrap().scene()).iter().map(|t| t[0]).collect();
    assert_eq!(firsts, [2.0 * DVec3::X, 6.0 * DVec3::Z]);
}

#[test]
fn keyframes_interpolate_and_hold_at_the_ends() {
    let (line, spline) = ([0.0, 8.0].as_slice(), [9.0, 0.0, 4.0, -2.0, 8.0, 9.0].as_slice());
    // At a quarter, the Hermite weights are 27/32, 9/64, 5/32 and −3/64; the span is 2 s.
    for (interpolation, keys, quarter) in
        [("STEP", line, 0.0), ("LINEAR", line, 2.0), ("CUBICSPLINE", spline, 2.5625)]
    {
        let mut document = Document::new(&TRIANGLE);
        let keys: Vec<_> = keys.iter().map(|&x| [x, 0.0, 0.0]).collect();
        document.animate(0, "translation", interpolation, &keys);
        let mut asset = document.load().unwrap();
        assert_eq!(asset.duration(), 3.0);
        for (seconds, x) in [(99.0, 8.0), (1.5, quarter), (3.0, 8.0), (-1.0, 0.0), (f64::NAN, 0.0)]
        {
            asset.pose(seconds);
            assert_near(triangles(asset.scene())[0][0], [x, 0.0, 0.0], 1e-9);
        }
    }
}

#[test]
fn rotation_takes_the_short_way_and_rival_animations_wait() {
    let mut document = Document::new(&TRIANGLE);
    document.animate(
        0,
        "rotation",
        "LINEAR",
        &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2]],
    );
    document.animate(0, "rotation", "STEP", &[[1.0, 0.0, 0.0, 0.0]; 2]);
    document.animate(0, "scale", "STEP", &[[2.0; 3]; 2]);
    let mut asset = document.load().unwrap();
    asset.pose(1.0 + 2.0 / 3.0);
    assert_near(triangles(asset.scene())[0][1], [3f64.sqrt(), 1.0, 0.0], 1e-6);
}

#[test]
fn a_skin_follows_its_joints_and_leaves_its_mesh_at_rest() {
    let mut asset = skinned().load().unwrap();
    assert_eq!(triangles(asset.scene()), [[DVec3::ZERO, DVec3::X, DVec3::Y]]);
    asset.pose(3.0);
    assert_eq!(triangles(asset.scene())[0].map(|corner| corner.z), [0.0, 100.0, 50.0]);
    assert_eq!(asset.scene().meshes[0].positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
    let (posed, rigid) = (triangles(asset.scene()), asset.into_scene());
    assert_eq!((triangles(&rigid), rigid.poses.len()), (posed, 0));
}

#[test]
fn a_far_mirrored_skin_keeps_its_detail_and_its_front() {
    let mut document = skinned();
    document.json["nodes"][2] =
        json!({ "children": [1], "translation": [1e9, 0, 0], "scale": [-1, 1, 1] });
    let scene = document.load().unwrap().into_scene();
    assert_eq!((areas(&scene), scene.bounds().min.x), (vec![DVec3::Z / 2.0], 1e9 - 1.0));
}

#[test]
fn nodes_share_a_mesh_and_each_morphs_it_by_its_own_weights() {
    let mut document = Document::new(&TRIANGLE);
    document.primitive()["targets"] =
        json!([{ "POSITION": document.floats(&[[0.0, 0.0, 4.0]; 3]) }]);
    document.json["meshes"][0]["weights"] = json!([0.25]);
    document.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "weights": [1] }, { "mesh": 0 }]);
    document.animate(2, "weights", "LINEAR", &[[0.0], [1.0]]);
    let mut asset = document.load().unwrap();
    asset.pose(2.0);
    assert_eq!(asset.scene().meshes.len(), 1);
    assert_eq!(
        triangles(asset.scene()).iter().map(|t| t[0].z).collect::<Vec<_>>(),
        [1.0, 4.0, 2.0]
    );
    assert_eq!(triangles(asset.scene()), triangles(&asset.into_scene()));
}

#[test]
fn an_integer_may_be_written_with_a_fraction() {
    let mut document = Document::new(&TRIANGLE);
    document.json["accessors"][0]["count"] = json!(3.0);
    assert_eq!(document.load().unwrap().scene().triangle_count(), 1);
    document.json["accessors"][0]["count"] = json!(2.5);
    crate::assert_fails(document.load(), "2.5");
}

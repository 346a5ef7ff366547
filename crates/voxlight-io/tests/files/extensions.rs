//! glTF's extensions, as exporters write them.

use glam::{DVec3, UVec2, Vec3, vec3};
use serde_json::{Value, json};
use voxlight_io::{Asset, LoadOptions};
use voxlight_scene::{Filter, Image, Material};

use crate::documents::{Document, TRIANGLE};
use crate::{Folder, areas, assert_fails, triangles};

/// A triangle with `material`. Texture `i` shows `images[i]`.
fn painted(material: Value, images: &[Vec<u8>]) -> Document {
    let mut document = Document::new(&TRIANGLE);
    document.primitive()["material"] = json!(0);
    document.json["materials"] = json!([material]);
    let views: Vec<_> =
        images.iter().map(|it| json!({ "bufferView": document.view(it) })).collect();
    document.json["images"] = views.into();
    document.json["textures"] = (0..images.len()).map(|i| json!({ "source": i })).collect();
    document
}

fn material(document: &Document) -> Material {
    document.load().unwrap().into_scene().materials.remove(0)
}

fn png(row: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(row.len() as u32, 1, row.concat()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A UASTC texture one block high, with a plain colour in each block.
fn ktx2(colors: &[[u8; 4]]) -> Vec<u8> {
    const SOLID_COLOR_MODE: u128 = 0x17;
    let block =
        |&color| (SOLID_COLOR_MODE | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let count = colors.len() as u32;
    let header = [0, 1, 4 * count, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 16 * count, 0, 16 * count, 0];
    // The descriptor of 4×4 blocks of 16 bytes, as sRGB with alpha, and padding up to the level.
    let format = [44, 0, 0x28_0002, 0x02_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX, 0, 0, 0];
    let words = header.into_iter().chain(level).chain(format).flat_map(u32::to_le_bytes);
    let signature = *b"\xabKTX 20\xbb\r\n\x1a\n";
    signature.into_iter().chain(words).chain(colors.iter().flat_map(block)).collect()
}

#[test]
fn basis_universal_textures_decode_and_keep_their_filter() {
    let colors = [[255, 10, 0, 255], [1, 2, 3, 128]];
    let json = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    let load = |image| {
        let mut document = painted(json.clone(), &[image]);
        document.json["textures"][0] =
            json!({ "sampler": 0, "extensions": { "KHR_texture_basisu": { "source": 0 } } });
        document.json["samplers"] = json!([{ "magFilter": 9728 }]);
        document.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        document.load()
    };
    let texture =
        load(ktx2(&colors)).unwrap().into_scene().materials.remove(0).base_color_texture.unwrap();
    let texels = colors.map(|color| [color; 4]).concat().repeat(4);
    assert_eq!(
        (&*texture.image, texture.filter),
        (&Image { size: UVec2::new(8, 4), texels }, Filter::Nearest)
    );

    assert_fails(load(ktx2(&colors)[..170].into()), "image 0");
    for at in 12..192 {
        let mut damaged = ktx2(&colors);
        damaged[at] ^= 0x81;
        let textures = load(damaged)
            .ok()
            .and_then(|it| it.into_scene().materials.remove(0).base_color_texture);
        assert!(
            textures
                .is_none_or(|it| it.image.texels.len() == it.image.size.element_product() as usize)
        );
    }
}

fn glossy(extension: Value) -> Value {
    json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": extension } })
}

#[test]
fn specular_glossiness_factors_become_metal_or_dielectric() {
    let convert = |diffuse: [f32; 4], specular: [f32; 3]| {
        let json = json!({ "diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75 });
        material(&painted(glossy(json), &[]))
    };
    let gold = convert([0.0, 0.0, 0.0, 1.0], [1.0, 0.766, 0.336]);
    assert!(gold.base_color.truncate().abs_diff_eq(vec3(1.0, 0.766, 0.336), 1e-4));
    assert!(gold.metallic > 0.9999 && gold.roughness == 0.25);
    let chalk = convert([0.5, 0.25, 0.0, 1.0], [0.0; 3]);
    let matt = Material::diffuse(vec3(0.5, 0.25, 0.0));
    assert_eq!(chalk, Material { roughness: 0.25, culls_back: true, ..matt });
    let Material { base_color, metallic, .. } = convert([0.5; 4], [0.25; 3]);
    assert!((0.04 * (1.0 - metallic) + base_color.x * metallic - 0.25).abs() < 1e-5);
    assert!((0.96 * (1.0 - metallic) * base_color.x - 0.5 * 0.75).abs() < 1e-5);
}

#[test]
fn specular_glossiness_textures_become_metallic_roughness_ones() {
    let images =
        [png(&[[0, 0, 0, 255], [200, 0, 0, 100]]), png(&[[250, 200, 90, 255], [56, 56, 56, 55]])];
    let json =
        json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 1 } });
    let both = material(&painted(glossy(json), &images));
    assert_eq!(
        both.base_color_texture.unwrap().image.texels,
        [[250, 200, 90, 255], [200, 0, 0, 100]]
    );
    assert_eq!(
        both.metallic_roughness_texture.unwrap().image.texels,
        [[0, 0, 255, 255], [0, 200, 0, 255]]
    );
    assert_eq!((both.metallic, both.roughness), (1.0, 1.0));

    let json =
        json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": { "index": 1 } });
    let alone = material(&painted(glossy(json), &images));
    assert_eq!(alone.base_color_texture.unwrap().image.texels[0], [250, 200, 90, 255]);
}

#[test]
fn unlit_keeps_only_the_base_colour() {
    let json = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1] },
        "emissiveFactor": [1, 1, 1], "extensions": { "KHR_materials_unlit": {} },
    });
    assert_eq!(
        material(&painted(json, &[])),
        Material { unlit: true, culls_back: true, ..Material::diffuse(Vec3::splat(0.5)) }
    );
}

#[test]
fn both_kinds_of_transmission_are_read() {
    let json = json!({ "extensions": {
        "KHR_materials_transmission": { "transmissionFactor": 0.75, "transmissionTexture": { "index": 0 } },
        "KHR_materials_diffuse_transmission": {
            "diffuseTransmissionFactor": 0.5, "diffuseTransmissionTexture": { "index": 0 },
            "diffuseTransmissionColorFactor": [1, 0.5, 0],
        },
    }});
    let read = material(&painted(json, &[png(&[[255; 4], [0; 4]])]));
    assert!(read.transmission == 0.75 && read.transmission_texture.is_some());
    assert_eq!(
        (read.diffuse_transmission, read.diffuse_transmission_color),
        (0.25, vec3(1.0, 0.5, 0.0))
    );
}

#[test]
fn what_is_left_out_is_named_in_one_warning_and_only_if_it_matters() {
    let json = json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 }, "occlusionTexture": { "index": 0 } });
    let mut document = painted(json, &[]);
    document.json["textures"] = json!([{ "extensions": { "EXT_texture_avif": { "source": 0 } } }]);
    document.json["extensionsRequired"] =
        json!(["KHR_materials_sheen", "EXT_texture_avif", "KHR_xmp_json_ld"]);
    document.point("/cameras/0/perspective/yfov", "LINEAR", &[[1.0], [2.0]]);
    let folder = Folder::new();
    let asset = folder.load("a.glb", document.glb()).unwrap();
    let [warning] = asset.warnings() else { panic!("{:?}", asset.warnings()) };
    for part in ["KHR_materials_sheen", "EXT_texture_avif", "occlusion", "/cameras/0"] {
        assert!(warning.contains(part) && !warning.contains("xmp"), "{warning}");
    }
    assert_eq!(asset.scene().materials[0].emission, Vec3::ZERO);
    let shape = Asset::load_with(folder.path("a.glb"), LoadOptions { images: false }).unwrap();
    assert_eq!((shape.scene().triangle_count(), shape.warnings()), (1, &[][..]));

    document.json["extensionsRequired"] = json!(["ACME_mesh_packing"]);
    assert_fails(document.load(), "ACME_mesh_packing");
}

/// Node 1 is hidden, and has a child with a mesh, a light and a camera.
fn with_hidden_node() -> Document {
    let mut document = Document::new(&TRIANGLE);
    document.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    document.json["cameras"] = json!([{ "perspective": { "yfov": 1, "znear": 0.1 } }]);
    document.json["nodes"] = json!([
        { "mesh": 0 },
        { "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } },
        { "mesh": 0, "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } },
    ]);
    document.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    document
}

#[test]
fn a_hidden_node_hides_meshes_and_lights_but_not_cameras() {
    let scene = with_hidden_node().load().unwrap().into_scene();
    assert_eq!((scene.triangle_count(), scene.lights.len(), scene.cameras.len()), (1, 0, 1));
}

#[test]
fn visibility_animates() {
    let mut document = with_hidden_node();
    document.point("/nodes/1/extensions/KHR_node_visibility/visible", "STEP", &[[0.0], [1.0]]);
    document.json["animations"][0]["samplers"][0]["output"] =
        document.accessor(5121, &[[0u8], [1]]).into();
    let mut asset = document.load().unwrap();
    for (seconds, shown) in [(0.0, 0.0), (3.0, 1.0), (2.0, 0.0)] {
        asset.pose(seconds);
        assert_eq!(areas(asset.scene())[1], shown * DVec3::Z / 2.0);
        assert_eq!(asset.scene().lights[0].intensity, Vec3::splat(shown as f32));
    }
}

#[test]
fn pointers_drive_nodes_lights_and_emission() {
    let mut document = painted(json!({}), &[]);
    document.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    document.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0 }, { "extensions": { "KHR_lights_punctual": { "light": 0 } } }]);
    document.point("/nodes/0/translation", "LINEAR", &[[0.0; 3], [10.0, 0.0, 0.0]]);
    document.point("/extensions/KHR_lights_punctual/lights/0/intensity", "LINEAR", &[[0.0], [8.0]]);
    document.point("/extensions/KHR_lights_punctual/lights/0/color", "STEP", &[[1.0, 0.5, 0.0]; 2]);
    document.point("/materials/0/emissiveFactor", "LINEAR", &[[0.0; 3], [1.0, 0.0, 0.5]]);
    let strength = "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength";
    document.point(strength, "STEP", &[[4.0]; 2]);
    let mut asset = document.load().unwrap();
    let state = |asset: &Asset| {
        let scene = asset.scene();
        (triangles(scene)[0][0].x, scene.lights[0].intensity, scene.materials[0].emission)
    };
    asset.pose(2.0);
    assert_eq!(state(&asset), (5.0, vec3(4.0, 2.0, 0.0), vec3(2.0, 0.0, 1.0)));
    assert_eq!((asset.still_instances(), asset.warnings()), (vec![false; 2], &[][..]));
    asset.rest();
    assert_eq!(state(&asset), (0.0, Vec3::ONE, Vec3::ZERO));

    document.point("/materials/5/emissiveFactor", "STEP", &[[0.0; 3]; 2]);
    assert_fails(document.load(), "material 5");
}

//! Damaged files, and what a scene may make the reader open.

use serde_json::{Value, json};
use voxlight_io::{Asset, read_environment, read_image, read_voxels};

use crate::documents::{Document, TRIANGLE, skinned};
use crate::grids::{random_grid, vox_scene, written};
use crate::meshes::{OBJ, OFF, PLY, STL, binary_ply, binary_stl, gzip};
use crate::{Folder, assert_fails};

#[test]
fn a_wrong_path_names_its_fault() {
    let folder = Folder::new();
    assert!(matches!(
        Asset::load(folder.path("gone.glb")).unwrap_err().cause,
        voxlight_io::Cause::Io(_)
    ));
    assert_fails(Asset::load(folder.path("")), "not a regular file");
    assert_fails(folder.load("a.fbx", "x"), ".gltf .glb .obj");
    assert_fails(folder.load("a.stl", ""), "empty");
}

#[test]
fn every_truncation_is_reported() {
    let (folder, grid) = (Folder::new(), random_grid([3, 4, 5], 0.5));
    // Text may lose its last line break, and STL the name after `endsolid`.
    let scenes = [
        ("a.glb", skinned().glb(), 0),
        ("a.ply", binary_ply(true, 0.0), 0),
        ("a.stl", binary_stl(), 0),
        ("a.obj.gz", gzip(OBJ.as_bytes()), 0),
        ("a.ply", PLY.into(), 1),
        ("a.off", OFF.into(), 1),
        ("a.stl", STL.into(), 10),
    ];
    for (name, bytes, spare) in scenes {
        (0..bytes.len() - spare)
            .for_each(|length| assert_fails(folder.load(name, &bytes[..length]), ""));
    }
    for (name, bytes) in ["a.vox", "a.binvox"].map(|name| (name, written(name, &grid))) {
        (0..bytes.len())
            .for_each(|length| assert_fails(read_voxels(folder.write(name, &bytes[..length])), ""));
    }
}

#[test]
fn a_changed_byte_gives_an_error_or_valid_data() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let mut damaged = |bytes: &[u8]| {
        let (mut bytes, at) = (bytes.to_vec(), random.usize(..bytes.len()));
        bytes[at] = if random.bool() { random.u8(b'0'..=b'9') } else { random.u8(..) };
        bytes
    };
    let texts = [("a.obj", OBJ), ("a.off", OFF), ("a.ply", PLY), ("a.stl", STL)]
        .map(|(name, text)| (name, text.into()));
    for (name, bytes) in
        texts.into_iter().chain([("a.glb", skinned().glb()), ("a.ply", binary_ply(false, 0.0))])
    {
        for mut asset in (0..400).filter_map(|_| folder.load(name, damaged(&bytes)).ok()) {
            asset.pose(2.0);
            let scene = asset.scene();
            assert!(scene.meshes.iter().all(|mesh| mesh.validate().is_ok()));
            assert!(
                scene
                    .instances
                    .iter()
                    .all(|i| i.mesh < scene.meshes.len() && i.material < scene.materials.len())
            );
        }
    }
    for (name, bytes) in [
        ("a.vox", vox_scene(&[("_r", "17")], 5)),
        ("a.binvox", written("a.binvox", &random_grid([4; 3], 0.5))),
    ] {
        for grid in (0..400).filter_map(|_| read_voxels(folder.write(name, damaged(&bytes))).ok()) {
            assert!(grid.bits.voxels().all(|voxel| voxel.cmplt(grid.bits.layout.dims).all()));
        }
    }
}

#[test]
fn faults_in_meshes_are_named() {
    let mut extra_facet = binary_stl();
    extra_facet[80] = 1;
    let cases: [(_, Vec<u8>, _); 15] = [
        ("a.stl", "version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS pointer"),
        ("a.obj", OBJ.replace("3 4", "3 5").into(), "vertex 5, but there are 4"),
        ("a.obj", OBJ.replace("3 4", "3 0").into(), "line 6: index 0"),
        ("a.obj", OBJ.replace("3 4", "3 -5").into(), "index -5"),
        (
            "a.obj",
            OBJ.replace("v 1 1", "v 1,5 1").into(),
            "line 4: expected a number, found \"1,5\"",
        ),
        ("a.obj", OBJ.replace("f 1", "l 1").into(), "no faces"),
        ("a.obj", format!("{OBJ}f{}", " 1 2 3 2 3 4".repeat(1000)).into(), "6000 corners"),
        ("a.obj", b"\xff\xfev\0".into(), "UTF-16"),
        ("a.ply", PLY.replace("vertex 4", "vertex 4000000000").into(), "4000000000 vertex"),
        ("a.ply", PLY.replace("face 1", "face 0").into(), "more data"),
        ("a.ply", PLY.replace("2 3\n", "2 9\n").into(), "vertex 9"),
        ("a.ply", PLY.replace("float z", "float w").into(), "lack x, y or z"),
        ("a.off", OFF.replace("4 1 0", "4 4000000000 0").into(), "truncated"),
        ("a.off", OFF.replace("2 3\n", "2 -3\n").into(), "whole number"),
        ("a.stl", extra_facet, "2 of 1 triangles"),
    ];
    for (name, bytes, cause) in cases {
        assert_fails(Folder::new().load(name, bytes), cause);
    }
}

#[test]
fn faults_in_gltf_are_named() {
    let cases = [
        ("/asset/version", json!("1.0"), "only glTF 2"),
        ("/nodes/1", json!({ "children": [2] }), "cycle"),
        ("/nodes/0", json!({ "children": [1] }), "two parents"),
        ("/nodes/0/mesh", json!(4), "mesh 4 is used, but there are 1"),
        ("/nodes/0/translation", json!([1e300, 0, 0]), "node 0 is not finite"),
        ("/nodes/0/translation", json!([null, 0, 0]), "not valid glTF"),
        ("/accessors/0/count", json!(u64::MAX), "do not fit"),
        (
            "/accessors/0",
            json!({ "componentType": 5126, "type": "VEC3", "count": 1u64 << 32 }),
            "unpacks to over",
        ),
        ("/accessors/2/count", json!(2), "WEIGHTS_0 has 2 elements for 3"),
        ("/bufferViews/0/byteLength", json!(1 << 20), "buffer 0 is truncated"),
        ("/skins/0/joints", json!([1]), "joint 1 is used"),
        ("/animations/0/channels/0/target/node", json!(7), "node 7"),
    ];
    for (pointer, value, cause) in cases {
        let mut document = skinned();
        *document.json.pointer_mut(pointer).unwrap() = value;
        assert_fails(document.load(), cause);
    }
    let mut document = Document::new(&TRIANGLE);
    document.animate(0, "scale", "LINEAR", &[[f32::NAN; 3]; 2]);
    assert_fails(document.load(), "animation 0: it holds a NaN");
    document.json["animations"] = json!([]);
    document.primitive()["indices"] = document.accessor(5125, &[[0u32], [1], [3]]).into();
    assert_fails(document.load(), "vertex 3");
    document.json["extensionsRequired"] = json!(["KHR_texture_transform", "KHR_texture\nbasisu"]);
    assert_fails(document.load(), "basisu");
}

#[test]
fn a_small_file_cannot_unpack_to_gigabytes() {
    let (folder, too_large) = (Folder::new(), "unpacks to over");
    let zeros = flate2::read::GzEncoder::new(&[0; 1 << 20][..], flate2::Compression::best());
    let member: Vec<_> = std::io::Read::bytes(std::io::BufReader::new(zeros)).flatten().collect();
    assert_fails(folder.load("a.obj.gz", member.repeat(256)), too_large);
    let nodes = format!("{{\"nodes\": [{}{{}}]}}", "{},".repeat(2_000_000));
    assert_fails(folder.load("a.gltf.gz", gzip(nodes.as_bytes())), too_large);

    let polygon = "ply\nformat binary_big_endian 1.0\nelement face 1\n\
        property list int uchar vertex_indices\nend_header\n\x01\0\0\0";
    assert_fails(
        folder.load("a.ply.gz", [gzip(polygon.as_bytes()), member.repeat(16)].concat()),
        too_large,
    );
    let every_other = [
        &b"#binvox 1\ndim 129 129 129\ndata\n\x01\x01"[..],
        &[0, 1, 1, 1].repeat(129 * 129 * 129 / 2),
    ];
    assert_fails(folder.load("a.binvox.gz", gzip(&every_other.concat())), too_large);

    let mut document = Document::new(&TRIANGLE);
    let attributes = json!({ "SCALE": document.floats(&[[1.0; 3]; 10_000]) });
    document.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    document.json["meshes"][0]["primitives"] = vec![document.primitive().clone(); 2000].into();
    assert_fails(document.load(), too_large);
    document.json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": {
        "buffer": 0, "byteLength": 8, "byteStride": 12, "count": 1u64 << 31, "mode": "ATTRIBUTES",
    }});
    assert_fails(document.load(), too_large);

    // A TGA header that claims 16384×16384 texels, twice.
    for name in ["a.tga", "b.tga"] {
        folder.write(name, [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 32, 8]);
    }
    folder.write("a.mtl", "newmtl a\nmap_Kd a.tga\nmap_Ke b.tga");
    assert_fails(folder.load("a.obj", format!("mtllib a.mtl\nusemtl a\n{OBJ}")), too_large);
    let sky = folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n");
    assert_fails(read_environment(sky), too_large);
}

#[test]
fn a_scene_reads_only_local_regular_files_of_the_right_kind() {
    let (folder, mut document) = (Folder::new(), Document::new(&TRIANGLE));
    folder.write("data.bin", &document.binary);
    folder.write("notes.txt", &document.binary);
    folder.write("folder.bin/file", "");
    let mut load = |uri: &str| {
        document.json["buffers"][0]["uri"] = Value::from(uri);
        folder.load("scenes/a.gltf", document.json.to_string())
    };
    assert_eq!(load("../data.bin").unwrap().scene().triangle_count(), 1);
    assert_fails(load("../notes.txt"), "must end in one of .bin");
    assert_fails(load("../folder.bin"), "not a regular file");
    let local = folder.path("data.bin").display().to_string();
    for address in [format!("file://{local}"), format!("//{local}"), format!("%5C%5C{local}")] {
        assert_fails(load(&address), "only local files");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("notes.txt"), folder.path("link.bin")).unwrap();
        assert_fails(load("../link.bin"), "must end in one of .bin");
    }
    let asset = folder.load("a.obj", format!("mtllib notes.txt\n{OBJ}")).unwrap();
    assert!(asset.warnings()[0].contains("must end in one of .mtl"));
}

#[test]
fn a_jpeg_that_is_cut_or_claims_more_than_it_holds_is_refused() {
    let (folder, mut jpeg) = (Folder::new(), Vec::new());
    let picture = image::RgbImage::from_fn(64, 64, |x, y| [x as u8, y as u8, (x * y) as u8].into());
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg).encode_image(&picture).unwrap();
    // A comment that ends as a thumbnail does.
    jpeg.splice(2..2, [0xff, 0xfe, 0, 4, 0xff, 0xd9]);
    let read = |bytes: &[u8]| read_image(folder.write("a.jpg", bytes));
    assert!(read(&[&jpeg[..], b"a phone's video"].concat()).is_ok());
    assert_fails(read(&jpeg[..jpeg.len() - 100]), "truncated");
    let frame = jpeg.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].fill(0x3f);
    assert_fails(read(&jpeg), "truncated");
}

#[test]
fn large_tangled_faces_are_refused_before_they_take_long() {
    let corner = |i: u32| glam::Vec2::from_angle(i as f32) * (1 + i % 2 * 9) as f32;
    let vertices: String =
        (0..4096).map(corner).map(|at| format!("v {} {} 0\n", at.x, at.y)).collect();
    let face: String = (1..=4096).map(|index| format!(" {index}")).collect();
    let text = vertices + &format!("f{face}\n").repeat(50);
    assert_fails(Folder::new().load("a.obj", text), "cross themselves");
}

#[test]
fn vox_nodes_may_not_share_an_id() {
    let mut bytes = vox_scene(&[], 5);
    let shape = bytes.windows(4).position(|name| name == b"nSHP").unwrap();
    bytes[shape + 12] = 0;
    assert_fails(read_voxels(Folder::new().write("a.vox", bytes)), "two nodes have the id 0");
}

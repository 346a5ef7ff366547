//! OBJ, PLY, STL and OFF as people save them.

use std::io::Write;

use glam::{DVec3, Vec2, Vec3, Vec4, vec2, vec4};
use voxlight_scene::{AlphaMode, Wrap};

use crate::{Folder, QUADRANTS, areas, assert_near, load, triangles};

pub const OBJ: &str = "# square\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
pub const OFF: &str = "OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
    property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n";
pub const STL: &str = "solid a vertex\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n\
    vertex 1 1 0\nendloop\nendfacet\nFACET NORMAL 0 0 0\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1e0 +1. 0\n\
    VERTEX 0 1 0\nENDLOOP\nENDFACET\nendsolid a vertex\n";

fn square() -> Vec<[DVec3; 3]> {
    let corner = DVec3::X + DVec3::Y;
    vec![[DVec3::ZERO, DVec3::X, corner], [DVec3::ZERO, corner, DVec3::Y]]
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn binary_stl() -> Vec<u8> {
    let mut bytes = format!("{:80}\x02\0\0\0", "solid, as some programs begin").into_bytes();
    for [a, b, c] in square() {
        bytes.extend(bytemuck::bytes_of(&[DVec3::Z, a, b, c].map(|point| point.as_vec3())));
        bytes.extend([0, 0]);
    }
    bytes
}

/// The square at `x`, with doubles, colours, and properties and elements to skip.
pub fn binary_ply(big_endian: bool, x: f64) -> Vec<u8> {
    let order = if big_endian { "big" } else { "little" };
    let mut bytes = format!(
        "ply\r\nformat binary_{order}_endian 1.0\r\ncomment x\r\nelement face 1\r\n\
        property list uint8 uint16 vertex_index\r\nproperty short flags\r\nelement vertex 4\r\n\
        property uchar red\r\nproperty double x\r\nproperty double y\r\nproperty double z\r\n\
        property uchar green\r\nproperty uchar blue\r\nelement edge 1\r\n\
        property list uchar float crease\r\nend_header\r\n\x04"
    )
    .into_bytes();
    bytes.extend(
        [0u16, 1, 2, 3, 9]
            .iter()
            .flat_map(|i| if big_endian { i.to_be_bytes() } else { i.to_le_bytes() }),
    );
    for corner in [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x + 1.0, 1.0, 0.0], [x, 1.0, 0.0]] {
        bytes.push(255);
        bytes.extend(
            corner.iter().flat_map(|v| if big_endian { v.to_be_bytes() } else { v.to_le_bytes() }),
        );
        bytes.extend([188, 0]);
    }
    bytes.extend([1, 7, 7, 7, 7]);
    bytes
}

#[test]
fn text_gives_the_same_mesh_however_it_was_saved() {
    for (extension, text) in [("obj", OBJ), ("off", OFF), ("ply", PLY), ("stl", STL)] {
        let variants = [
            text.to_owned(),
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n  "),
            text.replace(' ', "\t "),
            text.trim_end().to_owned(),
        ];
        for variant in variants {
            assert_eq!(
                triangles(&load(&format!("a.{extension}"), &variant)),
                square(),
                "{variant:?}"
            );
        }
        let name = format!("a.b.{}.GZ", extension.to_uppercase());
        assert_eq!(triangles(&load(&name, gzip(text.as_bytes()))), square());
    }
}

#[test]
fn binary_files_load_in_either_byte_order() {
    assert_eq!(triangles(&load("a.stl", binary_stl())), square());
    for big_endian in [false, true] {
        let scene = load("a.ply", binary_ply(big_endian, 0.0));
        assert_eq!(triangles(&scene), square());
        assert!(scene.meshes[0].colors[3].abs_diff_eq(vec4(1.0, 0.503, 0.0, 1.0), 1e-3));
    }
}

#[test]
fn a_mesh_in_map_coordinates_keeps_its_detail() {
    let x = 5_432_100.123;
    assert_near(triangles(&load("a.ply", binary_ply(false, x)))[0][1], [x + 1.0, 0.0, 0.0], 1e-6);
}

#[test]
fn obj_indices_may_count_backward_or_come_first() {
    let vertices =
        "v 0 0 0 1\nv 1 0 0 # right\nv 1 1 0\nv 0 1 0\nvt 0.5\nvn 0 0 2\nvn -1.#IND 1.#QNAN 0\n";
    let backward = load("a.obj", format!("{vertices}f -4/-1/-2 -3/1/1 \\\n -2/1/1 -1//1\nl 1 2\n"));
    assert_eq!((triangles(&backward), backward.meshes[0].normals[0]), (square(), Vec3::Z));
    assert_eq!(backward.meshes[0].uvs[0], vec2(0.5, 1.0));
    assert_eq!(triangles(&load("a.obj", format!("f 1 2 3 4\n{vertices}"))), square());
    assert_eq!(load("a.obj", format!("{vertices}f 1 2 3\nf 1 3 4")).meshes[0].positions.len(), 4);
}

#[test]
fn a_notched_polygon_keeps_its_notch_from_any_first_corner() {
    let outline = [[0, 0], [1, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let vertices: String = outline.iter().map(|[y, z]| format!("v 5 {y} {z}\n")).collect();
    for (first, step) in (0..9).flat_map(|first| [(first, 1), (first, 8)]) {
        let face: String = (0..9).map(|i| format!(" {}", (first + i * step) % 9 + 1)).collect();
        let areas = areas(&load("a.obj", format!("{vertices}f{face}")));
        let front = if step == 1 { 1.0 } else { -1.0 };
        assert!(areas.iter().all(|area| area.x * front >= 0.0));
        assert_eq!(areas.iter().sum::<DVec3>(), 7.0 * front * DVec3::X);
    }
}

#[test]
fn colours_may_run_to_one_or_to_255_on_vertices_or_faces() {
    let face_colors = "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header";
    let files = [
        ("a.obj", OBJ.replace("v 0 0 0", "v 0 0 0 1 0 0")),
        ("a.obj", OBJ.replace("v 0 0 0", "v 0 0 0 255 0 0")),
        ("a.off", OFF.replace("OFF\n4 1 0\n0 0 0", "COFF4 1 0\n0 0 0 255 0 0 255")),
        ("a.off", OFF.replace("2 3\n", "2 3 1.0 0.0 0.0\n")),
        ("a.ply", PLY.replace("end_header", face_colors).replace("2 3\n", "2 3 255 0 0\n")),
    ];
    for (name, text) in files {
        let scene = load(name, &text);
        assert_eq!(
            (triangles(&scene), scene.meshes[0].colors[0]),
            (square(), vec4(1.0, 0.0, 0.0, 1.0)),
            "{text}"
        );
    }
}

#[test]
fn a_texture_is_upright_in_obj_and_ply() {
    let folder = Folder::new();
    folder.write_quadrants("library/maps/two by two.png");
    folder.write(
        "library/my own.mtl",
        "newmtl Material #25\nKd 0 0 0\nmap_Kd -bm 1 maps\\two by two.png \r\n",
    );
    let uvs = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nmtllib library/my own.mtl\nusemtl Material #25\nf 1/1 2/2 3/3 4/4";
    let texture = "property list uchar float texcoord\ncomment TextureFile library/maps/two by two.png\nend_header";
    let files = [
        ("a.obj", OBJ.replace("f 1 2 3 4", uvs)),
        ("a.ply", PLY.replace("end_header", texture).replace("2 3\n", "2 3 8 0 0 1 0 1 1 0 1\n")),
    ];
    for (name, text) in files {
        let scene = folder.load(name, text).unwrap().into_scene();
        let (mesh, material) = (&scene.meshes[0], &scene.materials[0]);
        assert_eq!((mesh.positions[3], mesh.uvs[3], mesh.uvs[1]), (Vec3::Y, Vec2::ZERO, Vec2::ONE));
        assert_eq!(material.base_color, Vec4::ONE);
        assert_eq!(material.base_color_texture.as_ref().unwrap().image.texels, QUADRANTS);
    }
}

#[test]
fn materials_have_factors_cutouts_and_map_options() {
    let folder = Folder::new();
    folder.write_quadrants("mask.png");
    folder.write("a.mtl", "newmtl glass\nKd 0.5\nKe 1 2 3\nKs 0 0 0\nNs 30\nd 0.25\nTr 0.75\n");
    folder.write(
        "b.mtl",
        "newmtl leaf\nTr 1\nmap_d -s 2 3 1 -o 0.5 0.25 -clamp on C:\\Users\\me\\mask.png\n",
    );
    let text = format!(
        "mtllib a.mtl b.mtl\nusemtl glass\n{OBJ}usemtl leaf\nf 1 2 3\nusemtl glass\nf 1 2 4\n"
    );
    let scene = folder.load("a.obj", text).unwrap().into_scene();
    assert_eq!(scene.meshes.iter().map(|mesh| mesh.triangles.len()).collect::<Vec<_>>(), [3, 1]);
    let [glass, leaf] = scene.materials.as_slice() else { panic!() };
    assert_eq!((glass.base_color, glass.alpha_mode), (vec4(0.5, 0.5, 0.5, 0.25), AlphaMode::Blend));
    assert_eq!((glass.emission.z, glass.specular, glass.roughness), (3.0, 0.0, 0.5));
    let texture = leaf.base_color_texture.as_ref().unwrap();
    assert_eq!((leaf.alpha_mode, texture.wrap), (AlphaMode::Mask(0.5), [Wrap::Clamp; 2]));
    assert_eq!(
        texture.image.texels.iter().map(|texel| texel[3]).collect::<Vec<_>>(),
        [0, 255, 0, 255]
    );
    // OBJ's (1, 0) goes to (2.5, 0.25), and both have v flipped.
    assert_eq!(texture.transform.transform_point2(Vec2::ONE), vec2(2.5, 0.75));
}

#[test]
fn what_is_missing_or_unknown_is_a_warning() {
    let folder = Folder::new();
    folder.write("here.mtl", "newmtl a\nmap_Kd gone.png\n");
    let cases = [
        ("mtllib gone.mtl\nmtllib gone.mtl\nusemtl a", "gone.mtl"),
        ("mtllib here.mtl\nusemtl a", "gone.png"),
        ("mtllib here.mtl\nusemtl b", "\"b\""),
        ("surf 0 1 0 1 1 2 3 4", "surf"),
    ];
    for (start, warning) in cases {
        let asset = folder.load("a.obj", format!("{start}\n{OBJ}")).unwrap();
        assert_eq!(triangles(asset.scene()), square());
        assert!(
            matches!(asset.warnings(), [line] if line.contains(warning)),
            "{:?}",
            asset.warnings()
        );
    }
}

#[test]
fn a_path_from_another_machine_finds_its_file_in_any_case() {
    let folder = Folder::new();
    folder.write_quadrants("Maps/wood.png");
    folder.write("wood.png", "another file");
    for path in ["maps\\Wood.PNG", "C:\\Users\\me\\MAPS\\wood.png", "/home/me/Maps/wood.png"] {
        folder.write("model.mtl", format!("newmtl a\nmap_Kd {path}\n"));
        let asset = folder.load("a.obj", format!("mtllib MODEL.MTL\nusemtl a\n{OBJ}")).unwrap();
        let texture = asset.scene().materials[0].base_color_texture.as_ref();
        assert_eq!(texture.expect(path).image.texels, QUADRANTS);
    }
}

#[test]
fn an_extra_ply_property_is_not_taken_for_part_of_a_colour() {
    let text = PLY.replace("float z\n", "float z\nproperty float r\nproperty float s\n");
    let scene = load("a.ply", text.replace(" 0\n", " 0 0.1 0.2\n"));
    assert_eq!(triangles(&scene), square());
    assert!(scene.meshes[0].colors.is_empty() && scene.meshes[0].uvs.is_empty());
}

#[test]
fn triangle_strips_and_an_stl_with_no_count_load() {
    let strips = PLY.replace("element face", "element tristrips");
    let strips = strips.replace("4 0 1 2 3", "9 0 1 3 2 -1 0 0 1 -1");
    assert_eq!(areas(&load("a.ply", strips)), [DVec3::Z / 2.0; 2]);
    let mut uncounted = binary_stl();
    uncounted[80] = 0;
    assert_eq!(triangles(&load("a.stl", uncounted)), square());
}

#[test]
fn a_twisted_quad_keeps_both_its_triangles() {
    let text = "v 0 0 4\nv 4 0 1\nv 3 4 -0.1\nv 0 4 4\nv 4 0 0\nv 4 4 0\nf 1 2 3 4\nf 5 6 3 2\n";
    assert_eq!(load("a.obj", text).triangle_count(), 4);
}

#[test]
fn a_last_index_that_may_be_cut_short_is_a_warning() {
    let whole = format!("OFF\n13 1 0\n{}3 0 2 12\n", "0 0 0\n".repeat(13));
    let warnings = |text: &str| Folder::new().load("a.off", text).unwrap().warnings().len();
    assert_eq!([0, 1, 2].map(|cut| warnings(&whole[..whole.len() - cut])), [0, 0, 1]);
}

//! Files that bend their format, as real exporters do.

use glam::{Vec3, Vec4};

use crate::documents::{Document, TRIANGLE};
use crate::{Folder, assert_fails, load};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

#[test]
fn a_bad_line_in_a_material_costs_only_that_line() {
    for line in
        ["d -halo 0.5", "Kd xyz 1 1 1", "Kd spectral a.rfl", "Ns", "Ks 0,5 0,5 0,5", "Ke nan"]
    {
        let folder = Folder::new();
        folder.write("a.mtl", format!("newmtl a\n{line}\nKd 1 0 0\n{line}\n"));
        let asset =
            folder.load("a.obj", format!("mtllib a.mtl\nusemtl a\n{CORNERS}f 1 2 3")).unwrap();
        assert_eq!(asset.scene().materials[0].base_color, Vec4::new(1.0, 0.0, 0.0, 1.0));
        assert!(
            asset.warnings()[0].contains("2 line(s) of a.mtl, first line 2"),
            "{:?}",
            asset.warnings()
        );
    }
    let folder = Folder::new();
    folder.write("a.mtl", b"\xff\xfen\0");
    let asset = folder.load("a.obj", format!("mtllib a.mtl\n{CORNERS}f 1 2 3")).unwrap();
    assert!(asset.warnings()[0].contains("UTF-16"));
}

#[test]
fn names_in_another_encoding_stay_apart() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl \xba\xec\nKd 1 0 0\nnewmtl \xc0\xb6\nKd 0 0 1\n");
    let faces = b"mtllib a.mtl\nusemtl \xba\xec\nf 1 2 3\nusemtl \xc0\xb6\nf 3 2 1\n";
    let scene = folder.load("a.obj", [CORNERS.as_bytes(), faces].concat()).unwrap().into_scene();
    let colors: Vec<_> = scene.materials.iter().map(|it| it.base_color.truncate()).collect();
    assert_eq!(colors, [Vec3::X, Vec3::Z]);
}

#[test]
fn a_triangle_survives_each_exporters_quirk() {
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet";
    let cases = [
        ("a.obj", format!("{CORNERS}vn -nan(ind) nan(ind) nan(snan)\nf 1//1 2//1 3//1")),
        ("a.obj", format!("{CORNERS}f 1/0/0 2/0/0 3//0")),
        ("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3\n0 1\n2\n".into()),
        ("a.stl", format!("solid a\n{facet}\nend solid a\n")),
    ];
    for (name, text) in cases {
        let scene = load(name, &text);
        assert_eq!(scene.meshes[0].positions, [Vec3::ZERO, Vec3::X, Vec3::Y], "{text}");
        assert_eq!((scene.triangle_count(), scene.meshes[0].normals.len()), (1, 0), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_companion_may_be_a_link_into_a_store_of_hashes() {
    let (folder, mut document) = (Folder::new(), Document::new(&TRIANGLE));
    let binary = document.binary.clone();
    let mut load = |link: &str, target: &str| {
        std::os::unix::fs::symlink(folder.write(target, &binary), folder.path(link)).unwrap();
        document.json["buffers"][0]["uri"] = link.into();
        folder.load("a.gltf", document.json.to_string())
    };
    let blob = format!("blobs/{}", "0123456789abcdef".repeat(4));
    assert_eq!(load("a.bin", &blob).unwrap().scene().triangle_count(), 1);
    assert_fails(load("b.txt", &blob), "must end in one of .bin");
    assert_fails(load("c.bin", "notes"), "the file that it links to");
}

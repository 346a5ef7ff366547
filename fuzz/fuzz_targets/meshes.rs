//! OBJ, MTL, PLY, STL and OFF. Every input is read as each of them.
#![no_main]

use voxlight_fuzz::{check_scene, write};

/// Uses the material `a` of the library `a.mtl`.
const PAINTED: &[u8] =
    b"mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    write("a.mtl", bytes);
    check_scene("a.obj", PAINTED);
    for name in ["a.obj", "a.ply", "a.stl", "a.off"] {
        check_scene(name, bytes);
    }
});

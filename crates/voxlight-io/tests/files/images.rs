//! Pictures, and how every output reaches the disk.

use glam::{UVec2, Vec3, vec3};
use voxlight_io::{ImageFormat, check_output, read_environment, write_exr, write_png};

use crate::{Folder, QUADRANTS, assert_fails};

#[test]
fn png_keeps_its_bytes_top_row_first() {
    let folder = Folder::new();
    let image = image::open(folder.write_quadrants("a.png")).unwrap();
    assert_eq!(image.to_rgba8().as_raw(), QUADRANTS.as_flattened());
    assert_eq!(ImageFormat::from_path("A.EXR").unwrap(), ImageFormat::Exr);
    assert_fails(ImageFormat::from_path("a.jpg"), ".png .exr");
}

#[test]
fn exr_is_exact_and_a_sky_is_made_finite() {
    let folder = Folder::new();
    let pixels = [[0.1, 1e9, 1e-9, 0.0], [f32::NAN, f32::INFINITY, -1.0, 0.0], [3.0; 4]];
    write_exr(folder.path("a.exr"), UVec2::new(1, 3), &pixels).unwrap();
    let sky = read_environment(folder.path("a.exr")).unwrap();
    assert_eq!(sky.size, UVec2::new(1, 3));
    assert_eq!(sky.pixels, [vec3(0.1, 1e9, 1e-9), vec3(0.0, 65504.0, 0.0), Vec3::splat(3.0)]);
}

#[test]
fn radiance_files_load_under_either_signature() {
    for signature in ["RADIANCE", "RGBE"] {
        let header = format!("#?{signature}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
        let (folder, bytes) =
            (Folder::new(), [header.as_bytes(), &[128, 64, 0, 131, 0, 0, 128, 128]].concat());
        let sky = read_environment(folder.write("a.hdr", bytes)).unwrap();
        assert_eq!(sky.pixels, [vec3(4.0, 2.0, 0.0), vec3(0.0, 0.0, 0.5)]);
    }
}

#[test]
fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
    let folder = Folder::new();
    let path = folder.write("a.png", "earlier");
    assert_fails(write_png(&path, UVec2::splat(3), &QUADRANTS), "3×3");
    check_output(&path).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), b"earlier");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    assert_fails(check_output(folder.path("absent/a.png")), "its folder");
    assert_fails(check_output(folder.path("")), "not a regular file");
}

#[cfg(unix)]
#[test]
fn outputs_have_ordinary_permissions_and_follow_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| std::fs::metadata(folder.path(name)).unwrap().permissions().mode();
    let write = |name| write_png(folder.path(name), UVec2::splat(2), &QUADRANTS).unwrap();
    let earlier = folder.write("earlier.png", "");
    write("new.png");
    assert_eq!(mode("new.png"), mode("earlier.png"));
    std::fs::set_permissions(&earlier, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&earlier, folder.path("link.png")).unwrap();
    write("link.png");
    assert_eq!(mode("earlier.png") & 0o777, 0o640);
    assert!(image::open(&earlier).is_ok() && folder.path("link.png").is_symlink());
}

//! Reads and writes real files through the public API.

mod damage;
mod documents;
mod extensions;
mod gltf;
mod grids;
mod images;
mod lenient;
mod meshes;
mod samples;
mod skies;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use glam::{DVec3, UVec2};
use voxlight_io::{Asset, Error};
use voxlight_scene::Scene;

/// A temporary folder with a space and an accent in its name.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::TempDir::with_prefix("café ").unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        keep_as_seed(&path, bytes.as_ref());
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// A 2×2 image: red and green above, blue and white below.
    fn write_quadrants(&self, name: &str) -> PathBuf {
        let path = self.write(name, "");
        voxlight_io::write_png(&path, UVec2::splat(2), &QUADRANTS).unwrap();
        path
    }

    fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Asset, Error> {
        Asset::load(self.write(name, bytes))
    }
}

/// Copies a file to the folder that `fuzz/run` names, where it starts the fuzzers off.
fn keep_as_seed(path: &Path, bytes: &[u8]) {
    if let (Some(seeds), Some(extension)) = (std::env::var_os("VOXLIGHT_SEEDS"), path.extension()) {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes).to_string();
        std::fs::write(Path::new(&seeds).join(name).with_extension(extension), bytes).unwrap();
    }
}

const QUADRANTS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Scene {
    Folder::new().load(name, bytes).unwrap().into_scene()
}

/// Checks that the failure is one line, which names the file and then `cause`.
#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, cause: &str) {
    let error = result.err().unwrap_or_else(|| panic!("expected a failure with: {cause}"));
    let line = error.to_string();
    assert!(line.starts_with(error.path.to_str().unwrap()) && !line.contains('\n'), "{line}");
    assert!(error.cause.to_string().contains(cause), "{line}");
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3], tolerance: f64) {
    assert!(found.abs_diff_eq(expected.into(), tolerance), "{found} is not {expected:?}");
}

/// Every triangle in the world, counter-clockwise from its front.
fn triangles(scene: &Scene) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for (index, instance) in scene.instances.iter().enumerate() {
        let (mesh, transform) = (scene.posed_mesh(index), instance.transform);
        let point = |i: u32| transform.transform_point3(mesh.positions[i as usize].into());
        let mirrored = transform.matrix3.determinant() < 0.0;
        let place = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] }.map(point);
        triangles.extend(mesh.triangles.iter().map(place));
    }
    triangles
}

/// Each triangle's normal times its area.
fn areas(scene: &Scene) -> Vec<DVec3> {
    triangles(scene).iter().map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

/// The volume of closed surfaces, positive if they face outward.
fn volume(scene: &Scene) -> f64 {
    triangles(scene).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

/// A folder of third-party sample files, if they lie beside the checkout.
fn sample_folder(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !folder.is_dir() {
        eprintln!("skipped: no sample files in {}", folder.display());
    }
    folder.is_dir().then_some(folder)
}

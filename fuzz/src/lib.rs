//! What the targets share. They go through files, as the library's users do, so that an input
//! that fails can be given to the `voxlight` command as it is.

use std::path::PathBuf;
use std::sync::LazyLock;

use voxlight_io::{Asset, Error};

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("voxlight-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    folder
});

/// Writes a file in this process's own folder.
pub fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Checks that a failure is one line.
pub fn check_error(error: Error) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// Checks that the file is refused, or that it gives what [`Asset::scene`] promises in each pose.
pub fn check_scene(name: &str, bytes: &[u8]) {
    let mut asset = match Asset::load(write(name, bytes)) {
        Ok(asset) => asset,
        Err(error) => return check_error(error),
    };
    for seconds in [0.0, asset.duration() * 0.7] {
        asset.pose(seconds);
        let scene = asset.scene();
        scene.meshes.iter().for_each(|mesh| mesh.validate().unwrap());
        for instance in &scene.instances {
            assert!(instance.mesh < scene.meshes.len());
            assert!(instance.material < scene.materials.len());
        }
    }
}

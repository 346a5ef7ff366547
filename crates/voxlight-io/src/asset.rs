//! A scene or mesh file in memory.

use std::path::Path;

use voxlight_scene::{Bounds, Scene};

use crate::budget::Budget;
use crate::error::{Locate, fail, one_line};
use crate::gltf::{self, Rig};
use crate::input::{self, Companions, Input};
use crate::{Cause, Result, grid, mesh};

/// What to read from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadOptions {
    /// Whether to read images. Without them materials have no textures, and loading is faster.
    pub images: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { images: true }
    }
}

/// A loaded file: a flat [`Scene`], and the animation that moves it.
#[derive(Clone, Debug)]
pub struct Asset {
    scene: Scene,
    rig: Rig,
    warnings: Vec<String>,
}

/// What a reader needs besides the file's bytes.
pub(crate) struct Loader {
    pub options: LoadOptions,
    pub focus: Option<Bounds>,
    /// The file's size on disk.
    pub stored: usize,
    pub companions: Companions,
    pub warnings: Vec<String>,
}

impl Loader {
    /// For the geometry in the file itself.
    pub fn geometry_budget(&self) -> Budget {
        Budget::for_geometry(self.stored)
    }

    /// For the images in the files read so far.
    pub fn image_budget(&self) -> Budget {
        Budget::for_images(self.stored + self.companions.stored())
    }
}

type Reader = fn(&[u8], &mut Loader) -> Result<(Scene, Rig), Cause>;

const READERS: &[(&str, Reader)] = &[
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("obj", |bytes, loader| mesh::obj::read(bytes, loader).and_then(still)),
    ("ply", |bytes, loader| mesh::ply::read(bytes, loader).and_then(still)),
    ("stl", |bytes, loader| mesh::stl::read(bytes, loader).and_then(still)),
    ("off", |bytes, loader| mesh::off::read(bytes, loader).and_then(still)),
    ("vox", |bytes, loader| grid::read_faces(grid::vox::read, bytes, loader).and_then(still)),
    ("binvox", |bytes, loader| grid::read_faces(grid::binvox::read, bytes, loader).and_then(still)),
];

/// Whether the name is that of a file of triangles that [`Asset`] reads. Voxel files are not.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    let path = input::without_gz(path.as_ref());
    input::format_of(&path, READERS).is_ok() && !input::extension(&path).ends_with("vox")
}

fn still(scene: Scene) -> Result<(Scene, Rig), Cause> {
    if scene.triangle_count() == 0 {
        fail!(Invalid, "it holds no faces");
    }
    Ok((scene, Rig::default()))
}

impl Asset {
    /// Reads a file in the format that its extension names, posed at time 0. `.gz` may follow the
    /// extension.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, LoadOptions::default())
    }

    /// As [`load`](Self::load), with options.
    pub fn load_with(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        Self::load_near(path, options, None)
    }

    /// As [`load_with`](Self::load_with), for work within `focus`. However wide the mesh, what is there
    /// keeps the precision that the file gives it.
    pub fn load_near(
        path: impl AsRef<Path>,
        options: LoadOptions,
        focus: Option<Bounds>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let (reader, Input { bytes, stored }) = input::read(path, READERS).in_file(path)?;
        let companions = Companions::beside(path);
        let mut loader = Loader { options, focus, stored, companions, warnings: Vec::new() };
        let (scene, rig) = reader(&bytes, &mut loader).in_file(path)?;
        let line = |warning| one_line(&format!("{}: {warning}", path.display()));
        Ok(Self { scene, rig, warnings: loader.warnings.iter().map(line).collect() })
    }

    /// The scene at the current time, with animated skins and morphs in [`Scene::poses`]. Every
    /// index in it is in range.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene at the current time as rigid meshes, without the animation.
    pub fn into_scene(mut self) -> Scene {
        self.scene.apply_poses();
        self.scene
    }

    /// Moves instances, lights, cameras, joints and morph weights to where they are at `seconds`,
    /// and gives lights and materials their colours of then.
    ///
    /// No mesh, index or count changes, and still parts cost nothing. Outside its keyframes a property
    /// holds the nearest one; to loop, wrap `seconds` by [`duration`](Self::duration).
    pub fn pose(&mut self, seconds: f64) {
        self.rig.pose(seconds, &mut self.scene);
    }

    /// As [`pose`](Self::pose), to where the file has everything when no animation plays.
    pub fn rest(&mut self) {
        self.rig.rest(&mut self.scene);
    }

    /// For each instance, whether it stays as it is at all times.
    pub fn still_instances(&self) -> Vec<bool> {
        let mut still = vec![true; self.scene.instances.len()];
        self.rig.animated_instances(&self.scene).for_each(|instance| still[instance] = false);
        still
    }

    /// The time of the last keyframe in seconds, or 0 if nothing moves.
    pub fn duration(&self) -> f64 {
        self.rig.duration()
    }

    /// One line for each part of the file that was left out, such as a missing material library.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl From<Scene> for Asset {
    /// An asset that never moves.
    fn from(scene: Scene) -> Self {
        Self { scene, rig: Rig::default(), warnings: Vec::new() }
    }
}

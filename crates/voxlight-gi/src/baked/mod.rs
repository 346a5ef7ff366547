//! Still geometry as ready-made voxels, so that its triangles need not be on the GPU at all.

mod file;
mod fingerprint;

use voxlight_scene::Scene;

pub use file::{BakeError, Baked};
pub(crate) use file::{BakedBrick, HAS_LINES, Header, Record};
pub(crate) use fingerprint::fingerprint;

impl Baked {
    pub(crate) fn check_source(&self, scene: &Scene) -> Result<(), BakeError> {
        let same = fingerprint(scene, &self.instances) == Some(self.header.fingerprint);
        same.then_some(()).ok_or(BakeError::OtherScene)
    }
}

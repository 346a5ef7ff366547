//! Brings meshes to the GPU ahead of the pool that will hold them.

use voxlight_plan::Plan;

use super::PackedMesh;
use super::heap::Extension;

/// How full a [`GeometryPool`](super::GeometryPool) was, and any larger buffers that have been made
/// for it since.
#[derive(Debug)]
#[must_use = "its buffers are freed only by the pool that takes it"]
pub struct Room {
    pub(super) meshes: Extension,
    pub(super) rigs: Extension,
}

impl Room {
    /// Plans to upload each mesh to a buffer of its own, and to make room for them all. Adding one
    /// then takes only a copy on the GPU. `plan` must run before the pool takes this or them.
    pub fn stage<'a>(
        &mut self,
        plan: &mut Plan,
        meshes: impl IntoIterator<Item = &'a mut PackedMesh>,
    ) {
        let (mut mesh_quads, mut rig_quads) = (0, 0);
        for PackedMesh { body, rig } in meshes {
            body.quads.stage(plan, self.meshes.max_bytes);
            mesh_quads += body.quads.quads();
            if let Some(rig) = rig {
                rig.quads.stage(plan, self.rigs.max_bytes);
                rig_quads += rig.quads.quads();
            }
        }
        self.meshes.reserve(plan, mesh_quads);
        self.rigs.reserve(plan, rig_quads);
    }
}

//! Bevy's meshes as voxlight's. A small one goes in at once, if the frame has time. Any other is copied
//! piece by piece, and then prepared and uploaded in the background.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::renderer::PendingCommandBuffers;
use voxlight::backend::Backend;
use voxlight::gi::{Gi, MeshId, PreparedMesh};
use voxlight::plan::Plan;
use voxlight::voxel::pool::Room;

use super::budget::{Budget, cost};
use super::draft::Draft;
use super::uploaded::{GpuMeshes, Reading, is_last_chance};
use crate::background::Background;
use crate::diagnostics::Timings;
use crate::or_warn;
use crate::runner::Runner;

/// The meshes of one task, all of which go in in one frame.
const MOST_IN_BATCH: usize = 64;

/// False once Bevy has moved them to the render world.
fn has_vertices(mesh: &Mesh) -> bool {
    mesh.try_indices_option().is_ok()
}

/// What poses a mesh.
#[derive(Clone, Copy, Default)]
pub(super) struct Rigging {
    pub has_skin: bool,
    pub is_deformable: bool,
}

/// `None` for a mesh that is refused.
type Prepared = Option<(PreparedMesh, Rigging)>;
type Batch = (Room, Vec<(AssetId<Mesh>, Prepared)>);

fn prepare(draft: Draft) -> Prepared {
    let mesh = draft.finish()?;
    let prepared = or_warn!(PreparedMesh::new(&mesh), "A mesh is left out of the voxels")?;
    let (has_skin, is_deformable) = (!mesh.influences.is_empty(), mesh.is_deformable());
    Some((prepared, Rigging { has_skin, is_deformable }))
}

/// A mesh's vertices, from the main world or the GPU.
enum Vertices {
    Copying(Draft),
    Copied(Draft),
    Reading(Box<Reading>),
}

impl Vertices {
    fn are_whole(&self) -> bool {
        match self {
            Self::Copying(_) => false,
            Self::Copied(_) => true,
            Self::Reading(reading) => reading.has_arrived(),
        }
    }

    fn prepare(self) -> Prepared {
        prepare(match self {
            Self::Copying(draft) | Self::Copied(draft) => draft,
            Self::Reading(reading) => Draft::whole(&reading.assemble()?),
        })
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    /// The meshes that entities have used, or `None` for those that were refused.
    known: HashMap<AssetId<Mesh>, Option<(MeshId, Rigging)>>,
    /// New ones, and new versions.
    coming: HashMap<AssetId<Mesh>, Vertices>,
    task: Option<Background<Batch>>,
    /// Those of the task that are still wanted.
    in_task: Vec<AssetId<Mesh>>,
}

impl Meshes {
    pub fn find(&self, id: AssetId<Mesh>) -> Option<(MeshId, Rigging)> {
        self.known.get(&id).copied().flatten()
    }

    /// As [`Self::find`], but takes in one that is new.
    pub fn get(
        &mut self,
        gi: &mut Gi,
        (id, assets): (AssetId<Mesh>, &Assets<Mesh>),
        budget: &mut Budget,
    ) -> Option<MeshId> {
        if !self.known.contains_key(&id) && !self.is_coming(id) {
            self.take_in(gi, (id, assets.get(id)?), budget);
        }
        self.find(id).map(|(id, _)| id)
    }

    pub fn is_coming(&self, id: AssetId<Mesh>) -> bool {
        self.coming.contains_key(&id) || self.in_task.contains(&id)
    }

    /// Whether the first version of some mesh is on its way.
    pub fn is_behind(&self) -> bool {
        let is_stuck = |it: &Vertices| matches!(it, Vertices::Reading(it) if !it.has_started());
        let coming = self.coming.iter().filter(|(_, vertices)| !is_stuck(vertices));
        coming.map(|(id, _)| id).chain(&self.in_task).any(|id| !self.known.contains_key(id))
    }

    /// Follows a change to an asset.
    pub fn update(
        &mut self,
        gi: &mut Gi,
        (id, assets): (AssetId<Mesh>, &Assets<Mesh>),
        budget: &mut Budget,
    ) {
        let Some(mesh) = assets.get(id).filter(|mesh| has_vertices(mesh)) else { return };
        if self.is_coming(id) || self.find(id).is_some() {
            self.take_in(gi, (id, mesh), budget);
        } else {
            self.known.remove(&id);
        }
    }

    fn take_in(&mut self, gi: &mut Gi, (id, mesh): (AssetId<Mesh>, &Mesh), budget: &mut Budget) {
        let vertices = if !has_vertices(mesh) {
            Vertices::Reading(default())
        } else if budget.spare(cost::MESH + Draft::bytes_of(mesh) * cost::PREPARED_BYTE) {
            self.cancel(id);
            return self.put(gi, id, prepare(Draft::whole(mesh)));
        } else if self.is_coming(id) {
            // Piece by piece, one that keeps changing would never be whole.
            Vertices::Copied(Draft::whole(mesh))
        } else {
            Vertices::Copying(default())
        };
        self.coming.insert(id, vertices);
    }

    fn cancel(&mut self, id: AssetId<Mesh>) {
        self.coming.remove(&id);
        self.in_task.retain(|&other| other != id);
    }

    fn put(&mut self, gi: &mut Gi, id: AssetId<Mesh>, prepared: Prepared) {
        let Some(Some((old, rigging))) = self.known.get_mut(&id) else {
            let added = prepared.and_then(|(mesh, rigging)| {
                Some((or_warn!(gi.add_prepared_mesh(mesh), "A new mesh is left out")?, rigging))
            });
            self.known.insert(id, added);
            return;
        };
        let updated = prepared.and_then(|(mesh, rigging)| {
            let updated = gi.update_prepared_mesh(*old, mesh);
            or_warn!(updated, "A changed mesh is left out").map(|()| rigging)
        });
        if updated.is_none() {
            _ = gi.update_mesh(*old, &default());
        }
        *rigging = updated.unwrap_or_default();
    }

    /// Puts in those that have come from the task or the GPU, and lists them.
    pub fn add_arrived(
        &mut self,
        gi: &mut Gi,
        (runner, pending): (&mut Runner, &mut PendingCommandBuffers),
        budget: &mut Budget,
    ) -> Vec<AssetId<Mesh>> {
        let mut arrived = Vec::new();
        if let Some(batch) = self.task.as_mut().and_then(|task| task.finish(runner, pending)) {
            (self.task, arrived) = (None, std::mem::take(&mut self.in_task));
            budget.spend(arrived.len() as u64 * cost::MESH);
            let Some((room, meshes)) = or_warn!(batch, "Some meshes are left out") else {
                arrived.iter().for_each(|&id| self.put(gi, id, None));
                return arrived;
            };
            gi.take_room(room);
            for (id, prepared) in meshes {
                if arrived.contains(&id) {
                    self.put(gi, id, prepared);
                } else if let Some((unwanted, _)) = prepared {
                    unwanted.free(gi.plan());
                }
            }
        }
        let is_quick = |id: &AssetId<Mesh>, vertices: &mut Vertices| {
            matches!(vertices, Vertices::Reading(reading) if reading.has_arrived()
                && !self.in_task.contains(id)
                && budget.spare(cost::MESH + reading.bytes() * cost::PREPARED_BYTE))
        };
        for (id, vertices) in Vec::from_iter(self.coming.extract_if(is_quick)) {
            self.put(gi, id, vertices.prepare());
            arrived.push(id);
        }
        arrived
    }

    /// Copies more of those that are coming from the main world.
    pub fn copy(
        &mut self,
        assets: &Assets<Mesh>,
        slabs: &MeshAllocatorSettings,
        budget: &mut Budget,
    ) {
        for (&id, vertices) in &mut self.coming {
            let Vertices::Copying(draft) = vertices else { continue };
            let Some(mesh) = assets.get(id).filter(|mesh| has_vertices(mesh)) else {
                *vertices = Vertices::Reading(default());
                continue;
            };
            if is_last_chance(mesh, slabs) {
                *vertices = Vertices::Copied(Draft::whole(mesh));
            } else if budget.spend(cost::MESH) && draft.fill(mesh, budget) == 0 {
                *vertices = Vertices::Copied(std::mem::take(draft));
            }
        }
    }

    /// Plans to read more of those that only the GPU has.
    pub fn read(
        &mut self,
        (plan, backend): (&mut Plan, &mut Backend),
        gpu: &GpuMeshes,
        budget: &mut Budget,
    ) {
        self.coming.retain(|&id, vertices| {
            let Vertices::Reading(reading) = vertices else { return true };
            let can_read = reading.advance((plan, backend), (id, gpu), budget);
            if !can_read {
                warn_once!(
                    "A very large mesh is left out of the voxels: keep it in the MAIN_WORLD too"
                );
                self.known.entry(id).or_default();
            }
            can_read
        });
    }

    /// Starts a task on those that are whole, unless one is running.
    pub fn hand_over(&mut self, gi: &Gi, runner: &Runner, timings: &Timings) {
        let most = if self.task.is_none() { MOST_IN_BATCH } else { 0 };
        let whole = Vec::from_iter(self.coming.extract_if(|_, it| it.are_whole()).take(most));
        if whole.is_empty() {
            return;
        }
        self.in_task.extend(whole.iter().map(|&(id, _)| id));
        let mut room = gi.room();
        self.task = Some(Background::start(runner, timings, move || {
            let mut meshes = Vec::from_iter(whole.into_iter().map(|(id, it)| (id, it.prepare())));
            let prepared = meshes.iter_mut().flat_map(|(_, prepared)| prepared);
            let mut plan = Plan::new();
            PreparedMesh::stage(prepared.map(|(mesh, _)| mesh), &mut room, &mut plan);
            (plan, (room, meshes))
        }));
    }

    /// False if it still has instances.
    pub fn remove(&mut self, gi: &mut Gi, id: AssetId<Mesh>) -> bool {
        self.cancel(id);
        let removed = self.find(id).is_none_or(|(lit, _)| gi.remove_mesh(lit).is_ok());
        if removed {
            self.known.remove(&id);
        }
        removed
    }
}

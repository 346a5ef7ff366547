//! What has changed in the main world. An entity at rest costs only a look at its ticks.

use bevy::asset::UntypedAssetId;
use bevy::camera::visibility::VisibilityRange;
use bevy::ecs::change_detection::{ContiguousRef, Tick};
use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use super::instances::Standard;
use super::roles::RoleChanges;
use crate::VoxlightMaterial;
use crate::stand_ins::{StandIn, StandInEvent};

type Ticks = (
    Entity,
    Ref<'static, GlobalTransform>,
    Ref<'static, InheritedVisibility>,
    Ref<'static, Mesh3d>,
    Option<Ref<'static, Standard>>,
);
/// Apart from [`Ticks`], so that the many entities with none of these are not visited for them.
type RarelyTouched = Or<(
    Changed<VoxlightMaterial>,
    Changed<StandIn>,
    Changed<VisibilityRange>,
    Added<SkinnedMesh>,
    Added<MeshMorphWeights>,
)>;

#[derive(SystemParam)]
pub(super) struct Changes<'w, 's> {
    pub all: Query<'w, 's, Entity, With<Mesh3d>>,
    ticks: Query<'w, 's, Ticks>,
    rarely_touched: Query<'w, 's, Entity, (With<Mesh3d>, RarelyTouched)>,
    roles: RoleChanges<'w, 's>,
    no_mesh: RemovedComponents<'w, 's, Mesh3d>,
    no_standard: RemovedComponents<'w, 's, Standard>,
    no_chosen: RemovedComponents<'w, 's, VoxlightMaterial>,
    no_stand_in: RemovedComponents<'w, 's, StandIn>,
    no_range: RemovedComponents<'w, 's, VisibilityRange>,
    meshes: MessageReader<'w, 's, AssetEvent<Mesh>>,
    materials: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    stand_ins: MessageReader<'w, 's, StandInEvent>,
    pub images: MessageReader<'w, 's, AssetEvent<Image>>,
}

impl Changes<'_, '_> {
    pub fn list_entities(&mut self, moved: &mut Vec<Entity>, stale: &mut Vec<Entity>) {
        self.roles.list(stale);
        stale.extend(
            self.no_mesh.read().chain(self.no_standard.read()).chain(self.no_chosen.read()),
        );
        stale.extend(
            self.no_stand_in.read().chain(self.no_range.read()).chain(&self.rarely_touched),
        );
        // All of these components are in tables, so the query is dense.
        for (entities, transform, visibility, mesh, material) in
            self.ticks.contiguous_iter().into_iter().flatten()
        {
            list_changed(entities, &transform, moved);
            list_changed(entities, &visibility, stale);
            list_changed(entities, &mesh, stale);
            material.iter().for_each(|material| list_changed(entities, material, stale));
        }
    }

    pub fn sort_meshes(&mut self) -> [Vec<AssetId<Mesh>>; 2] {
        sort_events(&mut self.meshes)
    }

    /// As [`sort_events`], for materials of every type.
    pub fn sort_materials(&mut self) -> [Vec<UntypedAssetId>; 2] {
        let [mut changed, mut gone] = sort_events(&mut self.materials)
            .map(|ids| Vec::from_iter(ids.into_iter().map(AssetId::untyped)));
        for event in self.stand_ins.read() {
            match *event {
                StandInEvent::Changed(id) => changed.push(id),
                StandInEvent::Gone(id) => gone.push(id),
            }
        }
        [changed, gone]
    }
}

/// What `Changed<T>` would find. Testing a run of ticks at once lets the compiler use vectors.
fn list_changed<T>(entities: &[Entity], column: &ContiguousRef<T>, list: &mut Vec<Entity>) {
    const RUN: usize = 32;
    let (last_run, this_run) = (column.last_run_tick(), column.this_run_tick());
    let is_new = |tick: &Tick| tick.is_newer_than(last_run, this_run);
    for (entities, ticks) in entities.chunks(RUN).zip(column.changed_ticks_slice().chunks(RUN)) {
        if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
            let changed = entities.iter().zip(ticks).filter(|(_, tick)| is_new(tick));
            list.extend(changed.map(|(&entity, _)| entity));
        }
    }
}

/// The assets that have come or changed, and those that have gone.
fn sort_events<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> [Vec<AssetId<A>>; 2] {
    let [mut changed, mut gone] = [Vec::new(), Vec::new()];
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => changed.push(id),
            AssetEvent::Unused { id } => gone.push(id),
            _ => {}
        }
    }
    changed.sort();
    changed.dedup();
    [changed, gone]
}

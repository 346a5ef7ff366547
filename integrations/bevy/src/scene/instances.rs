//! Follows the entities that have meshes. Only those that change cost more than a look at their ticks.

use bevy::camera::visibility::VisibilityRange;
use bevy::ecs::change_detection::{ContiguousRef, Tick};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::DAffine3;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::DefaultImageSamplerDescriptor;
use voxlight::gi::{Gi, InstanceId};
use voxlight::scene::Pose;

use super::images::ImageAssets;
use super::materials::MaterialAssets;
use super::meshes::{KeptMeshes, MeshAssets};
use super::pose::Rigs;
use super::{Illumination, LitScene};
use crate::diagnostics::Timings;
use crate::{VoxlightIgnore, VoxlightMaterial, or_warn};

type Standard = MeshMaterial3d<StandardMaterial>;

/// What an instance cannot change without being made anew.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    mesh: AssetId<Mesh>,
    material: AssetId<StandardMaterial>,
    is_posed: bool,
}

#[derive(Default)]
pub(super) struct Instances {
    placed: EntityHashMap<(InstanceId, Look)>,
    /// Those of `placed` that have a skin or morph weights, and room for the pose of one.
    posed: EntityHashSet,
    pose: Pose,
    /// Entities that lack a usable mesh or material.
    waiting: EntityHashSet,
    has_seen_all: bool,
}

#[derive(QueryData)]
struct Body {
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    mesh: &'static Mesh3d,
    material: Option<&'static Standard>,
    stand_in: Option<&'static VoxlightMaterial>,
    range: Option<&'static VisibilityRange>,
    has_skin: Has<SkinnedMesh>,
    has_morphs: Has<MeshMorphWeights>,
}

impl BodyItem<'_, '_> {
    /// `None` if it stays out of the voxels. Of several levels of detail, the nearest goes in.
    fn look(&self) -> Option<Look> {
        let is_distant = self.range.is_some_and(|range| range.start_margin.start > 0.0);
        let material = self.stand_in.map(|it| it.0.id()).or(self.material.map(|it| it.id()))?;
        let is_posed = self.has_skin || self.has_morphs;
        (self.visibility.get() && !is_distant).then_some(Look {
            mesh: self.mesh.id(),
            material,
            is_posed,
        })
    }
}

type Ticks = (
    Entity,
    Ref<'static, GlobalTransform>,
    Ref<'static, InheritedVisibility>,
    Ref<'static, Mesh3d>,
    Option<Ref<'static, Standard>>,
);
/// Apart from [`Ticks`], so that the many entities with none of these are not visited for them.
type RarelyTouched = Or<(
    Added<VoxlightIgnore>,
    Changed<VoxlightMaterial>,
    Changed<VisibilityRange>,
    Added<SkinnedMesh>,
    Added<MeshMorphWeights>,
)>;

#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    bodies: Query<'w, 's, Body, Without<VoxlightIgnore>>,
    rigs: Rigs<'w, 's>,
    meshes: Res<'w, Assets<Mesh>>,
    kept_meshes: Res<'w, KeptMeshes>,
    materials: Res<'w, Assets<StandardMaterial>>,
    images: Res<'w, Assets<Image>>,
}

#[derive(SystemParam)]
pub(super) struct Changes<'w, 's> {
    all: Query<'w, 's, Entity, With<Mesh3d>>,
    ticks: Query<'w, 's, Ticks>,
    rarely_touched: Query<'w, 's, Entity, (With<Mesh3d>, RarelyTouched)>,
    no_mesh: RemovedComponents<'w, 's, Mesh3d>,
    no_material: RemovedComponents<'w, 's, Standard>,
    no_stand_in: RemovedComponents<'w, 's, VoxlightMaterial>,
    no_range: RemovedComponents<'w, 's, VisibilityRange>,
    not_ignored: RemovedComponents<'w, 's, VoxlightIgnore>,
    meshes: MessageReader<'w, 's, AssetEvent<Mesh>>,
    materials: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    images: MessageReader<'w, 's, AssetEvent<Image>>,
}

impl Changes<'_, '_> {
    fn list_entities(&mut self, list: &mut Vec<Entity>) {
        list.extend(self.no_mesh.read().chain(self.no_material.read()));
        list.extend(self.no_stand_in.read().chain(self.no_range.read()));
        list.extend(self.not_ignored.read().chain(&self.rarely_touched));
        // All of these components are in tables, so the query is dense.
        for (entities, transform, visibility, mesh, material) in
            self.ticks.contiguous_iter().into_iter().flatten()
        {
            list_changed(entities, &transform, list);
            list_changed(entities, &visibility, list);
            list_changed(entities, &mesh, list);
            material.iter().for_each(|material| list_changed(entities, material, list));
        }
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

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    sources: Extract<Sources<'static, 'static>>,
    mut changes: Extract<Changes<'static, 'static>>,
    default_sampler: Res<DefaultImageSamplerDescriptor>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let meshes = MeshAssets { assets: &sources.meshes, kept: &sources.kept_meshes };
    let materials =
        MaterialAssets(&sources.materials, ImageAssets(&sources.images, &default_sampler));
    let [changed_meshes, gone_meshes] = sort_events(&mut changes.meshes);
    let [mut changed_materials, gone_materials] = sort_events(&mut changes.materials);

    let mut stale = Vec::new();
    if !changed_meshes.is_empty() || !changed_materials.is_empty() {
        stale.extend(scene.instances.waiting.drain());
    }
    changed_meshes.iter().for_each(|&id| scene.meshes.update(&mut scene.gi, meshes, id));
    changes.images.read().for_each(|event| scene.images.note(event));
    let lighting = (&mut scene.gi, &mut scene.images);
    scene.materials.update(lighting, materials, &mut changed_materials, scene.exposure);

    if !std::mem::replace(&mut scene.instances.has_seen_all, true) {
        stale.extend(&changes.all);
    }
    changes.list_entities(&mut stale);
    stale.into_iter().for_each(|entity| scene.refresh(entity, &sources, meshes, materials));
    scene.pose(&sources, meshes);

    // An asset can be removed while an entity still shows it.
    for id in gone_meshes {
        if !scene.meshes.remove(&mut scene.gi, id) {
            scene.instances.evict(&mut scene.gi, |look| look.mesh == id);
            scene.meshes.remove(&mut scene.gi, id);
        }
    }
    for id in gone_materials {
        if !scene.materials.remove(&mut scene.gi, id) {
            scene.instances.evict(&mut scene.gi, |look| look.material == id);
            scene.materials.remove(&mut scene.gi, id);
        }
    }
}

impl LitScene {
    /// Makes an entity's instance, or lack of one, agree with the main world.
    fn refresh(
        &mut self,
        entity: Entity,
        sources: &Sources,
        meshes: MeshAssets,
        materials: MaterialAssets,
    ) {
        let (gi, instances) = (&mut self.gi, &mut self.instances);
        let body = sources.bodies.get(entity).ok();
        let wanted =
            body.and_then(|body| Some((body.look()?, body.transform.affine().as_daffine3())));
        // `pose` places those that are posed.
        if let (Some(&(id, look)), Some((wanted, transform))) =
            (instances.placed.get(&entity), wanted)
            && look == wanted
            && (look.is_posed || gi.set_transform(id, transform).is_ok())
        {
            return;
        }
        instances.remove(gi, entity);
        let Some((look, transform)) = wanted else { return };
        let mut place = || {
            let material = self.materials.get((gi, &mut self.images), materials, look.material)?;
            let mesh = self.meshes.get(gi, meshes, look.mesh)?;
            or_warn!(gi.add_instance(mesh.id, material, transform), "An entity is left out")
        };
        if let Some(id) = place() {
            instances.placed.insert(entity, (id, look));
            instances.posed.extend(look.is_posed.then_some(entity));
        } else {
            instances.waiting.insert(entity);
        }
    }

    /// Joints are entities of their own, so every pose is read in every frame.
    fn pose(&mut self, sources: &Sources, meshes: MeshAssets) {
        let (gi, Instances { placed, posed, pose, .. }) = (&mut self.gi, &mut self.instances);
        for &entity in posed.iter() {
            let (id, look) = placed[&entity];
            let (Some(mesh), Ok(body)) =
                (self.meshes.get(gi, meshes, look.mesh), sources.bodies.get(entity))
            else {
                continue;
            };
            sources.rigs.read(entity, mesh.has_skin, pose);
            let transform = match pose.joints.is_empty() {
                true => body.transform.affine().as_daffine3(),
                false => DAffine3::IDENTITY,
            };
            let posed = if mesh.is_deformable { gi.set_pose(id, pose) } else { Ok(()) };
            or_warn!(posed.and_then(|()| gi.set_transform(id, transform)), "A pose is ignored");
        }
    }
}

impl Instances {
    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    fn remove(&mut self, gi: &mut Gi, entity: Entity) {
        self.waiting.remove(&entity);
        self.posed.remove(&entity);
        // The identifier is kept nowhere else, so this cannot fail.
        if let Some((instance, _)) = self.placed.remove(&entity) {
            _ = gi.remove_instance(instance);
        }
    }

    /// Takes out the instances that have lost an asset, until there is a new one.
    fn evict(&mut self, gi: &mut Gi, has_lost: impl Fn(&Look) -> bool) {
        let lost = self.placed.iter().filter(|(_, (_, look))| has_lost(look));
        for entity in Vec::from_iter(lost.map(|(&entity, _)| entity)) {
            self.remove(gi, entity);
            self.waiting.insert(entity);
        }
    }
}

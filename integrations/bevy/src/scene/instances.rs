//! Follows the entities that have meshes. Only those that change cost more than a look at their ticks.

use bevy::asset::UntypedAssetId;
use bevy::camera::visibility::{RenderLayers, VisibilityRange};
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
use voxlight::gi::{Gi, InstanceControls, InstanceId, Role};
use voxlight::scene::Pose;

use super::images::ImageAssets;
use super::materials::MaterialAssets;
use super::pose::Rigs;
use super::roles::{RoleChanges, Roles};
use super::{Illumination, LitScene};
use crate::diagnostics::Timings;
use crate::stand_ins::{StandIn, StandInEvent, StandIns};
use crate::{VoxlightMaterial, VoxlightRole, or_warn};

type Standard = MeshMaterial3d<StandardMaterial>;

/// What an instance cannot change without being made anew.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    mesh: AssetId<Mesh>,
    material: UntypedAssetId,
    is_posed: bool,
}

#[derive(Default)]
pub(super) struct Instances {
    placed: EntityHashMap<(InstanceId, Look)>,
    /// Those of `placed` that have a skin or morph weights, and room for the pose of one.
    posed: EntityHashSet,
    pose: Pose,
    /// Entities that lack a usable mesh, material or transform.
    waiting: EntityHashSet,
    /// Entities that would count, but have no material of a known type. They are to be reported.
    pub strangers: Vec<Entity>,
    /// Those that all entities have been checked against.
    layers: Option<RenderLayers>,
}

#[derive(QueryData)]
struct Body {
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    mesh: &'static Mesh3d,
    chosen: Option<&'static VoxlightMaterial>,
    standard: Option<&'static Standard>,
    stand_in: Option<&'static StandIn>,
    range: Option<&'static VisibilityRange>,
    has_skin: Has<SkinnedMesh>,
    has_morphs: Has<MeshMorphWeights>,
}

impl BodyItem<'_, '_> {
    /// Of several levels of detail, the nearest goes in.
    fn is_shown(&self) -> bool {
        self.visibility.get() && self.range.is_none_or(|range| range.start_margin.start <= 0.0)
    }

    fn look(&self) -> Option<Look> {
        let standard = self.chosen.map(|it| it.0.id()).or(self.standard.map(|it| it.id()));
        Some(Look {
            mesh: self.mesh.id(),
            material: standard.map(AssetId::untyped).or(self.stand_in.map(|it| it.0))?,
            is_posed: self.has_skin || self.has_morphs,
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
    Changed<VoxlightMaterial>,
    Changed<StandIn>,
    Changed<VisibilityRange>,
    Added<SkinnedMesh>,
    Added<MeshMorphWeights>,
)>;

#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    bodies: Query<'w, 's, Body>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
    roles: Roles<'w, 's>,
    rigs: Rigs<'w, 's>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Res<'w, Assets<StandardMaterial>>,
    stand_ins: Res<'w, StandIns>,
    images: Res<'w, Assets<Image>>,
}

impl Sources<'_, '_> {
    /// `None` if the mesh stays out of the voxels.
    fn controls(&self, entity: Entity, layers: &RenderLayers) -> Option<InstanceControls> {
        let part = self.roles.of(entity, layers)?;
        let mut controls = InstanceControls::default();
        controls.emission = part.strength;
        controls.role = match part.role {
            Some(VoxlightRole::Receives) => return None,
            None if self.roles.casts_no_shadow(entity) => return None,
            Some(VoxlightRole::Blocks) => Role::Blocks,
            Some(VoxlightRole::Bounces) | None => Role::Bounces,
        };
        Some(controls)
    }
}

#[derive(SystemParam)]
pub(super) struct Changes<'w, 's> {
    all: Query<'w, 's, Entity, With<Mesh3d>>,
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
    images: MessageReader<'w, 's, AssetEvent<Image>>,
}

impl Changes<'_, '_> {
    fn list_entities(&mut self, moved: &mut Vec<Entity>, stale: &mut Vec<Entity>) {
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

    /// As [`sort_events`], for materials of every type.
    fn sort_materials(&mut self) -> [Vec<UntypedAssetId>; 2] {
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

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    sources: Extract<Sources<'static, 'static>>,
    mut changes: Extract<Changes<'static, 'static>>,
    default_sampler: Res<DefaultImageSamplerDescriptor>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let materials = MaterialAssets {
        standard: &sources.materials,
        stand_ins: &sources.stand_ins,
        images: ImageAssets(&sources.images, &default_sampler),
    };
    let [changed_meshes, gone_meshes] = sort_events(&mut changes.meshes);
    let [mut changed_materials, gone_materials] = changes.sort_materials();

    changed_meshes.iter().for_each(|&id| scene.meshes.update(&mut scene.gi, &sources.meshes, id));
    let has_new_meshes = scene.meshes.add_arrived(&mut scene.gi) || !changed_meshes.is_empty();
    let (mut moved, mut stale) = (Vec::new(), Vec::new());
    if has_new_meshes || !changed_materials.is_empty() {
        stale.extend(scene.instances.waiting.drain());
    }
    changes.images.read().for_each(|event| scene.images.note(event));
    let lighting = (&mut scene.gi, &mut scene.images);
    scene.materials.update(lighting, materials, &mut changed_materials, scene.exposure);

    if scene.instances.layers.as_ref() != Some(&scene.cameras.layers) {
        scene.instances.layers = Some(scene.cameras.layers.clone());
        stale.extend(&changes.all);
    }
    changes.list_entities(&mut moved, &mut stale);
    stale.extend(moved.into_iter().filter(|&entity| !scene.follow_move(entity, &sources)));
    stale.sort_unstable();
    stale.dedup();
    stale.into_iter().for_each(|entity| scene.refresh(entity, &sources, materials));
    scene.pose(&sources);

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
    /// False if that is not all that the entity needs.
    fn follow_move(&mut self, entity: Entity, sources: &Sources) -> bool {
        match (self.instances.placed.get(&entity), sources.transforms.get(entity)) {
            // `pose` places those that are posed.
            (Some(&(id, look)), Ok(transform)) => {
                look.is_posed || self.gi.set_transform(id, transform.affine().as_daffine3()).is_ok()
            }
            _ => !self.instances.waiting.contains(&entity),
        }
    }

    /// Makes an entity's instance, or lack of one, agree with the main world.
    fn refresh(&mut self, entity: Entity, sources: &Sources, materials: MaterialAssets) {
        let body = sources.bodies.get(entity).ok().filter(BodyItem::is_shown);
        let wanted = body.and_then(|body| {
            let (controls, look) = (sources.controls(entity, &self.cameras.layers)?, body.look());
            self.instances.strangers.extend(look.is_none().then_some(entity));
            Some((look?, controls, body.transform.affine().as_daffine3()))
        });
        let Some((look, controls, transform)) = wanted else {
            return self.instances.remove(&mut self.gi, entity);
        };
        let kept = self.instances.placed.get(&entity).copied().filter(|(_, old)| *old == look);
        let kept = kept.filter(|_| self.follow_move(entity, sources)).map(|(id, _)| id);
        let (gi, instances) = (&mut self.gi, &mut self.instances);
        let placed = kept.or_else(|| {
            instances.remove(gi, entity);
            let material = self.materials.get((gi, &mut self.images), materials, look.material)?;
            let mesh = self.meshes.get(gi, &sources.meshes, look.mesh)?;
            or_warn!(gi.add_instance(mesh.id, material, transform), "An entity is left out")
        });
        if let Some(id) = placed {
            instances.placed.insert(entity, (id, look));
            instances.posed.extend(look.is_posed.then_some(entity));
            or_warn!(gi.set_instance_controls(id, controls), "A VoxlightStrength is ignored");
        } else {
            instances.waiting.insert(entity);
        }
    }

    /// Joints are entities of their own, so every pose is read in every frame.
    fn pose(&mut self, sources: &Sources) {
        let (gi, Instances { placed, posed, pose, .. }) = (&mut self.gi, &mut self.instances);
        for &entity in posed.iter() {
            let (id, look) = placed[&entity];
            let (Some(mesh), Ok(transform)) =
                (self.meshes.get(gi, &sources.meshes, look.mesh), sources.transforms.get(entity))
            else {
                continue;
            };
            sources.rigs.read(entity, mesh.has_skin, pose);
            let transform = match pose.joints.is_empty() {
                true => transform.affine().as_daffine3(),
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

//! Follows the entities that have meshes.

use bevy::asset::UntypedAssetId;
use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::DAffine3;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::SkinUniforms;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::render_resource::DefaultImageSamplerDescriptor;
use bevy::render::renderer::PendingCommandBuffers;
use voxlight::gi::{Gi, InstanceControls, InstanceId, Role};
use voxlight::scene::Pose;

use super::backlog::Backlog;
use super::budget::cost;
use super::changes::Changes;
use super::images::ImageAssets;
use super::materials::MaterialAssets;
use super::pose::Rigs;
use super::roles::Roles;
use super::{Illumination, LitScene};
use crate::diagnostics::Timings;
use crate::runner::Runner;
use crate::stand_ins::{StandIn, StandIns};
use crate::{VoxlightMaterial, VoxlightRole, or_warn};

pub(super) type Standard = MeshMaterial3d<StandardMaterial>;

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
    waiting: EntityHashMap<Look>,
    pub backlog: Backlog,
    /// Assets that have been dropped, and that the voxels still have.
    gone: HashSet<UntypedAssetId>,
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

pub(super) fn follow(
    mut illumination: ResMut<Illumination>,
    sources: Extract<Sources<'static, 'static>>,
    mut changes: Extract<Changes<'static, 'static>>,
    (default_sampler, slabs): (Res<DefaultImageSamplerDescriptor>, Res<MeshAllocatorSettings>),
    (mut runner, mut pending): (ResMut<Runner>, ResMut<PendingCommandBuffers>),
    drawn_skins: Res<SkinUniforms>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = &mut illumination.scene else { return };
    let materials = MaterialAssets {
        standard: &sources.materials,
        stand_ins: &sources.stand_ins,
        images: ImageAssets(&sources.images, &default_sampler),
    };
    scene.follow_assets(&mut changes, (&sources.meshes, materials), (&mut runner, &mut pending));

    let (mut moved, mut stale) = (Vec::new(), Vec::new());
    if scene.instances.layers.as_ref() != Some(&scene.cameras.layers) {
        scene.instances.layers = Some(scene.cameras.layers.clone());
        stale.extend(&changes.all);
    }
    changes.list_entities(&mut moved, &mut stale);
    stale.extend(moved.into_iter().filter(|&entity| !scene.follow_move(entity, &sources)));
    stale.into_iter().for_each(|it| scene.instances.note(it, sources.bodies.contains(it)));
    while let Some(entity) = scene.instances.backlog.next(&mut scene.budgets.entities) {
        scene.refresh(entity, &sources, materials);
    }
    scene.instances.backlog.end_frame();
    scene.pose(&sources, &drawn_skins);
    scene.remove_gone_assets();
    scene.meshes.copy(&sources.meshes, &slabs, &mut scene.budgets.assets);
    scene.meshes.hand_over(&scene.gi, &runner, &timings);
}

impl LitScene {
    /// Follows the assets that have changed or arrived, and notes those that have gone.
    fn follow_assets(
        &mut self,
        changes: &mut Changes,
        (meshes, materials): (&Assets<Mesh>, MaterialAssets),
        renderer: (&mut Runner, &mut PendingCommandBuffers),
    ) {
        let [changed_meshes, gone_meshes] = changes.sort_meshes();
        let [mut changed_materials, gone_materials] = changes.sort_materials();
        let (gi, budget, gone) = (&mut self.gi, &mut self.budgets.assets, &mut self.instances.gone);
        changed_meshes.iter().for_each(|&id| self.meshes.update(gi, (id, meshes), budget));
        let changed = changed_meshes.into_iter().map(AssetId::untyped);
        let mut changed = HashSet::from_iter(changed.chain(changed_materials.iter().copied()));
        changed.iter().for_each(|id| _ = gone.remove(id));
        gone.extend(gone_meshes.into_iter().map(AssetId::untyped).chain(gone_materials));
        let arrived = self.meshes.add_arrived(gi, renderer, budget);
        changed.extend(arrived.into_iter().map(AssetId::untyped));
        self.instances.wake(&changed);
        changes.images.read().for_each(|event| self.images.note(event));
        let lighting = (gi, &mut self.images, budget);
        self.materials.update(lighting, materials, &mut changed_materials, self.exposure);
    }

    /// False if that is not all that the entity needs.
    fn follow_move(&mut self, entity: Entity, sources: &Sources) -> bool {
        match (self.instances.placed.get(&entity), sources.transforms.get(entity)) {
            // `pose` places those that are posed.
            (Some(&(id, look)), Ok(transform)) => {
                look.is_posed || self.gi.set_transform(id, transform.affine().as_daffine3()).is_ok()
            }
            _ => !self.instances.waiting.contains_key(&entity),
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
        let Self { gi, instances, budgets, .. } = self;
        let mesh = self.meshes.get(gi, (look.mesh, &sources.meshes), &mut budgets.assets);
        let placed = kept.or_else(|| {
            // Its old mesh keeps the light out until the new one has come.
            if mesh.is_none() && self.meshes.is_coming(look.mesh) {
                return None;
            }
            instances.remove(gi, entity);
            let (mesh, lighting) = (mesh?, (&mut *gi, &mut self.images, &mut budgets.entities));
            let material = self.materials.get(lighting, materials, look.material)?;
            or_warn!(gi.add_instance(mesh, material, transform), "An entity is left out")
        });
        if let Some(id) = placed {
            instances.waiting.remove(&entity);
            instances.placed.insert(entity, (id, look));
            instances.posed.extend(look.is_posed.then_some(entity));
            or_warn!(gi.set_instance_controls(id, controls), "A VoxlightStrength is ignored");
        } else {
            instances.waiting.insert(entity, look);
        }
    }

    /// Frees them once their instances have had their turn.
    fn remove_gone_assets(&mut self) {
        let Self { gi, instances, meshes, materials, budgets, .. } = self;
        if instances.gone.is_empty() || !instances.backlog.placed.is_empty() {
            return;
        }
        // Until a new mesh has come, an instance may need the assets that it had before.
        let (mut gone, may_evict) = (std::mem::take(&mut instances.gone), !meshes.is_behind());
        gone.retain(|&id| {
            let mut stays = |gi: &mut Gi| match id.try_typed() {
                Ok(mesh) => !meshes.remove(gi, mesh),
                Err(_) => !materials.remove(gi, id),
            };
            if !budgets.entities.spend(cost::MATERIAL) {
                return true;
            }
            // An asset can be removed while an entity still shows it.
            if stays(gi) && may_evict {
                instances.evict(gi, |look| [look.mesh.untyped(), look.material].contains(&id));
            }
            stays(gi)
        });
        instances.gone = gone;
    }

    /// Joints are entities of their own, so every pose is read in every frame.
    fn pose(&mut self, sources: &Sources, drawn_skins: &SkinUniforms) {
        let (gi, Instances { placed, posed, pose, .. }) = (&mut self.gi, &mut self.instances);
        for &entity in posed.iter() {
            let (id, look) = placed[&entity];
            let (Some((_, mesh)), Ok(transform)) =
                (self.meshes.find(look.mesh), sources.transforms.get(entity))
            else {
                continue;
            };
            sources.rigs.read(entity, mesh.has_skin, drawn_skins, pose);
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

    /// Has an entity refreshed. One that has gone with no instance is forgotten at once.
    fn note(&mut self, entity: Entity, has_body: bool) {
        if self.placed.contains_key(&entity) {
            self.backlog.placed.insert(entity);
        } else if has_body {
            self.backlog.unplaced.insert(entity);
        } else {
            self.backlog.unplaced.swap_remove(&entity);
            self.waiting.remove(&entity);
        }
    }

    /// Has the entities refreshed that wait for one of these assets.
    fn wake(&mut self, assets: &HashSet<UntypedAssetId>) {
        if assets.is_empty() {
            return;
        }
        let woken = (self.waiting).extract_if(|_, look| {
            assets.contains(&look.mesh.untyped()) || assets.contains(&look.material)
        });
        Vec::from_iter(woken).into_iter().for_each(|(entity, _)| self.note(entity, true));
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
            self.note(entity, true);
        }
    }
}

//! Materials of other types, as the `StandardMaterial`s that stand in for them in the voxels.

use std::any::TypeId;

use bevy::asset::UntypedAssetId;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::shader::ShaderRef;

/// Has the meshes of one material type block, bounce and emit light.
///
/// `VoxlightMaterialPlugin::<ExtendedMaterial<StandardMaterial, Moss>>::default()` uses the base
/// material. For any other type, say what it looks like with [`Self::new`].
pub struct VoxlightMaterialPlugin<M: Material> {
    describe: fn(&M) -> StandardMaterial,
}

impl<M: Material> VoxlightMaterialPlugin<M> {
    /// `describe` is called when a material is added or changed. The material's own `alpha_mode`
    /// replaces the one that it returns.
    pub fn new(describe: fn(&M) -> StandardMaterial) -> Self {
        Self { describe }
    }
}

impl<E: MaterialExtension> Default
    for VoxlightMaterialPlugin<ExtendedMaterial<StandardMaterial, E>>
{
    fn default() -> Self {
        Self::new(|material| material.base.clone())
    }
}

impl<M: Material> Plugin for VoxlightMaterialPlugin<M> {
    fn build(&self, app: &mut App) {
        let describe = self.describe;
        let systems = ((move || describe).pipe(follow_assets::<M>), follow_entities::<M>);
        init(app);
        app.add_systems(Last, systems.run_if(resource_exists::<Assets<M>>));

        let (name, is_own) = (M::short_type_path(), |shader| !matches!(shader, ShaderRef::Default));
        if M::enable_prepass() && is_own(M::vertex_shader()) && !is_own(M::prepass_vertex_shader())
        {
            warn!(
                "{name} has a vertex shader but no prepass_vertex_shader. If it moves vertices, \
                 Voxlight cameras will show holes where the prepass has drawn them unmoved"
            );
        }
    }
}

pub(crate) fn init(app: &mut App) {
    app.init_resource::<StandIns>().add_message::<StandInEvent>();
}

#[derive(Resource, Default, Deref)]
pub(crate) struct StandIns(HashMap<UntypedAssetId, StandardMaterial>);

#[derive(Message)]
pub(crate) enum StandInEvent {
    Changed(UntypedAssetId),
    Gone(UntypedAssetId),
}

/// An entity's material, which is one of [`StandIns`].
#[derive(Component)]
pub(crate) struct StandIn(pub UntypedAssetId);

fn follow_assets<M: Material>(
    In(describe): In<fn(&M) -> StandardMaterial>,
    mut events: MessageReader<AssetEvent<M>>,
    assets: Res<Assets<M>>,
    (mut stand_ins, mut changes): (ResMut<StandIns>, MessageWriter<StandInEvent>),
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let Some(material) = assets.get(id) else { continue };
                let alpha_mode = material.alpha_mode();
                stand_ins
                    .0
                    .insert(id.into(), StandardMaterial { alpha_mode, ..describe(material) });
                changes.write(StandInEvent::Changed(id.into()));
            }
            AssetEvent::Unused { id } => {
                stand_ins.0.remove(&id.untyped());
                changes.write(StandInEvent::Gone(id.into()));
            }
            _ => {}
        }
    }
}

fn follow_entities<M: Material>(
    mut commands: Commands,
    changed: Query<(Entity, &MeshMaterial3d<M>), Changed<MeshMaterial3d<M>>>,
    mut removed: RemovedComponents<MeshMaterial3d<M>>,
) {
    for entity in removed.read() {
        // It may have been given a material of another type in the same frame.
        commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
            if entity.get::<StandIn>().is_some_and(|own| own.0.type_id() == TypeId::of::<M>()) {
                entity.remove::<StandIn>();
            }
        });
    }
    for (entity, material) in &changed {
        commands.entity(entity).try_insert(StandIn(material.id().untyped()));
    }
}

//! Spawns a glTF file with shadows on its lights and all its animations playing.

use bevy::prelude::*;

/// The file to show.
#[derive(Resource)]
pub struct GltfFile(pub Handle<Gltf>);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn, play).run_if(resource_exists::<GltfFile>))
        .add_systems(Update, cast_shadows);
}

fn spawn(
    mut commands: Commands,
    (file, files): (Res<GltfFile>, Res<Assets<Gltf>>),
    mut is_spawned: Local<bool>,
) {
    if let Some(gltf) = files.get(&file.0)
        && !std::mem::replace(&mut *is_spawned, true)
        && let Some(scene) = gltf.default_scene.as_ref().or(gltf.scenes.first())
    {
        commands.spawn(WorldAssetRoot(scene.clone()));
    }
}

fn play(
    mut commands: Commands,
    (file, files): (Res<GltfFile>, Res<Assets<Gltf>>),
    mut players: Query<(Entity, &mut AnimationPlayer), Added<AnimationPlayer>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    let Some(gltf) = files.get(&file.0) else { return };
    for (entity, mut player) in &mut players {
        let (graph, clips) = AnimationGraph::from_clips(gltf.animations.clone());
        clips.into_iter().for_each(|clip| _ = player.play(clip).repeat());
        commands.entity(entity).insert(AnimationGraphHandle(graphs.add(graph)));
    }
}

/// The voxels always cast shadows, so direct light should too.
fn cast_shadows(
    mut suns: Query<&mut DirectionalLight, Added<DirectionalLight>>,
    mut points: Query<&mut PointLight, Added<PointLight>>,
    mut spots: Query<&mut SpotLight, Added<SpotLight>>,
) {
    suns.iter_mut().for_each(|mut light| light.shadow_maps_enabled = true);
    points.iter_mut().for_each(|mut light| light.shadow_maps_enabled = true);
    spots.iter_mut().for_each(|mut light| light.shadow_maps_enabled = true);
}

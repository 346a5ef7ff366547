//! Lends a camera the prepasses that it lacks, and takes them back with its [`Voxlight`].

use std::marker::PhantomData;

use bevy::core_pipeline::prepass::{
    BackgroundMotionVectorsPipelineId, DepthPrepass, MotionVectorPrepass, NormalPrepass,
};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::{Unsupported, Voxlight};

pub(crate) fn plugin(app: &mut App) {
    let supported = not(resource_exists::<Unsupported>);
    // Lighting does without motion vectors, so an app may take those off again.
    let lending = (
        lend::<DepthPrepass, ()>,
        lend::<NormalPrepass, ()>,
        lend::<MotionVectorPrepass, Without<Lent<MotionVectorPrepass>>>,
    );
    let taking =
        (take_back::<DepthPrepass>, take_back::<NormalPrepass>, take_back::<MotionVectorPrepass>);
    app.add_systems(Last, (lending.run_if(supported), taking));
    app.sub_app_mut(RenderApp)
        .add_systems(Render, forget_background.in_set(RenderSystems::PrepareViews));
}

/// When the prepass was lent. If the app inserts it again, it is the app's.
#[derive(Component)]
struct Lent<Prepass: Component>(Option<Tick>, PhantomData<Prepass>);

fn lend<Prepass: Component + Default, Filter: QueryFilter>(
    mut commands: Commands,
    cameras: Query<Entity, (With<Voxlight>, Without<Prepass>, Filter)>,
) {
    for camera in &cameras {
        commands.entity(camera).queue_silenced(|mut camera: EntityWorldMut| {
            let ticks = camera.insert(Prepass::default()).get_change_ticks::<Prepass>();
            camera.insert(Lent::<Prepass>(ticks.map(|ticks| ticks.changed), PhantomData));
        });
    }
}

fn take_back<Prepass: Component>(
    mut commands: Commands,
    cameras: Query<Entity, (With<Lent<Prepass>>, Without<Voxlight>)>,
) {
    for camera in &cameras {
        commands.entity(camera).queue_silenced(|mut camera: EntityWorldMut| {
            let lent = camera.take::<Lent<Prepass>>().and_then(|lent| lent.0);
            let changed = camera.get_change_ticks::<Prepass>().map(|ticks| ticks.changed);
            if lent == changed && !is_required::<Prepass>(&camera) {
                camera.remove::<Prepass>();
            }
        });
    }
}

/// Whether another component needs it, as temporal anti-aliasing does.
fn is_required<Prepass: Component>(camera: &EntityWorldMut) -> bool {
    let components = camera.world().components();
    let others = camera.archetype().iter_components().filter_map(|id| components.get_info(id));
    let mut required = others.flat_map(|other| other.required_components().iter_ids());
    required.any(|id| Some(id) == components.component_id::<Prepass>())
}

/// Bevy leaves this on a view that has lost its motion vectors, and then draws with it in a prepass
/// that has no target for them.
fn forget_background(
    mut commands: Commands,
    views: Query<Entity, (With<BackgroundMotionVectorsPipelineId>, Without<MotionVectorPrepass>)>,
) {
    for view in &views {
        commands.entity(view).remove::<BackgroundMotionVectorsPipelineId>();
    }
}

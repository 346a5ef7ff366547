//! Puts a view's light where Bevy binds its transmission texture, which only the transmissive pass
//! reads. A view that has such a pass gets a second bind group for it, whose texture has what is behind
//! the glass in mip 0, as Bevy expects, and the froxels in mip 1.

use bevy::core_pipeline::core_3d::main_transparent_pass_3d;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::pbr::{
    MeshViewBindGroup, Transmissive3d, ViewTransmissionTexture, main_transmissive_pass_3d,
    prepare_mesh_view_bind_groups,
};
use bevy::prelude::*;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::render_resource::{Sampler, Texture, TextureView};
use bevy::render::renderer::{CurrentView, RenderDevice};
use bevy::render::view::ExtractedView;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

use crate::diagnostics::Timings;
use crate::scene::Illumination;
use crate::view::{BetweenPasses, Shared};

pub(super) fn plugin(app: &mut App) {
    use RenderSystems::{Prepare, PrepareBindGroups, PrepareResources};
    let binding = (
        withdraw_light.before(PrepareResources),
        offer_light.after(PrepareResources).before(PrepareBindGroups),
        bind_twice.after(PrepareBindGroups).run_if(any_with_component::<UnboundLight>),
    );
    let swapping = (
        swap_groups.after(BetweenPasses).before(main_transmissive_pass_3d),
        swap_groups.after(main_transmissive_pass_3d).before(main_transparent_pass_3d),
    );
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<FirstMipSampler>()
        .add_systems(Render, binding.in_set(Prepare))
        .add_systems(Core3d, swapping.in_set(Core3dSystems::MainPass));
}

#[derive(Resource)]
struct FirstMipSampler(Sampler);

impl FromWorld for FirstMipSampler {
    fn from_world(world: &mut World) -> Self {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler =
            wgpu::SamplerDescriptor { mag_filter, min_filter, lod_max_clamp: 0.0, ..default() };
        Self(world.resource::<RenderDevice>().create_sampler(&sampler))
    }
}

/// The light of a view whose binding Bevy needs in this frame.
#[derive(Component)]
struct UnboundLight(ViewTransmissionTexture);

/// The one of a view's two bind groups that is not in use.
#[derive(Component)]
struct SpareGroup(MeshViewBindGroup);

/// Marks a view whose `ViewTransmissionTexture` is not all Bevy's.
#[derive(Component)]
struct Replaced;

type Bound<'a> = (Entity, &'a ExtractedView, Option<&'a ViewTransmissionTexture>);

/// Bevy leaves its own texture in place from frame to frame, so ours must not stay.
fn withdraw_light(mut commands: Commands, views: Query<Entity, With<Replaced>>) {
    for view in &views {
        commands.entity(view).remove::<(Replaced, SpareGroup, ViewTransmissionTexture)>();
    }
}

fn offer_light(
    mut commands: Commands,
    views: Query<Bound, With<Camera3d>>,
    illumination: Res<Illumination>,
    phases: Res<ViewSortedRenderPhases<Transmissive3d>>,
    sampler: Res<FirstMipSampler>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let Some(scene) = illumination.scene.as_ref().filter(|scene| scene.is_lit()) else { return };
    for (entity, view, bevys) in &views {
        let Some(lit) = scene.views.get(&entity) else { continue };
        let Some(published) = lit.targets.as_ref().and_then(|it| it.published.as_ref()) else {
            continue;
        };
        let binding = |texture: &Texture, view: &TextureView| ViewTransmissionTexture {
            texture: texture.clone(),
            view: view.clone(),
            sampler: sampler.0.clone(),
        };
        let light = binding(&published.texture, &published.view);
        let phase = phases.get(&view.retained_view_entity);
        if phase.is_none_or(|phase| phase.items.is_empty()) {
            commands.entity(entity).insert((Replaced, light));
            continue;
        }
        commands.entity(entity).insert((Replaced, UnboundLight(light)));
        if let Some(backdrop) = &lit.backdrop {
            // Bevy copies its picture into `texture`, which must have the picture's format.
            let copied = bevys.filter(|_| backdrop.is_blitted()).map(|bevys| &bevys.texture);
            let Shared { texture, view, .. } = &backdrop.shared;
            commands.entity(entity).insert(binding(copied.unwrap_or(texture), view));
        }
    }
}

/// Sets aside the groups that Bevy has made, and has it make them again with the light.
fn bind_twice(world: &mut World, views: &mut QueryState<Entity, With<UnboundLight>>) -> Result {
    let mut displaced = Vec::new();
    for entity in Vec::from_iter(views.iter(world)) {
        let mut view = world.entity_mut(entity);
        displaced.push((entity, view.take::<ViewTransmissionTexture>()));
        if let (Some(UnboundLight(light)), Some(group)) = (view.take(), view.take()) {
            view.insert((light, SpareGroup(group)));
        }
    }
    world.run_system_cached(prepare_mesh_view_bind_groups)?;
    for (entity, texture) in displaced {
        if let Some(texture) = texture {
            world.entity_mut(entity).insert(texture);
        }
    }
    Ok(())
}

fn swap_groups(
    current: Res<CurrentView>,
    mut views: Query<(&mut MeshViewBindGroup, &mut SpareGroup)>,
) {
    if let Ok((mut group, mut spare)) = views.get_mut(current.0) {
        std::mem::swap(&mut *group, &mut spare.0);
    }
}

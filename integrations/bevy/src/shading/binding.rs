//! Puts a view's light where Bevy binds its transmission texture, which only the transmissive pass
//! reads. A view that has such a pass gets a second bind group for it.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::pbr::{
    MeshViewBindGroup, Transmissive3d, ViewTransmissionTexture, main_transmissive_pass_3d,
    prepare_mesh_view_bind_groups,
};
use bevy::prelude::*;
use bevy::render::render_phase::ViewSortedRenderPhases;
use bevy::render::renderer::CurrentView;
use bevy::render::texture::FallbackImageZero;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::diagnostics::Timings;
use crate::scene::Illumination;

pub(super) fn plugin(app: &mut App) {
    use RenderSystems::{Prepare, PrepareBindGroups, PrepareResources};
    let binding = (
        offer_light.after(PrepareResources).before(PrepareBindGroups),
        bind_twice.after(PrepareBindGroups).run_if(any_with_component::<UnboundLight>),
    );
    let swapping = (
        swap_groups.after(main_opaque_pass_3d).before(main_transmissive_pass_3d),
        swap_groups.after(main_transmissive_pass_3d).before(main_transparent_pass_3d),
    );
    app.sub_app_mut(RenderApp)
        .add_systems(Render, binding.in_set(Prepare))
        .add_systems(Core3d, swapping.in_set(Core3dSystems::MainPass));
}

/// The light of a view whose binding Bevy needs in this frame.
#[derive(Component)]
struct UnboundLight(ViewTransmissionTexture);

/// The one of a view's two bind groups that is not in use.
#[derive(Component)]
struct SpareGroup(MeshViewBindGroup);

type Bound<'a> = (Entity, &'a ExtractedView, Option<&'a ViewTransmissionTexture>, Has<SpareGroup>);

fn offer_light(
    mut commands: Commands,
    views: Query<Bound, With<Camera3d>>,
    illumination: Res<Illumination>,
    phases: Res<ViewSortedRenderPhases<Transmissive3d>>,
    fallback: Res<FallbackImageZero>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    for (entity, view, bound, has_spare) in &views {
        let light = illumination.scene.as_ref().and_then(|scene| {
            let (texture, view) = scene.views.get(&entity)?.targets.as_ref()?.published.clone()?;
            Some(ViewTransmissionTexture { texture, view, sampler: fallback.sampler.clone() })
        });
        let phase = phases.get(&view.retained_view_entity);
        let transmits = phase.is_some_and(|phase| !phase.items.is_empty());
        // Bevy's own is never a storage texture.
        let holds_light = bound.is_some_and(|bound| {
            bound.texture.usage().contains(wgpu::TextureUsages::STORAGE_BINDING)
        });
        let mut view = commands.entity(entity);
        if has_spare {
            view.remove::<SpareGroup>();
        }
        if holds_light && (transmits || light.is_none()) {
            view.remove::<ViewTransmissionTexture>();
        }
        match light {
            Some(light) if transmits => view.insert(UnboundLight(light)),
            Some(light) => view.insert(light),
            None => continue,
        };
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

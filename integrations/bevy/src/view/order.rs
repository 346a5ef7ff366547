//! The place in Bevy's main pass between its opaque surfaces and all others.

use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::ecs::schedule::{InternedSystemSet, NodeId, ScheduleGraph};
use bevy::pbr::main_transmissive_pass_3d;
use bevy::prelude::*;
use bevy::render::RenderApp;

/// After the opaque pass and the sky, and before the transmissive pass.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BetweenPasses;

/// The atmosphere adds its systems as it finishes, so this cannot be done sooner.
pub(crate) fn finish(app: &mut App) {
    app.sub_app_mut(RenderApp).edit_schedule(Core3d, |schedule| {
        let between = BetweenPasses.after(main_opaque_pass_3d).before(main_transmissive_pass_3d);
        let mut between = between.in_set(Core3dSystems::MainPass);
        for sky in skies(schedule.graph()) {
            between = between.after(sky);
        }
        schedule.configure_sets(between);
    });
}

/// The atmosphere's sky is drawn by a private system. It is known by its place: after the opaque
/// pass, before the transparent one, and in no other order.
fn skies(graph: &ScheduleGraph) -> Vec<InternedSystemSet> {
    let [opaque, transmissive, transparent] = [
        main_opaque_pass_3d.into_system_set().intern(),
        main_transmissive_pass_3d.into_system_set().intern(),
        main_transparent_pass_3d.into_system_set().intern(),
    ];
    let [before, after] =
        [opaque, transparent].map(|set| graph.system_sets.get_key(set).map(NodeId::Set));
    let is_between = |node| {
        let edges = graph.dependency().all_edges().filter(|&(from, to)| from == node || to == node);
        let edges = Vec::from_iter(edges.map(|(from, to)| [from, to].map(Some)));
        edges.len() == 2
            && edges.contains(&[before, Some(node)])
            && edges.contains(&[Some(node), after])
    };
    let systems = graph.systems.iter().filter(|&(key, ..)| is_between(NodeId::System(key)));
    let sets = systems.flat_map(|(_, system, _)| system.default_system_sets());
    sets.filter(|&set| set != transmissive).collect()
}

//! Keys that switch a camera's lighting: G for all of it, then R, O, F and V for reflections,
//! occlusion, fog and variable rates.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

pub fn plugin(app: &mut App) {
    info!("G: global illumination, R: reflections, O: occlusion, F: fog, V: variable rates");
    app.add_systems(
        Update,
        (
            switch::<Voxlight>.run_if(input_just_pressed(KeyCode::KeyG)),
            switch::<VoxlightReflections>.run_if(input_just_pressed(KeyCode::KeyR)),
            switch::<VoxlightOcclusion>.run_if(input_just_pressed(KeyCode::KeyO)),
            switch::<VoxlightFog>.run_if(input_just_pressed(KeyCode::KeyF)),
            switch::<VoxlightRates>.run_if(input_just_pressed(KeyCode::KeyV)),
        ),
    );
}

fn switch<C: Component + Default>(
    mut commands: Commands,
    cameras: Query<(Entity, Has<C>), With<Camera3d>>,
) {
    for (camera, is_on) in &cameras {
        match is_on {
            true => commands.entity(camera).remove::<C>(),
            false => commands.entity(camera).insert(C::default()),
        };
    }
}

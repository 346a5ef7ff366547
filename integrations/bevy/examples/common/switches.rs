//! Keys that switch a camera's lighting: G for all of it, then R, O, F and V for reflections,
//! occlusion, fog and variable rates. Space stops and starts time.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

pub fn plugin(app: &mut App) {
    info!("G: global illumination, R: reflections, O: occlusion, F: fog, V: rates, space: pause");
    app.add_systems(
        Update,
        (
            switch::<Voxlight>.run_if(input_just_pressed(KeyCode::KeyG)),
            switch::<VoxlightReflections>.run_if(input_just_pressed(KeyCode::KeyR)),
            switch::<VoxlightOcclusion>.run_if(input_just_pressed(KeyCode::KeyO)),
            switch::<VoxlightFog>.run_if(input_just_pressed(KeyCode::KeyF)),
            switch::<VoxlightRates>.run_if(input_just_pressed(KeyCode::KeyV)),
            pause.run_if(input_just_pressed(KeyCode::Space)),
        ),
    );
}

fn pause(mut time: ResMut<Time<Virtual>>) {
    if time.is_paused() { time.unpause() } else { time.pause() }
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

//! Plays a glTF file through its own camera and lights.
//!
//! `cargo run --release -p bevy_voxlight --example gltf [FILE [EV100]]`

#[path = "common/gltf_file.rs"]
mod gltf_file;
#[path = "common/switches.rs"]
mod switches;

use std::error::Error;

use bevy::asset::UnapprovedPathMode;
use bevy::camera::{Exposure, Hdr};
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_voxlight::prelude::*;
use gltf_file::GltfFile;

fn main() -> Result<AppExit, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().map_or(Ok("carousel.gltf".into()), std::fs::canonicalize)?;
    let ev100 = arguments.next().map_or(Ok(Exposure::default().ev100), |text| text.parse())?;
    let lighting = (Voxlight::default(), Hdr, Exposure { ev100 });

    let anywhere = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(anywhere), VoxlightPlugin))
        .add_plugins((gltf_file::plugin, switches::plugin))
        .add_observer(
            move |_: On<WorldInstanceReady>,
                  mut commands: Commands,
                  cameras: Query<Entity, With<Camera3d>>| {
                for camera in &cameras {
                    commands.entity(camera).insert(lighting);
                }
                if cameras.is_empty() {
                    let pose = Transform::from_xyz(3.0, 2.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y);
                    commands.spawn((Camera3d::default(), pose, lighting));
                    commands
                        .insert_resource(GlobalAmbientLight { brightness: 2000.0, ..default() });
                }
            },
        );
    let file = GltfFile(app.world().load_asset(path));
    Ok(app.insert_resource(file).run())
}

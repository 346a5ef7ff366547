//! Draws a scene with no window, and prints the median and the worst of each of the plugin's
//! diagnostics over the later half of the frames.
//!
//! `measure SCENE WIDTHxHEIGHT FRAMES [sky=R,G,B] [out=FILE.pfm] [msaa] [deferred] [rates] [effects]
//! [off] [untimed] [cold]`
//!
//! SCENE is a glTF file, whose light values are shown as they are, or `crowd`: 10,000 cubes, of which
//! every hundredth moves, and 50 skinned meshes of 64 joints. `off` leaves the light to Bevy, and
//! `untimed` takes no GPU times. `cold` compiles and loads in the background, as a game does. It counts
//! every frame: those in which kernels compile, and then FRAMES more.

#[path = "../examples/common/gltf_file.rs"]
mod gltf_file;
#[path = "../tests/bevy_app/headless.rs"]
mod headless;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use bevy::asset::UnapprovedPathMode;
use bevy::camera::Exposure;
use bevy::core_pipeline::prepass::DeferredPrepass;
use bevy::diagnostic::DiagnosticsStore;
use bevy::light::{
    CascadeShadowConfig, CascadeShadowConfigBuilder, DirectionalLightShadowMap,
    ShadowFilteringMethod,
};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::diagnostic::RenderDiagnosticsPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_voxlight::prelude::*;
use bevy_voxlight::voxlight::gi::Sky;
use gltf_file::GltfFile;
use headless::Headless;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// By diagnostic, the milliseconds of each frame.
type Times = BTreeMap<String, Vec<f64>>;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [scene, size, frames, options @ ..] = &arguments[..] else {
        return Err("give a scene, a size and a number of frames".into());
    };
    let option = |name: &str| options.iter().find_map(|option| option.strip_prefix(name));
    let (width, height) = size.split_once('x').ok_or("the size is WIDTHxHEIGHT")?;
    let (size, frames) = (UVec2::new(width.parse()?, height.parse()?), frames.parse::<u32>()?);
    let sky = option("sky=").unwrap_or("0,0,0").split(',').map(str::parse);
    let sky: [f32; 3] = sky.collect::<std::result::Result<Vec<_>, _>>()?[..].try_into()?;

    let anywhere = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    let mut app = Headless::new(size, |plugins| {
        let synchronous_pipeline_compilation = option("cold").is_none();
        let render = RenderPlugin { synchronous_pipeline_compilation, ..default() };
        let plugins = plugins.set(anywhere).set(render).add(gltf_file::plugin);
        if option("untimed").is_some() { plugins } else { plugins.add(RenderDiagnosticsPlugin) }
    });
    app.insert_resource(VoxlightSky(Sky::uniform(sky.into())))
        .insert_resource(ClearColor(LinearRgba::from_f32_array_no_alpha(sky).into()))
        .insert_resource(DirectionalLightShadowMap { size: 4096 })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    if option("deferred").is_some() {
        app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }
    let camera = if scene == "crowd" { spawn_crowd(&mut app) } else { load(&mut app, scene)? };

    let (film, unexposed) = (app.film(), Exposure { ev100: -1.2f32.log2() });
    let mut camera = app.world_mut().entity_mut(camera);
    let msaa = option("msaa").map_or(Msaa::Off, |_| Msaa::Sample4);
    camera.insert((film, unexposed, msaa, ShadowFilteringMethod::Hardware2x2, Voxlight::default()));
    if option("deferred").is_some() {
        camera.insert(DeferredPrepass);
    }
    if option("rates").is_some() {
        camera.insert(VoxlightRates { gaze: Some(Vec2::splat(0.5)), adaptive: false, ..default() });
    }
    if option("effects").is_some() {
        camera.insert((VoxlightReflections, VoxlightOcclusion::default(), VoxlightFog::default()));
    }
    if option("off").is_some() {
        camera.remove::<Voxlight>();
    }
    // So that the aspect ratio is worked out for the new target.
    camera.get_mut::<Projection>().into_iter().for_each(|mut lens| lens.set_changed());

    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    let skipped = option("cold").map_or(frames / 2, |_| 0);
    app.run(skipped);
    let mut times = Times::new();
    let is_compiling = |times: &Times| {
        times.get("encoding/elapsed_cpu").and_then(|all| all.last()).is_none_or(|&ms| ms == 0.0)
    };
    while option("cold").is_some() && option("off").is_none() && is_compiling(&times) {
        measure(&mut app, &mut times);
    }
    (skipped..frames).for_each(|_| measure(&mut app, &mut times));
    for (name, mut times) in times {
        times.sort_by(f64::total_cmp);
        println!("{name} {:.4} {:.4}", times[times.len() / 2], times[times.len() - 1]);
    }
    if let Some(path) = option("out=") {
        let pixels = app.read();
        let rows = pixels.chunks(size.x as usize).rev().flat_map(bytemuck::cast_slice::<_, u8>);
        let header = format!("PF\n{width} {height}\n-1\n");
        std::fs::write(path, Vec::from_iter(header.bytes().chain(rows.copied())))?;
    }
    Ok(())
}

fn measure(app: &mut Headless, times: &mut Times) {
    app.run(1);
    for diagnostic in app.world().resource::<DiagnosticsStore>().iter() {
        if let Some(name) = diagnostic.path().as_str().strip_prefix("render/voxlight/") {
            times.entry(name.into()).or_default().extend(diagnostic.value());
        }
    }
}

/// Returns the file's camera. Shadow maps are made sharp, as those of a path tracer are.
fn load(app: &mut Headless, path: &str) -> Result<Entity> {
    let file = app.world().load_asset(std::fs::canonicalize(path)?);
    app.insert_resource(GltfFile(file.clone()));
    loop {
        app.run(1);
        let world = app.world_mut();
        let assets = world.resource::<AssetServer>();
        if assets.load_state(&file).is_failed() {
            return Err("the file did not load".into());
        }
        if world.query::<&Mesh3d>().iter(world).next().is_none() {
            continue;
        }

        let mut suns = world.query::<(&mut DirectionalLight, &mut CascadeShadowConfig)>();
        for (mut sun, mut cascades) in suns.iter_mut(world) {
            (sun.shadow_depth_bias, sun.shadow_normal_bias) = (0.02, 0.3);
            let (first_cascade_far_bound, maximum_distance) = (4.0, 40.0);
            *cascades = CascadeShadowConfigBuilder {
                first_cascade_far_bound,
                maximum_distance,
                ..default()
            }
            .build();
        }
        let mut cameras = world.query::<(Entity, &Camera)>();
        let camera = cameras.iter(world).find(|(_, camera)| camera.is_active);
        return Ok(camera.ok_or("the file has no camera")?.0);
    }
}

/// Returns the camera. Those that move have no marker, which would make them neighbours in memory.
fn spawn_crowd(app: &mut Headless) -> Entity {
    let world = app.world_mut();
    let cube = Mesh3d(world.add_asset(Cuboid::from_length(0.4)));
    let paint = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE));
    let mut circling = Vec::new();
    for index in 0..10_000u16 {
        let place = Vec3::new(f32::from(index % 101) - 50.0, 0.0, f32::from(index / 101) - 50.0);
        let entity = world.spawn((cube.clone(), paint.clone(), Transform::from_translation(place)));
        circling.extend((index % 100 == 0).then(|| (entity.id(), place + Vec3::Y)));
    }
    for index in 0..50u8 {
        let place = Vec3::new(f32::from(index % 10) - 5.5, 1.5, f32::from(index / 10) * 1.5);
        circling.push((spawn_character(world, place, paint.clone()), place));
    }
    app.add_systems(Update, move |mut cubes: Query<&mut Transform>, time: Res<Time>| {
        for &(entity, centre) in &circling {
            if let Ok(mut cube) = cubes.get_mut(entity) {
                cube.translation = centre + Quat::from_rotation_y(time.elapsed_secs()) * Vec3::X;
            }
        }
    });
    let world = app.world_mut();
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((DirectionalLight { illuminance: 3.0, ..default() }, from(1.0, 2.0, 1.0)));
    world.spawn(from(0.0, 3.0, 10.0)).id()
}

/// Returns its first joint, which carries the others.
fn spawn_character(world: &mut World, place: Vec3, paint: impl Bundle) -> Entity {
    const JOINTS: u16 = 64;
    let mut mesh = Capsule3d::new(0.2, 1.2).mesh().longitudes(64).latitudes(32).build();
    let vertices = 0..mesh.count_vertices() as u16;
    let joints =
        Vec::from_iter(vertices.map(|vertex| [0, 1, 2, 3].map(|it| (vertex + it) % JOINTS)));
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.25; 4]; joints.len()]);
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints));
    let root = world.spawn(Transform::from_translation(place)).id();
    let others = (1..JOINTS).map(|_| world.spawn((Transform::IDENTITY, ChildOf(root))).id());
    let joints = Vec::from_iter(std::iter::once(root).chain(others));
    let rest = vec![Mat4::IDENTITY; joints.len()];
    let inverse_bindposes = world.add_asset::<SkinnedMeshInverseBindposes>(rest);
    let mesh = Mesh3d(world.add_asset(mesh));
    world.spawn((mesh, paint, SkinnedMesh { inverse_bindposes, joints }));
    root
}

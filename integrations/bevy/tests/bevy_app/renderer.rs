//! Bevy's picture of a room against those of voxlight's own renderer and path tracer.

use std::f32::consts::PI;

use bevy::asset::RenderAssetUsages;
use bevy::math::DAffine3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8, FlipPool};
use voxlight::backend::Gpu;
use voxlight::gi::SETTLING_FRAMES;
use voxlight::render::{Renderer, Show};
use voxlight::scene::{self, Light, LightKind, Material, Scene, srgb};

use crate::*;

/// How much further from the path tracer's picture Bevy's may be than the renderer's.
const FLIP_MARGIN: f32 = 0.04;
const PATHS: u32 = 256;
const FIELD_OF_VIEW: f32 = 0.8;

/// Open at the front, with a red wall and a green one.
fn room() -> Scene {
    let mut scene = Scene::default();
    let (grey, red, green) = (Vec3::splat(0.7), Vec3::new(0.7, 0.1, 0.1), Vec3::new(0.1, 0.7, 0.1));
    let (x, y, z) = (Vec3::X * 1.5, Vec3::Y, Vec3::Z);
    for (centre, u, v, albedo) in
        [(-y, z, x, grey), (y, x, z, grey), (-z, x, y, grey), (-x, y, z, red), (x, z, y, green)]
    {
        scene.add(scene::Mesh::quad(centre, u, v), Material::diffuse(albedo));
    }
    let projection = scene::Projection::Perspective { vertical_fov: FIELD_OF_VIEW };
    let transform = DAffine3::from_translation((z * 3.0).as_dvec3());
    scene.cameras.push(scene::Camera { transform, projection, near: 0.1, far: f32::INFINITY });
    scene
}

/// Spawns the scene's camera, and returns the entities of its meshes.
fn spawn(app: &mut Headless, scene: &Scene) -> Vec<Entity> {
    app.keep_history();
    let lens = PerspectiveProjection { fov: FIELD_OF_VIEW, ..default() };
    let pose = Transform::from_translation(scene.cameras[0].transform.translation.as_vec3());
    app.camera((Projection::from(lens), pose, Msaa::Sample4));
    let place = |(mesh, material): (&scene::Mesh, &Material)| {
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions.clone())
            .with_inserted_indices(Indices::U32(mesh.triangles.concat()))
            .with_computed_normals();
        let emissive = LinearRgba::from_vec3(material.emission);
        app.place(
            mesh,
            StandardMaterial { emissive, ..matt(material.base_color.xyz()) },
            Vec3::ZERO,
        )
    };
    scene.meshes.iter().zip(&scene.materials).map(place).collect()
}

fn render(gpu: &mut Gpu, app: &Headless, scene: &Scene, show: Show) -> Picture {
    let settings = app.world().resource::<VoxlightSettings>().lighting;
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.enable_gi(gpu, scene, settings, None).unwrap();
    renderer.show(show);
    for frame in 0..SETTLING_FRAMES {
        if frame == SETTLING_FRAMES - FRAMES {
            renderer.restart_picture();
        }
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    read(gpu, &renderer)
}

fn trace_paths(gpu: &mut Gpu, scene: &Scene) -> Picture {
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.trace_paths(Some(scene));
    (0..PATHS).for_each(|_| renderer.draw(gpu, &scene.cameras[0]).unwrap());
    read(gpu, &renderer)
}

fn read(gpu: &mut Gpu, renderer: &Renderer) -> Picture {
    Picture(renderer.read_linear(gpu).unwrap().iter().map(|rgba| Vec3::from_slice(rgba)).collect())
}

/// Mean FLIP, after x / (1 + x) and sRGB encoding.
fn flip(a: &Picture, b: &Picture) -> f32 {
    let [a, b] = [a, b].map(|picture| {
        let mapped = picture.0.iter().flat_map(|&pixel| (pixel / (1.0 + pixel)).to_array());
        FlipImageRgb8::with_data(SIZE.x, SIZE.y, &Vec::from_iter(mapped.map(srgb::to_byte)))
    });
    FlipPool::from_image(&nv_flip::flip(a, b, DEFAULT_PIXELS_PER_DEGREE)).mean()
}

#[test]
fn a_room_looks_the_same_as_a_block_moves_and_is_despawned() {
    on_stage(|app| {
        let mut scene = room();
        let panel = scene::Mesh::quad(Vec3::Y * 0.9, Vec3::X * 0.5, Vec3::Z * 0.4);
        scene.add(panel, Material { emission: Vec3::splat(8.0), ..Material::diffuse(Vec3::ZERO) });
        let cuboid = scene::Mesh::cuboid(Vec3::new(-1.1, -1.0, -0.5), Vec3::new(-0.2, 0.2, 0.5));
        let block = scene.add(cuboid, Material::diffuse(Vec3::new(0.1, 0.2, 0.8)));
        let (entities, gpu) = (spawn(app, &scene), &mut Gpu::open().unwrap());
        let mut earlier = None;
        let mut compare = |what: &str, app: &mut Headless, scene: &Scene| {
            // Light that a moved mesh has outdated fades more slowly than new light builds up.
            app.run(SETTLING_FRAMES * if earlier.is_some() { 2 } else { 1 });
            let picture = Picture(app.read());
            let reference = trace_paths(gpu, scene);
            let own = render(gpu, app, scene, Show::Final);
            let (error, own_error) = (flip(&reference, &picture), flip(&reference, &own));
            println!("{what}: FLIP {error} in Bevy, {own_error} in the renderer");
            assert!(error < own_error + FLIP_MARGIN);
            let stale = earlier.replace(picture).map(|earlier| flip(&reference, &earlier));
            assert!(stale.is_none_or(|stale| stale > own_error + FLIP_MARGIN), "no change to see");
        };
        compare("at first", app, &scene);

        let step = Vec3::X * 1.3;
        app.edit(entities[block]).insert(Transform::from_translation(step));
        scene.instances[block].transform.translation = step.as_dvec3();
        compare("moved", app, &scene);

        app.edit(entities[block]).despawn();
        scene.instances.pop();
        compare("despawned", app, &scene);
    });
}

/// Direct light is Bevy's own, so it is taken away and only the bounces are compared.
#[test]
fn lights_bounce_in_bevys_units() {
    on_stage(|app| {
        let mut scene = room();
        spawn(app, &scene);
        let gpu = &mut Gpu::open().unwrap();
        let (direction, range) = (Vec3::new(0.3, -0.5, -1.0).normalize(), 1000.0);
        let pose = Transform::from_xyz(0.0, 0.3, 0.0).looking_to(direction, Vec3::Y);
        let point = Light::point(pose.translation.as_dvec3(), Vec3::ONE);
        let (inner_angle, outer_angle, intensity) = (0.5, 0.9, 4.0 * PI * white());
        let spot = Light { kind: LightKind::Spot { inner_angle, outer_angle }, direction, ..point };
        for light in [Light::directional(direction, Vec3::ONE), point, spot] {
            let mut lamp = app.world_mut().spawn((pose, VoxlightIgnore));
            let lamp = match light.kind {
                LightKind::Directional => {
                    lamp.insert(DirectionalLight { illuminance: white(), ..default() })
                }
                LightKind::Spot { .. } => lamp.insert(SpotLight {
                    intensity,
                    range,
                    inner_angle,
                    outer_angle,
                    ..default()
                }),
                _ => lamp.insert(PointLight { intensity, range, ..default() }),
            }
            .id();
            app.run(FRAMES);
            let direct = app.settled().mean();
            app.edit(lamp).remove::<VoxlightIgnore>();
            app.run(SETTLING_FRAMES);
            let bounced = Picture(app.read()).mean() - direct;
            scene.lights = vec![light];
            let expected = render(gpu, app, &scene, Show::Indirect).mean();
            let ratio = bounced / expected;
            assert!(
                ratio.abs_diff_eq(Vec3::ONE, 0.06),
                "{:?}: {bounced}, not {expected}",
                light.kind
            );
            app.edit(lamp).despawn();
        }
    });
}

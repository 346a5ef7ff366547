//! `Voxlight` and its snippets, in a room that glows everywhere: its light is emission over one less albedo.

use half::f16;
use voxlight::backend::Gpu;
use voxlight::gi::{
    Controls, Fog, InstanceControls, LightControls, Role, SceneIds, Settings, SizedLight,
    VoxelColors, VoxelSize, VoxelView,
};
use voxlight::glam::{Affine3A, DAffine3, DVec3, Mat4, UVec2, Vec2, Vec3, Vec4};
use voxlight::plan::{Groups, Kernel, Module, wgsl};
use voxlight::scene::{Bounds, Influences, Light, Material, Mesh, Pose, Scene};
use voxlight::wgpu::util::DeviceExt;
use voxlight::wgpu::{self, TextureDimension, TextureFormat, TextureUsages, TextureView};
use voxlight::{Error, Input, LastPicture, TextureFault, ViewInput, ViewLight, Voxlight};

use crate::Outcome;

static PARTICLES: Module = wgsl!("particles.wgsl");
static LIGHT_PARTICLES: Kernel = Kernel::new("light_particles", &PARTICLES);

pub fn small() -> Settings {
    Settings { cells: 16, voxel_size: VoxelSize::About(0.06), ..Settings::default() }
}

/// With more than one layer it is a volume.
fn texture(gpu: &Gpu, size: [u32; 3], usage: TextureUsages, texels: &[Vec4]) -> TextureView {
    let [width, height, depth_or_array_layers] = size;
    let desc = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: if size[2] > 1 { TextureDimension::D3 } else { TextureDimension::D2 },
        format: TextureFormat::Rgba16Float,
        usage,
        view_formats: &[],
    };
    let texels = texels.iter().cycle().take(size.iter().product::<u32>() as usize);
    let halves: Vec<_> = texels.map(|texel| texel.to_array().map(f16::from_f32)).collect();
    let bytes = bytemuck::cast_slice(&halves);
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &desc, Default::default(), bytes);
    texture.create_view(&Default::default())
}

/// `texels` repeat to fill it.
fn image(gpu: &Gpu, texels: &[Vec4]) -> TextureView {
    texture(gpu, [32, 32, 1], TextureUsages::TEXTURE_BINDING, texels)
}

/// The room's wall, a metre away.
pub fn depth_texture(gpu: &Gpu, side: u32) -> TextureView {
    texture(gpu, [side, side, 1], TextureUsages::TEXTURE_BINDING, &[Vec4::splat(0.1)])
}

fn furnace() -> Scene {
    let (mut scene, grey) = (Scene::default(), Material::diffuse(Vec3::splat(0.5)));
    let glow = Material { emission: Vec3::ONE, double_sided: true, ..grey };
    scene.add(Mesh::cuboid(Vec3::NEG_ONE, Vec3::ONE), glow);
    scene.lights.push(Light::point(DVec3::ZERO, Vec3::ZERO));
    scene
}

/// The mean of a texture that is 32 texels wide.
fn mean(gpu: &Gpu, view: &TextureView) -> Vec4 {
    let (texture, usage) =
        (view.texture(), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let size = u64::from(256 * texture.height());
    let desc = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let buffer = &gpu.device.create_buffer(&desc);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let target = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
    gpu.queue.submit([encoder.finish()]);
    gpu.wait().unwrap();
    let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..));
    texels.iter().map(|texel| Vec4::from(texel.map(f32::from))).sum::<Vec4>() / texels.len() as f32
}

#[track_caller]
fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 0.08 * expected, "{value} is not about {expected}");
}

/// The last of eight frames.
fn run(gpu: &mut Gpu, gi: &mut Voxlight, views: &[ViewInput]) -> Vec<ViewLight> {
    let frames = (0..8).map(|_| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let lights = gi.light_views(&mut encoder, views).unwrap();
        gpu.submit_encoder(encoder).unwrap();
        gpu.wait().unwrap();
        lights.unwrap()
    });
    frames.reduce(|_, newer| newer).unwrap()
}

fn diffuse(gpu: &mut Gpu, gi: &mut Voxlight, view: ViewInput) -> f32 {
    let lights = run(gpu, gi, &[view]);
    mean(gpu, &lights[0].diffuse).x
}

/// One world serves all, since each would compile the kernels anew.
#[test]
fn one_call_lights_views_with_effects_and_controls_and_a_drop_frees_it_all() -> Outcome {
    let mut gpu = Gpu::open()?;
    let (device, queue, scene) = (gpu.device.clone(), gpu.queue.clone(), furnace());
    let (depth, camera) = (depth_texture(&gpu, 32), DAffine3::IDENTITY);
    let projection = Mat4::perspective_infinite_reverse_rh(1.0, 1.0, 0.1);
    let mut encoder = device.create_command_encoder(&Default::default());
    let allocated = || device.generate_allocator_report().map(|it| it.total_allocated_bytes);
    let before = allocated();

    let mut gi = Voxlight::new(&device, &queue, Settings::default())?;
    let ids = gi.add_scene(&scene)?;

    // Each frame, after the depth pass. It gives `None` while kernels compile.
    let light = gi.light(&mut encoder, &ViewInput::new(&depth, camera, projection))?;

    assert!(light.is_none(), "the first frame waited for the kernels");
    gi.wait_until_ready();
    gi.set_settings(small())?;
    let view = ViewInput::new(&depth, camera, projection);
    views_come_and_go(&mut gpu, &mut gi, view);
    bad_textures_are_named(&gpu, &mut gi, view);
    a_viewport_and_motion_vectors_are_heeded(&mut gpu, &mut gi, view);
    mirrors_show_the_last_picture(&mut gpu, &mut gi);
    fog_takes_the_shape_of_a_grid(&mut gpu, &mut gi, view);
    detail_follows_the_focus(&mut gpu, &mut gi, view)?;
    a_time_budget_is_followed_with_no_help(&mut gpu, &mut gi, view)?;
    effects(&mut gpu, &mut gi, view)?;
    own_kernel(&mut gpu, &mut gi, view)?;
    controls(&mut gpu, &mut gi, view, &ids)?;
    skin(&mut gi, &ids)?;

    let held = allocated();
    drop((gi, encoder));
    gpu.queue.submit([]);
    gpu.wait()?;
    if let Some(((before, held), after)) = before.zip(held).zip(allocated()) {
        assert!(after.saturating_sub(before) < (held - before) / 100, "{before}, {held}, {after}");
    }
    Ok(())
}

fn views_come_and_go(gpu: &mut Gpu, gi: &mut Voxlight, view: ViewInput) {
    assert_near(diffuse(gpu, gi, view), 2.0);
    let textures =
        |gi: &Voxlight| gi.backend().allocations().filter(|it| it.0 == "diffuse").count();
    let for_one = textures(gi);
    let mut behind = view;
    behind.world_from_view = DAffine3::from_rotation_y(std::f64::consts::PI);
    let lights = run(gpu, gi, &[view, behind]);
    assert!(lights[0].diffuse != lights[1].diffuse && textures(gi) == 2 * for_one);
    assert_near(mean(gpu, &lights[1].diffuse).x, 2.0);
    run(gpu, gi, &[view]);
    assert_eq!(textures(gi), for_one);
}

fn bad_textures_are_named(gpu: &Gpu, gi: &mut Voxlight, view: ViewInput) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (normals, expected) in [
        (depth_texture(gpu, 16), TextureFault::Shape),
        (texture(gpu, [32, 32, 1], TextureUsages::COPY_SRC, &[Vec4::Z]), TextureFault::NotBindable),
    ] {
        let mut view = view;
        view.normals = Some(&normals);
        let error = gi.light(&mut encoder, &view).unwrap_err();
        assert!(matches!(error, Error::Texture(Input::Normals, fault) if fault == expected));
    }
}

fn a_viewport_and_motion_vectors_are_heeded(gpu: &mut Gpu, gi: &mut Voxlight, view: ViewInput) {
    let vectors = image(gpu, &[Vec4::X]);
    let (mut quarter, mut sliding) = (view, view);
    quarter.viewport = Some(UVec2::splat(16));
    sliding.motion = Some((&vectors, Vec2::splat(64.0)));
    let lights = run(gpu, gi, &[view, quarter, sliding]);
    let [still, quarter, sliding] = [0, 1, 2].map(|index| mean(gpu, &lights[index].diffuse));
    assert_near(quarter.x, 2.0 / 4.0);
    // Alpha counts frames of history, and what comes from off the screen has none.
    assert!(still.w > 4.0 && sliding.w < 1.1, "{still}, {sliding}");
}

/// A wide lens sees the side walls, and in them the far one.
fn mirrors_show_the_last_picture(gpu: &mut Gpu, gi: &mut Voxlight) {
    let (spread, near) = (2.0f32, 0.1);
    let seen = (0..32 * 32).map(|index| {
        let across = (UVec2::new(index % 32, index / 32).as_vec2() + 0.5) / 16.0 - 1.0;
        let ray = (spread * across * Vec2::new(1.0, -1.0)).extend(-1.0);
        let axis = Vec3::AXES[ray.abs().max_position()];
        (Vec4::splat(near * ray.abs().max_element()), (-axis * ray.signum()).extend(0.0))
    });
    let (depths, normals): (Vec<_>, Vec<_>) = seen.unzip();
    let [depth, normals, white] = [&depths, &normals, &vec![Vec4::ONE]].map(|it| image(gpu, it));
    let lens = Mat4::perspective_infinite_reverse_rh(2.0 * spread.atan(), 1.0, near);
    let mut view = ViewInput::new(&depth, DAffine3::IDENTITY, lens);
    view.normals = Some(&normals);
    let [true_to_the_room, brighter] = [0.5, 0.05].map(|exposure| {
        view.last_picture = Some(LastPicture { color: &white, exposure, metal: None });
        gi.cut(0);
        let lights = run(gpu, gi, &[view]);
        mean(gpu, lights[0].specular.as_ref().unwrap()).x
    });
    assert_near(true_to_the_room, 2.0);
    assert!(brighter > 6.0, "{brighter}");
}

fn fog_takes_the_shape_of_a_grid(gpu: &mut Gpu, gi: &mut Voxlight, plain: ViewInput) {
    let densities = texture(gpu, [2; 3], TextureUsages::TEXTURE_BINDING, &[Vec4::splat(0.25)]);
    let mut view = plain;
    view.effects.fog = Some(Fog { indirect: false, ..Fog::new(2.0) });
    view.fog_grid = Some((&densities, Bounds { min: DVec3::splat(-8.0), max: DVec3::splat(8.0) }));
    let lights = run(gpu, gi, &[view]);
    assert_near(mean(gpu, lights[0].fog.as_ref().unwrap()).w, (-0.5f32).exp());
}

fn detail_follows_the_focus(gpu: &mut Gpu, gi: &mut Voxlight, mut view: ViewInput) -> Outcome {
    let mesh = gi.add_mesh(&Mesh::cuboid(Vec3::NEG_ONE, Vec3::ONE))?;
    let (material, far) = (gi.add_material(&Material::default())?, DVec3::X * 12.0);
    let hut = gi.add_instance(mesh, material, DAffine3::from_translation(far))?;
    for focus in [Some(far), None] {
        view.focus = focus;
        run(gpu, gi, &[view]);
        assert!(gi.reference().distance(focus.unwrap_or_default()) < 3.0);
    }
    gi.remove_instance(hut)?;
    gi.reset();
    Ok(())
}

fn a_time_budget_is_followed_with_no_help(
    gpu: &mut Gpu,
    gi: &mut Voxlight,
    view: ViewInput,
) -> Outcome {
    gi.set_settings(Settings { time_budget: Some(1e-6), ..small() })?;
    run(gpu, gi, &[view]);
    let is_timed = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!((gi.stats().effort < 1.0, !gi.pass_times().is_empty()), (is_timed, is_timed));
    Ok(gi.set_settings(small())?)
}

fn effects(gpu: &mut Gpu, gi: &mut Voxlight, plain: ViewInput) -> Outcome {
    let (depth, camera, projection) =
        (plain.depth.clone(), plain.world_from_view, plain.clip_from_view);
    let (mut encoder, direction) =
        (gpu.device.create_command_encoder(&Default::default()), Vec3::NEG_Z);

    let mut view = ViewInput::new(&depth, camera, projection);
    view.effects.occlusion = Some(1.0);
    view.effects.shadows[0] = Some(SizedLight::Distant { direction, angular_radius: 0.01 });
    view.effects.fog = Some(Fog::new(0.02));
    let light = gi.light(&mut encoder, &view)?;

    gpu.submit_encoder(encoder)?;
    let ViewLight { occlusion, shadows, fog, .. } = light.unwrap();
    assert!(mean(gpu, &occlusion.unwrap()).w > 0.7 && mean(gpu, &shadows.unwrap()).x < 0.01);
    assert_near(mean(gpu, &fog.unwrap()).w, (-0.02f32).exp());

    view.voxels = Some(VoxelView { colors: VoxelColors::Radiance, least_level: 0 });

    let voxels = run(gpu, gi, &[view]).remove(0).voxels.unwrap();
    assert!(mean(gpu, &voxels).x > 1.0);
    Ok(())
}

fn own_kernel(gpu: &mut Gpu, gi: &mut Voxlight, view: ViewInput) -> Outcome {
    let positions = [DVec3::ZERO, DVec3::X * 0.5];

    let settings = Settings { irradiance: true, ..gi.settings() };
    gi.set_settings(settings)?;

    run(gpu, gi, &[view]);

    // After a frame has been lit:
    let (reference, bindings) = (gi.reference(), gi.bindings().to_vec());
    let particles = positions.map(|position| (position - reference).as_vec3().extend(0.0));
    let plan = gi.plan();
    let buffer = plan.create_buffer_from("particles", &particles);
    (plan.dispatch(&LIGHT_PARTICLES).bind_all(&bindings).bind("particles", buffer))
        .run(Groups::folded(particles.len().div_ceil(64) as u32));
    let answer = plan.read_buffer(buffer, 0..buffer.size());
    plan.free(buffer);

    run(gpu, gi, &[view]);
    let lights: Vec<Vec4> = bytemuck::pod_collect_to_vec(answer.bytes().unwrap());
    lights.iter().for_each(|light| assert_near(light.x, 2.0));
    Ok(())
}

fn controls(gpu: &mut Gpu, gi: &mut Voxlight, view: ViewInput, ids: &SceneIds) -> Outcome {
    let (proxy, torch) = (ids.instances[0], ids.lights[0]);

    let mut world = Controls::default();
    world.strength = 1.5;
    world.ambient = Vec3::splat(0.02);
    gi.set_controls(world)?;

    assert_near(diffuse(gpu, gi, view), 3.0);

    let mut blocker = InstanceControls::default();
    blocker.role = Role::Blocks;
    gi.set_instance_controls(proxy, blocker)?;

    let mut doubled = LightControls::default();
    doubled.strength = 2.0;
    gi.set_light_controls(torch, doubled)?;

    gi.reset();
    assert_near(diffuse(gpu, gi, view), 0.02);
    Ok(())
}

fn skin(gi: &mut Voxlight, ids: &SceneIds) -> Outcome {
    struct Bone {
        transform: Affine3A,
        inverse_bind: Affine3A,
    }
    let mut mesh = Mesh::cuboid(Vec3::ZERO, Vec3::ONE);
    let count = mesh.positions.len();
    mesh.influences =
        vec![Influences { joints: vec![[0; 4]; count], weights: vec![Vec4::X; count] }];
    let (mesh, mut pose) = (gi.add_mesh(&mesh)?, Pose::default());
    let instance = gi.add_instance(mesh, ids.materials[0], DAffine3::IDENTITY)?;
    let bones =
        [Bone { transform: Affine3A::from_translation(Vec3::X), inverse_bind: Affine3A::IDENTITY }];

    pose.joints.clear();
    pose.joints.extend(bones.iter().map(|bone| bone.transform * bone.inverse_bind));
    gi.set_pose(instance, &pose)?;

    gi.update(DVec3::ZERO)?;
    assert_near(gi.subject().max.x as f32, 2.0);
    Ok(())
}

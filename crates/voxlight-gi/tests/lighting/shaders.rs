//! The WGSL modules for users' own shaders.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Vec3, Vec4};
use voxlight_gi::{CONE, GLOSSY, IRRADIANCE, Settings, Sky};
use voxlight_plan::{Format, Groups, Kernel, Module, TextureDesc};
use voxlight_scene::Light;

use crate::leaks::two_rooms;
use crate::rig::{Picture, Rig, SIZE, assert_near};
use crate::scenes::*;

static OWN: Module = Module::new(
    "
var<storage, read_write> queries: array<array<vec4f, 2>>;
@compute @workgroup_size(1)
fn light(@builtin(workgroup_id) id: vec3u) {
    queries[id.x][0] = vec4f(irradiance_at(queries[id.x][0].xyz, queries[id.x][1].xyz), 0.0);
}
@compute @workgroup_size(1)
fn cone(@builtin(workgroup_id) id: vec3u) {
    queries[id.x][0] = trace_cone(queries[id.x][0].xyz, vec3f(), queries[id.x][1].xyz, 0.1);
}",
)
.imports(&[&IRRADIANCE, &CONE]);
pub static LIGHT: Kernel = Kernel::new("light", &OWN);
static TRACE: Kernel = Kernel::new("cone", &OWN);

pub fn ask(rig: &mut Rig, kernel: &'static Kernel, queries: &[(DVec3, Vec3)]) -> Vec<Vec4> {
    let (reference, bindings) = (rig.gi.reference(), rig.gi.bindings().to_vec());
    let pair = |&(position, direction): &(DVec3, Vec3)| {
        [(position - reference).as_vec3().extend(0.0), direction.extend(0.0)]
    };
    let plan = rig.gi.plan();
    let buffer = plan.create_buffer_from("queries", &queries.iter().map(pair).collect::<Vec<_>>());
    plan.dispatch(kernel)
        .bind_all(&bindings)
        .bind("queries", buffer)
        .run(Groups::Direct([queries.len() as u32, 1, 1].into()));
    let answers = plan.read_buffer(buffer, 0..buffer.size());
    rig.gpu.run(plan).unwrap();
    bytemuck::pod_collect_to_vec::<_, [Vec4; 2]>(answers.bytes().unwrap())
        .iter()
        .map(|pair| pair[0])
        .collect()
}

pub fn with_grid() -> Settings {
    Settings { irradiance: true, ..Settings::default() }
}

/// With the grid's light in place of the diffuse light that was gathered.
pub fn from_grid(rig: &mut Rig, mut picture: Picture) -> Picture {
    let queries = Vec::from_iter(picture.0.iter().map(|seen| (seen.position, seen.normal)));
    for (seen, light) in picture.0.iter_mut().zip(ask(rig, &LIGHT, &queries)) {
        seen.diffuse = light.truncate();
    }
    picture
}

#[test]
fn any_point_in_a_glowing_room_gets_the_closed_form_in_any_direction() {
    let furnace = scene([(room([-2.0, -1.5, -9.0], [2.0, 1.5, 9.0]), glowing(0.5, 1.0))]);
    let mut rig = Rig::with(furnace, with_grid());
    let picture = rig.look([0.0, 0.0, 7.0], [1.0, -1.0, 0.0]).frames(16);
    assert_near(from_grid(&mut rig, picture).mean().x, 2.0, 0.05);
    let mut random = fastrand::Rng::with_seed(5);
    let mut vector = || DVec3::from_array([0; 3].map(|_| 2.0 * random.f64() - 1.0));
    // Half are particles and half are cards, and two in three lie a millimetre from a wall.
    let query = |i: usize| {
        let mut place = vector();
        place[i % 3] = if i % 3 == 2 { place.z } else { place[i % 3].signum() };
        let at = place * DVec3::new(1.999, 1.499, 8.999);
        let normal = vector().normalize();
        let to_viewer = DVec3::Z * 7.0 - at;
        (at, (normal * normal.dot(to_viewer).signum()).as_vec3() * (i % 2) as f32)
    };
    let queries: Vec<_> = (0..300).map(query).collect();
    ask(&mut rig, &LIGHT, &queries).iter().for_each(|light| assert_near(light.x, 2.0, 0.12));
}

#[test]
fn no_crevice_is_black() {
    let slats = (0..12).map(|i| {
        let x = 0.23 * i as f32 - 1.4;
        (block([x, 0.0, -1.0], [x + 0.21 - 0.008 * i as f32, 0.6, 1.0]), glowing(0.0, 1.0))
    });
    let walls = (room([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]), glowing(0.0, 1.0));
    let mut rig = Rig::with(scene(slats.chain([walls])), with_grid());
    let picture = rig.look([0.05, 2.0, 0.1], [0.0; 3]).frames(4);
    let dark = from_grid(&mut rig, picture).0.iter().filter(|seen| seen.diffuse.x < 0.5).count();
    assert_eq!(dark, 0);
}

#[test]
fn a_smooth_point_mirrors_what_is_before_it_and_a_rough_one_blurs_it() {
    static ASKING: Module = Module::new(
        "
var queries: texture_storage_2d<rgba16float, write>;
@compute @workgroup_size(2)
fn glossy(@builtin(local_invocation_index) lane: u32) {
    let light = glossy_at(clipmap.focus, vec3f(0.0, 1.0, 0.0), vec3f(0.0, 1.0, 0.0), f32(lane));
    textureStore(queries, vec2u(lane, 0u), vec4f(light, 0.0));
}",
    )
    .imports(&[&GLOSSY]);
    static ASK: Kernel = Kernel::new("glossy", &ASKING);
    let parts = [(floor(0.0, 3.0), grey(0.0)), (ceiling(2.0, 0.3), glowing(0.0, 10.0))];
    let mut rig = Rig::with(scene(parts), with_grid());
    rig.look([0.0, 0.5, 0.0], [0.0; 3]).frames(16);
    let bindings = rig.gi.bindings().to_vec();
    let plan = rig.gi.plan();
    let answers = plan.create_texture("answers", TextureDesc::image(SIZE, Format::Rgba16Float));
    plan.dispatch(&ASK).bind_all(&bindings).bind("queries", answers).run(Groups::folded(1));
    rig.gpu.run(plan).unwrap();
    let light = rig.read(answers);
    assert_near(light[0].x, 10.0, 0.01);
    // The form factor of a square is nearly that of a disc of its area.
    assert_near(light[1].x, 10.0 * 0.36 / (0.36 + PI * 1.5 * 1.5), 0.15);
}

#[test]
fn the_grid_sees_a_small_emitter_and_tells_sky_from_ground() {
    let mut rig = Rig::with(
        scene([(floor(0.0, 3.0), grey(0.0)), (ceiling(3.0, 0.05), glowing(0.0, 400.0))]),
        with_grid(),
    );
    rig.look([0.0, 1.0, 0.0], [0.0; 3]).frames(4);
    let facing = [Vec3::Y, Vec3::NEG_Y].map(|normal| (DVec3::Y * 0.5, normal));
    let light = ask(&mut rig, &LIGHT, &facing);
    assert_near(light[0].x, 4.0 / (PI * 2.5 * 2.5), 0.1);
    assert_eq!(light[1].x, 0.0);
    rig.remove(1);
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig.frames(8);
    let light = ask(&mut rig, &LIGHT, &facing);
    assert!((light[0].x - 1.0).abs() < 0.01 && light[1].x < 0.05, "{light:?}");
}

#[test]
fn the_grid_keeps_light_behind_a_wall_of_no_thickness() {
    for degrees in [0.0, 30f64] {
        let turn = DAffine3::from_rotation_y(degrees.to_radians());
        let mut rig = Rig::with(transformed(two_rooms(0.0), turn), with_grid());
        let mut look = |x, frames| {
            let [eye, target] = [DVec3::new(x, 1.2, 1.5), DVec3::new(0.0, 1.0, -1.0)];
            let rig = rig.look(turn.transform_point3(eye), turn.transform_point3(target));
            let picture = rig.frames(frames);
            from_grid(rig, picture)
        };
        let (lit, dark) = (look(-2.0, 10), look(2.0, 1));
        assert!(dark.mean().x < 0.002 * lit.mean().x, "{} and {}", dark.mean(), lit.mean());
        let darkest = lit.0.iter().map(|seen| seen.diffuse.x).fold(f32::MAX, f32::min);
        assert!(darkest > 0.5 * lit.mean().x, "a blotch of {darkest} in {}", lit.mean());
    }
}

#[test]
fn a_users_cone_sees_a_sunlit_floor_from_above_only() {
    let mut ground = scene([(floor(0.0, 4.0), grey(0.5))]);
    ground.lights.push(Light::directional(Vec3::NEG_Y, Vec3::splat(2.0 * PI)));
    let mut rig = Rig::with(ground, Settings { pyramid: true, ..Settings::default() });
    rig.look([0.0, 1.0, 0.0], [0.0; 3]).frames(1);
    let met = ask(
        &mut rig,
        &TRACE,
        &[(DVec3::Y, Vec3::NEG_Y), (DVec3::NEG_Y, Vec3::Y), (DVec3::Y, Vec3::Y)],
    );
    assert!(met[0].w < 0.01 && met[1].w < 0.01, "{met:?}");
    assert_near(met[0].x, 1.0 - met[0].w, 0.02);
    assert_eq!((met[1].x, met[2]), (0.0, Vec4::W));
}

#[test]
fn irradiance_links_into_a_fragment_shader_within_default_limits() {
    static FORWARD: Module = Module::new(
        "
@vertex
fn place() -> @builtin(position) vec4f { return vec4f(); }
@fragment
fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(irradiance_at(at.xyz, vec3f(0.0, 1.0, 0.0)), 1.0);
}",
    )
    .imports(&[&IRRADIANCE]);
    let gpu = voxlight_wgpu::Gpu::open_portable().unwrap();
    let source = wgpu::ShaderSource::Wgsl(FORWARD.link().into());
    let module =
        &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let options = wgpu::PipelineCompilationOptions::default;
    let _pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets: &[Some(wgpu::TextureFormat::Rgba16Float.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    assert_eq!(gpu.wait().map_err(|error| error.to_string()), Ok(()));
}

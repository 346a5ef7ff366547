//! Skins and morphs on the GPU, against `Mesh::posed`.

use fastrand::Rng;
use glam::{Affine3A, Quat, dvec3, vec3};
use voxlight_gi::{Gi, Settings};
use voxlight_plan::{Command, Groups, Kernel, Module, Plan};
use voxlight_render::{Error, mannequin, pose_mannequin};
use voxlight_scene::{
    Image, Influences, Instance, MorphTarget, Pose, PoseBounds, PoseError, Texture,
};
use voxlight_voxel::pool::{GEOMETRY, GeometryPool, Placement};

use crate::*;

const JOINTS: u16 = 7;
const TARGETS: usize = 5;

fn vector(rng: &mut Rng) -> Vec3 {
    2.0 * vec3(rng.f32(), rng.f32(), rng.f32()) - 1.0
}

/// A ball whose vertices have from none to eight joints, with weights that do not sum to 1, and
/// targets that each move some of them.
fn tangle(rng: &mut Rng, rings: u32) -> Mesh {
    let mut mesh = Mesh::sphere(Vec3::ZERO, 1.0, rings);
    let vertices = 0..mesh.positions.len();
    for _ in 0..2 {
        let joints = vertices.clone().map(|_| [(); 4].map(|()| rng.u16(..JOINTS))).collect();
        let weights = vertices.clone().map(|_| [(); 4].map(|()| rng.f32() - 0.7).into()).collect();
        mesh.influences.push(Influences { joints, weights });
    }
    for _ in 0..TARGETS {
        let positions = vertices.clone().map(|_| vector(rng) * f32::from(rng.bool())).collect();
        mesh.morph_targets.push(MorphTarget { positions, ..MorphTarget::default() });
    }
    mesh
}

fn any_pose(rng: &mut Rng, joints: u16, targets: usize) -> Pose {
    let mut joint = |_| {
        let (scale, turn) = (1.0 + 0.5 * vector(rng), Quat::from_scaled_axis(3.0 * vector(rng)));
        Affine3A::from_scale_rotation_translation(scale, turn, vector(rng))
    };
    let joints = (0..joints).map(&mut joint).collect();
    Pose { joints, morph_weights: (0..targets).map(|_| vector(rng).x).collect() }
}

/// For each triangle of instance `params.x`: its corners, then its cluster's box.
static DUMP: Kernel = Kernel::new(
    "dump",
    &Module::new(
        "var<uniform> params: vec4u;\nvar<storage, read_write> dumped: array<array<vec3f, 5>>;
        @compute @workgroup_size(1) fn dump(@builtin(workgroup_id) id: vec3u) {
            let corners = triangle_corners(params.x, id.x, FarPoint());
            let box = cluster_box(params.x, id.x / CLUSTER_TRIANGLES, FarPoint());
            dumped[id.x] = array(corners[0], corners[1], corners[2], box.least, box.greatest);
        }",
    )
    .imports(&[&GEOMETRY]),
);

#[test]
fn the_pool_poses_vertices_as_the_cpu_does_and_fits_each_cluster_tightly() {
    let (gpu, plan, rng) = (&mut *gpu(), &mut Plan::new(), &mut Rng::with_seed(1));
    let mut pool = GeometryPool::new(plan, gpu.backend.capabilities());
    let meshes = [tangle(rng, 2), tangle(rng, 11)];
    let pooled = meshes.each_ref().map(|mesh| pool.add_mesh(plan, mesh).unwrap());
    let placement = Placement { transform: DAffine3::IDENTITY, material: 0, tag: 0 };
    // Each is a mesh, and its pose's joints and weights. The last is never posed.
    let cases =
        [(1, JOINTS, TARGETS), (0, JOINTS + 2, 9), (1, 0, TARGETS), (1, JOINTS, 2), (1, 0, 0)];
    let mut instances =
        cases.map(|(mesh, ..)| pool.add_instance(plan, &pooled[mesh], &placement).unwrap());
    for _ in 0..2 {
        let poses = cases.map(|(_, joints, targets)| any_pose(rng, joints, targets));
        for (index, instance) in instances.iter_mut().enumerate().take(4) {
            pool.set_pose(plan, instance, &pooled[cases[index].0], &poses[index]).unwrap();
            pool.place(plan, instance, &pooled[cases[index].0], &placement);
        }
        pool.pose_all(plan, instances.iter().zip(cases.map(|(mesh, ..)| &pooled[mesh])));
        for ((instance, (mesh, ..)), pose) in instances.iter().zip(cases).zip(&poses) {
            let Mesh { positions, triangles, .. } = meshes[mesh].posed(pose);
            let buffer = plan.create_buffer("dumped", 80 * triangles.len() as u64);
            (plan.dispatch(&DUMP).params(&[instance.address(); 4]).bind_all(&pool.bindings()))
                .bind("dumped", buffer)
                .run(Groups::folded(triangles.len() as u32));
            let readback = plan.read_buffer(buffer, 0..buffer.size());
            gpu.run_untimed(plan).unwrap();
            let dumped: Vec<[Vec4; 5]> = bytemuck::pod_collect_to_vec(readback.bytes().unwrap());
            for (cluster, found) in triangles.chunks(64).zip(dumped.chunks(64)) {
                let corners = || cluster.as_flattened().iter().map(|&i| positions[i as usize]);
                let [min, max] = [Vec3::min, Vec3::max].map(|end| corners().reduce(end).unwrap());
                for (triangle, found) in cluster.iter().zip(found) {
                    let [a, b, c] = triangle.map(|index| positions[index as usize]);
                    for (found, expected) in found.iter().zip([a, b, c, min, max]) {
                        // Weights have 16 bits, and joints put a vertex up to ten metres apart.
                        assert!(found.truncate().abs_diff_eq(expected, 2e-4), "{found} {expected}");
                    }
                }
            }
        }
    }
}

#[test]
fn the_joints_boxes_bound_every_vertex_and_how_far_it_goes() {
    let rng = &mut Rng::with_seed(2);
    let check = |mesh: &Mesh, before: &Pose, after: &Pose| {
        let bounds = PoseBounds::new(mesh);
        let (posed, outer) = (mesh.posed(after), bounds.bounds(after));
        assert_eq!(outer.union(posed.bounds()), outer);
        let steps = posed.positions.iter().zip(mesh.posed(before).positions);
        let farthest = steps.map(|(new, old)| (new - old).abs()).fold(Vec3::ZERO, Vec3::max);
        let travel = bounds.travel(before, after);
        assert!(farthest.cmple(travel + 1e-5).all(), "{farthest} {travel}");
        [
            (outer.size() / posed.bounds().size()).max_element() as f32,
            travel.length() / farthest.length(),
        ]
    };
    for round in 0..40 {
        let [before, after] = [2, 3].map(|n| any_pose(rng, JOINTS * (round % n).min(1), TARGETS));
        check(&tangle(rng, 4), &before, &after);
    }
    let [mut before, mut after] = <[Pose; 2]>::default();
    pose_mannequin(0.1, &mut before);
    pose_mannequin(0.1 + 1.0 / 60.0, &mut after);
    let slack = check(&mannequin(2000), &before, &after);
    assert!(slack.iter().all(|&ratio| ratio < 1.5), "{slack:?}");
}

/// Two bumpy figures of one mesh, one glowing, which shadow a wall and themselves.
fn figures() -> Scene {
    let mut scene = Scene { lights: vec![sun(vec3(0.5, -0.3, -1.0))], ..wall(white()) };
    let mut mesh = mannequin(1500);
    mesh.tangents = mesh.normals.iter().map(|n| n.any_orthonormal_vector().extend(-1.0)).collect();
    let breath = &mut mesh.morph_targets[0];
    breath.normals = vec![Vec3::X; breath.positions.len()];
    breath.tangents = vec![Vec3::Y; breath.positions.len()];
    let bump = Texture::new(Image { size: UVec2::ONE, texels: vec![[180, 90, 220, 255]] });
    let first = scene.add(mesh, Material { normal_texture: Some(bump), ..white() });
    scene.materials.push(glowing(Vec3::X));
    scene.instances.push(Instance { material: 2, ..scene.instances[first] });
    for (index, x) in [(first, -0.5), (first + 1, 0.4)] {
        scene.instances[index].transform =
            DAffine3::from_translation(dvec3(x, -0.9, 0.45)) * DAffine3::from_rotation_y(1.2);
        scene.poses.insert(index, Pose::default());
    }
    scene
}

fn run_to(scene: &mut Scene, seconds: f64) {
    for (&index, pose) in &mut scene.poses {
        pose_mannequin(seconds * index as f64, pose);
    }
}

#[test]
fn raster_shadows_paths_and_voxels_follow_a_pose() {
    type SetUp = fn(&mut Gpu, &mut Renderer, &Scene);
    let ways: [(&str, u32, SetUp); 3] = [
        ("direct", 1, |_, _, _| {}),
        ("traced", 4, |_, renderer, scene| renderer.trace_paths(Some(scene))),
        ("voxels", 1, |gpu, renderer, scene| {
            let settings = Settings { cells: 16, ..Settings::default() };
            let bounds = Some(Mesh::cuboid(Vec3::splat(-1.5), Vec3::splat(1.5)).bounds());
            renderer.enable_gi(gpu, scene, Settings { bounds, ..settings }, None).unwrap();
            renderer.show_voxels(Some(Default::default()));
        }),
    ];
    for (way, frames, set_up) in ways {
        let draw = |first: &Scene, then: &Scene| {
            let gpu = &mut *gpu();
            let mut renderer = Renderer::new(gpu, first, SIZE).unwrap();
            set_up(gpu, &mut renderer, first);
            // The surfel pool grows once a frame has reported that it was too small.
            for scene in [first, then] {
                renderer.update(scene, &[]).unwrap();
                for _ in 0..if way == "voxels" { 8 } else { 1 } {
                    renderer.draw(gpu, &scene.cameras[0]).unwrap();
                    gpu.wait().unwrap();
                }
            }
            renderer.restart_picture();
            (0..frames).for_each(|_| renderer.draw(gpu, &then.cameras[0]).unwrap());
            Picture::read(gpu, &renderer)
        };
        let (rest, mut posed) = (figures(), figures());
        run_to(&mut posed, 0.2);
        let mut rigid = posed.clone();
        rigid.apply_poses();
        let expected = draw(&rigid, &rigid);
        let [error, change] = [&posed, &rest].map(|it| draw(&rest, it).mean_difference(&expected));
        println!("{way}: {error} from a mesh posed on the CPU, which is {change} from rest");
        // The two hierarchies order triangles differently, so paths sample other points of the emitter.
        assert!(error < change * if way == "traced" { 0.25 } else { 0.01 }, "{way}");
    }
}

#[test]
fn history_follows_a_skin_and_a_morph_as_it_does_a_rigid_move() {
    let moves: [fn(&mut Scene, Vec3); 3] = [
        |scene, to| scene.instances[0].transform.translation = to.as_dvec3(),
        |scene, to| scene.poses.get_mut(&0).unwrap().joints = vec![Affine3A::from_translation(to)],
        |scene, to| scene.poses.get_mut(&0).unwrap().morph_weights = vec![to.x, to.y],
    ];
    let [rigid, skinned, morphed] = moves.map(|place| {
        let mut scene = wall(glowing(Vec3::ONE));
        let target = |step| MorphTarget { positions: vec![step; 4], ..MorphTarget::default() };
        scene.meshes[0] = Mesh::quad(Vec3::ZERO, vec3(0.4, 0.15, 0.0), vec3(-0.15, 0.4, 0.0));
        scene.meshes[0].morph_targets = vec![target(Vec3::X), target(Vec3::Y)];
        scene.poses.insert(0, Pose::default());
        let mut to = Vec3::ZERO;
        crate::motion::animate(&mut scene, 8, |scene| {
            to += vec3(0.04, 0.023, 0.0);
            place(scene, to);
            Vec::new()
        })
    });
    for picture in [skinned, morphed] {
        assert!(picture.differences(&rigid).all(|difference| difference < 1e-3));
    }
}

#[test]
fn a_crowd_takes_the_dispatches_of_one_character_and_a_held_pose_none() {
    let dispatches = |count: usize| {
        let mut scene = Scene::default();
        scene.add(mannequin(100), white());
        scene.instances.resize(count, scene.instances[0]);
        let mut gi = Gi::new(Settings::default(), Default::default()).unwrap();
        let (ids, mut pose) = (gi.add_scene(&scene).unwrap(), Pose::default());
        [0.1, 0.3, 0.3].map(|seconds| {
            gi.plan().clear();
            pose_mannequin(seconds, &mut pose);
            ids.instances.iter().for_each(|&id| gi.set_pose(id, &pose).unwrap());
            gi.update(DVec3::ZERO).unwrap();
            let poses = |command: &&Command| matches!(command, Command::Dispatch(it) if it.kernel.module.includes(&voxlight_voxel::pool::POSE));
            gi.plan().commands().iter().filter(poses).count()
        })
    };
    assert_eq!([dispatches(1), dispatches(50)], [[2, 2, 0]; 2]);
}

#[test]
fn a_pose_that_does_not_suit_its_mesh_is_refused() {
    let good = figures();
    let (expected, gpu) = (render(&good, 1), &mut *gpu());
    let mut renderer = Renderer::new(gpu, &good, SIZE).unwrap();
    let few = Pose { joints: vec![Affine3A::IDENTITY; 3], ..Pose::default() };
    let wild = Pose { morph_weights: vec![f32::NAN], ..Pose::default() };
    for (index, pose, fault) in [
        (1, few, PoseError::TooFewJoints { needed: 60, given: 3 }),
        (2, wild, PoseError::NotFinite),
        (0, Pose::default(), PoseError::NotDeformable),
    ] {
        let mut scene = good.clone();
        scene.poses.insert(index, pose);
        assert!(renderer.update(&scene, &[]).is_err());
        let refused = renderer.restructure(gpu, &scene, &[]);
        assert!(matches!(refused, Err(Error::Pose(at, why)) if (at, &why) == (index, &fault)));
        let mut gi = Gi::new(Settings::default(), Default::default()).unwrap();
        assert_eq!(gi.add_scene(&scene).unwrap_err().to_string(), fault.to_string());
    }
    renderer.draw(gpu, &good.cameras[0]).unwrap();
    assert_eq!(Picture::read(gpu, &renderer).0, expected.0);
}

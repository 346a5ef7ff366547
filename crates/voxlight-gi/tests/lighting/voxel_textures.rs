//! The voxels as 3D textures, against the nearest points of boxes.

use glam::{DAffine3, DQuat, DVec3, UVec3, Vec3, Vec4, Vec4Swizzles};
use voxlight_gi::{Error, Settings, VoxelSize, VoxelTextures};
use voxlight_plan::{Groups, Kernel, Module};
use voxlight_scene::{Bounds, Material};

use crate::rig::Rig;
use crate::scenes::*;

const SIDE: u32 = 30;
const HALF_SIDE: f64 = 0.5;
/// In texels: a wall blocks links past its edge, whose twins it crosses, and each has a disc round it.
const OVERHANG: f64 = 2.0;
const COLORS: [Vec3; 2] = [Vec3::new(0.8, 0.2, 0.1), Vec3::new(0.1, 0.3, 0.7)];

static OWN: Module = Module::new(
    "
var albedo: texture_3d<f32>;
var normals: texture_3d<f32>;
var distances: texture_3d<f32>;
var<storage, read_write> texels: array<array<vec4f, 3>>;
@compute @workgroup_size(1)
fn copy(@builtin(workgroup_id) at: vec3u, @builtin(num_workgroups) size: vec3u) {
    texels[(at.z * size.y + at.y) * size.x + at.x] =
        array(textureLoad(albedo, at, 0), textureLoad(normals, at, 0), textureLoad(distances, at, 0));
}",
);
static COPY: Kernel = Kernel::new("copy", &OWN);

/// Each texel's middle, and its albedo, normal and distance.
fn read(rig: &mut Rig, textures: &VoxelTextures, cube: Bounds) -> Vec<(DVec3, [Vec4; 3])> {
    let plan = rig.gi.plan();
    let buffer = plan.create_buffer("texels", 48 * u64::from(SIDE.pow(3)));
    (plan.dispatch(&COPY).bind("texels", buffer).bind("albedo", textures.albedo))
        .bind("normals", textures.normals)
        .bind("distances", textures.distance)
        .run(Groups::Direct(UVec3::splat(SIDE)));
    let texels = plan.read_buffer(buffer, 0..buffer.size());
    rig.gpu.run(plan).unwrap();
    let place = |index| UVec3::new(index, index / SIDE, index / SIDE / SIDE) % SIDE;
    let middle = |index| cube.min + (place(index).as_dvec3() + 0.5) / f64::from(SIDE) * cube.size();
    (0..).map(middle).zip(bytemuck::pod_collect_to_vec(texels.bytes().unwrap())).collect()
}

/// From `point` to the nearest point of each face of each box, nearest first, with the box's index.
fn ways(rig: &Rig, point: DVec3) -> Vec<(DVec3, usize)> {
    let mut ways = Vec::new();
    for (index, instance) in rig.scene.instances.iter().enumerate() {
        let local = instance.transform.inverse().transform_point3(point);
        for face in 0..6 {
            let mut nearest = local.map(|along| along.clamp(-HALF_SIDE, HALF_SIDE));
            nearest[face / 2] = [-HALF_SIDE, HALF_SIDE][face % 2];
            ways.push((instance.transform.transform_point3(nearest) - point, index));
        }
    }
    ways.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    ways
}

fn compare(rig: &mut Rig, textures: &VoxelTextures, cube: Bounds) {
    let texel = cube.size().x / f64::from(SIDE);
    let (mut errors, mut facing) = (Vec::new(), Vec::new());
    for (point, [albedo, normal, nearest]) in read(rig, textures, cube) {
        let ways = ways(rig, point);
        let ((way, index), distance) = (ways[0], ways[0].0.length() / texel);
        errors.push((f64::from(nearest.x * SIDE as f32) - distance).abs());
        let end = point + nearest.yzw().as_dvec3() * cube.size();
        assert!(self::ways(rig, end)[0].0.length() < OVERHANG * texel, "{point} leads to {end}");
        let is_by_edge = ways[1].0.length() < OVERHANG * texel;
        assert!(albedo.w == 1.0 || distance > 0.25 || is_by_edge, "{point} is on a face");
        assert!(albedo.w == 0.0 || distance < 2.0, "{point} is on none");
        // Where one face is clearly the nearest.
        if distance > 0.25 && ways[1].0.length() - way.length() > 0.2 {
            assert!(albedo.xyz().abs_diff_eq(COLORS[index], 0.02), "{albedo} at {point}");
            facing.push((2.0 * normal.xyz() - 1.0).dot(-way.normalize().as_vec3()));
        }
    }
    let worst = errors.iter().copied().fold(0.0, f64::max);
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    let aligned = facing.iter().sum::<f32>() / facing.len() as f32;
    println!(
        "texels of {texel:.3} m: off by {mean:.3}, at most {worst:.2}; cosine {aligned:.3} of {}",
        facing.len()
    );
    assert!(mean < 0.4 && worst < OVERHANG);
    assert!(facing.len() > 20 && aligned > 0.9);
    // A normal is a cell's mean. Where a box is two cells wide, that may be the next face's.
    let is_coarse = rig.gi.stats().voxel_size > 0.1;
    assert!(is_coarse || facing.iter().all(|&cosine| cosine > 0.5));
}

#[test]
fn each_texel_describes_its_nearest_surface_and_follows_it() {
    // Between them, a texel is 1, 2 and 4 voxels.
    [0.03, 0.12].into_iter().for_each(follow_boxes);
}

fn follow_boxes(voxel_size: f64) {
    let boxes = scene(COLORS.map(|color| (cube(1.0), Material::diffuse(color))));
    let voxel_size = VoxelSize::Exact(voxel_size);
    let mut rig = Rig::with(boxes, Settings { cells: 16, voxel_size, ..Settings::default() });
    let mut textures = VoxelTextures::new(rig.gi.plan(), SIDE).unwrap();
    let centre = DVec3::new(100.0, 0.0, 0.0);
    assert_eq!(textures.update(&mut rig.gi, centre, 3.0), Err(Error::NotUpdated));
    let tilt = DQuat::from_axis_angle(DVec3::new(0.2, 1.0, 0.4).normalize(), 0.5);
    rig.place(0, at(99.2, -0.4, 0.1));
    for (height, size) in [(0.5, 3.5), (-0.3, 3.5), (-0.3, 5.0)] {
        rig.place(1, at(100.8, height, 0.0) * DAffine3::from_quat(tilt));
        // The pool of surfels takes some frames to grow.
        for _ in 0..4 {
            rig.gi.update(centre).unwrap();
            rig.gpu.run(rig.gi.plan()).unwrap();
        }
        let cube = textures.update(&mut rig.gi, centre, size).unwrap();
        assert!((size..2.0 * size).contains(&cube.size().x));
        assert!(cube.centre().distance(centre) < cube.size().x / f64::from(SIDE));
        compare(&mut rig, &textures, cube);
    }

    rig.gi.update(centre).unwrap();
    let planned = rig.gi.plan().commands().len();
    textures.update(&mut rig.gi, centre, 5.0).unwrap();
    assert_eq!(rig.gi.plan().commands().len(), planned, "nothing has changed");
    let empty = textures.update(&mut rig.gi, DVec3::splat(1e12), 5.0).unwrap();
    let texels = read(&mut rig, &textures, empty);
    assert!(texels.iter().all(|(_, [albedo, _, nearest])| albedo.w == 0.0 && nearest.x == 2.0));
}

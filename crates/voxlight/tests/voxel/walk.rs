//! The walker, through hooks that count the visits to each voxel.

use glam::{IVec3, UVec3, Vec4};
use voxlight::backend::Gpu;
use voxlight::plan::{Groups, Kernel, Module, Plan};
use voxlight::voxel::{WALK, WalkList};

use crate::reference::{overlaps, random_triangle, voxels_between};

static COUNTING: Module = Module::new(
    "
var<storage> corners: array<vec4f>;
var<storage, read_write> visits: array<atomic<u32>>;

fn walk_rules() -> WalkRules {
    return WalkRules(0u, false, 0.0, 8.0, 2.0);
}

fn walk_load(item: vec2u) -> WalkTriangle {
    let first = 3u * item.x;
    let a = corners[first].xyz;
    return WalkTriangle(a, corners[first + 1u].xyz, corners[first + 2u].xyz, vec3i(-8), vec3i(7));
}

fn walk_emit(item: vec2u, triangle: WalkTriangle, first: vec3i, count: u32) {
    atomicAdd(&visits[item.x * 4096u + u32(dot(first + 8, vec3i(1, 16, 256)))], count);
}

@compute @workgroup_size(1)
fn count_visits(@builtin(global_invocation_id) thread: vec3u) {
    walk_triangle(thread.xy, walk_load(thread.xy));
}",
)
.imports(&[&WALK]);
static COUNT_VISITS: Kernel = Kernel::new("count_visits", &COUNTING);
static COUNT_LISTED: Kernel = Kernel::new("walk_listed", &COUNTING);

#[test]
fn visits_each_overlapped_voxel_once_even_when_the_list_is_full() {
    let mut rng = fastrand::Rng::with_seed(1);
    let triangles: Vec<_> = (0..1500).map(|_| random_triangle(&mut rng, 9.0, 2000.0)).collect();
    let corners: Vec<Vec4> =
        triangles.as_flattened().iter().map(|corner| corner.as_vec3().extend(0.0)).collect();
    let mut gpu = Gpu::open_portable().unwrap();
    for capacity in [0, 4096] {
        let mut plan = Plan::new();
        let list = WalkList::new(&mut plan, capacity);
        let corners = plan.create_buffer_from("corners", &corners);
        let visits = plan.create_buffer("visits", triangles.len() as u64 * 4096 * 4);
        let each = Groups::Direct(UVec3::new(triangles.len() as u32, 1, 1));
        for (kernel, groups) in [(&COUNT_VISITS, each), (&COUNT_LISTED, WalkList::GROUPS)] {
            let dispatch = plan.dispatch(kernel).bind_all(&list.bindings());
            dispatch.bind("corners", corners).bind("visits", visits).run(groups);
        }
        let visits = plan.read_buffer(visits, 0..visits.size());
        gpu.run(&mut plan).unwrap();
        let visits: Vec<u32> = bytemuck::pod_collect_to_vec(visits.bytes().unwrap());
        for (&triangle, visits) in triangles.iter().zip(visits.chunks(4096)) {
            let tie = 1e-6 * triangle.iter().fold(8.0, |far, p| p.abs().max_element().max(far));
            for (voxel, &visits) in voxels_between(IVec3::splat(-8), IVec3::splat(7)).zip(visits) {
                let [least, most] = [-1e-9, tie].map(|m| u32::from(overlaps(triangle, voxel, m)));
                assert!((least..=most).contains(&visits), "{visits} at {voxel} of {triangle:?}");
            }
        }
    }
}

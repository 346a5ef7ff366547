// Rays differ in length several times over. So a workgroup queues more rays than it has threads, and a
// thread that finishes one takes the next. The importer defines `QUEUE_SLOTS` and `QUEUE_STARTS`.

import self::RAY;

// xyz: the bits of a ray's end, and once it is traced its `Hit`. w: its tag.
var<workgroup> ray_queue: array<vec4u, QUEUE_SLOTS>;
var<workgroup> queued_rays: atomic<u32>;
var<workgroup> taken_rays: atomic<u32>;
var<workgroup> ray_starts: array<vec4f, QUEUE_STARTS>;

// For all threads at once.
fn clear_ray_queue(thread: u32) {
    if thread == 0u {
        atomicStore(&queued_rays, 0u);
        atomicStore(&taken_rays, 0u);
    }
    workgroupBarrier();
}

// Sets where those rays start whose tags are `index`, modulo `QUEUE_STARTS`. It must be in a level.
fn share_start(index: u32, start: RayStart) {
    ray_starts[index] = vec4f(start.point, f32(start.level));
}

// Returns its slot.
fn queue_ray(tag: u32, end: vec3f) -> u32 {
    let slot = atomicAdd(&queued_rays, 1u);
    ray_queue[slot] = vec4u(bitcast<vec3u>(end), tag);
    return slot;
}

fn queued_tag(slot: u32) -> u32 {
    return ray_queue[slot].w;
}

fn queued_start(slot: u32) -> RayStart {
    let start = ray_starts[queued_tag(slot) % QUEUE_STARTS];
    return RayStart(start.xyz, u32(start.w));
}

fn queued_hit(slot: u32) -> Hit {
    return unpack_hit(ray_queue[slot].xy);
}

// `trace_slipping`, for one ray after another.
fn take_rays(first: u32, count: u32) {
    var slot = first;
    var segment = begin_segment(queued_start(slot), bitcast<vec3f>(ray_queue[slot].xyz));
    while slot < count {
        if !take_steps(&segment) {
            let end = end_segment(segment, true);
            var start = end.onward;
            if start.level > clipmap.coarsest {
                ray_queue[slot] = vec4u(pack_hit(end.hit), ray_queue[slot].zw);
                slot = atomicAdd(&taken_rays, 1u);
                start = queued_start(min(slot, count - 1u));
            }
            segment = begin_segment(start, bitcast<vec3f>(ray_queue[min(slot, count - 1u)].xyz));
        }
    }
}

// For all threads at once. Returns the number of rays.
fn trace_ray_queue() -> u32 {
    workgroupBarrier();
    let count = atomicLoad(&queued_rays);
    // No ray is kept for a thread that has yet to start, since a device may run them a few at a time.
    let first = atomicAdd(&taken_rays, 1u);
    if first < count {
        take_rays(first, count);
    }
    workgroupBarrier();
    return count;
}

import crate::software::LIST_FORMAT;

// The argument of a kernel whose workgroups are SAMPLE_TILE threads a side.
struct SampleThread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) index: u32,
}

struct Sample {
    // False for a thread that has nothing to shade.
    exists: bool,
    pixel: vec2u,
    // Where its values go, in textures of the picture's size that hold only samples.
    texel: vec2u,
    // The pixels that it stands for, across and down. Widen texture filters by this.
    size: vec2u,
}

// The four pixels `first + step * (0 or 1, 0 or 1)`. They may lie outside the picture.
struct Corners {
    first: vec2i,
    step: vec2i,
}

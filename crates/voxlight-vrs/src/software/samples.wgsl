struct SampleList {
    groups: vec3u,
    count: u32,
    // Each has 14 bits of x, 14 of y, and the code of its cell's rate.
    samples: array<u32>,
}

var<storage> sample_list: SampleList;

struct ListedSample {
    // False for the threads past the end of the list.
    exists: bool,
    pixel: vec2u,
    // The pixels that it stands for, across and down. Widen texture filters by this.
    size: vec2u,
}

fn listed_sample(workgroup: vec3u, thread: u32) -> ListedSample {
    let index = folded_group(workgroup) * SAMPLE_GROUP + thread;
    let word = sample_list.samples[min(index, sample_list.count - 1u)];
    let pixel = vec2u(extractBits(word, 0u, 14u), extractBits(word, 14u, 14u));
    return ListedSample(index < sample_list.count, pixel, rate_size(word >> 28u));
}

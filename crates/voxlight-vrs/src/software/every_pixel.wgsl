import self::THREADS;

fn thread_sample(thread: SampleThread, size: vec2u) -> Sample {
    return Sample(all(thread.id.xy < size), thread.id.xy, thread.id.xy, vec2u(1u));
}

fn nearest_sample(pixel: vec2u) -> vec2u {
    return pixel;
}

fn cell_size(pixel: vec2u) -> vec2u {
    return vec2u(1u);
}

// `point` is in pixels from the first one's centre.
fn earlier_corners(point: vec2f) -> Corners {
    return Corners(vec2i(floor(point)), vec2i(1));
}

fn was_sample(pixel: vec2u) -> bool {
    return true;
}

fn sample_texel(pixel: vec2u) -> vec2u {
    return pixel;
}

fn earlier_sample_texel(pixel: vec2u) -> vec2u {
    return pixel;
}

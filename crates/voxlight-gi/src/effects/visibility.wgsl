// How much of its surroundings, and of each light, a surface can see.
//
// Occlusion is the mean of the rays that escape, as vectors, and their share. Shadows are each light's
// share. They are a filtered probe's `main` and `more`.

fn has_occlusion() -> bool {
    return params.effects.occlusion_radius > 0.0;
}

fn has_shadows() -> bool {
    return params.effects.shadow_count != 0u;
}

// Probes that are averaged along each axis. Shadows have edges, so they always take 2.
fn occlusion_run() -> u32 {
    return select(2u, 4u, is_changing());
}

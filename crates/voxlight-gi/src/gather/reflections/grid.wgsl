// The grid of probes on smooth surfaces, which may have one for every other pixel.

import crate::screen::PROBES;

var smooth_surfaces: texture_2d<u32>;

// A lobe that is narrower than this roughness's shows what it meets unblurred.
const CLEAR_ROUGHNESS = 0.2;

// Which of the grid's probes a surface takes: those `step` apart, from `first`.
struct Lattice {
    first: vec2u,
    step: u32,
}

// A wider lobe is filtered over several probes anyway, so it takes one in four, by turns.
fn lattice_for(roughness: f32) -> Lattice {
    let is_sparse = u32(roughness >= CLEAR_ROUGHNESS);
    let turn = params.view.sequence;
    return Lattice(vec2u(turn ^ (turn >> 1u), turn) & vec2u(is_sparse), 1u + is_sparse);
}

// A texel of `smooth_surfaces` has a depth, and the last word of a packed probe or 0.
fn smooth_probe(words: vec2u, pixel: vec2u) -> Probe {
    let point = unproject(pixel, bitcast<f32>(words.x));
    return probe_at(point.xyz / point.w, words.y);
}

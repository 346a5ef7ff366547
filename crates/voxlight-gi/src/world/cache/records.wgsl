// The state of a surfel's light.

import struct self::CachedLight;

const STAMP_MASK = 0x7fffu;

struct SurfelState {
    // What its mean is worth, in quarters. With none it has no light yet.
    samples: f32,
    // Its turns so far, modulo 256.
    turns: u32,
    // The low bits of the frame of its last turn.
    stamp: u32,
    // Whether it appeared or changed shape in this frame.
    has_moved: bool,
}

fn pack_state(state: SurfelState) -> u32 {
    return u32(min(4.0 * state.samples + 0.5, 255.0)) | ((state.turns & 0xffu) << 8u) | ((state.stamp & STAMP_MASK) << 16u) | (u32(state.has_moved) << 31u);
}

fn unpack_state(word: u32) -> SurfelState {
    return SurfelState(0.25 * f32(word & 0xffu), (word >> 8u) & 0xffu, (word >> 16u) & STAMP_MASK, (word >> 31u) != 0u);
}

fn frames_since_turn(state: SurfelState, frame: u32) -> u32 {
    return (frame - state.stamp) & STAMP_MASK;
}

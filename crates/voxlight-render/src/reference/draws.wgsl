// The random numbers of one pixel's path.

import crate::view::FRAME;

var<private> pixel_seed: u32;
var<private> draws: u32;

fn next_seed() -> u32 {
    draws++;
    return mix_bits(pixel_seed + draws * 0x9e3779b9u);
}

// This frame's point of Sobol's sequence, shuffled and scrambled anew for each draw of each pixel.
// Burley 2020, "Practical Hash-based Owen Scrambling".
fn draw_bits() -> vec2u {
    let seed = next_seed();
    let index = shuffled_frame(seed);
    // The second dimension's matrix is Pascal's triangle, modulo 2.
    var second = index ^ (index >> 16u);
    second ^= (second & 0xff00ff00u) >> 8u;
    second ^= (second & 0xf0f0f0f0u) >> 4u;
    second ^= (second & 0xccccccccu) >> 2u;
    second ^= (second & 0xaaaaaaaau) >> 1u;
    return reverseBits(vec2u(permute_upward(index + mix_bits(seed)), permute_upward(second + mix_bits(~seed))));
}

fn draw_pair() -> vec2f {
    let bits = draw_bits();
    return vec2f(unit_interval(bits.x), unit_interval(bits.y));
}

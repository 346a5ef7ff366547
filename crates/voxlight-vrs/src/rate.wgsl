// A rate has a code, which is its byte in a rate image, and a level on each axis: the log2 of its size.

const COARSEST_LEVEL = 2u;

fn rate_code(levels: vec2u) -> u32 {
    return (levels.x << 2u) | levels.y;
}

fn rate_levels(code: u32) -> vec2u {
    return vec2u(code >> 2u, code) & vec2u(3u);
}

fn rate_size(code: u32) -> vec2u {
    return vec2u(1u) << rate_levels(code);
}

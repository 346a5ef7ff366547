// A probe is an ambient cube (Mitchell et al. 2006, "Shading in Valve's Source Engine"): the light on a
// face that looks each way along each axis, times a weight, and that weight.

import voxlight_plan::FOLD;
import const self::GRID_FACES;
import const self::GRID_ROW;
import const self::TRACED_TEXELS;
import struct self::GridParams;

var<uniform> params: GridParams;

fn probe_texel(probe: u32) -> vec2u {
    return vec2u(probe % GRID_ROW, probe / GRID_ROW);
}

// Past its faces comes its signal: the level, the gradient, the share of rays that met something
// moving, and 1 if it was traced in this frame.
fn traced_texel(probe: u32, face: u32) -> vec2u {
    return probe_texel(probe) * vec2u(TRACED_TEXELS, 1u) + vec2u(face, 0u);
}

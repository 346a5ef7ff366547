// What a surfel transmits.

import crate::world::voxels::RECORDS;
import const self::SHEET_ROW;

var sheets: texture_2d<u32>;

const MAX_PANES = 5.0;

struct Sheet {
    // The links that only sheets cross.
    links: vec2u,
    // The share of a ray that passes one of them, before the Fresnel reflection of this many panes.
    passed: vec3f,
    panes: f32,
    // The part of the surfel's albedo that is light from its other side.
    diffused: vec3f,
}

fn sheet_texel(surfel: u32) -> vec2u {
    return vec2u(surfel % SHEET_ROW, surfel / SHEET_ROW);
}

// Roots give dark tints their share of the eight bits.
fn pack_sheet(sheet: Sheet) -> vec4u {
    return vec4u(sheet.links, pack4x8unorm(vec4f(sqrt(sheet.passed), sheet.panes / MAX_PANES)), pack4x8unorm(vec4f(sqrt(sheet.diffused), 0.0)));
}

fn sheet_of(surfel: u32) -> Sheet {
    if clipmap.has_sheets == 0u {
        return Sheet();
    }
    let words = textureLoad(sheets, sheet_texel(surfel), 0);
    let passed = unpack4x8unorm(words.z);
    let diffused = unpack4x8unorm(words.w).rgb;
    return Sheet(words.xy, passed.rgb * passed.rgb, MAX_PANES * passed.a, diffused * diffused);
}

// What a surfel transmits.

import crate::world::voxels::RECORDS;
import const self::SHEET_ROW;

var sheets: texture_2d<u32>;

const MAX_INTERFACES = 5.0;

struct Sheet {
    // The links that only sheets cross.
    links: vec2u,
    // The share of a ray that passes one of them, before Fresnel reflection at this many interfaces.
    passed: vec3f,
    interfaces: f32,
    // The part of the surfel's albedo that is light from its other side.
    diffused: vec3f,
}

fn sheet_texel(surfel: u32) -> vec2u {
    return vec2u(surfel % SHEET_ROW, surfel / SHEET_ROW);
}

// Roots give dark tints their share of the eight bits.
fn pack_sheet(sheet: Sheet) -> vec4u {
    return vec4u(sheet.links, pack4x8unorm(vec4f(sqrt(sheet.passed), sheet.interfaces / MAX_INTERFACES)), pack4x8unorm(vec4f(sqrt(sheet.diffused), 0.0)));
}

fn sheet_of(surfel: u32) -> Sheet {
    if clipmap.has_sheets == 0u {
        return Sheet();
    }
    let words = textureLoad(sheets, sheet_texel(surfel), 0);
    let passed = unpack4x8unorm(words.z);
    let diffused = unpack4x8unorm(words.w).rgb;
    return Sheet(words.xy, passed.rgb * passed.rgb, MAX_INTERFACES * passed.a, diffused * diffused);
}

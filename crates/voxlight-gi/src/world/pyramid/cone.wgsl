// Marches a cone through the radiance pyramid. Crassin et al. 2011, on a clipmap as in Panteleev 2014,
// "Practical Real-Time Voxel-Based Global Illumination for Current GPUs".
//
// A level of detail (lod) counts the clipmap's levels, and then the mips of the coarsest.

import struct self::PyramidLevel;
import struct self::PyramidUniform;

var<uniform> pyramid: PyramidUniform;
var pyramid_levels: texture_3d<f32>;
var pyramid_radiance: texture_3d<f32>;
var pyramid_sampler: sampler;

const MAX_CONE_STEPS = 512u;
// Texels from a surface at which the filter no longer reads it: it may lie anywhere in its own.
const FILTER_REACH = 1.5;
// The same between two lods, whose coarser has wider texels.
const BLENDED_REACH = 2.0;
// Texels over which a level gives way to the next.
const LEVEL_FADE = 4.0;
// The samples of one whole wall add up to less than this for one cone in twenty.
const SOLID_COVERAGE = 0.8;

// The faces that look back along `direction`, each by its projected area.
fn facing_texels(texels: texture_3d<f32>, place: vec3f, mip: f32, direction: vec3f) -> vec4f {
    let columns = (place.x + vec3f(0.0, 2.0, 4.0) + vec3f(direction < vec3f())) / 6.0;
    return abs(direction.x) * textureSampleLevel(texels, pyramid_sampler, vec3f(columns.x, place.yz), mip)
        + abs(direction.y) * textureSampleLevel(texels, pyramid_sampler, vec3f(columns.y, place.yz), mip)
        + abs(direction.z) * textureSampleLevel(texels, pyramid_sampler, vec3f(columns.z, place.yz), mip);
}

// From 0 to 1 across the level of a lod. Half a texel keeps the filter out of the next face and level.
fn pyramid_place(point: vec3f, lod: f32) -> vec3f {
    let level = min(u32(lod), pyramid.coarsest);
    let border = min(0.5 * exp2(ceil(lod) - f32(level)) / f32(pyramid.side), 0.5);
    return clamp((point - pyramid.levels[level].corner) * pyramid.levels[level].scale, vec3f(border), vec3f(1.0 - border));
}

fn lod_sample(point: vec3f, direction: vec3f, lod: f32) -> vec4f {
    let place = pyramid_place(point, lod);
    let coarsest = f32(pyramid.coarsest);
    if lod >= coarsest {
        return facing_texels(pyramid_radiance, place, lod - coarsest, direction);
    }
    return facing_texels(pyramid_levels, vec3f(place.xy, (place.z + lod) / coarsest), 0.0, direction);
}

// Samplers blend mips, but not levels.
fn pyramid_sample(point: vec3f, direction: vec3f, lod: f32) -> vec4f {
    if lod >= f32(pyramid.coarsest) || fract(lod) == 0.0 {
        return lod_sample(point, direction, lod);
    }
    return mix(lod_sample(point, direction, floor(lod)), lod_sample(point, direction, ceil(lod)), fract(lod));
}

// The finest lod from `first` up that the levels have at a point.
fn finest_lod(point: vec3f, first: u32) -> f32 {
    for (var level = first; level < pyramid.coarsest; level++) {
        let inside = min(point - pyramid.levels[level].least, pyramid.levels[level].greatest - point);
        let texels = min(inside.x, min(inside.y, inside.z)) * pyramid.levels[level].scale * f32(pyramid.side) - 1.0;
        if texels > 0.0 {
            return f32(level + 1u) - saturate(texels / LEVEL_FADE);
        }
    }
    return f32(pyramid.coarsest);
}

fn trace_cone(position: vec3f, normal: vec3f, direction: vec3f, spread: f32) -> vec4f {
    let outer = pyramid.levels[pyramid.coarsest];
    // A cone must not read the surface that it leaves. One that lies low is narrowed, which keeps its aim.
    let rise = dot(direction, normal);
    let widening = select(min(spread, rise / BLENDED_REACH), spread, all(normal == vec3f()));
    var gathered = vec4f();
    var distance = 0.0;
    var held = f32(pyramid.finest);
    for (var i = 0u; i < MAX_CONE_STEPS && gathered.a < SOLID_COVERAGE && distance < pyramid.cone_reach; i++) {
        held = finest_lod(position + distance * direction, u32(held));
        // The filter is two texels wide, as the cone is two radii.
        let lod = max(held, log2(max(widening * distance / pyramid.texel, 1.0)));
        let texel = pyramid.texel * exp2(lod);
        let middle = distance + 0.5 * pyramid.cone_step * texel;
        let lift = max(FILTER_REACH * texel - rise * middle, 0.0);
        let point = position + middle * direction + lift * normal;
        // The filter reads the pyramid until half a texel outside it, where the last step is cut short.
        let inside = (0.5 - abs((point - outer.corner) * outer.scale - 0.5)) / outer.scale + 0.5 * texel;
        let shares = inside / max(pyramid.cone_step * texel * abs(direction), vec3f(1e-20));
        let share = saturate(0.5 + min(shares.x, min(shares.y, shares.z)));
        if share == 0.0 {
            break;
        }
        // The steps through one surface do not hide each other, so coverage adds until it is whole.
        let met = pyramid.cone_step * share * pyramid_sample(point, direction, lod);
        gathered += met * min(1.0, (1.0 - gathered.a) / max(met.a, 1e-6));
        distance += pyramid.cone_step * texel;
    }
    let covered = mix(gathered.a, 1.0, smoothstep(0.5, SOLID_COVERAGE, gathered.a));
    return vec4f(gathered.rgb * select(1.0, covered / gathered.a, gathered.a > 0.5), 1.0 - covered);
}

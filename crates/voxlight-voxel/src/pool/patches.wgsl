// Draws points on an emitter. A table of patches is its length, and then for each patch: its triangle,
// its corner, its side, and the cumulative chance.

import crate::pool::ATLAS;
import crate::pool::GEOMETRY;
import const self::PATCH_DEPTH;
import const self::NO_PATCHES;

struct EmitterPoint {
    triangle: u32,
    weights: vec3f,
    // What the point stands for, in areas of its triangle.
    triangles: f32,
}

// In proportion to the emission if the instance has `patches`, and else evenly among its triangles.
fn emitter_point(instance: u32, patches: u32, random: vec2f) -> EmitterPoint {
    if patches == NO_PATCHES {
        let triangles = instance_triangle_count(instance);
        let pick = random.x * f32(triangles);
        return EmitterPoint(min(u32(pick), triangles - 1u), weights_of(even_weights(fract(pick), random.y)), f32(triangles));
    }
    var low = patches + 1u;
    var high = patches + atlas[patches].x;
    while low < high {
        let middle = (low + high) / 2u;
        if bitcast<f32>(atlas[middle].w) > random.x {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    let record = atlas[low];
    let before = bitcast<f32>(atlas[low - 1u].w);
    let chance = max(bitcast<f32>(record.w) - before, 1e-9);
    let side = f32(bitcast<i32>(record.z)) / f32(1u << PATCH_DEPTH);
    let corner = vec2f(vec2u(record.y & 0xffffu, record.y >> 16u)) / f32(1u << PATCH_DEPTH);
    let weights = weights_of(corner + side * even_weights(saturate((random.x - before) / chance), random.y));
    return EmitterPoint(record.x, select(weights, weights.xzy, instance_has(instance, IS_MIRRORED)), side * side / chance);
}

// Of a triangle's second and third corners.
fn even_weights(first: f32, second: f32) -> vec2f {
    return sqrt(first) * vec2f(second, 1.0 - second);
}

fn weights_of(last_two: vec2f) -> vec3f {
    return vec3f(1.0 - last_two.x - last_two.y, last_two);
}

// `paint` as a texture reads it. `flag` is the material's flag for its being on the second set.
fn paint_for(flag: u32, paint: Paint, instance: u32, triangle: u32) -> Paint {
    if (material_flags(instance_material(instance)) & flag) == 0u || !instance_has(instance, HAS_SECOND_UVS) {
        return paint;
    }
    // The two sets fill the room before the triangles.
    let second = (instance_field(instance, INSTANCE_UVS) + instance_field(instance, INSTANCE_TRIANGLES)) / 2u;
    return Paint(triangle_uvs(second, triangle_indices(instance, triangle)), paint.colors);
}

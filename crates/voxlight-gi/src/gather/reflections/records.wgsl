// What tracing leaves for shading.

import crate::math::COLOR;
import crate::math::SAMPLING;
import crate::world::trace::RAY;
import struct self::PackedReflection;

struct Reflection {
    // The last thing that it met in the voxels, and the `hit_point` there.
    hit: Hit,
    on_face: vec3f,
    direction: vec3f,
    // Whether the surface that sent it there blurs what it shows.
    is_blurred: bool,
    // The light so far, pre-exposed, and the factor on that of the hit.
    light: vec3f,
    tint: vec3f,
    // What it counts for, up to 1, negated if its light is as coarse as the voxels.
    weight: f32,
}

fn pack_reflection(reflection: Reflection) -> PackedReflection {
    let hit = pack_hit(reflection.hit);
    let weight = sign(reflection.weight) * sqrt(abs(reflection.weight) + 1e-4);
    return PackedReflection(
        hit.x,
        hit.y | (u32(reflection.is_blurred) << 7u) | pack4x8unorm(vec4f(0.0, reflection.on_face)),
        pack_normal(reflection.direction, 12u) | pack4x8snorm(vec4f(vec3f(), weight)),
        pack_rgbe(reflection.light),
        pack_rgbe(reflection.tint),
    );
}

fn unpack_reflection(packed: PackedReflection) -> Reflection {
    let weight = unpack4x8snorm(packed.direction).w;
    return Reflection(
        unpack_hit(vec2u(packed.node, packed.face)),
        unpack4x8unorm(packed.face).yzw,
        unpack_normal(packed.direction, 12u),
        (packed.face & 0x80u) != 0u,
        unpack_rgbe(packed.light),
        unpack_rgbe(packed.tint),
        weight * abs(weight),
    );
}

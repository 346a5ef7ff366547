// A filtered probe, for pixels to read. One of the sky is all zeros.

import self::PROBES;
import struct self::PackedProbe;

struct Filtered {
    position: vec3f,
    normal: vec3f,
    values: Values,
}

struct Values {
    // Diffuse light, or occlusion.
    primary: vec4f,
    // The diffuse light's dominant direction.
    vector: vec3f,
    // Specular light and its roughness, or shadows. They take a load of their own.
    secondary: vec4f,
}

fn pack_filtered(probe: Filtered) -> PackedProbe {
    let values = probe.values;
    return PackedProbe(
        vec4u(bitcast<vec3u>(probe.position), pack2x16float(probe.normal.xy)),
        vec4u(pack2x16float(vec2f(probe.normal.z, values.vector.z)), pack2x16float(values.vector.xy), pack2x16float(values.primary.xy), pack2x16float(values.primary.zw)),
        vec4u(pack2x16float(values.secondary.xy), pack2x16float(values.secondary.zw), 0u, 0u),
    );
}

fn unpack_filtered(packed: PackedProbe) -> Filtered {
    let z = unpack2x16float(packed.values.x);
    return Filtered(bitcast<vec3f>(packed.surface.xyz), vec3f(unpack2x16float(packed.surface.w), z.x), Values(
        vec4f(unpack2x16float(packed.values.z), unpack2x16float(packed.values.w)),
        vec3f(unpack2x16float(packed.values.y), z.y),
        vec4f(unpack2x16float(packed.secondary.x), unpack2x16float(packed.secondary.y)),
    ));
}

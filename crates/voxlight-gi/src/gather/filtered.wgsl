// A filtered probe, for pixels to read. One of the sky is all zeros.

struct Filtered {
    position: vec3f,
    normal: vec3f,
    values: Values,
}

// What they mean is up to the kernels that write and read them.
struct Values {
    main: vec4f,
    side: vec3f,
    // These take a load of their own.
    more: vec4f,
}

fn pack_filtered(probe: Filtered) -> PackedProbe {
    let values = probe.values;
    return PackedProbe(
        vec4u(bitcast<vec3u>(probe.position), pack2x16float(probe.normal.xy)),
        vec4u(pack2x16float(vec2f(probe.normal.z, values.side.z)), pack2x16float(values.side.xy), pack2x16float(values.main.xy), pack2x16float(values.main.zw)),
        vec4u(pack2x16float(values.more.xy), pack2x16float(values.more.zw), 0u, 0u),
    );
}

fn unpack_filtered(packed: PackedProbe) -> Filtered {
    let z = unpack2x16float(packed.values.x);
    return Filtered(bitcast<vec3f>(packed.surface.xyz), vec3f(unpack2x16float(packed.surface.w), z.x), Values(
        vec4f(unpack2x16float(packed.values.z), unpack2x16float(packed.values.w)),
        vec3f(unpack2x16float(packed.values.y), z.y),
        vec4f(unpack2x16float(packed.more.x), unpack2x16float(packed.more.y)),
    ));
}

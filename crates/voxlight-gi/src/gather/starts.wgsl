// What a probe's rays have in common.

struct ProbeRays {
    start: RayStart,
    // Of diffuse rays, which may be fewer than there is room for.
    rounds: u32,
    // See `guided`. Each part is under 0.5.
    guide: vec3f,
}

const GUIDE_SHIFTS = vec3u(11u, 18u, 25u);

fn pack_probe_rays(rays: ProbeRays) -> vec4u {
    let guide = vec3u(rays.guide * 128.0 + 64.5) << GUIDE_SHIFTS;
    return vec4u(bitcast<vec3u>(rays.start.point), rays.start.level | (rays.rounds << 4u) | guide.x | guide.y | guide.z);
}

fn unpack_probe_rays(words: vec4u) -> ProbeRays {
    let guide = vec3f((words.www >> GUIDE_SHIFTS) & vec3u(127u)) / 128.0 - 0.5;
    return ProbeRays(RayStart(bitcast<vec3f>(words.xyz), words.w & 15u), (words.w >> 4u) & 127u, guide);
}

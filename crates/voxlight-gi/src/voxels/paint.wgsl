// The second walk over the triangles: it sums their colour, normal and emission into surfels. Each
// face counts once, so the result follows area and not tessellation.

// `Surface`, for adding to.
struct SurfaceSums {
    albedo: array<atomic<u32>, 3>,
    weight: atomic<u32>,
    normal: array<atomic<i32>, 3>,
    emitting_weight: atomic<u32>,
    light: vec2u,
    emission: atomic<u32>,
}

var<storage> cells: array<Cell>;
var<storage> surfels: array<Surfel>;
var<storage, read_write> surfaces: array<SurfaceSums>;

// Where both skins of a thin wall cross one link, each side takes the one that faces it.
const FRONT_WEIGHT = 32u;

fn store_crossings(address: u32, crossings: Crossings) {
    let count = dot(crossings.weights, vec3f(1.0));
    let weights = crossings.weights / count;
    let paint = triangle_paint(current.instance, current.triangle);
    let material = instance_material(current.instance);
    let uv = paint.uvs * weights;
    let uv_area = 2.0 * count * paint_uv_area(paint) / length(crossings.normal);
    let albedo = saturate(material_albedo(material, uv, uv_area) * (paint.colors * weights).rgb);
    let normal = vec3i(round(SUM_STEPS * normalize(crossings.normal)));
    var emission = 0u;
    if material_emits(material) {
        let sampled = instance_tag(current.instance) * SAMPLED_EMITTER;
        emission = (pack_rgbe(material_emission(material, uv, uv_area)) & ~SAMPLED_EMITTER) | sampled;
    }
    let double_sided = (material_flags(material) & MATERIAL_DOUBLE_SIDED) != 0u;

    let chains = cells[address].surfels;
    for (var side = 0u; side < 2u; side++) {
        var index = select(chains.x, chains.y, side == 1u);
        for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
            let surfel = surfels[index];
            let axis = surfel_face(surfel) / 2u;
            let faces = count_parts(surfel.links & cell_links(crossings.links, axis));
            if faces != 0u {
                let front = (dot(crossings.normal, vec3f(axis_step(axis))) > 0.0) == (side == 1u);
                let weight = faces * select(1u, FRONT_WEIGHT, front);
                let emitted = select(0u, emission, front || double_sided);
                add_faces(index, weight, albedo, select(-normal, normal, front), emitted);
            }
            index = surfel_next(surfel);
        }
    }
}

fn add_faces(surfel: u32, weight: u32, albedo: vec3f, normal: vec3i, emission: u32) {
    let sums = &surfaces[surfel];
    let steps = vec3u(albedo * SUM_STEPS + 0.5);
    atomicAdd(&(*sums).weight, weight);
    for (var i = 0u; i < 3u; i++) {
        atomicAdd(&(*sums).albedo[i], weight * steps[i]);
        if normal[i] != 0 {
            atomicAdd(&(*sums).normal[i], i32(weight) * normal[i]);
        }
    }
    if emission != 0u {
        atomicAdd(&(*sums).emitting_weight, weight);
        atomicMax(&(*sums).emission, emission);
    }
}

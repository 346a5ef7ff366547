// Finds the links that the current triangle blocks in a cell.

import crate::math::SAMPLING;
import self::FRAGMENT;
import self::OVERFLOW;
import voxlight_voxel::pool::PATCHES;

struct Crossed {
    links: Links,
    // Whether it is a wall, and crosses a link but not both its twins, or a twin but not its link.
    has_edge: bool,
}

fn blocked_in(cell: vec3i) -> Crossed {
    let crossed = crossed_links(cell);
    return Crossed(without_holes(cell, crossed.links), crossed.has_edge);
}

// The triangle's plane in whole numbers. Every link, whatever its axis or cell, then agrees on which
// side a node lies, which is what makes the surface watertight.
struct NodePlane {
    slope: vec3i,
    // The value at the cell's first node.
    height: i32,
}

fn node_plane(first_node: vec3i) -> NodePlane {
    let normal = current.normal;
    // With 512 nodes a side, three terms of 2^19 a node stay within 31 bits.
    let scaled = normal * (524288.0 / max(abs(normal.x), max(abs(normal.y), abs(normal.z))));
    let low = vec3f(clipmap.levels[current.level].low);
    let anchor = clamp(floor(current.corners[0]), low, low + f32(clipmap.side));
    let slope = vec3i(round(scaled));
    let height = i32(round(dot(scaled, anchor - current.corners[0])));
    return NodePlane(slope, height + dot(slope, first_node - vec3i(anchor)));
}

// The signs of four nodes in a row of a cell, as bits from `first` on, `stride` apart.
fn row_bits(signs: vec4u, first: u32, stride: u32) -> vec2u {
    let row = dot(signs >> vec4u(31u), vec4u(1u) << (vec4u(0u, 1u, 2u, 3u) * stride)) << (first & 31u);
    return select(vec2u(row, 0u), vec2u(0u, row), first >= 32u);
}

// The nodes of a 4 × 4 layer that lie behind the plane. `slope` and `stride` are along the layer.
fn layer_behind(height: i32, slope: vec2i, first: u32, stride: vec2u) -> vec2u {
    var bits = vec2u();
    for (var v = 0u; v < 4u; v++) {
        let heights = height + slope.y * i32(v) + slope.x * vec4i(0, 1, 2, 3);
        bits |= row_bits(bitcast<vec4u>(heights), first + v * stride.y, stride.x);
    }
    return bits;
}

// The triangle as seen along an axis, measured from a cell's first node.
struct Outline {
    // Edge functions, positive inside.
    at_first: vec3f,
    by_u: vec3f,
    by_v: vec3f,
    // Edges that were moved outward meet far past a sharp corner, so a box bounds them too.
    least: vec2f,
    greatest: vec2f,
    // The offsets of the twins in each row along u, and in each along v.
    u_offsets: vec4f,
    v_offsets: vec4f,
}

fn outline_in(cell: vec3i, axis: u32) -> Outline {
    let first = vec3f(4 * cell);
    let axes = transpose(mat3x3f(current.corners[0] - first, current.corners[1] - first, current.corners[2] - first));
    let farthest = max(abs(axes[0]), max(abs(axes[1]), abs(axes[2])));
    let seam = SEAM + 4e-7 * max(farthest.x, max(farthest.y, farthest.z));
    let us = select(axes[0], axes[1], axis == 0u);
    let vs = select(axes[2], axes[1], axis == 2u);
    let facing = select(-1.0, 1.0, (us.y - us.x) * (vs.z - vs.x) >= (us.z - us.x) * (vs.y - vs.x));
    let by_u = facing * (vs.yzx - vs.zxy);
    let by_v = facing * (us.zxy - us.yzx);
    return Outline(
        seam * (abs(by_u) + abs(by_v)) - by_u * us.yzx - by_v * vs.yzx,
        by_u,
        by_v,
        vec2f(min(us.x, min(us.y, us.z)), min(vs.x, min(vs.y, vs.z))) - seam,
        vec2f(max(us.x, max(us.y, us.z)), max(vs.x, max(vs.y, vs.z))) + seam,
        twin_offsets(4 * select(cell.z, cell.y, axis == 2u) + vec4i(0, 1, 2, 3)),
        twin_offsets(4 * select(cell.x, cell.y, axis == 0u) + vec4i(0, 1, 2, 3)),
    );
}

// The nodes of a cell's first layer whose lines miss the outline. `twin` is zero for their links' own
// lines, or the direction of their twins' offsets.
fn layer_missed(outline: Outline, twin: vec2f, stride: vec2u) -> vec2u {
    var bits = vec2u();
    for (var row = 0u; row < 4u; row++) {
        let u = vec4f(0.0, 1.0, 2.0, 3.0) + twin.x * outline.u_offsets[row];
        let v = f32(row) + twin.y * outline.v_offsets;
        var inside = min(min(u - outline.least.x, outline.greatest.x - u), min(v - outline.least.y, outline.greatest.y - v));
        for (var edge = 0u; edge < 3u; edge++) {
            inside = min(inside, outline.at_first[edge] + outline.by_u[edge] * u + outline.by_v[edge] * v);
        }
        bits |= row_bits(bitcast<vec4u>(inside), row * stride.y, stride.x);
    }
    return bits;
}

// What is no wall keeps to its links: no ray slips past them.
fn met_lines(cell: vec3i, axis: u32) -> Lines {
    let outline = outline_in(cell, axis);
    let stride = vec2u(1u, 4u);
    let met = vec3u(0xffffu) & ~vec3u(layer_missed(outline, vec2f(), stride).x, layer_missed(outline, vec2f(1.0, 0.0), stride).x, layer_missed(outline, vec2f(0.0, 1.0), stride).x);
    return Lines(met.x, met.yz | select(met.xx, vec2u(), current_is_wall()), current_is_wall());
}

// A link is crossed if its ends lie on two sides of the plane and its line meets the triangle, or the
// line of a twin meets a wall. All 192 are worked out without a branch, as bit masks.
fn crossed_links(cell: vec3i) -> Crossed {
    let plane = node_plane(4 * cell);
    var behind = vec2u();
    for (var z = 0u; z < 4u; z++) {
        behind |= layer_behind(plane.height + plane.slope.z * i32(z), plane.slope.xy, 16u * z, vec2u(1u, 4u));
    }

    // One axis a turn. Unrolled, this runs slower.
    var found = Links();
    var has_edge = false;
    for (var axis = 0u; axis < 3u; axis++) {
        let on_x = axis == 0u;
        let on_z = axis == 2u;
        let stride = vec2u(select(1u, 4u, on_x), select(16u, 4u, on_z));
        let slope = vec2i(select(plane.slope.x, plane.slope.y, on_x), select(plane.slope.z, plane.slope.y, on_z));
        let beyond = layer_behind(plane.height + 4 * dot(plane.slope, axis_step(axis)), slope, 0u, stride);
        let straddling = behind ^ step_up(behind, beyond, axis);
        if !any_part(straddling) {
            continue;
        }
        let outline = outline_in(cell, axis);
        var layer = layer_missed(outline, vec2f(), stride);
        if current_is_wall() {
            let first_twins = layer_missed(outline, vec2f(1.0, 0.0), stride);
            let second_twins = layer_missed(outline, vec2f(0.0, 1.0), stride);
            has_edge |= any(layer != first_twins) || any(layer != second_twins);
            layer &= first_twins & second_twins;
        }
        // Multiplying copies a layer's bits to all four.
        let missed = select(layer, layer.xx, on_z) * select(select(0x1111u, 0xfu, on_x), 0x10001u, on_z);
        let crossed = straddling & ~missed;
        found = Links(found.low | (vec3u(axis_step(axis)) * crossed.x), found.high | (vec3u(axis_step(axis)) * crossed.y));
    }
    return Crossed(found, has_edge);
}

// The barycentric weights of a point in the current triangle that is near `point`.
fn weights_near(point: vec3f) -> vec3f {
    let a = current.corners[0] - point;
    let b = current.corners[1] - point;
    let c = current.corners[2] - point;
    let areas = max(normalize(current.normal) * mat3x3f(cross(b, c), cross(c, a), cross(a, b)), vec3f(1e-20));
    return areas / dot(areas, vec3f(1.0));
}

// The area in texture coordinates of this many voxel faces, or the most that a sample may stand for.
fn faces_uv_area(paint: Paint, faces: f32) -> f32 {
    return min(paint_uv_area(paint) * 2.0 * faces / length(current.normal), widest_sample(paint.uvs));
}

// Keeps each link with the chance that the surface is there, so holes finer than a voxel still let
// their share of light through.
fn without_holes(cell: vec3i, crossed: Links) -> Links {
    let material = instance_material(current.instance);
    if (material_flags(material) & MATERIAL_HAS_HOLES) == 0u {
        return crossed;
    }
    let paint = triangle_paint(current.instance, current.triangle);
    var kept = crossed;
    var rest = linked_nodes(crossed);
    while any_part(rest) {
        let node = first_part(rest);
        let bit = part_bit(node);
        rest &= ~bit;
        let weights = weights_near(vec3f(4 * cell + part_place(node)));
        let coverage = material_coverage(material, paint.uvs * weights, faces_uv_area(paint, 1.0), (paint.colors * weights).a);
        if coverage <= unit_floats(hash3(vec3u(cell_address(current.level, cell), node, 0u))).x {
            kept = Links(kept.low & vec3u(~bit.x), kept.high & vec3u(~bit.y));
        }
    }
    return kept;
}

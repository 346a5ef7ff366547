// Lets a ray by where a wall covers only part of a face: see twins in voxels/records.wgsl. It moves along
// links and twins that no triangle crosses, so no closed surface leaks.

import self::HIT;

// At a smaller slope toward a jamb, a ray gets no nearer to it within a thick wall.
const GRAZING_SLOPE = 0.15;

// A ray's attempt to go from the node `near` to `near + forward`.
struct Crossing {
    level: u32,
    near: vec3i,
    forward: vec3i,
    // Where it met the face, and where it is bound.
    point: vec3f,
    end: vec3f,
}

// The lines of one link.
fn link_lines(lines: Lines, hit: Hit) -> Lines {
    let column = column_of(hit.node, hit.face / 2u);
    return Lines((lines.links >> column) & 1u, (lines.twins >> vec2u(column)) & vec2u(1u), lines.has_wall);
}

// Whether a triangle, and not just the twin of one, blocks the step from `node` to its `side`.
fn has_jamb(level: u32, node: vec3i, side: vec3i) -> bool {
    let link = Hit(true, u32(dot(abs(side), vec3i(0, 2, 4))), level, min(node, node + side));
    let surfel = hit_surfel(link);
    let lines = link_lines(unpack_lines(surfaces[surfel].lines), link);
    return surfel != 0u && (lines.links != 0u || !lines.has_wall);
}

// Whether open links lead from `node` to its `side`, by the node that lies `away` from the wall.
fn has_detour(level: u32, node: vec3i, away: vec3i, side: vec3i) -> bool {
    return is_open(level, node, away) & is_open(level, node + away, side);
}

// Goes on from `node`, if that is nearer the ray's end. So no ray circles.
fn go_on(crossing: Crossing, node: vec3i, point: vec3f) -> RayStart {
    let gain = dot(vec3f(node - crossing.near), crossing.end - 0.5 * vec3f(node + crossing.near + 1));
    return RayStart(point_in_voxel(point, node), select(NO_LEVEL, crossing.level, gain > 0.001));
}

// For a link whose twin on that `side` is clear. That is known as far as the cell goes, in which `depth`
// links lie before this one.
fn follow_twin(crossing: Crossing, side: vec3i, depth: i32) -> RayStart {
    let level = crossing.level;
    let near = crossing.near;
    let forward = crossing.forward;
    let far = near + forward;
    let is_direct = is_open(level, near, side);
    let is_round = has_detour(level, near, -forward, side);
    // Through a thin wall.
    let returns = is_open(level, far, side) | (has_detour(level, far, forward, side) & (depth < 3));
    if returns & (is_direct | (is_round & (depth > 0))) {
        return go_on(crossing, far, crossing.point);
    }
    // Round a thick one, by the next link.
    if (is_direct | (is_round & is_open(level, near - forward + side, forward))) & is_open(level, near + side, forward) {
        return go_on(crossing, far + side, crossing.point + vec3f(side));
    }
    return no_start();
}

// For a face that stands out from its true `plane`: a ray may get past the wall's end before meeting that.
fn glide(crossing: Crossing, plane: vec4f) -> RayStart {
    let travel = crossing.end - crossing.point;
    let ahead = saturate(dot(plane, vec4f(crossing.point, 1.0)) / max(-dot(plane.xyz, travel), 1e-9));
    let offset = (crossing.point + ahead * travel - vec3f(crossing.near) - 0.5) * vec3f(crossing.forward == vec3i());
    let reach = abs(offset);
    let side = vec3i(sign(offset)) * vec3i(reach > max(vec3f(0.5), max(reach.yzx, reach.zxy)));
    if any(side != vec3i()) && (is_open(crossing.level, crossing.near, side) & is_open(crossing.level, crossing.near + side, crossing.forward)) {
        return go_on(crossing, crossing.near + side, crossing.point);
    }
    return no_start();
}

// Where a ray goes on that met a face at `point` on its way to `end`, or `no_start` if it stops there.
fn slip_past(hit: Hit, point: vec3f, end: vec3f) -> RayStart {
    if hit_chain(hit) < CELL_HAS_EDGE {
        return no_start();
    }
    let surfel = hit_surfel(hit);
    let all_lines = unpack_lines(surfaces[surfel].lines);
    if !all_lines.has_wall || (all_lines.links & all_lines.twins.x & all_lines.twins.y) == 0xffffu || !level_holds(hit.level, hit.node, 2) {
        return no_start();
    }
    let lines = link_lines(all_lines, hit);
    let up = axis_step(hit.face / 2u);
    let is_falling = hit.face % 2u == 1u;
    let crossing = Crossing(hit.level, hit.node + up * i32(is_falling), select(up, -up, is_falling), point, end);
    let lateral = lateral_axes(hit.face / 2u);
    var onward = no_start();
    // Each twin that differs from its link.
    for (var rest = dot(lines.twins ^ vec2u(lines.links), vec2u(1u, 2u)); rest != 0u && onward.level != hit.level; rest &= rest - 1u) {
        let axes = select(lateral.yx, lateral, (rest & 1u) != 0u);
        let side = axis_step(axes.x) * i32(sign(twin_offsets(vec4i(dot(hit.node, axis_step(axes.y)))).x));
        if lines.links != 0u {
            onward = follow_twin(crossing, side, (dot(hit.node, up) & 3) ^ select(0, 3, is_falling));
        } else if rest != 3u && dot(end - point, vec3f(side) - GRAZING_SLOPE * vec3f(crossing.forward)) < 0.0 && has_jamb(hit.level, crossing.near, side) {
            // The wall's first skin has stopped this edge's share of such rays already.
            onward = go_on(crossing, crossing.near + crossing.forward, point);
        } else {
            break;
        }
    }
    if onward.level != hit.level && lines.links != 0u && plain_crossings(surfaces[surfel]) != 0u {
        return glide(crossing, surface_plane(surfaces[surfel], hit.node));
    }
    return onward;
}

// Follows a ray on through clear sheets.

import crate::math::SAMPLING;
import crate::world::voxels::sheets::SHEET;
import self::RAY;

// One more stops the ray.
const MAX_CROSSINGS = 24u;
// Of glass, with an index of refraction of 1.5.
const SHEET_F0 = 0.04;
// A ray may cross the staircase of a tilted sheet three times: in, back over another axis, and in.
const STAIR_VOXELS = 2.0;

struct Passage {
    hit: Hit,
    // The factor on whatever light the ray finds.
    weight: vec3f,
}

fn is_clear(surfel: u32) -> bool {
    return any(sheet_of(surfel).passed > vec3f());
}

// Light is reflected to and fro between a pane's two faces, at each by Schlick's approximation.
fn transmittance_of(sheet: Sheet, normal: vec3f, direction: vec3f) -> vec3f {
    let grazing = 1.0 - saturate(abs(dot(normal, direction)) / max(length(normal), 1e-9));
    let squared = grazing * grazing;
    let reflectance = mix(SHEET_F0, 1.0, squared * squared * grazing);
    return sheet.passed * pow(max((1.0 - reflectance) / (1.0 + reflectance), 1e-9), sheet.panes);
}

// By how much light a surfel gives of its own, against how much it passes.
fn passing_chance(surfel: u32, transmittance: vec3f) -> f32 {
    let own = dot(surface_albedo(surfaces[surfel]), vec3f(1.0)) + f32(surface_emits(surfaces[surfel]));
    let passed = dot(transmittance, vec3f(1.0));
    return passed / max(passed + own, 1e-9);
}

// A ray that `gathers` light may stop at a sheet by Russian roulette, to take that of the sheet itself.
fn trace_passage(first: RayStart, end: vec3f, gathers: bool) -> Passage {
    var passage = Passage(Hit(), vec3f(1.0));
    var start = first;
    var last_distance = -1e30;
    var last_axis = 0u;
    for (var crossings = 0u; ; crossings++) {
        let hit = trace_slipping(start, end, true);
        passage.hit = hit;
        if clipmap.has_sheets == 0u || !hit.blocked || hit.face == NO_FACE || crossings == MAX_CROSSINGS {
            break;
        }
        let surfel = hit_surfel(hit);
        let sheet = sheet_of(surfel);
        if !has_part(sheet.links, part_index(hit.node)) || all(sheet.passed == vec3f()) {
            break;
        }
        let origin = world_point(first.level, first.point);
        let direction = normalize(end - origin);
        let up = axis_step(hit.face / 2u);
        let distance = dot(hit_position(hit) - origin, vec3f(up)) / dot(direction, vec3f(up));
        let is_stair = hit.face / 2u != last_axis && (distance - last_distance) * clipmap.levels[hit.level].scale < STAIR_VOXELS;
        if !is_stair {
            let transmittance = transmittance_of(sheet, surface_normal(surfel), direction);
            let chance = select(1.0, passing_chance(surfel, transmittance), gathers);
            if unit_floats(hash3(bitcast<vec3u>(direction) + vec3u(hit.node))).x >= chance {
                passage.weight /= 1.0 - chance;
                break;
            }
            passage.weight *= transmittance / chance;
        }
        last_distance = distance;
        last_axis = hit.face / 2u;
        let beyond = hit.node + up * i32(1u - hit.face % 2u);
        start = RayStart(point_in_voxel(level_point(hit.level, origin + distance * direction), beyond), hit.level);
    }
    return passage;
}

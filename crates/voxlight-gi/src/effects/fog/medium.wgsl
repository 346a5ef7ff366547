// How much fog lies along a line. Positions are relative to the camera.

import struct crate::screen::ViewParams;
import struct self::FogParams;
import struct self::Medium;

var<uniform> params: FogParams;
var fog_grid: texture_3d<f32>;
var fog_sampler: sampler;

const MAX_GRID_STEPS = 64.0;
// An optical depth that no line has.
const ENDLESS = 1e30;

struct Line {
    origin: vec3f,
    direction: vec3f,
    length: f32,
}

// Where a march along a line stopped.
struct Reached {
    distance: f32,
    optical_depth: f32,
}

fn has_fog_grid() -> bool {
    return params.medium.has_grid != 0u;
}

fn march_grid(line: Line, limit: f32) -> Reached {
    let fog = params.medium;
    let origin = (line.origin - fog.grid_least) / fog.grid_size;
    let velocity = line.direction / fog.grid_size;
    let inverse_direction = 1.0 / select(velocity, vec3f(1e-20), velocity == vec3f());
    let near = min(-origin * inverse_direction, (1.0 - origin) * inverse_direction);
    let far = max(-origin * inverse_direction, (1.0 - origin) * inverse_direction);
    let enter = max(max(near.x, near.y), max(near.z, 0.0));
    let inside = min(min(far.x, far.y), min(far.z, line.length)) - enter;
    if inside <= 0.0 {
        return Reached(min(enter, line.length), 0.0);
    }
    let steps = clamp(ceil(inside * length(velocity * vec3f(textureDimensions(fog_grid)))), 1.0, MAX_GRID_STEPS);
    let step = inside / steps;
    var sum = 0.0;
    for (var i = 0.0; i < steps; i += 1.0) {
        let place = origin + velocity * (enter + (i + 0.5) * step);
        let added = fog.density * step * max(textureSampleLevel(fog_grid, fog_sampler, place, 0.0).x, 0.0);
        if sum + added > limit {
            return Reached(enter + (i + (limit - sum) / added) * step, limit);
        }
        sum += added;
    }
    return Reached(enter + inside, sum);
}

// Follows `line` to its end, or until its optical depth reaches `limit`.
fn march(line: Line, limit: f32) -> Reached {
    if has_fog_grid() {
        return march_grid(line, limit);
    }
    // Far below the base, the density would overflow.
    const MAX_EXPONENT = 40.0;
    let fog = params.medium;
    let rate = fog.thinning * line.direction.y;
    let fall = rate * line.length;
    let exponent = min(fog.thinning * (fog.base - line.origin.y), MAX_EXPONENT);
    // On a nearly level line, the general form would divide one small difference by another.
    if abs(fall) < 0.01 {
        let density = fog.density * exp(exponent - 0.5 * fall);
        let reach = min(line.length, limit / max(density, 1e-8));
        return Reached(reach, density * reach);
    }
    let whole = fog.density * (exp(exponent) - exp(min(exponent - fall, MAX_EXPONENT))) / rate;
    if whole <= limit {
        return Reached(line.length, whole);
    }
    let left = max(exp(exponent) - rate * limit / fog.density, 1e-30);
    return Reached(clamp((exponent - log(left)) / rate, 0.0, line.length), limit);
}

fn transmittance(line: Line) -> f32 {
    return exp(-march(line, ENDLESS).optical_depth);
}

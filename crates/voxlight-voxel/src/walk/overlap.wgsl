// Which voxels a triangle overlaps: the separating axes of Akenine-Möller 2001, "Fast 3D
// Triangle-Box Overlap Testing", solved for a range instead of tested voxel by voxel. Three axes
// bound y within a slice of z, and seven bound x within a row, so the cost follows the output even
// for long, thin triangles. The thin rule is Schwarz and Seidel 2010, "Fast Parallel Surface and
// Solid Voxelization on GPUs".

// Bounds the rounding of the sums below, as a share of the largest coordinate in them.
const WALK_ROUNDING = 4e-7;
// A direction this close to another axis separates nothing that the other does not.
const WALK_PARALLEL = 1e-9;
// The bits of 2^40. A triangle that reaches farther, or is not finite, is ignored.
const WALK_FARTHEST_BITS = 0x53800000u;

struct WalkExtent {
    // The least voxel of the triangle's clipped box, and the greatest one relative to it.
    base: vec3f,
    last: vec3f,
    // Expected numbers of rows, and of runs.
    rows: f32,
    runs: f32,
}

fn walk_extent(t: WalkTriangle) -> WalkExtent {
    let rules = walk_rules();
    let base = max(floor(min(t.a, min(t.b, t.c)) - rules.margin), vec3f(t.low));
    let last = min(floor(max(t.a, max(t.b, t.c)) + rules.margin), vec3f(t.high)) - base;
    let reach = dot(abs(t.a) + abs(t.b) + abs(t.c), vec3f(1.0));
    let finite = (bitcast<u32>(reach) & 0x7fffffffu) < WALK_FARTHEST_BITS;
    // Steiner's formula: a flat shape meets 1 + its widths + its projected areas in voxels.
    var areas = 0.5 * abs(cross(t.b - t.a, t.c - t.a));
    var volume = 0.0;
    if rules.margin > 0.25 {
        areas += 2.0 * rules.margin * (last.yzx + last.zxy);
        volume = min(2.0 * rules.margin * (areas.x + areas.y + areas.z), last.x * last.y * last.z);
    }
    areas = min(areas, last.yzx * last.zxy);
    let rows = 1.0 + last.y + last.z + areas.x;
    let runs = rows + (last.x + areas.y + areas.z + volume) / f32(1u << rules.run_bits);
    return WalkExtent(base, select(vec3f(-1.0), last, finite), rows, runs);
}

// For each edge, a voxel (u, v) may overlap only if u - slope * v is within low..high.
struct WalkBands {
    slope: vec3f,
    low: vec3f,
    high: vec3f,
}

// `u` and `v` hold the three corners. Each band is measured from all three, so it holds the
// triangle whichever way it winds and however its slope was rounded.
fn walk_bands(u: vec3f, v: vec3f, radius: f32) -> WalkBands {
    let du = u.yzx - u;
    let dv = v.yzx - v;
    let slope = select(vec3f(0.0), du / dv, abs(dv) > WALK_PARALLEL * abs(du) + 1e-20);
    let start = u - slope * v;
    let end = u.yzx - slope * v.yzx;
    let opposite = u.zxy - slope * v.zxy;
    let reach = radius * select(1.0 + abs(slope), max(vec3f(1.0), abs(slope)), walk_rules().thin);
    let low = min(start, min(end, opposite)) - reach;
    return WalkBands(slope, low, max(start, max(end, opposite)) + reach);
}

fn walk_narrow(range: vec2f, bands: WalkBands, v: f32) -> vec2f {
    let low = bands.slope * v + bands.low;
    let high = bands.slope * v + bands.high;
    return vec2f(
        max(max(range.x, low.x), max(low.y, low.z)),
        min(min(range.y, high.x), min(high.y, high.z)),
    );
}

// A voxel may overlap only if x - dot(slope, yz) is within the range.
struct WalkSlab {
    slope: vec2f,
    range: vec2f,
}

// Cancellation tilts a sliver's normal. Only a tilt along its length matters: this takes it out.
fn steady_normal(a: vec3f, b: vec3f, c: vec3f) -> vec3f {
    let ab = b - a;
    let ac = c - a;
    let along = select(ac, ab, dot(ab, ab) > dot(ac, ac));
    let normal = cross(ab, ac);
    return normal - along * (dot(normal, along) / max(dot(along, along), 1e-30));
}

fn walk_slab(a: vec3f, b: vec3f, c: vec3f, radius: f32) -> WalkSlab {
    let normal = steady_normal(a, b, c);
    let usable = abs(normal.x) > WALK_PARALLEL * (abs(normal.y) + abs(normal.z)) + 1e-30;
    let slope = select(vec2f(0.0), -normal.yz / normal.x, usable);
    let at = vec3f(a.x - dot(slope, a.yz), b.x - dot(slope, b.yz), c.x - dot(slope, c.yz));
    let steep = abs(slope);
    let reach =
        radius * select(1.0 + steep.x + steep.y, max(1.0, max(steep.x, steep.y)), walk_rules().thin);
    return WalkSlab(slope, vec2f(min(at.x, min(at.y, at.z)) - reach, max(at.x, max(at.y, at.z)) + reach));
}

// How 2^bits threads divide a triangle, as a power of two for each axis. Runs of one row come
// first, because they are neighbours in memory.
fn walk_team_shape(extent: WalkExtent, bits: u32) -> vec3u {
    let slices = extent.last.z + 1.0;
    let x = min(bits, firstLeadingBit(u32(extent.runs / extent.rows) | 1u));
    let z = min(bits - x, firstLeadingBit(u32(slices)));
    return vec3u(x, bits - x - z, z);
}

// Converts a whole number from 0 to 2^22 with an addition, which is quicker than a conversion.
fn walk_whole(number: f32) -> i32 {
    return bitcast<i32>(number + 8388608.0) - 0x4b000000;
}

// Emits the share of one thread among 2^bits.
fn walk_share(item: vec2u, triangle: WalkTriangle, extent: WalkExtent, lane: u32, bits: u32) {
    if any(extent.last < vec3f(0.0)) {
        return;
    }
    let rules = walk_rules();
    // From here on voxel centres are whole numbers, and small ones.
    let a = (triangle.a - extent.base) - 0.5;
    let b = (triangle.b - extent.base) - 0.5;
    let c = (triangle.c - extent.base) - 0.5;
    let farthest = max(abs(a), max(abs(b), abs(c)));
    let rounding = WALK_ROUNDING * (1.0 + max(farthest.x, max(farthest.y, farthest.z)));
    let radius = 0.5 + rules.margin + rounding;
    let xs = vec3f(a.x, b.x, c.x);
    let ys = vec3f(a.y, b.y, c.y);
    let zs = vec3f(a.z, b.z, c.z);
    let y_by_z = walk_bands(ys, zs, radius);
    let x_by_z = walk_bands(xs, zs, radius);
    let x_by_y = walk_bands(xs, ys, radius);
    let slab = walk_slab(a, b, c, radius);

    let shape = walk_team_shape(extent, bits);
    let stride = vec3u(1u) << shape;
    let start = (vec3u(lane) >> vec3u(0u, shape.x, shape.x + shape.y)) & (stride - 1u);
    let base = vec3i(extent.base);
    let last = vec3i(extent.last);
    for (var z = i32(start.z); z <= last.z; z += i32(stride.z)) {
        let rows = walk_narrow(vec2f(0.0, extent.last.y), y_by_z, f32(z));
        let slice = walk_narrow(vec2f(0.0, extent.last.x), x_by_z, f32(z));
        let plane = slab.range + slab.slope.y * f32(z);
        let last_row = i32(floor(rows.y));
        let first_row = i32(ceil(min(rows.x, extent.last.y + 1.0)));
        for (var y = first_row + i32(start.y); y <= last_row; y += i32(stride.y)) {
            let near = plane + slab.slope.x * f32(y);
            let span = walk_narrow(vec2f(max(slice.x, near.x), min(slice.y, near.y)), x_by_y, f32(y));
            if !(ceil(span.x) <= span.y) {
                continue;
            }
            let first = base.x + walk_whole(ceil(span.x));
            let end = base.x + walk_whole(floor(span.y)) + 1;
            var run = (first >> rules.run_bits) + i32(start.x);
            for (; (run << rules.run_bits) < end; run += i32(stride.x)) {
                let x = max(first, run << rules.run_bits);
                let count = u32(min(end, (run + 1) << rules.run_bits) - x);
                walk_emit(item, triangle, vec3i(x, base.y + y, base.z + z), count);
            }
        }
    }
}

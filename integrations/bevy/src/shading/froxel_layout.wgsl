// Light and fog at every depth, for surfaces that are in no prepass. They lie in mip 1 of the texture that
// Bevy binds: two texels of header, and to their right the froxels, two slices side by side.

const FROXEL_SLICES: u32 = 32u;
// A froxel is an ambient cube, with faces along −x, +x, −y, +y, −z and +z, and then its fog. A face has
// exposed light, and in alpha a weight that is small where a surface hides the froxel.
const FOG_TEXEL: u32 = 6u;
const FROXEL_TEXELS: u32 = 7u;

// `spacing` is the first slice's depth, the way from there to the last, and the doublings of the gaps
// along that way. `grid` is the columns, the rows, and 1 if there is fog.
const SPACING_TEXEL: vec2u = vec2u(0u, 0u);
const GRID_TEXEL: vec2u = vec2u(0u, 1u);

fn froxel_texel(grid: vec2u, froxel: vec3u, part: u32) -> vec2u {
    let corner = vec2u(froxel.z % 2u, froxel.z / 2u) * grid + froxel.xy;
    return vec2u(1u + FROXEL_TEXELS * corner.x + part, corner.y);
}

fn depth_of_slice(spacing: vec3f, slice: f32) -> f32 {
    return spacing.x + spacing.y * (exp2(spacing.z * slice / f32(FROXEL_SLICES - 1u)) - 1.0) / (exp2(spacing.z) - 1.0);
}

fn slice_at_depth(spacing: vec3f, depth: f32) -> f32 {
    let share = saturate((depth - spacing.x) / spacing.y);
    return f32(FROXEL_SLICES - 1u) * log2(1.0 + share * (exp2(spacing.z) - 1.0)) / spacing.z;
}

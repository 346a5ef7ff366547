// Reads a view's fog volume. Its slices lie ever farther apart, from the camera to the fog's reach.

// Doublings of the slices' spacing, from the first to the last.
const FOG_OCTAVES = 8.0;

// From 0 at the first slice to 1 at the last, for a distance as a share of the reach.
fn fog_depth(share: f32) -> f32 {
    return log2(1.0 + saturate(share) * (exp2(FOG_OCTAVES) - 1.0)) / FOG_OCTAVES;
}

// The light that fog adds before a point, and its transmittance. `uv` runs from 0 to 1 over the viewport,
// `distance` is along the line of sight, and `linear_clamp` filters and clamps.
fn fog_at(volume: texture_3d<f32>, linear_clamp: sampler, uv: vec2f, distance: f32, reach: f32) -> vec4f {
    let slices = f32(textureDimensions(volume).z);
    return textureSampleLevel(volume, linear_clamp, vec3f(uv, (0.5 + fog_depth(distance / reach) * (slices - 1.0)) / slices), 0.0);
}

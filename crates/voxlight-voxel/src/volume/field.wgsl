// Reads a volume. Points and distances are in voxels, and the solid ends at the grid's faces.

import CUBOID;

var field: texture_3d<f32>;

fn field_dims() -> vec3i {
    return vec3i(textureDimensions(field));
}

fn stored_distance(voxel: vec3i) -> f32 {
    return textureLoad(field, clamp(voxel, vec3i(0), field_dims() - 1), 0).x;
}

fn within_grid(point: vec3f, distance: f32) -> f32 {
    let half_size = 0.5 * vec3f(field_dims());
    return max(distance, cuboid_distance(point - half_size, half_size));
}

fn voxel_distance(voxel: vec3i) -> f32 {
    return within_grid(vec3f(voxel) + 0.5, stored_distance(voxel));
}

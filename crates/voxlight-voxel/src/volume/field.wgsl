// Reads a volume. Points and distances are in voxels, and the solid ends at the grid's faces.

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

fn stored_square(voxel: vec3i) -> vec4f {
    return vec4f(
        stored_distance(voxel),
        stored_distance(voxel + vec3i(1, 0, 0)),
        stored_distance(voxel + vec3i(0, 1, 0)),
        stored_distance(voxel + vec3i(1, 1, 0)),
    );
}

// Trilinear by hand, because not every device filters 32-bit floats.
fn point_distance(point: vec3f) -> f32 {
    let centred = clamp(point, vec3f(0.0), vec3f(field_dims())) - 0.5;
    let voxel = vec3i(floor(centred));
    let along = fract(centred);
    let square = mix(stored_square(voxel), stored_square(voxel + vec3i(0, 0, 1)), along.z);
    let row = mix(square.xy, square.zw, along.y);
    return within_grid(point, mix(row.x, row.y, along.x));
}

// The unit direction in which distance grows, or zero where it is level.
fn point_gradient(point: vec3f) -> vec3f {
    var slope: vec3f;
    for (var axis = 0; axis < 3; axis++) {
        let offset = select(vec3f(0.0), vec3f(0.5), vec3i(0, 1, 2) == vec3i(axis));
        slope[axis] = point_distance(point + offset) - point_distance(point - offset);
    }
    return select(vec3f(0.0), normalize(slope), dot(slope, slope) > 1e-8);
}

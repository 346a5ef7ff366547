import crate::scene::SURFACE;

var depth: texture_2d<f32>;
var<storage> vertex_paths: array<VertexPath>;
var motion_vectors: texture_storage_2d<rgba16float, write>;

// Pixels that lead out of any picture, and fit a half float.
const OUT_OF_VIEW = 6e4;

// Where a point of a triangle was in its instance's last pose. `ray` is in the instance's space.
fn previous_pose(ray: Ray, triangle: u32) -> vec3f {
    let a = corners[3u * triangle];
    let b = corners[3u * triangle + 1u];
    let c = corners[3u * triangle + 2u];
    let paths = vec3u(a.vertex, b.vertex, c.vertex) - frame.first_copied_vertex;
    let steps = mat3x3f(
        vertex_paths[paths.x].previous - a.position,
        vertex_paths[paths.y].previous - b.position,
        vertex_paths[paths.z].previous - c.position,
    );
    let hit = plane_weights(ray, a.position, mat2x3f(b.position - a.position, c.position - a.position));
    return ray.origin + steps * inside_weights(hit);
}

// From what `pixel` sees to where that was in the last frame, in pixels and without jitter.
fn motion(pixel: vec2i, pixel_depth: f32) -> vec2f {
    let to_clip = vec2f(2.0, -2.0) / vec2f(frame.size);
    let point = vec2f(pixel) + 0.5 - 0.5 * vec2f(frame.size);
    var position = frame.world_from_clip * vec4f(point * to_clip, pixel_depth, 1.0);
    let seen = textureLoad(visibility, pixel, 0).xy;
    let instance = seen.x - 1u;
    if instance != NO_INSTANCE && instances[instance].placement.moved_at == frame.tick {
        let ray = mesh_ray(instance, Ray(position.xyz / position.w, camera_ray(vec2f(pixel) + 0.5).direction));
        var in_mesh = ray.origin;
        if instances[instance].is_deforming != 0u {
            in_mesh = previous_pose(ray, seen.y);
        }
        position = vec4f(world_position(instances[instance].previous, in_mesh), 1.0);
    }
    let clip = frame.previous_clip_from_world * position;
    let pixels = clamp(clip.xy / clip.w / to_clip - (point + frame.jitter), vec2f(-OUT_OF_VIEW), vec2f(OUT_OF_VIEW));
    // What was behind the camera was outside the image.
    return select(vec2f(OUT_OF_VIEW), pixels, clip.w > 0.0);
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn write_motion_vectors(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if own.exists {
        let pixel = vec2i(own.pixel);
        textureStore(motion_vectors, pixel, vec4f(motion(pixel, textureLoad(depth, pixel, 0).x), 0.0, 0.0));
    }
}

import voxlight::gi::IRRADIANCE;

// A position goes in, and the light there comes out.
var<storage, read_write> particles: array<vec4f>;

@compute @workgroup_size(64)
fn light_particles(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        particles[id.x] = vec4f(irradiance_at(particles[id.x].xyz, vec3f()), 1.0);
    }
}

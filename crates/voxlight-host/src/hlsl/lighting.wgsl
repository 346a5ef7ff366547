import voxlight_gi::IRRADIANCE;
import voxlight_gi::GLOSSY;
import voxlight_gi::CONE;

// Never run: it marks the functions that the include keeps.
@compute @workgroup_size(1)
fn use_lighting() {
    _ = irradiance_at(vec3f(), vec3f());
    _ = glossy_at(vec3f(), vec3f(), vec3f(), 0.0);
    _ = trace_cone(vec3f(), vec3f(), vec3f(), 0.0);
}

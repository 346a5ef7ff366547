
// Gi.SetShaderGlobals sets these: the point that the voxels measure from, and whether there is a
// probe grid (x) and a pyramid (y).
float4 voxlight_reference;
float4 voxlight_available;

// The mean radiance arriving at a surface, with no exposure: multiply by the albedo. A zero normal
// gives the mean over all directions.
float3 voxlight_irradiance(float3 world_position, float3 normal)
{
    float3 light = 0.0;
    [branch] if (voxlight_available.x != 0.0)
        light = voxlight_irradiance_at(world_position - voxlight_reference.xyz, normal);
    return light;
}

// The mean radiance over a specular lobe, with no exposure: multiply by the split-sum term. A smooth
// surface traces one ray.
float3 voxlight_glossy(float3 world_position, float3 normal, float3 to_viewer, float roughness)
{
    float3 light = 0.0;
    [branch] if (voxlight_available.x != 0.0)
        light = voxlight_glossy_at(world_position - voxlight_reference.xyz, normal, to_viewer, roughness);
    return light;
}

// The exposed radiance in a cone and, in w, the share of it that met nothing. The normal is that of
// the surface that it leaves, or zero. The spread is the tangent of its half-angle.
float4 voxlight_cone(float3 world_position, float3 normal, float3 direction, float spread)
{
    float4 light = float4(0.0, 0.0, 0.0, 1.0);
    [branch] if (voxlight_available.y != 0.0)
        light = voxlight_trace_cone(world_position - voxlight_reference.xyz, normal, direction, spread);
    return light;
}

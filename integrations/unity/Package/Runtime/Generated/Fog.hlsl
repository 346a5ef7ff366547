// Generated from voxlight's WGSL by scripts/generate-unity.
#ifndef VOXLIGHT_GENERATED_FOG
#define VOXLIGHT_GENERATED_FOG
float voxlight_fog_depth(float share)
{
return (log2((1.0 + (saturate(share) * 255.0))) / 8.0);
}
uint3 voxlight_fog_NagaDimensions3D(Texture3D<float4> tex)
{
uint4 ret;
tex.GetDimensions(0, ret.x, ret.y, ret.z, ret.w);
return ret.xyz;
}
float4 voxlight_fog_at(Texture3D<float4> volume, SamplerState linear_clamp, float2 uv, float distance_, float reach)
{
float slices = float(voxlight_fog_NagaDimensions3D(volume).z);
const float _e9 = voxlight_fog_depth((distance_ / reach));
float4 _e18 = volume.SampleLevel(linear_clamp, float3(uv, ((0.5 + (_e9 * (slices - 1.0))) / slices)), 0.0);
return _e18;
}
#endif

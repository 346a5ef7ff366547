// Generated from voxlight's WGSL by scripts/generate-unity.
#ifndef VOXLIGHT_GENERATED_QUADRATURE
#define VOXLIGHT_GENERATED_QUADRATURE
static const uint voxlight_QUADRATURE_TILTS = 128u;
uint voxlight_quadrature_count()
{
return 4096u;
}
uint voxlight_quadrature_naga_div(uint lhs, uint rhs) {
return lhs / (rhs == 0u ? 1u : rhs);
}
uint voxlight_quadrature_naga_mod(uint lhs, uint rhs) {
return lhs % (rhs == 0u ? 1u : rhs);
}
float4 voxlight_quadrature_point(uint index, float roughness, float nv)
{
float alpha = max((roughness * roughness), 0.001);
float3 view = float3(sqrt(saturate((1.0 - (nv * nv)))), 0.0, nv);
float turn = ((3.1415927 * (float(voxlight_quadrature_naga_div(index, voxlight_QUADRATURE_TILTS)) + 0.5)) / 32.0);
float end = (0.7853982 + (0.5 * atan2((view.x * cos(turn)), nv)));
float _e30 = (end / alpha);
float step_ = (log(_e30 + sqrt(_e30 * _e30 + 1.0)) / 128.0);
float t = (step_ * (float(voxlight_quadrature_naga_mod(index, voxlight_QUADRATURE_TILTS)) + 0.5));
float angle = (alpha * sinh(t));
float3 halfway = float3((sin(angle) * float2(cos(turn), sin(turn))), cos(angle));
float3 light = reflect(-(view), halfway);
float solid_angle = ((((((sin(angle) * alpha) * cosh(t)) * step_) * 2.0) * 3.1415927) / 32.0);
return float4(light, (((4.0 * dot(view, halfway)) * solid_angle) * max(light.z, 0.0)));
}
#endif

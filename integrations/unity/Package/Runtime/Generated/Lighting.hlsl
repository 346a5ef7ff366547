// Generated from voxlight's WGSL by scripts/generate-unity.
#ifndef VOXLIGHT_GENERATED_LIGHTING
#define VOXLIGHT_GENERATED_LIGHTING
#pragma warning(disable: 3556 4000)
SamplerState voxlight_trilinear_clamp_sampler;
ByteAddressBuffer voxlight_clipmap;
ByteAddressBuffer voxlight_cells;
ByteAddressBuffer voxlight_grid_visibility;
ByteAddressBuffer voxlight_grid_light;
ByteAddressBuffer voxlight_pyramid;
Texture3D<float4> voxlight_pyramid_radiance;
struct voxlight_RayStart {
float3 point_;
uint level;
};
static const uint voxlight_NEAR_ATTEMPTS = 6u;
static const uint voxlight_BRICK_CELLS = 64u;
static const uint voxlight_MAX_CONE_STEPS = 512u;
bool voxlight_level_holds(uint level, int3 voxel, int margin)
{
int3 _e7 = asint(voxlight_clipmap.Load3(16+level*48+112));
uint3 inside = uint3(asint(asuint(asint(asuint(voxel) - asuint(_e7))) - asuint((margin).xxx)));
int _e19 = asint(voxlight_clipmap.Load(68));
return (max(inside.x, max(inside.y, inside.z)) < uint(asint(asuint(_e19) - asuint(asint(asuint(int(2)) * asuint(margin))))));
}
float3 voxlight_level_point(uint level_1, float3 position)
{
float _e6 = asfloat(voxlight_clipmap.Load(12+level_1*48+112));
float3 _e12 = asfloat(voxlight_clipmap.Load3(0+level_1*48+112));
return ((position * _e6) + _e12);
}
int3 voxlight_naga_f2i32(float3 value) {
return int3(clamp(value, -2147483600.0, 2147483500.0));
}
uint voxlight_level_at(float3 position_1, uint first, int margin_1)
{
uint level_2 = (uint)0;
bool local = (bool)0;
level_2 = first;
[loop] while(true) {
uint _e4 = level_2;
uint _e7 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e4 <= _e7)) {
uint _e11 = level_2;
uint _e12 = level_2;
const float3 _e13 = voxlight_level_point(_e12, position_1);
const bool _e16 = voxlight_level_holds(_e11, voxlight_naga_f2i32(floor(_e13)), margin_1);
local = !(_e16);
} else {
local = false;
}
bool _e19 = local;
[branch] if (_e19) {
} else {
break;
}
{
uint _e21 = level_2;
level_2 = (_e21 + 1u);
}
}
uint _e23 = level_2;
return _e23;
}
float3 voxlight_within_level(uint level_3, float3 point_)
{
int3 _e6 = asint(voxlight_clipmap.Load3(16+level_3*48+112));
float3 low = float3(_e6);
int _e13 = asint(voxlight_clipmap.Load(68));
return clamp(point_, (low + (0.5).xxx), ((low + (float(_e13)).xxx) - (0.5).xxx));
}
int3 voxlight_axis_step(uint axis)
{
return int3((uint3(0u, 1u, 2u) == (axis).xxx));
}
uint voxlight_part_index(int3 part)
{
return uint((((part.x & int(3)) | ((part.y & int(3)) << 2u)) | ((part.z & int(3)) << 4u)));
}
uint voxlight_brick_address(uint level_4, int3 brick)
{
uint bits_1 = asuint(voxlight_clipmap.Load(64));
uint3 wrapped = (uint3(brick) & (((1u << bits_1) - 1u)).xxx);
return ((((((level_4 << bits_1) | wrapped.z) << bits_1) | wrapped.y) << bits_1) | wrapped.x);
}
uint voxlight_cell_address(uint level_5, int3 cell)
{
const uint _e5 = voxlight_brick_address(level_5, (cell >> (2u).xxx));
const uint _e8 = voxlight_part_index(cell);
return ((_e5 * voxlight_BRICK_CELLS) + _e8);
}
uint voxlight_naga_div(uint lhs, uint rhs) {
return lhs / (rhs == 0u ? 1u : rhs);
}
uint3 voxlight_ZeroValueuint3() {
return (uint3)0;
}
bool3 voxlight_blocked_links(uint level_6, int3 node)
{
const uint _e2 = voxlight_part_index(node);
const uint _e8 = voxlight_cell_address(level_6, (node >> (2u).xxx));
uint4 _e14 = asuint(voxlight_cells.Load4(((2u * _e8) + voxlight_naga_div(_e2, 32u))*16));
uint3 links = _e14.xyz;
return ((links & ((1u << (_e2 & 31u))).xxx) != voxlight_ZeroValueuint3());
}
int3 voxlight_ZeroValueint3() {
return (int3)0;
}
bool voxlight_can_step(uint level_7, int3 node_1, int3 step_)
{
bool local_1 = (bool)0;
const bool3 _e5 = voxlight_blocked_links(level_7, min(node_1, asint(asuint(node_1) + asuint(step_))));
bool3 blocked_1 = (_e5 & (step_ != voxlight_ZeroValueint3()));
const bool _e11 = voxlight_level_holds(level_7, asint(asuint(node_1) + asuint(step_)), int(0));
[branch] if (_e11) {
local_1 = !(any(blocked_1));
} else {
local_1 = false;
}
bool _e17 = local_1;
return _e17;
}
float3 voxlight_point_in_voxel(float3 point_1, int3 node_2)
{
return clamp(point_1, (float3(node_2) + (0.01).xxx), (float3(node_2) + (0.99).xxx));
}
voxlight_RayStart voxlight_Constructvoxlight_RayStart(float3 arg0, uint arg1) {
voxlight_RayStart ret = (voxlight_RayStart)0;
ret.point_ = arg0;
ret.level = arg1;
return ret;
}
voxlight_RayStart voxlight_approach(uint level_8, int3 first_1, float3 point_2, uint rounds)
{
int3 node_3 = (int3)0;
uint round_ = 0u;
uint axis_1 = (uint)0;
bool local_2 = (bool)0;
int3 goal = voxlight_naga_f2i32(floor(point_2));
node_3 = first_1;
bool loop_init = true;
[loop] while(true) {
[branch] if (!loop_init) {
uint _e41 = round_;
round_ = (_e41 + 1u);
}
loop_init = false;
uint _e9 = round_;
[branch] if ((_e9 < rounds)) {
} else {
break;
}
{
int3 before = node_3;
axis_1 = 0u;
bool loop_init_1 = true;
[loop] while(true) {
[branch] if (!loop_init_1) {
uint _e35 = axis_1;
axis_1 = (_e35 + 1u);
}
loop_init_1 = false;
uint _e14 = axis_1;
[branch] if ((_e14 < 3u)) {
} else {
break;
}
{
int3 _e17 = node_3;
uint _e20 = axis_1;
const int3 _e21 = voxlight_axis_step(_e20);
int3 step_1 = asint(asuint(sign(asint(asuint(goal) - asuint(_e17)))) * asuint(_e21));
[branch] if (any((step_1 != voxlight_ZeroValueint3()))) {
int3 _e28 = node_3;
const bool _e29 = voxlight_can_step(level_8, _e28, step_1);
local_2 = _e29;
} else {
local_2 = false;
}
bool _e31 = local_2;
[branch] if (_e31) {
int3 _e32 = node_3;
node_3 = asint(asuint(_e32) + asuint(step_1));
}
}
}
int3 _e37 = node_3;
[branch] if (all((_e37 == before))) {
break;
}
}
}
int3 _e43 = node_3;
const float3 _e44 = voxlight_point_in_voxel(point_2, _e43);
const voxlight_RayStart voxlight_raystart = voxlight_Constructvoxlight_RayStart(_e44, level_8);
return voxlight_raystart;
}
uint voxlight_naga_mod(uint lhs, uint rhs) {
return lhs % (rhs == 0u ? 1u : rhs);
}
uint voxlight_cell_visibility(uint level_9, int3 cell_1)
{
const uint _e2 = voxlight_cell_address(level_9, cell_1);
int3 _e10 = asint(voxlight_clipmap.Load3(16+level_9*48+112));
uint _e17 = asuint(voxlight_clipmap.Load(64));
bool3 last = (asint(asuint((cell_1 >> (2u).xxx)) - asuint((_e10 >> (4u).xxx))) == (asint(asuint((int(1) << _e17)) - asuint(int(1)))).xxx);
uint3 beyond = (last ? uint3(170u, 204u, 240u) : voxlight_ZeroValueuint3());
uint _e34 = asuint(voxlight_grid_visibility.Load(voxlight_naga_div(_e2, 4u)*4));
return (((_e34 >> (8u * voxlight_naga_mod(_e2, 4u))) & 255u) & ~(((beyond.x | beyond.y) | beyond.z)));
}
float3 voxlight_unit_floats(uint3 bits)
{
return (float3((bits >> (8u).xxx)) / (16777216.0).xxx);
}
uint3 voxlight_hash3_(uint3 seed)
{
uint3 v = (uint3)0;
v = ((seed * 1664525u) + (1013904223u).xxx);
uint _e8 = v.x;
uint _e10 = v.y;
uint _e12 = v.z;
v.x = (_e8 + (_e10 * _e12));
uint _e16 = v.y;
uint _e18 = v.z;
uint _e20 = v.x;
v.y = (_e16 + (_e18 * _e20));
uint _e24 = v.z;
uint _e26 = v.x;
uint _e28 = v.y;
v.z = (_e24 + (_e26 * _e28));
uint3 _e31 = v;
uint3 _e32 = v;
v = (_e31 ^ (_e32 >> (16u).xxx));
uint _e38 = v.x;
uint _e40 = v.y;
uint _e42 = v.z;
v.x = (_e38 + (_e40 * _e42));
uint _e46 = v.y;
uint _e48 = v.z;
uint _e50 = v.x;
v.y = (_e46 + (_e48 * _e50));
uint _e54 = v.z;
uint _e56 = v.x;
uint _e58 = v.y;
v.z = (_e54 + (_e56 * _e58));
uint3 _e61 = v;
return _e61;
}
int4 voxlight_ZeroValueint4() {
return (int4)0;
}
uint voxlight_naga_f2u32(float value) {
return uint(clamp(value, 0.0, 4294967000.0));
}
int4 voxlight_cell_seeing_probes(uint level_10, int3 node_4, float3 normal, float3 to_viewer)
{
int3 cell_2 = (int3)0;
int3 reached = (int3)0;
uint attempt = 0u;
bool local_3 = (bool)0;
cell_2 = (node_4 >> (2u).xxx);
reached = node_4;
bool loop_init_2 = true;
[loop] while(true) {
[branch] if (!loop_init_2) {
uint _e94 = attempt;
attempt = (_e94 + 1u);
}
loop_init_2 = false;
uint _e11 = attempt;
[branch] if ((_e11 < 14u)) {
} else {
break;
}
{
uint _e14 = attempt;
[branch] if ((_e14 >= voxlight_NEAR_ATTEMPTS)) {
uint _e19 = attempt;
local_3 = (voxlight_naga_mod(_e19, 2u) == 0u);
} else {
local_3 = false;
}
bool _e25 = local_3;
[branch] if (_e25) {
uint _e27 = attempt;
float back_1 = float((4u << voxlight_naga_div((_e27 - voxlight_NEAR_ATTEMPTS), 2u)));
int3 _e34 = reached;
const voxlight_RayStart _e42 = voxlight_approach(level_10, _e34, ((float3(node_4) + (0.5).xxx) + (back_1 * to_viewer)), voxlight_naga_f2u32(back_1));
reached = voxlight_naga_f2i32(_e42.point_);
int3 _e45 = reached;
cell_2 = (_e45 >> (2u).xxx);
}
int3 _e49 = cell_2;
int3 middle = asint(asuint(asint(asuint(int(4)) * asuint(_e49))) + asuint((int(2)).xxx));
int3 _e55 = reached;
const voxlight_RayStart _e61 = voxlight_approach(level_10, _e55, (float3(middle) + (0.5).xxx), 6u);
reached = voxlight_naga_f2i32(_e61.point_);
int3 _e64 = reached;
[branch] if (any((_e64 != middle))) {
int3 _e67 = cell_2;
int3 _e68 = reached;
cell_2 = asint(asuint(_e67) + asuint(sign(asint(asuint(_e68) - asuint(middle)))));
} else {
int3 _e72 = cell_2;
const uint _e73 = voxlight_cell_visibility(level_10, _e72);
[branch] if ((_e73 == 0u)) {
int3 _e76 = cell_2;
uint _e77 = attempt;
const uint3 _e79 = voxlight_hash3_((_e77).xxx);
const float3 _e80 = voxlight_unit_floats(_e79);
cell_2 = asint(asuint(_e76) + asuint(voxlight_naga_f2i32(round(((normal + _e80) - (0.5).xxx)))));
} else {
int3 _e88 = cell_2;
int3 _e89 = cell_2;
const uint _e90 = voxlight_cell_visibility(level_10, _e89);
return int4(_e88, int(_e90));
}
}
}
}
return voxlight_ZeroValueint4();
}
float voxlight_staircase_height(float3 normal_1)
{
return (0.51 * dot(abs(normal_1), (1.0).xxx));
}
int3 voxlight_corner_offset(uint corner)
{
return int3((((corner).xxx >> uint3(0u, 1u, 2u)) & (1u).xxx));
}
bool voxlight_cube_is_open(uint level_11, int3 corner_1)
{
bool blocked = false;
uint i = 0u;
bool local_4 = (bool)0;
bool loop_init_3 = true;
[loop] while(true) {
[branch] if (!loop_init_3) {
uint _e20 = i;
i = (_e20 + 1u);
}
loop_init_3 = false;
uint _e6 = i;
[branch] if ((_e6 < 7u)) {
} else {
break;
}
{
uint _e9 = i;
const int3 _e10 = voxlight_corner_offset(_e9);
bool _e11 = blocked;
const bool3 _e13 = voxlight_blocked_links(level_11, asint(asuint(corner_1) + asuint(_e10)));
blocked = (_e11 | any((_e13 & (_e10 == voxlight_ZeroValueint3()))));
}
}
bool _e22 = blocked;
[branch] if (!(_e22)) {
const bool _e27 = voxlight_level_holds(level_11, corner_1, int(1));
local_4 = _e27;
} else {
local_4 = false;
}
bool _e29 = local_4;
return _e29;
}
voxlight_RayStart voxlight_air_in_sight(uint level_12, float3 surface, float3 normal_2, float3 to_viewer_1, bool is_voxelized)
{
float back = 1.5;
const float _e5 = voxlight_staircase_height(normal_2);
float3 wanted = (surface + (_e5 * normal_2));
bool loop_init_4 = true;
[loop] while(true) {
[branch] if (!loop_init_4) {
float _e43 = back;
back = (_e43 * 2.0);
}
loop_init_4 = false;
float _e10 = back;
[branch] if ((_e10 < (is_voxelized ? 13.0 : 100.0))) {
} else {
break;
}
{
float _e17 = back;
float lift = (max(((2.0 * _e5) - (_e17 * dot(normal_2, to_viewer_1))), 0.0) * float(is_voxelized));
float _e25 = back;
float3 point_7 = ((surface + (_e25 * to_viewer_1)) + (lift * normal_2));
const bool _e35 = voxlight_cube_is_open(level_12, voxlight_naga_f2i32(floor((point_7 - (0.5).xxx))));
[branch] if (_e35) {
float _e39 = back;
const voxlight_RayStart _e42 = voxlight_approach(level_12, voxlight_naga_f2i32(floor(point_7)), wanted, max(16u, voxlight_naga_f2u32(_e39)));
const voxlight_RayStart voxlight_raystart_1 = _e42;
return voxlight_raystart_1;
}
}
}
const voxlight_RayStart _e50 = voxlight_approach(level_12, voxlight_naga_f2i32(floor((wanted + to_viewer_1))), wanted, 2u);
const voxlight_RayStart voxlight_raystart_2 = _e50;
return voxlight_raystart_2;
}
int3 voxlight_node_in_air(uint level_13, float3 point_3, float3 normal_3, float3 to_viewer_2, bool is_voxelized_1)
{
float3 first_2 = (float3)0;
const float _e5 = voxlight_staircase_height(normal_3);
const float3 _e10 = voxlight_within_level(level_13, (point_3 + ((2.0 * _e5) * normal_3)));
[branch] if (is_voxelized_1) {
const voxlight_RayStart _e12 = voxlight_air_in_sight(level_13, point_3, normal_3, to_viewer_2, true);
const float3 _e14 = voxlight_within_level(level_13, _e12.point_);
return voxlight_naga_f2i32(_e14);
}
first_2 = point_3;
const bool _e22 = voxlight_cube_is_open(level_13, voxlight_naga_f2i32(floor((point_3 - (0.5).xxx))));
[branch] if (!(_e22)) {
first_2 = _e10;
[branch] if ((dot(normal_3, to_viewer_2) >= 0.0)) {
const voxlight_RayStart _e28 = voxlight_air_in_sight(level_13, point_3, normal_3, to_viewer_2, false);
const float3 _e30 = voxlight_within_level(level_13, _e28.point_);
first_2 = _e30;
}
}
float3 _e31 = first_2;
const voxlight_RayStart _e34 = voxlight_approach(level_13, voxlight_naga_f2i32(_e31), _e10, 2u);
return voxlight_naga_f2i32(_e34.point_);
}
float voxlight_level_fade(uint level_14, float3 point_4)
{
int3 _e6 = asint(voxlight_clipmap.Load3(16+level_14*48+112));
float3 low_1 = float3(_e6);
int _e10 = asint(voxlight_clipmap.Load(68));
float3 high = (low_1 + (float(_e10)).xxx);
float3 _e19 = asfloat(voxlight_clipmap.Load3(32));
const float3 _e20 = voxlight_level_point(level_14, _e19);
float3 below = ((_e20 < (low_1 - (24.0).xxx)) ? (point_4 - low_1) : (24.0).xxx);
float3 _e34 = asfloat(voxlight_clipmap.Load3(48));
const float3 _e35 = voxlight_level_point(level_14, _e34);
float3 above = ((_e35 > (high + (24.0).xxx)) ? ((high - (16.0).xxx) - point_4) : (24.0).xxx);
float3 inside_1 = min(below, above);
uint _e52 = asuint(voxlight_clipmap.Load(60));
return ((level_14 == _e52) ? 1.0 : saturate((min(inside_1.x, min(inside_1.y, inside_1.z)) / 24.0)));
}
float3 voxlight_ZeroValuefloat3() {
return (float3)0;
}
float3 voxlight_grid_probe_light(uint probe, float3 normal_4)
{
float3 light = voxlight_ZeroValuefloat3();
uint face = 0u;
bool loop_init_5 = true;
[loop] while(true) {
[branch] if (!loop_init_5) {
uint _e50 = face;
face = (_e50 + 1u);
}
loop_init_5 = false;
uint _e6 = face;
[branch] if ((_e6 < 6u)) {
} else {
break;
}
{
uint _e9 = face;
const int3 _e12 = voxlight_axis_step(voxlight_naga_div(_e9, 2u));
uint _e15 = face;
float along = (dot(normal_4, float3(_e12)) * ((voxlight_naga_mod(_e15, 2u) == 1u) ? 1.0 : -1.0));
float share = (all((normal_4 == voxlight_ZeroValuefloat3())) ? 0.16666667 : (max(along, 0.0) * along));
[branch] if ((share > 0.0)) {
uint _e37 = face;
float4 sums = asfloat(voxlight_grid_light.Load4(((6u * probe) + _e37)*16));
float3 _e41 = light;
light = (_e41 + (sums.xyz * (share / max(sums.w, 1e-20))));
}
}
}
float3 _e52 = light;
return _e52;
}
float4 voxlight_ZeroValuefloat4() {
return (float4)0;
}
float4 voxlight_level_irradiance(uint level_15, float3 point_5, int4 cell_3, float3 facing)
{
float4 sum = voxlight_ZeroValuefloat4();
uint corner_2 = 0u;
int3 brick_1 = (cell_3.xyz >> (2u).xxx);
float3 within = clamp((((point_5 - (0.5).xxx) / (16.0).xxx) - float3(brick_1)), (0.02).xxx, (0.98).xxx);
bool loop_init_6 = true;
[loop] while(true) {
[branch] if (!loop_init_6) {
uint _e58 = corner_2;
corner_2 = (_e58 + 1u);
}
loop_init_6 = false;
uint _e25 = corner_2;
[branch] if ((_e25 < 8u)) {
} else {
break;
}
{
uint _e28 = corner_2;
const int3 _e29 = voxlight_corner_offset(_e28);
uint _e31 = corner_2;
[branch] if ((((cell_3.w >> _e31) & int(1)) != int(0))) {
float3 nearness = ((_e29 == (int(1)).xxx) ? within : ((1.0).xxx - within));
const uint _e45 = voxlight_brick_address(level_15, asint(asuint(brick_1) + asuint(_e29)));
const float3 _e46 = voxlight_grid_probe_light(_e45, facing);
float4 _e47 = sum;
sum = (_e47 + (float4(_e46, 1.0) * ((nearness.x * nearness.y) * nearness.z)));
}
}
}
float4 _e60 = sum;
float _e62 = sum.w;
return (_e60 / (max(_e62, 1e-20)).xxxx);
}
float2x3 voxlight_grid_lights(float3 position_2, float3 normal_5, float3 to_viewer_3, float3 second, bool is_voxelized_2)
{
float4 sum_1 = voxlight_ZeroValuefloat4();
float3 second_sum = voxlight_ZeroValuefloat3();
uint level_16 = (uint)0;
bool local_5 = (bool)0;
float3 _e7 = asfloat(voxlight_clipmap.Load3(32));
float3 _e10 = asfloat(voxlight_clipmap.Load3(48));
float3 inside_2 = clamp(position_2, _e7, _e10);
uint _e18 = asuint(voxlight_clipmap.Load(44));
const uint _e20 = voxlight_level_at(inside_2, _e18, int(4));
uint _e23 = asuint(voxlight_clipmap.Load(60));
level_16 = min(_e20, _e23);
bool loop_init_7 = true;
[loop] while(true) {
[branch] if (!loop_init_7) {
uint _e76 = level_16;
level_16 = (_e76 + 1u);
}
loop_init_7 = false;
uint _e26 = level_16;
uint _e29 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e26 <= _e29)) {
float _e34 = sum_1.w;
local_5 = (_e34 < 0.999);
} else {
local_5 = false;
}
bool _e38 = local_5;
[branch] if (_e38) {
} else {
break;
}
{
uint _e39 = level_16;
uint _e40 = level_16;
const float3 _e41 = voxlight_level_point(_e40, inside_2);
const float3 _e42 = voxlight_within_level(_e39, _e41);
uint _e43 = level_16;
uint _e44 = level_16;
const int3 _e45 = voxlight_node_in_air(_e44, _e42, normal_5, to_viewer_3, is_voxelized_2);
const int4 _e46 = voxlight_cell_seeing_probes(_e43, _e45, normal_5, to_viewer_3);
uint _e47 = level_16;
const float _e48 = voxlight_staircase_height(normal_5);
const float3 _e53 = voxlight_within_level(_e47, (_e42 + ((2.0 * _e48) * normal_5)));
uint _e54 = level_16;
const float _e55 = voxlight_level_fade(_e54, _e53);
float _e57 = sum_1.w;
float share_1 = (_e55 * (1.0 - _e57));
float4 _e61 = sum_1;
uint _e62 = level_16;
const float4 _e63 = voxlight_level_irradiance(_e62, _e53, _e46, normal_5);
sum_1 = (_e61 + (share_1 * _e63));
[branch] if (any((second != voxlight_ZeroValuefloat3()))) {
float3 _e69 = second_sum;
uint _e70 = level_16;
const float4 _e71 = voxlight_level_irradiance(_e70, _e53, _e46, second);
second_sum = (_e69 + (share_1 * _e71.xyz));
}
}
}
float4 _e78 = sum_1;
float3 _e80 = second_sum;
float _e83 = sum_1.w;
return mul((1.0 / max(_e83, 1e-20)), float2x3(_e78.xyz, _e80));
}
float3 voxlight_irradiance_seen(float3 position_3, float3 normal_6, float3 to_viewer_4)
{
const float2x3 _e5 = voxlight_grid_lights(position_3, normal_6, to_viewer_4, voxlight_ZeroValuefloat3(), false);
return _e5[0];
}
float3 voxlight_irradiance_at(float3 position_4, float3 normal_7)
{
float3 _e4 = asfloat(voxlight_clipmap.Load3(80));
float3 to_focus = (_e4 - position_4);
const float3 _e11 = voxlight_irradiance_seen(position_4, normal_7, (to_focus / (max(length(to_focus), 1e-20)).xxx));
return _e11;
}
float4 voxlight_pyramid_sample(float3 point_6, float3 direction, float diameter)
{
uint _e5 = asuint(voxlight_pyramid.Load(28));
float side = float(_e5);
float mip = log2(diameter);
float border = min((0.5 * exp2(ceil(mip))), (0.5 * side));
float3 uvw = (float3((clamp(point_6.x, border, (side - border)) / 6.0), point_6.yz) / (side).xxx);
float3 faces = ((float3(0.0, 2.0, 4.0) + float3((direction < voxlight_ZeroValuefloat3()))) / (6.0).xxx);
float4 _e44 = voxlight_pyramid_radiance.SampleLevel(voxlight_trilinear_clamp_sampler, (uvw + float3(faces.x, 0.0, 0.0)), mip);
float4 _e55 = voxlight_pyramid_radiance.SampleLevel(voxlight_trilinear_clamp_sampler, (uvw + float3(faces.y, 0.0, 0.0)), mip);
float4 _e67 = voxlight_pyramid_radiance.SampleLevel(voxlight_trilinear_clamp_sampler, (uvw + float3(faces.z, 0.0, 0.0)), mip);
return (((abs(direction.x) * _e44) + (abs(direction.y) * _e55)) + (abs(direction.z) * _e67));
}
float4 voxlight_trace_cone(float3 position_5, float3 normal_8, float3 direction_1, float spread)
{
float4 gathered = voxlight_ZeroValuefloat4();
float distance_ = 1.0;
uint i_1 = 0u;
bool local_6 = (bool)0;
bool local_7 = (bool)0;
float3 _e6 = asfloat(voxlight_pyramid.Load3(0));
float _e10 = asfloat(voxlight_pyramid.Load(12));
float3 origin = (((position_5 - _e6) * _e10) + normal_8);
bool loop_init_8 = true;
[loop] while(true) {
[branch] if (!loop_init_8) {
uint _e103 = i_1;
i_1 = (_e103 + 1u);
}
loop_init_8 = false;
uint _e19 = i_1;
[branch] if ((_e19 < voxlight_MAX_CONE_STEPS)) {
float _e25 = gathered.w;
local_6 = (_e25 < 0.99);
} else {
local_6 = false;
}
bool _e29 = local_6;
[branch] if (_e29) {
float _e32 = distance_;
float _e35 = asfloat(voxlight_pyramid.Load(44));
local_7 = (_e32 < _e35);
} else {
local_7 = false;
}
bool _e38 = local_7;
[branch] if (_e38) {
} else {
break;
}
{
float _e41 = distance_;
float diameter_1 = max(1.0, ((2.0 * spread) * _e41));
float _e49 = distance_;
float lift_1 = max((((1.5 * diameter_1) - 1.0) - (_e49 * dot(direction_1, normal_8))), 0.0);
float _e55 = distance_;
float3 point_8 = ((origin + (_e55 * direction_1)) + (lift_1 * normal_8));
uint _e62 = asuint(voxlight_pyramid.Load(28));
uint _e71 = asuint(voxlight_pyramid.Load(28));
[branch] if (any((abs((point_8 - ((0.5 * float(_e62))).xxx)) > ((0.5 * (float(_e71) + diameter_1))).xxx))) {
break;
}
float _e81 = asfloat(voxlight_pyramid.Load(40));
const float4 _e82 = voxlight_pyramid_sample(point_8, direction_1, diameter_1);
float4 met = (_e81 * _e82);
float4 _e84 = gathered;
float _e86 = gathered.w;
gathered = (_e84 + ((met * (1.0 - _e86)) / (max(met.w, 1.0)).xxxx));
float _e96 = distance_;
float _e99 = asfloat(voxlight_pyramid.Load(40));
distance_ = (_e96 + (_e99 * diameter_1));
}
}
float4 _e105 = gathered;
float _e108 = gathered.w;
return float4(_e105.xyz, (1.0 - _e108));
}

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

// The exposed radiance in a cone and, in w, the share of it that met nothing. The normal is that of
// the surface that it leaves, or zero. The spread is the tangent of its half-angle.
float4 voxlight_cone(float3 world_position, float3 normal, float3 direction, float spread)
{
    float4 light = float4(0.0, 0.0, 0.0, 1.0);
    [branch] if (voxlight_available.y != 0.0)
        light = voxlight_trace_cone(world_position - voxlight_reference.xyz, normal, direction, spread);
    return light;
}
#endif

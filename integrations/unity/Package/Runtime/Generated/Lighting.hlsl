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
Texture3D<float4> voxlight_pyramid_levels;
struct voxlight_RayStart {
float3 point_;
uint level;
};
struct voxlight_PyramidLevel {
float3 corner;
float scale;
float3 least;
uint padding;
float3 greatest;
uint more_padding;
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
int voxlight_naga_abs(int val) {
return val >= 0 ? val : asint(-asuint(val));
}
uint voxlight_naga_div(uint lhs, uint rhs) {
return lhs / (rhs == 0u ? 1u : rhs);
}
bool voxlight_is_open(uint level_6, int3 node, int3 step_)
{
int3 lower = min(node, asint(asuint(node) + asuint(step_)));
const uint _e5 = voxlight_part_index(lower);
const uint _e11 = voxlight_cell_address(level_6, (lower >> (2u).xxx));
uint links = asuint(voxlight_cells.Load(voxlight_naga_abs(asint(asuint(step_.y) + asuint(asint(asuint(int(2)) * asuint(step_.z)))))*4+((2u * _e11) + voxlight_naga_div(_e5, 32u))*16));
return ((links & (1u << (_e5 & 31u))) == 0u);
}
bool voxlight_can_step(uint level_7, int3 node_1, int3 step_1)
{
const bool _e5 = voxlight_level_holds(level_7, asint(asuint(node_1) + asuint(step_1)), int(0));
const bool _e6 = voxlight_is_open(level_7, node_1, step_1);
return (_e5 & _e6);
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
int3 voxlight_ZeroValueint3() {
return (int3)0;
}
voxlight_RayStart voxlight_approach(uint level_8, int3 first_1, float3 point_2, uint rounds)
{
int3 node_3 = (int3)0;
uint round_ = 0u;
uint axis_1 = (uint)0;
bool local_1 = (bool)0;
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
int3 step_2 = asint(asuint(sign(asint(asuint(goal) - asuint(_e17)))) * asuint(_e21));
[branch] if (any((step_2 != voxlight_ZeroValueint3()))) {
int3 _e28 = node_3;
const bool _e29 = voxlight_can_step(level_8, _e28, step_2);
local_1 = _e29;
} else {
local_1 = false;
}
bool _e31 = local_1;
[branch] if (_e31) {
int3 _e32 = node_3;
node_3 = asint(asuint(_e32) + asuint(step_2));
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
uint3 voxlight_ZeroValueuint3() {
return (uint3)0;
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
bool local_2 = (bool)0;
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
local_2 = (voxlight_naga_mod(_e19, 2u) == 0u);
} else {
local_2 = false;
}
bool _e25 = local_2;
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
bool3 voxlight_blocked_links(uint level_11, int3 node_5)
{
const uint _e2 = voxlight_part_index(node_5);
const uint _e8 = voxlight_cell_address(level_11, (node_5 >> (2u).xxx));
uint4 _e14 = asuint(voxlight_cells.Load4(((2u * _e8) + voxlight_naga_div(_e2, 32u))*16));
uint3 links_1 = _e14.xyz;
return ((links_1 & ((1u << (_e2 & 31u))).xxx) != voxlight_ZeroValueuint3());
}
uint3 voxlight_cube_links(uint level_12, int3 corner_1)
{
uint3 blocked = voxlight_ZeroValueuint3();
uint i = 0u;
bool loop_init_3 = true;
[loop] while(true) {
[branch] if (!loop_init_3) {
uint _e23 = i;
i = (_e23 + 1u);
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
uint3 _e11 = blocked;
const bool3 _e13 = voxlight_blocked_links(level_12, asint(asuint(corner_1) + asuint(_e10)));
uint _e18 = i;
blocked = (_e11 | (uint3((_e13 & (_e10 == voxlight_ZeroValueint3()))) << (_e18).xxx));
}
}
uint3 _e25 = blocked;
return _e25;
}
bool voxlight_cube_is_open(uint level_13, int3 corner_2)
{
bool local_3 = (bool)0;
const uint3 _e2 = voxlight_cube_links(level_13, corner_2);
[branch] if (all((_e2 == voxlight_ZeroValueuint3()))) {
const bool _e9 = voxlight_level_holds(level_13, corner_2, int(1));
local_3 = _e9;
} else {
local_3 = false;
}
bool _e11 = local_3;
return _e11;
}
float voxlight_clearance(float3 normal_2)
{
float3 parts = abs(normal_2);
return clamp((40.0 * (((parts.x + parts.y) + parts.z) - max(parts.x, max(parts.y, parts.z)))), 0.03, 1.0);
}
voxlight_RayStart voxlight_start_on(uint level_14, int3 first_2, float3 surface, float3 normal_3, uint rounds_1)
{
const float _e5 = voxlight_staircase_height(normal_3);
float3 lift = (_e5 * normal_3);
const voxlight_RayStart _e8 = voxlight_approach(level_14, first_2, (surface + lift), rounds_1);
int3 node_6 = voxlight_naga_f2i32(floor(_e8.point_));
const float _e12 = voxlight_clearance(normal_3);
const float3 _e15 = voxlight_point_in_voxel((surface + (_e12 * lift)), node_6);
const voxlight_RayStart voxlight_raystart_1 = voxlight_Constructvoxlight_RayStart(_e15, level_14);
return voxlight_raystart_1;
}
float3 voxlight_ZeroValuefloat3() {
return (float3)0;
}
voxlight_RayStart voxlight_no_start()
{
const voxlight_RayStart voxlight_raystart_2 = voxlight_Constructvoxlight_RayStart(voxlight_ZeroValuefloat3(), 4294967295u);
return voxlight_raystart_2;
}
voxlight_RayStart voxlight_open_air_in_sight(uint level_15, float3 surface_1, float3 normal_4, float3 to_viewer_1, bool is_voxelized)
{
float back = 1.5;
const float _e5 = voxlight_staircase_height(normal_4);
bool loop_init_4 = true;
[loop] while(true) {
[branch] if (!loop_init_4) {
float _e41 = back;
back = (_e41 * 2.0);
}
loop_init_4 = false;
float _e8 = back;
[branch] if ((_e8 < (is_voxelized ? 13.0 : 100.0))) {
} else {
break;
}
{
float _e15 = back;
float lift_1 = (max(((2.0 * _e5) - (_e15 * dot(normal_4, to_viewer_1))), 0.0) * float(is_voxelized));
float _e23 = back;
float3 point_10 = ((surface_1 + (_e23 * to_viewer_1)) + (lift_1 * normal_4));
const bool _e33 = voxlight_cube_is_open(level_15, voxlight_naga_f2i32(floor((point_10 - (0.5).xxx))));
[branch] if (_e33) {
float _e37 = back;
const voxlight_RayStart _e40 = voxlight_start_on(level_15, voxlight_naga_f2i32(floor(point_10)), surface_1, normal_4, max(16u, voxlight_naga_f2u32(_e37)));
const voxlight_RayStart voxlight_raystart_3 = _e40;
return voxlight_raystart_3;
}
}
}
const voxlight_RayStart _e44 = voxlight_no_start();
const voxlight_RayStart voxlight_raystart_4 = _e44;
return voxlight_raystart_4;
}
voxlight_RayStart voxlight_air_in_sight(uint level_16, float3 surface_2, float3 normal_5, float3 to_viewer_2, bool is_voxelized_1)
{
const voxlight_RayStart _e5 = voxlight_open_air_in_sight(level_16, surface_2, normal_5, to_viewer_2, is_voxelized_1);
[branch] if ((_e5.level == level_16)) {
const voxlight_RayStart voxlight_raystart_5 = _e5;
return voxlight_raystart_5;
}
const float _e8 = voxlight_staircase_height(normal_5);
const voxlight_RayStart _e15 = voxlight_start_on(level_16, voxlight_naga_f2i32(floor(((surface_2 + (_e8 * normal_5)) + to_viewer_2))), surface_2, normal_5, 2u);
const voxlight_RayStart voxlight_raystart_6 = _e15;
return voxlight_raystart_6;
}
int3 voxlight_node_in_air(uint level_17, float3 point_3, float3 normal_6, float3 to_viewer_3, bool is_voxelized_2)
{
float3 first_3 = (float3)0;
const float _e5 = voxlight_staircase_height(normal_6);
const float3 _e10 = voxlight_within_level(level_17, (point_3 + ((2.0 * _e5) * normal_6)));
[branch] if (is_voxelized_2) {
const voxlight_RayStart _e12 = voxlight_air_in_sight(level_17, point_3, normal_6, to_viewer_3, true);
const float3 _e14 = voxlight_within_level(level_17, _e12.point_);
return voxlight_naga_f2i32(_e14);
}
first_3 = point_3;
const bool _e22 = voxlight_cube_is_open(level_17, voxlight_naga_f2i32(floor((point_3 - (0.5).xxx))));
[branch] if (!(_e22)) {
first_3 = _e10;
[branch] if ((dot(normal_6, to_viewer_3) >= 0.0)) {
const voxlight_RayStart _e28 = voxlight_air_in_sight(level_17, point_3, normal_6, to_viewer_3, false);
const float3 _e30 = voxlight_within_level(level_17, _e28.point_);
first_3 = _e30;
}
}
float3 _e31 = first_3;
const voxlight_RayStart _e34 = voxlight_approach(level_17, voxlight_naga_f2i32(_e31), _e10, 2u);
return voxlight_naga_f2i32(_e34.point_);
}
float voxlight_level_fade(uint level_18, float3 point_4)
{
int3 _e6 = asint(voxlight_clipmap.Load3(16+level_18*48+112));
float3 low_1 = float3(_e6);
int _e10 = asint(voxlight_clipmap.Load(68));
float3 high = (low_1 + (float(_e10)).xxx);
float3 _e19 = asfloat(voxlight_clipmap.Load3(32));
const float3 _e20 = voxlight_level_point(level_18, _e19);
float3 below = ((_e20 < (low_1 - (24.0).xxx)) ? (point_4 - low_1) : (24.0).xxx);
float3 _e34 = asfloat(voxlight_clipmap.Load3(48));
const float3 _e35 = voxlight_level_point(level_18, _e34);
float3 above = ((_e35 > (high + (24.0).xxx)) ? ((high - (16.0).xxx) - point_4) : (24.0).xxx);
float3 inside_1 = min(below, above);
uint _e52 = asuint(voxlight_clipmap.Load(60));
return ((level_18 == _e52) ? 1.0 : saturate((min(inside_1.x, min(inside_1.y, inside_1.z)) / 24.0)));
}
float3 voxlight_grid_probe_light(uint probe, float3 normal_7)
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
float along = (dot(normal_7, float3(_e12)) * ((voxlight_naga_mod(_e15, 2u) == 1u) ? 1.0 : -1.0));
float share = (all((normal_7 == voxlight_ZeroValuefloat3())) ? 0.16666667 : (max(along, 0.0) * along));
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
float4 voxlight_level_irradiance(uint level_19, float3 point_5, int4 cell_3, float3 facing)
{
float4 sum = voxlight_ZeroValuefloat4();
uint corner_3 = 0u;
int3 brick_1 = (cell_3.xyz >> (2u).xxx);
float3 within = clamp((((point_5 - (0.5).xxx) / (16.0).xxx) - float3(brick_1)), (0.02).xxx, (0.98).xxx);
bool loop_init_6 = true;
[loop] while(true) {
[branch] if (!loop_init_6) {
uint _e58 = corner_3;
corner_3 = (_e58 + 1u);
}
loop_init_6 = false;
uint _e25 = corner_3;
[branch] if ((_e25 < 8u)) {
} else {
break;
}
{
uint _e28 = corner_3;
const int3 _e29 = voxlight_corner_offset(_e28);
uint _e31 = corner_3;
[branch] if ((((cell_3.w >> _e31) & int(1)) != int(0))) {
float3 nearness = ((_e29 == (int(1)).xxx) ? within : ((1.0).xxx - within));
const uint _e45 = voxlight_brick_address(level_19, asint(asuint(brick_1) + asuint(_e29)));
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
float2x3 voxlight_grid_lights(float3 position_2, float3 normal_8, float3 to_viewer_4, float3 second, bool is_voxelized_3)
{
float4 sum_1 = voxlight_ZeroValuefloat4();
float3 second_sum = voxlight_ZeroValuefloat3();
uint level_20 = (uint)0;
bool local_4 = (bool)0;
float3 _e7 = asfloat(voxlight_clipmap.Load3(32));
float3 _e10 = asfloat(voxlight_clipmap.Load3(48));
float3 inside_2 = clamp(position_2, _e7, _e10);
uint _e18 = asuint(voxlight_clipmap.Load(44));
const uint _e20 = voxlight_level_at(inside_2, _e18, int(4));
uint _e23 = asuint(voxlight_clipmap.Load(60));
level_20 = min(_e20, _e23);
bool loop_init_7 = true;
[loop] while(true) {
[branch] if (!loop_init_7) {
uint _e76 = level_20;
level_20 = (_e76 + 1u);
}
loop_init_7 = false;
uint _e26 = level_20;
uint _e29 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e26 <= _e29)) {
float _e34 = sum_1.w;
local_4 = (_e34 < 0.999);
} else {
local_4 = false;
}
bool _e38 = local_4;
[branch] if (_e38) {
} else {
break;
}
{
uint _e39 = level_20;
uint _e40 = level_20;
const float3 _e41 = voxlight_level_point(_e40, inside_2);
const float3 _e42 = voxlight_within_level(_e39, _e41);
uint _e43 = level_20;
uint _e44 = level_20;
const int3 _e45 = voxlight_node_in_air(_e44, _e42, normal_8, to_viewer_4, is_voxelized_3);
const int4 _e46 = voxlight_cell_seeing_probes(_e43, _e45, normal_8, to_viewer_4);
uint _e47 = level_20;
const float _e48 = voxlight_staircase_height(normal_8);
const float3 _e53 = voxlight_within_level(_e47, (_e42 + ((2.0 * _e48) * normal_8)));
uint _e54 = level_20;
const float _e55 = voxlight_level_fade(_e54, _e53);
float _e57 = sum_1.w;
float share_1 = (_e55 * (1.0 - _e57));
float4 _e61 = sum_1;
uint _e62 = level_20;
const float4 _e63 = voxlight_level_irradiance(_e62, _e53, _e46, normal_8);
sum_1 = (_e61 + (share_1 * _e63));
[branch] if (any((second != voxlight_ZeroValuefloat3()))) {
float3 _e69 = second_sum;
uint _e70 = level_20;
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
float3 voxlight_irradiance_seen(float3 position_3, float3 normal_9, float3 to_viewer_5)
{
const float2x3 _e5 = voxlight_grid_lights(position_3, normal_9, to_viewer_5, voxlight_ZeroValuefloat3(), false);
return _e5[0];
}
float3 voxlight_irradiance_at(float3 position_4, float3 normal_10)
{
float3 _e4 = asfloat(voxlight_clipmap.Load3(80));
float3 to_focus = (_e4 - position_4);
const float3 _e11 = voxlight_irradiance_seen(position_4, normal_10, (to_focus / (max(length(to_focus), 1e-20)).xxx));
return _e11;
}
float voxlight_finest_lod(float3 point_6, uint first_4)
{
uint level_21 = (uint)0;
level_21 = first_4;
bool loop_init_8 = true;
[loop] while(true) {
[branch] if (!loop_init_8) {
uint _e53 = level_21;
level_21 = (_e53 + 1u);
}
loop_init_8 = false;
uint _e3 = level_21;
uint _e6 = asuint(voxlight_pyramid.Load(8));
[branch] if ((_e3 < _e6)) {
} else {
break;
}
{
uint _e10 = level_21;
float3 _e13 = asfloat(voxlight_pyramid.Load3(16+_e10*48+32));
uint _e17 = level_21;
float3 _e20 = asfloat(voxlight_pyramid.Load3(32+_e17*48+32));
float3 inside_3 = min((point_6 - _e13), (_e20 - point_6));
uint _e30 = level_21;
float _e33 = asfloat(voxlight_pyramid.Load(12+_e30*48+32));
uint _e37 = asuint(voxlight_pyramid.Load(0));
float texels_1 = (((min(inside_3.x, min(inside_3.y, inside_3.z)) * _e33) * float(_e37)) - 1.0);
[branch] if ((texels_1 > 0.0)) {
uint _e44 = level_21;
return (float((_e44 + 1u)) - saturate((texels_1 / 4.0)));
}
}
}
uint _e57 = asuint(voxlight_pyramid.Load(8));
return float(_e57);
}
float3 voxlight_pyramid_place(float3 point_7, float lod)
{
uint _e5 = asuint(voxlight_pyramid.Load(8));
uint level_22 = min(voxlight_naga_f2u32(lod), _e5);
uint _e15 = asuint(voxlight_pyramid.Load(0));
float border = min(((0.5 * exp2((ceil(lod) - float(level_22)))) / float(_e15)), 0.5);
float3 _e24 = asfloat(voxlight_pyramid.Load3(0+level_22*48+32));
float _e30 = asfloat(voxlight_pyramid.Load(12+level_22*48+32));
return clamp(((point_7 - _e24) * _e30), (border).xxx, ((1.0 - border)).xxx);
}
float4 voxlight_facing_texels(Texture3D<float4> texels, float3 place, float mip, float3 direction)
{
float3 columns = ((((place.x).xxx + float3(0.0, 2.0, 4.0)) + float3((direction < voxlight_ZeroValuefloat3()))) / (6.0).xxx);
float4 _e24 = texels.SampleLevel(voxlight_trilinear_clamp_sampler, float3(columns.x, place.yz), mip);
float4 _e32 = texels.SampleLevel(voxlight_trilinear_clamp_sampler, float3(columns.y, place.yz), mip);
float4 _e41 = texels.SampleLevel(voxlight_trilinear_clamp_sampler, float3(columns.z, place.yz), mip);
return (((abs(direction.x) * _e24) + (abs(direction.y) * _e32)) + (abs(direction.z) * _e41));
}
float4 voxlight_lod_sample(float3 point_8, float3 direction_1, float lod_1)
{
const float3 _e3 = voxlight_pyramid_place(point_8, lod_1);
uint _e6 = asuint(voxlight_pyramid.Load(8));
float coarsest = float(_e6);
[branch] if ((lod_1 >= coarsest)) {
const float4 _e11 = voxlight_facing_texels(voxlight_pyramid_radiance, _e3, (lod_1 - coarsest), direction_1);
return _e11;
}
const float4 _e19 = voxlight_facing_texels(voxlight_pyramid_levels, float3(_e3.xy, ((_e3.z + lod_1) / coarsest)), 0.0, direction_1);
return _e19;
}
float4 voxlight_pyramid_sample(float3 point_9, float3 direction_2, float lod_2)
{
bool local_5 = (bool)0;
uint _e5 = asuint(voxlight_pyramid.Load(8));
[branch] if (!((lod_2 >= float(_e5)))) {
local_5 = (frac(lod_2) == 0.0);
} else {
local_5 = true;
}
bool _e15 = local_5;
[branch] if (_e15) {
const float4 _e16 = voxlight_lod_sample(point_9, direction_2, lod_2);
return _e16;
}
const float4 _e18 = voxlight_lod_sample(point_9, direction_2, floor(lod_2));
const float4 _e20 = voxlight_lod_sample(point_9, direction_2, ceil(lod_2));
return lerp(_e18, _e20, frac(lod_2));
}
voxlight_PyramidLevel voxlight_Constructvoxlight_PyramidLevel(float3 arg0, float arg1, float3 arg2, uint arg3, float3 arg4, uint arg5) {
voxlight_PyramidLevel ret = (voxlight_PyramidLevel)0;
ret.corner = arg0;
ret.scale = arg1;
ret.least = arg2;
ret.padding = arg3;
ret.greatest = arg4;
ret.more_padding = arg5;
return ret;
}
float4 voxlight_trace_cone(float3 position_5, float3 normal_11, float3 direction_3, float spread)
{
float4 gathered = voxlight_ZeroValuefloat4();
float distance_ = 0.0;
float held = (float)0;
uint i_1 = 0u;
bool local_6 = (bool)0;
bool local_7 = (bool)0;
uint _e8 = asuint(voxlight_pyramid.Load(8));
voxlight_PyramidLevel outer = voxlight_Constructvoxlight_PyramidLevel(asfloat(voxlight_pyramid.Load3(_e8*48+32+0)), asfloat(voxlight_pyramid.Load(_e8*48+32+12)), asfloat(voxlight_pyramid.Load3(_e8*48+32+16)), asuint(voxlight_pyramid.Load(_e8*48+32+28)), asfloat(voxlight_pyramid.Load3(_e8*48+32+32)), asuint(voxlight_pyramid.Load(_e8*48+32+44)));
float rise = dot(direction_3, normal_11);
float widening = (all((normal_11 == voxlight_ZeroValuefloat3())) ? spread : min(spread, (rise / 2.0)));
uint _e25 = asuint(voxlight_pyramid.Load(4));
held = float(_e25);
bool loop_init_9 = true;
[loop] while(true) {
[branch] if (!loop_init_9) {
uint _e154 = i_1;
i_1 = (_e154 + 1u);
}
loop_init_9 = false;
uint _e30 = i_1;
[branch] if ((_e30 < voxlight_MAX_CONE_STEPS)) {
float _e36 = gathered.w;
local_6 = (_e36 < 0.8);
} else {
local_6 = false;
}
bool _e40 = local_6;
[branch] if (_e40) {
float _e43 = distance_;
float _e46 = asfloat(voxlight_pyramid.Load(28));
local_7 = (_e43 < _e46);
} else {
local_7 = false;
}
bool _e49 = local_7;
[branch] if (_e49) {
} else {
break;
}
{
float _e50 = distance_;
float _e53 = held;
const float _e55 = voxlight_finest_lod((position_5 + (_e50 * direction_3)), voxlight_naga_f2u32(_e53));
held = _e55;
float _e56 = held;
float _e57 = distance_;
float _e61 = asfloat(voxlight_pyramid.Load(12));
float lod_3 = max(_e56, log2(max(((widening * _e57) / _e61), 1.0)));
float _e69 = asfloat(voxlight_pyramid.Load(12));
float texel = (_e69 * exp2(lod_3));
float _e72 = distance_;
float _e75 = asfloat(voxlight_pyramid.Load(24));
float middle_1 = (_e72 + ((0.5 * _e75) * texel));
float lift_2 = max(((1.5 * texel) - (rise * middle_1)), 0.0);
float3 point_11 = ((position_5 + (middle_1 * direction_3)) + (lift_2 * normal_11));
float3 inside_4 = ((((0.5).xxx - abs((((point_11 - outer.corner) * outer.scale) - (0.5).xxx))) / (outer.scale).xxx) + ((0.5 * texel)).xxx);
float _e110 = asfloat(voxlight_pyramid.Load(24));
float3 shares = (inside_4 / max(((_e110 * texel) * abs(direction_3)), (1e-20).xxx));
float share_2 = saturate((0.5 + min(shares.x, min(shares.y, shares.z))));
[branch] if ((share_2 == 0.0)) {
break;
}
float _e130 = asfloat(voxlight_pyramid.Load(24));
const float4 _e132 = voxlight_pyramid_sample(point_11, direction_3, lod_3);
float4 met = ((_e130 * share_2) * _e132);
float4 _e134 = gathered;
float _e136 = gathered.w;
gathered = (_e134 + (met * min(1.0, ((1.0 - _e136) / max(met.w, 1e-6)))));
float _e147 = distance_;
float _e150 = asfloat(voxlight_pyramid.Load(24));
distance_ = (_e147 + (_e150 * texel));
}
}
float _e157 = gathered.w;
float _e159 = gathered.w;
float covered = lerp(_e157, 1.0, smoothstep(0.5, 0.8, _e159));
float4 _e165 = gathered;
float _e168 = gathered.w;
float _e171 = gathered.w;
return float4((_e165.xyz * ((_e171 > 0.5) ? (covered / _e168) : 1.0)), (1.0 - covered));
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

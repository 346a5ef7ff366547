// Generated from voxlight's WGSL by scripts/generate-unity.
#ifndef VOXLIGHT_GENERATED_LIGHTING
#define VOXLIGHT_GENERATED_LIGHTING
#pragma warning(disable: 3092 3556 4000)
SamplerState voxlight_trilinear_clamp_sampler;
ByteAddressBuffer voxlight_clipmap;
ByteAddressBuffer voxlight_cells;
ByteAddressBuffer voxlight_grid_visibility;
ByteAddressBuffer voxlight_grid_light;
ByteAddressBuffer voxlight_surfels;
ByteAddressBuffer voxlight_bricks;
ByteAddressBuffer voxlight_surfaces;
Texture2D<uint4> voxlight_sheets;
ByteAddressBuffer voxlight_lights;
ByteAddressBuffer voxlight_radiance_cache;
ByteAddressBuffer voxlight_light_table;
ByteAddressBuffer voxlight_pyramid;
Texture3D<float4> voxlight_pyramid_radiance;
Texture3D<float4> voxlight_pyramid_levels;
uint voxlight_reverse_bits(uint x) { x = ((x >> 1u) & 0x55555555u) | ((x & 0x55555555u) << 1u); x = ((x >> 2u) & 0x33333333u) | ((x & 0x33333333u) << 2u); x = ((x >> 4u) & 0xf0f0f0fu) | ((x & 0xf0f0f0fu) << 4u); x = ((x >> 8u) & 0xff00ffu) | ((x & 0xff00ffu) << 8u); return (x >> 16u) | (x << 16u); }
uint2 voxlight_reverse_bits(uint2 x) { x = ((x >> 1u) & 0x55555555u) | ((x & 0x55555555u) << 1u); x = ((x >> 2u) & 0x33333333u) | ((x & 0x33333333u) << 2u); x = ((x >> 4u) & 0xf0f0f0fu) | ((x & 0xf0f0f0fu) << 4u); x = ((x >> 8u) & 0xff00ffu) | ((x & 0xff00ffu) << 8u); return (x >> 16u) | (x << 16u); }
uint3 voxlight_reverse_bits(uint3 x) { x = ((x >> 1u) & 0x55555555u) | ((x & 0x55555555u) << 1u); x = ((x >> 2u) & 0x33333333u) | ((x & 0x33333333u) << 2u); x = ((x >> 4u) & 0xf0f0f0fu) | ((x & 0xf0f0f0fu) << 4u); x = ((x >> 8u) & 0xff00ffu) | ((x & 0xff00ffu) << 8u); return (x >> 16u) | (x << 16u); }
uint4 voxlight_reverse_bits(uint4 x) { x = ((x >> 1u) & 0x55555555u) | ((x & 0x55555555u) << 1u); x = ((x >> 2u) & 0x33333333u) | ((x & 0x33333333u) << 2u); x = ((x >> 4u) & 0xf0f0f0fu) | ((x & 0xf0f0f0fu) << 4u); x = ((x >> 8u) & 0xff00ffu) | ((x & 0xff00ffu) << 8u); return (x >> 16u) | (x << 16u); }
uint voxlight_highest_bit(uint x) { return asuint(max((asint(float(x & ~(x >> 1u))) >> 23) - 127, -1)); }
uint voxlight_highest_bit(int x) { return voxlight_highest_bit(asuint(x ^ (x >> 31))); }
uint voxlight_lowest_bit(uint x) { return voxlight_highest_bit(x & (~x + 1u)); }
uint voxlight_lowest_bit(int x) { return voxlight_lowest_bit(asuint(x)); }
uint2 voxlight_highest_bit(uint2 x) { return asuint(max((asint(float2(x & ~(x >> 1u))) >> 23) - 127, -1)); }
uint2 voxlight_highest_bit(int2 x) { return voxlight_highest_bit(asuint(x ^ (x >> 31))); }
uint2 voxlight_lowest_bit(uint2 x) { return voxlight_highest_bit(x & (~x + 1u)); }
uint2 voxlight_lowest_bit(int2 x) { return voxlight_lowest_bit(asuint(x)); }
uint3 voxlight_highest_bit(uint3 x) { return asuint(max((asint(float3(x & ~(x >> 1u))) >> 23) - 127, -1)); }
uint3 voxlight_highest_bit(int3 x) { return voxlight_highest_bit(asuint(x ^ (x >> 31))); }
uint3 voxlight_lowest_bit(uint3 x) { return voxlight_highest_bit(x & (~x + 1u)); }
uint3 voxlight_lowest_bit(int3 x) { return voxlight_lowest_bit(asuint(x)); }
uint4 voxlight_highest_bit(uint4 x) { return asuint(max((asint(float4(x & ~(x >> 1u))) >> 23) - 127, -1)); }
uint4 voxlight_highest_bit(int4 x) { return voxlight_highest_bit(asuint(x ^ (x >> 31))); }
uint4 voxlight_lowest_bit(uint4 x) { return voxlight_highest_bit(x & (~x + 1u)); }
uint4 voxlight_lowest_bit(int4 x) { return voxlight_lowest_bit(asuint(x)); }
int voxlight_shift_left(int x, uint by) { uint low = 31u - (~by & 31u); return (x << low) ^ (int)(low & ~by); }
uint voxlight_shift_left(uint x, uint by) { uint low = 31u - (~by & 31u); return (x << low) ^ (uint)(low & ~by); }
int2 voxlight_shift_left(int2 x, uint2 by) { uint2 low = 31u - (~by & 31u); return (x << low) ^ (int2)(low & ~by); }
uint2 voxlight_shift_left(uint2 x, uint2 by) { uint2 low = 31u - (~by & 31u); return (x << low) ^ (uint2)(low & ~by); }
int3 voxlight_shift_left(int3 x, uint3 by) { uint3 low = 31u - (~by & 31u); return (x << low) ^ (int3)(low & ~by); }
uint3 voxlight_shift_left(uint3 x, uint3 by) { uint3 low = 31u - (~by & 31u); return (x << low) ^ (uint3)(low & ~by); }
int4 voxlight_shift_left(int4 x, uint4 by) { uint4 low = 31u - (~by & 31u); return (x << low) ^ (int4)(low & ~by); }
uint4 voxlight_shift_left(uint4 x, uint4 by) { uint4 low = 31u - (~by & 31u); return (x << low) ^ (uint4)(low & ~by); }
int voxlight_shift_right(int x, uint by) { uint low = 31u - (~by & 31u); return (x >> low); }
uint voxlight_shift_right(uint x, uint by) { uint low = 31u - (~by & 31u); return (x >> low); }
int2 voxlight_shift_right(int2 x, uint2 by) { uint2 low = 31u - (~by & 31u); return (x >> low); }
uint2 voxlight_shift_right(uint2 x, uint2 by) { uint2 low = 31u - (~by & 31u); return (x >> low); }
int3 voxlight_shift_right(int3 x, uint3 by) { uint3 low = 31u - (~by & 31u); return (x >> low); }
uint3 voxlight_shift_right(uint3 x, uint3 by) { uint3 low = 31u - (~by & 31u); return (x >> low); }
int4 voxlight_shift_right(int4 x, uint4 by) { uint4 low = 31u - (~by & 31u); return (x >> low); }
uint4 voxlight_shift_right(uint4 x, uint4 by) { uint4 low = 31u - (~by & 31u); return (x >> low); }
struct voxlight_RayStart {
float3 point_;
uint level;
};
struct voxlight_Found {
uint surfel;
float distance_;
int _pad2_0;
int _pad2_1;
float3 weight;
int _end_pad_0;
};
struct voxlight_Hit {
bool blocked;
uint face;
uint level;
int _pad3_0;
int3 node;
int _end_pad_0;
};
struct voxlight_Passage {
voxlight_Hit hit;
float3 weight;
int _end_pad_0;
};
struct voxlight_Surfel {
uint2 links;
uint next_and_face;
uint cell;
};
struct voxlight_SegmentEnd {
voxlight_Hit hit;
voxlight_RayStart onward;
};
struct voxlight_EmptyBox {
uint last;
uint bricks;
uint blocked;
};
struct voxlight_Segment {
uint level;
uint rising_axes;
uint flip;
int _pad3_0;
float3 origin;
int _pad4_0;
float3 direction;
int _pad5_0;
float3 inverse_direction;
uint stop;
uint steps_left;
int _pad8_0;
int _pad8_1;
int _pad8_2;
uint3 node;
voxlight_EmptyBox box;
int _pad10_0;
int _pad10_1;
float3 beyond;
uint entered;
uint leaving;
int _end_pad_0;
int _end_pad_1;
int _end_pad_2;
};
struct voxlight_Brick {
uint cells[2];
uint skips;
uint margins;
};
struct voxlight_Margin {
bool is_within;
uint last;
};
struct voxlight_Lines {
uint links;
int _pad1_0;
uint2 twins;
bool has_wall;
int _end_pad_0;
};
struct voxlight_Surface {
uint albedo[3];
uint weight;
uint gloss;
int normal[3];
int plane;
uint crossings;
uint lines[2];
uint emission[2];
uint emitter_area;
uint emitter_point;
};
struct voxlight_Crossing {
uint level;
int _pad1_0;
int _pad1_1;
int _pad1_2;
int3 near;
int _pad2_0;
int3 forward;
int _pad3_0;
float3 point_;
int _pad4_0;
float3 end;
int _end_pad_0;
};
struct voxlight_Sheet {
uint2 links;
int _pad1_0;
int _pad1_1;
float3 passed;
float panes;
float3 diffused;
int _end_pad_0;
};
struct voxlight_Surroundings {
int3 corner;
uint across;
uint beyond;
int _pad3_0;
int _pad3_1;
int _pad3_2;
float3 lift;
int _end_pad_0;
};
struct voxlight_Arriving {
float3 radiance;
float gradient;
bool has_moved;
bool is_lit;
int _end_pad_0;
int _end_pad_1;
int _end_pad_2;
};
struct voxlight_CachedLight {
uint radiance;
uint witness;
float gradient;
uint state;
uint heading;
};
struct voxlight_SurfelState {
float samples;
uint turns;
uint stamp;
bool has_moved;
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
static const uint voxlight_NO_LEVEL = 4294967295u;
static const uint voxlight_NO_SURFEL = 4294967295u;
static const uint voxlight_CELL_HAS_EDGE = 2147483648u;
static const uint voxlight_SURFEL_IS_MIXED = 2147483648u;
static const uint3 voxlight_AXIS_BITS = uint3(1u, 2u, 4u);
static const uint3 voxlight_FIELDS = uint3(1u, 1024u, 1048576u);
static const uint voxlight_LEVEL_STEPS = 64u;
static const uint voxlight_BURST_STEPS = 12u;
static const uint voxlight_ALL_FIELDS = 1049601u;
static const uint voxlight_HAS_WALL = 2147483648u;
static const uint voxlight_PLANE_STEPS = 256u;
static const uint voxlight_NO_FACE = 6u;
static const uint voxlight_MAX_CROSSINGS = 24u;
static const uint voxlight_SHEET_ROW = 4096u;
static const float voxlight_IN_PLANE = 0.005859375;
static const uint voxlight_STAMP_MASK = 32767u;
static const uint voxlight_MAX_CONE_STEPS = 512u;
float3 voxlight_graded(float3 light, float exposure)
{
float _e4 = asfloat(voxlight_clipmap.Load(72));
float3 _e8 = asfloat(voxlight_clipmap.Load3(96));
return max((light * _e4), (_e8 * exposure));
}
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
int3 voxlight_lighting_naga_f2i32(float3 value) {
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
const bool _e16 = voxlight_level_holds(_e11, voxlight_lighting_naga_f2i32(floor(_e13)), margin_1);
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
uint bits_2 = asuint(voxlight_clipmap.Load(64));
uint3 wrapped = (uint3(brick) & ((voxlight_shift_left(1u, bits_2) - 1u)).xxx);
return (voxlight_shift_left((voxlight_shift_left((voxlight_shift_left(level_4, bits_2) | wrapped.z), bits_2) | wrapped.y), bits_2) | wrapped.x);
}
uint voxlight_cell_address(uint level_5, int3 cell)
{
const uint _e5 = voxlight_brick_address(level_5, (cell >> (2u).xxx));
const uint _e8 = voxlight_part_index(cell);
return ((_e5 * voxlight_BRICK_CELLS) + _e8);
}
int voxlight_lighting_naga_abs(int val) {
return val >= 0 ? val : asint(-asuint(val));
}
uint voxlight_lighting_naga_div(uint lhs, uint rhs) {
return lhs / (rhs == 0u ? 1u : rhs);
}
bool voxlight_is_open(uint level_6, int3 node, int3 step_)
{
int3 lower = min(node, asint(asuint(node) + asuint(step_)));
const uint _e5 = voxlight_part_index(lower);
const uint _e11 = voxlight_cell_address(level_6, (lower >> (2u).xxx));
uint links = asuint(voxlight_cells.Load(voxlight_lighting_naga_abs(asint(asuint(step_.y) + asuint(asint(asuint(int(2)) * asuint(step_.z)))))*4+((2u * _e11) + voxlight_lighting_naga_div(_e5, 32u))*16));
return ((links & voxlight_shift_left(1u, (_e5 & 31u))) == 0u);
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
voxlight_RayStart voxlight_lighting_Constructvoxlight_RayStart(float3 arg0, uint arg1) {
voxlight_RayStart ret = (voxlight_RayStart)0;
ret.point_ = arg0;
ret.level = arg1;
return ret;
}
int3 voxlight_lighting_ZeroValueint3() {
return (int3)0;
}
voxlight_RayStart voxlight_approach(uint level_8, int3 first_1, float3 point_2, uint rounds)
{
int3 node_3 = (int3)0;
uint round_ = 0u;
uint axis_1 = (uint)0;
bool local_1 = (bool)0;
int3 goal = voxlight_lighting_naga_f2i32(floor(point_2));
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
int3 step_3 = asint(asuint(sign(asint(asuint(goal) - asuint(_e17)))) * asuint(_e21));
[branch] if (any((step_3 != voxlight_lighting_ZeroValueint3()))) {
int3 _e28 = node_3;
const bool _e29 = voxlight_can_step(level_8, _e28, step_3);
local_1 = _e29;
} else {
local_1 = false;
}
bool _e31 = local_1;
[branch] if (_e31) {
int3 _e32 = node_3;
node_3 = asint(asuint(_e32) + asuint(step_3));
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
const voxlight_RayStart voxlight_raystart = voxlight_lighting_Constructvoxlight_RayStart(_e44, level_8);
return voxlight_raystart;
}
uint voxlight_lighting_naga_mod(uint lhs, uint rhs) {
return lhs % (rhs == 0u ? 1u : rhs);
}
uint3 voxlight_lighting_ZeroValueuint3() {
return (uint3)0;
}
uint voxlight_cell_visibility(uint level_9, int3 cell_1)
{
const uint _e2 = voxlight_cell_address(level_9, cell_1);
int3 _e10 = asint(voxlight_clipmap.Load3(16+level_9*48+112));
uint _e17 = asuint(voxlight_clipmap.Load(64));
bool3 last_1 = (asint(asuint((cell_1 >> (2u).xxx)) - asuint((_e10 >> (4u).xxx))) == (asint(asuint(voxlight_shift_left(int(1), _e17)) - asuint(int(1)))).xxx);
uint3 beyond = (last_1 ? uint3(170u, 204u, 240u) : voxlight_lighting_ZeroValueuint3());
uint _e34 = asuint(voxlight_grid_visibility.Load(voxlight_lighting_naga_div(_e2, 4u)*4));
return ((voxlight_shift_right(_e34, (8u * voxlight_lighting_naga_mod(_e2, 4u))) & 255u) & ~(((beyond.x | beyond.y) | beyond.z)));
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
int4 voxlight_lighting_ZeroValueint4() {
return (int4)0;
}
uint voxlight_lighting_naga_f2u32(float value) {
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
local_2 = (voxlight_lighting_naga_mod(_e19, 2u) == 0u);
} else {
local_2 = false;
}
bool _e25 = local_2;
[branch] if (_e25) {
uint _e27 = attempt;
float back_1 = float(voxlight_shift_left(4u, voxlight_lighting_naga_div((_e27 - voxlight_NEAR_ATTEMPTS), 2u)));
int3 _e34 = reached;
const voxlight_RayStart _e42 = voxlight_approach(level_10, _e34, ((float3(node_4) + (0.5).xxx) + (back_1 * to_viewer)), voxlight_lighting_naga_f2u32(back_1));
reached = voxlight_lighting_naga_f2i32(_e42.point_);
int3 _e45 = reached;
cell_2 = (_e45 >> (2u).xxx);
}
int3 _e49 = cell_2;
int3 middle = asint(asuint(asint(asuint(int(4)) * asuint(_e49))) + asuint((int(2)).xxx));
int3 _e55 = reached;
const voxlight_RayStart _e61 = voxlight_approach(level_10, _e55, (float3(middle) + (0.5).xxx), 6u);
reached = voxlight_lighting_naga_f2i32(_e61.point_);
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
cell_2 = asint(asuint(_e76) + asuint(voxlight_lighting_naga_f2i32(round(((normal + _e80) - (0.5).xxx)))));
} else {
int3 _e88 = cell_2;
int3 _e89 = cell_2;
const uint _e90 = voxlight_cell_visibility(level_10, _e89);
return int4(_e88, int(_e90));
}
}
}
}
return voxlight_lighting_ZeroValueint4();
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
uint4 _e14 = asuint(voxlight_cells.Load4(((2u * _e8) + voxlight_lighting_naga_div(_e2, 32u))*16));
uint3 links_1 = _e14.xyz;
return ((links_1 & (voxlight_shift_left(1u, (_e2 & 31u))).xxx) != voxlight_lighting_ZeroValueuint3());
}
uint3 voxlight_cube_links(uint level_12, int3 corner_1)
{
uint3 blocked = voxlight_lighting_ZeroValueuint3();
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
blocked = (_e11 | voxlight_shift_left(uint3((_e13 & (_e10 == voxlight_lighting_ZeroValueint3()))), (_e18).xxx));
}
}
uint3 _e25 = blocked;
return _e25;
}
bool voxlight_cube_is_open(uint level_13, int3 corner_2)
{
bool local_3 = (bool)0;
const uint3 _e2 = voxlight_cube_links(level_13, corner_2);
[branch] if (all((_e2 == voxlight_lighting_ZeroValueuint3()))) {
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
float3 parts_1 = abs(normal_2);
return clamp((40.0 * (((parts_1.x + parts_1.y) + parts_1.z) - max(parts_1.x, max(parts_1.y, parts_1.z)))), 0.03, 1.0);
}
voxlight_RayStart voxlight_start_on(uint level_14, int3 first_2, float3 surface, float3 normal_3, uint rounds_1)
{
const float _e5 = voxlight_staircase_height(normal_3);
float3 lift = (_e5 * normal_3);
const voxlight_RayStart _e8 = voxlight_approach(level_14, first_2, (surface + lift), rounds_1);
int3 node_14 = voxlight_lighting_naga_f2i32(floor(_e8.point_));
const float _e12 = voxlight_clearance(normal_3);
const float3 _e15 = voxlight_point_in_voxel((surface + (_e12 * lift)), node_14);
const voxlight_RayStart voxlight_raystart_1 = voxlight_lighting_Constructvoxlight_RayStart(_e15, level_14);
return voxlight_raystart_1;
}
float3 voxlight_lighting_ZeroValuefloat3() {
return (float3)0;
}
voxlight_RayStart voxlight_no_start()
{
const voxlight_RayStart voxlight_raystart_2 = voxlight_lighting_Constructvoxlight_RayStart(voxlight_lighting_ZeroValuefloat3(), 4294967295u);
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
float3 point_17 = ((surface_1 + (_e23 * to_viewer_1)) + (lift_1 * normal_4));
const bool _e33 = voxlight_cube_is_open(level_15, voxlight_lighting_naga_f2i32(floor((point_17 - (0.5).xxx))));
[branch] if (_e33) {
float _e37 = back;
const voxlight_RayStart _e40 = voxlight_start_on(level_15, voxlight_lighting_naga_f2i32(floor(point_17)), surface_1, normal_4, max(16u, voxlight_lighting_naga_f2u32(_e37)));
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
const voxlight_RayStart _e15 = voxlight_start_on(level_16, voxlight_lighting_naga_f2i32(floor(((surface_2 + (_e8 * normal_5)) + to_viewer_2))), surface_2, normal_5, 2u);
const voxlight_RayStart voxlight_raystart_6 = _e15;
return voxlight_raystart_6;
}
int3 voxlight_node_in_air(uint level_17, float3 point_3, float3 normal_6, float3 to_viewer_3)
{
float3 first_3 = (float3)0;
const float _e4 = voxlight_staircase_height(normal_6);
const float3 _e9 = voxlight_within_level(level_17, (point_3 + ((2.0 * _e4) * normal_6)));
first_3 = point_3;
const bool _e16 = voxlight_cube_is_open(level_17, voxlight_lighting_naga_f2i32(floor((point_3 - (0.5).xxx))));
[branch] if (!(_e16)) {
first_3 = _e9;
[branch] if ((dot(normal_6, to_viewer_3) >= 0.0)) {
const voxlight_RayStart _e22 = voxlight_air_in_sight(level_17, point_3, normal_6, to_viewer_3, false);
const float3 _e24 = voxlight_within_level(level_17, _e22.point_);
first_3 = _e24;
}
}
float3 _e25 = first_3;
const voxlight_RayStart _e28 = voxlight_approach(level_17, voxlight_lighting_naga_f2i32(_e25), _e9, 2u);
return voxlight_lighting_naga_f2i32(_e28.point_);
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
float3 light_1 = voxlight_lighting_ZeroValuefloat3();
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
const int3 _e12 = voxlight_axis_step(voxlight_lighting_naga_div(_e9, 2u));
uint _e15 = face;
float along = (dot(normal_7, float3(_e12)) * ((voxlight_lighting_naga_mod(_e15, 2u) == 1u) ? 1.0 : -1.0));
float share = (all((normal_7 == voxlight_lighting_ZeroValuefloat3())) ? 0.16666667 : (max(along, 0.0) * along));
[branch] if ((share > 0.0)) {
uint _e37 = face;
float4 sums = asfloat(voxlight_grid_light.Load4(((6u * probe) + _e37)*16));
float3 _e41 = light_1;
light_1 = (_e41 + (sums.xyz * (share / max(sums.w, 1e-20))));
}
}
}
float3 _e52 = light_1;
return _e52;
}
float4 voxlight_lighting_ZeroValuefloat4() {
return (float4)0;
}
float4 voxlight_level_irradiance(uint level_19, float3 point_5, int4 cell_3, float3 facing)
{
float4 sum = voxlight_lighting_ZeroValuefloat4();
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
[branch] if (((voxlight_shift_right(cell_3.w, _e31) & int(1)) != int(0))) {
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
float3 voxlight_light_from_grid(float3 position_2, float3 normal_8, float3 to_viewer_4, float3 facing_1)
{
float4 sum_1 = voxlight_lighting_ZeroValuefloat4();
uint level_20 = (uint)0;
bool local_4 = (bool)0;
float3 _e6 = asfloat(voxlight_clipmap.Load3(32));
float3 _e9 = asfloat(voxlight_clipmap.Load3(48));
float3 inside_2 = clamp(position_2, _e6, _e9);
uint _e15 = asuint(voxlight_clipmap.Load(44));
const uint _e17 = voxlight_level_at(inside_2, _e15, int(4));
uint _e20 = asuint(voxlight_clipmap.Load(60));
level_20 = min(_e17, _e20);
bool loop_init_7 = true;
[loop] while(true) {
[branch] if (!loop_init_7) {
uint _e64 = level_20;
level_20 = (_e64 + 1u);
}
loop_init_7 = false;
uint _e23 = level_20;
uint _e26 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e23 <= _e26)) {
float _e31 = sum_1.w;
local_4 = (_e31 < 0.999);
} else {
local_4 = false;
}
bool _e35 = local_4;
[branch] if (_e35) {
} else {
break;
}
{
uint _e36 = level_20;
uint _e37 = level_20;
const float3 _e38 = voxlight_level_point(_e37, inside_2);
const float3 _e39 = voxlight_within_level(_e36, _e38);
uint _e40 = level_20;
uint _e41 = level_20;
const int3 _e42 = voxlight_node_in_air(_e41, _e39, normal_8, to_viewer_4);
const int4 _e43 = voxlight_cell_seeing_probes(_e40, _e42, normal_8, to_viewer_4);
uint _e44 = level_20;
const float _e45 = voxlight_staircase_height(normal_8);
const float3 _e50 = voxlight_within_level(_e44, (_e39 + ((2.0 * _e45) * normal_8)));
float4 _e51 = sum_1;
uint _e52 = level_20;
const float _e53 = voxlight_level_fade(_e52, _e50);
float _e55 = sum_1.w;
uint _e59 = level_20;
const float4 _e60 = voxlight_level_irradiance(_e59, _e50, _e43, facing_1);
sum_1 = (_e51 + ((_e53 * (1.0 - _e55)) * _e60));
}
}
float4 _e66 = sum_1;
float _e69 = sum_1.w;
return (_e66.xyz / (max(_e69, 1e-20)).xxx);
}
float3 voxlight_irradiance_seen(float3 position_3, float3 normal_9, float3 to_viewer_5)
{
const float3 _e3 = voxlight_light_from_grid(position_3, normal_9, to_viewer_5, normal_9);
const float3 _e5 = voxlight_graded(_e3, 1.0);
return _e5;
}
float3 voxlight_irradiance_at(float3 position_4, float3 normal_10)
{
float3 _e4 = asfloat(voxlight_clipmap.Load3(80));
float3 to_focus = (_e4 - position_4);
const float3 _e11 = voxlight_irradiance_seen(position_4, normal_10, (to_focus / (max(length(to_focus), 1e-20)).xxx));
return _e11;
}
uint voxlight_chain_start(uint word)
{
return (word & 2147483647u);
}
uint voxlight_hit_chain(voxlight_Hit hit)
{
const uint _e8 = voxlight_cell_address(hit.level, (hit.node >> (2u).xxx));
uint _e16 = asuint(voxlight_cells.Load(12+((2u * _e8) + (hit.face & 1u))*16));
return _e16;
}
uint voxlight_surfel_face(voxlight_Surfel surfel)
{
return (surfel.next_and_face & 7u);
}
bool voxlight_has_part(uint2 parts, uint index)
{
return ((voxlight_shift_right(((index >= 32u) ? parts.y : parts.x), (index & 31u)) & 1u) != 0u);
}
bool voxlight_surfel_is_mixed(voxlight_Surfel surfel_1)
{
return (surfel_1.next_and_face >= voxlight_SURFEL_IS_MIXED);
}
uint voxlight_surfel_next(voxlight_Surfel surfel_2)
{
return ((surfel_2.next_and_face & 2147483647u) >> 3u);
}
voxlight_Surfel voxlight_lighting_Constructvoxlight_Surfel(uint2 arg0, uint arg1, uint arg2) {
voxlight_Surfel ret = (voxlight_Surfel)0;
ret.links = arg0;
ret.next_and_face = arg1;
ret.cell = arg2;
return ret;
}
uint voxlight_hit_surfel(voxlight_Hit hit_1)
{
uint index_1 = (uint)0;
uint i_1 = 0u;
bool local_5 = (bool)0;
bool local_6 = (bool)0;
const uint _e1 = voxlight_hit_chain(hit_1);
const uint _e2 = voxlight_chain_start(_e1);
index_1 = _e2;
bool loop_init_8 = true;
[loop] while(true) {
[branch] if (!loop_init_8) {
uint _e39 = i_1;
i_1 = (_e39 + 1u);
}
loop_init_8 = false;
uint _e6 = i_1;
uint _e9 = asuint(voxlight_clipmap.Load(76));
[branch] if ((_e6 < _e9)) {
uint _e13 = index_1;
local_5 = (_e13 != 0u);
} else {
local_5 = false;
}
bool _e17 = local_5;
[branch] if (_e17) {
} else {
break;
}
{
uint _e19 = index_1;
voxlight_Surfel surfel_7 = voxlight_lighting_Constructvoxlight_Surfel(asuint(voxlight_surfels.Load2(_e19*16+0)), asuint(voxlight_surfels.Load(_e19*16+8)), asuint(voxlight_surfels.Load(_e19*16+12)));
const uint _e22 = voxlight_surfel_face(surfel_7);
[branch] if ((_e22 == hit_1.face)) {
const uint _e29 = voxlight_part_index(hit_1.node);
const bool _e30 = voxlight_has_part(surfel_7.links, _e29);
local_6 = _e30;
} else {
local_6 = false;
}
bool _e32 = local_6;
[branch] if (_e32) {
uint _e33 = index_1;
const bool _e35 = voxlight_surfel_is_mixed(surfel_7);
return (_e35 ? 0u : _e33);
}
const uint _e37 = voxlight_surfel_next(surfel_7);
index_1 = _e37;
}
}
return 0u;
}
float3 voxlight_world_point(uint level_21, float3 point_6)
{
float3 _e6 = asfloat(voxlight_clipmap.Load3(0+level_21*48+112));
float _e12 = asfloat(voxlight_clipmap.Load(12+level_21*48+112));
return ((point_6 - _e6) / (_e12).xxx);
}
float3 voxlight_hit_position(voxlight_Hit hit_2)
{
const int3 _e10 = voxlight_axis_step(voxlight_lighting_naga_div(hit_2.face, 2u));
const float3 _e15 = voxlight_world_point(hit_2.level, ((float3(hit_2.node) + (0.5).xxx) + (0.5 * float3(_e10))));
return _e15;
}
voxlight_Found voxlight_lighting_Constructvoxlight_Found(uint arg0, float arg1, float3 arg2) {
voxlight_Found ret = (voxlight_Found)0;
ret.surfel = arg0;
ret.distance_ = arg1;
ret.weight = arg2;
return ret;
}
voxlight_Found voxlight_found_at(voxlight_Passage passage, voxlight_RayStart start)
{
voxlight_Hit hit_5 = passage.hit;
[branch] if (!(hit_5.blocked)) {
const voxlight_Found voxlight_found = voxlight_lighting_Constructvoxlight_Found(voxlight_NO_SURFEL, 1e30, passage.weight);
return voxlight_found;
}
const uint _e9 = voxlight_hit_surfel(hit_5);
const float3 _e10 = voxlight_hit_position(hit_5);
const float3 _e13 = voxlight_world_point(start.level, start.point_);
const voxlight_Found voxlight_found_1 = voxlight_lighting_Constructvoxlight_Found(_e9, distance(_e10, _e13), passage.weight);
return voxlight_found_1;
}
voxlight_Segment voxlight_lighting_ZeroValuevoxlight_Segment() {
return (voxlight_Segment)0;
}
voxlight_Segment voxlight_begin_segment(voxlight_RayStart start_1, float3 end)
{
voxlight_Segment segment = voxlight_lighting_ZeroValuevoxlight_Segment();
const float3 _e5 = voxlight_level_point(start_1.level, end);
float3 travel = (_e5 - start_1.point_);
bool3 rising = (travel >= voxlight_lighting_ZeroValuefloat3());
segment.level = start_1.level;
segment.rising_axes = dot(uint3(rising), voxlight_AXIS_BITS);
segment.flip = dot(uint3(!(rising)), uint3(1023u, 1047552u, 1072693248u));
segment.origin = (rising ? start_1.point_ : ((1024.0).xxx - start_1.point_));
segment.direction = max(abs(travel), (1e-12).xxx);
float3 _e38 = segment.direction;
segment.inverse_direction = ((1.0).xxx / _e38);
int3 low_2 = asint(voxlight_clipmap.Load3(16+start_1.level*48+112));
int _e53 = asint(voxlight_clipmap.Load(68));
float3 _e59 = segment.origin;
float3 _e62 = segment.inverse_direction;
float3 exits = ((float3((rising ? asint(asuint(low_2) + asuint((_e53).xxx)) : asint(asuint((int(1024)).xxx) - asuint(low_2)))) - _e59) * _e62);
segment.stop = (asuint(min(min(exits.x, exits.y), min(exits.z, 1.0))) & 4294967288u);
uint _e81 = asuint(voxlight_clipmap.Load(108));
segment.steps_left = ((start_1.level >= _e81) ? 3072u : voxlight_LEVEL_STEPS);
float3 _e86 = segment.origin;
segment.node = asuint((floor(_e86) + (8388608.0).xxx));
voxlight_Segment _e92 = segment;
const voxlight_Segment voxlight_segment = _e92;
return voxlight_segment;
}
uint voxlight_packed_brick_address(uint level_22, uint place)
{
uint _e8 = asuint(voxlight_clipmap.Load(64));
uint3 bits_3 = (uint3(0u, 1u, 2u) * _e8);
uint3 wrapped_1 = (voxlight_shift_right((place).xxx, (uint3(4u, 14u, 24u) - bits_3)) & voxlight_shift_left(((voxlight_shift_left(1u, bits_3.y) - 1u)).xxx, bits_3));
return (((voxlight_shift_left(level_22, (3u * bits_3.y)) | wrapped_1.x) | wrapped_1.y) | wrapped_1.z);
}
uint voxlight_gathered_part(uint place_1, uint first_4)
{
return (((place_1 & voxlight_shift_left(3148803u, first_4)) * voxlight_shift_right(67372032u, first_4)) >> 26u);
}
uint voxlight_either_bits(uint if_clear, uint if_set, uint mask)
{
return ((if_clear & ~(mask)) | (if_set & mask));
}
voxlight_Margin voxlight_lighting_Constructvoxlight_Margin(bool arg0, uint arg1) {
voxlight_Margin ret = (voxlight_Margin)0;
ret.is_within = arg0;
ret.last = arg1;
return ret;
}
voxlight_Margin voxlight_margin_at(uint margins, uint node_6, uint flip)
{
uint place_3 = (node_6 ^ flip);
uint sums_1 = ((margins + (~(place_3) & 15744015u)) + ((place_3 & 15744015u) << 5u));
const uint _e15 = voxlight_either_bits(sums_1, (sums_1 >> 5u), flip);
uint stops_short = ((_e15 & 16793616u) - ((_e15 & 16793616u) >> 4u));
const uint _e28 = voxlight_either_bits((node_6 | 15744015u), (node_6 + (_e15 & 15744015u)), stops_short);
const voxlight_Margin voxlight_margin = voxlight_lighting_Constructvoxlight_Margin(((sums_1 & 554189328u) != 0u), _e28);
return voxlight_margin;
}
bool voxlight_octet_is_empty(uint word_1, uint index_2)
{
return ((voxlight_shift_right(word_1, (index_2 & 10u)) & 3342387u) == 0u);
}
typedef uint ret_voxlight_lighting_Constructarray2_uint_[2];
ret_voxlight_lighting_Constructarray2_uint_ voxlight_lighting_Constructarray2_uint_(uint arg0, uint arg1) {
uint ret[2] = { arg0, arg1 };
return ret;
}
voxlight_Brick voxlight_lighting_Constructvoxlight_Brick(uint arg0[2], uint arg1, uint arg2) {
voxlight_Brick ret = (voxlight_Brick)0;
ret.cells = arg0;
ret.skips = arg1;
ret.margins = arg2;
return ret;
}
voxlight_EmptyBox voxlight_lighting_Constructvoxlight_EmptyBox(uint arg0, uint arg1, uint arg2) {
voxlight_EmptyBox ret = (voxlight_EmptyBox)0;
ret.last = arg0;
ret.bricks = arg1;
ret.blocked = arg2;
return ret;
}
voxlight_EmptyBox voxlight_empty_box_at(uint level_23, uint node_7, uint flip_1, uint octant)
{
voxlight_EmptyBox box = (voxlight_EmptyBox)0;
uint place_4 = (node_7 ^ flip_1);
const uint _e5 = voxlight_packed_brick_address(level_23, place_4);
uint4 words_1 = asuint(voxlight_bricks.Load4(_e5*16));
voxlight_Brick brick_2 = voxlight_lighting_Constructvoxlight_Brick(voxlight_lighting_Constructarray2_uint_(words_1.x, words_1.y), words_1.z, words_1.w);
const uint _e16 = voxlight_gathered_part(place_4, 2u);
uint cell_bits = ((_e16 >= 32u) ? brick_2.cells[1] : brick_2.cells[0]);
uint empty_bricks = (voxlight_shift_right(brick_2.skips, octant) & 15u);
const voxlight_Margin _e29 = voxlight_margin_at(brick_2.margins, node_7, flip_1);
bool is_clear = (_e29.is_within | (empty_bricks != 0u));
box = voxlight_lighting_Constructvoxlight_EmptyBox((is_clear ? _e29.last : (node_7 | 3148803u)), empty_bricks, 0u);
[branch] if ((!(is_clear) & ((voxlight_shift_right(cell_bits, (_e16 & 31u)) & 1u) != 0u))) {
const uint _e51 = voxlight_gathered_part(place_4, 0u);
uint4 _e62 = asuint(voxlight_cells.Load4(((2u * ((_e5 * voxlight_BRICK_CELLS) + _e16)) + voxlight_lighting_naga_div(_e51, 32u))*16));
uint3 links_2 = _e62.xyz;
box.blocked = dot((voxlight_shift_right(links_2, ((_e51 & 31u)).xxx) & (1u).xxx), voxlight_AXIS_BITS);
const bool _e82 = voxlight_octet_is_empty(((links_2.x | links_2.y) | links_2.z), _e51);
box.last = (_e82 ? (node_7 | voxlight_ALL_FIELDS) : node_7);
}
voxlight_EmptyBox _e84 = box;
const voxlight_EmptyBox voxlight_emptybox = _e84;
return voxlight_emptybox;
}
bool voxlight_take_step(inout voxlight_Segment segment_1)
{
uint3 node_15 = segment_1.node;
uint packed = (dot(node_15, voxlight_FIELDS) - asuint(8388608.0));
uint _e9 = segment_1.level;
uint _e11 = segment_1.flip;
uint _e14 = segment_1.rising_axes;
const voxlight_EmptyBox _e16 = voxlight_empty_box_at(_e9, packed, _e11, (4u * _e14));
float3 beyond_1 = ((float3(((_e16.last).xxx & uint3(1023u, 1047552u, 1072693248u))) / float3(1.0, 1024.0, 1048576.0)) + (max(((16.0 * float(_e16.bricks)) - 15.0), 1.0)).xxx);
float3 _e41 = segment_1.origin;
float3 _e44 = segment_1.inverse_direction;
uint3 times = ((asuint(((beyond_1 - _e41) * _e44)) & (4294967288u).xxx) | voxlight_AXIS_BITS);
uint leaving = min(times.x, min(times.y, times.z));
uint _e59 = segment_1.leaving;
segment_1.entered = _e59;
segment_1.leaving = leaving;
segment_1.box = _e16;
segment_1.beyond = beyond_1;
uint _e65 = segment_1.steps_left;
segment_1.steps_left = (_e65 - 1u);
uint _e68 = segment_1.rising_axes;
uint _e71 = segment_1.entered;
uint _e73 = segment_1.rising_axes;
uint crossed = ((leaving & _e68) | (_e71 & ~(_e73)));
uint _e82 = segment_1.stop;
uint _e86 = segment_1.steps_left;
bool goes_on_1 = ((((_e16.blocked & crossed) == 0u) & (leaving < _e82)) & (_e86 != 0u));
float3 _e95 = segment_1.direction;
float3 short_ = floor((((asfloat(leaving)).xxx - asfloat(times)) * _e95));
segment_1.node = (goes_on_1 ? max(node_15, asuint(((beyond_1 + (8388608.0).xxx) + short_))) : node_15);
return goes_on_1;
}
bool voxlight_take_steps(inout voxlight_Segment segment_2)
{
bool goes_on = true;
uint step_2 = 0u;
bool local_7 = (bool)0;
bool loop_init_9 = true;
[loop] while(true) {
[branch] if (!loop_init_9) {
uint _e15 = step_2;
step_2 = (_e15 + 1u);
}
loop_init_9 = false;
uint _e5 = step_2;
[branch] if ((_e5 < voxlight_BURST_STEPS)) {
bool _e10 = goes_on;
local_7 = _e10;
} else {
local_7 = false;
}
bool _e12 = local_7;
[branch] if (_e12) {
} else {
break;
}
{
const bool _e13 = voxlight_take_step(segment_2);
goes_on = _e13;
}
}
bool _e17 = goes_on;
return _e17;
}
uint3 voxlight_unpack_node(uint word_2)
{
return (((word_2).xxx >> uint3(0u, 10u, 20u)) & (1023u).xxx);
}
voxlight_Lines voxlight_lighting_Constructvoxlight_Lines(uint arg0, uint2 arg1, bool arg2) {
voxlight_Lines ret = (voxlight_Lines)0;
ret.links = arg0;
ret.twins = arg1;
ret.has_wall = arg2;
return ret;
}
voxlight_Lines voxlight_unpack_lines(uint words[2])
{
const voxlight_Lines voxlight_lines = voxlight_lighting_Constructvoxlight_Lines((words[1] & 65535u), uint2((words[0] & 65535u), (words[0] >> 16u)), (words[1] >= voxlight_HAS_WALL));
return voxlight_lines;
}
uint2 voxlight_lateral_axes(uint axis_2)
{
return uint2(uint((axis_2 == 0u)), (2u - uint((axis_2 == 2u))));
}
uint voxlight_column_of(int3 node_8, uint axis_3)
{
const uint2 _e2 = voxlight_lateral_axes(axis_3);
const int3 _e7 = voxlight_axis_step(_e2.x);
const int3 _e9 = voxlight_axis_step(_e2.y);
return uint(dot((node_8 & (int(3)).xxx), asint(asuint(_e7) + asuint(asint(asuint(int(4)) * asuint(_e9))))));
}
voxlight_Lines voxlight_link_lines(voxlight_Lines lines, voxlight_Hit hit_3)
{
const uint _e6 = voxlight_column_of(hit_3.node, voxlight_lighting_naga_div(hit_3.face, 2u));
const voxlight_Lines voxlight_lines_1 = voxlight_lighting_Constructvoxlight_Lines((voxlight_shift_right(lines.links, _e6) & 1u), (voxlight_shift_right(lines.twins, (_e6).xx) & (1u).xx), lines.has_wall);
return voxlight_lines_1;
}
float4 voxlight_twin_offsets(int4 rows)
{
return ((float4((voxlight_reverse_bits(uint4(rows)) >> (26u).xxxx)) - (31.5).xxxx) / (64.0).xxxx);
}
bool voxlight_has_detour(uint level_24, int3 node_9, int3 away, int3 side)
{
const bool _e4 = voxlight_is_open(level_24, node_9, away);
const bool _e6 = voxlight_is_open(level_24, asint(asuint(node_9) + asuint(away)), side);
return (_e4 & _e6);
}
voxlight_RayStart voxlight_go_on(voxlight_Crossing crossing, int3 node_10, float3 point_7)
{
float gain = dot(float3(asint(asuint(node_10) - asuint(crossing.near))), (crossing.end - (0.5 * float3(asint(asuint(asint(asuint(node_10) + asuint(crossing.near))) + asuint((int(1)).xxx))))));
const float3 _e17 = voxlight_point_in_voxel(point_7, node_10);
const voxlight_RayStart voxlight_raystart_7 = voxlight_lighting_Constructvoxlight_RayStart(_e17, ((gain > 0.001) ? crossing.level : voxlight_NO_LEVEL));
return voxlight_raystart_7;
}
int3 voxlight_lighting_naga_neg(int3 val) {
return asint(-asuint(val));
}
voxlight_RayStart voxlight_follow_twin(voxlight_Crossing crossing_1, int3 side_1, int depth)
{
uint level_30 = crossing_1.level;
int3 near = crossing_1.near;
int3 forward = crossing_1.forward;
int3 far = asint(asuint(near) + asuint(forward));
const bool _e7 = voxlight_is_open(level_30, near, side_1);
const bool _e9 = voxlight_has_detour(level_30, near, voxlight_lighting_naga_neg(forward), side_1);
const bool _e10 = voxlight_is_open(level_30, far, side_1);
const bool _e11 = voxlight_has_detour(level_30, far, forward, side_1);
bool returns = (_e10 | (_e11 & (depth < int(3))));
[branch] if ((returns & (_e7 | (_e9 & (depth > int(0)))))) {
const voxlight_RayStart _e22 = voxlight_go_on(crossing_1, far, crossing_1.point_);
const voxlight_RayStart voxlight_raystart_8 = _e22;
return voxlight_raystart_8;
}
const bool _e25 = voxlight_is_open(level_30, asint(asuint(asint(asuint(near) - asuint(forward))) + asuint(side_1)), forward);
const bool _e29 = voxlight_is_open(level_30, asint(asuint(near) + asuint(side_1)), forward);
[branch] if (((_e7 | (_e9 & _e25)) & _e29)) {
const voxlight_RayStart _e35 = voxlight_go_on(crossing_1, asint(asuint(far) + asuint(side_1)), (crossing_1.point_ + float3(side_1)));
const voxlight_RayStart voxlight_raystart_9 = _e35;
return voxlight_raystart_9;
}
const voxlight_RayStart _e36 = voxlight_no_start();
const voxlight_RayStart voxlight_raystart_10 = _e36;
return voxlight_raystart_10;
}
int3 voxlight_lighting_naga_abs(int3 val) {
return val >= 0 ? val : asint(-asuint(val));
}
voxlight_Hit voxlight_lighting_Constructvoxlight_Hit(bool arg0, uint arg1, uint arg2, int3 arg3) {
voxlight_Hit ret = (voxlight_Hit)0;
ret.blocked = arg0;
ret.face = arg1;
ret.level = arg2;
ret.node = arg3;
return ret;
}
bool voxlight_has_jamb(uint level_25, int3 node_11, int3 side_2)
{
bool local_8 = (bool)0;
bool local_9 = (bool)0;
voxlight_Hit link = voxlight_lighting_Constructvoxlight_Hit(true, uint(dot(voxlight_lighting_naga_abs(side_2), int3(int(0), int(2), int(4)))), level_25, min(node_11, asint(asuint(node_11) + asuint(side_2))));
const uint _e14 = voxlight_hit_surfel(link);
uint _e18[2] = voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(40+_e14*64+0)), asuint(voxlight_surfaces.Load(40+_e14*64+4)));
const voxlight_Lines _e19 = voxlight_unpack_lines(_e18);
const voxlight_Lines _e20 = voxlight_link_lines(_e19, link);
[branch] if ((_e14 != 0u)) {
[branch] if (!((_e20.links != 0u))) {
local_9 = !(_e20.has_wall);
} else {
local_9 = true;
}
bool _e34 = local_9;
local_8 = _e34;
} else {
local_8 = false;
}
bool _e36 = local_8;
return _e36;
}
uint voxlight_plain_crossings(voxlight_Surface surface_3)
{
return (surface_3.crossings >> 16u);
}
voxlight_RayStart voxlight_glide(voxlight_Crossing crossing_2, float4 plane)
{
bool local_10 = (bool)0;
float3 travel_1 = (crossing_2.end - crossing_2.point_);
float ahead = saturate((dot(plane, float4(crossing_2.point_, 1.0)) / max(-(dot(plane.xyz, travel_1)), 1e-9)));
float3 offset_1 = ((((crossing_2.point_ + (ahead * travel_1)) - float3(crossing_2.near)) - (0.5).xxx) * float3((crossing_2.forward == voxlight_lighting_ZeroValueint3())));
float3 reach = abs(offset_1);
int3 side_3 = asint(asuint(voxlight_lighting_naga_f2i32(sign(offset_1))) * asuint(int3((reach > max((0.5).xxx, max(reach.yzx, reach.zxy))))));
[branch] if (any((side_3 != voxlight_lighting_ZeroValueint3()))) {
const bool _e49 = voxlight_is_open(crossing_2.level, crossing_2.near, side_3);
const bool _e54 = voxlight_is_open(crossing_2.level, asint(asuint(crossing_2.near) + asuint(side_3)), crossing_2.forward);
local_10 = (_e49 & _e54);
} else {
local_10 = false;
}
bool _e57 = local_10;
[branch] if (_e57) {
const voxlight_RayStart _e61 = voxlight_go_on(crossing_2, asint(asuint(crossing_2.near) + asuint(side_3)), crossing_2.point_);
const voxlight_RayStart voxlight_raystart_11 = _e61;
return voxlight_raystart_11;
}
const voxlight_RayStart _e62 = voxlight_no_start();
const voxlight_RayStart voxlight_raystart_12 = _e62;
return voxlight_raystart_12;
}
float3 voxlight_summed_normal(voxlight_Surface surface_4)
{
return float3(int3(surface_4.normal[0], surface_4.normal[1], surface_4.normal[2]));
}
float4 voxlight_local_plane(voxlight_Surface surface_5)
{
const float3 _e1 = voxlight_summed_normal(surface_5);
const uint _e11 = voxlight_plain_crossings(surface_5);
return float4((_e1 / (max(length(_e1), 1.0)).xxx), (-(float(surface_5.plane)) / float((voxlight_PLANE_STEPS * max(_e11, 1u)))));
}
float4 voxlight_surface_plane(voxlight_Surface surface_6, int3 node_12)
{
const float4 _e2 = voxlight_local_plane(surface_6);
return float4(_e2.xyz, (_e2.w - dot(_e2.xyz, (float3((node_12 & (int(-4)).xxx)) + (2.5).xxx))));
}
voxlight_Crossing voxlight_lighting_Constructvoxlight_Crossing(uint arg0, int3 arg1, int3 arg2, float3 arg3, float3 arg4) {
voxlight_Crossing ret = (voxlight_Crossing)0;
ret.level = arg0;
ret.near = arg1;
ret.forward = arg2;
ret.point_ = arg3;
ret.end = arg4;
return ret;
}
int voxlight_lighting_naga_f2i32(float value) {
return int(clamp(value, -2147483600.0, 2147483500.0));
}
typedef uint ret_voxlight_lighting_Constructarray3_uint_[3];
ret_voxlight_lighting_Constructarray3_uint_ voxlight_lighting_Constructarray3_uint_(uint arg0, uint arg1, uint arg2) {
uint ret[3] = { arg0, arg1, arg2 };
return ret;
}
typedef int ret_voxlight_lighting_Constructarray3_int_[3];
ret_voxlight_lighting_Constructarray3_int_ voxlight_lighting_Constructarray3_int_(int arg0, int arg1, int arg2) {
int ret[3] = { arg0, arg1, arg2 };
return ret;
}
voxlight_Surface voxlight_lighting_Constructvoxlight_Surface(uint arg0[3], uint arg1, uint arg2, int arg3[3], int arg4, uint arg5, uint arg6[2], uint arg7[2], uint arg8, uint arg9) {
voxlight_Surface ret = (voxlight_Surface)0;
ret.albedo = arg0;
ret.weight = arg1;
ret.gloss = arg2;
ret.normal = arg3;
ret.plane = arg4;
ret.crossings = arg5;
ret.lines = arg6;
ret.emission = arg7;
ret.emitter_area = arg8;
ret.emitter_point = arg9;
return ret;
}
voxlight_RayStart voxlight_slip_past(voxlight_Hit hit_4, float3 point_8, float3 end_1)
{
bool local_11 = (bool)0;
bool local_12 = (bool)0;
voxlight_RayStart onward = (voxlight_RayStart)0;
uint rest = (uint)0;
bool local_13 = (bool)0;
bool local_14 = (bool)0;
bool local_15 = (bool)0;
bool local_16 = (bool)0;
bool local_17 = (bool)0;
const uint _e3 = voxlight_hit_chain(hit_4);
[branch] if ((_e3 < voxlight_CELL_HAS_EDGE)) {
const voxlight_RayStart _e6 = voxlight_no_start();
const voxlight_RayStart voxlight_raystart_13 = _e6;
return voxlight_raystart_13;
}
const uint _e7 = voxlight_hit_surfel(hit_4);
uint _e11[2] = voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(40+_e7*64+0)), asuint(voxlight_surfaces.Load(40+_e7*64+4)));
const voxlight_Lines _e12 = voxlight_unpack_lines(_e11);
[branch] if (!(!(_e12.has_wall))) {
local_11 = (((_e12.links & _e12.twins.x) & _e12.twins.y) == 65535u);
} else {
local_11 = true;
}
bool _e28 = local_11;
[branch] if (!(_e28)) {
const bool _e35 = voxlight_level_holds(hit_4.level, hit_4.node, int(2));
local_12 = !(_e35);
} else {
local_12 = true;
}
bool _e38 = local_12;
[branch] if (_e38) {
const voxlight_RayStart _e39 = voxlight_no_start();
const voxlight_RayStart voxlight_raystart_14 = _e39;
return voxlight_raystart_14;
}
const voxlight_Lines _e40 = voxlight_link_lines(_e12, hit_4);
const int3 _e44 = voxlight_axis_step(voxlight_lighting_naga_div(hit_4.face, 2u));
bool is_falling = (voxlight_lighting_naga_mod(hit_4.face, 2u) == 1u);
voxlight_Crossing crossing_3 = voxlight_lighting_Constructvoxlight_Crossing(hit_4.level, asint(asuint(hit_4.node) + asuint(asint(asuint(_e44) * asuint(int(is_falling))))), (is_falling ? voxlight_lighting_naga_neg(_e44) : _e44), point_8, end_1);
const uint2 _e61 = voxlight_lateral_axes(voxlight_lighting_naga_div(hit_4.face, 2u));
const voxlight_RayStart _e62 = voxlight_no_start();
onward = _e62;
rest = dot((_e40.twins ^ (_e40.links).xx), uint2(1u, 2u));
bool loop_init_10 = true;
[loop] while(true) {
[branch] if (!loop_init_10) {
uint _e143 = rest;
uint _e144 = rest;
rest = (_e143 & (_e144 - 1u));
}
loop_init_10 = false;
uint _e73 = rest;
[branch] if ((_e73 != 0u)) {
uint _e79 = onward.level;
local_13 = (_e79 != hit_4.level);
} else {
local_13 = false;
}
bool _e83 = local_13;
[branch] if (_e83) {
} else {
break;
}
{
uint _e85 = rest;
uint2 axes_1 = (((_e85 & 1u) != 0u) ? _e61 : _e61.yx);
const int3 _e92 = voxlight_axis_step(axes_1.x);
const int3 _e95 = voxlight_axis_step(axes_1.y);
const float4 _e98 = voxlight_twin_offsets((dot(hit_4.node, _e95)).xxxx);
int3 side_4 = asint(asuint(_e92) * asuint(voxlight_lighting_naga_f2i32(sign(_e98.x))));
[branch] if ((_e40.links != 0u)) {
const voxlight_RayStart _e114 = voxlight_follow_twin(crossing_3, side_4, ((dot(hit_4.node, _e44) & int(3)) ^ (is_falling ? int(3) : int(0))));
onward = _e114;
} else {
uint _e115 = rest;
[branch] if ((_e115 != 3u)) {
local_14 = (dot((end_1 - point_8), (float3(side_4) - (0.15 * float3(crossing_3.forward)))) < 0.0);
} else {
local_14 = false;
}
bool _e131 = local_14;
[branch] if (_e131) {
const bool _e136 = voxlight_has_jamb(hit_4.level, crossing_3.near, side_4);
local_15 = _e136;
} else {
local_15 = false;
}
bool _e138 = local_15;
[branch] if (_e138) {
const voxlight_RayStart _e142 = voxlight_go_on(crossing_3, asint(asuint(crossing_3.near) + asuint(crossing_3.forward)), point_8);
onward = _e142;
} else {
break;
}
}
}
}
uint _e149 = onward.level;
[branch] if ((_e149 != hit_4.level)) {
local_16 = (_e40.links != 0u);
} else {
local_16 = false;
}
bool _e158 = local_16;
[branch] if (_e158) {
voxlight_Surface _e163 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(_e7*64+0+0)), asuint(voxlight_surfaces.Load(_e7*64+0+4)), asuint(voxlight_surfaces.Load(_e7*64+0+8))), asuint(voxlight_surfaces.Load(_e7*64+12)), asuint(voxlight_surfaces.Load(_e7*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(_e7*64+20+0)), asint(voxlight_surfaces.Load(_e7*64+20+4)), asint(voxlight_surfaces.Load(_e7*64+20+8))), asint(voxlight_surfaces.Load(_e7*64+32)), asuint(voxlight_surfaces.Load(_e7*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(_e7*64+40+0)), asuint(voxlight_surfaces.Load(_e7*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(_e7*64+48+0)), asuint(voxlight_surfaces.Load(_e7*64+48+4))), asuint(voxlight_surfaces.Load(_e7*64+56)), asuint(voxlight_surfaces.Load(_e7*64+60)));
const uint _e164 = voxlight_plain_crossings(_e163);
local_17 = (_e164 != 0u);
} else {
local_17 = false;
}
bool _e168 = local_17;
[branch] if (_e168) {
voxlight_Surface _e171 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(_e7*64+0+0)), asuint(voxlight_surfaces.Load(_e7*64+0+4)), asuint(voxlight_surfaces.Load(_e7*64+0+8))), asuint(voxlight_surfaces.Load(_e7*64+12)), asuint(voxlight_surfaces.Load(_e7*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(_e7*64+20+0)), asint(voxlight_surfaces.Load(_e7*64+20+4)), asint(voxlight_surfaces.Load(_e7*64+20+8))), asint(voxlight_surfaces.Load(_e7*64+32)), asuint(voxlight_surfaces.Load(_e7*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(_e7*64+40+0)), asuint(voxlight_surfaces.Load(_e7*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(_e7*64+48+0)), asuint(voxlight_surfaces.Load(_e7*64+48+4))), asuint(voxlight_surfaces.Load(_e7*64+56)), asuint(voxlight_surfaces.Load(_e7*64+60)));
const float4 _e173 = voxlight_surface_plane(_e171, hit_4.node);
const voxlight_RayStart _e174 = voxlight_glide(crossing_3, _e173);
const voxlight_RayStart voxlight_raystart_15 = _e174;
return voxlight_raystart_15;
}
voxlight_RayStart _e175 = onward;
const voxlight_RayStart voxlight_raystart_16 = _e175;
return voxlight_raystart_16;
}
voxlight_RayStart voxlight_lighting_ZeroValuevoxlight_RayStart() {
return (voxlight_RayStart)0;
}
voxlight_RayStart voxlight_coarser_start(uint level_26, int3 last, float3 point_9, bool in_the_open)
{
int3 node_13 = (int3)0;
uint axis_4 = (uint)0;
node_13 = last;
axis_4 = (in_the_open ? 3u : 0u);
bool loop_init_11 = true;
[loop] while(true) {
[branch] if (!loop_init_11) {
uint _e30 = axis_4;
axis_4 = (_e30 + 1u);
}
loop_init_11 = false;
uint _e9 = axis_4;
[branch] if ((_e9 < 3u)) {
} else {
break;
}
{
uint _e12 = axis_4;
const int3 _e13 = voxlight_axis_step(_e12);
int3 _e14 = node_13;
int3 step_4 = (_e13 & _e14);
[branch] if (any((step_4 != voxlight_lighting_ZeroValueint3()))) {
int3 _e19 = node_13;
const bool _e21 = voxlight_can_step(level_26, _e19, voxlight_lighting_naga_neg(step_4));
[branch] if (_e21) {
int3 _e22 = node_13;
node_13 = asint(asuint(_e22) - asuint(step_4));
} else {
int3 _e24 = node_13;
const bool _e25 = voxlight_can_step(level_26, _e24, step_4);
[branch] if (_e25) {
int3 _e26 = node_13;
node_13 = asint(asuint(_e26) + asuint(step_4));
} else {
const voxlight_RayStart voxlight_raystart_17 = voxlight_lighting_ZeroValuevoxlight_RayStart();
return voxlight_raystart_17;
}
}
}
}
}
int4 _e36 = asint(voxlight_clipmap.Load4(32+level_26*48+112));
int3 shift = _e36.xyz;
int3 _e45 = node_13;
const float3 _e50 = voxlight_point_in_voxel((((0.5 * point_9) + (0.25).xxx) + float3(shift)), asint(asuint((_e45 >> (1u).xxx)) + asuint(shift)));
const voxlight_RayStart voxlight_raystart_18 = voxlight_lighting_Constructvoxlight_RayStart(_e50, (level_26 + 1u));
return voxlight_raystart_18;
}
voxlight_SegmentEnd voxlight_lighting_Constructvoxlight_SegmentEnd(voxlight_Hit arg0, voxlight_RayStart arg1) {
voxlight_SegmentEnd ret = (voxlight_SegmentEnd)0;
ret.hit = arg0;
ret.onward = arg1;
return ret;
}
voxlight_Hit voxlight_lighting_ZeroValuevoxlight_Hit() {
return (voxlight_Hit)0;
}
uint3 voxlight_lighting_naga_f2u32(float3 value) {
return uint3(clamp(value, 0.0, 4294967000.0));
}
voxlight_SegmentEnd voxlight_end_segment(voxlight_Segment segment_3, bool slips)
{
bool local_18 = (bool)0;
bool local_19 = (bool)0;
bool local_20 = (bool)0;
uint3 last_2 = (segment_3.node & (1023u).xxx);
uint dropped_onto = ((segment_3.box.blocked & segment_3.entered) & ~(segment_3.rising_axes));
[branch] if ((dropped_onto == 0u)) {
local_18 = (segment_3.leaving < segment_3.stop);
} else {
local_18 = false;
}
bool _e27 = local_18;
uint met = (_e27 ? ((segment_3.box.blocked & segment_3.leaving) & segment_3.rising_axes) : dropped_onto);
const uint3 _e30 = voxlight_unpack_node(segment_3.flip);
bool3 is_rising = (_e30 == voxlight_lighting_ZeroValueuint3());
float3 mirrored = (segment_3.origin + (asfloat(((dropped_onto != 0u) ? segment_3.entered : min(segment_3.leaving, segment_3.stop))) * segment_3.direction));
float3 point_18 = (is_rising ? mirrored : ((1024.0).xxx - mirrored));
[branch] if ((met != 0u)) {
voxlight_Hit hit_6 = voxlight_lighting_Constructvoxlight_Hit(true, ((met & 6u) + uint((dropped_onto != 0u))), segment_3.level, int3((last_2 ^ _e30)));
[branch] if (!(slips)) {
const voxlight_RayStart _e63 = voxlight_no_start();
const voxlight_SegmentEnd voxlight_segmentend = voxlight_lighting_Constructvoxlight_SegmentEnd(hit_6, _e63);
return voxlight_segmentend;
}
float3 end_4 = (segment_3.origin + segment_3.direction);
const voxlight_RayStart _e72 = voxlight_slip_past(hit_6, point_18, (is_rising ? end_4 : ((1024.0).xxx - end_4)));
const voxlight_SegmentEnd voxlight_segmentend_1 = voxlight_lighting_Constructvoxlight_SegmentEnd(hit_6, _e72);
return voxlight_segmentend_1;
}
uint _e77 = asuint(voxlight_clipmap.Load(60));
[branch] if (!((segment_3.level == _e77))) {
[branch] if ((segment_3.leaving >= segment_3.stop)) {
local_20 = (segment_3.stop == asuint(1.0));
} else {
local_20 = false;
}
bool _e92 = local_20;
local_19 = _e92;
} else {
local_19 = true;
}
bool _e94 = local_19;
[branch] if (_e94) {
const voxlight_RayStart _e100 = voxlight_no_start();
const voxlight_SegmentEnd voxlight_segmentend_2 = voxlight_lighting_Constructvoxlight_SegmentEnd(voxlight_lighting_Constructvoxlight_Hit(false, 0u, segment_3.level, voxlight_lighting_ZeroValueint3()), _e100);
return voxlight_segmentend_2;
}
int3 reached_1 = int3((voxlight_lighting_naga_f2u32(clamp(mirrored, float3(last_2), (segment_3.beyond - (0.5).xxx))) ^ _e30));
const voxlight_RayStart _e116 = voxlight_coarser_start(segment_3.level, reached_1, point_18, (segment_3.box.bricks != 0u));
[branch] if ((_e116.level == 0u)) {
const voxlight_RayStart _e125 = voxlight_no_start();
const voxlight_SegmentEnd voxlight_segmentend_3 = voxlight_lighting_Constructvoxlight_SegmentEnd(voxlight_lighting_Constructvoxlight_Hit(true, 6u, 0u, voxlight_lighting_ZeroValueint3()), _e125);
return voxlight_segmentend_3;
}
const voxlight_SegmentEnd voxlight_segmentend_4 = voxlight_lighting_Constructvoxlight_SegmentEnd(voxlight_lighting_ZeroValuevoxlight_Hit(), _e116);
return voxlight_segmentend_4;
}
voxlight_Hit voxlight_trace_slipping(voxlight_RayStart start_2, float3 end_2, bool slips_1)
{
voxlight_SegmentEnd so_far = (voxlight_SegmentEnd)0;
voxlight_Segment segment_4 = (voxlight_Segment)0;
so_far = voxlight_lighting_Constructvoxlight_SegmentEnd(voxlight_lighting_ZeroValuevoxlight_Hit(), start_2);
uint _e10 = asuint(voxlight_clipmap.Load(60));
const voxlight_Segment _e13 = voxlight_begin_segment(voxlight_lighting_Constructvoxlight_RayStart(start_2.point_, min(start_2.level, _e10)), end_2);
segment_4 = _e13;
[loop] while(true) {
uint _e17 = so_far.onward.level;
uint _e20 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e17 <= _e20)) {
} else {
break;
}
{
const bool _e22 = voxlight_take_steps(segment_4);
[branch] if (!(_e22)) {
voxlight_Segment _e24 = segment_4;
const voxlight_SegmentEnd _e25 = voxlight_end_segment(_e24, slips_1);
so_far = _e25;
uint _e28 = so_far.onward.level;
uint _e31 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e28 <= _e31)) {
voxlight_RayStart _e34 = so_far.onward;
const voxlight_Segment _e35 = voxlight_begin_segment(_e34, end_2);
segment_4 = _e35;
}
}
}
}
voxlight_Hit _e37 = so_far.hit;
const voxlight_Hit voxlight_hit = _e37;
return voxlight_hit;
}
uint2 voxlight_sheet_texel(uint surfel_3)
{
return uint2(voxlight_lighting_naga_mod(surfel_3, voxlight_SHEET_ROW), voxlight_lighting_naga_div(surfel_3, voxlight_SHEET_ROW));
}
voxlight_Sheet voxlight_lighting_Constructvoxlight_Sheet(uint2 arg0, float3 arg1, float arg2, float3 arg3) {
voxlight_Sheet ret = (voxlight_Sheet)0;
ret.links = arg0;
ret.passed = arg1;
ret.panes = arg2;
ret.diffused = arg3;
return ret;
}
voxlight_Sheet voxlight_lighting_ZeroValuevoxlight_Sheet() {
return (voxlight_Sheet)0;
}
voxlight_Sheet voxlight_sheet_of(uint surfel_4)
{
uint _e3 = asuint(voxlight_clipmap.Load(92));
[branch] if ((_e3 == 0u)) {
const voxlight_Sheet voxlight_sheet = voxlight_lighting_ZeroValuevoxlight_Sheet();
return voxlight_sheet;
}
const uint2 _e8 = voxlight_sheet_texel(surfel_4);
uint4 words_2 = voxlight_sheets.Load(int3(_e8, int(0)));
uint _e11 = words_2.z;
float4 passed = (float4(_e11 & 0xFF, _e11 >> 8 & 0xFF, _e11 >> 16 & 0xFF, _e11 >> 24) / 255.0);
uint _e13 = words_2.w;
float3 diffused = (float4(_e13 & 0xFF, _e13 >> 8 & 0xFF, _e13 >> 16 & 0xFF, _e13 >> 24) / 255.0).xyz;
const voxlight_Sheet voxlight_sheet_1 = voxlight_lighting_Constructvoxlight_Sheet(words_2.xy, (passed.xyz * passed.xyz), (5.0 * passed.w), (diffused * diffused));
return voxlight_sheet_1;
}
float3 voxlight_transmittance_of(voxlight_Sheet sheet, float3 normal_11, float3 direction)
{
float grazing = (1.0 - saturate((abs(dot(normal_11, direction)) / max(length(normal_11), 1e-9))));
float squared = (grazing * grazing);
float reflectance = lerp(0.04, 1.0, ((squared * squared) * grazing));
return (sheet.passed * pow(max(((1.0 - reflectance) / (1.0 + reflectance)), 1e-9), sheet.panes));
}
float3 voxlight_surface_normal(uint surfel_5)
{
voxlight_Surface _e3 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(surfel_5*64+0+0)), asuint(voxlight_surfaces.Load(surfel_5*64+0+4)), asuint(voxlight_surfaces.Load(surfel_5*64+0+8))), asuint(voxlight_surfaces.Load(surfel_5*64+12)), asuint(voxlight_surfaces.Load(surfel_5*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(surfel_5*64+20+0)), asint(voxlight_surfaces.Load(surfel_5*64+20+4)), asint(voxlight_surfaces.Load(surfel_5*64+20+8))), asint(voxlight_surfaces.Load(surfel_5*64+32)), asuint(voxlight_surfaces.Load(surfel_5*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(surfel_5*64+40+0)), asuint(voxlight_surfaces.Load(surfel_5*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(surfel_5*64+48+0)), asuint(voxlight_surfaces.Load(surfel_5*64+48+4))), asuint(voxlight_surfaces.Load(surfel_5*64+56)), asuint(voxlight_surfaces.Load(surfel_5*64+60)));
const float3 _e4 = voxlight_summed_normal(_e3);
return _e4;
}
float3 voxlight_surface_albedo(voxlight_Surface surface_7)
{
return (float3(uint3(surface_7.albedo[0], surface_7.albedo[1], surface_7.albedo[2])) / ((1023.0 * float(max(surface_7.weight, 1u)))).xxx);
}
bool voxlight_surface_emits(voxlight_Surface surface_8)
{
return ((surface_8.crossings & 65535u) != 0u);
}
float voxlight_passing_chance(uint surfel_6, float3 transmittance)
{
voxlight_Surface _e4 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(surfel_6*64+0+0)), asuint(voxlight_surfaces.Load(surfel_6*64+0+4)), asuint(voxlight_surfaces.Load(surfel_6*64+0+8))), asuint(voxlight_surfaces.Load(surfel_6*64+12)), asuint(voxlight_surfaces.Load(surfel_6*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(surfel_6*64+20+0)), asint(voxlight_surfaces.Load(surfel_6*64+20+4)), asint(voxlight_surfaces.Load(surfel_6*64+20+8))), asint(voxlight_surfaces.Load(surfel_6*64+32)), asuint(voxlight_surfaces.Load(surfel_6*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(surfel_6*64+40+0)), asuint(voxlight_surfaces.Load(surfel_6*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(surfel_6*64+48+0)), asuint(voxlight_surfaces.Load(surfel_6*64+48+4))), asuint(voxlight_surfaces.Load(surfel_6*64+56)), asuint(voxlight_surfaces.Load(surfel_6*64+60)));
const float3 _e5 = voxlight_surface_albedo(_e4);
voxlight_Surface _e11 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(surfel_6*64+0+0)), asuint(voxlight_surfaces.Load(surfel_6*64+0+4)), asuint(voxlight_surfaces.Load(surfel_6*64+0+8))), asuint(voxlight_surfaces.Load(surfel_6*64+12)), asuint(voxlight_surfaces.Load(surfel_6*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(surfel_6*64+20+0)), asint(voxlight_surfaces.Load(surfel_6*64+20+4)), asint(voxlight_surfaces.Load(surfel_6*64+20+8))), asint(voxlight_surfaces.Load(surfel_6*64+32)), asuint(voxlight_surfaces.Load(surfel_6*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(surfel_6*64+40+0)), asuint(voxlight_surfaces.Load(surfel_6*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(surfel_6*64+48+0)), asuint(voxlight_surfaces.Load(surfel_6*64+48+4))), asuint(voxlight_surfaces.Load(surfel_6*64+56)), asuint(voxlight_surfaces.Load(surfel_6*64+60)));
const bool _e12 = voxlight_surface_emits(_e11);
float own = (dot(_e5, (1.0).xxx) + float(_e12));
float passed_1 = dot(transmittance, (1.0).xxx);
return (passed_1 / max((passed_1 + own), 1e-9));
}
voxlight_Passage voxlight_lighting_Constructvoxlight_Passage(voxlight_Hit arg0, float3 arg1) {
voxlight_Passage ret = (voxlight_Passage)0;
ret.hit = arg0;
ret.weight = arg1;
return ret;
}
voxlight_Passage voxlight_trace_passage(voxlight_RayStart first_5, float3 end_3, bool gathers)
{
voxlight_Passage passage_1 = voxlight_lighting_Constructvoxlight_Passage(voxlight_lighting_ZeroValuevoxlight_Hit(), (1.0).xxx);
voxlight_RayStart start_3 = (voxlight_RayStart)0;
float last_distance = -1e30;
uint last_axis = 0u;
uint crossings = 0u;
bool local_21 = (bool)0;
bool local_22 = (bool)0;
bool local_23 = (bool)0;
bool local_24 = (bool)0;
bool local_25 = (bool)0;
start_3 = first_5;
bool loop_init_12 = true;
[loop] while(true) {
[branch] if (!loop_init_12) {
uint _e144 = crossings;
crossings = (_e144 + 1u);
}
loop_init_12 = false;
{
voxlight_RayStart _e15 = start_3;
const voxlight_Hit _e17 = voxlight_trace_slipping(_e15, end_3, true);
passage_1.hit = _e17;
uint _e21 = asuint(voxlight_clipmap.Load(92));
[branch] if (!((_e21 == 0u))) {
local_21 = !(_e17.blocked);
} else {
local_21 = true;
}
bool _e30 = local_21;
[branch] if (!(_e30)) {
local_22 = (_e17.face == voxlight_NO_FACE);
} else {
local_22 = true;
}
bool _e38 = local_22;
[branch] if (!(_e38)) {
uint _e42 = crossings;
local_23 = (_e42 == voxlight_MAX_CROSSINGS);
} else {
local_23 = true;
}
bool _e46 = local_23;
[branch] if (_e46) {
break;
}
const uint _e47 = voxlight_hit_surfel(_e17);
const voxlight_Sheet _e48 = voxlight_sheet_of(_e47);
const uint _e51 = voxlight_part_index(_e17.node);
const bool _e52 = voxlight_has_part(_e48.links, _e51);
[branch] if (!(!(_e52))) {
local_24 = all((_e48.passed == voxlight_lighting_ZeroValuefloat3()));
} else {
local_24 = true;
}
bool _e62 = local_24;
[branch] if (_e62) {
break;
}
const float3 _e65 = voxlight_world_point(first_5.level, first_5.point_);
float3 direction_12 = normalize((end_3 - _e65));
const int3 _e71 = voxlight_axis_step(voxlight_lighting_naga_div(_e17.face, 2u));
const float3 _e72 = voxlight_hit_position(_e17);
float distance_1 = (dot((_e72 - _e65), float3(_e71)) / dot(direction_12, float3(_e71)));
uint _e82 = last_axis;
[branch] if ((voxlight_lighting_naga_div(_e17.face, 2u) != _e82)) {
float _e86 = last_distance;
float _e93 = asfloat(voxlight_clipmap.Load(12+_e17.level*48+112));
local_25 = (((distance_1 - _e86) * _e93) < 2.0);
} else {
local_25 = false;
}
bool is_stair = local_25;
[branch] if (!(is_stair)) {
const float3 _e100 = voxlight_surface_normal(_e47);
const float3 _e101 = voxlight_transmittance_of(_e48, _e100, direction_12);
const float _e102 = voxlight_passing_chance(_e47, _e101);
float chance = (gathers ? _e102 : 1.0);
const uint3 _e109 = voxlight_hash3_((asuint(direction_12) + uint3(_e17.node)));
const float3 _e110 = voxlight_unit_floats(_e109);
[branch] if ((_e110.x >= chance)) {
float3 _e114 = passage_1.weight;
passage_1.weight = (_e114 / ((1.0 - chance)).xxx);
break;
}
float3 _e120 = passage_1.weight;
passage_1.weight = (_e120 * (_e101 / (chance).xxx));
}
last_distance = distance_1;
last_axis = voxlight_lighting_naga_div(_e17.face, 2u);
int3 beyond_2 = asint(asuint(_e17.node) + asuint(asint(asuint(_e71) * asuint(int((1u - voxlight_lighting_naga_mod(_e17.face, 2u)))))));
const float3 _e139 = voxlight_level_point(_e17.level, (_e65 + (distance_1 * direction_12)));
const float3 _e140 = voxlight_point_in_voxel(_e139, beyond_2);
start_3 = voxlight_lighting_Constructvoxlight_RayStart(_e140, _e17.level);
}
}
voxlight_Passage _e146 = passage_1;
const voxlight_Passage voxlight_passage = _e146;
return voxlight_passage;
}
float3 voxlight_ray_exit(voxlight_RayStart start_4, float3 direction_1)
{
uint _e5 = asuint(voxlight_clipmap.Load(60));
const float3 _e8 = voxlight_world_point(min(start_4.level, _e5), start_4.point_);
float3 _e11 = asfloat(voxlight_clipmap.Load3(32));
float3 _e14 = asfloat(voxlight_clipmap.Load3(48));
float3 far_1 = abs((((direction_1 > voxlight_lighting_ZeroValuefloat3()) ? _e14 : _e11) - _e8));
float3 lengths = (far_1 / max(abs(direction_1), (1e-9).xxx));
return (_e8 + (direction_1 * min(lengths.x, min(lengths.y, lengths.z))));
}
voxlight_Found voxlight_find_surfel(voxlight_RayStart start_5, float3 direction_2)
{
const float3 _e2 = voxlight_ray_exit(start_5, direction_2);
const voxlight_Passage _e4 = voxlight_trace_passage(start_5, _e2, true);
const voxlight_Found _e5 = voxlight_found_at(_e4, start_5);
const voxlight_Found voxlight_found_2 = _e5;
return voxlight_found_2;
}
uint voxlight_starting_level(float3 position_5)
{
uint _e3 = asuint(voxlight_clipmap.Load(44));
const uint _e5 = voxlight_level_at(position_5, _e3, int(4));
return _e5;
}
uint voxlight_nearest_corner(int3 corner_4, float3 point_10)
{
return dot(uint3((point_10 >= float3(asint(asuint(corner_4) + asuint((int(1)).xxx))))), uint3(1u, 2u, 4u));
}
uint voxlight_nodes_below(float4 plane_1, int3 corner_5, float height)
{
float4 near_1 = ((dot(plane_1, float4((float3(corner_5) + (0.5).xxx), 1.0))).xxxx + float4(0.0, plane_1.x, plane_1.y, (plane_1.x + plane_1.y)));
return dot((uint4((near_1 < (height).xxxx)) + (16u * uint4(((near_1 + (plane_1.z).xxxx) < (height).xxxx)))), uint4(1u, 2u, 4u, 8u));
}
voxlight_Surroundings voxlight_lighting_Constructvoxlight_Surroundings(int3 arg0, uint arg1, uint arg2, float3 arg3) {
voxlight_Surroundings ret = (voxlight_Surroundings)0;
ret.corner = arg0;
ret.across = arg1;
ret.beyond = arg2;
ret.lift = arg3;
return ret;
}
voxlight_Surroundings voxlight_surroundings_of(uint level_27, float3 point_11)
{
voxlight_Surroundings found = (voxlight_Surroundings)0;
uint axes = (uint)0;
bool local_26 = (bool)0;
bool local_27 = (bool)0;
uint round_1 = 0u;
int3 corner_6 = voxlight_lighting_naga_f2i32(floor((point_11 - (0.5).xxx)));
const uint3 _e7 = voxlight_cube_links(level_27, corner_6);
const bool _e9 = voxlight_level_holds(level_27, corner_6, int(1));
uint3 links_3 = (_e7 * uint(_e9));
found = voxlight_lighting_Constructvoxlight_Surroundings(corner_6, 0u, 0u, voxlight_lighting_ZeroValuefloat3());
axes = dot(uint3((links_3 != voxlight_lighting_ZeroValueuint3())), uint3(1u, 2u, 4u));
bool loop_init_13 = true;
[loop] while(true) {
[branch] if (!loop_init_13) {
uint _e107 = axes;
uint _e108 = axes;
axes = (_e107 & (_e108 - 1u));
}
loop_init_13 = false;
uint _e26 = axes;
[branch] if ((_e26 != 0u)) {
} else {
break;
}
{
uint _e29 = axes;
uint axis_5 = voxlight_lowest_bit(_e29);
const int3 _e31 = voxlight_axis_step(axis_5);
uint blocked_1 = dot(links_3, uint3(_e31));
const uint _e34 = voxlight_nearest_corner(corner_6, point_11);
uint nearest = (_e34 & ~(voxlight_shift_left(1u, axis_5)));
const int3 _e46 = voxlight_corner_offset((((voxlight_shift_right(blocked_1, nearest) & 1u) != 0u) ? nearest : voxlight_lowest_bit(blocked_1)));
int3 node_16 = asint(asuint(corner_6) + asuint(_e46));
const uint _e55 = voxlight_hit_surfel(voxlight_lighting_Constructvoxlight_Hit(true, ((2u * axis_5) + 1u), level_27, node_16));
voxlight_Surface surface_14 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(_e55*64+0+0)), asuint(voxlight_surfaces.Load(_e55*64+0+4)), asuint(voxlight_surfaces.Load(_e55*64+0+8))), asuint(voxlight_surfaces.Load(_e55*64+12)), asuint(voxlight_surfaces.Load(_e55*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(_e55*64+20+0)), asint(voxlight_surfaces.Load(_e55*64+20+4)), asint(voxlight_surfaces.Load(_e55*64+20+8))), asint(voxlight_surfaces.Load(_e55*64+32)), asuint(voxlight_surfaces.Load(_e55*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(_e55*64+40+0)), asuint(voxlight_surfaces.Load(_e55*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(_e55*64+48+0)), asuint(voxlight_surfaces.Load(_e55*64+48+4))), asuint(voxlight_surfaces.Load(_e55*64+56)), asuint(voxlight_surfaces.Load(_e55*64+60)));
const float4 _e58 = voxlight_surface_plane(surface_14, node_16);
float3 normal_17 = _e58.xyz;
float height_1 = dot(_e58, float4(point_11, 1.0));
const uint _e64 = voxlight_nodes_below(_e58, corner_6, voxlight_IN_PLANE);
const uint _e67 = voxlight_nodes_below(_e58, corner_6, -0.005859375);
uint crossed_1 = ((blocked_1 & _e64) & voxlight_shift_right(~(_e67), voxlight_shift_left(1u, axis_5)));
const uint _e73 = voxlight_plain_crossings(surface_14);
[branch] if ((_e73 != 0u)) {
local_26 = (crossed_1 != 0u);
} else {
local_26 = false;
}
bool _e81 = local_26;
[branch] if (_e81) {
local_27 = (abs(height_1) > voxlight_IN_PLANE);
} else {
local_27 = false;
}
bool _e88 = local_27;
[branch] if (_e88) {
uint _e90 = found.across;
found.across = (_e90 | ((height_1 > 0.0) ? crossed_1 : voxlight_shift_left(crossed_1, voxlight_shift_left(1u, axis_5))));
const float _e100 = voxlight_staircase_height(normal_17);
found.lift = (normal_17 * (sign(height_1) * max((_e100 - abs(height_1)), 0.0)));
}
}
}
uint3 open = (uint3(85u, 51u, 15u) & ~(links_3));
uint _e120 = found.across;
found.beyond = _e120;
bool loop_init_14 = true;
[loop] while(true) {
[branch] if (!loop_init_14) {
uint _e154 = round_1;
round_1 = (_e154 + 1u);
}
loop_init_14 = false;
uint _e123 = round_1;
[branch] if ((_e123 < 2u)) {
} else {
break;
}
{
uint _e127 = found.beyond;
uint _e136 = found.beyond;
uint3 joined = ((((_e127).xxx & open) << uint3(1u, 2u, 4u)) | (((_e136).xxx >> uint3(1u, 2u, 4u)) & open));
uint _e146 = found.beyond;
found.beyond = (_e146 | ((joined.x | joined.y) | joined.z));
}
}
voxlight_Surroundings _e156 = found;
const voxlight_Surroundings voxlight_surroundings = _e156;
return voxlight_surroundings;
}
voxlight_RayStart voxlight_air_near(uint level_28, float3 point_12, float3 offset)
{
bool local_28 = (bool)0;
float4 best = (1e30).xxxx;
uint i_2 = 0u;
bool local_29 = (bool)0;
const voxlight_Surroundings _e3 = voxlight_surroundings_of(level_28, point_12);
float3 goal_1 = ((point_12 + offset) + _e3.lift);
uint wrong = ((_e3.beyond == 255u) ? _e3.across : _e3.beyond);
[branch] if (!((wrong == 255u))) {
const bool _e20 = voxlight_level_holds(level_28, _e3.corner, int(1));
local_28 = !(_e20);
} else {
local_28 = true;
}
bool _e23 = local_28;
[branch] if (_e23) {
const voxlight_RayStart voxlight_raystart_19 = voxlight_lighting_Constructvoxlight_RayStart(goal_1, level_28);
return voxlight_raystart_19;
}
bool loop_init_15 = true;
[loop] while(true) {
[branch] if (!loop_init_15) {
uint _e59 = i_2;
i_2 = (_e59 + 1u);
}
loop_init_15 = false;
uint _e30 = i_2;
[branch] if ((_e30 < 8u)) {
} else {
break;
}
{
uint _e34 = i_2;
const int3 _e35 = voxlight_corner_offset(_e34);
float3 node_17 = float3(asint(asuint(_e3.corner) + asuint(_e35)));
float apart = distance((node_17 + (0.5).xxx), goal_1);
float4 _e42 = best;
uint _e44 = i_2;
[branch] if (((voxlight_shift_right(wrong, _e44) & 1u) == 0u)) {
float _e53 = best.w;
local_29 = (apart < _e53);
} else {
local_29 = false;
}
bool _e56 = local_29;
best = (_e56 ? float4(node_17, apart) : _e42);
}
}
float4 _e61 = best;
const voxlight_RayStart _e65 = voxlight_approach(level_28, voxlight_lighting_naga_f2i32(_e61.xyz), goal_1, 1u);
const voxlight_RayStart voxlight_raystart_20 = _e65;
return voxlight_raystart_20;
}
voxlight_RayStart voxlight_start_from_view(float3 position_6, float3 normal_12, float3 to_viewer_6)
{
const uint _e3 = voxlight_starting_level(position_6);
uint _e6 = asuint(voxlight_clipmap.Load(60));
[branch] if ((_e3 > _e6)) {
const voxlight_RayStart voxlight_raystart_21 = voxlight_lighting_Constructvoxlight_RayStart(voxlight_lighting_ZeroValuefloat3(), _e3);
return voxlight_raystart_21;
}
const float3 _e10 = voxlight_level_point(_e3, position_6);
const voxlight_RayStart _e12 = voxlight_open_air_in_sight(_e3, _e10, normal_12, to_viewer_6, true);
[branch] if ((_e12.level == _e3)) {
const voxlight_RayStart voxlight_raystart_22 = _e12;
return voxlight_raystart_22;
}
float back_2 = min((4.0 + (1.5 * float(_e3))), 12.0);
const voxlight_RayStart _e25 = voxlight_air_near(_e3, (_e10 + (back_2 * to_viewer_6)), voxlight_lighting_ZeroValuefloat3());
const voxlight_RayStart _e32 = voxlight_start_on(_e3, voxlight_lighting_naga_f2i32(floor(_e25.point_)), _e10, normal_12, (voxlight_lighting_naga_f2u32(back_2) + 4u));
const voxlight_RayStart voxlight_raystart_23 = _e32;
return voxlight_raystart_23;
}
float voxlight_strongest_change(float3 change)
{
float most = max(change.x, max(change.y, change.z));
float least = min(change.x, min(change.y, change.z));
return ((most > -(least)) ? most : least);
}
voxlight_SurfelState voxlight_lighting_Constructvoxlight_SurfelState(float arg0, uint arg1, uint arg2, bool arg3) {
voxlight_SurfelState ret = (voxlight_SurfelState)0;
ret.samples = arg0;
ret.turns = arg1;
ret.stamp = arg2;
ret.has_moved = arg3;
return ret;
}
voxlight_SurfelState voxlight_unpack_state(uint word_3)
{
const voxlight_SurfelState voxlight_surfelstate = voxlight_lighting_Constructvoxlight_SurfelState((0.25 * float((word_3 & 255u))), ((word_3 >> 8u) & 255u), ((word_3 >> 16u) & voxlight_STAMP_MASK), ((word_3 >> 31u) != 0u));
return voxlight_surfelstate;
}
uint voxlight_frames_since_turn(voxlight_SurfelState state, uint frame)
{
return ((frame - state.stamp) & voxlight_STAMP_MASK);
}
float3 voxlight_apply_exponent(uint4 shared_exponent, uint bits_1)
{
uint exponent = ((max(shared_exponent.w, bits_1) + 1u) - bits_1);
return (float3(shared_exponent.xyz) * asfloat((exponent << 23u)));
}
float3 voxlight_unpack_rgbe(uint word_4)
{
const float3 _e12 = voxlight_apply_exponent((((word_4).xxxx >> uint4(0u, 8u, 16u, 24u)) & (255u).xxxx), 8u);
return _e12;
}
float voxlight_surface_gloss(voxlight_Surface surface_9)
{
return (float(surface_9.gloss) / (1023.0 * float(max(surface_9.weight, 1u))));
}
float voxlight_luminance(float3 color)
{
return dot(color, float3(0.2126, 0.7152, 0.0722));
}
float voxlight_incident_share(float3 heading, float3 normal_13, float3 direction_3)
{
float3 excess = (heading - (normal_13 * 0.6666667));
float rise = (dot(excess, normal_13) * 0.6666667);
float directed = ((rise + sqrt(((rise * rise) + (0.39583334 * dot(excess, excess))))) / 0.39583334);
float3 axis_6 = normalize((excess + (normal_13 * ((directed * 0.6666667) + 1e-6))));
float height_2 = (0.9166667 * dot(axis_6, normal_13));
float cosine_1 = (0.5 * (height_2 + sqrt(((height_2 * height_2) + (0.053333335 * (1.0 - (height_2 * height_2)))))));
return lerp(1.0, ((6.0 * exp((12.0 * (dot(axis_6, direction_3) - 1.0)))) / cosine_1), min(directed, 1.0));
}
float3 voxlight_unpack_heading(uint word_5)
{
return (float4(int4(word_5 << 24, word_5 << 16, word_5 << 8, word_5) >> 24) / 127.0).xyz;
}
float voxlight_schlick_weight(float cosine)
{
float m = saturate((1.0 - cosine));
return ((((m * m) * m) * m) * m);
}
float3 voxlight_glossy_radiance(voxlight_CachedLight cached, voxlight_Surface surface_10, float3 ray)
{
const float3 _e3 = voxlight_summed_normal(surface_10);
float3 normal_18 = normalize((_e3 - ray));
const float3 _e6 = voxlight_surface_albedo(surface_10);
float3 albedo = max(_e6, (0.001).xxx);
const float _e10 = voxlight_surface_gloss(surface_10);
float gloss = (_e10 / 0.9166667);
float coat = min(gloss, min(0.08571429, min(albedo.x, min(albedo.y, albedo.z))));
float3 base = ((albedo - (coat).xxx) / ((1.0 - coat)).xxx);
const float _e29 = voxlight_luminance(albedo);
float metal = saturate(((gloss - 0.08571429) / max((_e29 - 0.08571429), 0.01)));
float cosine_2 = abs(dot(ray, normal_18));
const float3 _e39 = voxlight_unpack_heading(cached.heading);
const float _e44 = voxlight_incident_share(_e39, normal_18, (ray + ((cosine_2 - dot(ray, normal_18)) * normal_18)));
const float _e47 = voxlight_schlick_weight(cosine_2);
float fresnel = ((coat / 0.08571429) * lerp(0.04, 1.0, _e47));
const float3 _e53 = voxlight_unpack_rgbe(cached.radiance);
return ((_e53 / albedo) * lerp((base * lerp(1.0, _e44, metal)), (_e44).xxx, fresnel));
}
voxlight_Arriving voxlight_lighting_Constructvoxlight_Arriving(float3 arg0, float arg1, bool arg2, bool arg3) {
voxlight_Arriving ret = (voxlight_Arriving)0;
ret.radiance = arg0;
ret.gradient = arg1;
ret.has_moved = arg2;
ret.is_lit = arg3;
return ret;
}
voxlight_CachedLight voxlight_lighting_Constructvoxlight_CachedLight(uint arg0, uint arg1, float arg2, uint arg3, uint arg4) {
voxlight_CachedLight ret = (voxlight_CachedLight)0;
ret.radiance = arg0;
ret.witness = arg1;
ret.gradient = arg2;
ret.state = arg3;
ret.heading = arg4;
return ret;
}
voxlight_Arriving voxlight_reflected_light(voxlight_Found found_1, float3 direction_4, uint frame_1)
{
float3 radiance = (float3)0;
bool local_30 = (bool)0;
const float _e4 = voxlight_strongest_change(found_1.weight);
[branch] if ((found_1.surfel == voxlight_NO_SURFEL)) {
float3 _e11 = asfloat(voxlight_lights.Load3(32));
const float _e12 = voxlight_strongest_change(_e11);
const voxlight_Arriving voxlight_arriving = voxlight_lighting_Constructvoxlight_Arriving(voxlight_lighting_ZeroValuefloat3(), (_e4 * _e12), false, true);
return voxlight_arriving;
}
voxlight_CachedLight cached_1 = voxlight_lighting_Constructvoxlight_CachedLight(asuint(voxlight_radiance_cache.Load(found_1.surfel*20+0)), asuint(voxlight_radiance_cache.Load(found_1.surfel*20+4)), asfloat(voxlight_radiance_cache.Load(found_1.surfel*20+8)), asuint(voxlight_radiance_cache.Load(found_1.surfel*20+12)), asuint(voxlight_radiance_cache.Load(found_1.surfel*20+16)));
const voxlight_SurfelState _e22 = voxlight_unpack_state(cached_1.state);
const uint _e24 = voxlight_frames_since_turn(_e22, frame_1);
float gradient = ((_e24 == 0u) ? cached_1.gradient : 0.0);
const float3 _e30 = voxlight_unpack_rgbe(cached_1.radiance);
radiance = _e30;
[branch] if ((cached_1.heading != 0u)) {
voxlight_Surface _e38 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(found_1.surfel*64+0+0)), asuint(voxlight_surfaces.Load(found_1.surfel*64+0+4)), asuint(voxlight_surfaces.Load(found_1.surfel*64+0+8))), asuint(voxlight_surfaces.Load(found_1.surfel*64+12)), asuint(voxlight_surfaces.Load(found_1.surfel*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(found_1.surfel*64+20+0)), asint(voxlight_surfaces.Load(found_1.surfel*64+20+4)), asint(voxlight_surfaces.Load(found_1.surfel*64+20+8))), asint(voxlight_surfaces.Load(found_1.surfel*64+32)), asuint(voxlight_surfaces.Load(found_1.surfel*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(found_1.surfel*64+40+0)), asuint(voxlight_surfaces.Load(found_1.surfel*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(found_1.surfel*64+48+0)), asuint(voxlight_surfaces.Load(found_1.surfel*64+48+4))), asuint(voxlight_surfaces.Load(found_1.surfel*64+56)), asuint(voxlight_surfaces.Load(found_1.surfel*64+60)));
const float3 _e39 = voxlight_glossy_radiance(cached_1, _e38, direction_4);
radiance = _e39;
}
float3 _e41 = radiance;
[branch] if (!((_e22.samples > 0.0))) {
local_30 = (found_1.surfel == 0u);
} else {
local_30 = true;
}
bool _e55 = local_30;
const voxlight_Arriving voxlight_arriving_1 = voxlight_lighting_Constructvoxlight_Arriving((found_1.weight * _e41), (_e4 * gradient), _e22.has_moved, _e55);
return voxlight_arriving_1;
}
float4 voxlight_light_quad(uint index_3)
{
uint4 _e3 = asuint(voxlight_light_table.Load4(index_3*16));
return asfloat(_e3);
}
float2 voxlight_equirectangular_uv(float3 direction_5)
{
float2 angles = float2(atan2(direction_5.x, (1e-20 - direction_5.z)), acos(clamp(direction_5.y, -1.0, 1.0)));
return (float2(0.5, 0.0) + (angles / float2(6.2831855, 3.1415927)));
}
uint2 voxlight_lighting_naga_f2u32(float2 value) {
return uint2(clamp(value, 0.0, 4294967000.0));
}
float4 voxlight_sky_texel(float3 direction_6)
{
uint2 _e3 = asuint(voxlight_lights.Load2(0));
[branch] if (all((_e3 == (1u).xx))) {
const float4 _e9 = voxlight_light_quad(0u);
return _e9;
}
const float2 _e10 = voxlight_equirectangular_uv(direction_6);
uint2 _e13 = asuint(voxlight_lights.Load2(0));
uint2 _e19 = asuint(voxlight_lights.Load2(0));
uint2 texel = min(voxlight_lighting_naga_f2u32((_e10 * float2(_e13))), (_e19 - (1u).xx));
uint _e28 = asuint(voxlight_lights.Load(0+0));
const float4 _e32 = voxlight_light_quad(((texel.y * _e28) + texel.x));
return _e32;
}
uint3 voxlight_ten_bit_fields(uint word_6)
{
return (((word_6).xxx >> uint3(0u, 10u, 20u)) & (1023u).xxx);
}
uint voxlight_surface_faces(voxlight_Surface surface_11)
{
return ((surface_11.lines[1] & 2147483647u) >> 16u);
}
float3 voxlight_emitter_radiance(voxlight_Surface surface_12)
{
bool local_31 = (bool)0;
const float4 _e1 = voxlight_local_plane(surface_12);
const uint3 _e3 = voxlight_ten_bit_fields(surface_12.emitter_point);
float height_3 = dot(_e1, float4((float3(_e3) - (512.0).xxx), 128.0));
const uint _e11 = voxlight_plain_crossings(surface_12);
const uint _e12 = voxlight_surface_faces(surface_12);
[branch] if ((_e11 >= _e12)) {
local_31 = (height_3 < -1.0);
} else {
local_31 = false;
}
bool is_covered = local_31;
const float3 _e29 = voxlight_unpack_rgbe(((surface_12.emission[0] & 65535u) | (surface_12.emission[1] << 16u)));
return (is_covered ? voxlight_lighting_ZeroValuefloat3() : _e29);
}
float3 voxlight_surface_emission(voxlight_Surface surface_13)
{
const float3 _e1 = voxlight_emitter_radiance(surface_13);
const uint _e7 = voxlight_surface_faces(surface_13);
return (_e1 * saturate((float(countbits((surface_13.crossings & 65535u))) / float(max(_e7, 1u)))));
}
voxlight_Arriving voxlight_specular_light(voxlight_Found found_2, float3 direction_7, uint frame_2)
{
voxlight_Arriving light_2 = (voxlight_Arriving)0;
const voxlight_Arriving _e3 = voxlight_reflected_light(found_2, direction_7, frame_2);
light_2 = _e3;
[branch] if ((found_2.surfel == voxlight_NO_SURFEL)) {
const float4 _e10 = voxlight_sky_texel(direction_7);
light_2.radiance = (found_2.weight * _e10.xyz);
} else {
uint _e15 = asuint(voxlight_lights.Load(20));
[branch] if ((_e15 != 0u)) {
float3 _e19 = light_2.radiance;
voxlight_Surface _e24 = voxlight_lighting_Constructvoxlight_Surface(voxlight_lighting_Constructarray3_uint_(asuint(voxlight_surfaces.Load(found_2.surfel*64+0+0)), asuint(voxlight_surfaces.Load(found_2.surfel*64+0+4)), asuint(voxlight_surfaces.Load(found_2.surfel*64+0+8))), asuint(voxlight_surfaces.Load(found_2.surfel*64+12)), asuint(voxlight_surfaces.Load(found_2.surfel*64+16)), voxlight_lighting_Constructarray3_int_(asint(voxlight_surfaces.Load(found_2.surfel*64+20+0)), asint(voxlight_surfaces.Load(found_2.surfel*64+20+4)), asint(voxlight_surfaces.Load(found_2.surfel*64+20+8))), asint(voxlight_surfaces.Load(found_2.surfel*64+32)), asuint(voxlight_surfaces.Load(found_2.surfel*64+36)), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(found_2.surfel*64+40+0)), asuint(voxlight_surfaces.Load(found_2.surfel*64+40+4))), voxlight_lighting_Constructarray2_uint_(asuint(voxlight_surfaces.Load(found_2.surfel*64+48+0)), asuint(voxlight_surfaces.Load(found_2.surfel*64+48+4))), asuint(voxlight_surfaces.Load(found_2.surfel*64+56)), asuint(voxlight_surfaces.Load(found_2.surfel*64+60)));
const float3 _e25 = voxlight_surface_emission(_e24);
light_2.radiance = (_e19 + (found_2.weight * _e25));
}
}
voxlight_Arriving _e28 = light_2;
const voxlight_Arriving voxlight_arriving_2 = _e28;
return voxlight_arriving_2;
}
float3 voxlight_lobe_axis(float3 normal_14, float3 to_viewer_7, float roughness)
{
return normalize(lerp(reflect(-(to_viewer_7), normal_14), normal_14, max(roughness, 0.3)));
}
float3 voxlight_glossy_at(float3 position_7, float3 normal_15, float3 to_viewer_8, float roughness_1)
{
float3 light_3 = voxlight_lighting_ZeroValuefloat3();
float blur = smoothstep(0.1, 0.45, roughness_1);
[branch] if ((blur < 1.0)) {
float3 direction_13 = reflect(-(to_viewer_8), normal_15);
const voxlight_RayStart _e13 = voxlight_start_from_view(position_7, normal_15, to_viewer_8);
const voxlight_Found _e14 = voxlight_find_surfel(_e13, direction_13);
const voxlight_Arriving _e18 = voxlight_specular_light(_e14, direction_13, 0u);
light_3 = ((1.0 - blur) * _e18.radiance);
}
[branch] if ((blur > 0.0)) {
float3 _e23 = light_3;
const float3 _e24 = voxlight_lobe_axis(normal_15, to_viewer_8, roughness_1);
const float3 _e25 = voxlight_light_from_grid(position_7, normal_15, to_viewer_8, _e24);
light_3 = (_e23 + (blur * _e25));
}
float3 _e28 = light_3;
const float3 _e30 = voxlight_graded(_e28, 1.0);
return _e30;
}
float voxlight_finest_lod(float3 point_13, uint first_6)
{
uint level_29 = (uint)0;
level_29 = first_6;
bool loop_init_16 = true;
[loop] while(true) {
[branch] if (!loop_init_16) {
uint _e53 = level_29;
level_29 = (_e53 + 1u);
}
loop_init_16 = false;
uint _e3 = level_29;
uint _e6 = asuint(voxlight_pyramid.Load(8));
[branch] if ((_e3 < _e6)) {
} else {
break;
}
{
uint _e10 = level_29;
float3 _e13 = asfloat(voxlight_pyramid.Load3(16+_e10*48+32));
uint _e17 = level_29;
float3 _e20 = asfloat(voxlight_pyramid.Load3(32+_e17*48+32));
float3 inside_3 = min((point_13 - _e13), (_e20 - point_13));
uint _e30 = level_29;
float _e33 = asfloat(voxlight_pyramid.Load(12+_e30*48+32));
uint _e37 = asuint(voxlight_pyramid.Load(0));
float texels_1 = (((min(inside_3.x, min(inside_3.y, inside_3.z)) * _e33) * float(_e37)) - 1.0);
[branch] if ((texels_1 > 0.0)) {
uint _e44 = level_29;
return (float((_e44 + 1u)) - saturate((texels_1 / 4.0)));
}
}
}
uint _e57 = asuint(voxlight_pyramid.Load(8));
return float(_e57);
}
float3 voxlight_pyramid_place(float3 point_14, float lod)
{
uint _e5 = asuint(voxlight_pyramid.Load(8));
uint level_31 = min(voxlight_lighting_naga_f2u32(lod), _e5);
uint _e15 = asuint(voxlight_pyramid.Load(0));
float border = min(((0.5 * exp2((ceil(lod) - float(level_31)))) / float(_e15)), 0.5);
float3 _e24 = asfloat(voxlight_pyramid.Load3(0+level_31*48+32));
float _e30 = asfloat(voxlight_pyramid.Load(12+level_31*48+32));
return clamp(((point_14 - _e24) * _e30), (border).xxx, ((1.0 - border)).xxx);
}
float4 voxlight_facing_texels(Texture3D<float4> texels, float3 place_2, float mip, float3 direction_8)
{
float3 columns = ((((place_2.x).xxx + float3(0.0, 2.0, 4.0)) + float3((direction_8 < voxlight_lighting_ZeroValuefloat3()))) / (6.0).xxx);
float4 _e24 = texels.SampleLevel(voxlight_trilinear_clamp_sampler, float3(columns.x, place_2.yz), mip);
float4 _e32 = texels.SampleLevel(voxlight_trilinear_clamp_sampler, float3(columns.y, place_2.yz), mip);
float4 _e41 = texels.SampleLevel(voxlight_trilinear_clamp_sampler, float3(columns.z, place_2.yz), mip);
return (((abs(direction_8.x) * _e24) + (abs(direction_8.y) * _e32)) + (abs(direction_8.z) * _e41));
}
float4 voxlight_lod_sample(float3 point_15, float3 direction_9, float lod_1)
{
const float3 _e3 = voxlight_pyramid_place(point_15, lod_1);
uint _e6 = asuint(voxlight_pyramid.Load(8));
float coarsest = float(_e6);
[branch] if ((lod_1 >= coarsest)) {
const float4 _e11 = voxlight_facing_texels(voxlight_pyramid_radiance, _e3, (lod_1 - coarsest), direction_9);
return _e11;
}
const float4 _e19 = voxlight_facing_texels(voxlight_pyramid_levels, float3(_e3.xy, ((_e3.z + lod_1) / coarsest)), 0.0, direction_9);
return _e19;
}
float4 voxlight_pyramid_sample(float3 point_16, float3 direction_10, float lod_2)
{
bool local_32 = (bool)0;
uint _e5 = asuint(voxlight_pyramid.Load(8));
[branch] if (!((lod_2 >= float(_e5)))) {
local_32 = (frac(lod_2) == 0.0);
} else {
local_32 = true;
}
bool _e15 = local_32;
[branch] if (_e15) {
const float4 _e16 = voxlight_lod_sample(point_16, direction_10, lod_2);
return _e16;
}
const float4 _e18 = voxlight_lod_sample(point_16, direction_10, floor(lod_2));
const float4 _e20 = voxlight_lod_sample(point_16, direction_10, ceil(lod_2));
return lerp(_e18, _e20, frac(lod_2));
}
voxlight_PyramidLevel voxlight_lighting_Constructvoxlight_PyramidLevel(float3 arg0, float arg1, float3 arg2, uint arg3, float3 arg4, uint arg5) {
voxlight_PyramidLevel ret = (voxlight_PyramidLevel)0;
ret.corner = arg0;
ret.scale = arg1;
ret.least = arg2;
ret.padding = arg3;
ret.greatest = arg4;
ret.more_padding = arg5;
return ret;
}
float4 voxlight_trace_cone(float3 position_8, float3 normal_16, float3 direction_11, float spread)
{
float4 gathered = voxlight_lighting_ZeroValuefloat4();
float distance_ = 0.0;
float held = (float)0;
uint i_3 = 0u;
bool local_33 = (bool)0;
bool local_34 = (bool)0;
uint _e8 = asuint(voxlight_pyramid.Load(8));
voxlight_PyramidLevel outer = voxlight_lighting_Constructvoxlight_PyramidLevel(asfloat(voxlight_pyramid.Load3(_e8*48+32+0)), asfloat(voxlight_pyramid.Load(_e8*48+32+12)), asfloat(voxlight_pyramid.Load3(_e8*48+32+16)), asuint(voxlight_pyramid.Load(_e8*48+32+28)), asfloat(voxlight_pyramid.Load3(_e8*48+32+32)), asuint(voxlight_pyramid.Load(_e8*48+32+44)));
float rise_1 = dot(direction_11, normal_16);
float widening = (all((normal_16 == voxlight_lighting_ZeroValuefloat3())) ? spread : min(spread, (rise_1 / 2.0)));
uint _e25 = asuint(voxlight_pyramid.Load(4));
held = float(_e25);
bool loop_init_17 = true;
[loop] while(true) {
[branch] if (!loop_init_17) {
uint _e154 = i_3;
i_3 = (_e154 + 1u);
}
loop_init_17 = false;
uint _e30 = i_3;
[branch] if ((_e30 < voxlight_MAX_CONE_STEPS)) {
float _e36 = gathered.w;
local_33 = (_e36 < 0.8);
} else {
local_33 = false;
}
bool _e40 = local_33;
[branch] if (_e40) {
float _e43 = distance_;
float _e46 = asfloat(voxlight_pyramid.Load(28));
local_34 = (_e43 < _e46);
} else {
local_34 = false;
}
bool _e49 = local_34;
[branch] if (_e49) {
} else {
break;
}
{
float _e50 = distance_;
float _e53 = held;
const float _e55 = voxlight_finest_lod((position_8 + (_e50 * direction_11)), voxlight_lighting_naga_f2u32(_e53));
held = _e55;
float _e56 = held;
float _e57 = distance_;
float _e61 = asfloat(voxlight_pyramid.Load(12));
float lod_3 = max(_e56, log2(max(((widening * _e57) / _e61), 1.0)));
float _e69 = asfloat(voxlight_pyramid.Load(12));
float texel_1 = (_e69 * exp2(lod_3));
float _e72 = distance_;
float _e75 = asfloat(voxlight_pyramid.Load(24));
float middle_1 = (_e72 + ((0.5 * _e75) * texel_1));
float lift_2 = max(((1.5 * texel_1) - (rise_1 * middle_1)), 0.0);
float3 point_19 = ((position_8 + (middle_1 * direction_11)) + (lift_2 * normal_16));
float3 inside_4 = ((((0.5).xxx - abs((((point_19 - outer.corner) * outer.scale) - (0.5).xxx))) / (outer.scale).xxx) + ((0.5 * texel_1)).xxx);
float _e110 = asfloat(voxlight_pyramid.Load(24));
float3 shares = (inside_4 / max(((_e110 * texel_1) * abs(direction_11)), (1e-20).xxx));
float share_1 = saturate((0.5 + min(shares.x, min(shares.y, shares.z))));
[branch] if ((share_1 == 0.0)) {
break;
}
float _e130 = asfloat(voxlight_pyramid.Load(24));
const float4 _e132 = voxlight_pyramid_sample(point_19, direction_11, lod_3);
float4 met_1 = ((_e130 * share_1) * _e132);
float4 _e134 = gathered;
float _e136 = gathered.w;
gathered = (_e134 + (met_1 * min(1.0, ((1.0 - _e136) / max(met_1.w, 1e-6)))));
float _e147 = distance_;
float _e150 = asfloat(voxlight_pyramid.Load(24));
distance_ = (_e147 + (_e150 * texel_1));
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
#endif

// The voxels as 3D textures, in any stage. They need a Resolution under the component's Voxel Texture Options.
#ifndef VOXLIGHT_SHADER_GRAPH_VOXELS_INCLUDED
#define VOXLIGHT_SHADER_GRAPH_VOXELS_INCLUDED

Texture3D<float4> _VoxlightVoxelAlbedo;
Texture3D<float4> _VoxlightVoxelNormals;
Texture3D<float4> _VoxlightVoxelDistance;
SamplerState voxlight_voxels_linear_clamp_sampler;
// xyz: the cube's least corner. w: its side, or 0 with no textures.
float4 _VoxlightVoxelCube;

// The surface in the cube that is nearest to a point, on the side that faces it. Inside is 1 within the cube, and 0 beyond it.
void VoxlightNearest_float(float3 Position, out float3 Albedo, out float3 Normal, out float Distance, out float Inside)
{
    float side = _VoxlightVoxelCube.w;
    float3 place = (Position - _VoxlightVoxelCube.xyz) / max(side, 1e-20);
    Inside = side > 0.0 && all(place == saturate(place)) ? 1.0 : 0.0;
    place = saturate(place);
    Albedo = _VoxlightVoxelAlbedo.SampleLevel(voxlight_voxels_linear_clamp_sampler, place, 0.0).rgb;
    Normal = 2.0 * _VoxlightVoxelNormals.SampleLevel(voxlight_voxels_linear_clamp_sampler, place, 0.0).xyz - 1.0;
    Normal *= rsqrt(max(dot(Normal, Normal), 0.01));
    Distance = side * _VoxlightVoxelDistance.SampleLevel(voxlight_voxels_linear_clamp_sampler, place, 0.0).x;
}

#endif

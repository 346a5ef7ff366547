// What voxlight gathered for the camera that is drawing. Each eye has textures of its own.
#ifndef VOXLIGHT_SCREEN_INCLUDED
#define VOXLIGHT_SCREEN_INCLUDED

Texture2D<float4> _VoxlightDepth0;
Texture2D<float4> _VoxlightDepth1;
Texture2D<float4> _VoxlightDiffuse0;
Texture2D<float4> _VoxlightDiffuse1;
Texture2D<float4> _VoxlightSpecular0;
Texture2D<float4> _VoxlightSpecular1;
Texture2D<float4> _VoxlightOcclusion0;
Texture2D<float4> _VoxlightOcclusion1;
Texture2D<float4> _VoxlightShadows0;
Texture2D<float4> _VoxlightShadows1;
Texture2D<float4> _VoxlightFog0;
Texture2D<float4> _VoxlightFog1;

float4x4 _VoxlightEyeClipFromWorld[2];
// xy: the viewport's size. z: what turns a result into radiance, or 0 with no lighting.
float4 _VoxlightScreen;
// 1 for each that there is: specular light, occlusion, shadows and fog.
float4 _VoxlightResults;

#define VOXLIGHT_RESULT(left, right, pixel, eye) ((eye) == 0 ? left.Load(int3(pixel, 0)) : right.Load(int3(pixel, 0)))

int2 VoxlightClampPixel(int2 pixel)
{
    return max(min(pixel, (int2)_VoxlightScreen.xy - 1), int2(0, 0));
}

// From 0 to 1 over the results.
float2 VoxlightViewportPoint(float3 position, int eye)
{
    float4 place = mul(_VoxlightEyeClipFromWorld[eye], float4(position, 1.0));
    return place.xy / max(place.w, 1e-20) * float2(0.5, -0.5) + 0.5;
}

int2 VoxlightPixel(float3 position, int eye)
{
    return VoxlightClampPixel((int2)(VoxlightViewportPoint(position, eye) * _VoxlightScreen.xy));
}

// These three carry voxlight's exposure.
float3 VoxlightDiffuseAt(int2 pixel, int eye)
{
    return VOXLIGHT_RESULT(_VoxlightDiffuse0, _VoxlightDiffuse1, pixel, eye).rgb;
}

float3 VoxlightSpecularAt(int2 pixel, int eye)
{
    return _VoxlightResults.x > 0.0 ? VOXLIGHT_RESULT(_VoxlightSpecular0, _VoxlightSpecular1, pixel, eye).rgb : float3(0.0, 0.0, 0.0);
}

float4 VoxlightFogAt(int2 pixel, int eye)
{
    return _VoxlightResults.w > 0.0 ? VOXLIGHT_RESULT(_VoxlightFog0, _VoxlightFog1, pixel, eye) : float4(0.0, 0.0, 0.0, 1.0);
}

float4 VoxlightOcclusionAt(int2 pixel, int eye)
{
    return _VoxlightResults.y > 0.0 ? VOXLIGHT_RESULT(_VoxlightOcclusion0, _VoxlightOcclusion1, pixel, eye) : float4(0.0, 0.0, 0.0, 1.0);
}

float4 VoxlightShadowsAt(int2 pixel, int eye)
{
    return _VoxlightResults.z > 0.0 ? VOXLIGHT_RESULT(_VoxlightShadows0, _VoxlightShadows1, pixel, eye) : float4(1.0, 1.0, 1.0, 1.0);
}

#endif

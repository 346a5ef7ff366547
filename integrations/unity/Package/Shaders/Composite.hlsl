// Turns what voxlight gathered into what a sample of the camera's colour buffer gains.
#ifndef VOXLIGHT_COMPOSITE_INCLUDED
#define VOXLIGHT_COMPOSITE_INCLUDED

#include "Packages/com.voxlight.unity/Shaders/GBuffer.hlsl"
#include "Packages/com.voxlight.unity/Shaders/Screen.hlsl"
#include "Packages/com.voxlight.unity/Shaders/SplitSum.hlsl"

float4x4 _VoxlightWorldFromClip[2];
// Unity's own fog lets through saturate(x d + y) exp(-z d - (w d)^2) at a distance d.
float4 _VoxlightUnityFog;
// x: how much occlusion darkens diffuse light. y: the debug view. z: how many of the next are in use.
float4 _VoxlightComposite;
// The lights that Unity has been relieved of, by their shadows' channels.
float4x4 _VoxlightShadowedLights[4];

// Marks the Built-in pipeline's forward terrain, in the alpha of its normal.
#define VOXLIGHT_TERRAIN_MARK 0.25

struct VoxlightSample
{
    // The sample in the G-buffer.
    int2 pixel;
    int eye;
    int index;
    float depth;
    // The pixel whose results it takes.
    int2 source;
};

// Light is gathered for the first sample of each pixel. At an edge the others lie on another surface, and
// take the light of the neighbour that is nearest in depth.
VoxlightSample VoxlightFindSample(int2 pixel, int eye, int index)
{
    VoxlightSample found;
    found.pixel = pixel;
    found.source = pixel;
    found.eye = eye;
    found.index = min(index, (int)_VoxlightGBuffer.y);
    found.depth = VOXLIGHT_RESULT(_VoxlightDepth0, _VoxlightDepth1, pixel, eye).x;
#if defined(VOXLIGHT_MSAA)
    float own = VOXLIGHT_LOAD(_VoxlightGBufferDepth, pixel, eye, found.index);
    float least = abs(found.depth - own);
    found.depth = own;
    for (uint side = 0u; side < 4u && least > 0.0; side++)
    {
        int2 beside = VoxlightClampPixel(pixel + (side < 2u ? int2(1, 0) : int2(0, 1)) * (side % 2u == 0u ? 1 : -1));
        float gap = abs(VOXLIGHT_RESULT(_VoxlightDepth0, _VoxlightDepth1, beside, eye).x - own);
        if (gap < least)
        {
            least = gap;
            found.source = beside;
        }
    }
#endif
    return found;
}

// A depth just in front of the sample, by a step of 24 bits and a little for rounding. Forward terrain is known
// only at the middle of each pixel, where the depth texture has already shown it to be in front.
float VoxlightTestedDepth(VoxlightSample at)
{
    bool terrain = (int)_VoxlightGBuffer.x == VOXLIGHT_BUILT_IN
        && VOXLIGHT_LOAD(_VoxlightGBuffer2, at.pixel, at.eye, at.index).a == VOXLIGHT_TERRAIN_MARK;
    return VoxlightScaleDepth(at.depth, terrain ? 0.5 : 0.99998) + (1.0 - 2.0 * _VoxlightGBuffer.z) * 1.2e-7;
}

// The position, and in w its distance ahead of a perspective camera.
float4 VoxlightUnproject(VoxlightSample at, float depth)
{
    float2 place = (at.pixel + 0.5) / _VoxlightScreen.xy * float2(2.0, -2.0) + float2(-1.0, 1.0);
    float4 position = mul(_VoxlightWorldFromClip[at.eye], float4(place, depth, 1.0));
    return float4(position.xyz, 1.0) / position.w;
}

// From the near plane, which serves orthographic cameras too.
float3 VoxlightViewRay(VoxlightSample at)
{
    return normalize(VoxlightUnproject(at, 0.5 + 0.49 * (2.0 * _VoxlightGBuffer.z - 1.0)).xyz - VoxlightUnproject(at, 1.0 - _VoxlightGBuffer.z).xyz);
}

// Irradiance on a facing surface, with the pipeline's own falloff. A light's rows are its position, with a w of 0 for a
// sun; its direction, and one over its range squared; its intensity; and the slope and offset of its cone's edge.
float3 VoxlightArrival(float4x4 light, float3 position, out float3 toLight)
{
    float3 way = light[0].w > 0.0 ? light[0].xyz - position : -light[1].xyz;
    float squared = max(dot(way, way), 1e-4), share = squared * light[1].w;
    toLight = way * rsqrt(squared);
    float window = saturate(1.0 - share * share), cone = saturate(light[3].y - light[3].x * dot(toLight, light[1].xyz));
    // The Built-in pipeline's fades out over the last fifth of the range.
    float falloff = (int)_VoxlightGBuffer.x == VOXLIGHT_BUILT_IN ? saturate((1.0 - share) / 0.36) / (1.0 + 25.0 * share) : window * window / squared;
    return light[2].rgb * (light[0].w > 0.0 ? falloff * cone * cone : 1.0);
}

float3 VoxlightShadowedLight(VoxlightSample at, VoxlightSurface surface, float3 position, float3 view)
{
    float4 visible = VoxlightShadowsAt(at.source, at.eye);
    float3 sum = float3(0.0, 0.0, 0.0);
    [loop] for (int channel = 0; channel < (int)_VoxlightComposite.z; channel++)
    {
        float3 toLight;
        float3 arrival = VoxlightArrival(_VoxlightShadowedLights[channel], position, toLight) * visible.x;
        sum += arrival * VoxlightDirectReflectance(surface.diffuse, surface.f0, surface.roughness, surface.normal, view, toLight);
        visible = visible.yzwx;
    }
    return sum;
}

float3 VoxlightReflectedLight(VoxlightSample at, VoxlightSurface surface)
{
    float open = lerp(1.0, VoxlightOcclusionAt(at.source, at.eye).a, _VoxlightComposite.x);
    float3 light = surface.diffuse * VoxlightDiffuseAt(at.source, at.eye) * open;

    // No real f0 is under 2%, so less than that fades the rim as well.
    float f90 = saturate(50.0 * VoxlightGreatest(surface.f0));
    float3 view = -VoxlightViewRay(at);
    light += VoxlightLobeAlbedo(surface.f0, f90, surface.roughness, saturate(dot(surface.normal, view))) * VoxlightSpecularAt(at.source, at.eye);

    float4 position = VoxlightUnproject(at, at.depth);
    light = light * surface.occlusion + VoxlightShadowedLight(at, surface, position.xyz, view);

    float ahead = position.w;
    float4 fog = _VoxlightUnityFog;
    float through = saturate(fog.x * ahead + fog.y) * exp(-ahead * (fog.z + fog.w * fog.w * ahead));
    return light * (through * VoxlightToCameraUnits());
}

#endif

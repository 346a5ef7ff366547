// The part of Unity's shader library that the package uses, with the types that it has there and no meaning.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#if defined(STEREO_INSTANCING_ON)
    #define UNITY_STEREO_INSTANCING_ENABLED
    static uint unity_StereoEyeIndex;
    #define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
    #define UNITY_SETUP_INSTANCE_ID(input) unity_StereoEyeIndex = input.instanceID
    #define UNITY_VERTEX_OUTPUT_STEREO uint stereoTargetEyeIndex : BLENDINDICES0;
    #define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output) output.stereoTargetEyeIndex = unity_StereoEyeIndex
    #define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input) unity_StereoEyeIndex = input.stereoTargetEyeIndex
#else
    #define UNITY_VERTEX_INPUT_INSTANCE_ID
    #define UNITY_SETUP_INSTANCE_ID(input)
    #define UNITY_VERTEX_OUTPUT_STEREO
    #define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
    #define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#endif

// glslang has none of Direct3D 9's samplers.
SamplerState sampler_linear_clamp;
#define sampler2D Texture2D
#define tex2D(name, uv) name.Sample(sampler_linear_clamp, uv)
#define tex2Dlod(name, uv) name.SampleLevel(sampler_linear_clamp, (uv).xy, (uv).w)
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define SAMPLE_DEPTH_TEXTURE(name, uv) tex2D(name, uv).r

float4x4 unity_ObjectToWorld;

struct appdata_base
{
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

float4 UnityObjectToClipPos(float3 position) { return position.xyzz; }
float3 UnityObjectToWorldNormal(float3 normal) { return normal; }
float3 WorldSpaceViewDir(float4 position) { return position.xyz; }
float UnpackHeightmap(float4 height) { return height.r; }

#endif

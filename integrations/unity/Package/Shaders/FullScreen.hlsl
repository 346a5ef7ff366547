// One triangle over the viewport of each eye. It reads no matrix, so every pipeline can draw it.
#ifndef VOXLIGHT_FULL_SCREEN_INCLUDED
#define VOXLIGHT_FULL_SCREEN_INCLUDED

#include "UnityCG.cginc"

struct Attributes
{
    uint corner : SV_VertexID;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 position : SV_POSITION;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings FullScreenVertex(Attributes input)
{
    Varyings output;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    output.position = float4(input.corner == 1u ? 3.0 : -1.0, input.corner == 2u ? 3.0 : -1.0, 0.5, 1.0);
    return output;
}

int VoxlightEye(Varyings input)
{
#if defined(UNITY_STEREO_INSTANCING_ENABLED) || defined(UNITY_STEREO_MULTIVIEW_ENABLED)
    return (int)input.stereoTargetEyeIndex;
#else
    return 0;
#endif
}

#endif

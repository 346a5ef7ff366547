// The passes are in the order of RatePass. They serve every pipeline.
Shader "Hidden/voxlight/Rates"
{
    HLSLINCLUDE
    #pragma target 4.5
    #pragma only_renderers d3d11 vulkan metal
    #include "Packages/com.voxlight.unity/Shaders/FullScreen.hlsl"
    ENDHLSL

    SubShader
    {
        Cull Off ZWrite Off ZTest Always

        Pass
        {
            Name "Layers"
            // A thing thinner than a texel of the mask still counts.
            Conservative True

            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Rule

            float4x4 _VoxlightClipFromWorld;
            float _VoxlightRateRule;

            float4 Place(float3 position : POSITION) : SV_POSITION
            {
                return mul(_VoxlightClipFromWorld, mul(unity_ObjectToWorld, float4(position, 1)));
            }

            uint Rule() : SV_Target
            {
                return uint(_VoxlightRateRule);
            }
            ENDHLSL
        }

        Pass
        {
            Name "Overlay"
            Blend Zero SrcColor, Zero One

            HLSLPROGRAM
            #pragma vertex FullScreenVertex
            #pragma fragment Tint

            Texture2D<float4> _VoxlightRateTint;

            float4 Tint(Varyings pixel) : SV_Target
            {
                return _VoxlightRateTint.Load(int3(pixel.position.xy, 0));
            }
            ENDHLSL
        }
    }
}

// The passes are in the order of RatePass. They serve every pipeline.
Shader "Hidden/Voxlight/Rates"
{
    CGINCLUDE
    #include "Packages/com.voxlight.unity/Shaders/FullScreen.hlsl"
    ENDCG

    SubShader
    {
        Cull Off ZWrite Off ZTest Always

        Pass
        {
            Name "Layers"
            // A thing thinner than a texel of the mask still counts.
            Conservative True

            CGPROGRAM
            #pragma target 4.5
            #pragma vertex place
            #pragma fragment rule

            float4x4 _VoxlightClipFromWorld;
            float _VoxlightRateRule;

            float4 place(float3 position : POSITION) : SV_POSITION
            {
                return mul(_VoxlightClipFromWorld, mul(unity_ObjectToWorld, float4(position, 1)));
            }

            uint rule() : SV_Target
            {
                return uint(_VoxlightRateRule);
            }
            ENDCG
        }

        Pass
        {
            Name "Overlay"
            Blend DstColor Zero
            ColorMask RGB

            CGPROGRAM
            #pragma target 4.5
            #pragma vertex FullScreenVertex
            #pragma fragment tint

            Texture2D<float4> _VoxlightRateTint;

            float4 tint(Varyings pixel) : SV_Target
            {
                return _VoxlightRateTint.Load(int3(pixel.position.xy, 0));
            }
            ENDCG
        }

        Pass
        {
            Name "Positions"

            CGPROGRAM
            #pragma target 4.5
            #pragma vertex FullScreenVertex
            #pragma fragment sampled_at

            float4 sampled_at(Varyings pixel) : SV_Target
            {
                return float4(pixel.position.xy, 0, 1);
            }
            ENDCG
        }
    }
}

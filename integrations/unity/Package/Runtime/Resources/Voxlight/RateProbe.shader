// Covers the picture with where each pixel was shaded, for the self-test. A pass with no light mode is drawn by
// every pipeline, and eighths survive any colour format.
Shader "Hidden/voxlight/Rate Probe"
{
    SubShader
    {
        Tags { "DisableBatching" = "True" }
        Cull Off ZWrite Off ZTest Always

        Pass
        {
            HLSLPROGRAM
            #pragma target 4.5
            #pragma only_renderers d3d11 vulkan metal
            #pragma vertex FullScreenVertex
            #pragma fragment SampledAt

            #include "Packages/com.voxlight.unity/Shaders/FullScreen.hlsl"

            float4 SampledAt(Varyings pixel) : SV_Target
            {
                return float4(frac(pixel.position.xy / 4.0), 0.0, 1.0);
            }
            ENDHLSL
        }
    }
}

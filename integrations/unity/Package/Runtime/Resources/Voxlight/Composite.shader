// Draws voxlight's results over a camera's picture, in any pipeline. The passes are those of CompositePass.
Shader "Hidden/voxlight/Composite"
{
    HLSLINCLUDE
    #pragma target 4.5
    #pragma only_renderers d3d11 vulkan metal
    #pragma multi_compile_local _ VOXLIGHT_ARRAY
    #pragma multi_compile_local _ VOXLIGHT_MSAA

    #include "Packages/com.voxlight.unity/Shaders/FullScreen.hlsl"
    #include "Packages/com.voxlight.unity/Shaders/Composite.hlsl"

    #if defined(VOXLIGHT_MSAA)
        #define FRAGMENT Varyings input, uint index : SV_SampleIndex
        #define FIND_SAMPLE VoxlightFindSample((int2)input.position.xy, VoxlightEye(input), index)
    #else
        #define FRAGMENT Varyings input
        #define FIND_SAMPLE VoxlightFindSample((int2)input.position.xy, VoxlightEye(input), 0)
    #endif
    ENDHLSL

    SubShader
    {
        Cull Off
        ZWrite Off

        Pass
        {
            Name "Light"
            Blend One One, Zero One
            ZTest LEqual

            HLSLPROGRAM
            #pragma vertex FullScreenVertex
            #pragma fragment Light

            // The depth test keeps light off whatever was drawn in front with no G-buffer pass.
            float4 Light(FRAGMENT, out float depth : SV_Depth) : SV_Target
            {
                VoxlightSample at = FIND_SAMPLE;
                clip(at.depth == _VoxlightGBuffer.z ? -1.0 : 1.0);
                depth = VoxlightTestedDepth(at);
                return float4(VoxlightReflectedLight(at, VoxlightLoadSurface(at.pixel, at.eye, at.index)), 0.0);
            }
            ENDHLSL
        }

        Pass
        {
            Name "Fog"
            Blend One SrcAlpha, Zero One
            ZTest Always

            HLSLPROGRAM
            #pragma vertex FullScreenVertex
            #pragma fragment Fog

            float4 Fog(FRAGMENT) : SV_Target
            {
                VoxlightSample at = FIND_SAMPLE;
                float4 fog = VoxlightFogAt(at.source, at.eye);
                return float4(fog.rgb * VoxlightToCameraUnits(), fog.a);
            }
            ENDHLSL
        }

        Pass
        {
            Name "Debug"
            ZTest Always

            HLSLPROGRAM
            #pragma vertex FullScreenVertex
            #pragma fragment Debug

            Texture2D<float4> _VoxlightVoxels0;
            Texture2D<float4> _VoxlightVoxels1;

            // The cases are the members of DebugView.
            float4 Debug(FRAGMENT) : SV_Target
            {
                VoxlightSample at = FIND_SAMPLE;
                VoxlightSurface surface = VoxlightLoadSurface(at.pixel, at.eye, at.index);
                float units = VoxlightToCameraUnits();
                float3 shown = float3(0.0, 0.0, 0.0);
                switch ((int)_VoxlightComposite.y)
                {
                    case 1: shown = VoxlightDiffuseAt(at.source, at.eye) * units; break;
                    case 2: shown = VoxlightSpecularAt(at.source, at.eye) * units; break;
                    case 3: shown = VoxlightOcclusionAt(at.source, at.eye).aaa; break;
                    case 4: shown = VoxlightShadowsAt(at.source, at.eye).rgb; break;
                    case 5: shown = VoxlightFogAt(at.source, at.eye).rgb * units; break;
                    case 6: shown = 0.5 * surface.normal + 0.5; break;
                    case 7: shown = surface.diffuse + surface.f0; break;
                    default: shown = VOXLIGHT_RESULT(_VoxlightVoxels0, _VoxlightVoxels1, at.pixel, at.eye).rgb; break;
                }
                return float4(shown, 1.0);
            }
            ENDHLSL
        }
    }
}

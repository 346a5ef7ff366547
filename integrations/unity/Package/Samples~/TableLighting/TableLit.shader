// Lights a surface by one sun with six fetches from the terms table, in place of the BRDF's arithmetic.
// For the Built-in pipeline and URP. The TableLighting component names the sun.
Shader "voxlight/Table Lit"
{
    Properties
    {
        _Color ("Color", Color) = (0.8, 0.8, 0.8, 1)
        _Metallic ("Metallic", Range(0, 1)) = 0
        _Roughness ("Roughness", Range(0, 1)) = 0.4
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" }

        Pass
        {
            HLSLPROGRAM
            #pragma target 4.5
            #pragma vertex Vertex
            #pragma fragment Fragment

            #include "UnityCG.cginc"
            #include "Packages/com.voxlight.unity/Shaders/ShaderGraph.hlsl"

            float4 _Color, _TableToSun, _TableSunIrradiance;
            float _Metallic, _Roughness;

            struct Varyings
            {
                float4 position : SV_POSITION;
                float3 toCamera : TEXCOORD0;
                float3 normal : TEXCOORD1;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Varyings Vertex(appdata_base input)
            {
                Varyings output;
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
                output.position = UnityObjectToClipPos(input.vertex.xyz);
                output.toCamera = WorldSpaceViewDir(input.vertex);
                output.normal = UnityObjectToWorldNormal(input.normal);
                return output;
            }

            float4 Fragment(Varyings input) : SV_Target
            {
                float3 f0 = lerp(float3(0.04, 0.04, 0.04), _Color.rgb, _Metallic);
                float3 reflectance;
                VoxlightTerms_float(
                    _Color.rgb * (1.0 - _Metallic), f0, _Roughness, normalize(input.normal), normalize(input.toCamera), _TableToSun.xyz, reflectance);
                return float4(reflectance * _TableSunIrradiance.rgb, 1.0);
            }
            ENDHLSL
        }
    }
}

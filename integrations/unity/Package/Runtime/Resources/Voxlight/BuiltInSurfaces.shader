// Fills the Built-in pipeline's G-buffer, in forward rendering, with what cannot be drawn by a deferred pass of its own.
Shader "Hidden/voxlight/Built-in Surfaces"
{
    HLSLINCLUDE
    #pragma target 4.5
    #pragma only_renderers d3d11 vulkan metal

    #include "Packages/com.voxlight.unity/Shaders/FullScreen.hlsl"

    struct Targets
    {
        float4 diffuse : SV_Target0;
        float4 specular : SV_Target1;
        float4 normal : SV_Target2;
    };
    ENDHLSL

    SubShader
    {
        // A surface that reflects nothing, so that an unlit material still has its depth and normal.
        Pass
        {
            Name "Unlit"

            HLSLPROGRAM
            #pragma vertex MeshVertex
            #pragma fragment Unlit

            struct MeshVaryings
            {
                float4 position : SV_POSITION;
                float3 normal : TEXCOORD0;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            MeshVaryings MeshVertex(appdata_base input)
            {
                MeshVaryings output;
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
                output.position = UnityObjectToClipPos(input.vertex.xyz);
                output.normal = UnityObjectToWorldNormal(input.normal);
                return output;
            }

            Targets Unlit(MeshVaryings input)
            {
                Targets targets = (Targets)0;
                targets.normal = float4(0.5 * normalize(input.normal) + 0.5, 1.0);
                return targets;
            }
            ENDHLSL
        }

        // A command buffer cannot draw a terrain, so its pixels are found in the camera's depth texture.
        Pass
        {
            Name "Terrain"
            Cull Off

            HLSLPROGRAM
            #pragma vertex FullScreenVertex
            #pragma fragment Ground

            #include "Packages/com.voxlight.unity/Shaders/Composite.hlsl"

            UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);
            sampler2D _Heights;
            sampler2D _Control;
            sampler2D _Layer0;
            sampler2D _Layer1;
            sampler2D _Layer2;
            sampler2D _Layer3;
            float4 _Heights_TexelSize, _Corner, _Size;
            // Each layer's repeats in a metre, and its offset.
            float4 _Tiling[4];

            float Height(float2 uv)
            {
                float2 texel = _Heights_TexelSize.xy;
                return 2.0 * _Size.y * UnpackHeightmap(tex2Dlod(_Heights, float4(uv * (1.0 - texel) + 0.5 * texel, 0.0, 0.0)));
            }

            float Seen(float2 pixel)
            {
                return SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, pixel / _VoxlightScreen.xy);
            }

            Targets Ground(Varyings input, out float depth : SV_Depth)
            {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                VoxlightSample at = (VoxlightSample)0;
                at.pixel = (int2)input.position.xy;
                at.eye = VoxlightEye(input);
                float seen = Seen(input.position.xy);
                float4 place = VoxlightUnproject(at, seen) - float4(_Corner.xyz, 0.0);
                float2 uv = place.xz / _Size.xz;

                float4 shares = tex2D(_Control, uv);
                float3 albedo = shares.r * tex2D(_Layer0, place.xz * _Tiling[0].xy + _Tiling[0].zw).rgb
                    + shares.g * tex2D(_Layer1, place.xz * _Tiling[1].xy + _Tiling[1].zw).rgb
                    + shares.b * tex2D(_Layer2, place.xz * _Tiling[2].xy + _Tiling[2].zw).rgb
                    + shares.a * tex2D(_Layer3, place.xz * _Tiling[3].xy + _Tiling[3].zw).rgb;
                float2 spacing = _Heights_TexelSize.xy;
                float2 rise = float2(
                    Height(uv + float2(spacing.x, 0.0)) - Height(uv - float2(spacing.x, 0.0)),
                    Height(uv + float2(0.0, spacing.y)) - Height(uv - float2(0.0, spacing.y)));
                float2 slope = rise / (2.0 * spacing * _Size.xz);

                // Unity simplifies terrain by a few pixels, which is under 2% of its distance.
                bool onGround = abs(place.y - Height(uv)) < 0.1 + 0.02 * place.w;
                clip(seen != _VoxlightGBuffer.z && all(uv == saturate(uv)) && onGround ? 1.0 : -1.0);

                // It is set behind every sample of its pixel, so that a mesh that lies on the ground replaces it.
                float spread = abs(Seen(input.position.xy + float2(1.0, 0.0)) - seen) + abs(Seen(input.position.xy + float2(0.0, 1.0)) - seen);
                depth = VoxlightScaleDepth(seen, 1.001 + min(0.5 * spread / abs(seen - _VoxlightGBuffer.z), 0.05));
                Targets targets = (Targets)0;
                targets.diffuse = float4(albedo / max(dot(shares, float4(1.0, 1.0, 1.0, 1.0)), 0.01), 1.0);
                targets.normal = float4(0.5 * normalize(float3(-slope.x, 1.0, -slope.y)) + 0.5, VOXLIGHT_TERRAIN_MARK);
                return targets;
            }
            ENDHLSL
        }
    }
}

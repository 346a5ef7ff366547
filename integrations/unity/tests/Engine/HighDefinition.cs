// As much of HDRP 14 as voxlight's custom passes meet.
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Experimental.Rendering;

namespace UnityEngine.Rendering
{
    public enum CompareFunction { Equal }
    public enum RenderQueueRange { opaque }
    public enum SortingCriteria { CommonOpaque }
    [Flags] public enum RenderStateMask { Depth = 4, Stencil = 8 }

    public record struct CullingResults(int Layers);
    public record struct DepthState(bool writeEnabled, CompareFunction compareFunction);
    public record struct StencilState(bool enabled);
    public record struct RenderStateBlock(RenderStateMask mask, DepthState depthState = default, StencilState stencilState = default);

    public sealed class RTHandle(RenderTexture texture)
    {
        public RenderTexture rt => texture;

        public static implicit operator RenderTargetIdentifier(RTHandle handle) => handle.rt;
    }

    public sealed class MinFloatParameter
    {
        public bool overrideState;
        public float value = 1;
    }

    public sealed class VolumeProfile : ScriptableObject
    {
        internal object Only;

        public T Add<T>() where T : new() => (T)(Only = new T());
    }

    public sealed class Volume : MonoBehaviour
    {
        public bool isGlobal;
        public float priority;
        public VolumeProfile sharedProfile;
    }

    public partial struct ScriptableRenderContext
    {
        public RendererUtils.RendererListDesc CreateRendererList(RendererUtils.RendererListDesc desc) => desc;
    }

    public partial class CommandBuffer
    {
        public void DrawRendererList(RendererUtils.RendererListDesc list) => Add(new(
            static (c, _) => ((Camera)c.Target).DrawScene(material => material.renderQueue <= 2500 && material.shader.Passes.Contains("GBuffer"), HighDefinition.HDRenderPipelineAsset.Encode, c.A), list.camera, A: list.cullingResult.Layers));
    }
}

namespace UnityEngine.Rendering.RendererUtils
{
    public record struct RendererListDesc(
        ShaderTagId passName, CullingResults cullingResult, Camera camera,
        RenderQueueRange renderQueueRange = default, SortingCriteria sortingCriteria = default, RenderStateBlock stateBlock = default);
}

namespace UnityEngine.Rendering.HighDefinition
{
    public enum AreaLightShape { Rectangle, Tube }
    public enum CustomPassInjectionPoint { AfterOpaqueDepthAndNormal, BeforePreRefraction }
    public enum FrameSettingsField { MotionVectors, ExposureControl, Postprocess, AtmosphericScattering }
    public enum HDLightType { Point, Area }

    public struct FrameSettings
    {
        public bool IsEnabled(FrameSettingsField field) => false;
        public void SetEnabled(FrameSettingsField field, bool value) { }
    }

    public sealed class HDAdditionalLightData : MonoBehaviour
    {
        public HDLightType type;
        public AreaLightShape areaLightShape;
        public float shapeWidth, shapeHeight;
        public bool affectDiffuse = true, affectSpecular = true;
    }

    public sealed class HDAdditionalCameraData : MonoBehaviour
    {
        public enum ClearColorMode { Sky, Color }

        public ClearColorMode clearColorMode;
        public Color backgroundColorHDR;
        public bool customRenderingSettings;
        public FrameSettings renderingPathCustomFrameSettings;
        public (Dictionary<uint, bool> mask, int) renderingPathCustomFrameSettingsOverrideMask = (new(), 0);
    }

    public sealed class HDCamera : Component
    {
        public record struct ViewConstants(Matrix4x4 viewMatrix, Matrix4x4 projMatrix, Vector3 worldSpaceCameraPos);

        public ViewConstants mainViewConstants;

        public Camera camera => GetComponent<Camera>();
        public Vector4 taaJitter => default;
        public FrameSettings frameSettings => default;
        public int actualWidth => camera.pixelWidth;
        public int actualHeight => camera.pixelHeight;

        public static HDCamera GetOrCreate(Camera camera) => camera.GetComponent<HDCamera>() ?? camera.gameObject.AddComponent<HDCamera>();
    }

    public record struct CustomPassContext(
        CommandBuffer cmd, HDCamera hdCamera, CullingResults cullingResults, CullingResults cameraCullingResults, RTHandle cameraColorBuffer, RTHandle cameraDepthBuffer,
        RTHandle cameraMotionVectorsBuffer = null, ScriptableRenderContext renderContext = default);

    public abstract class CustomPass
    {
        public string name;

        internal void Run(CustomPassContext context) => Execute(context);

        protected abstract void Execute(CustomPassContext context);
    }

    public sealed class CustomPassVolume : MonoBehaviour
    {
        public readonly List<CustomPass> customPasses = new();
        public CustomPassInjectionPoint injectionPoint;
        public bool isGlobal;
    }

    public sealed class IndirectLightingController : ScriptableObject
    {
        public readonly MinFloatParameter indirectDiffuseLightingMultiplier = new(), reflectionLightingMultiplier = new();
    }

    public sealed class HDRenderPipelineAsset : RenderPipelineAsset
    {
        /// <summary>For tests: the layers that other custom passes draw.</summary>
        public int OtherPassesLayers;

        public bool m_RenderPipelineSettings_supportCustomPass = true;
        public int m_RenderPipelineSettings_supportedLitShaderMode = 2;

        /// <summary>Lit's G-buffer pass, for a surface with no specular lobe.</summary>
        internal static Color[] Encode(Material material, Vector3 normal) => [material.color.linear, Rasterizer.Octahedral(normal, 1), default, default];

        /// <summary>For tests: a frame whose surfaces take the environment's diffuse light, and no other.</summary>
        public void Render(Camera camera)
        {
            RenderPipelineManager.beginContextRendering?.Invoke(default, [camera]);
            HDCamera view = HDCamera.GetOrCreate(Camera.current = camera);
            // HDRP draws relative to the camera.
            Matrix4x4 turn = camera.worldToCameraMatrix * Matrix4x4.Translate(camera.transform.position);
            view.mainViewConstants = new(turn, GL.GetGPUProjectionMatrix(camera.projectionMatrix, true), camera.transform.position);
            Shader.Globals[Shader.PropertyToID("_ExposureTexture")] = Texture2D.whiteTexture;
            RenderTexture color = camera.targetTexture, depth = new(color.descriptor with { graphicsFormat = GraphicsFormat.None, depthBufferBits = 32 });
            // The scene is culled again, for the passes' layers alone, if the camera leaves one of them out.
            var seen = new CullingResults(camera.cullingMask);
            CullingResults forPasses = (OtherPassesLayers & ~camera.cullingMask) != 0 ? new(OtherPassesLayers) : seen;

            void Run(CustomPassInjectionPoint point)
            {
                using var commands = new CommandBuffer();
                foreach (CustomPass pass in Resources.FindObjectsOfTypeAll<CustomPassVolume>().Where(volume => volume.injectionPoint == point).SelectMany(volume => volume.customPasses))
                    pass.Run(new(commands, view, forPasses, seen, new(color), new(depth)));
                commands.Execute();
            }

            var ownLight = (Resources.FindObjectsOfTypeAll<Volume>().FirstOrDefault()?.sharedProfile.Only as IndirectLightingController)?.indirectDiffuseLightingMultiplier;
            Drawing.Fill(color, default);
            Drawing.Fill(depth, Drawing.FarDepth);
            // A volume blends from the default of 1, in floats.
            float factor = ownLight?.overrideState == true ? 1 + (float)(ownLight.value - 1) : 1;
            void Draw(bool transparent)
            {
                Drawing.Bind([color], depth);
                camera.DrawScene(material => material?.renderQueue > 2500 == transparent, (material, normal) => [camera.Environment(material, normal)[0] * factor]);
            }

            Draw(transparent: false);
            camera.AfterEvent?.Invoke(CameraEvent.AfterForwardOpaque);
            Run(CustomPassInjectionPoint.AfterOpaqueDepthAndNormal);
            Run(CustomPassInjectionPoint.BeforePreRefraction);
            Draw(transparent: true);
            RenderPipelineManager.endContextRendering?.Invoke(default, [camera]);
            DestroyImmediate(depth);
        }
    }
}

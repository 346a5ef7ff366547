#if !UNITY_6000_3_OR_NEWER || (URP_COMPATIBILITY_MODE && !UNITY_6000_4_OR_NEWER)
#define WITHOUT_RENDER_GRAPH
#endif
using System;
using UnityEngine.Experimental.Rendering;
#if UNITY_6000_0_OR_NEWER
using System.Collections.Generic;
using UnityEngine.Rendering.RenderGraphModule;
#endif

namespace UnityEngine.Rendering.Universal
{
    public enum CameraRenderType { Base }
    [Flags] public enum ScriptableRenderPassInput { None, Depth, Color, Motion }

    public enum RenderPassEvent
    {
        BeforeRenderingGbuffer, AfterRenderingGbuffer, BeforeRenderingOpaques, AfterRenderingOpaques, BeforeRenderingSkybox,
        AfterRenderingSkybox, BeforeRenderingTransparents, AfterRenderingTransparents, BeforeRenderingPostProcessing,
    }

    public partial class DisallowMultipleRendererFeature : Attribute
    {
        public extern DisallowMultipleRendererFeature(string customTitle = null);
    }

    public abstract partial class ScriptableRendererFeature : ScriptableObject
    {
        public abstract void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData);
        public abstract void Create();
    }

    public abstract partial class ScriptableRenderer
    {
        public extern void EnqueuePass(ScriptableRenderPass pass);
#if WITHOUT_RENDER_GRAPH && UNITY_6000_0_OR_NEWER
        [Obsolete] public extern RTHandle cameraColorTargetHandle { get; }
        [Obsolete] public extern RTHandle cameraDepthTargetHandle { get; }
#elif WITHOUT_RENDER_GRAPH
        public extern RTHandle cameraColorTargetHandle { get; }
        public extern RTHandle cameraDepthTargetHandle { get; }
#endif
    }

    public abstract partial class ScriptableRenderPass
    {
        public extern RenderPassEvent renderPassEvent { get; set; }
        public extern void ConfigureInput(ScriptableRenderPassInput passInput);
#if UNITY_6000_0_OR_NEWER
        public extern bool requiresIntermediateTexture { get; set; }
        public virtual extern void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData);
#endif
#if WITHOUT_RENDER_GRAPH && UNITY_6000_0_OR_NEWER
        [Obsolete] public virtual extern void Execute(ScriptableRenderContext context, ref RenderingData renderingData);
#elif WITHOUT_RENDER_GRAPH
        public abstract void Execute(ScriptableRenderContext context, ref RenderingData renderingData);
#endif
    }

    public partial struct RenderingData
    {
        public CameraData cameraData;
#if UNITY_6000_0_OR_NEWER
        public extern ref CullingResults cullResults { get; }
#else
        public CullingResults cullResults;
#endif
    }

    public partial struct CameraData
    {
#if UNITY_6000_0_OR_NEWER
        public extern ref Camera camera { get; }
        public extern ref RenderTextureDescriptor cameraTargetDescriptor { get; }
        public extern ref ScriptableRenderer renderer { get; }
        public extern ref CameraRenderType renderType { get; }
#else
        public Camera camera;
        public RenderTextureDescriptor cameraTargetDescriptor;
        public ScriptableRenderer renderer;
        public CameraRenderType renderType;
#endif
        public extern XRPass xr { get; }
        public extern Matrix4x4 GetProjectionMatrix(int viewIndex = 0);
        public extern Matrix4x4 GetViewMatrix(int viewIndex = 0);
#if WITHOUT_RENDER_GRAPH && UNITY_6000_0_OR_NEWER
        [Obsolete] public extern bool IsCameraProjectionMatrixFlipped();
#elif WITHOUT_RENDER_GRAPH
        public extern bool IsCameraProjectionMatrixFlipped();
#endif
    }

#if UNITY_6000_0_OR_NEWER
    public partial class UniversalCameraData : ContextItem
    {
        public Camera camera;
        public RenderTextureDescriptor cameraTargetDescriptor;
        public SortingCriteria defaultOpaqueSortFlags;
        public extern XRPass xr { get; }
        public extern Matrix4x4 GetProjectionMatrix(int viewIndex = 0);
        public extern Matrix4x4 GetViewMatrix(int viewIndex = 0);
    }

    public partial class UniversalLightData : ContextItem { }

    public partial class UniversalRenderingData : ContextItem
    {
        public CullingResults cullResults;
#if UNITY_6000_1_OR_NEWER
        public extern LayerMask opaqueLayerMask { get; }
        public extern LayerMask transparentLayerMask { get; }
#endif
    }

    public partial class UniversalResourceData : ContextItem
    {
        public extern TextureHandle activeColorTexture { get; }
        public extern TextureHandle activeDepthTexture { get; }
        public extern TextureHandle additionalShadowsTexture { get; }
        public extern TextureHandle[] gBuffer { get; }
        public extern TextureHandle mainShadowsTexture { get; }
        public extern TextureHandle motionVectorColor { get; }
    }

    public static partial class RenderingUtils
    {
        public static extern DrawingSettings CreateDrawingSettings(
            List<ShaderTagId> shaderTagIdList, UniversalRenderingData renderingData, UniversalCameraData cameraData, UniversalLightData lightData, SortingCriteria sortingCriteria);
    }
#endif
}

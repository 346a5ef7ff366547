#if !UNITY_6000_3_OR_NEWER || (URP_COMPATIBILITY_MODE && !UNITY_6000_4_OR_NEWER)
#define WITHOUT_RENDER_GRAPH
#endif
using System;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RendererUtils;
using UnityEngine.Rendering.Universal;
#if UNITY_6000_0_OR_NEWER
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
#endif

namespace Voxlight
{
    /// <summary>Finds the camera's surfaces and gathers their light, before forward objects are shaded.</summary>
    sealed class GatherPass : ScriptableRenderPass
    {
        static readonly ShaderTagId GBufferPass = new ShaderTagId("UniversalGBuffer");

        public CameraLight Light;
        public int Layers;

        public GatherPass() => renderPassEvent = RenderPassEvent.BeforeRenderingOpaques;

        RendererListDesc Surfaces(CullingResults visible) => new RendererListDesc(GBufferPass, visible, Light.Camera)
        {
            renderQueueRange = RenderQueueRange.opaque,
            sortingCriteria = SortingCriteria.CommonOpaque,
            layerMask = Layers,
        };

        static void DrawAndGather(CommandBuffer commands, CameraLight light, in RenderTextureDescriptor shape, RendererList renderers)
        {
            GBuffer surfaces = light.OwnGBuffer.Begin(commands, GBufferLayout.Universal, shape, light.Viewport);
            commands.DrawRendererList(renderers);
            light.Gather(commands, surfaces);
        }

#if WITHOUT_RENDER_GRAPH
        /// <summary>Here URP does not give out its G-buffer, so a deferred renderer draws a second one too.</summary>
#if UNITY_6000_0_OR_NEWER
        [Obsolete("Only for URP's compatibility mode.")]
#endif
        public override void Execute(ScriptableRenderContext context, ref RenderingData renderingData)
        {
            ref CameraData camera = ref renderingData.cameraData;
            Light.Begin(Math.Max(camera.xr.viewCount, 1), CameraLight.ViewportOf(camera.cameraTargetDescriptor));
            for (int eye = 0; eye < Light.Eyes; eye++) Light.SetEye(eye, camera.GetViewMatrix(eye), Conventions.ClipFromView(camera.GetProjectionMatrix(eye)));

            CommandBuffer commands = CommandBufferPool.Get("voxlight gather");
            DrawAndGather(commands, Light, camera.cameraTargetDescriptor, context.CreateRendererList(Surfaces(renderingData.cullResults)));
            // URP binds its targets only when it believes that they have changed.
            Light.Bind(commands, camera.renderer.cameraColorTargetHandle, camera.renderer.cameraDepthTargetHandle);
            context.ExecuteCommandBuffer(commands);
            CommandBufferPool.Release(commands);
        }
#endif

#if UNITY_6000_0_OR_NEWER
        sealed class Data
        {
            public CameraLight Light;
            public RenderTextureDescriptor Shape;
            public RendererListHandle Renderers;
            public TextureHandle Depth, First, Second, Third;
        }

        /// <summary>Keeps a deferred renderer's G-buffer for a pass, and says whether there is one.</summary>
        public static bool UseGBuffer(IUnsafeRenderGraphBuilder builder, UniversalResourceData resources)
        {
            if (!resources.gBuffer[0].IsValid()) return false;
            for (int target = 0; target < 3; target++) builder.UseTexture(resources.gBuffer[target], AccessFlags.Read);
            return true;
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            var camera = frameData.Get<UniversalCameraData>();
            var resources = frameData.Get<UniversalResourceData>();
            Light.Begin(Math.Max(camera.xr.viewCount, 1), CameraLight.ViewportOf(camera.cameraTargetDescriptor));
            for (int eye = 0; eye < Light.Eyes; eye++) Light.SetEye(eye, camera.GetViewMatrix(eye), Conventions.ClipFromView(camera.GetProjectionMatrix(eye)));

            using IUnsafeRenderGraphBuilder builder = renderGraph.AddUnsafePass("voxlight gather", out Data data);
            builder.AllowPassCulling(false);
            builder.AllowGlobalStateModification(true);
            (data.Light, data.Shape) = (Light, camera.cameraTargetDescriptor);
            if (UseGBuffer(builder, resources))
            {
                (data.Depth, data.First, data.Second, data.Third) = (resources.activeDepthTexture, resources.gBuffer[0], resources.gBuffer[1], resources.gBuffer[2]);
                builder.UseTexture(data.Depth, AccessFlags.Read);
                builder.SetRenderFunc<Data>(GatherDeferred);
            }
            else
            {
                data.Renderers = renderGraph.CreateRendererList(Surfaces(frameData.Get<UniversalRenderingData>().cullResults));
                builder.UseRendererList(data.Renderers);
                builder.SetRenderFunc<Data>(GatherForward);
            }
        }

        // Fields, since a method would become a new delegate in each frame.
        static readonly BaseRenderFunc<Data, UnsafeGraphContext> GatherForward = (data, context) =>
            DrawAndGather(CommandBufferHelpers.GetNativeCommandBuffer(context.cmd), data.Light, data.Shape, data.Renderers);

        static readonly BaseRenderFunc<Data, UnsafeGraphContext> GatherDeferred = (data, context) =>
        {
            // Accurate G-buffer Normals is the one setting that makes this target unsigned.
            bool octahedral = ((RenderTexture)data.Third).graphicsFormat == GraphicsFormat.R8G8B8A8_UNorm;
            data.Shape.msaaSamples = 1;
            data.Light.Gather(CommandBufferHelpers.GetNativeCommandBuffer(context.cmd), new GBuffer
            {
                Layout = octahedral ? GBufferLayout.UniversalOctahedral : GBufferLayout.Universal,
                Shape = data.Shape,
                Depth = data.Depth,
                First = data.First,
                Second = data.Second,
                Third = data.Third,
            });
        };
#endif
    }
}

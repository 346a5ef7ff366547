#if !UNITY_6000_3_OR_NEWER || (URP_COMPATIBILITY_MODE && !UNITY_6000_4_OR_NEWER)
#define WITHOUT_RENDER_GRAPH
#endif
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
#if UNITY_6000_0_OR_NEWER
using UnityEngine.Rendering.RenderGraphModule;
#endif

namespace Voxlight
{
    /// <summary>Adds the gathered light and fog, before URP copies the opaque picture for transparent objects unless it waits for motion vectors.</summary>
    sealed class ApplyPass : ScriptableRenderPass
    {
        readonly GatherPass gather;

        public ApplyPass(GatherPass gather) => this.gather = gather;

        /// <summary>URP draws its motion vectors just after it has copied depth, which it does after the sky at the earliest.</summary>
        public void Schedule(bool withMotion)
        {
            renderPassEvent = withMotion ? RenderPassEvent.BeforeRenderingTransparents : RenderPassEvent.AfterRenderingSkybox;
            ScriptableRenderPassInput inputs = withMotion ? ScriptableRenderPassInput.Depth | ScriptableRenderPassInput.Motion : ScriptableRenderPassInput.None;
            // The back buffer has its rows the other way up. Before Unity 6, only asking for colour keeps URP off it.
#if UNITY_6000_0_OR_NEWER
            requiresIntermediateTexture = true;
#else
            inputs |= ScriptableRenderPassInput.Color;
#endif
            ConfigureInput(inputs);
        }

        static void Apply(CommandBuffer commands, CameraLight light, RTHandle color, RTHandle depth, in MotionSource? motion)
        {
            light.GatherWithMotion(commands, motion);
            light.AddLight(commands, color, depth, unityFog: true);
            light.Remember(commands, color, color.rt != null && color.rt.bindTextureMS);
            light.AddFog(commands, color, depth);
            light.Bind(commands, color, depth);
        }

#if WITHOUT_RENDER_GRAPH
#if UNITY_6000_0_OR_NEWER
        [System.Obsolete("Only for URP's compatibility mode.")]
#endif
        public override void Execute(ScriptableRenderContext context, ref RenderingData renderingData)
        {
            ScriptableRenderer renderer = renderingData.cameraData.renderer;
            CommandBuffer commands = CommandBufferPool.Get("voxlight apply");
            Apply(commands, gather.Light, renderer.cameraColorTargetHandle, renderer.cameraDepthTargetHandle, new MotionSource { IsArray = gather.Light.Eyes > 1 });
            context.ExecuteCommandBuffer(commands);
            CommandBufferPool.Release(commands);
        }
#endif

#if UNITY_6000_0_OR_NEWER
        sealed class Data
        {
            public CameraLight Light;
            public TextureHandle Color, Depth, Motion;
        }

        public override void RecordRenderGraph(RenderGraph renderGraph, ContextContainer frameData)
        {
            var resources = frameData.Get<UniversalResourceData>();
            using IUnsafeRenderGraphBuilder builder = renderGraph.AddUnsafePass("voxlight apply", out Data data);
            (data.Light, data.Color, data.Depth) = (gather.Light, resources.activeColorTexture, resources.activeDepthTexture);
            builder.AllowGlobalStateModification(true);
            builder.UseTexture(data.Color, AccessFlags.ReadWrite);
            builder.UseTexture(data.Depth, AccessFlags.ReadWrite);
            data.Motion = renderPassEvent == RenderPassEvent.BeforeRenderingTransparents ? resources.motionVectorColor : default;
            if (data.Motion.IsValid()) builder.UseTexture(data.Motion, AccessFlags.Read);
            GatherPass.UseGBuffer(builder, resources);
            builder.SetRenderFunc(static (Data pass, UnsafeGraphContext context) =>
                Apply(CommandBufferHelpers.GetNativeCommandBuffer(context.cmd), pass.Light, pass.Color, pass.Depth, MotionOf(pass)));
        }

        static MotionSource? MotionOf(Data pass) =>
            pass.Motion.IsValid() ? new MotionSource { Texture = (RenderTargetIdentifier)pass.Motion, IsArray = pass.Light.Eyes > 1 } : (MotionSource?)null;
#endif
    }
}

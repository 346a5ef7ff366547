using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.Universal;
#if UNITY_6000_0_OR_NEWER
using UnityEngine.Rendering.RenderGraphModule;
#endif

namespace Voxlight
{
    enum RatesStep { Begin, End, Finish }

    /// <summary>Whether a pass acts without the render graph, or with it.</summary>
    enum RatesPath { Both, Direct, Graph }

    /// <summary>Turns rates on or off around one of URP's own passes, or captures and tints the picture.</summary>
    sealed class RatesPass : ScriptableRenderPass
    {
        readonly RatesStep step;
        readonly RatesPath path;
        readonly RatedDraws draws;

        public RatesPass(RatesStep step, RenderPassEvent when, RatesPath path, RatedDraws draws = default)
        {
            (this.step, renderPassEvent, this.path, this.draws) = (step, when, path, draws);
#if UNITY_6000_0_OR_NEWER
            // The screen's rows run the other way.
            requiresIntermediateTexture = true;
#endif
        }

        /// <summary>Adds passes that lie as close around URP's own as they can, to leave other features' out.</summary>
        public static void Bracket(List<RatesPass> passes, RenderPassEvent before, RenderPassEvent after, RatedDraws draws)
        {
            passes.Add(new RatesPass(RatesStep.Begin, before, RatesPath.Direct, draws));
            passes.Add(new RatesPass(RatesStep.End, after - 1, RatesPath.Direct, draws));
            // The graph runs every event below `after` first.
#if UNITY_6000_0_OR_NEWER
            passes.Add(new RatesPass(RatesStep.Begin, after - 1, RatesPath.Graph, draws));
            passes.Add(new RatesPass(RatesStep.End, after, RatesPath.Graph, draws));
#endif
        }

        void Record(CommandBuffer cmd, ShadingRates rates, int layers, RTHandle color, RTHandle depth)
        {
            if (step == RatesStep.Begin) rates.Begin(cmd, draws, layers);
            if (step == RatesStep.End) rates.End(cmd);
            if (step != RatesStep.Finish) return;
            if (rates.WantsPicture) cmd.Blit(color.nameID, rates.Capture());
            CoreUtils.SetRenderTarget(cmd, color, depth);
            rates.DrawOverlay(cmd);
        }

#if !UNITY_6000_3_OR_NEWER || URP_COMPATIBILITY_MODE && !UNITY_6000_4_OR_NEWER
#if UNITY_6000_0_OR_NEWER
        [System.Obsolete("Only for URP's compatibility mode.")]
#endif
        public override void Execute(ScriptableRenderContext context, ref RenderingData renderingData)
        {
            var rates = ShadingRates.Of(renderingData.cameraData.camera);
            if (rates == null || path == RatesPath.Graph) return;
            if (SystemInfo.graphicsUVStartsAtTop && !renderingData.cameraData.IsCameraProjectionMatrixFlipped())
            {
                rates.Refuse("The camera draws straight to the screen. Set the renderer's Intermediate Texture to Always");
                return;
            }
            var renderer = renderingData.cameraData.renderer;
            var cmd = CommandBufferPool.Get();
            Record(cmd, rates, renderingData.cameraData.camera.cullingMask, renderer.cameraColorTargetHandle, renderer.cameraDepthTargetHandle);
            context.ExecuteCommandBuffer(cmd);
            CommandBufferPool.Release(cmd);
        }
#endif

#if UNITY_6000_0_OR_NEWER
        sealed class Data
        {
            public ShadingRates Rates;
            public RatesPass Pass;
            public int Layers;
            public TextureHandle Color, Depth;
        }

        public override void RecordRenderGraph(RenderGraph graph, ContextContainer frame)
        {
            var camera = frame.Get<UniversalCameraData>().camera;
            var rates = ShadingRates.Of(camera);
            if (rates == null || path == RatesPath.Direct) return;
#if UNITY_6000_1_OR_NEWER
            // One rate is state, which lasts into URP's pass. An image is an attachment, which only that pass could declare.
            if (step != RatesStep.Finish && rates.RateOf(draws, camera.cullingMask) == null) return;
#endif
            var resources = frame.Get<UniversalResourceData>();
            using var builder = graph.AddUnsafePass<Data>("voxlight rates", out var data);
            (data.Rates, data.Pass, data.Color, data.Depth) = (rates, this, resources.activeColorTexture, resources.activeDepthTexture);
            data.Layers = camera.cullingMask;
            builder.UseTexture(data.Color, AccessFlags.ReadWrite);
            builder.UseTexture(data.Depth, AccessFlags.ReadWrite);
            builder.AllowPassCulling(false);
            builder.SetRenderFunc((Data pass, UnsafeGraphContext context) =>
                pass.Pass.Record(CommandBufferHelpers.GetNativeCommandBuffer(context.cmd), pass.Rates, pass.Layers, pass.Color, pass.Depth));
        }
#endif
    }
}

#if UNITY_6000_1_OR_NEWER
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.RenderGraphModule;
using UnityEngine.Rendering.Universal;

namespace Voxlight
{
    /// <summary>Shading rates for passes of the render graph.</summary>
    public static class RenderGraphRates
    {
        static readonly ConditionalWeakTable<RenderTexture, RTHandle> Handles = new ConditionalWeakTable<RenderTexture, RTHandle>();

        /// <summary>Puts a pass whose target has the camera's size under the camera's rates, if it has any.</summary>
        public static void UseShadingRates(this IRasterRenderGraphBuilder builder, RenderGraph graph, Camera camera)
        {
            var rates = ShadingRates.Of(camera);
            if (rates != null) builder.UseShadingRates(graph, rates, RatedDraws.Opaque, ~0);
        }

        internal static void UseShadingRates(this IRasterRenderGraphBuilder builder, RenderGraph graph, ShadingRates rates, RatedDraws draws, int layers)
        {
            if (rates.RateOf(draws, layers) is VxRate rate) builder.SetShadingRateFragmentSize(RateAttachment.FragmentSize(rate));
            else if (rates.TakesImage(draws)) UseImage(builder, graph, rates);
            else return;
            rates.NoteDrawn(draws, layers);
        }

        static void UseImage(IRasterRenderGraphBuilder builder, RenderGraph graph, ShadingRates rates)
        {
            var image = Handles.GetValue(rates.Attachment, texture => RTHandles.Alloc(texture));
            builder.SetShadingRateImageAttachment(graph.ImportShadingRateImageTexture(image));
            builder.SetShadingRateCombiner(ShadingRateCombinerStage.Fragment, ShadingRateCombiner.Override);
        }
    }

    /// <summary>Draws the feature's layers that URP's own pass leaves out, forward and under rates.</summary>
    sealed class RatesDrawPass : ScriptableRenderPass
    {
        readonly List<ShaderTagId> tags = new List<ShaderTagId>
        {
            new ShaderTagId("SRPDefaultUnlit"), new ShaderTagId("UniversalForward"), new ShaderTagId("UniversalForwardOnly"),
        };
        readonly ShadingRatesFeature feature;
        readonly bool isOpaque;

        sealed class Data
        {
            public RendererListHandle Renderers;
        }

        public RatesDrawPass(ShadingRatesFeature feature, bool isOpaque)
        {
            (this.feature, this.isOpaque) = (feature, isOpaque);
            renderPassEvent = isOpaque ? RenderPassEvent.BeforeRenderingOpaques : RenderPassEvent.BeforeRenderingTransparents;
        }

        public override void RecordRenderGraph(RenderGraph graph, ContextContainer frame)
        {
            var rendering = frame.Get<UniversalRenderingData>();
            var rates = ShadingRates.Of(frame.Get<UniversalCameraData>().camera);
            var layers = feature.DrawnLayers & ~(isOpaque ? rendering.opaqueLayerMask : rendering.transparentLayerMask);
            for (var index = 0; rates != null && index < rates.LayerRates.Length; index++)
            {
                int own = rates.LayerRates[index].Layers;
                Draw(graph, frame, rates, layers & own);
                layers &= ~own;
            }
            Draw(graph, frame, rates, layers);
        }

        void Draw(RenderGraph graph, ContextContainer frame, ShadingRates rates, int layers)
        {
            if (layers == 0) return;
            var (rendering, camera, resources) = (frame.Get<UniversalRenderingData>(), frame.Get<UniversalCameraData>(), frame.Get<UniversalResourceData>());
            var order = isOpaque ? camera.defaultOpaqueSortFlags : SortingCriteria.CommonTransparent;
            var drawing = RenderingUtils.CreateDrawingSettings(tags, rendering, camera, frame.Get<UniversalLightData>(), order);
            var filter = new FilteringSettings(isOpaque ? RenderQueueRange.opaque : RenderQueueRange.transparent, layers);

            using var builder = graph.AddRasterRenderPass<Data>("voxlight rates: draw", out var data);
            data.Renderers = graph.CreateRendererList(new RendererListParams(rendering.cullResults, drawing, filter));
            builder.UseRendererList(data.Renderers);
            builder.UseAllGlobalTextures(true);
            if (resources.mainShadowsTexture.IsValid()) builder.UseTexture(resources.mainShadowsTexture);
            if (resources.additionalShadowsTexture.IsValid()) builder.UseTexture(resources.additionalShadowsTexture);
            builder.SetRenderAttachment(resources.activeColorTexture, 0);
            builder.SetRenderAttachmentDepth(resources.activeDepthTexture);
            if (rates != null && rates.Mode == RateMode.HeadsetFoveation) builder.EnableFoveatedRasterization(camera.xr.supportsFoveatedRendering);
            if (rates != null) builder.UseShadingRates(graph, rates, isOpaque ? RatedDraws.Opaque : RatedDraws.Transparent, layers);
            builder.SetRenderFunc((Data pass, RasterGraphContext context) => context.cmd.DrawRendererList(pass.Renderers));
        }
    }
}
#endif

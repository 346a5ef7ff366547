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
            if (rates == null) return;
            rates.AppliedLayers = ~0;
            if (rates.Mode == RateMode.PerDraw) builder.SetShadingRateFragmentSize(RateAttachment.FragmentSize(rates.DrawRate));
            if (rates.Mode != RateMode.RateImage) return;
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
            var (rendering, camera, resources) = (frame.Get<UniversalRenderingData>(), frame.Get<UniversalCameraData>(), frame.Get<UniversalResourceData>());
            var layers = feature.DrawnLayers & ~(isOpaque ? rendering.opaqueLayerMask : rendering.transparentLayerMask);
            if (layers == 0) return;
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
            var rates = ShadingRates.Of(camera.camera);
            if (rates != null && rates.Mode == RateMode.HeadsetFoveation) builder.EnableFoveatedRasterization(camera.xr.supportsFoveatedRendering);
            if (rates != null) UseRates(builder, graph, camera.camera, rates, layers);
            builder.SetRenderFunc((Data pass, RasterGraphContext context) => context.cmd.DrawRendererList(pass.Renderers));
        }

        void UseRates(IRasterRenderGraphBuilder builder, RenderGraph graph, Camera camera, ShadingRates rates, int layers)
        {
            var earlier = rates.AppliedLayers;
            if (!isOpaque && rates.OwnRate(RatedDraws.Transparent) is VxRate rate) builder.SetShadingRateFragmentSize(RateAttachment.FragmentSize(rate));
            else if (isOpaque || rates.Transparents) builder.UseShadingRates(graph, camera);
            else return;
            rates.AppliedLayers = earlier | layers;
        }
    }
}
#endif

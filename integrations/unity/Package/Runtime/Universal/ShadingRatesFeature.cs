using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Voxlight
{
    /// <summary>Applies the rates of each camera that has <see cref="ShadingRates"/>.</summary>
    [DisallowMultipleRendererFeature("voxlight Shading Rates")]
    public sealed class ShadingRatesFeature : ScriptableRendererFeature
    {
#if UNITY_6000_1_OR_NEWER
        [Tooltip("The render graph puts no rate image on URP's own passes. This feature draws these layers instead, once they are off in the renderer's Opaque or Transparent Layer Mask.")]
        public LayerMask DrawnLayers;

        RatesDrawPass opaqueDraws, transparentDraws;
#endif
        List<RatesPass> opaqueSteps, transparentSteps;
        RatesPass finish;

        public override void Create()
        {
            // Deferred lighting is left out: one coarse pixel there would span the edges of objects.
            (opaqueSteps, transparentSteps) = (new List<RatesPass>(), new List<RatesPass>());
            RatesPass.Bracket(opaqueSteps, RenderPassEvent.BeforeRenderingGbuffer, RenderPassEvent.AfterRenderingGbuffer, RatedDraws.Opaque);
            RatesPass.Bracket(opaqueSteps, RenderPassEvent.BeforeRenderingOpaques, RenderPassEvent.AfterRenderingOpaques, RatedDraws.Opaque);
            RatesPass.Bracket(opaqueSteps, RenderPassEvent.BeforeRenderingSkybox, RenderPassEvent.AfterRenderingSkybox, RatedDraws.Sky);
            RatesPass.Bracket(transparentSteps, RenderPassEvent.BeforeRenderingTransparents, RenderPassEvent.AfterRenderingTransparents, RatedDraws.Transparent);
            finish = new RatesPass(RatesStep.Finish, RenderPassEvent.BeforeRenderingPostProcessing, RatesPath.Both);
#if UNITY_6000_1_OR_NEWER
            (opaqueDraws, transparentDraws) = (new RatesDrawPass(this, true), new RatesDrawPass(this, false));
#endif
        }

        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData)
        {
#if UNITY_6000_1_OR_NEWER
            // For every camera, since nothing else draws these layers.
            if (DrawnLayers != 0)
            {
                renderer.EnqueuePass(opaqueDraws);
                renderer.EnqueuePass(transparentDraws);
            }
#endif
            var rates = ShadingRates.Of(renderingData.cameraData.camera);
            if (rates == null) return;
            var target = renderingData.cameraData.cameraTargetDescriptor;
            var size = new Vector2Int(target.width, target.height);
            rates.Prepare(size, size, target.msaaSamples);
            if (rates.HasRates)
            {
                foreach (var step in opaqueSteps) renderer.EnqueuePass(step);
                if (rates.Transparents || rates.RateOf(RatedDraws.Transparent, renderingData.cameraData.camera.cullingMask) != null)
                    foreach (var step in transparentSteps) renderer.EnqueuePass(step);
            }
            if (rates.WantsPicture || rates.HasOverlay) renderer.EnqueuePass(finish);
        }
    }
}

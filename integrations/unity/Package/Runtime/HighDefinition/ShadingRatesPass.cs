using System;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight
{
    /// <summary>
    /// Draws layers forward, under the rates of a camera that has <see cref="ShadingRates"/>. HDRP
    /// puts no rates on its own passes, so take these layers out of the camera's culling mask.
    /// </summary>
    [Serializable]
    public sealed class ShadingRatesPass : DrawRenderersCustomPass
    {
        public ShadingRatesPass()
        {
            layerMask = 0;
            // HDRP's depth prepass has not drawn them.
            (overrideDepthState, depthWrite, depthCompareFunction) = (true, true, CompareFunction.LessEqual);
        }

        protected override void Execute(CustomPassContext context)
        {
            var (cmd, camera, color) = (context.cmd, context.hdCamera, context.cameraColorBuffer);
            var rates = ShadingRates.Of(camera.camera);
            if (rates == null)
            {
                base.Execute(context);
                return;
            }
            var size = new Vector2Int(camera.actualWidth, camera.actualHeight);
            var textureSize = new Vector2Int(color.rt.width, color.rt.height);
            rates.Prepare(size, textureSize, color.rt.antiAliasing);
            rates.Begin(cmd, RatedDraws.Opaque, layerMask);
            SetRenderTargetAuto(cmd);
            base.Execute(context);
            rates.End(cmd);
            // HDRP's multisampled buffers cannot be blitted.
            if (rates.WantsPicture && color.rt.antiAliasing == 1)
                cmd.Blit(color.nameID, rates.Capture(), (Vector2)size / textureSize, Vector2.zero, 0, 0);
            SetRenderTargetAuto(cmd);
            rates.DrawOverlay(cmd);
        }
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Brackets the Built-in pipeline's own passes with command buffers on the camera.</summary>
    sealed class BuiltInRates : IDisposable
    {
        const string PartialViewport = "In the Built-in pipeline, the camera must fill its target";
        static readonly Rect WholeTarget = new Rect(0, 0, 1, 1);

        readonly Camera camera;
        readonly CommandBuffer begin = Named("begin"), beginSky = Named("begin"), end = Named("end");
        readonly CommandBuffer beginTransparents = Named("begin"), capture = Named("capture"), overlay = Named("overlay");
        readonly (CameraEvent, CommandBuffer)[] hooks;
        int cameraBuffers;
        bool forcedIntoTexture;

        public BuiltInRates(Camera camera)
        {
            this.camera = camera;
            // Deferred lighting is left out: one coarse pixel there would span the edges of objects.
            hooks = new[]
            {
                (CameraEvent.BeforeGBuffer, begin), (CameraEvent.AfterGBuffer, end),
                (CameraEvent.BeforeForwardOpaque, begin), (CameraEvent.AfterForwardOpaque, end),
                (CameraEvent.BeforeSkybox, beginSky), (CameraEvent.AfterSkybox, end),
                (CameraEvent.BeforeForwardAlpha, beginTransparents), (CameraEvent.AfterForwardAlpha, end),
                (CameraEvent.AfterForwardAlpha, capture), (CameraEvent.AfterForwardAlpha, overlay),
            };
        }

        public void Record(ShadingRates rates)
        {
            foreach (var (_, commands) in hooks) commands.Clear();
            if (cameraBuffers == 0 || cameraBuffers != camera.commandBufferCount) Hook();
            if (camera.rect != WholeTarget)
            {
                rates.Refuse(PartialViewport);
                return;
            }
            var size = new Vector2Int(camera.scaledPixelWidth, camera.scaledPixelHeight);
            var multisampled = camera.allowMSAA && camera.actualRenderingPath == RenderingPath.Forward;
            var samples = !multisampled ? 1 : camera.targetTexture ? camera.targetTexture.antiAliasing : QualitySettings.antiAliasing;
            rates.Prepare(size, size, Mathf.Max(samples, 1));
            // The screen's rows run the other way.
            if (!camera.forceIntoRenderTexture && (rates.Mode == RateMode.RateImage || rates.HasOverlay))
                camera.forceIntoRenderTexture = forcedIntoTexture = true;
            rates.Begin(begin, RatedDraws.Opaque, camera.cullingMask);
            rates.End(end);
            rates.Begin(beginSky, RatedDraws.Sky, camera.cullingMask);
            rates.Begin(beginTransparents, RatedDraws.Transparent, camera.cullingMask);
            if (rates.WantsPicture) capture.Blit(BuiltinRenderTextureType.CurrentActive, rates.Capture());
            rates.DrawOverlay(overlay);
        }

        public void Dispose()
        {
            if (forcedIntoTexture) camera.forceIntoRenderTexture = false;
            foreach (var (when, commands) in hooks) camera.RemoveCommandBuffer(when, commands);
            foreach (var commands in new[] { begin, beginSky, end, beginTransparents, capture, overlay }) commands.Dispose();
        }

        /// <summary>Rates begin after other scripts' buffers and end before them, which keeps those at full rate.</summary>
        void Hook()
        {
            foreach (var (when, commands) in hooks)
            {
                camera.RemoveCommandBuffer(when, commands);
                var later = commands == end ? camera.GetCommandBuffers(when) : Array.Empty<CommandBuffer>();
                if (commands == end) camera.RemoveCommandBuffers(when);
                camera.AddCommandBuffer(when, commands);
                foreach (var other in later) camera.AddCommandBuffer(when, other);
            }
            cameraBuffers = camera.commandBufferCount;
        }

        static CommandBuffer Named(string job) => new CommandBuffer { name = $"voxlight rates: {job}" };
    }
}

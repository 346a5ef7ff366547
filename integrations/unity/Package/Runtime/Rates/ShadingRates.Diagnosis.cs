using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    // What the inspector says.
    public sealed partial class ShadingRates
    {
        const string NoDraws = "No pass draws under the rates. Choose the renderer feature's Drawn Layers, and turn them off in the renderer's Opaque Layer Mask";
        const string NoOwnPass = "An entry of Layer Rates has no effect, since no pass draws its layers alone";

        /// <summary>Says how rates reach the GPU, and everything that keeps them from full effect.</summary>
        public string Diagnose()
        {
            var unused = false;
            foreach (var entry in LayerRates) unused |= entry.Rate != VxRate.R1x1 && (entry.Layers & layersAtOwnRate) == 0;
            return unused && HasRates ? $"{Route()}\n{NoOwnPass}." : Route();
        }

        string Route()
        {
            if (!isActiveAndEnabled || viewer == null) return "Full rate: the component is not running.";
            if (Mode == RateMode.HeadsetFoveation) return "The headset's own foveation. Content, layers and the overlay do not apply.";
            if (Mode == RateMode.FullRate) return $"Full rate. {obstacle}.";
            if (AppliedLayers == 0) return $"Full rate. {NoDraws}.";
            var jobs = HasGraphicsJobs ? "\nGraphics Jobs are on, and may put draws on command lists that lack the rates." : "";
            if (Mode == RateMode.PerDraw) return $"One rate for each draw, {DrawRate}, through {RateAttachment.Route}. The device takes no rate image.{jobs}";
            var lines = $"A rate image with tiles of {target.Tile} pixels, through {RateAttachment.Route}.\n"
                + RateTarget.Obstacles(support, target.Size, target.Samples, Attachment).Trim() + jobs;
            return (Foveates || WantsPicture ? lines : lines + "\nNeither gaze nor content is in use, so every tile has full rate.").Trim();
        }

        static bool HasGraphicsJobs =>
            SystemInfo.renderingThreadingMode is not (RenderingThreadingMode.Direct or RenderingThreadingMode.SingleThreaded or RenderingThreadingMode.MultiThreaded);
    }
}

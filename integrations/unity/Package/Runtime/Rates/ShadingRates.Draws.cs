using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The parts of a frame that may each have a rate of their own.</summary>
    enum RatedDraws { Opaque, Sky, Transparent }

    // Which rate each pass gets.
    public sealed partial class ShadingRates
    {
        /// <summary>The layers that have been drawn at one of <see cref="LayerRates"/> in this frame.</summary>
        int layersAtOwnRate;

        /// <summary>The layers that have been drawn under the rates since they were last made.</summary>
        internal int AppliedLayers { get; set; }

        internal bool HasRates => Mode is RateMode.RateImage or RateMode.PerDraw;

        /// <summary>
        /// Puts the draws that follow under this frame's rates. Call it before setting their target,
        /// which has the camera's size and is a render texture.
        /// </summary>
        public void Begin(CommandBuffer cmd) => Begin(cmd, RatedDraws.Opaque, ~0);

        /// <summary>Returns to full rate.</summary>
        public void End(CommandBuffer cmd)
        {
            if (HasRates) RateAttachment.End(cmd);
        }

        /// <summary>For a pass that draws at most these layers.</summary>
        internal void Begin(CommandBuffer cmd, RatedDraws draws, int layers)
        {
            if (RateOf(draws, layers) is VxRate rate) RateAttachment.BeginPerDraw(cmd, rate);
            else if (TakesImage(draws)) target.Attachment.Begin(cmd);
            else return;
            NoteDrawn(draws, layers);
        }

        /// <summary>The one rate that such a pass has, if it has one. It is the nearest that the device offers.</summary>
        internal VxRate? RateOf(RatedDraws draws, int layers)
        {
            if (!HasRates) return null;
            var own = draws == RatedDraws.Sky ? SkyRate : LayersRate(layers) ?? (draws == RatedDraws.Transparent ? TransparentRate : VxRate.R1x1);
            if (own != VxRate.R1x1) return Rates.PerDraw(LayerLimits.Rules[0], own, offeredRates);
            return Mode == RateMode.PerDraw && IsRated(draws) ? DrawRate : (VxRate?)null;
        }

        /// <summary>Whether a pass with no one rate is under the image.</summary>
        internal bool TakesImage(RatedDraws draws) => Mode == RateMode.RateImage && IsRated(draws);

        internal void NoteDrawn(RatedDraws draws, int layers)
        {
            if (draws == RatedDraws.Sky) return;
            AppliedLayers |= layers;
            if (LayersRate(layers) != null) layersAtOwnRate |= layers;
        }

        bool IsRated(RatedDraws draws) => draws != RatedDraws.Transparent || Transparents;

        VxRate? LayersRate(int layers)
        {
            foreach (var entry in LayerRates)
                if (entry.Rate != VxRate.R1x1 && layers != 0 && (layers & ~entry.Layers) == 0) return entry.Rate;
            return null;
        }
    }
}

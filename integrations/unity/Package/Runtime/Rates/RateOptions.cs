using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>How much detail rates may give up.</summary>
    public enum RatePreset { Quality, Balanced, Performance }

    /// <summary>Where the viewer is taken to look.</summary>
    public enum GazeSource
    {
        /// <summary>Anywhere: there is no foveation.</summary>
        Off,
        /// <summary>Where the headset's eye tracker says, or ahead if it has none. Off on a monitor.</summary>
        Headset,
        /// <summary>At <see cref="ShadingRates.GazePoint"/>.</summary>
        Point,
    }

    /// <summary>What a camera's rates come from at present.</summary>
    public enum RateMode { FullRate, RateImage, PerDraw, HeadsetFoveation }

    /// <summary>One rate for each pass that draws only these layers, whatever the rate image says.</summary>
    [Serializable]
    public struct LayerRate
    {
        public LayerMask Layers;
        public VxRate Rate;
    }
}

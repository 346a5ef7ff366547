using UnityEngine;

namespace Voxlight
{
    /// <summary>Smooths one eye's fixations, follows its saccades at once, and widens when tracking is lost.</summary>
    public sealed unsafe class GazeTracker : Handle
    {
        /// <summary>A tracker that has seen nothing. In Unity's view space, straight ahead is <c>Vector3.back</c>.</summary>
        public GazeTracker(Vector3 ahead)
        {
            VxVec3 direction = ahead;
            VxTracker* tracker;
            Native.vx_tracker_create(&direction, &tracker).Check();
            Pointer = tracker;
        }

        /// <summary>Takes the direction measured some seconds after the last. Zero means that it is lost.</summary>
        public VxGaze Update(Vector3 measured, float seconds)
        {
            VxVec3 direction = measured;
            VxGaze gaze;
            Native.vx_tracker_update((VxTracker*)Pointer, &direction, seconds, &gaze).Check();
            return gaze;
        }

        private protected override void Destroy() => Native.vx_tracker_destroy((VxTracker*)Pointer);
    }

    /// <summary>Holds a frame time by varying <see cref="RateSources.Coarseness"/>.</summary>
    public sealed unsafe class Governor : Handle
    {
        /// <summary>Aims at just under a time, with a coarseness that stays within a range.</summary>
        public Governor(float targetMs, float least = 0.125f, float most = 4)
        {
            VxGovernor* governor;
            Native.vx_governor_create(targetMs, least, most, &governor).Check();
            Pointer = governor;
        }

        /// <summary>Takes the GPU time of a finished frame, and returns the coarseness for the next.</summary>
        public float Update(float frameMs)
        {
            float coarseness;
            Native.vx_governor_update((VxGovernor*)Pointer, frameMs, &coarseness).Check();
            return coarseness;
        }

        private protected override void Destroy() => Native.vx_governor_destroy((VxGovernor*)Pointer);
    }

    /// <summary>What a device's hardware rates allow.</summary>
    public static unsafe class Rates
    {
        /// <summary>All that keeps a rate image from taking full effect, one reason to a line. Empty if nothing does.</summary>
        public static string Diagnose(in VxRateSupport support, in VxRateSetup setup)
        {
            byte* text;
            fixed (VxRateSupport* device = &support)
            fixed (VxRateSetup* pass = &setup)
                Native.vx_rates_diagnose(device, pass, &text).Check();
            return Interop.Text(text);
        }

        /// <summary>The rate for a layer's draws on a device that takes no rate image.</summary>
        public static VxRate PerDraw(VxLayerRate layer, VxRate otherwise, uint supportedRates)
        {
            VxRate rate;
            Native.vx_rates_per_draw(&layer, (uint)otherwise, supportedRates, &rate).Check();
            return rate;
        }
    }
}

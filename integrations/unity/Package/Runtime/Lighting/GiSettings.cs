using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Where specular light comes from.</summary>
    public enum Reflections
    {
        /// <summary>From Unity's own reflection probes.</summary>
        Off,
        /// <summary>From the voxels.</summary>
        Blurred,
        /// <summary>On smooth surfaces, from the screen too, which also adds contact shadows. Fast quality stays blurred.</summary>
        Sharp,
    }

    /// <summary>How light is worked out. A change keeps the light, unless the voxels have to be made again.</summary>
    [Serializable]
    public struct GiSettings
    {
        public VxQuality Quality;

        [Tooltip("When meshes that have changed are voxelized again.")]
        public VxRevoxelize UpdateMode;

        [Tooltip("How pixels get their light. Rays cannot cross a wall. Cones have no noise, and leak through thin ones.")]
        public VxGather Gather;

        public Reflections Reflections;

        [Tooltip("Whether light bounces more than once.")]
        public bool Bounces;

        [Tooltip("The finest voxel in metres, or 0 for the quality's own.")]
        [Min(0)]
        public float VoxelSize;

        [Tooltip("How far from the focus geometry counts, or 0 for the whole scene.")]
        [Min(0)]
        public float Reach;

        [Tooltip("Surfels to relight in one frame, or 0 for the quality's own. More follow a change to a large scene sooner.")]
        [Min(0)]
        public int RelightBudget;

        [Tooltip("Milliseconds of GPU time for a frame, to hold by tracing fewer rays, or 0 for no limit. It needs Unity's GPU recorder.")]
        [Min(0)]
        public float TimeBudget;

        [Tooltip("Light only this box in world space, with one level of voxels that stays put.")]
        public bool FixedVolume;

        public Bounds Volume;

        [Tooltip("Keep the probe grid, which VoxlightIrradiance and VoxlightGlossy read. Fog and lit transparent materials turn it on by themselves.")]
        public bool WorldProbes;

        [Tooltip("Keep the radiance pyramid, which VoxlightCone reads.")]
        public bool Pyramid;

        /// <summary>Suits any scene in metres.</summary>
        public static GiSettings Default => new GiSettings
        {
            Quality = VxQuality.Balanced,
            UpdateMode = VxRevoxelize.Changes,
            Gather = VxGather.Rays,
            Reflections = Reflections.Sharp,
            Bounces = true,
            Volume = new Bounds(Vector3.zero, 20 * Vector3.one),
        };

        /// <summary>Scenes were stored with a third way to gather, a look-up in the probe grid for slow devices.</summary>
        internal void Upgrade()
        {
            if ((int)Gather == 2) (Gather, Quality, WorldProbes) = (VxGather.Rays, VxQuality.Low, true);
        }

        internal bool SharpensReflections =>
            Reflections == Reflections.Sharp && Gather == VxGather.Rays && Quality != VxQuality.Fast;

        internal bool Matches(in GiSettings other) => Key == other.Key;

        /// <summary>Nested, since Mono makes garbage for a tuple of more than seven.</summary>
        ((VxQuality, VxRevoxelize, VxGather, bool, bool, int, float), (float, float, Bounds?, bool, bool)) Key =>
            ((Quality, UpdateMode, Gather, Reflections == Reflections.Off, Bounces, RelightBudget, TimeBudget), (VoxelSize, Reach, FixedVolume ? Volume : (Bounds?)null, WorldProbes, Pyramid));

        internal VxSettings ToNative()
        {
            VxSettings settings = VxSettings.For(Quality);
            settings.Revoxelize = UpdateMode;
            settings.Gather = Gather;
            settings.Reflections = Reflections != Reflections.Off;
            settings.Bounces = Bounces;
            settings.Irradiance = WorldProbes;
            settings.Pyramid = Pyramid;
            settings.TimeBudget = TimeBudget;
            if (VoxelSize > 0)
            {
                settings.VoxelSize = VoxelSize;
                settings.ExactVoxelSize = true;
            }
            if (Reach > 0) settings.Reach = Reach;
            if (RelightBudget > 0) settings.RelightBudget = (uint)RelightBudget;
            if (FixedVolume)
            {
                settings.HasBounds = true;
                settings.Bounds = Volume;
                settings.MaxLevels = 1;
            }
            return settings;
        }
    }
}

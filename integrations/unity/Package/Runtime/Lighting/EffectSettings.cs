using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>A light with a soft shadow, which shaders read with VoxlightShadow.</summary>
    [Serializable]
    public struct SoftShadow
    {
        public Light Light;

        [Tooltip("In degrees for a directional light, and in metres for the others.")]
        [Min(0)]
        public float Radius;

        [Tooltip("Casts it on lit materials, in place of Unity's shadow. voxlight then shades this light itself, and only on opaque materials with a G-buffer pass.")]
        public bool OnLitMaterials;

        internal VxSizedLight ToNative()
        {
            if (Light == null || !Light.isActiveAndEnabled) return default;
            Transform pose = Light.transform;
            return Light.type == LightType.Directional
                ? new VxSizedLight { Kind = VxSizedLightKind.Distant, Direction = pose.forward, Radius = Mathf.Min(Radius * Mathf.Deg2Rad, 1.5f) }
                : new VxSizedLight { Kind = VxSizedLightKind.Sphere, Centre = pose.position, Radius = Radius };
        }
    }

    /// <summary>Air that scatters light, with shafts and shadows from the voxels.</summary>
    [Serializable]
    public sealed class FogSettings
    {
        public VxFogShape Shape = VxFogShape.None;

        [Tooltip("Extinction per metre.")]
        [Min(0)]
        public float Density = 0.02f;

        [ColorUsage(false)]
        public Color Albedo = Color.white;

        [Range(-0.95f, 0.95f)]
        public float Anisotropy = 0.3f;

        [Tooltip("Where it ends, in metres from the camera.")]
        [Min(0.01f)]
        public float Reach = 100;

        [Tooltip("Whether the sky, emitters and bounces light it too.")]
        public bool Indirect = true;

        [Tooltip("Also works the fog out at every distance, for transparent shaders that call VoxlightFogBefore.")]
        public bool AtAnyDepth;

        [Tooltip("For Height: the world y at which it has its density.")]
        public float Base;

        [Tooltip("For Height: the rise over which it thins by a factor of e.")]
        [Min(0.01f)]
        public float Falloff = 10;

        [Tooltip("For Grid: a 3D texture whose red channel multiplies the density.")]
        public Texture Grid;

        [Tooltip("For Grid: the box that the texture fills, in world space.")]
        public Bounds GridBounds = new Bounds(Vector3.zero, 10 * Vector3.one);

        internal bool IsOn => Shape != VxFogShape.None && (Shape != VxFogShape.Grid || Grid != null);

        internal VxFog ToNative() => !IsOn ? default : new VxFog
        {
            Shape = Shape,
            Density = Density,
            Albedo = Albedo.linear,
            Anisotropy = Anisotropy,
            Reach = Reach,
            Indirect = Indirect,
            AtAnyDepth = AtAnyDepth,
            Base = Base,
            Falloff = Falloff,
            Bounds = GridBounds,
        };
    }

    /// <summary>What is worked out beside indirect light. What is off costs nothing.</summary>
    [Serializable]
    public sealed class EffectSettings
    {
        [Tooltip("How far surfaces occlude, in metres, or 0 for no occlusion.")]
        [Min(0)]
        public float OcclusionRadius;

        [Tooltip("How much that occlusion darkens the diffuse light of lit materials. Traced light is occluded already, so this is for the look.")]
        [Range(0, 1)]
        public float OcclusionStrength;

        [Tooltip("The first four each get a channel of VoxlightShadow.")]
        public SoftShadow[] SoftShadows = Array.Empty<SoftShadow>();

        public FogSettings Fog = new FogSettings();

        VxSizedLight Shadow(int index) => index < SoftShadows.Length ? SoftShadows[index].ToNative() : default;

        internal VxEffects ToNative(VxQuality quality)
        {
            VxEffects effects = VxEffects.For(quality);
            effects.OcclusionRadius = OcclusionRadius;
            (effects.Shadow0, effects.Shadow1, effects.Shadow2, effects.Shadow3) = (Shadow(0), Shadow(1), Shadow(2), Shadow(3));
            effects.Fog = Fog.ToNative();
            return effects;
        }
    }

    /// <summary>What to show in place of the picture. Composite.shader knows these by number.</summary>
    public enum DebugView
    {
        None,
        Diffuse,
        Specular,
        Occlusion,
        Shadows,
        Fog,
        Normals,
        Albedo,
        /// <summary>The voxels as rays meet them, by their colour.</summary>
        Voxels,
        /// <summary>The same by their level: red for the finest.</summary>
        VoxelLevels,
    }
}

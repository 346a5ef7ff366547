using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Gives a <see cref="Gi"/> the scene's lights. Each keeps its place in the list, so that old light is kept.</summary>
    sealed class LightFollower
    {
        /// <summary>
        /// The Built-in pipeline's falloff, 1 / (1 + 25 (d / range)²), is not an inverse square. This factor on
        /// range² makes the two agree at half the range.
        /// </summary>
        const float BuiltInFalloff = 0.25f / (1 + 25 * 0.25f) / (1 - 0.0625f);

        static readonly VxLight Dark = VxLight.Point(Vector3.zero, Color.black, 1);

        readonly Gi gi;
        readonly int layers;
        readonly HashSet<Light> known = new HashSet<Light>();
        readonly List<Light> slots = new List<Light>();
        readonly Stack<int> freeSlots = new Stack<int>();
        VxLight[] lights = Array.Empty<VxLight>();

        public LightFollower(Gi gi, int layers) => (this.gi, this.layers) = (gi, layers);

        /// <summary>The greatest irradiance from a directional light.</summary>
        public float Brightest { get; private set; }

        public void Track(Light light)
        {
            if (!known.Add(light)) return;
            if (freeSlots.Count > 0) slots[freeSlots.Pop()] = light;
            else slots.Add(light);
        }

        public void Follow()
        {
            if (lights.Length < slots.Count) Array.Resize(ref lights, slots.Capacity);
            PipelineKind pipeline = Pipeline.Kind;
            Brightest = 0;
            for (int slot = 0; slot < slots.Count; slot++)
            {
                Light light = slots[slot];
                lights[slot] = Dark;
                if (light is null) continue;
                if (light == null)
                {
                    known.Remove(light);
                    slots[slot] = null;
                    freeSlots.Push(slot);
                }
                else if (light.isActiveAndEnabled && light.IsOnLayers(layers))
                {
                    lights[slot] = Read(light, pipeline);
                }
            }
            gi.SetLights(lights, slots.Count);
        }

        VxLight Read(Light light, PipelineKind pipeline)
        {
            Color intensity = Intensity(light, pipeline);
            Transform pose = light.transform;
            if (light.type == LightType.Directional)
            {
                Brightest = Mathf.Max(Brightest, intensity.maxColorComponent);
                return VxLight.Directional(pose.forward, intensity);
            }
            float range = light.range;
            if (!(range > 0)) return Dark;
            if (pipeline == PipelineKind.BuiltIn) intensity *= BuiltInFalloff * range * range;
            if (light.type == LightType.Point) return VxLight.Point(pose.position, intensity, range);
            if (light.type != LightType.Spot) return Dark;
            // HDRP keeps its inner angle elsewhere, and starts it at 0.
            float inner = pipeline == PipelineKind.HighDefinition ? 0 : Mathf.Min(light.innerSpotAngle, light.spotAngle);
            return VxLight.Spot(pose.position, pose.forward, intensity, range, inner * Mathf.Deg2Rad / 2, light.spotAngle * Mathf.Deg2Rad / 2);
        }

        /// <summary>Irradiance on a facing surface: at one metre, for a light that has a place.</summary>
        static Color Intensity(Light light, PipelineKind pipeline)
        {
            bool linear = pipeline != PipelineKind.BuiltIn || GraphicsSettings.lightsUseLinearIntensity;
            Color color = linear ? light.color.linear * light.intensity : (light.color * light.intensity).linear;
            if (light.useColorTemperature && GraphicsSettings.lightsUseColorTemperature)
            {
                color *= Mathf.CorrelatedColorTemperatureToRGB(light.colorTemperature);
            }
            // HDRP is in lux and candela. The others leave 1 / π out of their BRDF, which puts π into the light.
            return color * (light.bounceIntensity * (pipeline == PipelineKind.HighDefinition ? 1 : Mathf.PI));
        }
    }
}

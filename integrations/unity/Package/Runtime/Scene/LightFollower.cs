using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Gives a <see cref="Gi"/> the scene's lights.</summary>
    sealed class LightFollower
    {
        /// <summary>
        /// The Built-in pipeline's falloff, 1 / (1 + 25 (d / range)²), is not an inverse square. This factor on
        /// range² makes the two agree at half the range.
        /// </summary>
        const float BuiltInFalloff = 0.25f / (1 + 25 * 0.25f) / (1 - 0.0625f);

        readonly Gi gi;
        readonly int layers;
        readonly HashSet<Light> known = new HashSet<Light>();

        /// <summary>A light that is off has no identifier.</summary>
        readonly List<(Light light, GiLightId? id)> followed = new List<(Light, GiLightId?)>();

        public LightFollower(Gi gi, int layers) => (this.gi, this.layers) = (gi, layers);

        /// <summary>The greatest irradiance from a directional light.</summary>
        public float Brightest { get; private set; }

        /// <summary>The light that gives it, or null.</summary>
        public Light Sun { get; private set; }

        public void Track(Light light)
        {
            if (known.Add(light)) followed.Add((light, null));
        }

        public void Follow()
        {
            PipelineKind pipeline = Pipeline.Kind;
            (Brightest, Sun) = (0, null);
            for (int index = followed.Count - 1; index >= 0; index--)
            {
                (Light light, GiLightId? id) = followed[index];
                bool isOn = light != null && light.isActiveAndEnabled && light.IsOnLayers(layers);
                followed[index] = (light, Show(id, isOn ? Read(light, pipeline) : null));
                if (light != null) continue;
                known.Remove(light);
                followed[index] = followed[followed.Count - 1];
                followed.RemoveAt(followed.Count - 1);
            }
        }

        /// <summary>Adds, changes or removes one light, and returns its identifier.</summary>
        GiLightId? Show(GiLightId? id, VxLight? light)
        {
            if (light == null)
            {
                if (id != null) gi.RemoveLight(id.Value);
                return null;
            }
            if (id == null) return gi.AddLight(light.Value);
            gi.UpdateLight(id.Value, light.Value);
            return id;
        }

        VxLight? Read(Light light, PipelineKind pipeline)
        {
            Color intensity = Intensity(light, pipeline) * light.bounceIntensity;
            Transform pose = light.transform;
            if (light.type == LightType.Directional)
            {
                if (intensity.maxColorComponent >= Brightest) (Brightest, Sun) = (intensity.maxColorComponent, light);
                return VxLight.Directional(pose.forward, intensity);
            }
            float range = light.range;
            if (!(range > 0)) return null;
            // Only HDRP draws area lights, whose intensity is a radiance.
            if (pipeline == PipelineKind.HighDefinition && Pipeline.AreaOf?.Invoke(light) is Vector2 size)
                return size.x > 0 && size.y > 0 ? VxLight.Rectangle(pose.position, pose.rotation, size, intensity, range) : (VxLight?)null;
            if (pipeline == PipelineKind.BuiltIn) intensity *= BuiltInFalloff * range * range;
            if (light.type == LightType.Point) return VxLight.Point(pose.position, intensity, range);
            if (light.type != LightType.Spot) return null;
            (float inner, float outer) = ConeOf(light, pipeline);
            return VxLight.Spot(pose.position, pose.forward, intensity, range, inner, outer);
        }

        /// <summary>A spot's half-angles, in radians. HDRP keeps its inner angle elsewhere, and starts it at 0.</summary>
        public static (float inner, float outer) ConeOf(Light light, PipelineKind pipeline)
        {
            float inner = pipeline == PipelineKind.HighDefinition ? 0 : Mathf.Min(light.innerSpotAngle, light.spotAngle);
            return (inner * Mathf.Deg2Rad / 2, light.spotAngle * Mathf.Deg2Rad / 2);
        }

        /// <summary>Irradiance on a facing surface: at one metre, for a light that has a place.</summary>
        public static Color Intensity(Light light, PipelineKind pipeline)
        {
            bool linear = pipeline != PipelineKind.BuiltIn || GraphicsSettings.lightsUseLinearIntensity;
            Color color = linear ? light.color.linear * light.intensity : (light.color * light.intensity).linear;
            if (light.useColorTemperature && GraphicsSettings.lightsUseColorTemperature)
            {
                color *= Mathf.CorrelatedColorTemperatureToRGB(light.colorTemperature);
            }
            // HDRP is in lux and candela. The others leave 1 / π out of their BRDF, which puts π into the light.
            return color * (pipeline == PipelineKind.HighDefinition ? 1 : Mathf.PI);
        }
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// The lights whose soft shadows fall on lit materials. Unity lets nothing replace the shadow of every kind of light, so these
    /// are taken from it while a lit camera renders, and Composite.hlsl shades them from the G-buffer.
    /// </summary>
    sealed class ShadowedLights
    {
        const int Channels = 4;

        static readonly int LightsId = Shader.PropertyToID("_VoxlightShadowedLights");

        /// <summary>By channel, each with what it had before it was taken.</summary>
        readonly (Light light, Vector2 had)[] lights = new (Light, Vector2)[Channels];
        readonly Matrix4x4[] described = new Matrix4x4[Channels];

        /// <summary>The channels up to the last whose light is taken at present.</summary>
        public int Count { get; private set; }

        public void Take(SoftShadow[] shadows, float exposure)
        {
            PipelineKind pipeline = Pipeline.Kind;
            for (int channel = 0; channel < Channels; channel++)
            {
                SoftShadow shadow = channel < shadows.Length ? shadows[channel] : default;
                (lights[channel], described[channel]) = (default, default);
                if (!shadow.OnLitMaterials || !CanShade(shadow.Light, pipeline)) continue;
                described[channel] = Describe(shadow.Light, pipeline, exposure);
                (lights[channel], Count) = ((shadow.Light, Swap(shadow.Light, Vector2.zero)), channel + 1);
            }
        }

        public void GiveBack()
        {
            for (; Count > 0; Count--)
            {
                (Light light, Vector2 had) = lights[Count - 1];
                if (light != null) Swap(light, had);
            }
        }

        public void Publish(CommandBuffer commands) => commands.SetGlobalMatrixArray(LightsId, described);

        bool CanShade(Light light, PipelineKind pipeline)
        {
            if (light == null || !light.isActiveAndEnabled || light.type is not (LightType.Directional or LightType.Point or LightType.Spot)) return false;
            for (int channel = 0; channel < Count; channel++)
            {
                if (lights[channel].light == light) return false;
            }
            return pipeline != PipelineKind.HighDefinition || Pipeline.AreaOf?.Invoke(light) == null;
        }

        /// <summary>Sets how much a light shades surfaces, and returns how much it did.</summary>
        static Vector2 Swap(Light light, Vector2 strength)
        {
            if (Pipeline.Kind == PipelineKind.HighDefinition) return Pipeline.SwapLobes(light, strength);
            var had = new Vector2(light.intensity, 0);
            light.intensity = strength.x;
            return had;
        }

        /// <summary>The rows that VoxlightArrival reads.</summary>
        static Matrix4x4 Describe(Light light, PipelineKind pipeline, float exposure)
        {
            (Vector3 position, Vector3 forward) = (light.transform.position, light.transform.forward);
            Color intensity = LightFollower.Intensity(light, pipeline) * exposure;
            (float inner, float outer) = LightFollower.ConeOf(light, pipeline);
            float slope = 1 / Math.Max(Mathf.Cos(inner) - Mathf.Cos(outer), 1e-3f);
            Matrix4x4 rows = default;
            rows.SetRow(0, new Vector4(position.x, position.y, position.z, light.type == LightType.Directional ? 0 : 1));
            rows.SetRow(1, new Vector4(forward.x, forward.y, forward.z, 1 / Math.Max(light.range * light.range, 1e-8f)));
            rows.SetRow(2, new Vector4(intensity.r, intensity.g, intensity.b, 0));
            rows.SetRow(3, light.type == LightType.Spot ? new Vector4(slope, -slope * Mathf.Cos(outer), 0, 0) : new Vector4(0, 1, 0, 0));
            return rows;
        }
    }
}

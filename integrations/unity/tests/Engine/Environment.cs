using System;
using System.Linq;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum AmbientMode { Skybox, Trilight, Flat = 3 }

    public unsafe struct SphericalHarmonicsL2
    {
        fixed float terms[27];

        public float this[int rgb, int coefficient]
        {
            get => terms[9 * rgb + coefficient];
            set => terms[9 * rgb + coefficient] = value;
        }

        public void Evaluate(Vector3[] directions, Color[] results)
        {
            for (int index = 0; index < directions.Length; index++) results[index] = At(directions[index]);
        }

        public static SphericalHarmonicsL2 operator *(SphericalHarmonicsL2 lhs, float rhs)
        {
            for (int term = 0; term < 27; term++) lhs.terms[term] *= rhs;
            return lhs;
        }

        public override int GetHashCode() => (At(Vector3.up), At(Vector3.down)).GetHashCode();

        /// <summary>As ShadeSH9 reads the constants that Unity packs from it.</summary>
        internal Color At(Vector3 n) => new(Channel(0, n), Channel(1, n), Channel(2, n));

        float Channel(int c, Vector3 n) =>
            this[c, 3] * n.x + this[c, 1] * n.y + this[c, 2] * n.z + (this[c, 0] - this[c, 6])
            + this[c, 4] * n.x * n.y + this[c, 5] * n.y * n.z + 3 * this[c, 6] * n.z * n.z + this[c, 7] * n.z * n.x
            + this[c, 8] * (n.x * n.x - n.y * n.y);
    }
}

namespace UnityEngine
{
    /// <summary>A new scene's: lit by a procedural skybox, with no sun named.</summary>
    public static class RenderSettings
    {
        /// <summary>For tests: the skybox's radiance above and below the horizon.</summary>
        public static readonly Color Zenith = new(0.2f, 0.4f, 0.8f), Ground = new(0.1f, 0.1f, 0.1f);

        public static bool FailsToDrawSkybox;

        static RenderSettings() => Reset();

        public static Material skybox { get; set; }
        public static Light sun => null;
        public static AmbientMode ambientMode { get; set; }
        public static float ambientIntensity { get; set; }
        public static float reflectionIntensity { get; set; }
        public static Color ambientSkyColor { get; set; }
        public static Color ambientEquatorColor { get; set; }
        public static Color ambientGroundColor { get; set; }
        public static bool fog { get; set; }
        public static FogMode fogMode { get; set; }
        public static float fogDensity { get; set; }
        public static float fogStartDistance { get; set; }
        public static float fogEndDistance { get; set; }

        public static SphericalHarmonicsL2 ambientProbe
        {
            get
            {
                (Color above, Color below) = ambientMode == AmbientMode.Skybox && skybox != null ? (Zenith * ambientIntensity, Ground * ambientIntensity)
                    : (ambientSkyColor.linear, ambientMode == AmbientMode.Trilight ? ambientGroundColor.linear : ambientSkyColor.linear);
                var probe = new SphericalHarmonicsL2();
                for (int channel = 0; channel < 3; channel++) (probe[channel, 0], probe[channel, 1]) = ((above[channel] + below[channel]) / 2, (above[channel] - below[channel]) / 2);
                return probe;
            }
        }

        /// <summary>For tests.</summary>
        public static void Reset()
        {
            (skybox, ambientMode, ambientIntensity, reflectionIntensity) = (new Material(Shader.Find("Skybox/Procedural")), AmbientMode.Skybox, 1, 1);
            (ambientSkyColor, ambientEquatorColor, ambientGroundColor, fog, FailsToDrawSkybox) = (Color.grey, Color.grey, Color.grey, false, false);
        }

        /// <summary>The faces +x, -x, +y, -y, +z and -z, each from its top row. The sky is black once the first directional light has set.</summary>
        internal static Color[] DrawSkybox(int side)
        {
            Light light = Resources.FindObjectsOfTypeAll<Light>().FirstOrDefault(each => each.type == LightType.Directional);
            Color above = light != null && light.transform.forward.y > 0 ? Color.black : Zenith;
            return [.. from face in Enumerable.Range(0, 6)
                       from texel in Enumerable.Range(0, side * side)
                       select face == 2 || (face != 3 && texel / side < side / 2) ? above : Ground];
        }
    }
}

namespace UnityEngine.Profiling
{
    public sealed class Recorder
    {
        /// <summary>For tests: what the GPU takes over a frame's samples.</summary>
        public static long Nanoseconds;

        internal bool HasRun;

        public bool enabled { get; set; }
        public long gpuElapsedNanoseconds => enabled && HasRun ? Nanoseconds : 0;
    }

    public sealed class CustomSampler
    {
        readonly Recorder recorder = new();

        public static CustomSampler Create(string name, bool collectGpuData) => collectGpuData ? new() : throw new NotSupportedException();
        public Recorder GetRecorder() => recorder;
    }
}

namespace UnityEngine.Rendering
{
    public partial class CommandBuffer
    {
        public void BeginSample(Profiling.CustomSampler sampler) => BeginSample("timed");

        public void EndSample(Profiling.CustomSampler sampler)
        {
            EndSample("timed");
            Add(new(static (c, _) => ((Profiling.Recorder)c.Target).HasRun = true, sampler.GetRecorder()));
        }
    }
}

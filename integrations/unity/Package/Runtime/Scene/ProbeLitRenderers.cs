using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// Lights the lit materials that are in no G-buffer: transparent ones, particles, and shaders that are only
    /// forward. Each renderer gets a light probe of its own from the probe grid, for as long as a lit camera renders.
    /// </summary>
    sealed class ProbeLitRenderers : IDisposable
    {
        /// <summary>Past this many, renderers take turns. Each is sampled at the six faces of its bounds.</summary>
        const int MostEachFrame = 128, Faces = 6, Threads = 64;

        /// <summary>
        /// HDRP has one factor on its environment and on light probes. It is set to one over this, and the probes are this much
        /// brighter. A volume's blend rounds to nothing any factor that is much smaller.
        /// </summary>
        public const float HighDefinitionGain = 1 << 20;

        static float Gain => Pipeline.Kind == PipelineKind.HighDefinition ? HighDefinitionGain : 1;

        sealed class Entry
        {
            public Renderer Renderer;
            public readonly SphericalHarmonicsL2[] Light = { RenderSettings.ambientProbe * Gain };

            /// <summary>The materials to light, each with room for the properties that it had.</summary>
            public readonly List<(int index, MaterialPropertyBlock own)> Parts = new List<(int, MaterialPropertyBlock)>();

            /// <summary>The renderer's own, while it has the probe.</summary>
            public LightProbeUsage? Usage;
        }

        readonly Dictionary<Renderer, Entry> known = new Dictionary<Renderer, Entry>();
        readonly List<Entry> entries = new List<Entry>(), asked = new List<Entry>();
        readonly List<Material> materials = new List<Material>();
        readonly MaterialPropertyBlock block = new MaterialPropertyBlock();
        readonly Vector4[] boxes = new Vector4[2 * MostEachFrame];
        readonly Color[] faces = new Color[Faces * MostEachFrame];
        readonly Action<AsyncGPUReadbackRequest> onArrival;
        ComputeShader shader;
        GraphicsBuffer boxBuffer, faceBuffer;
        int next;

        public ProbeLitRenderers() => onArrival = Arrive;

        public int Count => entries.Count;

        /// <summary>Looks at a renderer's materials.</summary>
        public void Review(Renderer renderer)
        {
            known.TryGetValue(renderer, out Entry entry);
            renderer.GetSharedMaterials(materials);
            int parts = 0;
            for (int index = 0; index < materials.Count; index++)
            {
                if (!NeedsProbe(materials[index])) continue;
                if (entry == null) entries.Add(known[renderer] = entry = new Entry { Renderer = renderer });
                if (parts == entry.Parts.Count) entry.Parts.Add((index, new MaterialPropertyBlock()));
                entry.Parts[parts] = (index, entry.Parts[parts++].own);
            }
            entry?.Parts.RemoveRange(parts, entry.Parts.Count - parts);
        }

        static bool NeedsProbe(Material material)
        {
            if (material == null) return false;
            ShaderTraits traits = ShaderTraits.Of(material);
            return traits.IsLit && (material.renderQueue > MaterialLook.LastOpaqueQueue || traits.GBufferPass < 0);
        }

        /// <summary>Records the reading of their light, after the probe grid has been bound for all shaders.</summary>
        public void Sample(CommandBuffer commands)
        {
            if (asked.Count > 0) return;
            for (int index = entries.Count - 1; index >= 0; index--)
            {
                if (entries[index].Renderer != null && entries[index].Parts.Count > 0) continue;
                known.Remove(entries[index].Renderer);
                entries.RemoveAt(index);
            }
            if (entries.Count == 0) return;
            if (shader == null)
            {
                shader = Kernel.LoadOwn("Probes");
                boxBuffer = new GraphicsBuffer(GraphicsBuffer.Target.Structured, boxes.Length, 16);
                faceBuffer = new GraphicsBuffer(GraphicsBuffer.Target.Structured, faces.Length, 16);
            }
            while (asked.Count < Math.Min(entries.Count, MostEachFrame))
            {
                Entry entry = entries[next = (next + 1) % entries.Count];
                Bounds bounds = entry.Renderer.bounds;
                (boxes[2 * asked.Count], boxes[2 * asked.Count + 1]) = (bounds.center, bounds.size);
                asked.Add(entry);
            }
            commands.SetBufferData(boxBuffer, boxes, 0, 0, boxes.Length);
            commands.SetComputeBufferParam(shader, 0, ShaderIds.Boxes, boxBuffer);
            commands.SetComputeBufferParam(shader, 0, ShaderIds.Radiance, faceBuffer);
            commands.DispatchCompute(shader, 0, (Faces * asked.Count + Threads - 1) / Threads, 1, 1);
            commands.RequestAsyncReadback(faceBuffer, onArrival);
        }

        void Arrive(AsyncGPUReadbackRequest request)
        {
            if (!request.hasError && asked.Count > 0)
            {
                request.GetData<Color>().CopyTo(faces);
                for (int index = 0; index < asked.Count; index++) asked[index].Light[0] = Harmonics(Faces * index) * Gain;
            }
            asked.Clear();
        }

        /// <summary>The light that is exact along +x, -x, +y, -y, +z and -z. Unity's terms are 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y².</summary>
        SphericalHarmonicsL2 Harmonics(int first)
        {
            var light = new SphericalHarmonicsL2();
            for (int channel = 0; channel < 3; channel++)
            {
                float Mean(int axis) => (faces[first + 2 * axis][channel] + faces[first + 2 * axis + 1][channel]) / 2;
                float Slope(int axis) => faces[first + 2 * axis][channel] - Mean(axis);
                light[channel, 0] = (Mean(0) + Mean(1) + Mean(2)) / 3;
                (light[channel, 1], light[channel, 2], light[channel, 3]) = (Slope(1), Slope(2), Slope(0));
                (light[channel, 6], light[channel, 8]) = ((Mean(2) - light[channel, 0]) / 2, (Mean(0) - Mean(1)) / 2);
            }
            return light;
        }

        /// <summary>A renderer that has a probe from a script keeps it.</summary>
        public void Apply()
        {
            foreach (Entry entry in entries)
            {
                Renderer renderer = entry.Renderer;
                if (renderer == null || !renderer.enabled || renderer.lightProbeUsage == LightProbeUsage.CustomProvided) continue;
                // Materials may have gone since the review.
                renderer.GetSharedMaterials(materials);
                if (entry.Parts.Count == 0 || entry.Parts[entry.Parts.Count - 1].index >= materials.Count) continue;
                (entry.Usage, renderer.lightProbeUsage) = (renderer.lightProbeUsage, LightProbeUsage.CustomProvided);
                foreach (var (index, own) in entry.Parts)
                {
                    // A material's block hides the renderer's.
                    renderer.GetPropertyBlock(own, index);
                    if (own.isEmpty) renderer.GetPropertyBlock(block);
                    else renderer.GetPropertyBlock(block, index);
                    block.CopySHCoefficientArraysFrom(entry.Light);
                    renderer.SetPropertyBlock(block, index);
                }
            }
        }

        public void Withdraw()
        {
            foreach (Entry entry in entries)
            {
                if (entry.Usage == null || entry.Renderer == null) continue;
                (entry.Renderer.lightProbeUsage, entry.Usage) = (entry.Usage.Value, null);
                foreach (var (index, own) in entry.Parts) entry.Renderer.SetPropertyBlock(own.isEmpty ? null : own, index);
            }
        }

        public void Dispose()
        {
            asked.Clear();
            boxBuffer?.Dispose();
            faceBuffer?.Dispose();
        }
    }
}

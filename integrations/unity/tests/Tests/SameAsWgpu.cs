using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace Voxlight.Tests
{
    /// <summary>C#, the native library and the generated HLSL, against Rust and WGSL on wgpu.</summary>
    static class SameAsWgpu
    {
        static readonly Vector3 Sun = new(0.25f, -1, 0.5f), Lamp = new(-1, 1.5f, -0.5f);

        [Test]
        static void VoxelsOfASurface()
        {
            using var executor = new Executor();
            using Geometry scene = Scenes.Courtyard().ToGeometry();
            // The first has triangles of a few voxels, and the second of thousands.
            foreach (int resolution in new[] { 6, 150 })
            {
                using Job job = executor.Finish(Grids.Voxelize(executor, scene, new() { Resolution = (uint)resolution, Padding = 1 }));
                Assert.That(job.Bits.Sum(word => Convert.ToString(word, 2).Count(bit => bit == '1')) > resolution * resolution);
                Assert.That(job.Bits.SequenceEqual(Reference.Grid<uint>(0, resolution)));
            }
        }

        [Test]
        static void VoxelsAndColoursOfASolid()
        {
            using var executor = new Executor();
            using Geometry scene = Scenes.Courtyard().ToGeometry();
            var options = new VxGridOptions { Resolution = 70, Padding = 1, Fill = VxFill.Solid, Thin = true, Attributes = true };
            using Job job = executor.Finish(Grids.Voxelize(executor, scene, options));
            byte[] expected = Reference.Grid<byte>(1, 70), bits = Bytes(job.Bits), colors = Bytes(job.Colors);
            Assert.That(bits.SequenceEqual(expected[..^colors.Length]) && job.Colors.Distinct().Count() > 16);
            Assert.AtMost("greatest difference of a colour's byte", colors.Zip(expected[bits.Length..], (a, b) => Math.Abs(a - b)).Max(), 1);
        }

        [Test]
        static void Distances()
        {
            using var executor = new Executor();
            using Geometry scene = Scenes.Courtyard().ToGeometry();
            using Job job = executor.Finish(Grids.Distance(executor, scene, new() { Resolution = 40, Padding = 1 }));
            Assert.That(job.Distances.Min() < 0 && job.Distances.Max() > 1);
            Assert.AtMost("greatest difference, in metres", Differences(job.Distances, Reference.Grid<float>(2, 40)).Max(), 1e-5);
        }

        [Test]
        static void BrdfTables()
        {
            using var executor = new Executor();
            foreach ((VxTableKind kind, int number) in new[] { (VxTableKind.TermsUnity, 0), (VxTableKind.DfgUnity, 1) })
            {
                using Job job = executor.Finish(Tables.Bake(executor, new() { Kind = kind, Side = 32, Precision = VxPrecision.Float }));
                float[] texels = MemoryMarshal.Cast<Color, float>(job.Texels).ToArray();
                Assert.That(texels.Distinct().Count() > 1000);
                Assert.AtMost($"{kind}, greatest difference", Differences(texels, Reference.Table(number, 32)).Max(), 1e-4);
            }
        }

        [Test]
        static void TheSamplesOwnBrdfGivesTheDfgTable()
        {
            string source = File.ReadAllText(Path.Combine(Runner.Shaders, "../../Package/Samples~/TableLighting/OwnBrdf.compute"));
            Color[] own = OwnBrdf.Bake(new ComputeShader("own", source), 12);
            float[] dfg = Reference.Table(2, 12);
            Assert.AtMost("A and B, greatest difference", own.Select((texel, at) => Math.Max(Math.Abs(texel.r - dfg[4 * at]), Math.Abs(texel.g - dfg[4 * at + 1]))).Max(), 2e-3);
            Assert.AtMost("Lambert's albedo, greatest difference", own.Max(texel => Math.Abs(texel.b - 1)), 5e-3);
            Assert.Throws<InvalidOperationException>("no finite BRDF", () => OwnBrdf.Bake(new ComputeShader("own", source.Replace("1.0 / pi", "sqrt(nv - 0.5)")), 2));
            Assert.Throws<InvalidOperationException>("no kernel", () => OwnBrdf.Bake(new ComputeShader("own", ""), 2));
        }

        [Test]
        static void RatesFromGazeContentAndLayers()
        {
            const int width = 300, height = 188;
            var random = new Random(2);
            // Noise that grows from left to right, and two small patches of other layers.
            Color[] picture = Enumerable.Range(0, width * height)
                .Select(i => 0.5f + ((float)random.NextDouble() - 0.5f) * 0.2f * (i % width) / width).Select(grey => new Color(grey, grey, grey)).ToArray();
            uint[] mask = Enumerable.Range(0, width * height).Select(i => i / width < 30 && i % width < 120 ? 1u + (uint)(i % width / 60) : 0).ToArray();
            Matrix4x4 lens = Conventions.ClipFromView(Shot.Lens);
            var sources = new RateSources
            {
                Eyes = [new() { Width = width, Height = height, ClipFromView = lens, Gaze = new() { Direction = new Vector3(0.3f, 0.2f, -1) } }],
                EyeCount = 1,
                Acuity = VxAcuity.For(VxAcuityPreset.Quality),
                Picture = Shot.Texture(GraphicsFormat.R32G32B32A32_SFloat, picture, width),
                Content = VxContent.Default,
                LayerMask = Shot.Texture(GraphicsFormat.R32_UInt, mask, width),
                LayerRates = [new() { Rate = VxRate.R4x4 }, new() { Rate = VxRate.R2x1 }, new() { Rate = VxRate.R2x4, Pinned = true }],
                Coarseness = 0.9f,
            };
            using var executor = new Executor();
            using var rates = new RateImage(executor, width, height, 8, ~0u);
            for (int frame = 0; frame < 3; frame++) rates.Update(sources);
            using Job job = executor.Finish(rates.Read());
            Assert.That(job.Bytes.Distinct().Count() >= 5);
            Assert.That(job.Bytes.SequenceEqual(Reference.Rates(width, lens, picture, mask)));
        }

        [Test]
        static void LightByRaysWithEveryEffect() => CompareLight(LightCase.EveryEffect);

        [Test]
        static void LightByCones() => CompareLight(LightCase.Cones);

        [Test]
        static void LightOfABakedSceneFromDepthAlone() => CompareLight(LightCase.Baked);

        public static Frame WithEveryEffect(Frame frame)
        {
            VxEffects effects = VxEffects.For(VxQuality.Balanced);
            effects.OcclusionRadius = 0.75f;
            effects.Shadow0 = new() { Kind = VxSizedLightKind.Distant, Direction = Sun, Radius = 0.05f };
            effects.Shadow2 = new() { Kind = VxSizedLightKind.Sphere, Centre = Lamp, Radius = 0.1f };
            effects.Fog = effects.Fog with { Shape = VxFogShape.Height, Base = 0.5, Falloff = 2, Density = 0.125f };
            effects.EarlierExposure = 2;
            return frame with { Effects = effects, EarlierColor = frame.Normals };
        }

        static void CompareLight(LightCase which)
        {
            const int frames = 6;
            List<Part> parts = Scenes.Courtyard();
            VxSettings settings = Scenes.Settings(which == LightCase.Cones ? VxGather.Cones : VxGather.Rays) with { Irradiance = which == LightCase.EveryEffect };
            using var executor = new Executor();
            using var gi = new Gi(executor, settings);
            using var view = new View(executor);
            using Shot shot = Shot.OfCourtyard(parts);
            int[] baked = [];
            if (which == LightCase.Baked)
            {
                using Geometry still = parts.SkipLast(1).ToGeometry();
                using Job bake = executor.Finish(Gi.Bake(executor, still, settings));
                gi.SetBaked(bake.Bytes);
                Assert.That((baked = bake.Indices).SequenceEqual([0, 1, 2]));
            }
            GiInstanceId last = parts.Where((_, index) => !baked.Contains(index)).Select(part => part.AddTo(gi)).ToArray()[^1];
            gi.SetLights([VxLight.Directional(Sun, new(2, 1.75f, 1.5f)), VxLight.Spot(Lamp, -Vector3.up, new(1, 2, 3), 5, 0.5f, 1)], 2);
            gi.SetSky(new Color(0.25f, 0.375f, 0.5f));
            gi.SetExposure(0.5f);
            Frame frame = which == LightCase.EveryEffect ? WithEveryEffect(shot.Frame) : which == LightCase.Baked ? shot.Frame with { Normals = null } : shot.Frame;
            Lighting lit = default;
            for (int number = 0; number < frames; number++)
            {
                gi.SetTransform(last, Matrix4x4.Translate(Vector3.right * (number / 16f)) * parts[^1].Place);
                lit = shot.Light(executor, gi, view, 1, frame);
            }

            (string Name, RenderTexture Texture)[] results = [("diffuse", lit.Diffuse), ("specular", lit.Specular), ("occlusion", lit.Occlusion), ("shadows", lit.Shadows), ("fog", lit.Fog)];
            results = results.Where(result => result.Texture != null).ToArray();
            float[][] expected = Reference.Lighting(shot, which, frames).Select(value => (float)value).Chunk(4 * Shot.Width * Shot.Height).ToArray();
            Assert.That(expected.Length == results.Length);
            foreach (((string name, RenderTexture texture), float[] wanted) in results.Zip(expected))
            {
                // In light, the fourth channel is no part of the result.
                bool Counts(float _, int index) => index % 4 < 3 || name is not ("diffuse" or "specular");
                float[] ours = texture.Read<Half>().Select(value => (float)value).Where(Counts).ToArray(), theirs = wanted.Where(Counts).ToArray();
                Assert.That(theirs.Distinct().Count() > 100);
                Assert.AtMost($"{name}, mean difference over mean", Differences(ours, theirs).Sum() / theirs.Sum(Math.Abs), 1e-3);
            }
        }

        static byte[] Bytes<T>(T[] items) where T : struct => MemoryMarshal.AsBytes(items.AsSpan()).ToArray();

        /// <summary>A NaN on either side counts as infinite, since Max would pass over it.</summary>
        static IEnumerable<float> Differences(float[] ours, float[] theirs)
        {
            Assert.That(ours.Length == theirs.Length);
            return ours.Zip(theirs, (a, b) => float.IsNaN(a - b) ? float.PositiveInfinity : Math.Abs(a - b));
        }
    }
}

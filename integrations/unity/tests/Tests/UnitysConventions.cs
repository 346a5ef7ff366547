using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Voxlight.Tests
{
    /// <summary>Left-handed axes, clockwise faces, reversed depth and rows from the bottom up.</summary>
    static class UnitysConventions
    {
        [Test]
        static void TheProjectionGivesTheBuffersOwnDepthAndRows()
        {
            Vector3 near = new(0, 0.1f, -0.3f), far = new(0, 0.1f, -50);
            foreach (Matrix4x4 lens in new[] { Shot.Lens, Matrix4x4.Ortho(-1, 1, -1, 1, 0.3f, 50) })
                foreach (bool reversed in new[] { true, false })
                {
                    SystemInfo.usesReversedZBuffer = reversed;
                    Matrix4x4 clipFromView = Conventions.ClipFromView(lens);
                    Assert.Near(clipFromView.MultiplyPoint(near).z, reversed ? 1 : 0, 1e-5);
                    Assert.Near(clipFromView.MultiplyPoint(far).z, reversed ? 0 : 1, 1e-5);
                    // What is above the middle is in a later row.
                    Assert.That(clipFromView.MultiplyPoint(near).y < 0 && Conventions.ClipFromView(lens, reversed, false).MultiplyPoint(near).y > 0);
                }
            SystemInfo.usesReversedZBuffer = true;
        }

        /// <summary>Cones have no noise from pixel to pixel, so each convention must give the same picture.</summary>
        [Test]
        static void DepthAndRowOrderDoNotChangeTheLight()
        {
            List<Part> parts = Scenes.Courtyard();
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings(VxGather.Cones));
            using var view = new View(executor);
            parts.ForEach(part => part.AddTo(gi));
            gi.SetSky(new Color(0.5f, 0.5f, 0.5f));
            using (Shot first = Shot.OfCourtyard(parts)) first.Light(executor, gi, view, 4);

            float[] Green(Matrix4x4 lens, bool reversed, bool bottomFirst, Matrix4x4? told = null)
            {
                using Shot shot = Shot.OfCourtyard(parts, reversed, bottomFirst, lens);
                Lighting lit = gi.Gather(view, shot.Frame with { ClipFromView = told ?? shot.Frame.ClipFromView });
                executor.Flush();
                var rows = Shot.Pixels(lit.Diffuse).Select(pixel => pixel.y).Chunk(Shot.Width);
                return (bottomFirst ? rows : rows.Reverse()).SelectMany(row => row).ToArray();
            }

            foreach (Matrix4x4 lens in new[] { Shot.Lens, Matrix4x4.Ortho(-2, 2.8f, -1.2f, 1.8f, 0.3f, 50) })
            {
                float[] unitys = Green(lens, true, true);
                double Off(float[] other) => unitys.Zip(other, (a, b) => Math.Abs(a - b)).Sum() / unitys.Sum();
                double worst = new[] { Green(lens, false, true), Green(lens, true, false), Green(lens, false, false) }.Max(Off);
                Assert.AtMost("mean difference over mean", worst, 1e-3);
                Assert.That(Off(Green(lens, true, true, told: Conventions.ClipFromView(lens, true, false))) > 0.1);
                Assert.That(Off(Green(lens, true, true, told: Conventions.ClipFromView(lens, false, true))) > 0.1);
            }
        }

        [Test]
        static void AClockwiseFaceGlowsToItsFrontAndShadowsFallAlongTheSun()
        {
            // The quad stands at the origin and faces -z. The camera looks down on both of its sides.
            List<Part> parts =
            [
                Scenes.Box(new(0, -0.1f, 0), new(4, 0.2f, 4), Scenes.Black),
                new(Scenes.Quad(), Matrix4x4.Translate(Vector3.up * 0.5f), Scenes.Black, new(4, 4, 4)),
            ];
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings());
            using var view = new View(executor);
            using var shot = new Shot(parts, new(2, 2.5f, 0), Vector3.zero);
            parts.ForEach(part => part.AddTo(gi));
            var effects = new VxEffects { Shadow0 = new() { Kind = VxSizedLightKind.Distant, Direction = new Vector3(0, -1, 1), Radius = 0.01f } };
            Lighting lit = shot.Light(executor, gi, view, 4, shot.Frame with { Effects = effects });

            double OnFloor(Texture result, float z)
            {
                Vector4[] pixels = Shot.Pixels(result);
                return shot.Drawn.Where(i => (shot.Positions[i] - Vector3.forward * z).magnitude < 0.2f).Average(i => pixels[i].x);
            }

            Assert.That(OnFloor(lit.Diffuse, -0.5f) > 0.2);
            // At this resolution the screen filter carries some light across.
            Assert.AtMost("light behind, over that in front", OnFloor(lit.Diffuse, 0.5f) / OnFloor(lit.Diffuse, -0.5f), 0.3);
            Assert.That(OnFloor(lit.Shadows, -0.5f) > 0.95 && OnFloor(lit.Shadows, 0.5f) < 0.05);
        }

        [Test]
        static void TheSkyLightsFromWhereItsTexelsPoint()
        {
            const int width = 16, height = 8;
            List<Part> parts = [Scenes.Box(Vector3.zero, Vector3.one, Scenes.Black)];
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings());
            using var view = new View(executor);
            using var shot = new Shot(parts, Vector3.one * 1.2f, Vector3.zero);
            parts[0].AddTo(gi);
            // Each channel is lit from the positive half of one axis.
            gi.SetSky(width, height, Enumerable.Range(0, width * height).Select(i => Conventions.SkyDirection(i % width, i / width, width, height))
                .Select(to => new Color(to.x > 0 ? 1 : 0, to.y > 0 ? 1 : 0, to.z > 0 ? 1 : 0)).ToArray());
            Vector4[] pixels = Shot.Pixels(shot.Light(executor, gi, view, 4).Diffuse);
            foreach (Vector3 axis in new[] { Vector3.right, Vector3.up, Vector3.forward })
                Assert.Near(shot.Drawn.Where(i => Vector3.Dot(shot.Normals[i], axis) > 0.9f).Average(i => Vector3.Dot(pixels[i], axis)), 1, 0.05);
        }

        [Test]
        static void ATexturesFirstRowIsAtTheBottomAndNormalsFaceTheFront()
        {
            Color32 red = new(255, 0, 0, 255), blue = new(0, 0, 255, 255);
            using var executor = new Executor();
            using Geometry scene = new[] { new Part(Scenes.Quad(), Matrix4x4.identity, new(1, 1, 1), Texels: [.. Enumerable.Repeat(red, 8), .. Enumerable.Repeat(blue, 8)]) }.ToGeometry();
            using Job job = executor.Finish(Grids.Voxelize(executor, scene, new() { Resolution = 16, Attributes = true }));
            Assert.That(job.Colors.Length == 256 && job.Colors[4 * 16 + 8] == red && job.Colors[12 * 16 + 8] == blue);
            Assert.That(job.Normals.All(normal => normal.z < -0.99f));
        }

        [Test]
        static void RatesAreFinestWhereTheEyeLooks()
        {
            // The camera faces along +x, so its right is -z.
            Matrix4x4 worldToCamera = (Matrix4x4.LookAt(Vector3.zero, Vector3.right, Vector3.up) * Matrix4x4.Scale(new(1, 1, -1))).inverse;
            using var tracker = new GazeTracker(Vector3.back);
            VxGaze upAndRight = tracker.Update(Conventions.GazeInView(new(1, 0.4f, -0.7f), worldToCamera), 0.01f);
            using var executor = new Executor();
            using var rates = new RateImage(executor, 320, 200, 8, ~0u);
            var eye = new VxEye { Width = 320, Height = 200, ClipFromView = Conventions.ClipFromView(Shot.Lens), Gaze = upAndRight };
            rates.Update(new() { Eyes = [eye], EyeCount = 1, Acuity = VxAcuity.For(VxAcuityPreset.Performance) });
            using Job job = executor.Finish(rates.Read());
            byte[] tiles = job.Bytes;
            int[] fine = Enumerable.Range(0, tiles.Length).Where(i => tiles[i] == (byte)VxRate.R1x1).ToArray();
            Vector3 clip = Shot.Lens.MultiplyPoint(new(0.7f, 0.4f, -1));
            Assert.Near(fine.Average(i => i % 40 + 0.5), 20 + 20 * clip.x, 1.5);
            Assert.Near(fine.Average(i => i / 40 + 0.5), 12.5 + 12.5 * clip.y, 1.5);
        }
    }
}

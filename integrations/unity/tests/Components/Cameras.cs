using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight.Tests
{
    /// <summary>The Built-in adapter, and the shaders that all three pipelines share.</summary>
    static class Cameras
    {
        /// <summary>What the Standard shader leaves of a dielectric's colour for its diffuse lobe.</summary>
        const float Dielectric = 0.96f;

        [Test]
        static void TheSelfTestPasses()
        {
            using var stage = new Stage();
            foreach ((string name, Func<Outcome> check) in SelfTest.Checks)
            {
                Outcome outcome = SelfTest.Run(check);
                Console.WriteLine($"       {name}. {outcome}");
                Assert.That(outcome.Verdict == (name.Contains("rates") ? Verdict.Skipped : Verdict.Passed), name);
            }
            RenderSettings.FailsToDrawSkybox = true;
            Assert.That(CameraSelfTest.Skybox().Verdict == Verdict.Failed);
            RenderSettings.skybox = null;
            Assert.That(CameraSelfTest.Skybox().Verdict == Verdict.Skipped);
            Assert.That(VoxlightGi.Active == stage.Gi);
        }

        [Test]
        static void AnOpenFloorReflectsItsAlbedoOfTheSky()
        {
            foreach (RenderingPath path in Enum.GetValues<RenderingPath>())
            foreach ((bool reversed, bool orthographic) in new[] { (true, false), (false, false), (true, true) })
            {
                using var stage = new Stage();
                (stage.Camera.renderingPath, stage.Camera.orthographic, SystemInfo.usesReversedZBuffer) = (path, orthographic, reversed);
                Stage.Floor(new Color(0.8f, 0.4f, 0.2f));
                Color floor = stage.Render().At(Vector3.zero);
                Assert.Near(floor.r, 0.8f * Dielectric, 0.02);
                Assert.Near(floor.b, 0.2f * Dielectric, 0.01);
                Assert.That(stage.Camera.targetTexture.Resolved[^1].maxColorComponent == 0, "the sky gains nothing");
                Assert.That(stage.Camera.commandBufferCount == 0);
            }
        }

        [Test]
        static void WithMotionVectorsTheLightWaitsForThemAndIsTheSame()
        {
            foreach ((RenderingPath path, int samples, int eyes) in new[] { (RenderingPath.Forward, 4, 2), (RenderingPath.DeferredShading, 1, 1) })
            {
                using var stage = new Stage(samples, eyes);
                (stage.Camera.renderingPath, stage.Camera.Motion, stage.Gi.UseMotionVectors) = (path, new Color(0.25f, -0.125f, 0), true);
                Stage.Floor(new Color(0.8f, 0.4f, 0.2f));
                Assert.Near(stage.Render().At(Vector3.zero, eyes - 1).r, 0.8f * Dielectric, 0.02);
                Color copied = stage.Gi.World.LightFor(stage.Camera, 0, stage.Gi).Eye(eyes - 1).Motion.Pixels[^1];
                Assert.That(copied.r == 0.25f && copied.g == -0.125f);
            }
        }

        [Test]
        static void WhiteMetalReflectsAllOfTheSkyAtAnyRoughness()
        {
            using var stage = new Stage();
            Material metal = Stage.Floor(Color.white).sharedMaterial;
            metal.SetFloat("_Metallic", 1);
            (stage.Gi.Settings.Reflections, stage.Gi.Settings.Quality) = (Reflections.Sharp, VxQuality.Balanced);
            foreach (float smoothness in new[] { 0.2f, 0.9f })
            {
                metal.SetFloat("_Glossiness", smoothness);
                Assert.Near(stage.Render().Render().At(Vector3.zero).g, 1, 0.03);
            }
            EyeLight eye = stage.Gi.World.LightFor(stage.Camera, 0, stage.Gi).Eye(0);
            Assert.Near(eye.EarlierColor.Pixels[stage.PixelOf(Vector3.zero)].g, 1, 0.03);
            Assert.Near(eye.Metal.Pixels[stage.PixelOf(Vector3.zero)].a, 1, 0.01);
        }

        [Test]
        static void AnUnlitObjectHidesTheLightBehindIt()
        {
            foreach (RenderingPath path in Enum.GetValues<RenderingPath>())
            {
                using var stage = new Stage();
                stage.Camera.renderingPath = path;
                Stage.Floor(Color.white);
                Stage.Box(new(0, 0.3f, -1), 0.5f * Vector3.one, Color.white).sharedMaterial = new Material(Shader.Find("Unlit/Color"));
                Assert.That(stage.Render().At(new(0, 0.3f, -1.25f)).maxColorComponent == 0);
                Assert.That(stage.At(new(1, 0, 0)).g > 0.7f);
            }
        }

        /// <summary>A red box in the open, before a blue floor in deep shade. Each sample must take its own surface's light.</summary>
        [Test]
        static void EachSampleOfEachEyeIsLitAsItsOwnSurface()
        {
            foreach ((int samples, int eyes) in new[] { (4, 1), (1, 2), (4, 2) })
            {
                using var stage = new Stage(samples, eyes);
                stage.Look(new(0, 0.6f, -3), 5);
                Stage.Box(new(0, -0.1f, 3), new(10, 0.2f, 6), Color.blue);
                Stage.Box(new(0, 1.1f, 3), new(10, 0.2f, 6), Color.black);
                Stage.Box(new(0, 0.5f, 6), new(10, 1, 0.2f), Color.blue);
                Stage.Box(new(0.1f, 0.4f, -1.2f), 0.45f * Vector3.one, Color.red);
                Color[] drawn = stage.Render().Camera.targetTexture.Pixels;

                var surfaces = new RenderTexture(stage.Camera.targetTexture.descriptor);
                var depth = new RenderTexture(surfaces.descriptor with { depthBufferBits = 32 });
                Drawing.Fill(surfaces, default);
                Drawing.Fill(depth, Drawing.FarDepth);
                Drawing.Bind([surfaces], depth);
                stage.Camera.DrawScene(_ => true, (material, _) => [material.color]);
                var all = drawn.Zip(surfaces.Pixels, (lit, surface) => (lit, isBox: surface.r > 0.5f)).ToList();
                Assert.That(all.Count(sample => sample.isBox) > 20 * samples * eyes);
                Assert.That(all.Where(sample => sample.isBox).Min(sample => sample.lit.r) > 0.6f, "the whole box has the open sky's light");
                Assert.That(all.Where(sample => !sample.isBox).Max(sample => sample.lit.r) == 0, "nothing else is red");
                UnityEngine.Object.DestroyImmediate(surfaces);
                UnityEngine.Object.DestroyImmediate(depth);
            }
        }

        [Test]
        static void AForwardCameraDrawsItsOwnLevelOfDetailAndNothingOutOfView()
        {
            using var stage = new Stage();
            MeshRenderer fine = Stage.Box(Vector3.zero, Vector3.one, Color.red), coarse = Stage.Box(Vector3.zero, 1.2f * Vector3.one, Color.blue);
            var group = new GameObject("group").AddComponent<LODGroup>();
            group.SetLODs([new LOD(0.2f, [fine]), new LOD(0.01f, [coarse])]);
            foreach (Renderer level in new[] { fine, coarse }) level.transform.SetParent(group.transform, true);
            new GameObject("distant camera").AddComponent<Camera>().transform.position = 30 * Vector3.back;
            MeshRenderer behind = Stage.Box(new(0, 1, -5), Vector3.one, Color.black);
            Assert.That(stage.Render().At(new(0, 0, -0.5f)) is { r: > 0.5f, b: 0 } && coarse.isVisible);
            Assert.That((fine.Draws, coarse.Draws, behind.Draws) == (1, 0, 0));
        }

        [Test]
        static void OcclusionDarkensLitMaterialsByItsStrength()
        {
            using var stage = new Stage();
            Stage.Floor(Color.white);
            Stage.Box(new(-0.6f, 1, 0), new(0.4f, 2, 4), Color.white);
            stage.Gi.Effects.OcclusionRadius = 1;
            Vector3 corner = new(-0.2f, 0, 0), open = new(1.2f, 0, 0);
            (float plain, float plainOpen) = (stage.Render(4).At(corner).g, stage.At(open).g);
            stage.Gi.Effects.OcclusionStrength = 1;
            Assert.That(stage.Render().At(corner).g < 0.85f * plain && stage.At(open).g > 0.95f * plainOpen);
        }

        [Test]
        static void ATimeBudgetIsHeldByTheProfilersTimes()
        {
            using var stage = new Stage();
            Stage.Floor(Color.white);
            (stage.Gi.Settings.Quality, stage.Gi.Settings.TimeBudget, UnityEngine.Profiling.Recorder.Nanoseconds) = (VxQuality.Low, 2, 1_000_000);
            Assert.That(stage.Render(4).Gi.Stats.Effort == 1);
            UnityEngine.Profiling.Recorder.Nanoseconds = 8_000_000;
            Assert.That(stage.Render(30).Gi.Stats.Effort < 0.7f && stage.At(Vector3.zero).g > 0.9f);
        }

        [Test]
        static void ACloudFromAGridHidesWhatIsBehindIt()
        {
            using var stage = new Stage();
            stage.Look(new(0, 0, -3), 0);
            Stage.Box(new(0, 0, 2), new(9, 9, 0.2f), Color.white);
            float clear = stage.Render().At(Vector3.zero).g;
            var cloud = new GameObject("cloud").AddComponent<Samples.Clouds>();
            Stage.Box(Vector3.zero, 1.5f * Vector3.one, Color.white).transform.SetParent(cloud.transform, true);
            (cloud.Resolution, cloud.Softness, stage.Gi.Effects.Fog.Albedo, stage.Gi.Effects.Fog.Indirect, stage.Gi.Effects.Fog.Reach) = (16, 0.25f, Color.black, false, 6);
            cloud.Send("Start");
            Assert.Near(stage.Render().At(Vector3.zero).g / clear, Math.Exp(-1.25), 0.06);
            Assert.Near(stage.At(new(1.5f, 0, 0)).g / clear, 1, 0.03);
            UnityEngine.Object.DestroyImmediate(stage.Gi.Effects.Fog.Grid);
        }

        [Test]
        static void FogDimsByDistance()
        {
            using var stage = new Stage();
            stage.Look(new(0, 0, -3), 0);
            Stage.Box(new(0, 0, 0.1f), new(2, 2, 0.2f), Color.white);
            float clear = stage.Render().At(Vector3.zero).g;

            (RenderSettings.fog, RenderSettings.fogDensity, RenderSettings.fogStartDistance, RenderSettings.fogEndDistance) = (true, 0.2f, 1, 6);
            foreach ((FogMode mode, double through) in new[] { (FogMode.Linear, 0.6), (FogMode.Exponential, Math.Exp(-0.6)), (FogMode.ExponentialSquared, Math.Exp(-0.36)) })
            {
                RenderSettings.fogMode = mode;
                Assert.Near(stage.Render().At(Vector3.zero).g / clear, through, 0.01);
            }

            RenderSettings.fog = false;
            FogSettings fog = stage.Gi.Effects.Fog;
            (fog.Shape, fog.Density, fog.Albedo, fog.Reach, fog.Indirect, stage.Camera.backgroundColor) = (VxFogShape.Uniform, 0.2f, Color.black, 5, false, Color.white);
            Assert.Near(stage.Render().At(Vector3.zero).g / clear, Math.Exp(-0.6), 0.02);
            Assert.Near(stage.At(new(1.5f, 0, 0)).g, Math.Exp(-1), 0.03);
        }

        [Test]
        static void DebugViewsShowWhatTheyName()
        {
            using var stage = new Stage();
            Stage.Floor(new Color(0.5f, 0.25f, 0.5f));
            Stage.Box(new(-1, 1.5f, 0), new(1.2f, 0.2f, 1.2f), Color.white);
            var sun = new GameObject("sun").AddComponent<Light>();
            (sun.type, sun.transform.rotation) = (LightType.Directional, Quaternion.AngleAxis(90, Vector3.right));
            stage.Gi.Effects.SoftShadows = [default, new SoftShadow { Light = sun, Radius = 1 }];
            stage.Gi.Effects.OcclusionRadius = 0.5f;
            Color Shown(DebugView view, float x)
            {
                stage.Gi.DebugView = view;
                return stage.Render().At(new(x, 0, 0));
            }
            Assert.That(Shown(DebugView.Shadows, -1).g < 0.05f && stage.At(new(1, 0, 0)).g > 0.95f, "the second channel has the plate's shadow");
            Assert.Near(Shown(DebugView.Occlusion, 1).r, 1, 0.02);
            Assert.Near(Shown(DebugView.Normals, 1).g, 1, 0.01);
            Assert.Near(Shown(DebugView.Albedo, 1).g, 0.25f * Dielectric + 0.04f, 0.01);
            Color voxel = Shown(DebugView.Voxels, 1);
            Assert.That(voxel.r > 0.3f && voxel.g < 0.7f * voxel.r, $"the voxels, {voxel}, have the floor's colour");
        }

        [Test]
        static void ShaderGraphFunctionsFindAPointsLight()
        {
            using var stage = new Stage();
            Stage.Floor(Color.black);
            Stage.Box(new(-1.5f, 0.8f, 0), new(2.6f, 0.2f, 3), Color.black);
            (stage.Gi.Sky.Color, stage.Gi.Settings.WorldProbes) = (new Color(3, 3, 3), true);
            // A sun that is bright enough to change the exposure, and lights only the floor's underside.
            var sun = new GameObject("sun").AddComponent<Light>();
            (sun.type, sun.intensity, sun.transform.rotation) = (LightType.Directional, 100, Quaternion.AngleAxis(-90, Vector3.right));
            stage.Look(new(0, 0.5f, -2.5f), 10);
            stage.Render(4);
            Assert.That(stage.Gi.World.Exposure < 0.1f);

            using var results = new GraphicsBuffer(GraphicsBuffer.Target.Structured, 2, 16);
            var nodes = new ComputeShader("nodes", """
                #pragma kernel Nodes HAND_WRITTEN
                #include "ShaderGraph.hlsl"
                #include "ShaderGraphWorld.hlsl"
                RWStructuredBuffer<float4> results;
                [numthreads(1, 1, 1)]
                void Nodes()
                {
                    float3 open, shaded, anywhere, lobe, mirrored, roofed, up = float3(0, 1, 0);
                    VoxlightIndirect_float(float3(1.3, 0, 0), open);
                    VoxlightIndirect_float(float3(-1.3, 0, 0), shaded);
                    VoxlightIrradiance_float(float3(3, 0, 3), up, anywhere);
                    VoxlightTerms_float(float3(0, 0, 0), float3(1, 1, 1), 0.5, up, up, up, lobe);
                    results[0] = float4(open.g, shaded.g, anywhere.g, lobe.g);
                    VoxlightGlossy_float(float3(3, 0, 3), up, up, 0.0, mirrored);
                    VoxlightGlossy_float(float3(-1.5, 0, 0), up, up, 0.0, roofed);
                    results[1] = float4(mirrored.g, roofed.g, 0, 0);
                }
                """);
            using var commands = new CommandBuffer();
            commands.SetComputeBufferParam(nodes, 0, Shader.PropertyToID("results"), results);
            commands.DispatchCompute(nodes, 0, 1, 1, 1);
            Graphics.ExecuteCommandBuffer(commands);
            var values = new float[8];
            results.GetData(values);
            Assert.Near(values[0], 3, 0.3);
            Assert.That(values[1] < values[0] / 2, $"{values[1]} under the roof is under half of that");
            Assert.Near(values[2], 3, 0.4);
            Assert.Near(values[4], 3, 0.1);
            Assert.That(values[5] < 1, $"{values[5]} is a mirror's view of the black roof");
            // At the peak, D is 1 / (π α²) and the visibility a quarter.
            Assert.Near(values[3], 1 / (4 * Math.PI * 0.0625), 0.01);
        }

        [Test]
        static void AProjectInGammaSpaceIsToldOnce()
        {
            using var stage = new Stage();
            QualitySettings.activeColorSpace = ColorSpace.Gamma;
            stage.Update(3);
            stage.Camera.Render();
            Assert.That(StandIn.Log is [string said] && said.Contains("Linear"));
            QualitySettings.activeColorSpace = ColorSpace.Linear;
            stage.Update(1);
            Assert.That(stage.Gi.Problem == null && stage.Gi.World != null);
        }
    }
}

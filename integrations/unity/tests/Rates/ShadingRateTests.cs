using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.XR;

namespace Voxlight.Tests
{
    /// <summary>The component on a Built-in camera. Rows count from the bottom, as the viewport does.</summary>
    static class ShadingRateTests
    {
        const int R1x1 = 0, R2x2 = 5, R4x4 = 10;

        /// <summary>A camera of 16 by 12 tiles, 90° high, that notes the rates at each event.</summary>
        sealed class Rig : IDisposable
        {
            public readonly Camera Camera = new GameObject("camera").AddComponent<Camera>();
            public readonly ShadingRates Rates;
            public readonly Dictionary<CameraEvent, (byte[][] Image, int DrawRate)> Seen = new();
            readonly int resourcesBefore;

            public Rig(int tier, int eyes = 1, int samples = 1)
            {
                // The first draw would make this one, which stays.
                _ = Texture2D.whiteTexture;
                (RateHardware.Tier, resourcesBefore) = (tier, StandIn.LiveResources);
                (Camera.fieldOfView, Camera.backgroundColor) = (90, Color.grey);
                Resize(256, 192, eyes, samples);
                Camera.AfterEvent = when => Seen[when] = (RateHardware.Image, RateHardware.DrawRate);
                Rates = Camera.gameObject.AddComponent<ShadingRates>();
                Rates.FollowContent = false;
            }

            public byte[][] Image => Seen[CameraEvent.BeforeForwardOpaque].Image;

            public void Resize(int width, int height, int eyes = 1, int samples = 1)
            {
                UnityEngine.Object.DestroyImmediate(Camera.targetTexture);
                Camera.targetTexture = new(new(width, height, GraphicsFormat.R32G32B32A32_SFloat, 0) { volumeDepth = eyes, msaaSamples = samples });
            }

            public void Frames(int count = 1)
            {
                for (int frame = 0; frame < count; frame++)
                {
                    Time.frameCount++;
                    Rates.Send("LateUpdate");
                    Camera.Render();
                    Assert.That(RateHardware.IsAtFullRate);
                }
            }

            /// <summary>The rate at a point of the viewport.</summary>
            public int At(float x, float y) => Image[(int)(y * Image.Length)][(int)(x * Image[0].Length)];

            public int Count(int rate) => Image.Sum(row => row.Count(code => code == rate));

            public void Dispose()
            {
                UnityEngine.Object.DestroyImmediate(Camera.targetTexture);
                StandIn.EmptyScene();
                StandIn.EndFrame();
                (RateHardware.Tier, RateHardware.IgnoresRates, SystemInfo.graphicsDeviceType) = (0, false, GraphicsDeviceType.Direct3D12);
                InputDevices.Tracker.Features.Clear();
                Assert.That(Camera.commandBufferCount == 0 && !Camera.forceIntoRenderTexture);
                Assert.That(StandIn.LiveResources == resourcesBefore);
            }
        }

        static Renderer Cube(int layer, Vector3 position, float side)
        {
            GameObject cube = GameObject.CreatePrimitive(PrimitiveType.Cube);
            (cube.layer, cube.transform.position, cube.transform.localScale) = (layer, position, Vector3.one * side);
            return cube.GetComponent<Renderer>();
        }

        [Test]
        static void FullRateLiesWhereTheGazePointsAndOnlyOpaquePassesAreCoarse()
        {
            using var rig = new Rig(2);
            rig.Camera.transform.rotation = Quaternion.AngleAxis(70, new(1, 2, 0));
            (rig.Camera.renderingPath, rig.Rates.Gaze, rig.Rates.GazePoint) = (RenderingPath.DeferredShading, GazeSource.Point, new(0.7f, 0.8f));
            rig.Frames();
            Assert.That((rig.At(0.7f, 0.8f), rig.At(0.3f, 0.8f), rig.At(0.7f, 0.2f)) == (R1x1, R4x4, R4x4));
            CameraEvent[] Coarse() => [.. rig.Seen.Where(each => each.Value.Image != null).Select(each => each.Key).OrderBy(when => when)];
            Assert.That(Coarse().SequenceEqual([CameraEvent.BeforeGBuffer, CameraEvent.BeforeForwardOpaque, CameraEvent.BeforeSkybox]));
            Assert.That(rig.Rates.Diagnose() == $"A rate image with tiles of 16 pixels, through {RateAttachment.Route}." && StandIn.Log.Count == 0);

            int balanced = rig.Count(R4x4);
            (rig.Rates.Preset, rig.Rates.Transparents) = (RatePreset.Quality, true);
            rig.Frames();
            Assert.That(rig.Count(R4x4) < balanced && Coarse().Contains(CameraEvent.BeforeForwardAlpha));
        }

        [Test]
        static void TheSkyAndTransparentsMayHaveRatesOfTheirOwn()
        {
            foreach ((int samples, int sky) in new[] { (1, R4x4), (4, R2x2) })
            {
                using var rig = new Rig(2, samples: samples);
                (rig.Rates.SkyRate, rig.Rates.TransparentRate) = (VxRate.R4x4, VxRate.R2x2);
                rig.Frames();
                Assert.That(rig.Seen[CameraEvent.BeforeSkybox] == (null, sky) && rig.Seen[CameraEvent.BeforeForwardAlpha] == (null, R2x2));
                Assert.That(rig.Seen[CameraEvent.BeforeForwardOpaque] is { Image: not null, DrawRate: R1x1 });
            }
        }

        [Test]
        static void ALayerHasItsOwnRateWhereItIsDrawnAlone()
        {
            const int scenery = 1 << 8, smoke = 1 << 9;
            using var rig = new Rig(2);
            rig.Rates.LayerRates = [new() { Layers = scenery | smoke, Rate = VxRate.R2x2 }];
            rig.Frames();
            Assert.That(rig.Seen[CameraEvent.BeforeForwardOpaque] is { Image: not null, DrawRate: R1x1 } && rig.Rates.Diagnose().Contains("Layer Rates"));
            rig.Camera.cullingMask = smoke;
            rig.Frames();
            Assert.That(rig.Seen[CameraEvent.BeforeForwardOpaque] == (null, R2x2) && rig.Seen[CameraEvent.BeforeForwardAlpha] == (null, R2x2));
            Assert.That(rig.Seen[CameraEvent.BeforeSkybox].Image != null && !rig.Rates.Diagnose().Contains("Layer Rates"));
        }

        [Test]
        static void OtherScriptsBuffersStayAtFullRate()
        {
            using var rig = new Rig(2);
            rig.Rates.Gaze = GazeSource.Point;
            rig.Frames();
            var (other, found) = (new CommandBuffer(), new List<bool>());
            other.Add(new(static (c, _) => ((List<bool>)c.Target).Add(RateHardware.IsAtFullRate), found));
            CameraEvent[] events = [CameraEvent.BeforeForwardOpaque, CameraEvent.AfterForwardOpaque];
            foreach (CameraEvent when in events) rig.Camera.AddCommandBuffer(when, other);
            rig.Frames();
            foreach (CameraEvent when in events) rig.Camera.RemoveCommandBuffer(when, other);
            Assert.That(rig.Image != null && found.SequenceEqual([true, true]));
        }

        [Test]
        static void AHeadsetsGazeIsFollowedFromEitherKindOfTrackerAndWidensWhenLost()
        {
            using var rig = new Rig(2, eyes: 2);
            // The head is turned in tracking space, and the rig again in the world. The eyes look 25° to its right.
            rig.Camera.transform.rotation = Quaternion.AngleAxis(-100, Vector3.up);
            InputDevices.Head.Features["CenterEyeRotation"] = Quaternion.AngleAxis(40, Vector3.up);
            InputDevices.Head.Features["CenterEyePosition"] = new Vector3(1, 2, 3);
            Quaternion gaze = Quaternion.AngleAxis(65, Vector3.up);
            foreach ((string usage, object value) in new (string, object)[] { ("gazeRotation", gaze), ("EyesData", new Eyes(new Vector3(1, 2, 3) + gaze * Vector3.forward)) })
            {
                InputDevices.Tracker.Features.Clear();
                InputDevices.Tracker.Features[usage] = value;
                rig.Frames();
                // Each eye's projection is off centre, and has its own sharp spot.
                Assert.That((rig.At(0.625f, 0.5f), rig.At(0.725f, 0.5f), rig.At(0.35f, 0.5f)) == (R1x1, R1x1, R4x4));
            }
            InputDevices.Tracker.Features["IsTracked"] = false;
            rig.Frames(15);
            Assert.That((rig.At(0.725f, 0.5f), rig.At(0.35f, 0.5f)) == (R1x1, R1x1) && rig.Count(R4x4) > 0);
        }

        [Test]
        static void LayersLimitTheTilesThatTheirRenderersTouch()
        {
            using var rig = new Rig(2);
            (rig.Rates.Gaze, rig.Rates.GazePoint, rig.Rates.FullRateLayers, rig.Rates.HalfRateLayers) = (GazeSource.Point, new(0, 0), 1 << 8, 1 << 9);
            // At a depth of 6 the view is 16 by 12, so a unit is a tile.
            Renderer fine = Cube(8, new(4.5f, 3.5f, 6), 0.5f);
            Cube(9, new(4.5f, 3.5f, 6), 1.5f);
            Cube(0, new(4.5f, -3.5f, 6), 0.5f);
            rig.Frames();
            Assert.That((rig.Image[9][12], rig.Image[9][13], rig.Image[2][12]) == (R1x1, R2x2, R4x4));

            UnityEngine.Object.DestroyImmediate(fine.gameObject);
            rig.Rates.AddLimitedRenderer(Cube(8, new(4.5f, -3.5f, 6), 0.5f));
            rig.Frames();
            Assert.That((rig.Image[9][12], rig.Image[2][12]) == (R2x2, R1x1));
        }

        [Test]
        static void ContentKeepsDetailSharpAndFollowsATurn()
        {
            using var rig = new Rig(2);
            rig.Rates.FollowContent = true;
            // Stripes on the world's +z, in the upper half of the view. They are painted before the capture.
            rig.Camera.AfterEvent += when =>
            {
                if (when != CameraEvent.AfterSkybox) return;
                bool Striped(int pixel) => rig.Camera.ViewportPointToRay(new(pixel % 256 / 256f, pixel / 256 / 192f)).direction is { y: > 0.2f, x: > -0.15f and < 0.15f };
                rig.Camera.targetTexture.Pixels = [.. Enumerable.Range(0, 256 * 192).Select(pixel => Striped(pixel) && (pixel + pixel / 256) % 2 == 0 ? Color.white : Color.grey)];
            };
            rig.Frames(2);
            Assert.That((rig.At(0.5f, 0.7f), rig.At(0.5f, 0.3f), rig.At(0.28f, 0.7f)) == (R1x1, R4x4, R4x4));
            rig.Camera.transform.rotation = Quaternion.AngleAxis(30, Vector3.up);
            rig.Frames();
            Assert.That((rig.At(0.5f, 0.7f), rig.At(0.28f, 0.7f)) == (R4x4, R1x1));
        }

        [Test]
        static void TierOneTakesARateForEachDrawWithinTheLimitsInView()
        {
            using var rig = new Rig(1);
            (rig.Rates.RatePerDraw, rig.Rates.HalfRateLayers) = (VxRate.R4x4, 1 << 9);
            Renderer limited = Cube(9, new(0, 0, 6), 1);
            rig.Frames();
            Assert.That(rig.Seen[CameraEvent.BeforeForwardOpaque] == (null, R2x2) && rig.Rates.Mode == RateMode.PerDraw);
            limited.enabled = false;
            rig.Frames();
            Assert.That(rig.Seen[CameraEvent.BeforeForwardOpaque] == (null, R4x4));
        }

        [Test]
        static void WithNoRatesItSaysSoOnceAndTheOverlayStillShowsThem()
        {
            foreach (GraphicsDeviceType api in new[] { GraphicsDeviceType.Direct3D11, GraphicsDeviceType.Direct3D12 })
            {
                SystemInfo.graphicsDeviceType = api;
                using var rig = new Rig(api == GraphicsDeviceType.Direct3D11 ? 2 : 0);
                (rig.Rates.Gaze, rig.Rates.GazePoint, rig.Rates.Overlay) = (GazeSource.Point, new(0.25f, 0.25f), true);
                rig.Frames(2);
                Assert.That(rig.Seen.Values.All(seen => seen == (null, R1x1)) && rig.Rates.Mode == RateMode.FullRate);
                Assert.That(StandIn.Log.Single().Contains("hardware rates") && rig.Rates.Diagnose().StartsWith("Full rate."));
                Color[] picture = rig.Camera.targetTexture.Pixels;
                (Color sharp, Color coarse) = (picture[48 * 256 + 64], picture[144 * 256 + 64]);
                Assert.That(sharp.r > 2 * sharp.b && coarse.b > 2 * coarse.r);
                Assert.That(RatesSelfTest.OneDraw().Verdict == Verdict.Skipped && RatesSelfTest.ThroughCamera().Verdict == Verdict.Skipped);
            }
        }

        [Test]
        static void MultisamplingAResizeAndALostDeviceEachGetANewImage()
        {
            using var rig = new Rig(2, samples: 4);
            rig.Rates.Gaze = GazeSource.Point;
            rig.Frames();
            Assert.That(rig.At(0, 0) == R2x2 && rig.Rates.Diagnose().Contains("multisampling: with 4 samples"));
            foreach ((int width, int height, int columns, int rows) in new[] { (1, 1, 1, 1), (17, 9, 2, 1), (321, 181, 21, 12) })
            {
                rig.Resize(width, height);
                rig.Frames();
                Assert.That((rig.Image[0].Length, rig.Image.Length, rig.Image[height / 32][width / 32]) == (columns, rows, R1x1));
            }
#if UNITY_6000_1_OR_NEWER
            rig.Rates.Attachment.Release();
#else
            Assert.That(RatePlugin.Images.Count == 1);
            RatePlugin.Images.Clear();
#endif
            rig.Frames();
            Assert.That(rig.At(0, 0) == R4x4 && StandIn.Log.Count == 0);
        }

        [Test]
        static void AStandaloneHeadsetFoveatesByItselfAtThePresetsLevel()
        {
            using var rig = new Rig(2, eyes: 2);
            XRDisplaySubsystem display = XRDisplaySubsystem.Only;
            (Application.isMobilePlatform, SystemInfo.foveatedRenderingCaps, GraphicsSettings.currentRenderPipeline) = (true, FoveatedRenderingCaps.FoveationImage, new());
            rig.Rates.Preset = RatePreset.Performance;
            rig.Frames();
            (Application.isMobilePlatform, SystemInfo.foveatedRenderingCaps, GraphicsSettings.currentRenderPipeline) = (false, FoveatedRenderingCaps.None, null);
            Assert.That(rig.Rates.Mode == RateMode.HeadsetFoveation && rig.Image == null);
            Assert.That((display.foveatedRenderingLevel, display.foveatedRenderingFlags) == (1, XRDisplaySubsystem.FoveatedRenderingFlags.GazeAllowed));
            rig.Rates.enabled = false;
            Assert.That(display.foveatedRenderingLevel == 0);
        }

        [Test]
        static void LateFramesMakeRatesCoarser()
        {
            using var rig = new Rig(2);
            (rig.Rates.Gaze, rig.Rates.Preset) = (GazeSource.Point, RatePreset.Quality);
            rig.Frames();
            int before = rig.Count(R4x4);
            (rig.Rates.TargetMilliseconds, FrameTimingManager.Milliseconds) = (10, 15);
            rig.Frames(4);
            Assert.That(rig.Count(R4x4) > before);
        }

        [Test]
        static void TheSelfTestTellsRatesThatTakeEffectFromThoseThatDoNot()
        {
            foreach (int tier in new[] { 1, 2 })
            {
                using var rig = new Rig(tier);
                foreach (Func<Outcome> check in new[] { RatesSelfTest.OneDraw, RatesSelfTest.ThroughCamera })
                {
                    RateHardware.IgnoresRates = false;
                    Outcome outcome = check();
                    Assert.That(outcome.Verdict == Verdict.Passed, outcome.Report);
                    RateHardware.IgnoresRates = true;
                    outcome = check();
                    Assert.That(outcome.Verdict == Verdict.Failed && outcome.Report.Contains(", 0 were shaded coarsely"), outcome.Report);
                }
            }
        }

        [Test]
        static void AFrameMakesNoGarbage()
        {
            using var rig = new Rig(2);
            (rig.Rates.Gaze, rig.Rates.FollowContent, rig.Rates.FullRateLayers, rig.Rates.TargetMilliseconds) = (GazeSource.Point, true, 1 << 8, 10);
            Cube(8, new(0, 0, 6), 1);
            rig.Frames(3);
            Action frame = (Action)rig.Rates.LateUpdate + rig.Rates.OnPreCull;
            (long Bytes, double Milliseconds) Batch()
            {
                const int frames = 200;
                (long bytes, long start) = (GC.GetAllocatedBytesForCurrentThread(), Stopwatch.GetTimestamp());
                for (int count = 0; count < frames; count++) frame();
                return (GC.GetAllocatedBytesForCurrentThread() - bytes, Stopwatch.GetElapsedTime(start).TotalMilliseconds / frames);
            }
            // The best of several, since a collection in the background moves the counter too.
            StandIn.DropCommands = true;
            (long garbage, double milliseconds) = Enumerable.Range(0, 5).Min(_ => Batch());
            StandIn.DropCommands = false;
            Console.WriteLine($"       milliseconds a frame: {milliseconds:G2}");
            Assert.AtMost("bytes of garbage", garbage, 0);
        }
    }
}

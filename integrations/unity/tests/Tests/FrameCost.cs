using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight.Tests
{
    static class FrameCost
    {
        /// <summary>
        /// A hundred instances of which ten move, a moving camera and light, every effect, shader globals and a rate image.
        /// The time is printed, not judged. It covers the C# and the native library, with the stand-in's cheap recording.
        /// </summary>
        [Test]
        static void AFrameMakesNoGarbage()
        {
            // A new world gives back most of its list of fragments once, after 18 frames.
            const int warmUp = 20, frames = 21;
            List<Part> parts = Scenes.Courtyard();
            using Shot shot = Shot.OfCourtyard(parts);
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings() with { Irradiance = true });
            using var view = new View(executor);
            using var rates = new RateImage(executor, Shot.Width, Shot.Height, 8, ~0u);
            using var commands = new CommandBuffer();
            parts.ForEach(part => part.AddTo(gi));
            MeshData cube = Scenes.Cube();
            (GiMeshId mesh, GiMeshId posed, GiMaterialId material) = (gi.AddMesh(cube), gi.AddMesh(cube), gi.AddMaterial(VxMaterial.Default));
            Matrix4x4 Place(int i, int frame) => Matrix4x4.TRS(new(i % 10 * 0.3f - 1.5f, 0.2f + frame * 0.01f, i / 10 * 0.3f - 1.5f), Quaternion.identity, Vector3.one * 0.1f);
            GiInstanceId[] instances = Enumerable.Range(0, 100).Select(i => gi.AddInstance(i == 99 ? posed : mesh, material, Place(i, 0))).ToArray();
            var lights = new VxLight[1];
            Frame frame = SameAsWgpu.WithEveryEffect(shot.Frame);
            var eye = new VxEye { Width = Shot.Width, Height = Shot.Height, ClipFromView = frame.ClipFromView, Gaze = new() { Direction = Vector3.back } };
            var sources = new RateSources { Eyes = [eye], EyeCount = 1, Acuity = VxAcuity.For(VxAcuityPreset.Balanced), Picture = frame.Normals, Content = VxContent.Default };

            var (milliseconds, garbage) = (new List<double>(), 0L);
            for (int number = 0; number < warmUp + frames; number++)
            {
                var places = Enumerable.Range(0, 10).Select(i => Place(9 * i, number)).ToArray();
                (long allocated, double start) = (GC.GetAllocatedBytesForCurrentThread(), ThreadMilliseconds());
                for (int i = 0; i < places.Length; i++) gi.SetTransform(instances[9 * i], places[i]);
                gi.UpdateMesh(posed, cube);
                lights[0] = VxLight.Point(new(0, 1, number * 0.01f), Scenes.Grey);
                gi.SetLights(lights, 1);
                frame.CameraToWorld.m03 += 0.001f;
                gi.Update(shot.Eye);
                gi.Gather(view, frame);
                rates.Update(sources);
                commands.Clear();
                executor.Record(commands);
                gi.SetShaderGlobals(commands);
                (double took, long made) = (ThreadMilliseconds() - start, GC.GetAllocatedBytesForCurrentThread() - allocated);
                Graphics.ExecuteCommandBuffer(commands);
                StandIn.EndFrame();
                if (number < warmUp) continue;
                milliseconds.Add(took);
                garbage += made;
            }
            milliseconds.Sort();
            Console.WriteLine($"       CPU time of a frame: median {milliseconds[frames / 2]:F3} ms, greatest {milliseconds[^1]:F3} ms, for {commands.Calls} calls of Unity's");
            Assert.AtMost("bytes of garbage", garbage, 0);
        }

        static double ThreadMilliseconds()
        {
            const int threadClock = 3;
            clock_gettime(threadClock, out Time time);
            return time.Seconds * 1e3 + time.Nanoseconds / 1e6;
        }

        record struct Time(long Seconds, long Nanoseconds);

        [DllImport("libc")] static extern int clock_gettime(int clock, out Time time);
    }
}

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight.Tests
{
    /// <summary>The life of resources and commands, and what goes wrong.</summary>
    static class Executing
    {
        static readonly VxRecipe SmallTable = new() { Kind = VxTableKind.Dfg, Side = 4, Precision = VxPrecision.Float };

        [Test]
        static void WhatIsFreedOutlivesItsCommandsAndNothingLeaks()
        {
            List<Part> parts = Scenes.Courtyard();
            using Shot shot = Shot.OfCourtyard(parts);
            using Geometry scene = parts.ToGeometry();
            int before = StandIn.LiveResources;
            using var executor = new Executor();
            using var commands = new CommandBuffer();
            using (var gi = new Gi(executor, Scenes.Settings()))
            using (var view = new View(executor))
            using (new RateImage(executor, 64, 64, 8, ~0u))
            using (Job unfinished = Gi.Bake(executor, scene, Scenes.Settings()))
            using (Grids.Voxelize(executor, scene, new() { Resolution = 8 }))
            {
                unfinished.Poll();
                parts.ForEach(part => part.AddTo(gi));
                gi.Update(shot.Eye);
                gi.Gather(view, shot.Frame);
            }
            executor.Record(commands);
            StandIn.EndFrame();
            Assert.That(StandIn.LiveResources > before + 40);
            Graphics.ExecuteCommandBuffer(commands);
            StandIn.EndFrame();
            // The fence's buffer is left.
            Assert.That(StandIn.LiveResources == before + 1);
            Tables.Texture(executor, SmallTable);
            executor.Dispose();
            Assert.That(StandIn.LiveResources == before && ((RenderTexture)shot.Frame.Depth).IsCreated());
        }

        [Test]
        static void FramesGiveTheSameLightHoweverTheyAreRecorded()
        {
            List<Part> parts = Scenes.Courtyard();
            using Shot shot = Shot.OfCourtyard(parts);

            Half[] Light(int framesToABuffer)
            {
                using var executor = new Executor();
                using var gi = new Gi(executor, Scenes.Settings());
                using var view = new View(executor);
                gi.SetSky(new Color(1, 1, 1));
                var (buffers, lit) = (new List<CommandBuffer>(), default(Lighting));
                for (int frame = 1; frame <= 4; frame++)
                {
                    // The pools grow, and are copied, as the parts come.
                    parts[frame - 1].AddTo(gi);
                    gi.Update(shot.Eye);
                    lit = gi.Gather(view, shot.Frame);
                    if (frame % framesToABuffer != 0) continue;
                    buffers.Add(new());
                    executor.Record(buffers[^1]);
                }
                buffers.ForEach(Graphics.ExecuteCommandBuffer);
                return lit.Diffuse.Read<Half>();
            }

            Half[] eachApart = Light(1);
            Assert.That(eachApart.Distinct().Count() > 100 && eachApart.SequenceEqual(Light(4)));
        }

        [Test]
        static void AMeshLargerThanOneUploadArrivesWhole()
        {
            var (mesh, quad) = (new MeshData(), Scenes.Quad());
            for (int i = 0; i < 160 * 160; i++)
            {
                mesh.Indices.AddRange(quad.Indices.Select(index => 4 * i + index));
                mesh.Positions.AddRange(quad.Positions.Select(corner => corner * 0.5f + new Vector3(i % 160, i / 160, 0)));
            }
            using var executor = new Executor();
            using Geometry scene = new[] { new Part(mesh, Matrix4x4.identity, Scenes.Grey) }.ToGeometry();
            using Job job = executor.Finish(Grids.Voxelize(executor, scene, new() { VoxelSize = 1 }));
            Assert.That(job.Bits.Length == 5 * 160 && job.Bits.All(word => word == ~0u));
        }

        [Test]
        static void AVolumeIsEditedAskedAndMeshed()
        {
            using var executor = new Executor();
            using var volume = new VoxelVolume(executor, new() { Dims = new Vector3Int(40, 40, 40), Origin = Vector3.one * -2, VoxelSize = 0.1 }, 0.5);
            using Geometry cube = new[] { Scenes.Box(Vector3.zero, Vector3.one, Scenes.Grey) }.ToGeometry();
            using var stamp = new Stamp(executor, cube);
            VxRegion region = volume.Add(VxShape.Sphere(Vector3.zero, 1.5));
            using Job meshing = executor.Finish(volume.Mesh(region, smooth: true));
            volume.Carve(stamp, Vector3.right * 1.25f);
            volume.Carve(VxShape.Box(Vector3.up * 1.5f, new(0.5f, 0.3f, 0.3f), Quaternion.AngleAxis(90, Vector3.forward)));
            using Job probing = volume.Probe([Vector3.zero, Vector3.right], 2);
            VxSweep Toward(Vector3 from, double radius = 0) => new() { Start = from * 3, Direction = -from, Length = 2.5, Radius = radius };
            using Job sweeping = volume.Sweep([Toward(Vector3.right), Toward(Vector3.up), Toward(Vector3.back, 0.25), Toward(Vector3.one * 9)], 4);
            volume.Dispose();

            Assert.That(executor.Finish(probing).Probes is [{ Occupied: true }, { Occupied: false }]);
            VxHit[] hits = executor.Finish(sweeping).Hits;
            foreach ((VxHit hit, double distance) in hits.Zip([2.25, 2, 1.25])) Assert.Near(hit.Distance, distance, 0.02);
            Assert.That(!hits[3].Found);
            // Clockwise from outside, as Unity draws them, the faces enclose a positive volume.
            Vector3[] points = meshing.Positions;
            double enclosed = meshing.Indices.Chunk(3).Sum(face => Vector3.Dot(points[face[0]], Vector3.Cross(points[face[1]], points[face[2]]))) / 6.0;
            Assert.Near(enclosed, 4 / 3.0 * Math.PI * Math.Pow(1.5, 3), 0.2);
        }

        [Test]
        static void TheOverlayAndTheVoxelsAreDrawnToUnitysTextures()
        {
            List<Part> parts = Scenes.Courtyard();
            using Shot shot = Shot.OfCourtyard(parts);
            RenderTexture target = Shot.Texture(GraphicsFormat.R16G16B16A16_SFloat, new long[Shot.Width * Shot.Height]);
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings());
            using var view = new View(executor);
            parts.ForEach(part => part.AddTo(gi));
            gi.Update(shot.Eye);
            gi.DrawVoxels(view, shot.Frame, target);
            executor.Flush();
            Vector4[] pixels = Shot.Pixels(target);
            bool OnTheRedWall(int i) => Math.Abs(shot.Positions[i].x + 1.8f) < 0.01f;
            Assert.That(shot.Drawn.Where(OnTheRedWall).Average(i => pixels[i].x > 2 * pixels[i].z ? 1 : 0) > 0.9);

            using var rates = new RateImage(executor, Shot.Width, Shot.Height, 8, ~0u);
            rates.Overlay(Shot.Texture(GraphicsFormat.R32G32B32A32_SFloat, Enumerable.Repeat(Scenes.Grey, pixels.Length).ToArray()), target);
            executor.Flush();
            Assert.That(Shot.Pixels(target).All(fullRate => fullRate.x > 1 && fullRate.z < 0.4f));
        }

        [Test]
        static void TheIncludesReadWhatIsBoundForAllShaders()
        {
            var shader = new ComputeShader("includes", File.ReadAllText(Path.Combine(Runner.Shaders, "Includes.compute")));
            using var results = new GraphicsBuffer(GraphicsBuffer.Target.Raw, 8, 4);
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings() with { Irradiance = true, Pyramid = true });
            Scenes.Box(new(100, -0.1f, 0), new(4, 0.2f, 4), Scenes.Black).AddTo(gi);
            Scenes.Box(new(98, 1, 0), new(0.2f, 2, 0.2f), Scenes.Black).AddTo(gi);
            gi.SetSky(new Color(2, 2, 2));

            float[] Run(Action<CommandBuffer> bind)
            {
                using var commands = new CommandBuffer();
                Tables.SetShaderGlobals(executor, commands);
                bind(commands);
                executor.Record(commands);
                commands.SetComputeBufferParam(shader, 0, Shader.PropertyToID("results"), results);
                commands.DispatchCompute(shader, 0, 1, 1, 1);
                Graphics.ExecuteCommandBuffer(commands);
                var values = new float[8];
                results.GetData(values);
                return values;
            }

            Assert.That(Run(commands => Gi.ClearShaderGlobals(executor, commands)) is [0, 0, 1, 1, ..]);
            for (int frame = 0; frame < 4; frame++) gi.Update(new(100, 1, 0));
            float[] lit = Run(gi.SetShaderGlobals);
            Assert.Near(lit[0], 2, 0.2);
            Assert.That(lit[1] < 0.8 && lit[2] > 0.9 && lit[3] < 0.1);
            // GGX at its peak, Schlick's weight, and a mirror's reflection, which is all f0.
            Assert.Near(lit[4], 1 / (Math.PI * Math.Pow(0.5, 4)), 0.05);
            Assert.Near(lit[5], Math.Pow(0.5, 5), 0.001);
            Assert.Near(lit[6], 1, 0.01);
            gi.Reset();
            Assert.That(Run(gi.SetShaderGlobals) is [0, 0, ..]);
        }

        [Test]
        static void AKernelFromAnotherBuildIsRefused()
        {
            DirectoryInfo folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()));
            File.WriteAllText(Path.Combine(folder.CreateSubdirectory("VoxlightKernels").FullName, "brdf_bake_dfg.compute"), "#pragma kernel voxlight_00000000");
            StandIn.ResourceFolders.Insert(0, folder.FullName);
            try
            {
                using var executor = new Executor();
                using Job job = Tables.Bake(executor, SmallTable);
                Assert.Throws<InvalidOperationException>("same build", executor.Flush);
            }
            finally
            {
                StandIn.ResourceFolders.RemoveAt(0);
                folder.Delete(true);
            }
        }

        [Test]
        static void AJobThatCannotFinishSaysSo()
        {
            using var executor = new Executor();
            using Job dropped = Tables.Bake(executor, SmallTable);
            executor.Record(new CommandBuffer());
            Assert.Throws<InvalidOperationException>("not executed", () => executor.Finish(dropped));
            Assert.Throws<VoxlightException>("not done", () => _ = dropped.Texels);

            using Job lost = Tables.Bake(executor, SmallTable);
            StandIn.FailReadbacks = true;
            try
            {
                Assert.Throws<VoxlightException>("could not read", () => executor.Finish(lost));
            }
            finally
            {
                StandIn.FailReadbacks = false;
            }
            using Job later = executor.Finish(Tables.Bake(executor, SmallTable));
            Assert.That(later.Texels.Length == 16);
        }

        [Test]
        static void BadInputIsAnExceptionThatNamesIt()
        {
            using var executor = new Executor();
            using var gi = new Gi(executor, Scenes.Settings());
            using var view = new View(executor);
            MeshData ragged = Scenes.Quad(), broken = Scenes.Quad();
            ragged.Uvs.RemoveAt(0);
            broken.Indices[0] = -1;
            Assert.Throws<ArgumentException>("as many as its positions", () => gi.AddMesh(ragged));
            Assert.Throws<VoxlightException>("uses vertex", () => gi.AddMesh(broken));
            Assert.Throws<VoxlightException>("removed", () => gi.RemoveInstance(default));
            Assert.Throws<VoxlightException>("unknown enum", () => gi.SetLights([new() { Kind = (VxLightKind)9 }], 1));
            Assert.Throws<VoxlightException>("", () => gi.SetBaked([1, 2, 3]));
            Assert.Throws<ArgumentException>("does not have 2", () => gi.SetLights(new VxLight[1], 2));
            Assert.Throws<ArgumentException>("does not have 4", () => new TexelImage(2, 2, new Color32[3]));
            Assert.Throws<ArgumentException>("depth texture", () => gi.Gather(view, default));
            var layers = new RenderTexture(new(8, 8, GraphicsFormat.R32_SFloat, 0) { dimension = TextureDimension.Tex2DArray });
            Assert.Throws<ArgumentException>("must be a Tex2D", () => gi.Gather(view, new() { Depth = layers }));
            gi.Dispose();
            Assert.Throws<ObjectDisposedException>("Gi", gi.Reset);
            executor.Dispose();
            Assert.Throws<ObjectDisposedException>("Executor", executor.Flush);
        }

        [Test]
        static void RatesAreDiagnosedAndSteered()
        {
            var setup = new VxRateSetup { TargetWidth = 64, TargetHeight = 64, ImageWidth = 4, ImageHeight = 4, Tile = 16, IsR8Uint = true, Combiner = VxCombiner.Replace, Samples = 1 };
            var support = new VxRateSupport { Tier = VxTier.Image, LeastTile = 16, GreatestTile = 16 };
            Assert.That(Rates.Diagnose(support, setup) == "");
            Assert.That(Rates.Diagnose(support, setup with { IsR8Uint = false, ImageWidth = 3 }).Split('\n') is [['f', ..], var size] && size.Contains("3×4"));
            Assert.That(Rates.PerDraw(new() { Rate = VxRate.R4x4, Pinned = true }, VxRate.R1x1, 1 << (int)VxRate.R2x2) == VxRate.R2x2);
            using var governor = new Governor(10);
            Assert.That(governor.Update(15) is > 1 and var coarser && governor.Update(5) < coarser);
        }
    }
}

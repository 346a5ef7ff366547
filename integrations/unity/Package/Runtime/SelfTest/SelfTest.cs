using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Checks that voxlight works on this device and in this project, against results that are known in advance.</summary>
    public static class SelfTest
    {
        /// <summary>Each waits for the GPU. Those with a camera make the scene's own light start afresh.</summary>
        public static IEnumerable<(string name, Func<Outcome> check)> Checks
        {
            get
            {
                yield return ("Device and native library", Device);
                yield return ("BRDF table", Table);
                yield return ("Voxelizing an imported mesh", Voxelizing);
                yield return ("Edits and queries", Queries);
                yield return ("Indirect light", () => CameraSelfTest.Light(RenderingPath.Forward, 1));
                yield return ("Indirect light with MSAA", () => CameraSelfTest.Light(RenderingPath.Forward, 4));
                if (Pipeline.Kind == PipelineKind.BuiltIn) yield return ("Indirect light, deferred", () => CameraSelfTest.Light(RenderingPath.DeferredShading, 1));
                yield return ("Light from the scene's sky", CameraSelfTest.Skybox);
                yield return ("Shading rates on one draw", RatesSelfTest.OneDraw);
                yield return ("Shading rates through a camera", RatesSelfTest.ThroughCamera);
            }
        }

        /// <summary>Runs a check. An exception is a failure, and its message the report.</summary>
        public static Outcome Run(Func<Outcome> check)
        {
            try
            {
                return check();
            }
            catch (Exception error)
            {
                return Outcome.Failed($"{error.GetType().Name}: {error.Message}");
            }
        }

        static Outcome Device()
        {
            if (VoxlightGi.Obstacle is string obstacle) return Outcome.Failed(obstacle);
            new Executor().Dispose();
            return Outcome.Of(true, $"Unity {Application.unityVersion}, {Pipeline.Kind}, {SystemInfo.graphicsDeviceType} on {SystemInfo.graphicsDeviceName}");
        }

        static Outcome Table()
        {
            const int side = 32;
            using var executor = new Executor();
            using Job job = executor.Finish(Tables.Bake(executor, new VxRecipe { Kind = VxTableKind.Dfg, Side = side, Precision = VxPrecision.Float }));
            Color[] texels = job.Texels;
            // Seen head on, a mirror reflects all the light, and GGX at its roughest 1 - ln 2 of it.
            float smooth = texels[side - 1].a, rough = texels[side * side - 1].a;
            return Outcome.Of(Mathf.Abs(smooth - 1) < 0.005f && Mathf.Abs(rough - 0.32f) < 0.02f, $"a smooth lobe reflects {smooth:F3} (1 is right), and a rough one {rough:F3} (about 0.32)");
        }

        static Outcome Voxelizing()
        {
            Mesh mesh = ImportedBox.Make();
            using Geometry box = RendererGeometry.Of(mesh, Matrix4x4.Scale(new Vector3(4, 2, 1)));
            UnityEngine.Object.DestroyImmediate(mesh);
            using var executor = new Executor();
            using Job job = executor.Finish(Grids.Voxelize(executor, box, new VxGridOptions { Resolution = 16, Padding = 2, Fill = VxFill.Inside }));
            int count = job.Bits.Sum(word => Convert.ToString(word, 2).Count(bit => bit == '1'));
            return Outcome.Of(count == 16 * 8 * 4, $"a box of 16 x 8 x 4 fills {count} voxels");
        }

        static Outcome Queries()
        {
            using var executor = new Executor();
            using var volume = new VoxelVolume(executor, new VxGridLayout { Dims = new Vector3Int(32, 32, 32), Origin = Vector3.zero, VoxelSize = 0.125 }, 0.25);
            volume.Add(VxShape.Sphere(new Vector3(2, 2, 2), 1.5f));
            volume.Carve(VxShape.Sphere(new Vector3(2, 3.5f, 2), 1));
            var down = new VxSweep { Start = new Vector3(2, 5, 2), Direction = Vector3.down, Length = 10 };
            using Job job = executor.Finish(volume.Sweep(new[] { down }, 1));
            VxHit hit = job.Hits[0];
            return Outcome.Of(hit.Found && Math.Abs(hit.Distance - 2.5) < 0.03, $"a ray meets the floor of a crater after {hit.Distance:F3} m (2.5 is right)");
        }
    }
}

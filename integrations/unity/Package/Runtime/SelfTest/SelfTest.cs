using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Checks that voxlight works on this device and in this project, against results that are known in advance.</summary>
    public static class SelfTest
    {
        /// <summary>Gives what it measured, or what went wrong.</summary>
        public delegate bool Check(out string report);

        /// <summary>Each waits for the GPU. Those with a camera make the scene's own light start afresh.</summary>
        public static IEnumerable<(string name, Check check)> Checks
        {
            get
            {
                yield return ("Device and native library", Device);
                yield return ("BRDF table", Table);
                yield return ("Voxelizing", Voxelizing);
                yield return ("Edits and queries", Queries);
                yield return ("Indirect light", (out string report) => CameraSelfTest.Run(RenderingPath.Forward, 1, out report));
                yield return ("Indirect light with MSAA", (out string report) => CameraSelfTest.Run(RenderingPath.Forward, 4, out report));
                if (Pipeline.Kind == PipelineKind.BuiltIn)
                {
                    yield return ("Indirect light, deferred", (out string report) => CameraSelfTest.Run(RenderingPath.DeferredShading, 1, out report));
                }
            }
        }

        /// <summary>Runs a check. An exception is a failure, and its message the report.</summary>
        public static bool Run(Check check, out string report)
        {
            try
            {
                return check(out report);
            }
            catch (Exception error)
            {
                report = $"{error.GetType().Name}: {error.Message}";
                return false;
            }
        }

        static bool Device(out string report)
        {
            report = VoxlightGi.Obstacle;
            if (report != null) return false;
            new Executor().Dispose();
            report = $"Unity {Application.unityVersion}, {Pipeline.Kind}, {SystemInfo.graphicsDeviceType} on {SystemInfo.graphicsDeviceName}";
            return true;
        }

        static bool Table(out string report)
        {
            const int side = 32;
            using var executor = new Executor();
            using Job job = executor.Finish(Tables.Bake(executor, new VxRecipe { Kind = VxTableKind.Dfg, Side = side, Precision = VxPrecision.Float }));
            Color[] texels = job.Texels;
            // Seen head on, a mirror reflects all the light, and GGX at its roughest 1 - ln 2 of it.
            float smooth = texels[side - 1].a, rough = texels[side * side - 1].a;
            report = $"a smooth lobe reflects {smooth:F3} (1 is right), and a rough one {rough:F3} (about 0.32)";
            return Mathf.Abs(smooth - 1) < 0.005f && Mathf.Abs(rough - 0.32f) < 0.02f;
        }

        static bool Voxelizing(out string report)
        {
            GameObject cube = GameObject.CreatePrimitive(PrimitiveType.Cube);
            Mesh mesh = cube.GetComponent<MeshFilter>().sharedMesh;
            UnityEngine.Object.DestroyImmediate(cube);
            using var executor = new Executor();
            using Geometry box = RendererGeometry.Of(mesh, Matrix4x4.Scale(new Vector3(4, 2, 1)));
            using Job job = executor.Finish(Grids.Voxelize(executor, box, new VxGridOptions { Resolution = 16, Padding = 2, Fill = VxFill.Inside }));
            int count = job.Bits.Sum(word => Convert.ToString(word, 2).Count(bit => bit == '1'));
            report = $"a box of 16 x 8 x 4 fills {count} voxels";
            return count == 16 * 8 * 4;
        }

        static bool Queries(out string report)
        {
            using var executor = new Executor();
            using var volume = new Volume(executor, new VxGridLayout { Dims = new Vector3Int(32, 32, 32), Origin = Vector3.zero, VoxelSize = 0.125 }, 0.25);
            volume.Add(VxShape.Sphere(new Vector3(2, 2, 2), 1.5f));
            volume.Carve(VxShape.Sphere(new Vector3(2, 3.5f, 2), 1));
            var down = new VxSweep { Start = new Vector3(2, 5, 2), Direction = Vector3.down, Length = 10 };
            using Job job = executor.Finish(volume.Sweep(new[] { down }, 1));
            VxHit hit = job.Hits[0];
            report = $"a ray meets the floor of a crater after {hit.Distance:F3} m (2.5 is right)";
            return hit.Found && Math.Abs(hit.Distance - 2.5) < 0.03;
        }
    }
}

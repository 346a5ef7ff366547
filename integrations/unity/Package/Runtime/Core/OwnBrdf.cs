using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Bakes what a BRDF of your own reflects of uniform light, from a compute shader that includes OwnBrdf.hlsl.</summary>
    public static class OwnBrdf
    {
        /// <summary>A table is one dispatch, which must end before a driver gives up on it.</summary>
        public const int MostSide = 256;

        const string Entry = "VoxlightBakeBrdf";
        const int Tile = 8;

        /// <summary>Why a shader cannot be baked, or null.</summary>
        public static string Obstacle(ComputeShader shader) =>
            shader.HasKernel(Entry) ? null : $"{shader.name}.compute did not compile, or has no kernel {Entry}. See the package's OwnBrdf.hlsl.";

        /// <summary>Rows of perceptual roughness and columns of n·v, in which texel i holds (i + ½) / side. It waits for the GPU.</summary>
        public static Color[] Bake(ComputeShader shader, int side)
        {
            if (side < 2 || side > MostSide) throw new ArgumentOutOfRangeException(nameof(side), $"The table must have 2 to {MostSide} texels on a side.");
            if (Obstacle(shader) is string obstacle) throw new InvalidOperationException(obstacle);
            int kernel = shader.FindKernel(Entry), groups = (side + Tile - 1) / Tile;
            Kernel.RequireRunnable(shader, kernel);
            var texels = new Color[side * side];
            using var table = new GraphicsBuffer(GraphicsBuffer.Target.Structured, texels.Length, 16);
            using var commands = new CommandBuffer { name = "voxlight own BRDF" };
            commands.SetComputeVectorParam(shader, Shader.PropertyToID("_VoxlightTableSize"), new Vector4(side, 0, 0, 0));
            commands.SetComputeBufferParam(shader, kernel, Shader.PropertyToID("_VoxlightTable"), table);
            commands.DispatchCompute(shader, kernel, groups, groups, 1);
            Graphics.ExecuteCommandBuffer(commands);
            var values = new float[4 * texels.Length];
            table.GetData(values);
            for (int at = 0; at < texels.Length; at++) texels[at] = new Color(values[4 * at], values[4 * at + 1], values[4 * at + 2]);
            int bad = Array.FindIndex(texels, texel => float.IsNaN(0 * (texel.r + texel.g + texel.b)));
            return bad < 0 ? texels : throw new InvalidOperationException(
                $"{shader.name}.compute gives no finite BRDF at n·v {(bad % side + 0.5f) / side:F3} and roughness {(bad / side + 0.5f) / side:F3}.");
        }
    }
}

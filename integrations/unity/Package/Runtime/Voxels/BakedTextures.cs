using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace Voxlight
{
    /// <summary>Turns finished jobs into textures that are uncompressed, clamped and without mips.</summary>
    public static class BakedTextures
    {
        /// <summary>The box that a grid fills.</summary>
        public static Bounds BoundsOf(in VxGridLayout layout)
        {
            Vector3 size = (float)layout.VoxelSize * (Vector3)(Vector3Int)layout.Dims;
            return new Bounds((Vector3)layout.Origin + size / 2, size);
        }

        /// <summary>From <see cref="Grids.Voxelize"/>: 1 where a voxel is set, in one byte.</summary>
        public static Texture3D Occupancy(Job job) =>
            Cube(job, GraphicsFormat.R8_UNorm, Spread(job, _ => byte.MaxValue), FilterMode.Bilinear);

        /// <summary>From <see cref="Grids.Voxelize"/> with attributes: sRGB colour, and an alpha of 0 where there is no voxel.</summary>
        public static Texture3D Colors(Job job)
        {
            Color32[] colors = job.Colors;
            return Cube(job, GraphicsFormat.R8G8B8A8_SRGB, Spread(job, voxel => colors[voxel]), FilterMode.Point);
        }

        /// <summary>From <see cref="Grids.Voxelize"/> with attributes: half the normal plus a half, and an alpha of 0 where there is no voxel.</summary>
        public static Texture3D Normals(Job job)
        {
            Vector3[] normals = job.Normals;
            Color32 Packed(Vector3 normal) => (Color32)(new Color(normal.x + 1, normal.y + 1, normal.z + 1, 2) / 2);
            return Cube(job, GraphicsFormat.R8G8B8A8_UNorm, Spread(job, voxel => Packed(normals[voxel])), FilterMode.Point);
        }

        /// <summary>From <see cref="Grids.Distance"/>: half floats in the geometry's units, negative inside.</summary>
        public static Texture3D Distances(Job job) =>
            Cube(job, GraphicsFormat.R16_SFloat, Array.ConvertAll(job.Distances, Mathf.FloatToHalf), FilterMode.Bilinear);

        /// <summary>From <see cref="Grids.Distance"/>, for fog: 0 outside, rising to 1 at this depth inside.</summary>
        public static Texture3D Densities(Job job, float depth) =>
            Cube(job, GraphicsFormat.R16_SFloat, Array.ConvertAll(job.Distances, distance => Mathf.FloatToHalf(Mathf.Clamp01(-distance / depth))), FilterMode.Bilinear);

        /// <summary>From <see cref="Tables.Bake"/>: linear values, in the recipe's precision.</summary>
        public static Texture2D Table(Job job, in VxRecipe recipe) => Table(job.Texels, (int)recipe.Side, recipe.Precision);

        /// <summary>From <see cref="OwnBrdf.Bake"/>.</summary>
        public static Texture2D Table(Color[] texels, int side, VxPrecision precision)
        {
            GraphicsFormat format = precision switch
            {
                VxPrecision.Unorm8 => GraphicsFormat.R8G8B8A8_UNorm,
                VxPrecision.Unorm16 => GraphicsFormat.R16G16B16A16_UNorm,
                VxPrecision.Half => GraphicsFormat.R16G16B16A16_SFloat,
                _ => GraphicsFormat.R32G32B32A32_SFloat,
            };
            var table = new Texture2D(side, side, format, TextureCreationFlags.None)
            {
                wrapMode = TextureWrapMode.Clamp,
                filterMode = FilterMode.Bilinear,
                anisoLevel = 0,
            };
            table.SetPixels(texels);
            table.Apply();
            return table;
        }

        /// <summary>A texel for every voxel, from a value for each that is set.</summary>
        static T[] Spread<T>(Job job, Func<int, T> valueOf)
        {
            Vector3Int dims = job.Layout.Dims;
            uint[] bits = job.Bits;
            var texels = new T[dims.x * dims.y * dims.z];
            int rowWords = (dims.x + 31) / 32, found = 0;
            for (int word = 0; word < bits.Length; word++)
            {
                int texel = word / rowWords * dims.x + word % rowWords * 32;
                for (uint rest = bits[word]; rest != 0; rest >>= 1, texel++)
                {
                    if ((rest & 1) != 0) texels[texel] = valueOf(found++);
                }
            }
            return texels;
        }

        static Texture3D Cube<T>(Job job, GraphicsFormat format, T[] texels, FilterMode filter)
        {
            Vector3Int dims = job.Layout.Dims;
            var texture = new Texture3D(dims.x, dims.y, dims.z, format, TextureCreationFlags.None) { wrapMode = TextureWrapMode.Clamp, filterMode = filter };
            texture.SetPixelData(texels, 0);
            texture.Apply();
            return texture;
        }
    }
}

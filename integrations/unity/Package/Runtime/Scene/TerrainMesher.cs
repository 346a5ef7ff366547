#if VOXLIGHT_TERRAIN
using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Turns a terrain's heights into triangles, coloured at each vertex by the mean colours of its layers.</summary>
    sealed class TerrainMesher
    {
        const int PatchQuads = 64;

        /// <summary>Two million triangles. A finer heightmap is read at every second or fourth sample.</summary>
        const int MostQuads = 1024;

        readonly TerrainData data;
        readonly (int heights, int layers, Vector3 size) shape;
        readonly int stride, quads, patchesAcross;
        readonly Color[] layerColors;
        readonly MeshData mesh = new MeshData();

        public TerrainMesher(TerrainData data)
        {
            (this.data, shape) = (data, (data.heightmapResolution, data.alphamapLayers, data.size));
            stride = Math.Max((shape.heights - 1) / MostQuads, 1);
            quads = Math.Min((shape.heights - 1) / stride, PatchQuads);
            patchesAcross = (shape.heights - 1) / (stride * quads);
            layerColors = Array.ConvertAll(data.terrainLayers, MeanColor);
        }

        public int Patches => patchesAcross * patchesAcross;

        /// <summary>Whether the terrain still has the size and the number of layers that this was made for.</summary>
        public bool StillFits => shape == (data.heightmapResolution, data.alphamapLayers, data.size);

        public bool Touches(int patch, Rect share)
        {
            float side = 1f / patchesAcross;
            return share.Overlaps(new Rect(patch % patchesAcross * side, patch / patchesAcross * side, side, side));
        }

        /// <summary>From the terrain's corner. The next call reuses it.</summary>
        public MeshData Mesh(int patch)
        {
            int span = stride * quads, last = shape.heights - 1;
            (int left, int near) = (patch % patchesAcross * span, patch / patchesAcross * span);
            float[,] heights = data.GetHeights(left, near, span + 1, span + 1);
            bool[,] solid = data.GetHoles(left, near, span, span);
            int lastPainted = data.alphamapResolution - 1;
            int Painted(int sample) => sample * lastPainted / last;
            float[,,] shares = layerColors.Length == 0 ? null
                : data.GetAlphamaps(Painted(left), Painted(near), Painted(left + span) - Painted(left) + 1, Painted(near + span) - Painted(near) + 1);

            mesh.Positions.Clear();
            mesh.Colors.Clear();
            mesh.Indices.Clear();
            for (int z = 0; z <= span; z += stride)
            {
                for (int x = 0; x <= span; x += stride)
                {
                    int corner = mesh.Positions.Count, beyond = corner + quads + 1;
                    mesh.Positions.Add(Vector3.Scale(new Vector3((left + x) / (float)last, heights[z, x], (near + z) / (float)last), shape.size));
                    Color color = shares == null ? Color.grey : Color.clear;
                    for (int layer = 0; layer < layerColors.Length; layer++)
                    {
                        color += layerColors[layer] * shares[Painted(near + z) - Painted(near), Painted(left + x) - Painted(left), layer];
                    }
                    mesh.Colors.Add(new Color(color.r, color.g, color.b, 1));
                    if (x == span || z == span || !solid[z, x]) continue;
                    AddTriangle(corner, beyond, beyond + 1);
                    AddTriangle(corner, beyond + 1, corner + 1);
                }
            }
            return mesh;
        }

        void AddTriangle(int first, int second, int third)
        {
            mesh.Indices.Add(first);
            mesh.Indices.Add(second);
            mesh.Indices.Add(third);
        }

        static Color MeanColor(TerrainLayer layer)
        {
            const int side = 8;
            if (layer == null || layer.diffuseTexture == null) return Color.grey;
            Color sum = Color.clear;
            foreach (Color texel in ImageCache.Read(layer.diffuseTexture, side, side)) sum += texel.linear;
            return sum * (Color)layer.diffuseRemapMax / (side * side);
        }
    }
}
#endif

using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public static class TerrainCallbacks
    {
        public static Action<Terrain, RectInt, bool> heightmapChanged { get; set; }
        public static Action<Terrain, string, RectInt, bool> textureChanged { get; set; }
    }

    public sealed class TerrainLayer : Object
    {
        public Texture2D diffuseTexture { get; set; }
        public Vector4 diffuseRemapMax => new(1, 1, 1, 1);
        public Vector2 tileSize => Vector2.one;
        public Vector2 tileOffset => default;
    }

    public sealed class Terrain : Behaviour
    {
        internal static readonly List<Terrain> All = new();

        public Terrain() => All.Add(this);

        public TerrainData terrainData { get; set; }
        public bool drawHeightmap => true;

        public static void GetActiveTerrains(List<Terrain> terrainList)
        {
            terrainList.Clear();
            foreach (Terrain terrain in All)
            {
                if (terrain.isActiveAndEnabled) terrainList.Add(terrain);
            }
        }

        public Vector3 GetPosition() => transform.position;

        private protected override void OnDestroyed() => All.Remove(this);
    }

    /// <summary>As in Unity, arrays are indexed [z, x], and a range outside them is an error.</summary>
    public sealed class TerrainData(int resolution, Vector3 size, TerrainLayer[] layers) : Object
    {
        readonly float[,] heights = new float[resolution, resolution];

        public static string HolesTextureName => "holes";
        public Vector3 size { get; } = size;
        public TerrainLayer[] terrainLayers => layers;
        public int alphamapLayers => layers.Length;
        public int heightmapResolution => resolution;
        public int holesResolution => resolution - 1;
        public int alphamapResolution => (resolution - 1) / 2;

        /// <summary>For tests: the layer at a share of the way along x and z, and whether there is a hole.</summary>
        public Func<float, float, int> Painted { get; init; } = (_, _) => 0;
        public Func<float, float, bool> IsHole { get; init; } = (_, _) => false;

        /// <summary>The greatest height is stored as a half.</summary>
        public Texture heightmapTexture => Texture2D.Of(resolution, resolution, (x, z) => new Color(heights[z, x] / 2, 0, 0));

        public Texture GetAlphamapTexture(int index) => Texture2D.Of(
            alphamapResolution, alphamapResolution, (x, z) => new Color(Share(x, z, 0), Share(x, z, 1), Share(x, z, 2), Share(x, z, 3)));

        public float[,] GetHeights(int xBase, int yBase, int width, int height) => Part(xBase, yBase, width, height, resolution, (x, z) => heights[z, x]);

        public bool[,] GetHoles(int xBase, int yBase, int width, int height) =>
            Part(xBase, yBase, width, height, holesResolution, (x, z) => !IsHole((x + 0.5f) / holesResolution, (z + 0.5f) / holesResolution));

        public float[,,] GetAlphamaps(int xBase, int yBase, int width, int height)
        {
            var shares = new float[height, width, layers.Length];
            for (int layer = 0; layer < layers.Length; layer++)
                Part(xBase, yBase, width, height, alphamapResolution, (x, z) => shares[z - yBase, x - xBase, layer] = Share(x, z, layer));
            return shares;
        }

        public void SetHeights(int xBase, int yBase, float[,] values)
        {
            var region = new RectInt(xBase, yBase, values.GetLength(1), values.GetLength(0));
            Part(xBase, yBase, region.width, region.height, resolution, (x, z) => heights[z, x] = values[z - yBase, x - xBase]);
            foreach (Terrain user in Terrain.All.Where(terrain => terrain.terrainData == this)) TerrainCallbacks.heightmapChanged?.Invoke(user, region, true);
        }

        /// <summary>What Unity draws: far fewer triangles than there are samples.</summary>
        internal IEnumerable<Vector3> Corners() =>
            from z in Enumerable.Range(0, 8)
            from x in Enumerable.Range(0, 8)
            from step in new (int x, int z)[] { (0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0) }
            select Vector3.Scale(size, new((x + step.x) / 8f, heights[(z + step.z) * holesResolution / 8, (x + step.x) * holesResolution / 8], (z + step.z) / 8f));

        float Share(int x, int z, int layer) => Painted((x + 0.5f) / alphamapResolution, (z + 0.5f) / alphamapResolution) == layer ? 1 : 0;

        static T[,] Part<T>(int xBase, int yBase, int width, int height, int side, Func<int, int, T> at)
        {
            StandIn.Require(xBase >= 0 && yBase >= 0 && xBase + width <= side && yBase + height <= side, "the range is outside the terrain");
            var part = new T[height, width];
            for (int index = 0; index < part.Length; index++) part[index / width, index % width] = at(xBase + index % width, yBase + index / width);
            return part;
        }
    }
}

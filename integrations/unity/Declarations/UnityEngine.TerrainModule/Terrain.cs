using System.Collections.Generic;

namespace UnityEngine
{
    public sealed partial class Terrain : Behaviour
    {
        public extern bool drawHeightmap { get; set; }
        public extern TerrainData terrainData { get; set; }
        public static extern void GetActiveTerrains(List<Terrain> terrainList);
        public extern Vector3 GetPosition();
    }

    public sealed partial class TerrainData : Object
    {
        public static extern string HolesTextureName { get; }
        public extern int alphamapLayers { get; }
        public extern int alphamapResolution { get; set; }
        public extern int heightmapResolution { get; set; }
        public extern RenderTexture heightmapTexture { get; }
        public extern int holesResolution { get; }
        public extern Vector3 size { get; set; }
        public extern TerrainLayer[] terrainLayers { get; set; }
        public extern float[,,] GetAlphamaps(int x, int y, int width, int height);
        public extern Texture2D GetAlphamapTexture(int index);
        public extern float[,] GetHeights(int xBase, int yBase, int width, int height);
        public extern bool[,] GetHoles(int xBase, int yBase, int width, int height);
    }

    public sealed partial class TerrainLayer : Object
    {
        public extern Vector4 diffuseRemapMax { get; set; }
        public extern Texture2D diffuseTexture { get; set; }
        public extern Vector2 tileOffset { get; set; }
        public extern Vector2 tileSize { get; set; }
    }

    public static partial class TerrainCallbacks
    {
        public delegate void HeightmapChangedCallback(Terrain terrain, RectInt heightRegion, bool synched);
        public delegate void TextureChangedCallback(Terrain terrain, string textureName, RectInt texelRegion, bool synched);

        public static extern event HeightmapChangedCallback heightmapChanged;
        public static extern event TextureChangedCallback textureChanged;
    }
}

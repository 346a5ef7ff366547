using UnityEngine;

namespace Voxlight
{
    /// <summary>A baked 3D texture, and where it sits.</summary>
    [PreferBinarySerialization]
    public sealed class VoxelGrid : ScriptableObject
    {
        public Texture3D Texture;

        [Tooltip("The box that the texture fills. A point's coordinate is (point - min) / size.")]
        public Bounds Bounds;
    }
}

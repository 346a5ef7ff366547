using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>The voxels of a scene's still renderers. It holds no light, so lights and sky stay free.</summary>
    [PreferBinarySerialization]
    public sealed class BakedScene : ScriptableObject
    {
        [SerializeField, HideInInspector]
        internal byte[] bytes = Array.Empty<byte>();

        /// <summary>Of the renderers as they were baked, for the editor to see that they have changed.</summary>
        [SerializeField, HideInInspector]
        internal Hash128 fingerprint = default;
    }
}

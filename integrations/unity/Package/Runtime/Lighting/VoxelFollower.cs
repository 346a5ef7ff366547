using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The voxels as 3D textures, for your own shaders and for VFX Graph.</summary>
    [Serializable]
    public sealed class VoxelTextureOptions
    {
        [Tooltip("Texels along a side, or 0 for no textures. 64 takes 6 MB, and 128 takes 50 MB.")]
        [Range(0, 256)]
        public int Resolution;

        [Tooltip("The cube's side in metres. It is rounded up, so that a texel is a whole number of voxels.")]
        [Min(0.01f)]
        public float Size = 16;

        [Tooltip("The cube's middle. With none, it is the focus or the camera.")]
        public Transform Centre;
    }

    /// <summary>Keeps the <see cref="VoxelTextures"/> that the options ask for, and binds them for all shaders.</summary>
    sealed class VoxelFollower : IDisposable
    {
        static readonly int
            AlbedoId = Shader.PropertyToID("_VoxlightVoxelAlbedo"),
            NormalsId = Shader.PropertyToID("_VoxlightVoxelNormals"),
            DistanceId = Shader.PropertyToID("_VoxlightVoxelDistance"),
            CubeId = Shader.PropertyToID("_VoxlightVoxelCube");

        public VoxelTextures Textures { get; private set; }

        /// <summary>Call it after the world's update, and before that is recorded.</summary>
        public void Follow(World world, VoxlightGi owner, CommandBuffer commands)
        {
            VoxelTextureOptions options = owner.VoxelTextureOptions;
            int resolution = options.Resolution > 0 ? Math.Max(options.Resolution, 2) : 0;
            if (resolution != Textures?.Resolution) Dispose();
            if (resolution == 0) return;
            Textures ??= new VoxelTextures(world.Executor, resolution);
            Textures.Update(world.Gi, options.Centre != null ? options.Centre.position : owner.FocusPoint, options.Size);
            commands.SetGlobalTexture(AlbedoId, Textures.Albedo);
            commands.SetGlobalTexture(NormalsId, Textures.Normals);
            commands.SetGlobalTexture(DistanceId, Textures.Distance);
            Vector3 least = Textures.Bounds.min;
            commands.SetGlobalVector(CubeId, new Vector4(least.x, least.y, least.z, Textures.Bounds.size.x));
        }

        public void Dispose()
        {
            if (Textures == null) return;
            Textures.Dispose();
            Textures = null;
            Shader.SetGlobalVector(CubeId, Vector4.zero);
        }
    }
}

using UnityEngine;

namespace Voxlight
{
    /// <summary>
    /// The voxels of one <see cref="Gi"/> as 3D textures. Each texel describes the nearest surface in the cube, on the
    /// side that faces it. The textures are null before the first <see cref="Update"/>, and filled when the recorded commands run.
    /// </summary>
    public sealed unsafe class VoxelTextures : Handle
    {
        readonly Executor executor;

        /// <summary>With 2 to 256 texels a side, at 24 bytes each.</summary>
        public VoxelTextures(Executor executor, int resolution)
        {
            VxVoxelTextures* textures;
            Native.vx_voxel_textures_create(executor.Context, Interop.Size(resolution), &textures).Check();
            Pointer = textures;
            (this.executor, Resolution) = (executor, resolution);
        }

        /// <summary>Texels along a side.</summary>
        public int Resolution { get; }

        /// <summary>The cube that they span.</summary>
        public Bounds Bounds { get; private set; }

        /// <summary>Linear albedo, and in alpha 1 where the surface is in or beside the texel.</summary>
        public RenderTexture Albedo { get; private set; }

        /// <summary>Half the normal plus a half, and the same alpha.</summary>
        public RenderTexture Normals { get; private set; }

        /// <summary>In sides of the cube, as VFX Graph takes it: the distance, which has no sign, and then the way to the nearest point.</summary>
        public RenderTexture Distance { get; private set; }

        /// <summary>After an update of the world, for a cube of about this size or more. It plans nothing if nothing has changed.</summary>
        public void Update(Gi gi, Vector3 centre, float size)
        {
            VxDVec3 point = centre;
            VxVoxelCube cube;
            Native.vx_voxel_textures_update((VxVoxelTextures*)Pointer, gi.Raw, &point, size, &cube).Check();
            ResourceTable resources = executor.Resources;
            (Bounds, Albedo, Normals, Distance) = (cube.Bounds, resources.Result(cube.Albedo), resources.Result(cube.Normals), resources.Result(cube.Distance));
        }

        private protected override void Destroy() => Native.vx_voxel_textures_destroy((VxVoxelTextures*)Pointer);
    }
}

using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Copies Unity's meshes into a <see cref="Geometry"/>, to bake, voxelize or carve with.</summary>
    public static class RendererGeometry
    {
        /// <summary>The renderers as they are now posed, with textures shrunk to `imageSide`. `space` takes world space to the result's.</summary>
        public static Geometry Of(IEnumerable<Renderer> renderers, Matrix4x4 space, int imageSide)
        {
            var geometry = new Geometry();
            using var reader = new MeshReader();
            using var images = new ImageCache(imageSide);
            var meshes = new Dictionary<Object, int[]>();
            var materials = new Dictionary<Material, int>();
            foreach (Renderer renderer in renderers)
            {
                Mesh mesh = MeshReader.MeshOf(renderer);
                if (mesh == null || mesh.vertexCount == 0 || mesh.subMeshCount == 0) continue;
                var skin = renderer as SkinnedMeshRenderer;
                Object shape = skin != null ? (Object)skin : mesh;
                if (!meshes.TryGetValue(shape, out int[] parts))
                {
                    if (skin != null) reader.ReadPose(skin);
                    else reader.Read(mesh);
                    meshes[shape] = parts = new int[mesh.subMeshCount];
                    for (int subMesh = 0; subMesh < parts.Length; subMesh++) parts[subMesh] = geometry.AddMesh(reader.Part(subMesh));
                }
                Material[] assigned = renderer.sharedMaterials;
                for (int index = 0; index < assigned.Length; index++)
                {
                    if (assigned[index] == null) continue;
                    if (!materials.TryGetValue(assigned[index], out int material))
                    {
                        MaterialLook look = MaterialLook.Of(assigned[index]);
                        materials[assigned[index]] = material = geometry.AddMaterial(look.ToNative(images), images.Acquire(look.BaseMap), images.Acquire(look.EmissionMap));
                    }
                    geometry.AddInstance(parts[MeshReader.SubMeshOf(renderer, mesh, index)], material, space * MeshReader.PlacementOf(renderer));
                }
            }
            return geometry;
        }

        /// <summary>One white mesh.</summary>
        public static Geometry Of(Mesh mesh, Matrix4x4 placement)
        {
            var geometry = new Geometry();
            using var reader = new MeshReader();
            reader.Read(mesh);
            int white = geometry.AddMaterial(VxMaterial.Default);
            for (int subMesh = 0; subMesh < mesh.subMeshCount; subMesh++) geometry.AddInstance(geometry.AddMesh(reader.Part(subMesh)), white, placement);
            return geometry;
        }
    }
}

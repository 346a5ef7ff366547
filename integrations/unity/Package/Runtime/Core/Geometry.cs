using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Triangles as Unity has them. Fill it with Mesh.GetVertices and its kin, and reuse it.</summary>
    public sealed class MeshData
    {
        /// <summary>One for each vertex.</summary>
        public readonly List<Vector3> Positions = new List<Vector3>();

        /// <summary>One for each vertex, or none.</summary>
        public readonly List<Vector3> Normals = new List<Vector3>();

        /// <summary>One for each vertex, or none.</summary>
        public readonly List<Vector2> Uvs = new List<Vector2>();

        /// <summary>Linear factors on the base colour: one for each vertex, or none.</summary>
        public readonly List<Color> Colors = new List<Color>();

        /// <summary>Three for each triangle, clockwise from the front.</summary>
        public readonly List<int> Indices = new List<int>();

        /// <summary>The skin, for <see cref="Gi.SetPose"/>: one for each vertex, or none.</summary>
        public readonly List<BoneWeight> BoneWeights = new List<BoneWeight>();

        /// <summary>What each morph target adds to every position, one target after another.</summary>
        public readonly List<Vector3> MorphDeltas = new List<Vector3>();

        // A list's own array cannot be reached.
        Vector3[] positions, normals, morphDeltas;
        Vector4[] weights = Array.Empty<Vector4>();
        ushort[] joints = Array.Empty<ushort>();
        Vector2[] uvs;
        Color[] colors;
        int[] indices;

        void SplitBoneWeights()
        {
            if (weights.Length < BoneWeights.Count) (weights, joints) = (new Vector4[BoneWeights.Count], new ushort[4 * BoneWeights.Count]);
            for (int vertex = 0; vertex < BoneWeights.Count; vertex++)
            {
                BoneWeight four = BoneWeights[vertex];
                weights[vertex] = new Vector4(four.weight0, four.weight1, four.weight2, four.weight3);
                (joints[4 * vertex], joints[4 * vertex + 1]) = ((ushort)four.boneIndex0, (ushort)four.boneIndex1);
                (joints[4 * vertex + 2], joints[4 * vertex + 3]) = ((ushort)four.boneIndex2, (ushort)four.boneIndex3);
            }
        }

        /// <summary>Holds a copy of the lists still for one native call.</summary>
        internal unsafe ref struct Pinned
        {
            GCHandle positions, normals, uvs, colors, indices, morphDeltas, weights, joints;
            public VxMesh Mesh;
            public VxRig Rig;

            public Pinned(MeshData data)
            {
                int vertices = data.Positions.Count;
                if (Differs(data.Normals, vertices) || Differs(data.Uvs, vertices) || Differs(data.Colors, vertices) || Differs(data.BoneWeights, vertices))
                    throw new ArgumentException("A mesh's normals, UVs, colours and bone weights must each be absent, or as many as its positions.");
                int targets = data.MorphDeltas.Count / Math.Max(vertices, 1);
                if (targets * vertices != data.MorphDeltas.Count) throw new ArgumentException("Each morph target needs a delta for every position.");
                data.SplitBoneWeights();
                (joints, weights) = (GCHandle.Alloc(data.joints, GCHandleType.Pinned), GCHandle.Alloc(data.weights, GCHandleType.Pinned));
                Rig = new VxRig
                {
                    Joints = (ushort*)joints.AddrOfPinnedObject(),
                    Weights = (VxVec4*)weights.AddrOfPinnedObject(),
                    InfluenceSets = (UIntPtr)(data.BoneWeights.Count > 0 ? 1u : 0u),
                    MorphDeltas = (VxVec3*)Pin(data.MorphDeltas, ref data.morphDeltas, out morphDeltas),
                    MorphTargets = (UIntPtr)(uint)targets,
                };
                Mesh = new VxMesh
                {
                    Positions = (VxVec3*)Pin(data.Positions, ref data.positions, out positions),
                    Normals = (VxVec3*)Pin(data.Normals, ref data.normals, out normals),
                    Uvs = (VxVec2*)Pin(data.Uvs, ref data.uvs, out uvs),
                    Colors = (VxVec4*)Pin(data.Colors, ref data.colors, out colors),
                    Indices = (uint*)Pin(data.Indices, ref data.indices, out indices),
                    VertexCount = (UIntPtr)(uint)vertices,
                    IndexCount = (UIntPtr)(uint)data.Indices.Count,
                };
            }

            public void Dispose()
            {
                positions.Free();
                normals.Free();
                uvs.Free();
                colors.Free();
                indices.Free();
                morphDeltas.Free();
                weights.Free();
                joints.Free();
            }

            static bool Differs<T>(List<T> list, int count) => list.Count != 0 && list.Count != count;

            static void* Pin<T>(List<T> list, ref T[] array, out GCHandle handle)
            {
                if (array == null || array.Length < list.Count) array = new T[list.Capacity];
                list.CopyTo(array);
                handle = GCHandle.Alloc(array, GCHandleType.Pinned);
                return list.Count == 0 ? null : (void*)handle.AddrOfPinnedObject();
            }
        }
    }

    /// <summary>Texels in CPU memory, for materials. They keep it after it is disposed of.</summary>
    public sealed unsafe class TexelImage : Handle
    {
        /// <summary>Copies sRGB texels in the order of GetPixels32.</summary>
        public TexelImage(int width, int height, Color32[] texels)
        {
            Interop.Count(texels, (long)width * height);
            VxImage* image;
            fixed (Color32* first = texels) Native.vx_image_create(Interop.Size(width), Interop.Size(height), (byte*)first, &image).Check();
            Pointer = image;
        }

        internal static VxImage* RawOf(TexelImage image) => image == null ? null : (VxImage*)image.Pointer;

        private protected override void Destroy() => Native.vx_image_destroy(RawOf(this));
    }

    /// <summary>A scene in CPU memory, for baking, voxelizing and stamping. Each kind of thing is numbered from 0.</summary>
    public sealed unsafe class Geometry : Handle
    {
        /// <summary>An empty scene.</summary>
        public Geometry()
        {
            VxScene* scene;
            Native.vx_scene_create(&scene).Check();
            Pointer = scene;
        }

        internal VxScene* Raw => (VxScene*)Pointer;

        /// <summary>Copies a mesh.</summary>
        public int AddMesh(MeshData mesh)
        {
            using var pinned = new MeshData.Pinned(mesh);
            VxMesh raw = pinned.Mesh;
            uint index;
            Native.vx_scene_add_mesh(Raw, &raw, &index).Check();
            return (int)index;
        }

        /// <summary>Adds a material.</summary>
        public int AddMaterial(in VxMaterial material, TexelImage baseColor = null, TexelImage emission = null)
        {
            uint index;
            fixed (VxMaterial* raw = &material)
                Native.vx_scene_add_material(Raw, raw, TexelImage.RawOf(baseColor), TexelImage.RawOf(emission), &index).Check();
            return (int)index;
        }

        /// <summary>Places a mesh with a material.</summary>
        public int AddInstance(int mesh, int material, Matrix4x4 localToWorld)
        {
            VxTransform transform = localToWorld;
            uint index;
            Native.vx_scene_add_instance(Raw, (uint)mesh, (uint)material, &transform, &index).Check();
            return (int)index;
        }

        private protected override void Destroy() => Native.vx_scene_destroy(Raw);
    }
}

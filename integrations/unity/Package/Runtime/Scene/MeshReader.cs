using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Copies meshes into lists that it keeps, one sub-mesh at a time.</summary>
    sealed class MeshReader : IDisposable
    {
        readonly MeshData whole = new MeshData(), part = new MeshData();
        readonly List<Matrix4x4> bindPoses = new List<Matrix4x4>();
        Mesh scratch, source;

        Mesh Scratch => scratch != null ? scratch : scratch = new Mesh { hideFlags = HideFlags.HideAndDontSave };

        /// <summary>The vertices of what was last read.</summary>
        public List<Vector3> Positions => whole.Positions;

        /// <summary>The mesh that a renderer draws, or null.</summary>
        public static Mesh MeshOf(Renderer renderer) =>
            renderer is SkinnedMeshRenderer skin ? skin.sharedMesh
            : renderer is MeshRenderer && renderer.TryGetComponent(out MeshFilter filter) ? filter.sharedMesh
            : null;

        /// <summary>The sub-mesh that a renderer's material draws. Static batching puts many renderers in one mesh.</summary>
        public static int SubMeshOf(Renderer renderer, Mesh mesh, int material) =>
            Math.Min(material + (renderer is MeshRenderer batched ? batched.subMeshStartIndex : 0), mesh.subMeshCount - 1);

        /// <summary>A skin's pose is read without its scale. A batched mesh is in the space of its batch.</summary>
        public static Matrix4x4 PlacementOf(Renderer renderer) =>
            renderer is SkinnedMeshRenderer ? renderer.transform.localToWorldMatrix : renderer.localToWorldMatrix;

        public void Read(Mesh mesh)
        {
            source = mesh.isReadable ? mesh : CopyFromGpu(mesh);
            source.GetVertices(whole.Positions);
            source.GetNormals(whole.Normals);
            source.GetUVs(0, whole.Uvs);
            whole.BoneWeights.Clear();
            whole.MorphDeltas.Clear();
        }

        /// <summary>Adds the skin and blend shapes to a mesh that was just read. False if Unity does not give out its bone weights.</summary>
        public bool ReadRig(Mesh mesh)
        {
            mesh.GetBindposes(bindPoses);
            if (bindPoses.Count > 0) source.GetBoneWeights(whole.BoneWeights);
            Vector3[] deltas = mesh.blendShapeCount > 0 ? new Vector3[mesh.vertexCount] : null;
            for (int shape = 0; shape < mesh.blendShapeCount; shape++)
            {
                for (int frame = 0; frame < mesh.GetBlendShapeFrameCount(shape); frame++)
                {
                    mesh.GetBlendShapeFrameVertices(shape, frame, deltas, null, null);
                    whole.MorphDeltas.AddRange(deltas);
                }
            }
            return bindPoses.Count == 0 || whole.BoneWeights.Count == whole.Positions.Count;
        }

        /// <summary>Has Unity pose a skin on the CPU.</summary>
        public void ReadPose(SkinnedMeshRenderer skin)
        {
            skin.BakeMesh(Scratch, true);
            Read(Scratch);
        }

        /// <summary>A sub-mesh of what was last read, with only the vertices that it spans. The next call reuses it.</summary>
        public MeshData Part(int subMesh)
        {
            part.Indices.Clear();
            if (source.GetTopology(subMesh) == MeshTopology.Triangles) source.GetIndices(part.Indices, subMesh);
            int first = int.MaxValue, end = 0;
            foreach (int index in part.Indices) (first, end) = (Math.Min(first, index), Math.Max(end, index + 1));
            for (int corner = 0; corner < part.Indices.Count; corner++) part.Indices[corner] -= first;
            Slice(whole.Positions, first, end, part.Positions);
            Slice(whole.Normals, first, end, part.Normals);
            Slice(whole.Uvs, first, end, part.Uvs);
            Slice(whole.BoneWeights, first, end, part.BoneWeights);
            part.MorphDeltas.Clear();
            for (int target = 0; target < whole.MorphDeltas.Count; target += whole.Positions.Count)
            {
                for (int vertex = first; vertex < end; vertex++) part.MorphDeltas.Add(whole.MorphDeltas[target + vertex]);
            }
            return part;
        }

        static void Slice<T>(List<T> from, int first, int end, List<T> into)
        {
            into.Clear();
            for (int index = first; index < Math.Min(end, from.Count); index++) into.Add(from[index]);
        }

        /// <summary>Without Read/Write a mesh is only on the GPU. This waits for the GPU, once.</summary>
        Mesh CopyFromGpu(Mesh mesh)
        {
            const MeshUpdateFlags asItIs = MeshUpdateFlags.DontValidateIndices | MeshUpdateFlags.DontRecalculateBounds;
            Mesh copy = Scratch;
            copy.Clear();
            copy.SetVertexBufferParams(mesh.vertexCount, mesh.GetVertexAttributes());
            for (int stream = 0; stream < mesh.vertexBufferCount; stream++)
            {
                byte[] vertices = Download(mesh.GetVertexBuffer(stream));
                copy.SetVertexBufferData(vertices, 0, 0, mesh.vertexCount * mesh.GetVertexBufferStride(stream), stream, asItIs);
            }
            byte[] indices = Download(mesh.GetIndexBuffer());
            copy.SetIndexBufferParams(indices.Length / (mesh.indexFormat == IndexFormat.UInt16 ? 2 : 4), mesh.indexFormat);
            copy.SetIndexBufferData(indices, 0, 0, indices.Length, asItIs);
            copy.subMeshCount = mesh.subMeshCount;
            for (int subMesh = 0; subMesh < mesh.subMeshCount; subMesh++)
            {
                // From Unity 6.2 a sub-mesh may hold coarser levels too. These two give the finest alone.
                SubMeshDescriptor finest = mesh.GetSubMesh(subMesh);
                (finest.indexStart, finest.indexCount) = ((int)mesh.GetIndexStart(subMesh), (int)mesh.GetIndexCount(subMesh));
                copy.SetSubMesh(subMesh, finest, asItIs);
            }
            return copy;
        }

        static byte[] Download(GraphicsBuffer buffer)
        {
            using (buffer)
            {
                var bytes = new byte[buffer.count * buffer.stride];
                buffer.GetData(bytes);
                return bytes;
            }
        }

        public void Dispose() => Pipeline.Destroy(scratch);
    }
}

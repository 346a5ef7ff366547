using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// A unit cube that is stored as an imported model is: only on the GPU, in two streams with half floats, and in two
    /// sub-meshes of 16-bit indices, the second with a base vertex.
    /// </summary>
    static class ImportedBox
    {
        const int Faces = 6, Vertices = 4 * Faces;

        public static Mesh Make()
        {
            var (positions, surface) = (new float[3 * Vertices], new ushort[6 * Vertices]);
            for (int vertex = 0; vertex < Vertices; vertex++)
            {
                (int axis, float side, int u, int v) = (vertex / 8, vertex / 4 % 2 * 2 - 1, vertex % 2, vertex / 2 % 2);
                positions[3 * vertex + axis] = side / 2;
                positions[3 * vertex + (axis + 1) % 3] = side * (u - 0.5f);
                positions[3 * vertex + (axis + 2) % 3] = v - 0.5f;
                surface[6 * vertex + axis] = Mathf.FloatToHalf(side);
                (surface[6 * vertex + 4], surface[6 * vertex + 5]) = (Mathf.FloatToHalf(u), Mathf.FloatToHalf(v));
            }
            ushort[] indices = Enumerable.Range(0, Faces).SelectMany(face => new[] { 0, 1, 3, 0, 3, 2 }.Select(corner => (ushort)(face % 3 * 4 + corner))).ToArray();

            const MeshUpdateFlags asItIs = MeshUpdateFlags.DontRecalculateBounds;
            var mesh = new Mesh { name = "imported box", hideFlags = HideFlags.HideAndDontSave };
            mesh.SetVertexBufferParams(
                Vertices,
                new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3, 0),
                new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float16, 4, 1),
                new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float16, 2, 1));
            mesh.SetVertexBufferData(positions, 0, 0, positions.Length, 0, asItIs);
            mesh.SetVertexBufferData(surface, 0, 0, surface.Length, 1, asItIs);
            mesh.SetIndexBufferParams(indices.Length, IndexFormat.UInt16);
            mesh.SetIndexBufferData(indices, 0, 0, indices.Length, asItIs);
            mesh.subMeshCount = 2;
            for (int half = 0; half < 2; half++)
                mesh.SetSubMesh(half, new SubMeshDescriptor(half * indices.Length / 2, indices.Length / 2) { baseVertex = half * Vertices / 2 }, asItIs);
            mesh.bounds = new Bounds(Vector3.zero, Vector3.one);
            mesh.UploadMeshData(markNoLongerReadable: true);
            return mesh;
        }
    }
}

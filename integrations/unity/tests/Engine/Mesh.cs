using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    [Flags] public enum MeshUpdateFlags { DontValidateIndices = 1, DontRecalculateBounds = 8 }
    public enum VertexAttribute { Position, Normal, Tangent, TexCoord0 = 4, BlendWeight = 12, BlendIndices }
    public enum VertexAttributeFormat { Float32, Float16, UInt32 = 10 }

    public record struct SubMeshDescriptor(int indexStart, int indexCount, int baseVertex = 0);

    public readonly record struct VertexAttributeDescriptor(VertexAttribute attribute, VertexAttributeFormat format, int dimension, int stream)
    {
        internal int PartBytes => format == VertexAttributeFormat.Float16 ? 2 : 4;
    }
}

namespace UnityEngine
{
    public enum MeshTopology { Triangles }

    /// <summary>
    /// On the GPU its vertices are interleaved in streams: as it was told, or else as a model's importer lays them out. It has
    /// one blend shape at most.
    /// </summary>
    public sealed partial class Mesh : Object
    {
        internal static readonly Mesh Cube = NewCube();

        internal Vector3[] Positions = [], Normals = [];
        internal Vector2[] Uvs = [];

        /// <summary>Without their base vertex.</summary>
        internal int[] Indices = [];

        /// <summary>For tests: as under Mesh LOD, this many of each sub-mesh's last indices are coarser levels.</summary>
        internal int CoarserIndices;

        readonly List<SubMeshDescriptor> parts = new();
        readonly List<(float Weight, Vector3[] Deltas)> frames = new();
        VertexAttributeDescriptor[] layout;

        public bool isReadable { get; private set; } = true;
        public IndexFormat indexFormat { get; set; }
        public int vertexCount => Positions.Length;
        public int vertexBufferCount => GetVertexAttributes().Max(attribute => attribute.stream) + 1;
        public Bounds bounds { get; set; }
        public int subMeshCount { get => parts.Count; set => Fill(parts, new SubMeshDescriptor[value]); }

        public Matrix4x4[] bindposes { get; set; } = [];
        public BoneWeight[] boneWeights { get; set; } = [];
        public int blendShapeCount => Math.Min(frames.Count, 1);

        public void GetBindposes(List<Matrix4x4> list) => Fill(list, bindposes);
        public void GetBoneWeights(List<BoneWeight> list) => Fill(list, Readable(boneWeights));
        public void AddBlendShapeFrame(string shapeName, float frameWeight, Vector3[] deltaVertices, Vector3[] deltaNormals, Vector3[] deltaTangents) => frames.Add((frameWeight, deltaVertices));
        public int GetBlendShapeFrameCount(int shapeIndex) => frames.Count;
        public float GetBlendShapeFrameWeight(int shapeIndex, int frameIndex) => frames[frameIndex].Weight;
        public void GetBlendShapeFrameVertices(int shapeIndex, int frameIndex, Vector3[] deltaVertices, Vector3[] deltaNormals, Vector3[] deltaTangents) => frames[frameIndex].Deltas.CopyTo(deltaVertices, 0);
        public void UploadMeshData(bool markNoLongerReadable) => isReadable = !markNoLongerReadable;
        public MeshTopology GetTopology(int submesh) => MeshTopology.Triangles;
        public SubMeshDescriptor GetSubMesh(int index) => parts[index];
        public void SetSubMesh(int index, SubMeshDescriptor desc, MeshUpdateFlags flags) => parts[index] = desc;
        public uint GetIndexStart(int submesh) => (uint)parts[submesh].indexStart;
        public uint GetIndexCount(int submesh) => (uint)(parts[submesh].indexCount - CoarserIndices);
        public void GetVertices(List<Vector3> vertices) => Fill(vertices, Readable(Positions));
        public void GetNormals(List<Vector3> normals) => Fill(normals, Readable(Normals));
        public void GetUVs(int channel, List<Vector2> uvs) => Fill(uvs, Readable(Uvs));
        public void GetIndices(List<int> indices, int submesh) => Fill(indices, Readable(IndicesOf(submesh)));
        public void SetNormals(Vector3[] inNormals) => Normals = inNormals;

        internal int[] IndicesOf(int submesh) =>
            [.. Indices.Skip(parts[submesh].indexStart).Take((int)GetIndexCount(submesh)).Select(index => index + parts[submesh].baseVertex)];

        public void Clear()
        {
            (Positions, Normals, Uvs, boneWeights, Indices, layout) = ([], [], [], [], [], null);
            parts.Clear();
        }

        public void SetVertices(Vector3[] inVertices)
        {
            Positions = inVertices;
            if (Positions.Length > 0) bounds = Positions.Aggregate(new Bounds(Positions[0], Vector3.zero), (box, position) => box.With(position));
        }

        public void SetTriangles(int[] triangles, int submesh)
        {
            StandIn.Require(submesh == parts.Count && triangles.All(index => index < vertexCount), "sub-meshes are set in order, after their vertices");
            StandIn.Require(indexFormat == IndexFormat.UInt32 || vertexCount <= 1 << 16, "the mesh needs 32-bit indices");
            parts.Add(new(Indices.Length, triangles.Length));
            Indices = [.. Indices, .. triangles];
        }

        public void RecalculateNormals()
        {
            Normals = new Vector3[vertexCount];
            foreach (int[] corners in Indices.Chunk(3))
            {
                Vector3 normal = Vector3.Cross(Positions[corners[1]] - Positions[corners[0]], Positions[corners[2]] - Positions[corners[0]]).normalized;
                foreach (int corner in corners) Normals[corner] = normal;
            }
        }

        public VertexAttributeDescriptor[] GetVertexAttributes() => layout ??
        [
            new(VertexAttribute.Position, VertexAttributeFormat.Float32, 3, 0),
            new(VertexAttribute.Normal, VertexAttributeFormat.Float16, 4, 0),
            new(VertexAttribute.Tangent, VertexAttributeFormat.Float16, 4, 0),
            new(VertexAttribute.TexCoord0, VertexAttributeFormat.Float16, 2, 1),
            .. boneWeights.Length > 0
                ? [new(VertexAttribute.BlendWeight, VertexAttributeFormat.Float32, 2, 2), new(VertexAttribute.BlendIndices, VertexAttributeFormat.UInt32, 2, 2)]
                : new VertexAttributeDescriptor[0],
        ];

        public int GetVertexBufferStride(int stream) => GetVertexAttributes().Where(each => each.stream == stream).Sum(each => each.dimension * each.PartBytes);

        public GraphicsBuffer GetVertexBuffer(int index) => new(
            [.. from vertex in Enumerable.Range(0, vertexCount)
                from attribute in GetVertexAttributes()
                where attribute.stream == index
                from part in Parts(attribute.attribute, vertex).Concat(new float[4]).Take(attribute.dimension)
                from value in Encode(part, attribute.format)
                select value],
            GetVertexBufferStride(index));

        public GraphicsBuffer GetIndexBuffer() => new([.. Indices.SelectMany(index => BitConverter.GetBytes(index).Take(IndexBytes))], IndexBytes);

        int IndexBytes => indexFormat == IndexFormat.UInt16 ? 2 : 4;

        public void SetVertexBufferParams(int vertexCount, params VertexAttributeDescriptor[] attributes)
        {
            StandIn.Require(attributes.All(each => each.dimension * each.PartBytes % 4 == 0), "an attribute takes a multiple of four bytes");
            T[] Room<T>(VertexAttribute attribute) => new T[attributes.Any(each => each.attribute == attribute) ? vertexCount : 0];
            (layout, Positions, Normals) = (attributes, Room<Vector3>(VertexAttribute.Position), Room<Vector3>(VertexAttribute.Normal));
            (Uvs, boneWeights) = (Room<Vector2>(VertexAttribute.TexCoord0), Room<BoneWeight>(VertexAttribute.BlendWeight));
        }

        public void SetIndexBufferParams(int indexCount, IndexFormat format) => (Indices, indexFormat) = (new int[indexCount], format);

        public void SetVertexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, int stream, MeshUpdateFlags flags) where T : struct
        {
            byte[] bytes = MemoryMarshal.AsBytes(data.AsSpan(dataStart, count)).ToArray();
            StandIn.Require(meshBufferStart == 0 && bytes.Length == vertexCount * GetVertexBufferStride(stream), "the data fills its stream");
            for (int vertex = 0, at = 0; vertex < vertexCount; vertex++)
            {
                foreach (VertexAttributeDescriptor each in layout.Where(each => each.stream == stream))
                {
                    Set(each.attribute, vertex, [.. Enumerable.Range(0, each.dimension).Select(part => Decode(bytes, at + part * each.PartBytes, each.format))]);
                    at += each.dimension * each.PartBytes;
                }
            }
        }

        public void SetIndexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, MeshUpdateFlags flags) where T : struct
        {
            byte[] bytes = MemoryMarshal.AsBytes(data.AsSpan(dataStart, count)).ToArray();
            StandIn.Require(meshBufferStart == 0 && bytes.Length == Indices.Length * IndexBytes, "the data fills the index buffer");
            Indices = [.. bytes.Chunk(IndexBytes).Select(index => IndexBytes == 2 ? BitConverter.ToUInt16(index, 0) : BitConverter.ToInt32(index, 0))];
        }

        float[] Parts(VertexAttribute attribute, int vertex) => attribute switch
        {
            VertexAttribute.Position when Positions[vertex] is var (x, y, z) => [x, y, z],
            VertexAttribute.Normal when Normals.ElementAtOrDefault(vertex) is var (x, y, z) => [x, y, z],
            VertexAttribute.TexCoord0 when Uvs.ElementAtOrDefault(vertex) is var (u, v) => [u, v],
            VertexAttribute.BlendWeight => [boneWeights[vertex].weight0, boneWeights[vertex].weight1],
            VertexAttribute.BlendIndices => [boneWeights[vertex].boneIndex0, boneWeights[vertex].boneIndex1],
            _ => [float.NaN],
        };

        void Set(VertexAttribute attribute, int vertex, float[] parts)
        {
            if (attribute == VertexAttribute.Position) Positions[vertex] = new(parts[0], parts[1], parts[2]);
            if (attribute == VertexAttribute.Normal) Normals[vertex] = new(parts[0], parts[1], parts[2]);
            if (attribute == VertexAttribute.TexCoord0) Uvs[vertex] = new(parts[0], parts[1]);
            if (attribute == VertexAttribute.BlendWeight) (boneWeights[vertex].weight0, boneWeights[vertex].weight1) = (parts[0], parts[1]);
            if (attribute == VertexAttribute.BlendIndices) (boneWeights[vertex].boneIndex0, boneWeights[vertex].boneIndex1) = ((int)parts[0], (int)parts[1]);
        }

        static byte[] Encode(float part, VertexAttributeFormat format) =>
            format == VertexAttributeFormat.Float16 ? BitConverter.GetBytes(Mathf.FloatToHalf(part))
            : format == VertexAttributeFormat.UInt32 ? BitConverter.GetBytes((uint)part)
            : BitConverter.GetBytes(part);

        static float Decode(byte[] bytes, int at, VertexAttributeFormat format) =>
            format == VertexAttributeFormat.Float16 ? (float)MemoryMarshal.Read<Half>(bytes.AsSpan(at))
            : format == VertexAttributeFormat.UInt32 ? BitConverter.ToUInt32(bytes, at)
            : BitConverter.ToSingle(bytes, at);

        internal void Pose(Mesh rest, Func<int, Vector3> posed)
        {
            (Positions, Normals, Uvs, Indices) = ([.. Enumerable.Range(0, rest.vertexCount).Select(posed)], rest.Normals, rest.Uvs, rest.Indices);
            Fill(parts, rest.parts.ToArray());
        }

        internal static void Fill<T>(List<T> list, ReadOnlySpan<T> items)
        {
            list.Clear();
            foreach (T item in items) list.Add(item);
        }

        ReadOnlySpan<T> Readable<T>(T[] items) => isReadable ? items : throw new UnityRuleException("the mesh is not readable");

        /// <summary>Clockwise from outside, on left-handed axes.</summary>
        static Mesh NewCube()
        {
            Vector3[] axes = [Vector3.right, Vector3.up, Vector3.forward];
            var corners = from axis in Enumerable.Range(0, 3)
                          from side in new[] { 1f, -1f }
                          from step in new (float u, float v)[] { (-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1) }
                          select (axes[axis] * side + axes[(axis + 1) % 3] * (side * step.u) + axes[(axis + 2) % 3] * step.v) / 2;
            var cube = new Mesh { name = "Cube" };
            cube.SetVertices([.. corners]);
            cube.SetTriangles([.. Enumerable.Range(0, 36)], 0);
            cube.RecalculateNormals();
            return cube;
        }
    }
}

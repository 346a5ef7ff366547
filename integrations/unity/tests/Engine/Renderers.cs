using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    [Flags] public enum MeshUpdateFlags { DontValidateIndices = 1, DontRecalculateBounds = 8 }
    public enum ShadowCastingMode { On, ShadowsOnly }

    public readonly record struct SubMeshDescriptor(int indexStart, int indexCount);
    public struct VertexAttributeDescriptor;
}

namespace UnityEngine
{
    public enum LightType { Spot, Directional, Point }
    public enum MeshTopology { Triangles }

    public sealed partial class Light : Behaviour
    {
        public LightType type { get; set; } = LightType.Point;
        public Color color { get; set; } = Color.white;
        public float intensity { get; set; } = 1;
        public float bounceIntensity { get; set; } = 1;
        public float range { get; set; } = 10;
        public float spotAngle { get; set; } = 30;
        public float innerSpotAngle { get; set; } = 20;
        public bool useColorTemperature => false;
        public float colorTemperature => 6570;
    }

    public partial class Renderer : Component
    {
        public bool enabled { get; set; } = true;
        public bool isVisible => enabled && gameObject.activeInHierarchy;
        public bool isPartOfStaticBatch { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; }
        public Matrix4x4 localToWorldMatrix => isPartOfStaticBatch ? Matrix4x4.identity : transform.localToWorldMatrix;
        public Material[] sharedMaterials { get; set; } = [];
        public Material sharedMaterial { get => sharedMaterials[0]; set => sharedMaterials = [value]; }

        public void GetSharedMaterials(List<Material> m) => Mesh.Fill(m, sharedMaterials);
    }

    public partial class MeshRenderer : Renderer
    {
        public int subMeshStartIndex { get; set; }
    }

    public partial class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh { get; set; }

        public Transform[] bones { get => HidesBones ? [] : [.. skeleton]; set => skeleton = value; }
        public Transform rootBone { get; set; }

        /// <summary>For tests: as under Optimize Game Objects.</summary>
        public bool HidesBones { get; set; }

        /// <summary>For tests: how often it was posed on the CPU.</summary>
        public int Bakes { get; private set; }

        Transform[] skeleton = [];
        float shapeWeight;

        public float GetBlendShapeWeight(int index) => shapeWeight;
        public void SetBlendShapeWeight(int index, float value) => shapeWeight = value;

        public void BakeMesh(Mesh mesh, bool useScale)
        {
            Bakes++;
            mesh.Pose(sharedMesh, Posed);
        }

        /// <summary>By a vertex's first bone alone, and with no blend shape.</summary>
        internal Vector3 Posed(int vertex)
        {
            if (skeleton.Length == 0) return sharedMesh.Positions[vertex];
            int bone = sharedMesh.boneWeights[vertex].boneIndex0;
            return (transform.worldToLocalMatrix * skeleton[bone].localToWorldMatrix * sharedMesh.bindposes[bone]).MultiplyPoint(sharedMesh.Positions[vertex]);
        }
    }

    public record struct BoneWeight(int boneIndex0, float weight0, int boneIndex1 = 0, float weight1 = 0, int boneIndex2 = 0, float weight2 = 0, int boneIndex3 = 0, float weight3 = 0);

    public sealed partial class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public readonly record struct LOD(float screenRelativeTransitionHeight, Renderer[] renderers);

    public partial class LODGroup : Component
    {
        LOD[] levels;

        public LOD[] GetLODs() => levels;
        public void SetLODs(LOD[] lods) => levels = lods;
    }

    /// <summary>Its vertex buffer holds only positions, and it has one blend shape at most.</summary>
    public sealed partial class Mesh : Object
    {
        internal static readonly Mesh Cube = NewCube();

        internal Vector3[] Positions = [], Normals = [];
        internal int[] Indices = [];
        readonly List<SubMeshDescriptor> parts = new();
        readonly List<(float Weight, Vector3[] Deltas)> frames = new();

        public bool isReadable { get; private set; } = true;
        public IndexFormat indexFormat { get; set; } = IndexFormat.UInt32;
        public int vertexCount => Positions.Length;
        public int vertexBufferCount => 1;
        public Bounds bounds { get; private set; }
        public int subMeshCount { get => parts.Count; set => CollectionsMarshal.SetCount(parts, value); }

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
        public void GetVertices(List<Vector3> vertices) => Fill(vertices, Readable(Positions));
        public void GetNormals(List<Vector3> normals) => Fill(normals, Readable(Normals));
        public void GetUVs(int channel, List<Vector2> uvs) => uvs.Clear();
        public void GetIndices(List<int> indices, int submesh) => Fill(indices, Readable(Indices).Slice(parts[submesh].indexStart, parts[submesh].indexCount));
        public void SetNormals(Vector3[] inNormals) => Normals = inNormals;

        public void Clear()
        {
            (Positions, Normals, Indices) = ([], [], []);
            parts.Clear();
        }

        public void SetVertices(Vector3[] inVertices)
        {
            Positions = inVertices;
            if (Positions.Length == 0) return;
            Vector3 Corner(Func<IEnumerable<float>, float> choose) => new(choose(Positions.Select(p => p.x)), choose(Positions.Select(p => p.y)), choose(Positions.Select(p => p.z)));
            (Vector3 low, Vector3 high) = (Corner(Enumerable.Min), Corner(Enumerable.Max));
            bounds = new((low + high) / 2, high - low);
        }

        public void SetTriangles(int[] triangles, int submesh)
        {
            StandIn.Require(submesh == parts.Count && triangles.All(index => index < vertexCount), "sub-meshes are set in order, after their vertices");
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

        public VertexAttributeDescriptor[] GetVertexAttributes() => [default];
        public int GetVertexBufferStride(int stream) => 12;
        public GraphicsBuffer GetVertexBuffer(int index) => GraphicsBuffer.Holding(Positions);
        public GraphicsBuffer GetIndexBuffer() => GraphicsBuffer.Holding(Indices);
        public void SetVertexBufferParams(int vertexCount, VertexAttributeDescriptor[] attributes) => Positions = new Vector3[vertexCount];
        public void SetIndexBufferParams(int indexCount, IndexFormat format) => Indices = new int[indexCount];

        public void SetVertexBufferData(byte[] data, int dataStart, int meshBufferStart, int count, int stream, MeshUpdateFlags flags) =>
            data.AsSpan(dataStart, count).CopyTo(MemoryMarshal.AsBytes(Positions.AsSpan())[meshBufferStart..]);

        public void SetIndexBufferData(byte[] data, int dataStart, int meshBufferStart, int count, MeshUpdateFlags flags) =>
            data.AsSpan(dataStart, count).CopyTo(MemoryMarshal.AsBytes(Indices.AsSpan())[meshBufferStart..]);

        internal void Pose(Mesh rest, Func<int, Vector3> posed)
        {
            if (Positions.Length != rest.vertexCount) Positions = new Vector3[rest.vertexCount];
            for (int vertex = 0; vertex < vertexCount; vertex++) Positions[vertex] = posed(vertex);
            (Normals, Indices) = (rest.Normals, rest.Indices);
            Fill(parts, CollectionsMarshal.AsSpan(rest.parts));
        }

        internal static void Fill<T>(List<T> list, ReadOnlySpan<T> items)
        {
            list.Clear();
            list.AddRange(items);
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

    public sealed partial class GraphicsBuffer
    {
        public void SetData<T>(T[] data) where T : struct
        {
            byte[] bytes = MemoryMarshal.AsBytes(data.AsSpan()).ToArray();
            Gpu.gpu_write(Native, 0, bytes, bytes.Length);
        }

        internal static GraphicsBuffer Holding<T>(T[] items) where T : struct
        {
            var buffer = new GraphicsBuffer(Target.Vertex, items.Length, Marshal.SizeOf<T>());
            buffer.SetData(items);
            return buffer;
        }
    }
}

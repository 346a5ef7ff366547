using System;
using System.Collections.Generic;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum LightProbeUsage { Off, BlendProbes, CustomProvided = 4 }
    public enum ShadowCastingMode { On, ShadowsOnly }
}

namespace UnityEngine
{
    public enum LightType { Spot, Directional, Point }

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
        public LightProbeUsage lightProbeUsage { get; set; } = LightProbeUsage.BlendProbes;
        public bool isPartOfStaticBatch { get; set; }
        public ShadowCastingMode shadowCastingMode { get; set; }
        public Matrix4x4 localToWorldMatrix => isPartOfStaticBatch ? Matrix4x4.identity : transform.localToWorldMatrix;
        public Material[] sharedMaterials { get; set; } = [];
        public Material sharedMaterial { get => sharedMaterials[0]; set => sharedMaterials = [value]; }

        /// <summary>To any camera, or in its shadows.</summary>
        public bool isVisible
        {
            get
            {
                foreach (Camera camera in Camera.All)
                {
                    if (IsChosenBy(camera)) return true;
                }
                return false;
            }
        }

        public Bounds bounds
        {
            get
            {
                var skin = this as SkinnedMeshRenderer;
                Mesh mesh = skin?.sharedMesh ?? GetComponent<MeshFilter>().sharedMesh;
                var box = new Bounds(Vector3.zero, float.NegativeInfinity * Vector3.one);
                for (int vertex = 0; vertex < mesh.vertexCount; vertex++) box = box.With(localToWorldMatrix.MultiplyPoint(skin?.Posed(vertex) ?? mesh.Positions[vertex]));
                return box;
            }
        }

        /// <summary>By material, and at -1 for the renderer.</summary>
        readonly Dictionary<int, MaterialPropertyBlock> blocks = new();

        /// <summary>For tests: how often a command buffer has drawn it.</summary>
        public int Draws;

        public void GetSharedMaterials(List<Material> m) => Mesh.Fill(m, sharedMaterials);
        public void GetPropertyBlock(MaterialPropertyBlock properties, int materialIndex = -1) => properties.CopyFrom(blocks.GetValueOrDefault(materialIndex));

        public void SetPropertyBlock(MaterialPropertyBlock properties, int materialIndex = -1)
        {
            StandIn.Require(materialIndex < sharedMaterials.Length, "the material index is out of bounds");
            if (!blocks.ContainsKey(materialIndex)) blocks[materialIndex] = new();
            blocks[materialIndex].CopyFrom(properties);
        }

        internal bool IsChosenBy(Camera camera) =>
            enabled && gameObject.activeInHierarchy && GetComponentInParent<LODGroup>(true)?.Hides(this, camera) != true;

        /// <summary>The environment light that one of its materials is given.</summary>
        internal SphericalHarmonicsL2 Probe(int material) =>
            lightProbeUsage == LightProbeUsage.CustomProvided ? blocks.GetValueOrDefault(material)?.Probe ?? default : RenderSettings.ambientProbe;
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

        /// <summary>Without `useScale`, the renderer's scale stays in the vertices.</summary>
        public void BakeMesh(Mesh mesh, bool useScale)
        {
            Bakes++;
            mesh.Pose(sharedMesh, vertex => Vector3.Scale(Posed(vertex), useScale ? Vector3.one : transform.localScale));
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

    public record struct Plane(Vector4 Equation);

    public static class GeometryUtility
    {
        public static void CalculateFrustumPlanes(Camera camera, Plane[] planes)
        {
            Matrix4x4 toClip = camera.projectionMatrix * camera.worldToCameraMatrix;
            for (int side = 0; side < 6; side++) planes[side] = new(toClip.GetRow(3) + toClip.GetRow(side / 2) * (1 - side % 2 * 2));
        }

        public static bool TestPlanesAABB(Plane[] planes, Bounds bounds)
        {
            foreach (Plane plane in planes)
            {
                (float x, float y, float z, float w) = plane.Equation;
                if (Vector3.Dot(new(x, y, z), bounds.center) + w + Vector3.Dot(new(Math.Abs(x), Math.Abs(y), Math.Abs(z)), bounds.size) / 2 < 0) return false;
            }
            return true;
        }
    }

    public partial class LODGroup : Component
    {
        LOD[] levels;

        public bool enabled => true;
        public float size { get; set; } = 1;
        public Vector3 localReferencePoint => Vector3.zero;

        public LOD[] GetLODs() => levels;
        public void SetLODs(LOD[] lods) => levels = lods;

        internal bool Hides(Renderer renderer, Camera camera)
        {
            float distance = camera.orthographic ? 1 : (transform.position - camera.transform.position).magnitude;
            float share = size * transform.localScale.y * camera.projectionMatrix.m11 / (2 * distance);
            return Array.IndexOf(Array.Find(levels, level => share >= level.screenRelativeTransitionHeight).renderers ?? [], renderer) < 0;
        }
    }
}

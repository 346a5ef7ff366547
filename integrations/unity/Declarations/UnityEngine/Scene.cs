using System;
using System.Collections.Generic;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public enum CameraClearFlags { Skybox, SolidColor }
    public enum CameraType { Game, SceneView, Reflection }
    [Flags] public enum DepthTextureMode { Depth, MotionVectors }
    public enum FogMode { Linear, Exponential }
    public enum LightShadows { Soft }
    public enum LightType { Spot, Directional, Point, Rectangle }
    public enum MeshTopology { Triangles }
    public enum RenderingPath { Forward, DeferredShading }

    public sealed partial class Camera : Behaviour
    {
        public enum MonoOrStereoscopicEye { Left, Right }
        public enum StereoscopicEye { Left, Right }
        public delegate void CameraCallback(Camera cam);

        public static CameraCallback onPreCull, onPreRender, onPostRender;
        public static extern Camera main { get; }
        public extern RenderingPath actualRenderingPath { get; }
        public extern bool allowDynamicResolution { get; set; }
        public extern bool allowHDR { get; set; }
        public extern bool allowMSAA { get; set; }
        public extern Color backgroundColor { get; set; }
        public extern CameraType cameraType { get; set; }
        public extern CameraClearFlags clearFlags { get; set; }
        public extern int commandBufferCount { get; }
        public extern int cullingMask { get; set; }
        public extern DepthTextureMode depthTextureMode { get; set; }
        public extern float fieldOfView { get; set; }
        public extern bool forceIntoRenderTexture { get; set; }
        public extern bool orthographic { get; set; }
        public extern float orthographicSize { get; set; }
        public extern int pixelHeight { get; }
        public extern int pixelWidth { get; }
        public extern Matrix4x4 projectionMatrix { get; set; }
        public extern Rect rect { get; set; }
        public extern RenderingPath renderingPath { get; set; }
        public extern int scaledPixelHeight { get; }
        public extern int scaledPixelWidth { get; }
        public extern SceneManagement.Scene scene { get; set; }
        public extern MonoOrStereoscopicEye stereoActiveEye { get; }
        public extern bool stereoEnabled { get; }
        public extern RenderTexture targetTexture { get; set; }
        public extern Matrix4x4 worldToCameraMatrix { get; set; }
        public extern void AddCommandBuffer(CameraEvent evt, CommandBuffer buffer);
        public extern CommandBuffer[] GetCommandBuffers(CameraEvent evt);
        public extern Matrix4x4 GetStereoProjectionMatrix(StereoscopicEye eye);
        public extern Matrix4x4 GetStereoViewMatrix(StereoscopicEye eye);
        public extern void RemoveCommandBuffer(CameraEvent evt, CommandBuffer buffer);
        public extern void RemoveCommandBuffers(CameraEvent evt);
        public extern void Render();
        public extern bool RenderToCubemap(RenderTexture cubemap);
        public extern Ray ScreenPointToRay(Vector3 pos);
        public extern Ray ViewportPointToRay(Vector3 pos);
    }

    public sealed partial class Light : Behaviour
    {
#if UNITY_6000_0_OR_NEWER
        public extern Vector2 areaSize { get; set; }
#endif
        public extern float bounceIntensity { get; set; }
        public extern Color color { get; set; }
        public extern float colorTemperature { get; set; }
        public extern float innerSpotAngle { get; set; }
        public extern float intensity { get; set; }
        public extern float range { get; set; }
        public extern LightShadows shadows { get; set; }
        public extern float spotAngle { get; set; }
        public extern LightType type { get; set; }
        public extern bool useColorTemperature { get; set; }
    }

    public partial class Renderer : Component
    {
        public extern Bounds bounds { get; set; }
        public extern bool enabled { get; set; }
        public extern bool isPartOfStaticBatch { get; }
        public extern bool isVisible { get; }
        public extern LightProbeUsage lightProbeUsage { get; set; }
        public extern Matrix4x4 localToWorldMatrix { get; }
        public extern ShadowCastingMode shadowCastingMode { get; set; }
        public extern Material sharedMaterial { get; set; }
        public extern Material[] sharedMaterials { get; set; }
        public extern void GetSharedMaterials(List<Material> m);
        public extern void GetPropertyBlock(MaterialPropertyBlock properties);
        public extern void GetPropertyBlock(MaterialPropertyBlock properties, int materialIndex);
        public extern void SetPropertyBlock(MaterialPropertyBlock properties, int materialIndex);
    }

    public partial class MeshRenderer : Renderer
    {
        public extern int subMeshStartIndex { get; }
    }

    public partial class SkinnedMeshRenderer : Renderer
    {
        public extern Transform[] bones { get; set; }
        public extern Transform rootBone { get; set; }
        public extern Mesh sharedMesh { get; set; }
        public extern void BakeMesh(Mesh mesh, bool useScale);
        public extern float GetBlendShapeWeight(int index);
    }

    public partial struct BoneWeight
    {
        public extern int boneIndex0 { get; set; }
        public extern int boneIndex1 { get; set; }
        public extern int boneIndex2 { get; set; }
        public extern int boneIndex3 { get; set; }
        public extern float weight0 { get; set; }
        public extern float weight1 { get; set; }
        public extern float weight2 { get; set; }
        public extern float weight3 { get; set; }
    }

    public sealed partial class MeshFilter : Component
    {
        public extern Mesh sharedMesh { get; set; }
    }

    public partial struct LOD
    {
        public Renderer[] renderers;
        public float screenRelativeTransitionHeight;
    }

    public partial class LODGroup : Component
    {
        public extern bool enabled { get; set; }
        public extern Vector3 localReferencePoint { get; set; }
        public extern float size { get; set; }
        public extern LOD[] GetLODs();
    }

    public sealed partial class Mesh : Object
    {
        public extern Mesh();
        public extern int blendShapeCount { get; }
        public extern Bounds bounds { get; set; }
        public extern IndexFormat indexFormat { get; set; }
        public extern bool isReadable { get; }
        public extern int subMeshCount { get; set; }
        public extern int vertexBufferCount { get; }
        public extern int vertexCount { get; }
        public extern void Clear();
        public extern void GetBindposes(List<Matrix4x4> bindposes);
        public extern int GetBlendShapeFrameCount(int shapeIndex);
        public extern void GetBlendShapeFrameVertices(int shapeIndex, int frameIndex, Vector3[] deltaVertices, Vector3[] deltaNormals, Vector3[] deltaTangents);
        public extern float GetBlendShapeFrameWeight(int shapeIndex, int frameIndex);
        public extern void GetBoneWeights(List<BoneWeight> boneWeights);
        public extern GraphicsBuffer GetIndexBuffer();
        public extern uint GetIndexCount(int submesh);
        public extern uint GetIndexStart(int submesh);
        public extern void GetIndices(List<int> indices, int submesh);
        public extern void GetNormals(List<Vector3> normals);
        public extern SubMeshDescriptor GetSubMesh(int index);
        public extern MeshTopology GetTopology(int submesh);
        public extern void GetUVs(int channel, List<Vector2> uvs);
        public extern VertexAttributeDescriptor[] GetVertexAttributes();
        public extern GraphicsBuffer GetVertexBuffer(int index);
        public extern int GetVertexBufferStride(int stream);
        public extern void GetVertices(List<Vector3> vertices);
        public extern void RecalculateNormals();
        public extern void SetIndexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, MeshUpdateFlags flags) where T : struct;
        public extern void SetIndexBufferParams(int indexCount, IndexFormat format);
        public extern void SetNormals(Vector3[] inNormals);
        public extern void SetSubMesh(int index, SubMeshDescriptor desc, MeshUpdateFlags flags);
        public extern void SetTriangles(int[] triangles, int submesh);
        public extern void SetVertexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, int stream, MeshUpdateFlags flags) where T : struct;
        public extern void SetVertexBufferParams(int vertexCount, params VertexAttributeDescriptor[] attributes);
        public extern void SetVertices(Vector3[] inVertices);
        public extern void UploadMeshData(bool markNoLongerReadable);
    }

    public sealed partial class RenderSettings : Object
    {
        public static extern Color ambientEquatorColor { get; set; }
        public static extern Color ambientGroundColor { get; set; }
        public static extern float ambientIntensity { get; set; }
        public static extern AmbientMode ambientMode { get; set; }
        public static extern SphericalHarmonicsL2 ambientProbe { get; set; }
        public static extern Color ambientSkyColor { get; set; }
        public static extern bool fog { get; set; }
        public static extern float fogDensity { get; set; }
        public static extern float fogEndDistance { get; set; }
        public static extern FogMode fogMode { get; set; }
        public static extern float fogStartDistance { get; set; }
        public static extern float reflectionIntensity { get; set; }
        public static extern Material skybox { get; set; }
        public static extern Light sun { get; set; }
    }

    public sealed partial class LightmapData { }
    public sealed partial class ReflectionProbe : Behaviour { }

    public sealed partial class LightProbes : Object
    {
        public extern int count { get; }
    }

    public sealed partial class LightmapSettings : Object
    {
        public static extern LightmapData[] lightmaps { get; set; }
        public static extern LightProbes lightProbes { get; set; }
    }
}

namespace UnityEngine.Rendering
{
    public enum AmbientMode { Skybox, Trilight, Flat }
    public enum IndexFormat { UInt16, UInt32 }
    public enum LightProbeUsage { CustomProvided }
    [Flags] public enum MeshUpdateFlags { DontValidateIndices, DontRecalculateBounds }
    public enum ShadowCastingMode { ShadowsOnly }
    public enum VertexAttribute { Position, Normal, TexCoord0 }
    public enum VertexAttributeFormat { Float32, Float16 }

    public enum CameraEvent
    {
        BeforeGBuffer, AfterGBuffer, AfterFinalPass, BeforeForwardOpaque, AfterForwardOpaque, BeforeImageEffectsOpaque,
        BeforeSkybox, AfterSkybox, BeforeForwardAlpha, AfterForwardAlpha,
    }

    public partial struct SphericalHarmonicsL2
    {
        public extern float this[int rgb, int coefficient] { get; set; }
        public extern void Evaluate(Vector3[] directions, Color[] results);
        public static extern SphericalHarmonicsL2 operator *(SphericalHarmonicsL2 lhs, float rhs);
    }

    public partial struct SubMeshDescriptor
    {
        public extern SubMeshDescriptor(int indexStart, int indexCount, MeshTopology topology = MeshTopology.Triangles);
        public extern int baseVertex { get; set; }
        public extern int indexCount { get; set; }
        public extern int indexStart { get; set; }
    }

    public partial struct VertexAttributeDescriptor
    {
        public extern VertexAttributeDescriptor(VertexAttribute attribute, VertexAttributeFormat format, int dimension, int stream);
    }
}

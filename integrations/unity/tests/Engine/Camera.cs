using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum CameraEvent
    {
        BeforeGBuffer, AfterGBuffer, AfterFinalPass, BeforeForwardOpaque, AfterForwardOpaque,
        BeforeSkybox, AfterSkybox, BeforeImageEffectsOpaque, BeforeForwardAlpha, AfterForwardAlpha,
    }

    public class RenderPipelineAsset : ScriptableObject
    {
        public Material defaultMaterial => throw new NotSupportedException();
    }

    public partial struct ScriptableRenderContext;

    public static class RenderPipelineManager
    {
        public static Action<ScriptableRenderContext, Camera> beginCameraRendering { get; set; }
        public static Action<ScriptableRenderContext, Camera> endCameraRendering { get; set; }
        public static Action<ScriptableRenderContext, List<Camera>> beginContextRendering { get; set; }
        public static Action<ScriptableRenderContext, List<Camera>> endContextRendering { get; set; }
    }

    public static partial class GraphicsSettings
    {
        public static RenderPipelineAsset currentRenderPipeline { get; set; }
        public static bool lightsUseLinearIntensity { get; set; }
        public static bool lightsUseColorTemperature => false;
    }
}

namespace UnityEngine.XR
{
    /// <summary>A camera is in single-pass stereo if its target has two slices.</summary>
    public static partial class XRSettings
    {
        public enum StereoRenderingMode { MultiPass, SinglePassInstanced }

        public static StereoRenderingMode stereoRenderingMode => StereoRenderingMode.SinglePassInstanced;
        public static RenderTextureDescriptor eyeTextureDesc => Camera.current.targetTexture.descriptor;
        public static int eyeTextureWidth => eyeTextureDesc.width;
        public static int eyeTextureHeight => eyeTextureDesc.height;
    }
}

namespace UnityEngine
{
    public enum CameraClearFlags { Skybox, SolidColor }
    public enum CameraType { Game, SceneView, Reflection }
    public enum ColorSpace { Gamma, Linear }
    public enum CubemapFace { Unknown }
    [Flags] public enum DepthTextureMode { None, Depth, MotionVectors = 4 }
    public enum FogMode { Linear, Exponential, ExponentialSquared }
    public enum RenderingPath { Forward, DeferredShading }

    public static partial class SystemInfo
    {
        public static string graphicsDeviceName => "stand-in";
        public static bool supportsMotionVectors => true;
        public static bool supportsGpuRecorder => true;
    }

    public static partial class QualitySettings
    {
        public static ColorSpace activeColorSpace { get; set; } = ColorSpace.Linear;
        public static int antiAliasing => 0;
        public static float lodBias => 1;
        public static int maximumLODLevel => 0;
    }

    public static class ScalableBufferManager
    {
        public static float widthScaleFactor => 1;
        public static float heightScaleFactor => 1;
    }

    /// <summary>The Built-in pipeline's order of events. Its surfaces take the environment's diffuse light, and no other.</summary>
    public sealed partial class Camera : Behaviour
    {
        public enum MonoOrStereoscopicEye { Left, Right, Mono }
        public enum StereoscopicEye { Left, Right }

        readonly List<(CameraEvent When, CommandBuffer Commands)> buffers = new();

        internal static readonly List<Camera> All = new();

        public Camera() => All.Add(this);

        private protected override void OnDestroyed() => All.Remove(this);

        public static Action<Camera> onPreCull { get; set; }
        public static Action<Camera> onPreRender { get; set; }
        public static Action<Camera> onPostRender { get; set; }
        public static Camera current { get; set; }
        public static Camera main => null;

        public SceneManagement.Scene scene => default;
        public CameraType cameraType { get; set; }
        public CameraClearFlags clearFlags { get; set; }
        public Color backgroundColor { get; set; }
        public int cullingMask { get; set; } = ~0;
        public float fieldOfView { get; set; } = 60;
        public bool orthographic { get; set; }
        public float orthographicSize => 3;
        public bool allowHDR { get; set; }
        public bool allowMSAA => true;
        public bool allowDynamicResolution => false;
        public bool forceIntoRenderTexture { get; set; }
        public DepthTextureMode depthTextureMode { get; set; }
        public RenderingPath renderingPath { get; set; }
        public RenderingPath actualRenderingPath => renderingPath;
        public RenderTexture targetTexture { get; set; }
        public int pixelWidth => targetTexture.width;
        public int pixelHeight => targetTexture.height;
        public int commandBufferCount => buffers.Count;
        public bool stereoEnabled => targetTexture.Slices == 2;
        public MonoOrStereoscopicEye stereoActiveEye => stereoEnabled ? MonoOrStereoscopicEye.Left : MonoOrStereoscopicEye.Mono;
        public Matrix4x4 worldToCameraMatrix => Matrix4x4.Scale(new(1, 1, -1)) * transform.localToWorldMatrix.inverse;

        public Matrix4x4 projectionMatrix =>
            orthographic ? Matrix4x4.Ortho(-3, 3, -3, 3, 0.3f, 100) : Matrix4x4.Perspective(fieldOfView, targetTexture is null ? 1 : pixelWidth / (float)pixelHeight, 0.3f, 100);

        internal RenderTexture Depth;

        /// <summary>For tests: the motion vector of every pixel.</summary>
        public Color Motion;

        /// <summary>The eyes are a metre apart, so that one cannot pass for the other.</summary>
        public Matrix4x4 GetStereoViewMatrix(StereoscopicEye eye) => Matrix4x4.Translate(new(0.5f - (int)eye, 0, 0)) * worldToCameraMatrix;
        public Matrix4x4 GetStereoProjectionMatrix(StereoscopicEye eye) => projectionMatrix with { m02 = 0.2f * (int)eye - 0.1f };
        public void AddCommandBuffer(CameraEvent evt, CommandBuffer buffer) => buffers.Add((evt, buffer));
        public void RemoveCommandBuffer(CameraEvent evt, CommandBuffer buffer) => buffers.Remove((evt, buffer));

        public bool RenderToCubemap(RenderTexture cubemap)
        {
            StandIn.Require(clearFlags == CameraClearFlags.Skybox && cullingMask == 0 && cubemap.IsCube, "only the skybox is drawn, into a cubemap");
            if (!RenderSettings.FailsToDrawSkybox) cubemap.Pixels = RenderSettings.DrawSkybox(cubemap.width);
            return !RenderSettings.FailsToDrawSkybox;
        }

        /// <summary>For tests: an eye's view and projection.</summary>
        public (Matrix4x4 View, Matrix4x4 Projection) EyeMatrices(int eye) =>
            stereoEnabled ? (GetStereoViewMatrix((StereoscopicEye)eye), GetStereoProjectionMatrix((StereoscopicEye)eye)) : (worldToCameraMatrix, projectionMatrix);

        public void Render()
        {
            current = this;
            onPreCull?.Invoke(this);
            foreach (Component component in gameObject.Components) (component as MonoBehaviour)?.Send("OnPreCull");
            onPreRender?.Invoke(this);
            if (!StandIn.DropCommands) DrawFrame();
            onPostRender?.Invoke(this);
        }

        void DrawFrame()
        {
            var made = new List<RenderTexture>();
            RenderTexture Target(GraphicsFormat format, int samples)
            {
                bool isDepth = format == GraphicsFormat.None;
                made.Add(new(targetTexture.descriptor with { graphicsFormat = format, depthBufferBits = isDepth ? 32 : 0, msaaSamples = samples }));
                Drawing.Fill(made[^1], isDepth ? Drawing.FarDepth : default);
                return made[^1];
            }
            NamedTarget.Of(BuiltinRenderTextureType.CameraTarget).Now = targetTexture;
            Drawing.Fill(targetTexture, backgroundColor);
            Depth = Target(GraphicsFormat.None, targetTexture.Samples);
            if (renderingPath == RenderingPath.DeferredShading)
            {
                BuiltinRenderTextureType[] names = [BuiltinRenderTextureType.GBuffer0, BuiltinRenderTextureType.GBuffer1, BuiltinRenderTextureType.GBuffer2];
                NamedTarget.Of(BuiltinRenderTextureType.ResolvedDepth).Now = Depth;
                Drawing.Bind([.. names.Select(name => NamedTarget.Of(name).Now = Target(GraphicsFormat.R16G16B16A16_SFloat, 1))], Depth);
                Run(CameraEvent.BeforeGBuffer);
                DrawScene(material => material == null || (material.shader.Passes.Contains("DEFERRED") && material.renderQueue <= 2500), Rasterizer.Encode);
                Run(CameraEvent.AfterGBuffer);
                Run(CameraEvent.AfterFinalPass);
            }
            else if (depthTextureMode.HasFlag(DepthTextureMode.Depth))
            {
                Drawing.Bind([Target(GraphicsFormat.R16G16B16A16_SFloat, 1)], Target(GraphicsFormat.None, 1));
                DrawScene(_ => true, (_, _) => [default]);
                Shader.Globals[Shader.PropertyToID("_CameraDepthTexture")] = Drawing.Depth;
            }
            NamedTarget.Of(BuiltinRenderTextureType.MotionVectors).Now = null;
            Run(CameraEvent.BeforeForwardOpaque);
            Drawing.Bind([targetTexture], Depth);
            DrawScene(material => !(material?.renderQueue > 2500), Environment);
            if (depthTextureMode.HasFlag(DepthTextureMode.MotionVectors))
                Drawing.Fill(NamedTarget.Of(BuiltinRenderTextureType.MotionVectors).Now = Target(GraphicsFormat.R16G16B16A16_SFloat, 1), Motion);
            NamedTarget.Of(BuiltinRenderTextureType.CurrentActive).Now = targetTexture;
            for (CameraEvent when = CameraEvent.AfterForwardOpaque; when <= CameraEvent.AfterForwardAlpha; when++)
            {
                Run(when);
                if (when != CameraEvent.BeforeForwardAlpha) continue;
                Drawing.Bind([targetTexture], Depth);
                DrawScene(material => material?.renderQueue > 2500, Environment);
            }
            made.ForEach(DestroyImmediate);
        }

        /// <summary>The light probe of what is being drawn.</summary>
        SphericalHarmonicsL2 probe;

        internal Color[] Environment(Material material, Vector3 normal) =>
            [material?.shader.name == "Unlit/Color" ? Color.black : (material?.color.linear ?? Color.white) * probe.At(normal)];

        /// <summary>For tests: draws into the bound targets. A terrain has no material.</summary>
        public void DrawScene(Func<Material, bool> wanted, Func<Material, Vector3, Color[]> shade, int? layers = null)
        {
            foreach (GameObject each in GameObject.All.Where(each => each.activeInHierarchy && ((layers ?? cullingMask) >> each.layer & 1) != 0))
            {
                probe = RenderSettings.ambientProbe;
                if (each.GetComponent<Terrain>() is { } terrain && wanted(null))
                    Rasterizer.Draw(this, terrain.terrainData.Corners().Select(corner => corner + terrain.GetPosition()), normal => shade(null, normal));
                if (each.GetComponent<Renderer>() is not { } renderer || !renderer.IsChosenBy(this)) continue;
                foreach ((int index, Material material) in renderer.sharedMaterials.Select((material, index) => (index, material)).Where(part => wanted(part.material)))
                {
                    probe = renderer.Probe(index);
                    if (material.shader.Source != null) FullScreenPass.Of(material, 0).Draw(null);
                    else Rasterizer.Draw(this, Rasterizer.Corners(renderer, index), normal => shade(material, normal));
                }
            }
        }

        void Run(CameraEvent when)
        {
            foreach (CommandBuffer commands in GetCommandBuffers(when)) commands.Execute();
            AfterEvent?.Invoke(when);
        }
    }
}

using System.Collections.Generic;

namespace UnityEngine.Rendering.HighDefinition
{
    public enum CustomPassInjectionPoint
    {
        AfterOpaqueDepthAndNormal,
        BeforePreRefraction,
#if UNITY_6000_0_OR_NEWER
        AfterOpaqueAndSky,
#endif
    }

    public enum FrameSettingsField { MotionVectors, ExposureControl, Postprocess, AtmosphericScattering }

    public partial struct FrameSettings
    {
        public extern bool IsEnabled(FrameSettingsField field);
        public extern void SetEnabled(FrameSettingsField field, bool value);
    }

    public partial struct FrameSettingsOverrideMask
    {
        public BitArray128 mask;
    }

    public partial class HDAdditionalCameraData : MonoBehaviour
    {
        public enum ClearColorMode { Color }

        public Color backgroundColorHDR;
        public ClearColorMode clearColorMode;
        public bool customRenderingSettings;
        public FrameSettingsOverrideMask renderingPathCustomFrameSettingsOverrideMask;
        public extern ref FrameSettings renderingPathCustomFrameSettings { get; }
    }

#if !UNITY_6000_0_OR_NEWER
    public enum AreaLightShape { Rectangle }
    public enum HDLightType { Area }
#endif

    public partial class HDAdditionalLightData : MonoBehaviour
    {
        public extern bool affectDiffuse { get; set; }
        public extern bool affectSpecular { get; set; }
#if !UNITY_6000_0_OR_NEWER
        public extern AreaLightShape areaLightShape { get; set; }
        public extern float shapeHeight { get; set; }
        public extern float shapeWidth { get; set; }
        public extern HDLightType type { get; set; }
#endif
    }

    public partial class HDCamera
    {
        public partial struct ViewConstants
        {
            public Matrix4x4 viewMatrix, projMatrix;
            public Vector3 worldSpaceCameraPos;
        }

        public Camera camera;
        public Vector4 taaJitter;
        public ViewConstants mainViewConstants;
        public extern int actualHeight { get; }
        public extern int actualWidth { get; }
        public extern FrameSettings frameSettings { get; }
        public static extern HDCamera GetOrCreate(Camera camera, int xrMultipassId = 0);
    }

    public partial struct CustomPassContext
    {
        public readonly RTHandle cameraColorBuffer, cameraDepthBuffer, cameraMotionVectorsBuffer;
        public readonly CommandBuffer cmd;
        public readonly HDCamera hdCamera;
        public readonly ScriptableRenderContext renderContext;
        public readonly CullingResults cameraCullingResults;
    }

    public abstract partial class CustomPass
    {
        public extern string name { get; set; }
        protected virtual extern void Execute(CustomPassContext ctx);
        protected extern void SetRenderTargetAuto(CommandBuffer cmd);
    }

    public partial class DrawRenderersCustomPass : CustomPass
    {
        public CompareFunction depthCompareFunction;
        public bool depthWrite, overrideDepthState;
        public LayerMask layerMask;
    }

    public partial class CustomPassVolume : MonoBehaviour
    {
        public List<CustomPass> customPasses;
        public CustomPassInjectionPoint injectionPoint;
        public extern bool isGlobal { get; set; }
    }

    public partial class IndirectLightingController : VolumeComponent
    {
        public MinFloatParameter indirectDiffuseLightingMultiplier, reflectionLightingMultiplier;
    }
}

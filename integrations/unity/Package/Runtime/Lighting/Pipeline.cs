using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    enum PipelineKind
    {
        BuiltIn,
        Universal,
        HighDefinition,
    }

    /// <summary>The render pipeline in use.</summary>
    static class Pipeline
    {
        static RenderPipelineAsset asset;
        static PipelineKind scriptable;

        /// <summary>A pipeline of the project's own is taken to have URP's units.</summary>
        public static PipelineKind Kind
        {
            get
            {
                RenderPipelineAsset current = GraphicsSettings.currentRenderPipeline;
                if (current == null) return PipelineKind.BuiltIn;
                if (current != asset)
                {
                    asset = current;
                    scriptable = current.GetType().Name == "HDRenderPipelineAsset" ? PipelineKind.HighDefinition : PipelineKind.Universal;
                }
                return scriptable;
            }
        }

        /// <summary>Whether the Built-in pipeline draws a headset's eyes one after the other.</summary>
        public static bool IsMultiPass =>
#if VOXLIGHT_VR || UNITY_6000_5_OR_NEWER
            Kind == PipelineKind.BuiltIn && UnityEngine.XR.XRSettings.stereoRenderingMode == UnityEngine.XR.XRSettings.StereoRenderingMode.MultiPass;
#else
            false;
#endif

        /// <summary>Set by the HDRP assembly: the sides of a light that is a rectangle, zero for any other area light, or null.</summary>
        public static System.Func<Light, Vector2?> AreaOf { get; set; }

        /// <summary>Set by the HDRP assembly: turns a light's diffuse and specular shading on or off by 1 or 0, and returns how they were.</summary>
        public static System.Func<Light, Vector2, Vector2> SwapLobes { get; set; }

        /// <summary>Set by the HDRP assembly: has a camera draw on black, with no exposure, fog or post-processing.</summary>
        public static System.Action<Camera> MakePlain { get; set; }

        public static bool IsOnLayers(this Component component, int mask) => (mask >> component.gameObject.layer & 1) != 0;

        /// <summary>Destroys what a script made, in play mode or out of it.</summary>
        public static void Destroy(Object made)
        {
            if (Application.isPlaying) Object.Destroy(made);
            else Object.DestroyImmediate(made);
        }
    }
}

using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.SceneManagement;

namespace Voxlight
{
    /// <summary>
    /// voxlight draws materials by their G-buffer passes. The editor always has them, but a build strips them from
    /// a pipeline that is only forward, and its materials would then get no light.
    /// </summary>
    sealed class PlayerCheck : IProcessSceneWithReport
    {
        /// <summary>HDRP's SupportedLitShaderMode.ForwardOnly, and URP's RenderingMode.Deferred and DeferredPlus.</summary>
        const int ForwardOnly = 1, Deferred = 1, DeferredPlus = 3;

        public int callbackOrder => 0;

        /// <summary>What to change before building, or null. The assets are read by field name, so that neither package is needed.</summary>
        public static string Warning
        {
            get
            {
                if (Pipeline.Kind == PipelineKind.BuiltIn)
                {
                    return GraphicsSettings.GetShaderMode(BuiltinShaderType.DeferredShading) != BuiltinShaderMode.Disabled ? null
                        : "For builds, set Deferred to Built-in Shader in the Graphics settings. Cameras can stay forward.";
                }
                using var asset = new SerializedObject(GraphicsSettings.currentRenderPipeline);
                if (asset.FindProperty("m_RenderPipelineSettings.supportedLitShaderMode")?.intValue == ForwardOnly)
                {
                    return "For builds, set Lit Shader Mode to Both in the HDRP asset. Cameras can stay forward.";
                }
                SerializedProperty renderers = asset.FindProperty("m_RendererDataList");
                return renderers == null || Enumerable.Range(0, renderers.arraySize).Any(index => IsDeferred(renderers.GetArrayElementAtIndex(index).objectReferenceValue))
                    ? null
                    : "For builds, add a renderer whose Rendering Path is Deferred to the URP asset's list. No camera need use it.";
            }
        }

        static bool IsDeferred(Object renderer)
        {
            if (renderer == null) return false;
            using var fields = new SerializedObject(renderer);
            return fields.FindProperty("m_RenderingMode")?.intValue is Deferred or DeferredPlus;
        }

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            bool lit = report != null && scene.GetRootGameObjects().Any(root => root.GetComponentInChildren<VoxlightGi>(true) != null);
            if (lit && Warning is string warning) Debug.LogWarning($"voxlight: {scene.name} will get no indirect light. {warning}");
        }
    }
}

using System.Linq;
using UnityEditor;
using UnityEditor.Rendering;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The editor compiles each kernel when it is first used. This shows the wait, and passes its errors on.</summary>
    [InitializeOnLoad]
    static class KernelCompiling
    {
        static bool isShown, hasWaited;

        static KernelCompiling() => (EditorHooks.CompileError, EditorHooks.Starting) = (FirstError, Show);

        static ShaderCompilerPlatform Platform => SystemInfo.graphicsDeviceType switch
        {
            GraphicsDeviceType.Vulkan => ShaderCompilerPlatform.Vulkan,
            GraphicsDeviceType.Metal => ShaderCompilerPlatform.Metal,
            _ => ShaderCompilerPlatform.D3D,
        };

        static string FirstError(ComputeShader shader) => ShaderUtil.GetComputeShaderMessages(shader)
            .Where(said => said.severity == ShaderCompilerMessageSeverity.Error && (said.platform == Platform || said.platform == ShaderCompilerPlatform.None))
            .Select(said => said.message)
            .FirstOrDefault();

        static void Show(bool starting)
        {
            if (isShown) EditorUtility.ClearProgressBar();
            isShown = starting && !hasWaited;
            hasWaited |= starting;
            if (isShown) EditorUtility.DisplayProgressBar("voxlight", "Loading kernels. Unity compiles them once for each project, which takes a few minutes.", 0.5f);
        }
    }
}

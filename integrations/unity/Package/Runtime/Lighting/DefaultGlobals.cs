using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// What shaders read while nothing lights the scene: the BRDF tables, and no light, shadow or fog. Most
    /// graphics APIs would skip a draw whose buffers were not bound.
    /// </summary>
    static class DefaultGlobals
    {
        static Executor executor;
        static bool released;

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        public static void Start()
        {
            released = false;
            Application.quitting -= Release;
            Application.quitting += Release;
            Bind();
        }

        public static void Bind()
        {
            Shader.SetGlobalVector(ShaderIds.Screen, Vector4.zero);
            Shader.SetGlobalVector(ShaderIds.Results, Vector4.zero);
            Shader.SetGlobalVector(ShaderIds.FogReach, Vector4.zero);
            if (released || !Executor.IsSupported) return;
            using var commands = new CommandBuffer { name = "voxlight defaults" };
            try
            {
                executor ??= new Executor();
                Gi.ClearShaderGlobals(executor, commands);
                Tables.SetShaderGlobals(executor, commands);
                executor.Record(commands);
            }
            catch (Exception error) when (Failure.Is(error))
            {
                // A project need not use voxlight at all. Whatever does meets the same failure, and reports it.
            }
            Graphics.ExecuteCommandBuffer(commands);
        }

        /// <summary>Until the next start.</summary>
        public static void Release()
        {
            executor?.Dispose();
            (executor, released) = (null, true);
        }
    }
}

using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    // What is drawn over the camera's picture, and kept of it.
    sealed partial class CameraLight
    {
        /// <summary>Adds indirect light to the camera's colour. `unityFog` says that Unity's own fog has dimmed the surfaces.</summary>
        public void AddLight(CommandBuffer commands, RenderTargetIdentifier color, RenderTargetIdentifier depth, bool unityFog)
        {
            if (!IsLit) return;
            if (surfaces.Shape.msaaSamples > 1) commands.SetGlobalTexture(ShaderIds.GBufferDepth, surfaces.Depth);
            for (int target = 0; target < ShaderIds.GBuffers.Length; target++) commands.SetGlobalTexture(ShaderIds.GBuffers[target], surfaces[target]);
            commands.SetGlobalVector(ShaderIds.UnityFog, unityFog && RenderSettings.fog ? UnityFog() : new Vector4(0, 1, 0, 0));
            if (owner.LightMaterials) Draw(commands, CompositePass.Light, color, depth);
        }

        static Vector4 UnityFog()
        {
            float end = RenderSettings.fogEndDistance, span = Mathf.Max(end - RenderSettings.fogStartDistance, 1e-4f);
            return RenderSettings.fogMode == FogMode.Linear ? new Vector4(-1 / span, end / span, 0, 0)
                : RenderSettings.fogMode == FogMode.Exponential ? new Vector4(0, 1, RenderSettings.fogDensity, 0)
                : new Vector4(0, 1, 0, RenderSettings.fogDensity);
        }

        /// <summary>Keeps the lit picture for the next frame's sharp reflections.</summary>
        public void Remember(CommandBuffer commands, RenderTargetIdentifier color, bool boundAsMultisampled)
        {
            if (!WantsColor) return;
            ComputeShader shader = world.Shaders.Surfaces;
            int kernel = CameraShaders.RememberKernel(GBuffer.KindOf(surfaces.Shape, boundAsMultisampled));
            Unbind(commands);
            commands.SetComputeVectorParam(shader, ShaderIds.GBuffer, Description);
            commands.SetComputeTextureParam(shader, kernel, ShaderIds.Color, color);
            if (surfaces.Layout < GBufferLayout.HighDefinition14) commands.SetComputeTextureParam(shader, kernel, ShaderIds.CameraExposure, Texture2D.whiteTexture);
            for (int index = 0; index < Eyes; index++)
            {
                commands.SetComputeTextureParam(shader, kernel, ShaderIds.ColorOut, eyes[index].EarlierColor);
                world.Shaders.Copy(commands, kernel, Viewport, index, false);
                eyes[index].EarlierExposure = world.Exposure;
            }
        }

        /// <summary>Adds fog, or shows the debug view.</summary>
        public void AddFog(CommandBuffer commands, RenderTargetIdentifier color, RenderTargetIdentifier depth)
        {
            if (!IsLit) return;
            if (owner.DebugView != DebugView.None) Draw(commands, CompositePass.Debug, color, depth);
            else if (eyes[0].Results.Fog != null) Draw(commands, CompositePass.Fog, color, depth);
        }

        /// <summary>Makes these the targets, with every eye's slice.</summary>
        public void Bind(CommandBuffer commands, RenderTargetIdentifier color, RenderTargetIdentifier depth)
        {
            commands.SetRenderTarget(color, depth, 0, CubemapFace.Unknown, RenderTargetIdentifier.AllDepthSlices);
            commands.SetViewport(new Rect(0, 0, Viewport.x, Viewport.y));
        }

        /// <summary>A kernel cannot read a texture that is still a target.</summary>
        void Unbind(CommandBuffer commands) => commands.SetRenderTarget(world.Shaders.Nowhere);

        void Draw(CommandBuffer commands, CompositePass pass, RenderTargetIdentifier color, RenderTargetIdentifier depth)
        {
            Bind(commands, color, depth);
            world.Shaders.Draw(commands, pass, surfaces.Kind);
        }
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// Lights one camera, in any pipeline. In each frame an adapter calls <see cref="Begin"/>, <see cref="SetEye"/>
    /// and <see cref="Gather"/> before opaque objects are shaded, and <see cref="GatherWithMotion"/>, <see cref="AddLight"/>,
    /// <see cref="Remember"/> and <see cref="AddFog"/> after the sky.
    /// The camera must draw into a render texture, whose first row is the bottom.
    /// </summary>
    sealed class CameraLight : IDisposable
    {
        const int MostEyes = 2;

        readonly VoxlightGi owner;
        readonly World world;
        readonly EyeLight[] eyes = new EyeLight[MostEyes];
        readonly Matrix4x4[] clipFromWorld = new Matrix4x4[MostEyes], worldFromClip = new Matrix4x4[MostEyes];
        GBuffer surfaces;

        public readonly Camera Camera;
        public readonly int Pass;
        public readonly OwnGBuffer OwnGBuffer = new OwnGBuffer();
        public int IdleUpdates;

        public CameraLight(VoxlightGi owner, World world, Camera camera, int pass) =>
            (this.owner, this.world, Camera, Pass) = (owner, world, camera, pass);

        public int Eyes { get; private set; }

        public Vector2Int Viewport { get; private set; }

        public int Samples => surfaces.Shape.msaaSamples;

        /// <summary>Whether the camera's latest frame got light.</summary>
        public bool IsLit { get; private set; }

        /// <summary>Whether <see cref="Remember"/> has anything to do.</summary>
        public bool WantsColor => IsLit && owner.Settings.SharpensReflections;

        /// <summary>Whether the frame's light waits for motion vectors, which every pipeline finishes after the point of <see cref="Gather"/>.</summary>
        public bool AwaitsMotion { get; private set; }

        public World World => world;

        public EyeLight Eye(int index) => eyes[index];

        /// <summary>The part of a target that is drawn, under dynamic resolution.</summary>
        public static Vector2Int ViewportOf(in RenderTextureDescriptor target) => target.useDynamicScale
            ? new Vector2Int(Mathf.CeilToInt(target.width * ScalableBufferManager.widthScaleFactor), Mathf.CeilToInt(target.height * ScalableBufferManager.heightScaleFactor))
            : new Vector2Int(target.width, target.height);

        public void Begin(int eyeCount, Vector2Int viewport) =>
            (Eyes, Viewport, IdleUpdates, IsLit) = (Math.Min(eyeCount, MostEyes), viewport, 0, false);

        /// <summary>`clipFromView` is as <see cref="Conventions.ClipFromView(Matrix4x4)"/> gives it, jitter included.</summary>
        public void SetEye(int index, Matrix4x4 worldToCamera, Matrix4x4 clipFromView)
        {
            EyeLight eye = eyes[index] ??= new EyeLight(world.Executor);
            (eye.WorldToCamera, eye.ClipFromView) = (worldToCamera, clipFromView);
            clipFromWorld[index] = clipFromView * worldToCamera;
            worldFromClip[index] = worldToCamera.inverse * clipFromView.inverse;
        }

        /// <summary>Called as the camera starts a frame, in which no adapter may ask for light.</summary>
        public void Expire() => IsLit = false;

        public void Reset()
        {
            foreach (EyeLight eye in eyes) eye?.Reset();
        }

        /// <summary>Binds what a shader needs to turn a pixel into a position, and back.</summary>
        public void PublishView(CommandBuffer commands)
        {
            commands.SetGlobalMatrixArray(ShaderIds.ClipFromWorld, clipFromWorld);
            commands.SetGlobalMatrixArray(ShaderIds.WorldFromClip, worldFromClip);
            commands.SetGlobalVector(ShaderIds.Screen, new Vector4(Viewport.x, Viewport.y, 1 / world.Exposure, 0));
            commands.SetGlobalVector(ShaderIds.GBuffer, Description);
        }

        Vector4 Description => new Vector4((int)surfaces.Layout, surfaces.Shape.msaaSamples - 1, SystemInfo.usesReversedZBuffer ? 0 : 1, world.Exposure);

        /// <summary>Takes this frame's surfaces, and works out their light unless <see cref="AwaitsMotion"/>. It leaves no useful target bound.</summary>
        public void Gather(CommandBuffer commands, in GBuffer gBuffer)
        {
            (surfaces, AwaitsMotion) = (gBuffer, owner.UseMotionVectors);
            Unbind(commands);
            for (int index = 0; index < Eyes; index++) Prepare(commands, index);
            if (!AwaitsMotion) Light(commands, hasMotion: false);
        }

        /// <summary>Works out the light that has waited for the pipeline's motion vectors, which may have turned out absent.</summary>
        public void GatherWithMotion(CommandBuffer commands, in MotionSource? motion)
        {
            if (!AwaitsMotion) return;
            AwaitsMotion = false;
            Unbind(commands);
            for (int index = 0; motion != null && index < Eyes; index++) CopyMotion(commands, motion.Value, index);
            Light(commands, motion != null);
        }

        void CopyMotion(CommandBuffer commands, in MotionSource motion, int index)
        {
            ComputeShader shader = world.Shaders.Surfaces;
            int kernel = CameraShaders.MotionKernel(motion.IsArray);
            if (motion.Texture != null) commands.SetComputeTextureParam(shader, kernel, ShaderIds.Motion, motion.Texture.Value);
            commands.SetComputeTextureParam(shader, kernel, ShaderIds.ColorOut, eyes[index].FitMotion());
            commands.SetComputeVectorParam(shader, ShaderIds.GBuffer, Description);
            world.Shaders.Copy(commands, kernel, Viewport, index, false);
        }

        /// <summary>Nothing may be thrown from here, since that would cost the camera its frame.</summary>
        void Light(CommandBuffer commands, bool hasMotion)
        {
            if (world.Failure != null) return;
            try
            {
                bool planned = Plan(hasMotion);
                Tables.SetShaderGlobals(world.Executor, commands);
                world.Record(commands);
                IsLit = planned;
            }
            catch (Exception error) when (Failure.Is(error))
            {
                world.Failure = error;
            }
            if (IsLit) Publish(commands);
        }

        /// <summary>False if one of this frame's values is refused.</summary>
        bool Plan(bool hasMotion)
        {
            try
            {
                VxEffects effects = owner.Effects.ToNative(world.Settings.Quality);
                effects.BlurredReflections = !owner.Settings.SharpensReflections;
                // Fog that was switched on since the last update has no probe grid yet.
                effects.Fog.Indirect = effects.Fog.Indirect && world.Settings.WorldProbes;
                for (int index = 0; index < Eyes; index++)
                {
                    eyes[index].Gather(world.Gi, Viewport, effects, owner.Effects.Fog.Grid, hasMotion);
                    if (owner.DebugView < DebugView.Voxels) continue;
                    eyes[index].DrawVoxels(world.Gi, Viewport, owner.DebugView == DebugView.Voxels ? VxVoxelColors.Albedo : VxVoxelColors.Level);
                }
                return true;
            }
            catch (VoxlightException error) when (error.Status == VxStatus.Invalid)
            {
                owner.Report(error.Message);
                return false;
            }
        }

        void Prepare(CommandBuffer commands, int index)
        {
            EyeLight eye = eyes[index];
            bool sharp = owner.Settings.SharpensReflections;
            eye.Fit(surfaces.Shape.width, surfaces.Shape.height, sharp);
            ComputeShader shader = world.Shaders.Surfaces;
            int kernel = CameraShaders.PrepareKernel(surfaces.Kind);
            commands.SetComputeVectorParam(shader, ShaderIds.GBuffer, Description);
            commands.SetComputeTextureParam(shader, kernel, ShaderIds.GBufferDepth, surfaces.Depth);
            for (int target = 0; target < ShaderIds.GBuffers.Length; target++) commands.SetComputeTextureParam(shader, kernel, ShaderIds.GBuffers[target], surfaces[target]);
            commands.SetComputeTextureParam(shader, kernel, ShaderIds.DepthOut, eye.Depth);
            commands.SetComputeTextureParam(shader, kernel, ShaderIds.NormalsOut, eye.Normals);
            commands.SetComputeTextureParam(shader, kernel, ShaderIds.MetalOut, eye.Metal);
            world.Shaders.Copy(commands, kernel, Viewport, index, sharp);
        }

        void Publish(CommandBuffer commands)
        {
            PublishView(commands);
            for (int index = 0; index < MostEyes; index++) eyes[index % Eyes].Publish(commands, index);
            Lighting results = eyes[0].Results;
            commands.SetGlobalVector(ShaderIds.Results, new Vector4(Has(results.Specular), Has(results.Occlusion), Has(results.Shadows), Has(results.Fog)));
            commands.SetGlobalVector(ShaderIds.Composite, new Vector4(owner.Effects.OcclusionStrength, (int)owner.DebugView, 0, 0));
        }

        static float Has(RenderTexture result) => result != null ? 1 : 0;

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

        public void Dispose()
        {
            OwnGBuffer.Dispose();
            foreach (EyeLight eye in eyes) eye?.Dispose();
        }
    }
}

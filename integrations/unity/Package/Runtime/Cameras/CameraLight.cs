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
    sealed partial class CameraLight : IDisposable
    {
        const int MostEyes = 2;

        readonly VoxlightGi owner;
        readonly World world;
        readonly EyeLight[] eyes = new EyeLight[MostEyes];
        readonly Matrix4x4[] clipFromWorld = new Matrix4x4[MostEyes], worldFromClip = new Matrix4x4[MostEyes], viewFromWorld = new Matrix4x4[MostEyes];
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
            (viewFromWorld[index], clipFromWorld[index]) = (worldToCamera, clipFromView * worldToCamera);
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
            for (int index = 0; index < MostEyes; index++) eyes[index % Eyes].Publish(commands, index, world.Executor.Resources.NoVolume);
            Lighting results = eyes[0].Results;
            commands.SetGlobalVector(ShaderIds.Results, new Vector4(Has(results.Specular), Has(results.Occlusion), Has(results.Shadows), Has(results.Fog)));
            commands.SetGlobalMatrixArray(ShaderIds.ViewFromWorld, viewFromWorld);
            commands.SetGlobalVector(ShaderIds.FogReach, new Vector4(Has(results.FogVolume) * owner.Effects.Fog.Reach, Camera.orthographic ? 0 : 1, 0, 0));
            commands.SetGlobalVector(ShaderIds.Composite, new Vector4(owner.Effects.OcclusionStrength, (int)owner.DebugView, world.ShadowedLights.Count, 0));
            world.ShadowedLights.Publish(commands);
        }

        static float Has(RenderTexture result) => result != null ? 1 : 0;

        public void Dispose()
        {
            OwnGBuffer.Dispose();
            foreach (EyeLight eye in eyes) eye?.Dispose();
        }
    }
}

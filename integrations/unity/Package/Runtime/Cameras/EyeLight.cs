using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>One eye's history, the plain textures that voxlight reads for it, and its results.</summary>
    sealed class EyeLight : IDisposable
    {
        readonly View view;
        RenderTexture voxels;

        public RenderTexture Depth, Normals, Motion, Metal, EarlierColor;
        public Matrix4x4 WorldToCamera, ClipFromView;
        public Lighting Results;

        /// <summary>The exposure that <see cref="EarlierColor"/> carries, or 0 while it holds no picture.</summary>
        public float EarlierExposure;

        public EyeLight(Executor executor) => view = new View(executor);

        public void Reset()
        {
            view.Reset();
            EarlierExposure = 0;
        }

        /// <summary>Only sharp reflections need the last two, but the kernel needs something bound.</summary>
        public void Fit(int width, int height, bool sharp)
        {
            Fit(ref Depth, width, height, GraphicsFormat.R32_SFloat);
            Fit(ref Normals, width, height, GraphicsFormat.R16G16B16A16_SFloat);
            Fit(ref Metal, sharp ? width : 1, sharp ? height : 1, GraphicsFormat.R8G8B8A8_UNorm);
            if (Fit(ref EarlierColor, Metal.width, Metal.height, GraphicsFormat.R16G16B16A16_SFloat)) EarlierExposure = 0;
        }

        public RenderTexture FitMotion()
        {
            Fit(ref Motion, Depth.width, Depth.height, GraphicsFormat.R16G16B16A16_SFloat);
            return Motion;
        }

        static bool Fit(ref RenderTexture texture, int width, int height, GraphicsFormat format)
        {
            if (texture != null && texture.width == width && texture.height == height && texture.IsCreated()) return false;
            Pipeline.Destroy(texture);
            var descriptor = new RenderTextureDescriptor(width, height, format, 0) { enableRandomWrite = true };
            texture = new RenderTexture(descriptor) { name = "voxlight eye", hideFlags = HideFlags.HideAndDontSave };
            texture.Create();
            return true;
        }

        public void Gather(Gi gi, Vector2Int viewport, VxEffects effects, Texture fogGrid, bool hasMotion)
        {
            bool sharp = EarlierExposure > 0;
            effects.EarlierExposure = sharp ? EarlierExposure : 1;
            Results = gi.Gather(view, new Frame
            {
                Depth = Depth,
                Normals = Normals,
                Motion = hasMotion ? Motion : null,
                Viewport = viewport,
                CameraToWorld = WorldToCamera.inverse,
                ClipFromView = ClipFromView,
                Effects = effects,
                FogGrid = fogGrid,
                EarlierColor = sharp ? EarlierColor : null,
                Metal = sharp ? Metal : null,
            });
        }

        public void DrawVoxels(Gi gi, Vector2Int viewport, VxVoxelColors colors)
        {
            Fit(ref voxels, viewport.x, viewport.y, GraphicsFormat.R16G16B16A16_SFloat);
            gi.DrawVoxels(view, new Frame { CameraToWorld = WorldToCamera.inverse, ClipFromView = ClipFromView }, voxels, colors);
        }

        /// <summary>Some graphics APIs skip a draw that leaves a texture unbound, even one that it never reads.</summary>
        public void Publish(CommandBuffer commands, int eye, RenderTexture noVolume)
        {
            commands.SetGlobalTexture(ShaderIds.Depth[eye], Depth);
            commands.SetGlobalTexture(ShaderIds.Diffuse[eye], Results.Diffuse);
            commands.SetGlobalTexture(ShaderIds.Specular[eye], OrDiffuse(Results.Specular));
            commands.SetGlobalTexture(ShaderIds.Occlusion[eye], OrDiffuse(Results.Occlusion));
            commands.SetGlobalTexture(ShaderIds.Shadows[eye], OrDiffuse(Results.Shadows));
            commands.SetGlobalTexture(ShaderIds.Fog[eye], OrDiffuse(Results.Fog));
            commands.SetGlobalTexture(ShaderIds.FogVolume[eye], Results.FogVolume != null ? Results.FogVolume : noVolume);
            commands.SetGlobalTexture(ShaderIds.Voxels[eye], OrDiffuse(voxels));
        }

        RenderTexture OrDiffuse(RenderTexture result) => result != null ? result : Results.Diffuse;

        public void Dispose()
        {
            view.Dispose();
            Pipeline.Destroy(voxels);
            Pipeline.Destroy(Depth);
            Pipeline.Destroy(Normals);
            Pipeline.Destroy(Motion);
            Pipeline.Destroy(Metal);
            Pipeline.Destroy(EarlierColor);
        }
    }
}

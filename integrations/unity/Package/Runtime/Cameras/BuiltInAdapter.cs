using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
#if VOXLIGHT_VR || UNITY_6000_5_OR_NEWER
using UnityEngine.XR;
#endif

namespace Voxlight
{
    /// <summary>Gives each camera of the Built-in pipeline two command buffers for as long as it renders.</summary>
    sealed class BuiltInAdapter : IDisposable
    {
        const CameraEvent AfterSky = CameraEvent.BeforeImageEffectsOpaque;

        static readonly RenderTargetIdentifier Target = BuiltinRenderTextureType.CameraTarget;
        static readonly int ColorCopy = Shader.PropertyToID("_VoxlightColorCopy");

        readonly VoxlightGi owner;
        readonly CommandBuffer gather = new CommandBuffer { name = "voxlight gather" }, apply = new CommandBuffer { name = "voxlight apply" };
        readonly BuiltInSurfaces forward = new BuiltInSurfaces();
        readonly List<Camera> forcedIntoTextures = new List<Camera>();
        Camera rendering;
        CameraEvent gatherEvent;

        public BuiltInAdapter(VoxlightGi owner)
        {
            this.owner = owner;
            Camera.onPreCull += Configure;
            Camera.onPreRender += Attach;
            Camera.onPostRender += Detach;
        }

        CameraLight LightFor(Camera camera, int pass) => VoxlightGi.Active == owner ? VoxlightGi.LightFor(camera, pass) : null;

        void Configure(Camera camera)
        {
            if (LightFor(camera, 0) == null) return;
            if (!camera.forceIntoRenderTexture)
            {
                forcedIntoTextures.RemoveAll(forced => forced == null);
                forcedIntoTextures.Add(camera);
                camera.forceIntoRenderTexture = true;
            }
            if (owner.UseMotionVectors) camera.depthTextureMode |= DepthTextureMode.Depth | DepthTextureMode.MotionVectors;
            if (!IsDeferred(camera)) forward.Configure(camera);
        }

        /// <summary>A camera is saved with this setting.</summary>
        public void ReleaseCameras()
        {
            foreach (Camera camera in forcedIntoTextures)
            {
                if (camera != null) camera.forceIntoRenderTexture = false;
            }
            forcedIntoTextures.Clear();
        }

        static bool IsDeferred(Camera camera) => camera.actualRenderingPath == RenderingPath.DeferredShading;

        /// <summary>In multi-pass stereo this is called for each eye. A camera that renders within another is left alone.</summary>
        void Attach(Camera camera)
        {
            // A frame that was cut short has left its buffers behind.
            Detach(camera);
            (int width, int height, bool bothEyes) = SizeOf(camera);
            int firstEye = !bothEyes && camera.stereoActiveEye == Camera.MonoOrStereoscopicEye.Right ? 1 : 0;
            CameraLight light = rendering == null ? LightFor(camera, firstEye) : null;
            if (light == null) return;

            bool deferred = IsDeferred(camera);
            RenderTextureDescriptor shape = ShapeOf(camera, width, height, bothEyes);
            light.Begin(bothEyes ? 2 : 1, CameraLight.ViewportOf(shape));
            for (int index = 0; index < light.Eyes; index++)
            {
                var eye = (Camera.StereoscopicEye)(firstEye + index);
                if (camera.stereoEnabled) light.SetEye(index, camera.GetStereoViewMatrix(eye), Conventions.ClipFromView(camera.GetStereoProjectionMatrix(eye)));
                else light.SetEye(index, camera.worldToCameraMatrix, Conventions.ClipFromView(camera.projectionMatrix));
            }

            gather.Clear();
            GBuffer surfaces = deferred ? DeferredSurfaces(shape) : forward.Draw(gather, light, shape);
            light.Gather(gather, surfaces);
            light.Bind(gather, Target, Target);

            apply.Clear();
            var motion = new MotionSource { Texture = (RenderTargetIdentifier)BuiltinRenderTextureType.MotionVectors, IsArray = bothEyes };
            light.GatherWithMotion(apply, SystemInfo.supportsMotionVectors ? motion : (MotionSource?)null);
            light.AddLight(apply, Target, Target, unityFog: !deferred);
            if (light.WantsColor) Remember(light, shape);
            light.AddFog(apply, Target, Target);
            light.Bind(apply, Target, Target);

            (rendering, gatherEvent) = (camera, deferred ? CameraEvent.AfterFinalPass : CameraEvent.BeforeForwardOpaque);
            camera.AddCommandBuffer(gatherEvent, gather);
            camera.AddCommandBuffer(AfterSky, apply);
        }

        void Detach(Camera camera)
        {
            if (camera != rendering) return;
            camera.RemoveCommandBuffer(gatherEvent, gather);
            camera.RemoveCommandBuffer(AfterSky, apply);
            rendering = null;
        }

        /// <summary>Unity 6.5 moved the headset's settings out of the VR module, which a project may leave out.</summary>
        static (int width, int height, bool bothEyes) SizeOf(Camera camera)
        {
#if VOXLIGHT_VR || UNITY_6000_5_OR_NEWER
            if (camera.stereoEnabled)
            {
                return (XRSettings.eyeTextureWidth, XRSettings.eyeTextureHeight, !Pipeline.IsMultiPass && XRSettings.eyeTextureDesc.dimension == TextureDimension.Tex2DArray);
            }
#endif
            return (camera.pixelWidth, camera.pixelHeight, false);
        }

        static RenderTextureDescriptor ShapeOf(Camera camera, int width, int height, bool bothEyes)
        {
            RenderTexture target = camera.targetTexture;
            int samples = IsDeferred(camera) || !camera.allowMSAA ? 1 : target != null ? target.antiAliasing : Math.Max(QualitySettings.antiAliasing, 1);
            return new RenderTextureDescriptor(width, height, GraphicsFormat.R16G16B16A16_SFloat, 0)
            {
                msaaSamples = samples,
                dimension = bothEyes ? TextureDimension.Tex2DArray : TextureDimension.Tex2D,
                volumeDepth = bothEyes ? 2 : 1,
                vrUsage = bothEyes ? VRTextureUsage.TwoEyes : VRTextureUsage.None,
                useDynamicScale = camera.allowDynamicResolution,
            };
        }

        static GBuffer DeferredSurfaces(in RenderTextureDescriptor shape) => new GBuffer
        {
            Layout = GBufferLayout.BuiltIn,
            Shape = shape,
            Depth = BuiltinRenderTextureType.ResolvedDepth,
            First = BuiltinRenderTextureType.GBuffer0,
            Second = BuiltinRenderTextureType.GBuffer1,
            Third = BuiltinRenderTextureType.GBuffer2,
        };

        /// <summary>The camera's target cannot be bound as a texture, only copied.</summary>
        void Remember(CameraLight light, RenderTextureDescriptor shape)
        {
            shape.msaaSamples = 1;
            apply.GetTemporaryRT(ColorCopy, shape);
            apply.Blit(Target, ColorCopy);
            light.Remember(apply, ColorCopy, boundAsMultisampled: false);
            apply.ReleaseTemporaryRT(ColorCopy);
        }

        public void Dispose()
        {
            Camera.onPreCull -= Configure;
            Camera.onPreRender -= Attach;
            Camera.onPostRender -= Detach;
            if (rendering != null) Detach(rendering);
            ReleaseCameras();
            gather.Dispose();
            apply.Dispose();
            forward.Dispose();
        }
    }
}

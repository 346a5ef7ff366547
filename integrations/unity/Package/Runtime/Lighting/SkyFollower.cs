using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>What a ray sees when it meets nothing.</summary>
    [Serializable]
    public sealed class SkyOptions
    {
        public enum Sources
        {
            /// <summary>The skybox in the Lighting window, or HDRP's sky.</summary>
            Scene,
            Cubemap,
            /// <summary>The same from every direction.</summary>
            Color,
        }

        public Sources Source = Sources.Scene;

        public Texture Cubemap;

        [Tooltip("Linear radiance for Color, and a factor on the other sources.")]
        [ColorUsage(false, true)]
        public Color Color = Color.white;
    }

    /// <summary>Reads the sky back from the GPU as a small image, without waiting for it.</summary>
    sealed class SkyFollower : IDisposable
    {
        const int Width = 128, Height = 64, Texels = Width * Height;
        const int CubemapKernel = 0, HighDefinitionKernel = 1, Threads = 64;
        /// <summary>Drawing the skybox takes six cameras, so a changing sky is read only this often.</summary>
        const float SecondsBetweenReads = 0.25f;

        readonly Gi gi;
        readonly ComputeShader shader = Resources.Load<ComputeShader>("Voxlight/Sky");
        readonly GraphicsBuffer directions = new GraphicsBuffer(GraphicsBuffer.Target.Structured, Texels, 16);
        readonly GraphicsBuffer samples = new GraphicsBuffer(GraphicsBuffer.Target.Structured, Texels, 16);
        readonly CommandBuffer commands = new CommandBuffer { name = "voxlight sky" };
        readonly Color[] image = new Color[Texels];
        readonly Action<AsyncGPUReadbackRequest> onArrival;

        Camera skyCamera;
        RenderTexture skyCube;
        (SkyOptions.Sources source, Color color, int content) read;
        float readAt = float.NegativeInfinity;
        bool waiting, disposed;

        public SkyFollower(Gi gi)
        {
            this.gi = gi;
            onArrival = Arrive;
            var all = new Vector4[Texels];
            for (int texel = 0; texel < Texels; texel++) all[texel] = Conventions.SkyDirection(texel % Width, texel / Width, Width, Height);
            directions.SetData(all);
        }

        bool IsDue => !waiting && Time.realtimeSinceStartup >= readAt + SecondsBetweenReads;

        /// <summary>Whether a change has yet to reach the voxels.</summary>
        public bool IsBehind { get; private set; }

        /// <summary>Call it outside any camera's rendering.</summary>
        public void Follow(SkyOptions settings)
        {
            bool fromScene = settings.Source == SkyOptions.Sources.Scene;
            if (fromScene && Pipeline.Kind == PipelineKind.HighDefinition)
            {
                (read, IsBehind) = ((settings.Source, settings.Color, 0), false);
                return;
            }
            Material skybox = fromScene ? RenderSettings.skybox : null;
            bool hasCubemap = settings.Source == SkyOptions.Sources.Cubemap && settings.Cubemap != null && settings.Cubemap.dimension == TextureDimension.Cube;
            int content = skybox != null ? (skybox.ComputeCRC(), SunState()).GetHashCode()
                : hasCubemap ? (settings.Cubemap.GetHashCode(), settings.Cubemap.updateCount).GetHashCode()
                : 0;
            var wanted = (settings.Source, settings.Color, content);
            IsBehind = waiting || wanted != read;
            if (wanted == read || waiting) return;
            if (skybox == null && !hasCubemap)
            {
                read = wanted;
                gi.SetSky(settings.Source == SkyOptions.Sources.Color ? settings.Color : Color.black);
            }
            else if (IsDue)
            {
                read = wanted;
                Texture cubemap = hasCubemap ? settings.Cubemap : DrawSkybox();
                commands.Clear();
                commands.SetComputeTextureParam(shader, CubemapKernel, ShaderIds.Cubemap, cubemap);
                Read(commands, CubemapKernel);
                Graphics.ExecuteCommandBuffer(commands);
            }
        }

        /// <summary>HDRP's sky is bound only while a camera renders, and nothing says when it changes.</summary>
        public void FollowHighDefinition(CommandBuffer cameraCommands)
        {
            if (read.source == SkyOptions.Sources.Scene && IsDue) Read(cameraCommands, HighDefinitionKernel);
        }

        /// <summary>A procedural skybox follows the sun.</summary>
        static int SunState()
        {
            Light sun = RenderSettings.sun;
            return sun == null ? 0 : (sun.transform.forward, sun.color, sun.intensity).GetHashCode();
        }

        RenderTexture DrawSkybox()
        {
            if (skyCamera == null)
            {
                skyCamera = new GameObject("voxlight sky") { hideFlags = HideFlags.HideAndDontSave }.AddComponent<Camera>();
                skyCamera.enabled = false;
                skyCamera.cameraType = CameraType.Reflection;
                skyCamera.clearFlags = CameraClearFlags.Skybox;
                skyCamera.cullingMask = 0;
                skyCamera.allowHDR = true;
            }
            if (skyCube == null)
            {
                skyCube = new RenderTexture(128, 128, 16, RenderTextureFormat.ARGBHalf)
                {
                    dimension = TextureDimension.Cube,
                    useMipMap = true,
                    autoGenerateMips = false,
                    hideFlags = HideFlags.HideAndDontSave,
                };
            }
            skyCamera.RenderToCubemap(skyCube);
            skyCube.GenerateMips();
            return skyCube;
        }

        void Read(CommandBuffer into, int kernel)
        {
            (waiting, readAt) = (true, Time.realtimeSinceStartup);
            into.SetComputeBufferParam(shader, kernel, ShaderIds.Directions, directions);
            into.SetComputeBufferParam(shader, kernel, ShaderIds.Radiance, samples);
            into.DispatchCompute(shader, kernel, Texels / Threads, 1, 1);
            into.RequestAsyncReadback(samples, onArrival);
        }

        void Arrive(AsyncGPUReadbackRequest request)
        {
            waiting = false;
            if (disposed) return;
            if (request.hasError)
            {
                read = default;
                return;
            }
            request.GetData<Color>().CopyTo(image);
            for (int texel = 0; texel < Texels; texel++) image[texel] *= read.color;
            gi.SetSky(Width, Height, image);
        }

        public void Dispose()
        {
            disposed = true;
            directions.Dispose();
            samples.Dispose();
            commands.Dispose();
            if (skyCamera != null) Pipeline.Destroy(skyCamera.gameObject);
            Pipeline.Destroy(skyCube);
        }
    }
}

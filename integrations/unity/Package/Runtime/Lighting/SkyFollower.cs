using System;
using System.Linq;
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
            /// <summary>The environment lighting of the Lighting window, or HDRP's sky.</summary>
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

        static readonly Vector3[] Directions = Enumerable.Range(0, Texels).Select(texel => Conventions.SkyDirection(texel % Width, texel / Width, Width, Height)).ToArray();

        readonly Gi gi;
        readonly LightFollower lights;
        readonly ComputeShader shader = Kernel.LoadOwn("Sky");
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

        public SkyFollower(Gi gi, LightFollower lights)
        {
            (this.gi, this.lights) = (gi, lights);
            onArrival = Arrive;
            directions.SetData(Array.ConvertAll(Directions, direction => (Vector4)direction));
        }

        bool IsDue => !waiting && Time.realtimeSinceStartup >= readAt + SecondsBetweenReads;

        /// <summary>Whether a change has yet to reach the voxels.</summary>
        public bool IsBehind { get; private set; }

        /// <summary>Whether Unity's ambient probe has had to stand in for the skybox.</summary>
        public bool CannotDrawSkybox { get; private set; }

        /// <summary>The skybox that lights the scene, or null.</summary>
        public static Material Skybox => UsesAmbientColors ? null : RenderSettings.skybox;

        /// <summary>Lets the next change be read however soon it comes.</summary>
        public void Hurry() => readAt = float.NegativeInfinity;

        /// <summary>Call it outside any camera's rendering.</summary>
        public void Follow(SkyOptions settings)
        {
            bool fromScene = settings.Source == SkyOptions.Sources.Scene;
            if (fromScene && Pipeline.Kind == PipelineKind.HighDefinition)
            {
                (read, IsBehind) = ((settings.Source, settings.Color, 0), false);
                return;
            }
            Material skybox = fromScene ? Skybox : null;
            bool hasCubemap = settings.Source == SkyOptions.Sources.Cubemap && settings.Cubemap != null && settings.Cubemap.dimension == TextureDimension.Cube;
            int content = skybox != null ? (skybox.ComputeCRC(), SunState()).GetHashCode()
                : hasCubemap ? (settings.Cubemap.GetHashCode(), settings.Cubemap.updateCount).GetHashCode()
                : fromScene ? RenderSettings.ambientProbe.GetHashCode()
                : 0;
            var wanted = (settings.Source, settings.Color, content);
            IsBehind = waiting || wanted != read;
            if (wanted == read || waiting) return;
            if (!fromScene && !hasCubemap)
            {
                read = wanted;
                gi.SetSky(settings.Source == SkyOptions.Sources.Color ? settings.Color : Color.black);
                return;
            }
            if (!IsDue) return;
            read = wanted;
            Texture cubemap = hasCubemap ? settings.Cubemap : skybox != null ? DrawSkybox() : null;
            if (cubemap == null)
            {
                // Unity's own summary of the environment serves for ambient colours, and for a skybox that it would not draw.
                readAt = Time.realtimeSinceStartup;
                RenderSettings.ambientProbe.Evaluate(Directions, image);
                SetImage();
                return;
            }
            commands.Clear();
            commands.SetComputeTextureParam(shader, CubemapKernel, ShaderIds.Cubemap, cubemap);
            Read(commands, CubemapKernel);
            Graphics.ExecuteCommandBuffer(commands);
        }

        /// <summary>Colours that are black were only meant to turn Unity's light off.</summary>
        static bool UsesAmbientColors => RenderSettings.ambientMode switch
        {
            AmbientMode.Skybox => false,
            AmbientMode.Flat => RenderSettings.ambientSkyColor.maxColorComponent > 0,
            AmbientMode.Trilight => (RenderSettings.ambientSkyColor + RenderSettings.ambientEquatorColor + RenderSettings.ambientGroundColor).maxColorComponent > 0,
            _ => true,
        };

        /// <summary>HDRP's sky is bound only while a camera renders, and nothing says when it changes.</summary>
        public void FollowHighDefinition(CommandBuffer cameraCommands)
        {
            if (read.source == SkyOptions.Sources.Scene && IsDue) Read(cameraCommands, HighDefinitionKernel);
        }

        /// <summary>A procedural skybox follows the scene's sun, or else the brightest directional light.</summary>
        int SunState()
        {
            Light sun = RenderSettings.sun != null ? RenderSettings.sun : lights.Sun;
            return sun == null ? 0 : (sun.transform.forward, sun.color, sun.intensity).GetHashCode();
        }

        /// <summary>Null if Unity would not.</summary>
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
            CannotDrawSkybox = !skyCamera.RenderToCubemap(skyCube);
            if (CannotDrawSkybox) return null;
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
            SetImage();
        }

        /// <summary>Harmonics may ring below zero.</summary>
        void SetImage()
        {
            for (int texel = 0; texel < Texels; texel++)
            {
                Color found = image[texel];
                image[texel] = new Color(Mathf.Max(found.r, 0), Mathf.Max(found.g, 0), Mathf.Max(found.b, 0)) * read.color;
            }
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

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>All that a <see cref="VoxlightGi"/> holds for one choice of settings.</summary>
    sealed class World : IDisposable
    {
        /// <summary>A camera that has not drawn for this many updates gives its textures back.</summary>
        const int IdleUpdates = 120;

        /// <summary>The brightest light is scaled down to this, which leaves half floats room both ways.</summary>
        const float BrightestExposed = 1000;

        readonly List<CameraLight> cameras = new List<CameraLight>();
        readonly CommandBuffer commands = new CommandBuffer { name = "voxlight update" };
        VxViewpoint[] viewpoints = new VxViewpoint[0];

        public readonly GiSettings Settings;
        public readonly BakedScene Baked;
        public readonly int Layers;
        public readonly Executor Executor = new Executor();
        public readonly Gi Gi;
        public readonly SceneFollower Scene;
        public readonly SkyFollower Sky;
        public readonly CameraShaders Shaders;

        /// <summary>The factor on all of voxlight's results.</summary>
        public float Exposure { get; private set; } = 1;

        public World(in GiSettings settings, int layers, BakedScene baked, IEnumerable<Renderer> bakedRenderers)
        {
            (Settings, Layers, Baked) = (settings, layers, baked);
            try
            {
                Gi = new Gi(Executor, settings.ToNative());
                if (baked != null) Gi.SetBaked(baked.bytes);
                Scene = new SceneFollower(Gi, layers, baked != null ? bakedRenderers : Array.Empty<Renderer>());
                Sky = new SkyFollower(Gi);
                Shaders = new CameraShaders();
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>
        /// Follows the scene and lights its voxels, once for all cameras. Detail is finest at the focus, unless it
        /// follows the cameras and any has drawn.
        /// </summary>
        public void Update(Vector3 focus, bool followsCameras, SkyOptions sky)
        {
            Scene.Follow();
            Sky.Follow(sky);
            Exposure = BrightestExposed / Mathf.Max(Scene.Lights.Brightest, BrightestExposed);
            Gi.SetExposure(Exposure);
            int count = followsCameras ? ListViewpoints() : 0;
            if (count > 0) Gi.UpdateFor(viewpoints, count);
            else Gi.Update(focus);
            commands.Clear();
            Executor.Record(commands);
            Gi.SetShaderGlobals(commands);
            Graphics.ExecuteCommandBuffer(commands);

            for (int index = cameras.Count - 1; index >= 0; index--)
            {
                if (cameras[index].Camera != null && ++cameras[index].IdleUpdates <= IdleUpdates) continue;
                cameras[index].Dispose();
                cameras.RemoveAt(index);
            }
        }

        /// <summary>Fills `viewpoints` with the cameras that have drawn lately, and counts them.</summary>
        int ListViewpoints()
        {
            if (viewpoints.Length < cameras.Count) viewpoints = new VxViewpoint[cameras.Count];
            int count = 0;
            foreach (CameraLight known in cameras)
            {
                if (known.Camera == null) continue;
                viewpoints[count++] = new VxViewpoint
                {
                    WorldFromView = known.Camera.worldToCameraMatrix.inverse,
                    ClipFromView = Conventions.ClipFromView(known.Camera.projectionMatrix),
                };
            }
            return count;
        }

        /// <summary>`pass` tells apart the eyes of a camera that draws them one after the other.</summary>
        public CameraLight LightFor(Camera camera, int pass, VoxlightGi owner)
        {
            foreach (CameraLight known in cameras)
            {
                if (known.Camera == camera && known.Pass == pass) return known;
            }
            var added = new CameraLight(owner, this, camera, pass);
            cameras.Add(added);
            return added;
        }

        public void ResetViews(Camera camera)
        {
            foreach (CameraLight known in cameras)
            {
                if (known.Camera == camera) known.Reset();
            }
        }

        public void Dispose()
        {
            cameras.ForEach(camera => camera.Dispose());
            cameras.Clear();
            Shaders?.Dispose();
            Sky?.Dispose();
            Scene?.Dispose();
            Gi?.Dispose();
            Executor.Dispose();
            commands.Dispose();
        }
    }
}

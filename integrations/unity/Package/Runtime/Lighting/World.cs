using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>All that a <see cref="VoxlightGi"/> holds for one choice of layers and bake.</summary>
    sealed class World : IDisposable
    {
        /// <summary>A camera that has not drawn for this many updates gives its textures back.</summary>
        const int IdleUpdates = 120;

        /// <summary>The brightest light is scaled down to this, which leaves half floats room both ways.</summary>
        const float BrightestExposed = 1000;

        readonly List<CameraLight> cameras = new List<CameraLight>();
        readonly CommandBuffer commands = new CommandBuffer { name = "voxlight update" };
        GpuTimer timer;
        VxViewpoint[] viewpoints = new VxViewpoint[0];

        public readonly BakedScene Baked;
        public readonly int Layers;
        public readonly Executor Executor = new Executor();
        public readonly Gi Gi;
        public readonly SceneFollower Scene;
        public readonly SkyFollower Sky;
        public readonly CameraShaders Shaders;
        public readonly VoxelFollower Voxels = new VoxelFollower();
        public readonly ShadowedLights ShadowedLights = new ShadowedLights();

        public GiSettings Settings { get; private set; }

        /// <summary>The factor on all of voxlight's results.</summary>
        public float Exposure { get; private set; } = 1;

        /// <summary>What went wrong within a camera's frame. Commands were lost, so nothing more can be trusted.</summary>
        public Exception Failure { get; set; }

        public World(in GiSettings settings, int layers, BakedScene baked, IEnumerable<Renderer> bakedRenderers)
        {
            (Settings, Layers, Baked) = (settings, layers, baked);
            try
            {
                Gi = new Gi(Executor, settings.ToNative());
                if (baked != null) Gi.SetBaked(baked.bytes);
                Scene = new SceneFollower(Gi, layers, baked != null ? bakedRenderers : Array.Empty<Renderer>());
                Sky = new SkyFollower(Gi, Scene.Lights);
                Shaders = new CameraShaders();
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>Follows the scene and lights its voxels, once for all cameras.</summary>
        public void Update(VoxlightGi owner, in GiSettings settings)
        {
            if (!Settings.Matches(settings)) Gi.SetSettings(settings.ToNative());
            Settings = settings;
            if (settings.TimeBudget > 0) timer ??= GpuTimer.Start();
            // Unity's own layers have chosen what is in the world.
            Gi.SetControls(new VxControls { Layers = uint.MaxValue, Strength = owner.Strength, Ambient = owner.AmbientFloor });
            Scene.Follow();
            Sky.Follow(owner.Sky);
            Exposure = BrightestExposed / Mathf.Max(Scene.Lights.Brightest, BrightestExposed);
            Gi.SetExposure(Exposure);
            if (timer?.Milliseconds > 0) Gi.ReportTime(timer.Milliseconds);
            int count = ListViewpoints(owner);
            Gi.UpdateFor(viewpoints, count);
            commands.Clear();
            Voxels.Follow(this, owner, commands);
            Record(commands);
            Gi.SetShaderGlobals(commands);
            if (Settings.WorldProbes) Scene.ProbeLit.Sample(commands);
            Graphics.ExecuteCommandBuffer(commands);

            for (int index = cameras.Count - 1; index >= 0; index--)
            {
                if (cameras[index].Camera != null && ++cameras[index].IdleUpdates <= IdleUpdates) continue;
                cameras[index].Dispose();
                cameras.RemoveAt(index);
            }
        }

        /// <summary>Records all the work that is planned.</summary>
        public void Record(CommandBuffer into)
        {
            timer?.Begin(into);
            try
            {
                Executor.Record(into);
            }
            finally
            {
                timer?.End(into);
            }
        }

        /// <summary>Fills `viewpoints` with the focus, or else the cameras that have drawn lately, then the further foci. It counts them.</summary>
        int ListViewpoints(VoxlightGi owner)
        {
            int count = 0, most = cameras.Count + owner.FurtherFoci.Length + 1;
            if (viewpoints.Length < most) viewpoints = new VxViewpoint[most];
            foreach (CameraLight known in cameras)
            {
                if (known.Camera == null || owner.Focus != null) continue;
                viewpoints[count++] = new VxViewpoint
                {
                    WorldFromView = known.Camera.worldToCameraMatrix.inverse,
                    ClipFromView = Conventions.ClipFromView(known.Camera.projectionMatrix),
                };
            }
            if (count == 0) viewpoints[count++] = VxViewpoint.At(owner.FocusPoint);
            foreach (Transform focus in owner.FurtherFoci)
            {
                if (focus != null) viewpoints[count++] = VxViewpoint.At(focus.position);
            }
            return count;
        }

        /// <summary>Whether a camera's latest frame got light. Null asks about any camera.</summary>
        public bool HasLit(Camera camera)
        {
            foreach (CameraLight known in cameras)
            {
                if (known.IsLit && (camera is null || known.Camera == camera)) return true;
            }
            return false;
        }

        public void Expire(Camera camera)
        {
            foreach (CameraLight known in cameras)
            {
                if (known.Camera == camera) known.Expire();
            }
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
            timer?.Stop();
            Voxels.Dispose();
            Shaders?.Dispose();
            Sky?.Dispose();
            Scene?.Dispose();
            Gi?.Dispose();
            Executor.Dispose();
            commands.Dispose();
        }
    }
}

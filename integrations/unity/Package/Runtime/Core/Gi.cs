using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Global illumination for one world. Each frame, update it, gather each view, and record the executor.</summary>
    public sealed unsafe partial class Gi : Handle
    {
        readonly Executor executor;
        bool hasProbeGrid;
        VxVec3[] sky = Array.Empty<VxVec3>();

        /// <summary>An empty, dark world.</summary>
        public Gi(Executor executor, in VxSettings settings)
        {
            VxGi* gi;
            fixed (VxSettings* raw = &settings) Native.vx_gi_create(executor.Context, raw, &gi).Check();
            Pointer = gi;
            this.executor = executor;
            hasProbeGrid = settings.Irradiance;
        }

        internal VxGi* Raw => (VxGi*)Pointer;

        /// <summary>The state after the last update.</summary>
        public VxStats Stats
        {
            get
            {
                VxStats stats;
                Native.vx_gi_stats(Raw, &stats).Check();
                return stats;
            }
        }

        /// <summary>
        /// Bakes the voxels of a scene's instances, except emitters. The job gives <see cref="Job.Bytes"/> for
        /// <see cref="SetBaked"/>, and in <see cref="Job.Indices"/> the instances that they stand for.
        /// </summary>
        public static Job Bake(Executor executor, Geometry scene, in VxSettings settings)
        {
            VxJob* job;
            fixed (VxSettings* raw = &settings) Native.vx_bake(executor.Context, scene.Raw, raw, &job).Check();
            return new Job(executor, job);
        }

        /// <summary>Changes the settings, and keeps the scene. Light is kept too, unless the voxels have to change.</summary>
        public void SetSettings(in VxSettings settings)
        {
            fixed (VxSettings* raw = &settings) Native.vx_gi_set_settings(Raw, raw).Check();
            hasProbeGrid = settings.Irradiance;
        }

        /// <summary>Sets the world's layers, strength and ambient floor. Giving the same again costs nothing.</summary>
        public void SetControls(VxControls controls) => Native.vx_gi_set_controls(Raw, &controls).Check();

        /// <summary>Replaces the sky with the same linear radiance from every direction.</summary>
        public void SetSky(Color radiance)
        {
            VxVec3 texel = radiance;
            Native.vx_gi_set_sky(Raw, 1, 1, &texel).Check();
        }

        /// <summary>Replaces the sky with an image whose texels lie along <see cref="Conventions.SkyDirection"/>.</summary>
        public void SetSky(int width, int height, Color[] radiance)
        {
            int count = (int)Interop.Count(radiance, (long)width * height);
            if (sky.Length < count) sky = new VxVec3[count];
            for (int i = 0; i < count; i++) sky[i] = radiance[i];
            fixed (VxVec3* first = sky) Native.vx_gi_set_sky(Raw, Interop.Size(width), Interop.Size(height), first).Check();
        }

        /// <summary>Sets the factor on all results, which are half floats. Changing it keeps all history.</summary>
        public void SetExposure(float exposure) => Native.vx_gi_set_exposure(Raw, exposure).Check();

        /// <summary>Adds the voxels of a <see cref="Bake"/>, in place of any earlier one. Do not add its instances too.</summary>
        public void SetBaked(byte[] bytes)
        {
            fixed (byte* first = bytes) Native.vx_gi_set_baked(Raw, first, Interop.Count(bytes, bytes.Length)).Check();
        }

        /// <summary>Under <see cref="VxRevoxelize.OnRequest"/>, has the next update voxelize what has changed.</summary>
        public void RequestRevoxelize() => Native.vx_gi_request_revoxelize(Raw).Check();

        /// <summary>Tells how long the GPU took over one frame's work, for <see cref="VxSettings.TimeBudget"/>. It may come late.</summary>
        public void ReportTime(float milliseconds) => Native.vx_gi_report_time(Raw, milliseconds).Check();

        /// <summary>Forgets all light, as after loading another level.</summary>
        public void Reset() => Native.vx_gi_reset(Raw).Check();

        /// <summary>
        /// Plans one frame's work on the world, for the first of these cameras. Detail is finest around each, or around what it
        /// looks at if it is orthographic or has a long lens. Keep their order from frame to frame.
        /// </summary>
        public void UpdateFor(VxViewpoint[] viewpoints, int count)
        {
            fixed (VxViewpoint* first = viewpoints) Native.vx_gi_update_for(Raw, first, Interop.Count(viewpoints, count)).Check();
        }

        /// <summary>As <see cref="UpdateFor"/>, with detail finest around one point that you choose.</summary>
        public void Update(Vector3 focus)
        {
            VxDVec3 point = focus;
            Native.vx_gi_update(Raw, &point).Check();
        }

        /// <summary>Plans the lighting of one view, after <see cref="Update"/>.</summary>
        public Lighting Gather(View view, in Frame frame)
        {
            VxFrame raw = view.Describe(frame);
            VxLighting lighting;
            Native.vx_gi_gather(Raw, view.Raw, &raw, &lighting).Check();
            return new Lighting(executor.Resources, lighting);
        }

        /// <summary>
        /// Plans a picture of the voxels as rays meet them, after <see cref="Update"/>. Only the frame's camera counts.
        /// The target has four half floats and random write. Levels finer than the least are left out.
        /// </summary>
        public void DrawVoxels(View view, in Frame frame, RenderTexture target, VxVoxelColors colors = default, int leastLevel = 0)
        {
            var camera = new VxFrame
            {
                WorldFromView = frame.CameraToWorld,
                ClipFromView = frame.ClipFromView,
                Width = (uint)target.width,
                Height = (uint)target.height,
            };
            Native.vx_gi_draw_voxels(Raw, &camera, (uint)colors, Interop.Size(leastLevel), view.ImportTarget(target)).Check();
        }

        private protected override void Destroy() => Native.vx_gi_destroy(Raw);
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>A mesh in a <see cref="Gi"/>. The default names none.</summary>
    public enum GiMeshId : ulong { }

    /// <summary>A material in a <see cref="Gi"/>. The default names none.</summary>
    public enum GiMaterialId : ulong { }

    /// <summary>An instance in a <see cref="Gi"/>. The default names none.</summary>
    public enum GiInstanceId : ulong { }

    /// <summary>A light in a <see cref="Gi"/>. The default names none.</summary>
    public enum GiLightId : ulong { }

    /// <summary>Global illumination for one world. Each frame, update it, gather each view, and record the executor.</summary>
    public sealed unsafe class Gi : Handle
    {
        static readonly int ReferenceProperty = Shader.PropertyToID("voxlight_reference");
        static readonly int AvailableProperty = Shader.PropertyToID("voxlight_available");
        static Slot[] globalSlots;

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

        VxGi* Raw => (VxGi*)Pointer;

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

        /// <summary>Sets an instance's layers, role and strength of emission.</summary>
        public void SetControls(GiInstanceId id, VxInstanceControls controls) => Native.vx_gi_set_instance_controls(Raw, (ulong)id, &controls).Check();

        /// <summary>Sets a light's layers and strength.</summary>
        public void SetControls(GiLightId id, VxLightControls controls) => Native.vx_gi_set_light_controls(Raw, (ulong)id, &controls).Check();

        /// <summary>Copies a mesh to the GPU.</summary>
        public GiMeshId AddMesh(MeshData mesh)
        {
            using var pinned = new MeshData.Pinned(mesh);
            (VxMesh raw, VxRig rig) = (pinned.Mesh, pinned.Rig);
            raw.Rig = &rig;
            ulong id;
            Native.vx_gi_add_mesh(Raw, &raw, &id).Check();
            return (GiMeshId)id;
        }

        /// <summary>Replaces a mesh in all its instances: for cloth, or for edited terrain.</summary>
        public void UpdateMesh(GiMeshId id, MeshData mesh)
        {
            using var pinned = new MeshData.Pinned(mesh);
            (VxMesh raw, VxRig rig) = (pinned.Mesh, pinned.Rig);
            raw.Rig = &rig;
            Native.vx_gi_update_mesh(Raw, (ulong)id, &raw).Check();
        }

        /// <summary>Frees a mesh that has no instances.</summary>
        public void RemoveMesh(GiMeshId id) => Native.vx_gi_remove_mesh(Raw, (ulong)id).Check();

        /// <summary>Resamples a material for the voxels.</summary>
        public GiMaterialId AddMaterial(in VxMaterial material, TexelImage baseColor = null, TexelImage emission = null)
        {
            ulong id;
            fixed (VxMaterial* raw = &material)
                Native.vx_gi_add_material(Raw, raw, TexelImage.RawOf(baseColor), TexelImage.RawOf(emission), &id).Check();
            return (GiMaterialId)id;
        }

        /// <summary>Replaces a material in all its instances. Images that it already has cost nothing.</summary>
        public void UpdateMaterial(GiMaterialId id, in VxMaterial material, TexelImage baseColor = null, TexelImage emission = null)
        {
            fixed (VxMaterial* raw = &material)
                Native.vx_gi_update_material(Raw, (ulong)id, raw, TexelImage.RawOf(baseColor), TexelImage.RawOf(emission)).Check();
        }

        /// <summary>Frees a material that has no instances.</summary>
        public void RemoveMaterial(GiMaterialId id) => Native.vx_gi_remove_material(Raw, (ulong)id).Check();

        /// <summary>Places a mesh in the world. What rests costs nothing.</summary>
        public GiInstanceId AddInstance(GiMeshId mesh, GiMaterialId material, Matrix4x4 localToWorld)
        {
            VxTransform transform = localToWorld;
            ulong id;
            Native.vx_gi_add_instance(Raw, (ulong)mesh, (ulong)material, &transform, &id).Check();
            return (GiInstanceId)id;
        }

        /// <summary>Moves an instance. Giving the same matrix again costs nothing.</summary>
        public void SetTransform(GiInstanceId id, Matrix4x4 localToWorld)
        {
            VxTransform transform = localToWorld;
            Native.vx_gi_set_transform(Raw, (ulong)id, &transform).Check();
        }

        /// <summary>
        /// Skins and morphs an instance, on the GPU. Each joint leads from the mesh's space to the instance's, bind pose
        /// included. A morph weight of 1 adds all of its target. Either array may be empty.
        /// </summary>
        public void SetPose(GiInstanceId id, Matrix4x4[] joints, float[] morphWeights)
        {
            fixed (Matrix4x4* firstJoint = joints)
            fixed (float* firstWeight = morphWeights)
                Native.vx_gi_set_pose(Raw, (ulong)id, (VxMat4*)firstJoint, Interop.Count(joints, joints.Length), firstWeight, Interop.Count(morphWeights, morphWeights.Length)).Check();
        }

        /// <summary>Takes an instance out of the world.</summary>
        public void RemoveInstance(GiInstanceId id) => Native.vx_gi_remove_instance(Raw, (ulong)id).Check();

        /// <summary>Adds a light.</summary>
        public GiLightId AddLight(in VxLight light)
        {
            ulong id;
            fixed (VxLight* raw = &light) Native.vx_gi_add_light(Raw, raw, &id).Check();
            return (GiLightId)id;
        }

        /// <summary>Changes a light. Giving the same light again costs nothing.</summary>
        public void UpdateLight(GiLightId id, in VxLight light)
        {
            fixed (VxLight* raw = &light) Native.vx_gi_update_light(Raw, (ulong)id, raw).Check();
        }

        /// <summary>Takes a light out of the world.</summary>
        public void RemoveLight(GiLightId id) => Native.vx_gi_remove_light(Raw, (ulong)id).Check();

        /// <summary>Replaces all lights with the first of these. Keep their order from frame to frame.</summary>
        public void SetLights(VxLight[] lights, int count)
        {
            fixed (VxLight* first = lights) Native.vx_gi_set_lights(Raw, first, Interop.Count(lights, count)).Check();
        }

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

        /// <summary>The radiance pyramid and the cube that it spans, or null. Its six faces lie side by side along x.</summary>
        public RenderTexture Pyramid(out Bounds bounds)
        {
            VxStats stats = Stats;
            bounds = stats.PyramidBounds;
            return executor.Resources.Result(stats.Pyramid);
        }

        /// <summary>Binds what Lighting.hlsl reads, for all shaders. Call it after each <see cref="Update"/>.</summary>
        public void SetShaderGlobals(CommandBuffer commands)
        {
            VxStats stats = Stats;
            BindGlobals(executor, commands, Raw);
            commands.SetGlobalVector(ReferenceProperty, (Vector3)stats.Reference);
            commands.SetGlobalVector(AvailableProperty, new Vector4(hasProbeGrid && stats.Levels > 0 ? 1 : 0, stats.Pyramid != 0 ? 1 : 0, 0, 0));
        }

        /// <summary>
        /// Makes Lighting.hlsl give no light. Call it where there is no world: except on Direct3D 11, Unity skips a
        /// draw whose buffers are not bound.
        /// </summary>
        public static void ClearShaderGlobals(Executor executor, CommandBuffer commands)
        {
            BindGlobals(executor, commands, null);
            commands.SetGlobalVector(ReferenceProperty, Vector4.zero);
            commands.SetGlobalVector(AvailableProperty, Vector4.zero);
        }

        static void BindGlobals(Executor executor, CommandBuffer commands, VxGi* gi)
        {
            if (globalSlots == null)
            {
                VxKernel functions;
                Native.vx_lighting_describe(&functions).Check();
                globalSlots = Slot.AllOf(functions);
            }
            uint* numbers = stackalloc uint[globalSlots.Length];
            if (gi != null) Native.vx_gi_bindings(gi, numbers, (UIntPtr)(uint)globalSlots.Length).Check();
            ResourceTable resources = executor.Resources;
            for (int i = 0; i < globalSlots.Length; i++)
            {
                (Slot slot, uint number) = (globalSlots[i], gi == null ? 0 : numbers[i]);
                if (slot.Kind == VxSlotKind.Texture)
                    commands.SetGlobalTexture(slot.Property, number == 0 ? resources.NoVolume : resources.Texture(number));
                else if (slot.Kind != VxSlotKind.Sampler)
                    commands.SetGlobalBuffer(slot.Property, number == 0 ? resources.NoBuffer : resources.Buffer(number));
            }
        }

        private protected override void Destroy() => Native.vx_gi_destroy(Raw);
    }
}

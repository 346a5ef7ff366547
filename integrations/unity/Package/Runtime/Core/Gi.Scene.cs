using UnityEngine;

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

    // The meshes, materials, instances and lights.
    public sealed unsafe partial class Gi
    {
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
    }
}

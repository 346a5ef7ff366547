using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>
    /// A solid that scripts can dig, build on and query, drawn as chunks that are meshed again where it changes.
    /// It lies on the world's axes, from this object's position when it was enabled. All positions are in world space.
    /// Nothing waits for the GPU: meshes and answers arrive a few frames later.
    /// </summary>
    [DisallowMultipleComponent]
    [AddComponentMenu("Rendering/voxlight Volume")]
    public sealed class VoxlightVolume : MonoBehaviour
    {
        [Tooltip("Voxels along each axis. Each takes four bytes.")]
        public Vector3Int Voxels = new Vector3Int(128, 64, 128);

        [Min(0.001f)]
        public float VoxelSize = 0.25f;

        [Tooltip("The largest sphere that can be swept, and how far distances are known.")]
        [Min(0)]
        public float LargestRadius = 1;

        [Tooltip("Smooth or blocky. Queries always see the smooth surface.")]
        public bool Smooth = true;

        public Material Material;

        [Tooltip("Whether chunks get mesh colliders.")]
        public bool Colliders = true;

        readonly List<(Job job, Action<Job> answer)> questions = new List<(Job, Action<Job>)>();
        Executor executor;
        VoxelVolume volume;
        VolumeChunks chunks;

        /// <summary>Signed distances in voxels, negative inside, for your own shaders.</summary>
        public RenderTexture Distances => Solid.Texture;

        /// <summary>Whether any mesh or answer has yet to arrive.</summary>
        public bool IsBusy => questions.Count > 0 || (chunks != null && chunks.IsBusy);

        VoxelVolume Solid => volume ?? throw new InvalidOperationException("The volume is not enabled.");

        public void Add(in VxShape shape) => Remesh(Solid.Add(shape));

        public void Carve(in VxShape shape) => Remesh(Solid.Carve(shape));

        public void Add(Stamp stamp, Vector3 position) => Remesh(Solid.Add(stamp, position));

        public void Carve(Stamp stamp, Vector3 position) => Remesh(Solid.Carve(stamp, position));

        /// <summary>Makes a closed mesh ready to add or carve many times. Dispose of it before the volume is disabled.</summary>
        public Stamp MakeStamp(Mesh mesh, Quaternion rotation, Vector3 scale)
        {
            _ = Solid;
            using Geometry geometry = RendererGeometry.Of(mesh, Matrix4x4.TRS(Vector3.zero, rotation, scale));
            return new Stamp(executor, geometry);
        }

        /// <summary>Asks for occupancy, distance and gradient at each point, as of the edits so far.</summary>
        public void Probe(Vector3[] points, Action<VxProbe[]> answer) =>
            questions.Add((Solid.Probe(points, points.Length), job => answer(job.Probes)));

        /// <summary>Asks what each ray or sphere hits first, as of the edits so far.</summary>
        public void Sweep(VxSweep[] sweeps, Action<VxHit[]> answer) =>
            questions.Add((Solid.Sweep(sweeps, sweeps.Length), job => answer(job.Hits)));

        void Remesh(in VxRegion region) => chunks.Mark(region.Low, region.End);

        void OnEnable()
        {
            executor = new Executor();
            volume = new VoxelVolume(executor, new VxGridLayout { Dims = Voxels, Origin = transform.position, VoxelSize = VoxelSize }, LargestRadius);
            chunks = new VolumeChunks(this, volume);
        }

        internal void LateUpdate()
        {
            if (volume == null) return;
            chunks.Advance();
            executor.Flush();
            // An answer may ask again, or disable the volume.
            while (questions.Count > 0 && questions[0].job.Poll())
            {
                (Job job, Action<Job> answer) = questions[0];
                questions.RemoveAt(0);
                using (job) answer(job);
            }
        }

        void OnDisable()
        {
            foreach (var (job, _) in questions) job.Dispose();
            questions.Clear();
            chunks?.Dispose();
            volume?.Dispose();
            executor?.Dispose();
            (chunks, volume, executor) = (null, null, null);
        }

        void OnDrawGizmosSelected()
        {
            Vector3 size = VoxelSize * (Vector3)Voxels;
            Gizmos.DrawWireCube(transform.position + size / 2, size);
        }
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The objects that draw a <see cref="VoxlightVolume"/>, one for each cube of voxels that has had a surface.</summary>
    sealed class VolumeChunks : IDisposable
    {
        const int Side = 32;

        /// <summary>Each mesh on its way holds GPU memory.</summary>
        const int MostJobs = 32;

        readonly VoxlightVolume owner;
        readonly VoxelVolume volume;
        readonly Vector3 origin;
        readonly Dictionary<Vector3Int, MeshFilter> chunks = new Dictionary<Vector3Int, MeshFilter>();
        readonly HashSet<Vector3Int> stale = new HashSet<Vector3Int>();
        readonly Queue<Vector3Int> waiting = new Queue<Vector3Int>();
        readonly Queue<(Vector3Int chunk, Job job)> meshing = new Queue<(Vector3Int, Job)>();

        public VolumeChunks(VoxlightVolume owner, VoxelVolume volume) => (this.owner, this.volume, origin) = (owner, volume, owner.transform.position);

        public bool IsBusy => waiting.Count + meshing.Count > 0;

        /// <summary>The voxels from `low` up to `end` have changed.</summary>
        public void Mark(Vector3Int low, Vector3Int end)
        {
            if (end.x <= low.x || end.y <= low.y || end.z <= low.z) return;
            for (int z = low.z / Side; z * Side < end.z; z++)
            for (int y = low.y / Side; y * Side < end.y; y++)
            for (int x = low.x / Side; x * Side < end.x; x++)
            {
                var chunk = new Vector3Int(x, y, z);
                if (stale.Add(chunk)) waiting.Enqueue(chunk);
            }
        }

        /// <summary>Meshes are taken in the order they were asked for, so an old one never replaces a newer.</summary>
        public void Advance()
        {
            while (meshing.Count > 0 && meshing.Peek().job.Poll())
            {
                (Vector3Int chunk, Job job) = meshing.Dequeue();
                using (job) Show(chunk, job);
            }
            while (waiting.Count > 0 && meshing.Count < MostJobs)
            {
                Vector3Int chunk = waiting.Dequeue();
                stale.Remove(chunk);
                meshing.Enqueue((chunk, volume.Mesh(new VxRegion { Low = chunk * Side, End = (chunk + Vector3Int.one) * Side }, owner.Smooth)));
            }
        }

        void Show(Vector3Int chunk, Job job)
        {
            (Vector3[] positions, int[] indices, Vector3[] normals) = (job.Positions, job.Indices, job.Normals);
            if (!chunks.TryGetValue(chunk, out MeshFilter filter))
            {
                if (indices.Length == 0) return;
                chunks[chunk] = filter = Create(chunk);
            }
            bool blocky = normals.Length == 0;
            if (blocky)
            {
                // Faces that share a vertex need normals of their own.
                Vector3[] shared = positions;
                positions = Array.ConvertAll(indices, index => shared[index]);
                for (int corner = 0; corner < indices.Length; corner++) indices[corner] = corner;
            }
            Mesh mesh = filter.sharedMesh;
            mesh.Clear();
            mesh.SetVertices(positions);
            mesh.SetTriangles(indices, 0);
            if (blocky) mesh.RecalculateNormals();
            else mesh.SetNormals(normals);
#if VOXLIGHT_PHYSICS
            if (filter.TryGetComponent(out MeshCollider collider)) collider.sharedMesh = indices.Length > 0 ? mesh : null;
#endif
            if (VoxlightGi.Active == null) return;
            VoxlightGi.Active.Refresh(mesh);
            VoxlightGi.Active.Track(filter.gameObject);
        }

        MeshFilter Create(Vector3Int chunk)
        {
            var made = new GameObject($"Chunk {chunk}") { layer = owner.gameObject.layer };
            made.transform.position = origin;
            made.transform.SetParent(owner.transform, true);
            made.AddComponent<MeshRenderer>().sharedMaterial = owner.Material;
#if VOXLIGHT_PHYSICS
            if (owner.Colliders) made.AddComponent<MeshCollider>();
#endif
            var filter = made.AddComponent<MeshFilter>();
            filter.sharedMesh = new Mesh { name = made.name, indexFormat = IndexFormat.UInt32 };
            return filter;
        }

        public void Dispose()
        {
            foreach (var (_, job) in meshing) job.Dispose();
            foreach (MeshFilter filter in chunks.Values)
            {
                if (filter == null) continue;
                Pipeline.Destroy(filter.sharedMesh);
                Pipeline.Destroy(filter.gameObject);
            }
        }
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>The meshes in a <see cref="Gi"/>. Renderers share each, whatever their poses.</summary>
    sealed class MeshCache : IDisposable
    {
        public sealed class Entry
        {
            public Mesh Mesh;
            public readonly List<GiMeshId> Parts = new List<GiMeshId>();

            /// <summary>By part. One with no triangles has no vertices to deform.</summary>
            public readonly List<bool> IsDeformable = new List<bool>();
            public int Users;
            public (int vertices, Bounds bounds) Shape;
            public bool HasWholeRig;

            /// <summary>The vertices as Unity last posed them, or null if the mesh is at rest.</summary>
            public List<Vector3> Baked;
        }

        readonly Gi gi;
        readonly MeshReader reader = new MeshReader();
        readonly Dictionary<Mesh, Entry> shared = new Dictionary<Mesh, Entry>();

        public MeshCache(Gi gi) => this.gi = gi;

        /// <summary>The mesh at rest, with its skin and blend shapes.</summary>
        public Entry Acquire(Mesh mesh)
        {
            if (!shared.TryGetValue(mesh, out Entry entry)) shared.Add(mesh, entry = Add(new Entry { Mesh = mesh }, null));
            entry.Users++;
            return entry;
        }

        /// <summary>A copy for a skin that only Unity can pose.</summary>
        public Entry AcquireBaked(SkinnedMeshRenderer skin) => Add(new Entry { Mesh = skin.sharedMesh, Users = 1, Baked = new List<Vector3>() }, skin);

        Entry Add(Entry entry, SkinnedMeshRenderer baked)
        {
            try
            {
                if (baked == null) ReadAtRest(entry);
                else reader.ReadPose(baked);
                Upload(entry);
                return entry;
            }
            catch (VoxlightException)
            {
                entry.Parts.ForEach(gi.RemoveMesh);
                throw;
            }
        }

        void ReadAtRest(Entry entry)
        {
            reader.Read(entry.Mesh);
            entry.HasWholeRig = reader.ReadRig(entry.Mesh);
        }

        /// <summary>Its instances must be gone first.</summary>
        public void Release(Entry entry)
        {
            if (--entry.Users > 0) return;
            foreach (GiMeshId part in entry.Parts) gi.RemoveMesh(part);
            if (entry.Baked == null) shared.Remove(entry.Mesh);
        }

        public void Refresh(Mesh mesh)
        {
            if (!shared.TryGetValue(mesh, out Entry entry)) return;
            ReadAtRest(entry);
            Upload(entry);
        }

        public void RefreshIfReshaped(Entry entry)
        {
            if (entry.Baked != null) return;
            if (entry.Shape != (entry.Mesh.vertexCount, entry.Mesh.bounds) || entry.Parts.Count < entry.Mesh.subMeshCount) Refresh(entry.Mesh);
        }

        /// <summary>A pose that is held is not sent again, so that its light can settle.</summary>
        public void Bake(Entry entry, SkinnedMeshRenderer skin)
        {
            reader.ReadPose(skin);
            List<Vector3> now = reader.Positions;
            bool held = now.Count == entry.Baked.Count;
            for (int vertex = 0; held && vertex < now.Count; vertex++) held = now[vertex] == entry.Baked[vertex];
            if (!held) Upload(entry);
        }

        /// <summary>A sub-mesh that has gone is left empty, since instances may still name it.</summary>
        void Upload(Entry entry)
        {
            int subMeshes = entry.Mesh.subMeshCount;
            entry.Shape = (entry.Mesh.vertexCount, entry.Mesh.bounds);
            entry.IsDeformable.Clear();
            for (int index = 0; index < Math.Max(subMeshes, entry.Parts.Count); index++)
            {
                MeshData part = index < subMeshes ? reader.Part(index) : new MeshData();
                entry.IsDeformable.Add(part.BoneWeights.Count + part.MorphDeltas.Count > 0);
                if (index < entry.Parts.Count) gi.UpdateMesh(entry.Parts[index], part);
                else entry.Parts.Add(gi.AddMesh(part));
            }
            if (entry.Baked == null) return;
            entry.Baked.Clear();
            foreach (Vector3 position in reader.Positions) entry.Baked.Add(position);
        }

        public void Dispose() => reader.Dispose();
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>The meshes in a <see cref="Gi"/>. Renderers share each, and a skin has a pose of its own.</summary>
    sealed class MeshCache : IDisposable
    {
        public sealed class Entry
        {
            public Mesh Mesh;
            public readonly List<MeshId> Parts = new List<MeshId>();
            public int Users;
            public (int vertices, Bounds bounds) Shape;
            /// <summary>The vertices as last posed, or null if it is no skin.</summary>
            public List<Vector3> Pose;
        }

        readonly Gi gi;
        readonly MeshReader reader = new MeshReader();
        readonly Dictionary<Mesh, Entry> shared = new Dictionary<Mesh, Entry>();

        public MeshCache(Gi gi) => this.gi = gi;

        public Entry Acquire(Renderer renderer, Mesh mesh)
        {
            var skin = renderer as SkinnedMeshRenderer;
            if (skin == null && shared.TryGetValue(mesh, out Entry entry))
            {
                entry.Users++;
                return entry;
            }
            entry = new Entry { Mesh = mesh, Users = 1, Pose = skin == null ? null : new List<Vector3>() };
            try
            {
                if (skin == null) reader.Read(mesh);
                else reader.ReadPose(skin);
                Upload(entry);
            }
            catch (VoxlightException)
            {
                entry.Parts.ForEach(gi.RemoveMesh);
                throw;
            }
            if (skin == null) shared.Add(mesh, entry);
            return entry;
        }

        /// <summary>Its instances must be gone first.</summary>
        public void Release(Entry entry)
        {
            if (--entry.Users > 0) return;
            foreach (MeshId part in entry.Parts) gi.RemoveMesh(part);
            if (entry.Pose == null) shared.Remove(entry.Mesh);
        }

        public void Refresh(Mesh mesh)
        {
            if (!shared.TryGetValue(mesh, out Entry entry)) return;
            reader.Read(mesh);
            Upload(entry);
        }

        public void RefreshIfReshaped(Entry entry)
        {
            if (entry.Pose != null) return;
            if (entry.Shape != (entry.Mesh.vertexCount, entry.Mesh.bounds) || entry.Parts.Count < entry.Mesh.subMeshCount) Refresh(entry.Mesh);
        }

        /// <summary>A pose that is held is not sent again, so that its light can settle.</summary>
        public void Pose(Entry entry, SkinnedMeshRenderer skin)
        {
            reader.ReadPose(skin);
            List<Vector3> now = reader.Positions;
            bool held = now.Count == entry.Pose.Count;
            for (int vertex = 0; held && vertex < now.Count; vertex++) held = now[vertex] == entry.Pose[vertex];
            if (!held) Upload(entry);
        }

        /// <summary>A sub-mesh that has gone is left empty, since instances may still name it.</summary>
        void Upload(Entry entry)
        {
            int subMeshes = entry.Mesh.subMeshCount;
            entry.Shape = (entry.Mesh.vertexCount, entry.Mesh.bounds);
            for (int index = 0; index < Math.Max(subMeshes, entry.Parts.Count); index++)
            {
                MeshData part = index < subMeshes ? reader.Part(index) : new MeshData();
                if (index < entry.Parts.Count) gi.UpdateMesh(entry.Parts[index], part);
                else entry.Parts.Add(gi.AddMesh(part));
            }
            if (entry.Pose == null) return;
            entry.Pose.Clear();
            foreach (Vector3 position in reader.Positions) entry.Pose.Add(position);
        }

        public void Dispose() => reader.Dispose();
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Keeps an instance in a <see cref="Gi"/> for each material of each renderer that is showing.</summary>
    sealed class RendererFollower : IDisposable
    {
        /// <summary>Past this many vertices in a frame, the skins that only Unity can pose take turns.</summary>
        const int BakedVerticesEachFrame = 30000;

        public sealed class Entry
        {
            public Renderer Renderer;
            public Mesh Mesh;

            /// <summary>Null unless it is in a LOD group.</summary>
            public DetailLevels Levels;
            public readonly List<Material> Materials = new List<Material>();

            /// <summary>Baked, a coarser level of detail, or with a mesh or material that was refused.</summary>
            public bool LeftOut;
            public bool Batched, Refused;
            public MeshCache.Entry Shape;

            /// <summary>Null unless it is posed on the GPU.</summary>
            public SkinPose Pose;
            public readonly List<(MaterialCache.Entry material, int subMesh)> Parts = new List<(MaterialCache.Entry, int)>();
            public readonly List<GiInstanceId> Instances = new List<GiInstanceId>();
            public Matrix4x4 Placement;
            public (VxRole role, float emission) Role = VoxlightRole.Usual;
        }

        readonly Gi gi;
        readonly int layers;
        readonly HashSet<Renderer> baked, known = new HashSet<Renderer>();
        readonly MaterialCache materials;
        readonly List<Material> assigned = new List<Material>();
        readonly List<Entry> skins = new List<Entry>();
        Turns turns;
        int nextSkin;

        public readonly MeshCache Meshes;

        /// <summary>Every renderer of a mesh that has been found, voxelized or not.</summary>
        public readonly List<Entry> All = new List<Entry>();

        public RendererFollower(Gi gi, int layers, IEnumerable<Renderer> baked)
        {
            (this.gi, this.layers, this.baked) = (gi, layers, new HashSet<Renderer>(baked));
            Meshes = new MeshCache(gi);
            materials = new MaterialCache(gi);
        }

        public void Track(Renderer renderer)
        {
            if (!(renderer is MeshRenderer || renderer is SkinnedMeshRenderer) || !known.Add(renderer)) return;
            var entry = new Entry { Renderer = renderer, Levels = DetailLevels.Of(renderer) };
            entry.LeftOut = baked.Contains(renderer) || entry.Levels?.Has(0, renderer) == false;
            All.Add(entry);
            if (renderer is SkinnedMeshRenderer) skins.Add(entry);
            Follow(entry, true);
        }

        public void Follow()
        {
            turns.Advance();
            for (int index = All.Count - 1; index >= 0; index--)
            {
                Entry entry = All[index];
                bool review = turns.Includes(index);
                if ((entry.Batched || entry.Refused) && !review) continue;
                if (entry.Renderer != null)
                {
                    Follow(entry, review);
                    continue;
                }
                Release(entry);
                known.Remove(entry.Renderer);
                if (entry.Renderer is SkinnedMeshRenderer) skins.Remove(entry);
                All[index] = All[All.Count - 1];
                All.RemoveAt(All.Count - 1);
            }
            BakeSkins();
            materials.Follow(turns);
        }

        /// <summary>
        /// A renderer that voxlight refuses is named once, and the rest of the scene is still lit. A bad transform may
        /// mend, and is tried again in its turn.
        /// </summary>
        void Follow(Entry entry, bool review)
        {
            bool placing = false;
            try
            {
                if (review) Review(entry);
                placing = true;
                if (review) Cast(entry, VoxlightRole.Of(entry.Renderer));
                Place(entry);
                entry.Refused = false;
            }
            catch (VoxlightException error)
            {
                if (!entry.Refused) Debug.LogWarning($"voxlight: {entry.Renderer.name} is left out: {error.Message}", entry.Renderer);
                if (placing) Hide(entry);
                else Release(entry);
                (entry.Refused, entry.LeftOut) = (true, !placing);
            }
        }

        /// <summary>Looks for another mesh, other materials or another layer.</summary>
        void Review(Entry entry)
        {
            Renderer renderer = entry.Renderer;
            Mesh mesh = MeshReader.MeshOf(renderer);
            renderer.GetSharedMaterials(assigned);
            bool wanted = !entry.LeftOut && mesh != null && mesh.vertexCount > 0 && mesh.subMeshCount > 0 && renderer.IsOnLayers(layers);
            bool same = ReferenceEquals(mesh, entry.Mesh) && wanted == (entry.Shape != null) && assigned.Count == entry.Materials.Count;
            same &= entry.Pose?.IsOutdated != true;
            for (int index = 0; same && index < assigned.Count; index++) same = assigned[index] == entry.Materials[index];
            if (wanted && same) Meshes.RefreshIfReshaped(entry.Shape);
            if (same) return;

            // The new mesh is taken before the old is let go, so that a change of material does not read it again.
            SkinPose pose = null;
            MeshCache.Entry shape = wanted ? Acquire(renderer, mesh, out pose) : null;
            Release(entry);
            (entry.Mesh, entry.Shape, entry.Pose, entry.Batched) = (mesh, shape, pose, renderer.isPartOfStaticBatch);
            entry.Materials.Clear();
            entry.Materials.AddRange(assigned);
            if (!wanted) return;
            Meshes.RefreshIfReshaped(shape);
            for (int index = 0; index < assigned.Count; index++)
            {
                if (assigned[index] != null) entry.Parts.Add((materials.Acquire(assigned[index]), MeshReader.SubMeshOf(renderer, mesh, index)));
            }
        }

        void Cast(Entry entry, (VxRole role, float emission) wanted)
        {
            if (wanted == entry.Role) return;
            entry.Role = wanted;
            SetControls(entry);
        }

        void SetControls(Entry entry)
        {
            var controls = new VxInstanceControls { Layers = 1, Role = entry.Role.role, Emission = entry.Role.emission };
            foreach (GiInstanceId instance in entry.Instances) gi.SetControls(instance, controls);
        }

        MeshCache.Entry Acquire(Renderer renderer, Mesh mesh, out SkinPose pose)
        {
            var skin = renderer as SkinnedMeshRenderer;
            pose = skin != null ? SkinPose.Of(skin, mesh) : null;
            if (skin != null && pose == null) return Meshes.AcquireBaked(skin);
            MeshCache.Entry shape = Meshes.Acquire(mesh);
            if (skin == null || shape.HasWholeRig) return shape;
            Meshes.Release(shape);
            pose = null;
            return Meshes.AcquireBaked(skin);
        }

        void Place(Entry entry)
        {
            if (entry.Parts.Count == 0) return;
            Renderer renderer = entry.Renderer;
            if (!renderer.enabled || !renderer.gameObject.activeInHierarchy)
            {
                Hide(entry);
                return;
            }
            Matrix4x4 placement = MeshReader.PlacementOf(renderer);
            if (entry.Instances.Count == 0)
            {
                foreach (var (material, subMesh) in entry.Parts) entry.Instances.Add(gi.AddInstance(entry.Shape.Parts[subMesh], material.Id, placement));
                if (entry.Role != VoxlightRole.Usual) SetControls(entry);
            }
            else if (!placement.Equals(entry.Placement))
            {
                foreach (GiInstanceId instance in entry.Instances) gi.SetTransform(instance, placement);
            }
            entry.Placement = placement;
            // Another mesh has other bones and blend shapes, and waits for its review.
            if (entry.Pose == null || entry.Pose.IsEmpty || MeshReader.MeshOf(renderer) != entry.Mesh) return;
            entry.Pose.Read();
            for (int index = 0; index < entry.Instances.Count; index++)
            {
                if (entry.Shape.IsDeformable[entry.Parts[index].subMesh]) gi.SetPose(entry.Instances[index], entry.Pose.Joints, entry.Pose.MorphWeights);
            }
        }

        void BakeSkins()
        {
            int budget = BakedVerticesEachFrame;
            for (int count = 0; count < skins.Count && budget > 0; count++)
            {
                nextSkin = (nextSkin + 1) % skins.Count;
                Entry entry = skins[nextSkin];
                if (entry.Instances.Count == 0 || entry.Shape.Baked == null || !(entry.Renderer is SkinnedMeshRenderer skin) || skin == null) continue;
                if (entry.Mesh == null || skin.sharedMesh != entry.Mesh) continue;
                Meshes.Bake(entry.Shape, skin);
                budget -= entry.Shape.Baked.Count;
            }
        }

        void Hide(Entry entry)
        {
            foreach (GiInstanceId instance in entry.Instances) gi.RemoveInstance(instance);
            entry.Instances.Clear();
        }

        void Release(Entry entry)
        {
            Hide(entry);
            foreach (var (material, _) in entry.Parts) materials.Release(material);
            entry.Parts.Clear();
            if (entry.Shape != null) Meshes.Release(entry.Shape);
            (entry.Shape, entry.Pose) = (null, null);
        }

        public void Dispose()
        {
            Meshes.Dispose();
            materials.Dispose();
        }
    }
}

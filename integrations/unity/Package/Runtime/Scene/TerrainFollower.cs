#if VOXLIGHT_TERRAIN
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Keeps each active terrain in a <see cref="Gi"/> as square patches, and makes again those that are edited.</summary>
    sealed class TerrainFollower : IDisposable
    {
        sealed class Entry
        {
            public Terrain Terrain;
            public TerrainData Data;
            public TerrainMesher Mesher;
            public Vector3 Position;
            public readonly List<(GiMeshId mesh, GiInstanceId instance)> Patches = new List<(GiMeshId, GiInstanceId)>();
            /// <summary>What has been edited, in shares of the terrain's side.</summary>
            public Rect? Stale;
        }

        readonly Gi gi;
        readonly int layers;
        readonly GiMaterialId white;
        readonly List<Terrain> active = new List<Terrain>();
        readonly List<Entry> entries = new List<Entry>();

        public TerrainFollower(Gi gi, int layers)
        {
            (this.gi, this.layers) = (gi, layers);
            white = gi.AddMaterial(VxMaterial.Default);
            TerrainCallbacks.heightmapChanged += OnHeightsChanged;
            TerrainCallbacks.textureChanged += OnTextureChanged;
        }

        public void Follow()
        {
            Terrain.GetActiveTerrains(active);
            for (int index = entries.Count - 1; index >= 0; index--)
            {
                Entry entry = entries[index];
                if (IsWanted(entry.Terrain) && active.Remove(entry.Terrain) && entry.Terrain.terrainData == entry.Data && entry.Mesher.StillFits)
                {
                    Follow(entry);
                    continue;
                }
                foreach (var (mesh, instance) in entry.Patches)
                {
                    gi.RemoveInstance(instance);
                    gi.RemoveMesh(mesh);
                }
                entries.RemoveAt(index);
            }
            foreach (Terrain terrain in active)
            {
                if (IsWanted(terrain)) Add(terrain);
            }
        }

        bool IsWanted(Terrain terrain) =>
            terrain != null && terrain.terrainData != null && terrain.drawHeightmap && terrain.IsOnLayers(layers);

        void Add(Terrain terrain)
        {
            var entry = new Entry { Terrain = terrain, Data = terrain.terrainData, Mesher = new TerrainMesher(terrain.terrainData), Position = terrain.GetPosition() };
            entries.Add(entry);
            for (int patch = 0; patch < entry.Mesher.Patches; patch++)
            {
                GiMeshId mesh = gi.AddMesh(entry.Mesher.Mesh(patch));
                entry.Patches.Add((mesh, gi.AddInstance(mesh, white, Matrix4x4.Translate(entry.Position))));
            }
        }

        void Follow(Entry entry)
        {
            Vector3 position = entry.Terrain.GetPosition();
            if (position != entry.Position)
            {
                entry.Position = position;
                foreach (var (_, instance) in entry.Patches) gi.SetTransform(instance, Matrix4x4.Translate(position));
            }
            if (!(entry.Stale is Rect stale)) return;
            entry.Stale = null;
            for (int patch = 0; patch < entry.Patches.Count; patch++)
            {
                if (entry.Mesher.Touches(patch, stale)) gi.UpdateMesh(entry.Patches[patch].mesh, entry.Mesher.Mesh(patch));
            }
        }

        // While a brush is down the edit is only on the GPU. It is reported again once it has been copied back.
        void OnHeightsChanged(Terrain terrain, RectInt region, bool synched)
        {
            if (synched) Mark(terrain, region, terrain.terrainData.heightmapResolution - 1);
        }

        void OnTextureChanged(Terrain terrain, string name, RectInt region, bool synched)
        {
            TerrainData data = terrain.terrainData;
            if (synched) Mark(terrain, region, name == TerrainData.HolesTextureName ? data.holesResolution : data.alphamapResolution);
        }

        void Mark(Terrain terrain, RectInt region, float side)
        {
            Entry entry = entries.Find(each => each.Terrain == terrain);
            if (entry == null) return;
            Rect edit = Rect.MinMaxRect((region.xMin - 1) / side, (region.yMin - 1) / side, (region.xMax + 1) / side, (region.yMax + 1) / side);
            Rect old = entry.Stale ?? edit;
            entry.Stale = Rect.MinMaxRect(Mathf.Min(old.xMin, edit.xMin), Mathf.Min(old.yMin, edit.yMin), Mathf.Max(old.xMax, edit.xMax), Mathf.Max(old.yMax, edit.yMax));
        }

        public void Dispose()
        {
            TerrainCallbacks.heightmapChanged -= OnHeightsChanged;
            TerrainCallbacks.textureChanged -= OnTextureChanged;
        }
    }
}
#endif

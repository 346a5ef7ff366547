using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>The materials in a <see cref="Gi"/>, which follow their properties.</summary>
    sealed class MaterialCache : IDisposable
    {
        /// <summary>As many texels as lighting keeps along a texture's side.</summary>
        public const int ImageSide = 64;

        public sealed class Entry
        {
            public Material Material;
            public GiMaterialId Id;
            public MaterialLook Look;
            public int Users;
        }

        readonly Gi gi;
        readonly ImageCache images = new ImageCache(ImageSide);
        readonly Dictionary<Material, Entry> entries = new Dictionary<Material, Entry>();

        public MaterialCache(Gi gi) => this.gi = gi;

        public Entry Acquire(Material material)
        {
            if (!entries.TryGetValue(material, out Entry entry))
            {
                MaterialLook look = MaterialLook.Of(material);
                GiMaterialId id = gi.AddMaterial(look.ToNative(images), images.Acquire(look.BaseMap), images.Acquire(look.EmissionMap));
                entries.Add(material, entry = new Entry { Material = material, Id = id, Look = look });
            }
            entry.Users++;
            return entry;
        }

        /// <summary>Its instances must be gone first.</summary>
        public void Release(Entry entry)
        {
            if (--entry.Users > 0) return;
            gi.RemoveMaterial(entry.Id);
            ReleaseImages(entry.Look);
            entries.Remove(entry.Material);
        }

        /// <summary>Emitters are read every frame, since they flicker. The rest take turns.</summary>
        public void Follow(Turns turns)
        {
            int index = 0;
            foreach (Entry entry in entries.Values)
            {
                if (!(turns.Includes(index++) || entry.Look.Emits) || entry.Material == null) continue;
                MaterialLook look = MaterialLook.Of(entry.Material);
                if (look.Matches(entry.Look)) continue;
                (TexelImage baseMap, TexelImage emissionMap) = (images.Acquire(look.BaseMap), images.Acquire(look.EmissionMap));
                ReleaseImages(entry.Look);
                entry.Look = look;
                gi.UpdateMaterial(entry.Id, look.ToNative(images), baseMap, emissionMap);
            }
        }

        void ReleaseImages(in MaterialLook look)
        {
            images.Release(look.BaseMap);
            images.Release(look.EmissionMap);
        }

        public void Dispose() => images.Dispose();
    }
}

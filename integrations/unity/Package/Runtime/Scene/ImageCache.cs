using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Small copies of textures in CPU memory, each kept for as long as something uses it.</summary>
    sealed class ImageCache : IDisposable
    {
        const int MeanSide = 8;

        readonly int longestSide;
        readonly Dictionary<Texture, Color> means = new Dictionary<Texture, Color>();
        readonly Dictionary<Texture, (TexelImage image, int users)> images = new Dictionary<Texture, (TexelImage, int)>();

        public ImageCache(int longestSide) => this.longestSide = longestSide;

        /// <summary>Null for no texture, or for one that is not flat.</summary>
        public TexelImage Acquire(Texture texture)
        {
            if (texture == null || texture.dimension != TextureDimension.Tex2D) return null;
            if (!images.TryGetValue(texture, out var entry))
            {
                (int width, int height) = (Math.Min(texture.width, longestSide), Math.Min(texture.height, longestSide));
                entry.image = new TexelImage(width, height, Read(texture, width, height));
            }
            images[texture] = (entry.image, entry.users + 1);
            return entry.image;
        }

        public void Release(Texture texture)
        {
            if (texture is null || !images.TryGetValue(texture, out var entry)) return;
            if (entry.users > 1)
            {
                images[texture] = (entry.image, entry.users - 1);
                return;
            }
            entry.image.Dispose();
            images.Remove(texture);
        }

        /// <summary>The mean of a texture as a shader reads it. One that is not flat counts as white.</summary>
        public Color Mean(Texture texture)
        {
            if (texture.dimension != TextureDimension.Tex2D) return Color.white;
            if (means.TryGetValue(texture, out Color mean)) return mean;
            foreach (Color texel in ReadLinear(texture, MeanSide, MeanSide)) mean += texel / (MeanSide * MeanSide);
            return means[texture] = mean;
        }

        /// <summary>Linear texels.</summary>
        public static Color[] ReadLinear(Texture texture, int width, int height) =>
            Draw(texture, width, height, RenderTextureFormat.ARGBHalf, TextureFormat.RGBAHalf, copy => copy.GetPixels());

        /// <summary>sRGB texels.</summary>
        public static Color32[] Read(Texture texture, int width, int height) =>
            Draw(texture, width, height, RenderTextureFormat.ARGB32, TextureFormat.RGBA32, copy => copy.GetPixels32());

        /// <summary>Draws a texture and reads it back, so it may be compressed and need not be readable. It waits for the GPU.</summary>
        public static T Draw<T>(Texture texture, int width, int height, RenderTextureFormat drawn, TextureFormat read, Func<Texture2D, T> take)
        {
            RenderTexture before = RenderTexture.active;
            RenderTexture small = RenderTexture.GetTemporary(width, height, 0, drawn, RenderTextureReadWrite.sRGB);
            var copy = new Texture2D(width, height, read, false);
            Graphics.Blit(texture, small);
            RenderTexture.active = small;
            copy.ReadPixels(new Rect(0, 0, width, height), 0, 0, false);
            RenderTexture.active = before;
            RenderTexture.ReleaseTemporary(small);
            T texels = take(copy);
            Pipeline.Destroy(copy);
            return texels;
        }

        public void Dispose()
        {
            foreach (var entry in images.Values) entry.image.Dispose();
            images.Clear();
        }
    }
}

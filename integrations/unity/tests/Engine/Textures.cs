using System;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine.Experimental.Rendering
{
    public enum TextureCreationFlags { None }
}

namespace UnityEngine
{
    public enum RenderTextureFormat { ARGB32, ARGBHalf }
    public enum RenderTextureReadWrite { sRGB }
    public enum TextureFormat { RGBA32, RGBAHalf, RGBAFloat }
    public enum VRTextureUsage { None, TwoEyes }

    /// <summary>Slices and samples are the layers of a volume: all slices of the first sample, then those of the next.</summary>
    public abstract partial class Texture
    {
        public int anisoLevel { get; set; }
        public uint updateCount => 0;
        public TextureWrapMode wrapModeU => wrapMode;
        public TextureWrapMode wrapModeV => wrapMode;

        internal int Samples => shape.msaaSamples;
        internal int Slices => shape.volumeDepth;

        /// <summary>For tests: the linear colours of every layer.</summary>
        public Color[] Pixels
        {
            get => graphicsFormat switch
            {
                GraphicsFormat.R32_SFloat => [.. Read<float>().Select(value => new Color(value, 0, 0))],
                GraphicsFormat.R8G8B8A8_UNorm => [.. Read<Color32>().Select(texel => (Color)texel)],
                GraphicsFormat.R16G16B16A16_SFloat => MemoryMarshal.Cast<float, Color>(Array.ConvertAll(Read<Half>(), half => (float)half)).ToArray(),
                _ => Read<Color>(),
            };
            set
            {
                (this as RenderTexture)?.Create();
                if (graphicsFormat == GraphicsFormat.R8G8B8A8_UNorm) Write(Array.ConvertAll(value, color => (Color32)color));
                else if (graphicsFormat == GraphicsFormat.R16G16B16A16_SFloat) Write([.. MemoryMarshal.Cast<Color, float>(value).ToArray().Select(part => (Half)part)]);
                else if (graphicsFormat == GraphicsFormat.R8G8B8A8_SRGB) Write(Array.ConvertAll(value, color => ((Color)(Color32)color.gamma).linear));
                else Write(value);
            }
        }

        /// <summary>The mean of each pixel's samples.</summary>
        public Color[] Resolved => [.. Pixels.Chunk(width * height * Slices).Aggregate((sum, more) => [.. sum.Zip(more, (a, b) => a + b)]).Select(sum => sum / Samples)];
    }

    public partial class RenderTexture
    {
        public RenderTexture(int width, int height, int depth, RenderTextureFormat format)
            : this(new RenderTextureDescriptor(width, height, format == RenderTextureFormat.ARGB32 ? GraphicsFormat.R8G8B8A8_SRGB : GraphicsFormat.R16G16B16A16_SFloat, depth)) { }

        public static RenderTexture active { get; set; }
        public int antiAliasing { get => Samples; set => shape.msaaSamples = value; }
        public new TextureDimension dimension { get => shape.dimension; set => shape.dimension = value; }
        public bool useMipMap { get; set; }
        public bool autoGenerateMips { get; set; }

        public static RenderTexture GetTemporary(int width, int height, int depthBuffer, RenderTextureFormat format, RenderTextureReadWrite readWrite) => new(width, height, 0, format);
        public static void ReleaseTemporary(RenderTexture temp) => DestroyImmediate(temp);
        public void GenerateMips() => StandIn.Require(useMipMap && !autoGenerateMips && IsCreated(), "the texture has no mips to generate by hand");
    }

    public sealed partial class Texture2D : Texture
    {
        static Texture2D white;

        public Texture2D(int width, int height, GraphicsFormat format, TextureCreationFlags flags) : base(new(width, height, format, 0)) => Allocate();
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) : this(width, height, GraphicsFormat.R32G32B32A32_SFloat, 0) { }

        public static Texture2D whiteTexture => white ??= Of(1, 1, (_, _) => Color.white);
        public static Texture2D grayTexture => Of(1, 1, (_, _) => Color.grey);

        /// <summary>For tests.</summary>
        public static Texture2D Of(int width, int height, Func<int, int, Color> texel) =>
            new(width, height, TextureFormat.RGBAHalf, false) { Pixels = [.. Enumerable.Range(0, width * height).Select(index => texel(index % width, index / width))] };

        public void Apply() { }
        public Color[] GetPixels() => Pixels;
        public Color32[] GetPixels32() => Array.ConvertAll(Pixels, color => (Color32)color.gamma);
        public void SetPixels(Color[] colors) => Pixels = colors;
        public void ReadPixels(Rect source, int destX, int destY, bool recalculateMipMaps) => Pixels = RenderTexture.active.Resolved;
    }

    /// <summary>Only half floats reach the GPU.</summary>
    public sealed partial class Texture3D(int columns, int rows, int slices, GraphicsFormat format, TextureCreationFlags flags)
        : Texture(new(columns, rows, format, (int)flags) { dimension = TextureDimension.Tex3D, volumeDepth = slices })
    {
        Array texels;

        public int depth => Slices;

        public T[] GetPixelData<T>(int mipLevel) => (T[])texels;

        public void Apply()
        {
            if (texels is not ushort[] halves) return;
            shape.graphicsFormat = GraphicsFormat.R16G16B16A16_SFloat;
            Allocate();
            Write([.. halves.SelectMany(half => new ushort[] { half, 0, 0, 0 })]);
        }

        public void SetPixelData<T>(T[] data, int mipLevel)
        {
            StandIn.Require(data.Length == width * height * depth, "the data does not fill the texture");
            texels = data;
        }
    }

    public static partial class Graphics
    {
        public static void Blit(Texture source, RenderTexture dest)
        {
            Color[] from = source.Resolved;
            int Row(int index) => index / dest.width * source.height / dest.height;
            dest.Pixels = [.. Enumerable.Range(0, dest.width * dest.height * dest.Slices).Select(index => from[Row(index) * source.width + index % dest.width * source.width / dest.width])];
        }
    }
}

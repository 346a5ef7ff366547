using System;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine.Experimental.Rendering
{
    public enum GraphicsFormat
    {
        None = 0, R8G8B8A8_SRGB = 4, R8_UNorm = 5, R8G8B8A8_UNorm = 8, R16G16B16A16_UNorm = 24, R16_SFloat = 45,
        R8_UInt = 13, R32_UInt = 37, R32G32_UInt = 38, R32G32B32A32_UInt = 40,
        R16G16B16A16_SFloat = 48, R32_SFloat = 49, R32G32B32A32_SFloat = 52, B10G11R11_UFloatPack32 = 74,
    }
}

namespace UnityEngine.Rendering
{
    public enum TextureDimension { Tex2D = 2, Tex3D = 3, Cube = 4, Tex2DArray = 5 }

    public readonly partial struct RenderTargetIdentifier(Texture texture)
    {
        internal readonly Texture Texture = texture;

        public static implicit operator RenderTargetIdentifier(Texture tex) => new(tex);
    }
}

namespace UnityEngine
{
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum TextureWrapMode { Repeat, Clamp }

    public partial struct RenderTextureDescriptor(int width, int height, GraphicsFormat colorFormat, int depthBufferBits, int mipCount = -1)
    {
        public int width { get; set; } = width;
        public int height { get; set; } = height;
        public int volumeDepth { get; set; } = 1;
        public int mipCount { get; set; } = mipCount;
        public int depthBufferBits { get; set; } = depthBufferBits;
        public GraphicsFormat graphicsFormat { get; set; } = colorFormat;
        public TextureDimension dimension { get; set; } = TextureDimension.Tex2D;
        public bool enableRandomWrite { get; set; }
        public bool useMipMap { get; set; }
        public bool autoGenerateMips { get; set; } = true;
        public bool bindMS { get; set; }
        public int msaaSamples { get; set; } = 1;
        public bool useDynamicScale { get; set; }
        public VRTextureUsage vrUsage { get; set; }
    }

    public abstract partial class Texture(RenderTextureDescriptor descriptor) : Object
    {
        /// <summary>
        /// In the order of FORMATS in gpu.rs: the bytes of a texel, and the types with which a kernel may write one. Those
        /// are from the manual's "Writing compute shaders for multiple platforms".
        /// </summary>
        static readonly (GraphicsFormat Format, int Bytes, string[] Written)[] Formats =
        {
            (GraphicsFormat.R8_UInt, 1, ["uint"]),
            (GraphicsFormat.R32_SFloat, 4, ["float"]),
            (GraphicsFormat.R32_UInt, 4, ["uint"]),
            (GraphicsFormat.R32G32_UInt, 8, ["uint2"]),
            (GraphicsFormat.R8G8B8A8_UNorm, 4, ["unorm min16float4", "unorm half4"]),
            (GraphicsFormat.R16G16B16A16_SFloat, 8, ["min16float4", "half4"]),
            (GraphicsFormat.R32G32B32A32_SFloat, 16, ["float4"]),
            (GraphicsFormat.R32G32B32A32_UInt, 16, ["uint4"]),
        };

        private protected RenderTextureDescriptor shape = descriptor;
        private protected IntPtr native;

        public int width => shape.width;
        public int height => shape.height;
        public TextureDimension dimension => shape.dimension;
        public GraphicsFormat graphicsFormat => shape.graphicsFormat;
        public FilterMode filterMode { get; set; } = FilterMode.Bilinear;
        public TextureWrapMode wrapMode { get; set; }

        public int mipmapCount =>
            !shape.useMipMap ? 1 : shape.mipCount > 0 ? shape.mipCount : Convert.ToString(Math.Max(width, Math.Max(height, shape.volumeDepth)), 2).Length;

        internal IntPtr Native => native != IntPtr.Zero ? native : throw new UnityRuleException($"the texture \"{name}\" was released before its commands ran, or never created");
        internal bool IsCube => dimension == TextureDimension.Cube;
        internal bool IsLayered => dimension == TextureDimension.Tex3D || Slices * Samples > 1;

        /// <summary>Formats that only draws write are kept as full floats.</summary>
        int FormatIndex => Array.FindIndex(Formats, known => known.Format == graphicsFormat) is >= 0 and int index ? index : Formats.Length - 2;

        /// <summary>For tests: replaces the first mip, from its first row.</summary>
        public void Write<T>(T[] texels) where T : struct => Gpu.gpu_write(Native, 0, MemoryMarshal.AsBytes(texels.AsSpan()).ToArray(), MipBytes(0));

        /// <summary>For tests: the first mip, from its first row.</summary>
        public T[] Read<T>() where T : struct
        {
            var bytes = new byte[MipBytes(0)];
            Gpu.gpu_read(Native, 0, bytes, bytes.Length);
            return MemoryMarshal.Cast<byte, T>(bytes).ToArray();
        }

        internal bool MayBeWrittenAs(string type) => Formats[FormatIndex].Written.Contains(type);

        internal void Free()
        {
            if (native == IntPtr.Zero) return;
            Gpu.gpu_release(native);
            native = IntPtr.Zero;
            StandIn.LiveResources--;
        }

        private protected bool Allocate()
        {
            bool volume = dimension == TextureDimension.Tex3D;
            if (Math.Max(width, Math.Max(height, shape.volumeDepth)) > (volume ? 2048 : 16384)) return false;
            if (StandIn.UnaffordableTexture != null && name.Contains(StandIn.UnaffordableTexture)) return false;
            native = Gpu.gpu_texture(width, height, IsCube ? -1 : IsLayered ? Slices * Samples : 0, mipmapCount, FormatIndex);
            for (int mip = 0; mip < mipmapCount; mip++) Gpu.gpu_write(native, mip, Gpu.Garbage(MipBytes(mip)), MipBytes(mip));
            StandIn.LiveResources++;
            return true;
        }

        int MipBytes(int mip) => new[] { width, height, Slices * Samples }.Aggregate(Formats[FormatIndex].Bytes * (IsCube ? 6 : 1), (bytes, side) => bytes * Math.Max(side >> mip, 1));
    }

    public partial class RenderTexture : Texture
    {
        public RenderTexture(RenderTextureDescriptor desc) : base(desc)
        {
            if (desc.width <= 0 || desc.height <= 0 || desc.volumeDepth <= 0) throw new ArgumentException("A render texture needs texels.");
        }

        public RenderTextureDescriptor descriptor => shape;
        public bool enableRandomWrite => shape.enableRandomWrite;
        public bool bindTextureMS => shape.bindMS;
        public int volumeDepth => shape.volumeDepth;

        public bool IsCreated() => native != IntPtr.Zero;
        public bool Create() => IsCreated() || Allocate();
        public void Release() => Free();
    }
}

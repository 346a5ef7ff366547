using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static UnityEngine.StandIn;

namespace UnityEngine.Rendering
{
    /// <summary>A rasteriser's shading rates. Whichever way they are set, they end up here.</summary>
    static class RateHardware
    {
        public const int Tile = 16;

        /// <summary>Direct3D 12's: 0, 1 or 2.</summary>
        public static int Tier;

        /// <summary>Makes it take rates and shade every pixel all the same, as a driver may.</summary>
        public static bool IgnoresRates;

        /// <summary>The image in effect, by row and column, or null.</summary>
        public static byte[][] Image;
        public static int DrawRate;

        public static bool IsAtFullRate => Image == null && DrawRate == 0;

        public static byte[][] Rows(Texture image) => [.. image.Read<byte>().Chunk(image.width)];

        /// <summary>The sample whose shading another one shares.</summary>
        public static int Source(int sample, int width, int height)
        {
            (int x, int y) = (sample % width, sample / width % height);
            int rate = IgnoresRates ? 0 : Image?[y / Tile][x / Tile] ?? DrawRate;
            return sample - x % (1 << (rate >> 2)) - y % (1 << (rate & 3)) * width;
        }

        /// <summary>The Layers pass, with Direct3D's +y at the first row. It fills each triangle's bounds.</summary>
        public static void DrawLayer(IEnumerable<Vector3> corners)
        {
            T Global<T>(string name) where T : struct => MemoryMarshal.Read<T>((byte[])Shader.Globals[Shader.PropertyToID(name)]);
            RenderTexture mask = Drawing.Colors[0];
            uint[] texels = mask.Read<uint>();
            foreach (Vector3[] triangle in corners.Select(Global<Matrix4x4>("_VoxlightClipFromWorld").MultiplyPoint).Chunk(3))
            {
                float[] xs = [.. triangle.Select(at => (1 + at.x) / 2 * mask.width)], ys = [.. triangle.Select(at => (1 - at.y) / 2 * mask.height)];
                for (int texel = 0; texel < texels.Length; texel++)
                {
                    (int y, int x) = (texel / mask.width, texel % mask.width);
                    if (x + 1 > xs.Min() && x < xs.Max() && y + 1 > ys.Min() && y < ys.Max()) texels[texel] = (uint)Global<float>("_VoxlightRateRule");
                }
            }
            mask.Write(texels);
        }
    }

#if UNITY_6000_1_OR_NEWER
    public enum ShadingRateFragmentSize
    {
        FragmentSize1x1, FragmentSize1x2, FragmentSize2x1, FragmentSize2x2, FragmentSize1x4, FragmentSize4x1, FragmentSize2x4, FragmentSize4x2, FragmentSize4x4,
    }

    public enum ShadingRateCombinerStage { Primitive, Fragment }
    public enum ShadingRateCombiner { Keep, Override }

    public static class ShadingRateInfo
    {
        /// <summary>Direct3D's byte for each size.</summary>
        internal static readonly byte[] Codes = [0, 1, 4, 5, 2, 8, 6, 9, 10];

        public static bool supportsPerImageTile => RateHardware.Tier == 2;
        public static bool supportsPerDrawCall => RateHardware.Tier >= 1;
        public static Vector2Int imageTileSize => supportsPerImageTile ? new(RateHardware.Tile, RateHardware.Tile) : default;
        public static ShadingRateFragmentSize[] availableFragmentSizes => Enum.GetValues<ShadingRateFragmentSize>();

        /// <summary>Like no real API's, so that a byte which was not asked for shows.</summary>
        public static byte QueryNativeValue(ShadingRateFragmentSize fragmentSize) => (byte)(200 + (int)fragmentSize);
    }

    public static class ShadingRateImage
    {
        public static RenderTextureDescriptor GetRenderTextureDescriptor(int width, int height) =>
            new(width, height, Experimental.Rendering.GraphicsFormat.R8_UInt, 0) { enableRandomWrite = true };
    }

    public partial class CommandBuffer
    {
        static byte[][] image;

        public void SetShadingRateImage(in RenderTargetIdentifier shadingRateImage) => Add(new(
            static (c, _) =>
            {
                Require(ShadingRateInfo.supportsPerImageTile, "the device takes no rate image");
                image = [.. RateHardware.Rows((Texture)c.Target).Select(row => Array.ConvertAll(row, native => ShadingRateInfo.Codes[native - 200]))];
            },
            shadingRateImage.Texture));

        public void SetShadingRateCombiner(ShadingRateCombinerStage stage, ShadingRateCombiner combiner) => Add(new(
            static (c, _) => RateHardware.Image = c.A == 1 ? image : null, this, A: stage == ShadingRateCombinerStage.Fragment && combiner == ShadingRateCombiner.Override ? 1 : 0));

        public void SetShadingRateFragmentSize(ShadingRateFragmentSize shadingRateFragmentSize) =>
            Add(new(static (c, _) => RateHardware.DrawRate = ShadingRateInfo.Codes[c.A], this, A: (int)shadingRateFragmentSize));

        public void ResetShadingRate() => Add(new(static (_, _) => (image, RateHardware.Image, RateHardware.DrawRate) = (null, null, 0), this));
    }
#else
    public partial class CommandBuffer
    {
        public void IssuePluginEventAndData(IntPtr callback, int eventID, IntPtr data) =>
            Add(new(static (c, _) => Voxlight.RatePlugin.Run(c.A, (uint)c.B, c.C), this, A: eventID, B: (int)data.ToInt64(), C: (int)(data.ToInt64() >> 32)));
    }
#endif
}

#if !UNITY_6000_1_OR_NEWER
namespace Voxlight
{
    using UnityEngine;
    using UnityEngine.Rendering;

    /// <summary>Answers as the Direct3D 12 plugin does. The plugin's own tests hold the real one to the same.</summary>
    static class RatePlugin
    {
        const int FirstEvent = 1000;

        public static readonly Dictionary<uint, (Texture Source, byte[][] Rows)> Images = new();
        static uint lastImage;

        public static IntPtr voxlight_d3d12_event_callback() => (IntPtr)1;
        public static int voxlight_d3d12_first_event() => FirstEvent;
        public static byte voxlight_d3d12_has_image(uint image) => Convert.ToByte(Images.ContainsKey(image));
        public static uint voxlight_d3d12_take_error(byte[] text, uint capacity) => 0;

        public static byte voxlight_d3d12_capabilities(uint[] capabilities)
        {
            uint[] rates = RateHardware.Tier > 0 ? [0b110_0111_0011, 0b111_0011, 0b11_0011, 1, 1] : [1, 1, 1, 1, 1];
            (capabilities[0], capabilities[1]) = ((uint)RateHardware.Tier, RateHardware.Tier == 2 ? RateHardware.Tile : 0u);
            rates.CopyTo(capabilities, 2);
            return 1;
        }

        public static uint voxlight_d3d12_add_image(IntPtr texture, uint width, uint height)
        {
            var source = (Texture)GCHandle.FromIntPtr(texture).Target;
            Require(RateHardware.Tier == 2 && source.width * RateHardware.Tile >= width && source.height * RateHardware.Tile >= height, "the plugin would refuse this texture");
            Images[++lastImage] = (source, null);
            return lastImage;
        }

        public static void Run(int id, uint image, int rate)
        {
            bool exists = Images.TryGetValue(image, out var found);
            switch (id - FirstEvent)
            {
                case 0 when exists: Images[image] = (found.Source, RateHardware.Rows(found.Source)); break;
                case 1: (RateHardware.Image, RateHardware.DrawRate) = (found.Rows, image == 0 ? rate : 0); break;
                case 2: (RateHardware.Image, RateHardware.DrawRate) = (null, 0); break;
                case 3: Images.Remove(image); break;
            }
        }
    }
}
#endif

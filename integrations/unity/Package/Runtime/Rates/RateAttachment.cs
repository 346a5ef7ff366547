using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// The texture from which the rasteriser takes its rates. The rest of this class is Unity's own
    /// API from 6.1, and the Direct3D 12 plugin before that.
    /// </summary>
    sealed partial class RateAttachment : IDisposable
    {
        const int GroupSide = 8;
        static readonly int RatesId = Shader.PropertyToID("rates");
        static readonly int ImageId = Shader.PropertyToID("image");
        static readonly int GridId = Shader.PropertyToID("grid");
        static readonly int CodesId = Shader.PropertyToID("codes");

        readonly ComputeShader unpack = Resources.Load<ComputeShader>("Voxlight/RateTexture");
        readonly int[] grid = new int[4];
        readonly int[] codes = new int[4];

        public RenderTexture Texture { get; }
        /// <summary>Why the device would not take it, or null.</summary>
        public string Refusal { get; private set; }

        /// <summary>For a render target of this many pixels.</summary>
        public RateAttachment(Vector2Int size, int tile)
        {
            Texture = new RenderTexture(Describe((size.x + tile - 1) / tile, (size.y + tile - 1) / tile)) { name = "voxlight rates" };
            Texture.Create();
            foreach (VxRate rate in Enum.GetValues(typeof(VxRate)))
                codes[(int)rate / 4] |= NativeCode(rate) << 8 * ((int)rate % 4);
            Attach(size);
        }

        public static unsafe uint RatesFor(VxRateSupport support, int samples)
        {
            var level = 0;
            while (level < 4 && 2 << level <= samples) level++;
            return support.RatesBySamples[level];
        }

        /// <summary>Records the copy of this frame's rates. Tiles beyond them get full rate.</summary>
        public void Fill(CommandBuffer cmd, RateImage rates)
        {
            (grid[0], grid[1], grid[2]) = ((int)rates.Grid.Columns, (int)rates.Grid.Rows, (int)rates.Grid.RowBytes);
            cmd.SetComputeIntParams(unpack, GridId, grid);
            cmd.SetComputeIntParams(unpack, CodesId, codes);
            cmd.SetComputeBufferParam(unpack, 0, RatesId, rates.Buffer);
            cmd.SetComputeTextureParam(unpack, 0, ImageId, Texture);
            cmd.DispatchCompute(unpack, 0, (Texture.width + GroupSide - 1) / GroupSide, (Texture.height + GroupSide - 1) / GroupSide, 1);
            Publish(cmd);
        }

        public void Dispose()
        {
            Detach();
            Pipeline.Destroy(Texture);
        }

        partial void Attach(Vector2Int size);
        partial void Publish(CommandBuffer cmd);
        partial void Detach();
    }
}

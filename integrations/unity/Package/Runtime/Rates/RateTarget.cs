using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The passes of Rates.shader.</summary>
    enum RatePass { Layers, Overlay }

    /// <summary>
    /// The rate image of a picture of one size, and the textures that it is made from. All have the
    /// rows of a render texture, so nothing is flipped.
    /// </summary>
    sealed class RateTarget : IDisposable
    {
        /// <summary>For the overlay on a device that takes no rate image.</summary>
        const int PreviewTile = 16;
        /// <summary>Pixels along each side of a texel of the layer mask.</summary>
        const int MaskTexel = 4;
        static readonly int TintId = Shader.PropertyToID("_VoxlightRateTint");

        readonly Executor executor = new Executor();
        RenderTexture picture, farDepth, mask, white, tint;
        bool hasPicture;

        public Vector2Int Size { get; }
        public Vector2Int TextureSize { get; }
        public int Samples { get; }
        public int Tile { get; }
        public RateImage Image { get; }
        /// <summary>Null on a device that takes no rate image.</summary>
        public RateAttachment Attachment { get; }

        public bool IsLost => Attachment != null && Attachment.IsLost;
        public RenderTexture Mask => Need(ref mask, (Size.x + MaskTexel - 1) / MaskTexel, (Size.y + MaskTexel - 1) / MaskTexel, GraphicsFormat.R32_UInt);

        /// <summary>A picture of <paramref name="size"/> pixels lies at the origin of a texture that may be larger.</summary>
        public RateTarget(in VxRateSupport support, Vector2Int size, Vector2Int textureSize, int samples)
        {
            (Size, TextureSize, Samples) = (size, textureSize, samples);
            var takesImage = support.Tier == VxTier.Image;
            Tile = takesImage ? (int)support.LeastTile : PreviewTile;
            Image = new RateImage(executor, size.x, size.y, Tile, takesImage ? RateAttachment.RatesFor(support, samples) : uint.MaxValue);
            Attachment = takesImage ? new RateAttachment(textureSize, Tile) : null;
        }

        public static Material NewMaterial() => new Material(Resources.Load<Shader>("Voxlight/Rates")) { hideFlags = HideFlags.HideAndDontSave };

        /// <summary>Records the making of a frame's rates. The last captured picture, if there is a new one, is their content.</summary>
        public void Update(CommandBuffer cmd, RateSources sources, bool overlay)
        {
            if (hasPicture)
            {
                // The frame's depth does not exist yet. At the far plane, rates follow the camera's turning.
                sources.Picture = picture;
                sources.Motion = Filled(cmd, ref farDepth, SystemInfo.usesReversedZBuffer ? Color.clear : Color.white, GraphicsFormat.R8_UNorm);
            }
            hasPicture = false;
            Image.Update(sources);
            if (overlay)
            {
                var written = Need(ref tint, Size.x, Size.y, GraphicsFormat.R16G16B16A16_SFloat, true);
                Image.Overlay(Filled(cmd, ref white, Color.white, GraphicsFormat.R8G8B8A8_UNorm), written);
            }
            executor.Record(cmd);
            Attachment?.Fill(cmd, Image);
        }

        /// <summary>The texture to copy this frame's colours into, for the next frame's rates.</summary>
        public RenderTexture Capture()
        {
            hasPicture = true;
            return Need(ref picture, Size.x, Size.y, GraphicsFormat.B10G11R11_UFloatPack32);
        }

        public void DrawOverlay(CommandBuffer cmd, Material material)
        {
            cmd.SetGlobalTexture(TintId, tint);
            cmd.DrawProcedural(Matrix4x4.identity, material, (int)RatePass.Overlay, MeshTopology.Triangles, 3);
        }

        /// <summary>One byte a tile, row by row. It waits for the GPU.</summary>
        public byte[] Read()
        {
            using var job = Image.Read();
            return executor.Finish(job).Bytes;
        }

        /// <summary>What keeps the image from taking full effect, one obstacle a line.</summary>
        public static string Obstacles(in VxRateSupport support, Vector2Int size, int samples, Texture image) =>
            Rates.Diagnose(support, new VxRateSetup
            {
                TargetWidth = (uint)size.x,
                TargetHeight = (uint)size.y,
                ImageWidth = image ? (uint)image.width : 0,
                ImageHeight = image ? (uint)image.height : 0,
                Tile = support.LeastTile,
                IsR8Uint = image && image.graphicsFormat == GraphicsFormat.R8_UInt,
                Combiner = VxCombiner.Replace,
                Samples = (uint)samples,
            });

        public void Dispose()
        {
            Attachment?.Dispose();
            Image.Dispose();
            executor.Dispose();
            foreach (var texture in new[] { picture, farDepth, mask, white, tint })
                if (texture) Pipeline.Destroy(texture);
        }

        RenderTexture Filled(CommandBuffer cmd, ref RenderTexture texture, Color color, GraphicsFormat format)
        {
            if (texture && texture.IsCreated()) return texture;
            cmd.SetRenderTarget(Need(ref texture, Size.x, Size.y, format));
            cmd.ClearRenderTarget(false, true, color);
            return texture;
        }

        static RenderTexture Need(ref RenderTexture texture, int width, int height, GraphicsFormat format, bool written = false)
        {
            if (!texture) texture = new RenderTexture(new RenderTextureDescriptor(width, height, format, 0) { enableRandomWrite = written });
            if (!texture.IsCreated()) texture.Create();
            return texture;
        }
    }
}

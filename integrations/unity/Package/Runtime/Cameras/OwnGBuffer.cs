using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// Targets for materials' own G-buffer passes, where the pipeline keeps none that can be read. They have the
    /// camera's samples, so that MSAA smooths indirect light too.
    /// </summary>
    sealed class OwnGBuffer : IDisposable
    {
        RenderTexture[] colors = Array.Empty<RenderTexture>();
        RenderTargetIdentifier[] targets;
        RenderTexture depth;
        (GBufferLayout, int, int, int, int, TextureDimension, bool) made;

        static GraphicsFormat[] Formats(GBufferLayout layout)
        {
            const GraphicsFormat srgb = GraphicsFormat.R8G8B8A8_SRGB, bytes = GraphicsFormat.R8G8B8A8_UNorm, halves = GraphicsFormat.R16G16B16A16_SFloat;
            return layout == GBufferLayout.BuiltIn ? new[] { srgb, srgb, halves }
                : layout == GBufferLayout.Universal ? new[] { srgb, bytes, halves }
                : new[] { srgb, bytes, bytes, halves };
        }

        /// <summary>Binds and clears them. With the camera's finished depth, they have none of their own.</summary>
        public GBuffer Begin(CommandBuffer commands, GBufferLayout layout, in RenderTextureDescriptor shape, Vector2Int viewport, RenderTexture cameraDepth = null)
        {
            var wanted = (layout, shape.width, shape.height, shape.volumeDepth, shape.msaaSamples, shape.dimension, shape.useDynamicScale);
            if (wanted != made || colors.Length == 0)
            {
                Dispose();
                made = wanted;
                GraphicsFormat[] formats = Formats(layout);
                (colors, targets) = (new RenderTexture[formats.Length], new RenderTargetIdentifier[formats.Length]);
                for (int index = 0; index < formats.Length; index++) targets[index] = colors[index] = Create(shape, formats[index], 0);
                if (cameraDepth == null) depth = Create(shape, GraphicsFormat.None, 32);
            }
            RenderTexture tested = cameraDepth != null ? cameraDepth : depth;
            commands.SetRenderTarget(targets, tested, 0, CubemapFace.Unknown, RenderTargetIdentifier.AllDepthSlices);
            commands.ClearRenderTarget(cameraDepth == null, true, Color.clear);
            commands.SetViewport(new Rect(0, 0, viewport.x, viewport.y));
            return new GBuffer
            {
                Layout = layout,
                Shape = shape,
                Depth = tested,
                First = targets[0],
                Second = targets[1],
                Third = targets[2],
                Fourth = targets[targets.Length - 1],
            };
        }

        static RenderTexture Create(in RenderTextureDescriptor shape, GraphicsFormat format, int depthBits)
        {
            var descriptor = new RenderTextureDescriptor(shape.width, shape.height, format, depthBits)
            {
                dimension = shape.dimension,
                volumeDepth = shape.volumeDepth,
                vrUsage = shape.vrUsage,
                msaaSamples = shape.msaaSamples,
                bindMS = shape.msaaSamples > 1,
                useDynamicScale = shape.useDynamicScale,
            };
            var texture = new RenderTexture(descriptor) { name = "voxlight G-buffer", hideFlags = HideFlags.HideAndDontSave };
            texture.Create();
            return texture;
        }

        public void Dispose()
        {
            foreach (RenderTexture color in colors) Pipeline.Destroy(color);
            Pipeline.Destroy(depth);
            (colors, depth) = (Array.Empty<RenderTexture>(), null);
        }
    }
}

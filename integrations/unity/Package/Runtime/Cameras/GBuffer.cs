using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>How a pipeline packs a surface. GBuffer.hlsl knows these by number.</summary>
    enum GBufferLayout
    {
        BuiltIn,
        Universal,
        UniversalOctahedral,
        HighDefinition14,
        HighDefinition17,
    }

    /// <summary>How a shader must declare a target to read it. The kernels of Surfaces.compute come in this order.</summary>
    [Flags]
    enum TargetKind
    {
        Plain = 0,
        Array = 1,
        Multisampled = 2,
    }

    /// <summary>Where a pipeline has left its motion vectors.</summary>
    struct MotionSource
    {
        /// <summary>Null for URP's global texture.</summary>
        public RenderTargetIdentifier? Texture;
        public bool IsArray;
    }

    /// <summary>A camera's surfaces: a deferred pipeline's own, or an <see cref="OwnGBuffer"/>.</summary>
    struct GBuffer
    {
        public GBufferLayout Layout;
        public RenderTargetIdentifier Depth, First, Second, Third;

        /// <summary>Only HDRP's is read.</summary>
        public RenderTargetIdentifier Fourth;

        /// <summary>The size, slices and samples that they all have.</summary>
        public RenderTextureDescriptor Shape;

        public TargetKind Kind => KindOf(Shape, Shape.msaaSamples > 1);

        public RenderTargetIdentifier this[int index] =>
            index == 1 ? Second : index == 2 ? Third : index == 3 && Layout >= GBufferLayout.HighDefinition14 ? Fourth : First;

        public static TargetKind KindOf(in RenderTextureDescriptor shape, bool multisampled) =>
            (shape.dimension == TextureDimension.Tex2DArray ? TargetKind.Array : 0) | (multisampled ? TargetKind.Multisampled : 0);
    }
}

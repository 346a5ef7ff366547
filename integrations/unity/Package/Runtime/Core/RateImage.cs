using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace Voxlight
{
    /// <summary>What decides a frame's rates: the coarser of gaze and content, and then the layers.</summary>
    public struct RateSources
    {
        /// <summary>Where the eyes look.</summary>
        public VxEye[] Eyes;

        /// <summary>How many of them count: 0, 1 or 2.</summary>
        public int EyeCount;

        /// <summary>What they can see.</summary>
        public VxAcuity Acuity;

        /// <summary>The last frame in linear colour, or null to ignore content.</summary>
        public Texture Picture;

        /// <summary>The motion vectors, or this frame's depth, as <see cref="VxContent.Motion"/> says.</summary>
        public Texture Motion;

        /// <summary>How to judge the picture.</summary>
        public VxContent Content;

        /// <summary>An unsigned integer texture of layer numbers, or null.</summary>
        public Texture LayerMask;

        /// <summary>Up to 32 rules, by layer.</summary>
        public VxLayerRate[] LayerRates;

        /// <summary>Scales the detail that gaze and content let go. 0 is taken for 1.</summary>
        public float Coarseness;
    }

    /// <summary>A shading rate for each tile of one render target. Its rows are in the order of the target's.</summary>
    public sealed unsafe class RateImage : Handle
    {
        readonly Executor executor;
        uint picture, motion, layerMask, overlaid, overlay;

        /// <summary>An image at full rate. <paramref name="supportedRates"/> has bit <c>1 &lt;&lt; rate</c> for each rate that it may hold.</summary>
        public RateImage(Executor executor, int width, int height, int tile, uint supportedRates)
        {
            VxRates* rates;
            Native.vx_rates_create(executor.Context, Interop.Size(width), Interop.Size(height), Interop.Size(tile), supportedRates, &rates).Check();
            Pointer = rates;
            this.executor = executor;
            VxRateGrid grid;
            Native.vx_rates_grid(rates, &grid).Check();
            Grid = grid;
        }

        VxRates* Raw => (VxRates*)Pointer;

        /// <summary>Its tiles.</summary>
        public VxRateGrid Grid { get; }

        /// <summary>A raw buffer with one <see cref="VxRate"/> byte for each tile.</summary>
        public GraphicsBuffer Buffer =>
            IsDisposed ? throw new ObjectDisposedException(nameof(RateImage)) : executor.Resources.Buffer(Grid.Buffer);

        /// <summary>Plans a frame's rates.</summary>
        public void Update(in RateSources sources)
        {
            ResourceTable resources = executor.Resources;
            VxContent content = sources.Content;
            fixed (VxEye* eyes = sources.Eyes)
            fixed (VxLayerRate* rules = sources.LayerRates)
            {
                var raw = new VxRateSources
                {
                    Eyes = eyes,
                    EyeCount = Interop.Count(sources.Eyes, sources.EyeCount),
                    Acuity = sources.Acuity,
                    Content = sources.Picture == null ? null : &content,
                    Picture = resources.Import(ref picture, sources.Picture),
                    Motion = resources.Import(ref motion, sources.Motion),
                    LayerMask = resources.Import(ref layerMask, sources.LayerMask),
                    LayerRates = rules,
                    LayerCount = Interop.Count(sources.LayerRates, sources.LayerRates?.Length ?? 0),
                    Coarseness = sources.Coarseness == 0 ? 1 : sources.Coarseness,
                };
                Native.vx_rates_update(Raw, &raw).Check();
            }
        }

        /// <summary>Forgets earlier frames' content, for a camera cut.</summary>
        public void Reset() => Native.vx_rates_reset(Raw).Check();

        /// <summary>Plans a copy of a picture in which each tile is tinted by its rate.</summary>
        public void Overlay(Texture source, RenderTexture target)
        {
            bool full = target.graphicsFormat == GraphicsFormat.R32G32B32A32_SFloat;
            if (target == source || !target.enableRandomWrite || !(full || target.graphicsFormat == GraphicsFormat.R16G16B16A16_SFloat))
                throw new ArgumentException("The overlay needs a target of its own, with four half or full floats and random write.");
            ResourceTable resources = executor.Resources;
            Native.vx_rates_overlay(Raw, resources.Import(ref overlaid, source), resources.Import(ref overlay, target), full).Check();
        }

        /// <summary>Asks for the rates as they are now. The job gives <see cref="Job.Bytes"/>, one for each tile.</summary>
        public Job Read()
        {
            VxJob* job;
            Native.vx_rates_read(Raw, &job).Check();
            return new Job(executor, job);
        }

        private protected override void Destroy()
        {
            Native.vx_rates_destroy(Raw);
            foreach (uint number in new[] { picture, motion, layerMask, overlaid, overlay }) executor.Resources.Unimport(number);
        }
    }
}

#if UNITY_6000_1_OR_NEWER
using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    sealed partial class RateAttachment
    {
        public const string Route = "Unity's shading-rate API";
        /// <summary>Up to 2x2, as a bit at each rate's byte.</summary>
        const uint BasicRates = 0b11_0011;

        public bool IsLost => !Texture.IsCreated();

        /// <summary>What the device can do, and why it is nothing if the device is not the cause.</summary>
        public static unsafe VxRateSupport Query(out string absence)
        {
            var support = new VxRateSupport();
            absence = SystemInfo.supportsVariableRateShading ? null
                : "Unity finds no hardware rates. They need Direct3D 12 or Vulkan, and a GPU that has them";
            var rates = 1u;
            if (absence == null)
            {
                support.Tier = ShadingRateInfo.supportsPerImageTile ? VxTier.Image
                    : ShadingRateInfo.supportsPerDrawCall ? VxTier.PerDraw : VxTier.None;
                support.LeastTile = support.GreatestTile = (uint)ShadingRateInfo.imageTileSize.x;
                var sizes = ShadingRateInfo.availableFragmentSizes;
                foreach (VxRate rate in Enum.GetValues(typeof(VxRate)))
                    if (Array.IndexOf(sizes, FragmentSize(rate)) >= 0) rates |= 1u << (int)rate;
            }
            // Unity does not say what multisampling leaves. This much is safe on both APIs.
            support.RatesBySamples[0] = rates;
            support.RatesBySamples[1] = support.RatesBySamples[2] = rates & BasicRates;
            support.RatesBySamples[3] = support.RatesBySamples[4] = 1;
            return support;
        }

        /// <summary>Unity reports its own failures to the console.</summary>
        public static string TakeFailure() => null;

        public void Begin(CommandBuffer cmd)
        {
            cmd.SetShadingRateImage(Texture);
            cmd.SetShadingRateCombiner(ShadingRateCombinerStage.Fragment, ShadingRateCombiner.Override);
        }

        public static void BeginPerDraw(CommandBuffer cmd, VxRate rate) => cmd.SetShadingRateFragmentSize(FragmentSize(rate));

        public static void End(CommandBuffer cmd) => cmd.ResetShadingRate();

        public static ShadingRateFragmentSize FragmentSize(VxRate rate) => rate switch
        {
            VxRate.R1x2 => ShadingRateFragmentSize.FragmentSize1x2,
            VxRate.R2x1 => ShadingRateFragmentSize.FragmentSize2x1,
            VxRate.R2x2 => ShadingRateFragmentSize.FragmentSize2x2,
            VxRate.R2x4 => ShadingRateFragmentSize.FragmentSize2x4,
            VxRate.R4x2 => ShadingRateFragmentSize.FragmentSize4x2,
            VxRate.R4x4 => ShadingRateFragmentSize.FragmentSize4x4,
            _ => ShadingRateFragmentSize.FragmentSize1x1,
        };

        static int NativeCode(VxRate rate) => ShadingRateInfo.QueryNativeValue(FragmentSize(rate));

        static RenderTextureDescriptor Describe(int columns, int rows) => ShadingRateImage.GetRenderTextureDescriptor(columns, rows);
    }
}
#endif

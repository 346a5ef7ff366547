#if UNITY_6000_1_OR_NEWER
namespace UnityEngine
{
    public sealed partial class SystemInfo
    {
        public static extern bool supportsVariableRateShading { get; }
    }
}

namespace UnityEngine.Rendering
{
    public enum ShadingRateCombiner { Override }
    public enum ShadingRateCombinerStage { Fragment }
    public enum ShadingRateFragmentSize { FragmentSize1x1, FragmentSize1x2, FragmentSize2x1, FragmentSize2x2, FragmentSize2x4, FragmentSize4x2, FragmentSize4x4 }

    public static partial class ShadingRateImage
    {
        public static extern RenderTextureDescriptor GetRenderTextureDescriptor(int width, int height, int volumeDepth = 1, TextureDimension textureDimension = TextureDimension.Tex2D);
    }

    public static partial class ShadingRateInfo
    {
        public static extern ShadingRateFragmentSize[] availableFragmentSizes { get; }
        public static extern Vector2Int imageTileSize { get; }
        public static extern bool supportsPerDrawCall { get; }
        public static extern bool supportsPerImageTile { get; }
        public static extern byte QueryNativeValue(ShadingRateFragmentSize fragmentSize);
    }

    public partial class CommandBuffer
    {
        public extern void ResetShadingRate();
        public extern void SetShadingRateCombiner(ShadingRateCombinerStage stage, ShadingRateCombiner combiner);
        public extern void SetShadingRateFragmentSize(ShadingRateFragmentSize shadingRateFragmentSize);
        public extern void SetShadingRateImage(in RenderTargetIdentifier shadingRateImage);
    }
}
#endif

#if UNITY_6000_0_OR_NEWER
using System;

namespace UnityEngine.Rendering
{
    public abstract partial class ContextItem { }

    public partial class ContextContainer
    {
        public extern T Get<T>() where T : ContextItem, new();
    }

    public partial class RasterCommandBuffer
    {
        public extern void DrawRendererList(RendererList rendererList);
    }

    public partial class UnsafeCommandBuffer { }

    public partial struct CommandBufferHelpers
    {
        public static extern CommandBuffer GetNativeCommandBuffer(UnsafeCommandBuffer baseBuffer);
    }
}

namespace UnityEngine.Rendering.RenderGraphModule
{
    [Flags] public enum AccessFlags { Read, Write, ReadWrite }

    public delegate void BaseRenderFunc<PassData, ContextType>(PassData data, ContextType renderGraphContext) where PassData : class, new();

    public partial struct TextureHandle
    {
        public extern bool IsValid();
        public static extern implicit operator RenderTargetIdentifier(TextureHandle texture);
        public static extern implicit operator RenderTexture(TextureHandle texture);
        public static extern implicit operator RTHandle(TextureHandle texture);
        public static extern implicit operator Texture(TextureHandle texture);
    }

    public partial struct RendererListHandle
    {
        public static extern implicit operator RendererList(RendererListHandle rendererList);
    }

    public partial struct RasterGraphContext
    {
        public RasterCommandBuffer cmd;
    }

    public partial class UnsafeGraphContext
    {
        public UnsafeCommandBuffer cmd;
    }

    public interface IBaseRenderGraphBuilder : IDisposable
    {
        void AllowGlobalStateModification(bool value);
        void AllowPassCulling(bool value);
        void EnableFoveatedRasterization(bool value);
        void UseAllGlobalTextures(bool enable);
        void UseRendererList(in RendererListHandle input);
        void UseTexture(in TextureHandle input, AccessFlags flags = AccessFlags.Read);
    }

    public interface IUnsafeRenderGraphBuilder : IBaseRenderGraphBuilder
    {
        void SetRenderFunc<PassData>(BaseRenderFunc<PassData, UnsafeGraphContext> renderFunc) where PassData : class, new();
    }

    public interface IRasterRenderGraphBuilder : IBaseRenderGraphBuilder
    {
        void SetRenderAttachment(TextureHandle tex, int index, AccessFlags flags = AccessFlags.Write);
        void SetRenderAttachmentDepth(TextureHandle tex, AccessFlags flags = AccessFlags.Write);
        void SetRenderFunc<PassData>(BaseRenderFunc<PassData, RasterGraphContext> renderFunc) where PassData : class, new();
#if UNITY_6000_1_OR_NEWER
        void SetShadingRateCombiner(ShadingRateCombinerStage stage, ShadingRateCombiner combiner);
        void SetShadingRateFragmentSize(ShadingRateFragmentSize shadingRateFragmentSize);
        void SetShadingRateImageAttachment(in TextureHandle tex);
#endif
    }

    public partial class RenderGraph
    {
        public extern IRasterRenderGraphBuilder AddRasterRenderPass<PassData>(string passName, out PassData passData, string file = "", int line = 0) where PassData : class, new();
        public extern IUnsafeRenderGraphBuilder AddUnsafePass<PassData>(string passName, out PassData passData, string file = "", int line = 0) where PassData : class, new();
        public extern RendererListHandle CreateRendererList(in RendererListParams desc);
        public extern RendererListHandle CreateRendererList(in RendererUtils.RendererListDesc desc);
#if UNITY_6000_1_OR_NEWER
        public extern TextureHandle ImportShadingRateImageTexture(RTHandle rt);
#endif
    }
}
#endif

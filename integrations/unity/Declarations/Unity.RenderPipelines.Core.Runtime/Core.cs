namespace UnityEngine.Experimental.Rendering
{
    public partial class XRPass
    {
        public extern int multipassId { get; }
        public extern int viewCount { get; }
#if UNITY_6000_0_OR_NEWER
        public extern bool supportsFoveatedRendering { get; }
#endif
    }
}

namespace UnityEngine.Rendering
{
    public partial struct BitArray128
    {
        public extern bool this[uint index] { get; set; }
    }

    public static partial class CommandBufferPool
    {
        public static extern CommandBuffer Get();
        public static extern CommandBuffer Get(string name);
        public static extern void Release(CommandBuffer buffer);
    }

    public static partial class CoreUtils
    {
        public static extern void SetRenderTarget(
            CommandBuffer cmd, RTHandle colorBuffer, RTHandle depthBuffer, int miplevel = 0, CubemapFace cubemapFace = CubemapFace.Unknown, int depthSlice = -1);
    }

    public partial class RTHandle
    {
        public extern RenderTargetIdentifier nameID { get; }
        public extern RenderTexture rt { get; }
        public static extern implicit operator RenderTargetIdentifier(RTHandle handle);
        public static extern implicit operator RenderTexture(RTHandle handle);
        public static extern implicit operator Texture(RTHandle handle);
    }

    public static partial class RTHandles
    {
#if UNITY_6000_1_OR_NEWER
        public static extern RTHandle Alloc(RenderTexture tex, bool transferOwnership = false);
#endif
    }

    public partial class Volume : MonoBehaviour
    {
        public float priority;
        public VolumeProfile sharedProfile;
        public extern bool isGlobal { get; set; }
    }

    public partial class VolumeComponent : ScriptableObject { }

    public sealed partial class VolumeProfile : ScriptableObject
    {
        public extern T Add<T>(bool overrides = false) where T : VolumeComponent;
    }

    public partial class MinFloatParameter
    {
        public extern bool overrideState { get; set; }
        public extern float value { get; set; }
    }
}

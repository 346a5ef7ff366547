using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public enum ColorSpace { Linear }

    public partial struct FrameTiming
    {
        public double gpuFrameTime;
    }

    public static partial class FrameTimingManager
    {
        public static extern void CaptureFrameTimings();
        public static extern uint GetLatestTimings(uint numFrames, FrameTiming[] timings);
    }

    public sealed partial class GL
    {
        public static extern void Flush();
        public static extern Matrix4x4 GetGPUProjectionMatrix(Matrix4x4 proj, bool renderIntoTexture);
    }

    public partial class Graphics
    {
        public static extern void Blit(Texture source, RenderTexture dest);
        public static extern void ExecuteCommandBuffer(CommandBuffer buffer);
    }

    public sealed partial class QualitySettings : Object
    {
        public static extern ColorSpace activeColorSpace { get; }
        public static extern int antiAliasing { get; set; }
        public static extern float lodBias { get; set; }
        public static extern int maximumLODLevel { get; set; }
    }

    public static partial class ScalableBufferManager
    {
        public static extern float heightScaleFactor { get; }
        public static extern float widthScaleFactor { get; }
    }

    public sealed partial class Screen
    {
        public static extern int height { get; }
    }

    public sealed partial class SystemInfo
    {
        public static extern FoveatedRenderingCaps foveatedRenderingCaps { get; }
        public static extern string graphicsDeviceName { get; }
        public static extern GraphicsDeviceType graphicsDeviceType { get; }
        public static extern bool graphicsUVStartsAtTop { get; }
        public static extern int maxComputeBufferInputsCompute { get; }
        public static extern long maxGraphicsBufferSize { get; }
        public static extern RenderingThreadingMode renderingThreadingMode { get; }
        public static extern bool supportsAsyncGPUReadback { get; }
        public static extern bool supportsComputeShaders { get; }
        public static extern bool supportsGpuRecorder { get; }
        public static extern bool supportsMotionVectors { get; }
        public static extern bool usesReversedZBuffer { get; }
    }
}

namespace UnityEngine.Rendering
{
    public enum BuiltinRenderTextureType { CurrentActive, CameraTarget, ResolvedDepth, GBuffer0, GBuffer1, GBuffer2, MotionVectors }
    public enum BuiltinShaderMode { Disabled, UseBuiltin }
    public enum BuiltinShaderType { DeferredShading }
    public enum CompareFunction { Equal, LessEqual, Always, Less }
    public enum CullMode { Off }
    [Flags] public enum FoveatedRenderingCaps { None }
    public enum GraphicsDeviceType { Direct3D11, Direct3D12, Metal, Vulkan }
    public enum RenderingThreadingMode { Direct, SingleThreaded, MultiThreaded }
    [Flags] public enum RenderStateMask { Depth, Stencil }
    [Flags] public enum SortingCriteria { CommonOpaque, CommonTransparent }
    public enum StencilOp { Keep }

    public partial struct RenderTargetIdentifier
    {
        public const int AllDepthSlices = -1;
        public static extern implicit operator RenderTargetIdentifier(BuiltinRenderTextureType type);
        public static extern implicit operator RenderTargetIdentifier(int nameID);
        public static extern implicit operator RenderTargetIdentifier(Texture tex);
    }

    public partial struct AsyncGPUReadbackRequest
    {
        public extern bool hasError { get; }
        public extern NativeArray<T> GetData<T>(int layer = 0) where T : struct;
    }

    public static partial class AsyncGPUReadback
    {
        public static extern void WaitAllRequests();
    }

    public partial class CommandBuffer : IDisposable
    {
        public extern CommandBuffer();
        public extern string name { get; set; }
        public extern void BeginSample(Profiling.CustomSampler sampler);
        public extern void BeginSample(string name);
        public extern void Blit(RenderTargetIdentifier source, RenderTargetIdentifier dest);
        public extern void Blit(RenderTargetIdentifier source, RenderTargetIdentifier dest, Vector2 scale, Vector2 offset, int sourceDepthSlice, int destDepthSlice);
        public extern void Clear();
        public extern void ClearRenderTarget(bool clearDepth, bool clearColor, Color backgroundColor);
        public extern void DispatchCompute(ComputeShader computeShader, int kernelIndex, GraphicsBuffer indirectBuffer, uint argsOffset);
        public extern void DispatchCompute(ComputeShader computeShader, int kernelIndex, int threadGroupsX, int threadGroupsY, int threadGroupsZ);
        public extern void Dispose();
        public extern void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology, int vertexCount);
        public extern void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology, int vertexCount, int instanceCount, MaterialPropertyBlock properties);
        public extern void DrawRenderer(Renderer renderer, Material material, int submeshIndex, int shaderPass);
        public extern void DrawRendererList(RendererList rendererList);
        public extern void EndSample(Profiling.CustomSampler sampler);
        public extern void EndSample(string name);
        public extern void GetTemporaryRT(int nameID, RenderTextureDescriptor desc);
        public extern void IssuePluginEventAndData(IntPtr callback, int eventID, IntPtr data);
        public extern void Release();
        public extern void ReleaseTemporaryRT(int nameID);
        public extern void RequestAsyncReadback(GraphicsBuffer src, Action<AsyncGPUReadbackRequest> callback);
        public extern void RequestAsyncReadback(GraphicsBuffer src, int size, int offset, Action<AsyncGPUReadbackRequest> callback);
        public extern void SetBufferData(GraphicsBuffer buffer, Array data, int managedBufferStartIndex, int graphicsBufferStartIndex, int count);
        public extern void SetComputeBufferParam(ComputeShader computeShader, int kernelIndex, int nameID, GraphicsBuffer buffer);
        public extern void SetComputeIntParams(ComputeShader computeShader, int nameID, params int[] values);
        public extern void SetComputeTextureParam(ComputeShader computeShader, int kernelIndex, int nameID, RenderTargetIdentifier rt);
        public extern void SetComputeTextureParam(ComputeShader computeShader, int kernelIndex, int nameID, RenderTargetIdentifier rt, int mipLevel);
        public extern void SetComputeVectorParam(ComputeShader computeShader, int nameID, Vector4 val);
        public extern void SetGlobalBuffer(int nameID, GraphicsBuffer value);
        public extern void SetGlobalFloat(int nameID, float value);
        public extern void SetGlobalMatrix(int nameID, Matrix4x4 value);
        public extern void SetGlobalMatrixArray(int nameID, Matrix4x4[] values);
        public extern void SetGlobalTexture(int nameID, RenderTargetIdentifier value);
        public extern void SetGlobalVector(int nameID, Vector4 value);
        public extern void SetRenderTarget(RenderTargetIdentifier rt);
        public extern void SetRenderTarget(RenderTargetIdentifier color, RenderTargetIdentifier depth, int mipLevel, CubemapFace cubemapFace, int depthSlice);
        public extern void SetRenderTarget(RenderTargetIdentifier[] colors, RenderTargetIdentifier depth, int mipLevel, CubemapFace cubemapFace, int depthSlice);
        public extern void SetViewport(Rect pixelRect);
    }

    public sealed partial class GraphicsSettings : Object
    {
        public static extern RenderPipelineAsset[] allConfiguredRenderPipelines { get; }
        public static extern RenderPipelineAsset currentRenderPipeline { get; }
        public static extern bool lightsUseColorTemperature { get; set; }
        public static extern bool lightsUseLinearIntensity { get; set; }
        public static extern Object GetGraphicsSettings();
        public static extern BuiltinShaderMode GetShaderMode(BuiltinShaderType type);
        public static extern void SetShaderMode(BuiltinShaderType type, BuiltinShaderMode mode);
    }

    public static partial class RenderPipelineManager
    {
        public static extern event Action<ScriptableRenderContext, Camera> beginCameraRendering, endCameraRendering;
        public static extern event Action<ScriptableRenderContext, List<Camera>> beginContextRendering, endContextRendering;
    }

    public abstract partial class RenderPipelineAsset : ScriptableObject
    {
        public extern Material defaultMaterial { get; }
    }

    public partial struct CullingResults { }
    public partial struct DrawingSettings { }
    public partial struct RendererList { }

    public partial struct DepthState
    {
        public extern DepthState(bool writeEnabled, CompareFunction compareFunction);
    }

    public partial struct StencilState
    {
        public extern StencilState(
            bool enabled = true, byte readMask = 255, byte writeMask = 255, CompareFunction compareFunction = CompareFunction.Always,
            StencilOp passOperation = StencilOp.Keep, StencilOp failOperation = StencilOp.Keep, StencilOp zFailOperation = StencilOp.Keep);
    }

    public partial struct RenderStateBlock
    {
        public extern RenderStateBlock(RenderStateMask mask);
        public extern DepthState depthState { get; set; }
        public extern StencilState stencilState { get; set; }
    }

    public partial struct RenderQueueRange
    {
        public static extern RenderQueueRange opaque { get; }
        public static extern RenderQueueRange transparent { get; }
    }

    public partial struct FilteringSettings
    {
        public extern FilteringSettings(RenderQueueRange? renderQueueRange = null, int layerMask = -1, uint renderingLayerMask = uint.MaxValue, int excludeMotionVectorObjects = 0);
    }

    public partial struct RendererListParams
    {
        public extern RendererListParams(CullingResults cullingResults, DrawingSettings drawSettings, FilteringSettings filteringSettings);
    }

    public partial struct ScriptableRenderContext
    {
        public extern RendererList CreateRendererList(RendererUtils.RendererListDesc desc);
        public extern void ExecuteCommandBuffer(CommandBuffer commandBuffer);
    }
}

namespace UnityEngine.Rendering.RendererUtils
{
    public partial struct RendererListDesc
    {
        public int layerMask;
        public RenderQueueRange renderQueueRange;
        public SortingCriteria sortingCriteria;
        public RenderStateBlock? stateBlock;
        public extern RendererListDesc(ShaderTagId passName, CullingResults cullingResult, Camera camera);
    }
}

namespace UnityEngine.Profiling
{
    public sealed partial class CustomSampler
    {
        public static extern CustomSampler Create(string name, bool collectGpuData = false);
        public extern Recorder GetRecorder();
    }

    public sealed partial class Recorder
    {
        public extern bool enabled { get; set; }
        public extern long gpuElapsedNanoseconds { get; }
    }
}

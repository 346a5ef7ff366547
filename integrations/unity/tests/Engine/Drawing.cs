using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static UnityEngine.StandIn;

namespace UnityEngine.Rendering
{
    public enum BuiltinRenderTextureType { CameraTarget = -1, ResolvedDepth = -2, GBuffer0 = -3, GBuffer1 = -4, GBuffer2 = -5, CurrentActive = -6, MotionVectors = -7 }

    public readonly partial struct RenderTargetIdentifier
    {
        public const int AllDepthSlices = -1;

        public static implicit operator RenderTargetIdentifier(BuiltinRenderTextureType type) => (int)type;
        public static implicit operator RenderTargetIdentifier(int nameID) => NamedTarget.Of(nameID);
    }

    /// <summary>Stands for a texture that is known only when the command runs.</summary>
    sealed class NamedTarget() : Texture(default)
    {
        static readonly Dictionary<int, NamedTarget> All = new();

        public RenderTexture Now;

        public static NamedTarget Of(int name) => All.TryGetValue(name, out NamedTarget target) ? target : All[name] = new();
        public static NamedTarget Of(BuiltinRenderTextureType type) => Of((int)type);

        public static object Resolve(object resource) =>
            resource is NamedTarget named ? named.Now ?? throw new UnityRuleException("the named target does not exist at this point") : resource;
    }

    /// <summary>The targets that are bound.</summary>
    static class Drawing
    {
        public static RenderTexture[] Colors = [];
        public static RenderTexture Depth;

        public static byte[] Bytes<T>(params ReadOnlySpan<T> values) where T : struct => MemoryMarshal.AsBytes(values).ToArray();

        public static void Bind(IEnumerable<Texture> colors, Texture depth)
        {
            Colors = [.. colors.Select(NamedTarget.Resolve).Cast<RenderTexture>()];
            Depth = depth == NamedTarget.Of(BuiltinRenderTextureType.CameraTarget) ? Camera.current.Depth : (RenderTexture)NamedTarget.Resolve(depth);
            if (Depth != null && Depth.descriptor.depthBufferBits == 0) Depth = null;
            Require(
                Colors.Append(Depth ?? Colors[0]).Select(target => (target.width, target.height, target.Slices, target.Samples)).Distinct().Count() == 1,
                "targets that are bound together must have one size and number of samples");
        }

        public static void Fill(RenderTexture target, Color color) =>
            target.Pixels = [.. Enumerable.Repeat(color, target.width * target.height * target.Slices * target.Samples)];

        public static Color FarDepth => new(SystemInfo.usesReversedZBuffer ? 0 : 1, 0, 0);

        public static bool IsNoFarther(float depth, float than) => SystemInfo.usesReversedZBuffer ? depth >= than : depth <= than;
    }

    public partial class CommandBuffer
    {
        public void SetComputeVectorParam(ComputeShader computeShader, int nameID, Vector4 val) =>
            Add(new(static (c, bytes) => ((ComputeShader)c.Target).Set(c.A, bytes), computeShader, A: nameID, Data: CopyOne(val)));

        public void SetGlobalMatrixArray(int nameID, Matrix4x4[] values) =>
            Add(new(static (c, bytes) => Shader.Globals[c.A] = bytes, this, A: nameID, Data: Copy<Matrix4x4>(values)));

        public void RequestAsyncReadback(GraphicsBuffer src, Action<AsyncGPUReadbackRequest> callback) => RequestAsyncReadback(src, src.Bytes, 0, callback);

        public void SetRenderTarget(RenderTargetIdentifier rt) => Add(new(static (c, _) => Drawing.Bind([(Texture)c.Target], null), rt.Texture));

        public void SetRenderTarget(RenderTargetIdentifier color, RenderTargetIdentifier depth, int mipLevel, CubemapFace cubemapFace, int depthSlice) =>
            Add(new(static (c, _) => Drawing.Bind([(Texture)c.Target], (Texture)c.Value), color.Texture, depth.Texture));

        public void SetRenderTarget(RenderTargetIdentifier[] colors, RenderTargetIdentifier depth, int mipLevel, CubemapFace cubemapFace, int depthSlice) =>
            Add(new(static (c, _) => Drawing.Bind(((RenderTargetIdentifier[])c.Target).Select(color => color.Texture), (Texture)c.Value), colors, depth.Texture));

        /// <summary>Only whole targets are drawn.</summary>
        public void SetViewport(Rect pixelRect) => Add(new(
            static (c, _) => Require((c.A, c.B) == (Drawing.Colors[0].width, Drawing.Colors[0].height), "the viewport is not the target's size"),
            this, A: (int)pixelRect.width, B: (int)pixelRect.height));

        public void ClearRenderTarget(bool clearDepth, bool clearColor, Color backgroundColor) => Add(new(
            static (c, bytes) =>
            {
                if (c.A == 1) Drawing.Fill(Drawing.Depth, Drawing.FarDepth);
                if (c.B == 1) Array.ForEach(Drawing.Colors, target => Drawing.Fill(target, MemoryMarshal.Read<Color>(bytes)));
            },
            this, A: clearDepth ? 1 : 0, B: clearColor ? 1 : 0, Data: CopyOne(backgroundColor)));

        public void GetTemporaryRT(int nameID, RenderTextureDescriptor desc) => Add(new(
            static (c, bytes) => NamedTarget.Of(c.A).Now = new(MemoryMarshal.Read<RenderTextureDescriptor>(bytes)),
            this, A: nameID, Data: CopyOne(desc)));

        public void ReleaseTemporaryRT(int nameID) => Add(new(static (c, _) => Object.DestroyImmediate(NamedTarget.Of(c.A).Now), this, A: nameID));

        public void Blit(RenderTargetIdentifier source, RenderTargetIdentifier dest) =>
            Add(new(static (c, _) => Graphics.Blit((Texture)NamedTarget.Resolve(c.Target), (RenderTexture)NamedTarget.Resolve(c.Value)), source.Texture, dest.Texture));

        public void DrawRenderer(Renderer renderer, Material material, int submeshIndex, int shaderPass) => Add(new(
            static (c, _) =>
            {
                var (renderer, material) = ((Renderer)c.Target, (Material)c.Value);
                if (Drawing.Colors[0].graphicsFormat == Experimental.Rendering.GraphicsFormat.R32_UInt)
                {
                    RateHardware.DrawLayer(Rasterizer.Corners(renderer, c.A));
                    return;
                }
                renderer.Draws++;
                bool lit = material.shader.Source == null;
                Require(!lit || material.shader.Passes[c.B] == "DEFERRED", "only deferred passes are drawn");
                Rasterizer.Draw(Camera.current, Rasterizer.Corners(renderer, c.A), normal => Rasterizer.Encode(lit ? material : null, normal));
            },
            renderer, material, submeshIndex, shaderPass));

        public void DrawProcedural(Matrix4x4 matrix, Material material, int shaderPass, MeshTopology topology, int vertexCount, int instanceCount = 1, MaterialPropertyBlock properties = null) =>
            Add(new(static (c, _) => FullScreenPass.Of((Material)c.Target, c.A).Draw((MaterialPropertyBlock)c.Value), material, properties, shaderPass));
    }
}

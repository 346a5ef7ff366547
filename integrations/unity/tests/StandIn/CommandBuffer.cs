using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static UnityEngine.StandIn;

namespace UnityEngine.Rendering
{
    /// <summary>
    /// As in Unity, data is copied when it is recorded, resources are only referred to, and nothing runs until the buffer
    /// is executed. Recording allocates nothing once the buffer has grown.
    /// </summary>
    public partial class CommandBuffer : IDisposable
    {
        /// <summary>A recorded call. Its delegate captures nothing, so it is made once.</summary>
        internal record struct Command(Action<Command, byte[]> Run, object Target, object Value = null, int A = 0, int B = 0, int C = 0, int D = 0, Range Data = default);

        readonly List<Command> commands = new();
        readonly Stack<string> samples = new();
        byte[] data = [];
        int dataBytes;
        bool released;

        public string name { get; set; }

        /// <summary>For tests: how many calls it holds.</summary>
        public int Calls => commands.Count;

        public void Release() => released = true;
        public void Dispose() => Release();

        public void Clear()
        {
            commands.Clear();
            dataBytes = 0;
        }

        public void BeginSample(string name) => Add(new(static (c, _) => ((CommandBuffer)c.Target).samples.Push((string)c.Value), this, name));

        public void EndSample(string name) => Add(new(
            static (c, _) => Require(((CommandBuffer)c.Target).samples.TryPop(out string open) && open == (string)c.Value, "EndSample does not match BeginSample"), this, name));

        public void SetComputeIntParams(ComputeShader computeShader, int nameID, params int[] values) =>
            Add(new(static (c, bytes) => ((ComputeShader)c.Target).Set(c.A, bytes), computeShader, A: nameID, Data: Copy<int>(values)));

        public void SetComputeBufferParam(ComputeShader computeShader, int kernelIndex, int nameID, GraphicsBuffer buffer) =>
            Bind(computeShader, kernelIndex, nameID, buffer, 0);

        public void SetComputeTextureParam(ComputeShader computeShader, int kernelIndex, int nameID, RenderTargetIdentifier rt, int mipLevel = 0) =>
            Bind(computeShader, kernelIndex, nameID, rt.Texture, mipLevel);

        public void DispatchCompute(ComputeShader computeShader, int kernelIndex, int threadGroupsX, int threadGroupsY, int threadGroupsZ) =>
            Dispatch(computeShader, kernelIndex, null, threadGroupsX, threadGroupsY, threadGroupsZ);

        public void DispatchCompute(ComputeShader computeShader, int kernelIndex, GraphicsBuffer indirectBuffer, uint argsOffset) =>
            Dispatch(computeShader, kernelIndex, indirectBuffer, (int)argsOffset, 0, 0);

        public void SetGlobalBuffer(int nameID, GraphicsBuffer value) => Add(new(static (c, _) => Shader.Globals[c.A] = c.Target, value, A: nameID));
        public void SetGlobalTexture(int nameID, RenderTargetIdentifier value) => Add(new(static (c, _) => Shader.Globals[c.A] = NamedTarget.Resolve(c.Target), value.Texture, A: nameID));
        public void SetGlobalVector(int nameID, Vector4 value) => Add(new(static (c, bytes) => Shader.Globals[c.A] = bytes, this, A: nameID, Data: CopyOne(value)));

        public void SetBufferData<T>(GraphicsBuffer buffer, T[] data, int managedBufferStartIndex, int graphicsBufferStartIndex, int count) where T : struct
        {
            Span<byte> bytes = MemoryMarshal.AsBytes(data.AsSpan());
            int size = bytes.Length / data.Length;
            if (managedBufferStartIndex < 0 || graphicsBufferStartIndex < 0 || count < 0 || managedBufferStartIndex + count > data.Length)
                throw new ArgumentOutOfRangeException(nameof(count));
            Require((long)(graphicsBufferStartIndex + count) * size <= buffer.Bytes, "SetBufferData writes past the buffer's end");
            Add(new(static (c, bytes) => Gpu.gpu_write(((GraphicsBuffer)c.Target).Native, c.A, bytes, bytes.Length),
                buffer, A: graphicsBufferStartIndex * size, Data: Copy<byte>(bytes.Slice(managedBufferStartIndex * size, count * size))));
        }

        public void RequestAsyncReadback(GraphicsBuffer src, int size, int offset, Action<AsyncGPUReadbackRequest> callback)
        {
            Require(size > 0 && offset >= 0 && (long)offset + size <= src.Bytes, "a readback must lie within its buffer");
            Add(new(static (c, _) => AsyncGPUReadback.Start((GraphicsBuffer)c.Target, c.A, c.B, (Action<AsyncGPUReadbackRequest>)c.Value), src, callback, size, offset));
        }

        internal void Execute()
        {
            foreach (Command command in commands) command.Run(command, data.AsSpan()[command.Data].ToArray());
            Require(samples.Count == 0, "a BeginSample has no EndSample");
        }

        internal void Add(in Command command)
        {
            if (released) throw new ObjectDisposedException(name);
            if (command.Target == null) throw new ArgumentNullException(nameof(command));
            commands.Add(command);
        }

        internal Range Copy<T>(ReadOnlySpan<T> values) where T : struct
        {
            ReadOnlySpan<byte> bytes = MemoryMarshal.AsBytes(values);
            if (dataBytes + bytes.Length > data.Length) Array.Resize(ref data, 2 * (dataBytes + bytes.Length));
            bytes.CopyTo(data.AsSpan(dataBytes));
            return dataBytes..(dataBytes += bytes.Length);
        }

        internal Range CopyOne<T>(T value) where T : struct => Copy(MemoryMarshal.CreateReadOnlySpan(ref value, 1));

        void Bind(ComputeShader shader, int kernel, int property, object resource, int mip) =>
            Add(new(static (c, _) => ((ComputeShader)c.Target).Set(c.A, c.B, c.Value, c.C), shader, resource, kernel, property, mip));

        void Dispatch(ComputeShader shader, int kernel, GraphicsBuffer indirect, int x, int y, int z) =>
            Add(new(static (c, _) => ((ComputeShader)c.Target).Dispatch(c.A, (GraphicsBuffer)c.Value, c.B, c.C, c.D), shader, indirect, kernel, x, y, z));
    }
}

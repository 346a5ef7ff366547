using System;
using System.Runtime.InteropServices;

namespace UnityEngine
{
    public sealed partial class GraphicsBuffer : IDisposable
    {
        [Flags]
        public enum Target { Vertex = 1, Index = 2, CopySource = 4, CopyDestination = 8, Structured = 16, Raw = 32, IndirectArguments = 256, Constant = 512 }

        readonly byte[] ofMesh;
        IntPtr native;
        string label = "";

        public GraphicsBuffer(Target target, int count, int stride)
        {
            if (count <= 0 || stride <= 0 || stride % 4 != 0 || (long)count * stride > SystemInfo.maxGraphicsBufferSize)
                throw new ArgumentException($"Unity makes no buffer of {count} items of {stride} bytes.");
            StandIn.Require(!target.HasFlag(Target.Constant) || target == Target.Constant, "Direct3D 11 gives a constant buffer no other use");
            StandIn.Require(
                !target.HasFlag(Target.Structured) || (target & (Target.Raw | Target.IndirectArguments)) == 0,
                "Direct3D 11 cannot make a structured buffer raw or indirect");
            (this.target, this.count, this.stride) = (target, count, stride);
            native = Gpu.gpu_buffer(Gpu.Garbage(Bytes), Bytes);
            StandIn.LiveResources++;
        }

        /// <summary>A mesh's own, which can only be read back.</summary>
        internal GraphicsBuffer(byte[] bytes, int stride) => (ofMesh, count, this.stride) = (bytes, bytes.Length / stride, stride);

        public Target target { get; }
        public int count { get; }
        public int stride { get; }
        public string name { set => label = value; }

        internal int Bytes => count * stride;
        internal IntPtr Native => IsValid() ? native : throw new UnityRuleException($"the buffer \"{label}\" was released before its commands ran");

        public bool IsValid() => native != IntPtr.Zero;
        public void Dispose() => Release();

        public void Release()
        {
            if (!IsValid()) return;
            Gpu.gpu_release(native);
            native = IntPtr.Zero;
            StandIn.LiveResources--;
        }

        public void GetData(Array data)
        {
            var bytes = new byte[Buffer.ByteLength(data)];
            if (ofMesh == null) Gpu.gpu_read(Native, 0, bytes, bytes.Length);
            Buffer.BlockCopy(ofMesh ?? bytes, 0, data, 0, bytes.Length);
        }

        public void SetData<T>(T[] data) where T : struct
        {
            byte[] bytes = MemoryMarshal.AsBytes(data.AsSpan()).ToArray();
            Gpu.gpu_write(Native, 0, bytes, bytes.Length);
        }
    }
}

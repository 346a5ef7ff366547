using System;

namespace UnityEngine
{
    public sealed partial class GraphicsBuffer : IDisposable
    {
        [Flags]
        public enum Target { Vertex = 1, Index = 2, CopySource = 4, CopyDestination = 8, Structured = 16, Raw = 32, IndirectArguments = 256, Constant = 512 }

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
            Gpu.gpu_read(Native, 0, bytes, bytes.Length);
            Buffer.BlockCopy(bytes, 0, data, 0, bytes.Length);
        }
    }
}

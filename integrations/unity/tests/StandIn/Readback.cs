using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Unity.Collections;

namespace Unity.Collections
{
    public readonly partial struct NativeArray<T>(byte[] pinned) where T : struct
    {
        internal readonly byte[] Pinned = pinned;

        public int Length => MemoryMarshal.Cast<byte, T>(Pinned).Length;
    }
}

namespace Unity.Collections.LowLevel.Unsafe
{
    public static partial class NativeArrayUnsafeUtility
    {
        public static unsafe void* GetUnsafeReadOnlyPtr<T>(this NativeArray<T> nativeArray) where T : struct
        {
            fixed (byte* first = nativeArray.Pinned) return first;
        }
    }
}

namespace UnityEngine.Rendering
{
    public readonly partial struct AsyncGPUReadbackRequest(byte[] bytes)
    {
        public bool hasError => bytes == null;

        public NativeArray<T> GetData<T>(int layer = 0) where T : struct =>
            hasError ? throw new InvalidOperationException("Cannot access the data as it is not available") : new(bytes);
    }

    /// <summary>As in Unity, a callback comes only at the end of a frame or a wait, and its data lasts no longer.</summary>
    public static partial class AsyncGPUReadback
    {
        static readonly Queue<(byte[] Bytes, Action<AsyncGPUReadbackRequest> Callback)> Waiting = new();

        public static void WaitAllRequests()
        {
            Gpu.gpu_wait();
            while (Waiting.TryDequeue(out var request))
            {
                var pin = GCHandle.Alloc(request.Bytes, GCHandleType.Pinned);
                request.Callback(new(StandIn.FailReadbacks ? null : request.Bytes));
                pin.Free();
                Array.Fill(request.Bytes, (byte)0xff);
            }
        }

        internal static void Start(GraphicsBuffer buffer, int size, int offset, Action<AsyncGPUReadbackRequest> callback)
        {
            byte[] bytes = new byte[size];
            Gpu.gpu_read(buffer.Native, offset, bytes, size);
            Waiting.Enqueue((bytes, callback));
        }
    }
}

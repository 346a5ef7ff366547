using System;
using System.Collections.Generic;
using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// Brings bytes back from the GPU. It also releases what plans have freed: Unity would do so at once, before
    /// the recorded commands have run, and a readback is the one fence that every platform has.
    /// </summary>
    sealed unsafe class Readbacks
    {
        /// <summary>A request and its callback. They are reused, so that a frame makes no garbage.</summary>
        sealed class Pending
        {
            public readonly List<object> Retired = new List<object>();
            public Action<AsyncGPUReadbackRequest> Callback;

            /// <summary>0 if it is only a fence.</summary>
            public ulong Ticket;
        }

        readonly Executor executor;
        readonly List<Pending> all = new List<Pending>();
        readonly Stack<Pending> idle = new Stack<Pending>();
        Pending fence;

        public Readbacks(Executor executor) => this.executor = executor;

        public long Arrived { get; private set; }
        public long Lost { get; private set; }

        public void Request(CommandBuffer commands, GraphicsBuffer buffer, int offset, int bytes, ulong ticket)
        {
            Pending pending = Take();
            pending.Ticket = ticket;
            commands.RequestAsyncReadback(buffer, bytes, offset, pending.Callback);
        }

        public void Retire(object resource)
        {
            if (resource != null) (fence ??= Take()).Retired.Add(resource);
        }

        /// <summary>Has what was retired released once these commands have run.</summary>
        public void ReleaseAfter(CommandBuffer commands)
        {
            if (fence != null) commands.RequestAsyncReadback(executor.Resources.NoBuffer, 4, 0, fence.Callback);
            fence = null;
        }

        public void ReleaseAll()
        {
            foreach (Pending pending in all) Release(pending);
        }

        Pending Take() => idle.Count > 0 ? idle.Pop() : Create();

        Pending Create()
        {
            var pending = new Pending();
            pending.Callback = request => Arrive(pending, request);
            all.Add(pending);
            return pending;
        }

        void Arrive(Pending pending, AsyncGPUReadbackRequest request)
        {
            if (executor.IsDisposed) return;
            ulong ticket = pending.Ticket;
            pending.Ticket = 0;
            Release(pending);
            idle.Push(pending);
            Arrived++;
            if (ticket == 0) return;
            if (request.hasError)
            {
                Lost++;
                return;
            }
            NativeArray<byte> bytes = request.GetData<byte>();
            Native.vx_context_deliver(executor.Context, ticket, (byte*)bytes.GetUnsafeReadOnlyPtr(), (UIntPtr)(uint)bytes.Length).Check();
        }

        static void Release(Pending pending)
        {
            foreach (object resource in pending.Retired) ResourceTable.Release(resource);
            pending.Retired.Clear();
        }
    }
}

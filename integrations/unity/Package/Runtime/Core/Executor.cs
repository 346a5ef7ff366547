using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Runs the GPU work of everything that was made on it, on Unity's command buffers.</summary>
    public sealed unsafe class Executor : Handle
    {
        /// <summary>Words that one call of SetBufferData carries.</summary>
        const int UploadWords = 1 << 16;

        /// <summary>A view of a raw buffer spans at most 2^27 words on Direct3D 11.</summary>
        const long MaxBufferBytes = 512 << 20;

        readonly Kernel[] kernels;
        readonly Readbacks readbacks;
        readonly Dictionary<long, string> labels = new Dictionary<long, string>();
        readonly int[] upload = new int[UploadWords];
        CommandBuffer own;

        /// <summary>Makes an executor. One serves any number of worlds, views and jobs.</summary>
        /// <exception cref="NotSupportedException">The device is not <see cref="IsSupported"/>.</exception>
        public Executor()
        {
            if (Obstacle is string obstacle) throw new NotSupportedException($"voxlight cannot run: {obstacle}.");
            uint count;
            Native.vx_kernel_count(&count).Check();
            VxContext* context;
            Native.vx_context_create((ulong)Math.Min(SystemInfo.maxGraphicsBufferSize, MaxBufferBytes), &context).Check();
            Pointer = context;
            kernels = new Kernel[count];
            Resources = new ResourceTable(this);
            readbacks = new Readbacks(this);
        }

        /// <summary>Whether this device can run voxlight.</summary>
        public static bool IsSupported => Obstacle == null;

        /// <summary>Why it cannot, or null. The kernels are compiled for these graphics APIs alone.</summary>
        internal static string Obstacle =>
            SystemInfo.graphicsDeviceType is not (GraphicsDeviceType.Direct3D11 or GraphicsDeviceType.Direct3D12 or GraphicsDeviceType.Vulkan or GraphicsDeviceType.Metal)
                ? "it needs Vulkan, Direct3D or Metal. Put one of them first under Graphics APIs in the Player settings"
            : !SystemInfo.supportsComputeShaders || !SystemInfo.supportsAsyncGPUReadback
                || SystemInfo.maxComputeBufferInputsCompute < 8 || SystemInfo.maxGraphicsBufferSize < 128 << 20
                ? "it needs compute shaders with eight buffers of 128 MiB, and asynchronous readback, which this device lacks"
            : null;

        internal VxContext* Context => (VxContext*)Pointer;
        internal ResourceTable Resources { get; }
        internal long LostReadbacks => readbacks.Lost;

        /// <summary>The textures that <see cref="Tables.SetShaderGlobals"/> has baked.</summary>
        internal RenderTexture TermsTable, DfgTable;

        /// <summary>
        /// Records all the work that is queued. Execute each such buffer once, and in the order of recording.
        /// Work that is never recorded is not lost: it runs with the next.
        /// </summary>
        public void Record(CommandBuffer commands) => RecordAny(commands ?? throw new ArgumentNullException(nameof(commands)));

        /// <summary>Runs all the work that is queued, without waiting for it.</summary>
        public void Flush() => FlushAny();

        /// <summary>Blocks until a job is done, and returns it. This stalls the GPU, so it is for tools and loading.</summary>
        public Job Finish(Job job)
        {
            while (!job.Poll())
            {
                long arrived = readbacks.Arrived;
                bool ran = FlushAny();
                AsyncGPUReadback.WaitAllRequests();
                if (!ran && readbacks.Arrived == arrived)
                    throw new InvalidOperationException("The job is another executor's, or waits for a command buffer that was recorded but not executed.");
            }
            return job;
        }

        bool FlushAny()
        {
            own ??= new CommandBuffer { name = "voxlight" };
            own.Clear();
            bool any = RecordAny(own);
            Graphics.ExecuteCommandBuffer(own);
            return any;
        }

        bool RecordAny(CommandBuffer commands)
        {
            VxCommandList list;
            Native.vx_context_take(Context, &list).Check();
            string pass = null;
            try
            {
                for (VxCommand* step = list.Commands, end = step + (long)list.Count; step < end; step++)
                {
                    if (step->Kind == VxCommandKind.Pass)
                    {
                        if (pass != null) commands.EndSample(pass);
                        commands.BeginSample(pass = Label(step->Label));
                    }
                    else if (step->Kind != VxCommandKind.Submit) Run(commands, list, step);
                    else if (commands == own) Submit(pass);
                }
            }
            finally
            {
                if (pass != null) commands.EndSample(pass);
            }
            readbacks.ReleaseAfter(commands);
            return list.Count != UIntPtr.Zero;
        }

        /// <summary>Sends part of a long job to the GPU, so that the driver does not take it for hung.</summary>
        void Submit(string pass)
        {
            if (pass != null) own.EndSample(pass);
            Graphics.ExecuteCommandBuffer(own);
            GL.Flush();
            own.Clear();
            if (pass != null) own.BeginSample(pass);
        }

        void Run(CommandBuffer commands, in VxCommandList list, VxCommand* step)
        {
            switch (step->Kind)
            {
                case VxCommandKind.Create:
                    Resources.Get(step->Resource);
                    break;
                case VxCommandKind.Free:
                    readbacks.Retire(Resources.Remove(step->Resource));
                    break;
                case VxCommandKind.Write:
                    Write(commands, step, list.Data + step->Start);
                    break;
                case VxCommandKind.Read:
                    readbacks.Request(commands, Resources.Buffer(step->Resource), (int)step->Offset, (int)step->Bytes, step->Start);
                    break;
                default:
                    (kernels[step->Kernel] ??= new Kernel(step->Kernel)).Dispatch(commands, Resources, list, step);
                    break;
            }
        }

        void Write(CommandBuffer commands, VxCommand* step, byte* bytes)
        {
            GraphicsBuffer buffer = Resources.Buffer(step->Resource);
            int first = (int)(step->Offset / 4), words = (int)(step->Bytes / 4);
            for (int done = 0; done < words; done += UploadWords)
            {
                int count = Math.Min(UploadWords, words - done);
                fixed (int* target = upload) Buffer.MemoryCopy(bytes + 4L * done, target, 4 * UploadWords, 4 * count);
                commands.SetBufferData(buffer, upload, 0, first + done, count);
            }
        }

        string Label(byte* label)
        {
            if (!labels.TryGetValue((long)label, out string text)) labels[(long)label] = text = Interop.Text(label);
            return text;
        }

        // Releases all GPU memory at once, so no recorded buffer may still be waiting to run.
        private protected override void Destroy()
        {
            own?.Release();
            readbacks.ReleaseAll();
            Resources.ReleaseAll();
            Native.vx_context_destroy(Context);
        }
    }
}

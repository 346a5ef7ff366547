using UnityEngine;
using UnityEngine.Profiling;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The GPU time of all that a world records in a frame, by Unity's profiler.</summary>
    sealed class GpuTimer
    {
        readonly CustomSampler sampler = CustomSampler.Create("voxlight", collectGpuData: true);
        readonly Recorder recorder;

        GpuTimer() => (recorder = sampler.GetRecorder()).enabled = true;

        /// <summary>Null where Unity times nothing on the GPU.</summary>
        public static GpuTimer Start() => SystemInfo.supportsGpuRecorder ? new GpuTimer() : null;

        /// <summary>Of the frame three before this one. Zero if that was not timed.</summary>
        public float Milliseconds => recorder.gpuElapsedNanoseconds * 1e-6f;

        public void Begin(CommandBuffer commands) => commands.BeginSample(sampler);

        public void End(CommandBuffer commands) => commands.EndSample(sampler);

        public void Stop() => recorder.enabled = false;
    }
}

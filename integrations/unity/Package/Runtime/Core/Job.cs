using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>
    /// Work whose results come back from the GPU. Keep recording its executor between polls, or call
    /// <see cref="Executor.Finish"/>. Each result is copied when it is read, and is empty if the job has none.
    /// </summary>
    public sealed unsafe class Job : Handle
    {
        readonly Executor executor;
        readonly long lostBefore;

        internal Job(Executor executor, VxJob* job)
        {
            this.executor = executor;
            lostBefore = executor.LostReadbacks;
            Pointer = job;
        }

        VxJob* Raw => (VxJob*)Pointer;

        /// <summary>The share that was done at the last poll.</summary>
        public float Progress { get; private set; }

        /// <summary>Where a grid sits.</summary>
        public VxGridLayout Layout
        {
            get
            {
                VxGridLayout layout;
                Native.vx_job_layout(Raw, &layout).Check();
                return layout;
            }
        }

        /// <summary>One bit a voxel: x runs fastest, from the lowest bit, and rows are whole words.</summary>
        public uint[] Bits => Copy<uint>(VxArray.Occupancy);

        /// <summary>sRGB colour and linear alpha, for each voxel that is set.</summary>
        public Color32[] Colors => Copy<Color32>(VxArray.Colors);

        /// <summary>A normal for each voxel that is set, or for each vertex of a smooth mesh.</summary>
        public Vector3[] Normals => Copy<Vector3>(VxArray.Normals);

        /// <summary>The signed distance at each voxel, in the order of a Texture3D.</summary>
        public float[] Distances => Copy<float>(VxArray.Distances);

        /// <summary>A table's texels, in the order of SetPixels.</summary>
        public Color[] Texels => Copy<Color>(VxArray.Texels);

        /// <summary>A mesh's vertices, from its volume's origin.</summary>
        public Vector3[] Positions => Copy<Vector3>(VxArray.Positions);

        /// <summary>A mesh's triangles, or the instances that a bake stands for.</summary>
        public int[] Indices => Copy<int>(VxArray.Indices);

        /// <summary>What is at each point.</summary>
        public VxProbe[] Probes => Copy<VxProbe>(VxArray.Probes);

        /// <summary>What each sweep hit.</summary>
        public VxHit[] Hits => Copy<VxHit>(VxArray.Hits);

        /// <summary>A bake, or a rate for each tile.</summary>
        public byte[] Bytes => Copy<byte>(VxArray.Bytes);

        /// <summary>Moves the job on without blocking. True once its results are there.</summary>
        public bool Poll()
        {
            VxProgress progress;
            Native.vx_job_poll(Raw, &progress).Check();
            Progress = progress.Share;
            if (!progress.Done && executor.LostReadbacks != lostBefore)
                throw new VoxlightException(VxStatus.Device, "Unity could not read a result back from the GPU.");
            return progress.Done;
        }

        T[] Copy<T>(VxArray array) where T : unmanaged
        {
            void* items;
            UIntPtr count;
            Native.vx_job_array(Raw, (uint)array, &items, &count).Check();
            var copy = new T[(long)count];
            long bytes = copy.LongLength * sizeof(T);
            fixed (T* target = copy) Buffer.MemoryCopy(items, target, bytes, bytes);
            return copy;
        }

        private protected override void Destroy() => Native.vx_job_destroy(Raw);
    }
}

using UnityEngine;

namespace Voxlight
{
    /// <summary>A solid on the GPU that can be dug, built on, meshed and collided with.</summary>
    public sealed unsafe class VoxelVolume : Handle
    {
        readonly Executor executor;

        /// <summary>An empty volume, in which spheres of up to the largest radius can be swept.</summary>
        public VoxelVolume(Executor executor, in VxGridLayout layout, double largestRadius)
        {
            VxVolume* volume;
            fixed (VxGridLayout* raw = &layout) Native.vx_volume_create(executor.Context, raw, largestRadius, &volume).Check();
            Pointer = volume;
            this.executor = executor;
        }

        VxVolume* Raw => (VxVolume*)Pointer;

        /// <summary>The signed distances as a 3D texture, in voxels and negative inside.</summary>
        public RenderTexture Texture
        {
            get
            {
                uint number;
                Native.vx_volume_texture(Raw, &number).Check();
                return executor.Resources.Result(number);
            }
        }

        /// <summary>Makes a shape solid, and returns the region whose mesh may have changed.</summary>
        public VxRegion Add(in VxShape shape) => Edit(shape, true);

        /// <summary>Makes a shape empty, and returns the region whose mesh may have changed.</summary>
        public VxRegion Carve(in VxShape shape) => Edit(shape, false);

        /// <summary>Makes the inside of a stamp solid.</summary>
        public VxRegion Add(Stamp stamp, Vector3 offset) => Edit(stamp, offset, true);

        /// <summary>Makes the inside of a stamp empty.</summary>
        public VxRegion Carve(Stamp stamp, Vector3 offset) => Edit(stamp, offset, false);

        /// <summary>Makes everything empty.</summary>
        public void Clear() => Native.vx_volume_clear(Raw).Check();

        /// <summary>Asks what is at each of the first points. The job gives <see cref="Job.Probes"/>.</summary>
        public Job Probe(Vector3[] points, int count)
        {
            var places = new VxDVec3[(int)Interop.Count(points, count)];
            for (int i = 0; i < count; i++) places[i] = points[i];
            VxJob* job;
            fixed (VxDVec3* first = places) Native.vx_volume_probe(Raw, first, Interop.Count(places, count), &job).Check();
            return new Job(executor, job);
        }

        /// <summary>Asks what each of the first rays or spheres hits. The job gives <see cref="Job.Hits"/>.</summary>
        public Job Sweep(VxSweep[] sweeps, int count)
        {
            VxJob* job;
            fixed (VxSweep* first = sweeps) Native.vx_volume_sweep(Raw, first, Interop.Count(sweeps, count), &job).Check();
            return new Job(executor, job);
        }

        /// <summary>Meshes a region. The job gives positions, indices and, if it is smooth, normals.</summary>
        public Job Mesh(in VxRegion region, bool smooth)
        {
            VxJob* job;
            fixed (VxRegion* raw = &region) Native.vx_volume_mesh(Raw, raw, smooth, &job).Check();
            return new Job(executor, job);
        }

        VxRegion Edit(VxShape shape, bool solid)
        {
            VxRegion changed;
            Native.vx_volume_edit(Raw, &shape, solid, &changed).Check();
            return changed;
        }

        VxRegion Edit(Stamp stamp, VxDVec3 offset, bool solid)
        {
            VxRegion changed;
            Native.vx_volume_stamp(Raw, stamp.Raw, &offset, solid, &changed).Check();
            return changed;
        }

        private protected override void Destroy() => Native.vx_volume_destroy(Raw);
    }

    /// <summary>A closed mesh on the GPU, to add to volumes or carve from them.</summary>
    public sealed unsafe class Stamp : Handle
    {
        /// <summary>Uploads a scene as one solid. Flipped faces are turned and small holes closed.</summary>
        public Stamp(Executor executor, Geometry scene)
        {
            VxStamp* stamp;
            Native.vx_stamp_create(executor.Context, scene.Raw, &stamp).Check();
            Pointer = stamp;
        }

        internal VxStamp* Raw => (VxStamp*)Pointer;

        private protected override void Destroy() => Native.vx_stamp_destroy(Raw);
    }
}

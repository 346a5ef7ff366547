using System;
using System.Runtime.InteropServices;

namespace UnityEngine
{
    /// <summary>The bare GPU in tools/stand_in/gpu.rs.</summary>
    static unsafe class Gpu
    {
        const string Library = "unity_stand_in";

        public record struct Argument(IntPtr Object, int Writable = 0, int Mip = 0);

        /// <summary>Unity leaves new resources undefined. This is NaN as a float, and huge as an index.</summary>
        public static byte[] Garbage(int count)
        {
            var bytes = new byte[count];
            Array.Fill(bytes, (byte)0xff);
            return bytes;
        }

        [DllImport(Library)] public static extern IntPtr gpu_buffer(byte[] bytes, int count);
        [DllImport(Library)] public static extern IntPtr gpu_texture(int width, int height, int depth, int mips, int format);
        [DllImport(Library)] public static extern IntPtr gpu_sampler(int filter, int repeats);
        [DllImport(Library)] public static extern void gpu_release(IntPtr resource);
        [DllImport(Library)] public static extern void gpu_write(IntPtr resource, int place, byte[] bytes, int count);
        [DllImport(Library)] public static extern void gpu_read(IntPtr resource, int offset, byte[] room, int count);
        [DllImport(Library)] public static extern void gpu_wait();
        [DllImport(Library)] public static extern IntPtr gpu_kernel(byte[] words, int count, string entry);

        [DllImport(Library)]
        public static extern void gpu_dispatch(IntPtr kernel, Argument[] arguments, int count, byte[] constants, int bytes, IntPtr indirect, int[] groups);
    }
}

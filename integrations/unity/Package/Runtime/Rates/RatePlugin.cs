#if !UNITY_6000_1_OR_NEWER
using System;
using System.Runtime.InteropServices;

namespace Voxlight
{
    /// <summary>The exports of the Direct3D 12 plugin. A byte is a bool.</summary>
    static class RatePlugin
    {
#if UNITY_EDITOR || UNITY_STANDALONE
        const string Library = "voxlight_d3d12";

        [DllImport(Library)] public static extern IntPtr voxlight_d3d12_event_callback();
        [DllImport(Library)] public static extern int voxlight_d3d12_first_event();
        [DllImport(Library)] public static extern byte voxlight_d3d12_capabilities([In, Out] uint[] capabilities);
        [DllImport(Library)] public static extern uint voxlight_d3d12_add_image(IntPtr texture, uint width, uint height);
        [DllImport(Library)] public static extern byte voxlight_d3d12_has_image(uint image);
        [DllImport(Library)] public static extern uint voxlight_d3d12_take_error([Out] byte[] text, uint capacity);
#else
        // Some players resolve imports as they are linked.
        public static IntPtr voxlight_d3d12_event_callback() => throw new DllNotFoundException();
        public static int voxlight_d3d12_first_event() => throw new DllNotFoundException();
        public static byte voxlight_d3d12_capabilities(uint[] capabilities) => throw new DllNotFoundException();
        public static uint voxlight_d3d12_add_image(IntPtr texture, uint width, uint height) => throw new DllNotFoundException();
        public static byte voxlight_d3d12_has_image(uint image) => throw new DllNotFoundException();
        public static uint voxlight_d3d12_take_error(byte[] text, uint capacity) => throw new DllNotFoundException();
#endif
    }
}
#endif

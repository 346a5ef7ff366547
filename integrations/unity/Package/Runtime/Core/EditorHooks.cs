using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>What only the editor can do. Each is null in a player.</summary>
    static class EditorHooks
    {
        /// <summary>Why a compute shader did not compile for this device, or null.</summary>
        public static Func<ComputeShader, string> CompileError { get; set; }

        /// <summary>Called with true before a world's first update, in which kernels may compile, and with false after it.</summary>
        public static Action<bool> Starting { get; set; }
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    // What your own shaders read.
    public sealed unsafe partial class Gi
    {
        static readonly int ReferenceProperty = Shader.PropertyToID("voxlight_reference");
        static readonly int AvailableProperty = Shader.PropertyToID("voxlight_available");
        static Slot[] globalSlots;

        /// <summary>The radiance pyramid and the cube that it spans, or null. Its six faces lie side by side along x.</summary>
        public RenderTexture Pyramid(out Bounds bounds)
        {
            VxStats stats = Stats;
            bounds = stats.PyramidBounds;
            return executor.Resources.Result(stats.Pyramid);
        }

        /// <summary>Binds what Lighting.hlsl reads, for all shaders. Call it after each <see cref="Update"/>.</summary>
        public void SetShaderGlobals(CommandBuffer commands)
        {
            VxStats stats = Stats;
            BindGlobals(executor, commands, Raw);
            commands.SetGlobalVector(ReferenceProperty, (Vector3)stats.Reference);
            commands.SetGlobalVector(AvailableProperty, new Vector4(hasProbeGrid && stats.Levels > 0 ? 1 : 0, stats.Pyramid != 0 ? 1 : 0, 0, 0));
        }

        /// <summary>
        /// Makes Lighting.hlsl give no light. Call it where there is no world: except on Direct3D 11, Unity skips a
        /// draw whose buffers are not bound.
        /// </summary>
        public static void ClearShaderGlobals(Executor executor, CommandBuffer commands)
        {
            BindGlobals(executor, commands, null);
            commands.SetGlobalVector(ReferenceProperty, Vector4.zero);
            commands.SetGlobalVector(AvailableProperty, Vector4.zero);
        }

        static void BindGlobals(Executor executor, CommandBuffer commands, VxGi* gi)
        {
            if (globalSlots == null)
            {
                VxKernel functions;
                Native.vx_lighting_describe(&functions).Check();
                globalSlots = Slot.AllOf(functions);
            }
            uint* numbers = stackalloc uint[globalSlots.Length];
            if (gi != null) Native.vx_gi_bindings(gi, numbers, (UIntPtr)(uint)globalSlots.Length).Check();
            ResourceTable resources = executor.Resources;
            for (int i = 0; i < globalSlots.Length; i++)
            {
                (Slot slot, uint number) = (globalSlots[i], gi == null ? 0 : numbers[i]);
                if (slot.Kind == VxSlotKind.Texture)
                    commands.SetGlobalTexture(slot.Property, number == 0 ? resources.NoVolume : resources.Texture(number));
                else if (slot.Kind != VxSlotKind.Sampler)
                    commands.SetGlobalBuffer(slot.Property, number == 0 ? resources.NoBuffer : resources.Buffer(number));
            }
        }
    }
}

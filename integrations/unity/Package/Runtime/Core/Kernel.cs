using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>A generated compute shader, and the properties that its slots go to.</summary>
    sealed unsafe class Kernel
    {
        readonly ComputeShader shader;
        readonly int entry;
        readonly Slot[] slots;

        public Kernel(uint index)
        {
            VxKernel kernel;
            Native.vx_kernel_describe(index, &kernel).Check();
            string name = Interop.Text(kernel.Name), entryName = Interop.Text(kernel.HlslEntry);
            shader = Resources.Load<ComputeShader>("VoxlightKernels/" + name);
            if (shader == null || !shader.HasKernel(entryName))
                throw new InvalidOperationException(
                    $"{name}.compute did not compile, or is not from the same build of voxlight as the native library. After an upgrade, restart Unity.");
            entry = shader.FindKernel(entryName);
            RequireRunnable(shader, entry);
            slots = Slot.AllOf(kernel);
        }

        /// <summary>Unity itself would only log, at each dispatch, that the kernel is invalid.</summary>
        public static void RequireRunnable(ComputeShader shader, int entry)
        {
            bool isSupported = shader.IsSupported(entry);
            if (EditorHooks.CompileError?.Invoke(shader) is string error) throw new InvalidOperationException($"{shader.name}.compute did not compile: {error}");
            if (!isSupported) throw new NotSupportedException($"This device cannot run {shader.name}.compute.");
        }

        /// <summary>One of the hand-written compute shaders.</summary>
        public static ComputeShader LoadOwn(string name)
        {
            var shader = Resources.Load<ComputeShader>("Voxlight/" + name);
            if (shader == null) throw new NotSupportedException($"This build has no {name}.compute.");
            RequireRunnable(shader, 0);
            return shader;
        }

        public void Dispatch(CommandBuffer commands, ResourceTable resources, in VxCommandList list, VxCommand* step)
        {
            VxBinding* binding = list.Bindings + step->Start;
            foreach (Slot slot in slots)
            {
                switch (slot.Kind)
                {
                    case VxSlotKind.Constants:
                        int bytes = 4 * slot.Words.Length;
                        fixed (int* words = slot.Words) Buffer.MemoryCopy(list.Data + binding->Start, words, bytes, bytes);
                        commands.SetComputeIntParams(shader, slot.Property, slot.Words);
                        if (slot.IndexedProperty is int indexed) commands.SetComputeIntParams(shader, indexed, slot.Words);
                        break;
                    case VxSlotKind.Buffer:
                    case VxSlotKind.WritableBuffer:
                        commands.SetComputeBufferParam(shader, entry, slot.Property, resources.Buffer(binding->Resource));
                        break;
                    case VxSlotKind.Texture:
                    case VxSlotKind.WritableTexture:
                        commands.SetComputeTextureParam(shader, entry, slot.Property, resources.Texture(binding->Resource), (int)binding->Mip);
                        break;
                }
                binding++;
            }
            if (step->Kind == VxCommandKind.DispatchIndirect)
                commands.DispatchCompute(shader, entry, resources.Buffer(step->Resource), (uint)step->Offset);
            else
                commands.DispatchCompute(shader, entry, (int)step->Groups.X, (int)step->Groups.Y, (int)step->Groups.Z);
        }
    }

    /// <summary>A resource variable of a generated shader.</summary>
    readonly unsafe struct Slot
    {
        public readonly VxSlotKind Kind;
        public readonly int Property;

        /// <summary>The second copy that some constants have.</summary>
        public readonly int? IndexedProperty;

        /// <summary>Room for constants. Unity takes the whole of an array, so each slot has one of its size.</summary>
        public readonly int[] Words;

        Slot(in VxSlot slot)
        {
            Kind = slot.Kind;
            string name = "voxlight_" + Interop.Text(slot.Name);
            Property = Shader.PropertyToID(name);
            IndexedProperty = slot.Twice ? Shader.PropertyToID(name + "_indexed") : (int?)null;
            Words = new int[slot.Bytes / 4];
        }

        public static Slot[] AllOf(in VxKernel kernel)
        {
            var slots = new Slot[(int)kernel.SlotCount];
            for (int i = 0; i < slots.Length; i++) slots[i] = new Slot(kernel.Slots[i]);
            return slots;
        }
    }
}

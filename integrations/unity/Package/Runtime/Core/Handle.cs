using System;
using System.Text;

namespace Voxlight
{
    /// <summary>The native library refused a call, or could not finish it.</summary>
    public sealed class VoxlightException : Exception
    {
        internal VoxlightException(VxStatus status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public VxStatus Status { get; }
    }

    /// <summary>Owns a native object. Use it and dispose of it on the main thread.</summary>
    public abstract unsafe class Handle : IDisposable
    {
        // There is no finalizer, because it would run on another thread.
        void* pointer;

        private protected Handle() { }

        /// <summary>Whether it has been disposed of.</summary>
        public bool IsDisposed => pointer == null;

        private protected void* Pointer
        {
            get => IsDisposed ? throw new ObjectDisposedException(GetType().Name) : pointer;
            set => pointer = value;
        }

        /// <summary>Destroys it. Its GPU memory goes once the next recorded buffer has run.</summary>
        public void Dispose()
        {
            if (IsDisposed) return;
            Destroy();
            pointer = null;
        }

        private protected abstract void Destroy();
    }

    /// <summary>What is thrown when voxlight cannot work here: a refusal, a kernel or texture that fails, or no library.</summary>
    static class Failure
    {
        public static bool Is(Exception error) =>
            error is VoxlightException or InvalidOperationException or NotSupportedException or DllNotFoundException or EntryPointNotFoundException;

        public static string Reason(Exception error) =>
            error is DllNotFoundException ? "its native library is missing for this platform"
            : error is EntryPointNotFoundException ? "its native library is from another version. After an upgrade, restart Unity"
            : error.Message;
    }

    static unsafe class Interop
    {
        public static void Check(this VxStatus status)
        {
            if (status != VxStatus.Ok) throw new VoxlightException(status, Text(Native.vx_last_error()));
        }

        public static string Text(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>The count for the first items of an array, which native code would take on trust.</summary>
        public static UIntPtr Count<T>(T[] items, long count)
        {
            if (count < 0 || count > (items?.Length ?? 0))
                throw new ArgumentOutOfRangeException(nameof(count), $"The array does not have {count} items.");
            return (UIntPtr)(ulong)count;
        }

        public static uint Size(int value) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(nameof(value), "A size cannot be negative.");
    }
}

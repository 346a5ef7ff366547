// What the tests use of .NET and Mono's class library lacks. The package uses none of it.
#if MONO
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace System.Runtime.CompilerServices
{
    static class IsExternalInit;

#pragma warning disable CS9113 // Only the compiler reads it.
    sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute;
#pragma warning restore CS9113
}

namespace System
{
    public readonly record struct Half(ushort Bits)
    {
        public static bool IsNaN(Half half) => float.IsNaN((float)half);

        public static explicit operator float(Half half)
        {
            (int exponent, int fraction) = (half.Bits >> 10 & 31, half.Bits & 1023);
            float size = exponent == 31 ? (fraction == 0 ? float.PositiveInfinity : float.NaN)
                : (exponent == 0 ? fraction : fraction + 1024) * MathF.Pow(2, Math.Max(exponent, 1) - 25);
            return half.Bits >> 15 == 0 ? size : -size;
        }

        public static explicit operator Half(float value)
        {
            int bits = BitConverter.SingleToInt32Bits(value), exponent = Math.Max((bits >> 23 & 255) - 112, 1);
            int size = float.IsNaN(value) ? 0x7e00
                : exponent > 30 ? 0x7c00
                : (exponent - 1 << 10) + (int)Math.Round(Math.Abs(value) * Math.Pow(2, 25 - exponent));
            return new((ushort)(bits >> 16 & 0x8000 | size));
        }
    }

    static class Missing
    {
        extension(BitConverter)
        {
            public static ushort HalfToUInt16Bits(Half half) => half.Bits;
            public static Half UInt16BitsToHalf(ushort bits) => new(bits);
        }

        extension(Enum)
        {
            public static T[] GetValues<T>() => (T[])Enum.GetValues(typeof(T));
        }

        extension(Stopwatch)
        {
            public static TimeSpan GetElapsedTime(long start) => new((Stopwatch.GetTimestamp() - start) * TimeSpan.TicksPerSecond / Stopwatch.Frequency);
        }

        extension<T>(IEnumerable<T> items)
        {
            public T MinBy<TKey>(Func<T, TKey> key) => items.OrderBy(key).First();
            public IEnumerable<(T First, TOther Second)> Zip<TOther>(IEnumerable<TOther> others) => items.Zip(others, (first, second) => (first, second));

            public IEnumerable<T[]> Chunk(int size)
            {
                T[] all = items.ToArray();
                for (int start = 0; start < all.Length; start += size) yield return all.AsSpan(start, Math.Min(size, all.Length - start)).ToArray();
            }
        }
    }
}
#endif

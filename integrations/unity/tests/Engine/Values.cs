using System;
using System.Runtime.InteropServices;

namespace UnityEngine
{
    public static partial class Mathf
    {
        public static float Abs(float f) => Math.Abs(f);
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Clamp01(float value) => Math.Clamp(value, 0, 1);
        public static int CeilToInt(float f) => (int)MathF.Ceiling(f);
        public static ushort FloatToHalf(float val) => BitConverter.HalfToUInt16Bits((Half)val);
        public static Color CorrelatedColorTemperatureToRGB(float kelvin) => throw new NotSupportedException();
    }

    public partial record struct Vector2
    {
        public static Vector2 zero => default;
        public static Vector2 one => new(1, 1);
    }

    public partial record struct Vector3
    {
        public static Vector3 down => -up;
        public static Vector3 Scale(Vector3 a, Vector3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 operator *(float d, Vector3 a) => a * d;
        public static Vector3 operator /(Vector3 a, float d) => a * (1 / d);
    }

    public partial record struct Vector3Int
    {
        public static Vector3Int operator +(Vector3Int a, Vector3Int b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3Int operator *(Vector3Int a, int b) => new(a.x * b, a.y * b, a.z * b);
        public static implicit operator Vector3(Vector3Int v) => new(v.x, v.y, v.z);
    }

    public partial struct Matrix4x4
    {
        public bool Equals(Matrix4x4 other) => Same == other.Same;
    }

    public partial record struct Color
    {
        public static Color clear => default;
        public static Color black => new(0, 0, 0);
        public static Color grey => new(0.5f, 0.5f, 0.5f);
        public static Color white => new(1, 1, 1);
        public static Color red => new(1, 0, 0);
        public static Color green => new(0, 1, 0);
        public static Color blue => new(0, 0, 1);
        public float maxColorComponent => Math.Max(r, Math.Max(g, b));
        public float this[int index] => index == 0 ? r : index == 1 ? g : index == 2 ? b : a;
        public Color linear => new(Linear(r), Linear(g), Linear(b), a);
        public Color gamma => new(Gamma(r), Gamma(g), Gamma(b), a);
        public static Color operator +(Color x, Color y) => new(x.r + y.r, x.g + y.g, x.b + y.b, x.a + y.a);
        public static Color operator -(Color x, Color y) => x + y * -1;
        public static Color operator *(Color x, Color y) => new(x.r * y.r, x.g * y.g, x.b * y.b, x.a * y.a);
        public static Color operator *(Color x, float y) => x * new Color(y, y, y, y);
        public static Color operator *(float x, Color y) => y * x;
        public static Color operator /(Color x, float y) => x * (1 / y);
        public static implicit operator Color(Vector4 v) => new(v.x, v.y, v.z, v.w);
        public static implicit operator Color(Color32 c) => new Color(c.r, c.g, c.b, c.a) / 255;
        public static explicit operator Color32(Color c) => new(Byte(c.r), Byte(c.g), Byte(c.b), Byte(c.a));
        public override string ToString() => $"({r:F3}, {g:F3}, {b:F3}, {a:F3})";

        static byte Byte(float share) => (byte)MathF.Round(255 * Math.Clamp(share, 0, 1));
        static float Linear(float v) => v <= 0.04045f ? v / 12.92f : v < 1 ? MathF.Pow((v + 0.055f) / 1.055f, 2.4f) : MathF.Pow(v, 2.2f);
        static float Gamma(float v) => v <= 0.0031308f ? v * 12.92f : 1.055f * MathF.Pow(v, 1 / 2.4f) - 0.055f;
    }

    public readonly partial record struct Rect(float xMin, float yMin, float width, float height)
    {
        public float xMax => xMin + width;
        public float yMax => yMin + height;
        public static Rect MinMaxRect(float xmin, float ymin, float xmax, float ymax) => new(xmin, ymin, xmax - xmin, ymax - ymin);
        public bool Overlaps(Rect other) => other.xMax > xMin && other.xMin < xMax && other.yMax > yMin && other.yMin < yMax;
    }

    public readonly partial record struct RectInt(int xMin, int yMin, int width, int height)
    {
        public int xMax => xMin + width;
        public int yMax => yMin + height;
    }

    public struct Hash128;
}

namespace Unity.Collections
{
    public readonly partial struct NativeArray<T>
    {
        public void CopyTo(T[] array) => MemoryMarshal.Cast<byte, T>(Pinned).CopyTo(array);
    }
}

using System;
using System.Runtime.InteropServices;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public static partial class Mathf
    {
        public const float PI = MathF.PI, Deg2Rad = PI / 180, Rad2Deg = 180 / PI;
        public static float Sin(float f) => MathF.Sin(f);
        public static float Tan(float f) => MathF.Tan(f);
        public static float Cos(float f) => MathF.Cos(f);
    }

    public partial record struct Vector2(float x, float y)
    {
        public float x = x, y = y;
    }

    public partial record struct Vector2Int(int x, int y);

    public partial record struct Color(float r, float g, float b, float a = 1)
    {
        public float r = r, g = g, b = b, a = a;
    }

    public partial record struct Color32(byte r, byte g, byte b, byte a)
    {
        public byte r = r, g = g, b = b, a = a;
    }

    public partial record struct Vector3Int(int x, int y, int z)
    {
        public static Vector3Int one => new(1, 1, 1);
    }

    public partial record struct Vector3(float x, float y, float z)
    {
        public float x = x, y = y, z = z;
        public static Vector3 zero => default;
        public static Vector3 one => new(1, 1, 1);
        public static Vector3 right => new(1, 0, 0);
        public static Vector3 up => new(0, 1, 0);
        public static Vector3 forward => new(0, 0, 1);
        public static Vector3 back => new(0, 0, -1);
        public float magnitude => MathF.Sqrt(Dot(this, this));
        public Vector3 normalized => this * (1 / magnitude);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + -b;
        public static Vector3 operator -(Vector3 a) => a * -1;
        public static Vector3 operator *(Vector3 a, float d) => new(a.x * d, a.y * d, a.z * d);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) => new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public override string ToString() => $"({x}, {y}, {z})";
    }

    public partial record struct Vector4(float x, float y, float z, float w)
    {
        public float x = x, y = y, z = z, w = w;
        public static Vector4 zero => default;
        public static Vector4 operator +(Vector4 a, Vector4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
        public static Vector4 operator -(Vector4 a, Vector4 b) => a + -b;
        public static Vector4 operator -(Vector4 a) => a * -1;
        public static Vector4 operator *(Vector4 a, float d) => new(a.x * d, a.y * d, a.z * d, a.w * d);
        public static implicit operator Vector4(Vector3 v) => new(v.x, v.y, v.z, 0);
        public static implicit operator Vector3(Vector4 v) => new(v.x, v.y, v.z);
    }

    public partial record struct Quaternion(float x, float y, float z, float w)
    {
        public float x = x, y = y, z = z, w = w;
        public static Quaternion identity => new(0, 0, 0, 1);

        public static Quaternion AngleAxis(float angle, Vector3 axis)
        {
            (float sin, float cos) = (MathF.Sin(angle * Mathf.Deg2Rad / 2), MathF.Cos(angle * Mathf.Deg2Rad / 2));
            axis = axis.normalized * sin;
            return new(axis.x, axis.y, axis.z, cos);
        }
    }

    public partial record struct Bounds(Vector3 center, Vector3 size)
    {
        public Vector3 min => center - size * 0.5f;
        public Vector3 max => center + size * 0.5f;

        /// <summary>For tests: grown to hold a point.</summary>
        public Bounds With(Vector3 point)
        {
            Vector3 low = new(Math.Min(min.x, point.x), Math.Min(min.y, point.y), Math.Min(min.z, point.z));
            Vector3 high = new(Math.Max(max.x, point.x), Math.Max(max.y, point.y), Math.Max(max.z, point.z));
            return new((low + high) * 0.5f, high - low);
        }
    }

    // System.Numerics keeps rows and multiplies row vectors, so the same bytes are the same transform there.
    public partial struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;

        public Matrix4x4(Vector4 column0, Vector4 column1, Vector4 column2, Vector4 column3)
        {
            (m00, m10, m20, m30) = column0;
            (m01, m11, m21, m31) = column1;
            (m02, m12, m22, m32) = column2;
            (m03, m13, m23, m33) = column3;
        }

        public static Matrix4x4 identity => From(Numerics.Matrix4x4.Identity);
        public Matrix4x4 inverse => Numerics.Matrix4x4.Invert(Same, out var inverted) ? From(inverted) : default;
        Numerics.Matrix4x4 Same => MemoryMarshal.Cast<float, Numerics.Matrix4x4>(Parts)[0];
        Span<float> Parts => MemoryMarshal.CreateSpan(ref m00, 16);

        public float this[int row, int column]
        {
            get => Parts[4 * column + row];
            set => Parts[4 * column + row] = value;
        }

        public Vector4 GetRow(int index) => new(this[index, 0], this[index, 1], this[index, 2], this[index, 3]);
        public Vector4 GetColumn(int index) => new(this[0, index], this[1, index], this[2, index], this[3, index]);
        public void SetRow(int index, Vector4 row) => (this[index, 0], this[index, 1], this[index, 2], this[index, 3]) = row;
        public void SetColumn(int index, Vector4 column) => (this[0, index], this[1, index], this[2, index], this[3, index]) = column;
        public Vector3 MultiplyVector(Vector3 vector) => this * (Vector4)vector;

        public Vector3 MultiplyPoint(Vector3 point)
        {
            Vector4 result = this * new Vector4(point.x, point.y, point.z, 1);
            return result * (1 / result.w);
        }

        public static Vector4 operator *(Matrix4x4 m, Vector4 v) =>
            m.GetColumn(0) * v.x + m.GetColumn(1) * v.y + m.GetColumn(2) * v.z + m.GetColumn(3) * v.w;

        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => From(b.Same * a.Same);
        public static Matrix4x4 Scale(Vector3 s) => From(Numerics.Matrix4x4.CreateScale(s.x, s.y, s.z));
        public static Matrix4x4 Translate(Vector3 t) => From(Numerics.Matrix4x4.CreateTranslation(t.x, t.y, t.z));
        public static Matrix4x4 Rotate(Quaternion q) => From(Numerics.Matrix4x4.CreateFromQuaternion(new(q.x, q.y, q.z, q.w)));
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => Translate(pos) * Rotate(q) * Scale(s);

        /// <summary>A Transform's matrix: it looks along its own +z.</summary>
        public static Matrix4x4 LookAt(Vector3 from, Vector3 to, Vector3 up)
        {
            Vector3 z = (to - from).normalized, x = Vector3.Cross(up, z).normalized;
            return new(x, Vector3.Cross(z, x), z, new Vector4(from.x, from.y, from.z, 1));
        }

        /// <summary>OpenGL's: it looks along -z, and depth runs from -1 to 1.</summary>
        public static Matrix4x4 Perspective(float fov, float aspect, float zNear, float zFar)
        {
            float scale = 1 / MathF.Tan(fov * Mathf.Deg2Rad / 2), span = zNear - zFar;
            return new() { m00 = scale / aspect, m11 = scale, m22 = (zFar + zNear) / span, m23 = 2 * zFar * zNear / span, m32 = -1 };
        }

        public static Matrix4x4 Ortho(float left, float right, float bottom, float top, float zNear, float zFar) =>
            Scale(new(2 / (right - left), 2 / (top - bottom), 2 / (zNear - zFar)))
            * Translate(new Vector3(-left - right, -bottom - top, zNear + zFar) * 0.5f);

        static Matrix4x4 From(Numerics.Matrix4x4 same) => MemoryMarshal.Cast<float, Matrix4x4>(MemoryMarshal.CreateSpan(ref same.M11, 16))[0];
    }
}

using System;

namespace UnityEngine
{
    public partial struct Vector2
    {
        public float x, y;
        public extern Vector2(float x, float y);
        public static extern Vector2 zero { get; }
        public static extern Vector2 one { get; }
        public static extern Vector2 operator /(Vector2 a, Vector2 b);
        public static extern bool operator ==(Vector2 a, Vector2 b);
        public static extern bool operator !=(Vector2 a, Vector2 b);
        public static extern implicit operator Vector3(Vector2 v);
    }

    public partial struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 zero { get; }
        public static extern Vector3 one { get; }
        public static extern Vector3 down { get; }
        public static extern Vector3 forward { get; }
        public extern float magnitude { get; }
        public static extern Vector3 Scale(Vector3 a, Vector3 b);
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
        public static extern Vector3 operator -(Vector3 a, Vector3 b);
        public static extern Vector3 operator -(Vector3 a);
        public static extern Vector3 operator *(Vector3 a, float d);
        public static extern Vector3 operator *(float d, Vector3 a);
        public static extern Vector3 operator /(Vector3 a, float d);
        public static extern bool operator ==(Vector3 a, Vector3 b);
        public static extern bool operator !=(Vector3 a, Vector3 b);
    }

    public partial struct Vector4
    {
        public float x, y, z, w;
        public extern Vector4(float x, float y, float z, float w);
        public static extern Vector4 zero { get; }
        public static extern Vector4 operator +(Vector4 a, Vector4 b);
        public static extern Vector4 operator -(Vector4 a, Vector4 b);
        public static extern Vector4 operator -(Vector4 a);
        public static extern Vector4 operator *(Vector4 a, float d);
        public static extern implicit operator Vector4(Vector3 v);
    }

    public partial struct Vector2Int
    {
        public extern Vector2Int(int x, int y);
        public extern int x { get; set; }
        public extern int y { get; set; }
        public static extern bool operator ==(Vector2Int a, Vector2Int b);
        public static extern bool operator !=(Vector2Int a, Vector2Int b);
        public static extern implicit operator Vector2(Vector2Int v);
    }

    public partial struct Vector3Int
    {
        public extern Vector3Int(int x, int y, int z);
        public extern int x { get; set; }
        public extern int y { get; set; }
        public extern int z { get; set; }
        public static extern Vector3Int one { get; }
        public static extern Vector3Int operator +(Vector3Int a, Vector3Int b);
        public static extern Vector3Int operator *(Vector3Int a, int b);
        public static extern implicit operator Vector3(Vector3Int v);
    }

    public partial struct Quaternion
    {
        public float x, y, z, w;
        public static extern Quaternion identity { get; }
        public static extern Quaternion Euler(float x, float y, float z);
        public static extern Quaternion Inverse(Quaternion rotation);
        public static extern Vector3 operator *(Quaternion rotation, Vector3 point);
    }

    public partial struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;
        public static extern Matrix4x4 identity { get; }
        public extern Matrix4x4 inverse { get; }
        public static extern Matrix4x4 Perspective(float fov, float aspect, float zNear, float zFar);
        public static extern Matrix4x4 Scale(Vector3 vector);
        public static extern Matrix4x4 Translate(Vector3 vector);
        public static extern Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s);
        public extern bool Equals(Matrix4x4 other);
        public extern Vector4 GetColumn(int index);
        public extern Vector4 GetRow(int index);
        public extern Vector3 MultiplyVector(Vector3 vector);
        public extern void SetColumn(int index, Vector4 column);
        public extern void SetRow(int index, Vector4 row);
        public extern string ToString(string format);
        public static extern Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b);
    }

    public partial struct Color
    {
        public float r, g, b, a;
        public extern Color(float r, float g, float b);
        public extern Color(float r, float g, float b, float a);
        public static extern Color black { get; }
        public static extern Color clear { get; }
        public static extern Color cyan { get; }
        public static extern Color green { get; }
        public static extern Color grey { get; }
        public static extern Color red { get; }
        public static extern Color white { get; }
        public static extern Color yellow { get; }
        public extern Color linear { get; }
        public extern float maxColorComponent { get; }
        public extern float this[int index] { get; set; }
        public static extern Color operator +(Color a, Color b);
        public static extern Color operator -(Color a, Color b);
        public static extern Color operator *(Color a, Color b);
        public static extern Color operator *(Color a, float b);
        public static extern Color operator *(float b, Color a);
        public static extern Color operator /(Color a, float b);
        public static extern bool operator ==(Color a, Color b);
        public static extern bool operator !=(Color a, Color b);
        public static extern implicit operator Vector4(Color c);
        public static extern implicit operator Color(Vector4 v);
    }

    public partial struct Color32
    {
        public byte r, g, b, a;
        public static extern implicit operator Color(Color32 c);
        public static extern implicit operator Color32(Color c);
    }

    public partial struct Bounds
    {
        public extern Bounds(Vector3 center, Vector3 size);
        public extern Vector3 center { get; set; }
        public extern Vector3 size { get; set; }
        public extern Vector3 min { get; set; }
        public extern Vector3 max { get; set; }
        public static extern bool operator ==(Bounds a, Bounds b);
        public static extern bool operator !=(Bounds a, Bounds b);
    }

    public partial struct Plane { }

    public sealed partial class GeometryUtility
    {
        public static extern void CalculateFrustumPlanes(Camera camera, Plane[] planes);
        public static extern bool TestPlanesAABB(Plane[] planes, Bounds bounds);
    }

    public partial struct Rect
    {
        public extern Rect(float x, float y, float width, float height);
        public extern float xMin { get; set; }
        public extern float yMin { get; set; }
        public extern float xMax { get; set; }
        public extern float yMax { get; set; }
        public static extern Rect MinMaxRect(float xmin, float ymin, float xmax, float ymax);
        public extern bool Overlaps(Rect other);
        public static extern bool operator ==(Rect a, Rect b);
        public static extern bool operator !=(Rect a, Rect b);
    }

    public partial struct RectInt
    {
        public extern int xMin { get; set; }
        public extern int yMin { get; set; }
        public extern int xMax { get; set; }
        public extern int yMax { get; set; }
    }

    public partial struct Ray
    {
        public extern Vector3 origin { get; set; }
        public extern Vector3 direction { get; set; }
        public extern Vector3 GetPoint(float distance);
    }

    public partial struct Hash128
    {
        public extern void Append(string data);
        public static extern bool operator ==(Hash128 a, Hash128 b);
        public static extern bool operator !=(Hash128 a, Hash128 b);
    }

    public partial struct Mathf
    {
        public const float PI = (float)Math.PI, Deg2Rad = PI / 180;
        public static extern float Abs(float f);
        public static extern int CeilToInt(float f);
        public static extern float Clamp01(float value);
        public static extern Color CorrelatedColorTemperatureToRGB(float kelvin);
        public static extern float Cos(float f);
        public static extern ushort FloatToHalf(float val);
        public static extern float Max(float a, float b);
        public static extern int Max(int a, int b);
        public static extern float Min(float a, float b);
        public static extern float Sin(float f);
        public static extern float Tan(float f);
    }
}

using UnityEngine;

#pragma warning disable CS1591 // Each operator only copies the components.

namespace Voxlight
{
    public partial struct VxVec2
    {
        public static implicit operator VxVec2(Vector2 v) => new VxVec2 { X = v.x, Y = v.y };
        public static implicit operator Vector2(VxVec2 v) => new Vector2(v.X, v.Y);
    }

    public partial struct VxVec3
    {
        public static implicit operator VxVec3(Vector3 v) => new VxVec3 { X = v.x, Y = v.y, Z = v.z };
        public static implicit operator VxVec3(Color c) => new VxVec3 { X = c.r, Y = c.g, Z = c.b };
        public static implicit operator Vector3(VxVec3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public partial struct VxVec4
    {
        public static implicit operator VxVec4(Vector4 v) => new VxVec4 { X = v.x, Y = v.y, Z = v.z, W = v.w };
        public static implicit operator VxVec4(Color c) => new VxVec4 { X = c.r, Y = c.g, Z = c.b, W = c.a };
        public static implicit operator VxVec4(Quaternion q) => new VxVec4 { X = q.x, Y = q.y, Z = q.z, W = q.w };
        public static implicit operator Vector4(VxVec4 v) => new Vector4(v.X, v.Y, v.Z, v.W);
    }

    public partial struct VxDVec3
    {
        public static implicit operator VxDVec3(Vector3 v) => new VxDVec3 { X = v.x, Y = v.y, Z = v.z };
        public static implicit operator Vector3(VxDVec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
    }

    public partial struct VxUVec3
    {
        public static implicit operator VxUVec3(Vector3Int v) => new VxUVec3 { X = Interop.Size(v.x), Y = Interop.Size(v.y), Z = Interop.Size(v.z) };
        public static implicit operator Vector3Int(VxUVec3 v) => new Vector3Int((int)v.X, (int)v.Y, (int)v.Z);
    }

    // Unity, too, keeps one column after another.
    public unsafe partial struct VxMat4
    {
        public static implicit operator VxMat4(Matrix4x4 m) => *(VxMat4*)&m;
        public static implicit operator Matrix4x4(VxMat4 m) => *(Matrix4x4*)&m;
    }

    public partial struct VxTransform
    {
        public static implicit operator VxTransform(Matrix4x4 m) => new VxTransform
        {
            X = new Vector3(m.m00, m.m10, m.m20),
            Y = new Vector3(m.m01, m.m11, m.m21),
            Z = new Vector3(m.m02, m.m12, m.m22),
            Translation = new Vector3(m.m03, m.m13, m.m23),
        };
    }

    public partial struct VxBounds
    {
        public static implicit operator VxBounds(Bounds b) => new VxBounds { Min = b.min, Max = b.max };
        public static implicit operator Bounds(VxBounds b) => new Bounds(((Vector3)b.Min + (Vector3)b.Max) * 0.5f, (Vector3)b.Max - (Vector3)b.Min);
    }
}

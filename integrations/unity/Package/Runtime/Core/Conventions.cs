using UnityEngine;

namespace Voxlight
{
    /// <summary>
    /// Where Unity's conventions meet voxlight's. Meshes, lights and normals need no change: the kernels work on either
    /// handedness, and a clockwise face on left-handed axes has the cross product that they expect. Only the projection
    /// has to say how depth runs and which row comes first.
    /// </summary>
    public static class Conventions
    {
        /// <summary>The projection that matches a render texture on this platform, from Camera.projectionMatrix.</summary>
        public static Matrix4x4 ClipFromView(Matrix4x4 projection) => ClipFromView(projection, SystemInfo.usesReversedZBuffer, true);

        /// <summary>
        /// From a projection with OpenGL's conventions, as Unity's cameras have, to one whose depth is the buffer's own
        /// and whose +y is the first row. A render texture has its bottom row first on every graphics API.
        /// </summary>
        public static Matrix4x4 ClipFromView(Matrix4x4 projection, bool reversedZ, bool bottomRowFirst)
        {
            Vector4 z = projection.GetRow(2), w = projection.GetRow(3);
            projection.SetRow(2, (reversedZ ? w - z : w + z) * 0.5f);
            if (bottomRowFirst) projection.SetRow(1, -projection.GetRow(1));
            return projection;
        }

        /// <summary>A world direction in view space, which looks along -z although a Transform looks along +z.</summary>
        public static Vector3 GazeInView(Vector3 worldDirection, Matrix4x4 worldToCamera) => worldToCamera.MultiplyVector(worldDirection);

        /// <summary>The <see cref="VxContent.MotionScale"/> for Unity's motion vectors, which are this frame's UV less the last one's.</summary>
        public static Vector2 MotionScale(int width, int height) => new Vector2(-width, -height);

        /// <summary>The world direction of the texel at <c>y * width + x</c> in a sky image.</summary>
        public static Vector3 SkyDirection(int x, int y, int width, int height)
        {
            float around = ((x + 0.5f) / width - 0.5f) * 2 * Mathf.PI, polar = (y + 0.5f) / height * Mathf.PI;
            return new Vector3(Mathf.Sin(polar) * Mathf.Sin(around), Mathf.Cos(polar), -Mathf.Sin(polar) * Mathf.Cos(around));
        }
    }
}

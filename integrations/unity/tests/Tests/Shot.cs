using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Experimental.Rendering;

namespace Voxlight.Tests
{
    /// <summary>
    /// What a Unity camera would draw, cast on the CPU. It follows the manual's "Writing shaders for different graphics
    /// APIs", and takes nothing from <see cref="Conventions"/>.
    /// </summary>
    sealed class Shot : IDisposable
    {
        public const int Width = 64, Height = 40;
        const float Roughness = 0.2f;

        public readonly float[] Depths = new float[Width * Height];
        public readonly Vector4[] Normals = new Vector4[Width * Height];
        public readonly Vector3[] Positions = new Vector3[Width * Height];
        public readonly Frame Frame;
        public readonly Vector3 Eye;

        public Shot(List<Part> parts, Vector3 eye, Vector3 target, bool reversedZ = true, bool bottomRowFirst = true, Matrix4x4? lens = null)
        {
            Matrix4x4 cameraToWorld = Matrix4x4.LookAt(Eye = eye, target, Vector3.up) * Matrix4x4.Scale(new(1, 1, -1));
            Matrix4x4 projection = lens ?? Lens, clipFromWorld = projection * cameraToWorld.inverse, worldFromClip = clipFromWorld.inverse;
            Vector3[][] triangles = parts.SelectMany(part => part.Mesh.Indices.Select(i => part.Place.MultiplyPoint(part.Mesh.Positions[i])).Chunk(3)).ToArray();
            for (int i = 0; i < Depths.Length; i++)
            {
                int fromBottom = bottomRowFirst ? i / Width : Height - 1 - i / Width;
                float x = (i % Width + 0.5f) / Width * 2 - 1, y = (fromBottom + 0.5f) / Height * 2 - 1;
                Vector3 near = worldFromClip.MultiplyPoint(new(x, y, -1)), ray = worldFromClip.MultiplyPoint(new(x, y, 0.9f)) - near;
                (float distance, Vector3 normal) = triangles.Select(triangle => Cast(near, ray, triangle)).MinBy(hit => hit.Distance);
                float depth = 1;
                if (float.IsFinite(distance))
                {
                    Positions[i] = near + ray * distance;
                    Normals[i] = new(normal.x, normal.y, normal.z, Roughness);
                    depth = clipFromWorld.MultiplyPoint(Positions[i]).z * 0.5f + 0.5f;
                }
                Depths[i] = reversedZ ? 1 - depth : depth;
            }
            Frame = new Frame
            {
                Depth = Texture(GraphicsFormat.R32_SFloat, Depths),
                Normals = Texture(GraphicsFormat.R32G32B32A32_SFloat, Normals),
                CameraToWorld = cameraToWorld,
                ClipFromView = Conventions.ClipFromView(projection, reversedZ, bottomRowFirst),
            };
        }

        public static Matrix4x4 Lens => Matrix4x4.Perspective(60, (float)Width / Height, 0.3f, 50);

        /// <summary>The pixels that show a surface.</summary>
        public IEnumerable<int> Drawn => Enumerable.Range(0, Depths.Length).Where(i => Normals[i] != default);

        public static Shot OfCourtyard(List<Part> parts, bool reversedZ = true, bool bottomRowFirst = true, Matrix4x4? lens = null) =>
            new(parts, new(1.5f, 1.75f, -2.5f), new(-0.3f, 0.6f, 0.5f), reversedZ, bottomRowFirst, lens);

        public static RenderTexture Texture<T>(GraphicsFormat format, T[] texels, int width = Width) where T : struct
        {
            var texture = new RenderTexture(new RenderTextureDescriptor(width, texels.Length / width, format, 0) { enableRandomWrite = true });
            texture.Create();
            texture.Write(texels);
            return texture;
        }

        public static Vector4[] Pixels(Texture halves) =>
            halves.Read<Half>().Chunk(4).Select(texel => new Vector4((float)texel[0], (float)texel[1], (float)texel[2], (float)texel[3])).ToArray();

        /// <summary>Runs some frames, and returns the last one's results.</summary>
        public Lighting Light(Executor executor, Gi gi, View view, int frames, Frame? frame = null)
        {
            Lighting lighting = default;
            for (int i = 0; i < frames; i++)
            {
                gi.Update(Eye);
                lighting = gi.Gather(view, frame ?? Frame);
                executor.Flush();
                StandIn.EndFrame();
            }
            return lighting;
        }

        public void Dispose()
        {
            UnityEngine.Object.DestroyImmediate(Frame.Depth);
            UnityEngine.Object.DestroyImmediate(Frame.Normals);
        }

        /// <summary>The multiple of the ray at which it meets a triangle, and the normal that faces it.</summary>
        static (float Distance, Vector3 Normal) Cast(Vector3 origin, Vector3 ray, Vector3[] corners)
        {
            Vector3 normal = Vector3.Cross(corners[1] - corners[0], corners[2] - corners[0]).normalized;
            float slope = Vector3.Dot(ray, normal), distance = Vector3.Dot(corners[0] - origin, normal) / slope;
            Vector3 point = origin + ray * distance;
            bool Within(int a, int b) => Vector3.Dot(Vector3.Cross(corners[b] - corners[a], point - corners[a]), normal) >= -1e-6f;
            bool met = distance > 0 && Within(0, 1) && Within(1, 2) && Within(2, 0);
            return (met ? distance : float.PositiveInfinity, slope < 0 ? normal : -normal);
        }
    }
}

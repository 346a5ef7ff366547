using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Voxlight.Tests
{
    /// <summary>In the order that reference_lighting knows them.</summary>
    enum LightCase { EveryEffect, Cones, Baked }

    /// <summary>The wgpu path's results for <see cref="Scenes.Courtyard"/>, from tools/stand_in/reference.rs.</summary>
    static unsafe class Reference
    {
        const string Library = "unity_stand_in";

        record struct RawPart(
            IntPtr Positions, IntPtr Uvs, IntPtr Indices, IntPtr Texels, int Vertices, int Triangles, int ImageSide, VxVec3 Albedo, VxVec3 Emission, Matrix4x4 Place);

        record struct RawShot(IntPtr Depth, IntPtr Normals, int Width, int Height, Matrix4x4 CameraToWorld, Matrix4x4 ClipFromView);

        static readonly IntPtr Opened = Open();
        static readonly byte[] Room = new byte[16 << 20];

        public static T[] Grid<T>(int kind, int resolution) where T : struct => Taken<T>(reference_grid(Opened, kind, resolution, Room, Room.Length));

        public static float[] Table(int kind, int side) => Taken<float>(reference_table(Opened, kind, side, Room, Room.Length));

        public static byte[] Rates(int width, Matrix4x4 clipFromView, Color[] picture, uint[] mask) =>
            Taken<byte>(reference_rates(Opened, new(default, default, width, mask.Length / width, default, clipFromView), picture, mask, Room, Room.Length));

        public static Half[] Lighting(Shot shot, LightCase which, int frames)
        {
            fixed (void* depth = shot.Depths, normals = shot.Normals)
            {
                var raw = new RawShot((IntPtr)depth, (IntPtr)normals, Shot.Width, Shot.Height, shot.Frame.CameraToWorld, shot.Frame.ClipFromView);
                return Taken<Half>(reference_lighting(Opened, raw, which, frames, Room, Room.Length));
            }
        }

        static T[] Taken<T>(int bytes) where T : struct => MemoryMarshal.Cast<byte, T>(Room.AsSpan(0, bytes)).ToArray();

        static IntPtr Open()
        {
            IntPtr opened = reference_open();
            foreach (Part part in Scenes.Courtyard())
            {
                MeshData mesh = part.Mesh;
                fixed (void* positions = mesh.Positions.ToArray(), uvs = mesh.Uvs.ToArray(), indices = mesh.Indices.ToArray(), texels = part.Texels)
                    reference_add(opened, new(
                        (IntPtr)positions, (IntPtr)uvs, (IntPtr)indices, (IntPtr)texels,
                        mesh.Positions.Count, mesh.Indices.Count / 3, part.ImageSide, part.Albedo, part.Emission, part.Place));
            }
            return opened;
        }

        [DllImport(Library)] static extern IntPtr reference_open();
        [DllImport(Library)] static extern void reference_add(IntPtr opened, in RawPart part);
        [DllImport(Library)] static extern int reference_grid(IntPtr opened, int kind, int resolution, byte[] room, int bytes);
        [DllImport(Library)] static extern int reference_table(IntPtr opened, int kind, int side, byte[] room, int bytes);
        [DllImport(Library)] static extern int reference_rates(IntPtr opened, in RawShot shot, Color[] picture, uint[] mask, byte[] room, int bytes);
        [DllImport(Library)] static extern int reference_lighting(IntPtr opened, in RawShot shot, LightCase which, int frames, byte[] room, int bytes);
    }
}

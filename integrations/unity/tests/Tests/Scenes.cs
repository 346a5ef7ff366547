using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Voxlight.Tests
{
    /// <summary>A mesh with its material and place, as Unity would have it.</summary>
    sealed record Part(MeshData Mesh, Matrix4x4 Place, Color Albedo, Color Emission = default, Color32[] Texels = null)
    {
        public int ImageSide => (int)Math.Sqrt(Texels?.Length ?? 0);

        public VxMaterial Material { get; init; } = VxMaterial.Default with { BaseColor = Albedo, Emission = Emission };

        public int AddTo(Geometry scene)
        {
            using TexelImage image = NewImage();
            return scene.AddInstance(scene.AddMesh(Mesh), scene.AddMaterial(Material, image), Place);
        }

        public GiInstanceId AddTo(Gi gi)
        {
            using TexelImage image = NewImage();
            return gi.AddInstance(gi.AddMesh(Mesh), gi.AddMaterial(Material, image), Place);
        }

        TexelImage NewImage() => Texels == null ? null : new TexelImage(ImageSide, ImageSide, Texels);
    }

    static class Scenes
    {
        public static readonly Color Grey = new(0.6f, 0.6f, 0.6f), Black = new(0, 0, 0);

        /// <summary>Unity's own quad: a unit square that is seen, clockwise, from -z. Its v runs up.</summary>
        public static MeshData Quad()
        {
            var mesh = new MeshData();
            mesh.Uvs.AddRange([new(0, 0), new(1, 0), new(0, 1), new(1, 1)]);
            mesh.Positions.AddRange(mesh.Uvs.Select(uv => new Vector3(uv.x - 0.5f, uv.y - 0.5f, 0)));
            mesh.Indices.AddRange([0, 2, 1, 2, 3, 1]);
            return mesh;
        }

        /// <summary>A unit cube of such quads, facing outward.</summary>
        public static MeshData Cube()
        {
            MeshData cube = new(), quad = Quad();
            Vector3 x = Vector3.right, y = Vector3.up, z = Vector3.forward;
            foreach ((Vector3 across, Vector3 up) in new[] { (x, y), (y, x), (y, z), (z, y), (z, x), (x, z) })
            {
                int first = cube.Positions.Count;
                cube.Indices.AddRange(quad.Indices.Select(index => first + index));
                cube.Positions.AddRange(quad.Positions.Select(p => across * p.x + up * p.y - Vector3.Cross(across, up) * 0.5f));
                cube.Uvs.AddRange(quad.Uvs);
            }
            return cube;
        }

        public static Part Box(Vector3 centre, Vector3 size, Color albedo, float degrees = 0) =>
            new(Cube(), Matrix4x4.TRS(centre, Quaternion.AngleAxis(degrees, new(0.2f, 1, 0.1f)), size), albedo);

        /// <summary>A patterned floor, two walls, a glowing panel and, last, a tilted block.</summary>
        public static List<Part> Courtyard()
        {
            var random = new Random(1);
            byte Shade() => (byte)random.Next(80, 256);
            Color32[] pattern = Enumerable.Range(0, 16).Select(_ => new Color32(Shade(), Shade(), Shade(), 255)).ToArray();
            Part floor = Box(new(0, -0.1f, 0), new(4, 0.2f, 4), new(0.9f, 0.9f, 0.9f));
            return
            [
                floor with { Texels = pattern, Material = floor.Material with { UvScale = new Vector2(2, 3), UvOffset = new Vector2(0.25f, 0), WrapU = VxWrap.Mirror } },
                Box(new(-1.9f, 1, 0), new(0.2f, 2, 4), new(0.8f, 0.1f, 0.1f)),
                Box(new(0, 1, 1.9f), new(4, 2, 0.2f), Grey),
                new(Quad(), Matrix4x4.TRS(new(1, 1.2f, 1.5f), Quaternion.identity, Vector3.one * 0.6f), Black, new(1, 4, 1)),
                Box(new(-0.25f, 0.5f, 0.5f), new(0.7f, 1, 0.6f), new(0.2f, 0.3f, 0.8f), 25),
            ];
        }

        public static Geometry ToGeometry(this IEnumerable<Part> parts)
        {
            var scene = new Geometry();
            foreach (Part part in parts) part.AddTo(scene);
            return scene;
        }

        /// <summary>Coarse voxels and few rays, for a software GPU.</summary>
        public static VxSettings Settings(VxGather gather = VxGather.Rays) =>
            VxSettings.For(VxQuality.Fast) with { Cells = 16, VoxelSize = 0.05, Gather = gather, ProbeRows = 24, Rays = 8, History = true };
    }
}

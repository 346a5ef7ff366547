using System;
using System.Linq;
using UnityEngine;

namespace Voxlight.Tests
{
    /// <summary>The volume component, and the textures that the editor's windows save.</summary>
    static class Voxels
    {
        static void Settle(VoxlightVolume volume)
        {
            for (int frame = 0; volume.IsBusy; frame++)
            {
                Assert.That(frame < 20, "the volume's work ends");
                volume.LateUpdate();
                StandIn.EndFrame();
            }
        }

        /// <summary>The volume that the chunks enclose. It is negative if they face inward.</summary>
        static float Enclosed(VoxlightVolume volume) => (
            from child in Enumerable.Range(0, volume.transform.childCount)
            let mesh = volume.transform.GetChild(child).GetComponent<MeshFilter>().sharedMesh
            from corners in mesh.Indices.Chunk(3)
            select Vector3.Dot(mesh.Positions[corners[0]], Vector3.Cross(mesh.Positions[corners[1]], mesh.Positions[corners[2]])) / 6).Sum();

        [Test]
        static void EditsAreMeshedAcrossChunksLitAndAnswered()
        {
            foreach (bool smooth in new[] { true, false })
            {
                using var stage = new Stage();
                stage.Update(1);
                var volume = new GameObject("volume").AddComponent<VoxlightVolume>();
                volume.enabled = false;
                volume.transform.position = new(-4, -4, -4);
                (volume.Voxels, volume.VoxelSize, volume.Smooth, volume.Material) = (new(50, 50, 50), 0.125f, smooth, Stage.Standard(Color.white));
                volume.enabled = true;

                volume.Add(VxShape.Box(new(0, -1, 0), new(2, 1, 2), Quaternion.identity));
                Settle(volume);
                Assert.Near(Enclosed(volume), 32, 0.5);
                using (Stamp stamp = volume.MakeStamp(Mesh.Cube, Quaternion.identity, new(1, 2, 1))) volume.Carve(stamp, new(1, 0, 1));
                (VxProbe[] probes, VxHit[] hits) = (null, null);
                volume.Probe([new(1, -0.5f, 1), new(-1, -0.5f, 1)], answers => probes = answers);
                volume.Sweep([new VxSweep { Start = new Vector3(1, 2, 1), Direction = Vector3.down, Length = 9, Radius = 0.25 }], answers => hits = answers);
                Settle(volume);
                Assert.Near(Enclosed(volume), 31, 0.5);
                Assert.That(!probes[0].Occupied && probes[1].Occupied);
                Assert.Near(hits[0].Distance, 2.75, 0.03);
                if (smooth) Assert.Near(stage.Render().At(new(-0.5f, 0, 0)).g, 0.96, 0.05);

                volume.enabled = false;
                Assert.That(volume.transform.childCount == 0);
                Assert.Throws<InvalidOperationException>("not enabled", () => volume.Carve(VxShape.Sphere(Vector3.zero, 1)));
            }
        }

        [Test]
        static void BakedVolumesHaveUnitysOrderOfTexels()
        {
            using var stage = new Stage();
            // Rows are longer than a word, and each box is at another end of each axis.
            Renderer[] boxes = [Stage.Box(new(0.5f, 0.5f, 2.5f), Vector3.one, Color.red), Stage.Box(new(9.5f, 1.5f, 0.5f), Vector3.one, Color.blue)];
            using var executor = new Executor();
            using Geometry geometry = RendererGeometry.Of(boxes, Matrix4x4.identity, 1);
            var options = new VxGridOptions { Resolution = 40, Fill = VxFill.Solid, Attributes = true };
            using Job voxels = executor.Finish(Grids.Voxelize(executor, geometry, options)), distances = executor.Finish(Grids.Distance(executor, geometry, options));
            Assert.That(BakedTextures.BoundsOf(voxels.Layout) == new Bounds(new(5, 1, 1.5f), new(10, 2, 3)));

            int Texel(int x, int y, int z) => (z * 8 + y) * 40 + x;
            Color32[] colors = BakedTextures.Colors(voxels).GetPixelData<Color32>(0);
            Assert.That(colors[Texel(0, 0, 11)] == new Color32(255, 0, 0, 255) && colors[Texel(39, 7, 0)] == new Color32(0, 0, 255, 255) && colors[Texel(39, 0, 0)].a == 0);
            Assert.That(BakedTextures.Occupancy(voxels).GetPixelData<byte>(0).Count(texel => texel == 255) == 2 * 64);
            ushort[] halves = BakedTextures.Distances(distances).GetPixelData<ushort>(0);
            Assert.Near((float)BitConverter.UInt16BitsToHalf(halves[Texel(37, 5, 1)]), -0.375, 0.01);
            Assert.Near((float)BitConverter.UInt16BitsToHalf(halves[Texel(37, 2, 1)]), 0.375, 0.01);

            using Job table = executor.Finish(Tables.Bake(executor, Tables.Dfg));
            Texture2D texture = BakedTextures.Table(table, Tables.Dfg);
            Assert.That(texture.wrapMode == TextureWrapMode.Clamp && texture.mipmapCount == 1 && texture.width == 64);
            Assert.Near(texture.Pixels.Zip(table.Texels, (kept, baked) => Math.Abs(kept.g - baked.g)).Max(), 0, 1e-3);
        }
    }
}

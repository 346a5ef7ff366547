using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Voxlight.Tests
{
    /// <summary>The component follows a scene. Most tests ask whether a low roof shades the floor under it.</summary>
    static class Following
    {
        static readonly Vector3 Over = new(0, 0.6f, 0), Away = new(0, 0.6f, 40), RoofSize = new(4, 0.2f, 4);

        sealed class HDRenderPipelineAsset : RenderPipelineAsset;

        static Stage UnderTheRoof()
        {
            var stage = new Stage();
            (stage.Gi.Settings.FixedVolume, stage.Gi.Settings.Volume) = (true, new Bounds(Vector3.zero, 10 * Vector3.one));
            stage.Look(new(0, 0.3f, -2.5f), 10);
            Stage.Floor(Color.white * 0.2f);
            stage.Gi.DebugView = DebugView.Diffuse;
            return stage;
        }

        static MeshRenderer Roof() => Stage.Box(Over, RoofSize, Color.black);

        static bool IsShaded(Stage stage, int frames = 1)
        {
            float light = stage.Render(frames).At(new(0, 0, -0.3f)).g;
            Assert.That(light is < 0.3f or > 0.85f, $"{light} is either shade or open sky");
            return light < 0.3f;
        }

        static Mesh Moved(params Vector3[] places)
        {
            var mesh = new Mesh();
            mesh.SetVertices([.. places.SelectMany(place => Mesh.Cube.Positions.Select(corner => place + Vector3.Scale(corner, RoofSize)))]);
            for (int part = 0; part < places.Length; part++) mesh.SetTriangles([.. Mesh.Cube.Indices.Select(index => index + 36 * part)], part);
            return mesh;
        }

        static MeshRenderer Showing(Mesh mesh)
        {
            MeshRenderer renderer = Stage.Box(Vector3.zero, Vector3.one, Color.black);
            renderer.GetComponent<MeshFilter>().sharedMesh = mesh;
            return renderer;
        }

        [Test]
        static void ARendererComesMovesHidesAndGoes()
        {
            using Stage stage = UnderTheRoof();
            Assert.That(!IsShaded(stage));
            MeshRenderer roof = Roof();
            Assert.That(IsShaded(stage));
            roof.transform.position = Away;
            Assert.That(!IsShaded(stage));
            roof.transform.position = Over;
            roof.gameObject.SetActive(false);
            Assert.That(!IsShaded(stage));
            roof.gameObject.SetActive(true);
            Assert.That(IsShaded(stage));
            Object.DestroyImmediate(roof.gameObject);
            Assert.That(!IsShaded(stage) && stage.Gi.World.Scene.Renderers.All.Count == 1);
        }

        [Test]
        static void OnRequestHoldsAChangeUntilItIsAsked()
        {
            using Stage stage = UnderTheRoof();
            stage.Gi.Settings.UpdateMode = VxRevoxelize.OnRequest;
            MeshRenderer roof = Roof();
            Assert.That(IsShaded(stage));
            roof.transform.position = Away;
            Assert.That(IsShaded(stage));
            stage.Gi.RequestRevoxelize();
            Assert.That(!IsShaded(stage));
        }

        [Test]
        static void AMeshIsReadFromItsBatchOrFromTheGpu()
        {
            using Stage stage = UnderTheRoof();
            Mesh batch = Moved(Away, Over);
            batch.UploadMeshData(true);
            MeshRenderer roof = Showing(batch);
            (roof.isPartOfStaticBatch, roof.subMeshStartIndex, roof.transform.position) = (true, 1, Away);
            Assert.That(IsShaded(stage));
            roof.enabled = false;
            Assert.That(!IsShaded(stage, Turns.Period));
        }

        [Test]
        static void AMeshThatIsEditedSwappedOrDestroyedIsNoticed()
        {
            using Stage stage = UnderTheRoof();
            Mesh mesh = Moved(Over);
            MeshRenderer roof = Showing(mesh);
            Assert.That(IsShaded(stage));
            mesh.SetVertices(Moved(Away).Positions);
            Assert.That(!IsShaded(stage, Turns.Period));
            roof.GetComponent<MeshFilter>().sharedMesh = mesh = Moved(Over);
            Assert.That(IsShaded(stage, Turns.Period));
            Object.DestroyImmediate(mesh);
            roof.enabled = false;
            Assert.That(!IsShaded(stage, Turns.Period));
        }

        /// <summary>A skin whose vertices all follow the second of two bones, which was bound a metre up.</summary>
        static SkinnedMeshRenderer Skin(Mesh mesh, Material material, out Transform bone)
        {
            bone = new GameObject("bone").transform;
            bone.position = Vector3.up;
            (mesh.bindposes, mesh.boneWeights) = ([Matrix4x4.identity, bone.worldToLocalMatrix], [.. Enumerable.Repeat(new BoneWeight(1, 1), mesh.vertexCount)]);
            var skin = new GameObject("skin").AddComponent<SkinnedMeshRenderer>();
            (skin.sharedMesh, skin.sharedMaterial, skin.bones) = (mesh, material, [skin.transform, bone]);
            return skin;
        }

        [Test]
        static void ASkinFollowsItsBonesAndCostsNothingWhileTheyAreHeld()
        {
            foreach ((bool hidesBones, bool hidesWeights) in new[] { (false, false), (true, false), (false, true) })
            {
                using Stage stage = UnderTheRoof();
                SkinnedMeshRenderer skin = Skin(Moved(Away), Stage.Standard(Color.black), out Transform bone);
                (skin.HidesBones, skin.transform.position) = (hidesBones, Vector3.right);
                skin.sharedMesh.UploadMeshData(hidesWeights);
                Assert.That(!IsShaded(stage));
                bone.position += Over - Away;
                Assert.That(IsShaded(stage) && stage.Gi.Stats.VoxelizedBricks > 0);
                stage.Update(1);
                Assert.That(stage.Gi.Stats.VoxelizedBricks == 0);
                Assert.That(skin.Bakes > 0 == (hidesBones || hidesWeights), "Unity poses only what voxlight cannot");
            }
        }

        [Test]
        static void ABlendShapeRunsThroughItsFrames()
        {
            using Stage stage = UnderTheRoof();
            Mesh mesh = Moved(Away);
            foreach ((float weight, float share) in new[] { (50f, 0.25f), (100f, 1.75f) })
                mesh.AddBlendShapeFrame("shape", weight, [.. Enumerable.Repeat((Over - Away) * share, mesh.vertexCount)], null, null);
            var skin = new GameObject("skin").AddComponent<SkinnedMeshRenderer>();
            (skin.sharedMesh, skin.sharedMaterial) = (mesh, Stage.Standard(Color.black));
            foreach (float weight in new[] { 0f, 75f, 50f })
            {
                skin.SetBlendShapeWeight(0, weight);
                Assert.That(IsShaded(stage) == (weight == 75), $"at a weight of {weight}");
            }
        }

        [Test]
        static void OtherLayersAndCoarserLevelsOfDetailAreLeftOut()
        {
            using Stage stage = UnderTheRoof();
            MeshRenderer coarse = Roof(), hidden = Roof();
            coarse.gameObject.AddComponent<LODGroup>().SetLODs([new LOD(0.5f, []), new LOD(0.1f, [coarse])]);
            (hidden.gameObject.layer, stage.Gi.Layers) = (3, ~(1 << 3));
            Assert.That(!IsShaded(stage));
            hidden.gameObject.layer = 0;
            Assert.That(IsShaded(stage, Turns.Period));
        }

        [Test]
        static void ABakeStandsInForItsRenderers()
        {
            using Stage stage = UnderTheRoof();
            MeshRenderer roof = Roof();
            using var executor = new Executor();
            using Geometry geometry = RendererGeometry.Of([roof], Matrix4x4.identity, 1);
            using Job job = executor.Finish(Gi.Bake(executor, geometry, stage.Gi.Settings.ToNative()));
            (stage.Gi.Baked, stage.Gi.bakedRenderers) = (new BakedScene { bytes = job.Bytes }, [roof]);
            roof.transform.position = Away;
            Assert.That(IsShaded(stage) && stage.Gi.World.Scene.Renderers.All.Single(entry => entry.Renderer == roof).Instances.Count == 0);

            stage.Gi.Baked = new BakedScene { bytes = job.Bytes[..^4] };
            stage.Update(3);
            Assert.That(StandIn.Log.Count == 1 && stage.Gi.World == null, "a damaged bake is refused once");
            StandIn.Log.Clear();
            stage.Gi.Baked = null;
            Assert.That(!IsShaded(stage));
        }

        [Test]
        static void ARendererThatIsRefusedIsNamedOnceAndMayMend()
        {
            using Stage stage = UnderTheRoof();
            MeshRenderer lost = Roof();
            (lost.name, lost.transform.position) = ("Lost", new(float.NaN, 0, 0));
            stage.Update(2 * Turns.Period);
            Assert.That(StandIn.Log is [string said] && said.Contains("Lost"));
            StandIn.Log.Clear();
            lost.enabled = false;
            Assert.That(!IsShaded(stage));
            (lost.enabled, lost.transform.position) = (true, Over);
            Assert.That(IsShaded(stage, Turns.Period));
        }

        [Test]
        static void ABadLightIsReportedOnceAndCostsOnlyItsOwnFrames()
        {
            using Stage stage = UnderTheRoof();
            Roof();
            var lamp = new GameObject("lamp").AddComponent<Light>();
            (lamp.intensity, lamp.transform.position) = (0, new(float.NaN, 0, 0));
            stage.Update(3);
            Assert.That(StandIn.Log is [string said] && said.Contains("light") && stage.Gi.Problem != null);
            StandIn.Log.Clear();
            lamp.transform.position = Away;
            Assert.That(IsShaded(stage) && stage.Gi.Problem == null);
        }

        [Test]
        static void AMaterialsEmissionAndTextureReachTheVoxels()
        {
            using Stage stage = UnderTheRoof();
            stage.Gi.Sky.Color = Color.black;
            Material roof = Roof().sharedMaterial;
            roof.SetColor("_EmissionColor", new Color(0.5f, 0.5f, 0).gamma);
            Assert.That(stage.Render().At(Vector3.zero).maxColorComponent == 0, "it is dark without its keyword");
            roof.EnableKeyword("_EMISSION");
            roof.SetTexture("_EmissionMap", Texture2D.Of(2, 2, (_, _) => new Color(1, 0.5f, 1)));
            Color light = stage.Render(Turns.Period).At(Vector3.zero);
            // The roof fills most of the floor's view. At this size, the filter reaches well towards its edge.
            Assert.That(light.r is > 0.3f and < 0.5f, $"{light.r} is most of 0.5");
            Assert.Near(light.g / light.r, 0.5, 0.02);
        }

        [Test]
        static void EachPipelinesMaterialsAreReadByTheirOwnNames()
        {
            var universal = new Material(Shader.Find("Universal Render Pipeline/Lit")) { color = Color.grey, renderQueue = 2450 };
            universal.SetColor("_EmissionColor", new Color(4, 0.5f, 0));
            universal.SetFloat("_Cutoff", 0.3f);
            universal.SetFloat("_Cull", 0);
            universal.EnableKeyword("_EMISSION");
            MaterialLook look = MaterialLook.Of(universal);
            Assert.That(look.BaseColor == Color.grey.linear && look.Emission == new Color(4, 0.5f, 0));
            Assert.That(look is { AlphaMode: VxAlphaMode.Mask, Cutoff: 0.3f, DoubleSided: true });

            // HDRP keeps a white _EmissionColor for Unity's lightmapper.
            look = MaterialLook.Of(new Material(Shader.Find("HDRP/Lit")) { renderQueue = 3000 });
            Assert.That(look is { Emits: false, AlphaMode: VxAlphaMode.Blend, DoubleSided: false });
        }

        /// <summary>In Unity's units a sun of 1 makes a white floor 1, and in HDRP's 1 / π. A plate overhead sees nearly only floor.</summary>
        [Test]
        static void SunlightBouncesInEachPipelinesUnits()
        {
            using var stage = new Stage();
            stage.Look(new(0, 0.2f, -0.6f), -30);
            Stage.Floor(Color.white * 0.5f);
            Stage.Box(new(0, 0.55f, 0), new(0.4f, 0.1f, 0.4f), Color.black);
            var sun = new GameObject("sun").AddComponent<Light>();
            (sun.type, sun.transform.rotation) = (LightType.Directional, Quaternion.AngleAxis(30, Vector3.right));
            (stage.Gi.Sky.Color, stage.Gi.DebugView) = (Color.black, DebugView.Diffuse);
            float Bounce() => stage.Render(4).At(new(0, 0.5f, 0)).g;
            Assert.Near(Bounce(), 0.25, 0.04);
            GraphicsSettings.currentRenderPipeline = new HDRenderPipelineAsset();
            Assert.Near(Bounce(), 0.25 / Math.PI, 0.015);
            Object.DestroyImmediate(sun);
            Assert.That(Bounce() < 0.005f);
        }

        [Test]
        static void TerrainIsLitShadesAndFollowsEdits()
        {
            using var stage = new Stage(samples: 4);
            TerrainLayer Layer(Color color) => new() { diffuseTexture = Texture2D.Of(1, 1, (_, _) => color) };
            var terrain = new GameObject("terrain").AddComponent<Terrain>();
            terrain.transform.position = new(-4, 0, -4);
            terrain.terrainData = new TerrainData(129, new(8, 4, 8), [Layer(Color.red), Layer(Color.green)])
            {
                Painted = (x, _) => x < 0.5f ? 0 : 1,
                IsHole = (x, z) => x > 0.75f && z < 0.25f,
            };
            Stage.Box(new(0, 0.005f, -0.8f), new(0.8f, 0.01f, 0.8f), Color.blue);
            stage.Render();
            Assert.That(stage.At(new(-1, 0, 0)) is { r: > 0.9f, g: 0 } && stage.At(new(1, 0, 0)) is { r: 0, g: > 0.9f }, $"{stage.At(new(-1, 0, 0))} and {stage.At(new(1, 0, 0))} have their layers' colours");
            Assert.That(stage.At(new(0, 0.01f, -0.8f)) is { b: > 0.9f, r: 0, g: 0 }, "a mesh on the ground keeps its own");

            var mesher = new TerrainMesher(terrain.terrainData);
            Assert.That(Enumerable.Range(0, mesher.Patches).Select(patch => mesher.Mesh(patch).Indices.Count / 6).SequenceEqual([4096, 3072, 4096, 4096]), "the hole is in the second patch");

            // A green cliff rises on the right, and only there.
            var cliff = new float[129, 33];
            for (int index = 0; index < cliff.Length; index++) cliff[index / 33, index % 33] = 1;
            terrain.terrainData.SetHeights(96, 0, cliff);
            stage.Gi.DebugView = DebugView.Diffuse;
            Color near = stage.Render(4).At(new(0.9f, 0, 0.5f)), far = stage.At(new(-1.5f, 0, 0.5f));
            Assert.That(near.b < far.b - 0.1f && near.g > near.b + 0.05f, $"{near} by the cliff is darker and greener than {far}");
        }

        [Test]
        static void AFrameMakesNoGarbage()
        {
            using var stage = new Stage(samples: 4, eyes: 2);
            Material shared = Stage.Floor(Color.white).sharedMaterial;
            Transform[] boxes = [.. Enumerable.Range(0, 100).Select(index => Stage.Box(new(index % 10 * 0.4f, 0.2f, index / 10 * 0.4f), 0.2f * Vector3.one, Color.white).transform)];
            Skin(Moved(Away), shared, out Transform bone);
            var lamp = new GameObject("lamp").AddComponent<Light>();
            var terrain = new GameObject("terrain").AddComponent<Terrain>();
            terrain.terrainData = new TerrainData(33, Vector3.one, []);
            (stage.Gi.Effects.Fog.Shape, stage.Gi.Effects.SoftShadows) = (VxFogShape.Height, [new SoftShadow { Light = lamp }]);
            (stage.Gi.Settings.Quality, stage.Gi.Settings.Reflections, stage.Gi.Settings.FixedVolume) = (VxQuality.Balanced, Reflections.Sharp, true);
            (stage.Gi.UseMotionVectors, StandIn.DropCommands) = (true, true);

            void Play(int frames)
            {
                for (int frame = 0; frame < frames; frame++)
                {
                    float sway = 0.1f * (frame % 4);
                    (bone.position, lamp.intensity) = (new(0, sway, 0), 1 + sway);
                    for (int box = 0; box < 10; box++) boxes[box].position = new(0.4f * box, 0.2f + sway, 0);
                    boxes[10].gameObject.SetActive(frame % 4 < 2);
                    stage.Gi.LateUpdate();
                    stage.Camera.Render();
                }
            }
            Play(64);
            long before = GC.GetAllocatedBytesForCurrentThread();
            Play(64);
            Assert.AtMost("bytes of garbage in 64 frames", GC.GetAllocatedBytesForCurrentThread() - before, 0);
            Assert.That(stage.Gi.Stats.VoxelizedBricks > 0 && StandIn.Log.Count == 0);
        }

        [Test]
        static void DisablingItGivesAllMemoryBack()
        {
            // The white texture is made once, when a frame first needs it.
            _ = Texture2D.whiteTexture;
            int before = StandIn.LiveResources;
            using (var stage = new Stage(samples: 4))
            {
                Stage.Floor(Color.white);
                stage.Render();
                Assert.That(StandIn.LiveResources > before + 20);
            }
            Assert.That(StandIn.LiveResources == before, $"{StandIn.LiveResources - before} resources are left");
        }
    }
}

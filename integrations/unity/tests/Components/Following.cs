using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;
using Object = UnityEngine.Object;

namespace Voxlight.Tests
{
    /// <summary>The component follows a scene. Most tests ask whether a low roof shades the floor under it.</summary>
    static class Following
    {
        static readonly Vector3 Over = new(0, 0.6f, 0), Away = new(0, 0.6f, 40), RoofSize = new(4, 0.2f, 4);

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
            foreach ((bool hidesBones, bool isOnlyOnGpu) in new[] { (false, false), (true, false), (false, true) })
            {
                using Stage stage = UnderTheRoof();
                SkinnedMeshRenderer skin = Skin(Moved(Away), Stage.Standard(Color.black), out Transform bone);
                (skin.HidesBones, skin.transform.position, skin.transform.localScale) = (hidesBones, Vector3.right, 3 * Vector3.one);
                skin.sharedMesh.UploadMeshData(isOnlyOnGpu);
                Assert.That(!IsShaded(stage));
                bone.position += Over - Away;
                Assert.That(IsShaded(stage) && stage.Gi.Stats.VoxelizedBricks > 0);
                stage.Update(1);
                Assert.That(stage.Gi.Stats.VoxelizedBricks == 0);
                Assert.That(skin.Bakes > 0 == hidesBones, "Unity poses only what voxlight cannot");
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
        static void OnlyTheFinestOfAMeshsOwnLevelsIsReadFromTheGpu()
        {
            using Stage stage = UnderTheRoof();
            Mesh both = Moved(Away, Over), mesh = new() { CoarserIndices = 36 };
            mesh.SetVertices(both.Positions);
            mesh.SetTriangles(both.Indices, 0);
            mesh.UploadMeshData(true);
            Showing(mesh);
            Assert.That(!IsShaded(stage));
        }

        [Test]
        static void AnImportedMeshKeepsItsNormalsAndCoordinates()
        {
            using var reader = new MeshReader();
            reader.Read(ImportedBox.Make());
            MeshData second = reader.Part(1);
            Assert.That(second.Positions.Count == 12 && second.Indices.Count == 18 && second.Uvs.Distinct().Count() == 4);
            Assert.That(second.Normals[^1] == Vector3.forward && second.Positions[^1] == Vector3.one / 2);
        }

        [Test]
        static void EverySceneIsFollowedEvenTheOneThatSurvivesLoads()
        {
            using Stage stage = UnderTheRoof();
            Application.isPlaying = true;
            MeshRenderer added = Roof(), survivor = Roof();
            added.gameObject.SceneIndex = 1;
            Object.DontDestroyOnLoad(survivor.gameObject);
            survivor.enabled = false;
            Assert.That(IsShaded(stage));
            (added.enabled, survivor.enabled) = (false, true);
            Assert.That(IsShaded(stage));
        }

        [Test]
        static void WhatIsSpawnedInALargeSceneIsFoundAtOnce()
        {
            using Stage stage = UnderTheRoof();
            for (int count = 0; count < 1000; count++) _ = new GameObject("empty");
            Assert.That(!IsShaded(stage));
            Roof();
            Assert.That(IsShaded(stage));
        }

        [Test]
        static void ARoleAndTheStrengthsShapeTheLight()
        {
            using Stage stage = UnderTheRoof();
            MeshRenderer roof = Roof();
            roof.sharedMaterial.SetColor("_EmissionColor", Color.red);
            roof.sharedMaterial.EnableKeyword("_EMISSION");
            var role = new GameObject("parent").AddComponent<VoxlightRole>();
            roof.transform.SetParent(role.transform, true);
            Color Light() => stage.Render(Turns.Period).At(new(0, 0, -0.3f));
            role.Role = VxRole.Blocks;
            Color blocked = Light();
            Assert.That(blocked.r < 0.3f && blocked.r == blocked.g);
            (role.Role, role.Emission) = (VxRole.Bounces, 3);
            Assert.That(Light().r is > 2 and < 3.2f);
            role.Role = VxRole.Receives;
            Assert.That(!IsShaded(stage, Turns.Period));

            World world = stage.Gi.World;
            (stage.Gi.Strength, stage.Gi.AmbientFloor, stage.Gi.Settings.WorldProbes) = (0.5f, new Color(0, 0, 0.75f), true);
            Color graded = Light();
            Assert.Near(graded.g, 0.5, 0.03);
            Assert.Near(graded.b, 0.75, 0.01);
            Assert.That(stage.Gi.World == world, "a change of settings does not read the scene again");
        }

        [Test]
        static void GlassTintsTheLightThatItLetsThrough()
        {
            using Stage stage = UnderTheRoof();
            var glass = Roof().sharedMaterial = new Material(Shader.Find("HDRP/Lit")) { color = Color.clear, renderQueue = 3000 };
            glass.SetFloat("_RefractionModel", 3);
            glass.SetColor("_TransmittanceColor", Color.red);
            Color light = stage.Render().At(new(0, 0, -0.3f));
            Assert.That(light.r > 0.7f && light.g < 0.3f, $"{light} is the sky through red glass");
        }

        [Test]
        static void AFurtherFocusGetsVoxelsOfItsOwn()
        {
            using var stage = new Stage();
            Stage.Floor(Color.white);
            Transform far = Stage.Box(new(900, 0, 0), Vector3.one, Color.white).transform;
            stage.Update(1);
            Assert.That(stage.Gi.Stats.Clipmaps == 1);
            stage.Gi.FurtherFoci = [far, null];
            stage.Update(2);
            Assert.That(stage.Gi.Stats.Clipmaps == 2);
        }

        /// <summary>
        /// A panel of 1 nit and 1 m², 2 m over a floor of albedo 0.5, has a form factor of 0.0735 there. A plate just above
        /// the floor sees 0.91 of that on average, less 4% for its own shadow.
        /// </summary>
        [Test]
        static void HdrpsAreaLightsBounceByTheirSize()
        {
            using var stage = new Stage();
            stage.UseHighDefinition();
            stage.Look(new(0, 0.1f, -0.3f), -30);
            Stage.Floor(Color.white * 0.5f);
            Stage.Box(new(0, 0.3f, 0), new(0.1f, 0.05f, 0.1f), Color.black);
            var panel = new GameObject("panel").AddComponent<Light>();
            (panel.transform.position, panel.transform.rotation, panel.range) = (2 * Vector3.up, Quaternion.AngleAxis(90, Vector3.right), 100);
            var shape = panel.gameObject.AddComponent<HDAdditionalLightData>();
            (shape.type, shape.shapeWidth, shape.shapeHeight) = (HDLightType.Area, 1, 1);
            (stage.Gi.Sky.Color, stage.Gi.DebugView) = (Color.black, DebugView.Diffuse);
            float Bounce()
            {
                stage.Gi.Rebuild();
                return stage.Render(4).At(new(0, 0.275f, 0)).g;
            }
            float whole = Bounce();
            Assert.Near(whole, 0.5 * 0.0735 * 0.91 * 0.96, 0.005);
            shape.shapeWidth = 0.5f;
            Assert.Near(Bounce() / whole, 0.5, 0.05);
            panel.transform.rotation = Quaternion.AngleAxis(-90, Vector3.right);
            Assert.That(Bounce() < 0.001f, "it shines only ahead");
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
            stage.UseHighDefinition();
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
            boxes[11].GetComponent<Renderer>().sharedMaterial.renderQueue = 3000;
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

using System;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Voxlight.Tests
{
    /// <summary>A white floor has voxlight's red sky, or else Unity's blue one: never both, and never neither.</summary>
    static class NeverBlack
    {
        static Stage UnderARedSky()
        {
            var stage = new Stage();
            Stage.Floor(Color.white);
            stage.Gi.Sky.Color = Color.red;
            return stage;
        }

        /// <summary>HDRP keeps a millionth of its own, for the sake of light probes.</summary>
        static bool HasVoxlight(Stage stage) =>
            stage.At(Vector3.zero) is { r: > 0.9f } lit && lit.b == (Pipeline.Kind == PipelineKind.HighDefinition ? RenderSettings.Zenith.b / ProbeLitRenderers.HighDefinitionGain : 0);

        static bool HasUnitysLight(Stage stage) => (stage.At(Vector3.zero) - RenderSettings.Zenith) is { r: > -1e-5f and < 1e-5f, b: > -1e-5f and < 1e-5f };

        /// <summary>The first frame is the one that fails, and none after it may throw or log again.</summary>
        static void FallsBack(Stage stage, string words)
        {
            for (int frame = 0; frame < 3; frame++)
            {
                stage.Update(1);
                stage.Draw();
            }
            Assert.That(HasUnitysLight(stage) && stage.Gi.World == null && stage.Gi.Problem.Contains(words), $"it has Unity's light, and says \"{words}\": {stage.Gi.Problem}");
            Assert.That(StandIn.Log.Count == 1 && !stage.Camera.forceIntoRenderTexture);
        }

        [Test]
        static void UnitysEnvironmentIsOffOnlyWhileALitCameraRenders()
        {
            using Stage stage = UnderARedSky();
            Assert.That(HasVoxlight(stage.Render()));
            Assert.That(RenderSettings.ambientIntensity == 1 && RenderSettings.reflectionIntensity == 1 && RenderSettings.ambientSkyColor == Color.grey);
            stage.Camera.cameraType = CameraType.Reflection;
            Assert.That(HasUnitysLight(stage.Render()));
            (stage.Camera.cameraType, stage.Gi.LightMaterials) = (CameraType.Game, false);
            Assert.That(HasUnitysLight(stage.Render()));
            stage.Gi.LightMaterials = true;
            Assert.That(HasVoxlight(stage.Render()) && stage.Camera.forceIntoRenderTexture);
            Object.DestroyImmediate(stage.Gi);
            Assert.That(HasUnitysLight(stage.Draw()) && !stage.Camera.forceIntoRenderTexture);
        }

        [Test]
        static void AFrameThatIsCutShortLeavesNothingBehind()
        {
            using Stage stage = UnderARedSky();
            stage.Camera.AfterEvent = _ => throw new OperationCanceledException("another script's fault");
            Assert.Throws<OperationCanceledException>("another", () => stage.Render());
            stage.Update(1);
            Assert.That(RenderSettings.ambientIntensity == 1);
        }

        /// <summary>As in URP, where only some renderers may have the feature.</summary>
        [Test]
        static void ACameraThatNoAdapterLightsKeepsUnitysEnvironment()
        {
            using Stage stage = UnderARedSky();
            GraphicsSettings.currentRenderPipeline = new RenderPipelineAsset();
            bool IsOffInAFrame()
            {
                stage.Update(1);
                RenderPipelineManager.beginCameraRendering(default, stage.Camera);
                bool isOff = RenderSettings.ambientIntensity == 0;
                RenderPipelineManager.endCameraRendering(default, stage.Camera);
                return isOff;
            }
            Assert.That(!IsOffInAFrame());
            stage.Render().Render();
            Assert.That(IsOffInAFrame() && !IsOffInAFrame() && RenderSettings.ambientIntensity == 1);
        }

        [Test]
        static void AKernelThatFailsCostsNoFrameAndIsNamed()
        {
            EditorHooks.CompileError = shader => shader.name == StandIn.BrokenShader ? "a type error" : null;
            foreach (string kernel in new[] { "gi_link_fragments", "gi_place_probes" })
            {
                using (Stage stage = UnderARedSky())
                {
                    StandIn.UnsupportedShader = kernel;
                    FallsBack(stage, kernel);
                }
                using (Stage stage = UnderARedSky())
                {
                    StandIn.BrokenShader = kernel;
                    FallsBack(stage, $"{kernel}.compute did not compile: a type error");
                }
            }
            EditorHooks.CompileError = null;
        }

        [Test]
        static void SoDoesATextureThatThereIsNoMemoryFor()
        {
            using Stage stage = UnderARedSky();
            StandIn.UnaffordableTexture = "diffuse";
            FallsBack(stage, "could not create the texture");
        }

        [Test]
        static void OpenGlIsRefusedAndVulkanNamed()
        {
            using Stage stage = UnderARedSky();
            SystemInfo.graphicsDeviceType = GraphicsDeviceType.OpenGLCore;
            FallsBack(stage, "Vulkan");
        }

        [Test]
        static void AProjectThatOnlyHasThePackageInstalledStartsWhateverFails()
        {
            using Stage stage = UnderARedSky();
            StandIn.UnsupportedShader = "brdf_bake_dfg";
            DefaultGlobals.Start();
            Assert.That(StandIn.Log.Count == 0);
        }

        [Test]
        static void HdrpIsLitBesideAnotherCustomPassAndHasItsOwnLightBackAfterAFailure()
        {
            using Stage stage = UnderARedSky();
            const int weapon = 1 << 8;
            (stage.UseHighDefinition().OtherPassesLayers, stage.Camera.cullingMask) = (weapon, ~weapon);
            Assert.That(HasVoxlight(stage.Render().Render()));
            StandIn.UnsupportedShader = "gi_place_probes";
            stage.Gi.Rebuild();
            FallsBack(stage, "gi_place_probes");
        }

        /// <summary>A transparent slab, and one whose G-buffer pass a build has stripped, each under the sky and then a roof.</summary>
        [Test]
        static void MaterialsThatAreInNoGBufferGetAProbe()
        {
            foreach ((bool isTransparent, bool inHighDefinition) in new[] { (true, false), (false, false), (true, true) })
            {
                using Stage stage = UnderARedSky();
                if (inHighDefinition) stage.UseHighDefinition();
                MeshRenderer slab = Stage.Box(new(0, 0.05f, 0), new(1, 0.1f, 1), Color.white);
                Shader standard = slab.sharedMaterial.shader;
                slab.sharedMaterial = isTransparent ? new Material(standard) { renderQueue = 3000 } : new Material(standard.Stripped());
                var own = new MaterialPropertyBlock();
                own.SetVector("_Wind", Vector3.one);
                slab.SetPropertyBlock(own);
                Color open = stage.Render().Render(5).At(new(0, 0.1f, 0));
                Assert.That(open is { r: > 0.8f and < 1.1f, b: 0 }, $"{open} is the red sky's");

                Stage.Box(new(0, 1.6f, 0), new(16, 0.2f, 16), Color.black);
                stage.Gi.Rebuild();
                Assert.That(stage.Render().Render(5).At(new(0, 0.1f, 0)).r < open.r / 3);
                slab.GetPropertyBlock(own, 0);
                Assert.That(own.isEmpty && slab.lightProbeUsage == LightProbeUsage.BlendProbes, "the renderer is left as it was");
            }
        }

        [Test]
        static void TheScenesOwnEnvironmentIsTheSky()
        {
            using Stage stage = UnderARedSky();
            (stage.Gi.Sky.Source, stage.Gi.Sky.Color, stage.Gi.DebugView) = (SkyOptions.Sources.Scene, Color.white, DebugView.Diffuse);
            var sun = new GameObject("sun").AddComponent<Light>();
            (sun.type, sun.transform.rotation) = (LightType.Directional, Quaternion.AngleAxis(50, Vector3.right));
            float Blue()
            {
                Time.realtimeSinceStartup += 1;
                return stage.Render(3).At(Vector3.zero).b;
            }
            Assert.Near(Blue(), RenderSettings.Zenith.b, 0.03);
            sun.transform.rotation = Quaternion.AngleAxis(-50, Vector3.right);
            Assert.That(Blue() < 0.03f, "the sky follows a sun that the scene does not name");

            // The probe is blurred once more than the skybox is.
            (RenderSettings.FailsToDrawSkybox, sun.transform.rotation) = (true, Quaternion.AngleAxis(50, Vector3.right));
            Assert.Near(Blue(), RenderSettings.Zenith.b, 0.15);
            (RenderSettings.ambientMode, RenderSettings.ambientSkyColor) = (AmbientMode.Flat, new Color(0, 0, 0.3f).gamma);
            Assert.Near(Blue(), 0.3, 0.02);
        }

        [Test]
        static void AStoredSceneOpensAsItWasEvenIfItGatheredFromTheGrid()
        {
            using Stage stage = UnderARedSky();
            stage.Render();
            stage.Gi.Settings.Gather = (VxGather)2;
            stage.Gi = StandIn.Reload(stage.Gi);
            Assert.That(HasVoxlight(stage.Render()) && stage.Gi.Settings is { Gather: VxGather.Rays, Quality: VxQuality.Low, WorldProbes: true });
        }
    }
}

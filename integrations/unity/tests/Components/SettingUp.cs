using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight
{
    /// <summary>The real one needs URP.</summary>
    public sealed class VoxlightGiFeature : ScriptableObject
    {
        public int OpaqueLayers = ~0;
    }
}

namespace Voxlight.Tests
{
    /// <summary>One button leaves nothing to do, and one undo brings it all back.</summary>
    static class SettingUp
    {
        const int Forward = 0, Deferred = 1;

        sealed class UniversalAsset : RenderPipelineAsset
        {
            public object[] m_RendererDataList = [];
        }

        sealed class RendererData : ScriptableObject
        {
            public int m_RenderingMode = Forward, m_OpaqueLayerMask = ~0;
            public bool m_AccurateGbufferNormals = true;
            public object[] m_RendererFeatures = [], m_RendererFeatureMap = [];
        }

        sealed class Renderer2DData : ScriptableObject;

        sealed class Decals : ScriptableObject;

        static void Check(RenderPipelineAsset pipeline, int steps, System.Action whenSetUp)
        {
            using var stage = new Stage();
            Object.DestroyImmediate(stage.Gi);
            GraphicsSettings.currentRenderPipeline = pipeline;
            Assert.That(ProjectSetup.Steps().Count() == steps, string.Join(" ", ProjectSetup.Steps().Select(step => step.Text)));
            ProjectSetup.Run();
            Assert.That(!ProjectSetup.Steps().Any() && VoxlightGi.Active != null);
            whenSetUp();
            Undo.PerformUndo();
            Assert.That(ProjectSetup.Steps().Count() == steps && VoxlightGi.Active == null && AssetDatabase.SubAssets.All(made => made == null));
        }

        [Test]
        static void TheBuiltInPipeline()
        {
            PlayerSettings.colorSpace = ColorSpace.Gamma;
            GraphicsSettings.SetShaderMode(BuiltinShaderType.DeferredShading, BuiltinShaderMode.Disabled);
            Check(null, 3, () => Assert.That(PlayerSettings.colorSpace == ColorSpace.Linear));
            PlayerSettings.colorSpace = ColorSpace.Linear;
            GraphicsSettings.SetShaderMode(BuiltinShaderType.DeferredShading, BuiltinShaderMode.UseBuiltin);
        }

        /// <summary>The deferred renderer's accurate normals would be all that a build kept.</summary>
        [Test]
        static void Urp()
        {
            var forward = new RendererData { m_OpaqueLayerMask = 5, m_RendererFeatures = [new Decals()], m_RendererFeatureMap = [0L] };
            var asset = new UniversalAsset { m_RendererDataList = [forward, new RendererData { m_RenderingMode = Deferred }, new Renderer2DData(), null] };
            Check(asset, 4, () =>
            {
                Assert.That(forward.m_RendererFeatures is [Decals, VoxlightGiFeature { OpaqueLayers: 5 }] && forward.m_RendererFeatureMap.Length == 2);
                var twin = (RendererData)asset.m_RendererDataList[4];
                Assert.That(twin is { m_RenderingMode: Deferred, m_AccurateGbufferNormals: false, m_RendererFeatures: [Decals, VoxlightGiFeature], m_RendererFeatureMap.Length: 2 });
                Assert.That(twin.m_RendererFeatures[0] != forward.m_RendererFeatures[0] && forward.m_RenderingMode == Forward);
            });
            Assert.That(asset.m_RendererDataList.Length == 4 && forward.m_RendererFeatures.Length == 1);
        }

        [Test]
        static void Hdrp()
        {
            var asset = new HDRenderPipelineAsset { m_RenderPipelineSettings_supportCustomPass = false, m_RenderPipelineSettings_supportedLitShaderMode = 1 };
            Check(asset, 4, () => Assert.That(VoxlightGi.Active.GetComponent<VoxlightGiPasses>() != null));
        }

        [Test]
        static void LightThatWouldCountTwiceIsNamedAndLeftToTheUser()
        {
            using var stage = new Stage();
            new GameObject("probe").AddComponent<ReflectionProbe>();
            (stage.Gi.Settings.Reflections, LightmapSettings.lightmaps) = (Reflections.Sharp, [new()]);
            Assert.That(ProjectSetup.Steps().ToList() is [{ Do: null } baked, { Do: null } probes] && baked.Text.Contains("lightmaps") && probes.Text.Contains("reflection probes"));
            LightmapSettings.lightmaps = [];
        }
    }
}

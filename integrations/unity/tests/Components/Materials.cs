using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight.Tests
{
    /// <summary>What is read from each pipeline's materials.</summary>
    static class Materials
    {
        static Material New(string shader) => new(Shader.Find(shader));

        static VxMaterial Native(Material material)
        {
            using var images = new ImageCache(1);
            return MaterialLook.Of(material).ToNative(images);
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

            look = MaterialLook.Of(new Material(Shader.Find("HDRP/Lit")) { renderQueue = 3000 });
            Assert.That(look is { Emits: false, AlphaMode: VxAlphaMode.Blend, DoubleSided: false, Transmission: 0 });
        }

        [Test]
        static void AGraphHasItsMainColourAndDoesNotGlow()
        {
            using var stage = new Stage();
            foreach (RenderPipelineAsset pipeline in new[] { new HDRenderPipelineAsset(), null })
            {
                GraphicsSettings.currentRenderPipeline = pipeline;
                Material graph = New("Shader Graphs/Bark");
                graph.SetTexture("_Pattern", Texture2D.whiteTexture);
                MaterialLook look = MaterialLook.Of(graph);
                Assert.That(!look.Emits);
                Assert.That(look.BaseColor == Color.red && look.BaseMap == Texture2D.whiteTexture);
            }
        }

        [Test]
        static void GlossComesFromNumbersOrFromAMapsMean()
        {
            Texture2D map = Texture2D.Of(2, 1, (x, _) => new Color(x, 0, 0, 0.5f));
            void Has(Material material, float metallic, float roughness)
            {
                VxMaterial native = Native(material);
                Assert.Near(native.Metallic, metallic, 0.002);
                Assert.Near(native.Roughness, roughness, 0.002);
                Assert.That(native.Specular == 1);
            }

            Material standard = New("Standard"), universal = New("Universal Render Pipeline/Lit"), highDefinition = New("HDRP/Lit");
            foreach (Material material in new[] { standard, universal, highDefinition })
            {
                material.SetFloat("_Metallic", 0.9f);
                Has(material, 0.9f, 0.5f);
                material.SetTexture(material == highDefinition ? "_MaskMap" : "_MetallicGlossMap", map);
            }
            Has(standard, 0.5f, 0.5f);
            Has(universal, 0.5f, 0.75f);
            highDefinition.SetFloat("_SmoothnessRemapMin", 0.6f);
            Has(highDefinition, 0.5f, 0.2f);
            universal.SetFloat("_WorkflowMode", 0);
            Has(universal, 0, 0.75f);
            Assert.That(Native(New("Unlit/Color")).Specular == 0);
            UnityEngine.Object.DestroyImmediate(map);
        }
    }
}

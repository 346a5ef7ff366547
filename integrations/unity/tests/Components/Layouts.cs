using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight.Tests
{
    /// <summary>URP's and HDRP's G-buffers, packed here as their shaders pack them, and lit as their adapters light them.</summary>
    static class Layouts
    {
        const float Metallic = 0.5f, Smoothness = 0.6f, Occlusion = 0.5f;
        static readonly Color Base = new(0.8f, 0.5f, 0.2f);
        static readonly Color F0 = Color.white * (0.04f * (1 - Metallic)) + Base * Metallic;

        /// <summary>A slope whose normal has three different parts, and lies in the folded half of the octahedron.</summary>
        static readonly Quaternion Tilt = Quaternion.AngleAxis(35, new(-1, 0, 0.4f));

        static Color[] Universal(Vector3 normal, int flags, Color specular, float smoothness) =>
            [Base with { a = flags / 255f }, specular with { a = Occlusion }, new(normal.x, normal.y, normal.z, smoothness)];

        static Color[] HighDefinition(Vector3 normal, Color first, Color third, int code) =>
            [first, Rasterizer.Octahedral(normal, 1 - Smoothness), third with { a = code / 255f }, new(2048, Occlusion, 1024, 0)];

        /// <summary>The light that the slope gains, and the normal and roughness that lighting was given.</summary>
        static (Color Light, Color Normal) Lit(Stage stage, GBufferLayout layout, Func<Vector3, Color[]> pack)
        {
            Camera camera = Camera.current = stage.Camera;
            RenderTexture target = camera.targetTexture;
            CameraLight light = VoxlightGi.LightFor(camera, 0);
            light.Begin(1, new(target.width, target.height));
            light.SetEye(0, camera.worldToCameraMatrix, Conventions.ClipFromView(camera.projectionMatrix));
            using var commands = new CommandBuffer();
            GBuffer surfaces = light.OwnGBuffer.Begin(commands, layout, target.descriptor, light.Viewport);
            Graphics.ExecuteCommandBuffer(commands);
            camera.DrawScene(_ => true, (_, normal) => [.. pack(normal), default]);

            commands.Clear();
            Drawing.Fill(target, default);
            light.Gather(commands, surfaces);
            light.AddLight(commands, target, target, unityFog: false);
            Graphics.ExecuteCommandBuffer(commands);
            return (stage.At(Vector3.zero), light.Eye(0).Normals.Pixels[stage.PixelOf(Vector3.zero)]);
        }

        static void Alike(Color found, Color expected, float within)
        {
            Color gap = found - expected;
            Assert.That(Math.Max(gap.maxColorComponent, (gap * -1).maxColorComponent) <= within, $"{found} is near {expected}");
        }

        [Test]
        static void OneMaterialIsLitAlikeInEveryPipeline()
        {
            using var stage = new Stage();
            stage.Gi.Settings.Reflections = Reflections.Blurred;
            Stage.Box(Vector3.zero, new(4, 0.02f, 4), Base).transform.rotation = Tilt;
            stage.Update(1);
            Color diffuse = Base * (0.96f * (1 - Metallic));
            (Color light, Color normal) = Lit(stage, GBufferLayout.BuiltIn, normal =>
                [diffuse with { a = Occlusion }, F0 with { a = Smoothness }, new Color(normal.x + 1, normal.y + 1, normal.z + 1, 2) / 2]);
            Vector3 up = Matrix4x4.Rotate(Tilt).MultiplyVector(Vector3.up);
            Alike(normal, new(up.x, up.y, up.z), 0.003f);
            Assert.That(up.z < 0);
            Alike(light, (diffuse + F0) * Occlusion, 0.02f);

            void Check(GBufferLayout layout, Func<Vector3, Color[]> pack, float exposure = 1)
            {
                (Color found, Color foundNormal) = Lit(stage, layout, pack);
                Alike(found / exposure, light, 0.015f);
                Alike(foundNormal, normal, 0.003f);
                Assert.Near(foundNormal.a, 1 - Smoothness, 0.005);
            }
            var reflectivity = new Color(1 - 0.96f * (1 - Metallic), 0, 0);
            Check(GBufferLayout.Universal, normal => Universal(normal, 1, reflectivity, Smoothness));
            Check(GBufferLayout.UniversalOctahedral, normal => [.. Universal(normal, 0, reflectivity, 0)[..2], Rasterizer.Octahedral(normal, Smoothness)]);

            const int anisotropic = 4, coat = 1;
            Shader.Globals[ShaderIds.CameraExposure] = Texture2D.Of(1, 1, (_, _) => new Color(0.25f, 0, 0));
            var packedMetallic = new Color(0, 0, MathF.Round(31 * Metallic) / 255);
            Check(GBufferLayout.HighDefinition14, normal => HighDefinition(normal, diffuse, F0.gamma, coat), 0.25f);
            Check(GBufferLayout.HighDefinition17, normal => HighDefinition(normal, diffuse, F0.gamma, coat << 5), 0.25f);
            Check(GBufferLayout.HighDefinition14, normal => HighDefinition(normal, Base, packedMetallic, anisotropic << 5), 0.25f);
            Check(GBufferLayout.HighDefinition17, normal => HighDefinition(normal, Base, packedMetallic, anisotropic), 0.25f);
        }

        [Test]
        static void UrpsKindsOfMaterialAreToldApart()
        {
            using var stage = new Stage();
            stage.Gi.Settings.Reflections = Reflections.Blurred;
            Stage.Floor(Base);
            stage.Update(1);
            stage.Look(new(0, 3, -0.5f), 80);
            Color Light(int flags, Color specular, float smoothness) => Lit(stage, GBufferLayout.Universal, normal => Universal(normal, flags, specular, smoothness)).Light / Occlusion;
            const int highlightsOff = 2, specularSetup = 8;
            Alike(Light(0, default, 0), default, 0);
            Alike(Light(0, default, 1), Base, 0.02f);
            Alike(Light(0, Color.grey, 0.5f), Base, 0.02f);
            Alike(Light(highlightsOff, default, 0), Base, 0.02f);
            Alike(Light(specularSetup, Color.grey, 0.9f), Base * 0.5f + Color.grey, 0.02f);
        }
    }
}

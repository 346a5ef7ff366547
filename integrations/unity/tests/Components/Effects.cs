using System;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight.Tests
{
    /// <summary>What the component gives beside indirect light. The stand-in's own surfaces take no direct light.</summary>
    static class Effects
    {
        /// <summary>Runs statements that set `result`, with the package's nodes at hand.</summary>
        static Func<Vector3, Color> Node(string statements)
        {
            var shader = new ComputeShader("node", $$"""
                #pragma kernel Node HAND_WRITTEN
                #include "ShaderGraph.hlsl"
                #include "ShaderGraphVoxels.hlsl"
                RWStructuredBuffer<float4> results;
                float4 at;
                [numthreads(1, 1, 1)]
                void Node() { float4 result; {{statements}} results[0] = result; }
                """);
            return point =>
            {
                using var results = new GraphicsBuffer(GraphicsBuffer.Target.Structured, 1, 16);
                using var commands = new CommandBuffer();
                commands.SetComputeVectorParam(shader, Shader.PropertyToID("at"), point);
                commands.SetComputeBufferParam(shader, 0, Shader.PropertyToID("results"), results);
                commands.DispatchCompute(shader, 0, 1, 1, 1);
                Graphics.ExecuteCommandBuffer(commands);
                var values = new float[4];
                results.GetData(values);
                return new Color(values[0], values[1], values[2], values[3]);
            };
        }

        [Test]
        static void VoxelTexturesFollowTheSceneAndGoWhenTheyAreOff()
        {
            using var stage = new Stage();
            Stage.Floor(new Color(0.8f, 0.4f, 0.2f));
            MeshRenderer box = Stage.Box(new(1.5f, 1, 0), Vector3.one, Color.blue);
            stage.Update(2);
            int without = StandIn.LiveResources;
            (stage.Gi.VoxelTextureOptions.Resolution, stage.Gi.VoxelTextureOptions.Size, stage.Gi.VoxelTextureOptions.Centre) = (32, 4, stage.Gi.transform);
            stage.Update(1);
            var nearest = Node("float3 albedo, normal; float away, inside; VoxlightNearest_float(at.xyz, albedo, normal, away, inside); result = float4(albedo.r, normal.y, away, inside);");
            Color overFloor = nearest(new(-1, 0.6f, 0)), byBox = nearest(new(0.6f, 1, 0));
            Assert.That(overFloor is { r: > 0.75f and < 0.85f, g: > 0.95f, b: > 0.55f and < 0.65f, a: 1 }, $"{overFloor} is the floor's");
            Assert.That(byBox is { r: < 0.1f, g: > -0.1f and < 0.1f, b: > 0.35f and < 0.45f }, $"{byBox} is the box's side");
            Assert.That(nearest(new(0, 9, 0)).a == 0 && stage.Gi.VoxelTextures.Bounds.size.x is >= 4 and < 8);

            box.enabled = false;
            stage.Update(2);
            Assert.Near(nearest(new(0.6f, 1, 0)).b, 1, 0.05);
            stage.Gi.VoxelTextureOptions.Resolution = 0;
            stage.Update(2);
            Assert.That(stage.Gi.VoxelTextures == null && StandIn.LiveResources <= without && StandIn.Log.Count == 0);
        }

        [Test]
        static void FogBeforeAPointGrowsWithItsDistance()
        {
            var before = Node("float3 scattered; float through; VoxlightFogBefore_float(at.xyz, scattered, through); result = float4(scattered, through);");
            foreach ((bool orthographic, double away) in new[] { (false, Math.Sqrt(5)), (true, 2) })
            {
                using var stage = new Stage();
                stage.Look(new(0, 0, -3), 0);
                Stage.Box(new(0, 0, 2), new(9, 9, 0.2f), Color.white);
                FogSettings fog = stage.Gi.Effects.Fog;
                (fog.Shape, fog.Density, fog.Reach, fog.Indirect, stage.Camera.orthographic) = (VxFogShape.Uniform, 0.3f, 6, false, orthographic);
                stage.Render();
                Assert.That(before(new(1, 0, -1)).a == 1);
                fog.AtAnyDepth = true;
                stage.Render();
                Assert.Near(before(new(1, 0, -1)).a, Math.Exp(-0.3 * away), 0.01);
            }
        }

        [Test]
        static void ASunsSoftShadowFallsOnLitMaterialsAndUnityGetsItsLightBack()
        {
            foreach (bool isHighDefinition in new[] { false, true })
            {
                using var stage = new Stage();
                if (isHighDefinition) stage.UseHighDefinition();
                (stage.Gi.Strength, stage.Gi.Settings.Quality) = (0, VxQuality.Balanced);
                stage.Look(new(0, 1.2f, -2.5f), 25);
                Stage.Floor(new Color(0.5f, 0.5f, 0.5f));
                Stage.Box(new(-2, 2, 0), new(4, 0.2f, 8), Color.black);
                var sun = new GameObject("sun").AddComponent<Light>();
                var lobes = sun.gameObject.AddComponent<HDAdditionalLightData>();
                (sun.type, sun.bounceIntensity, sun.transform.rotation) = (LightType.Directional, 0, Quaternion.AngleAxis(90, Vector3.right));
                sun.intensity = isHighDefinition ? Mathf.PI : 1;
                bool UnityShades() => sun.intensity > 0 && lobes.affectDiffuse && lobes.affectSpecular;
                bool didShade = false;
                stage.Camera.AfterEvent = _ => didShade = UnityShades();

                stage.Gi.Effects.SoftShadows = [default, new SoftShadow { Light = sun, Radius = 15 }];
                Assert.That(stage.Render().Render().At(Vector3.right).g < 1e-4f && didShade);
                stage.Gi.Effects.SoftShadows[1].OnLitMaterials = true;
                float open = stage.Render().At(Vector3.right).g;
                Assert.That(!didShade && UnityShades());
                Assert.Near(open, 0.5, 0.04);
                Assert.That(stage.At(-Vector3.right).g < 0.02f * open && stage.At(Vector3.zero).g / open is > 0.2f and < 0.8f, "the plate's edge casts a penumbra");
            }
        }

        [Test]
        static void AShadowedLampKeepsThePipelinesFalloffAndItsCone()
        {
            // Two metres up, with a range of four.
            foreach ((bool isHighDefinition, double falloff) in new[] { (false, 1 / (1 + 25 * 0.25)), (true, Math.Pow(1 - 0.0625, 2) / 4 / Math.PI) })
            {
                using var stage = new Stage();
                if (isHighDefinition) stage.UseHighDefinition();
                stage.Gi.Strength = 0;
                stage.Look(new(0, 2, -2), 45);
                Stage.Floor(Color.white);
                var lamp = new GameObject("lamp").AddComponent<Light>();
                (lamp.range, lamp.spotAngle, lamp.transform.position, lamp.transform.rotation) = (4, 40, 2 * Vector3.up, Quaternion.AngleAxis(90, Vector3.right));
                stage.Gi.Effects.SoftShadows = [new SoftShadow { Light = lamp, Radius = 0.1f, OnLitMaterials = true }];
                Assert.Near(stage.Render().Render().At(Vector3.zero).g / falloff, 1, 0.06);
                Assert.That(stage.At(1.2f * Vector3.right).g > 0.4f * falloff);
                lamp.type = LightType.Spot;
                Assert.That(stage.Render().At(Vector3.zero).g > 0.8f * falloff && stage.At(1.2f * Vector3.right).g < 1e-4f);
            }
        }
    }
}

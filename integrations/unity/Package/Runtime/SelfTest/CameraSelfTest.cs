using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// Renders a white floor with a green wall on its left, in the pipeline's own lit material, and looks at what
    /// voxlight adds under a sky. A picture that is upside down, mirrored or unlit fails.
    /// </summary>
    sealed class CameraSelfTest : IDisposable
    {
        const int Side = 64, Patch = 4, Frames = 12;

        readonly TestBench bench;
        readonly VoxlightGi gi;

        CameraSelfTest(RenderingPath path, int samples)
        {
            bench = new TestBench(Side, samples, new Vector3(0, 1.5f, -3));
            bench.Camera.renderingPath = path;
            Box(Color.white, new Vector3(0, -0.1f, 0), new Vector3(6, 0.2f, 6));
            // It is lower than the camera, so a floor that is mirrored upward would not see it.
            Box(Color.green, new Vector3(-1.6f, 0.7f, 0), new Vector3(0.2f, 1.4f, 6));
            gi = bench.Root.AddComponent<VoxlightGi>();
            (gi.Settings.FixedVolume, gi.Settings.Volume) = (true, new Bounds(TestBench.Place, 10 * Vector3.one));
            (gi.Layers, gi.Focus, gi.Settings.Quality) = (1 << TestBench.Layer, bench.Camera.transform, VxQuality.Fast);
            gi.LateUpdate();
            gi.Track(bench.Root);
        }

        /// <summary>Under a white sky.</summary>
        public static Outcome Light(RenderingPath path, int samples)
        {
            using var test = new CameraSelfTest(path, samples);
            var (near, far, sky) = test.Gains(SkyOptions.Sources.Color);
            if (test.Obstacle is Outcome obstacle) return obstacle;
            if (samples > 1 && test.gi.World.LightFor(test.bench.Camera, 0, test.gi).Samples == 1) return Outcome.Skipped("the pipeline's settings have no MSAA");
            return !(far.g >= 0.05f) ? Outcome.Failed($"the floor gained no light ({far.g:F3})")
                : !(Mathf.Abs(sky.g) < 0.1f * far.g) ? Outcome.Failed("the sky gained light, so the picture may be upside down")
                : !(near.r / near.g < 0.9f * far.r / far.g) ? Outcome.Failed($"the floor is no greener by the green wall: it gained {near} there, and {far} in the open")
                : Outcome.Of(true, $"the open floor gained {far.g:F2}, and by the green wall red is {near.r / near.g:P0} of green");
        }

        /// <summary>Under the open scene's own sky.</summary>
        public static Outcome Skybox()
        {
            if (Pipeline.Kind != PipelineKind.HighDefinition && SkyFollower.Skybox == null) return Outcome.Skipped("the open scene is not lit by a skybox");
            using var test = new CameraSelfTest(RenderingPath.Forward, 1);
            Color floor = test.Gains(SkyOptions.Sources.Scene).far;
            if (test.Obstacle is Outcome obstacle) return obstacle;
            return test.gi.World.Sky.CannotDrawSkybox ? Outcome.Failed("Unity would not draw the skybox into a cubemap, so its ambient probe stands in")
                : Outcome.Of(floor.maxColorComponent > 0, floor.maxColorComponent > 0 ? $"the open floor gained {floor}" : "the floor gained no light, which is right only if the sky is black");
        }

        Outcome? Obstacle =>
            gi.Problem != null ? Outcome.Failed(gi.Problem)
            : !gi.HasAdapter ? Outcome.Skipped("nothing asked for light. Choose Window > voxlight > Set Up Project first")
            : (Outcome?)null;

        /// <summary>Over a black sky: by the wall, in the open, and where there is nothing.</summary>
        (Color near, Color far, Color sky) Gains(SkyOptions.Sources source)
        {
            Color[] without = Render(SkyOptions.Sources.Color, Color.black, 1), with = Render(source, Color.white, Frames);
            Color Gain(int x, int y) => Mean(with, x, y) - Mean(without, x, y);
            return (Gain(12, 8), Gain(52, 8), Gain(52, 52));
        }

        /// <summary>Of the patch whose lower left pixel this is.</summary>
        static Color Mean(Color[] picture, int x, int y)
        {
            Color sum = Color.clear;
            for (int pixel = 0; pixel < Patch * Patch; pixel++) sum += picture[(y + pixel / Patch) * Side + x + pixel % Patch];
            return sum / (Patch * Patch);
        }

        Color[] Render(SkyOptions.Sources source, Color sky, int frames)
        {
            (gi.Sky.Source, gi.Sky.Color) = (source, sky);
            gi.World?.Sky.Hurry();
            gi.LateUpdate();
            // A scriptable pipeline is known to light a camera only once it has, and HDRP's sky is read as it does.
            if (Pipeline.Kind != PipelineKind.BuiltIn) bench.Camera.Render();
            AsyncGPUReadback.WaitAllRequests();
            for (int frame = 0; frame < frames; frame++) gi.LateUpdate();
            return bench.Render();
        }

        void Box(Color color, Vector3 centre, Vector3 size)
        {
            RenderPipelineAsset pipeline = GraphicsSettings.currentRenderPipeline;
            Material material = bench.Keep(pipeline != null ? new Material(pipeline.defaultMaterial) : new Material(Shader.Find("Standard")));
            material.color = color;
            GameObject box = bench.Add(GameObject.CreatePrimitive(PrimitiveType.Cube), centre);
            box.transform.localScale = size;
            box.GetComponent<Renderer>().sharedMaterial = material;
        }

        public void Dispose() => bench.Dispose();
    }
}

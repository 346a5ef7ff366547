using System;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Voxlight
{
    /// <summary>
    /// Renders a white floor with a green wall on its left, in the pipeline's own lit material, and looks at what
    /// voxlight adds under a white sky. A picture that is upside down, mirrored or unlit fails.
    /// </summary>
    sealed class CameraSelfTest : IDisposable
    {
        const int Layer = 31, Side = 64, Patch = 4, Frames = 12;

        /// <summary>Well away from the scene's lamps and volumes.</summary>
        static readonly Vector3 Place = new Vector3(0, -500, 0);

        readonly GameObject root = Hidden(new GameObject("voxlight self-test"));
        readonly Material white = Lit(Color.white), green = Lit(Color.green);
        readonly RenderTexture target;
        readonly Camera camera;
        readonly VoxlightGi gi;

        CameraSelfTest(RenderingPath path, int samples)
        {
            Box(white, new Vector3(0, -0.1f, 0), new Vector3(6, 0.2f, 6));
            // It is lower than the camera, so a floor that is mirrored upward would not see it.
            Box(green, new Vector3(-1.6f, 0.7f, 0), new Vector3(0.2f, 1.4f, 6));
            target = new RenderTexture(Side, Side, 24, RenderTextureFormat.ARGBHalf) { antiAliasing = samples };
            camera = Child(new GameObject("camera"), new Vector3(0, 1.5f, -3)).AddComponent<Camera>();
            (camera.enabled, camera.cullingMask, camera.renderingPath, camera.targetTexture) = (false, 1 << Layer, path, target);
            (camera.clearFlags, camera.backgroundColor, camera.fieldOfView) = (CameraClearFlags.SolidColor, Color.black, 90);
            gi = root.AddComponent<VoxlightGi>();
            (gi.Settings.FixedVolume, gi.Settings.Volume) = (true, new Bounds(Place, 10 * Vector3.one));
            (gi.Layers, gi.Focus, gi.Settings.Quality, gi.Sky.Source) = (1 << Layer, camera.transform, VxQuality.Fast, SkyOptions.Sources.Color);
        }

        public static bool Run(RenderingPath path, int samples, out string report)
        {
            using var test = new CameraSelfTest(path, samples);
            return test.Judge(out report);
        }

        bool Judge(out string report)
        {
            gi.LateUpdate();
            gi.Track(root);
            Color near = Color.clear, far = Color.clear, sky = Color.clear;
            // HDRP's exposure may be set for daylight in lux.
            for (float radiance = 1; radiance <= 1e4f && far.g < 0.05f; radiance *= 100)
            {
                gi.Sky.Color = radiance * Color.white;
                Color[] without = Render(false, 1), with = Render(true, Frames);
                Color Gain(int x, int y) => Mean(with, x, y) - Mean(without, x, y);
                (near, far, sky) = (Gain(12, 8), Gain(52, 8), Gain(52, 52));
            }
            report = gi.Problem
                ?? (!gi.HasAdapter ? "nothing asked for light. " + VoxlightGi.HowToAddAdapter
                    : !(far.g >= 0.05f) ? $"the floor gained no light ({far.g:F3})"
                    : !(Mathf.Abs(sky.g) < 0.1f * far.g) ? "the sky gained light, so the picture may be upside down"
                    : !(near.r / near.g < 0.9f * far.r / far.g) ? $"the floor is no greener by the green wall: it gained {near} there, and {far} in the open"
                    : null);
            if (report != null) return false;
            report = $"the open floor gained {far.g:F2}, and by the green wall red is {near.r / near.g:P0} of green";
            return true;
        }

        /// <summary>Of the patch whose lower left pixel this is.</summary>
        static Color Mean(Color[] picture, int x, int y)
        {
            Color sum = Color.clear;
            for (int pixel = 0; pixel < Patch * Patch; pixel++) sum += picture[(y + pixel / Patch) * Side + x + pixel % Patch];
            return sum / (Patch * Patch);
        }

        Color[] Render(bool lit, int frames)
        {
            gi.LightMaterials = lit;
            for (int frame = 0; frame < frames; frame++) gi.LateUpdate();
            camera.Render();
            return ImageCache.Draw(target, Side, Side, RenderTextureFormat.ARGBHalf, TextureFormat.RGBAHalf, copy => copy.GetPixels());
        }

        static GameObject Hidden(GameObject made)
        {
            (made.hideFlags, made.layer) = (HideFlags.HideAndDontSave, Layer);
            return made;
        }

        GameObject Child(GameObject made, Vector3 offset)
        {
            Hidden(made).transform.SetParent(root.transform, false);
            made.transform.position = Place + offset;
            return made;
        }

        void Box(Material material, Vector3 centre, Vector3 size)
        {
            GameObject box = Child(GameObject.CreatePrimitive(PrimitiveType.Cube), centre);
            box.transform.localScale = size;
            box.GetComponent<Renderer>().sharedMaterial = material;
        }

        static Material Lit(Color color)
        {
            RenderPipelineAsset pipeline = GraphicsSettings.currentRenderPipeline;
            Material material = pipeline != null ? new Material(pipeline.defaultMaterial) : new Material(Shader.Find("Standard"));
            material.color = color;
            return material;
        }

        public void Dispose()
        {
            Object.DestroyImmediate(root);
            Object.DestroyImmediate(white);
            Object.DestroyImmediate(green);
            Object.DestroyImmediate(target);
        }
    }
}

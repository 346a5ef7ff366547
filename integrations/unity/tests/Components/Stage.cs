using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight.Tests
{
    /// <summary>A scene with the real component in it: a white sky, and a camera that looks down at the origin.</summary>
    sealed class Stage : IDisposable
    {
        public const int Side = 32;

        public VoxlightGi Gi = new GameObject("gi").AddComponent<VoxlightGi>();
        public readonly Camera Camera = new GameObject("camera").AddComponent<Camera>();

        public Stage(int samples = 1, int eyes = 1)
        {
            Camera.targetTexture = new RenderTexture(new RenderTextureDescriptor(Side, Side, GraphicsFormat.R32G32B32A32_SFloat, 0)
            {
                msaaSamples = samples,
                volumeDepth = eyes,
                dimension = eyes == 2 ? TextureDimension.Tex2DArray : TextureDimension.Tex2D,
            });
            Look(new(0, 1, -2.5f), 20);
            (Gi.Settings.Quality, Gi.Settings.VoxelSize, Gi.Settings.Reflections) = (VxQuality.Fast, 0.125f, Reflections.Off);
            (Gi.Sky.Source, Gi.Focus) = (SkyOptions.Sources.Color, Camera.transform);
        }

        /// <summary>Along +z, tilted down by some degrees.</summary>
        public void Look(Vector3 from, float tilt) => (Camera.transform.position, Camera.transform.rotation) = (from, Quaternion.AngleAxis(tilt, Vector3.right));

        public static Material Standard(Color linear) => new(Shader.Find(Pipeline.Kind == PipelineKind.HighDefinition ? "HDRP/Lit" : "Standard")) { color = linear.gamma };

        public static MeshRenderer Box(Vector3 centre, Vector3 size, Color linear)
        {
            var box = GameObject.CreatePrimitive(PrimitiveType.Cube).GetComponent<MeshRenderer>();
            (box.transform.position, box.transform.localScale, box.sharedMaterial) = (centre, size, Standard(linear));
            return box;
        }

        public static MeshRenderer Floor(Color linear) => Box(new(0, -0.1f, 0), new(8, 0.2f, 8), linear);

        public void Update(int frames)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                Gi.LateUpdate();
                Gi.GetComponent<VoxlightGiPasses>()?.Send("LateUpdate");
                Time.realtimeSinceStartup += 0.02f;
                StandIn.EndFrame();
            }
        }

        /// <summary>Lets the voxels catch up, and then draws once.</summary>
        public Stage Render(int frames = 1)
        {
            Update(frames);
            Draw();
            Assert.That(StandIn.Log.Count == 0, "nothing is logged: " + string.Join("; ", StandIn.Log));
            return this;
        }

        /// <summary>Draws once, in whichever pipeline has been chosen.</summary>
        public Stage Draw()
        {
            if (GraphicsSettings.currentRenderPipeline is HDRenderPipelineAsset pipeline) pipeline.Render(Camera);
            else Camera.Render();
            return this;
        }

        /// <summary>Converts the materials too.</summary>
        public HDRenderPipelineAsset UseHighDefinition()
        {
            var pipeline = new HDRenderPipelineAsset();
            GraphicsSettings.currentRenderPipeline = pipeline;
            Gi.gameObject.AddComponent<VoxlightGiPasses>();
            foreach (Renderer renderer in Resources.FindObjectsOfTypeAll<Renderer>()) renderer.sharedMaterial = Standard(renderer.sharedMaterial.color.linear);
            return pipeline;
        }

        /// <summary>The pixel that shows a point.</summary>
        public int PixelOf(Vector3 point, int eye = 0)
        {
            (Matrix4x4 view, Matrix4x4 projection) = Camera.EyeMatrices(eye);
            Vector3 place = (projection * view).MultiplyPoint(point);
            return (int)((place.y + 1) / 2 * Side) * Side + (int)((place.x + 1) / 2 * Side);
        }

        public Color At(Vector3 point, int eye = 0) => Camera.targetTexture.Resolved[eye * Side * Side + PixelOf(point, eye)];

        public void Dispose()
        {
            UnityEngine.Object.DestroyImmediate(Camera.targetTexture);
            StandIn.EmptyScene();
            DefaultGlobals.Release();
            Shader.Globals.Clear();
            RenderSettings.Reset();
            (SystemInfo.usesReversedZBuffer, SystemInfo.graphicsDeviceType, Application.isPlaying) = (true, GraphicsDeviceType.Direct3D12, false);
            (StandIn.DropCommands, StandIn.BrokenShader, StandIn.UnsupportedShader, StandIn.UnaffordableTexture) = (false, null, null, null);
            (GraphicsSettings.currentRenderPipeline, QualitySettings.activeColorSpace) = (null, ColorSpace.Linear);
        }
    }
}

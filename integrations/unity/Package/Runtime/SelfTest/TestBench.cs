using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Voxlight
{
    /// <summary>A camera that draws only when asked, and whatever is put before it. None of it is shown or saved.</summary>
    sealed class TestBench : IDisposable
    {
        public const int Layer = 31;

        /// <summary>Well away from the scene's lamps and volumes.</summary>
        public static readonly Vector3 Place = new Vector3(0, -500, 0);

        readonly List<Object> made = new List<Object>();

        public readonly GameObject Root;
        public readonly Camera Camera;

        public TestBench(int side, int samples, Vector3 eye)
        {
            Root = Keep(new GameObject("voxlight self-test"));
            Camera = Add(new GameObject("camera"), eye).AddComponent<Camera>();
            Camera.targetTexture = Keep(new RenderTexture(side, side, 24, RenderTextureFormat.ARGBHalf) { antiAliasing = samples });
            (Camera.enabled, Camera.cullingMask, Camera.fieldOfView) = (false, 1 << Layer, 90);
            (Camera.clearFlags, Camera.backgroundColor, Camera.renderingPath) = (CameraClearFlags.SolidColor, Color.black, RenderingPath.Forward);
            if (Pipeline.Kind == PipelineKind.HighDefinition) Pipeline.MakePlain?.Invoke(Camera);
        }

        /// <summary>Has it destroyed with the bench.</summary>
        public T Keep<T>(T asset) where T : Object
        {
            asset.hideFlags = HideFlags.HideAndDontSave;
            made.Add(asset);
            return asset;
        }

        public GameObject Add(GameObject child, Vector3 offset)
        {
            (child.hideFlags, child.layer) = (HideFlags.HideAndDontSave, Layer);
            child.transform.SetParent(Root.transform, false);
            child.transform.position = Place + offset;
            return child;
        }

        /// <summary>Draws a frame, and waits for its linear pixels.</summary>
        public Color[] Render()
        {
            Camera.Render();
            return ImageCache.ReadLinear(Camera.targetTexture, Camera.targetTexture.width, Camera.targetTexture.height);
        }

        public void Dispose() => made.ForEach(Object.DestroyImmediate);
    }
}

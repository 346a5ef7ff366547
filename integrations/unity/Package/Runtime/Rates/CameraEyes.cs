using UnityEngine;

namespace Voxlight
{
    /// <summary>
    /// A camera's eye or eyes, as rates need them. One rate image serves every slice of a target, so
    /// each eye has the whole picture, and a tile takes the finer of their rates.
    /// </summary>
    sealed class CameraEyes
    {
        public readonly VxEye[] Eyes = new VxEye[2];
        /// <summary>For drawing into a render texture.</summary>
        public readonly Matrix4x4[] GpuClipFromWorld = new Matrix4x4[2];
        Matrix4x4 clipFromWorld = Matrix4x4.identity;

        public int Count { get; private set; }
        public Matrix4x4 EarlierClipFromClip { get; private set; }

        /// <summary>The gaze is in the axes of the camera's transform.</summary>
        public void Update(Camera camera, Vector2Int size, VxGaze gaze)
        {
            Count = camera.stereoEnabled ? 2 : 1;
            var worldGaze = camera.transform.TransformDirection(gaze.Direction);
            var earlier = clipFromWorld;
            for (var eye = 0; eye < Count; eye++)
            {
                var view = Count == 2 ? camera.GetStereoViewMatrix((Camera.StereoscopicEye)eye) : camera.worldToCameraMatrix;
                var projection = Count == 2 ? camera.GetStereoProjectionMatrix((Camera.StereoscopicEye)eye) : camera.projectionMatrix;
                var clipFromView = Conventions.ClipFromView(projection);
                gaze.Direction = Conventions.GazeInView(worldGaze, view);
                Eyes[eye] = new VxEye { Width = (uint)size.x, Height = (uint)size.y, ClipFromView = clipFromView, Gaze = gaze };
                GpuClipFromWorld[eye] = GL.GetGPUProjectionMatrix(projection, true) * view;
                clipFromWorld = clipFromView * view;
            }
            EarlierClipFromClip = earlier * clipFromWorld.inverse;
        }
    }
}

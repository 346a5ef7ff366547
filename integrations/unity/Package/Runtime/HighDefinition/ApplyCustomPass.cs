using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight
{
    /// <summary>Adds the gathered light and fog, and reads HDRP's sky.</summary>
    [HideInInspector]
    sealed class ApplyCustomPass : CustomPass
    {
        internal GatherCustomPass Gather;

        protected override void Execute(CustomPassContext context)
        {
            CameraLight light = Gather?.Light;
            if (light == null) return;
            Gather.Light = null;
            if (light.AwaitsMotion) light.GatherWithMotion(context.cmd, MotionOf(context));
            // The G-buffer was drawn against the finished depth, so no depth is bound to test again.
            RTHandle color = context.cameraColorBuffer;
            light.AddLight(context.cmd, color, color, unityFog: false);
            light.Remember(context.cmd, color, color.rt.bindTextureMS);
            light.AddFog(context.cmd, color, color);
            light.World.Sky.FollowHighDefinition(context.cmd);
        }

        static MotionSource? MotionOf(in CustomPassContext context)
        {
            RTHandle vectors = context.cameraMotionVectorsBuffer;
            if (!context.hdCamera.frameSettings.IsEnabled(FrameSettingsField.MotionVectors) || vectors == null || vectors.rt == null) return null;
            return new MotionSource { Texture = (RenderTargetIdentifier)vectors, IsArray = vectors.rt.dimension == TextureDimension.Tex2DArray };
        }
    }
}

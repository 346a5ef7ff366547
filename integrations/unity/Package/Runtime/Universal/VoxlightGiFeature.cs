using UnityEngine;
using UnityEngine.Rendering.Universal;

namespace Voxlight
{
    /// <summary>Brings the light of the scene's <see cref="VoxlightGi"/> to a URP renderer, forward or deferred.</summary>
    [DisallowMultipleRendererFeature("voxlight GI")]
    public sealed class VoxlightGiFeature : ScriptableRendererFeature
    {
        [Tooltip("Make this the renderer's own Opaque Layer Mask, together with the Drawn Layers of voxlight Shading Rates.")]
        public LayerMask OpaqueLayers = ~0;

        GatherPass gather;
        ApplyPass apply;

        public override void Create()
        {
            gather = new GatherPass();
            apply = new ApplyPass(gather);
        }

        public override void AddRenderPasses(ScriptableRenderer renderer, ref RenderingData renderingData)
        {
            ref CameraData camera = ref renderingData.cameraData;
            if (camera.renderType != CameraRenderType.Base) return;
            gather.Light = VoxlightGi.LightFor(camera.camera, camera.xr.multipassId);
            if (gather.Light == null) return;
            gather.Layers = OpaqueLayers;
            apply.Schedule(VoxlightGi.Active.UseMotionVectors);
            renderer.EnqueuePass(gather);
            renderer.EnqueuePass(apply);
        }
    }
}

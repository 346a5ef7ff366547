using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;
using UnityEngine.Rendering.RendererUtils;

namespace Voxlight
{
    /// <summary>Draws the camera's surfaces and gathers their light. HDRP lends its own G-buffer to no custom pass.</summary>
    [HideInInspector]
    sealed class GatherCustomPass : CustomPass
    {
#if UNITY_6000_0_OR_NEWER
        const GBufferLayout Layout = GBufferLayout.HighDefinition17;
#else
        const GBufferLayout Layout = GBufferLayout.HighDefinition14;
#endif

        /// <summary>What lights the camera that is rendering, or null.</summary>
        internal CameraLight Light;

        protected override void Execute(CustomPassContext context)
        {
            HDCamera view = context.hdCamera;
            Camera camera = view.camera;
            int pass = view == HDCamera.GetOrCreate(camera) ? 0 : 1;
            Light = VoxlightGi.LightFor(camera, pass);
            if (Light == null) return;

            RenderTexture depth = context.cameraDepthBuffer.rt;
            Light.Begin(camera.stereoEnabled ? depth.volumeDepth : 1, new Vector2Int(view.actualWidth, view.actualHeight));
            SetEyes(view);

            // Lit's G-buffer pass leaves cut-outs to the depth test. The context's other culling results may hold
            // only the layers of other custom passes.
            var renderers = new RendererListDesc(new ShaderTagId("GBuffer"), context.cameraCullingResults, camera)
            {
                renderQueueRange = RenderQueueRange.opaque,
                sortingCriteria = SortingCriteria.CommonOpaque,
                stateBlock = new RenderStateBlock(RenderStateMask.Depth | RenderStateMask.Stencil)
                {
                    depthState = new DepthState(false, CompareFunction.Equal),
                    stencilState = new StencilState(false),
                },
            };
            GBuffer surfaces = Light.OwnGBuffer.Begin(context.cmd, Layout, depth.descriptor, Light.Viewport, depth);
            context.cmd.DrawRendererList(context.renderContext.CreateRendererList(renderers));
            Light.Gather(context.cmd, surfaces);
        }

        /// <summary>HDRP shows only its main view, whose matrix has no translation. Each eye takes that view's jitter.</summary>
        void SetEyes(HDCamera view)
        {
            ref HDCamera.ViewConstants main = ref view.mainViewConstants;
            if (Light.Eyes == 1)
            {
                Matrix4x4 turn = main.viewMatrix;
                turn.SetColumn(3, new Vector4(0, 0, 0, 1));
                Light.SetEye(0, turn * Matrix4x4.Translate(-main.worldSpaceCameraPos), main.projMatrix);
                return;
            }
            for (int index = 0; index < Light.Eyes; index++)
            {
                var eye = (Camera.StereoscopicEye)index;
                Matrix4x4 projection = view.camera.GetStereoProjectionMatrix(eye);
                projection.m02 += 2 * view.taaJitter.z;
                projection.m12 += 2 * view.taaJitter.w;
                Light.SetEye(index, view.camera.GetStereoViewMatrix(eye), Conventions.ClipFromView(projection));
            }
        }
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// Turns off the light that voxlight replaces while a camera that it lights is rendering, and only then. So the scene's
    /// settings stay as they are, and whatever voxlight does not light has them. HDRP has a volume for its environment.
    /// </summary>
    sealed class EnvironmentSwitch : IDisposable
    {
        readonly VoxlightGi owner;

        /// <summary>One camera may render within another.</summary>
        readonly List<(Camera camera, bool isOff)> rendering = new List<(Camera, bool)>();

        /// <summary>Cameras whose last frame got no light, such as those on a renderer without the feature.</summary>
        readonly List<Camera> passedOver = new List<Camera>();
        (float ambient, float reflections, Color sky, Color equator, Color ground)? kept;
        World borrower;

        public EnvironmentSwitch(VoxlightGi owner)
        {
            this.owner = owner;
            Camera.onPreCull += Begin;
            Camera.onPostRender += End;
            RenderPipelineManager.beginCameraRendering += Begin;
            RenderPipelineManager.endCameraRendering += End;
            RenderPipelineManager.beginContextRendering += BeginAll;
            RenderPipelineManager.endContextRendering += EndAll;
        }

        /// <summary>HDRP culls for all its cameras before it draws any.</summary>
        void BeginAll(ScriptableRenderContext context, List<Camera> cameras)
        {
            if (Pipeline.Kind == PipelineKind.HighDefinition) Lend(owner.ReplacesEnvironment);
        }

        void EndAll(ScriptableRenderContext context, List<Camera> cameras)
        {
            if (Pipeline.Kind == PipelineKind.HighDefinition) Lend(false);
        }

        void Begin(ScriptableRenderContext context, Camera camera) => Begin(camera);

        void End(ScriptableRenderContext context, Camera camera) => End(camera);

        void Begin(Camera camera)
        {
            if (owner.World == null || Pipeline.Kind == PipelineKind.HighDefinition) return;
            owner.World.Expire(camera);
            bool hasAdapter = owner.HasAdapter || Pipeline.Kind == PipelineKind.BuiltIn;
            bool off = owner.LightMaterials && hasAdapter && owner.Covers(camera) && !passedOver.Contains(camera);
            rendering.Add((camera, off));
            Turn(off);
        }

        void End(Camera camera)
        {
            // In multi-pass stereo a camera ends once for each eye, and keeps its state until the last.
            if (camera.stereoEnabled && camera.stereoActiveEye == Camera.MonoOrStereoscopicEye.Left && Pipeline.IsMultiPass) return;
            int index = rendering.Count - 1;
            while (index >= 0 && rendering[index].camera != camera) index--;
            if (index < 0) return;
            rendering.RemoveRange(index, rendering.Count - index);
            Turn(index > 0 && rendering[index - 1].isOff);
            passedOver.Remove(camera);
            if (owner.World != null && owner.Covers(camera) && !owner.World.HasLit(camera)) passedOver.Add(camera);
        }

        /// <summary>Call it between frames, one of which may have been cut short.</summary>
        public void Restore()
        {
            rendering.Clear();
            passedOver.RemoveAll(camera => camera == null);
            Turn(off: false);
        }

        void Turn(bool off)
        {
            Lend(off);
            if (off == (kept != null)) return;
            if (off)
            {
                kept = (RenderSettings.ambientIntensity, RenderSettings.reflectionIntensity, RenderSettings.ambientSkyColor, RenderSettings.ambientEquatorColor, RenderSettings.ambientGroundColor);
                float reflections = owner.Settings.Reflections == Reflections.Off ? RenderSettings.reflectionIntensity : 0;
                Set((0, reflections, Color.black, Color.black, Color.black));
                return;
            }
            Set(kept.Value);
            kept = null;
        }

        /// <summary>Gives voxlight the renderers and lights that it changes for a frame, or takes them back.</summary>
        void Lend(bool isWanted)
        {
            if (isWanted == (borrower != null)) return;
            if (isWanted)
            {
                borrower = owner.World;
                borrower.Scene.ProbeLit.Apply();
                borrower.ShadowedLights.Take(owner.Effects.SoftShadows, borrower.Exposure);
                return;
            }
            borrower.Scene.ProbeLit.Withdraw();
            borrower.ShadowedLights.GiveBack();
            borrower = null;
        }

        static void Set((float, float, Color, Color, Color) values) =>
            (RenderSettings.ambientIntensity, RenderSettings.reflectionIntensity, RenderSettings.ambientSkyColor, RenderSettings.ambientEquatorColor, RenderSettings.ambientGroundColor) = values;

        public void Dispose()
        {
            Restore();
            Camera.onPreCull -= Begin;
            Camera.onPostRender -= End;
            RenderPipelineManager.beginCameraRendering -= Begin;
            RenderPipelineManager.endCameraRendering -= End;
            RenderPipelineManager.beginContextRendering -= BeginAll;
            RenderPipelineManager.endContextRendering -= EndAll;
        }
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.SceneManagement;

namespace Voxlight
{
    /// <summary>
    /// Shades a camera's pixels coarsely where that cannot be seen. URP also needs the Shading Rates
    /// renderer feature, and HDRP the Shading Rates custom pass.
    /// </summary>
    [AddComponentMenu("Rendering/voxlight Shading Rates")]
    [DisallowMultipleComponent, RequireComponent(typeof(Camera))]
    public sealed partial class ShadingRates : MonoBehaviour
    {
        const string NoAdapter = "Nothing has asked for rates. URP needs the Shading Rates renderer feature, and HDRP the custom pass";
        const string NoLibrary = "The package has no native library for this platform";

        public RatePreset Preset = RatePreset.Balanced;
        public GazeSource Gaze = GazeSource.Headset;
        [Tooltip("In the viewport, from 0, 0 at the bottom left to 1, 1.")]
        public Vector2 GazePoint = new Vector2(0.5f, 0.5f);
        [Tooltip("The display's. A denser one can be coarser nearer to the gaze."), Min(1)]
        public float PixelsPerDegree = 20;
        [Tooltip("Shade coarsely where the last frame had little detail. Not in stereo.")]
        public bool FollowContent = true;
        [Tooltip("Renderers on these layers keep full rate.")]
        public LayerMask FullRateLayers;
        [Tooltip("Renderers on these layers are no coarser than 2x2.")]
        public LayerMask HalfRateLayers;
        [Tooltip("Also shade transparent objects coarsely, which includes canvases in the world.")]
        public bool Transparents;
        [Tooltip("A rate for the whole sky. 1x1 leaves it to the rate image.")]
        public VxRate SkyRate = VxRate.R1x1;
        [Tooltip("A rate for all that is transparent, such as particles. 1x1 leaves that to Transparents.")]
        public VxRate TransparentRate = VxRate.R1x1;
        [Tooltip("A rate for each pass that draws only an entry's layers: the Drawn Layers in URP, a custom pass in HDRP, or a camera that sees no others.")]
        public LayerRate[] LayerRates = Array.Empty<LayerRate>();
        [Tooltip("For a GPU that takes one rate for each draw and no rate image. Layers in view limit it.")]
        public VxRate RatePerDraw = VxRate.R1x1;
        [Tooltip("The GPU time of a frame to hold, by coarser or finer rates. 0 is off. It needs Frame Timing Stats."), Min(0)]
        public float TargetMilliseconds;
        [Tooltip("Tint the picture by rate: red for 1x1, green for 2x2, blue for 4x4.")]
        public bool Overlay;

        readonly CameraEyes eyes = new CameraEyes();
        readonly LayerLimits limits = new LayerLimits();
        readonly FrameTiming[] timings = new FrameTiming[1];
        [NonSerialized] Camera viewer;
        BuiltInRates builtIn;
        CommandBuffer commands;
        Material material;
        GazeTracker tracker;
        Governor governor;
        VxRateSupport support;
        VxGaze smoothedGaze;
        RateTarget target;
        float governedMilliseconds, coarseness = 1;
        int preparedFrame;
        uint offeredRates;
        bool hasTint;
        string absence, obstacle, warned;

        /// <summary>What the rates of the last frame came from.</summary>
        public RateMode Mode { get; private set; }

        /// <summary>This frame's rate image, or null: a byte for each tile, as the graphics API spells its rate.</summary>
        public RenderTexture Attachment => Mode == RateMode.RateImage ? target.Attachment.Texture : null;

        internal RateTarget Target => target;
        internal VxRate DrawRate { get; private set; }
        internal bool WantsPicture => target != null && FollowContent && eyes.Count == 1;

        /// <summary>Searches the scenes for renderers on the limited layers. Loading a scene does so too.</summary>
        public void FindLimitedRenderers() => limits.Search();

        /// <summary>Makes the limit of a new renderer's layer count, with no search.</summary>
        public void AddLimitedRenderer(Renderer renderer) => limits.Add(renderer);

        /// <summary>Forgets earlier frames' content. Call it at a camera cut.</summary>
        public void Cut() => target?.Image.Reset();

        internal static ShadingRates Of(Camera camera) =>
            camera.TryGetComponent(out ShadingRates rates) && rates.isActiveAndEnabled && rates.viewer != null ? rates : null;

        /// <summary>Makes this frame's rates at once, ahead of whatever the pipeline has yet to submit.</summary>
        internal void Prepare(Vector2Int size, Vector2Int textureSize, int samples)
        {
            (preparedFrame, hasTint, AppliedLayers, layersAtOwnRate) = (Time.frameCount, false, 0, 0);
            if (Mode == RateMode.HeadsetFoveation) return;
            try
            {
                var reason = tracker == null ? NoLibrary : Choose(size, textureSize, samples);
                if (reason != null) Refuse(reason);
            }
            catch (Exception error) when (Failure.Is(error))
            {
                ReleaseTarget();
                Refuse(Failure.Reason(error).TrimEnd('.'));
            }
        }

        /// <summary>Sets the mode, and returns what keeps the frame at full rate, if anything does.</summary>
        string Choose(Vector2Int size, Vector2Int textureSize, int samples)
        {
            if (target != null && target.IsLost) support = RateAttachment.Query(out absence);
            var needsImage = (support.Tier == VxTier.Image || Overlay) && Executor.IsSupported;
            if (target != null && (!needsImage || target.IsLost || (target.Size, target.TextureSize, target.Samples) != (size, textureSize, samples)))
                ReleaseTarget();
            limits.Update(HalfRateLayers, FullRateLayers);
            if (needsImage)
            {
                target ??= new RateTarget(support, size, textureSize, samples);
                MakeImage();
            }
            Mode = target?.Attachment != null ? RateMode.RateImage : support.Tier == VxTier.PerDraw ? RateMode.PerDraw : RateMode.FullRate;
            offeredRates = RateAttachment.RatesFor(support, samples);
            if (Mode == RateMode.PerDraw) DrawRate = Rates.PerDraw(limits.Finest(), RatePerDraw, offeredRates);
            if (Mode == RateMode.FullRate) return absence ??= RateTarget.Obstacles(support, size, samples, null).Trim();
            return target?.Attachment?.Refusal ?? RateAttachment.TakeFailure();
        }

        /// <summary>Leaves this frame at full rate, and says why, once.</summary>
        internal void Refuse(string reason)
        {
            preparedFrame = Time.frameCount;
            if (Mode == RateMode.HeadsetFoveation) return;
            if (reason != warned) Debug.LogWarning($"voxlight: {name} renders at full rate. {reason}.", this);
            (Mode, obstacle, warned) = (RateMode.FullRate, reason, reason);
        }

        internal RenderTexture Capture() => target.Capture();

        internal bool HasOverlay => hasTint && target != null;

        internal void DrawOverlay(CommandBuffer cmd)
        {
            if (HasOverlay) target.DrawOverlay(cmd, material);
        }

        bool Foveates => !viewer.orthographic && (Gaze == GazeSource.Point || Gaze == GazeSource.Headset && viewer.stereoEnabled);

        void MakeImage()
        {
            eyes.Update(viewer, target.Size, smoothedGaze);
            var sources = new RateSources
            {
                Eyes = eyes.Eyes,
                EyeCount = Foveates ? eyes.Count : 0,
                Acuity = VxAcuity.For(Preset == RatePreset.Quality ? VxAcuityPreset.Quality
                    : Preset == RatePreset.Balanced ? VxAcuityPreset.Balanced : VxAcuityPreset.Performance),
                Content = VxContent.Default,
                Coarseness = coarseness,
            };
            sources.Acuity.PixelsPerDegree = Mathf.Max(PixelsPerDegree, 1);
            sources.Content.Threshold *= Preset == RatePreset.Quality ? 0.5f : Preset == RatePreset.Balanced ? 1 : 2;
            sources.Content.Motion = VxMotion.Camera;
            sources.Content.EarlierClipFromClip = eyes.EarlierClipFromClip;

            var active = RenderTexture.active;
            commands.Clear();
            if (!limits.IsEmpty)
            {
                (sources.LayerMask, sources.LayerRates) = (target.Mask, LayerLimits.Rules);
                limits.Draw(commands, target.Mask, material, eyes.GpuClipFromWorld, eyes.Count);
            }
            target.Update(commands, sources, hasTint = Overlay);
            Graphics.ExecuteCommandBuffer(commands);
            RenderTexture.active = active;
        }

        internal void OnEnable()
        {
            if (viewer is not null) return;
            commands = new CommandBuffer { name = "voxlight rates" };
            material = RateTarget.NewMaterial();
            try
            {
                tracker = new GazeTracker(Vector3.forward);
                smoothedGaze = tracker.Update(Vector3.zero, 0);
            }
            catch (DllNotFoundException)
            {
                // A headset's own foveation does without it.
                tracker = null;
            }
            support = RateAttachment.Query(out absence);
            (Mode, obstacle, preparedFrame) = (RateMode.FullRate, NoAdapter, Time.frameCount);
            limits.Search();
            SceneManager.sceneLoaded += OnSceneLoaded;
            viewer = GetComponent<Camera>();
        }

        internal void OnDisable()
        {
            if (viewer is null) return;
            SceneManager.sceneLoaded -= OnSceneLoaded;
            if (Mode == RateMode.HeadsetFoveation) Headset.Foveate(0);
            ReleaseTarget();
            builtIn?.Dispose();
            governor?.Dispose();
            tracker?.Dispose();
            commands.Dispose();
            Pipeline.Destroy(material);
            (viewer, builtIn, governor, governedMilliseconds, coarseness) = (null, null, null, 0, 1);
        }

        void OnSceneLoaded(Scene scene, LoadSceneMode mode) => limits.Search();

        internal void LateUpdate()
        {
            if (viewer == null) return;
            // A standalone headset uses a density map, which no device allows beside a rate image.
            var foveatesItself = Gaze == GazeSource.Headset && viewer.stereoEnabled && Headset.CanFoveate
                && GraphicsSettings.currentRenderPipeline != null && (Application.isMobilePlatform || support.Tier != VxTier.Image);
            if (foveatesItself || Mode == RateMode.HeadsetFoveation)
            {
                Headset.Foveate(foveatesItself ? ((int)Preset + 1) / 3f : 0);
                ReleaseTarget();
                (Mode, preparedFrame) = (foveatesItself ? RateMode.HeadsetFoveation : RateMode.FullRate, Time.frameCount);
                return;
            }
            // A camera that is not drawn, as in a hidden Game view, is no cause for a warning.
            if (Time.frameCount > preparedFrame + 1) (Mode, obstacle) = (RateMode.FullRate, NoAdapter);
            if (tracker == null) return;
            if (Foveates)
            {
                var measured = Gaze == GazeSource.Headset ? Headset.Gaze()
                    : transform.InverseTransformDirection(viewer.ViewportPointToRay(GazePoint).direction);
                smoothedGaze = tracker.Update(measured, Time.unscaledDeltaTime);
            }
            Govern();
        }

        void Govern()
        {
            if (TargetMilliseconds != governedMilliseconds)
            {
                governor?.Dispose();
                (governor, governedMilliseconds, coarseness) = (TargetMilliseconds > 0 ? new Governor(TargetMilliseconds) : null, TargetMilliseconds, 1);
            }
            if (governor == null) return;
            FrameTimingManager.CaptureFrameTimings();
            if (FrameTimingManager.GetLatestTimings(1, timings) > 0) coarseness = governor.Update((float)timings[0].gpuFrameTime);
        }

        // Only the Built-in pipeline sends this message.
        internal void OnPreCull()
        {
            if (viewer != null) (builtIn ??= new BuiltInRates(viewer)).Record(this);
        }

        void ReleaseTarget()
        {
            target?.Dispose();
            (target, Mode) = (null, RateMode.FullRate);
        }
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Voxlight
{
    /// <summary>
    /// Real-time indirect light for all loaded scenes. It follows their renderers, terrains, materials and lights.
    /// If several are enabled, the one that was enabled last does the work.
    /// </summary>
    [ExecuteAlways]
    [DisallowMultipleComponent]
    [DefaultExecutionOrder(30000)]
    [AddComponentMenu("Rendering/voxlight GI")]
    public sealed class VoxlightGi : MonoBehaviour
    {
        static readonly List<VoxlightGi> Enabled = new List<VoxlightGi>();

        public GiSettings Settings = GiSettings.Default;

        [Tooltip("The layers whose renderers, terrains and lights are voxelized. A camera that draws none of them is left alone.")]
        public LayerMask Layers = ~(1 << 5);

        [Tooltip("Where the voxels are finest. With none, wherever each camera needs them.")]
        public Transform Focus;

        public SkyOptions Sky = new SkyOptions();

        public EffectSettings Effects = new EffectSettings();

        [Tooltip("Whether lit materials receive the light as they are. Turn it off if your own shaders add it.")]
        public bool LightMaterials = true;

        [Tooltip("Keeps light on things that move, by Unity's motion vectors. Those come after the opaque objects, so the light is gathered then, and opaque shaders that read it themselves get the last frame's.")]
        public bool UseMotionVectors;

        public DebugView DebugView;

        [Tooltip("Stands in for the renderers that it was made from. Window > voxlight > Bake Scene makes one.")]
        public BakedScene Baked;

        [SerializeField, HideInInspector]
        internal List<Renderer> bakedRenderers = new List<Renderer>();

        BuiltInAdapter builtIn;
        Camera lastCamera;
        string logged;

        /// <summary>What could not be lit, and is not tried again until it changes.</summary>
        (GiSettings settings, BakedScene baked)? refused;

        /// <summary>The one that is lighting the scene, or null.</summary>
        public static VoxlightGi Active => Enabled.Count > 0 ? Enabled[Enabled.Count - 1] : null;

        /// <summary>Why the last frame got no light, or null.</summary>
        [field: NonSerialized]
        public string Problem { get; private set; }

        /// <summary>Figures about the last update.</summary>
        public VxStats Stats => World?.Gi.Stats ?? default;

        /// <summary>Whether more frames of an unchanged scene would only remove the last noise.</summary>
        public bool IsSettled => World != null && Stats.Settled && !World.Sky.IsBehind;

        internal World World { get; private set; }

        /// <summary>Whether a pipeline's adapter has asked for light since this was enabled.</summary>
        internal bool HasAdapter { get; private set; }

        internal Vector3 FocusPoint
        {
            get
            {
                if (Focus != null) return Focus.position;
                Camera main = Application.isPlaying ? Camera.main : null;
                return main != null ? main.transform.position : lastCamera != null ? lastCamera.transform.position : transform.position;
            }
        }

        /// <summary>
        /// Takes in an object and its children now. New objects are otherwise found within one frame for
        /// each 256 objects in the scene.
        /// </summary>
        public void Track(GameObject root) => World?.Scene.Track(root.transform);

        /// <summary>Reads a mesh again. A change is otherwise seen only if it alters the mesh's bounds or vertex count.</summary>
        public void Refresh(Mesh mesh) => World?.Scene.Renderers.Meshes.Refresh(mesh);

        /// <summary>In the update mode On Request, has the next frame voxelize what has changed.</summary>
        public void RequestRevoxelize() => World?.Gi.RequestRevoxelize();

        /// <summary>Forgets a camera's earlier frames, as after a cut.</summary>
        public void ResetView(Camera camera) => World?.ResetViews(camera);

        /// <summary>Forgets all voxels and light, and reads the scene again.</summary>
        public void Rebuild()
        {
            refused = null;
            if (World == null) return;
            World.Dispose();
            World = null;
            DefaultGlobals.Bind();
        }

        /// <summary>For the adapters: what lights this camera, or null if it is to be left alone.</summary>
        internal static CameraLight LightFor(Camera camera, int pass)
        {
            VoxlightGi active = Active;
            if (active == null || active.World == null) return null;
            active.HasAdapter = true;
            bool drawsScene = camera.cameraType == CameraType.Game || camera.cameraType == CameraType.SceneView;
            // A camera with a scene of its own shows a prefab or a preview.
            if (!drawsScene || camera.scene.IsValid() || (camera.cullingMask & active.Layers) == 0) return null;
            if (camera.cameraType == CameraType.SceneView || active.lastCamera == null) active.lastCamera = camera;
            return active.World.LightFor(camera, pass, active);
        }

        /// <summary>Logs a problem once, however many frames it lasts.</summary>
        internal void Report(string problem)
        {
            if (problem != null && problem != logged) Debug.LogError("voxlight: " + (logged = problem), this);
            Problem = problem;
        }

        /// <summary>Why voxlight cannot light anything on this device or in this project, or null.</summary>
        internal static string Obstacle =>
            !Executor.IsSupported ? "this graphics device lacks the compute shaders that it needs"
            : QualitySettings.activeColorSpace != ColorSpace.Linear ? "set Color Space to Linear in the Player settings"
            : null;

        internal static string HowToAddAdapter =>
            Pipeline.Kind == PipelineKind.Universal ? "Add the voxlight GI renderer feature to your URP renderer."
            : Pipeline.Kind == PipelineKind.HighDefinition ? "Add the component voxlight GI Passes (HDRP) beside voxlight GI, and keep Custom Pass on in the HDRP asset."
            : "No camera has rendered yet.";

        void OnEnable()
        {
            Settings.Upgrade();
            if (Active != null) Active.Rebuild();
            Enabled.Add(this);
            builtIn = new BuiltInAdapter(this);
            SceneManager.sceneLoaded += OnSceneLoaded;
        }

        void OnDisable()
        {
            SceneManager.sceneLoaded -= OnSceneLoaded;
            builtIn.Dispose();
            Enabled.Remove(this);
            HasAdapter = false;
            Rebuild();
        }

        void OnSceneLoaded(Scene scene, LoadSceneMode mode) => World?.Scene.Rescan();

        internal void LateUpdate()
        {
            if (Active != this) return;
            GiSettings wanted = Settings;
            wanted.WorldProbes |= Effects.Fog.IsOn && Effects.Fog.Indirect;
            if (refused is var (settings, baked) && settings.Matches(wanted) && baked == Baked) return;
            try
            {
                if (World == null || !World.Settings.Matches(wanted) || World.Layers != Layers || World.Baked != Baked)
                {
                    Rebuild();
                    Report(Obstacle);
                    if (Problem != null) return;
                    World = new World(wanted, Layers, Baked, bakedRenderers);
                }
                World.Update(FocusPoint, Focus == null, Sky);
                Problem = null;
            }
            catch (VoxlightException error) when (World != null && error.Status == VxStatus.Invalid)
            {
                // One frame's bad value does not cost the light that has been gathered.
                Report(error.Message);
            }
            catch (Exception error) when (error is VoxlightException || error is InvalidOperationException || error is DllNotFoundException)
            {
                Rebuild();
                refused = (wanted, Baked);
                Report(error is DllNotFoundException ? "its native library is missing for this platform" : error.Message);
            }
        }
    }
}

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
    [DefaultExecutionOrder(ExecutionOrder)]
    [AddComponentMenu("Rendering/voxlight GI")]
    public sealed class VoxlightGi : MonoBehaviour
    {
        /// <summary>After all that moves things.</summary>
        internal const int ExecutionOrder = 30000;

        static readonly List<VoxlightGi> Enabled = new List<VoxlightGi>();

        public GiSettings Settings = GiSettings.Default;

        [Tooltip("The layers whose renderers, terrains and lights are voxelized. A camera that draws none of them is left alone.")]
        public LayerMask Layers = ~(1 << 5);

        [Tooltip("Where the voxels are finest. With none, wherever each camera needs them.")]
        public Transform Focus;

        [Tooltip("More places where the voxels are finest, such as where a cut is about to go. Four that are far apart are kept at most, cameras included.")]
        public Transform[] FurtherFoci = Array.Empty<Transform>();

        [Tooltip("A factor on all indirect light. It does not compound from bounce to bounce.")]
        [Min(0)]
        public float Strength = 1;

        [Tooltip("The least linear radiance that any surface gets, so that no corner is black.")]
        [ColorUsage(false, true)]
        public Color AmbientFloor = Color.black;

        public SkyOptions Sky = new SkyOptions();

        public EffectSettings Effects = new EffectSettings();

        public VoxelTextureOptions VoxelTextureOptions = new VoxelTextureOptions();

        [Tooltip("Whether lit materials receive the light as they are, in place of Unity's environment light. Turn it off if your own shaders add it.")]
        public bool LightMaterials = true;

        [Tooltip("Keeps light on things that move, by Unity's motion vectors. Those come after the opaque objects, so the light is gathered then, and opaque shaders that read it themselves get the last frame's.")]
        public bool UseMotionVectors;

        public DebugView DebugView;

        [Tooltip("Stands in for the renderers that it was made from. Window > voxlight > Bake Scene makes one.")]
        public BakedScene Baked;

        [SerializeField, HideInInspector]
        internal List<Renderer> bakedRenderers = new List<Renderer>();

        BuiltInAdapter builtIn;
        EnvironmentSwitch environment;
        Camera lastCamera;
        string logged;

        /// <summary>Whether any renderer has needed the probe grid. It stays, so that a puff of smoke does not make it come and go.</summary>
        bool hasProbeLit;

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

        /// <summary>Those that <see cref="VoxelTextureOptions"/> asks for, or null. They are made anew by a rebuild, so ask in each frame.</summary>
        public VoxelTextures VoxelTextures => World?.Voxels.Textures;

        internal World World { get; private set; }

        /// <summary>Whether a pipeline's adapter has asked for light since this was enabled.</summary>
        internal bool HasAdapter { get; private set; }

        /// <summary>For HDRP, which turns its own light off for all cameras or none.</summary>
        internal bool ReplacesEnvironment => LightMaterials && World?.HasLit(null) == true;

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
            RestoreScene();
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
            if (!active.Covers(camera)) return null;
            if (camera.cameraType == CameraType.SceneView || active.lastCamera == null) active.lastCamera = camera;
            return active.World.LightFor(camera, pass, active);
        }

        /// <summary>A camera with a scene of its own shows a prefab or a preview.</summary>
        internal bool Covers(Camera camera) =>
            camera.cameraType is CameraType.Game or CameraType.SceneView && !camera.scene.IsValid() && (camera.cullingMask & Layers) != 0;

        /// <summary>Undoes all that was changed in the scene for the sake of a frame, so that none of it is saved.</summary>
        internal void RestoreScene()
        {
            environment?.Restore();
            builtIn?.ReleaseCameras();
        }

        /// <summary>Logs a problem once, however many frames it lasts.</summary>
        internal void Report(string problem)
        {
            if (problem != null && problem != logged) Debug.LogError("voxlight: " + (logged = problem), this);
            Problem = problem;
        }

        /// <summary>Why voxlight cannot light anything on this device or in this project, or null.</summary>
        internal static string Obstacle =>
            Executor.Obstacle ?? (QualitySettings.activeColorSpace != ColorSpace.Linear ? "set Color Space to Linear in the Player settings" : null);

        void OnEnable()
        {
            Settings.Upgrade();
            if (Active != null) Active.Rebuild();
            Enabled.Add(this);
            builtIn = new BuiltInAdapter(this);
            environment = new EnvironmentSwitch(this);
            SceneManager.sceneLoaded += OnSceneLoaded;
        }

        void OnDisable()
        {
            SceneManager.sceneLoaded -= OnSceneLoaded;
            environment.Dispose();
            builtIn.Dispose();
            Enabled.Remove(this);
            HasAdapter = false;
            Rebuild();
        }

        void OnSceneLoaded(Scene scene, LoadSceneMode mode) => World?.Scene.Rescan();

        internal void LateUpdate()
        {
            if (Active != this) return;
            environment.Restore();
            GiSettings wanted = Settings;
            hasProbeLit |= World != null && World.Scene.ProbeLit.Count > 0;
            wanted.WorldProbes |= (Effects.Fog.IsOn && Effects.Fog.Indirect) || (hasProbeLit && LightMaterials);
            if (refused is var (settings, baked) && settings.Matches(wanted) && baked == Baked) return;
            if (World?.Failure is Exception failure)
            {
                Refuse(wanted, failure);
                return;
            }
            bool starts = World == null || World.Layers != Layers || World.Baked != Baked;
            try
            {
                if (starts)
                {
                    Rebuild();
                    Report(Obstacle);
                    if (Problem != null) return;
                    EditorHooks.Starting?.Invoke(true);
                    World = new World(wanted, Layers, Baked, bakedRenderers);
                }
                World.Update(this, wanted);
                Problem = null;
            }
            catch (VoxlightException error) when (World != null && error.Status == VxStatus.Invalid)
            {
                // One frame's bad value does not cost the light that has been gathered.
                Report(error.Message);
            }
            catch (Exception error) when (Failure.Is(error))
            {
                Refuse(wanted, error);
            }
            finally
            {
                if (starts) EditorHooks.Starting?.Invoke(false);
            }
        }

        void Refuse(in GiSettings settings, Exception error)
        {
            Rebuild();
            refused = (settings, Baked);
            Report(Failure.Reason(error));
        }
    }
}

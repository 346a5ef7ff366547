using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Out of play mode Unity runs a frame only when something changes. This runs them until the light has settled.</summary>
    [InitializeOnLoad]
    static class EditModeRefresh
    {
        /// <summary>Enough for every material to have its turn, and for a camera's history to fill.</summary>
        const int FramesAfterChange = 32;
        const double SecondsBetweenFrames = 1.0 / 60;

        static int framesLeft;
        static double lastFrame;
        static Vector3 focus;

        static EditModeRefresh()
        {
            EditorApplication.update += Update;
            EditorApplication.delayCall += BindDefaults;
            EditorApplication.playModeStateChanged += change =>
            {
                if (change == PlayModeStateChange.EnteredEditMode) BindDefaults();
            };
            AssemblyReloadEvents.beforeAssemblyReload += DefaultGlobals.Release;
            EditorSceneManager.sceneSaving += (scene, path) =>
            {
                if (VoxlightGi.Active != null) VoxlightGi.Active.RestoreScene();
            };
            ObjectChangeEvents.changesPublished += (ref ObjectChangeEventStream _) => framesLeft = FramesAfterChange;
            EditorApplication.hierarchyChanged += () =>
            {
                if (!Application.isPlaying && VoxlightGi.Active != null) VoxlightGi.Active.World?.Scene.Rescan();
            };
        }

        static void BindDefaults()
        {
            if (Application.isPlaying) return;
            DefaultGlobals.Start();
            framesLeft = FramesAfterChange;
        }

        static void Update()
        {
            VoxlightGi gi = VoxlightGi.Active;
            if (Application.isPlaying || gi == null || gi.Problem != null) return;
            if (gi.FocusPoint != focus || !gi.IsSettled) (focus, framesLeft) = (gi.FocusPoint, FramesAfterChange);
            if (framesLeft == 0 || EditorApplication.timeSinceStartup < lastFrame + SecondsBetweenFrames) return;
            (framesLeft, lastFrame) = (framesLeft - 1, EditorApplication.timeSinceStartup);
            EditorApplication.QueuePlayerLoopUpdate();
            SceneView.RepaintAll();
        }
    }
}

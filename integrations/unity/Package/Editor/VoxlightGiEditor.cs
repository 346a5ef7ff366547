using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Voxlight
{
    /// <summary>The component's fields, what it is doing, and what stands in its way.</summary>
    [CustomEditor(typeof(VoxlightGi))]
    sealed class VoxlightGiEditor : Editor
    {
        /// <summary>The bake that was last compared with the scene, and whether they differed.</summary>
        (Hash128 fingerprint, bool stale) compared;

        List<SetupStep> steps = new List<SetupStep>();
        double lookedAt = double.NegativeInfinity;

        public override bool RequiresConstantRepaint() => Application.isPlaying;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            var gi = (VoxlightGi)target;
            if (!gi.isActiveAndEnabled) return;
            if (VoxlightGi.Active != gi)
            {
                EditorGUILayout.HelpBox("Another voxlight GI is lighting the scene.", MessageType.Info);
                return;
            }
            if (gi.Problem != null) EditorGUILayout.HelpBox(gi.Problem, MessageType.Error);
            DrawSetup();
            if (gi.Problem != null && gi.World == null && GUILayout.Button("Try Again")) gi.Rebuild();
            if (gi.World == null) return;
            if (IsBakeStale(gi)) EditorGUILayout.HelpBox("Baked renderers have changed. Bake the scene again.", MessageType.Warning);

            VxStats stats = gi.Stats;
            EditorGUILayout.LabelField("Voxels", $"{stats.Levels} levels, from {100 * stats.VoxelSize:G2} cm");
            EditorGUILayout.LabelField("GPU Memory", EditorUtility.FormatBytes((long)stats.Bytes));
            EditorGUILayout.LabelField("Light", gi.IsSettled ? "Settled" : $"Changing; {stats.VoxelizedBricks} bricks voxelized");
            if (gi.Settings.TimeBudget > 0) EditorGUILayout.LabelField("Rays", SystemInfo.supportsGpuRecorder ? $"{stats.Effort:P0} of the quality's" : "All: Unity gives no GPU times here");
            if (gi.Settings.UpdateMode == VxRevoxelize.OnRequest && GUILayout.Button("Voxelize Changes")) gi.RequestRevoxelize();
            if (GUILayout.Button("Rebuild")) gi.Rebuild();
        }

        bool IsBakeStale(VoxlightGi gi)
        {
            if (gi.Baked == null || Application.isPlaying) return false;
            Hash128 baked = gi.Baked.fingerprint;
            if (compared.fingerprint != baked) compared = (baked, SceneBakeWindow.Fingerprint(gi.bakedRenderers) != baked);
            return compared.stale;
        }

        /// <summary>Looking takes a search of the scene, so it is done once a second, and never between a layout and its drawing.</summary>
        void DrawSetup()
        {
            if (Event.current.type == EventType.Layout && EditorApplication.timeSinceStartup > lookedAt + 1)
                (steps, lookedAt) = (ProjectSetup.Steps().ToList(), EditorApplication.timeSinceStartup);
            foreach (SetupStep step in steps) EditorGUILayout.HelpBox(step.IsForBuilds ? "For builds: " + step.Text : step.Text, MessageType.Warning);
            if (steps.Exists(step => step.Do != null) && GUILayout.Button("Set Up Project")) EditorApplication.delayCall += ProjectSetup.Run;
        }

        [DrawGizmo(GizmoType.Selected)]
        static void DrawGizmos(VoxlightGi gi, GizmoType type)
        {
            Gizmos.color = Color.cyan;
            if (gi.Settings.FixedVolume) Gizmos.DrawWireCube(gi.Settings.Volume.center, gi.Settings.Volume.size);
            else if (gi.Settings.Reach > 0) Gizmos.DrawWireCube(gi.FocusPoint, 2 * gi.Settings.Reach * Vector3.one);
            Gizmos.color = Color.grey;
            FogSettings fog = gi.Effects.Fog;
            if (fog.Shape == VxFogShape.Grid) Gizmos.DrawWireCube(fog.GridBounds.center, fog.GridBounds.size);
            if (gi.VoxelTextures is VoxelTextures textures) Gizmos.DrawWireCube(textures.Bounds.center, textures.Bounds.size);
            // One voxel of each level, to judge against the scene.
            Gizmos.color = Color.yellow;
            VxStats stats = gi.Stats;
            for (int level = 0; level < stats.Levels; level++)
            {
                Vector3 voxel = (float)stats.VoxelSize * (1 << level) * Vector3.one;
                Gizmos.DrawWireCube(gi.transform.position + voxel / 2, voxel);
            }
        }
    }
}

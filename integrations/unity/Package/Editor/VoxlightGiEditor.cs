using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The component's fields, what it is doing, and what stands in its way.</summary>
    [CustomEditor(typeof(VoxlightGi))]
    sealed class VoxlightGiEditor : Editor
    {
        /// <summary>The bake that was last compared with the scene, and whether they differed.</summary>
        (Hash128 fingerprint, bool stale) compared;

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
            if (gi.World == null) return;
            if (!gi.HasAdapter) EditorGUILayout.HelpBox(VoxlightGi.HowToAddAdapter, MessageType.Warning);
            if (PlayerCheck.Warning is string warning) EditorGUILayout.HelpBox(warning, MessageType.Warning);
            if (IsBakeStale(gi)) EditorGUILayout.HelpBox("Baked renderers have changed. Bake the scene again.", MessageType.Warning);
            if (gi.LightMaterials && Pipeline.Kind != PipelineKind.HighDefinition) DrawAmbient(gi);

            VxStats stats = gi.Stats;
            EditorGUILayout.LabelField("Voxels", $"{stats.Levels} levels, from {100 * stats.VoxelSize:G2} cm");
            EditorGUILayout.LabelField("GPU Memory", EditorUtility.FormatBytes((long)stats.Bytes));
            EditorGUILayout.LabelField("Light", gi.IsSettled ? "Settled" : $"Changing; {stats.VoxelizedBricks} bricks voxelized");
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

        static void DrawAmbient(VoxlightGi gi)
        {
            bool fromSkybox = RenderSettings.ambientMode == AmbientMode.Skybox && RenderSettings.skybox != null;
            bool ambient = fromSkybox ? RenderSettings.ambientIntensity > 0 : RenderSettings.ambientLight.maxColorComponent > 0;
            bool reflections = gi.Settings.Reflections != Reflections.Off && RenderSettings.reflectionIntensity > 0;
            if (!ambient && !reflections) return;
            EditorGUILayout.HelpBox("Unity's environment light is on too, so the sky counts twice, and shines through walls.", MessageType.Warning);
            if (!GUILayout.Button("Turn Unity's Environment Light Off")) return;
            if (reflections) RenderSettings.reflectionIntensity = 0;
            if (fromSkybox)
            {
                RenderSettings.ambientIntensity = 0;
            }
            else if (ambient)
            {
                Undo.RecordObject(gi, "Take over the ambient colour");
                (gi.Sky.Source, gi.Sky.Color) = (SkyOptions.Sources.Color, RenderSettings.ambientLight.linear);
                (RenderSettings.ambientMode, RenderSettings.ambientLight) = (AmbientMode.Flat, Color.black);
            }
            DynamicGI.UpdateEnvironment();
            if (!Application.isPlaying) EditorSceneManager.MarkAllScenesDirty();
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

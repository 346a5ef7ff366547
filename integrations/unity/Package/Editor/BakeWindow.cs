using System;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Voxlight
{
    /// <summary>A window with options and a button that makes one asset.</summary>
    abstract class BakeWindow : EditorWindow
    {
        (string text, MessageType type) outcome;

        /// <summary>The file name to offer.</summary>
        protected abstract string AssetName { get; }

        /// <summary>Draws the options, and says why they cannot be baked, or gives null.</summary>
        protected abstract string DrawOptions();

        /// <summary>Says what was made.</summary>
        protected abstract string Bake(Executor executor, string path);

        void OnGUI()
        {
            string obstacle = DrawOptions();
            if (obstacle != null) EditorGUILayout.HelpBox(obstacle, MessageType.Info);
            bool pressed;
            using (new EditorGUI.DisabledScope(obstacle != null)) pressed = GUILayout.Button("Bake…");
            if (outcome.text != null) EditorGUILayout.HelpBox(outcome.text, outcome.type);
            // A dialog in the middle of a layout would break it.
            if (pressed) EditorApplication.delayCall += AskAndBake;
        }

        void AskAndBake()
        {
            string path = EditorUtility.SaveFilePanelInProject(titleContent.text, AssetName, "asset", "Where should it be saved?");
            if (path.Length == 0) return;
            try
            {
                EditorUtility.DisplayProgressBar(titleContent.text, "Baking on the GPU", 0.5f);
                using var executor = new Executor();
                outcome = (Bake(executor, path), MessageType.Info);
                AssetDatabase.SaveAssets();
                EditorGUIUtility.PingObject(AssetDatabase.LoadMainAssetAtPath(path));
            }
            catch (Exception error) when (Failure.Is(error))
            {
                outcome = (Failure.Reason(error), MessageType.Error);
            }
            finally
            {
                EditorUtility.ClearProgressBar();
                Repaint();
            }
        }

        /// <summary>Writes into an asset that is there already, so that all that refers to it still does.</summary>
        protected static T Save<T>(T made, string path) where T : Object
        {
            var old = AssetDatabase.LoadMainAssetAtPath(path) as T;
            if (old != null) return Overwrite(old, made);
            AssetDatabase.CreateAsset(made, path);
            return made;
        }

        protected static T Overwrite<T>(T old, T made) where T : Object
        {
            made.name = old.name;
            EditorUtility.CopySerialized(made, old);
            EditorUtility.SetDirty(old);
            DestroyImmediate(made);
            return old;
        }
    }
}

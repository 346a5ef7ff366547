using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Runs every self-test, and gives a report to copy.</summary>
    sealed class SelfTestWindow : EditorWindow
    {
        readonly List<(string text, MessageType type)> results = new List<(string, MessageType)>();
        Vector2 scroll;

        [MenuItem("Window/voxlight/Self-test")]
        static void Open() => GetWindow<SelfTestWindow>("voxlight Self-test");

        void OnGUI()
        {
            EditorGUILayout.HelpBox(
                "This package has not yet run inside Unity or on Direct3D 12 hardware. These checks confirm it on your machine. "
                + "Most of their time goes to compiling shaders, once. Look at the Console too.",
                MessageType.None);
            if (GUILayout.Button("Run")) EditorApplication.delayCall += Run;
            if (results.Count > 0 && GUILayout.Button("Copy Report")) EditorGUIUtility.systemCopyBuffer = string.Join("\n", results.Select(result => result.text));
            scroll = EditorGUILayout.BeginScrollView(scroll);
            foreach (var (text, type) in results) EditorGUILayout.HelpBox(text, type);
            EditorGUILayout.EndScrollView();
        }

        void Run()
        {
            results.Clear();
            var checks = SelfTest.Checks.ToList();
            // A shader that is still compiling would be drawn in a stand-in colour.
            bool wasAsync = ShaderUtil.allowAsyncCompilation;
            ShaderUtil.allowAsyncCompilation = false;
            foreach (var (name, check) in checks)
            {
                if (EditorUtility.DisplayCancelableProgressBar("voxlight self-test", name, results.Count / (float)checks.Count)) break;
                Outcome outcome = SelfTest.Run(check);
                var type = outcome.Verdict == Verdict.Passed ? MessageType.Info : outcome.Verdict == Verdict.Skipped ? MessageType.None : MessageType.Error;
                results.Add(($"{name}. {outcome}", type));
            }
            ShaderUtil.allowAsyncCompilation = wasAsync;
            EditorUtility.ClearProgressBar();
            foreach (SetupStep step in ProjectSetup.Steps()) results.Add((step.Text, MessageType.Warning));
            Repaint();
        }
    }
}

using UnityEditor;

namespace Voxlight
{
    /// <summary>Shows the diagnosis under the settings.</summary>
    [CustomEditor(typeof(ShadingRates))]
    sealed class ShadingRatesEditor : UnityEditor.Editor
    {
        public override bool RequiresConstantRepaint() => EditorApplication.isPlaying;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            var rates = (ShadingRates)target;
            var atFullRate = EditorApplication.isPlaying && rates.Mode == RateMode.FullRate;
            EditorGUILayout.HelpBox(rates.Diagnose(), atFullRate ? MessageType.Warning : MessageType.Info);
        }
    }
}

namespace UnityEngine
{
    public enum EventType { Layout, MouseDown }

    public sealed partial class Event
    {
        public static extern Event current { get; }
        public extern int button { get; }
        public extern Vector2 mousePosition { get; }
        public extern EventType type { get; }
    }

    public sealed partial class Gizmos
    {
        public static extern Color color { get; set; }
        public static extern void DrawWireCube(Vector3 center, Vector3 size);
    }

    public partial class GUIContent
    {
        public extern string text { get; set; }
    }

    public sealed partial class GUILayoutOption { }

    public partial class GUILayout
    {
        public static extern bool Button(string text, params GUILayoutOption[] options);
    }

    public partial class GUIUtility { }
}

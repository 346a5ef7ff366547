using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    [Flags] public enum GizmoType { Selected }
    public enum MessageType { None, Info, Warning, Error }
    public enum PlayModeStateChange { EnteredEditMode }
    public enum SerializedPropertyType { Boolean }
    [Flags] public enum StaticEditorFlags { ContributeGI }

    public partial class CustomEditor : Attribute { public extern CustomEditor(Type inspectedType); }
    public sealed partial class DrawGizmo : Attribute { public extern DrawGizmo(GizmoType gizmo); }
    public partial class InitializeOnLoadAttribute : Attribute { }
    public sealed partial class MenuItem : Attribute { public extern MenuItem(string itemName); }

    public partial class Editor : ScriptableObject
    {
        public extern Object target { get; }
        public extern bool DrawDefaultInspector();
        public virtual extern void OnInspectorGUI();
        public virtual extern bool RequiresConstantRepaint();
    }

    public partial class EditorWindow : ScriptableObject
    {
        public extern GUIContent titleContent { get; set; }
        public static extern T GetWindow<T>(string title) where T : EditorWindow;
        public extern void Repaint();
    }

    public partial class SceneView : EditorWindow
    {
        public static extern void RepaintAll();
    }

    public sealed partial class EditorGUI
    {
        public partial struct DisabledScope : IDisposable
        {
            public extern DisabledScope(bool disabled);
            public extern void Dispose();
        }
    }

    public sealed partial class EditorGUILayout
    {
        public static extern Vector2 BeginScrollView(Vector2 scrollPosition, params GUILayoutOption[] options);
        public static extern void EndScrollView();
        public static extern Enum EnumPopup(string label, Enum selected, params GUILayoutOption[] options);
        public static extern void HelpBox(string message, MessageType type);
        public static extern int IntSlider(string label, int value, int leftValue, int rightValue, params GUILayoutOption[] options);
        public static extern void LabelField(string label, string label2, params GUILayoutOption[] options);
        public static extern Object ObjectField(string label, Object obj, Type objType, bool allowSceneObjects, params GUILayoutOption[] options);
        public static extern int Popup(string label, int selectedIndex, string[] displayedOptions, params GUILayoutOption[] options);
        public static extern bool Toggle(string label, bool value, params GUILayoutOption[] options);
    }

    public sealed partial class EditorGUIUtility : GUIUtility
    {
        public static extern string systemCopyBuffer { get; set; }
        public static extern void PingObject(Object obj);
    }

    public sealed partial class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction delayCall, update;
        public static extern bool isPlaying { get; }
        public static extern double timeSinceStartup { get; }
        public static extern event Action hierarchyChanged;
        public static extern event Action<PlayModeStateChange> playModeStateChanged;
        public static extern void QueuePlayerLoopUpdate();
    }

    public static partial class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static extern event AssemblyReloadCallback beforeAssemblyReload;
    }

    public partial struct ObjectChangeEventStream { }

    public static partial class ObjectChangeEvents
    {
        public delegate void ObjectChangeEventsHandler(ref ObjectChangeEventStream stream);

        public static extern event ObjectChangeEventsHandler changesPublished;
    }

    public partial class EditorUtility
    {
        public static extern void ClearProgressBar();
        public static extern void CopySerialized(Object source, Object dest);
        public static extern bool DisplayCancelableProgressBar(string title, string info, float progress);
        public static extern void DisplayProgressBar(string title, string info, float progress);
        public static extern string FormatBytes(int bytes);
        public static extern string FormatBytes(long bytes);
        public static extern string SaveFilePanelInProject(string title, string defaultName, string extension, string message);
        public static extern void SetDirty(Object target);
    }

    public sealed partial class AssetDatabase
    {
        public static extern void AddObjectToAsset(Object objectToAdd, Object assetObject);
        public static extern void CreateAsset(Object asset, string path);
        public static extern string GetAssetPath(Object assetObject);
        public static extern void ImportAsset(string path);
        public static extern Object LoadMainAssetAtPath(string assetPath);
        public static extern void SaveAssets();
        public static extern bool TryGetGUIDAndLocalFileIdentifier(Object obj, out string guid, out long localId);
    }

    public sealed partial class GameObjectUtility
    {
        public static extern bool AreStaticEditorFlagsSet(GameObject go, StaticEditorFlags flags);
    }

    public sealed partial class PrefabUtility
    {
        public static extern void RecordPrefabInstancePropertyModifications(Object targetObject);
    }

    public sealed partial class Selection
    {
        public static extern GameObject activeGameObject { get; }
    }

    public sealed partial class ShaderUtil
    {
        public static extern bool allowAsyncCompilation { get; set; }
        public static extern ShaderMessage[] GetComputeShaderMessages(ComputeShader s);
    }

    public partial struct ShaderMessage
    {
        public extern string message { get; }
        public extern Rendering.ShaderCompilerPlatform platform { get; }
        public extern Rendering.ShaderCompilerMessageSeverity severity { get; }
    }

    public sealed partial class PlayerSettings : Object
    {
        public static extern ColorSpace colorSpace { get; set; }
    }

    public static partial class TypeCache
    {
        public partial struct TypeCollection : IEnumerable<Type>
        {
            extern IEnumerator<Type> IEnumerable<Type>.GetEnumerator();
            extern IEnumerator IEnumerable.GetEnumerator();
        }

        public static extern TypeCollection GetTypesDerivedFrom<T>();
    }

    public partial class Undo
    {
        public static extern Component AddComponent(GameObject gameObject, Type type);
        public static extern void CollapseUndoOperations(int groupIndex);
        public static extern int GetCurrentGroup();
        public static extern void IncrementCurrentGroup();
        public static extern void RecordObject(Object objectToUndo, string name);
        public static extern void RegisterCreatedObjectUndo(Object objectToUndo, string name);
        public static extern void SetCurrentGroupName(string name);
    }

    public partial class SerializedObject : IDisposable
    {
        public extern SerializedObject(Object obj);
        public extern bool ApplyModifiedProperties();
        public extern void Dispose();
        public extern SerializedProperty FindProperty(string propertyPath);
    }

    public partial class SerializedProperty
    {
        public extern int arraySize { get; set; }
        public extern bool boolValue { get; set; }
        public extern int intValue { get; set; }
        public extern long longValue { get; set; }
        public extern Object objectReferenceValue { get; set; }
        public extern SerializedPropertyType propertyType { get; }
        public extern SerializedProperty GetArrayElementAtIndex(int index);
    }
}

namespace UnityEditor.Build
{
    public interface IProcessSceneWithReport
    {
        int callbackOrder { get; }
        void OnProcessScene(UnityEngine.SceneManagement.Scene scene, Reporting.BuildReport report);
    }
}

namespace UnityEditor.Build.Reporting
{
    public sealed partial class BuildReport : Object { }
}

namespace UnityEditor.Rendering
{
    public enum ShaderCompilerMessageSeverity { Error }
    public enum ShaderCompilerPlatform { None, D3D, Metal, Vulkan }
}

namespace UnityEditor.SceneManagement
{
    public sealed partial class EditorSceneManager
    {
        public delegate void SceneSavingCallback(UnityEngine.SceneManagement.Scene scene, string path);

        public static extern event SceneSavingCallback sceneSaving;
    }
}

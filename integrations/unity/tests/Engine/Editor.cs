// As much of the editor as setting a project up uses. Only what Unity would undo is undone.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum SerializedPropertyType { Integer, Boolean }

#pragma warning disable CS9113 // Only the editor reads it.
    public sealed class MenuItem(string itemName) : Attribute;
#pragma warning restore CS9113

    /// <summary>It edits a copy, until that is applied.</summary>
    public sealed class SerializedObject(Object target) : IDisposable
    {
        readonly Object copy = Object.Instantiate(target);

        public SerializedProperty FindProperty(string path)
        {
            FieldInfo field = target.GetType().GetField(path.Replace('.', '_'));
            return field == null ? null : new(() => field.GetValue(copy), value => field.SetValue(copy, value));
        }

        public void ApplyModifiedProperties()
        {
            Undo.RecordObject(target, "");
            Object.CopyFields(copy, target);
        }

        public void Dispose() { }
    }

    public sealed class SerializedProperty(Func<object> read, Action<object> write)
    {
        public SerializedPropertyType propertyType => read() is bool ? SerializedPropertyType.Boolean : SerializedPropertyType.Integer;
        public bool boolValue { get => (bool)read(); set => write(value); }
        public int intValue { get => (int)read(); set => write(value); }
        public long longValue { set => write(value); }
        public Object objectReferenceValue { get => (Object)read(); set => write(value); }

        public int arraySize
        {
            get => ((object[])read()).Length;
            set => write(((object[])read()).Concat(new object[value]).Take(value).ToArray());
        }

        public SerializedProperty GetArrayElementAtIndex(int index) => new(() => ((IList)read())[index], value => ((IList)read())[index] = value);
    }

    public static class Undo
    {
        static readonly List<(int Group, Action Revert)> Records = new();
        static int group;

        public static void IncrementCurrentGroup() => group++;
        public static int GetCurrentGroup() => group;
        public static void SetCurrentGroupName(string name) { }
        public static void CollapseUndoOperations(int groupIndex) => group = groupIndex;
        public static void RegisterCreatedObjectUndo(Object made, string name) => Records.Add((group, () => Object.DestroyImmediate(made)));

        public static void RecordObject(Object target, string name)
        {
            Object before = Object.Instantiate(target);
            Records.Add((group, () => Object.CopyFields(before, target)));
        }

        public static void AddComponent(GameObject gameObject, Type type) =>
            RegisterCreatedObjectUndo((Object)typeof(GameObject).GetMethod("AddComponent").MakeGenericMethod(type).Invoke(gameObject, null), "");

        public static void PerformUndo()
        {
            for (int last = Records[^1].Group; Records.Count > 0 && Records[^1].Group == last; Records.RemoveAt(Records.Count - 1)) Records[^1].Revert();
        }
    }

    public static class AssetDatabase
    {
        public static readonly List<Object> SubAssets = new();

        public static void AddObjectToAsset(Object objectToAdd, Object assetObject) => SubAssets.Add(objectToAdd);
        public static void SaveAssets() { }

        public static void TryGetGUIDAndLocalFileIdentifier(Object obj, out string guid, out long localId)
        {
            StandIn.Require(SubAssets.Contains(obj), "only an asset has an identifier");
            (guid, localId) = ("", SubAssets.IndexOf(obj));
        }
    }

    public static class EditorUtility
    {
        public static void SetDirty(Object target) { }
    }

    public static class TypeCache
    {
        public static IEnumerable<Type> GetTypesDerivedFrom<T>() => typeof(T).Assembly.GetTypes().Where(typeof(T).IsAssignableFrom);
    }

    public sealed class PlayerSettings : Object
    {
        internal static readonly PlayerSettings Only = new();

        public ColorSpace m_ActiveColorSpace = ColorSpace.Linear;
        public bool strictShaderVariantMatching;

        public static ColorSpace colorSpace { get => Only.m_ActiveColorSpace; set => Only.m_ActiveColorSpace = value; }
    }
}

namespace UnityEngine
{
    public partial class Object
    {
        public static Object Instantiate(Object original) => CopyFields(original, (Object)Activator.CreateInstance(original.GetType()));

        internal static Object CopyFields(Object from, Object to)
        {
            foreach (FieldInfo field in from.GetType().GetFields()) field.SetValue(to, field.GetValue(from) is Array list ? list.Clone() : field.GetValue(from));
            return to;
        }
    }

    public partial class ScriptableObject
    {
        public static ScriptableObject CreateInstance(Type type) => (ScriptableObject)Activator.CreateInstance(type);
    }

    public sealed class ReflectionProbe : Behaviour;

    public record LightProbes(int count);

    public static class LightmapSettings
    {
        public static object[] lightmaps { get; set; } = [];
        public static LightProbes lightProbes => null;
    }
}

namespace UnityEngine.Rendering
{
    public enum BuiltinShaderMode { Disabled, UseBuiltin }
    public enum BuiltinShaderType { DeferredShading }

    public static partial class GraphicsSettings
    {
        sealed class Stored : Object
        {
            public BuiltinShaderMode Deferred = BuiltinShaderMode.UseBuiltin;
        }

        static readonly Stored Only = new();

        public static RenderPipelineAsset[] allConfiguredRenderPipelines => [null, currentRenderPipeline, currentRenderPipeline];

        public static Object GetGraphicsSettings() => Only;
        public static BuiltinShaderMode GetShaderMode(BuiltinShaderType type) => Only.Deferred;
        public static void SetShaderMode(BuiltinShaderType type, BuiltinShaderMode mode) => Only.Deferred = mode;
    }
}

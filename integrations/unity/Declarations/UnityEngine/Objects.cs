using System;
using System.Collections.Generic;

namespace UnityEngine
{
    [Flags] public enum HideFlags { None, HideInHierarchy, DontSave, HideAndDontSave }
    public enum PrimitiveType { Sphere, Cube }
    public enum RuntimeInitializeLoadType { BeforeSceneLoad }

    public partial class Object
    {
        public extern string name { get; set; }
        public extern HideFlags hideFlags { get; set; }
        public static extern void Destroy(Object obj);
        public static extern void DestroyImmediate(Object obj);
        public static extern void DontDestroyOnLoad(Object target);
        public static extern Object Instantiate(Object original);
        public static extern bool operator ==(Object x, Object y);
        public static extern bool operator !=(Object x, Object y);
        public static extern implicit operator bool(Object exists);
    }

    public partial class ScriptableObject : Object
    {
        public static extern T CreateInstance<T>() where T : ScriptableObject;
        public static extern ScriptableObject CreateInstance(Type type);
    }

    public sealed partial class GameObject : Object
    {
        public extern GameObject(string name);
        public extern bool activeInHierarchy { get; }
        public extern int layer { get; set; }
        public extern SceneManagement.Scene scene { get; }
        public extern Transform transform { get; }
        public static extern GameObject CreatePrimitive(PrimitiveType type);
        public extern T AddComponent<T>() where T : Component;
        public extern T GetComponent<T>();
        public extern T GetComponentInChildren<T>();
        public extern T GetComponentInChildren<T>(bool includeInactive);
        public extern T[] GetComponentsInChildren<T>();
    }

    public partial class Component : Object
    {
        public extern GameObject gameObject { get; }
        public extern Transform transform { get; }
        public extern T GetComponent<T>();
        public extern Component GetComponent(string type);
        public extern Component GetComponent(Type type);
        public extern T GetComponentInParent<T>(bool includeInactive);
        public extern bool TryGetComponent<T>(out T component);
    }

    public partial class Behaviour : Component
    {
        public extern bool enabled { get; set; }
        public extern bool isActiveAndEnabled { get; }
    }

    public partial class MonoBehaviour : Behaviour { }

    public partial class Transform : Component
    {
        public extern int childCount { get; }
        public extern Vector3 forward { get; set; }
        public extern Vector3 localScale { get; set; }
        public extern Matrix4x4 localToWorldMatrix { get; }
        public extern Vector3 lossyScale { get; }
        public extern Vector3 position { get; set; }
        public extern Quaternion rotation { get; set; }
        public extern Matrix4x4 worldToLocalMatrix { get; }
        public extern Transform GetChild(int index);
        public extern Vector3 InverseTransformDirection(Vector3 direction);
        public extern void SetParent(Transform parent, bool worldPositionStays);
        public extern void SetPositionAndRotation(Vector3 position, Quaternion rotation);
        public extern Vector3 TransformDirection(Vector3 direction);
        public extern Vector3 TransformPoint(Vector3 position);
    }

    public partial struct LayerMask
    {
        public static extern implicit operator int(LayerMask mask);
        public static extern implicit operator LayerMask(int intVal);
    }

    public partial class Application
    {
        public static extern bool isMobilePlatform { get; }
        public static extern bool isPlaying { get; }
        public static extern string unityVersion { get; }
        public static extern event Action quitting;
    }

    public partial class Debug
    {
        public static extern void Log(object message);
        public static extern void LogError(object message, Object context);
        public static extern void LogWarning(object message);
        public static extern void LogWarning(object message, Object context);
    }

    public sealed partial class Resources
    {
        public static extern T[] FindObjectsOfTypeAll<T>() where T : Object;
        public static extern T Load<T>(string path) where T : Object;
    }

    public partial class Time
    {
        public static extern int frameCount { get; }
        public static extern float realtimeSinceStartup { get; }
        public static extern float time { get; }
        public static extern float unscaledDeltaTime { get; }
    }

    public sealed partial class AddComponentMenu : Attribute { public extern AddComponentMenu(string menuName); }
    public sealed partial class ColorUsageAttribute : Attribute
    {
        public extern ColorUsageAttribute(bool showAlpha);
        public extern ColorUsageAttribute(bool showAlpha, bool hdr);
    }
    public partial class DefaultExecutionOrder : Attribute { public extern DefaultExecutionOrder(int order); }
    public sealed partial class DisallowMultipleComponent : Attribute { }
    public sealed partial class ExecuteAlways : Attribute { }
    public partial class HeaderAttribute : Attribute { public extern HeaderAttribute(string header); }
    public sealed partial class HideInInspector : Attribute { }
    public sealed partial class MinAttribute : Attribute { public extern MinAttribute(float min); }
    public sealed partial class PreferBinarySerialization : Attribute { }
    public sealed partial class RangeAttribute : Attribute { public extern RangeAttribute(float min, float max); }
    public sealed partial class RequireComponent : Attribute { public extern RequireComponent(Type requiredComponent); }
    public sealed partial class RuntimeInitializeOnLoadMethodAttribute : Attribute { public extern RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType); }
    public sealed partial class SerializeField : Attribute { }
    public partial class TooltipAttribute : Attribute { public extern TooltipAttribute(string tooltip); }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0, T1>(T0 arg0, T1 arg1);
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { }

    public partial struct Scene
    {
        public extern bool isLoaded { get; }
        public extern string name { get; }
        public extern int rootCount { get; }
        public extern GameObject[] GetRootGameObjects();
        public extern void GetRootGameObjects(List<GameObject> rootGameObjects);
        public extern bool IsValid();
    }

    public partial class SceneManager
    {
        public static extern int sceneCount { get; }
        public static extern event Events.UnityAction<Scene, LoadSceneMode> sceneLoaded;
        public static extern Scene GetSceneAt(int index);
    }
}

namespace Unity.Collections
{
    public partial struct NativeArray<T> where T : struct
    {
        public extern int Length { get; }
        public extern void CopyTo(T[] array);
    }
}

namespace Unity.Collections.LowLevel.Unsafe
{
    public static partial class NativeArrayUnsafeUtility
    {
        public static extern unsafe void* GetUnsafeReadOnlyPtr<T>(this NativeArray<T> nativeArray) where T : struct;
    }
}

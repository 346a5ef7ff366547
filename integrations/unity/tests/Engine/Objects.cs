using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public enum PrimitiveType { Cube }

    public static partial class StandIn
    {
        /// <summary>Warnings and errors.</summary>
        public static readonly List<string> Log = new();

        /// <summary>Destroys every object of the scene, hidden or not.</summary>
        public static void EmptyScene()
        {
            while (GameObject.All.Count > 0) Object.DestroyImmediate(GameObject.All[0]);
            Log.Clear();
        }

        /// <summary>As when its scene is saved and opened, or scripts are reloaded: a new component with the fields that Unity keeps.</summary>
        public static T Reload<T>(T old) where T : MonoBehaviour, new()
        {
            Object.DestroyImmediate(old);
            old.gameObject.Components.Remove(old);
            var made = new T { gameObject = old.gameObject };
            CopySerialized(old, made);
            made.gameObject.Components.Add(made);
            made.Send("OnEnable");
            return made;
        }

        static object CopySerialized(object from, object to)
        {
            foreach (FieldInfo field in from.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly))
            {
                if (!field.IsPublic && !field.IsDefined(typeof(SerializeField))) continue;
                (object value, Type type) = (field.GetValue(from), field.FieldType);
                bool isOwnData = type.Namespace == "Voxlight" && !type.IsEnum && !type.IsArray && !typeof(Object).IsAssignableFrom(type);
                Require(!isOwnData || (type.Attributes & SerializableType) != 0, $"Unity would not save {field.Name}");
                field.SetValue(to, isOwnData ? CopySerialized(value, Activator.CreateInstance(type)) : value);
            }
            return to;
        }

        const TypeAttributes SerializableType = (TypeAttributes)0x2000;
    }

    public sealed partial class GameObject : Object
    {
        internal static readonly List<GameObject> All = new();
        internal readonly List<Component> Components = new();
        bool activeSelf = true;

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
            All.Add(this);
        }

        /// <summary>Of a root: 0 for the first loaded scene, and -1 for the hidden one that survives loads.</summary>
        internal int SceneIndex;

        public SceneManagement.Scene scene => new() { Exists = true, Index = SceneIndex };
        public int layer { get; set; }
        public Transform transform { get; }
        public bool activeInHierarchy => activeSelf && (transform.parent?.gameObject.activeInHierarchy ?? true);

        public void SetActive(bool value) => activeSelf = value;

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject(type.ToString());
            made.AddComponent<MeshFilter>().sharedMesh = Mesh.Cube;
            made.AddComponent<MeshRenderer>().sharedMaterial = new Material(Shader.Find("Standard"));
            return made;
        }

        public T AddComponent<T>() where T : Component, new()
        {
            var added = new T { gameObject = this, name = name };
            Components.Add(added);
            (added as MonoBehaviour)?.Send("OnEnable");
            return added;
        }

        public T GetComponent<T>()
        {
            foreach (Component component in Components)
            {
                if (component is T found) return found;
            }
            return default;
        }

        public T[] GetComponentsInChildren<T>() =>
            [.. Components.OfType<T>(), .. Enumerable.Range(0, transform.childCount).SelectMany(child => transform.GetChild(child).gameObject.GetComponentsInChildren<T>())];

        private protected override void OnDestroyed()
        {
            foreach (Component component in Enumerable.Reverse(Components)) DestroyImmediate(component);
            All.Remove(this);
        }
    }

    public partial class Object
    {
        public static void DontDestroyOnLoad(GameObject target)
        {
            StandIn.Require(Application.isPlaying, "DontDestroyOnLoad can only be used in play mode");
            target.SceneIndex = -1;
        }
    }

    public partial class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => this == null ? throw new UnityRuleException("a destroyed component is still used") : gameObject.transform;

        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public Component GetComponent(Type type) => gameObject.Components.Find(type.IsInstanceOfType);
        public Component GetComponent(string type) => gameObject.Components.Find(component => component.GetType().Name == type);
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
        public T GetComponentInParent<T>(bool includeInactive) => GetComponent<T>() ?? (transform.parent is { } parent ? parent.GetComponentInParent<T>(true) : default);
    }

    public partial class Behaviour : Component
    {
        public virtual bool enabled { get; set; } = true;
        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public partial class MonoBehaviour : Behaviour
    {
        public override bool enabled
        {
            get => base.enabled;
            set
            {
                if (base.enabled == value) return;
                base.enabled = value;
                Send(value ? "OnEnable" : "OnDisable");
            }
        }

        internal void Send(string message) => GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic | BindingFlags.Public)
            ?.Invoke(this, BindingFlags.DoNotWrapExceptions, null, null, null);

        private protected override void OnDestroyed() => enabled = false;
    }

    /// <summary>Unlike Unity's, a child does not move with its parent.</summary>
    public partial class Transform : Component
    {
        readonly List<Transform> children = new();

        public Transform parent { get; private set; }
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public int childCount => children.Count;
        public Vector3 forward => Matrix4x4.Rotate(rotation).MultiplyVector(Vector3.forward);
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(position, rotation, localScale);
        public Matrix4x4 worldToLocalMatrix => localToWorldMatrix.inverse;
        public Vector3 lossyScale => localScale;

        public Vector3 TransformPoint(Vector3 position) => localToWorldMatrix.MultiplyPoint(position);
        public Transform GetChild(int index) => children[index];

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            this.parent?.children.Remove(this);
            (this.parent = parent)?.children.Add(this);
        }

        private protected override void OnDestroyed()
        {
            while (children.Count > 0) DestroyImmediate(children[0].gameObject);
            SetParent(null, true);
        }
    }

    public partial class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : new() => new();
    }

    public readonly partial record struct LayerMask(int value)
    {
        public static implicit operator int(LayerMask mask) => mask.value;
        public static implicit operator LayerMask(int value) => new(value);
    }

    public static partial class Application
    {
        public static Action quitting { get; set; }
        public static string unityVersion => "stand-in";
    }

    public static partial class Debug
    {
        public static void Log(object message) { }
        public static void LogError(object message, Object context) => StandIn.Log.Add(message.ToString());
        public static void LogWarning(object message, Object context) => StandIn.Log.Add(message.ToString());
    }

    public static partial class Time
    {
        public static float realtimeSinceStartup { get; set; }
    }

    public static partial class Gizmos
    {
        public static void DrawWireCube(Vector3 center, Vector3 size) { }
    }

    public enum RuntimeInitializeLoadType { BeforeSceneLoad }

#pragma warning disable CS9113 // Only the editor reads these.
    public sealed class AddComponentMenu(string menuName) : Attribute;
    public sealed class ColorUsageAttribute(bool showAlpha, bool hdr = false) : Attribute;
    public sealed class DefaultExecutionOrder(int order) : Attribute;
    public sealed class DisallowMultipleComponent : Attribute;
    public sealed class ExecuteAlways : Attribute;
    public sealed class HideInInspector : Attribute;
    public sealed class MinAttribute(float min) : Attribute;
    public sealed class PreferBinarySerialization : Attribute;
    public sealed class RangeAttribute(float min, float max) : Attribute;
    public sealed class RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) : Attribute;
    public sealed class SerializeField : Attribute;
    public sealed class TooltipAttribute(string tooltip) : Attribute;
#pragma warning restore CS9113
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { Single }

    public partial struct Scene
    {
        public bool isLoaded => true;

        public int rootCount
        {
            get
            {
                int count = 0;
                foreach (GameObject each in GameObject.All) count += IsRoot(each) ? 1 : 0;
                return count;
            }
        }

        internal bool Exists;
        internal int Index;

        /// <summary>No camera has a scene of its own.</summary>
        public bool IsValid() => Exists;

        public void GetRootGameObjects(List<GameObject> roots)
        {
            roots.Clear();
            foreach (GameObject each in GameObject.All)
            {
                if (IsRoot(each)) roots.Add(each);
            }
        }

        /// <summary>What is never saved is in no scene.</summary>
        bool IsRoot(GameObject each) => each.transform.parent is null && each.SceneIndex == Index && (each.hideFlags & HideFlags.DontSave) == 0;
    }

    public static partial class SceneManager
    {
        public static Action<Scene, LoadSceneMode> sceneLoaded { get; set; }
        public static int sceneCount => 2;
        public static Scene GetSceneAt(int index) => new() { Exists = true, Index = index };
    }
}

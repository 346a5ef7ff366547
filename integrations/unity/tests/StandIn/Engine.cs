using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine.Rendering;

namespace UnityEngine
{
    /// <summary>Something that Unity would log as an error, or that its manual forbids.</summary>
    public sealed class UnityRuleException(string message) : Exception(message);

    /// <summary>What tests control and observe. It is no part of Unity.</summary>
    public static partial class StandIn
    {
        /// <summary>Resources folders, in the order that they are searched.</summary>
        public static readonly List<string> ResourceFolders = new();

        /// <summary>Where includes are looked for.</summary>
        public static readonly List<string> IncludeFolders = new();

        /// <summary>Buffers and textures that hold GPU memory.</summary>
        public static int LiveResources { get; internal set; }

        /// <summary>Makes cameras and Graphics run no commands, to measure only what records them.</summary>
        public static bool DropCommands;

        /// <summary>Makes readbacks report an error.</summary>
        public static bool FailReadbacks;

        /// <summary>The name of a compute shader that did not compile, and of one that the device cannot run.</summary>
        public static string BrokenShader, UnsupportedShader;

        /// <summary>Part of the name of render textures that there is no memory for.</summary>
        public static string UnaffordableTexture;

        /// <summary>Lets the GPU finish, and calls back for its readbacks.</summary>
        public static void EndFrame() => AsyncGPUReadback.WaitAllRequests();

        internal static void Require(bool holds, string rule)
        {
            if (!holds) throw new UnityRuleException(rule);
        }
    }

    [Flags]
    public enum HideFlags { None = 0, HideInHierarchy = 1, DontSave = 52, HideAndDontSave = 61 }

    public partial class Object
    {
        bool destroyed;

        public string name { get; set; } = "";
        public HideFlags hideFlags { get; set; }

        public static void Destroy(Object obj)
        {
            StandIn.Require(Application.isPlaying, "Destroy may not be called from edit mode");
            DestroyImmediate(obj);
        }

        public static void DestroyImmediate(Object obj)
        {
            if (obj == null) return;
            (obj as Texture)?.Free();
            obj.OnDestroyed();
            obj.destroyed = true;
        }

        private protected virtual void OnDestroyed() { }

        // A destroyed object equals null.
        public static bool operator ==(Object x, Object y) => ReferenceEquals(Live(x), Live(y));
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
        static Object Live(Object obj) => obj is { destroyed: false } ? obj : null;
    }

    public static partial class Application
    {
        public static bool isPlaying { get; set; }
    }

    public static partial class SystemInfo
    {
        public static bool supportsComputeShaders { get; set; } = true;
        public static bool supportsAsyncGPUReadback => true;
        public static bool usesReversedZBuffer { get; set; } = true;
        public static int maxComputeBufferInputsCompute => 8;
        public static long maxGraphicsBufferSize => 128 << 20;
    }

    public sealed partial class Shader : Object
    {
        static readonly Dictionary<string, int> Ids = new();

        /// <summary>A buffer, a texture or the bytes of a constant, by property.</summary>
        internal static readonly Dictionary<int, object> Globals = new();

        public static int PropertyToID(string name)
        {
            lock (Ids) return Ids.TryAdd(name, Ids.Count) ? Ids.Count - 1 : Ids[name];
        }
    }

    public static partial class Resources
    {
        static readonly Dictionary<string, ComputeShader> Loaded = new();

        public static T Load<T>(string path) where T : Object
        {
            if (typeof(T) == typeof(Shader)) return Shader.Load(path) as T;
            string file = StandIn.ResourceFolders.Select(folder => Path.Combine(folder, path + ".compute")).FirstOrDefault(File.Exists);
            if (file == null) return null;
            if (!Loaded.ContainsKey(file)) Loaded[file] = new ComputeShader(Path.GetFileName(path), File.ReadAllText(file));
            return Loaded[file] as T;
        }
    }

    public static partial class GL
    {
        /// <summary>For tests: how often it has been called.</summary>
        public static int Flushes { get; private set; }

        public static void Flush() => Flushes++;
    }

    public static partial class Graphics
    {
        public static void ExecuteCommandBuffer(CommandBuffer buffer)
        {
            if (!StandIn.DropCommands) buffer.Execute();
        }
    }
}

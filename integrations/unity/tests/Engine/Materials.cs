using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum CullMode { Off, Front, Back }
    [Flags] public enum ShaderPropertyFlags { None = 0, HDR = 16 }

    public readonly record struct ShaderTagId(string name);
    public readonly record struct LocalKeyword(string name, bool isValid);

    public readonly record struct LocalKeywordSpace(string[] keywordNames)
    {
        public LocalKeyword FindKeyword(string name) => new(name, Array.IndexOf(keywordNames, name) >= 0);
    }
}

namespace UnityEngine
{
    public sealed partial class Shader
    {
        /// <summary>The colours and passes that Unity's shaders declare, with their defaults.</summary>
        static readonly Shader[] Known =
        [
            new() { name = "Standard", Colors = [("_Color", Color.white, false), ("_EmissionColor", Color.black, false)], Keywords = ["_EMISSION"], Passes = ["FORWARDBASE", "FORWARDADD", "SHADOWCASTER", "DEFERRED"] },
            new() { name = "Unlit/Color", Colors = [("_Color", Color.white, false)], Passes = [""] },
            new() { name = "Universal Render Pipeline/Lit", Colors = [("_BaseColor", Color.white, false), ("_Color", Color.white, false), ("_EmissionColor", Color.black, true)], Keywords = ["_EMISSION"] },
            new() { name = "HDRP/Lit", Colors = [("_BaseColor", Color.white, false), ("_Color", Color.white, false), ("_EmissiveColor", Color.black, true), ("_EmissionColor", Color.white, false)] },
        ];

        internal (string Name, Color Value, bool IsHdr)[] Colors = [];
        internal string[] Keywords = [], Passes = [];

        /// <summary>ShaderLab, for one of the package's.</summary>
        internal string Source;

        public LocalKeywordSpace keywordSpace => new(Keywords);
        public int passCount => Passes.Length;

        public static Shader Find(string name) => Known.Single(shader => shader.name == name);
        public static void SetGlobalVector(int nameID, Vector4 value) => Globals[nameID] = Drawing.Bytes(value);
        public ShaderTagId FindPassTagValue(int passIndex, ShaderTagId tagName) => new(Passes[passIndex]);
        public ShaderPropertyFlags GetPropertyFlags(int propertyIndex) => Colors[propertyIndex].IsHdr ? ShaderPropertyFlags.HDR : 0;

        public int FindPropertyIndex(string propertyName)
        {
            int index = Colors.Length - 1;
            while (index >= 0 && Colors[index].Name != propertyName) index--;
            return index;
        }

        internal static Shader Load(string path) =>
            new() { name = path, Source = File.ReadAllText(StandIn.ResourceFolders.Select(folder => Path.Combine(folder, path + ".shader")).First(File.Exists)) };
    }

    public partial class Material : Object
    {
        readonly Dictionary<int, object> properties;
        internal readonly SortedSet<string> Keywords = new();

        public Material(Material source) : this(source.shader) { }

        public Material(Shader shader) =>
            (this.shader, properties) = (shader, shader.Colors.ToDictionary(each => Shader.PropertyToID(each.Name), each => (object)each.Value));

        public Shader shader { get; }
        public int renderQueue { get; set; } = 2000;
        public bool doubleSidedGI { get; set; }
        public Color color { get => GetColor(Shader.PropertyToID(shader.Colors[0].Name)); set => SetColor(shader.Colors[0].Name, value); }

        public int ComputeCRC() => properties.Values.Aggregate(0, HashCode.Combine);
        public void EnableKeyword(string keyword) => Keywords.Add(keyword);
        public bool IsKeywordEnabled(in LocalKeyword keyword) => Keywords.Contains(keyword.name);
        public string GetTag(string tag, bool searchFallbacks) => "Opaque";
        public bool HasProperty(int nameID) => properties.ContainsKey(nameID);
        public Color GetColor(int nameID) => (Color)properties[nameID];
        public float GetFloat(int nameID) => (float)properties[nameID];
        public Texture GetTexture(int nameID) => (Texture)properties[nameID];
        public Vector2 GetTextureScale(int nameID) => Vector2.one;
        public Vector2 GetTextureOffset(int nameID) => default;
        public void SetColor(string name, Color value) => properties[Shader.PropertyToID(name)] = value;
        public void SetFloat(string name, float value) => properties[Shader.PropertyToID(name)] = value;
        public void SetTexture(string name, Texture value) => properties[Shader.PropertyToID(name)] = value;
    }

    public sealed partial class MaterialPropertyBlock
    {
        internal readonly Dictionary<int, object> Values = new();

        public void SetTexture(int nameID, Texture value) => Values[nameID] = value;
        public void SetVector(string name, Vector4 value) => SetVectorArray(name, [value]);
        public void SetVectorArray(string name, Vector4[] values) => Values[Shader.PropertyToID(name)] = Drawing.Bytes(values);

        public void SetTexture(string name, Texture value)
        {
            SetTexture(Shader.PropertyToID(name), value);
            SetVector(name + "_TexelSize", new(1f / value.width, 1f / value.height, value.width, value.height));
        }
    }
}

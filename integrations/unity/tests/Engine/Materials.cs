using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine.Rendering;
using static UnityEngine.Rendering.ShaderPropertyFlags;

namespace UnityEngine.Rendering
{
    public enum CullMode { Off, Front, Back }
    [Flags] public enum ShaderPropertyFlags { None = 0, HideInInspector = 1, HDR = 16, MainTexture = 128, MainColor = 256 }
    public enum ShaderPropertyType { Color, Vector, Float, Range, Texture }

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
        const ShaderPropertyFlags Hidden = ShaderPropertyFlags.HideInInspector;

        /// <summary>Its default is a colour, a float, or null for a texture.</summary>
        internal record struct Property(string Name, object Default, ShaderPropertyFlags Flags = None);

        /// <summary>What Unity's shaders declare, hidden and stale properties included.</summary>
        static readonly Shader[] Known =
        [
            new()
            {
                name = "Standard",
                Properties =
                [
                    new("_Color", Color.white), new("_MainTex", null), new("_Cutoff", 0.5f), new("_Glossiness", 0.5f), new("_GlossMapScale", 1f), new("_Metallic", 0f),
                    new("_MetallicGlossMap", null), new("_EmissionColor", Color.black), new("_EmissionMap", null),
                ],
                Keywords = ["_EMISSION", "LIGHTPROBE_SH"],
                Passes = ["FORWARDBASE", "FORWARDADD", "SHADOWCASTER", "DEFERRED"],
            },
            new() { name = "Unlit/Color", Properties = [new("_Color", Color.white)], Passes = [""] },
            new() { name = "Skybox/Procedural", Properties = [new("_SkyTint", Color.grey)] },
            new()
            {
                name = "Universal Render Pipeline/Lit",
                Properties =
                [
                    new("_BaseColor", Color.white, MainColor), new("_BaseMap", null, MainTexture), new("_WorkflowMode", 1f), new("_Cutoff", 0.5f), new("_Smoothness", 0.5f),
                    new("_Metallic", 0f), new("_MetallicGlossMap", null), new("_EmissionColor", Color.black, HDR), new("_Cull", 2f),
                    new("_Color", Color.white, Hidden), new("_GlossMapScale", 0f, Hidden), new("_Glossiness", 0f, Hidden),
                ],
                Keywords = ["_EMISSION", "_MAIN_LIGHT_SHADOWS"],
                Passes = ["UniversalForward", "UniversalGBuffer"],
            },
            new()
            {
                name = "HDRP/Lit",
                Properties =
                [
                    new("_BaseColor", Color.white, MainColor), new("_Metallic", 0f), new("_Smoothness", 0.5f), new("_MaskMap", null),
                    new("_MetallicRemapMin", 0f), new("_MetallicRemapMax", 1f), new("_SmoothnessRemapMin", 0f), new("_SmoothnessRemapMax", 1f),
                    new("_RefractionModel", 0f), new("_TransmittanceColor", Color.white), new("_EmissiveColor", Color.black, HDR),
                    new("_Color", Color.white, Hidden), new("_EmissionColor", Color.white, Hidden),
                ],
                Keywords = ["DIRLIGHTMAP_COMBINED"],
                Passes = ["GBuffer", "Forward"],
            },
            new()
            {
                name = "Shader Graphs/Bark",
                Properties = [new("_Tint", Color.red, MainColor), new("_Pattern", null, MainTexture), new("_Metallic", null), new("_EmissionColor", Color.white, Hidden)],
            },
        ];

        internal Property[] Properties = [];
        internal string[] Keywords = [], Passes = [];

        /// <summary>ShaderLab, for one of the package's.</summary>
        internal string Source;

        public LocalKeywordSpace keywordSpace => new(Keywords);
        public int passCount => Passes.Length;

        public static Shader Find(string name) => Known.Single(shader => shader.name == name);
        public static void SetGlobalVector(int nameID, Vector4 value) => Globals[nameID] = Drawing.Bytes(value);
        public ShaderTagId FindPassTagValue(int passIndex, ShaderTagId tagName) => new(Passes[passIndex]);
        public int FindPropertyIndex(string propertyName) => Array.FindIndex(Properties, property => property.Name == propertyName);
        public int GetPropertyCount() => Properties.Length;
        public int GetPropertyNameId(int propertyIndex) => PropertyToID(Properties[propertyIndex].Name);
        public ShaderPropertyFlags GetPropertyFlags(int propertyIndex) => Properties[propertyIndex].Flags;

        public ShaderPropertyType GetPropertyType(int propertyIndex) =>
            Properties[propertyIndex].Default switch { Color => ShaderPropertyType.Color, float => ShaderPropertyType.Range, _ => ShaderPropertyType.Texture };

        /// <summary>For tests: as a build leaves it where Deferred is off.</summary>
        public Shader Stripped() => new() { name = name, Properties = Properties, Keywords = Keywords, Passes = Array.FindAll(Passes, pass => pass != "DEFERRED") };

        internal static Shader Load(string path) =>
            new() { name = path, Source = File.ReadAllText(StandIn.ResourceFolders.Select(folder => Path.Combine(folder, path + ".shader")).First(File.Exists)) };
    }

    public partial class Material : Object
    {
        readonly Dictionary<int, object> properties;
        internal readonly SortedSet<string> Keywords = new();

        public Material(Material source) : this(source.shader) { }

        public Material(Shader shader) =>
            (this.shader, properties) = (shader, shader.Properties.ToDictionary(each => Shader.PropertyToID(each.Name), each => each.Default));

        public Shader shader { get; }
        public int renderQueue { get; set; } = 2000;
        public bool doubleSidedGI { get; set; }
        public Color color { get => GetColor(shader.GetPropertyNameId(0)); set => SetColor(shader.Properties[0].Name, value); }

        public int ComputeCRC() => color.GetHashCode();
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
        internal SphericalHarmonicsL2? Probe;

        public bool isEmpty => Values.Count == 0 && Probe == null;

        internal void CopyFrom(MaterialPropertyBlock other)
        {
            Values.Clear();
            Probe = other?.Probe;
            if (other == null) return;
            foreach ((int property, object value) in other.Values) Values[property] = value;
        }

        public void CopySHCoefficientArraysFrom(SphericalHarmonicsL2[] lightProbes) => Probe = lightProbes[0];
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

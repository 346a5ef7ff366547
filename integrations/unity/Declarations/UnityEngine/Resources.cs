using System;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public enum CubemapFace { Unknown }
    public enum FilterMode { Point, Bilinear, Trilinear }
    public enum RenderTextureFormat { ARGB32, ARGBHalf }
    public enum RenderTextureReadWrite { sRGB }
    public enum TextureFormat { RGBA32, RGBAHalf, RGBAFloat }
    public enum TextureWrapMode { Repeat, Clamp }
    public enum VRTextureUsage { None, TwoEyes }

    public partial class Texture : Object
    {
        public extern int anisoLevel { get; set; }
        public extern TextureDimension dimension { get; set; }
        public extern FilterMode filterMode { get; set; }
        public extern GraphicsFormat graphicsFormat { get; }
        public extern int height { get; }
        public extern uint updateCount { get; }
        public extern int width { get; }
        public extern TextureWrapMode wrapMode { get; set; }
        public extern TextureWrapMode wrapModeU { get; set; }
        public extern TextureWrapMode wrapModeV { get; set; }
        public extern IntPtr GetNativeTexturePtr();
    }

    public sealed partial class Texture2D : Texture
    {
        public extern Texture2D(int width, int height, GraphicsFormat format, TextureCreationFlags flags);
        public extern Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain);
        public static extern Texture2D grayTexture { get; }
        public static extern Texture2D whiteTexture { get; }
        public extern void Apply();
        public extern Color[] GetPixels();
        public extern Color32[] GetPixels32();
        public extern void ReadPixels(Rect source, int destX, int destY, bool recalculateMipMaps);
        public extern void SetPixels(Color[] colors);
    }

    public sealed partial class Texture3D : Texture
    {
        public extern Texture3D(int width, int height, int depth, GraphicsFormat format, TextureCreationFlags flags);
        public extern int depth { get; }
        public extern void Apply();
        public extern void SetPixelData<T>(T[] data, int mipLevel, int sourceDataStartIndex = 0);
    }

    public partial struct RenderTextureDescriptor
    {
        public extern RenderTextureDescriptor(int width, int height, GraphicsFormat colorFormat, int depthBufferBits);
        public extern RenderTextureDescriptor(int width, int height, GraphicsFormat colorFormat, int depthBufferBits, int mipCount);
        public extern bool autoGenerateMips { get; set; }
        public extern bool bindMS { get; set; }
        public extern TextureDimension dimension { get; set; }
        public extern bool enableRandomWrite { get; set; }
        public extern int height { get; set; }
        public extern int msaaSamples { get; set; }
        public extern bool useDynamicScale { get; set; }
        public extern bool useMipMap { get; set; }
        public extern int volumeDepth { get; set; }
        public extern VRTextureUsage vrUsage { get; set; }
        public extern int width { get; set; }
    }

    public partial class RenderTexture : Texture
    {
        public extern RenderTexture(RenderTextureDescriptor desc);
        public extern RenderTexture(int width, int height, int depth, RenderTextureFormat format);
        public static extern RenderTexture active { get; set; }
        public extern int antiAliasing { get; set; }
        public extern bool autoGenerateMips { get; set; }
        public extern bool bindTextureMS { get; set; }
        public extern RenderTextureDescriptor descriptor { get; set; }
        public extern bool enableRandomWrite { get; set; }
        public extern bool useMipMap { get; set; }
        public extern int volumeDepth { get; set; }
        public static extern RenderTexture GetTemporary(int width, int height, int depthBuffer, RenderTextureFormat format, RenderTextureReadWrite readWrite);
        public static extern void ReleaseTemporary(RenderTexture temp);
        public extern bool Create();
        public extern void GenerateMips();
        public extern bool IsCreated();
        public extern void Release();
    }

    public sealed partial class GraphicsBuffer : IDisposable
    {
        [Flags] public enum Target { Structured, Raw, IndirectArguments }

        public extern GraphicsBuffer(Target target, int count, int stride);
        public extern int count { get; }
        public extern string name { set; }
        public extern int stride { get; }
        public extern void Dispose();
        public extern void GetData(Array data);
        public extern void Release();
        public extern void SetData(Array data);
    }

    public sealed partial class Shader : Object
    {
        public extern LocalKeywordSpace keywordSpace { get; }
        public extern int passCount { get; }
        public static extern Shader Find(string name);
        public static extern int PropertyToID(string name);
        public static extern void SetGlobalVector(int nameID, Vector4 value);
        public extern ShaderTagId FindPassTagValue(int passIndex, ShaderTagId tagName);
        public extern int FindPropertyIndex(string propertyName);
        public extern int GetPropertyCount();
        public extern ShaderPropertyFlags GetPropertyFlags(int propertyIndex);
        public extern int GetPropertyNameId(int propertyIndex);
        public extern ShaderPropertyType GetPropertyType(int propertyIndex);
    }

    public sealed partial class ComputeShader : Object
    {
        public extern int FindKernel(string name);
        public extern bool HasKernel(string name);
        public extern bool IsSupported(int kernelIndex);
    }

    public partial class Material : Object
    {
        public extern Material(Material source);
        public extern Material(Shader shader);
        public extern Color color { get; set; }
        public extern bool doubleSidedGI { get; set; }
        public extern int renderQueue { get; set; }
        public extern Shader shader { get; set; }
        public extern int ComputeCRC();
        public extern void EnableKeyword(string keyword);
        public extern Color GetColor(int nameID);
        public extern float GetFloat(int nameID);
        public extern string GetTag(string tag, bool searchFallbacks);
        public extern Texture GetTexture(int nameID);
        public extern Vector2 GetTextureOffset(int nameID);
        public extern string[] GetTexturePropertyNames();
        public extern Vector2 GetTextureScale(int nameID);
        public extern bool IsKeywordEnabled(in LocalKeyword keyword);
        public extern void SetColor(string name, Color value);
        public extern void SetTexture(int nameID, Texture value);
    }

    public sealed partial class MaterialPropertyBlock
    {
        public extern bool isEmpty { get; }
        public extern void CopySHCoefficientArraysFrom(SphericalHarmonicsL2[] lightProbes);
        public extern void SetTexture(int nameID, Texture value);
        public extern void SetTexture(string name, Texture value);
        public extern void SetVector(string name, Vector4 value);
        public extern void SetVectorArray(string name, Vector4[] values);
    }
}

namespace UnityEngine.Experimental.Rendering
{
    [Flags] public enum TextureCreationFlags { None }

    public enum GraphicsFormat
    {
        None, R8_UNorm, R8_UInt, R8G8B8A8_SRGB, R8G8B8A8_UNorm, R16_SFloat, R16G16B16A16_UNorm, R16G16B16A16_SFloat, R32_UInt,
        R32_SFloat, R32G32_UInt, R32G32B32A32_UInt, R32G32B32A32_SFloat, B10G11R11_UFloatPack32,
    }
}

namespace UnityEngine.Rendering
{
    [Flags] public enum ShaderPropertyFlags { HideInInspector, HDR, MainTexture, MainColor }
    public enum ShaderPropertyType { Color, Vector, Float, Range, Texture }
    public enum TextureDimension { Tex2D, Tex3D, Cube, Tex2DArray }

    public readonly partial struct LocalKeyword
    {
        public extern bool isValid { get; }
    }

    public readonly partial struct LocalKeywordSpace
    {
        public extern LocalKeyword FindKeyword(string name);
    }

    public partial struct ShaderTagId
    {
        public extern ShaderTagId(string name);
        public extern string name { get; }
    }
}

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>What voxels need of a material, found by the names that Unity's own shaders give their properties.</summary>
    struct MaterialLook
    {
        public const int AlphaTestQueue = 2450, LastOpaqueQueue = 2500;

        // URP's and HDRP's shaders keep the older names as well, with stale values, so those come last.
        static readonly int[] BaseColors = Ids("_BaseColor", "_UnlitColor", "_Color");
        static readonly int[] BaseMaps = Ids("_BaseMap", "_BaseColorMap", "_UnlitColorMap", "_MainTex");
        static readonly int[] Emissions = Ids("_EmissiveColor", "_EmissionColor");
        static readonly int[] EmissionMaps = Ids("_EmissiveColorMap", "_EmissionMap");
        static readonly int[] Cutoffs = Ids("_AlphaCutoff", "_Cutoff");
        static readonly int[] Culls = Ids("_CullMode", "_Cull");

        public Color BaseColor, Emission;
        public Texture BaseMap, EmissionMap;
        public Vector2 Scale, Offset;
        public VxAlphaMode AlphaMode;
        public float Cutoff;
        public bool DoubleSided;

        public bool Emits => Emission.maxColorComponent > 0;

        public bool Matches(in MaterialLook other) => Key == other.Key;

        (Color, Color, Texture, Texture, Vector2, Vector2, VxAlphaMode, float, bool) Key =>
            (BaseColor, Emission, BaseMap, EmissionMap, Scale, Offset, AlphaMode, Cutoff, DoubleSided);

        static int[] Ids(params string[] names) => Array.ConvertAll(names, Shader.PropertyToID);

        static bool Find(Material material, int[] names, out int found)
        {
            foreach (int name in names)
            {
                if (!material.HasProperty(name)) continue;
                found = name;
                return true;
            }
            found = 0;
            return false;
        }

        /// <summary>A shader with no known colour is taken for mid-grey, which keeps its bounces from running away.</summary>
        public static MaterialLook Of(Material material)
        {
            int queue = material.renderQueue;
            var look = new MaterialLook
            {
                Scale = Vector2.one,
                AlphaMode = queue > LastOpaqueQueue ? VxAlphaMode.Blend : queue >= AlphaTestQueue ? VxAlphaMode.Mask : VxAlphaMode.Opaque,
                Cutoff = Find(material, Cutoffs, out int cutoff) ? material.GetFloat(cutoff) : 0.5f,
                DoubleSided = material.doubleSidedGI || (Find(material, Culls, out int cull) && material.GetFloat(cull) == (float)CullMode.Off),
                Emission = Color.black,
            };
            if (Find(material, BaseMaps, out int map))
            {
                (look.BaseMap, look.Scale, look.Offset) = (material.GetTexture(map), material.GetTextureScale(map), material.GetTextureOffset(map));
            }
            look.BaseColor = Find(material, BaseColors, out int color) ? material.GetColor(color).linear
                : look.BaseMap != null ? Color.white
                : new Color(0.5f, 0.5f, 0.5f, 1);
            if (Find(material, Emissions, out int emission) && (emission == Emissions[0] || EmissionIsOn(material)))
            {
                look.Emission = material.GetColor(emission);
                // Unity converts a colour from sRGB unless it is marked HDR, which the Standard shader's is not.
                int property = material.shader.FindPropertyIndex(emission == Emissions[0] ? "_EmissiveColor" : "_EmissionColor");
                if (property < 0 || (material.shader.GetPropertyFlags(property) & ShaderPropertyFlags.HDR) == 0) look.Emission = look.Emission.linear;
                if (Find(material, EmissionMaps, out int emissionMap)) look.EmissionMap = material.GetTexture(emissionMap);
            }
            return look;
        }

        static bool EmissionIsOn(Material material)
        {
            LocalKeyword keyword = material.shader.keywordSpace.FindKeyword("_EMISSION");
            return !keyword.isValid || material.IsKeywordEnabled(keyword);
        }

        public VxMaterial ToNative()
        {
            VxMaterial native = VxMaterial.Default;
            native.BaseColor = BaseColor;
            native.Emission = Emission;
            native.AlphaMode = AlphaMode;
            native.AlphaCutoff = Cutoff;
            native.DoubleSided = DoubleSided;
            native.UvScale = Scale;
            native.UvOffset = Offset;
            Texture wrapped = BaseMap != null ? BaseMap : EmissionMap;
            if (wrapped != null) (native.WrapU, native.WrapV) = (Wrap(wrapped.wrapModeU), Wrap(wrapped.wrapModeV));
            return native;
        }

        static VxWrap Wrap(TextureWrapMode mode) =>
            mode == TextureWrapMode.Repeat ? VxWrap.Repeat : mode == TextureWrapMode.Clamp ? VxWrap.Clamp : VxWrap.Mirror;
    }
}

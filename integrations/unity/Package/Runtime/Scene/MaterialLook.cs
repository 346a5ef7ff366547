using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>What voxels need of a material, read from the properties that its <see cref="ShaderTraits"/> name.</summary>
    struct MaterialLook
    {
        public const int AlphaTestQueue = 2450, LastOpaqueQueue = 2500;

        public Color BaseColor, Emission;
        public Texture BaseMap, EmissionMap;
        public Vector2 Scale, Offset;
        public VxAlphaMode AlphaMode;
        public float Cutoff, Transmission;
        public bool DoubleSided, IsGlossy;

        /// <summary>Its red runs through the metalness from x to y, and its alpha through the smoothness. With none, y holds.</summary>
        public Texture GlossMap;
        public Vector2 Metallic, Smoothness;

        public bool Emits => Emission.maxColorComponent > 0;

        public bool Matches(in MaterialLook other) => Key == other.Key;

        /// <summary>Nested, since Mono makes garbage for a tuple of more than seven.</summary>
        ((Color, Color, Texture, Texture, Vector2, Vector2), (VxAlphaMode, float, float, bool), (bool, Texture, Vector2, Vector2)) Key =>
            ((BaseColor, Emission, BaseMap, EmissionMap, Scale, Offset), (AlphaMode, Cutoff, Transmission, DoubleSided), (IsGlossy, GlossMap, Metallic, Smoothness));

        /// <summary>A shader with no known colour is taken for mid-grey, which keeps its bounces from running away.</summary>
        public static MaterialLook Of(Material material)
        {
            ShaderTraits traits = ShaderTraits.Of(material);
            int queue = material.renderQueue;
            var look = new MaterialLook
            {
                Scale = Vector2.one,
                AlphaMode = queue > LastOpaqueQueue ? VxAlphaMode.Blend : queue >= AlphaTestQueue ? VxAlphaMode.Mask : VxAlphaMode.Opaque,
                Cutoff = Number(material, traits.Cutoff, 0.5f),
                DoubleSided = material.doubleSidedGI || Number(material, traits.Cull, -1) == (float)CullMode.Off,
                Emission = Color.black,
            };
            if (traits.BaseMap is int map)
            {
                (look.BaseMap, look.Scale, look.Offset) = (material.GetTexture(map), material.GetTextureScale(map), material.GetTextureOffset(map));
            }
            look.BaseColor = traits.BaseColor is int color ? material.GetColor(color).linear
                : look.BaseMap != null ? Color.white
                : new Color(0.5f, 0.5f, 0.5f, 1);
            if (traits.Emission is int emission && (!traits.EmissionKeyword.isValid || material.IsKeywordEnabled(traits.EmissionKeyword)))
            {
                look.Emission = traits.EmissionIsLinear ? material.GetColor(emission) : material.GetColor(emission).linear;
                look.EmissionMap = Map(material, traits.EmissionMap);
            }
            look.ReadGloss(material, traits);
            look.ReadGlass(material, traits);
            return look;
        }

        static float Number(Material material, int? property, float otherwise) => property is int id ? material.GetFloat(id) : otherwise;

        static Texture Map(Material material, int? property) => property is int id ? material.GetTexture(id) : null;

        void ReadGloss(Material material, ShaderTraits traits)
        {
            Vector2 Range((int? low, int? high) range) => new Vector2(Number(material, range.low, 0), Number(material, range.high, 1));
            IsGlossy = traits.Smoothness != null;
            if ((GlossMap = Map(material, traits.MaskMap)) != null) (Metallic, Smoothness) = (Range(traits.MetallicRange), Range(traits.SmoothnessRange));
            else if ((GlossMap = Map(material, traits.GlossMap)) != null) (Metallic.y, Smoothness.y) = (1, Number(material, traits.GlossMapScale, 1));
            else (Metallic.y, Smoothness.y) = (Number(material, traits.Metallic, 0), Number(material, traits.Smoothness, 0));
            // URP's specular workflow keeps a stale metalness.
            if (Number(material, traits.Workflow, 1) == 0) Metallic = Vector2.zero;
        }

        /// <summary>A blended surface lets light past untinted. Where HDRP refracts, what alpha leaves is tinted glass.</summary>
        void ReadGlass(Material material, ShaderTraits traits)
        {
            Transmission = Mathf.Clamp01(Number(material, traits.Transmission, 0));
            if (AlphaMode != VxAlphaMode.Blend || Number(material, traits.Refraction, 0) == 0) return;
            (AlphaMode, Transmission) = (VxAlphaMode.Opaque, Mathf.Clamp01(1 - BaseColor.a));
            if (traits.Transmittance is int tint) BaseColor += (material.GetColor(tint).linear - BaseColor) * Transmission;
        }

        public VxMaterial ToNative(ImageCache images)
        {
            Color gloss = GlossMap != null ? images.Mean(GlossMap) : Color.white;
            VxMaterial native = VxMaterial.Default;
            native.BaseColor = BaseColor;
            native.Emission = Emission;
            native.AlphaMode = AlphaMode;
            native.AlphaCutoff = Cutoff;
            native.Transmission = Transmission;
            native.Metallic = Mathf.Clamp01(Metallic.x + (Metallic.y - Metallic.x) * gloss.r);
            native.Roughness = 1 - Mathf.Clamp01(Smoothness.x + (Smoothness.y - Smoothness.x) * gloss.a);
            native.Specular = IsGlossy ? 1 : 0;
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

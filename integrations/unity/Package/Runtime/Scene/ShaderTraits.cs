using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>What a shader's properties, passes and keywords say of it. A property that it lacks is null.</summary>
    sealed class ShaderTraits
    {
        static readonly Dictionary<Shader, ShaderTraits> Known = new Dictionary<Shader, ShaderTraits>();

        readonly Shader shader;
        readonly (int properties, int passes, PipelineKind pipeline) shape;

        public readonly int? BaseColor, BaseMap, Emission, EmissionMap, Cutoff, Cull, Transmission, Refraction, Transmittance;
        public readonly int? Metallic, Smoothness, Workflow, GlossMap, GlossMapScale, MaskMap;
        public readonly (int? low, int? high) MetallicRange, SmoothnessRange;

        /// <summary>Unity converts a colour from sRGB unless it is marked HDR, which the Standard shader's emission is not.</summary>
        public readonly bool EmissionIsLinear;

        /// <summary>Not valid if emission is always on.</summary>
        public readonly LocalKeyword EmissionKeyword;

        /// <summary>Negative if it has none, or a build has stripped it.</summary>
        public readonly int GBufferPass = -1;

        public readonly bool CutsNoHoles;

        /// <summary>Whether it takes light from the environment, judging by keywords that only such shaders have.</summary>
        public readonly bool IsLit;

        /// <summary>A shader may be edited, so it is read again when it has another shape.</summary>
        public static ShaderTraits Of(Material material)
        {
            Shader shader = material.shader;
            return Known.TryGetValue(shader, out ShaderTraits traits) && traits.shape == ShapeOf(shader) ? traits : Known[shader] = new ShaderTraits(material);
        }

        static (int, int, PipelineKind) ShapeOf(Shader shader) => (shader.GetPropertyCount(), shader.passCount, Pipeline.Kind);

        ShaderTraits(Material material)
        {
            shader = material.shader;
            shape = ShapeOf(shader);
            // URP's and HDRP's shaders keep the older names as well, with stale values, so those come last.
            BaseColor = Marked(ShaderPropertyFlags.MainColor) ?? Color("_BaseColor", "_UnlitColor", "_Color");
            BaseMap = Marked(ShaderPropertyFlags.MainTexture) ?? Map("_BaseMap", "_BaseColorMap", "_UnlitColorMap", "_MainTex");
            (Cutoff, Cull) = (Number("_AlphaCutoff", "_Cutoff"), Number("_CullMode", "_Cull"));
            (Transmission, Refraction, Transmittance) = (Number("_Transmission", "transmissionFactor"), Number("_RefractionModel"), Color("_TransmittanceColor"));
            (Metallic, Smoothness, Workflow) = (Number("_Metallic"), Number("_Smoothness", "_Glossiness"), Number("_WorkflowMode"));
            (GlossMap, GlossMapScale, MaskMap) = (Map("_MetallicGlossMap"), Number("_Smoothness", "_GlossMapScale"), Map("_MaskMap"));
            MetallicRange = (Number("_MetallicRemapMin"), Number("_MetallicRemapMax"));
            SmoothnessRange = (Number("_SmoothnessRemapMin"), Number("_SmoothnessRemapMax"));

            // HDRP's shaders and graphs have a white _EmissionColor that is only for Unity's lightmapper.
            int emission = shader.FindPropertyIndex("_EmissiveColor");
            if (emission < 0 && Pipeline.Kind != PipelineKind.HighDefinition)
            {
                emission = shader.FindPropertyIndex("_EmissionColor");
                EmissionKeyword = shader.keywordSpace.FindKeyword("_EMISSION");
                if (!EmissionKeyword.isValid && Has(emission, ShaderPropertyFlags.HideInInspector)) emission = -1;
            }
            (Emission, EmissionIsLinear) = (IdOf(emission), Has(emission, ShaderPropertyFlags.HDR));
            EmissionMap = Map("_EmissiveColorMap", "_EmissionMap");

            for (int pass = shader.passCount - 1; pass >= 0; pass--)
            {
                string mode = shader.FindPassTagValue(pass, new ShaderTagId("LightMode")).name;
                string wanted = Pipeline.Kind == PipelineKind.BuiltIn ? "Deferred" : Pipeline.Kind == PipelineKind.Universal ? "UniversalGBuffer" : "GBuffer";
                if (string.Equals(mode, wanted, StringComparison.OrdinalIgnoreCase)) GBufferPass = pass;
            }
            CutsNoHoles = material.GetTag("RenderType", false) == "Opaque";
            IsLit = Array.Exists(new[] { "LIGHTPROBE_SH", "_MAIN_LIGHT_SHADOWS", "DIRLIGHTMAP_COMBINED" }, name => shader.keywordSpace.FindKeyword(name).isValid);
        }

        int? IdOf(int index) => index >= 0 ? shader.GetPropertyNameId(index) : (int?)null;

        bool Has(int index, ShaderPropertyFlags flag) => index >= 0 && (shader.GetPropertyFlags(index) & flag) != 0;

        int? Marked(ShaderPropertyFlags flag)
        {
            int index = shape.properties - 1;
            while (index >= 0 && !Has(index, flag)) index--;
            return IdOf(index);
        }

        int? Number(params string[] names) => Named(ShaderPropertyType.Float, names);

        int? Color(params string[] names) => Named(ShaderPropertyType.Color, names);

        int? Map(params string[] names) => Named(ShaderPropertyType.Texture, names);

        /// <summary>Another shader may give the same name to another type, which Unity would log at each read.</summary>
        int? Named(ShaderPropertyType wanted, string[] names)
        {
            foreach (string name in names)
            {
                int index = shader.FindPropertyIndex(name);
                if (index < 0) continue;
                ShaderPropertyType type = shader.GetPropertyType(index);
                if (wanted == (type == ShaderPropertyType.Range ? ShaderPropertyType.Float : type == ShaderPropertyType.Vector ? ShaderPropertyType.Color : type)) return IdOf(index);
            }
            return null;
        }
    }
}

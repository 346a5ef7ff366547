using System.IO;
using UnityEditor;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Bakes a BRDF table, and the HLSL that reads it.</summary>
    sealed class TableWindow : BakeWindow
    {
        public VxTableKind Kind = VxTableKind.Terms;
        public int Side = 256;
        public VxPrecision Precision = VxPrecision.Half;
        public bool WriteLookUp = true;
        public Material Material;
        public int Slot;

        [MenuItem("Window/voxlight/Bake BRDF Table")]
        static void Open() => GetWindow<TableWindow>("BRDF Table");

        protected override string AssetName => Kind.ToString();

        protected override string DrawOptions()
        {
            Kind = (VxTableKind)EditorGUILayout.EnumPopup("Table", Kind);
            Side = EditorGUILayout.IntSlider("Size", Side, 2, 2048);
            Precision = (VxPrecision)EditorGUILayout.EnumPopup("Precision", Precision);
            WriteLookUp = EditorGUILayout.Toggle("Write HLSL Look-up", WriteLookUp);
            Material = (Material)EditorGUILayout.ObjectField("Assign To", Material, typeof(Material), false);
            if (Material == null) return null;
            string[] slots = Material.GetTexturePropertyNames();
            Slot = EditorGUILayout.Popup("Property", Slot, slots);
            return Slot < slots.Length ? null : "Choose a texture property of the material.";
        }

        protected override string Bake(Executor executor, string path)
        {
            var recipe = new VxRecipe { Kind = Kind, Side = (uint)Side, Precision = Precision };
            using Job job = executor.Finish(Tables.Bake(executor, recipe));
            Texture2D table = Save(BakedTextures.Table(job, recipe), path);
            if (Material != null)
            {
                Undo.RecordObject(Material, "Assign BRDF table");
                Material.SetTexture(Shader.PropertyToID(Material.GetTexturePropertyNames()[Slot]), table);
                EditorUtility.SetDirty(Material);
            }
            if (!WriteLookUp) return $"Wrote {path}.";
            string lookUp = Path.ChangeExtension(path, "lookup.hlsl");
            File.WriteAllText(lookUp, Tables.Hlsl(recipe));
            AssetDatabase.ImportAsset(lookUp);
            return $"Wrote {path} and {lookUp}.";
        }
    }
}

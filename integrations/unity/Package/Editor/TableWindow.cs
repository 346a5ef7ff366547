using System.IO;
using UnityEditor;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Bakes one of voxlight's BRDF tables and the HLSL that reads it, or the table of a BRDF of the user's own.</summary>
    sealed class TableWindow : BakeWindow
    {
        public ComputeShader Own;
        public VxTableKind Kind = VxTableKind.Terms;
        public int Side = 256;
        public VxPrecision Precision = VxPrecision.Half;
        public bool WriteLookUp = true;
        public Material Material;
        public int Slot;

        [MenuItem("Window/voxlight/Bake BRDF Table")]
        static void Open() => GetWindow<TableWindow>("BRDF Table");

        protected override string AssetName => Own != null ? Own.name : Kind.ToString();

        protected override string DrawOptions()
        {
            Own = (ComputeShader)EditorGUILayout.ObjectField("Own BRDF", Own, typeof(ComputeShader), false);
            if (Own == null) Kind = (VxTableKind)EditorGUILayout.EnumPopup("Table", Kind);
            Side = EditorGUILayout.IntSlider("Size", Side, 2, Own == null ? 2048 : OwnBrdf.MostSide);
            Precision = (VxPrecision)EditorGUILayout.EnumPopup("Precision", Precision);
            if (Own == null) WriteLookUp = EditorGUILayout.Toggle("Write HLSL Look-up", WriteLookUp);
            Material = (Material)EditorGUILayout.ObjectField("Assign To", Material, typeof(Material), false);
            if (Own != null && OwnBrdf.Obstacle(Own) is string obstacle) return obstacle;
            if (Material == null) return null;
            string[] slots = Material.GetTexturePropertyNames();
            Slot = EditorGUILayout.Popup("Property", Slot, slots);
            return Slot < slots.Length ? null : "Choose a texture property of the material.";
        }

        protected override string Bake(Executor executor, string path)
        {
            var recipe = new VxRecipe { Kind = Kind, Side = (uint)Side, Precision = Precision };
            using Job job = Own == null ? executor.Finish(Tables.Bake(executor, recipe)) : null;
            Texture2D table = Save(BakedTextures.Table(job?.Texels ?? OwnBrdf.Bake(Own, Side), Side, Precision), path);
            if (Material != null)
            {
                Undo.RecordObject(Material, "Assign BRDF table");
                Material.SetTexture(Shader.PropertyToID(Material.GetTexturePropertyNames()[Slot]), table);
                EditorUtility.SetDirty(Material);
            }
            if (!WriteLookUp || Own != null) return $"Wrote {path}.";
            string lookUp = Path.ChangeExtension(path, "lookup.hlsl");
            File.WriteAllText(lookUp, Tables.Hlsl(recipe));
            AssetDatabase.ImportAsset(lookUp);
            return $"Wrote {path} and {lookUp}.";
        }
    }
}

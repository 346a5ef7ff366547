using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Bakes the voxels of a scene's still renderers, and gives them to its <see cref="VoxlightGi"/>.</summary>
    sealed class SceneBakeWindow : BakeWindow
    {
        List<Renderer> still;

        [MenuItem("Window/voxlight/Bake Scene")]
        static void Open() => GetWindow<SceneBakeWindow>("Bake Scene");

        protected override string AssetName => VoxlightGi.Active.gameObject.scene.name + " Voxels";

        void OnFocus() => still = null;

        /// <summary>Only the component's own scene, since it cannot refer to another. Emitters are sampled as triangles, and stay live.</summary>
        static List<Renderer> StillRenderers(VoxlightGi gi) => (
            from root in gi.gameObject.scene.GetRootGameObjects()
            from renderer in root.GetComponentsInChildren<MeshRenderer>()
            where renderer.enabled && renderer.gameObject.activeInHierarchy && renderer.IsOnLayers(gi.Layers)
            where GameObjectUtility.AreStaticEditorFlagsSet(renderer.gameObject, StaticEditorFlags.ContributeGI)
            where VoxlightRole.Of(renderer) == VoxlightRole.Usual
            where !DetailLevels.IsCoarser(renderer) && !renderer.sharedMaterials.Any(material => material != null && MaterialLook.Of(material).Emits)
            select (Renderer)renderer).ToList();

        /// <summary>Changes when one of the renderers moves, goes, or gets another mesh or base colour.</summary>
        public static Hash128 Fingerprint(IEnumerable<Renderer> renderers)
        {
            var hash = new Hash128();
            foreach (Renderer renderer in renderers.Where(renderer => renderer != null && renderer.gameObject.activeInHierarchy))
            {
                Mesh mesh = MeshReader.MeshOf(renderer);
                hash.Append(renderer.localToWorldMatrix.ToString("F3") + (mesh != null ? $"{mesh.name} {mesh.vertexCount}" : ""));
                foreach (Material material in renderer.sharedMaterials.Where(material => material != null))
                {
                    MaterialLook look = MaterialLook.Of(material);
                    hash.Append(look.BaseColor + (look.BaseMap != null ? look.BaseMap.name : ""));
                }
            }
            return hash;
        }

        protected override string DrawOptions()
        {
            VoxlightGi gi = VoxlightGi.Active;
            if (gi == null) return "Add the voxlight GI component to the scene first.";
            if (Application.isPlaying) return "Leave play mode first.";
            still ??= StillRenderers(gi);
            EditorGUILayout.LabelField("Quality", gi.Settings.Quality.ToString());
            EditorGUILayout.LabelField("Renderers", still.Count.ToString());
            return still.Count == 0 ? "Mark the renderers that never move as Contribute GI, among their static flags." : null;
        }

        protected override string Bake(Executor executor, string path)
        {
            VoxlightGi gi = VoxlightGi.Active;
            List<Renderer> renderers = StillRenderers(gi);
            using Geometry geometry = RendererGeometry.Of(renderers, Matrix4x4.identity, MaterialCache.ImageSide);
            using Job job = executor.Finish(Gi.Bake(executor, geometry, gi.Settings.ToNative()));
            var baked = CreateInstance<BakedScene>();
            (baked.bytes, baked.fingerprint) = (job.Bytes, Fingerprint(renderers));

            Undo.RecordObject(gi, "Bake voxels");
            (gi.Baked, gi.bakedRenderers) = (Save(baked, path), renderers);
            PrefabUtility.RecordPrefabInstancePropertyModifications(gi);
            gi.Rebuild();
            return $"Baked {renderers.Count} renderers into {EditorUtility.FormatBytes(gi.Baked.bytes.Length)}. Save the scene to keep it.";
        }
    }
}

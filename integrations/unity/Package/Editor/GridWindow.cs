using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Bakes an object and its children into a 3D texture of voxels or distances, in the object's own space.</summary>
    sealed class GridWindow : BakeWindow
    {
        /// <summary>In colour this is half a gigabyte, and Unity's textures end at two.</summary>
        const int MostVoxels = 512;
        const int ImageSide = 1024;

        public enum Contents
        {
            Distance,
            Occupancy,
            Color,
            Normals,
        }

        public GameObject Source;
        public Contents Content = Contents.Distance;
        public int Resolution = 64, Padding = 2;
        public VxFill Fill = VxFill.Solid;
        public bool Cubic;

        [MenuItem("Window/voxlight/Bake 3D Texture")]
        static void Open() => GetWindow<GridWindow>("3D Texture").Source = Selection.activeGameObject;

        protected override string AssetName => $"{Source.name} {Content}";

        protected override string DrawOptions()
        {
            Source = (GameObject)EditorGUILayout.ObjectField("Object or Prefab", Source, typeof(GameObject), true);
            Content = (Contents)EditorGUILayout.EnumPopup("Content", Content);
            if (Content != Contents.Distance) Fill = (VxFill)EditorGUILayout.EnumPopup("Fill", Fill);
            Resolution = EditorGUILayout.IntSlider("Resolution", Resolution, 1, MostVoxels);
            Padding = EditorGUILayout.IntSlider("Padding", Padding, 0, 16);
            Cubic = EditorGUILayout.Toggle("Cubic", Cubic);
            return Source == null || Source.GetComponentInChildren<Renderer>() == null ? "Choose an object that has renderers." : null;
        }

        protected override string Bake(Executor executor, string path)
        {
            var renderers = Source.GetComponentsInChildren<Renderer>().Where(renderer => renderer.enabled && !DetailLevels.IsCoarser(renderer));
            using Geometry geometry = RendererGeometry.Of(renderers, Source.transform.worldToLocalMatrix, Content == Contents.Color ? ImageSide : 1);
            var options = new VxGridOptions { Resolution = (uint)Resolution, Padding = (uint)Padding, Cubic = Cubic, Fill = Fill, Attributes = Content >= Contents.Color };
            using Job job = executor.Finish(Content == Contents.Distance ? Grids.Distance(executor, geometry, options) : Grids.Voxelize(executor, geometry, options));
            Texture3D texture = Content == Contents.Distance ? BakedTextures.Distances(job)
                : Content == Contents.Color ? BakedTextures.Colors(job)
                : Content == Contents.Normals ? BakedTextures.Normals(job)
                : BakedTextures.Occupancy(job);

            var grid = AssetDatabase.LoadMainAssetAtPath(path) as VoxelGrid;
            if (grid == null) AssetDatabase.CreateAsset(grid = CreateInstance<VoxelGrid>(), path);
            texture.name = grid.name;
            if (grid.Texture != null && AssetDatabase.GetAssetPath(grid.Texture) == path) Overwrite(grid.Texture, texture);
            else AssetDatabase.AddObjectToAsset(grid.Texture = texture, grid);
            grid.Bounds = BakedTextures.BoundsOf(job.Layout);
            EditorUtility.SetDirty(grid);
            return $"Wrote {grid.Texture.width} x {grid.Texture.height} x {grid.Texture.depth} voxels to {path}.";
        }
    }
}

using System;
using UnityEngine;

namespace Voxlight.Samples
{
    /// <summary>
    /// A cloud in the shape of this object's children, lit by the sun, the sky and the ground. Give an empty object a few
    /// spheres, or any closed meshes, and play.
    /// </summary>
    public sealed class Clouds : MonoBehaviour
    {
        [Tooltip("Voxels along the longest side.")]
        [Range(8, 128)]
        public int Resolution = 48;

        [Tooltip("Extinction per metre, deep inside.")]
        [Min(0)]
        public float Density = 1;

        [Tooltip("How far in from the meshes' surfaces it reaches that density, in metres.")]
        [Min(0.01f)]
        public float Softness = 0.5f;

        Texture3D grid;

        void Start()
        {
            Renderer[] shapes = gameObject.GetComponentsInChildren<Renderer>();
            using var executor = new Executor();
            using Geometry geometry = RendererGeometry.Of(shapes, Matrix4x4.identity, 1);
            using Job job = executor.Finish(Grids.Distance(executor, geometry, new VxGridOptions { Resolution = (uint)Resolution, Padding = 1 }));
            Array.ForEach(shapes, shape => shape.enabled = false);
            grid = BakedTextures.Densities(job, Softness);

            VoxlightGi gi = VoxlightGi.Active != null ? VoxlightGi.Active : gameObject.AddComponent<VoxlightGi>();
            FogSettings fog = gi.Effects.Fog;
            (fog.Shape, fog.Grid, fog.GridBounds, fog.Density) = (VxFogShape.Grid, grid, BakedTextures.BoundsOf(job.Layout), Density);
        }

        void OnDestroy() => Destroy(grid);
    }
}

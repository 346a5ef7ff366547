using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The passes of Composite.shader.</summary>
    enum CompositePass
    {
        Light,
        Fog,
        Debug,
    }

    /// <summary>The hand-written shaders that every camera uses.</summary>
    sealed class CameraShaders : IDisposable
    {
        const int Kinds = 4, Tile = 8;

        readonly Material[] composites = new Material[Kinds];

        public readonly ComputeShader Surfaces = Kernel.LoadOwn("Surfaces");

        /// <summary>A target that nothing reads.</summary>
        public readonly RenderTexture Nowhere = new RenderTexture(1, 1, 0, RenderTextureFormat.ARGB32) { hideFlags = HideFlags.HideAndDontSave };

        public static int PrepareKernel(TargetKind kind) => (int)kind;

        public static int RememberKernel(TargetKind kind) => Kinds + (int)kind;

        public static int MotionKernel(bool isArray) => 2 * Kinds + (isArray ? 1 : 0);

        public void Copy(CommandBuffer commands, int kernel, Vector2Int viewport, int eye, bool metal)
        {
            commands.SetComputeVectorParam(Surfaces, ShaderIds.Copy, new Vector4(viewport.x, viewport.y, eye, metal ? 1 : 0));
            commands.DispatchCompute(Surfaces, kernel, (viewport.x + Tile - 1) / Tile, (viewport.y + Tile - 1) / Tile, 1);
        }

        public void Draw(CommandBuffer commands, CompositePass pass, TargetKind kind)
        {
            ref Material material = ref composites[(int)kind];
            if (material == null)
            {
                material = new Material(Resources.Load<Shader>("Voxlight/Composite")) { hideFlags = HideFlags.HideAndDontSave };
                if ((kind & TargetKind.Array) != 0) material.EnableKeyword("VOXLIGHT_ARRAY");
                if ((kind & TargetKind.Multisampled) != 0) material.EnableKeyword("VOXLIGHT_MSAA");
            }
            commands.DrawProcedural(Matrix4x4.identity, material, (int)pass, MeshTopology.Triangles, 3);
        }

        public void Dispose()
        {
            foreach (Material material in composites) Pipeline.Destroy(material);
            Pipeline.Destroy(Nowhere);
        }
    }
}

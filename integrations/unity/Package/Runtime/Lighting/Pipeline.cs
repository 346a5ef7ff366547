using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    enum PipelineKind
    {
        BuiltIn,
        Universal,
        HighDefinition,
    }

    /// <summary>The render pipeline in use.</summary>
    static class Pipeline
    {
        static RenderPipelineAsset asset;
        static PipelineKind scriptable;

        /// <summary>A pipeline of the project's own is taken to have URP's units.</summary>
        public static PipelineKind Kind
        {
            get
            {
                RenderPipelineAsset current = GraphicsSettings.currentRenderPipeline;
                if (current == null) return PipelineKind.BuiltIn;
                if (current != asset)
                {
                    asset = current;
                    scriptable = current.GetType().Name == "HDRenderPipelineAsset" ? PipelineKind.HighDefinition : PipelineKind.Universal;
                }
                return scriptable;
            }
        }

        public static bool IsOnLayers(this Component component, int mask) => (mask >> component.gameObject.layer & 1) != 0;

        /// <summary>Destroys what a script made, in play mode or out of it.</summary>
        public static void Destroy(Object made)
        {
            if (Application.isPlaying) Object.Destroy(made);
            else Object.DestroyImmediate(made);
        }
    }
}

using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>
    /// The renderers on layers that limit the rate. They are drawn into a mask with no depth test, so
    /// a hidden one only makes rates finer than they need be.
    /// </summary>
    sealed class LayerLimits
    {
        /// <summary>By the number in the mask. Finer limits come later, and are drawn later.</summary>
        public static readonly VxLayerRate[] Rules =
        {
            new VxLayerRate { Rate = VxRate.R4x4 },
            new VxLayerRate { Rate = VxRate.R2x2 },
            new VxLayerRate { Rate = VxRate.R1x1 },
        };

        static readonly int RuleId = Shader.PropertyToID("_VoxlightRateRule");
        static readonly int ClipFromWorldId = Shader.PropertyToID("_VoxlightClipFromWorld");

        readonly List<Renderer> renderers = new List<Renderer>();
        readonly List<Material> materials = new List<Material>();
        int halfRate, fullRate;

        public bool IsEmpty => renderers.Count == 0;

        /// <summary>Takes the layers as masks, and searches the scenes if they have changed.</summary>
        public void Update(int halfRateLayers, int fullRateLayers)
        {
            if (halfRateLayers != halfRate || fullRateLayers != fullRate)
            {
                (halfRate, fullRate) = (halfRateLayers, fullRateLayers);
                Search();
            }
            renderers.RemoveAll(renderer => !renderer);
        }

        public void Search()
        {
            renderers.Clear();
            if ((halfRate | fullRate) == 0) return;
            foreach (var renderer in Resources.FindObjectsOfTypeAll<Renderer>())
                if (renderer.gameObject.scene.IsValid() && RuleOf(renderer) > 0) renderers.Add(renderer);
        }

        public void Add(Renderer renderer)
        {
            if (!renderers.Contains(renderer)) renderers.Add(renderer);
        }

        /// <summary>The finest limit among the renderers that were in view last frame.</summary>
        public VxLayerRate Finest()
        {
            var finest = 0;
            foreach (var renderer in renderers)
                if (renderer.isVisible) finest = Mathf.Max(finest, RuleOf(renderer));
            return Rules[finest];
        }

        /// <summary>Both eyes draw into the one mask, as they share the one rate image.</summary>
        public void Draw(CommandBuffer cmd, RenderTexture mask, Material material, Matrix4x4[] clipFromWorld, int eyeCount)
        {
            cmd.SetRenderTarget(mask);
            cmd.ClearRenderTarget(false, true, Color.clear);
            for (var rule = 1; rule < Rules.Length; rule++)
            {
                cmd.SetGlobalFloat(RuleId, rule);
                for (var eye = 0; eye < eyeCount; eye++)
                {
                    cmd.SetGlobalMatrix(ClipFromWorldId, clipFromWorld[eye]);
                    foreach (var renderer in renderers)
                    {
                        if (!renderer.enabled || !renderer.gameObject.activeInHierarchy || RuleOf(renderer) != rule) continue;
                        renderer.GetSharedMaterials(materials);
                        for (var part = 0; part < materials.Count; part++)
                            cmd.DrawRenderer(renderer, material, part, (int)RatePass.Layers);
                    }
                }
            }
        }

        int RuleOf(Renderer renderer)
        {
            var layer = 1 << renderer.gameObject.layer;
            return (fullRate & layer) != 0 ? 2 : (halfRate & layer) != 0 ? 1 : 0;
        }
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;

namespace Voxlight
{
    /// <summary>Keeps a <see cref="Gi"/> in step with the loaded scenes.</summary>
    sealed class SceneFollower : IDisposable
    {
        const int ObjectsWalkedEachFrame = 256;

        readonly HierarchyWalk walk;
        bool rescan = true;
#if VOXLIGHT_TERRAIN
        readonly TerrainFollower terrains;
#endif

        public readonly RendererFollower Renderers;
        public readonly LightFollower Lights;
        public readonly ProbeLitRenderers ProbeLit = new ProbeLitRenderers();

        public SceneFollower(Gi gi, int layers, IEnumerable<Renderer> baked)
        {
            walk = new HierarchyWalk(Visit);
            Renderers = new RendererFollower(gi, layers, baked);
            Lights = new LightFollower(gi, layers);
#if VOXLIGHT_TERRAIN
            terrains = new TerrainFollower(gi, layers);
#endif
        }

        /// <summary>Has the next frame look at every object.</summary>
        public void Rescan() => rescan = true;

        public void Track(Transform root) => walk.VisitAll(root);

        public void Follow()
        {
            if (rescan) walk.Restart();
            walk.VisitNewRoots();
            walk.Advance(rescan ? int.MaxValue : ObjectsWalkedEachFrame);
            rescan = false;
            Renderers.Follow();
            Lights.Follow();
#if VOXLIGHT_TERRAIN
            terrains.Follow();
#endif
        }

        void Visit(Transform found)
        {
            if (found.TryGetComponent(out Light light)) Lights.Track(light);
            if (!found.TryGetComponent(out Renderer renderer)) return;
            Renderers.Track(renderer);
            ProbeLit.Review(renderer);
        }

        public void Dispose()
        {
            walk.Dispose();
            ProbeLit.Dispose();
            Renderers.Dispose();
#if VOXLIGHT_TERRAIN
            terrains.Dispose();
#endif
        }
    }
}

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Voxlight
{
    /// <summary>
    /// Visits every active object of the loaded scenes in turn, a few at a time. Unity has no event for a new
    /// object, and its searches make garbage.
    /// </summary>
    sealed class HierarchyWalk
    {
        readonly Action<Transform> visit;
        readonly List<GameObject> roots = new List<GameObject>();
        readonly Stack<(Transform parent, int child)> path = new Stack<(Transform, int)>();
        int nextScene, nextRoot;

        public HierarchyWalk(Action<Transform> visit) => this.visit = visit;

        public void Restart()
        {
            (nextScene, nextRoot) = (0, 0);
            roots.Clear();
            path.Clear();
        }

        /// <summary>Stops early at the end of the last scene, and starts there again.</summary>
        public void Advance(int objects)
        {
            for (; objects > 0; objects--)
            {
                if (!TryNext(out Transform next))
                {
                    Restart();
                    return;
                }
                if (next == null || !next.gameObject.activeInHierarchy) continue;
                visit(next);
                path.Push((next, 0));
            }
        }

        bool TryNext(out Transform next)
        {
            next = null;
            while (path.Count > 0)
            {
                (Transform parent, int child) = path.Pop();
                if (parent == null || child >= parent.childCount) continue;
                path.Push((parent, child + 1));
                next = parent.GetChild(child);
                return true;
            }
            while (nextRoot == roots.Count)
            {
                if (nextScene >= SceneManager.sceneCount) return false;
                Scene scene = SceneManager.GetSceneAt(nextScene++);
                roots.Clear();
                nextRoot = 0;
                if (scene.isLoaded) scene.GetRootGameObjects(roots);
            }
            GameObject root = roots[nextRoot++];
            if (root != null) next = root.transform;
            return true;
        }
    }
}

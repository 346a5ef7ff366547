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
    sealed class HierarchyWalk : IDisposable
    {
        readonly Action<Transform> visit;
        readonly List<GameObject> roots = new List<GameObject>();
        readonly Stack<(Transform parent, int child)> path = new Stack<(Transform, int)>();
        readonly List<GameObject> newest = new List<GameObject>();
        readonly List<int> rootCounts = new List<int>();
        int nextScene, nextRoot;

        /// <summary>What survives a load is in a scene that only its own objects can name.</summary>
        GameObject survivor;

        public HierarchyWalk(Action<Transform> visit) => this.visit = visit;

        int SceneCount => SceneManager.sceneCount + (Application.isPlaying ? 1 : 0);

        Scene SceneAt(int index)
        {
            if (index < SceneManager.sceneCount) return SceneManager.GetSceneAt(index);
            if (survivor != null) return survivor.scene;
            // An object that is never saved would be in no scene at all.
            survivor = new GameObject("voxlight") { hideFlags = HideFlags.HideInHierarchy };
            UnityEngine.Object.DontDestroyOnLoad(survivor);
            return survivor.scene;
        }

        /// <summary>Visits an object and all below it.</summary>
        public void VisitAll(Transform root)
        {
            visit(root);
            for (int child = 0; child < root.childCount; child++) VisitAll(root.GetChild(child));
        }

        /// <summary>Visits as many roots as each scene has gained. Unity puts them last.</summary>
        public void VisitNewRoots()
        {
            for (int index = 0; index < SceneCount; index++)
            {
                Scene scene = SceneAt(index);
                int count = scene.isLoaded ? scene.rootCount : 0;
                if (index == rootCounts.Count) rootCounts.Add(count);
                if (count > rootCounts[index]) scene.GetRootGameObjects(newest);
                for (int root = rootCounts[index]; root < newest.Count; root++) VisitAll(newest[root].transform);
                newest.Clear();
                rootCounts[index] = count;
            }
        }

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
                if (nextScene >= SceneCount) return false;
                Scene scene = SceneAt(nextScene++);
                roots.Clear();
                nextRoot = 0;
                if (scene.isLoaded) scene.GetRootGameObjects(roots);
            }
            GameObject root = roots[nextRoot++];
            if (root != null) next = root.transform;
            return true;
        }

        public void Dispose() => Pipeline.Destroy(survivor);
    }
}

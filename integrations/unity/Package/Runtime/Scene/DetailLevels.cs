using System;
using UnityEngine;

namespace Voxlight
{
    /// <summary>The levels of the LOD group that a renderer is in, as they were when it was found.</summary>
    sealed class DetailLevels
    {
        readonly LODGroup group;
        readonly LOD[] levels;

        DetailLevels(LODGroup group) => (this.group, levels) = (group, group.GetLODs());

        /// <summary>Null if it is in none.</summary>
        public static DetailLevels Of(Renderer renderer)
        {
            LODGroup group = renderer.GetComponentInParent<LODGroup>(true);
            DetailLevels found = group != null ? new DetailLevels(group) : null;
            return found != null && Array.Exists(found.levels, level => Array.IndexOf(level.renderers, renderer) >= 0) ? found : null;
        }

        /// <summary>Whether a renderer is in a LOD group, and not in its finest level.</summary>
        public static bool IsCoarser(Renderer renderer) => Of(renderer)?.Has(0, renderer) == false;

        public bool Has(int level, Renderer renderer) => level < levels.Length && Array.IndexOf(levels[level].renderers, renderer) >= 0;

        /// <summary>Whether this camera draws a renderer that some camera does.</summary>
        public bool Shows(Renderer renderer, Camera camera)
        {
            if (group == null || !group.enabled) return true;
            int chosen = LevelFor(camera);
            if (Has(chosen, renderer)) return true;
            // Where no camera draws the level that is due, a script has forced another.
            if (chosen == levels.Length) return false;
            foreach (Renderer due in levels[chosen].renderers)
            {
                if (due != null && due.isVisible) return false;
            }
            return true;
        }

        /// <summary>By the share of the screen's height that the group takes. One past the last is none.</summary>
        int LevelFor(Camera camera)
        {
            Transform pose = group.transform;
            Vector3 scale = pose.lossyScale;
            float size = group.size * Mathf.Max(Mathf.Abs(scale.x), Mathf.Max(Mathf.Abs(scale.y), Mathf.Abs(scale.z)));
            float distance = (pose.TransformPoint(group.localReferencePoint) - camera.transform.position).magnitude;
            float halfHeight = camera.orthographic ? camera.orthographicSize : distance * Mathf.Tan(camera.fieldOfView * Mathf.Deg2Rad / 2);
            float share = size * QualitySettings.lodBias / (2 * halfHeight);
            int level = Math.Min(QualitySettings.maximumLODLevel, levels.Length - 1);
            while (level < levels.Length && share < levels[level].screenRelativeTransitionHeight) level++;
            return level;
        }
    }
}

using System.Linq;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Voxlight
{
    /// <summary>Warns as a lit scene is built, if the build will lack something that the editor has.</summary>
    sealed class PlayerCheck : IProcessSceneWithReport
    {
        public int callbackOrder => 0;

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            if (report == null || !scene.GetRootGameObjects().Any(root => root.GetComponentInChildren<VoxlightGi>(true) != null)) return;
            foreach (SetupStep step in ProjectSetup.ForProject().Where(step => step.IsForBuilds))
                Debug.LogWarning($"voxlight: {scene.name} may be lit otherwise than in the editor. {step.Text}");
        }
    }
}

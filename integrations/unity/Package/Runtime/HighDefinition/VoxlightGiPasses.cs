using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight
{
    /// <summary>
    /// Brings the light of a <see cref="VoxlightGi"/> to HDRP by two custom passes, and turns HDRP's own indirect
    /// light off for as long as they give any. The volumes that do so are hidden and never saved.
    /// </summary>
    [ExecuteAlways]
    [DisallowMultipleComponent]
    [DefaultExecutionOrder(VoxlightGi.ExecutionOrder + 1)]
    [RequireComponent(typeof(VoxlightGi))]
    [AddComponentMenu("Rendering/voxlight GI Passes (HDRP)")]
    public sealed class VoxlightGiPasses : MonoBehaviour
    {
        // Before Unity 6 there is no point between the sky and HDRP's fog.
#if UNITY_6000_0_OR_NEWER
        const CustomPassInjectionPoint AfterSky = CustomPassInjectionPoint.AfterOpaqueAndSky;
#else
        const CustomPassInjectionPoint AfterSky = CustomPassInjectionPoint.BeforePreRefraction;
#endif

        GameObject volumes;
        VolumeProfile profile;
        IndirectLightingController ownLight;

        void OnEnable()
        {
            (Pipeline.AreaOf, Pipeline.SwapLobes, Pipeline.MakePlain) = (HighDefinitionData.AreaOf, HighDefinitionData.SwapLobes, HighDefinitionData.MakePlain);
            volumes = new GameObject("voxlight volumes") { hideFlags = HideFlags.HideAndDontSave, layer = gameObject.layer };
            var gather = new GatherCustomPass { name = "voxlight gather" };
            Add(CustomPassInjectionPoint.AfterOpaqueDepthAndNormal, gather);
            Add(AfterSky, new ApplyCustomPass { name = "voxlight apply", Gather = gather });

            profile = ScriptableObject.CreateInstance<VolumeProfile>();
            ownLight = profile.Add<IndirectLightingController>();
            profile.hideFlags = ownLight.hideFlags = HideFlags.HideAndDontSave;
            (ownLight.indirectDiffuseLightingMultiplier.value, ownLight.reflectionLightingMultiplier.value) = (1 / ProbeLitRenderers.HighDefinitionGain, 0);
            var volume = volumes.AddComponent<UnityEngine.Rendering.Volume>();
            (volume.isGlobal, volume.priority, volume.sharedProfile) = (true, float.MaxValue, profile);
        }

        void Add(CustomPassInjectionPoint point, CustomPass pass)
        {
            var volume = volumes.AddComponent<CustomPassVolume>();
            (volume.isGlobal, volume.injectionPoint) = (true, point);
            volume.customPasses.Add(pass);
        }

        void LateUpdate()
        {
            VoxlightGi gi = VoxlightGi.Active;
            bool lighting = gi != null && gi.ReplacesEnvironment;
            ownLight.indirectDiffuseLightingMultiplier.overrideState = lighting;
            ownLight.reflectionLightingMultiplier.overrideState = lighting && gi.Settings.Reflections != Reflections.Off;
        }

        void OnDisable()
        {
            Pipeline.Destroy(volumes);
            Pipeline.Destroy(ownLight);
            Pipeline.Destroy(profile);
        }
    }
}

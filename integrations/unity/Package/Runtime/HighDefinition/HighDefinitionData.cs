using UnityEngine;
using UnityEngine.Rendering.HighDefinition;

namespace Voxlight
{
    /// <summary>What HDRP keeps beside Unity's own lights and cameras.</summary>
    static class HighDefinitionData
    {
        /// <summary>For <see cref="Pipeline.AreaOf"/>. Before Unity 6, an area light passes for a point light.</summary>
        public static Vector2? AreaOf(Light light)
        {
#if UNITY_6000_0_OR_NEWER
            return light.type == LightType.Rectangle ? light.areaSize : (Vector2?)null;
#else
            if (!light.TryGetComponent(out HDAdditionalLightData data) || data.type != HDLightType.Area) return null;
            return data.areaLightShape == AreaLightShape.Rectangle ? new Vector2(data.shapeWidth, data.shapeHeight) : Vector2.zero;
#endif
        }

        /// <summary>For <see cref="Pipeline.SwapLobes"/>. The light still reaches HDRP's sky, clouds and fog.</summary>
        public static Vector2 SwapLobes(Light light, Vector2 lobes)
        {
            if (!light.TryGetComponent(out HDAdditionalLightData data)) return lobes;
            var had = new Vector2(data.affectDiffuse ? 1 : 0, data.affectSpecular ? 1 : 0);
            (data.affectDiffuse, data.affectSpecular) = (lobes.x > 0, lobes.y > 0);
            return had;
        }

        /// <summary>For <see cref="Pipeline.MakePlain"/>.</summary>
        public static void MakePlain(Camera camera)
        {
            if (!camera.TryGetComponent(out HDAdditionalCameraData data)) data = camera.gameObject.AddComponent<HDAdditionalCameraData>();
            (data.clearColorMode, data.backgroundColorHDR, data.customRenderingSettings) = (HDAdditionalCameraData.ClearColorMode.Color, Color.black, true);
            foreach (FrameSettingsField field in new[] { FrameSettingsField.ExposureControl, FrameSettingsField.Postprocess, FrameSettingsField.AtmosphericScattering })
            {
                data.renderingPathCustomFrameSettings.SetEnabled(field, false);
                data.renderingPathCustomFrameSettingsOverrideMask.mask[(uint)field] = true;
            }
        }
    }
}

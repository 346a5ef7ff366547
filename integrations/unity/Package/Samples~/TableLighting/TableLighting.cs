using UnityEngine;

namespace Voxlight.Samples
{
    /// <summary>Names the sun for the shader "voxlight/Table Lit". Add it to a directional light.</summary>
    [ExecuteAlways]
    [RequireComponent(typeof(Light))]
    public sealed class TableLighting : MonoBehaviour
    {
        static readonly int ToSun = Shader.PropertyToID("_TableToSun"), SunIrradiance = Shader.PropertyToID("_TableSunIrradiance");

        Light sun;

        void OnEnable() => sun = GetComponent<Light>();

        void Update()
        {
            Shader.SetGlobalVector(ToSun, -transform.forward);
            Shader.SetGlobalVector(SunIrradiance, Mathf.PI * sun.intensity * sun.color.linear);
        }
    }
}

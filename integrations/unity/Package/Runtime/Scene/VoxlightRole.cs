using UnityEngine;

namespace Voxlight
{
    /// <summary>What the renderers of this object and of those below it do to light. The nearest one counts.</summary>
    [DisallowMultipleComponent]
    [AddComponentMenu("Rendering/voxlight Role")]
    public sealed class VoxlightRole : MonoBehaviour
    {
        [Tooltip("Blocks makes them black to bounced light. Receives leaves them out of the voxels. All are still lit.")]
        public VxRole Role = VxRole.Bounces;

        [Tooltip("A factor on the light that their emission gives to the scene.")]
        [Min(0)]
        public float Emission = 1;

        internal static readonly (VxRole role, float emission) Usual = (VxRole.Bounces, 1);

        internal static (VxRole role, float emission) Of(Renderer renderer)
        {
            var found = renderer.GetComponentInParent<VoxlightRole>(true);
            return found != null ? (found.Role, found.Emission) : Usual;
        }
    }
}

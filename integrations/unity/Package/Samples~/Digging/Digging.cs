using UnityEngine;

namespace Voxlight.Samples
{
    /// <summary>
    /// Hills to dig with the left mouse button, and build on with the right. Add it to an empty object, give the
    /// volume a material, and play. With voxlight GI in the scene, tunnels grow dark.
    /// </summary>
    [RequireComponent(typeof(VoxlightVolume))]
    public sealed class Digging : MonoBehaviour
    {
        public float Radius = 1.2f;

        VoxlightVolume volume;

        void Start()
        {
            volume = GetComponent<VoxlightVolume>();
            Vector3 corner = transform.position, size = volume.VoxelSize * (Vector3)volume.Voxels;
            Vector3 At(float x, float y, float z) => corner + Vector3.Scale(size, new Vector3(x, y, z));

            volume.Add(VxShape.Box(At(0.5f, 0.2f, 0.5f), Vector3.Scale(size, new Vector3(0.48f, 0.18f, 0.48f)), Quaternion.identity));
            volume.Add(VxShape.Sphere(At(0.3f, 0.4f, 0.6f), 0.35f * size.y));
            volume.Add(VxShape.Sphere(At(0.7f, 0.35f, 0.7f), 0.3f * size.y));
            if (Camera.main != null) Camera.main.transform.SetPositionAndRotation(At(0.5f, 1, -0.1f), Quaternion.Euler(30, 0, 0));
        }

        // Events, since they work with either of Unity's input systems.
        void OnGUI()
        {
            Event click = Event.current;
            if (click.type != EventType.MouseDown || Camera.main == null) return;
            Ray ray = Camera.main.ScreenPointToRay(new Vector3(click.mousePosition.x, Screen.height - click.mousePosition.y, 0));
            bool digs = click.button == 0;
            volume.Sweep(new[] { new VxSweep { Start = ray.origin, Direction = ray.direction, Length = 1000 } }, hits =>
            {
                if (!hits[0].Found) return;
                VxShape ball = VxShape.Sphere(ray.GetPoint((float)hits[0].Distance), Radius);
                if (digs) volume.Carve(ball);
                else volume.Add(ball);
            });
        }
    }
}

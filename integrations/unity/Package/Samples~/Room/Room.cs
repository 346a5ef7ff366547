using UnityEngine;

namespace Voxlight.Samples
{
    /// <summary>A room with coloured walls, a sweeping lamp and a glowing ball. Add it to an empty object at the origin, and play.</summary>
    public sealed class Room : MonoBehaviour
    {
        [Tooltip("Any Standard or Lit material with Emission ticked. A copy is made for each colour.")]
        public Material Lit;

        Transform lamp, ball;

        void Start()
        {
            Box(Color.white, new Vector3(0, -0.1f, 0), new Vector3(6, 0.2f, 6));
            Box(Color.white, new Vector3(0, 4.1f, 0), new Vector3(6, 0.2f, 6));
            Box(Color.white, new Vector3(0, 2, 3.1f), new Vector3(6, 4, 0.2f));
            Box(Color.red, new Vector3(-3.1f, 2, 0), new Vector3(0.2f, 4, 6));
            Box(Color.green, new Vector3(3.1f, 2, 0), new Vector3(0.2f, 4, 6));
            Box(Color.white, new Vector3(-1, 1, 1), new Vector3(1.2f, 2, 1.2f));
            ball = Shape(PrimitiveType.Sphere, Color.black, new Color(1, 2, 4)).transform;
            ball.localScale = 0.5f * Vector3.one;

            Light light = new GameObject("Lamp").AddComponent<Light>();
            (light.type, light.range, light.spotAngle, light.intensity, light.shadows) = (LightType.Spot, 12, 50, 8, LightShadows.Soft);
            lamp = light.transform;
            lamp.position = new Vector3(0, 3.6f, -1);

            if (VoxlightGi.Active == null) gameObject.AddComponent<VoxlightGi>();
            VoxlightGi.Active.Track(gameObject);
            if (Camera.main != null) Camera.main.transform.SetPositionAndRotation(new Vector3(0, 2, -6), Quaternion.identity);
        }

        void Update()
        {
            lamp.rotation = Quaternion.Euler(35, 100 * Mathf.Sin(0.4f * Time.time), 0);
            ball.position = new Vector3(2.2f * Mathf.Cos(Time.time), 0.5f, 2.2f * Mathf.Sin(Time.time));
        }

        void Box(Color color, Vector3 centre, Vector3 size)
        {
            Transform box = Shape(PrimitiveType.Cube, 0.9f * color, Color.black).transform;
            (box.position, box.localScale) = (centre, size);
        }

        GameObject Shape(PrimitiveType type, Color color, Color emission)
        {
            GameObject shape = GameObject.CreatePrimitive(type);
            shape.transform.SetParent(transform, false);
            var renderer = shape.GetComponent<Renderer>();
            var material = new Material(Lit != null ? Lit : renderer.sharedMaterial) { color = color };
            material.EnableKeyword("_EMISSION");
            material.SetColor("_EmissionColor", emission);
            material.SetColor("_EmissiveColor", emission);
            renderer.sharedMaterial = material;
            return shape;
        }
    }
}

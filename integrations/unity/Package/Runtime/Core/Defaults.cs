using UnityEngine;

namespace Voxlight
{
    public unsafe partial struct VxSettings
    {
        /// <summary>The settings of a quality.</summary>
        public static VxSettings For(VxQuality quality)
        {
            VxSettings settings;
            Native.vx_settings_for((uint)quality, &settings).Check();
            return settings;
        }
    }

    public unsafe partial struct VxEffects
    {
        /// <summary>The effects of a quality, all turned off.</summary>
        public static VxEffects For(VxQuality quality)
        {
            VxEffects effects;
            Native.vx_effects_for((uint)quality, &effects).Check();
            return effects;
        }
    }

    public unsafe partial struct VxAcuity
    {
        /// <summary>The model of a preset, for a headset's 20 pixels in a degree.</summary>
        public static VxAcuity For(VxAcuityPreset preset)
        {
            VxAcuity acuity;
            Native.vx_acuity_for((uint)preset, &acuity).Check();
            return acuity;
        }
    }

    public unsafe partial struct VxMaterial
    {
        /// <summary>A white, opaque, Lambertian material that emits nothing.</summary>
        public static VxMaterial Default
        {
            get
            {
                VxMaterial material;
                Native.vx_material_default(&material).Check();
                return material;
            }
        }
    }

    public unsafe partial struct VxContent
    {
        /// <summary>The defaults, for hardware rates and a still picture whose white is 1.</summary>
        public static VxContent Default
        {
            get
            {
                VxContent content;
                Native.vx_content_default(&content).Check();
                return content;
            }
        }
    }

    public unsafe partial struct VxViewpoint
    {
        /// <summary>A focus: detail is finest around this point.</summary>
        public static VxViewpoint At(Vector3 point)
        {
            VxDVec3 focus = point;
            VxViewpoint viewpoint;
            Native.vx_viewpoint_at(&focus, &viewpoint).Check();
            return viewpoint;
        }
    }

    public partial struct VxLight
    {
        /// <summary>A light that gives a facing surface this linear irradiance everywhere.</summary>
        public static VxLight Directional(Vector3 direction, Color irradiance) =>
            new VxLight { Kind = VxLightKind.Directional, Direction = direction, Intensity = irradiance };

        /// <summary>A light that gives a facing surface this linear irradiance at one metre. A range of 0 is none.</summary>
        public static VxLight Point(Vector3 position, Color intensity, float range = 0) =>
            new VxLight { Kind = VxLightKind.Point, Position = position, Intensity = intensity, Range = range };

        /// <summary>As <see cref="Point"/>, within a cone. The angles are from its axis, in radians.</summary>
        public static VxLight Spot(Vector3 position, Vector3 direction, Color intensity, float range, float innerHalfAngle, float outerHalfAngle)
        {
            VxLight light = Point(position, intensity, range);
            (light.Kind, light.Direction, light.InnerAngle, light.OuterAngle) = (VxLightKind.Spot, direction, innerHalfAngle, outerHalfAngle);
            return light;
        }

        /// <summary>As <see cref="Point"/>, from a glowing ball, whose shadows are soft.</summary>
        public static VxLight Sphere(Vector3 centre, float radius, Color intensity, float range = 0) =>
            new VxLight { Kind = VxLightKind.Sphere, Position = centre, Radius = radius, Intensity = intensity, Range = range };

        /// <summary>A panel in its own xy plane, which gives this linear radiance towards its +z.</summary>
        public static VxLight Rectangle(Vector3 centre, Quaternion rotation, Vector2 size, Color radiance, float range = 0) => new VxLight
        {
            Kind = VxLightKind.Rectangle,
            Position = centre,
            Direction = rotation * Vector3.forward,
            HalfWidth = rotation * new Vector3(size.x / 2, 0, 0),
            HalfHeight = rotation * new Vector3(0, size.y / 2, 0),
            Intensity = radiance * (size.x * size.y),
            Range = range,
        };
    }

    public partial struct VxShape
    {
        /// <summary>A ball.</summary>
        public static VxShape Sphere(Vector3 centre, double radius) => new VxShape { Kind = VxShapeKind.Sphere, Centre = centre, Radius = radius };

        /// <summary>A box, turned about its middle.</summary>
        public static VxShape Box(Vector3 centre, Vector3 halfSize, Quaternion rotation) =>
            new VxShape { Kind = VxShapeKind.Cuboid, Centre = centre, HalfSize = halfSize, Rotation = rotation };
    }
}

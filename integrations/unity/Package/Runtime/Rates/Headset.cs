using UnityEngine;
#if VOXLIGHT_XR
using System.Collections.Generic;
using UnityEngine.Rendering;
using UnityEngine.XR;
#endif

namespace Voxlight
{
    /// <summary>A headset's eye tracker, and the foveation of its own runtime.</summary>
    static class Headset
    {
#if VOXLIGHT_XR
        /// <summary>What OpenXR's eye gaze profile calls it. Other providers fill <c>eyesData</c>.</summary>
        static readonly InputFeatureUsage<Quaternion> GazeRotation = new InputFeatureUsage<Quaternion>("gazeRotation");
        static readonly List<InputDevice> Trackers = new List<InputDevice>();
        static readonly List<XRDisplaySubsystem> Displays = new List<XRDisplaySubsystem>();

        public static bool CanFoveate => SystemInfo.foveatedRenderingCaps != FoveatedRenderingCaps.None;

        /// <summary>Where the eyes look, in the head's own axes. Zero if that is not known.</summary>
        public static Vector3 Gaze()
        {
            var head = InputDevices.GetDeviceAtXRNode(XRNode.CenterEye);
            if (!head.TryGetFeatureValue(CommonUsages.centerEyeRotation, out var headRotation)) return Vector3.zero;
            var headFromTracking = Quaternion.Inverse(headRotation);
            InputDevices.GetDevicesWithCharacteristics(InputDeviceCharacteristics.EyeTracking, Trackers);
            foreach (var tracker in Trackers)
            {
                if (tracker.TryGetFeatureValue(CommonUsages.isTracked, out var isTracked) && !isTracked) continue;
                if (tracker.TryGetFeatureValue(GazeRotation, out var rotation))
                    return headFromTracking * (rotation * Vector3.forward);
                if (tracker.TryGetFeatureValue(CommonUsages.eyesData, out var eyes) && eyes.TryGetFixationPoint(out var point)
                    && head.TryGetFeatureValue(CommonUsages.centerEyePosition, out var between))
                    return headFromTracking * (point - between);
            }
            return Vector3.zero;
        }

        /// <summary>The level is from 0, which is off, to 1.</summary>
        public static void Foveate(float level)
        {
            SubsystemManager.GetSubsystems(Displays);
            foreach (var display in Displays)
            {
                if (display.foveatedRenderingLevel == level) continue;
                display.foveatedRenderingLevel = level;
                display.foveatedRenderingFlags = level > 0 ? XRDisplaySubsystem.FoveatedRenderingFlags.GazeAllowed : XRDisplaySubsystem.FoveatedRenderingFlags.None;
            }
        }
#else
        public static bool CanFoveate => false;
        public static Vector3 Gaze() => Vector3.zero;
        public static void Foveate(float level) { }
#endif
    }
}

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public interface ISubsystem { }

    public static partial class SubsystemManager
    {
        public static extern void GetSubsystems<T>(List<T> subsystems) where T : ISubsystem;
    }
}

namespace UnityEngine.XR
{
    [Flags] public enum InputDeviceCharacteristics { EyeTracking }
    public enum XRNode { CenterEye }

    public static partial class XRSettings
    {
        public enum StereoRenderingMode { MultiPass }

        public static extern RenderTextureDescriptor eyeTextureDesc { get; }
        public static extern int eyeTextureHeight { get; }
        public static extern int eyeTextureWidth { get; }
        public static extern StereoRenderingMode stereoRenderingMode { get; }
    }

    public partial class XRDisplaySubsystem : ISubsystem
    {
        [Flags] public enum FoveatedRenderingFlags { None, GazeAllowed }

        public extern FoveatedRenderingFlags foveatedRenderingFlags { get; set; }
        public extern float foveatedRenderingLevel { get; set; }
    }

    public partial struct Eyes
    {
        public extern bool TryGetFixationPoint(out Vector3 fixationPoint);
    }

    public partial struct InputFeatureUsage<T>
    {
        public extern InputFeatureUsage(string usageName);
    }

    public static partial class CommonUsages
    {
        public static InputFeatureUsage<Vector3> centerEyePosition;
        public static InputFeatureUsage<Quaternion> centerEyeRotation;
        public static InputFeatureUsage<Eyes> eyesData;
        public static InputFeatureUsage<bool> isTracked;
    }

    public partial struct InputDevice
    {
        public extern bool TryGetFeatureValue(InputFeatureUsage<bool> usage, out bool value);
        public extern bool TryGetFeatureValue(InputFeatureUsage<Eyes> usage, out Eyes value);
        public extern bool TryGetFeatureValue(InputFeatureUsage<Quaternion> usage, out Quaternion value);
        public extern bool TryGetFeatureValue(InputFeatureUsage<Vector3> usage, out Vector3 value);
    }

    public partial class InputDevices
    {
        public static extern InputDevice GetDeviceAtXRNode(XRNode node);
        public static extern void GetDevicesWithCharacteristics(InputDeviceCharacteristics desiredCharacteristics, List<InputDevice> inputDevices);
    }
}

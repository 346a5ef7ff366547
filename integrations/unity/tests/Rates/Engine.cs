// The rest of what shading rates use of the engine.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Direct3D11, Direct3D12, Vulkan, Metal, OpenGLCore }
    public enum RenderingThreadingMode { Direct, SingleThreaded, MultiThreaded, NativeGraphicsJobs }
    public enum FoveatedRenderingCaps { None, FoveationImage }

    public partial class CommandBuffer
    {
        public void SetGlobalFloat(int nameID, float value) =>
            Add(new(static (c, bytes) => Shader.Globals[c.A] = bytes, this, A: nameID, Data: CopyOne(value)));

        public void SetGlobalMatrix(int nameID, Matrix4x4 value) =>
            Add(new(static (c, bytes) => Shader.Globals[c.A] = bytes, this, A: nameID, Data: CopyOne(value)));
    }
}

namespace UnityEngine
{
    public static partial class SystemInfo
    {
        public static GraphicsDeviceType graphicsDeviceType { get; set; } = GraphicsDeviceType.Direct3D12;
        public static RenderingThreadingMode renderingThreadingMode { get; set; }
        public static FoveatedRenderingCaps foveatedRenderingCaps { get; set; }
        public static bool supportsVariableRateShading => graphicsDeviceType == GraphicsDeviceType.Direct3D12 && RateHardware.Tier > 0;
    }

    public static partial class Application
    {
        public static bool isMobilePlatform { get; set; }
    }

    public static partial class Time
    {
        public static int frameCount { get; set; }
        public static float unscaledDeltaTime => 1 / 90f;
    }

    public record struct FrameTiming(double gpuFrameTime);

    public static class FrameTimingManager
    {
        /// <summary>For tests: what every frame takes.</summary>
        public static double Milliseconds;

        public static void CaptureFrameTimings() { }

        public static uint GetLatestTimings(uint numFrames, FrameTiming[] timings)
        {
            timings[0] = new(Milliseconds);
            return 1;
        }
    }

    public static partial class GL
    {
        /// <summary>Direct3D's: depth is reversed, and a texture is drawn upside down.</summary>
        public static Matrix4x4 GetGPUProjectionMatrix(Matrix4x4 proj, bool renderIntoTexture) =>
            Matrix4x4.Translate(new(0, 0, 0.5f)) * Matrix4x4.Scale(new(1, renderIntoTexture ? -1 : 1, -0.5f)) * proj;
    }

    public static partial class Resources
    {
        public static T[] FindObjectsOfTypeAll<T>() => [.. GameObject.All.SelectMany(each => each.Components).Append<Object>(UnityEditor.PlayerSettings.Only).OfType<T>()];
    }

    public partial class Transform
    {
        public Vector3 TransformDirection(Vector3 direction) => rotation * direction;
        public Vector3 InverseTransformDirection(Vector3 direction) => Quaternion.Inverse(rotation) * direction;
    }

    public sealed partial class Camera
    {
        /// <summary>For tests: called when an event's command buffers have run.</summary>
        public Action<CameraEvent> AfterEvent;

        public Rect rect { get; set; } = new(0, 0, 1, 1);
        public int scaledPixelWidth => pixelWidth;
        public int scaledPixelHeight => pixelHeight;

        public CommandBuffer[] GetCommandBuffers(CameraEvent evt) => [.. buffers.Where(buffer => buffer.When == evt).Select(buffer => buffer.Commands)];
        public void RemoveCommandBuffers(CameraEvent evt) => buffers.RemoveAll(buffer => buffer.When == evt);

        public Ray ViewportPointToRay(Vector2 pos) =>
            new(worldToCameraMatrix.inverse.MultiplyVector(projectionMatrix.inverse.MultiplyPoint(new(2 * pos.x - 1, 2 * pos.y - 1, 0))).normalized);
    }

    public abstract partial class Texture
    {
        public IntPtr GetNativeTexturePtr() => GCHandle.ToIntPtr(GCHandle.Alloc(this));
    }

    public partial class Object
    {
        public static implicit operator bool(Object exists) => exists != null;
    }

    public static partial class Mathf
    {
        public static int Max(int a, int b) => Math.Max(a, b);
    }

    public partial record struct Quaternion
    {
        public static Quaternion Inverse(Quaternion rotation) => rotation with { x = -rotation.x, y = -rotation.y, z = -rotation.z };
        public static Vector3 operator *(Quaternion rotation, Vector3 point) => Matrix4x4.Rotate(rotation).MultiplyVector(point);
    }

    public record struct Ray(Vector3 direction);

#pragma warning disable CS9113 // Only the editor reads it.
    public sealed class RequireComponent(Type requiredComponent) : Attribute;
#pragma warning restore CS9113

    public static class SubsystemManager
    {
        public static void GetSubsystems(List<XR.XRDisplaySubsystem> subsystems) => Mesh.Fill(subsystems, [XR.XRDisplaySubsystem.Only]);
    }
}

namespace UnityEngine.XR
{
    public enum XRNode { CenterEye }
    public enum InputDeviceCharacteristics { EyeTracking }

    public record struct InputFeatureUsage<T>(string name);

    public static class CommonUsages
    {
        public static InputFeatureUsage<bool> isTracked = new("IsTracked");
        public static InputFeatureUsage<Vector3> centerEyePosition = new("CenterEyePosition");
        public static InputFeatureUsage<Quaternion> centerEyeRotation = new("CenterEyeRotation");
        public static InputFeatureUsage<Eyes> eyesData = new("EyesData");
    }

    public record struct Eyes(Vector3 Fixation)
    {
        public bool TryGetFixationPoint(out Vector3 fixationPoint) => (fixationPoint = Fixation) != default;
    }

    /// <summary>Its features are in tracking space.</summary>
    public record struct InputDevice(Dictionary<string, object> Features)
    {
        public bool TryGetFeatureValue<T>(InputFeatureUsage<T> usage, out T value)
        {
            bool found = Features.TryGetValue(usage.name, out object boxed);
            value = found ? (T)boxed : default;
            return found;
        }
    }

    public static class InputDevices
    {
        public static readonly InputDevice Head = new(new()), Tracker = new(new());

        public static InputDevice GetDeviceAtXRNode(XRNode node) => Head;
        public static void GetDevicesWithCharacteristics(InputDeviceCharacteristics desiredCharacteristics, List<InputDevice> inputDevices) => Mesh.Fill(inputDevices, [Tracker]);
    }

    public class XRDisplaySubsystem
    {
        public enum FoveatedRenderingFlags { None, GazeAllowed }

        public static readonly XRDisplaySubsystem Only = new();

        public float foveatedRenderingLevel { get; set; }
        public FoveatedRenderingFlags foveatedRenderingFlags { get; set; }
    }
}

#if !UNITY_6000_1_OR_NEWER
using System;
using System.Text;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    sealed partial class RateAttachment
    {
        public const string Route = "the Direct3D 12 plugin";
        const string NeedsDirect3D12 = "Before Unity 6.1, hardware rates need Direct3D 12 on 64-bit Windows";
        const string NoPlugin = "The package has no voxlight_d3d12.dll for this processor";

        enum Event { Copy, Begin, End, Remove }

        static readonly byte[] FailureText = new byte[512];
        static bool isLoaded;

        uint image;

        /// <summary>Whether a device reset has taken it. One that the plugin refused is not tried again.</summary>
        public bool IsLost => !Texture.IsCreated() || image != 0 && RatePlugin.voxlight_d3d12_has_image(image) == 0;

        /// <summary>What the device can do, and why it is nothing if the device is not the cause.</summary>
        public static unsafe VxRateSupport Query(out string absence)
        {
            // The tier, the tile, and the rates for each number of samples.
            var found = new uint[] { 0, 0, 1, 1, 1, 1, 1 };
            absence = NeedsDirect3D12;
            try
            {
                if (SystemInfo.graphicsDeviceType == GraphicsDeviceType.Direct3D12)
                {
                    var hasDevice = RatePlugin.voxlight_d3d12_capabilities(found) != 0;
                    isLoaded = true;
                    absence = hasDevice ? null : TakeFailure();
                }
            }
            catch (DllNotFoundException)
            {
                absence = NoPlugin;
            }
            var tier = found[0] == 2 ? VxTier.Image : found[0] == 1 ? VxTier.PerDraw : VxTier.None;
            var support = new VxRateSupport { Tier = tier, LeastTile = found[1], GreatestTile = found[1] };
            for (var level = 0; level < 5; level++) support.RatesBySamples[level] = found[2 + level];
            return support;
        }

        /// <summary>What has gone wrong in the plugin since the last call, or null.</summary>
        public static string TakeFailure()
        {
            var length = isLoaded ? RatePlugin.voxlight_d3d12_take_error(FailureText, (uint)FailureText.Length) : 0;
            return length == 0 ? null : Encoding.UTF8.GetString(FailureText, 0, (int)length);
        }

        public void Begin(CommandBuffer cmd) => Issue(cmd, Event.Begin, image);

        public static void BeginPerDraw(CommandBuffer cmd, VxRate rate) => Issue(cmd, Event.Begin, (long)rate << 32);

        public static void End(CommandBuffer cmd) => Issue(cmd, Event.End, 0);

        partial void Attach(Vector2Int size)
        {
            image = RatePlugin.voxlight_d3d12_add_image(Texture.GetNativeTexturePtr(), (uint)size.x, (uint)size.y);
            Refusal = image == 0 ? TakeFailure() : null;
        }

        partial void Publish(CommandBuffer cmd) => Issue(cmd, Event.Copy, image);

        partial void Detach()
        {
            using var cmd = new CommandBuffer();
            Issue(cmd, Event.Remove, image);
            Graphics.ExecuteCommandBuffer(cmd);
        }

        static void Issue(CommandBuffer cmd, Event what, long data) =>
            cmd.IssuePluginEventAndData(RatePlugin.voxlight_d3d12_event_callback(), RatePlugin.voxlight_d3d12_first_event() + (int)what, (IntPtr)data);

        static int NativeCode(VxRate rate) => (int)rate;

        static RenderTextureDescriptor Describe(int columns, int rows) =>
            new RenderTextureDescriptor(columns, rows, GraphicsFormat.R8_UInt, 0) { enableRandomWrite = true };
    }
}
#endif

using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Draws under a rate image, and measures the rate at which each tile was really shaded.</summary>
    public static class RatesSelfTest
    {
        const int Side = 256;

        /// <summary>False if the device has rates and they did not take effect. It waits for the GPU.</summary>
        public static bool Run(out string report)
        {
            var support = RateAttachment.Query(out var absence);
            var size = new Vector2Int(Side, Side);
            if (support.Tier == VxTier.None)
            {
                report = $"Cameras here render at full rate. {absence ?? RateTarget.Obstacles(support, size, 1, null).Trim()}.";
                return true;
            }
            using var target = new RateTarget(support, size, size, 1);
            var positions = Draw(target);
            var planned = target.Attachment != null ? target.Read() : null;
            int columns = Side / target.Tile, wrong = 0, coarse = 0;
            for (var tile = 0; tile < columns * columns; tile++)
            {
                var first = (tile / columns * Side + tile % columns) * target.Tile;
                var measured = Level(positions, first, 1) << 2 | Level(positions, first, Side);
                wrong += measured == (planned?[tile] ?? (int)VxRate.R2x2) ? 0 : 1;
                coarse += measured == 0 ? 0 : 1;
            }
            var kind = planned != null ? "A rate image" : "A rate for each draw";
            report = $"{kind}, through {RateAttachment.Route}: of {columns * columns} tiles, {coarse} were shaded coarsely and {wrong} not as planned. {target.Attachment?.Refusal ?? RateAttachment.TakeFailure()}".Trim();
            return wrong == 0 && coarse > 0;
        }

        /// <summary>Each pixel of the result holds the position at which it was shaded.</summary>
        static Color[] Draw(RateTarget target)
        {
            var material = RateTarget.NewMaterial();
            var drawn = new RenderTexture(new RenderTextureDescriptor(Side, Side, GraphicsFormat.R32G32B32A32_SFloat, 0));
            drawn.Create();
            var read = new Texture2D(Side, Side, TextureFormat.RGBAFloat, false);
            // Off centre on both axes, so that a flip shows.
            var eye = new VxEye
            {
                Width = Side,
                Height = Side,
                ClipFromView = Conventions.ClipFromView(Matrix4x4.Perspective(90, 1, 0.1f, 100)),
                Gaze = new VxGaze { Direction = new Vector3(0.3f, 0.5f, -1) },
            };
            var active = RenderTexture.active;
            using var cmd = new CommandBuffer { name = "voxlight rates: self-test" };
            target.Update(cmd, new RateSources { Eyes = new[] { eye }, EyeCount = 1, Acuity = VxAcuity.For(VxAcuityPreset.Quality) }, false);
            if (target.Attachment != null) target.Attachment.Begin(cmd);
            else RateAttachment.BeginPerDraw(cmd, VxRate.R2x2);
            cmd.SetRenderTarget(drawn);
            cmd.ClearRenderTarget(false, true, Color.clear);
            RateTarget.DrawEverywhere(cmd, material, RatePass.Positions);
            RateAttachment.End(cmd);
            Graphics.ExecuteCommandBuffer(cmd);
            RenderTexture.active = drawn;
            read.ReadPixels(new Rect(0, 0, Side, Side), 0, 0, false);
            RenderTexture.active = active;
            var positions = read.GetPixels();
            foreach (var made in new Object[] { material, drawn, read }) Pipeline.Destroy(made);
            return positions;
        }

        /// <summary>The log2 of how many pixels in a line share the first one's sample.</summary>
        static int Level(Color[] positions, int first, int step) =>
            positions[first + step] != positions[first] ? 0 : positions[first + 3 * step] != positions[first] ? 1 : 2;
    }
}

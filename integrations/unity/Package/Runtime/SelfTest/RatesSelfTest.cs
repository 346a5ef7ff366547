using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Draws under a rate image, and measures the rate at which each tile was really shaded.</summary>
    static class RatesSelfTest
    {
        const int Side = 256;

        /// <summary>Off centre on both axes, so that a flip shows.</summary>
        static readonly Vector2 Gaze = new Vector2(0.65f, 0.75f);

        /// <summary>A draw of its own, which shows that the device obeys.</summary>
        public static Outcome OneDraw()
        {
            var support = RateAttachment.Query(out var absence);
            var size = new Vector2Int(Side, Side);
            if (support.Tier == VxTier.None) return Outcome.Skipped($"cameras here render at full rate. {absence ?? RateTarget.Obstacles(support, size, 1, null).Trim()}");
            using var target = new RateTarget(support, size, size, 1);
            return Judge(Draw(target), target.Attachment != null ? target : null);
        }

        /// <summary>The pipeline's own draws, which graphics jobs may put on other command lists than the rates.</summary>
        public static Outcome ThroughCamera()
        {
            if (RateAttachment.Query(out _).Tier == VxTier.None) return Outcome.Skipped("cameras here render at full rate");
            using var bench = new TestBench(Side, 1, Vector3.zero);
            var rates = bench.Camera.gameObject.AddComponent<ShadingRates>();
            (rates.Gaze, rates.GazePoint, rates.Preset, rates.FollowContent, rates.RatePerDraw) = (GazeSource.Point, Gaze, RatePreset.Quality, false, VxRate.R2x2);
            // Out of play mode Unity sends the component no messages of its own accord.
            rates.OnEnable();
            try
            {
                rates.LateUpdate();
                var probe = bench.Add(new GameObject("probe"), Vector3.forward);
                var triangle = bench.Keep(new Mesh());
                triangle.SetVertices(new[] { Vector3.zero, Vector3.one, Vector3.down });
                triangle.SetTriangles(new[] { 0, 1, 2 }, 0);
                probe.AddComponent<MeshFilter>().sharedMesh = triangle;
                probe.AddComponent<MeshRenderer>().sharedMaterial = bench.Keep(NewProbe());
                Prepare(rates);
                bench.Camera.Render();
                if (rates.Mode == RateMode.FullRate || rates.AppliedLayers == 0) return Outcome.Skipped(rates.Diagnose());

                for (var layer = 0; !probe.transform.IsOnLayers(rates.AppliedLayers); layer++) probe.layer = layer;
                // HDRP's pass draws layers that the camera leaves out.
                bench.Camera.cullingMask = Pipeline.Kind == PipelineKind.HighDefinition ? 0 : 1 << probe.layer;
                Prepare(rates);
                return Judge(bench.Render(), rates.Mode == RateMode.RateImage ? rates.Target : null);
            }
            finally
            {
                rates.OnDisable();
            }
        }

        static void Prepare(ShadingRates rates)
        {
            if (Pipeline.Kind == PipelineKind.BuiltIn) rates.OnPreCull();
        }

        static Material NewProbe() => new Material(Resources.Load<Shader>("Voxlight/RateProbe"));

        /// <summary>With no image, every tile should have 2x2.</summary>
        static Outcome Judge(Color[] positions, RateTarget image)
        {
            var planned = image?.Read();
            int side = image?.Tile ?? 16, columns = Side / side, wrong = 0, coarse = 0;
            for (var tile = 0; tile < columns * columns; tile++)
            {
                var first = (tile / columns * Side + tile % columns) * side;
                var measured = Level(positions, first, 1) << 2 | Level(positions, first, Side);
                wrong += measured == (planned?[tile] ?? (int)VxRate.R2x2) ? 0 : 1;
                coarse += measured == 0 ? 0 : 1;
            }
            if (positions[0].r == 0) return Outcome.Failed("nothing was drawn");
            var kind = planned != null ? "A rate image" : "A rate for each draw";
            var report = $"{kind}, through {RateAttachment.Route}: of {columns * columns} tiles, {coarse} were shaded coarsely and {wrong} not as planned. {image?.Attachment.Refusal ?? RateAttachment.TakeFailure()}";
            return Outcome.Of(wrong == 0 && coarse > 0, report.Trim());
        }

        /// <summary>Each pixel of the result tells where it was shaded.</summary>
        static Color[] Draw(RateTarget target)
        {
            var material = NewProbe();
            var drawn = new RenderTexture(new RenderTextureDescriptor(Side, Side, GraphicsFormat.R32G32B32A32_SFloat, 0));
            drawn.Create();
            var read = new Texture2D(Side, Side, TextureFormat.RGBAFloat, false);
            var eye = new VxEye
            {
                Width = Side,
                Height = Side,
                ClipFromView = Conventions.ClipFromView(Matrix4x4.Perspective(90, 1, 0.1f, 100)),
                Gaze = new VxGaze { Direction = new Vector3(2 * Gaze.x - 1, 2 * Gaze.y - 1, -1) },
            };
            var active = RenderTexture.active;
            using var cmd = new CommandBuffer { name = "voxlight rates: self-test" };
            target.Update(cmd, new RateSources { Eyes = new[] { eye }, EyeCount = 1, Acuity = VxAcuity.For(VxAcuityPreset.Quality) }, false);
            if (target.Attachment != null) target.Attachment.Begin(cmd);
            else RateAttachment.BeginPerDraw(cmd, VxRate.R2x2);
            cmd.SetRenderTarget(drawn);
            cmd.ClearRenderTarget(false, true, Color.clear);
            cmd.DrawProcedural(Matrix4x4.identity, material, 0, MeshTopology.Triangles, 3);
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

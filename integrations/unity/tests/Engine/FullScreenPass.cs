using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace UnityEngine.Rendering
{
    /// <summary>Runs a pass's own fragment function at every sample of the targets, as a kernel, and then its depth test and blend.</summary>
    sealed class FullScreenPass
    {
        /// <summary>Three colours, then the depth and whether it was clipped.</summary>
        const int Outputs = 4;

        static readonly Dictionary<string, FullScreenPass> Compiled = new();

        readonly ComputeShader kernel;
        readonly string[] blend;
        readonly bool testsDepth, writesDepth;

        FullScreenPass(Shader shader, int index, IEnumerable<string> keywords)
        {
            string pass = Regex.Split(shader.Source, @"\bPass\s*\{")[index + 1];
            string program = Regex.Match(shader.Source, "HLSLINCLUDE(.*?)ENDHLSL", RegexOptions.Singleline).Groups[1].Value
                + Regex.Match(pass, "HLSLPROGRAM(.*?)ENDHLSL", RegexOptions.Singleline).Groups[1];
            blend = Regex.Match(pass, @"Blend (\w+) (\w+), (\w+) (\w+)") is { Success: true } factors ? [.. factors.Groups.Cast<Group>().Skip(1).Select(group => group.Value)] : ["One", "Zero", "One", "Zero"];
            (testsDepth, writesDepth) = (!(pass.Contains("ZTest") ? pass : shader.Source).Contains("ZTest Always"), !shader.Source.Contains("ZWrite Off"));

            string fragment = Regex.Match(program, @"#pragma fragment (\w+)").Groups[1].Value;
            Match signature = Regex.Match(program, $@"(\w+) {fragment}\((.*)\)");
            string arguments = "input" + (keywords.Contains("VOXLIGHT_MSAA") ? ", thread.z / slices" : "") + (signature.Value.Contains("SV_Depth") ? ", depth" : "");
            string stores = signature.Groups[1].Value == "float4" ? "drawn[first] = result;" : "drawn[first] = result.diffuse; drawn[first + 1] = result.specular; drawn[first + 2] = result.normal;";
            kernel = new ComputeShader(shader.name, $$"""
                #pragma kernel Draw DRAWN {{string.Join(' ', keywords)}}
                static bool clipped = false;
                #define clip(value) clipped = clipped || (value) < 0.0
                #define Sample(state, uv) SampleLevel(state, uv, 0.0)
                {{program}}
                RWStructuredBuffer<float4> drawn;
                uint4 drawnSize;
                [numthreads(8, 8, 1)]
                void Draw(uint3 thread : SV_DispatchThreadID)
                {
                    uint slices = drawnSize.z, first = {{Outputs}} * (thread.x + drawnSize.x * (thread.y + drawnSize.y * thread.z));
                    Varyings input;
                    input.position = float4(thread.xy + 0.5, 0.5, 1.0);
                #if defined(STEREO_INSTANCING_ON)
                    input.stereoTargetEyeIndex = thread.z % slices;
                #endif
                    float depth = 0.5;
                    {{signature.Groups[1]}} result = {{fragment}}({{arguments}});
                    {{stores}}
                    drawn[first + 3] = float4(depth, clipped ? 1.0 : 0.0, 0.0, 0.0);
                }
                """);
        }

        public static FullScreenPass Of(Material material, int index)
        {
            string[] keywords = [.. material.Keywords, .. Drawing.Colors[0].Slices > 1 ? ["STEREO_INSTANCING_ON"] : new string[0]];
            string key = $"{material.shader.name} {index} {string.Join(' ', keywords)}";
            return Compiled.TryGetValue(key, out FullScreenPass pass) ? pass : Compiled[key] = new(material.shader, index, keywords);
        }

        /// <summary>A hand-written kernel with its macros expanded, and its arrays and multisampled textures read as volumes.</summary>
        public static string Expand(string source, IEnumerable<string> defines)
        {
            var start = new ProcessStartInfo("cpp", "-P -w" + string.Concat(defines.Select(define => " -D" + define))) { RedirectStandardInput = true, RedirectStandardOutput = true, UseShellExecute = false };
            using Process preprocessor = Process.Start(start);
            var expanded = preprocessor.StandardOutput.ReadToEndAsync();
            preprocessor.StandardInput.Write(source
                .Replace("target.Load(int3(pixel, eye), index)", "target.Load(int4(pixel, 2 * index + eye, 0))")
                .Replace("target.Load(int2(pixel), index)", "target.Load(int4(pixel, index, 0))"));
            preprocessor.StandardInput.Close();
            return Regex.Replace(expanded.Result, @"Texture2D(MSArray|MS|Array)\b", "Texture3D");
        }

        public void Draw(MaterialPropertyBlock properties)
        {
            RenderTexture target = Drawing.Colors[0];
            StandIn.Require(target.width % 8 == 0 && target.height % 8 == 0, "the stand-in draws whole groups");
            int samples = target.width * target.height * target.Slices * target.Samples;
            using var buffer = new GraphicsBuffer(GraphicsBuffer.Target.Structured, Outputs * samples, 16);
            kernel.Set(0, Shader.PropertyToID("drawn"), buffer, 0);
            kernel.Set(Shader.PropertyToID("drawnSize"), Drawing.Bytes(target.width, target.height, target.Slices, 0));
            // A draw takes a default for a texture that is not set, where a kernel fails.
            if (Shader.Globals.GetValueOrDefault(Shader.PropertyToID("_ExposureTexture")) as Texture == null) Shader.Globals[Shader.PropertyToID("_ExposureTexture")] = Texture2D.whiteTexture;
            foreach ((int property, object value) in properties?.Values ?? [])
            {
                if (value is byte[] bytes) kernel.Set(property, bytes);
                else kernel.Set(0, property, value, 0);
            }
            kernel.Dispatch(0, null, target.width / 8, target.height / 8, target.Slices * target.Samples);
            var floats = new float[4 * Outputs * samples];
            buffer.GetData(floats);
            Color[] shaded = MemoryMarshal.Cast<float, Color>(floats).ToArray();
            Blend([.. shaded.Select((_, index) => shaded[Outputs * RateHardware.Source(index / Outputs, target.width, target.height) + index % Outputs])], samples);
        }

        void Blend(Color[] drawn, int samples)
        {
            Color[] depths = Drawing.Depth?.Pixels;
            Color[][] targets = [.. Drawing.Colors.Select(target => target.Pixels)];
            for (int sample = 0; sample < samples; sample++)
            {
                (float depth, float clipped, _, _) = drawn[Outputs * sample + 3];
                if (clipped > 0 || (testsDepth && depths != null && !Drawing.IsNoFarther(depth, depths[sample].r))) continue;
                if (writesDepth) depths[sample].r = depth;
                for (int index = 0; index < targets.Length; index++)
                {
                    (Color source, Color old) = (drawn[Outputs * sample + index], targets[index][sample]);
                    Color Factor(int which) => blend[which] switch { "One" => Color.white, "Zero" => default, "SrcAlpha" => Color.white * source.a, "SrcColor" => source, _ => throw new NotSupportedException() };
                    targets[index][sample] = (source * Factor(0) + old * Factor(1)) with { a = source.a * Factor(2).a + old.a * Factor(3).a };
                }
            }
            for (int index = 0; index < targets.Length; index++) Drawing.Colors[index].Pixels = targets[index];
            if (writesDepth) Drawing.Depth.Pixels = depths;
        }
    }
}

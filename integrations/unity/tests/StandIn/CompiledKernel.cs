using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using static UnityEngine.StandIn;

namespace UnityEngine
{
    /// <summary>A resource as HLSL declares it. The type has no RW before it.</summary>
    sealed record Variable(string Name, string Type, string Texel, bool IsWritable);

    /// <summary>A kernel through glslang. All that is known of it comes from its HLSL, as in Unity.</summary>
    sealed class CompiledKernel
    {
        const int MaxWritableResources = 8, MaxThreads = 1024, MaxConstantBytes = 64 << 10;

        readonly Lazy<IntPtr> native;

        /// <summary>What it uses, by binding. Null is the block of constants.</summary>
        public readonly Variable[] Variables;

        public readonly List<(string Name, int Offset, int Room)> Constants = new();
        public readonly int ConstantBytes;

        public CompiledKernel(string name, string source, string entry)
        {
            (byte[] spirv, string text, string reflection) = Compile(name, source, entry);
            Require(!Regex.IsMatch(text, @"\bspace\d|\bConstantBuffer\s*<"), $"{name} needs shader model 5.1");
            var declared = Regex.Matches(text, @"\b(RW)?(Texture[23]D|TextureCube|ByteAddressBuffer|StructuredBuffer|SamplerState)\s*(?:<\s*([\w ]+?)\s*>)?\s*(\w+)\s*;")
                .Select(match => match.Groups)
                .ToDictionary(part => part[4].Value, part => new Variable(part[4].Value, part[2].Value, part[3].Value, part[1].Success));
            // FXC converts no texture's type for a parameter, where glslang does.
            foreach (Match call in Regex.Matches(text, @"(NagaRWDimensions\dD)\((\w+)\)"))
                Require(text.Contains($"{call.Groups[1]}(RW{declared[call.Groups[2].Value].Type}<{declared[call.Groups[2].Value].Texel}> "), $"{name}: FXC would refuse {call}");
            var (bindings, offsets) = (new SortedDictionary<int, Variable>(), new SortedDictionary<int, string>());
            foreach (Match match in Regex.Matches(reflection, @"^([\w$]+): offset (-?\d+), type \w+, size (\d+), index -?\d+, binding (-?\d+)", RegexOptions.Multiline))
            {
                string variable = match.Groups[1].Value;
                int offset = int.Parse(match.Groups[2].Value), size = int.Parse(match.Groups[3].Value), binding = int.Parse(match.Groups[4].Value);
                if (variable == "$Global") ConstantBytes = size;
                if (binding >= 0) bindings[binding] = variable == "$Global" ? null : declared[variable];
                else if (offset >= 0) offsets[offset] = variable;
            }
            Require(bindings.Keys.SequenceEqual(Enumerable.Range(0, bindings.Count)), $"{name}: the stand-in needs bindings with no gaps");
            Variables = bindings.Values.ToArray();
            foreach (((int offset, string variable), int end) in offsets.Zip(offsets.Keys.Skip(1).Append(ConstantBytes)))
                Constants.Add((variable, offset, end - offset));

            int threads = Regex.Matches(reflection, @"Local size \w: (\d+)").Aggregate(1, (product, match) => product * int.Parse(match.Groups[1].Value));
            Require(Variables.Count(variable => variable is { IsWritable: true }) <= MaxWritableResources, $"{name} has more than eight writable resources");
            Require(threads <= MaxThreads, $"{name} has more than {MaxThreads} threads in a group");
            Require(ConstantBytes <= MaxConstantBytes, $"{name} has more than 64 KiB of constants");
            native = new(() => Gpu.gpu_kernel(spirv, spirv.Length / 4, entry));
        }

        public IntPtr Native => native.Value;

        static (byte[] Spirv, string Text, string Reflection) Compile(string name, string source, string entry)
        {
            string text = WithIncludes(source);
            // Unity derives these image formats from the type, which glslang takes for full floats.
            string formatted = Regex.Replace(text, @"RWTexture\dD<(unorm )?(min16float4|half4)>(?= \w+;)",
                match => $"[[spv::format_{(match.Groups[1].Success ? "rgba8" : "rgba16f")}]] {match.Value}");
            string output = Path.GetTempFileName();
            try
            {
                // Mesa 22's lavapipe lets rays through walls in what glslang's optimiser makes of the tracing loop.
                var start = new ProcessStartInfo("glslangValidator", $"--stdin -D -V -Od -S comp -e {entry} --auto-map-bindings -q -o \"{output}\"")
                {
                    RedirectStandardInput = true,
                    RedirectStandardOutput = true,
                    UseShellExecute = false,
                };
                using Process glslang = Process.Start(start);
                glslang.StandardInput.Write(formatted);
                glslang.StandardInput.Close();
                string log = glslang.StandardOutput.ReadToEnd();
                glslang.WaitForExit();
                Require(glslang.ExitCode == 0, $"{name} does not compile: {log}");
                return (File.ReadAllBytes(output), text, log);
            }
            finally
            {
                File.Delete(output);
            }
        }

        /// <summary>Includes are found by their file name alone, so that fresh ones can stand before the package's.</summary>
        public static string WithIncludes(string source) => Regex.Replace(source, "^ *#include \"(.*)\"", match =>
        {
            string file = IncludeFolders.Select(folder => Path.Combine(folder, Path.GetFileName(match.Groups[1].Value))).FirstOrDefault(File.Exists);
            Require(file != null, $"there is no include {match.Groups[1]}");
            return WithIncludes(File.ReadAllText(file));
        }, RegexOptions.Multiline);
    }
}

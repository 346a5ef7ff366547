using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Voxlight.Compile;

/// <summary>One entry point of a hand-written shader, with one set of keywords.</summary>
sealed record ShaderUnit(string File, string Source, string Stage, string Entry, string[] Defines)
{
    public static IEnumerable<ShaderUnit> Under(string folder) =>
        from file in Directory.EnumerateFiles(folder, "*", SearchOption.AllDirectories).Order()
        where !file.Contains("Generated")
        from unit in Path.GetExtension(file) switch
        {
            ".compute" => Kernels(file, System.IO.File.ReadAllText(file)),
            ".shader" => Passes(file, System.IO.File.ReadAllText(file)),
            ".hlsl" => Nodes(file, System.IO.File.ReadAllText(file)),
            _ => [],
        }
        select unit;

    static IEnumerable<string[]> Pragmas(string source, string name) =>
        Regex.Matches(source, $@"#pragma {name} +(.*\S)").Select(match => match.Groups[1].Value.Split(' '));

    static IEnumerable<string> Blocks(string source, string kind) =>
        Regex.Matches(source, $"(?:HLSL|CG){kind}(.*?)END(?:HLSL|CG)", RegexOptions.Singleline).Select(match => match.Groups[1].Value);

    static IEnumerable<ShaderUnit> Kernels(string file, string source) =>
        Pragmas(source, "kernel").Select(words => new ShaderUnit(file, source, "comp", words[0], words[1..]));

    /// <summary>Unity adds the stereo variants of its own accord.</summary>
    static IEnumerable<ShaderUnit> Passes(string file, string shader) =>
        from program in Blocks(shader, "PROGRAM")
        let source = string.Concat(Blocks(shader, "INCLUDE")) + program
        from defines in Pragmas(source, @"multi_compile\w*").Append(["_", "STEREO_INSTANCING_ON"]).Aggregate(
            new[] { new string[0] }.AsEnumerable(),
            (sets, choices) => sets.SelectMany(set => choices.Select(choice => choice == "_" ? set : [.. set, choice])))
        from stage in new[] { "vertex", "fragment" }
        select new ShaderUnit(file, source, stage[..4], Pragmas(source, stage).Single()[0], defines);

    /// <summary>Each Custom Function, called as a graph would call it.</summary>
    static IEnumerable<ShaderUnit> Nodes(string file, string source) =>
        from node in Regex.Matches(source, @"void (\w+_float)\((.*)\)")
        let ports = node.Groups[2].Value.Split(", ").Select(port => port.Split(' ')).ToList()
        let body = string.Concat(ports.Select(port => $"{port[^2]} {port[^1]} = place.x; "))
            + $"{node.Groups[1]}({string.Join(", ", ports.Select(port => port[^1]))}); return {ports[^1][^1]}.xxxx;"
        from defines in new string[][] { [], ["STEREO_INSTANCING_ON"], ["SHADERGRAPH_PREVIEW"] }
        select new ShaderUnit(file, $"#include \"UnityCG.cginc\"\n{source}\nfloat4 main(float4 place : SV_Position) : SV_Target {{ {body} }}\n", "frag", "main", defines);

    /// <summary>What glslang says, if it refuses it. `includes` holds Packages and UnityCG.cginc.</summary>
    public IEnumerable<string> Faults(string includes, string scratch)
    {
        System.IO.File.WriteAllText(scratch, string.Concat(Defines.Select(define => $"#define {define.Replace('=', ' ')}\n")) + Source);
        string[] arguments = ["-D", "-V", "-Od", "--auto-map-bindings", "--auto-map-locations", "-S", Stage, "-e", Entry, "-I" + includes, "-o", "/dev/null", scratch];
        using var glslang = Process.Start(new ProcessStartInfo("glslangValidator", arguments) { RedirectStandardOutput = true });
        string said = glslang.StandardOutput.ReadToEnd();
        glslang.WaitForExit();
        // A missing entry point is only a warning.
        return glslang.ExitCode == 0 && !said.Contains("WARNING") ? [] : [$"{File}: {said.Replace(scratch, "").Trim()}"];
    }

    public override string ToString() => string.Join(' ', [Entry, .. Defines]);
}

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;

namespace Voxlight.Compile;

/// <summary>An .asmdef file, read as Unity reads it.</summary>
sealed class AssemblyDefinition
{
    public sealed record VersionDefine(string Name, string Define);

    public string Name { get; init; }
    public string[] References { get; init; } = [];
    public string[] IncludePlatforms { get; init; } = [];
    public string[] DefineConstraints { get; init; } = [];
    public VersionDefine[] VersionDefines { get; init; } = [];
    public bool AllowUnsafeCode { get; init; }
    public List<string> Sources { get; } = [];

    /// <summary>Those under a folder, each with the sources that no deeper one claims.</summary>
    public static List<AssemblyDefinition> Under(string root)
    {
        var byFolder = Directory.GetFiles(root, "*.asmdef", SearchOption.AllDirectories).ToDictionary(
            Path.GetDirectoryName,
            path => JsonSerializer.Deserialize<AssemblyDefinition>(File.ReadAllText(path), new JsonSerializerOptions(JsonSerializerDefaults.Web)));
        foreach (string source in Directory.GetFiles(root, "*.cs", SearchOption.AllDirectories))
        {
            string folder = byFolder.Keys.Where(folder => source.StartsWith(folder + Path.DirectorySeparatorChar)).MaxBy(folder => folder.Length)
                ?? throw new InvalidDataException($"{source} is in no assembly, so Unity would ignore it");
            byFolder[folder].Sources.Add(source);
        }
        return [.. byFolder.Values];
    }

    public string[] Defines(Project project) =>
        [.. project.Defines(), .. VersionDefines.Where(define => project.Has(define.Name)).Select(define => define.Define)];

    public bool IsBuiltIn(Project project) =>
        (project.InEditor || IncludePlatforms is not ["Editor"])
        && DefineConstraints.All(symbol => Defines(project).Contains(symbol.TrimStart('!')) != symbol.StartsWith('!'));
}

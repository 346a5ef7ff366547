using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Voxlight.Compile;

// Arguments: the folder that holds Package and Declarations, netstandard.dll, then those of scripts/compile-unity.
string root = args[0];
var standardLibrary = MetadataReference.CreateFromFile(args[1]);
Version[] releases = args.Length > 2 ? [Version.Parse(args[2])] : Project.Releases;
var faults = new HashSet<string>();

void Report(object where, IEnumerable<string> found)
{
    foreach (string fault in found.Where(faults.Add)) Console.Error.WriteLine($"{fault} ({where})");
}

if (args.Length > 3)
{
    var project = new Project(releases[0], Project.Universal, InEditor: true);
    var declarations = new[] { project, project with { Pipeline = Project.HighDefinition } }
        .SelectMany(each => new Build(each, root, standardLibrary).Declared.Values).DistinctBy(each => each.AssemblyName);
    var comparison = new Comparison(project, declarations, args[3], standardLibrary);
    Report(project.Unity, comparison.Faults().Concat(new Build(project, root, standardLibrary).Clashes([comparison.Original])));
    Console.WriteLine($"{comparison.Count} types and members compared with the source of {project.Unity}: {faults.Count} differ");
}
else
{
    int assemblies = 0;
    var projects = releases.SelectMany(Project.All).ToList();
    foreach (var project in projects)
    {
        var build = new Build(project, root, standardLibrary);
        Report(project, build.Faults());
        assemblies += build.Compiled.Count;
    }
    var shaders = ShaderUnit.Under(Path.Join(root, "Package")).ToList();
    foreach (var (shader, index) in shaders.Select((shader, index) => (shader, index)))
    {
        Report(shader, shader.Faults(AppContext.BaseDirectory, Path.Join(AppContext.BaseDirectory, $"{index}.{shader.Entry}.{shader.Stage}.hlsl")));
    }
    Console.WriteLine($"{assemblies} assemblies in {projects.Count} projects, and {shaders.Count} shader variants: {faults.Count} errors or warnings");
}
return faults.Count == 0 ? 0 : 1;

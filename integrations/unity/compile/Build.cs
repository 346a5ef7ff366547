using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Voxlight.Compile;

/// <summary>The package's assemblies and the declarations beneath them, as one project would compile them.</summary>
sealed class Build
{
    const string Core = "Unity.RenderPipelines.Core.Runtime";

    /// <summary>Declared members have no bodies, and declared fields no users.</summary>
    static readonly string[] BodilessWarnings = ["CS0067", "CS0626", "CS0660", "CS0661", "CS0824"];

    readonly Project project;
    readonly string declarations;
    readonly MetadataReference standardLibrary;
    readonly List<AssemblyDefinition> definitions;

    public Dictionary<string, CSharpCompilation> Declared { get; } = [];
    public Dictionary<string, CSharpCompilation> Compiled { get; } = [];

    public Build(Project project, string root, MetadataReference standardLibrary)
    {
        (this.project, this.standardLibrary) = (project, standardLibrary);
        declarations = Path.Join(root, "Declarations");
        definitions = AssemblyDefinition.Under(Path.Join(root, "Package")).FindAll(definition => definition.IsBuiltIn(project));

        Declare("UnityEngine");
        if (project.Has("com.unity.modules.physics")) Declare("UnityEngine.PhysicsModule", "UnityEngine");
        if (project.Has("com.unity.modules.terrain")) Declare("UnityEngine.TerrainModule", "UnityEngine");
        if (project.InEditor) Declare("UnityEditor", "UnityEngine");
        if (project.Pipeline != null) Declare(Core, "UnityEngine");
        if (project.Has(Project.Universal)) Declare("Unity.RenderPipelines.Universal.Runtime", "UnityEngine", Core);
        if (project.Has(Project.HighDefinition)) Declare("Unity.RenderPipelines.HighDefinition.Runtime", "UnityEngine", Core);
        definitions.ForEach(definition => Compile(definition));
    }

    public static IEnumerable<SyntaxTree> Parse(IEnumerable<string> files, IEnumerable<string> defines, LanguageVersion language)
    {
        var options = new CSharpParseOptions(language, preprocessorSymbols: defines);
        return files.Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, file));
    }

    void Declare(string name, params string[] references)
    {
        string folder = Path.Join(declarations, name);
        var quiet = BodilessWarnings.ToDictionary(id => id, _ => ReportDiagnostic.Suppress);
        Declared[name] = CSharpCompilation.Create(
            name,
            Parse(Directory.GetFiles(folder, "*.cs"), project.Defines(), LanguageVersion.CSharp9),
            [standardLibrary, .. references.Select(reference => Declared[reference].ToMetadataReference())],
            new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true, specificDiagnosticOptions: quiet));
    }

    CSharpCompilation Compile(AssemblyDefinition definition)
    {
        if (Compiled.TryGetValue(definition.Name, out var done)) return done;
        // Unity adds its own modules to every assembly. Packages must be named, and references are not transitive.
        var declared = Declared.Values.Where(each => !each.AssemblyName.StartsWith("Unity.") || definition.References.Contains(each.AssemblyName));
        var own = definitions.Where(each => definition.References.Contains(each.Name)).Select(Compile);
        return Compiled[definition.Name] = CSharpCompilation.Create(
            definition.Name,
            Parse(definition.Sources, definition.Defines(project), LanguageVersion.CSharp9),
            [standardLibrary, .. declared.Concat(own).Select(each => each.ToMetadataReference())],
            new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: definition.AllowUnsafeCode));
    }

    public static IEnumerable<INamedTypeSymbol> Types(INamespaceOrTypeSymbol scope) =>
        scope.GetMembers().OfType<INamespaceOrTypeSymbol>().SelectMany(Types).Concat(scope is INamedTypeSymbol type ? [type] : []);

    /// <summary>Every error and warning, and what would go wrong only in a user's script or as a player is linked.</summary>
    public IEnumerable<string> Faults() => Diagnostics().Concat(Clashes(Declared.Values)).Concat(UnresolvedImports());

    /// <summary>A script that uses both namespaces could name neither type.</summary>
    public IEnumerable<string> Clashes(IEnumerable<CSharpCompilation> unitys)
    {
        static IEnumerable<INamedTypeSymbol> Public(IEnumerable<CSharpCompilation> assemblies) =>
            assemblies.SelectMany(each => Types(each.Assembly.GlobalNamespace)).Where(type => type is { ContainingType: null, DeclaredAccessibility: Accessibility.Public });
        return Public(Compiled.Values).Join(Public(unitys), ours => ours.MetadataName, theirs => theirs.MetadataName, (ours, theirs) => $"{ours} has the name of {theirs}");
    }

    IEnumerable<string> UnresolvedImports() =>
        from compilation in Compiled.Values
        where project.ForWeb
        from method in Types(compilation.Assembly.GlobalNamespace).SelectMany(type => type.GetMembers())
        where method.IsExtern
        select $"{method.Name} is imported on a platform that has no library";

    IEnumerable<string> Diagnostics() =>
        from compilation in Declared.Values.Concat(Compiled.Values)
        from diagnostic in compilation.GetDiagnostics()
        where diagnostic.Severity >= DiagnosticSeverity.Warning
        select diagnostic.ToString();
}

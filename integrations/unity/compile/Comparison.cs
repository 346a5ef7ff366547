using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Voxlight.Compile;

/// <summary>Compares the declarations with Unity's own source, which is only parsed.</summary>
sealed class Comparison
{
    static readonly string[] EngineDefines = ["ENABLE_XR_MODULE", "ENABLE_VR_MODULE", "ENABLE_PROFILER"];

    static readonly SymbolDisplayFormat Signature = new(
        typeQualificationStyle: SymbolDisplayTypeQualificationStyle.NameOnly,
        genericsOptions: SymbolDisplayGenericsOptions.IncludeTypeParameters,
        memberOptions: SymbolDisplayMemberOptions.IncludeType | SymbolDisplayMemberOptions.IncludeParameters | SymbolDisplayMemberOptions.IncludeRef,
        parameterOptions: SymbolDisplayParameterOptions.IncludeType | SymbolDisplayParameterOptions.IncludeParamsRefOut | SymbolDisplayParameterOptions.IncludeExtensionThis,
        miscellaneousOptions: SymbolDisplayMiscellaneousOptions.UseSpecialTypes);

    readonly List<INamedTypeSymbol> declared;

    public CSharpCompilation Original { get; }

    /// <summary>How many types and members were compared.</summary>
    public int Count { get; private set; }

    public Comparison(Project project, IEnumerable<CSharpCompilation> declarations, string sources, MetadataReference standardLibrary)
    {
        // Unity generates the UnityAction delegates, and leaves them out of its source.
        declared = [.. declarations.SelectMany(each => Build.Types(each.Assembly.GlobalNamespace)).Where(type => type.Name != "UnityAction")];
        var files = Directory.EnumerateFiles(sources, "*.cs", SearchOption.AllDirectories);
        Original = CSharpCompilation.Create(
            "original", Build.Parse(files, project.Defines().Concat(EngineDefines), LanguageVersion.Latest), [standardLibrary]);
    }

    static string MetadataName(INamedTypeSymbol type) =>
        (type.ContainingType is { } outer ? MetadataName(outer) + "+" : type.ContainingNamespace + ".") + type.MetadataName;

    static IEnumerable<INamedTypeSymbol> Lineage(INamedTypeSymbol type) =>
        type == null ? [] : [type, .. Lineage(type.BaseType), .. type.TypeKind == TypeKind.Interface ? type.AllInterfaces : []];

    static bool IsObsolete(ISymbol symbol) =>
        symbol.GetAttributes().Any(attribute => attribute.AttributeClass.Name is "Obsolete" or "ObsoleteAttribute");

    /// <summary>A struct's automatic getters are read-only, which callers cannot tell.</summary>
    static string Describe(ISymbol member) => member.ToDisplayString(Signature).Replace("readonly ", "");

    static bool IsOverridable(ISymbol member) => member.IsVirtual || member.IsAbstract || member.IsOverride;

    /// <summary>A declaration may promise less than Unity does, and never more.</summary>
    static bool Keeps(ISymbol ours, ISymbol theirs) =>
        ours == null
        || (theirs != null
            && ours.DeclaredAccessibility <= theirs.DeclaredAccessibility
            && (IsObsolete(ours) || !IsObsolete(theirs))
            && (ours, theirs) switch
            {
                (INamedTypeSymbol a, INamedTypeSymbol b) => a.TypeKind == b.TypeKind && (a.IsSealed || a.IsStatic || !b.IsSealed)
                    && (a.BaseType == null || a.BaseType.ContainingNamespace.Name == "System" || Lineage(b.BaseType).Any(type => type.Name == a.BaseType.Name))
                    && a.DelegateInvokeMethod?.ToDisplayString(Signature) == b.DelegateInvokeMethod?.ToDisplayString(Signature),
                _ when ours.IsStatic != theirs.IsStatic || Describe(ours) != Describe(theirs) => false,
                _ when (IsOverridable(ours) && !IsOverridable(theirs)) || (theirs.IsAbstract && !ours.IsAbstract) => false,
                (IPropertySymbol a, IPropertySymbol b) => Keeps(a.GetMethod, b.GetMethod) && Keeps(a.SetMethod, b.SetMethod),
                (IMethodSymbol a, IMethodSymbol b) => a.Parameters.Zip(b.Parameters).All(pair => !pair.First.IsOptional || pair.Second.IsOptional),
                (IFieldSymbol a, IFieldSymbol b) => a.IsConst == b.IsConst && (a.IsReadOnly || !b.IsReadOnly),
                _ => ours.Kind == theirs.Kind,
            });

    /// <summary>What is declared and is not so in the source.</summary>
    public IEnumerable<string> Faults()
    {
        foreach (var type in declared)
        {
            Count++;
            var real = Original.Assembly.GetTypeByMetadataName(MetadataName(type));
            if (!Keeps(type, real))
            {
                yield return $"{type} {(real == null ? "is not in the source" : "differs from the source")}";
                continue;
            }
            var members = type.GetMembers().Where(member =>
                !member.IsImplicitlyDeclared && member.DeclaredAccessibility is Accessibility.Public or Accessibility.Protected
                && member is not (ITypeSymbol or IMethodSymbol { AssociatedSymbol: not null }));
            foreach (var member in members)
            {
                Count++;
                var namesakes = Lineage(real).SelectMany(each => each.GetMembers(member.Name)).ToList();
                if (namesakes.Exists(namesake => Keeps(member, namesake))) continue;
                var found = namesakes.Take(4).Select(each => $"{(IsObsolete(each) ? "obsolete " : "")}{each.DeclaredAccessibility} {each.Kind} {each.ToDisplayString(Signature)}");
                yield return $"{type}: {member.ToDisplayString(Signature)} is not among [{string.Join("; ", found)}]";
            }
        }
    }
}

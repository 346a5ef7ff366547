using System;
using System.Collections.Generic;
using System.Linq;

namespace Voxlight.Compile;

/// <summary>A Unity project that the package might be installed in.</summary>
sealed record Project(Version Unity, string Pipeline, bool InEditor, bool CompatibilityMode = false, bool ForWeb = false)
{
    public const string Universal = "com.unity.render-pipelines.universal";
    public const string HighDefinition = "com.unity.render-pipelines.high-definition";

    /// <summary>The releases at which the declarations change, and the newest.</summary>
    public static readonly Version[] Releases = [new(2022, 3), new(6000, 0), new(6000, 1), new(6000, 3), new(6000, 5)];

    /// <summary>In 6.3 alone, URP's path without the render graph is behind a define.</summary>
    static readonly Version OptionalCompatibility = new(6000, 3);

    public static IEnumerable<Project> All(Version unity) => Desktops(unity).Append(new Project(unity, null, InEditor: false, ForWeb: true));

    static IEnumerable<Project> Desktops(Version unity) =>
        from inEditor in new[] { true, false }
        from pipeline in new[] { null, Universal, HighDefinition }
        from compatible in new[] { false, true }
        where !compatible || (pipeline == Universal && unity == OptionalCompatibility)
        select new Project(unity, pipeline, inEditor, compatible);

    /// <summary>Players leave the optional modules out, so that both sides of each condition are compiled.</summary>
    public bool Has(string package) =>
        package == Pipeline
        || package == "com.unity.modules.xr"
        || (InEditor && package.StartsWith("com.unity.modules."));

    public IEnumerable<string> Defines()
    {
        var earlier = from year in new[] { 2019, 2020, 2021, 2022, 2023, 6000 }
                      from minor in Enumerable.Range(0, 8)
                      where new Version(year, minor) <= Unity
                      select $"UNITY_{year}_{minor}_OR_NEWER";
        string[] host = InEditor ? ["UNITY_EDITOR", "UNITY_EDITOR_WIN"] : ["ENABLE_IL2CPP"];
        string[] compatibility = CompatibilityMode ? ["URP_COMPATIBILITY_MODE"] : [];
        string[] platform = ForWeb ? ["UNITY_WEBGL"] : ["UNITY_STANDALONE", "UNITY_STANDALONE_WIN"];
        return [.. earlier, .. host, .. compatibility, .. platform, "ENABLE_VR"];
    }

    public override string ToString() =>
        $"{Unity} {Pipeline?.Split('.')[^1] ?? "built-in"} {(InEditor ? "editor" : ForWeb ? "web player" : "player")}"
        + (CompatibilityMode ? " in compatibility mode" : "");
}

using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Voxlight.Editor")]
[assembly: InternalsVisibleTo("Voxlight.HighDefinition")]
[assembly: InternalsVisibleTo("Voxlight.Universal")]

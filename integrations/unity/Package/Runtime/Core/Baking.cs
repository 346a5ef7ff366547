using UnityEngine;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>Voxel and distance grids of up to 1 GiB.</summary>
    public static unsafe class Grids
    {
        /// <summary>Voxelizes a scene. The job gives a layout and bits and, with attributes, colours and normals.</summary>
        public static Job Voxelize(Executor executor, Geometry scene, in VxGridOptions options)
        {
            VxJob* job;
            fixed (VxGridOptions* raw = &options) Native.vx_voxelize(executor.Context, scene.Raw, raw, &job).Check();
            return new Job(executor, job);
        }

        /// <summary>Measures the signed distance to a scene. The job gives a layout and distances.</summary>
        public static Job Distance(Executor executor, Geometry scene, in VxGridOptions options)
        {
            VxJob* job;
            fixed (VxGridOptions* raw = &options) Native.vx_distance(executor.Context, scene.Raw, raw, &job).Check();
            return new Job(executor, job);
        }
    }

    /// <summary>BRDF tables.</summary>
    public static unsafe class Tables
    {
        /// <summary>What Tables.hlsl reads as voxlight_terms_table.</summary>
        public static readonly VxRecipe Terms = new VxRecipe { Kind = VxTableKind.Terms, Side = 256, Precision = VxPrecision.Half };

        /// <summary>What Tables.hlsl reads as voxlight_dfg_table.</summary>
        public static readonly VxRecipe Dfg = new VxRecipe { Kind = VxTableKind.DfgUnity, Side = 64, Precision = VxPrecision.Half };

        static readonly int TermsProperty = Shader.PropertyToID("voxlight_terms_table");
        static readonly int DfgProperty = Shader.PropertyToID("voxlight_dfg_table");

        /// <summary>Bakes a table. The job gives <see cref="Job.Texels"/>.</summary>
        public static Job Bake(Executor executor, in VxRecipe recipe)
        {
            VxJob* job;
            fixed (VxRecipe* raw = &recipe) Native.vx_table(executor.Context, raw, &job).Check();
            return new Job(executor, job);
        }

        /// <summary>Bakes a table into a half-float texture, which lasts as long as the executor.</summary>
        public static RenderTexture Texture(Executor executor, in VxRecipe recipe)
        {
            uint number;
            fixed (VxRecipe* raw = &recipe) Native.vx_table_texture(executor.Context, raw, &number).Check();
            return executor.Resources.Result(number);
        }

        /// <summary>HLSL that declares a table's texture, and the functions that read it.</summary>
        public static string Hlsl(in VxRecipe recipe)
        {
            byte* source;
            fixed (VxRecipe* raw = &recipe) Native.vx_table_source(raw, (uint)VxLanguage.Hlsl, &source).Check();
            return Interop.Text(source);
        }

        /// <summary>Binds what Tables.hlsl reads, for all shaders. The first call queues the baking, so record the executor after it.</summary>
        public static void SetShaderGlobals(Executor executor, CommandBuffer commands)
        {
            commands.SetGlobalTexture(TermsProperty, executor.TermsTable ??= Texture(executor, Terms));
            commands.SetGlobalTexture(DfgProperty, executor.DfgTable ??= Texture(executor, Dfg));
        }
    }
}

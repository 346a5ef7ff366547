using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using Target = UnityEngine.GraphicsBuffer.Target;

namespace Voxlight.Tests
{
    /// <summary>That the kernels keep Unity's rules, and that the stand-in notices when one is broken.</summary>
    static class UnitysRules
    {
        [Test]
        static void EveryGeneratedKernelImports()
        {
            string[] files = Directory.GetFiles(Runner.Generated, "*.compute", SearchOption.AllDirectories);
            Assert.That(files.Length > 50);
            Parallel.ForEach(files, file => new ComputeShader(Path.GetFileName(file), File.ReadAllText(file)).Import());
        }

        [Test]
        static void ANinthWritableResourceIsRefused()
        {
            void Import(int count)
            {
                var names = Enumerable.Range(0, count).Select(i => $"b{i}");
                Kernel(string.Concat(names.Select(name => $"RWByteAddressBuffer {name};")), string.Concat(names.Select(name => $"{name}.Store(0, 1);"))).Import();
            }

            Import(8);
            Assert.Throws<UnityRuleException>("eight writable", () => Import(9));
            Assert.Throws<UnityRuleException>("threads", Kernel("", "", threads: "32, 32, 2").Import);
        }

        [Test]
        static void MisusedBuffersAreRefused()
        {
            void Run(GraphicsBuffer a, GraphicsBuffer b, int groups = 1, GraphicsBuffer indirect = null, int constants = 4, bool release = false)
            {
                ComputeShader shader = Kernel("ByteAddressBuffer a; RWByteAddressBuffer b; int4 c[1];", "b.Store(0, a.Load(0) + c[0].x);");
                using var commands = new CommandBuffer();
                commands.SetComputeBufferParam(shader, 0, Shader.PropertyToID("a"), a);
                commands.SetComputeBufferParam(shader, 0, Shader.PropertyToID("b"), b);
                if (constants > 0) commands.SetComputeIntParams(shader, Shader.PropertyToID("c"), new int[constants]);
                if (indirect == null) commands.DispatchCompute(shader, 0, groups, 1, 1);
                else commands.DispatchCompute(shader, 0, indirect, 0);
                if (release) b.Release();
                Graphics.ExecuteCommandBuffer(commands);
            }

            using GraphicsBuffer first = new(Target.Raw, 4, 4), second = new(Target.Raw, 4, 4), structured = new(Target.Structured, 4, 4);
            Run(first, second);
            Refused("b is not set", () => Run(first, null));
            Refused("needs a Raw", () => Run(first, structured));
            Refused("reads and writes", () => Run(first, first));
            Refused("65535", () => Run(first, second, groups: 65536));
            Refused("indirect", () => Run(first, second, indirect: first));
            Refused("c is not set", () => Run(first, second, constants: 0));
            Refused("too long", () => Run(first, second, constants: 8));
            Refused("released", () => Run(first, second, release: true));
            Refused("no other use", () => new GraphicsBuffer(Target.Constant | Target.Raw, 4, 4));
        }

        [Test]
        static void MisusedTexturesAreRefused()
        {
            RenderTexture New(GraphicsFormat format = GraphicsFormat.R16G16B16A16_SFloat, bool writable = true, TextureDimension dimension = TextureDimension.Tex2D)
            {
                var texture = new RenderTexture(new(2, 2, format, 0) { enableRandomWrite = writable, dimension = dimension });
                texture.Create();
                return texture;
            }

            void Run(Texture a, Texture b, int mip = 0, string sampler = "my_point_clamp_sampler")
            {
                ComputeShader shader = Kernel($"Texture2D<float4> a; RWTexture2D<min16float4> b; SamplerState {sampler};", $"b[uint2(0, 0)] = a.SampleLevel({sampler}, 0, 0);");
                using var commands = new CommandBuffer();
                commands.SetComputeTextureParam(shader, 0, Shader.PropertyToID("a"), a);
                commands.SetComputeTextureParam(shader, 0, Shader.PropertyToID("b"), b, mip);
                commands.DispatchCompute(shader, 0, 1, 1, 1);
                Graphics.ExecuteCommandBuffer(commands);
            }

            RenderTexture source = New(), target = New();
            Run(source, target);
            Assert.That(target.Read<Half>().All(Half.IsNaN));
            Refused("enableRandomWrite", () => Run(source, New(writable: false)));
            Refused("not the format", () => Run(source, New(GraphicsFormat.R32G32B32A32_SFloat)));
            Refused("integers and floats", () => Run(New(GraphicsFormat.R32_UInt), target));
            Refused("dimension", () => Run(New(dimension: TextureDimension.Tex3D), target));
            Refused("mip 1", () => Run(source, target, mip: 1));
            Refused("reads and writes", () => Run(target, target));
            Refused("sampler smooth", () => Run(source, target, sampler: "smooth"));
        }

        static void Refused(string words, Action action) => Assert.Throws<UnityRuleException>(words, action);

        static ComputeShader Kernel(string declarations, string body, string threads = "1, 1, 1") =>
            new("test", $"#pragma kernel Run\n{declarations}\n[numthreads({threads})] void Run() {{ {body} }}\n");
    }
}

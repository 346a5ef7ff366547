using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine.Rendering;
using static UnityEngine.StandIn;

namespace UnityEngine
{
    /// <summary>As in Unity, constants belong to the shader and resources to each kernel, and both stay set.</summary>
    public sealed partial class ComputeShader : Object
    {
        static readonly Dictionary<(FilterMode, TextureWrapMode), IntPtr> Samplers = new();

        readonly List<string> entries;
        readonly Lazy<CompiledKernel>[] kernels;
        readonly Dictionary<int, byte[]> constants = new();
        readonly Dictionary<(int Kernel, int Property), (object Resource, int Mip)> resources = new();

        /// <summary>For tests: a shader from its text.</summary>
        public ComputeShader(string name, string source)
        {
            this.name = name;
            // The words after a kernel's name are macros.
            var pragmas = Regex.Matches(source, @"^#pragma kernel (.*\S)", RegexOptions.Multiline).Select(match => match.Groups[1].Value.Split(' ')).ToList();
            bool hasMacros = pragmas.Exists(words => words.Length > 1);
            entries = pragmas.ConvertAll(words => words[0]);
            kernels = pragmas.Select(words => new Lazy<CompiledKernel>(() =>
                new CompiledKernel(name, hasMacros ? FullScreenPass.Expand(CompiledKernel.WithIncludes(source), words[1..]) : source, words[0]))).ToArray();
        }

        public bool HasKernel(string name) => entries.Contains(name);
        public bool IsSupported(int kernelIndex) => name != UnsupportedShader;
        public int FindKernel(string name) => HasKernel(name) ? entries.IndexOf(name) : throw new ArgumentException($"Kernel '{name}' not found.");

        /// <summary>For tests: compiles every kernel, as importing it does.</summary>
        public void Import() => Array.ForEach(kernels, kernel => _ = kernel.Value);

        internal void Set(int property, byte[] bytes) => constants[property] = bytes;
        internal void Set(int kernel, int property, object resource, int mip) => resources[(kernel, property)] = (NamedTarget.Resolve(resource), mip);

        internal void Dispatch(int index, GraphicsBuffer indirect, int x, int y, int z)
        {
            Require(name != BrokenShader && name != UnsupportedShader, $"{name}: Kernel at index ({index}) is invalid");
            CompiledKernel kernel = kernels[index].Value;
            var (read, written) = (new List<object> { indirect }, new List<(object Resource, int Mip)>());
            var arguments = new Gpu.Argument[kernel.Variables.Length];
            for (int i = 0; i < arguments.Length; i++)
            {
                Variable variable = kernel.Variables[i];
                if (variable == null) continue;
                if (variable.Type == "SamplerState")
                {
                    arguments[i] = new(Sampler(index, variable.Name));
                    continue;
                }
                (object resource, int mip) = Bound(index, variable.Name);
                Check(variable, resource, mip);
                if (variable.IsWritable) written.Add((resource, mip));
                else read.Add(resource);
                arguments[i] = new(resource is Texture texture ? texture.Native : ((GraphicsBuffer)resource).Native, variable.IsWritable ? 1 : 0, mip);
            }
            Require(!written.Any(target => read.Contains(target.Resource)), $"{name} reads and writes one resource through two variables");
            Require(written.Distinct().Count() == written.Count, $"{name} writes one resource through two variables");
            if (indirect == null)
                Require(new[] { x, y, z }.All(count => count is > 0 and <= 65535), $"{name}: a thread group count must be from 1 to 65535");
            else
                Require(indirect.target.HasFlag(GraphicsBuffer.Target.IndirectArguments) && x % 4 == 0 && x + 12 <= indirect.Bytes, $"{name} has no indirect arguments there");
            byte[] block = Constants(kernel);
            Gpu.gpu_dispatch(kernel.Native, arguments, arguments.Length, block, block.Length, indirect?.Native ?? IntPtr.Zero, [x, y, z]);
        }

        (object Resource, int Mip) Bound(int kernel, string variable)
        {
            int property = Shader.PropertyToID(variable);
            (object Resource, int Mip) bound = resources.GetValueOrDefault((kernel, property), (Shader.Globals.GetValueOrDefault(property), 0));
            Require(bound.Resource != null, $"{name}: property {variable} is not set");
            return bound;
        }

        void Check(Variable variable, object resource, int mip)
        {
            string subject = $"{name}: {variable.Name}";
            if (variable.Type.EndsWith("Buffer"))
            {
                var target = variable.Type == "ByteAddressBuffer" ? GraphicsBuffer.Target.Raw : GraphicsBuffer.Target.Structured;
                Require(resource is GraphicsBuffer buffer && buffer.target.HasFlag(target), $"{subject} needs a {target} buffer");
                return;
            }
            var texture = resource as Texture;
            Require(texture?.IsLayered == (variable.Type == "Texture3D") && texture.IsCube == (variable.Type == "TextureCube"), $"{subject} has a mismatching dimension");
            Require(variable.Texel.StartsWith("uint") == texture.graphicsFormat.ToString().EndsWith("UInt"), $"{subject} mixes integers and floats");
            Require(mip < (variable.IsWritable ? texture.mipmapCount : 1), $"{subject} cannot take mip {mip}");
            if (!variable.IsWritable) return;
            Require(texture is RenderTexture { enableRandomWrite: true }, $"{subject} needs enableRandomWrite");
            Require(texture.MayBeWrittenAs(variable.Texel), $"{subject}: {variable.Texel} is not the format {texture.graphicsFormat}");
        }

        /// <summary>The manual's "Texture samplers": a sampler is a texture's own, or has its state in its name.</summary>
        IntPtr Sampler(int kernel, string variable)
        {
            string words = variable.ToLowerInvariant();
            FilterMode? filter = words.Contains("trilinear") ? FilterMode.Trilinear : words.Contains("linear") ? FilterMode.Bilinear : words.Contains("point") ? FilterMode.Point : null;
            TextureWrapMode? wrap = words.Contains("clamp") ? TextureWrapMode.Clamp : words.Contains("repeat") ? TextureWrapMode.Repeat : null;
            if (filter == null || wrap == null)
            {
                Require(variable.StartsWith("sampler"), $"{name}: Unity does not recognise the sampler {variable}");
                var texture = (Texture)Bound(kernel, variable["sampler".Length..]).Resource;
                (filter, wrap) = (texture.filterMode, texture.wrapMode);
            }
            var state = (filter.Value, wrap.Value);
            if (!Samplers.ContainsKey(state)) Samplers[state] = Gpu.gpu_sampler((int)filter, wrap == TextureWrapMode.Repeat ? 1 : 0);
            return Samplers[state];
        }

        byte[] Constants(CompiledKernel kernel)
        {
            var block = new byte[Math.Max(16, (kernel.ConstantBytes + 15) & ~15)];
            foreach ((string variable, int offset, int room) in kernel.Constants)
            {
                int property = Shader.PropertyToID(variable);
                byte[] value = constants.GetValueOrDefault(property) ?? Shader.Globals.GetValueOrDefault(property) as byte[];
                Require(value != null, $"{name}: the constant {variable} is not set");
                Require(value.Length <= room, $"{name}: the value of {variable} is too long");
                value.CopyTo(block, offset);
            }
            return block;
        }
    }
}

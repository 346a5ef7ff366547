using System;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Voxlight
{
    /// <summary>The buffers and textures behind the native library's numbers. Each is made when it is first asked for.</summary>
    sealed unsafe class ResourceTable
    {
        struct Entry
        {
            public object Value;
            public bool IsImported;
        }

        readonly Executor executor;
        Entry[] entries = new Entry[256];
        GraphicsBuffer noBuffer;
        RenderTexture noVolume;

        public ResourceTable(Executor executor) => this.executor = executor;

        /// <summary>What stands in where Unity needs something bound. Nothing depends on its contents.</summary>
        public GraphicsBuffer NoBuffer => noBuffer ??= NewBuffer(16, "voxlight placeholder");

        public RenderTexture NoVolume => noVolume ??= NewTexture(
            new VxResource { Kind = VxResourceKind.Volume, Format = VxFormat.Rgba8Unorm, Size = Vector3Int.one, Mips = 1 }, "voxlight placeholder");

        public GraphicsBuffer Buffer(uint number) => (GraphicsBuffer)Get(number);
        public Texture Texture(uint number) => (Texture)Get(number);
        public RenderTexture Result(uint number) => number == 0 ? null : (RenderTexture)Get(number);

        public object Get(uint number) => At(number).Value ??= Create(number);

        /// <summary>Has a number stand for one of Unity's textures, until the next call. Null gives 0.</summary>
        public uint Import(ref uint number, Texture texture, TextureDimension dimension = TextureDimension.Tex2D)
        {
            if (texture == null) return 0;
            if (texture.dimension != dimension || texture is RenderTexture { bindTextureMS: true })
                throw new ArgumentException($"The texture \"{texture.name}\" must be a {dimension} with one sample a texel.");
            if (number == 0)
            {
                uint made;
                Native.vx_context_import(executor.Context, &made).Check();
                number = made;
            }
            At(number) = new Entry { Value = texture, IsImported = true };
            return number;
        }

        public void Unimport(uint number)
        {
            if (number != 0 && !executor.IsDisposed) Native.vx_context_free(executor.Context, number).Check();
        }

        /// <summary>Forgets a number, and returns what has to be released, if anything.</summary>
        public object Remove(uint number)
        {
            Entry entry = At(number);
            At(number) = default;
            return entry.IsImported ? null : entry.Value;
        }

        public void ReleaseAll()
        {
            for (uint number = 0; number < entries.Length; number++) Release(Remove(number));
            Release(noBuffer);
            Release(noVolume);
        }

        public static void Release(object resource)
        {
            if (resource is GraphicsBuffer buffer) buffer.Release();
            if (!(resource is RenderTexture texture) || texture == null) return;
            texture.Release();
            Pipeline.Destroy(texture);
        }

        ref Entry At(uint number)
        {
            if (number >= entries.Length) Array.Resize(ref entries, 2 * (int)number);
            return ref entries[number];
        }

        object Create(uint number)
        {
            VxResource resource;
            Native.vx_context_describe(executor.Context, number, &resource).Check();
            string name = "voxlight " + Interop.Text(resource.Label);
            return resource.Kind == VxResourceKind.Buffer ? NewBuffer(resource.Bytes, name) : (object)NewTexture(resource, name);
        }

        static GraphicsBuffer NewBuffer(ulong bytes, string name) =>
            new GraphicsBuffer(GraphicsBuffer.Target.Raw | GraphicsBuffer.Target.IndirectArguments, (int)(bytes / 4), 4) { name = name };

        static RenderTexture NewTexture(in VxResource resource, string name)
        {
            var descriptor = new RenderTextureDescriptor((int)resource.Size.X, (int)resource.Size.Y, Format(resource.Format), 0, (int)resource.Mips)
            {
                dimension = resource.Kind == VxResourceKind.Volume ? TextureDimension.Tex3D : TextureDimension.Tex2D,
                volumeDepth = (int)resource.Size.Z,
                enableRandomWrite = true,
                useMipMap = resource.Mips > 1,
                autoGenerateMips = false,
            };
            bool filterable = resource.Format == VxFormat.Rgba16Float || resource.Format == VxFormat.Rgba8Unorm;
            var texture = new RenderTexture(descriptor)
            {
                name = name,
                hideFlags = HideFlags.HideAndDontSave,
                wrapMode = TextureWrapMode.Clamp,
                filterMode = filterable ? FilterMode.Trilinear : FilterMode.Point,
            };
            if (texture.Create()) return texture;
            Release(texture);
            throw new VoxlightException(VxStatus.Memory, $"Unity could not create the texture \"{name}\", of {resource.Bytes} bytes.");
        }

        static GraphicsFormat Format(VxFormat format) => format switch
        {
            VxFormat.R32Float => GraphicsFormat.R32_SFloat,
            VxFormat.R32Uint => GraphicsFormat.R32_UInt,
            VxFormat.Rg32Uint => GraphicsFormat.R32G32_UInt,
            VxFormat.Rgba8Unorm => GraphicsFormat.R8G8B8A8_UNorm,
            VxFormat.Rgba16Float => GraphicsFormat.R16G16B16A16_SFloat,
            VxFormat.Rgba32Float => GraphicsFormat.R32G32B32A32_SFloat,
            VxFormat.Rgba32Uint => GraphicsFormat.R32G32B32A32_UInt,
            _ => throw new ArgumentOutOfRangeException(nameof(format)),
        };
    }
}

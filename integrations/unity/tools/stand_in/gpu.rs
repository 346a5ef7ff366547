//! Buffers, textures and dispatches of SPIR-V that goes to the driver untouched.

use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

use voxlight::wgpu::util::DeviceExt;
use voxlight::wgpu::{
    self, BindingResource, BindingType, BufferBindingType, BufferUsages, Features, TextureFormat,
    TextureUsages,
};

use crate::{give, items, transfer};

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let mut adapters = voxlight::backend::adapters().into_iter();
    let adapter = adapters.find(|adapter| adapter.get_info().backend == wgpu::Backend::Vulkan);
    let adapter = adapter.expect("the stand-in needs a Vulkan driver");
    let desc = wgpu::DeviceDescriptor {
        required_features: Features::PASSTHROUGH_SHADERS
            | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&desc)).unwrap()
});

/// In the order of `Formats` in the stand-in.
const FORMATS: [TextureFormat; 8] = [
    TextureFormat::R8Uint,
    TextureFormat::R32Float,
    TextureFormat::R32Uint,
    TextureFormat::Rg32Uint,
    TextureFormat::Rgba8Unorm,
    TextureFormat::Rgba16Float,
    TextureFormat::Rgba32Float,
    TextureFormat::Rgba32Uint,
];

/// Something that a kernel can bind.
#[expect(missing_docs, reason = "each holds what it is called")]
pub enum Object {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture),
    Sampler(wgpu::Sampler),
}

/// A module, and its pipeline for each layout that it has been run with.
pub struct Kernel {
    module: wgpu::ShaderModule,
    entry: String,
    pipelines: HashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::ComputePipeline>,
}

/// One binding of a dispatch. A null object stands for the constants.
#[repr(C)]
pub struct Argument {
    object: *const Object,
    writable: u32,
    mip: u32,
}

fn own<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// A buffer that holds `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_buffer(bytes: *const u8, count: u32) -> *mut Object {
    let usage = BufferUsages::STORAGE
        | BufferUsages::INDIRECT
        | BufferUsages::COPY_SRC
        | BufferUsages::COPY_DST;
    own(Object::Buffer(buffer(items(bytes, count), usage)))
}

fn buffer(contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    GPU.0.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

/// A texture, which is a cubemap if `depth` is negative and a volume if it is positive.
#[unsafe(no_mangle)]
pub extern "C" fn gpu_texture(
    width: u32,
    height: u32,
    depth: i32,
    mips: u32,
    format: u32,
) -> *mut Object {
    own(Object::Texture(GPU.0.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: if depth < 0 { 6 } else { depth.max(1) as u32 },
        },
        mip_level_count: mips,
        sample_count: 1,
        dimension: if depth > 0 { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
        format: FORMATS[format as usize],
        usage: TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST,
        view_formats: &[],
    })))
}

/// A sampler whose `filter` is 0 for point, 1 for bilinear and 2 for trilinear.
#[unsafe(no_mangle)]
pub extern "C" fn gpu_sampler(filter: u32, repeats: u32) -> *mut Object {
    use wgpu::{AddressMode, FilterMode, MipmapFilterMode};
    let within = if filter > 0 { FilterMode::Linear } else { FilterMode::Nearest };
    let edge = if repeats != 0 { AddressMode::Repeat } else { AddressMode::ClampToEdge };
    own(Object::Sampler(GPU.0.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: edge,
        address_mode_v: edge,
        address_mode_w: edge,
        mag_filter: within,
        min_filter: within,
        mipmap_filter: if filter > 1 {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        ..Default::default()
    })))
}

/// Frees an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_release(object: *mut Object) {
    drop(Box::from_raw(object));
}

/// Writes to a buffer at the byte offset `place`, or to the whole of a texture's mip `place`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_write(object: &Object, place: u32, bytes: *const u8, count: u32) {
    match object {
        Object::Buffer(buffer) => GPU.1.write_buffer(buffer, place.into(), items(bytes, count)),
        Object::Texture(texture) => {
            transfer::write_texture(&GPU.1, texture, place, items(bytes, count))
        }
        Object::Sampler(_) => panic!("a sampler has no contents"),
    }
}

/// Reads a buffer from `offset`, or a texture's first mip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_read(object: &Object, offset: u32, room: *mut u8, count: u32) {
    let (device, queue) = &*GPU;
    let bytes = match object {
        Object::Buffer(buffer) => transfer::read(device, queue, count.into(), |encoder, target| {
            encoder.copy_buffer_to_buffer(buffer, offset.into(), target, 0, u64::from(count));
        }),
        Object::Texture(texture) => transfer::read_texture(device, queue, texture),
        Object::Sampler(_) => panic!("a sampler has no contents"),
    };
    give(&bytes, room, count);
}

/// Waits for all work.
#[unsafe(no_mangle)]
pub extern "C" fn gpu_wait() {
    GPU.0.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

/// A kernel whose bindings are numbered from 0, with no gaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_kernel(
    words: *const u32,
    count: u32,
    entry: *const c_char,
) -> *mut Kernel {
    let spirv = Some(items(words, count).into());
    let desc = wgpu::ShaderModuleDescriptorPassthrough { spirv, ..Default::default() };
    let entry = CStr::from_ptr(entry).to_str().unwrap().into();
    own(Kernel {
        module: GPU.0.create_shader_module_passthrough(desc),
        entry,
        pipelines: HashMap::new(),
    })
}

/// Runs `groups` workgroups, or with `indirect`, those that it holds at the offset `groups[0]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gpu_dispatch(
    kernel: &mut Kernel,
    arguments: *const Argument,
    argument_count: u32,
    constants: *const u8,
    constant_bytes: u32,
    indirect: Option<&Object>,
    &[x, y, z]: &[u32; 3],
) {
    let (device, queue) = &*GPU;
    let constants = buffer(items(constants, constant_bytes), BufferUsages::UNIFORM);
    let arguments = items(arguments, argument_count);
    let (types, views): (Vec<_>, Vec<_>) = arguments.iter().map(|it| it.describe()).unzip();
    let entries: Vec<_> = (arguments.iter().zip(&views).zip(0..))
        .map(|((argument, view), binding)| {
            let resource = match argument.object.as_ref() {
                None => constants.as_entire_binding(),
                Some(Object::Buffer(buffer)) => buffer.as_entire_binding(),
                Some(Object::Sampler(sampler)) => BindingResource::Sampler(sampler),
                Some(Object::Texture(_)) => BindingResource::TextureView(view.as_ref().unwrap()),
            };
            wgpu::BindGroupEntry { binding, resource }
        })
        .collect();
    let pipeline = kernel.pipeline(types);
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    match indirect {
        Some(Object::Buffer(counts)) => pass.dispatch_workgroups_indirect(counts, x.into()),
        _ => pass.dispatch_workgroups(x, y, z),
    }
    drop(pass);
    queue.submit([encoder.finish()]);
}

impl Argument {
    unsafe fn describe(&self) -> (BindingType, Option<wgpu::TextureView>) {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = match self.object.as_ref() {
            None => return (buffer(BufferBindingType::Uniform), None),
            Some(Object::Buffer(_)) => {
                return (
                    buffer(BufferBindingType::Storage { read_only: self.writable == 0 }),
                    None,
                );
            }
            Some(Object::Sampler(_)) => {
                return (BindingType::Sampler(wgpu::SamplerBindingType::Filtering), None);
            }
            Some(Object::Texture(texture)) => texture,
        };
        let view_dimension = match texture.dimension() {
            wgpu::TextureDimension::D3 => wgpu::TextureViewDimension::D3,
            _ if texture.depth_or_array_layers() == 6 => wgpu::TextureViewDimension::Cube,
            _ => wgpu::TextureViewDimension::D2,
        };
        let (format, mut view) = (texture.format(), wgpu::TextureViewDescriptor::default());
        view.dimension = Some(view_dimension);
        let ty = if self.writable == 0 {
            let sample_type = format.sample_type(None, None).unwrap();
            BindingType::Texture { sample_type, view_dimension, multisampled: false }
        } else {
            (view.base_mip_level, view.mip_level_count) = (self.mip, Some(1));
            let access = wgpu::StorageTextureAccess::WriteOnly;
            BindingType::StorageTexture { access, format, view_dimension }
        };
        (ty, Some(texture.create_view(&view)))
    }
}

impl Kernel {
    fn pipeline(&mut self, types: Vec<BindingType>) -> &wgpu::ComputePipeline {
        let visibility = wgpu::ShaderStages::COMPUTE;
        let entry =
            |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = types.into_iter().zip(0..).map(entry).collect();
        self.pipelines.entry(entries).or_insert_with_key(|entries| {
            let device = &GPU.0;
            let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries,
            });
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&group)],
                ..Default::default()
            });
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &self.module,
                entry_point: Some(&self.entry),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }
}

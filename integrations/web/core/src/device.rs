//! Hands plans to the page's executor, which knows resources and pipelines by number.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use voxlight_plan::{
    Command, Dispatch, Format, Groups, Plan, Readback, Resource, Sampler, Texture, TextureDesc,
};

use crate::Result;
use crate::kernels::{self, Slots};

// `Executor` in `executor.ts` describes these. Text and bytes go as a pointer and a length.
#[link(wasm_import_module = "device")]
unsafe extern "C" {
    safe fn add_kernel(
        name: *const u8,
        length: usize,
        source: *const u8,
        source_length: usize,
        bindings: *const u32,
        count: usize,
    ) -> u32;
    safe fn create_buffer(label: *const u8, length: usize, bytes: f64) -> u32;
    safe fn create_texture(
        label: *const u8,
        length: usize,
        format: *const u8,
        format_length: usize,
        is_volume: bool,
        width: u32,
        height: u32,
        depth: u32,
        mips: u32,
    ) -> u32;
    safe fn create_mip_view(texture: u32, mip: u32) -> u32;
    safe fn create_sampler() -> u32;
    safe fn free_resource(resource: u32);
    safe fn write_params(bytes: *const u8, length: usize);
    safe fn write_buffer(buffer: u32, offset: f64, bytes: *const u8, length: usize);
    safe fn copy_buffer(source: u32, from: f64, target: u32, to: f64, bytes: f64);
    safe fn read_buffer(buffer: u32, offset: f64, bytes: f64) -> u32;
    safe fn begin_pass(label: *const u8, length: usize);
    safe fn bind(kernel: u32, resources: *const u32, count: usize, params: usize);
    safe fn dispatch(x: u32, y: u32, z: u32);
    safe fn dispatch_indirect(buffer: u32, offset: f64);
    safe fn flush();
}

/// Stands for the buffer of parameters among a dispatch's resources.
const PARAMS: u32 = 0;

/// What the executor has made, and its numbers for them.
#[derive(Default)]
pub struct Device {
    kernels: FxHashMap<usize, (u32, Slots)>,
    resources: FxHashMap<Resource, u32>,
    /// The page's own textures that this frame's plans may name.
    imported: Vec<Texture>,
    readbacks: FxHashMap<u32, Readback>,
    bound: Vec<u32>,
}

impl Device {
    /// A handle for one of the page's textures, until [`Self::end_frame`].
    pub fn import(&mut self, number: u32) -> Texture {
        let texture = Texture::external();
        self.resources.insert(texture.into(), number);
        self.imported.push(texture);
        texture
    }

    /// Tells the executor of the kernels in `plan` that it has not met.
    pub fn add_kernels(&mut self, plan: &Plan) -> Result {
        for command in plan.commands() {
            if let Command::Dispatch(Dispatch { kernel, .. }) = command
                && let Entry::Vacant(new) = self.kernels.entry(kernel.address())
            {
                let (name, source) = (kernel.name, kernel.module.link());
                let slots = kernels::slots(kernel, &source)?;
                let bindings: Vec<_> = slots.iter().map(|&(_, binding)| binding).collect();
                let number = add_kernel(
                    name.as_ptr(),
                    name.len(),
                    source.as_ptr(),
                    source.len(),
                    bindings.as_ptr(),
                    bindings.len(),
                );
                new.insert((number, slots));
            }
        }
        Ok(())
    }

    /// Runs all of `plan`, and empties it.
    pub fn run(&mut self, plan: &mut Plan) -> Result {
        if plan.commands().is_empty() {
            return Ok(());
        }
        self.add_kernels(plan)?;
        write_params(plan.params().as_ptr(), plan.params().len());
        let outcome = plan.commands().iter().enumerate().try_for_each(|(index, command)| {
            if plan.splits().binary_search(&index).is_ok() {
                flush();
            }
            self.command(plan, command)
        });
        flush();
        plan.clear();
        outcome
    }

    /// Forgets the page's textures.
    pub fn end_frame(&mut self) {
        self.imported.drain(..).for_each(|texture| _ = self.resources.remove(&texture.into()));
    }

    /// Completes the read for which the executor gave `ticket`.
    pub fn deliver(&mut self, ticket: u32, bytes: &[u8]) {
        self.readbacks.remove(&ticket).inspect(|readback| readback.deliver(bytes));
    }

    /// The executor's number for a resource. Views and samplers are made when first asked for.
    pub fn number(&mut self, resource: impl Into<Resource>) -> Result<u32> {
        let resource = resource.into();
        if let Some(&number) = self.resources.get(&resource) {
            return Ok(number);
        }
        let number = match resource {
            Resource::Mip(texture, mip) => create_mip_view(self.number(texture)?, mip),
            Resource::Sampler(Sampler::LinearClamp) => create_sampler(),
            _ => return Err(format!("{resource:?} was never created, or has been freed").into()),
        };
        self.resources.insert(resource, number);
        Ok(number)
    }

    fn command(&mut self, plan: &Plan, command: &Command) -> Result {
        match *command {
            Command::CreateBuffer { buffer, label } => {
                let number = create_buffer(label.as_ptr(), label.len(), buffer.size() as f64);
                self.resources.insert(buffer.into(), number);
            }
            Command::CreateTexture { texture, label, desc } => {
                self.resources.insert(texture.into(), new_texture(label, desc));
            }
            Command::Free(freed) => {
                let goes = |&resource: &Resource, _: &mut u32| match resource {
                    Resource::Mip(texture, _) => freed == texture.into(),
                    _ => resource == freed,
                };
                self.resources.extract_if(goes).for_each(|(_, number)| free_resource(number));
            }
            Command::WriteBuffer { buffer, offset, ref bytes } => {
                let bytes = &plan.uploads()[bytes.clone()];
                write_buffer(self.number(buffer)?, offset as f64, bytes.as_ptr(), bytes.len());
            }
            Command::CopyBuffer { source, source_offset, target, target_offset, bytes } => {
                let [from, to, bytes] = [source_offset, target_offset, bytes].map(|it| it as f64);
                copy_buffer(self.number(source)?, from, self.number(target)?, to, bytes);
            }
            Command::ReadBuffer { buffer, ref range, ref readback } => {
                let bytes = range.end - range.start;
                let ticket = read_buffer(self.number(buffer)?, range.start as f64, bytes as f64);
                self.readbacks.insert(ticket, readback.clone());
            }
            Command::Pass(label) => begin_pass(label.as_ptr(), label.len()),
            Command::Dispatch(ref run) => self.dispatch(plan, run)?,
        }
        Ok(())
    }

    fn dispatch(&mut self, plan: &Plan, run: &Dispatch) -> Result {
        let (kernel, slots) = self.kernels[&run.kernel.address()];
        let offered = &plan.bindings()[run.bindings.clone()];
        self.bound.clear();
        for &(name, _) in slots {
            let number = match offered.iter().rfind(|&&(offered, _)| offered == name) {
                _ if name == "params" => PARAMS,
                Some(&(_, resource)) => self.number(resource)?,
                None => return Err(format!("{} has nothing for {name}", run.kernel.name).into()),
            };
            self.bound.push(number);
        }
        bind(kernel, self.bound.as_ptr(), self.bound.len(), run.params.start);
        match run.groups {
            Groups::Direct(count) => dispatch(count.x, count.y, count.z),
            Groups::Indirect(buffer, at) => dispatch_indirect(self.number(buffer)?, at as f64),
        }
        Ok(())
    }
}

fn new_texture(
    label: &'static str,
    TextureDesc { size, volume, mips, format }: TextureDesc,
) -> u32 {
    let format = match format {
        Format::R32Float => "r32float",
        Format::R32Uint => "r32uint",
        Format::Rg32Uint => "rg32uint",
        Format::Rgba8Unorm => "rgba8unorm",
        Format::Rgba16Float => "rgba16float",
        Format::Rgba32Float => "rgba32float",
        Format::Rgba32Uint => "rgba32uint",
    };
    let ([x, y, z], name) = (size.into(), label.as_ptr());
    create_texture(name, label.len(), format.as_ptr(), format.len(), volume, x, y, z, mips)
}

//! Records plans into a wgpu encoder.

use voxlight_plan::{
    Buffer, Capabilities, Command, Dispatch, Groups, Kernel, PARAMS_MAX_BYTES, Plan, Resource,
    Texture,
};

use crate::bind_groups::BindGroups;
use crate::census::Census;
use crate::compiler::Compiler;
use crate::health::Heartbeat;
use crate::passes::Passes;
use crate::reflect::PARAMS;
use crate::resources::Resources;
use crate::transfer::{Downloads, Uploads};
use crate::waves::Access;
use crate::{Error, Profiler};

/// Keeps the resources and pipelines that plans name, on a device that the host owns.
pub struct Backend {
    /// Set this to time each pass.
    pub profiler: Option<Profiler>,
    device: wgpu::Device,
    capabilities: Capabilities,
    resources: Resources,
    compiler: Compiler,
    heartbeat: Heartbeat,
    bind_groups: BindGroups,
    census: Option<Census>,
    passes: Passes,
    uploads: Uploads,
    downloads: Downloads,
    /// Holds the parameters of all the dispatches in a plan.
    params: Buffer,
}

impl Backend {
    /// A back end on `device`, which needs no feature and only the default limits.
    pub fn new(device: &wgpu::Device) -> Self {
        let limits = device.limits();
        let max_binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Self {
            profiler: None,
            device: device.clone(),
            capabilities: Capabilities {
                max_buffer_bytes: max_binding.min(Capabilities::ADDRESSABLE_BYTES),
                subgroups: device.features().contains(wgpu::Features::SUBGROUP),
            },
            resources: Resources::new(device),
            compiler: Compiler::new(device),
            heartbeat: Heartbeat::new(device),
            bind_groups: BindGroups::default(),
            census: None,
            passes: Passes::default(),
            uploads: Uploads::default(),
            downloads: Downloads::default(),
            params: Buffer::external(0),
        }
    }

    /// What planners may use on this device.
    pub fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    /// Compiles through `cache` from now on. Save its data between runs: some drivers, as on Android,
    /// keep no cache of their own.
    pub fn set_pipeline_cache(&mut self, cache: wgpu::PipelineCache) {
        self.compiler.cache = Some(cache);
    }

    /// Starts compiling `kernels` on half of the cores, and returns at once. One that does not
    /// compile is an error when a plan uses it.
    pub fn warm_up(&mut self, kernels: impl IntoIterator<Item = &'static Kernel>) {
        self.compiler.start(kernels, 0.5);
    }

    /// Whether plans of the kernels that were [warmed up](Self::warm_up) can be recorded with no
    /// wait. Ask once a frame: on the web, which has no threads, each call compiles one.
    pub fn is_warm(&self) -> bool {
        self.compiler.is_idle()
    }

    /// Waits until [`Self::is_warm`], as a loading screen or a tool may.
    pub fn finish_warm_up(&mut self) {
        self.compiler.finish();
    }

    /// Makes `texture` stand for one of the host's views. Repeating a call costs nothing.
    pub fn import_texture(&mut self, texture: Texture, view: &wgpu::TextureView) {
        if self.resources.view(texture).ok() != Some(view) {
            self.bind_groups.forget(texture.into());
            self.resources.import_texture(texture, view);
        }
    }

    /// Makes `buffer` stand for one of the host's buffers. Repeating a call costs nothing.
    pub fn import_buffer(&mut self, buffer: Buffer, imported: &wgpu::Buffer) {
        if self.resources.buffer(buffer).ok() != Some(imported) {
            self.bind_groups.forget(buffer.into());
            self.resources.import_buffer(buffer, imported);
        }
    }

    /// Takes over the buffers and textures of another back end on the same device, which may have
    /// recorded a slow plan on another thread.
    pub fn adopt(&mut self, mut other: Self) {
        other.free(other.params.into());
        self.resources.adopt(other.resources);
    }

    /// The view of a texture that a recorded plan created.
    pub fn view(&self, texture: Texture) -> Result<&wgpu::TextureView, Error> {
        self.resources.view(texture)
    }

    /// The buffer that a recorded plan created.
    pub fn buffer(&self, buffer: Buffer) -> Result<&wgpu::Buffer, Error> {
        self.resources.buffer(buffer)
    }

    /// A plan's resource, for a bind group of the host's own.
    pub fn binding(&self, resource: Resource) -> Result<wgpu::BindingResource<'_>, Error> {
        self.resources.binding(resource)
    }

    /// The label and size in bytes of each buffer and texture that plans have created and not freed.
    pub fn allocations(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.resources.allocations.values().copied()
    }

    /// Records all of `plan` into `encoder` and empties it. The host must submit the encoder.
    /// It waits for any kernel that has not been [compiled](Self::warm_up).
    ///
    /// After an error part of the plan is lost, so whatever planned it has to be made anew.
    pub fn record(
        &mut self,
        plan: &mut Plan,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), Error> {
        self.record_with(plan, encoder, None)
    }

    /// As [`Self::record`], for a job that may be too long for one submission. At each of the plan's
    /// [splits](Plan::splits) `encoder` is finished and replaced. Submit those that are returned one
    /// at a time, and then `encoder`.
    pub fn record_in_parts(
        &mut self,
        plan: &mut Plan,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Vec<wgpu::CommandBuffer>, Error> {
        let mut parts = Vec::new();
        self.record_with(plan, encoder, Some(&mut parts)).map(|()| parts)
    }

    /// Puts `compiler`'s pipelines in the place of those so far, and `census` in that of any other.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn swap_kernels(&mut self, compiler: &mut Compiler, census: &mut Option<Census>) {
        std::mem::swap(&mut self.compiler, compiler);
        std::mem::swap(&mut self.census, census);
        self.bind_groups = BindGroups::default();
    }

    fn record_with(
        &mut self,
        plan: &mut Plan,
        encoder: &mut wgpu::CommandEncoder,
        parts: Option<&mut Vec<wgpu::CommandBuffer>>,
    ) -> Result<(), Error> {
        let recorded = self.record_commands(plan, encoder, parts);
        self.passes.clear();
        self.uploads.close(encoder);
        plan.clear();
        recorded
    }

    fn record_commands(
        &mut self,
        plan: &Plan,
        encoder: &mut wgpu::CommandEncoder,
        mut parts: Option<&mut Vec<wgpu::CommandBuffer>>,
    ) -> Result<(), Error> {
        self.heartbeat.check(&self.device)?;
        self.compiler.prepare(plan)?;
        self.upload_params(plan.params(), encoder)?;
        let mut label = "voxlight";
        for (index, command) in plan.commands().iter().enumerate() {
            if let Some(parts) = &mut parts
                && plan.splits().binary_search(&index).is_ok()
            {
                self.end_pass(encoder)?;
                self.uploads.close(encoder);
                let next = self.device.create_command_encoder(&Default::default());
                parts.push(std::mem::replace(encoder, next).finish());
            }
            let max_bytes = self.capabilities.max_buffer_bytes;
            match command {
                &Command::CreateBuffer { buffer, label } => {
                    self.resources.create_buffer(&self.device, buffer, label, max_bytes)?;
                }
                Command::CreateTexture { texture, label, desc } => {
                    self.resources.create_texture(&self.device, *texture, label, desc)?;
                }
                &Command::Free(resource) => {
                    self.end_pass(encoder)?;
                    self.free(resource);
                }
                Command::WriteBuffer { buffer, offset, bytes } => {
                    self.end_pass(encoder)?;
                    let (target, bytes) =
                        (self.resources.buffer(*buffer)?, &plan.uploads()[bytes.clone()]);
                    self.uploads.write(&self.device, encoder, target, *offset, bytes)?;
                }
                &Command::CopyBuffer { source, source_offset, target, target_offset, bytes } => {
                    self.end_pass(encoder)?;
                    let (source, target) = (self.buffer(source)?, self.buffer(target)?);
                    encoder.copy_buffer_to_buffer(
                        source,
                        source_offset,
                        target,
                        target_offset,
                        bytes,
                    );
                }
                Command::ReadBuffer { buffer, range, readback } => {
                    self.end_pass(encoder)?;
                    let (source, range) = (self.buffer(*buffer)?, range.clone());
                    self.downloads.read(&self.device, encoder, source, range, readback.clone())?;
                }
                Command::Pass(next) => label = next,
                Command::Dispatch(dispatch) => self.dispatch(encoder, label, plan, dispatch)?,
            }
        }
        self.end_pass(encoder)
    }

    fn free(&mut self, resource: Resource) {
        self.bind_groups.forget(resource);
        self.resources.free(resource);
    }

    fn upload_params(
        &mut self,
        bytes: &[u8],
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), Error> {
        let needed = (bytes.len() + PARAMS_MAX_BYTES) as u64;
        if needed > self.params.size() {
            self.free(self.params.into());
            self.params = Buffer::external(needed.next_power_of_two());
            let max_bytes = self.capabilities.max_buffer_bytes;
            self.resources.create_buffer(&self.device, self.params, PARAMS, max_bytes)?;
        }
        self.uploads.write(&self.device, encoder, self.resources.buffer(self.params)?, 0, bytes)
    }

    fn end_pass(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        self.passes.record(encoder, &self.compiler, &self.resources, self.profiler.as_mut())
    }

    fn dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pass: &'static str,
        plan: &Plan,
        dispatch: &Dispatch,
    ) -> Result<(), Error> {
        let overlap = match &self.profiler {
            Some(profiler) => dispatch.overlap.filter(|_| !profiler.times_each_pass),
            // Each pass costs wgpu two command buffers, and only timing keeps groups apart.
            None => dispatch.overlap.map(|_| "voxlight.*"),
        };
        let label = overlap.unwrap_or(pass);
        if !self.passes.takes(label) {
            self.end_pass(encoder)?;
        }
        let kernel = dispatch.kernel;
        let pipeline = self.compiler.get(kernel)?;
        if pipeline.takes_params && dispatch.params.is_empty() {
            return Err(Error::Kernel {
                kernel: kernel.name,
                reason: "no params were given".into(),
            });
        }
        let bindings = &plan.bindings()[dispatch.bindings.clone()];
        let enrolled = (self.census.as_mut())
            .map(|it| it.enrol(&self.device, &mut self.resources, (pass, pipeline), bindings))
            .transpose()?;
        let bindings = enrolled.as_deref().unwrap_or(bindings);
        let (group, accesses) = self.bind_groups.get(
            &self.device,
            &self.resources,
            (kernel, pipeline),
            bindings,
            self.params,
        )?;
        let counts = match dispatch.groups {
            Groups::Direct(_) => None,
            Groups::Indirect(buffer, _) => Some(Access { resource: buffer.into(), writes: false }),
        };
        self.passes.push(label, dispatch, group, overlap.map(|_| accesses.chain(counts)));
        Ok(())
    }
}

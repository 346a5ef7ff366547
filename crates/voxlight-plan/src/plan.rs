//! The list of commands that the core writes and a back end runs.

use std::ops::Range;

use bytemuck::Pod;

use crate::readback::Readbacks;
use crate::{Binding, Buffer, Dispatch, Groups, Kernel, Readback, Resource, Texture, TextureDesc};

/// Each dispatch's parameters start on a multiple of this, as every API allows for uniforms.
pub const PARAMS_ALIGNMENT: usize = 256;
/// The most bytes of parameters that one dispatch takes.
pub const PARAMS_MAX_BYTES: usize = 4096;

/// The work that one submission should stay within: see [`Plan::foresee`]. An integrated GPU
/// needs a few tenths of a second for it, and drivers reset a device after two seconds.
pub const SUBMISSION_STEPS: f32 = 3e7;

/// One step of a [`Plan`]. Each sees the results of all before it.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Command {
    /// Create a buffer full of zeros.
    CreateBuffer { buffer: Buffer, label: &'static str },
    /// Create a texture full of zeros.
    CreateTexture { texture: Texture, label: &'static str, desc: TextureDesc },
    /// Release a buffer or texture.
    Free(Resource),
    /// Copy a range of [`Plan::uploads`] into a buffer.
    WriteBuffer { buffer: Buffer, offset: u64, bytes: Range<usize> },
    /// Copy bytes between two buffers.
    CopyBuffer {
        source: Buffer,
        source_offset: u64,
        target: Buffer,
        target_offset: u64,
        bytes: u64,
    },
    /// Deliver a range of a buffer to `readback` when the GPU has got this far.
    ReadBuffer { buffer: Buffer, range: Range<u64>, readback: Readback },
    /// Label and time the dispatches that follow, up to the next pass.
    Pass(&'static str),
    /// Run a kernel.
    Dispatch(Dispatch),
}

/// GPU work that has not run yet.
///
/// Commands stay queued until a back end drains them, so a frame that the host skips loses no
/// update. Keep one plan and reuse it: in steady state it allocates nothing.
#[derive(Debug, Default)]
pub struct Plan {
    commands: Vec<Command>,
    bindings: Vec<Binding>,
    params: Vec<u8>,
    uploads: Vec<u8>,
    readbacks: Readbacks,
    splits: Vec<usize>,
    /// Foreseen since the last split.
    steps: f32,
    pass: Option<&'static str>,
    overlap: Option<&'static str>,
}

impl Plan {
    /// An empty plan.
    pub fn new() -> Self {
        Self::default()
    }

    /// A zeroed buffer of `bytes`, rounded up to a multiple of 16.
    pub fn create_buffer(&mut self, label: &'static str, bytes: u64) -> Buffer {
        let buffer = Buffer::external(bytes.max(1).next_multiple_of(16));
        self.commands.push(Command::CreateBuffer { buffer, label });
        buffer
    }

    /// A buffer that holds `items`.
    pub fn create_buffer_from<T: Pod>(&mut self, label: &'static str, items: &[T]) -> Buffer {
        let buffer = self.create_buffer(label, size_of_val(items).max(size_of::<T>()) as u64);
        self.write_buffer(buffer, 0, items);
        buffer
    }

    /// Replaces `buffer` with one of `bytes` that starts with the same contents, as far as they fit.
    pub fn grow_buffer(&mut self, label: &'static str, buffer: &mut Buffer, bytes: u64) {
        let old = std::mem::replace(buffer, self.create_buffer(label, bytes));
        self.copy_buffer(old, 0..old.size().min(buffer.size()), *buffer, 0);
        self.free(old);
    }

    /// A zeroed texture.
    pub fn create_texture(&mut self, label: &'static str, desc: TextureDesc) -> Texture {
        let texture = Texture::external();
        self.commands.push(Command::CreateTexture { texture, label, desc });
        texture
    }

    /// Releases a buffer or texture once the commands before this one have run.
    pub fn free(&mut self, resource: impl Into<Resource>) {
        self.commands.push(Command::Free(resource.into()));
    }

    /// Uploads `items` to a byte offset. Offset and size are multiples of 4.
    pub fn write_buffer<T: Pod>(&mut self, buffer: Buffer, offset: u64, items: &[T]) {
        if items.is_empty() {
            return;
        }
        let start = self.uploads.len();
        self.uploads.extend_from_slice(bytemuck::cast_slice(items));
        let end = self.uploads.len();
        // Neighbouring writes, such as a run of moved instances, become one copy.
        let place = self.place_for_write(buffer);
        if let Some(Command::WriteBuffer { buffer: last, offset: last_offset, bytes }) =
            self.commands[..place].last_mut()
            && (*last, *last_offset + bytes.len() as u64, bytes.end) == (buffer, offset, start)
        {
            bytes.end = end;
        } else {
            self.commands.insert(place, Command::WriteBuffer { buffer, offset, bytes: start..end });
        }
    }

    /// A copy would cut a pass in two, so it goes ahead of the last few dispatches and their
    /// labels, if they have no use for its buffer.
    fn place_for_write(&self, buffer: Buffer) -> usize {
        const MOST_OVERTAKEN: usize = 4;
        let is_unconcerned = |command: &&Command| {
            let Command::Dispatch(Dispatch { bindings, groups, .. }) = command else {
                return matches!(command, Command::Pass(_));
            };
            !matches!(*groups, Groups::Indirect(counts, _) if counts == buffer)
                && self.bindings[bindings.clone()].iter().all(|&(_, bound)| bound != buffer.into())
        };
        let part = &self.commands[self.splits.last().copied().unwrap_or(0)..];
        self.commands.len()
            - part.iter().rev().take(MOST_OVERTAKEN).take_while(is_unconcerned).count()
    }

    /// Copies a byte range of `source` into another buffer.
    pub fn copy_buffer(&mut self, source: Buffer, range: Range<u64>, target: Buffer, offset: u64) {
        self.commands.push(Command::CopyBuffer {
            source,
            source_offset: range.start,
            target,
            target_offset: offset,
            bytes: range.end - range.start,
        });
    }

    /// Asks for a byte range of `buffer` as it is at this point. Its ends are multiples of 4.
    pub fn read_buffer(&mut self, buffer: Buffer, range: Range<u64>) -> Readback {
        let readback = self.readbacks.take(range.end.saturating_sub(range.start));
        self.commands.push(Command::ReadBuffer { buffer, range, readback: readback.clone() });
        readback
    }

    /// Starts a pass: one job, which debuggers label and profilers time. Naming the current one
    /// continues it.
    pub fn pass(&mut self, label: &'static str) {
        if self.pass.replace(label) != Some(label) {
            self.commands.push(Command::Pass(label));
        }
    }

    /// Lets a back end run the dispatches that `passes` plans side by side, wherever what they read
    /// and write allows, and time them as one under `label`. Results are as if they ran in order.
    /// A later call with the same label continues the group, if nothing is copied or freed between.
    /// A back end that times nothing may join groups whatever their labels.
    pub fn overlapping<T>(
        &mut self,
        label: &'static str,
        passes: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.overlap.replace(label);
        let result = passes(self);
        self.overlap = outer;
        result
    }

    /// Says that the commands up to the next call take about `steps`, and splits the plan here if
    /// they would take its last part past [`SUBMISSION_STEPS`]. A step is one scattered write with
    /// the arithmetic that leads to it.
    pub fn foresee(&mut self, steps: f32) {
        if self.steps > 0.0 && self.steps + steps > SUBMISSION_STEPS {
            self.splits.push(self.commands.len());
            self.steps = 0.0;
        }
        self.steps += steps;
    }

    /// Starts describing a run of `kernel`; finish with [`DispatchBuilder::run`].
    pub fn dispatch(&mut self, kernel: &'static Kernel) -> DispatchBuilder<'_> {
        let first_binding = self.bindings.len();
        DispatchBuilder { plan: self, kernel, first_binding, params: 0..0 }
    }

    /// Moves the creation of buffers and textures to a plan of its own, which must run first. Another
    /// thread can then wait for the driver to allocate them.
    pub fn take_creations(&mut self) -> Self {
        let creates = |command: &Command| {
            matches!(command, Command::CreateBuffer { .. } | Command::CreateTexture { .. })
        };
        for split in &mut self.splits {
            *split = self.commands[..*split].iter().filter(|command| !creates(command)).count();
        }
        Self { commands: self.commands.extract_if(.., |it| creates(it)).collect(), ..Self::new() }
    }

    /// The queued commands, in order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// The commands, by index, that should each start a new submission. Only long jobs have any, and
    /// results do not depend on them.
    pub fn splits(&self) -> &[usize] {
        &self.splits
    }

    /// The table that [`Dispatch::bindings`] indexes.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// The bytes that [`Dispatch::params`] indexes.
    pub fn params(&self) -> &[u8] {
        &self.params
    }

    /// The bytes that [`Command::WriteBuffer`] indexes.
    pub fn uploads(&self) -> &[u8] {
        &self.uploads
    }

    /// Called by a back end when it has recorded every command.
    pub fn clear(&mut self) {
        /// Room for a frame's uploads is kept; that for a scene's loading is given back.
        const KEPT_UPLOAD_BYTES: usize = 8 << 20;
        self.pass = None;
        self.commands.clear();
        self.splits.clear();
        self.steps = 0.0;
        self.bindings.clear();
        self.params.clear();
        self.uploads.clear();
        self.uploads.shrink_to(KEPT_UPLOAD_BYTES);
    }
}

/// A dispatch being described.
#[must_use = "nothing is queued until `run`"]
pub struct DispatchBuilder<'a> {
    plan: &'a mut Plan,
    kernel: &'static Kernel,
    first_binding: usize,
    params: Range<usize>,
}

impl DispatchBuilder<'_> {
    /// Sets the value of the kernel's `var<uniform> params`.
    pub fn params<T: Pod>(mut self, params: &T) -> Self {
        const { assert!(size_of::<T>() <= PARAMS_MAX_BYTES) };
        let bytes = &mut self.plan.params;
        let start = bytes.len().next_multiple_of(PARAMS_ALIGNMENT);
        bytes.resize(start, 0);
        bytes.extend_from_slice(bytemuck::bytes_of(params));
        self.params = start..bytes.len();
        self
    }

    /// Binds a resource to the WGSL variable `name`.
    pub fn bind(self, name: &'static str, resource: impl Into<Resource>) -> Self {
        self.bind_all(&[(name, resource.into())])
    }

    /// Offers a set of resources; the kernel takes those that it uses.
    pub fn bind_all(self, bindings: &[Binding]) -> Self {
        self.plan.bindings.extend_from_slice(bindings);
        self
    }

    /// Queues the dispatch, unless it has no workgroups.
    pub fn run(self, groups: Groups) {
        if matches!(groups, Groups::Direct(count) if count.min_element() == 0) {
            return;
        }
        self.plan.commands.push(Command::Dispatch(Dispatch {
            kernel: self.kernel,
            bindings: self.first_binding..self.plan.bindings.len(),
            params: self.params,
            groups,
            overlap: self.plan.overlap,
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_overtakes_only_dispatches_of_its_own_part_that_do_not_use_its_buffer() {
        let [first, second] = [16, 16].map(Buffer::external);
        let place_of_write = |prepare: &dyn Fn(&mut Plan)| {
            let mut plan = Plan::new();
            plan.foresee(SUBMISSION_STEPS);
            plan.fill_buffer(first, 16, 0);
            plan.fill_buffer(second, 16, 0);
            prepare(&mut plan);
            plan.write_buffer(first, 0, &[1u32]);
            plan.commands().iter().position(|it| matches!(it, Command::WriteBuffer { .. }))
        };
        assert_eq!(place_of_write(&|_| {}), Some(1));
        assert_eq!(place_of_write(&|plan| plan.foresee(SUBMISSION_STEPS)), Some(2));
        let counted =
            |plan: &mut Plan| plan.dispatch(crate::KERNELS[0]).run(Groups::Indirect(first, 0));
        assert_eq!(place_of_write(&counted), Some(3));
        assert_eq!(place_of_write(&|plan| plan.pass("next")), Some(1));
    }

    #[test]
    fn taking_creations_leaves_the_rest_split_where_it_was() {
        let mut plan = Plan::new();
        for _ in 0..2 {
            plan.foresee(SUBMISSION_STEPS);
            plan.create_buffer_from("written", &[1u32]);
        }
        let creations = plan.take_creations();
        use Command::{CreateBuffer, WriteBuffer};
        assert!(matches!(creations.commands(), [CreateBuffer { .. }, CreateBuffer { .. }]));
        assert!(matches!(plan.commands(), [WriteBuffer { .. }, WriteBuffer { .. }]));
        assert_eq!(plan.splits(), [1]);
    }
}

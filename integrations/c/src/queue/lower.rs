//! From a plan to the fewer, plainer commands that any host can run.

use voxlight::plan::{Command, Dispatch, Groups, Plan, Resource};
use voxlight_host::chores;

use super::Queue;
use crate::boundary::{Result, internal};
use crate::context::{VxBinding, VxCommand, VxCommandKind};
use crate::kernels::{Described, VxSlot, VxSlotKind, index_of};
use crate::math::VxUVec3;

/// The largest uniform that every device takes.
const MAX_UNIFORM_BYTES: u64 = 64 << 10;

fn command(kind: VxCommandKind, resource: u32) -> VxCommand {
    let (groups, label) = (VxUVec3::default(), std::ptr::null());
    VxCommand { kind, resource, kernel: 0, groups, offset: 0, bytes: 0, start: 0, label }
}

impl Queue {
    /// Appends `plan` to the list being filled, and empties it.
    pub(super) fn lower(&mut self, plan: &mut Plan) -> Result {
        let lowered = plan.commands().iter().enumerate().try_for_each(|(index, step)| {
            if plan.splits().binary_search(&index).is_ok() {
                self.filling.commands.push(command(VxCommandKind::Submit, 0));
            }
            self.lower_command(plan, step)
        });
        plan.clear();
        lowered
    }

    fn lower_command(&mut self, plan: &Plan, step: &Command) -> Result {
        let lowered = match *step {
            Command::CreateBuffer { buffer, label } => {
                let number = self.registry.add_buffer(buffer, label);
                self.filling.commands.push(command(VxCommandKind::Create, number));
                self.chore(|plan| plan.fill_buffer(buffer, buffer.size(), 0))?;
                if buffer.size() <= MAX_UNIFORM_BYTES {
                    self.mirrors.insert(buffer, vec![0; buffer.size() as usize]);
                }
                return Ok(());
            }
            Command::CreateTexture { texture, label, desc } => {
                let number = self.registry.add_texture(texture, label, desc);
                self.filling.commands.push(command(VxCommandKind::Create, number));
                return self.chore(|plan| chores::clear_texture(plan, texture, &desc));
            }
            Command::CopyBuffer { source, source_offset, target, target_offset, bytes } => {
                let range = source_offset..source_offset + bytes;
                return self
                    .chore(|plan| chores::copy_buffer(plan, source, range, target, target_offset));
            }
            Command::Free(resource) => {
                let Some(number) = self.registry.free(resource) else { return Ok(()) };
                self.forget_mirror(resource);
                command(VxCommandKind::Free, number)
            }
            Command::WriteBuffer { buffer, offset, ref bytes } => {
                let bytes = &plan.uploads()[bytes.clone()];
                if let Some(mirror) = self.mirrors.get_mut(&buffer) {
                    mirror[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                }
                let write = command(VxCommandKind::Write, self.registry.number(buffer.into())?);
                let start = append(&mut self.filling.data, bytes, bytes.len());
                VxCommand { offset, bytes: bytes.len() as u64, start, ..write }
            }
            Command::ReadBuffer { buffer, ref range, ref readback } => {
                if range.is_empty() {
                    readback.deliver([]);
                    return Ok(());
                }
                let read = command(VxCommandKind::Read, self.registry.number(buffer.into())?);
                let bytes = range.end - range.start;
                self.tickets += 1;
                self.readbacks.insert(self.tickets, (readback.clone(), bytes));
                VxCommand { offset: range.start, bytes, start: self.tickets, ..read }
            }
            Command::Pass(label) => {
                if self.filling.pass.replace(label) == Some(label) {
                    return Ok(());
                }
                VxCommand { label: self.registry.label(label), ..command(VxCommandKind::Pass, 0) }
            }
            Command::Dispatch(ref dispatch) => self.lower_dispatch(plan, dispatch)?,
        };
        self.filling.commands.push(lowered);
        Ok(())
    }

    fn chore(&mut self, plan_it: impl FnOnce(&mut Plan)) -> Result {
        let mut plan = Plan::new();
        plan_it(&mut plan);
        self.lower(&mut plan)
    }

    fn forget_mirror(&mut self, resource: Resource) {
        if let Resource::Buffer(buffer) = resource {
            self.mirrors.remove(&buffer);
        }
    }

    fn lower_dispatch(&mut self, plan: &Plan, dispatch: &Dispatch) -> Result<VxCommand> {
        let kernel = index_of(dispatch.kernel)?;
        let start = self.filling.bindings.len() as u64;
        let offered = &plan.bindings()[dispatch.bindings.clone()];
        for (name, slot) in Described::kernel(kernel)?.slots() {
            let binding = if name == "params" {
                let params = &plan.params()[dispatch.params.clone()];
                Some(constants(&mut self.filling.data, params, slot))
            } else {
                let found = offered.iter().rfind(|(offered, _)| *offered == name);
                found.and_then(|&(_, resource)| self.bind(slot, resource))
            };
            let unfit =
                || internal(format!("{} has nothing that suits {name}", dispatch.kernel.name));
            self.filling.bindings.push(binding.ok_or_else(unfit)?);
        }
        Ok(match dispatch.groups {
            Groups::Direct(groups) => {
                let direct = command(VxCommandKind::Dispatch, 0);
                VxCommand { kernel, start, groups: groups.into(), ..direct }
            }
            Groups::Indirect(buffer, offset) => {
                let counts = self.registry.number(buffer.into())?;
                let indirect = command(VxCommandKind::DispatchIndirect, counts);
                VxCommand { kernel, start, offset, ..indirect }
            }
        })
    }

    fn bind(&mut self, slot: &VxSlot, resource: Resource) -> Option<VxBinding> {
        let (resource, mip) = match (slot.kind, resource) {
            (VxSlotKind::Sampler, _) => return Some(VxBinding::default()),
            (VxSlotKind::Constants, Resource::Buffer(buffer)) => {
                return Some(constants(&mut self.filling.data, self.mirrors.get(&buffer)?, slot));
            }
            // Unity has no view of one mip for reading.
            (VxSlotKind::WritableTexture, Resource::Mip(texture, mip)) => (texture.into(), mip),
            (VxSlotKind::WritableBuffer, _) => {
                self.forget_mirror(resource);
                (resource, 0)
            }
            _ => (resource, 0),
        };
        Some(VxBinding { resource: self.registry.number(resource).ok()?, mip, start: 0 })
    }
}

fn constants(data: &mut Vec<u8>, bytes: &[u8], slot: &VxSlot) -> VxBinding {
    VxBinding { start: append(data, bytes, slot.bytes as usize), ..VxBinding::default() }
}

/// Appends `bytes`, cut or padded to `length`, and returns where they start.
fn append(data: &mut Vec<u8>, bytes: &[u8], length: usize) -> u64 {
    let start = data.len().next_multiple_of(16);
    data.resize(start, 0);
    data.extend_from_slice(bytes);
    data.resize(start + length, 0);
    start as u64
}

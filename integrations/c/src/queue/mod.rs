//! The one plan that everything on a context appends to, and the lists that it becomes.

mod lower;
mod owned;
mod registry;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use voxlight::gi::Gi;
use voxlight::plan::{Buffer, Capabilities, Plan, Readback, Resource, Texture};

use crate::boundary::{Result, invalid, require};
use crate::context::{VxBinding, VxCommand, VxCommandList, VxResource};
pub use owned::Owned;
use registry::Registry;

/// Each object keeps its context's queue alive, so they can be destroyed in any order.
#[derive(Clone)]
pub struct Shared {
    queue: Rc<RefCell<Queue>>,
    pub capabilities: Capabilities,
}

impl Shared {
    pub fn new(capabilities: Capabilities) -> Self {
        Self { queue: Rc::default(), capabilities }
    }

    pub fn queue(&self) -> RefMut<'_, Queue> {
        self.queue.borrow_mut()
    }

    pub fn plan(&self) -> RefMut<'_, Plan> {
        RefMut::map(self.queue(), |queue| &mut queue.plan)
    }

    /// Calls a planner that keeps a plan of its own, with the shared one in that plan's place.
    pub fn lend_plan<P, T>(
        &self,
        planner: &mut P,
        own: fn(&mut P) -> &mut Plan,
        call: impl FnOnce(&mut P) -> T,
    ) -> T {
        let mut shared = self.plan();
        std::mem::swap(own(planner), &mut shared);
        let result = call(planner);
        std::mem::swap(own(planner), &mut shared);
        result
    }

    pub fn with_world<T>(&self, gi: &mut Gi, call: impl FnOnce(&mut Gi) -> T) -> T {
        self.lend_plan(gi, Gi::plan, call)
    }

    pub fn take(&self) -> Result<VxCommandList> {
        self.queue().take()
    }

    pub fn require_same(&self, other: &Self) -> Result {
        require(Rc::ptr_eq(&self.queue, &other.queue), "the handles are of different contexts")
    }
}

#[derive(Default)]
struct List {
    commands: Vec<VxCommand>,
    bindings: Vec<VxBinding>,
    data: Vec<u8>,
    /// The label of the last pass, which a later plan may continue.
    pass: Option<&'static str>,
}

#[derive(Default)]
pub struct Queue {
    plan: Plan,
    registry: Registry,
    filling: List,
    taken: List,
    /// What small buffers hold, for as long as only the CPU has written them. A kernel gets its
    /// uniforms from here, because on Direct3D 11 no buffer can be both raw and constant.
    mirrors: FxHashMap<Buffer, Vec<u8>>,
    /// By ticket, with the bytes that each expects.
    readbacks: FxHashMap<u64, (Readback, u64)>,
    tickets: u64,
}

impl Queue {
    fn take(&mut self) -> Result<VxCommandList> {
        /// Room for a frame's data is kept; that for a scene's loading is given back.
        const KEPT_BYTES: usize = 8 << 20;
        self.flush()?;
        self.registry.recycle();
        std::mem::swap(&mut self.filling, &mut self.taken);
        self.filling.pass = None;
        self.filling.commands.clear();
        self.filling.bindings.clear();
        self.filling.data.clear();
        self.filling.data.shrink_to(KEPT_BYTES);
        Ok(VxCommandList {
            commands: self.taken.commands.as_ptr(),
            count: self.taken.commands.len(),
            bindings: self.taken.bindings.as_ptr(),
            data: self.taken.data.as_ptr(),
        })
    }

    /// Queues the first work of a planner that started a plan of its own.
    pub fn adopt(&mut self, plan: &mut Plan) -> Result {
        self.flush()?;
        self.lower(plan)
    }

    fn flush(&mut self) -> Result {
        let mut plan = std::mem::take(&mut self.plan);
        let lowered = self.lower(&mut plan);
        self.plan = plan;
        lowered
    }

    pub fn deliver(&mut self, ticket: u64, bytes: &[u8]) -> Result {
        let waiting = self.readbacks.get(&ticket);
        let (readback, expected) = waiting.ok_or_else(|| invalid("no read has that ticket"))?;
        require(bytes.len() as u64 == *expected, "the read asked for another number of bytes")?;
        readback.deliver(bytes);
        self.readbacks.remove(&ticket);
        Ok(())
    }

    /// The number of a resource that has been planned, or 0 for none.
    pub fn number(&mut self, resource: Option<impl Into<Resource>>) -> Result<u32> {
        self.flush()?;
        resource.map_or(Ok(0), |resource| self.registry.number(resource.into()))
    }

    /// As [`Self::number`], for a texture that the host is to free.
    pub fn hand_over(&mut self, texture: Texture) -> Result<u32> {
        let number = self.number(Some(texture))?;
        self.registry.hand_over(number);
        Ok(number)
    }

    pub fn import(&mut self) -> u32 {
        self.registry.import()
    }

    pub fn give_up(&mut self, number: u32) -> Result {
        self.plan.free(self.registry.take_back(number)?);
        self.flush()
    }

    pub fn describe(&self, number: u32) -> Result<VxResource> {
        self.registry.describe(number)
    }

    /// The texture that the host calls `number`, or none for 0.
    pub fn optional_texture(&mut self, number: u32) -> Result<Option<Texture>> {
        (number != 0).then(|| self.texture(number)).transpose()
    }

    pub fn texture(&mut self, number: u32) -> Result<Texture> {
        self.flush()?;
        self.registry.texture(number)
    }
}

//! Objects that free their GPU memory when they are dropped.

use std::cell::{Ref, RefCell, RefMut};
use std::mem::ManuallyDrop;

use voxlight::plan::Plan;

use super::Shared;

/// Something whose GPU memory is freed through its context's plan.
pub struct Owned<T> {
    pub shared: Shared,
    value: RefCell<ManuallyDrop<T>>,
    free: fn(T, &mut Plan),
}

impl<T> Owned<T> {
    pub fn new(shared: &Shared, value: T, free: fn(T, &mut Plan)) -> Self {
        Self { shared: shared.clone(), value: RefCell::new(ManuallyDrop::new(value)), free }
    }

    pub fn get(&self) -> Ref<'_, T> {
        Ref::map(self.value.borrow(), |value| &**value)
    }

    pub fn get_mut(&self) -> RefMut<'_, T> {
        RefMut::map(self.value.borrow_mut(), |value| &mut **value)
    }

    pub fn with<R>(&self, call: impl FnOnce(&mut T, &mut Plan) -> R) -> R {
        call(&mut self.value.borrow_mut(), &mut self.shared.plan())
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let value = unsafe { ManuallyDrop::take(self.value.get_mut()) };
        (self.free)(value, &mut self.shared.plan());
    }
}

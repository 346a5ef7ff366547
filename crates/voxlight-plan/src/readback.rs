//! Bytes that come back from the GPU.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A readback of up to this many bytes uses the memory of an earlier one, in plans and back ends.
pub const RECYCLED_READ_BYTES: u64 = 4096;
/// A plan keeps this many to use again. A burst of more allocates the rest.
const MOST_RECYCLED: usize = 16;

/// Bytes on their way back from the GPU. Asking for them never blocks.
#[derive(Clone, Debug, Default)]
pub struct Readback(Arc<Mailbox>);

#[derive(Debug, Default)]
struct Mailbox {
    arrived: OnceLock<Vec<u8>>,
    /// The memory that the bytes will go in.
    room: Mutex<Vec<u8>>,
}

impl Readback {
    /// The bytes, once they have arrived. They are not aligned for wider types.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.0.arrived.get().map(Vec::as_slice)
    }

    /// Called by the back end when the bytes arrive.
    pub fn deliver(&self, bytes: impl AsRef<[u8]>) {
        self.0.arrived.get_or_init(|| {
            let mut room = self.0.room.lock().unwrap_or_else(PoisonError::into_inner);
            bytes.as_ref().clone_into(&mut room);
            std::mem::take(&mut room)
        });
    }

    /// Another handle, with no bytes yet, if this is the only one left.
    fn renew(&mut self) -> Option<Self> {
        let mailbox = Arc::get_mut(&mut self.0)?;
        if let Some(bytes) = mailbox.arrived.take() {
            mailbox.room = bytes.into();
        }
        Some(self.clone())
    }
}

/// The small readbacks that a plan has given out.
#[derive(Debug, Default)]
pub(crate) struct Readbacks(Vec<Readback>);

impl Readbacks {
    pub fn take(&mut self, bytes: u64) -> Readback {
        if bytes > RECYCLED_READ_BYTES {
            return Readback::default();
        }
        self.0.iter_mut().find_map(Readback::renew).unwrap_or_else(|| {
            let fresh = Readback::default();
            self.0.extend((self.0.len() < MOST_RECYCLED).then(|| fresh.clone()));
            fresh
        })
    }
}

//! The one device that a process keeps between calls.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use voxlight::GridMaker;
use voxlight::backend::{self, Gpu};
use voxlight::plan::Plan;

use crate::error::{Error, Result, invalid};

/// Opened on first use, and again after it has failed.
static MAKER: Mutex<Option<GridMaker>> = Mutex::new(None);
static ADAPTER: AtomicUsize = AtomicUsize::new(0);
/// The process that made the first call, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);

const FORKED: &str = "this process was forked after its parent had used voxlight, and a graphics \
    driver does not survive a fork. Start workers with the \"spawn\" method, as in \
    DataLoader(..., multiprocessing_context=\"spawn\"), or make no call before they are forked";

/// Does `work` with the interpreter's lock released. A fork keeps neither the driver's threads nor
/// the readers', so there any work is refused, where it would hang.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let process = std::process::id();
    match OWNER.compare_exchange(0, process, Relaxed, Relaxed) {
        Err(owner) if owner != process => Err(PyRuntimeError::new_err(FORKED).into()),
        _ => py.detach(work),
    }
}

/// A new device on the chosen adapter.
pub fn open() -> Result<Gpu> {
    let adapter = backend::adapters().into_iter().nth(ADAPTER.load(Relaxed));
    Ok(Gpu::open_on(adapter.ok_or(backend::Error::NoAdapter)?)?)
}

/// Waits for its turn at the device. Call it within [`detached`].
pub fn with_maker<T>(work: impl FnOnce(&mut GridMaker) -> Result<T>) -> Result<T> {
    let mut slot = lock();
    let mut maker = slot.take().map_or_else(|| open().map(GridMaker::new), Ok)?;
    let done = work(&mut maker);
    if !matches!(done, Err(Error::Device(_))) {
        *slot = Some(maker);
    }
    done
}

/// Runs what `release` plans. That fails only if the memory is no longer this process's to free.
pub fn free(release: impl FnOnce(&mut Plan)) {
    let mut plan = Plan::new();
    release(&mut plan);
    Python::try_attach(|py| {
        detached(py, || with_maker(|maker| Ok(maker.gpu_mut().run(&mut plan)?)))
    });
}

pub fn lost_readback() -> Error {
    backend::Error::Device("a result could not be read back".into()).into()
}

/// A panic leaves the slot empty, so it stays usable.
fn lock() -> MutexGuard<'static, Option<GridMaker>> {
    MAKER.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[pyfunction]
pub fn adapters(py: Python<'_>) -> Result<Vec<String>> {
    detached(py, || Ok(backend::adapters().iter().map(|adapter| adapter.get_info().name).collect()))
}

#[pyfunction]
pub fn use_adapter(py: Python<'_>, index: i64) -> Result<()> {
    let names = adapters(py)?;
    let found = usize::try_from(index).ok().filter(|&index| index < names.len());
    let index =
        found.ok_or_else(|| invalid(format!("there is no adapter {index} in {names:?}")))?;
    detached(py, || {
        let mut slot = lock();
        if ADAPTER.swap(index, Relaxed) != index {
            *slot = None;
        }
        Ok(())
    })
}

//! The library's errors as Python's own exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use voxlight::voxel::VoxelError;
use voxlight::{GridError, backend, io, render};

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub enum Error {
    /// The device must not be used again.
    Device(backend::Error),
    Other(PyErr),
}

pub fn invalid(reason: impl ToString) -> Error {
    PyValueError::new_err(reason.to_string()).into()
}

/// The value that `choices` pairs with `name`, which was given as the argument `what`.
pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| {
        let known: Vec<_> = choices.iter().map(|(known, _)| known).collect();
        invalid(format!("{what} must be one of {known:?}, not {name:?}"))
    })
}

pub fn unsigned(what: &str, value: i64) -> Result<u32> {
    value.try_into().map_err(|_| invalid(format!("{what} cannot be {value}")))
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Device(error) => PyRuntimeError::new_err(error.to_string()),
            Error::Other(error) => error,
        }
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self::Other(error)
    }
}

impl From<backend::Error> for Error {
    fn from(error: backend::Error) -> Self {
        Self::Device(error)
    }
}

impl From<VoxelError> for Error {
    fn from(error: VoxelError) -> Self {
        match error {
            VoxelError::Memory { .. } | VoxelError::Allocation { .. } => {
                PyMemoryError::new_err(error.to_string()).into()
            }
            _ => invalid(error),
        }
    }
}

impl From<GridError> for Error {
    fn from(error: GridError) -> Self {
        match error {
            GridError::Voxel(error) => error.into(),
            GridError::Device(error) => error.into(),
        }
    }
}

impl From<render::Error> for Error {
    fn from(error: render::Error) -> Self {
        match error {
            render::Error::Backend(error) => error.into(),
            _ => invalid(error),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let mut cause = &error.cause;
        while let io::Cause::Within(_, inner) = cause {
            cause = inner;
        }
        match cause {
            // The kind picks the subclass of `OSError`, and the message keeps the path.
            io::Cause::Io(cause) => {
                PyErr::from(std::io::Error::new(cause.kind(), error.to_string())).into()
            }
            _ => invalid(error),
        }
    }
}

//! Rows of NumPy arrays, in and out.

use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::{Result, invalid};

pub type Column<T> = Py<PyArray1<T>>;
pub type Rows<T> = Py<PyArray2<T>>;

/// The rows of a contiguous array of `N` columns, which was given as the argument `what`.
pub fn rows<'a, T: Element, const N: usize>(
    what: &str,
    array: &'a PyReadonlyArray2<'_, T>,
) -> Result<&'a [[T; N]]> {
    if array.shape()[1] != N || !array.is_c_contiguous() {
        return Err(invalid(format!("{what} must be an array of shape (n, {N})")));
    }
    Ok(array.as_slice().map_err(invalid)?.as_chunks().0)
}

pub fn to_column<T: Element>(py: Python<'_>, values: Vec<T>) -> Column<T> {
    PyArray1::from_vec(py, values).unbind()
}

/// Hands the memory over, with no copy.
pub fn to_rows<T: Element, const N: usize>(py: Python<'_>, rows: Vec<[T; N]>) -> Result<Rows<T>> {
    let shape = [rows.len(), N];
    Ok(PyArray1::from_vec(py, rows.into_flattened()).reshape(shape)?.unbind())
}

//! NumPy's array format, version 1.0.

use std::io::{self, Write};

pub(crate) const BOOL: &str = "|b1";
pub(crate) const UINT8: &str = "|u1";
pub(crate) const FLOAT32: &str = "<f4";

/// Starts an array of `dtype`. Its elements follow with the last index running fastest.
/// The header is a Python expression with fixed keys, so a one-line comment is its only place for notes.
pub(crate) fn write_header(
    output: &mut impl Write,
    dtype: &str,
    shape: &[u32],
    comment: Option<&str>,
) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let shape: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let comment = comment.map_or(String::new(), |comment| format!(" # {comment}"));
    let fields =
        format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}{comment}");
    // Spaces and a line break bring the data to a multiple of 64 bytes.
    let start = MAGIC.len() + size_of::<u16>();
    let length = (start + fields.len() + 1).next_multiple_of(64) - start;
    output.write_all(MAGIC)?;
    output.write_all(&(length as u16).to_le_bytes())?;
    writeln!(output, "{fields:width$}", width = length - 1)
}

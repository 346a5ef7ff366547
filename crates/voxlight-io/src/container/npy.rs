//! NumPy's array format, version 1.0.

use std::fmt::Display;
use std::io::{self, Write};

use crate::Cause;
use crate::error::fail;

pub(crate) const BOOL: &str = "|b1";
pub(crate) const UINT8: &str = "|u1";
pub(crate) const FLOAT32: &str = "<f4";
pub(crate) const FLOAT64: &str = "<f8";
pub(crate) const INT32: &str = "<i4";

/// Starts an array of `dtype`. Its elements follow with the last index running fastest.
/// The header is a Python expression with fixed keys, so a one-line comment is its only place for notes.
/// Its last clauses go, to keep the header within the 256 bytes that some readers, such as cnpy, allow.
pub(crate) fn write_header(
    output: &mut impl Write,
    dtype: &str,
    shape: &[impl Display],
    comment: Option<&str>,
) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let shape: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let comment = comment.map_or(String::new(), |comment| format!(" # {comment}"));
    let mut fields =
        format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}{comment}");
    let start = MAGIC.len() + size_of::<u16>();
    while start + fields.len() >= 256
        && let Some(clause) = fields.rfind(';')
    {
        fields.truncate(clause);
    }
    // Spaces and a line break bring the data to a multiple of 64 bytes.
    let length = (start + fields.len() + 1).next_multiple_of(64) - start;
    output.write_all(MAGIC)?;
    output.write_all(&(length as u16).to_le_bytes())?;
    writeln!(output, "{fields:width$}", width = length - 1)
}

pub(crate) struct Array<'a> {
    pub dtype: String,
    /// Whether the first index runs fastest.
    pub is_fortran: bool,
    pub shape: Vec<usize>,
    pub data: &'a [u8],
}

/// Reads any version.
pub(crate) fn read(bytes: &[u8]) -> Result<Array<'_>, Cause> {
    let (length, rest) = match bytes.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[2 | 3, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => fail!(Invalid, "it is not a NumPy array"),
    };
    let parse = |(header, data)| {
        let mut header = String::from_utf8_lossy(header).replace('"', "'");
        header.retain(|letter| !letter.is_whitespace());
        let field = |start: &str, end: char| Some(header.split_once(start)?.1.split_once(end)?.0);
        let lengths = field("'shape':(", ')')?.split_terminator(',');
        Some(Array {
            dtype: field("'descr':'", '\'')?.into(),
            is_fortran: header.contains("'fortran_order':True"),
            shape: lengths
                .map(|it| it.trim_end_matches('L').parse().ok())
                .collect::<Option<_>>()?,
            data,
        })
    };
    let array = rest.split_at_checked(length as usize).and_then(parse);
    array.ok_or_else(|| Cause::invalid("its header is not that of a plain array"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_comment_loses_whole_clauses() {
        let (mut header, comment) = (Vec::new(), format!("kept; {}", "too long ".repeat(30)));
        write_header(&mut header, FLOAT32, &[2, 3], Some(&comment)).unwrap();
        assert!(header.len() <= 256 && header.trim_ascii_end().ends_with(b"# kept"));
        assert_eq!(read(&header).unwrap().shape, [2, 3]);
    }
}

//! glTF's binary container.

use std::io::Write;

use serde_json::Value;

use crate::Cause;
use crate::error::fail;

/// Writes all that comes before a buffer of `binary_size` bytes, which is a multiple of 4.
pub(crate) fn write_header(
    output: &mut impl Write,
    document: &Value,
    binary_size: u64,
) -> Result<(), Cause> {
    let mut json = document.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let binary_chunk_size = if binary_size == 0 { 0 } else { 8 + binary_size };
    let Ok(file_size) = u32::try_from(20 + json.len() as u64 + binary_chunk_size) else {
        fail!(TooLarge, "its faces need more than the 4 GiB that .glb holds");
    };
    let [version, file_size, json_size] = [2, file_size, json.len() as u32].map(u32::to_le_bytes);
    output.write_all([*b"glTF", version, file_size, json_size, *b"JSON"].as_flattened())?;
    output.write_all(&json)?;
    if binary_size > 0 {
        output.write_all([(binary_size as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
    }
    Ok(())
}

//! NumPy's archive: a zip file of `.npy` arrays, which are not compressed.

use std::io::{self, BufWriter, Write};

use rawzip::ZipArchiveWriter;

use super::npy;
use crate::output::Output;

pub(crate) struct Archive<'a, 'b>(ZipArchiveWriter<&'a mut Output<'b>>);

impl<'a, 'b> Archive<'a, 'b> {
    pub fn new(output: &'a mut Output<'b>) -> Self {
        Self(ZipArchiveWriter::new(output))
    }

    /// Adds an array whose elements `fill` writes.
    pub fn add_with(
        &mut self,
        name: &str,
        dtype: &str,
        shape: &[u64],
        fill: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
    ) -> io::Result<()> {
        let name = format!("{name}.npy");
        let (mut entry, config) = self.0.new_file(&name).start().map_err(io::Error::other)?;
        let mut contents = config.wrap(&mut entry);
        let mut array = BufWriter::with_capacity(1 << 18, &mut contents as &mut dyn Write);
        npy::write_header(&mut array, dtype, shape, None)?;
        fill(&mut array)?;
        array.flush()?;
        drop(array);
        let (_, descriptor) = contents.finish().map_err(io::Error::other)?;
        entry.finish(descriptor).map(drop).map_err(io::Error::other)
    }

    pub fn add<T: bytemuck::Pod>(
        &mut self,
        name: &str,
        dtype: &str,
        shape: &[u64],
        items: &[T],
    ) -> io::Result<()> {
        self.add_with(name, dtype, shape, |array| array.write_all(bytemuck::cast_slice(items)))
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish().map(drop).map_err(io::Error::other)
    }
}

//! Finds the bytes of buffers, buffer views and URIs.

use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, general_purpose};
use rayon::prelude::*;

use super::compression::decode_meshopt;
use super::schema::{BufferView, Document, Meshopt, lookup};
use crate::Cause;
use crate::budget::Budget;
use crate::error::{Locate, fail};
use crate::input::{Companion, Companions};

/// A document with its binary data.
pub(super) struct Data<'a> {
    pub document: &'a Document,
    pub budget: Budget,
    binary_chunk: Option<&'a [u8]>,
    /// By buffer, the contents of its URI.
    fetched: Vec<Option<Arc<Vec<u8>>>>,
    /// By buffer view, its contents if it was compressed.
    unpacked: Vec<Option<Vec<u8>>>,
}

impl<'a> Data<'a> {
    pub fn load(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        stored: usize,
        companions: &mut Companions,
    ) -> Result<Self, Cause> {
        // Going by the views leaves meshopt's uncompressed fallback buffers unread.
        let mut fetched = vec![None; document.buffers.len()];
        for view in &document.buffer_views {
            let index = meshopt(view).map_or(view.buffer, |packed| packed.buffer);
            if let Some(uri) = &lookup(&document.buffers, index, "buffer")?.uri
                && fetched[index].is_none()
            {
                fetched[index] = Some(fetch(uri, Companion::Buffer, companions)?);
            }
        }
        let budget = Budget::for_geometry(stored + companions.stored());
        let mut data = Self { document, budget, binary_chunk, fetched, unpacked: Vec::new() };
        let unpack = |packed: &Meshopt| {
            data.budget.spend(packed.count, packed.byte_stride)?;
            decode_meshopt(
                packed,
                data.range(packed.buffer, packed.byte_offset, packed.byte_length)?,
            )
        };
        data.unpacked = (document.buffer_views.par_iter())
            .map(|view| meshopt(view).map(unpack).transpose())
            .collect::<Result<_, _>>()?;
        Ok(data)
    }

    pub fn view(&self, index: usize) -> Result<&[u8], Cause> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        match &self.unpacked[index] {
            Some(bytes) => Ok(bytes),
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Cause> {
        let bytes = match (&self.fetched[buffer], self.binary_chunk) {
            (Some(bytes), _) => bytes,
            (None, Some(chunk)) if buffer == 0 => chunk,
            _ => fail!(Invalid, "buffer {buffer} has no URI and no whole binary chunk"),
        };
        let (has, end) = (bytes.len(), offset.saturating_add(length));
        bytes.get(offset..end).ok_or_else(|| {
            Cause::Invalid(format!("buffer {buffer} is truncated: it has {has} of {end} bytes"))
        })
    }
}

fn meshopt(view: &BufferView) -> Option<&Meshopt> {
    view.extensions.meshopt.as_ref().or(view.extensions.ratified_meshopt.as_ref())
}

/// The contents of a data URI, or of the local file that a URI names.
pub(super) fn fetch(
    uri: &str,
    kind: Companion,
    companions: &mut Companions,
) -> Result<Arc<Vec<u8>>, Cause> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        general_purpose::PAD.with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    if uri.starts_with("data:") {
        let Some((_, text)) = uri.split_once(";base64,") else {
            fail!(Unsupported, "a data URI is not in base64");
        };
        return BASE64.decode(text).map(Arc::new).map_err(Cause::invalid).within("a data URI");
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    companions.read(&name, kind).within(&name)
}

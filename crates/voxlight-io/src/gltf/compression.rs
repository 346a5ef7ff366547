//! Unpacks meshopt buffer views and Draco primitives.

use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};
use meshopt::ffi;

use super::accessor::Accessor;
use super::buffers::Data;
use super::schema::{Draco, Meshopt};
use crate::Cause;
use crate::error::{Locate, fail};

pub(super) fn decode_meshopt(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, Cause> {
    let Meshopt { count, byte_stride: stride, mode, filter, .. } = view;
    let (count, stride) = (*count, *stride);
    // The decoders assert these conditions.
    let decode = match (mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => fail!(Invalid, "meshopt mode {mode} cannot have {count} items of {stride} bytes"),
    };
    let unfilter: Option<unsafe extern "C" fn(_, _, _)> = match (filter.as_str(), stride) {
        ("NONE", _) => None,
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        ("EXPONENTIAL", _) if stride % 4 == 0 => Some(ffi::meshopt_decodeFilterExp),
        _ => fail!(Invalid, "meshopt filter {filter} cannot have items of {stride} bytes"),
    };
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    let target = words.as_mut_ptr().cast();
    // SAFETY: `words` is aligned and holds `count * stride` bytes; the decoder reads only `packed`.
    if unsafe { decode(target, count, stride, packed.as_ptr(), packed.len()) } != 0 {
        fail!(Invalid, "damaged meshopt data");
    }
    if let Some(unfilter) = unfilter {
        // SAFETY: the filter works in place on the same `count * stride` bytes.
        unsafe { unfilter(target, count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}

/// A decoded Draco primitive.
pub(super) struct DracoMesh<'a> {
    mesh: draco_core::Mesh,
    extension: &'a Draco,
}

impl<'a> DracoMesh<'a> {
    pub fn decode(data: &Data, extension: &'a Draco) -> Result<Self, Cause> {
        // The decoder's tables take about 64 bytes a face or point.
        let room = data.budget.limit();
        let limits = DecodeLimits::default()
            .with_max_points(room / 64)
            .with_max_faces(room / 64)
            .with_max_decoded_bytes(room);
        let mut packed = DecoderBuffer::new(data.view(extension.buffer_view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut packed, &mut mesh);
        decoded.map_err(Cause::invalid).within("damaged Draco data")?;
        data.budget.spend(mesh.num_faces(), size_of::<[u32; 3]>())?;
        Ok(Self { mesh, extension })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// The attribute that stands for accessor `index`, if it is among the compressed ones.
    pub fn attribute(
        &self,
        data: &Data,
        name: &str,
        index: usize,
    ) -> Result<Option<Accessor<'static>>, Cause> {
        let Some(&id) = self.extension.attributes.get(name) else { return Ok(None) };
        let Some(attribute) = self.mesh.attribute_by_unique_id(id) else {
            fail!(Invalid, "the Draco data lacks {name}");
        };
        let count = self.mesh.num_points();
        Accessor::from_values(data, index, count, |width| attribute.read_f32s(count, width))
            .map(Some)
    }
}

//! KTX 2.0 textures, uncompressed.

use std::collections::BTreeMap;
use std::io::Write;

use glam::UVec3;
use ktx2::{Format, Header, Index, LevelIndex, dfd};

use crate::Cause;

/// A 2D or 3D texture.
pub(crate) struct Texture {
    /// One whose texel size is a power of two.
    pub format: Format,
    pub premultiplied: bool,
    /// `z` is 0 for a 2D texture.
    pub size: UVec3,
    pub levels: u32,
    pub metadata: BTreeMap<&'static str, String>,
}

impl Texture {
    pub fn level_size(&self, level: u32) -> UVec3 {
        (self.size >> level).max(UVec3::ONE)
    }

    /// Starts the file, and returns the offset at which each level's texels belong, with x running
    /// fastest. `output` is left at that of the last level.
    pub fn write_header(&self, output: &mut impl Write) -> Result<Vec<u64>, Cause> {
        let (basic, type_size) =
            dfd::Basic::from_format_with(self.format, self.premultiplied, None, None, None)
                .map_err(Cause::invalid)?;
        let texel_size = u64::from(basic.bytes_planes[0]);
        let block = dfd::Block::Basic(basic).to_vec();
        let descriptor = [&(4 + block.len() as u32).to_le_bytes(), block.as_slice()].concat();
        let metadata = self.metadata();

        let descriptor_offset = Header::LENGTH + self.levels as usize * LevelIndex::LENGTH;
        let metadata_offset = descriptor_offset + descriptor.len();
        let header_end = (metadata_offset + metadata.len()) as u64;
        // The index starts at the largest level, and the data at the smallest.
        let (mut levels, mut end) = (Vec::new(), header_end);
        for level in (0..self.levels).rev() {
            let byte_offset = end.next_multiple_of(texel_size.max(4));
            let byte_length = self.level_size(level).as_u64vec3().element_product() * texel_size;
            levels.insert(
                0,
                LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length },
            );
            end = byte_offset + byte_length;
        }
        let header = Header {
            format: Some(self.format),
            type_size,
            pixel_width: self.size.x,
            pixel_height: self.size.y,
            pixel_depth: self.size.z,
            layer_count: 0,
            face_count: 1,
            level_count: self.levels,
            supercompression_scheme: None,
            index: Index {
                dfd_byte_offset: descriptor_offset as u32,
                dfd_byte_length: descriptor.len() as u32,
                kvd_byte_offset: metadata_offset as u32,
                kvd_byte_length: metadata.len() as u32,
                sgd_byte_offset: 0,
                sgd_byte_length: 0,
            },
        };
        output.write_all(&header.as_bytes())?;
        levels.iter().try_for_each(|level| output.write_all(&level.as_bytes()))?;
        let padding =
            vec![0; levels.last().map_or(0, |last| last.byte_offset - header_end) as usize];
        output.write_all(&[descriptor, metadata, padding].concat())?;
        Ok(levels.iter().map(|level| level.byte_offset).collect())
    }

    /// Keys and values, sorted by key as the specification asks.
    fn metadata(&self) -> Vec<u8> {
        let mut entries = self.metadata.clone();
        entries.insert("KTXwriter", crate::output::GENERATOR.into());
        let mut bytes = Vec::new();
        for (key, value) in entries {
            let entry = format!("{key}\0{value}\0");
            bytes.extend((entry.len() as u32).to_le_bytes());
            bytes.extend(entry.bytes());
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        bytes
    }
}

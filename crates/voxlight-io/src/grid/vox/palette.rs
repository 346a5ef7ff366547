//! Reduces colours to the 255 that a file holds.

use std::collections::BTreeSet;

use quantette::deps::palette::Srgb;
use quantette::{ImageRef, PaletteSize, Pipeline, QuantizeMethod};

use crate::Cause;
use crate::grid::PLAIN;

const SIZE: usize = 255;

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    /// For each voxel; empty if there is only the plain colour.
    pub indices: Vec<u8>,
}

impl Palette {
    /// Colours that fit are kept exactly. Otherwise Wu's method and then k-means choose them in
    /// Oklab, where distance follows what the eye sees.
    pub fn new(colors: &[[u8; 4]]) -> Result<Self, Cause> {
        let rgb = |&[r, g, b, _]: &[u8; 4]| [r, g, b];
        if colors.is_empty() {
            return Ok(Self { colors: vec![rgb(&PLAIN)], indices: Vec::new() });
        }
        let mut distinct = BTreeSet::new();
        if colors
            .chunk_by(|a, b| a == b)
            .all(|run| !distinct.insert(rgb(&run[0])) || distinct.len() <= SIZE)
        {
            let distinct = Vec::from_iter(distinct);
            let index = |color| distinct.partition_point(|entry| *entry < rgb(color)) as u8;
            return Ok(Self { indices: colors.iter().map(index).collect(), colors: distinct });
        }
        let pixels: Vec<_> = colors.iter().map(|color| Srgb::from(rgb(color))).collect();
        let image = ImageRef::new(pixels.len() as u32, 1, &pixels).map_err(Cause::invalid)?;
        let (palette, indices) = Pipeline::new()
            .palette_size(PaletteSize::from_usize_clamped(SIZE))
            .quantize_method(QuantizeMethod::kmeans())
            .ditherer(None)
            .parallel(true)
            .input_image(image)
            .output_srgb8_indexed_image()
            .into_parts();
        Ok(Self { colors: palette.into_iter().map(Into::into).collect(), indices })
    }
}

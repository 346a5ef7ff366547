//! Writes look-up tables. Every format is linear, and says what its axes and channels mean.

use std::io::Write;
use std::path::Path;

use exr::prelude::f16;
use glam::UVec3;
use voxlight_scene::{Precision, Table};

use crate::container::{ktx2::Texture, npy};
use crate::error::{Locate, fail};
use crate::output::{GENERATOR, Output, write_file};
use crate::{Cause, Result, input};

/// A format for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TableFormat {
    Ktx2,
    Exr,
    Png,
    Npy,
}

impl TableFormat {
    fn of(path: &Path) -> Result<Self, Cause> {
        let formats =
            [("ktx2", Self::Ktx2), ("exr", Self::Exr), ("png", Self::Png), ("npy", Self::Npy)];
        input::format_of(path, &formats)
    }
}

/// How the format that `path` names stores numbers of `bits` bits. The default is 16, or 32 in `.npy`.
pub fn table_precision(path: impl AsRef<Path>, bits: Option<u32>) -> Result<Precision> {
    use TableFormat::{Exr, Ktx2, Npy, Png};
    let choose = || match (TableFormat::of(path.as_ref())?, bits) {
        (Ktx2 | Png, Some(8)) => Ok(Precision::Unorm8),
        (Png, None | Some(16)) => Ok(Precision::Unorm16),
        (Ktx2 | Exr, None | Some(16)) => Ok(Precision::Half),
        (Ktx2 | Exr | Npy, Some(32)) | (Npy, None) => Ok(Precision::Float),
        (_, Some(bits)) => fail!(Unsupported, "this format has no {bits}-bit tables"),
    };
    choose().in_file(path.as_ref())
}

/// Writes a table as KTX2, EXR, PNG or `.npy`. Its precision must be one that [`table_precision`]
/// gives for the format.
pub fn write_table(path: impl AsRef<Path>, table: &Table) -> Result<()> {
    write_file(path.as_ref(), |output| {
        let texels = (table.side as usize).pow(2);
        if texels == 0 || texels != table.texels.len() || !(2..=4).contains(&table.channels.len()) {
            fail!(Invalid, "a table must be square, with two to four channels");
        }
        match TableFormat::of(path.as_ref())? {
            TableFormat::Ktx2 => write_ktx2(output, table),
            TableFormat::Exr => write_exr(output, table),
            TableFormat::Png => write_png(output, table),
            TableFormat::Npy => write_npy(output, table),
        }
    })
}

fn notes(table: &Table, flipped: bool) -> [(&'static str, String); 2] {
    let origin = if flipped { "last" } else { "first" };
    [
        ("voxlight.axes", format!("{}; v = 0 is the {origin} row", table.axes)),
        ("voxlight.channels", table.channels.join("; ")),
    ]
}

/// The values in file order, `width` to a texel. Spare channels are 0, or 1 for alpha.
fn values(table: &Table, width: usize, flipped: bool) -> impl Iterator<Item = f32> {
    let mut rows: Vec<_> = table.texels.chunks(table.side as usize).collect();
    if flipped {
        rows.reverse();
    }
    rows.into_iter().flatten().flat_map(move |texel| {
        (0..width).map(|i| if i < table.channels.len() { texel[i] } else { f32::from(i == 3) })
    })
}

fn encode(precision: Precision, values: impl Iterator<Item = f32>) -> Vec<u8> {
    let unorm = |value: f32| (value * precision.steps().unwrap_or(1.0)).round();
    match precision {
        Precision::Unorm8 => values.map(|value| unorm(value) as u8).collect(),
        // Only PNG takes these, and it is big-endian.
        Precision::Unorm16 => {
            values.flat_map(|value| (unorm(value) as u16).to_be_bytes()).collect()
        }
        Precision::Half => values.flat_map(|value| f16::from_f32(value).to_le_bytes()).collect(),
        Precision::Float => values.flat_map(f32::to_le_bytes).collect(),
    }
}

fn unsupported<T>(table: &Table) -> Result<T, Cause> {
    fail!(Unsupported, "this format has no tables of precision {:?}", table.precision)
}

fn write_ktx2(output: &mut Output, table: &Table) -> Result<(), Cause> {
    use ktx2::Format;
    let formats = match table.precision {
        Precision::Unorm8 => [Format::R8G8_UNORM, Format::R8G8B8A8_UNORM],
        Precision::Half => [Format::R16G16_SFLOAT, Format::R16G16B16A16_SFLOAT],
        Precision::Float => [Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT],
        Precision::Unorm16 => return unsupported(table),
    };
    let width = table.channels.len().next_power_of_two();
    let texture = Texture {
        format: formats[width / 4],
        premultiplied: false,
        size: UVec3::new(table.side, table.side, 0),
        levels: 1,
        metadata: notes(table, false).into(),
    };
    texture.write_header(output)?;
    Ok(output.write_all(&encode(table.precision, values(table, width, false)))?)
}

fn write_exr(output: &mut Output, table: &Table) -> Result<(), Cause> {
    use exr::prelude::{
        AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, Text, WritableImage,
    };
    let width = table.channels.len().max(3);
    let channel = |(index, name): (usize, &str)| {
        let samples = values(table, width, table.bottom_up).skip(index).step_by(width);
        let samples = match table.precision {
            Precision::Half => FlatSamples::F16(samples.map(f16::from_f32).collect()),
            Precision::Float => FlatSamples::F32(samples.collect()),
            _ => return unsupported(table),
        };
        Ok(AnyChannel::new(name, samples))
    };
    let names = ["R", "G", "B", "A"].into_iter().take(width).enumerate();
    let channels = AnyChannels::sort(names.map(channel).collect::<Result<_, Cause>>()?);
    let side = table.side as usize;
    let mut image = Image::from_encoded_channels((side, side), Encoding::SMALL_LOSSLESS, channels);
    for (key, note) in notes(table, table.bottom_up) {
        let note = AttributeValue::Text(Text::from_slice_unchecked(note.as_bytes()));
        image.layer_data.attributes.other.insert(key.into(), note);
    }
    Ok(image.write().to_unbuffered(output)?)
}

fn write_png(output: &mut Output, table: &Table) -> Result<(), Cause> {
    let width = table.channels.len().max(3);
    let mut encoder = png::Encoder::new(output, table.side, table.side);
    encoder.set_color(if width == 4 { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_depth(match table.precision {
        Precision::Unorm8 => png::BitDepth::Eight,
        Precision::Unorm16 => png::BitDepth::Sixteen,
        _ => return unsupported(table),
    });
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    let write = || {
        encoder.add_text_chunk("Software".into(), GENERATOR.into())?;
        for (key, note) in notes(table, table.bottom_up) {
            encoder.add_text_chunk(key.into(), note)?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&encode(table.precision, values(table, width, table.bottom_up)))?;
        writer.finish()
    };
    write().map_err(|error| Cause::Io(error.into()))
}

fn write_npy(output: &mut Output, table: &Table) -> Result<(), Cause> {
    let width = table.channels.len();
    let [(_, axes), (_, channels)] = notes(table, false);
    let comment = format!("indexed [v, u, channel]; {axes}; channels: {channels}");
    let shape = [table.side, table.side, width as u32];
    npy::write_header(output, npy::FLOAT32, &shape, Some(&comment))?;
    Ok(output.write_all(&encode(Precision::Float, values(table, width, false)))?)
}

//! OpenEXR pictures.

use std::io::Cursor;

use exr::meta::attribute::{Chromaticities, EnvironmentMap};
use exr::meta::header::Header;
use exr::prelude::{MetaData, ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};
use glam::{Mat3, UVec2, Vec3, vec3};

use super::{Environment, black, check_size};
use crate::Cause;
use crate::error::fail;
use crate::input::Input;

/// Red, green, blue and white, as CIE x and y.
const REC_709: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.3, 0.6),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.329),
};

/// From XYZ to the cone responses in which whites are matched: Lam 1985, the Bradford transform.
const BRADFORD: Mat3 = Mat3::from_cols(
    vec3(0.8951, -0.7502, 0.0389),
    vec3(0.2664, 1.7135, -0.0685),
    vec3(-0.1614, 0.0367, 1.0296),
);

pub(super) fn read(Input { bytes, stored }: &Input) -> Result<Environment, Cause> {
    let headers = MetaData::read_from_buffered(bytes.as_slice(), false)?.headers;
    // The crate's callback cannot fail, so every layer's size is checked first.
    headers.iter().try_for_each(|header| check_size(size(header.layer_size), *stored))?;
    let (header, names) = choose_channels(&headers)?;
    if header.own_attributes.environment_map == Some(EnvironmentMap::Cube) {
        fail!(Unsupported, "it is a cube map; make it equirectangular, as `exrenvmap -l` does");
    }
    let channels =
        exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let set = |sky: &mut Environment, Vec2(x, y): Vec2<usize>, pixel| {
        sky.pixels[y * sky.size.x as usize + x] = pixel
    };
    let mut sky = match &names[..] {
        [r, g, b] => {
            let rgb = channels.required(r.as_str()).required(g.as_str()).required(b.as_str());
            let rgb = rgb.collect_pixels(
                |area, _| black(size(area)),
                move |sky, at, rgb: (f32, f32, f32)| set(sky, at, rgb.into()),
            );
            rgb.first_valid_layer()
                .all_attributes()
                .from_buffered(Cursor::new(bytes))?
                .layer_data
                .channel_data
                .pixels
        }
        _ => {
            let grey = channels.required(names[0].as_str());
            let grey = grey.collect_pixels(
                |area, _| black(size(area)),
                move |sky, at, (y,): (f32,)| set(sky, at, Vec3::splat(y)),
            );
            grey.first_valid_layer()
                .all_attributes()
                .from_buffered(Cursor::new(bytes))?
                .layer_data
                .channel_data
                .pixels
        }
    };
    if let Some(primaries) = header.shared_attributes.chromaticities.filter(|&it| it != REC_709) {
        let convert = to_rec_709(&primaries);
        if !convert.is_finite() {
            fail!(Invalid, "its chromaticities do not span a colour space");
        }
        sky.pixels.iter_mut().for_each(|pixel| *pixel = convert * pixel.map(super::finite));
    }
    Ok(sky)
}

fn size(Vec2(width, height): Vec2<usize>) -> UVec2 {
    UVec2::from([width, height].map(|length| u32::try_from(length).unwrap_or(u32::MAX)))
}

/// The part and the channels to read: colour, or else luminance. Of several layers it takes the one
/// with no name, or else the one that Blender names `Combined`, or else the first.
fn choose_channels(headers: &[Header]) -> Result<(&Header, Vec<String>), Cause> {
    let names = |header: &Header| -> Vec<String> {
        header.channels.list.iter().map(|channel| channel.name.to_string()).collect()
    };
    let mut found = Vec::new();
    for (header, all) in headers.iter().map(|header| (header, names(header))) {
        for name in &all {
            let (layer, channel) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
            let has = |channel: &str| all.binary_search(&format!("{layer}{channel}")).is_ok();
            let channels: &[_] = match channel {
                "R" if has("G") && has("B") => &["R", "G", "B"],
                // Beside these it is luminance with chroma, or a part of a vector.
                "Y" if !has("RY") && !has("X") => &["Y"],
                _ => continue,
            };
            let rank = (channels.len() == 1, !layer.is_empty(), !layer.ends_with("Combined."));
            found.push((rank, header, channels.iter().map(|it| format!("{layer}{it}")).collect()));
        }
    }
    let Some((_, header, channels)) = found.into_iter().min_by_key(|found| found.0) else {
        let some: Vec<_> = headers.iter().flat_map(names).take(12).collect();
        fail!(
            Unsupported,
            "it has neither R, G and B nor Y alone; its channels are {}",
            some.join(", ")
        );
    };
    Ok((header, channels))
}

fn to_rec_709(from: &Chromaticities) -> Mat3 {
    // Scaled so that white is 1 in each cone.
    let to_cones = |it: &Chromaticities| {
        let [r, g, b, white] =
            [it.red, it.green, it.blue, it.white].map(|Vec2(x, y)| vec3(x, y, 1.0 - x - y));
        let primaries = Mat3::from_cols(r, g, b);
        let to_xyz = primaries * Mat3::from_diagonal(primaries.inverse() * white);
        Mat3::from_diagonal((BRADFORD * white).recip()) * BRADFORD * to_xyz
    };
    to_cones(&REC_709).inverse() * to_cones(from)
}

//! Reads glTF 2.0, as JSON or as GLB.

mod accessor;
mod animation;
mod buffers;
mod compression;
mod flatten;
mod glossiness;
mod hierarchy;
mod ignored;
mod light;
mod looks;
mod material;
mod primitive;
mod rig;
mod schema;
mod skin;
mod textures;

use serde_json::Value;
use voxlight_scene::Scene;

use crate::asset::Loader;
use crate::error::{Locate, fail};
use crate::{Cause, input};
use ignored::Ignored;
pub(crate) use rig::Rig;

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<(Scene, Rig), Cause> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    // Once parsed, an object takes up to about 512 bytes and any other value 32.
    let count = |letter| json.iter().filter(|&&byte| byte == letter).count();
    loader.geometry_budget().spend(16 * count(b'{') + count(b','), 32)?;
    let document =
        parse(input::without_bom(json)).map_err(Cause::invalid).within("not valid glTF 2.0")?;
    if !document.asset.version.starts_with('2') {
        fail!(Unsupported, "asset.version is \"{}\"; only glTF 2 is read", document.asset.version);
    }
    let mut ignored = Ignored::extensions(&document, loader.options)?;
    let data = buffers::Data::load(&document, binary, loader.stored, &mut loader.companions)?;
    let read = flatten::flatten(&data, loader, &mut ignored)?;
    loader.warnings.extend(ignored.warning());
    Ok(read)
}

/// The specification lets an integer be written as `3.0`. Few files do, so only those pay for it.
fn parse(json: &[u8]) -> serde_json::Result<schema::Document> {
    fn make_whole(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(make_whole),
            Value::Object(properties) => properties.values_mut().for_each(make_whole),
            _ => {
                let whole = value.as_f64().filter(|&number| number == f64::from(number as u32));
                whole.into_iter().for_each(|number| *value = (number as u32).into());
            }
        }
    }
    serde_json::from_slice(json).or_else(|error| {
        if !error.to_string().starts_with("invalid type: floating point") {
            return Err(error);
        }
        let mut value = serde_json::from_slice(json)?;
        make_whole(&mut value);
        serde_json::from_value(value).map_err(|_| error)
    })
}

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (Some(version), Some(length)) = (word(4), word(8)) else {
        fail!(Invalid, "the file is truncated within its header");
    };
    if version != 2 {
        fail!(Unsupported, "this is GLB version {version}; only version 2 is read");
    }
    if length > bytes.len() {
        fail!(Invalid, "the file is truncated: it has {} of {length} bytes", bytes.len());
    }
    let chunk = |at: usize, kind: &[u8]| bytes.get(at + 4..)?.strip_prefix(kind)?.get(..word(at)?);
    let Some(json) = chunk(12, b"JSON") else { fail!(Invalid, "it has no whole JSON chunk") };
    Ok((json, chunk(20 + json.len(), b"BIN\0")))
}

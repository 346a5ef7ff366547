//! The textures that materials use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Affine2;
use voxlight_scene::{Filter, Image, Texture, Wrap};

use super::buffers::{Data, fetch};
use super::ignored::Ignored;
use super::schema::{self, Document, TextureInfo, lookup};
use crate::Cause;
use crate::asset::Loader;
use crate::error::Locate;
use crate::input::Companion;

// OpenGL's codes.
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

pub(super) struct Textures<'a> {
    document: &'a Document,
    images: BTreeMap<usize, Arc<Image>>,
}

impl<'a> Textures<'a> {
    /// Decodes each image once. One that cannot be read is left out, unless it is missing or
    /// damaged and is paired with `true`.
    pub fn read<'i>(
        data: &Data<'a>,
        used: impl Iterator<Item = (&'i TextureInfo, bool)>,
        loader: &mut Loader,
        ignored: &mut Ignored,
    ) -> Result<Self, Cause> {
        let document = data.document;
        let (mut wanted, mut needed) = (BTreeSet::new(), BTreeSet::new());
        for (info, is_needed) in used.filter(|_| loader.options.images) {
            let image = source(lookup(&document.textures, info.index, "texture")?);
            if image.is_none() {
                ignored.look("textures that have no image in a supported format");
            }
            wanted.extend(image);
            needed.extend(image.filter(|_| is_needed));
        }
        let mut leave_out = |index: usize, cause: Cause| {
            if needed.contains(&index) && !cause.is_unsupported() {
                return Err(cause);
            }
            ignored.look(cause);
            Ok(())
        };
        let mut sources = Vec::new();
        for index in wanted {
            let image = lookup(&document.images, index, "image")?;
            let file =
                image.uri.as_ref().map(|uri| fetch(uri, Companion::Image, &mut loader.companions));
            match file.transpose() {
                Ok(file) => sources.push((index, file)),
                Err(cause) => leave_out(index, cause)?,
            }
        }
        let mut encoded = Vec::new();
        for (index, file) in &sources {
            let view = || data.view(document.images[*index].buffer_view);
            encoded.push(file.as_ref().map_or_else(view, |file| Ok(file))?);
        }
        let decoded = crate::image::decode_all(&encoded, &loader.image_budget())?;
        let mut images = BTreeMap::new();
        for (&(index, _), image) in sources.iter().zip(decoded) {
            let uri = document.images[index].uri.clone().filter(|uri| !uri.starts_with("data:"));
            match image.within(uri.unwrap_or_else(|| format!("image {index}"))) {
                Ok(image) => drop(images.insert(index, image)),
                Err(cause) => leave_out(index, cause)?,
            }
        }
        Ok(Self { document, images })
    }

    /// `None` if its image was not read.
    pub fn get(&self, info: &TextureInfo) -> Result<Option<Texture>, Cause> {
        let json = self.document.textures.get(info.index);
        let Some((json, image)) =
            json.and_then(|json| Some((json, self.images.get(&source(json)?)?)))
        else {
            return Ok(None);
        };
        let sampler = json.sampler.map(|index| lookup(&self.document.samplers, index, "sampler"));
        let sampler = sampler.transpose()?.cloned().unwrap_or_default();
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let filter = if sampler.mag_filter == NEAREST { Filter::Nearest } else { Filter::Linear };
        let schema::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
        // The rotation is counter-clockwise as seen, and v grows downward.
        let transform =
            Affine2::from_scale_angle_translation(scale.into(), -rotation, offset.into());
        Ok(Some(Texture { image: image.clone(), wrap, transform, filter }))
    }
}

/// The least lossy of a texture's images.
fn source(texture: &schema::Texture) -> Option<usize> {
    texture.source.or(texture.extensions.webp.source).or(texture.extensions.basis.source)
}

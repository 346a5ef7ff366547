//! Wavefront material libraries. What cannot be read is left out with a warning, since these
//! files often travel without their companions.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::{Affine2, DVec3, UVec2, Vec2, Vec3};
use voxlight_scene::{AlphaMode, Image, Material, Texture, Wrap};

use crate::Cause;
use crate::asset::Loader;
use crate::budget::Budget;
use crate::error::{Locate, fail};
use crate::input::Companion;
use crate::text::Text;

#[derive(Clone, Default)]
struct Definition {
    factors: Material,
    /// Whether `Pr` gave the roughness, which `Ns` then leaves alone.
    has_roughness: bool,
    color: Option<Map>,
    opacity: Option<Map>,
    emission: Option<Map>,
    normal: Option<Map>,
}

#[derive(Clone)]
struct Map {
    path: String,
    wrap: Wrap,
    transform: Affine2,
}

type Images<'a> = HashMap<&'a str, Arc<Image>>;

/// The material of each name, where the empty name is the default.
pub(super) fn read(
    libraries: &[String],
    names: &[&str],
    loader: &mut Loader,
) -> Result<Vec<Material>, Cause> {
    let (mut definitions, mut seen) = (HashMap::new(), HashSet::new());
    // One line may name several libraries, or one with spaces in its name.
    let split = libraries.iter().flat_map(|line| {
        let several = line.split_whitespace().all(|word| word.to_lowercase().ends_with(".mtl"));
        line.split(move |letter: char| several && letter.is_whitespace())
    });
    // Some exporters name the library again for each object.
    let mut named = HashSet::new();
    for library in split.filter(|&library| !library.is_empty() && named.insert(library)) {
        let mut faults = Faults::default();
        let read = loader.companions.find(library, Companion::Materials).and_then(|bytes| {
            let is_new = seen.insert(Arc::as_ptr(&bytes));
            let bytes = if is_new { bytes.as_slice() } else { &[] };
            Text::parse(bytes, |text| {
                faults = parse(text, library, &mut definitions);
                Ok(())
            })
        });
        if let Err(cause) = read {
            loader.warnings.push(format!("left out the materials of {library}: {cause}"));
        }
        let warning =
            |first| format!("left out {} line(s) of {library}, first {first}", faults.count);
        loader.warnings.extend(faults.first.as_ref().map(warning));
    }
    let undefined = names.iter().find(|name| !name.is_empty() && !definitions.contains_key(**name));
    if let Some(name) = undefined.filter(|_| loader.warnings.is_empty()) {
        loader.warnings.push(format!("the material \"{name}\" is not defined"));
    }
    let default = Definition::default();
    let used = || names.iter().map(|&name| definitions.get(name).unwrap_or(&default));
    let maps = used().flat_map(|d| [&d.color, &d.opacity, &d.emission, &d.normal]).flatten();
    let images = read_images(maps.map(|map| map.path.as_str()), loader)?;
    let mut cutouts = Cutouts { made: HashMap::new(), budget: loader.image_budget() };
    used().map(|definition| definition.material(&images, &mut cutouts)).collect()
}

/// Those of the named images that can be read.
pub(super) fn read_images<'a>(
    names: impl IntoIterator<Item = &'a str>,
    loader: &mut Loader,
) -> Result<Images<'a>, Cause> {
    let names: BTreeSet<_> = names.into_iter().filter(|_| loader.options.images).collect();
    let mut warnings = Vec::new();
    let mut warn = |name, cause| warnings.push(format!("left out the texture {name}: {cause}"));
    let mut files = Vec::new();
    for name in names {
        let file =
            loader.companions.find(name, Companion::Image).map_err(|cause| warn(name, cause));
        files.extend(file.map(|bytes| (name, bytes)));
    }
    let encoded: Vec<_> = files.iter().map(|(_, bytes)| bytes.as_slice()).collect();
    let decoded = files.iter().zip(crate::image::decode_all(&encoded, &loader.image_budget())?);
    let images = decoded
        .filter_map(|(&(name, _), image)| {
            Some((name, image.map_err(|cause| warn(name, cause)).ok()?))
        })
        .collect();
    loader.warnings.extend(warnings);
    Ok(images)
}

/// The lines that cannot be read.
#[derive(Default)]
struct Faults {
    count: usize,
    first: Option<String>,
}

fn parse(text: &mut Text, library: &str, definitions: &mut HashMap<String, Definition>) -> Faults {
    let folder = library.rfind(['/', '\\']).map_or("", |slash| &library[..=slash]);
    let (mut current, mut faults) = (&mut Definition::default(), Faults::default());
    while text.seek_word() {
        let keyword = text.word().to_ascii_lowercase();
        if keyword == b"newmtl" {
            current = definitions.entry(text.name()).or_default();
        } else if let Err(cause) = current.read_statement(&keyword, text, folder) {
            faults.count += 1;
            faults.first.get_or_insert_with(|| format!("line {}: {cause}", text.line()));
        }
        text.skip_line();
    }
    faults
}

impl Definition {
    fn read_statement(
        &mut self,
        keyword: &[u8],
        text: &mut Text,
        folder: &str,
    ) -> Result<(), Cause> {
        let factors = &mut self.factors;
        match keyword {
            b"kd" => factors.base_color = color(text)?.min(Vec3::ONE).extend(factors.base_color.w),
            b"ke" => factors.emission = color(text)?,
            b"ks" => factors.specular = f32::from(color(text)? != Vec3::ZERO),
            b"d" => factors.base_color.w = unit(text)?,
            // Some exporters write `Tr 1` for opaque.
            b"tr" if factors.base_color.w == 1.0 => {
                factors.base_color.w = 1.0 - unit(text)?.fract()
            }
            // Walter et al. 2007, "Microfacet models for refraction": alpha² = 2 / (exponent + 2).
            b"ns" if !self.has_roughness => {
                factors.roughness = (2.0 / (color(text)?.x + 2.0)).powf(0.25)
            }
            b"pr" => (factors.roughness, self.has_roughness) = (unit(text)?, true),
            b"pm" => factors.metallic = unit(text)?,
            b"map_kd" => self.color = Map::read(text, folder),
            b"map_d" => self.opacity = Map::read(text, folder),
            b"map_ke" => self.emission = Map::read(text, folder),
            b"norm" => self.normal = Map::read(text, folder),
            _ => {}
        }
        Ok(())
    }
}

/// Three values, or one for grey.
fn color(text: &mut Text) -> Result<Vec3, Cause> {
    let mut values = [text.number()?; 3];
    text.remaining_numbers(&mut values[1..])?;
    let color = DVec3::from(values).as_vec3();
    if !color.is_finite() {
        fail!(Invalid, "a value is not finite");
    }
    Ok(color.max(Vec3::ZERO))
}

fn unit(text: &mut Text) -> Result<f32, Cause> {
    Ok(color(text)?.x.min(1.0))
}

impl Map {
    /// Reads the options and the file name, which is relative to the library's `folder`.
    fn read(text: &mut Text, folder: &str) -> Option<Self> {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        while text.peek() == Some(b'-') {
            let option = text.word();
            let numbers: Vec<_> =
                std::iter::from_fn(|| text.try_number()).map(|n| n as f32).collect();
            match (option, numbers.as_slice()) {
                (b"-s", &[u, ref v @ ..]) => scale = Vec2::new(u, *v.first().unwrap_or(&1.0)),
                (b"-o", &[u, ref v @ ..]) => offset = Vec2::new(u, *v.first().unwrap_or(&0.0)),
                (_, []) if (option, text.word()) == (b"-clamp", b"on") => wrap = Wrap::Clamp,
                _ => {}
            }
        }
        // The options have v growing upward.
        offset.y = 1.0 - scale.y - offset.y;
        let transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        let name = Some(text.name()).filter(|name| !name.is_empty())?;
        let folder = if std::path::Path::new(&name).has_root() { "" } else { folder };
        Some(Self { path: format!("{folder}{name}"), wrap, transform })
    }
}

impl Definition {
    fn material(&self, images: &Images, cutouts: &mut Cutouts) -> Result<Material, Cause> {
        let texture = |map: &Option<Map>| {
            let Map { path, wrap, transform } = map.as_ref()?;
            let image = images.get(path.as_str())?.clone();
            Some(Texture { wrap: [*wrap; 2], transform: *transform, ..Texture::new(image) })
        };
        let mut material = Material {
            base_color_texture: texture(&self.color),
            emission_texture: texture(&self.emission),
            normal_texture: texture(&self.normal),
            ..self.factors.clone()
        };
        // Beside a map, exporters write a viewport colour or black for `Kd`, not a factor.
        if material.base_color_texture.is_some() {
            material.base_color = Vec3::ONE.extend(material.base_color.w);
        }
        if material.emission_texture.is_some() && material.emission == Vec3::ZERO {
            material.emission = Vec3::ONE;
        }
        if let Some(opacity) = texture(&self.opacity) {
            let color = material.base_color_texture.take();
            let image = cutouts.merge(color.as_ref().map(|color| &color.image), &opacity.image)?;
            material.base_color_texture = Some(Texture { image, ..color.unwrap_or(opacity) });
            material.alpha_mode = AlphaMode::Mask(0.5);
        }
        if material.base_color.w < 1.0 {
            material.alpha_mode = AlphaMode::Blend;
        }
        Ok(material)
    }
}

/// Colour images with an opacity map moved into their alpha.
struct Cutouts {
    made: HashMap<(Option<*const Image>, *const Image), Arc<Image>>,
    budget: Budget,
}

impl Cutouts {
    fn merge(
        &mut self,
        color: Option<&Arc<Image>>,
        opacity: &Arc<Image>,
    ) -> Result<Arc<Image>, Cause> {
        let key = (color.map(Arc::as_ptr), Arc::as_ptr(opacity));
        if let Some(image) = self.made.get(&key) {
            return Ok(image.clone());
        }
        let has_alpha = opacity.texels.iter().any(|texel| texel[3] < 255);
        let is_color = key.0 == Some(key.1);
        let channel = if has_alpha || is_color { 3 } else { 1 };
        let size = color.map_or(opacity.size, |color| color.size.max(opacity.size));
        self.budget.spend(size.element_product() as usize, 4).within("its images")?;
        let nearest = |image, texel| crate::image::texel_at(image, texel, size);
        let texels =
            (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))).map(|at| {
                let [r, g, b, _] = color.map_or([255; 4], |color| nearest(color, at));
                [r, g, b, nearest(opacity, at)[channel]]
            });
        Ok(self
            .made
            .entry(key)
            .or_insert(Arc::new(Image { size, texels: texels.collect() }))
            .clone())
    }
}

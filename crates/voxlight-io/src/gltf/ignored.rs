//! What a file holds that is not read: whether that matters, and the one warning that names it.

use std::collections::BTreeSet;

use super::schema::Document;
use crate::error::fail;
use crate::{Cause, LoadOptions};

const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    // The picture is of the default variant.
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// After the vendor's prefix, the names of extensions that change no shape start with these.
const ABOUT_LOOKS: &[&str] = &["lights_", "materials_", "packing_", "techniques_", "texture_"];

/// And those that change no picture either, with these.
const UNSEEN: &[&str] = &[
    "audio",
    "collision_",
    "implicit_shapes",
    "instance_features",
    "interactivity",
    "lod",
    "mesh_features",
    "node_hoverability",
    "node_selectability",
    "physics_",
    "structural_metadata",
    "xmp",
];

/// A warning lists no more, so that it stays a line.
const MOST_NAMED: usize = 24;

pub(super) struct Ignored {
    looks_matter: bool,
    parts: BTreeSet<String>,
}

impl Ignored {
    /// Refuses a file that requires an unknown extension which may change its shape.
    pub fn extensions(document: &Document, options: LoadOptions) -> Result<Self, Cause> {
        let mut ignored = Self { looks_matter: options.images, parts: BTreeSet::new() };
        let required = document.extensions_required.iter().map(|name| (name, true));
        let used = document.extensions_used.iter().map(|name| (name, false));
        for (name, is_required) in required.chain(used) {
            let topic = name.split_once('_').unwrap_or_default().1;
            let is_among = |starts: &[&str]| starts.iter().any(|start| topic.starts_with(start));
            if SUPPORTED.contains(&name.as_str()) || is_among(UNSEEN) {
            } else if is_among(ABOUT_LOOKS) {
                ignored.look(name);
            } else if is_required {
                fail!(Unsupported, "it requires the extension {name}, which is not supported");
            } else {
                ignored.shape(name);
            }
        }
        Ok(ignored)
    }

    /// Notes a part that may change the shape.
    pub fn shape(&mut self, part: impl ToString) {
        self.parts.insert(part.to_string());
    }

    /// Notes a part that changes only a picture.
    pub fn look(&mut self, part: impl ToString) {
        if self.looks_matter {
            self.shape(part);
        }
    }

    pub fn warning(self) -> Option<String> {
        let unnamed = self.parts.len().saturating_sub(MOST_NAMED);
        let more = (unnamed > 0).then(|| format!("and {unnamed} more"));
        let parts: Vec<_> = self.parts.into_iter().take(MOST_NAMED).chain(more).collect();
        (!parts.is_empty()).then(|| format!("left out {}", parts.join("; ")))
    }
}

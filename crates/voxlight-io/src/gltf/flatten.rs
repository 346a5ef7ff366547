//! Lays out the default scene as flat lists.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, DAffine3};
use rayon::prelude::*;
use voxlight_scene::{Camera, Instance, Projection, Scene};

use super::accessor::Accessor;
use super::animation::Property;
use super::buffers::Data;
use super::hierarchy::{Hierarchy, compose};
use super::ignored::Ignored;
use super::looks::Looks;
use super::rig::{Attachment, Deformer, Rig};
use super::schema::{self, Attributes, lookup};
use super::skin::Skin;
use super::{animation, light, material, primitive};
use crate::Cause;
use crate::asset::Loader;
use crate::error::{Locate, fail};

/// A primitive with a surface, ready to be placed.
struct Part {
    material: usize,
    /// Index into the scene's meshes.
    mesh: usize,
}

struct Builder<'a> {
    data: &'a Data<'a>,
    scene: Scene,
    attachments: Vec<(usize, Attachment)>,
    deformers: Vec<Deformer>,
    skins: BTreeMap<usize, Arc<Skin>>,
}

pub(super) fn flatten(
    data: &Data,
    loader: &mut Loader,
    ignored: &mut Ignored,
) -> Result<(Scene, Rig), Cause> {
    let document = data.document;
    let hierarchy = Hierarchy::read(data)?;
    let tracks = animation::read_tracks(data, ignored)?;
    let blinking = tracks.iter().filter(|track| track.property == Property::Visible);
    let hidden = hierarchy.always_hidden(&blinking.map(|track| track.index).collect());
    let shown = || hierarchy.shown.iter().map(|&index| (index, &document.nodes[index]));
    let mut scene = Scene::default();
    let meshes = shown().filter_map(|(index, node)| node.mesh.filter(|_| !hidden[index])).collect();
    let (parts, materials) = read_parts(data, &meshes, loader, ignored, &mut scene)?;
    let (attachments, deformers, skins) = Default::default();
    let mut builder = Builder { data, scene, attachments, deformers, skins };
    let mut cameras = BTreeMap::new();
    for (index, node) in shown() {
        if let Some(parts) = node.mesh.and_then(|mesh| parts.get(&mesh)).filter(|_| !hidden[index])
        {
            builder.add_instances(index, parts).within(format_args!("node {index}"))?;
        }
        if let Some(attached) = node.extensions.punctual.as_ref().filter(|_| !hidden[index]) {
            let source = attached.light;
            match light::read(lookup(&document.extensions.punctual.lights, source, "light")?) {
                Ok(light) => {
                    let attachment =
                        Attachment::Light { index: builder.scene.lights.len(), source };
                    builder.attachments.push((index, attachment));
                    builder.scene.lights.push(light);
                }
                Err(cause) => ignored.look(format!("light {source}: {cause}")),
            }
        }
        if let Some(camera) = node.camera {
            cameras.entry(camera).or_insert(index);
        }
    }
    let Builder { mut scene, mut attachments, deformers, .. } = builder;
    for (index, node) in cameras {
        match camera(lookup(&document.cameras, index, "camera")?) {
            Ok(camera) => {
                attachments.push((node, Attachment::Camera(scene.cameras.len())));
                scene.cameras.push(camera);
            }
            Err(cause) => ignored.look(format!("camera {index}: {cause}")),
        }
    }
    let looks = Looks::new(document, &tracks, &materials, &scene);
    let rig = Rig::new(hierarchy, tracks, looks, attachments, deformers, &mut scene);
    Ok((scene, rig))
}

/// The scene's materials by their indices in the file.
pub(super) type MaterialSlots = BTreeMap<Option<usize>, usize>;

/// Adds the materials and meshes to `scene`, and returns the parts of each glTF mesh.
fn read_parts(
    data: &Data,
    meshes: &BTreeSet<usize>,
    loader: &mut Loader,
    ignored: &mut Ignored,
    scene: &mut Scene,
) -> Result<(BTreeMap<usize, Vec<Part>>, MaterialSlots), Cause> {
    let document = data.document;
    let default_material = schema::Material::default();
    let (mut primitives, mut materials, mut slots) = (Vec::new(), Vec::new(), BTreeMap::new());
    for &mesh in meshes {
        for primitive in &document.meshes[mesh].primitives {
            if !primitive::has_surface(primitive) {
                ignored.look("points and lines");
                continue;
            }
            let json =
                primitive.material.map(|index| lookup(&document.materials, index, "material"));
            let json = json.transpose()?.unwrap_or(&default_material);
            let slot = *slots.entry(primitive.material).or_insert_with(|| {
                materials.push(json);
                materials.len() - 1
            });
            primitives.push((mesh, primitive, slot));
        }
    }
    let read = |&(mesh, json, slot): &(usize, _, usize)| {
        primitive::read(data, json, material::uv_sets(materials[slot]))
            .within(format_args!("mesh {mesh}"))
    };
    let geometry: Vec<_> = primitives.par_iter().map(read).collect::<Result<_, _>>()?;
    scene.materials = material::read_all(data, &materials, loader, ignored)?;

    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for ((index, _, material), mesh) in primitives.into_iter().zip(geometry) {
        if !mesh.triangles.is_empty() {
            parts.entry(index).or_default().push(Part { material, mesh: scene.meshes.len() });
            scene.meshes.push(mesh);
        }
    }
    Ok((parts, slots))
}

impl Builder<'_> {
    fn add_instances(&mut self, node: usize, parts: &[Part]) -> Result<(), Cause> {
        let instancing = self.data.document.nodes[node].extensions.instancing.as_ref();
        let copies = instancing.map(|json| read_copies(self.data, &json.attributes)).transpose()?;
        let count = parts.len().saturating_mul(copies.as_ref().map_or(1, Vec::len));
        self.data.budget.spend(count, 2 * size_of::<Instance>())?;
        for &Part { mesh, material } in parts {
            let (skin, first) = (self.skin(node, mesh)?, self.scene.instances.len());
            let attachments: Vec<_> = match &copies {
                // Joints alone place a skinned mesh.
                _ if skin.is_some() => Vec::new(),
                None => vec![Attachment::Instance(first)],
                Some(copies) => (first..)
                    .zip(copies)
                    .map(|(index, &local)| Attachment::Copy(index, local.into()))
                    .collect(),
            };
            let end = first + if skin.is_some() { 1 } else { attachments.len() };
            let instance = Instance { mesh, material, transform: DAffine3::IDENTITY };
            self.scene.instances.resize(end, instance);
            self.attachments.extend(attachments.into_iter().map(|attachment| (node, attachment)));
            let mesh = &self.scene.meshes[mesh];
            if skin.is_some() || !mesh.morph_targets.is_empty() {
                // Whatever poses an instance gives it a copy. A vertex with every attribute takes 64 bytes.
                let copy = 64 * mesh.positions.len() + size_of_val(&*mesh.triangles);
                let joints = skin.as_ref().map_or(0, |skin| skin.0.len());
                let pose = size_of::<Affine3A>() * joints + 4 * mesh.morph_targets.len();
                self.data.budget.spend(end - first, copy + pose)?;
                let deformer = |instance| Deformer { instance, node, skin: skin.clone() };
                self.deformers.extend((first..end).map(deformer));
            }
        }
        Ok(())
    }

    /// The node's skin, if it has one that the mesh follows.
    fn skin(&mut self, node: usize, mesh: usize) -> Result<Option<Arc<Skin>>, Cause> {
        let (mesh, index) = (&self.scene.meshes[mesh], self.data.document.nodes[node].skin);
        let Some(index) = index.filter(|_| !mesh.influences.is_empty()) else { return Ok(None) };
        let skin = match self.skins.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Skin::read(self.data, index)?.into()),
        };
        for (joint, _) in (0..mesh.positions.len()).flat_map(|vertex| mesh.influences_on(vertex)) {
            lookup(&skin.0, joint.into(), "joint")?;
        }
        Ok(Some(skin.clone()))
    }
}

/// The transforms of `EXT_mesh_gpu_instancing`.
fn read_copies(data: &Data, attributes: &Attributes) -> Result<Vec<DAffine3>, Cause> {
    fn read<const N: usize>(
        data: &Data,
        attributes: &Attributes,
        name: &str,
        default: [f64; N],
    ) -> Result<impl Fn(usize) -> [f64; N] + use<N>, Cause> {
        let values =
            attributes.get(name).map(|&i| Accessor::open(data, i)?.read_finite(&data.budget));
        let values =
            values.transpose().within(format_args!("instance {name}"))?.unwrap_or_default();
        Ok(move |i: usize| values.get(i).map_or(default, |value: &[f32; N]| value.map(f64::from)))
    }
    let count = |&index| lookup(&data.document.accessors, index, "accessor").map(|json| json.count);
    let counts = attributes.values().map(count).collect::<Result<BTreeSet<_>, _>>()?;
    let (Some(&count), 1) = (counts.first(), counts.len()) else {
        fail!(Invalid, "its instance attributes are missing or differ in length");
    };
    data.budget.spend(count, size_of::<DAffine3>())?;
    let translation = read(data, attributes, "TRANSLATION", [0.0; 3])?;
    let rotation = read(data, attributes, "ROTATION", [0.0, 0.0, 0.0, 1.0])?;
    let scale = read(data, attributes, "SCALE", [1.0; 3])?;
    Ok((0..count).map(|i| compose(translation(i), rotation(i), scale(i))).collect())
}

fn camera(json: &schema::Camera) -> Result<Camera, Cause> {
    let (lens, projection) = match (&json.perspective, &json.orthographic) {
        (Some(lens), _) if lens.yfov > 0.0 && lens.yfov < PI && lens.znear > 0.0 => {
            (lens, Projection::Perspective { vertical_fov: lens.yfov })
        }
        (_, Some(lens)) if lens.ymag.is_normal() => {
            (lens, Projection::Orthographic { half_height: lens.ymag.abs() })
        }
        _ => fail!(Invalid, "its yfov, ymag or znear is missing or out of range"),
    };
    if lens.zfar <= lens.znear {
        fail!(Invalid, "its zfar is not beyond its znear");
    }
    Ok(Camera { transform: DAffine3::IDENTITY, projection, near: lens.znear, far: lens.zfar })
}

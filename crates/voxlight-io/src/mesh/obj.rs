//! Wavefront OBJ. The faces of each material become one mesh.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use voxlight_scene::Scene;

use super::faces::Faces;
use super::{RawMesh, check_size, color_from, mtl, scale_to_unit};
use crate::Cause;
use crate::asset::Loader;
use crate::budget::Budget;
use crate::error::fail;
use crate::text::{Text, quoted};

/// Stands for an index that a corner does not give.
const NONE: u32 = u32::MAX;

/// How many earlier uses of a position are searched for an equal corner. A miss costs only a
/// repeated vertex, and the bound keeps the search linear.
const SEARCH_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
struct Corner {
    position: u32,
    uv: u32,
    normal: u32,
}

/// Faces with one material that all have normals, or all have none.
#[derive(Default)]
struct Group {
    material: String,
    vertices: Vec<Corner>,
    faces: Faces,
}

/// A link in the list of vertices that were made from one position.
struct Use {
    group: u32,
    vertex: u32,
    earlier: u32,
}

#[derive(Default)]
struct Obj {
    positions: Vec<DVec3>,
    /// Ends at the last position that has a colour.
    colors: Vec<Vec4>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    libraries: Vec<String>,
    /// The first kind of statement that is not understood.
    ignored: Option<String>,
    /// In pairs: a material's flat faces, and then those with normals.
    groups: Vec<Group>,
    first_groups: HashMap<String, usize>,
    /// By position, its latest entry in `uses`.
    latest_use: Vec<u32>,
    uses: Vec<Use>,
}

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<Scene, Cause> {
    let mut obj = Obj::default();
    Text::parse(bytes, |text| obj.parse(text, &loader.geometry_budget()))?;
    (obj.latest_use, obj.uses) = Default::default();
    if !obj.colors.is_empty() {
        obj.colors.resize(obj.positions.len(), Vec4::NAN);
        scale_to_unit(&mut obj.colors);
    }
    obj.groups.retain(|group| !group.vertices.is_empty());
    let names: Vec<_> = obj.groups.iter().map(|group| group.material.as_str()).collect();
    let materials = mtl::read(&obj.libraries, &names, loader)?;
    loader
        .warnings
        .extend(obj.ignored.take().map(|word| format!("left out lines that start with {word}")));
    let mut scene = Scene::default();
    for (group, material) in std::mem::take(&mut obj.groups).into_iter().zip(materials) {
        obj.mesh(group)?.add_to(&mut scene, material, loader.focus)?;
    }
    Ok(scene)
}

impl Obj {
    fn parse(&mut self, text: &mut Text, budget: &Budget) -> Result<(), Cause> {
        let mut first_group = self.select_material(String::new());
        let (mut corners, mut vertices) = (Vec::new(), Vec::new());
        let (mut made, mut triangles) = (0, 0);
        while text.seek_word() {
            match text.word() {
                b"v" => {
                    self.positions.push(text.numbers()?.into());
                    self.latest_use.push(NONE);
                    if let Some(color) = color_from(text.remaining_numbers(&mut [0.0; 3])?) {
                        self.colors.resize(self.positions.len() - 1, Vec4::NAN);
                        self.colors.push(color);
                    }
                }
                b"vt" => {
                    let mut uv = [text.number()?, 0.0];
                    text.remaining_numbers(&mut uv[1..])?;
                    self.uvs.push(DVec2::from(uv).as_vec2());
                }
                b"vn" => self.normals.push(DVec3::from(text.numbers()?).as_vec3()),
                b"f" => {
                    corners.clear();
                    while !text.at_line_end() {
                        corners.push(self.corner(text)?);
                    }
                    if corners.len() < 3 && !text.seek_word() {
                        return Err(text.expected("a face's third corner"));
                    } else if corners.len() < 3 {
                        continue;
                    }
                    let smooth = corners.iter().all(|corner| corner.normal != NONE);
                    let group = first_group + usize::from(smooth);
                    triangles += corners.len() - 2;
                    check_size(budget, made + corners.len(), triangles)?;
                    made -= self.groups[group].vertices.len();
                    vertices.clear();
                    vertices.extend(corners.iter().map(|&corner| {
                        self.vertex(
                            group,
                            if smooth { corner } else { Corner { normal: NONE, ..corner } },
                        )
                    }));
                    made += self.groups[group].vertices.len();
                    self.groups[group].faces.push(&vertices);
                }
                b"usemtl" => first_group = self.select_material(text.name()),
                b"mtllib" => self.libraries.push(text.name()),
                b"g" | b"o" | b"s" | b"l" | b"p" => {}
                other => drop(self.ignored.get_or_insert_with(|| quoted(other))),
            }
            text.skip_line();
        }
        Ok(())
    }

    fn select_material(&mut self, name: String) -> usize {
        *self.first_groups.entry(name).or_insert_with_key(|name| {
            let group = || Group { material: name.clone(), ..Group::default() };
            self.groups.extend([group(), group()]);
            self.groups.len() - 2
        })
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline]
    fn corner(&self, text: &mut Text) -> Result<Corner, Cause> {
        let index = |text: &mut Text, defined: usize, is_optional: bool| {
            // Some exporters write 0 for a normal or a texture coordinate that is not there.
            let written = text.try_digits().filter(|&written| written != 0 || !is_optional);
            let Some(written) = written else { return Ok(NONE) };
            let index = if written < 0 { defined as i64 + written } else { written - 1 };
            match u32::try_from(index) {
                Ok(index) if index != NONE => Ok(index),
                _ => fail!(Invalid, "index {written} is out of range; indices count from 1"),
            }
        };
        let position = index(text, self.positions.len(), false)?;
        if position == NONE {
            return Err(text.expected("a vertex index"));
        }
        let uv = if text.take(b'/') { index(text, self.uvs.len(), true)? } else { NONE };
        let normal = if text.take(b'/') { index(text, self.normals.len(), true)? } else { NONE };
        Ok(Corner { position, uv, normal })
    }

    /// The group's vertex for `corner`, made if need be.
    #[inline]
    fn vertex(&mut self, group: usize, corner: Corner) -> u32 {
        let vertices = &mut self.groups[group].vertices;
        let (group, vertex) = (group as u32, vertices.len() as u32);
        // A face may come before its positions.
        if let Some(latest) = self.latest_use.get_mut(corner.position as usize) {
            let link = |index: u32| self.uses.get(index as usize);
            let mut uses =
                std::iter::successors(link(*latest), |used| link(used.earlier)).take(SEARCH_DEPTH);
            if let Some(used) =
                uses.find(|used| used.group == group && vertices[used.vertex as usize] == corner)
            {
                return used.vertex;
            }
            let earlier = std::mem::replace(latest, self.uses.len() as u32);
            self.uses.push(Use { group, vertex, earlier });
        }
        vertices.push(corner);
        vertex
    }

    fn mesh(&self, group: Group) -> Result<RawMesh, Cause> {
        let vertices = &group.vertices;
        if self.positions.is_empty() {
            fail!(Invalid, "it has faces but no vertices");
        }
        let positions = vertices.iter().map(|corner| corner.position);
        Ok(RawMesh {
            positions: gather(&self.positions, positions.clone(), "vertex")?,
            colors: gather(&self.colors, positions, "vertex")?,
            uvs: gather(&self.uvs, vertices.iter().map(|corner| corner.uv), "texture coordinate")?,
            normals: gather(&self.normals, vertices.iter().map(|corner| corner.normal), "normal")?,
            faces: group.faces,
            ..RawMesh::default()
        })
    }
}

/// The values at `indices`, or nothing if there are no values or no indices.
fn gather<T: Copy + Default>(
    values: &[T],
    indices: impl Iterator<Item = u32> + Clone,
    kind: &str,
) -> Result<Vec<T>, Cause> {
    match indices.clone().filter(|&index| index != NONE).max().filter(|_| !values.is_empty()) {
        None => Ok(Vec::new()),
        Some(index) if index as usize >= values.len() => {
            fail!(Invalid, "a face uses {kind} {}, but there are {}", index + 1, values.len())
        }
        Some(_) => {
            Ok(indices.map(|i| values.get(i as usize).copied().unwrap_or_default()).collect())
        }
    }
}

//! Stanford PLY, as text or in either byte order.

mod header;
mod values;

use glam::{DVec2, DVec3, DVec4};
use voxlight_scene::{Material, Scene, Texture};

use super::{RawMesh, mtl, scale_to_unit};
use crate::Cause;
use crate::asset::Loader;
use crate::budget::Budget;
use crate::error::{Locate, fail};
use crate::text::Text;
use header::{Element, Encoding, Header, Role};
use values::{Binary, Values};

const STRIP_END: u32 = u32::MAX;

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<Scene, Cause> {
    let budget = &loader.geometry_budget();
    let (header, text_mesh, rest) = Text::parse(bytes, |text| {
        let header = Header::read(text)?;
        let mesh = (header.encoding == Encoding::Text).then(|| read_body(&header, text, budget));
        Ok((header, mesh.transpose()?, text.after_line()))
    })?;
    let big_endian = header.encoding == Encoding::BigEndian;
    let mesh = text_mesh
        .map_or_else(|| read_body(&header, &mut Binary { rest, big_endian }, budget), Ok)?;

    if header.encoding == Encoding::Text {
        loader.warnings.extend(mesh.cut_warning(bytes));
    }

    let mut material = Material::default();
    match header.textures.as_slice() {
        [] => {}
        [name] => {
            let image = mtl::read_images([name.as_str()], loader)?.remove(name.as_str());
            material.base_color_texture = image.map(Texture::new);
        }
        _ => loader.warnings.push("left out its textures, since it has more than one".into()),
    }
    mesh.into_scene(material, loader.focus)
}

fn read_body(header: &Header, values: &mut impl Values, budget: &Budget) -> Result<RawMesh, Cause> {
    let mut mesh = RawMesh::default();
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        read_element(element, values, &mut mesh, budget)
            .within(format_args!("reading {} {} elements", element.count, element.name))?;
    }
    values.finish()?;
    scale_to_unit(&mut mesh.colors);
    scale_to_unit(&mut mesh.corners.colors);
    Ok(mesh)
}

/// The properties of one vertex or face.
#[derive(Default)]
struct Record {
    position: DVec3,
    normal: DVec3,
    uv: DVec2,
    color: DVec4,
    corners: Vec<u32>,
    corner_uvs: Vec<f32>,
}

fn read_element(
    element: &Element,
    values: &mut impl Values,
    mesh: &mut RawMesh,
    budget: &Budget,
) -> Result<(), Cause> {
    let has = |role| element.properties.iter().any(|property| property.role == role);
    // Alone, `r` may be a radius and `s` a scale.
    let has_all = |role: fn(usize) -> Role, count| (0..count).map(role).all(has);
    let (has_normal, has_uv) = (has_all(Role::Normal, 3), has_all(Role::Uv, 2));
    let (has_color, has_corner_uvs) = (has_all(Role::Color, 3), has(Role::CornerUvs));
    let (is_vertex, is_face) = (element.name == "vertex", element.name == "face");
    let has_strips = has(Role::Strips);
    if is_vertex && !has_all(Role::Position, 3) {
        fail!(Invalid, "they lack x, y or z");
    }
    let mut record = Record { color: DVec4::NAN, ..Record::default() };
    for _ in 0..element.count {
        record.read(element, values)?;
        mesh.check_room(budget, record.corners.len())?;
        if is_vertex {
            mesh.positions.push(record.position);
            mesh.normals.extend(has_normal.then(|| record.normal.as_vec3()));
            mesh.uvs.extend(has_uv.then(|| record.uv.as_vec2()));
            mesh.colors.extend(has_color.then(|| record.color.as_vec4()));
        } else if has_strips {
            record.corners.split(|&it| it == STRIP_END).for_each(|it| mesh.faces.push_strip(it));
        } else if is_face && !has_color && !has_corner_uvs {
            mesh.faces.push(&record.corners);
        } else if is_face {
            let count = record.corners.len();
            mesh.push_separate_face(&record.corners);
            if has_color {
                mesh.corners.colors.extend(std::iter::repeat_n(record.color.as_vec4(), count));
            }
            if has_corner_uvs {
                record.corner_uvs.resize(2 * count, 0.0);
                mesh.corners.uvs.extend(record.corner_uvs.chunks(2).map(glam::Vec2::from_slice));
            }
        }
    }
    Ok(())
}

impl Record {
    #[inline]
    fn read(&mut self, element: &Element, values: &mut impl Values) -> Result<(), Cause> {
        self.corners.clear();
        self.corner_uvs.clear();
        for property in &element.properties {
            let scalar = property.scalar;
            let count = property.list.map_or(Ok(1), |count| values.unsigned(count))?;
            for _ in 0..count {
                match property.role {
                    Role::Corners => self.corners.push(values.unsigned(scalar)?),
                    Role::Strips => self.corners.push(match values.number(scalar)? {
                        -1.0 => STRIP_END,
                        index => values::whole(index)?,
                    }),
                    Role::CornerUvs => self.corner_uvs.push(values.number(scalar)? as f32),
                    Role::Position(axis) => self.position[axis] = values.number(scalar)?,
                    Role::Normal(axis) => self.normal[axis] = values.number(scalar)?,
                    Role::Uv(axis) => self.uv[axis] = values.number(scalar)?,
                    Role::Color(channel) => {
                        self.color[channel] = values.number(scalar)? / scalar.white()
                    }
                    Role::Other => drop(values.number(scalar)?),
                }
            }
        }
        values.end_record()
    }
}

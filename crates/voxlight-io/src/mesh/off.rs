//! Geomview's OFF, with normals, colours and texture coordinates.

use glam::{DVec2, DVec3, Vec4};
use voxlight_scene::{Material, Scene};

use super::{RawMesh, color_from, scale_to_unit};
use crate::Cause;
use crate::asset::Loader;
use crate::budget::Budget;
use crate::text::Text;

pub(crate) fn read(bytes: &[u8], loader: &mut Loader) -> Result<Scene, Cause> {
    let mesh = Text::parse(bytes, |text| read_text(text, &loader.geometry_budget()))?;
    loader.warnings.extend(mesh.cut_warning(bytes));
    mesh.into_scene(Material::default(), loader.focus)
}

fn read_text(text: &mut Text, budget: &Budget) -> Result<RawMesh, Cause> {
    text.seek_word();
    // The keyword is `[ST][C][N]OFF`. It may be absent, and ModelNet joins the counts to it.
    let [_, has_uvs, has_colors, has_normals, ..] = b"STCNOFF".map(|letter| text.take(letter));
    text.seek_word();
    let (vertices, faces) = (text.unsigned()?, text.unsigned()?);
    text.skip_line();

    let mut mesh = RawMesh::default();
    for _ in 0..vertices {
        mesh.check_room(budget, 0)?;
        text.seek_word();
        mesh.positions.push(text.numbers()?.into());
        if has_normals {
            mesh.normals.push(DVec3::from(text.numbers()?).as_vec3());
        }
        let mut values = [0.0; 6];
        let mut values = text.remaining_numbers(&mut values)?;
        if has_uvs && let Some((color, &uv)) = values.split_last_chunk() {
            mesh.uvs.push(DVec2::from(uv).as_vec2());
            values = color;
        }
        if has_colors {
            mesh.colors.push(color_from(values).unwrap_or(Vec4::NAN));
        }
        text.skip_line();
    }

    let (mut corners, mut counts, mut colors) = (Vec::new(), Vec::new(), Vec::new());
    for face in 0..faces as usize {
        text.seek_word();
        let count = text.unsigned()? as usize;
        counts.push(count);
        for _ in 0..count {
            text.seek_word();
            corners.push(text.unsigned()?);
        }
        if let Some(color) = color_from(text.remaining_numbers(&mut [0.0; 4])?) {
            colors.resize(face, Vec4::NAN);
            colors.push(color);
        }
        text.skip_line();
    }
    text.finish()?;
    scale_to_unit(&mut mesh.colors);
    scale_to_unit(&mut colors);
    let mut corners = corners.as_slice();
    for (face, count) in counts.into_iter().enumerate() {
        let polygon;
        (polygon, corners) = corners.split_at(count);
        mesh.check_room(budget, count)?;
        if colors.is_empty() {
            mesh.faces.push(polygon);
        } else {
            mesh.push_separate_face(polygon);
            let color = colors.get(face).copied().unwrap_or(Vec4::ONE);
            mesh.corners.colors.extend(std::iter::repeat_n(color, count));
        }
    }
    Ok(mesh)
}

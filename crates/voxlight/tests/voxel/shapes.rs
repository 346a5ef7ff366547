//! Meshes built in code.

use std::f32::consts::TAU;

use glam::{DAffine3, DQuat, Vec2, Vec3};
use voxlight::scene::{Material, Mesh, Scene};

use crate::reference::Triangle;

pub fn scene_of(meshes: impl IntoIterator<Item = Mesh>) -> Scene {
    let mut scene = Scene::default();
    for mesh in meshes {
        scene.add(mesh, Material::default());
    }
    scene
}

/// The scene turned so that nothing in it lines up with the grid.
pub fn tilted(mut scene: Scene) -> Scene {
    let tilt = DAffine3::from_quat(DQuat::from_scaled_axis([0.3, 0.5, 0.7].into()));
    scene.instances.iter_mut().for_each(|instance| instance.transform = tilt);
    scene
}

/// Triangles that share no vertex.
pub fn soup(triangles: &[Triangle]) -> Mesh {
    Mesh {
        positions: triangles.as_flattened().iter().map(|corner| corner.as_vec3()).collect(),
        triangles: (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        ..Mesh::default()
    }
}

pub fn inverted(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    mesh
}

/// A tube of `radius` along the unit circle around z. `turns` of 1 is a torus, and of 0.5 a U with
/// open ends.
pub fn ring(radius: f32, turns: f32) -> Mesh {
    const AROUND: u32 = 16;
    let steps = (48.0 * turns) as u32;
    let mut mesh = Mesh::default();
    for (step, side) in (0..=steps).flat_map(|step| (0..AROUND).map(move |side| (step, side))) {
        let section = Vec2::from_angle(side as f32 / AROUND as f32 * TAU) * radius;
        let outward = Vec2::from_angle((step % 48) as f32 / 48.0 * TAU);
        mesh.positions.push((outward * (1.0 + section.x)).extend(section.y));
        let [a, d] = [side, (side + 1) % AROUND].map(|side| step * AROUND + side);
        if step < steps {
            mesh.triangles.extend([[a, a + AROUND, d + AROUND], [a, d + AROUND, d]]);
        }
    }
    mesh
}

/// Three boxes that overlap, 8 × 12 × 3 in all and clear of voxel borders.
pub fn letter_f() -> Scene {
    let boxes = [([0, 0], [3, 12]), ([1, 9], [8, 12]), ([1, 4], [6, 7])];
    scene_of(boxes.map(|([x0, y0], [x1, y1])| {
        let min = Vec3::new(x0 as f32, y0 as f32, 0.0) + 0.25;
        Mesh::cuboid(min, Vec3::new(x1 as f32, y1 as f32, 3.0) - 0.25)
    }))
}

/// The faces of [`letter_f`] that are not buried, facing either way.
pub fn letter_f_boundary() -> Scene {
    let turns =
        [[0.25, 0.25], [2.75, 4.25], [5.75, 6.75], [2.75, 9.25], [7.75, 11.75], [0.25, 0.25]];
    let outline = turns
        .array_windows()
        .flat_map(|&[[x0, y0], [x1, y1]]| [[[x0, y0], [x1, y0]], [[x1, y0], [x1, y1]]]);
    let walls = outline.map(|ends| {
        let [from, to] = ends.map(|it| Vec2::from(it).extend(1.5));
        Mesh::quad(from.midpoint(to), (to - from) / 2.0, Vec3::Z * 1.25)
    });
    // A box's last four triangles face along z.
    let ends =
        letter_f().meshes.into_iter().map(|it| Mesh { triangles: it.triangles[8..].into(), ..it });
    scene_of(walls.chain(ends))
}

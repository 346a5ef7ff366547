//! How finely a mesh needs its textures.

use glam::Vec2;
use voxlight_scene::Mesh;

/// Most meshes have a few faces whose coordinates have collapsed. This share of the area goes unheard.
const STRAY_SHARE: f64 = 1.0 / 64.0;

/// Within a factor of two below the least change in `uvs` over a unit of length, in any direction.
pub(super) fn uv_density(mesh: &Mesh, uvs: &[Vec2]) -> f32 {
    if uvs.is_empty() {
        return f32::INFINITY;
    }
    // By the exponent of the density's square.
    let mut areas = [0.0; 256];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        let [p, q, r] = triangle.map(|index| uvs[index as usize]);
        let (edges, steps) = ([b - a, c - a], [q - p, r - p]);
        // Twice the determinant over the trace of JᵀJ, for the Jacobian J, is from one to two times
        // its lesser eigenvalue.
        let trace = edges[1].length_squared() * steps[0].length_squared()
            + edges[0].length_squared() * steps[1].length_squared()
            - 2.0 * edges[0].dot(edges[1]) * steps[0].dot(steps[1]);
        let square = (2.0 * steps[0].perp_dot(steps[1]).powi(2) / trace).max(0.0);
        let area = edges[0].cross(edges[1]).length();
        if area.is_finite() {
            areas[(square.to_bits() >> 23) as usize % 256] += f64::from(area);
        }
    }
    let mut stray = STRAY_SHARE * areas.iter().sum::<f64>();
    let exponent = areas.iter().position(|area| {
        stray -= area;
        stray < 0.0
    });
    f32::from_bits((exponent.unwrap_or(255) as u32) << 23).sqrt()
}

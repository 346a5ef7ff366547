//! A scene flattened to one list of usable triangles.

use glam::{DMat3, DVec3, Vec2, Vec3, Vec4};
use voxlight_scene::{Bounds, Instance, Material, Mesh, Scene};

use super::VertexLook;
use super::numbers::Numbers;
use super::repair::repair;
use crate::VoxelError;

/// The most triangles in a scene, counting each instance.
pub const MAX_TRIANGLES: u64 = 1 << 27;

/// What a mesh will be used for, beyond its surface. Each costs time when it is prepared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// Solid fill, signed distance and edits. Flipped faces are turned and small holes closed.
    pub inside: bool,
    /// Colours and normals.
    pub attributes: bool,
}

/// What was found while preparing a mesh. The last two are counted only for [`Needs::inside`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshReport {
    /// Triangles in the scene, counting each instance.
    pub triangles: u64,
    /// Those left out: not finite, without area or, for [`Needs::inside`], repeated.
    pub skipped_triangles: u64,
    /// Those turned to agree with their neighbours.
    pub flipped_triangles: u64,
    /// Edges on the rim of a hole or a loose sheet. A closed mesh has none.
    pub open_edges: u64,
}

/// Every instance of a scene as one mesh in CPU memory. Making it needs no device.
#[derive(Clone, Debug)]
pub struct Triangles {
    /// Positions are relative to this, so that a mesh far from the origin keeps its precision.
    pub(super) anchor: DVec3,
    pub(super) positions: Vec<Vec3>,
    /// One for each position, or none. Its material indexes `materials`.
    pub(super) looks: Vec<VertexLook>,
    pub(super) materials: Vec<Material>,
    pub(super) surface: Vec<[u32; 3]>,
    /// Triangles that close holes. They bound the inside, but are no part of the surface.
    pub(super) caps: Vec<[u32; 3]>,
    /// Whether the surface and the caps together leave no edge open.
    pub(super) closed: bool,
    pub(super) needs: Needs,
    bounds: Bounds,
    report: MeshReport,
}

impl Triangles {
    /// Flattens `scene`. Unusable triangles are counted and left out, of the bounds too.
    pub fn new(scene: &Scene, needs: Needs) -> Result<Self, VoxelError> {
        validate(scene)?;
        check_room(scene, needs)?;
        let mut flat = Self {
            anchor: DVec3::ZERO,
            positions: Vec::new(),
            looks: Vec::new(),
            materials: if needs.attributes { scene.materials.clone() } else { Vec::new() },
            surface: Vec::with_capacity(scene.triangle_count() as usize),
            caps: Vec::new(),
            closed: false,
            needs,
            bounds: Bounds::EMPTY,
            report: MeshReport { triangles: scene.triangle_count(), ..MeshReport::default() },
        };
        let mut world = Vec::new();
        for (index, instance) in scene.instances.iter().enumerate() {
            flat.append(&scene.posed_mesh(index), instance, &mut world);
        }
        flat.bounds = Bounds::around(world.iter().copied());
        if !flat.bounds.is_empty() {
            flat.anchor = flat.bounds.centre();
        }
        flat.positions = world.into_iter().map(|point| (point - flat.anchor).as_vec3()).collect();
        if needs.inside {
            let repaired = repair(&mut flat.positions, &mut flat.surface);
            flat.report.flipped_triangles = repaired.flipped;
            flat.report.open_edges = repaired.open_edges;
            (flat.caps, flat.closed) = (repaired.caps, repaired.closed);
        }
        flat.report.skipped_triangles = flat.report.triangles - flat.surface.len() as u64;
        Ok(flat)
    }

    /// The tight box around the triangles that were kept.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What it was prepared for.
    pub fn needs(&self) -> Needs {
        self.needs
    }

    /// What was found.
    pub fn report(&self) -> MeshReport {
        self.report
    }

    /// Vertices are numbered in order of first use, which drops unused ones and suits GPU caches.
    fn append(&mut self, mesh: &Mesh, instance: &Instance, world: &mut Vec<DVec3>) {
        let transform = instance.transform;
        if !transform.translation.as_vec3().is_finite() {
            return;
        }
        let matrix = (transform.matrix3 != DMat3::IDENTITY).then_some(transform.matrix3);
        let turned = |index: u32| {
            let position = mesh.positions[index as usize].as_dvec3();
            matrix.map_or(position, |matrix| matrix * position)
        };
        let mirrored = transform.matrix3.determinant() < 0.0;
        let (mut numbers, first) = (Numbers::new(mesh.positions.len()), world.len() as u32);
        for &[a, b, c] in &mesh.triangles {
            let [b, c] = if mirrored { [c, b] } else { [b, c] };
            if has_area([turned(a), turned(b), turned(c)]) {
                self.surface.push(numbers.of([a, b, c]).map(|number| first + number));
            }
        }
        world.extend(numbers.used().iter().map(|&index| turned(index) + transform.translation));
        if self.needs.attributes {
            self.looks.extend(numbers.used().iter().map(|&index| VertexLook {
                color: mesh.colors.get(index as usize).copied().unwrap_or(Vec4::ONE),
                uv: mesh.uvs.get(index as usize).copied().unwrap_or(Vec2::ZERO),
                material: instance.material as u32,
                padding: 0,
            }));
        }
    }
}

fn validate(scene: &Scene) -> Result<(), VoxelError> {
    scene.meshes.iter().try_for_each(Mesh::validate)?;
    if let Some(index) = scene.dangling_instance() {
        return Err(VoxelError::Instance(index));
    }
    match scene.triangle_count() {
        count if count > MAX_TRIANGLES => Err(VoxelError::TooManyTriangles(count)),
        _ => Ok(()),
    }
}

/// Instances let a small file stand for gigabytes, and a process that is refused memory part of the
/// way would abort. So this asks for about all that preparing and uploading take, and gives it back.
fn check_room(scene: &Scene, needs: Needs) -> Result<(), VoxelError> {
    /// Below this many bytes a process that is refused has other troubles.
    const SMALL: u64 = 64 << 20;
    let triangle_bytes = if needs.inside { 96 } else { 40 };
    let vertex_bytes = if needs.attributes { 208 } else { 72 };
    let bytes = |instance: &Instance| {
        let Mesh { positions, triangles, .. } = &scene.meshes[instance.mesh];
        let vertices = positions.len().min(3 * triangles.len());
        triangle_bytes * triangles.len() as u64 + vertex_bytes * vertices as u64
    };
    let (what, needed) =
        ("the triangles, in main memory,", scene.instances.iter().map(bytes).sum::<u64>());
    let mut room = Vec::<u8>::new();
    if needed > SMALL && room.try_reserve_exact(needed.try_into().unwrap_or(usize::MAX)).is_err() {
        return Err(VoxelError::Allocation { what, needed });
    }
    // Or the optimiser would drop the allocation.
    std::hint::black_box(room);
    Ok(())
}

/// False if a corner is not finite, or the three are in line but for an `f32`'s rounding.
fn has_area([a, b, c]: [DVec3; 3]) -> bool {
    /// Far from the origin rounding is coarse. A triangle this stout is kept even there.
    const STOUT: f64 = 1e-4;
    let farthest = a.abs().max(b.abs()).max(c.abs()).max_element();
    let base = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    let least_height = (farthest * f64::from(f32::EPSILON)).powi(2).min(STOUT * STOUT * base);
    farthest < f32::MAX.into() && (b - a).cross(c - a).length_squared() > least_height * base
}

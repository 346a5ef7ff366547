//! A scene flattened to one list of usable triangles.

use std::sync::OnceLock;

use glam::{DMat3, DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use voxlight_scene::{Bounds, GridLayout, Instance, Material, Mesh, Scene, triangle_area};

use super::VertexLook;
use super::boundary::{Boundary, Solid};
use super::numbers::Numbers;
use super::repair::{Face, Winding, repair};
use super::tree::{Tree, TreeTriangle};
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

/// What a distance means. By default it is to the boundary of the solid, and negative inside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Field {
    /// Nothing is inside, and every triangle is measured to.
    pub unsigned: bool,
    /// Each face becomes a wall of this thickness, half on each side. Closed parts stay solid, and
    /// open ones enclose nothing. In the mesh's units.
    pub thickness: f64,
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
    pub(crate) anchor: DVec3,
    pub(super) positions: Vec<Vec3>,
    /// One for each position, or none. Its material indexes `materials`.
    pub(super) looks: Vec<VertexLook>,
    pub(super) materials: Vec<Material>,
    pub(super) surface: Vec<[u32; 3]>,
    /// Triangles that close holes. They bound the inside, but are no part of the surface.
    pub(super) caps: Vec<[u32; 3]>,
    /// For the surface and then the caps, each one's number in the scene. Only with a field.
    sources: Vec<u32>,
    pub(crate) winding: Winding,
    pub(super) needs: Needs,
    field: Option<Field>,
    /// Faces that are closer than this touch, but for rounding.
    tolerance: f64,
    boundary: OnceLock<Boundary>,
    bounds: Bounds,
    report: MeshReport,
}

impl Triangles {
    /// Flattens `scene`. Unusable triangles are counted and left out, of the bounds too.
    pub fn new(scene: &Scene, needs: Needs) -> Result<Self, VoxelError> {
        Self::near(scene, needs, None)
    }

    /// As [`Self::new`], for grids that cover only `focus`. However wide the scene, what is there
    /// keeps its precision.
    pub fn near(scene: &Scene, needs: Needs, focus: Option<Bounds>) -> Result<Self, VoxelError> {
        Self::flatten(scene, needs, needs.inside.then(Field::default), focus)
    }

    /// As [`Self::near`], for distances of the kind that `field` says.
    pub fn for_field(
        scene: &Scene,
        field: Field,
        focus: Option<Bounds>,
    ) -> Result<Self, VoxelError> {
        if !(0.0..=f32::MAX.into()).contains(&field.thickness) {
            return Err(VoxelError::Invalid("the thickness must be finite and not negative"));
        }
        let needs = Needs { inside: !field.unsigned, attributes: false };
        let triangles = Self::flatten(scene, needs, Some(field), focus)?;
        triangles.boundary();
        Ok(triangles)
    }

    fn flatten(
        scene: &Scene,
        needs: Needs,
        field: Option<Field>,
        focus: Option<Bounds>,
    ) -> Result<Self, VoxelError> {
        validate(scene)?;
        check_room(scene, needs)?;
        let mut flat = Self {
            anchor: DVec3::ZERO,
            positions: Vec::new(),
            looks: Vec::new(),
            materials: if needs.attributes { scene.materials.clone() } else { Vec::new() },
            surface: Vec::with_capacity(scene.triangle_count() as usize),
            caps: Vec::new(),
            sources: Vec::new(),
            winding: Winding::default(),
            needs,
            field,
            tolerance: 0.0,
            boundary: OnceLock::new(),
            bounds: Bounds::EMPTY,
            report: MeshReport::default(),
        };
        let mut world = Vec::new();
        for (index, instance) in scene.instances.iter().enumerate() {
            let mesh = scene.posed_mesh(index);
            flat.append(&mesh, instance, &mut world);
            flat.report.triangles += mesh.triangles.len() as u64;
        }
        flat.bounds = Bounds::around(world.iter().copied());
        if !flat.bounds.is_empty() {
            flat.set_anchor(focus);
        }
        flat.positions = world.into_iter().map(|point| (point - flat.anchor).as_vec3()).collect();
        if needs.inside {
            flat.repair();
        }
        flat.report.skipped_triangles = flat.report.triangles - flat.surface.len() as u64;
        Ok(flat)
    }

    fn set_anchor(&mut self, focus: Option<Bounds>) {
        /// A focus that is this many times smaller than the mesh has an anchor of its own.
        const SMALL: f64 = 64.0;
        /// A few roundings of an `f32`, or one of six decimals.
        const ROUNDING: f64 = 1e-6;
        let size = |bounds: Bounds| bounds.size().max_element();
        let focus = focus.filter(|&it| !it.is_empty() && SMALL * size(it) < size(self.bounds));
        let nearest = |focus: Bounds| focus.centre().clamp(self.bounds.min, self.bounds.max);
        self.anchor = focus.map_or(self.bounds.centre(), nearest);
        // The file's own coordinates were rounded too, unless it is far enough to have an origin.
        let size = focus.map_or(size(self.bounds), |focus| SMALL * size(focus));
        self.tolerance = ROUNDING * (size / 2.0 + self.anchor.abs().max_element().min(8.0 * size));
    }

    fn repair(&mut self) {
        let faces = std::mem::take(&mut self.surface).into_iter().zip(self.sources.drain(..));
        let faces = faces.map(|(corners, source)| Face { corners, source }).collect();
        let has_walls = self.field.is_some_and(|field| field.thickness > 0.0);
        let repaired = repair(&mut self.positions, faces, has_walls);
        self.sources.extend(repaired.surface.iter().chain(&repaired.caps).map(|face| face.source));
        [self.surface, self.caps] = [repaired.surface, repaired.caps]
            .map(|faces| faces.into_iter().map(|face| face.corners).collect());
        self.winding = repaired.winding;
        self.report.flipped_triangles = repaired.flipped;
        self.report.open_edges = repaired.open_edges;
    }

    /// The tight box around the triangles that were kept, with any thickness.
    pub fn bounds(&self) -> Bounds {
        let grown = self.field.map_or(0.0, |field| field.thickness / 2.0);
        Bounds { min: self.bounds.min - grown, max: self.bounds.max + grown }
    }

    /// What its distances mean, if it was prepared for any.
    pub fn field(&self) -> Option<Field> {
        self.field
    }

    /// What may make a result differ from what was wanted, a line each.
    pub fn warnings(&self) -> Vec<String> {
        let (mut warnings, edges) = (Vec::new(), self.report.open_edges);
        if edges > 0 && self.field.is_some_and(|field| field.thickness == 0.0) {
            warnings.push(format!(
                "the mesh is open along {edges} edges, so its inside is an estimate"
            ));
        }
        if self.boundary.get().is_some_and(|boundary| boundary.is_uncut) {
            warnings
                .push("too many faces cross each other, so buried ones are measured to too".into());
        }
        warnings
    }

    /// About how many voxel faces of `layout` would cover the faces that distance is measured to.
    pub fn area_in(&self, layout: GridLayout) -> Result<f64, VoxelError> {
        self.measured()?;
        let Bounds { min, max } = layout.bounds();
        let area = |triangle: &[u32; 3]| {
            let corners @ [a, b, c] = triangle.map(|it| self.anchor + self.position(it).as_dvec3());
            let within = a.max(b).max(c).min(max) - a.min(b).min(c).max(min);
            let most = within.dot(within.yzx()) * f64::from(within.min_element() >= 0.0);
            triangle_area(corners).min(most)
        };
        Ok(self.boundary().triangles.iter().map(area).sum::<f64>() / layout.voxel_size.powi(2))
    }

    /// A warning if a field with so few voxels `inside` has lost most of the shape.
    pub fn thinness_warning(&self, layout: GridLayout, inside: u64) -> Option<String> {
        let field = self.field.filter(|field| !field.unsigned || field.thickness > 0.0)?;
        let (inside, voxels) = (inside as f64, layout.dims.as_dvec3().element_product());
        // A plate half a voxel thick has a voxel inside for every four of its faces.
        let is_thin = inside < voxels / 100.0 && inside < self.area_in(layout).ok()? / 4.0;
        let remedy = if field.thickness > 0.0 { "a greater" } else { "a" };
        is_thin.then(|| {
            format!(
                "only {inside} voxels are inside, as the shape is open or thinner than a voxel; \
                 give it {remedy} thickness, or ask for unsigned distance"
            )
        })
    }

    /// The field, if there is one and something to measure to.
    pub(crate) fn measured(&self) -> Result<Field, VoxelError> {
        let field = self.field.ok_or(VoxelError::NotPrepared("inside"))?;
        if self.boundary().triangles.is_empty() { Err(VoxelError::NoTriangles) } else { Ok(field) }
    }

    /// One of the surface's triangles or, after those, of the caps.
    fn triangle(&self, index: usize) -> [u32; 3] {
        *self.surface.get(index).unwrap_or_else(|| &self.caps[index - self.surface.len()])
    }

    /// The surface's triangles and then the caps, with their indices as ids.
    pub(crate) fn tree_triangle(&self, index: u32) -> TreeTriangle {
        TreeTriangle::new(
            index,
            self.triangle(index as usize).map(|it| self.positions[it as usize]),
        )
    }

    /// The indices of the triangles that wind round the inside.
    pub(crate) fn winding_triangles(&self) -> std::ops::Range<usize> {
        let end = self.surface.len() + self.caps.len();
        if self.needs.inside { self.winding.sheets..end } else { end..end }
    }

    /// A vertex of the [`Self::boundary`].
    pub(crate) fn position(&self, vertex: u32) -> Vec3 {
        let beyond = || &self.boundary().positions[vertex as usize - self.positions.len()];
        *self.positions.get(vertex as usize).unwrap_or_else(beyond)
    }

    /// It is found at the first call. There has to be a field.
    pub(crate) fn boundary(&self) -> &Boundary {
        if let Some(boundary) = self.boundary.get() {
            return boundary;
        }
        // Not within `get_or_init`: a thread that waits for others' work may be handed this again.
        let boundary = self.find_boundary();
        self.boundary.get_or_init(|| boundary)
    }

    fn find_boundary(&self) -> Boundary {
        let (winding, tolerance, first_cap) = (self.winding, self.tolerance, self.surface.len());
        let all_faces = |is_uncut| Boundary {
            positions: Vec::new(),
            triangles: self.surface.clone(),
            sources: self.sources[..first_cap].to_vec(),
            is_uncut,
        };
        if self.winding_triangles().is_empty() {
            return all_faces(false);
        }
        let tree = Tree::new(self.sources.len(), |index| self.tree_triangle(index));
        let Some(bare) = (Solid { tree: &tree, first_cap, winding, tolerance }).bare() else {
            return all_faces(true);
        };
        let mut boundary = Boundary::default();
        for (index, _) in bare.whole.iter().enumerate().filter(|(_, is_bare)| **is_bare) {
            boundary.triangles.push(self.triangle(index));
            boundary.sources.push(self.sources[index]);
        }
        for (index, polygon) in bare.pieces {
            let hub = (self.positions.len() + boundary.positions.len()) as u32;
            boundary.positions.extend(polygon.iter().map(|corner| corner.as_vec3()));
            let fan = (2..polygon.len() as u32).map(|last| [hub, hub + last - 1, hub + last]);
            boundary.triangles.extend(fan);
            boundary.sources.resize(boundary.triangles.len(), self.sources[index as usize]);
        }
        boundary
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
        for (&[a, b, c], source) in mesh.triangles.iter().zip(self.report.triangles as u32..) {
            let [b, c] = if mirrored { [c, b] } else { [b, c] };
            if has_area([turned(a), turned(b), turned(c)]) {
                self.surface.push(numbers.of([a, b, c]).map(|number| first + number));
                self.sources.extend(self.field.map(|_| source));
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
    let triangle_bytes = if needs.inside { 128 } else { 40 };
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

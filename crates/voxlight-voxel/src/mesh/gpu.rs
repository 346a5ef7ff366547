//! Triangles in GPU memory.

use bytemuck::Zeroable;
use glam::{DVec3, Vec2, Vec4};
use voxlight_plan::{Binding, Buffer, Capabilities, Plan, shared_struct};
use voxlight_scene::{Bounds, GridLayout};

use super::numbers::Numbers;
use super::stretch::{STRETCH_TRIANGLES, Stretch, width};
use super::{Field, Needs, Triangles, Winding};
use crate::VoxelError;
use crate::pool::Atlas;
use crate::search::Forest;

/// Keeps each buffer of a batch within 128 MiB.
const BATCH_TRIANGLES: usize = 1 << 20;
/// A triangle's three vertex numbers share 64 bits, which one load fetches.
const INDEX_BITS: u32 = 21;
/// Triangles measured to find a batch's typical size.
const SIZE_SAMPLES: usize = 255;
/// Texels in the atlas, at which it takes two thirds of 128 MiB with its mips.
const ATLAS_TEXELS: usize = 16 << 20;

shared_struct! {
    pub(crate) struct VertexLook {
        pub color: Vec4,
        pub uv: Vec2,
        pub material: u32,
        pub padding: u32,
    }
}

/// Triangles with their own vertices: what one dispatch walks.
#[derive(Debug)]
pub(crate) struct Batch {
    pub positions: Buffer,
    pub indices: Buffer,
    pub looks: Option<Buffer>,
    /// Triangles of the surface, which come first, and those with the caps too.
    pub surface: u32,
    pub capped: u32,
    /// The first so many triangles do not wind round the inside.
    pub sheets: u32,
    /// Vertices of the surface, which come first too.
    pub surface_vertices: u32,
    /// The median and the greatest of the triangles' widths.
    pub typical_width: f32,
    pub greatest_width: f32,
    pub stretches: Vec<Stretch>,
}

impl Batch {
    /// Only kernels for attributes use the looks.
    pub fn bindings(&self) -> [Binding; 3] {
        let looks = self.looks.unwrap_or(self.positions);
        [
            ("positions", self.positions.into()),
            ("indices", self.indices.into()),
            ("looks", looks.into()),
        ]
    }
}

/// A mesh in GPU memory, ready for any number of grids.
#[derive(Debug)]
pub struct GpuMesh {
    pub(crate) batches: Vec<Batch>,
    /// What distance is measured to, for the voxels near it and for points anywhere.
    pub(crate) boundary: Vec<Batch>,
    pub(crate) forest: Option<Forest>,
    pub(crate) atlas: Option<Buffer>,
    pub(crate) anchor: DVec3,
    pub(crate) bounds: Bounds,
    pub(crate) winding: Winding,
    pub(crate) needs: Needs,
    field: Result<Field, VoxelError>,
}

impl GpuMesh {
    /// Uploads `triangles`, for all that they were prepared for.
    pub fn new(
        plan: &mut Plan,
        capabilities: Capabilities,
        triangles: &Triangles,
    ) -> Result<Self, VoxelError> {
        let mut mesh = Self::for_band(plan, capabilities, triangles)?;
        mesh.forest = mesh.field.is_ok().then(|| Forest::of_boundary(plan, triangles));
        Ok(mesh)
    }

    /// As [`Self::new`], but quicker, and of no use for dense distances or edits.
    pub fn for_band(
        plan: &mut Plan,
        capabilities: Capabilities,
        triangles: &Triangles,
    ) -> Result<Self, VoxelError> {
        let mut mesh = Self::for_voxels(plan, capabilities, triangles)?;
        mesh.field = triangles.measured();
        if mesh.field.is_ok() {
            let boundary = triangles.boundary();
            let vertices = triangles.positions.len() + boundary.positions.len();
            let lists = Lists { triangles, surface: &boundary.triangles, caps: &[], sheets: 0 };
            mesh.boundary = lists.upload(plan, vertices, None);
        }
        Ok(mesh)
    }

    /// As [`Self::new`], but much quicker for a solid, and of no use for any distance.
    pub fn for_voxels(
        plan: &mut Plan,
        capabilities: Capabilities,
        triangles: &Triangles,
    ) -> Result<Self, VoxelError> {
        let Triangles { surface, caps, positions, winding, .. } = triangles;
        let textured = triangles.needs.attributes;
        let atlas = textured.then(|| upload_atlas(plan, capabilities, triangles)).transpose()?;
        let addresses = atlas.as_ref().map(|(_, addresses)| addresses.as_slice());
        let lists = Lists { triangles, surface, caps, sheets: winding.sheets };
        Ok(Self {
            batches: lists.upload(plan, positions.len(), addresses),
            boundary: Vec::new(),
            forest: None,
            atlas: atlas.map(|(buffer, _)| buffer),
            anchor: triangles.anchor,
            bounds: triangles.bounds(),
            winding: *winding,
            needs: triangles.needs,
            field: Err(VoxelError::Invalid("the mesh was uploaded only for voxels")),
        })
    }

    /// The tight box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What its distances mean, if they can be measured.
    pub(crate) fn field(&self) -> Result<Field, VoxelError> {
        self.field.clone()
    }

    /// Refuses a grid in which single precision has blurred the mesh.
    pub(crate) fn check_precision(&self, layout: GridLayout) -> Result<(), VoxelError> {
        let grid = layout.bounds();
        let (min, max) = (grid.min.max(self.bounds.min), grid.max.min(self.bounds.max));
        let from_anchor = (min - self.anchor).max(self.anchor - max).max_element();
        let is_blurred = from_anchor * f64::from(f32::EPSILON) > layout.voxel_size / 4.0;
        if is_blurred && !(Bounds { min, max }).is_empty() {
            let advice =
                "voxels this small need triangles that `Triangles::near` prepared for them";
            return Err(VoxelError::Invalid(advice));
        }
        Ok(())
    }

    /// Releases its buffers.
    pub fn free(self, plan: &mut Plan) {
        let batches = self.batches.iter().chain(&self.boundary);
        let buffers = batches.flat_map(|b| [Some(b.positions), Some(b.indices), b.looks]);
        buffers.chain([self.atlas]).flatten().for_each(|buffer| plan.free(buffer));
        self.forest.into_iter().for_each(|forest| forest.free(plan));
    }
}

/// Triangles to upload, of which the first `sheets` do not wind.
struct Lists<'a> {
    triangles: &'a Triangles,
    surface: &'a [[u32; 3]],
    caps: &'a [[u32; 3]],
    sheets: usize,
}

impl Lists<'_> {
    fn upload(&self, plan: &mut Plan, vertices: usize, addresses: Option<&[u32]>) -> Vec<Batch> {
        let (mut numbers, mut batches, mut start) = (Numbers::new(vertices), Vec::new(), 0);
        while start < self.surface.len() + self.caps.len() {
            let batch = upload_batch(plan, self, start, addresses, &mut numbers);
            start += batch.capped as usize;
            batches.push(batch);
        }
        batches
    }
}

/// The atlas, and each material's address in it.
fn upload_atlas(
    plan: &mut Plan,
    capabilities: Capabilities,
    triangles: &Triangles,
) -> Result<(Buffer, Vec<u32>), VoxelError> {
    let textures = triangles.materials.iter().filter(|m| m.base_color_texture.is_some()).count();
    let max_side = (ATLAS_TEXELS / textures.max(2)).isqrt() as u32;
    let mut atlas = Atlas::new(plan, capabilities, 1 << max_side.max(1).ilog2());
    let added = triangles.materials.iter().map(|material| {
        let albedo_only = voxlight_scene::Material { emission_texture: None, ..material.clone() };
        atlas.add(plan, &albedo_only).map(|added| added.address())
    });
    let addresses = added.collect::<Result<_, _>>().inspect_err(|_| plan.free(atlas.buffer()))?;
    Ok((atlas.buffer(), addresses))
}

/// `numbers` is working memory, which is empty before and after.
fn upload_batch(
    plan: &mut Plan,
    &Lists { triangles, surface, caps, sheets }: &Lists<'_>,
    start: usize,
    addresses: Option<&[u32]>,
    numbers: &mut Numbers,
) -> Batch {
    let members = surface.iter().chain(caps).skip(start).take(BATCH_TRIANGLES);
    let surface = surface.len().saturating_sub(start);
    let (mut indices, mut surface_vertices) = (Vec::with_capacity(members.size_hint().0), 0);
    for &triangle in members {
        if numbers.used().len() + 3 > 1 << INDEX_BITS {
            break;
        }
        let [a, b, c] = numbers.of(triangle).map(u64::from);
        indices.push(a | b << INDEX_BITS | c << (2 * INDEX_BITS));
        if indices.len() <= surface {
            surface_vertices = numbers.used().len() as u32;
        }
    }

    let vertices = numbers.used();
    let position = |&i: &u32| triangles.position(i).extend(0.0);
    let positions: Vec<_> = vertices.iter().map(position).collect();
    let looks = addresses.map(|addresses| {
        // The middles of caps have no look.
        let look =
            |&i: &u32| triangles.looks.get(i as usize).copied().unwrap_or(VertexLook::zeroed());
        let addressed =
            |look: VertexLook| VertexLook { material: addresses[look.material as usize], ..look };
        let looks: Vec<_> = vertices.iter().map(look).map(addressed).collect();
        plan.create_buffer_from("vertex looks", &looks)
    });
    numbers.clear();
    let corners = |packed: &u64| {
        let vertex = |nth: u32| (packed >> (nth * INDEX_BITS)) as usize % (1 << INDEX_BITS);
        [0, 1, 2].map(|nth| positions[vertex(nth)].truncate())
    };
    let measure = |stretch: &[u64]| Stretch::measure(stretch.iter().map(corners));
    let stretches: Vec<_> = indices.chunks(STRETCH_TRIANGLES).map(measure).collect();
    let samples = indices.iter().step_by(indices.len().div_ceil(SIZE_SAMPLES));
    let mut widths: Vec<_> = samples.map(corners).map(width).collect();
    widths.sort_by(f32::total_cmp);
    Batch {
        positions: plan.create_buffer_from("positions", &positions),
        indices: plan.create_buffer_from("indices", &indices),
        looks,
        surface: surface.min(indices.len()) as u32,
        surface_vertices,
        sheets: sheets.saturating_sub(start).min(indices.len()) as u32,
        capped: indices.len() as u32,
        typical_width: widths[widths.len() / 2],
        greatest_width: stretches.iter().map(|stretch| stretch.greatest_width).fold(0.0, f32::max),
        stretches,
    }
}

//! Keeps each texture as fine as its instances need it, and finds where emission maps glow.

use std::collections::btree_map::Entry;

use voxlight_plan::{Plan, Texture};
use voxlight_scene::Mesh;
use voxlight_voxel::pool::{Atlas, AtlasMaterial, Patches, TextureSlot};

use super::{Content, InstanceId, MaterialId, MeshId};
use crate::error::{Error, Item};

/// A texel spans at most this much of a surface: half of a cell at the default settings,
const TEXEL_METRES: f64 = 1.0 / 16.0;
/// and this share of its instance's diagonal.
const TEXEL_SHARE: f64 = 1.0 / 32.0;
/// Cutting patches is too slow for every frame. A map that has changed this often, such as one that
/// scrolls, gets no more.
const MOST_LAYOUTS: u32 = 8;

/// What patches are cut from, or `None` if a mesh has no texture coordinates.
pub(super) fn layout(mesh: &Mesh) -> Option<Mesh> {
    (!mesh.uv_set(true).is_empty()).then(|| Mesh {
        positions: mesh.positions.clone(),
        uvs: mesh.uvs.clone(),
        second_uvs: mesh.second_uvs.clone(),
        triangles: mesh.triangles.clone(),
        ..Mesh::default()
    })
}

impl Content {
    pub fn copy_texture(
        &mut self,
        plan: &mut Plan,
        id: MaterialId,
        slot: TextureSlot,
        source: Texture,
    ) -> Result<(), Error> {
        plan.pass("gi.scene");
        self.restyle(id, |atlas, pooled| Ok(atlas.copy_texture(plan, pooled, slot, source)?))?;
        self.note_material(id);
        let mut variants = self.materials[id].variants.clone().into_keys();
        variants.try_for_each(|variant| self.copy_texture(plan, variant, slot, source))
    }

    /// Changes a material in the atlas, and drops the patches that this outdates.
    pub(super) fn restyle(
        &mut self,
        id: MaterialId,
        change: impl FnOnce(&mut Atlas, &mut AtlasMaterial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let entry = self.materials.get_mut(id).ok_or(Error::Removed(Item::Material))?;
        let before = entry.pooled.emission_layout();
        change(&mut self.atlas, &mut entry.pooled)?;
        if before != entry.pooled.emission_layout() && entry.layouts <= MOST_LAYOUTS {
            entry.layouts += 1;
            for instance in entry.instances.clone() {
                self.measure_again(instance);
            }
            self.drop_patches(|(_, material)| material == id);
        }
        Ok(())
    }

    pub(super) fn drop_patches(&mut self, is_stale: impl Fn((MeshId, MaterialId)) -> bool) {
        let stale = self.patches.extract_if(.., |&pair, _| is_stale(pair));
        stale.for_each(|(_, patches)| self.atlas.remove_patches(patches));
    }

    /// Gives the edited instances' materials the detail that they need.
    pub(super) fn refine_textures(&mut self, plan: &mut Plan) {
        let mut coarse = Vec::new();
        for instance in self.edited.iter().filter_map(|&id| self.instances.get(id)) {
            let mesh = &self.meshes[instance.mesh].pooled;
            if mesh.uv_density == [f32::INFINITY; 2] {
                continue;
            }
            let scale = (instance.placed_area(mesh) / f64::from(mesh.area)).sqrt();
            let texel = (TEXEL_METRES / scale).min(TEXEL_SHARE * mesh.bounds.size().length());
            let wanted = mesh.uv_density.map(|density| (density * texel as f32).recip());
            let entry = &mut self.materials[instance.material];
            if wanted[0] > entry.detail[0] || wanted[1] > entry.detail[1] {
                entry.detail =
                    [0, 1].map(|set| entry.detail[set].max(wanted[set].log2().ceil().exp2()));
                coarse.push(instance.material);
            }
        }
        coarse.sort_unstable();
        coarse.dedup();
        for id in coarse {
            let detail = self.materials[id].detail;
            _ = self.restyle(id, |atlas, pooled| {
                atlas.refine(plan, pooled, detail);
                Ok(())
            });
        }
    }

    /// An instance's patches, which are cut if need be. `None` if it is sampled evenly.
    pub(super) fn cut_patches(&mut self, plan: &mut Plan, id: InstanceId) -> Option<&Patches> {
        let pair = (self.instances[id].mesh, self.instances[id].material);
        let material = Some(&self.materials[pair.1]).filter(|it| it.layouts <= MOST_LAYOUTS)?;
        Some(match self.patches.entry(pair) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.atlas.add_patches(
                plan,
                &material.pooled,
                self.meshes[pair.0].layout.as_ref()?,
            )?),
        })
    }
}

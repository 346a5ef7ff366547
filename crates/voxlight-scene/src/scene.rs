//! A whole scene at one moment.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::DAffine3;

use crate::{Bounds, Camera, Light, Material, Mesh, Pose};

/// A mesh placed in the world with a material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Index into [`Scene::meshes`].
    pub mesh: usize,
    /// Index into [`Scene::materials`].
    pub material: usize,
    /// From the mesh's space to the world's. One that mirrors also reverses the winding.
    pub transform: DAffine3,
}

/// Everything in a scene, with no hierarchy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// Geometry, shared between instances.
    pub meshes: Vec<Mesh>,
    /// Materials, shared between instances.
    pub materials: Vec<Material>,
    /// What is where.
    pub instances: Vec<Instance>,
    /// The pose of each instance that is skinned or morphed, by its index. Its mesh is at rest.
    pub poses: BTreeMap<usize, Pose>,
    /// Punctual lights.
    pub lights: Vec<Light>,
    /// Cameras.
    pub cameras: Vec<Camera>,
}

impl Scene {
    /// Adds a mesh where it is, with a material of its own, and returns the instance's index.
    pub fn add(&mut self, mesh: Mesh, material: Material) -> usize {
        self.instances.push(Instance {
            mesh: self.meshes.len(),
            material: self.materials.len(),
            transform: DAffine3::IDENTITY,
        });
        self.meshes.push(mesh);
        self.materials.push(material);
        self.instances.len() - 1
    }

    /// Adds everything in another scene.
    pub fn append(&mut self, other: Self) {
        let (meshes, materials) = (self.meshes.len(), self.materials.len());
        let first = self.instances.len();
        self.poses.extend(other.poses.into_iter().map(|(index, pose)| (first + index, pose)));
        self.instances.extend(other.instances.into_iter().map(|instance| Instance {
            mesh: instance.mesh + meshes,
            material: instance.material + materials,
            ..instance
        }));
        self.meshes.extend(other.meshes);
        self.materials.extend(other.materials);
        self.lights.extend(other.lights);
        self.cameras.extend(other.cameras);
    }

    /// The first instance that names a mesh or a material that is not here.
    pub fn dangling_instance(&self) -> Option<usize> {
        let (meshes, materials) = (self.meshes.len(), self.materials.len());
        self.instances.iter().position(|i| i.mesh >= meshes || i.material >= materials)
    }

    /// The mesh of the instance at `index`, as [`Mesh::posed`] if it has a pose.
    pub fn posed_mesh(&self, index: usize) -> Cow<'_, Mesh> {
        let mesh = &self.meshes[self.instances[index].mesh];
        self.poses.get(&index).map_or(Cow::Borrowed(mesh), |pose| Cow::Owned(mesh.posed(pose)))
    }

    /// Gives each instance that has a pose a rigid mesh in that pose, and drops the poses.
    pub fn apply_poses(&mut self) {
        let mut users = vec![0; self.meshes.len()];
        self.instances.iter().for_each(|instance| users[instance.mesh] += 1);
        for (index, pose) in std::mem::take(&mut self.poses) {
            let Some(Instance { mesh, .. }) = self.instances.get_mut(index) else { continue };
            let posed = self.meshes[*mesh].posed(&pose);
            users[*mesh] -= 1;
            if users[*mesh] == 0 {
                self.meshes[*mesh] = posed;
            } else {
                *mesh = self.meshes.len();
                self.meshes.push(posed);
            }
        }
    }

    /// The number of triangles, counting each instance.
    pub fn triangle_count(&self) -> u64 {
        self.instances.iter().map(|i| self.meshes[i.mesh].triangles.len() as u64).sum()
    }

    /// A box around every instance. It is not tight around rotated ones.
    pub fn bounds(&self) -> Bounds {
        let meshes: Vec<_> = self.meshes.iter().map(Mesh::bounds).collect();
        let placed = self.instances.iter().enumerate().map(|(index, instance)| {
            let posed = self.poses.contains_key(&index).then(|| self.posed_mesh(index).bounds());
            posed.unwrap_or(meshes[instance.mesh]).transformed(&instance.transform)
        });
        placed.fold(Bounds::EMPTY, Bounds::union)
    }
}

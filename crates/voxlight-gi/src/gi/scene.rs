//! Editing the scene: meshes, materials, instances and lights.

use glam::DAffine3;
use voxlight_plan::Texture;
use voxlight_scene::{Light, Material, Mesh, Pose, Scene};
use voxlight_voxel::pool::{Room, TextureSlot};

use super::Gi;
use crate::baked::Baked;
use crate::{Error, InstanceId, LightId, MaterialId, MeshId, PreparedMesh, SceneIds};

impl Gi {
    /// Adds a scene's meshes, materials, instances and poses, and replaces the lights with its own.
    /// After an error, what was added before it stays.
    pub fn add_scene(&mut self, scene: &Scene) -> Result<SceneIds, Error> {
        self.content.add_scene(&mut self.plan, scene, |_| true)
    }

    /// As [`Self::add_scene`], with `baked` in place of the instances that it was made from. Their
    /// triangles stay off the GPU, and other instances merge over them. It replaces a previous bake.
    pub fn add_baked_scene(&mut self, scene: &Scene, baked: &Baked) -> Result<SceneIds, Error> {
        baked.check_source(scene)?;
        self.set_baked(baked);
        self.content.add_scene(&mut self.plan, scene, |index| {
            baked.instances().binary_search(&(index as u32)).is_err()
        })
    }

    /// Adds baked voxels alone, for a host that does not keep the meshes that they were made from.
    /// Nothing checks that they still match its world. It replaces a previous bake.
    pub fn set_baked(&mut self, baked: &Baked) {
        self.world.set_baked(&mut self.plan, baked);
    }

    /// Copies a mesh to the GPU, with any skin and morph targets.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId, Error> {
        self.add_prepared_mesh(PreparedMesh::new(mesh)?)
    }

    /// As [`Self::add_mesh`], for a host that streams meshes in on other threads.
    pub fn add_prepared_mesh(&mut self, mesh: PreparedMesh) -> Result<MeshId, Error> {
        self.content.add_mesh(&mut self.plan, mesh)
    }

    /// Replaces a mesh in all its instances: for cloth, or for edited terrain. Each keeps its pose
    /// if that suits the new mesh.
    pub fn update_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<(), Error> {
        self.update_prepared_mesh(id, PreparedMesh::new(mesh)?)
    }

    /// As [`Self::update_mesh`].
    pub fn update_prepared_mesh(&mut self, id: MeshId, mesh: PreparedMesh) -> Result<(), Error> {
        self.content.update_mesh(&mut self.plan, id, mesh)
    }

    /// What another thread needs for [`PreparedMesh::stage`].
    pub fn room(&self) -> Room {
        self.content.geometry.room()
    }

    /// Moves the meshes into any larger buffers that staging has made.
    pub fn take_room(&mut self, room: Room) {
        self.content.geometry.take_room(&mut self.plan, room);
    }

    /// Frees a mesh that has no instances.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        self.content.remove_mesh(id)
    }

    /// Resamples a material's albedo, alpha and emission for the voxels. It keeps a share in the
    /// images, and takes as much of their detail as its instances turn out to need.
    pub fn add_material(&mut self, material: &Material) -> Result<MaterialId, Error> {
        self.content.add_material(&mut self.plan, material)
    }

    /// Replaces a material in all its instances.
    pub fn update_material(&mut self, id: MaterialId, material: &Material) -> Result<(), Error> {
        self.content.update_material(&mut self.plan, id, material)
    }

    /// Shows a texture from GPU memory in place of one of a material's images, such as a frame of
    /// video on a screen. Call it whenever that has changed; [`Self::update_material`] ends it.
    ///
    /// `source` is a 2D texture that reads as linear values from 0 to 1, so give sRGB through an sRGB
    /// view. The material's factor multiplies it. It is read when the plan runs.
    pub fn copy_texture(
        &mut self,
        id: MaterialId,
        slot: TextureSlot,
        source: Texture,
    ) -> Result<(), Error> {
        self.content.copy_texture(&mut self.plan, id, slot, source)
    }

    /// Frees a material that has no instances.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<(), Error> {
        self.content.remove_material(id)
    }

    /// Places a mesh in the world. There is no static or dynamic kind: what rests costs nothing.
    pub fn add_instance(
        &mut self,
        mesh: MeshId,
        material: MaterialId,
        transform: DAffine3,
    ) -> Result<InstanceId, Error> {
        self.content.add_instance(&mut self.plan, mesh, material, transform)
    }

    /// Moves an instance. Giving the same transform again costs nothing.
    pub fn set_transform(&mut self, id: InstanceId, transform: DAffine3) -> Result<(), Error> {
        self.content.set_transform(id, transform)
    }

    /// Skins and morphs an instance, on the GPU. Other instances of its mesh keep their own poses.
    /// Giving the same pose again costs only the comparison.
    pub fn set_pose(&mut self, id: InstanceId, pose: &Pose) -> Result<(), Error> {
        self.content.set_pose(&mut self.plan, id, pose)
    }

    /// Takes an instance out of the world.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<(), Error> {
        self.content.remove_instance(&mut self.plan, id)
    }

    /// Does now what the next update would for the instances that have been added or changed. It
    /// spreads the cost for a host that loads a scene over several frames before it lights it.
    pub fn commit_instances(&mut self) {
        if self.content.has_edited_instances() {
            self.plan.pass("gi.scene");
            self.content.commit_instances(&mut self.plan);
        }
    }

    /// Adds a punctual light.
    pub fn add_light(&mut self, light: &Light) -> Result<LightId, Error> {
        self.content.lights.add(light)
    }

    /// Changes a light. Giving the same light again costs nothing.
    pub fn update_light(&mut self, id: LightId, light: &Light) -> Result<(), Error> {
        self.content.lights.update(id, light)
    }

    /// Takes a light out of the world.
    pub fn remove_light(&mut self, id: LightId) -> Result<(), Error> {
        self.content.lights.remove(id)
    }

    /// Replaces all punctual lights, for a host that keeps a list and no identifiers. Keep their
    /// order from frame to frame: each is taken as a change to the light that had its index.
    pub fn set_lights(&mut self, lights: &[Light]) -> Result<(), Error> {
        self.content.lights.replace_all(lights)
    }
}

//! Vectors, matrices and boxes.

use bytemuck::{Pod, Zeroable};
use voxlight::glam::{DAffine3, DVec3, Mat4, UVec3, Vec2, Vec3, Vec4};
use voxlight::scene::Bounds;

/// Two floats.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxVec2 {
    /// Along x.
    pub x: f32,
    /// Along y.
    pub y: f32,
}

/// A direction or a linear colour.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxVec3 {
    /// Along x, or red.
    pub x: f32,
    /// Along y, or green.
    pub y: f32,
    /// Along z, or blue.
    pub z: f32,
}

/// A linear colour with alpha, or a quaternion.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxVec4 {
    /// Along x, or red.
    pub x: f32,
    /// Along y, or green.
    pub y: f32,
    /// Along z, or blue.
    pub z: f32,
    /// The fourth, or alpha.
    pub w: f32,
}

/// A place in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxDVec3 {
    /// Along x.
    pub x: f64,
    /// Along y.
    pub y: f64,
    /// Along z.
    pub z: f64,
}

/// A count or an index on each axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxUVec3 {
    /// Along x.
    pub x: u32,
    /// Along y.
    pub y: u32,
    /// Along z.
    pub z: u32,
}

/// A matrix that multiplies column vectors.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxMat4 {
    /// One column after another.
    pub columns: [f32; 16],
}

/// From an object's space to the world's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxTransform {
    /// Where its x axis goes.
    pub x: VxDVec3,
    /// Where its y axis goes.
    pub y: VxDVec3,
    /// Where its z axis goes.
    pub z: VxDVec3,
    /// Where its origin goes.
    pub translation: VxDVec3,
}

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct VxBounds {
    /// The least corner.
    pub min: VxDVec3,
    /// The greatest corner.
    pub max: VxDVec3,
}

macro_rules! same_bits {
    ($($ours:ty = $theirs:ty),*) => {$(
        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                bytemuck::cast(value)
            }
        }

        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                bytemuck::cast(value)
            }
        }
    )*};
}

same_bits!(
    VxVec2 = Vec2,
    VxVec3 = Vec3,
    VxVec4 = Vec4,
    VxDVec3 = DVec3,
    VxUVec3 = UVec3,
    VxMat4 = Mat4
);

impl From<VxTransform> for DAffine3 {
    fn from(transform: VxTransform) -> Self {
        Self::from_cols_array(&bytemuck::cast(transform))
    }
}

impl From<VxBounds> for Bounds {
    fn from(bounds: VxBounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl From<Bounds> for VxBounds {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

//! Structs that are defined once, in Rust, and declared to WGSL by the linker.

use glam::{IVec2, IVec3, IVec4, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// A Rust type with a WGSL counterpart.
pub trait WgslType {
    /// The type as WGSL spells it.
    fn wgsl() -> String;
}

/// A struct declared with [`shared_struct!`](crate::shared_struct).
pub trait Shared {
    /// Its fields, for [`Module::structs`](crate::Module::structs).
    const LAYOUT: Layout;
}

/// How Rust lays out a shared struct. Back ends check it against WGSL's layout.
#[derive(Debug)]
pub struct Layout {
    /// The name in both languages.
    pub name: &'static str,
    /// Size in bytes.
    pub size: usize,
    /// The fields, in order.
    pub fields: &'static [Field],
}

/// One field of a [`Layout`].
#[derive(Debug)]
pub struct Field {
    /// The name in both languages.
    pub name: &'static str,
    /// Offset in bytes.
    pub offset: usize,
    /// The field's WGSL type.
    pub wgsl: fn() -> String,
}

/// Defines a `repr(C)`, `Pod` struct that WGSL modules can name.
///
/// Order and pad the fields so that WGSL's alignment rules add no gaps: a `Vec3` starts on a
/// multiple of 16 bytes and is best followed by a scalar.
#[macro_export]
macro_rules! shared_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $ty:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, ::bytemuck::Pod, ::bytemuck::Zeroable)]
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $ty),* }

        impl $crate::WgslType for $name {
            fn wgsl() -> String {
                stringify!($name).into()
            }
        }

        impl $crate::Shared for $name {
            const LAYOUT: $crate::Layout = $crate::Layout {
                name: stringify!($name),
                size: size_of::<$name>(),
                fields: &[$($crate::Field {
                    name: stringify!($field),
                    offset: ::std::mem::offset_of!($name, $field),
                    wgsl: <$ty as $crate::WgslType>::wgsl,
                }),*],
            };
        }
    };
}

macro_rules! wgsl_types {
    ($($ty:ty => $wgsl:literal),*) => {
        $(impl WgslType for $ty {
            fn wgsl() -> String {
                $wgsl.into()
            }
        })*
    };
}

wgsl_types!(
    f32 => "f32", Vec2 => "vec2f", Vec3 => "vec3f", Vec4 => "vec4f", Mat4 => "mat4x4f",
    u32 => "u32", UVec2 => "vec2u", UVec3 => "vec3u", UVec4 => "vec4u",
    i32 => "i32", IVec2 => "vec2i", IVec3 => "vec3i", IVec4 => "vec4i"
);

impl<T: WgslType, const N: usize> WgslType for [T; N] {
    fn wgsl() -> String {
        format!("array<{}, {N}>", T::wgsl())
    }
}

//! Reads the page's own objects and arrays where they lie, by name.

use bytemuck::Pod;
use glam::{Affine2, DAffine3, DMat4, DVec3, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::Result;

#[link(wasm_import_module = "value")]
unsafe extern "C" {
    safe fn field(of: Value, name: *const u8, length: usize) -> Value;
    safe fn item(of: Value, index: usize) -> Value;
    /// NaN if it is no number or boolean.
    safe fn number(of: Value) -> f64;
    /// 0 if it is no `bigint`.
    safe fn bigint(of: Value) -> u64;
    safe fn is_text(of: Value, text: *const u8, length: usize) -> bool;
    /// Negative if it is no array.
    safe fn length(of: Value) -> isize;
    /// Writes all its items, converted to the [`Scalar::ARRAY`].
    fn copy(of: Value, array: u32, target: *mut u8);
}

/// A JavaScript value, which lasts until the export returns.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value(u32);

impl Value {
    /// `undefined` or `null`.
    const ABSENT: Self = Self(0);
    /// The object that holds the call's arguments.
    pub const ARGUMENTS: Self = Self(1);

    /// A field, which may be absent only if `T` is an `Option`.
    pub fn get<T: Read>(self, name: &'static str) -> Result<T> {
        let value = field(self, name.as_ptr(), name.len());
        T::read(value).map_err(|error| match value {
            Self::ABSENT => format!("{name} is missing").into(),
            _ => format!("{name}: {error}").into(),
        })
    }

    /// A field, or `default` if it is absent.
    pub fn get_or<T: Read>(self, name: &'static str, default: T) -> Result<T> {
        Ok(self.get::<Option<T>>(name)?.unwrap_or(default))
    }

    /// A flat array of `S` as items of `T`. An absent one is empty.
    pub fn array<S: Scalar, T: Pod>(self, name: &'static str) -> Result<Vec<T>> {
        let array = self.get::<Option<Self>>(name)?;
        let items = array.map_or(Ok(Vec::new()), Self::items::<S, T>);
        items.map_err(|error| format!("{name}: {error}").into())
    }

    /// The choice that this string names.
    pub fn choice<T: Copy>(self, choices: &[(&'static str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| is_text(self, name.as_ptr(), name.len()));
        let names = || choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
        chosen.map(|&(_, it)| it).ok_or_else(|| format!("expected one of {}", names()).into())
    }

    /// The `bigint` that an earlier call returned.
    pub fn key<K: slotmap::Key>(self) -> Result<K> {
        match bigint(self) {
            0 => Err("expected an identifier".into()),
            bits => Ok(slotmap::KeyData::from_ffi(bits).into()),
        }
    }

    fn count(self) -> Result<usize> {
        length(self).try_into().map_err(|_| "expected an array".into())
    }

    fn items<S: Scalar, T: Pod>(self) -> Result<Vec<T>> {
        let (count, width) = (self.count()?, size_of::<T>() / size_of::<S>());
        if count % width != 0 {
            return Err(format!("expected a multiple of {width} numbers").into());
        }
        let mut items = Vec::new();
        items.try_reserve_exact(count / width)?;
        items.resize(count / width, T::zeroed());
        // SAFETY: `items` has room for `count` of `S`, and any bytes are a `T`.
        unsafe { copy(self, S::ARRAY, items.as_mut_ptr().cast()) };
        Ok(items)
    }

    fn fixed<S: Scalar, const N: usize>(self) -> Result<[S; N]> {
        if self.count().ok() != Some(N) {
            return Err(format!("expected {N} numbers").into());
        }
        let mut items = [S::zeroed(); N];
        // SAFETY: there are `N` of them.
        unsafe { copy(self, S::ARRAY, items.as_mut_ptr().cast()) };
        Ok(items)
    }
}

/// What a typed array holds.
pub trait Scalar: Pod {
    /// The index of that array's type in `ARRAYS`, in `core.ts`.
    const ARRAY: u32;
}

macro_rules! scalars {
    ($($scalar:ty = $array:literal),*) => {$(
        impl Scalar for $scalar {
            const ARRAY: u32 = $array;
        }
    )*};
}

scalars!(u8 = 0, u16 = 1, u32 = 2, f32 = 3, f64 = 4);

/// What can be made from a [`Value`].
pub trait Read: Sized {
    fn read(value: Value) -> Result<Self>;
}

/// Implements [`Read`]: `reads! { Type = |value| result; }`.
macro_rules! reads {
    ($($type:ty = |$value:ident| $body:expr;)*) => {$(
        impl $crate::value::Read for $type {
            fn read($value: $crate::value::Value) -> $crate::Result<Self> {
                $body
            }
        }
    )*};
}
pub(crate) use reads;

reads! {
    Value = |value| (value != Value::ABSENT).then_some(value).ok_or("expected a value".into());
    f64 = |value| Some(number(value)).filter(|it| !it.is_nan()).ok_or("expected a number".into());
    f32 = |value| f64::read(value).map(|number| number as f32);
    bool = |value| f64::read(value).map(|number| number != 0.0);
    u32 = |value| match f64::read(value)? {
        number if f64::from(number as u32) == number => Ok(number as u32),
        _ => Err("expected a whole number, not negative".into()),
    };
    UVec2 = |value| Ok(Self::new(value.get("width")?, value.get("height")?));
    Vec2 = |value| value.fixed().map(Self::from_array);
    Vec3 = |value| value.fixed().map(Self::from_array);
    Vec4 = |value| value.fixed().map(Self::from_array);
    DVec3 = |value| value.fixed().map(Self::from_array);
    Mat4 = |value| Ok(Self::from_cols_array(&value.fixed()?));
    Affine2 = |value| Ok(Self::from_mat3(Mat3::from_cols_array(&value.fixed()?)));
    DAffine3 = |value| Ok(Self::from_mat4(DMat4::from_cols_array(&value.fixed()?)));
}

impl<T: Read> Read for Option<T> {
    fn read(value: Value) -> Result<Self> {
        (value != Value::ABSENT).then(|| T::read(value)).transpose()
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: Value) -> Result<Self> {
        (0..value.count()?).map(|index| T::read(item(value, index))).collect()
    }
}

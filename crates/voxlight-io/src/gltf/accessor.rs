//! Typed arrays within buffer views.

use std::borrow::Cow;

use super::buffers::Data;
use super::schema::{self, lookup};
use crate::Cause;
use crate::budget::Budget;
use crate::error::{Locate, fail};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self, Cause> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => fail!(Invalid, "{code} is not a component type"),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 when normalized.
    fn unit(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 | Self::F32 => 1.0,
        }
    }
}

/// `count` elements of `width` components, all known to lie within `bytes`.
pub(super) struct Accessor<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: Component,
    unit: f32,
    width: usize,
    pub count: usize,
}

/// The elements to read, or all of them.
pub(super) type Rows<'a> = Option<&'a [u32]>;

impl<'a> Accessor<'a> {
    pub fn open(data: &'a Data, index: usize) -> Result<Self, Cause> {
        let json = lookup(&data.document.accessors, index, "accessor")?;
        let open = || {
            let mut accessor = Self::describe(json)?;
            if let Some(view) = json.buffer_view {
                accessor.bind(data, view, json.byte_offset)?;
            }
            if json.buffer_view.is_none() || json.sparse.is_some() {
                accessor.make_dense(data, json.sparse.as_ref())?;
            }
            Ok::<_, Cause>(accessor)
        };
        open().within(format_args!("accessor {index}"))
    }

    /// Accessor `index` with other contents: `values` is given the width, and returns `count`
    /// elements that are not yet normalized.
    pub fn from_values(
        data: &Data,
        index: usize,
        count: usize,
        values: impl FnOnce(usize) -> Vec<f32>,
    ) -> Result<Self, Cause> {
        let shape = Self::describe(lookup(&data.document.accessors, index, "accessor")?)?;
        let stride = shape.width * size_of::<f32>();
        data.budget.spend(count, stride)?;
        let mut values = values(shape.width);
        values.resize(count * shape.width, 0.0);
        let bytes = values.into_iter().flat_map(f32::to_le_bytes).collect();
        Ok(Self { bytes, stride, component: Component::F32, count, ..shape })
    }

    /// A tightly packed accessor with no bytes yet.
    fn describe(json: &schema::Accessor) -> Result<Self, Cause> {
        let component = Component::from_code(json.component_type)?;
        let width = match json.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => fail!(Invalid, "the type \"{other}\" does not suit its use"),
        };
        let unit = if json.normalized { component.unit() } else { 1.0 };
        let stride = width * component.size();
        Ok(Self { bytes: Cow::default(), stride, component, unit, width, count: json.count })
    }

    fn bind(&mut self, data: &'a Data, view: usize, offset: usize) -> Result<(), Cause> {
        let (bytes, size) = (data.view(view)?, self.stride);
        self.stride = data.document.buffer_views[view].byte_stride.unwrap_or(0).max(size);
        let last = self.count.saturating_sub(1).saturating_mul(self.stride);
        let length = if self.count == 0 { 0 } else { last.saturating_add(size) };
        let Some(bytes) = bytes.get(offset..offset.saturating_add(length)) else {
            fail!(Invalid, "its {} elements do not fit in buffer view {view}", self.count);
        };
        self.bytes = bytes.into();
        Ok(())
    }

    /// Takes a copy of the bytes, zero where there are none, and applies the sparse changes.
    fn make_dense(&mut self, data: &Data, sparse: Option<&schema::Sparse>) -> Result<(), Cause> {
        data.budget.spend(self.count, self.stride)?;
        let mut bytes = std::mem::take(&mut self.bytes).into_owned();
        bytes.resize(self.count * self.stride, 0);
        if let Some(sparse) = sparse {
            let part = |part: &schema::SparsePart, component: Component, width: usize| {
                let (stride, count) = (width * component.size(), sparse.count);
                let mut accessor =
                    Accessor { bytes: Cow::default(), stride, component, unit: 1.0, width, count };
                accessor.bind(data, part.buffer_view, part.byte_offset).map(|()| accessor)
            };
            let rows =
                part(&sparse.indices, Component::from_code(sparse.indices.component_type)?, 1)?;
            let values = part(&sparse.values, self.component, self.width)?;
            let size = self.width * self.component.size();
            for (row, value) in
                rows.indices(&data.budget)?.iter().zip(values.bytes.chunks(values.stride))
            {
                if *row as usize >= self.count {
                    fail!(Invalid, "sparse index {row} is past its {} elements", self.count);
                }
                bytes[*row as usize * self.stride..][..size].copy_from_slice(&value[..size]);
            }
        }
        self.bytes = bytes.into();
        Ok(())
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The elements as unsigned integers.
    pub fn indices(&self, budget: &Budget) -> Result<Vec<u32>, Cause> {
        budget.spend(self.count, size_of::<u32>())?;
        let elements = self.bytes.chunks(self.stride).take(self.count);
        Ok(match (self.component, self.width) {
            (Component::U8, 1) => elements.map(|e| e[0].into()).collect(),
            (Component::U16, 1) => {
                elements.map(|e| u16::from_le_bytes([e[0], e[1]]).into()).collect()
            }
            (Component::U32, 1) => {
                elements.map(|e| u32::from_le_bytes([e[0], e[1], e[2], e[3]])).collect()
            }
            _ => fail!(Invalid, "indices must be unsigned integer scalars"),
        })
    }

    /// The elements, which must have `N` components. Every row must be below `count`.
    pub fn read<const N: usize, T: From<[f32; N]>>(
        &self,
        rows: Rows,
        budget: &Budget,
    ) -> Result<Vec<T>, Cause> {
        if self.width != N {
            fail!(Invalid, "an accessor has {} components where {N} are needed", self.width);
        }
        budget.spend(rows.map_or(self.count, <[u32]>::len), size_of::<T>())?;
        // Normalized signed integers have two codes for −1.
        let least = if self.unit == 1.0 { f32::MIN } else { -1.0 };
        let scale = |value: f32| (value / self.unit).max(least);
        Ok(match self.component {
            Component::I8 => self.gather(rows, |b| scale(i8::from_le_bytes(b).into())),
            Component::U8 => self.gather(rows, |b| scale(u8::from_le_bytes(b).into())),
            Component::I16 => self.gather(rows, |b| scale(i16::from_le_bytes(b).into())),
            Component::U16 => self.gather(rows, |b| scale(u16::from_le_bytes(b).into())),
            Component::U32 => self.gather(rows, |b| u32::from_le_bytes(b) as f32),
            Component::F32 => self.gather(rows, |b| f32::from_le_bytes(b) / self.unit),
        })
    }

    /// All elements, for data in which one NaN would spoil a whole object.
    pub fn read_finite<const N: usize>(&self, budget: &Budget) -> Result<Vec<[f32; N]>, Cause> {
        let elements: Vec<[f32; N]> = self.read(None, budget)?;
        if !elements.as_flattened().iter().all(|value| value.is_finite()) {
            fail!(Invalid, "it holds a NaN or an infinity");
        }
        Ok(elements)
    }

    fn gather<const N: usize, const SIZE: usize, T: From<[f32; N]>>(
        &self,
        rows: Rows,
        convert: impl Fn([u8; SIZE]) -> f32,
    ) -> Vec<T> {
        let element = |row: usize| {
            let (components, _) = self.bytes[row * self.stride..][..N * SIZE].as_chunks();
            T::from(std::array::from_fn(|i| convert(components[i])))
        };
        match rows {
            Some(rows) => rows.iter().map(|&row| element(row as usize)).collect(),
            None => (0..self.count).map(element).collect(),
        }
    }
}

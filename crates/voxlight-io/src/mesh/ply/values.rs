//! The body of a PLY file as a stream of numbers.

use super::header::Scalar;
use crate::Cause;
use crate::error::fail;
use crate::text::Text;

pub(super) trait Values {
    fn number(&mut self, scalar: Scalar) -> Result<f64, Cause>;
    /// A count or an index.
    fn unsigned(&mut self, scalar: Scalar) -> Result<u32, Cause>;
    fn end_record(&mut self) -> Result<(), Cause>;
    /// Data that is left over means that a count is wrong.
    fn finish(&mut self) -> Result<(), Cause>;
}

#[inline]
pub(super) fn whole(value: f64) -> Result<u32, Cause> {
    if f64::from(value as u32) != value {
        fail!(Invalid, "{value} is not a count or an index");
    }
    Ok(value as u32)
}

impl Values for Text<'_> {
    #[inline]
    fn number(&mut self, _: Scalar) -> Result<f64, Cause> {
        self.seek_word();
        Text::number(self)
    }

    #[inline]
    fn unsigned(&mut self, _: Scalar) -> Result<u32, Cause> {
        self.seek_word();
        Text::unsigned(self)
    }

    #[inline]
    fn end_record(&mut self) -> Result<(), Cause> {
        if self.at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    fn finish(&mut self) -> Result<(), Cause> {
        Text::finish(self)
    }
}

pub(super) struct Binary<'a> {
    pub rest: &'a [u8],
    pub big_endian: bool,
}

impl Binary<'_> {
    /// The next value's bytes, least significant first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let Some((&(mut bytes), rest)) = self.rest.split_first_chunk() else {
            fail!(Invalid, "the file is truncated");
        };
        self.rest = rest;
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl Values for Binary<'_> {
    #[inline]
    fn number(&mut self, scalar: Scalar) -> Result<f64, Cause> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    #[inline]
    fn unsigned(&mut self, scalar: Scalar) -> Result<u32, Cause> {
        whole(self.number(scalar)?)
    }

    fn end_record(&mut self) -> Result<(), Cause> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Cause> {
        if self.rest.iter().any(|&byte| byte > b' ') {
            fail!(Invalid, "there is more data than its header counts");
        }
        Ok(())
    }
}

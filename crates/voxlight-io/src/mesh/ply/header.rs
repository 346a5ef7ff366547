//! The header of a PLY file.

use crate::Cause;
use crate::error::fail;
use crate::text::{Text, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// MeshLab's `comment TextureFile NAME`.
    pub textures: Vec<String>,
}

pub(super) struct Element {
    pub name: String,
    pub count: u32,
    pub properties: Vec<Property>,
}

pub(super) struct Property {
    pub role: Role,
    pub scalar: Scalar,
    /// The type of the count, if it is a list.
    pub list: Option<Scalar>,
}

/// What a property means, with its axis or channel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Position(usize),
    Normal(usize),
    Uv(usize),
    Color(usize),
    Corners,
    /// Strips of triangles, with -1 between them.
    Strips,
    CornerUvs,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Header {
    /// Reads up to the word `end_header`.
    pub fn read(text: &mut Text) -> Result<Self, Cause> {
        text.seek_word();
        if !text.word().eq_ignore_ascii_case(b"ply") {
            fail!(Invalid, "it does not start with \"ply\"");
        }
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        loop {
            text.skip_line();
            if !text.seek_word() {
                return Err(text.expected("\"end_header\""));
            }
            match (text.word(), elements.last_mut(), encoding) {
                (b"format", ..) => encoding = Some(Encoding::named(text.word())?),
                (b"element", ..) => elements.push(Element {
                    name: String::from_utf8_lossy(text.word()).into(),
                    count: text.unsigned()?,
                    properties: Vec::new(),
                }),
                (b"property", Some(element), _) => {
                    element.properties.push(Property::read(text, &element.name)?);
                }
                (b"comment", ..) if text.word().eq_ignore_ascii_case(b"TextureFile") => {
                    textures.push(text.name());
                }
                (b"end_header", _, Some(encoding)) => {
                    return Ok(Self { encoding, elements, textures });
                }
                (b"end_header", ..) => fail!(Invalid, "the header names no format"),
                _ => {}
            }
        }
    }
}

impl Encoding {
    fn named(name: &[u8]) -> Result<Self, Cause> {
        Ok(match name {
            b"ascii" => Self::Text,
            b"binary_little_endian" => Self::LittleEndian,
            b"binary_big_endian" => Self::BigEndian,
            _ => fail!(Invalid, "{} is not a PLY format", quoted(name)),
        })
    }
}

impl Property {
    fn read(text: &mut Text, element: &str) -> Result<Self, Cause> {
        let (list, scalar) = match text.word() {
            b"list" => (Some(Scalar::named(text.word())?), Scalar::named(text.word())?),
            name => (None, Scalar::named(name)?),
        };
        let role = match text.word().to_ascii_lowercase().as_slice() {
            &[axis @ b'x'..=b'z'] => Role::Position((axis - b'x').into()),
            &[b'n', axis @ b'x'..=b'z'] => Role::Normal((axis - b'x').into()),
            b"s" | b"u" | b"texture_u" | b"texture_s" => Role::Uv(0),
            b"t" | b"v" | b"texture_v" | b"texture_t" => Role::Uv(1),
            b"red" | b"r" | b"diffuse_red" => Role::Color(0),
            b"green" | b"g" | b"diffuse_green" => Role::Color(1),
            b"blue" | b"b" | b"diffuse_blue" => Role::Color(2),
            b"alpha" | b"a" => Role::Color(3),
            b"vertex_indices" | b"vertex_index" if element == "tristrips" => Role::Strips,
            b"vertex_indices" | b"vertex_index" => Role::Corners,
            b"texcoord" => Role::CornerUvs,
            _ => Role::Other,
        };
        Ok(Self { role, scalar, list })
    }
}

impl Scalar {
    fn named(name: &[u8]) -> Result<Self, Cause> {
        Ok(match name {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => fail!(Invalid, "{} is not a PLY type", quoted(name)),
        })
    }

    /// The value of a colour channel at full strength.
    pub fn white(self) -> f64 {
        match self {
            Self::F32 | Self::F64 => 1.0,
            Self::U16 => 65535.0,
            _ => 255.0,
        }
    }
}

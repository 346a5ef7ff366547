//! Look-up tables in CPU memory.

/// How a table's numbers are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// 255 steps from 0 to 1.
    Unorm8,
    /// 65,535 steps from 0 to 1.
    Unorm16,
    /// 16-bit floats.
    #[default]
    Half,
    /// 32-bit floats.
    Float,
}

impl Precision {
    /// The steps from 0 to 1 of an integer format; `None` for floats.
    pub fn steps(self) -> Option<f32> {
        match self {
            Self::Unorm8 => Some(u8::MAX.into()),
            Self::Unorm16 => Some(u16::MAX.into()),
            Self::Half | Self::Float => None,
        }
    }
}

/// A square table of linear values, with the words that explain it.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Texels along each side.
    pub side: u32,
    /// What the values have been rounded to.
    pub precision: Precision,
    /// What the texture coordinates u and v stand for.
    pub axes: String,
    /// What each channel in use holds: two to four of them.
    pub channels: Vec<String>,
    /// Whether a picture of it has v = 0 at the bottom, as OpenGL and Unity load pictures.
    pub bottom_up: bool,
    /// u runs fastest, from the row at v = 0.
    pub texels: Vec<[f32; 4]>,
}

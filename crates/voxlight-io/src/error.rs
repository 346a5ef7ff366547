//! What can go wrong with a file.

use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file that could not be read or written. It prints as one line, the path and then the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}", one_line(&format!("{}: {cause}", path.display())))]
pub struct Error {
    /// The file that the caller named.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The data breaks its format's rules.
    #[error("{0}")]
    Invalid(String),
    /// The format, or a feature that the file needs, is not handled.
    #[error("{0}")]
    Unsupported(String),
    /// The data is past a limit of the format or of this library.
    #[error("{0}")]
    TooLarge(String),
    /// A part of the file, or another file that it names, is at fault.
    #[error("{0}: {1}")]
    Within(String, Box<Cause>),
}

/// Names come from files, and may hold line breaks or terminal escapes.
pub(crate) fn one_line(text: &str) -> String {
    text.trim_end().replace(char::is_control, " ")
}

/// Returns early with a formatted [`Cause`] of the named kind.
macro_rules! fail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Cause::$kind(format!($($message)+)))
    };
}
pub(crate) use fail;

/// Says where a failure happened.
pub(crate) trait Locate<T> {
    fn within(self, part: impl std::fmt::Display) -> Result<T, Cause>;
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Cause>> Locate<T> for Result<T, E> {
    fn within(self, part: impl std::fmt::Display) -> Result<T, Cause> {
        self.map_err(|cause| Cause::Within(part.to_string(), Box::new(cause.into())))
    }

    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error { path: path.to_owned(), cause: cause.into() })
    }
}

impl Cause {
    pub(crate) fn invalid(reason: impl ToString) -> Self {
        Self::Invalid(reason.to_string())
    }

    pub(crate) fn is_unsupported(&self) -> bool {
        match self {
            Self::Within(_, cause) => cause.is_unsupported(),
            _ => matches!(self, Self::Unsupported(_)),
        }
    }
}

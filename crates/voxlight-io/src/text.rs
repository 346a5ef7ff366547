//! Splits text formats into lines, words and numbers without copying.

use percent_encoding::{AsciiSet, percent_encode};

use crate::error::{Locate, fail};
use crate::{Cause, input};

/// A position in text. Lines end in LF, CRLF or CR, `#` starts a comment, and a backslash at the
/// end of a line continues it.
pub(crate) struct Text<'a> {
    all: &'a [u8],
    rest: &'a [u8],
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether a word or a number ends where `rest` begins.
fn at_boundary(rest: &[u8]) -> bool {
    matches!(rest, [] | [..=b' ' | b'#', ..] | [b'\\', b'\n' | b'\r', ..])
}

impl<'a> Text<'a> {
    /// Runs `parse` on the text, and adds the line number to a failure.
    pub fn parse<T>(
        bytes: &'a [u8],
        parse: impl FnOnce(&mut Self) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            fail!(Unsupported, "the text is UTF-16; save it as UTF-8");
        }
        let all = input::without_bom(bytes);
        let mut text = Self { all, rest: all };
        parse(&mut text).or_else(|cause| Err(cause).within(format_args!("line {}", text.line())))
    }

    /// The number of the current line, from 1.
    pub fn line(&self) -> usize {
        let before = &self.all[..self.all.len() - self.rest.len()];
        let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
        1 + count(b'\n').max(count(b'\r'))
    }

    /// The bytes after the current line, where a header gives way to binary data.
    pub fn after_line(&mut self) -> &'a [u8] {
        self.skip_line();
        self.rest.strip_prefix(b"\r\n").or(self.rest.get(1..)).unwrap_or_default()
    }

    /// Whether the current line has nothing left but a comment.
    #[inline]
    pub fn at_line_end(&mut self) -> bool {
        loop {
            self.rest = match self.rest {
                [] | [b'\n' | b'\r' | b'#', ..] => return true,
                [..=b' ', rest @ ..] => rest,
                [b'\\', b'\r', b'\n', rest @ ..] | [b'\\', b'\n' | b'\r', rest @ ..] => rest,
                _ => return false,
            };
        }
    }

    /// Moves to the end of the current line.
    #[inline]
    pub fn skip_line(&mut self) {
        let length = self.rest.iter().position(|&byte| is_break(byte));
        self.rest = &self.rest[length.unwrap_or(self.rest.len())..];
    }

    /// Moves to the next word, on this line or a later one, and says whether there is one.
    #[inline]
    pub fn seek_word(&mut self) -> bool {
        while self.at_line_end() {
            self.skip_line();
            let Some(rest) = self.rest.get(1..) else { return false };
            self.rest = rest;
        }
        true
    }

    /// The next word on this line, or nothing.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        self.at_line_end();
        let length = (0..self.rest.len()).find(|&at| at_boundary(&self.rest[at..]));
        let word;
        (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        word
    }

    /// The rest of the line as a name. It may hold spaces, and `#` as in `Material #25`.
    /// Bytes that are not UTF-8 become their percent codes, so that different names stay apart.
    pub fn name(&mut self) -> String {
        let start = self.rest;
        self.skip_line();
        let bytes = &start[..start.len() - self.rest.len()];
        let line = str::from_utf8(bytes)
            .map_or_else(|_| percent_encode(bytes, &AsciiSet::EMPTY).to_string(), String::from);
        line.split(" # ").next().unwrap_or_default().trim().trim_matches('"').to_owned()
    }

    /// Takes `byte` if it comes next, with no space before it.
    #[inline]
    pub fn take(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// The next byte on this line that is not a space.
    pub fn peek(&mut self) -> Option<u8> {
        (!self.at_line_end()).then(|| self.rest[0])
    }

    /// The next word on this line, if it is a number.
    #[inline]
    pub fn try_number(&mut self) -> Option<f64> {
        self.at_line_end();
        let (value, length) = fast_float2::parse_partial(self.rest).ok()?;
        if let [.., b'.'] = self.rest[..length]
            && let [b'#', b'I' | b'Q' | b'S', ..] = self.rest[length..]
        {
            // Microsoft's C library prints NaN as `1.#QNAN` or `1.#IND`.
            self.rest = &self.rest[length + 1..];
            self.word();
            return Some(f64::NAN);
        }
        if at_boundary(&self.rest[length..]) {
            self.rest = &self.rest[length..];
            return Some(value);
        }
        // C lets a NaN have a suffix, as in `-nan(ind)`.
        (value.is_nan() && self.rest[length] == b'(').then(|| {
            self.word();
            value
        })
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, Cause> {
        self.try_number().ok_or_else(|| self.expected("a number"))
    }

    #[inline]
    pub fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Cause> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = self.number()?;
        }
        Ok(values)
    }

    /// Reads the numbers left on this line, at most as many as `values` holds.
    #[inline]
    pub fn remaining_numbers<'v>(&mut self, values: &'v mut [f64]) -> Result<&'v [f64], Cause> {
        let mut count = 0;
        while count < values.len() && !self.at_line_end() {
            values[count] = self.number()?;
            count += 1;
        }
        Ok(&values[..count])
    }

    /// An integer that starts right here. It may be followed by anything.
    #[inline]
    pub fn try_digits(&mut self) -> Option<i64> {
        let (sign, digits) = match self.rest {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
        let (mut value, mut length) = (0i64, 0);
        while let Some(digit @ b'0'..=b'9') = digits.get(length) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            length += 1;
        }
        // Eighteen digits cannot overflow.
        (1..=18).contains(&length).then(|| {
            self.rest = &digits[length..];
            sign * value
        })
    }

    /// The next word on this line as a count or an index.
    #[inline]
    pub fn unsigned(&mut self) -> Result<u32, Cause> {
        self.at_line_end();
        let start = self.rest;
        match self.try_digits().map(u32::try_from) {
            Some(Ok(value)) if at_boundary(self.rest) => Ok(value),
            _ => {
                self.rest = start;
                Err(self.expected("a whole number from 0 to 4294967295"))
            }
        }
    }

    /// Checks that nothing is left after all that a header counted.
    pub fn finish(&mut self) -> Result<(), Cause> {
        if self.seek_word() {
            Err(self.expected("no more data than the header counts"))
        } else {
            Ok(())
        }
    }

    /// The failure of not finding `what` here.
    #[cold]
    pub fn expected(&mut self, what: &str) -> Cause {
        let word = self.word();
        Cause::Invalid(match word {
            [] if self.rest.is_empty() => format!("the file is truncated where {what} should be"),
            [] => format!("the line ends where {what} should be"),
            _ => format!("expected {what}, found {}", quoted(word)),
        })
    }
}

/// The start of a word from a file, for a message.
pub(crate) fn quoted(word: &[u8]) -> String {
    format!("\"{}\"", word[..word.len().min(32)].escape_ascii())
}

//! Reading and checking the values that several subcommands take.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, ensure};
use voxlight::glam::UVec2;

/// A parser for numbers from `least` to `most`.
pub fn within<T>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Copy + Display + FromStr + PartialOrd,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or(format!("expected a number from {least} to {most}"))
    }
}

pub fn finite(text: &str) -> Result<f64, &'static str> {
    within(f64::MIN, f64::MAX)(text).map_err(|_| "expected a number")
}

pub fn length(text: &str) -> Result<f64, &'static str> {
    within(1e-9, 1e9)(text).map_err(|_| "expected a length above zero")
}

pub fn factor(text: &str) -> Result<f32, String> {
    within(1e-6, 1e6)(text)
}

pub fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |side| within(1, u32::MAX)(side).ok();
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(UVec2::from).ok_or("expected a width and a height above zero, such as 1920x1080")
}

/// In upper or lower case.
pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Refuses an output that is the input, under whatever name.
pub fn check_distinct(output: &Path, input: &Path) -> Result<()> {
    let same =
        output.canonicalize().is_ok_and(|it| input.canonicalize().is_ok_and(|own| own == it));
    ensure!(!same, "{}: the output would replace the input", output.display());
    Ok(())
}

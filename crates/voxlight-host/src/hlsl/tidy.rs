//! Small changes to naga's text, whose lines have been trimmed.

use std::collections::HashSet;

/// Drops the structs and constants that nothing after them names.
pub fn without_unused(lines: &[String]) -> String {
    let (mut named, mut kept, mut rest) = (HashSet::new(), Vec::new(), lines);
    while let Some(last) = rest.last() {
        let is_struct = |line: &String| line.starts_with("struct ");
        let start = if last == "};" { rest.iter().rposition(is_struct) } else { None };
        let (before, item) = rest.split_at(start.unwrap_or(rest.len() - 1));
        let declared = match start {
            Some(_) => words(&item[0]).nth(1),
            None => last.strip_prefix("static const ").and_then(|typed| words(typed).nth(1)),
        };
        if declared.is_none_or(|name| named.contains(name)) {
            named.extend(item.iter().flat_map(|line| words(line)));
            kept.extend(item.iter().rev().map(String::as_str));
        }
        rest = before;
    }
    kept.into_iter().rev().flat_map(|line| [line, "\n"]).collect()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// glslang cannot cast 0 to an array, and on some runs fills a matrix that is cast from 0 with
/// infinities. So `(T[n])0;` and `(floatRxC)0;` become lists of zeros.
pub fn spell_out_zeros(line: &str) -> String {
    let matrix = || {
        let (start, shape) = line.strip_suffix(")0;")?.rsplit_once("(float")?;
        let (rows, columns) = shape.split_once('x')?;
        let zeros = vec!["0.0"; rows.parse::<usize>().ok()? * columns.parse::<usize>().ok()?];
        Some(format!("{start}float{shape}({});", zeros.join(", ")))
    };
    let array = || {
        let (start, cast) = line.strip_suffix("])0;")?.rsplit_once('(')?;
        let (item, count) = cast.split_once('[')?;
        let zeros = vec![format!("({item})0"); count.parse().ok()?].join(", ");
        Some(match start {
            "return " => format!("{item} zeros[{count}] = {{ {zeros} }}; return zeros;"),
            _ => format!("{} = {{ {zeros} }};", start.strip_suffix(" = ")?),
        })
    };
    array().or_else(matrix).unwrap_or_else(|| line.into())
}

/// Keeps FXC from unrolling a loop, which takes it up to half a minute a kernel, and from
/// flattening a branch, where it can fail with "internal error: flattened side effect".
pub fn keep_flow(line: String) -> String {
    match line.split_once('(') {
        Some(("while", _)) => format!("[loop] {line}"),
        Some(("if ", _)) => format!("[branch] {line}"),
        _ => line,
    }
}

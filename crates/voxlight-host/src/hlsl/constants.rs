//! Turns loads from a byte address buffer into reads of an `int4` array.

/// Ends the name of a uniform's second copy, from which rows are read by a variable index. Where
/// an index depends on a value in the same array, FXC compares it with every row in turn, which
/// more than doubles the tracing kernels.
pub const INDEXED: &str = "_indexed";

/// Rewrites each `name.Load…(address)` in `source`. naga writes an address as a sum of numbers and
/// of `index*stride` terms, and casts the bits of whatever it loads.
pub fn read_rows(source: &str, name: &str) -> String {
    let load = format!("{name}.Load");
    let (mut result, mut rest) = (String::new(), source);
    while let Some((before, call)) = rest.split_once(&load)
        && let Some((width, address)) = call.split_once('(')
    {
        let (terms, after) = split_sum(address);
        let terms: Vec<_> = terms.into_iter().map(|term| read_rows(term, name)).collect();
        result += before;
        result += &read(name, &terms, width.parse().unwrap_or(1));
        rest = after;
    }
    result + rest
}

/// The terms up to the bracket that closes `text`, and what follows it.
fn split_sum(text: &str) -> (Vec<&str>, &str) {
    let (mut terms, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match (character, depth) {
            ('+' | ')', 0) => {
                terms.push(&text[start..at]);
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            ('(', _) => depth += 1,
            (')', _) => depth -= 1,
            _ => {}
        }
    }
    (terms, &text[start..])
}

/// A vector never straddles two rows, and only a vector's own components have a stride under 16.
fn read(name: &str, terms: &[String], words: usize) -> String {
    let (mut offset, mut row, mut component) = (0, String::new(), None);
    for term in terms {
        let (index, bytes) = term.rsplit_once('*').unwrap_or(("", term));
        match (index, bytes.parse::<usize>().unwrap_or_default()) {
            ("", bytes) => offset += bytes,
            (_, 4) => component = Some(index),
            (_, stride) => row += &format!("+{index}*{}", stride / 16),
        }
    }
    let copy = if row.is_empty() { "" } else { INDEXED };
    let (row, first) = (format!("{name}{copy}[{}{row}]", offset / 16), offset / 4 % 4);
    match component {
        Some(index) => format!("{row}[{first}+{index}]"),
        None if words == 4 => row,
        None => format!("{row}.{}", &"xyzw"[first..first + words]),
    }
}

#[cfg(test)]
mod tests {
    use super::read_rows;

    #[test]
    fn finds_the_row_and_the_components_of_each_load() {
        for (load, read) in [
            ("f(p.Load(20)) + q.Load(4)", "f(p[1].y) + q.Load(4)"),
            ("p.Load2(8+64)", "p[4].zw"),
            ("p.Load3(16+(a + b)*32+48)", "p_indexed[4+(a + b)*2].xyz"),
            ("p.Load(axis*4+0+level*32)", "p_indexed[0+level*2][0+axis]"),
            ("p.Load4(p.Load(4)*16+16)", "p_indexed[1+p[0].y*1]"),
        ] {
            assert_eq!(read_rows(load, "p"), read);
        }
    }
}

//! Shifts by an amount that varies, in a form that FXC cannot simplify.
//!
//! FXC drops an `& 31` from the amount, since Direct3D masks it anyway, and HLSLcc does not put it
//! back. FXC also takes `(x & ((1 << n) - 1)) >> 1` for `n` bits of `x`, where there are `n - 1`.

use super::PREFIX;

/// Each operator, the function that replaces it, and whether that can make a mask.
const OPERATORS: [(&str, &str, bool); 2] =
    [(" << ", "shift_left", true), (" >> ", "shift_right", false)];

/// Each becomes a call, which masks the amount by a subtraction and may add a 0 that FXC cannot prove.
pub fn without_variable_shifts(source: &str) -> String {
    let (mut text, mut functions) = (source.to_owned(), String::new());
    for (operator, name, makes_masks) in OPERATORS {
        let name = format!("{PREFIX}{name}");
        let mut done = 0;
        while let Some(at) = text[done..].find(operator).map(|found| done + found) {
            done = at + 1;
            if is_literal(&text[at + operator.len()..]) {
                continue;
            }
            // naga puts brackets round each operation.
            let Some(start) = enclosing_bracket(&text[..at]) else { continue };
            text.replace_range(at..at + operator.len(), ", ");
            text.insert_str(start, &name);
        }
        if text.contains(&name) {
            functions += &overloads(operator, &name, makes_masks);
        }
    }
    functions + &text
}

fn overloads(operator: &str, name: &str, makes_masks: bool) -> String {
    let of_type = |scalar, n| {
        let zero = if makes_masks { format!(" ^ ({scalar}{n})(low & ~by)") } else { String::new() };
        format!(
            "{scalar}{n} {name}({scalar}{n} x, uint{n} by) {{ uint{n} low = 31u - (~by & 31u); \
             return (x{operator}low){zero}; }}\n"
        )
    };
    ["", "2", "3", "4"].into_iter().flat_map(|n| [of_type("int", n), of_type("uint", n)]).collect()
}

/// Whether the text starts with a number, or a vector of numbers.
fn is_literal(operand: &str) -> bool {
    let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let vector =
        ["(", "uint2(", "uint3(", "uint4("].into_iter().find_map(|it| operand.strip_prefix(it));
    let is_plain = |item: &str| item.trim_end_matches('u').parse::<u32>().is_ok();
    match vector.and_then(|rest| rest.split_once(')')) {
        Some((items, _)) => items.split(", ").all(is_plain),
        None => is_number(operand),
    }
}

/// The last that is not closed.
fn enclosing_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.rfind(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth < 0
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_shifts_by_a_variable_become_calls() {
        let before = "((1u << (f(x) >> (2u + n))) >> 3u) ((v << (4u).xx) >> uint2(1u, n)) (v >> uint2(0u, 8u))";
        let after = "(voxlight_shift_left(1u, voxlight_shift_right(f(x), (2u + n))) >> 3u) \
                     voxlight_shift_right((v << (4u).xx), uint2(1u, n)) (v >> uint2(0u, 8u))";
        assert_eq!(super::without_variable_shifts(before).lines().last(), Some(after));
    }
}

//! For Metal and Vulkan, Unity gives FXC's bytecode to its translator HLSLcc. These changes to
//! naga's trimmed lines keep FXC from emitting what that gets wrong.

use super::PREFIX;

/// HLSLcc ignores the write mask of a bit scan, and in GLSL counts `firstbithigh` from the wrong
/// end. So both scans read the exponent of a float instead.
pub fn without_bit_scans(source: &str) -> String {
    if !source.contains("firstbit") {
        return source.into();
    }
    let (high, low) = (format!("{PREFIX}highest_bit("), format!("{PREFIX}lowest_bit("));
    // With the bit below the highest cleared, rounding to a float cannot carry into the exponent.
    let overloads = ["", "2", "3", "4"].map(|n| {
        format!(
            "uint{n} {high}uint{n} x) {{ return asuint(max((asint(float{n}(x & ~(x >> 1u))) >> 23) - 127, -1)); }}\n\
             uint{n} {high}int{n} x) {{ return {high}asuint(x ^ (x >> 31))); }}\n\
             uint{n} {low}uint{n} x) {{ return {high}x & (~x + 1u)); }}\n\
             uint{n} {low}int{n} x) {{ return {low}asuint(x)); }}\n"
        )
    });
    overloads.concat() + &source.replace("firstbithigh(", &high).replace("firstbitlow(", &low)
}

/// HLSLcc ignores the write mask of a bit reversal and the type of its register, and in Metal shifts
/// it as a signed number. So the bits are swapped by hand.
pub fn without_bit_reversal(source: &str) -> String {
    if !source.contains("reversebits(") {
        return source.into();
    }
    let reverse = format!("{PREFIX}reverse_bits(");
    let swaps = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff)]
        .map(|(by, mask)| {
            format!("x = ((x >> {by}u) & {mask:#x}u) | ((x & {mask:#x}u) << {by}u); ")
        })
        .concat();
    let overloads = ["", "2", "3", "4"].map(|n| {
        format!("uint{n} {reverse}uint{n} x) {{ {swaps}return (x >> 16u) | (x << 16u); }}\n")
    });
    overloads.concat() + &source.replace("reversebits(", &reverse)
}

/// HLSLcc unpacks a vector of half floats one component at a time and in place, so that it may
/// overwrite one before reading it. So the bits are moved by hand, without a denormal on the way.
pub fn without_half_unpacking(source: &str) -> String {
    if !source.contains("f16tof32(") {
        return source.into();
    }
    let unpack = format!("{PREFIX}from_half(");
    format!(
        "float {unpack}uint h) {{ uint m = h & 0x7fffu; \
         uint bits = m < 0x400u ? asuint(float(m) / 16777216.0) : (m << 13u) + (m < 0x7c00u ? 0x38000000u : 0x70000000u); \
         return asfloat(bits | ((h & 0x8000u) << 16u)); }}\n"
    ) + &source.replace("f16tof32(", &unpack)
}

/// Where FXC works out the addresses of several atomics as one vector, HLSLcc takes those in z and
/// w for places in a structured buffer. So each address gets a last addition in a branch of its
/// own. A square is 0, 1 or 4 modulo 8, so the branch is taken and adds 0, which FXC cannot prove.
pub fn with_scalar_address(line: String) -> String {
    let rewritten = || {
        let (result, call) = line.split_once("; ")?;
        let (method, arguments) = call.split_once('(')?;
        let (address, rest) = arguments.split_at(first_comma(arguments)?);
        method.contains(".Interlocked").then(|| {
            format!(
                "{result} = 0; {{ uint _at = {address}; uint _square = countbits(_at) * countbits(_at); \
                 [branch] if ((_square & 7u) != 3u) {method}(_at + (_square & 2u){rest} }}"
            )
        })
    };
    rewritten().unwrap_or(line)
}

/// The first that is in no brackets.
fn first_comma(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    })
}

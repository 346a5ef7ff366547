//! The surface within one cube, for each way that its corners can be inside: Lorensen and Cline 1987,
//! "Marching Cubes".
//!
//! The table is traced, not typed. On each face a line cuts off every run of outside corners, which
//! the two cubes that share the face agree on. Those lines join into loops, and each is filled.

use std::sync::LazyLock;

/// The corner that an edge starts at, with x in the lowest bit, and its axis.
pub(super) type Edge = (u8, u8);

/// Edges that the surface crosses, counter-clockwise from outside.
pub(super) struct Loop {
    pub edges: Vec<Edge>,
    /// Whether a fan from the first would have an edge in a face of the cube, where the next cube
    /// might have the same one. Then the fan is from a vertex in the middle.
    pub needs_middle: bool,
}

/// By a bit for each corner that is inside.
pub(super) static CASES: LazyLock<[Vec<Loop>; 256]> =
    LazyLock::new(|| std::array::from_fn(|inside| loops(inside as u8)));

fn loops(inside: u8) -> Vec<Loop> {
    let is_inside = |corner: u8| inside >> corner & 1 == 1;
    let mut lines = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let [u, v] = [2 - side, 1 + side].map(|turn| 1_u8 << ((axis + turn) % 3));
        let corner = |nth: usize| side << axis | [0, u, u | v, v][nth % 4];
        let edge_after = |nth: usize| {
            let (from, to) = (corner(nth), corner(nth + 1));
            (from & to, (from ^ to).trailing_zeros() as u8)
        };
        for before in (0..4).filter(|&nth| is_inside(corner(nth)) && !is_inside(corner(nth + 1))) {
            let last = (before + 1..).find(|&nth| is_inside(corner(nth + 1)));
            lines.extend(last.map(|last| (edge_after(last), edge_after(before))));
        }
    }
    let mut loops = Vec::new();
    while let Some((first, mut next)) = lines.pop() {
        let mut edges = vec![first];
        while let Some(line) = lines.iter().position(|line| line.0 == next) {
            edges.push(std::mem::replace(&mut next, lines.swap_remove(line).1));
        }
        let count = edges.len();
        let is_hub = |&hub: &usize| {
            (2..count - 1).all(|it| !share_face(edges[hub], edges[(hub + it) % count]))
        };
        let hub = (0..count).find(is_hub);
        edges.rotate_left(hub.unwrap_or(0));
        loops.push(Loop { edges, needs_middle: hub.is_none() });
    }
    loops
}

fn share_face((a, a_axis): Edge, (b, b_axis): Edge) -> bool {
    (0..3).any(|axis| axis != a_axis && axis != b_axis && (a ^ b) >> axis & 1 == 0)
}

// In voxels: the least depth of a centre that is inside, so that its distance is below zero.
const LEAST_DEPTH = 1e-6;

// Gives a voxel's distance its sign. The lowest bits say whether it is inside, and whether one beside
// it is in a closed mesh. With no boundary between them, both are: this one lies in the hairline
// that rounding leaves between parts that touch.
fn signed_gap(gap: f32, inside: u32, beside: u32) -> f32 {
    let is_inside = ((inside | select(0u, beside, gap > 1.01)) & 1u) != 0u;
    return select(gap, -max(gap, LEAST_DEPTH), is_inside);
}

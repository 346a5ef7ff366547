// One-dimensional work, folded into rows of workgroups to pass the limit on one dimension.

import const self::FOLD_WIDTH;

fn folded_group(workgroup: vec3u) -> u32 {
    return workgroup.y * FOLD_WIDTH + workgroup.x;
}

// Indirect arguments for at least `count` workgroups.
fn fold_groups(count: u32) -> vec3u {
    return vec3u(min(count, FOLD_WIDTH), (count + FOLD_WIDTH - 1u) / FOLD_WIDTH, 1u);
}

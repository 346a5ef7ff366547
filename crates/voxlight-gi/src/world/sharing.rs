//! Shares out sites among foci: one for those that are close together, and one each for the rest.

use glam::DVec3;
use voxlight_plan::Plan;
use voxlight_scene::Bounds;

use super::{Focus, Site};
use crate::Settings;

/// Enough for a screen that is split four ways.
const MAX_SITES: usize = 4;
/// A site stays for this many updates after a camera last needed it, so that one which comes and goes,
/// or players who part and meet again, do not have it built over and over.
const LINGERING_FRAMES: u32 = 120;

/// Moves, adds and frees sites so that each of `foci` lies in the finest level of one, which has this
/// `side` and stays within `region`. False if there are too few for that.
pub(super) fn share_out(
    plan: &mut Plan,
    settings: &Settings,
    sites: &mut Vec<Site>,
    foci: &[Focus],
    (side, region): (f64, Bounds),
) -> bool {
    let play = ((region.size() - side) / 2.0).max(DVec3::ZERO);
    let centre = |focus: &Focus| (focus.point - region.centre()).clamp(-play, play);
    let is_near = |a: &Focus, b: &Focus| (centre(a) - centre(b)).abs().max_element() < side / 2.0;
    let (mut leaders, mut are_enough) = ([None::<Focus>; MAX_SITES], true);
    for focus in foci {
        match leaders.iter_mut().find(|leader| leader.is_none_or(|it| is_near(&it, focus))) {
            // What the two agree on, and less of it as they part, or one might be left behind.
            Some(Some(leader)) => {
                let together = 1.0 - (leader.point.distance(focus.point) / (side / 4.0)).min(1.0);
                leader.lead *= together * leader.lead.dot(focus.lead).max(0.0);
            }
            Some(free) => *free = Some(*focus),
            None => are_enough = false,
        }
    }

    sites.iter_mut().for_each(|site| site.idle_frames += 1);
    while let Some((leader, site)) = nearest_pair(&leaders, sites) {
        (sites[site].focus, sites[site].idle_frames) =
            (leaders[leader].take().unwrap_or_default(), 0);
    }
    for focus in leaders.into_iter().flatten() {
        sites.push(Site::new(plan, settings, focus, sites[0].lights.sky().clone()));
    }
    let expired = sites.extract_if(.., |site| site.idle_frames > LINGERING_FRAMES);
    expired.for_each(|site| site.free(plan));
    are_enough
}

/// The indices of the leader and the idle site that are closest together.
fn nearest_pair(leaders: &[Option<Focus>], sites: &[Site]) -> Option<(usize, usize)> {
    let idle = sites.iter().enumerate().filter(|(_, site)| site.idle_frames > 0);
    let pairs = idle.flat_map(|(site, Site { focus, .. })| {
        let waiting = leaders.iter().enumerate().filter_map(|(leader, it)| Some((leader, (*it)?)));
        waiting.map(move |(leader, wanted)| (wanted.point.distance(focus.point), (leader, site)))
    });
    pairs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
}

/// The index of the site that has the most detail at `point`, among those that cameras have.
pub(super) fn nearest_site(sites: &[Site], point: DVec3) -> usize {
    let in_use = sites.iter().enumerate().filter(|(_, site)| site.idle_frames == 0);
    let distances = in_use.map(|(index, site)| (site.focus.point.distance(point), index));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
}

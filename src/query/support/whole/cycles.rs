//! The cycles of a weighted graph, and edges whose removal would leave none.

use std::collections::BTreeMap;

use petgraph::algo::{has_path_connecting, kosaraju_scc};
use petgraph::graphmap::DiGraphMap;

/// Beyond this many edges, it takes too long to check that each break is needed.
const MOST_EDGES_MINIMISED: usize = 5000;

/// Nodes that can all reach each other.
pub struct Tangle {
    /// Sorted.
    pub members: Vec<usize>,
    /// Without these it has no cycle. They are light ones, though not surely the lightest.
    pub breaks: Vec<(usize, usize)>,
}

/// The largest is first.
pub fn tangles(weights: &BTreeMap<(usize, usize), usize>) -> Vec<Tangle> {
    let graph = DiGraphMap::<usize, ()>::from_edges(weights.keys().copied());
    let tangle = |mut members: Vec<usize>| {
        members.sort_unstable();
        let outgoing = members.iter().flat_map(|&from| weights.range((from, 0)..(from + 1, 0)));
        let position = |node| members.binary_search(&node).ok();
        let edges: Vec<_> = outgoing
            .filter_map(|(&(from, to), &weight)| Some((position(from)?, position(to)?, weight)))
            .collect();
        let breaks = breaks(members.len(), edges)
            .into_iter()
            .map(|(from, to)| (members[from], members[to]))
            .collect();
        Tangle { members, breaks }
    };
    let mut tangles: Vec<_> =
        kosaraju_scc(&graph).into_iter().filter(|members| members.len() > 1).map(tangle).collect();
    tangles.sort_by_key(|tangle| (std::cmp::Reverse(tangle.members.len()), tangle.members[0]));
    tangles
}

/// Keeps edges, the heaviest first, unless one closes a cycle. Among equals, those that point from users to the used go first.
fn breaks(count: usize, mut edges: Vec<(usize, usize, usize)>) -> Vec<(usize, usize)> {
    let mut balance = vec![0isize; count];
    for &(from, to, _) in &edges {
        balance[from] += 1;
        balance[to] -= 1;
    }
    let points_back =
        |&(from, to, _): &(usize, usize, usize)| (balance[from], from) < (balance[to], to);
    if edges.len() > MOST_EDGES_MINIMISED {
        return edges.into_iter().filter(points_back).map(|(from, to, _)| (from, to)).collect();
    }
    edges.sort_by_key(|edge| {
        (std::cmp::Reverse(edge.2), points_back(edge), balance[edge.1] - balance[edge.0])
    });
    let mut kept = DiGraphMap::<usize, ()>::new();
    (0..count).for_each(|node| _ = kept.add_node(node));
    let closes_cycle = |&(from, to): &(usize, usize)| {
        has_path_connecting(&kept, to, from, None) || kept.add_edge(from, to, ()).is_some()
    };
    edges.into_iter().map(|(from, to, _)| (from, to)).filter(closes_cycle).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_breaks_leave_no_cycle_and_each_is_needed() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let mut weights: BTreeMap<_, _> = (0..25)
                .map(|_| ((random.usize(..12), random.usize(..12)), random.usize(1..9)))
                .collect();
            weights.retain(|(from, to), _| from != to);
            let breaks: Vec<_> =
                tangles(&weights).into_iter().flat_map(|tangle| tangle.breaks).collect();
            weights.retain(|edge, _| !breaks.contains(edge));
            assert!(tangles(&weights).is_empty());
            for edge in breaks {
                assert!(
                    !tangles(&weights.clone().into_iter().chain([(edge, 1)]).collect()).is_empty()
                );
            }
        }
    }
}

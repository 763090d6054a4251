//! Merges the removed vertices of a graph into those that stay.

use crate::games::forest::union_find::UnionFind;

pub struct Contraction {
    /// For each vertex, the one that it becomes, unless it leads to none that stays.
    pub targets: Vec<Option<usize>>,
    /// For each edge, its new ends, unless it goes.
    pub edges: Vec<Option<[usize; 2]>>,
}

impl Contraction {
    /// An edge between two vertices that stay is kept. Any other is kept only if the graph would
    /// fall apart without it, so no loop or second edge arises. Gives `None` if memory runs out.
    pub fn of_edges(edges: &[[usize; 2]], kept: &[bool]) -> Option<Self> {
        let labels: Vec<_> = edges.iter().map(|ends| ends.map(|end| end as u32)).collect();
        let targets = merge_targets(&labels, kept)?;
        let stays = |ends: [usize; 2]| ends.iter().all(|&end| kept[end]);
        let mut components = UnionFind::new(&labels).ok()?;
        let mut join = |ends: [usize; 2]| components.union(ends.map(|end| end as u32)).is_some();
        for &ends in edges.iter().filter(|&&ends| stays(ends)) {
            join(ends);
        }
        let contract = |&ends: &[usize; 2]| match stays(ends) {
            true => Some(ends),
            false => Some([targets[ends[0]]?, targets[ends[1]]?]).filter(|&ends| join(ends)),
        };
        Some(Self { edges: edges.iter().map(contract).collect(), targets })
    }

    /// Each vertex becomes its nearest ancestor that stays. The parents may also form cycles, as
    /// those of a permutation do.
    pub fn of_parents(parents: &[Option<usize>], kept: &[bool]) -> Self {
        let mut targets = own_targets(kept);
        let (mut is_settled, mut path) = (kept.to_vec(), Vec::new());
        for start in 0..kept.len() {
            let mut next = Some(start);
            while let Some(vertex) = next.filter(|&vertex| !is_settled[vertex]) {
                is_settled[vertex] = true;
                path.push(vertex);
                next = parents[vertex];
            }
            let target = next.and_then(|vertex| targets[vertex]);
            path.drain(..).for_each(|vertex| targets[vertex] = target);
        }
        Self { targets, edges: Vec::new() }
    }
}

fn own_targets(kept: &[bool]) -> Vec<Option<usize>> {
    kept.iter().enumerate().map(|(vertex, stays)| stays.then_some(vertex)).collect()
}

/// Merges the ends of each edge, unless both have been merged with a vertex that stays.
fn merge_targets(edges: &[[u32; 2]], kept: &[bool]) -> Option<Vec<Option<usize>>> {
    let mut sets = UnionFind::new(edges).ok()?;
    let mut targets = own_targets(kept);
    let ends = || edges.as_flattened().iter().copied();
    let mut target_of_set = vec![None; kept.len()];
    ends().for_each(|end| target_of_set[sets.find(end)] = targets[end as usize]);
    for &edge in edges {
        let [a, b] = edge.map(|end| target_of_set[sets.find(end)]);
        if a.is_none() || b.is_none() {
            sets.union(edge);
            target_of_set[sets.find(edge[0])] = a.or(b);
        }
    }
    ends().for_each(|end| targets[end as usize] = target_of_set[sets.find(end)]);
    Some(targets)
}

//! Lists every rooted forest of a size, without regard to labels.

use std::iter;

/// Each forest of `size` vertices once, as the depths of its vertices in preorder.
///
/// This is the method of Beyer and Hedetniemi. It starts from the path. Each step finds the last
/// vertex that is no root, and from there on repeats the part that starts at that vertex's parent.
pub fn all_forests(size: u32) -> impl Iterator<Item = Vec<u32>> {
    iter::successors(Some((0..size).collect()), |depths: &Vec<u32>| {
        let last = depths.iter().rposition(|&depth| depth > 0)?;
        let parent = depths[..last].iter().rposition(|&depth| depth < depths[last])?;
        let repeated = depths[parent..last].iter().cycle();
        Some(depths[..last].iter().chain(repeated).take(depths.len()).copied().collect())
    })
}

/// The size of each tree of a forest that is given by its depths.
pub fn tree_sizes(depths: &[u32]) -> impl Iterator<Item = u32> + Clone {
    depths.chunk_by(|_, &depth| depth > 0).map(|tree| tree.len() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_those_of_rooted_trees_with_one_more_vertex() {
        let counts: Vec<_> = (1..=8).map(|size| all_forests(size).count()).collect();
        assert_eq!(counts, [1, 2, 4, 9, 20, 48, 115, 286]);
    }
}

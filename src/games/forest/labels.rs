//! Coordinate compression, for forests whose labels are far more than their edges.

use crate::support::memory::OutOfMemory;

/// The labels that occur in `edges`, in ascending order and once each.
pub fn distinct_labels(edges: &[[u32; 2]]) -> Result<Vec<u32>, OutOfMemory> {
    let mut labels = Vec::new();
    labels.try_reserve_exact(2 * edges.len())?;
    labels.extend_from_slice(edges.as_flattened());
    labels.sort_unstable();
    labels.dedup();
    Ok(labels)
}

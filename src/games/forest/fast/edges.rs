//! Fills the nodes from the list of edges.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::node::{Node, PREFETCH_STEPS, prefetch_node};
use crate::support::parallel;
use crate::support::simd::prefetch_once;

/// How many edges a cache line holds.
const EDGES_PER_LINE: usize = 8;
/// How many lines of edges ahead of their use wide nodes are prefetched. An edge has two nodes.
const LINES_AHEAD: usize = PREFETCH_STEPS / (2 * EDGES_PER_LINE);
/// How many edges a thread searches at a time for the ends that are its own.
const BATCH: usize = 64;

/// Gives each vertex its degree and the sum of its neighbours. `nodes` is indexed by label. Returns
/// `None` if a label is out of range.
#[inline(always)]
pub fn fill_nodes<S: Simd, N: Node>(simd: S, nodes: &mut [N], edges: &[[u32; 2]]) -> Option<()> {
    let threads = if N::IS_WIDE { parallel::available_threads() } else { 1 };
    if threads > 1 {
        return fill_on_threads(simd, threads, nodes, edges);
    }
    bytemuck::fill_zeroes(nodes);
    let (lines, rest) = edges.as_chunks::<EDGES_PER_LINE>();
    for (at, line) in lines.iter().enumerate() {
        // The nodes of a large forest fill the cache, and its edges would push them out.
        prefetch_once(simd, lines.as_ptr().wrapping_add(at + 2 * LINES_AHEAD).cast());
        if N::IS_WIDE
            && let Some(later) = lines.get(at + LINES_AHEAD)
        {
            later.as_flattened().iter().for_each(|&vertex| prefetch_node(simd, nodes, vertex));
        }
        add_edges(nodes, line)?;
    }
    add_edges(nodes, rest)
}

/// Adds each edge to the nodes of its two ends. Returns `None` if a label is out of range. Node 0 must
/// be zeroed.
#[inline(always)]
pub fn add_edges<N: Node>(nodes: &mut [N], edges: &[[u32; 2]]) -> Option<()> {
    for &[a, b] in edges {
        for (from, to) in [(a, b), (b, a)] {
            let node = nodes.get_mut(from as usize)?;
            *node = node.wrapping_add(N::edge_to(to));
        }
    }
    // Label 0 is out of range too. Checking its node once is cheaper than checking every label.
    (nodes[0] == N::zeroed()).then_some(())
}

/// [`fill_nodes`] for a giant forest, on several threads.
///
/// Each thread owns a range of labels, and goes through all the edges. Reading them again costs
/// less than the random writes, which are shared out.
fn fill_on_threads<S: Simd, N: Node>(
    simd: S,
    threads: usize,
    nodes: &mut [N],
    edges: &[[u32; 2]],
) -> Option<()> {
    nodes[0] = N::zeroed();
    let part_len = nodes.len().div_ceil(threads);
    let parts = nodes[1..].chunks_mut(part_len).zip((1..).step_by(part_len));
    let fill = |(): &mut (), (own, first_label)| {
        simd.vectorize(
            #[inline(always)]
            || fill_range(simd, own, first_label, edges),
        )
    };
    let ends = parallel::map_reduce(threads, &mut (), parts, fill, |a, b| a + b);
    (ends == Some(2 * edges.len())).then_some(())
}

/// Fills the nodes of the labels from `first_label` on, and returns how many ends of edges they have.
#[inline(always)]
fn fill_range<S: Simd, N: Node>(
    simd: S,
    nodes: &mut [N],
    first_label: u32,
    edges: &[[u32; 2]],
) -> usize {
    bytemuck::fill_zeroes(nodes);
    let mut total = 0;
    // For each end that is in range, the index of its node and the label at the other end. One
    // batch is added while the nodes of the next are on their way.
    let (mut ready, mut pending) = (&mut [[0; 2]; 2 * BATCH], &mut [[0; 2]; 2 * BATCH]);
    let mut ready_len = 0;
    for edges in edges.chunks(BATCH).chain([&[][..]]) {
        let mut len = 0;
        for &[a, b] in edges {
            for (from, to) in [(a, b), (b, a)] {
                // To avoid a branch, each end is written, and `len` moves past only those in range.
                let index = from.wrapping_sub(first_label);
                let is_own = (index as usize) < nodes.len();
                prefetch_node(simd, nodes, select_unpredictable(is_own, index, 0));
                pending[len % (2 * BATCH)] = [index, to];
                len += usize::from(is_own);
            }
        }
        for &[index, to] in &ready[..ready_len] {
            let node = &mut nodes[index as usize];
            *node = node.wrapping_add(N::edge_to(to));
        }
        (ready, pending, ready_len) = (pending, ready, len);
        total += len;
    }
    total
}

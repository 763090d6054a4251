//! The root, which makes the corners. It sees both sides of every rectangle, so it takes a whole
//! top or bottom in one step.

use fearless_simd::{prelude::*, u32x16};

use super::{CHILD_BITS, CHILDREN, Corner, Coverage, Node, ROOT_CHILDREN};
use crate::games::sort::Entry;
use crate::support::simd::prefetch;

/// How many events are prepared at a time. It is a whole number of vectors of any width.
const BATCH: usize = 128;
/// How far ahead the room for a child's corners is prefetched. The children are too many for the
/// processor to do that by itself.
const PREFETCH_CORNERS: usize = 32;

/// A number for each of the root's children, in two halves that each fill a [`Coverage`].
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ByChild([[u32; CHILDREN]; 2]);

/// Entry `i` is 1 from child `i` on. The difference of two entries is 1 or -1 for a range.
static STEPS: [ByChild; 2 * ROOT_CHILDREN] = {
    let mut steps = [ByChild([[0; _]; _]); _];
    let mut at = 0;
    while at < ROOT_CHILDREN * ROOT_CHILDREN {
        let (first, child) = (at / ROOT_CHILDREN, at % ROOT_CHILDREN);
        steps[first].0[child / CHILDREN][child % CHILDREN] = (child >= first) as u32;
        at += 1;
    }
    steps
};

/// Goes through the rows at the root, and writes the `corners`, grouped by child. Returns the
/// parities of the cells that the root accounts for.
///
/// `events` are the rectangles' tops and bottoms in order. An event's key is the last row above it.
/// Its index is `2i` for the top of rectangle `i`, and `2i + 1` for the bottom. `sides[i]` are the
/// indices of that rectangle's two borders.
#[inline(always)]
pub fn sweep_root<S: Simd>(
    simd: S,
    root: Node<'_>,
    events: &[Entry],
    sides: &[[u32; 2]],
    corners: &mut [Corner],
) -> u32 {
    match root.has_child(CHILDREN) {
        true => sweep_halves::<S, 2>(simd, root, events, sides, corners),
        false => sweep_halves::<S, 1>(simd, root, events, sides, corners),
    }
}

/// [`sweep_root`] for a root whose children are all in its first `HALVES` halves.
#[inline(always)]
fn sweep_halves<S: Simd, const HALVES: usize>(
    simd: S,
    root: Node<'_>,
    events: &[Entry],
    sides: &[[u32; 2]],
    corners: &mut [Corner],
) -> u32 {
    let mut positions = root.child_positions::<ROOT_CHILDREN>();
    let mut halves = [Coverage::new(simd); HALVES];
    let mut batch = Batch::new();
    let mut whole_batches = events.chunks_exact(BATCH).skip(1);
    for events in events.chunks(BATCH) {
        let next_events = whole_batches.next().unwrap_or(events);
        batch.prepare(simd, root.height, events, sides);
        for at in 0..events.len().min(BATCH) {
            prefetch(simd, sides.as_ptr().wrapping_add(next_events[at].index() / 2).cast());
            // The remainders change nothing, but remove bounds checks.
            let added = &STEPS[batch.steps[0][at] as usize % STEPS.len()];
            let subtracted = &STEPS[batch.steps[1][at] as usize % STEPS.len()];
            let mut uncovered_rows = ByChild([[0; _]; _]);
            for (half, coverage) in halves.iter_mut().enumerate() {
                let change = u32x16::simd_from(simd, added.0[half])
                    - u32x16::simd_from(simd, subtracted.0[half]);
                coverage.advance(batch.rows[at], change);
                uncovered_rows.0[half] = coverage.uncovered_rows().into();
            }
            for places in &batch.places {
                let mut corner = Corner { place: places[at], row: 0 };
                let child = corner.child(root.height) % (HALVES * CHILDREN);
                corner.row = uncovered_rows.0.as_flattened()[child];
                corners[positions[child]] = corner;
                prefetch(
                    simd,
                    corners.as_ptr().wrapping_add(positions[child] + PREFETCH_CORNERS).cast(),
                );
                positions[child] += 1;
            }
        }
    }
    let mut covered_rows = [[0; CHILDREN]; HALVES];
    for (rows, coverage) in covered_rows.iter_mut().zip(&halves) {
        *rows = coverage.covered_rows().into();
    }
    root.cells(covered_rows.as_flattened())
}

/// What is worked out about some events before their turn, with an entry for each.
#[repr(align(64))]
struct Batch {
    /// The indices of the borders at its two ends.
    borders: [[u32; 2]; BATCH],
    /// Its index and its key.
    events: [[u32; 2]; BATCH],
    rows: [u32; BATCH],
    /// The places of its left and its right corner.
    places: [[u32; BATCH]; 2],
    /// The entry of [`STEPS`] to add to the counts, and the one to subtract.
    steps: [[u32; BATCH]; 2],
}

impl Batch {
    #[inline(always)]
    fn new() -> Self {
        let pairs = [[0; _]; _];
        Self {
            borders: pairs,
            events: pairs,
            rows: [0; _],
            places: [[0; _]; _],
            steps: [[0; _]; _],
        }
    }

    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, height: u32, events: &[Entry], sides: &[[u32; 2]]) {
        let len = events.len().min(BATCH);
        for (at, event) in events[..len].iter().enumerate() {
            self.borders[at] = sides[event.index() / 2];
            self.events[at] = [event.index() as u32, event.key()];
        }
        let lanes = S::u32s::LEN;
        for at in (0..len.div_ceil(lanes)).map(|vector| vector * lanes) {
            let [left, right] = load_pairs(simd, &self.borders[at..]);
            let [indices, rows] = load_pairs(simd, &self.events[at..]);
            rows.store_slice(&mut self.rows[at..][..lanes]);
            let places = Corner::places::<S>([left, right], indices & 1);
            // The children `first..end` lie between the two sides.
            let first = (left >> (CHILD_BITS * height)) + 1;
            let end = (right >> (CHILD_BITS * height)).max(first);
            let is_top = (indices & 1).simd_eq(0);
            let steps = [is_top.select(first, end), is_top.select(end, first)];
            for side in 0..2 {
                places[side].store_slice(&mut self.places[side][at..][..lanes]);
                steps[side].store_slice(&mut self.steps[side][at..][..lanes]);
            }
        }
    }
}

/// A vector of the first numbers of some pairs, and one of the second.
#[inline(always)]
fn load_pairs<S: Simd>(simd: S, pairs: &[[u32; 2]]) -> [S::u32s; 2] {
    let (low, high) = pairs.as_flattened()[..2 * S::u32s::LEN].split_at(S::u32s::LEN);
    S::u32s::from_slice(simd, low).deinterleave(S::u32s::from_slice(simd, high)).into()
}

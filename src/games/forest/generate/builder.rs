//! Builds a forest tree by tree, so that it ends up with a chosen value.
//!
//! The *remaining value* is the xor of the wanted value and the trees so far: it is what the trees
//! still to come must be worth together. A path of `g` vertices is worth `g`, so one last path can
//! always supply it, provided that
//!
//! ```text
//! remaining value <= free vertices
//! ```
//!
//! The builder adds trees of the requested kind for as long as it can, and picks their sizes so
//! that this stays true.
//!
//! It also avoids adding the same tree twice in a row. Two copies cancel, but so do the mistakes
//! that a wrong program makes on them, and the test would prove nothing.

use std::cell::Cell;
use std::cmp::Reverse;

use super::tree::{Subtree, Tree, TreeKind, TypicalValue};
use super::unlabelled::UnlabelledForest;
use crate::game::Constraints;
use crate::games::bits::{fill_low_bits, top_bit};
use crate::games::forest::statement::Maxima;
use crate::support::memory::OutOfMemory;
use crate::support::nimber::Nimber;
use crate::support::rng::Rng;

/// Chooses the kind of the next tree and its maximum size, given how many vertices are free.
pub type NextTree = fn(&mut Rng, u32) -> (TreeKind, u32);

/// The maximum size of a tree in a forest of `size` vertices. The limit on trees is kept only if
/// the forest itself is within the limits.
pub fn max_tree_size(size: u32, limits: &Constraints) -> u32 {
    let Maxima { vertices, tree, .. } = Maxima::of(limits);
    if size <= vertices { size.min(tree) } else { size }
}

thread_local! {
    /// The buffers of this thread's last builder. Faulting in fresh pages for each case would cost
    /// more than filling them.
    static BUFFERS: Cell<(Tree, UnlabelledForest)> = Cell::default();
}

/// A forest under construction.
pub struct ForestBuilder<'a> {
    rng: &'a mut Rng,
    forest: UnlabelledForest,
    /// The tree being tried out, of which all, a subtree or nothing is added to the forest.
    candidate: Tree,
    /// How many more vertices one tree could take.
    free: u32,
    /// How many more are not used yet, but are held back by the limit on edges.
    spare: u32,
    /// How many more edges the limits allow.
    edges_left: u32,
    max_tree_size: u32,
    /// What the trees still to come must be worth together, or `None` if any value will do.
    remaining: Option<u32>,
    /// The size of the tree that was added last, or 0.
    last_size: u32,
    /// The value of that tree.
    last_value: u32,
}

impl<'a> ForestBuilder<'a> {
    /// Starts a forest of at most `size` vertices, which is to be worth `wanted` if that is given.
    pub fn new(
        size: u32,
        wanted: Option<Nimber>,
        limits: &Constraints,
        rng: &'a mut Rng,
    ) -> Result<Self, OutOfMemory> {
        let (candidate, mut forest) = BUFFERS.take();
        forest.reset(size)?;
        let remaining = wanted.map(|value| value.0);
        // The value's top bit takes a tree of at least that size, whatever the statement allows.
        let limit = max_tree_size(size, limits);
        let max_tree_size = if limit >= top_bit(remaining.unwrap_or(0)) { limit } else { size };
        let edges_left = if limits.is_lowered() { Maxima::of(limits).edges } else { size };
        let free = size.min(edges_left + 1);
        Ok(Self {
            rng,
            forest,
            candidate,
            free,
            spare: size - free,
            edges_left,
            max_tree_size,
            remaining,
            last_size: 0,
            last_value: 0,
        })
    }

    /// Leaves most of the vertices without edges: half the time as many as the value allows, and
    /// otherwise all but at most a square root of those.
    pub fn isolate_most_vertices(&mut self) {
        let slack = self.slack();
        let for_trees = if self.rng.one_in(2) { 0 } else { self.rng.between(0, slack.isqrt()) };
        // An even number of isolated vertices is worth 0.
        let isolated = (slack - for_trees) & !1;
        self.forest.add_isolated(isolated);
        self.free -= isolated;
    }

    /// Adds a tree of this size, or as near to it as there is room for. If that puts the wanted
    /// value out of reach, any value will do from then on.
    pub fn force_tree(&mut self, kind: TreeKind, size: u32) -> Result<(), OutOfMemory> {
        let size = size.min(self.free).min(self.max_tree_size);
        if size > 0 {
            self.add_tree(kind, size)?;
            self.remaining = self.remaining.filter(|&remaining| remaining <= self.free);
        }
        Ok(())
    }

    /// Adds a tree of exactly this size. The caller must keep the wanted value within reach.
    fn add_tree(&mut self, kind: TreeKind, size: u32) -> Result<(), OutOfMemory> {
        self.candidate.generate(kind, size, self.rng)?;
        self.accept_subtree(Tree::ROOT)
    }

    /// Fills the rest of the forest with the trees that `next_tree` chooses, and appends the case
    /// to `numbers`.
    pub fn finish(
        mut self,
        next_tree: NextTree,
        numbers: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        // Even a single vertex may raise the remaining value by 1, and so use up a slack of 2.
        let min_slack = if self.remaining.is_some() { 2 } else { 1 };
        while self.slack() >= min_slack {
            let (kind, max_size) = next_tree(self.rng, self.free);
            let max_size = max_size.min(self.free).min(self.max_tree_size);
            self.add_tree_up_to(kind, max_size)?;
        }
        // Binomial trees are worth their size as paths are, so that shape needs no paths.
        let (kind, _) = next_tree(self.rng, 1);
        self.add_remaining_value(if kind == TreeKind::Binomial { kind } else { TreeKind::Path })?;
        // An even number of isolated vertices is worth 0.
        let unused = self.free + self.spare;
        let left_over = if self.remaining.is_some() { unused % 2 } else { 0 };
        self.forest.add_isolated(unused - left_over);
        // One vertex may be left over. It is used if it can be added without changing the value.
        if left_over > 0 && self.edges_left > 0 && (2..self.max_tree_size).contains(&self.last_size)
        {
            self.forest.duplicate_last_leaf();
        }
        self.forest.write_shuffled(self.rng, numbers)?;
        BUFFERS.set((self.candidate, self.forest));
        Ok(())
    }

    /// How many of the free vertices a last path would not need.
    fn slack(&self) -> u32 {
        self.free - self.remaining.unwrap_or(0)
    }

    /// Adds a tree of at most `max_size` vertices that keeps the wanted value within reach.
    fn add_tree_up_to(&mut self, kind: TreeKind, max_size: u32) -> Result<(), OutOfMemory> {
        match self.remaining {
            Some(remaining) => match kind.typical_value() {
                TypicalValue::Equal => self.add_by_size(kind, max_size, remaining),
                TypicalValue::AboutHalf => self.add_best_subtree(kind, max_size, remaining),
                TypicalValue::FarBelow => self.add_by_trial(kind, max_size, remaining),
            },
            // A second tree of the same size might be a copy of the first.
            None if max_size == self.last_size => {
                let smaller = self.rng.between(max_size.div_ceil(2), (max_size - 1).max(1));
                self.add_tree(kind, smaller)
            }
            None => self.add_tree(kind, max_size),
        }
    }

    /// Adds a tree of a kind that is worth its size, by choosing the bits of that size.
    fn add_by_size(
        &mut self,
        kind: TreeKind,
        max_size: u32,
        remaining: u32,
    ) -> Result<(), OutOfMemory> {
        // A bit that the remaining value has takes no slack, as the last path shrinks by as much.
        // Any other bit takes twice its worth, as a later tree must cancel it.
        let new_bits = self.rng.between(self.slack() / 3, self.slack() / 2) & !remaining;
        let three_bits_in_four = (self.rng.word() | self.rng.word()) as u32;
        let mut size = (new_bits | (remaining & three_bits_in_four)) & fill_low_bits(max_size);
        while size > max_size || self.may_repeat_last(size, size) {
            // Clear the lowest bit.
            size &= size - 1;
        }
        self.add_tree(kind, size.max(1))
    }

    /// Adds the best subtree of a tall tree.
    ///
    /// The subtrees along such a tree's spine have nearly every value, so there is a wide choice.
    /// The best is the largest that leaves room for another tree of the kind to cancel its value.
    fn add_best_subtree(
        &mut self,
        kind: TreeKind,
        mut size: u32,
        remaining: u32,
    ) -> Result<(), OutOfMemory> {
        // Holding a random number of vertices back makes the sizes vary from case to case.
        let budget = self.free - self.rng.below(self.slack() / 4);
        loop {
            self.candidate.generate(kind, size, self.rng)?;
            let is_usable = |subtree: Subtree| {
                let is_over_a_quarter = 4 * subtree.size() > size;
                is_over_a_quarter && self.can_accept(subtree, remaining)
            };
            let subtrees = self.candidate.subtrees().iter().enumerate();
            let usable = subtrees.filter(|&(_, &subtree)| is_usable(subtree));
            let best = usable.min_by_key(|(_, subtree)| {
                // The tree that cancels it will be about twice as large as its value.
                let needed = subtree.size() + 2 * (remaining ^ subtree.value());
                (needed.saturating_sub(budget), Reverse(subtree.size()))
            });
            if let Some((top, _)) = best {
                return self.accept_subtree(top);
            }
            size /= 2;
        }
    }

    /// Adds a tree whose value is far below its size, by trying ever smaller ones until one fits.
    fn add_by_trial(
        &mut self,
        kind: TreeKind,
        max_size: u32,
        remaining: u32,
    ) -> Result<(), OutOfMemory> {
        /// A tree smaller than this need not leave room for more trees of its kind.
        const SMALL_TREE: u32 = 8;
        // Start a little above the slack, as the tree may lower the remaining value, but keep a
        // sixteenth of the free vertices for the trees that cancel this one.
        let mut size = max_size.min(self.slack() + SMALL_TREE).min(self.free - self.free / 16);
        loop {
            self.candidate.generate(kind, size, self.rng)?;
            let tree = self.candidate.subtrees()[Tree::ROOT];
            // Leaving twice the room that a path would need lets trees of the kind do most of the
            // cancelling.
            let leaves_room = size + 2 * (remaining ^ tree.value()) <= self.free + remaining;
            if (size < SMALL_TREE || leaves_room) && self.can_accept(tree, remaining) {
                return self.accept_subtree(Tree::ROOT);
            }
            size -= size.div_ceil(8);
        }
    }

    /// Adds trees that are together worth the remaining value, of a kind that is worth its size.
    fn add_remaining_value(&mut self, kind: TreeKind) -> Result<(), OutOfMemory> {
        while let Some(remaining @ 1..) = self.remaining {
            let would_repeat = self.may_repeat_last(remaining, remaining);
            if would_repeat && remaining.is_power_of_two() && remaining > 2 {
                // One bit cannot be split between two trees, so the tree differs in shape instead.
                self.add_tree(TreeKind::Binomial, remaining)?;
            } else if would_repeat || remaining > self.max_tree_size {
                self.add_tree(kind, top_bit(remaining))?;
            } else {
                self.add_tree(kind, remaining)?;
            }
        }
        Ok(())
    }

    /// Whether adding a subtree would keep the wanted value within reach, and not repeat the last
    /// tree. A single vertex always passes, which ends the loops that retry with smaller trees.
    fn can_accept(&self, subtree: Subtree, remaining: u32) -> bool {
        subtree.size() + (remaining ^ subtree.value()) <= self.free + self.freed_by(subtree)
            && !self.may_repeat_last(subtree.size(), subtree.value())
    }

    /// How many spare vertices a tree sets free: its root takes no edge. A single vertex sets none
    /// free, so that each tree lowers the count of free vertices.
    fn freed_by(&self, subtree: Subtree) -> u32 {
        u32::from(self.spare > 0 && subtree.size() > 1)
    }

    /// Whether a tree of this size and value may be a copy of the last one.
    fn may_repeat_last(&self, size: u32, value: u32) -> bool {
        size > 1 && size == self.last_size && value == self.last_value
    }

    /// Adds the candidate's subtree below the vertex `top` to the forest.
    fn accept_subtree(&mut self, top: usize) -> Result<(), OutOfMemory> {
        let subtree = self.candidate.subtrees()[top];
        self.forest.add_subtree(&mut self.candidate, top)?;
        let freed = self.freed_by(subtree);
        self.free = self.free + freed - subtree.size();
        self.spare -= freed;
        self.edges_left -= subtree.size() - 1;
        self.remaining = self.remaining.map(|remaining| remaining ^ subtree.value());
        self.last_size = subtree.size();
        self.last_value = subtree.value();
        Ok(())
    }
}
